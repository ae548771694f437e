package kattis

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/input/nearmiss"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// A test is an input on its way into the package.
type test struct {
	// name is its path without the extension, and group is nil for a sample.
	name  string
	group *group
	kind  testKind
	// origin names it in messages.
	origin string
	// read returns a valid input.
	read func(context.Context) ([]byte, error)
	// given is an answer that a person wrote, which the solution must agree with, or nil.
	given []byte
}

type testKind int

const (
	drawn       testKind = iota
	example              // from the statement
	givenSample          // one of Problem.Samples
	added                // put into the package by the setter
)

// A storedTest has its files under one name. Each other group that it counts in links to them.
type storedTest struct {
	home  string
	shown bool // a sample has this input
}

func (e *exporter) writeTests(ctx context.Context) error {
	own, err := e.addedTests()
	if err != nil {
		return err
	}
	samples := e.samples(slices.ContainsFunc(own, func(t test) bool { return t.group == nil }))
	// The setter's tests cannot give way to another with the same input, so they come first.
	if err := e.writeEach(ctx, slices.Values(slices.Concat(own, samples))); err != nil {
		return err
	}
	secret := e.supplied()
	if e.Secret == nil {
		if secret, err = e.plan(ctx); err != nil {
			return err
		}
	}
	if err := e.writeEach(ctx, secret); err != nil {
		return err
	}
	if only := e.groups[0]; len(only.members) == 0 { // the samples are all the inputs that there are
		e.Tests++
		return e.link(only, e.sampleTests[0].storedTest, "sample")
	}
	return nil
}

// supplied gives the tests of Problem.Secret, a group at a time, numbered so that a judge keeps their order.
func (e *exporter) supplied() iter.Seq[test] {
	return func(yield func(test) bool) {
		for _, g := range e.groups {
			own := slices.DeleteFunc(slices.Clone(e.Secret), func(s Secret) bool { return s.Subtask != g.subtask })
			for i, s := range own {
				label := strings.TrimLeft(strings.TrimSuffix(filepath.Base(s.Input), ".in"), "0123456789-")
				name := path.Join(g.dir, numbered(i, len(own), label))
				t := test{name: name, group: g, origin: s.Input}
				t.read = func(context.Context) ([]byte, error) { return os.ReadFile(s.Input) }
				if e.comparer.Interactive {
					t.given, _ = os.ReadFile(s.Answer) // it is as good as empty if it is not there
				}
				if !yield(t) {
					return
				}
			}
		}
	}
}

func (e *exporter) plan(ctx context.Context) (iter.Seq[test], error) {
	plan, err := suite.Plan(ctx, e.Grammar, suite.Options{
		Seed: e.Seed, Count: e.Count, MaxBytes: e.MaxBytes, Jobs: e.Judging.Jobs,
		Samples: e.Samples, Statement: e.Statement, Apart: true, NeedsAnswers: true,
		Jury:     &suite.Jury{Solution: e.solutions[0], Comparer: e.comparer, Judging: e.Judging},
		Progress: func(step string) { e.Progress("planning " + step) },
	})
	if err != nil {
		return nil, err
	}
	e.Warnings = append(e.Warnings, plan.Warnings...)
	return func(yield func(test) bool) {
		for _, g := range e.groups {
			at := slices.IndexFunc(plan.Folders, func(f *suite.Folder) bool { return f.Subtask == g.subtask })
			f := plan.Folders[at]
			for _, t := range f.Tests {
				name := path.Join(g.dir, strings.TrimSuffix(path.Base(t.Name), ".in"))
				read := func(ctx context.Context) ([]byte, error) { return t.Input(ctx, f.Grammar) }
				if !yield(test{name: name, group: g, origin: name, read: read}) {
					return
				}
			}
		}
	}, nil
}

func (e *exporter) writeEach(ctx context.Context, tests iter.Seq[test]) error {
	return parallel.Ordered(ctx, e.Judging.Jobs, tests, e.solve, e.writeTest)
}

