package grammars_test

import (
	"bytes"
	"errors"
	"io/fs"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
	"github.com/ccfg-lang/ccfg-go/sampler"
	"github.com/ccfg-lang/ccfg-go/validator"
)

// eachGrammar runs a test on every grammar, of the worked problems too, and on each of its subtasks.
func eachGrammar(t *testing.T, test func(t *testing.T, g *ccfg.Grammar)) {
	examples, _ := fs.Glob(grammars.FS(), "*.ccfg")
	problems, _ := fs.Glob(grammars.FS(), "problems/*/*.ccfg")
	for _, path := range append(examples, problems...) {
		t.Run(path, func(t *testing.T) {
			g, err := ccfg.LoadFS(grammars.FS(), path)
			if err != nil {
				t.Fatal(err)
			}
			if warnings := g.Warnings(); len(warnings) > 0 {
				t.Errorf("warnings: %v", warnings)
			}
			test(t, g)
			for _, name := range g.Subtasks() {
				subtask, err := g.Subtask(name)
				if err != nil {
					t.Fatal(err)
				}
				t.Run(name, func(t *testing.T) { test(t, subtask) })
			}
		})
	}
}

func sample(t *testing.T, g *ccfg.Grammar, options sampler.Options, k int) []byte {
	t.Helper()
	s, err := sampler.New(g, options)
	if err != nil {
		t.Fatalf("%+v: %v", options, err)
	}
	input, err := s.Sample(t.Context(), k)
	if err != nil {
		t.Fatalf("%+v: %v", options, err)
	}
	if err := validator.Validate(t.Context(), g, bytes.NewReader(input), validator.Options{}); err != nil {
		t.Fatalf("%+v: %.200q: %v", options, input, err)
	}
	return input
}

func TestEveryModeAndShapeIsValid(t *testing.T) {
	eachGrammar(t, func(t *testing.T, g *ccfg.Grammar) {
		for k, mode := range []sampler.Mode{sampler.Random, sampler.Log, sampler.Small, sampler.Edge, sampler.Min, sampler.Max, sampler.Mixed} {
			sample(t, g, sampler.Options{Size: sampler.Small, Values: mode}, k)
			if mode != sampler.Max {
				sample(t, g, sampler.Options{Size: mode, MaxBytes: 20_000}, k)
			}
		}
		for k, shape := range sampler.Shapes(g) {
			sample(t, g, sampler.Options{Size: sampler.Small, Shape: shape}, k)
		}
	})
}

func TestReferenceAcceptsSmallSamples(t *testing.T) {
	eachGrammar(t, func(t *testing.T, g *ccfg.Grammar) {
		judge, err := reference.New(g.String(), "")
		if err != nil {
			t.Fatal(err)
		}
		judge.Steps = 100_000
		decided := 0
		for k, size := range []sampler.Mode{sampler.Min, sampler.Small, sampler.Small} {
			input := sample(t, g, sampler.Options{Size: size}, k)
			valid, err := judge.Accepts(string(input))
			if valid {
				decided++
			} else if !errors.Is(err, reference.ErrNoAnswer) {
				t.Errorf("%q is invalid (%v)", input, err)
			}
		}
		if decided == 0 {
			t.Error("no sample was small enough for the reference interpreter")
		}
	})
}
