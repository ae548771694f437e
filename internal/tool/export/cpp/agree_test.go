package cpp_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/input/boundslog"
	"github.com/ccfg-lang/ccfg-go/internal/input/nearmiss"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/cpp"
)

var (
	compilerFlags = flag.String("cxxflags", "-O0", "further flags for g++, such as -O2 -fsanitize=address,undefined")
	inputsEach    = flag.Int("inputs", 4, "how many inputs of each kind to try on each grammar")
	only          = flag.String("only", "", "try only the grammars whose names hold this")
)

// A subject is a grammar, and the inputs that come with it.
type subject struct {
	name   string
	g      *core.Grammar
	inputs []string
}

func subjects(t *testing.T) []subject {
	var list []subject
	add := func(name, text string, inputs ...string) {
		if !strings.Contains(name, *only) {
			return
		}
		g := compile(t, text)
		if !slices.ContainsFunc(g.Program().Atoms, func(a *program.Atom) bool { return a.Test.Op == program.OpScript }) {
			list = append(list, subject{name, g, inputs})
		}
	}
	for _, name := range grammars.Names() {
		text, _ := grammars.Source(name)
		add("grammars/"+name, text)
	}
	for _, c := range conformance.Cases(t) {
		if !c.Error {
			add(c.Name, c.Grammar, slices.Concat(c.Valid, c.Invalid)...)
		}
	}
	data, err := os.ReadFile("testdata/runtime.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range strings.Split(string(data), "\n=== ")[1:] {
		name, body, _ := strings.Cut(chunk, "\n")
		text, listed, _ := strings.Cut(body, "\n---\n")
		var inputs []string
		for line := range strings.Lines(strings.TrimSpace(listed)) {
			inputs = append(inputs, strings.ReplaceAll(strings.TrimSuffix(line, "\n"), ";", "\n")+"\n")
		}
		add("runtime/"+name, text, inputs...)
	}
	return list
}

func TestVerdictsAndLogsAgreeWithMatch(t *testing.T) {
	testenv.Program(t, "g++")
	list := subjects(t)
	sources := make([]string, len(list))
	for k, s := range list {
		sources[k] = export(t, s.g, cpp.Options{})
	}
	var trials []trial
	var wants []result
	for k, s := range list {
		for _, group := range append([]string{""}, s.g.Subtasks()...) {
			g, err := s.g.Subtask(group)
			if err != nil {
				t.Fatal(err)
			}
			for _, input := range inputsFor(t, g, s.inputs) {
				if want, decided := verdict(t, g, input); decided {
					trials, wants = append(trials, trial{k, group, input}), append(wants, want)
				}
			}
		}
	}
	tried := map[bool]int{}
	for k, got := range runAll(t, sources, trials) {
		if tried[got.status == 0]++; got.status != wants[k].status || got.stdout != wants[k].stdout {
			t.Errorf("%s, group %q, on %.200q:\nC++:   %+v\nmatch: %+v", list[trials[k].validator].name, trials[k].group, trials[k].input, got, wants[k])
		}
	}
	t.Logf("%d grammars, %d valid and %d invalid inputs", len(list), tried[true], tried[false])
	if tried[true] < len(list) || tried[false] < len(list) {
		t.Errorf("too few inputs: %v", tried)
	}
}

func verdict(t *testing.T, g *core.Grammar, input string) (want result, decided bool) {
	var summary reach.Summary
	err := match.Run(t.Context(), g.Program(), strings.NewReader(input), match.Options{Reach: &summary})
	if err == nil {
		log := boundslog.New(g.Program(), &summary)
		return result{stdout: log.Testlib(g.Program()) + log.Constraints()}, true
	}
	rejection, ok := errors.AsType[*match.Error](err)
	return result{status: 3, stderr: err.Error()}, ok && !rejection.Undecided
}

// inputsFor adds generated inputs, near misses and randomly damaged inputs to those given.
func inputsFor(t *testing.T, g *core.Grammar, given []string) []string {
	inputs := slices.Clone(given)
	options := recipe.Recipe{Seed: 1, Size: draw.Small, Values: draw.Mixed, MaxBytes: 4000, Patience: 5}
	if sampler, err := options.Sampler(g); err == nil {
		for k := range *inputsEach {
			if input, err := sampler.Sample(t.Context(), k); err == nil {
				inputs = append(inputs, string(input))
			}
		}
	}
	random := rand.New(rand.NewPCG(1, uint64(len(inputs))))
	for k, sound := 0, len(inputs); k < *inputsEach && sound > 0; k++ {
		inputs = append(inputs, damage(random, inputs[random.IntN(sound)]))
	}
	if misses, err := nearmiss.New(g, options); err == nil {
		for k := range *inputsEach {
			if miss, err := misses.Miss(t.Context(), k); err == nil {
				inputs = append(inputs, string(miss.Input))
			}
		}
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

func damage(random *rand.Rand, input string) string {
	const strays = "0123456789012 \n-.a\r\x00\xff"
	at, from := random.IntN(len(input)+1), random.IntN(len(input)+1)
	switch random.IntN(4) {
	case 0:
		return input[:at] + input[min(at+1, len(input)):]
	case 1:
		return input[:at] + input[from:min(from+3, len(input))] + input[at:]
	case 2:
		return input[:at] + input[from:min(from+1, len(input))] + input[min(at+1, len(input)):]
	}
	stray := random.IntN(len(strays))
	return input[:at] + strays[stray:stray+1] + input[min(at+random.IntN(2), len(input)):]
}