func (e *exporter) writeTest(t test, s solved) error {
	e.Progress(t.name)
	e.slowest = max(e.slowest, s.slowest)
	digest := folder.Digest(s.input)
	first := e.tests[digest]
	repeats := first != nil
	// A sample is still wanted if the setter's secret test has the same input.
	if repeats && t.kind != added && (t.group != nil || first.shown) {
		return nil
	}
	if t.kind != added {
		t.name = e.freeName(t.name, digest)
	}
	if err := e.store(t, s); err != nil {
		return err
	}
	e.inputs.Add(t.name+".in", digest)
	stored := &storedTest{home: t.name}
	label := "sample"
	if t.group == nil {
		e.SampleTests++
		cmp.Or(first, stored).shown = true
		e.sampleTests = append(e.sampleTests, member{t.name, stored})
		e.record.noteSample(t)
	} else {
		e.Tests++
		t.group.members, label = append(t.group.members, member{t.name, stored}), t.group.name
	}
	if repeats {
		return nil
	}
	e.tests[digest] = stored
	// An example or two is not enough to tell solutions apart.
	if t.group != nil {
		e.review.Add(suspect.Example{Name: t.name, Input: s.input, Answer: s.answer}, s.subtasks)
	}
	for _, g := range e.groups {
		if e.hasGroups() && g != t.group && g.takes(s.subtasks) {
			if err := e.link(g, stored, label); err != nil {
				return err
			}
		}
	}
	return nil
}

// freeName leaves a test of the setter's its name.
func (e *exporter) freeName(name, digest string) string {
	return strings.TrimSuffix(e.update.FreeName(name+".in", digest), ".in")
}

func (e *exporter) store(t test, s solved) error {
	if t.kind == added {
		if e.update.Keep(t.name + ".in"); t.given != nil {
			e.update.Keep(t.name + ".ans")
			s.answer = unixText(t.given)
		}
	}
	if t.group == nil && e.comparer.Interactive {
		if err := e.writeDialogue(t, s.dialogue); err != nil {
			return err
		}
	}
	e.longestAnswer = max(e.longestAnswer, len(s.answer))
	if err := e.update.Write(t.name+".in", s.input); err != nil {
		return err
	}
	return e.update.Write(t.name+".ans", s.answer)
}

// link makes a test count in a group. Its name there starts with that of the group that stores it.
func (e *exporter) link(g *group, t *storedTest, label string) error {
	name := e.freeName(path.Join(g.dir, safeName(label+"-"+path.Base(t.home))), folder.Unknown)
	g.members = append(g.members, member{name, t})
	if err := e.update.Link(name+".in", t.home+".in"); err != nil {
		return err
	}
	return e.update.Link(name+".ans", t.home+".ans")
}

// trimLines gives an answer the line ends that judges require, and no trailing spaces.
func trimLines(output []byte) []byte {
	var answer []byte
	for line := range bytes.Lines(output) {
		answer = append(append(answer, bytes.TrimRight(line, " \t\r\n")...), '\n')
	}
	return answer
}

// unixText gives a text no byte order mark, and LF after each line. It keeps the
// other bytes, since compilers take comments in any encoding.
func unixText(text []byte) []byte {
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return text
}

func (e *exporter) reviewTests(ctx context.Context) error {
	warnings, err := e.review.Warnings(ctx, e.Solutions[0], "secret test", e.comparer)
	if err != nil {
		return err
	}
	e.Warnings = slices.Concat(e.Warnings, e.inputs.Warnings(), warnings)
	return e.compareCheckers(ctx)
}

// writeInvalid writes a near miss of each kind, where the format has a place for them.
func (e *exporter) writeInvalid(ctx context.Context) error {
	if e.Format != V2025 {
		return nil
	}
	e.Progress(invalidDir)
	misses, err := nearmiss.New(e.Grammar, recipe.Recipe{Seed: e.Seed, MaxBytes: e.MaxBytes})
	if err != nil {
		return err
	}
	e.Invalid = misses.Kinds()
	for k := range e.Invalid {
		miss, err := misses.Miss(ctx, k)
		if err != nil {
			return err
		}
		name := path.Join(invalidDir, numbered(k, e.Invalid, suite.Slug(miss.Breaks)))
		name = e.freeName(name, folder.Digest(miss.Input))
		if err := e.validate(ctx, name, miss.Input, nil, false); err != nil {
			return err
		}
		if err := e.update.Write(name+".in", miss.Input); err != nil {
			return err
		}
	}
	return nil
}
