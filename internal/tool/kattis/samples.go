package kattis

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// A sample is an input that a person wrote, perhaps with its answer.
type sample struct {
	kind                  testKind
	origin, input, answer string
}

// samples returns those that were given, or else a small drawn one, unless the package has the setter's own.
func (e *exporter) samples(hasOwn bool) (tests []test) {
	var samples []sample
	for i, found := range statement.Parse(e.Statement.Text).Examples {
		if e.comparer.Interactive {
			break // they show dialogues
		}
		origin := fmt.Sprintf("example %d of %s", i+1, e.Statement.Path)
		samples = append(samples, sample{example, origin, found.Input, found.Output})
	}
	samples = append(samples, e.inherited.samples...)
	for _, file := range e.Samples {
		s := sample{kind: givenSample, origin: file.Path, input: file.Text}
		if e.comparer.Interactive {
			answer, _ := testset.At(file.Path).Answer() // few interactors need one
			s.answer = string(answer)
		}
		samples = append(samples, s)
	}
	var seen []string
	for _, s := range samples {
		t := test{kind: s.kind, origin: s.origin}
		t.read = func(ctx context.Context) ([]byte, error) { return e.mend(ctx, t, []byte(s.input)) }
		if s.answer != "" {
			t.given = []byte(s.answer)
		}
		// A repeat is still checked, but takes no number.
		if tokens := strings.Join(strings.Fields(s.input), " "); !slices.Contains(seen, tokens) {
			seen = append(seen, tokens)
		}
		t.name = path.Join(sampleDir, numbered(len(seen)-1, len(samples), ""))
		tests = append(tests, t)
	}
	if len(tests) > 0 || hasOwn {
		return tests
	}
	small := recipe.Recipe{Seed: e.Seed, Size: draw.Small, Values: draw.Small}
	read := func(ctx context.Context) ([]byte, error) { return small.Draw(ctx, e.Grammar) }
	return []test{{name: sampleDir + "/1", origin: "a drawn sample", read: read}}
}

// mend returns the strict spelling of an input that a person wrote, if it is valid in its group.
func (e *exporter) mend(ctx context.Context, t test, text []byte) (input []byte, err error) {
	g, what := e.Grammar, "the grammar"
	if t.group != nil && t.group.subtask != "" {
		g, what = e.subtasks[slices.Index(e.groups, t.group)], "subtask "+t.group.subtask
	}
	if input, err = match.Fix(ctx, g.Program(), text); err != nil {
		return nil, fmt.Errorf("%s does not fit %s: %w", t.origin, what, err)
	}
	return input, nil
}

var judgesTake = lazy.Regexp(`\A\w[\w.-]*\z`)

// addedTests returns the inputs that the setter has put into the package, or edited there.
func (e *exporter) addedTests() (tests []test, err error) {
	files := filesUnder(e.dir, sampleDir, secretDir)
	for _, file := range files {
		name, isInput := strings.CutSuffix(file, ".in")
		if !isInput || !e.update.Theirs(file) {
			continue
		}
		origin := e.update.Path(file)
		if e.leadsToTest(file) {
			// The test that it leads to may change, and is linked anew wherever it counts.
			e.update.SetAside(file)
			continue
		}
		t := test{name: name, kind: added, origin: origin}
		if under(name, secretDir) {
			if t.group, t.name = e.placeOf(name); t.name != name {
				if err := e.move(files, name, t.name); err != nil {
					return nil, err
				}
			}
		}
		if !judgesTake().MatchString(path.Base(t.name)) {
			e.warn("judges need a test's name to be letters, digits, _, - and dots; rename %s.in", e.update.Path(t.name))
		}
		if e.update.Theirs(name + ".ans") {
			if t.given, err = os.ReadFile(e.update.Path(name + ".ans")); err != nil {
				return nil, err
			}
		}
		t.read = func(ctx context.Context) ([]byte, error) {
			if info, err := os.Stat(origin); err == nil && !info.Mode().IsRegular() {
				return nil, fmt.Errorf("%s is not a regular file", origin)
			}
			text, err := os.ReadFile(origin)
			if err != nil {
				return nil, err
			}
			return e.mend(ctx, t, text)
		}
		tests = append(tests, t)
	}
	return tests, nil
}

func (e *exporter) leadsToTest(file string) bool {
	target, err := os.Readlink(e.update.Path(file))
	return err == nil && under(path.Join(path.Dir(file), filepath.ToSlash(target)), sampleDir, secretDir)
}

// placeOf returns the group of a secret test, and its name there. Where there are groups, a
// test outside them would be scored apart, so it joins the one of its folder's name, or the full one.
func (e *exporter) placeOf(name string) (*group, string) {
	home := e.groups[len(e.groups)-1]
	for _, g := range e.groups {
		if under(name, g.dir) {
			return g, name
		}
		if groupName(g.dir+"/") == groupName(name) {
			home = g
		}
	}
	flat := strings.ReplaceAll(strings.TrimPrefix(name, secretDir+"/"), "/", "-")
	if groupName(home.dir+"/") == groupName(name) {
		flat = path.Base(name)
	}
	return home, e.freeName(path.Join(home.dir, flat), "")
}

// move takes along a test's other files, such as its description.
func (e *exporter) move(files []string, from, to string) error {
	e.warn("%s.in is in no group, so it moves to %s.in", e.update.Path(from), e.update.Path(to))
	for _, file := range files {
		extension := path.Ext(file)
		if file != from+extension || !e.update.Theirs(file) {
			continue
		}
		if e.update.SetAside(file); extension == ".in" || extension == ".ans" {
			continue
		}
		data, err := os.ReadFile(e.update.Path(file))
		if err != nil {
			return err
		}
		e.update.Keep(to + extension)
		if err := e.update.Write(to+extension, data); err != nil {
			return err
		}
	}
	return nil
}
