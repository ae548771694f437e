// Package rapidgen makes a grammar a generator for the property-testing library
// [pgregory.net/rapid].
//
// Use [Check] to test a property of a grammar's inputs and end at a minimal one.
// Use [New] to draw inputs beside rapid's other generators.
package rapidgen

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/values"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// Options say what to draw. The zero value keeps counts and lengths to about
// ten, since rapid slows down with the number of draws.
type Options struct {
	// MaxBytes, if set, allows sizes of every magnitude that fit in so many bytes.
	MaxBytes int64
	Values   sampler.Mode
	Shape    sampler.Shape
	// Version is as in sampler.Options. It keeps the meaning of rapid's seeds and fail files.
	Version int
}

// New returns a generator of the valid inputs of g. Every choice is drawn from
// rapid, so its shrinking, its seeds and its fail files all apply. If g or o
// allows no input, the test that draws from it fails with the reason.
func New(g *ccfg.Grammar, o Options) *rapid.Generator[*ccfg.Input] {
	p := (*core.Grammar)(g).Program()
	// A grammar that is hard for some of rapid's choices should cost a skip, not seconds.
	options := draw.Options{Size: draw.Small, Values: draw.Mode(o.Values), Shape: draw.Shape(o.Shape), MaxBytes: o.MaxBytes, Patience: 10}
	if options.Version = o.Version; o.MaxBytes != 0 {
		options.Size = draw.Log
	}
	s, refusal := recipe.NewSampler((*core.Grammar)(g), options)
	return rapid.Custom(func(t *rapid.T) *ccfg.Input {
		if refusal != nil {
			t.Fatal(refusal)
		}
		choices := source{t: t}
		text, err := s.SampleFrom(t.Context(), &choices)
		if !choices.used {
			choices.Below(2) // rapid refuses a generator that draws nothing
		}
		if errors.Is(err, draw.ErrGaveUp) {
			t.Skip(err)
		}
		var in *values.Input
		if err == nil {
			in, err = values.Parse(t.Context(), p, text)
		}
		if err != nil {
			t.Fatal(err)
		}
		return (*ccfg.Input)(in)
	})
}

type source struct {
	t    *rapid.T
	used bool
}

func (s *source) Below(n uint64) uint64 {
	s.used = true
	return rapid.Uint64Max(n-1).Draw(s.t, "choice")
}

// Check is [rapid.Check] for a property of g's inputs, which fails by returning
// an error or by panicking. Rapid shrinks only its own draws, and stalls where
// values must change together, so Check goes on with [sampler.Shrink] and reports
// the minimal input last.
func Check(t rapid.TB, g *ccfg.Grammar, o Options, property func(*ccfg.Input) error) {
	t.Helper()
	var failing *ccfg.Input
	// rapid.Check ends a test that fails with FailNow, which runs this on its way out.
	defer func() {
		t.Helper()
		if failing != nil && t.Failed() {
			minimal, err := shrink(g, failing, property)
			if p, ok := errors.AsType[*panicked](err); ok {
				t.Log(p.stack)
			}
			t.Errorf("minimal failing input:\n%s\n%v", minimal, err)
		}
	}()
	inputs := New(g, o)
	rapid.Check(t, func(t *rapid.T) {
		in := inputs.Draw(t, "input")
		if err := run(property, in); err != nil {
			failing = in
			t.Fatal(err)
		}
	})
}

// shrink returns a minimal input on which property fails, and how it fails.
func shrink(g *ccfg.Grammar, failing *ccfg.Input, property func(*ccfg.Input) error) (*ccfg.Input, error) {
	ctx := context.Background()
	failure := run(property, failing)
	if failure == nil {
		return failing, errors.New("(it passed when it was run again, so the property is flaky)")
	}
	_, err := sampler.Shrink(ctx, g, []byte(failing.String()), func(text []byte) bool {
		in, err := values.Parse(ctx, (*core.Grammar)(g).Program(), append([]byte(nil), text...))
		if err != nil {
			return false
		}
		if err = run(property, (*ccfg.Input)(in)); err != nil {
			failing, failure = (*ccfg.Input)(in), err
		}
		return err != nil
	}, sampler.ShrinkOptions{})
	return failing, errors.Join(failure, err)
}

// panicked is a panic of the property. Its text leaves out the stack, which
// differs between runs and would make rapid take the test for flaky.
type panicked struct{ message, stack string }

func (p *panicked) Error() string { return "panic: " + p.message }

func run(property func(*ccfg.Input) error, in *ccfg.Input) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = &panicked{fmt.Sprint(r), string(debug.Stack())}
		}
	}()
	return property(in)
}
