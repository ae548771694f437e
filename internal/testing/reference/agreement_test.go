package reference_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/testing/invent"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedRapid(70)
	m.Run()
}

// subject is a random grammar with its valid inputs, and invalid ones of the right layout.
type subject struct {
	text           string
	program        *program.Program
	reference      *reference.Grammar
	valid, invalid []string
	*engine
}

// engine is both engines with lowering or without, and how many passes each part of them has done.
type engine struct {
	unlowered   bool
	read, drawn register.Tally
}

// checkSwitch makes sure that both ways were really tried.
func checkSwitch(t *testing.T, engines []*engine) {
	for _, e := range engines {
		t.Logf("%+v", *e)
		for _, passes := range []register.Tally{e.read, e.drawn} {
			if passes.General == 0 || e.unlowered != (passes.Lowered == 0) || !e.unlowered && passes.Lowered < passes.General/10 {
				t.Errorf("with unlowered = %v, the passes were %+v", e.unlowered, passes)
			}
		}
	}
}

func TestEnginesAgreeOnRandomGrammars(t *testing.T) {
	var drawn, satisfiable int
	engines := []*engine{{}, {unlowered: true}}
	rapid.Check(t, func(t *rapid.T) {
		drawn++
		s := subject{text: rapid.Custom(invent.Tiny).Draw(t, "grammar")}
		g, err := core.Compile("g", []byte(s.text))
		if err != nil {
			t.Skip(err) // such as a comparison of variables that never exist together
		}
		s.program = g.Program()
		if s.reference, err = reference.New(s.text, ""); err != nil {
			t.Fatal(err)
		}
		s.reference.Steps = 15_000
		if s.valid, s.invalid, err = s.reference.Enumerate(invent.Universe); errors.Is(err, reference.ErrNoAnswer) {
			t.Skip(err)
		} else if err != nil {
			t.Fatalf("%s%v", s.text, err)
		}
		if len(s.valid) > 0 {
			satisfiable++
		}
		for _, s.engine = range engines {
			s.checkValidator(t)
			s.checkSampler(t)
		}
	})
	checkSwitch(t, engines)
	if t.Logf("%d grammars, %d of them compiled, listed and satisfiable", drawn, satisfiable); 3*satisfiable < drawn {
		t.Error("too few grammars had a valid input")
	}
}

func (s subject) checkValidator(t *rapid.T) {
	listed := slices.Concat(s.valid, s.invalid, []string{""})
	inputs := slices.Clone(listed)
	for k := range 40 {
		inputs = append(inputs, damage(listed[k*7%len(listed)], k))
	}
	for _, input := range inputs {
		_, want := slices.BinarySearch(s.valid, input)
		err := match.Run(t.Context(), s.program, strings.NewReader(input), match.Options{Unlowered: s.unlowered, Passes: &s.read})
		if verdict, ok := errors.AsType[*match.Error](err); want && err != nil || !want && (!ok || verdict.Undecided) {
			t.Fatalf("%s\n%q: the reference says valid = %v, the validator says %v", s.text, input, want, err)
		}
	}
}

// damage makes the k-th of many small edits.
func damage(input string, k int) string {
	edits := []string{"", " ", "\n", "0", "1", "3", "4", "-", "a", " 1", "1\n"}
	at := k * 5 % (len(input) + 1)
	return input[:at] + edits[k%len(edits)] + input[min(len(input), at+k%2):]
}

func (s subject) checkSampler(t *rapid.T) {
	// No valid input may have a given size or shape, so these may give up, and do it soon.
	hasty := []draw.Options{{Patience: 1}}
	if len(s.valid) > 0 {
		for mode := draw.Log; mode <= draw.Mixed; mode++ {
			hasty = append(hasty, draw.Options{Size: mode, Values: mode, Patience: 1})
		}
		for _, shape := range draw.Shapes(s.program) {
			hasty = append(hasty, draw.Options{Shape: shape, Patience: 1})
		}
	}
	for _, options := range hasty {
		if _, err := s.sample(t, options, 2); err != nil && len(s.valid) > 0 && !errors.Is(err, draw.ErrGaveUp) {
			t.Fatalf("%s\nwith %+v: %v; but %q is valid", s.text, options, err, s.valid[0])
		}
	}
	if len(s.valid) == 0 {
		return
	}
	// The rarest of a few inputs has a chance of one in some thousands.
	few, most := len(s.valid) <= 40, 50
	if few {
		most = 100_000
	}
	if unseen, err := s.sample(t, draw.Options{}, most); err != nil || few && len(unseen) > 0 {
		t.Fatalf("%s\nnever sampled %q (%v)", s.text, unseen, err)
	}
}

// sample requires valid inputs, until it has seen them all. It returns those that it has not seen.
func (s subject) sample(t *rapid.T, options draw.Options, most int) (unseen []string, err error) {
	unseen = slices.Clone(s.valid)
	options.Unlowered, options.Passes = s.unlowered, &s.drawn
	source, err := draw.New(s.program, options)
	for k := 0; err == nil && k < most && (k == 0 || len(unseen) > 0); k++ {
		var input []byte
		if input, err = source.Sample(t.Context(), k); err != nil {
			break
		}
		if !slices.Contains(s.valid, string(input)) {
			t.Fatalf("%s\nwith %+v, sampled the invalid input %q", s.text, options, input)
		}
		unseen = slices.DeleteFunc(unseen, func(valid string) bool { return valid == string(input) })
	}
	if failure, _ := errors.AsType[*draw.Error](err); errors.Is(err, draw.ErrGaveUp) && failure.Constraint == "" {
		t.Fatalf("%s\nwith %+v, no constraint is named in: %v", s.text, options, err)
	}
	return unseen, err
}
