package conformance_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
	"github.com/ccfg-lang/ccfg-go/sampler"
	"github.com/ccfg-lang/ccfg-go/validator"
)

func TestCases(t *testing.T) {
	for _, c := range conformance.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			g, err := ccfg.Compile(c.Grammar)
			switch {
			case c.Error:
				if err == nil || !strings.Contains(err.Error(), c.ErrorText) {
					t.Fatalf("got %v, want an error with %q", err, c.ErrorText)
				}
			case err != nil:
				t.Fatal(err)
			case c.Unsatisfiable:
				if inputs, err := sample(t, g, sampler.Random, 1, 1); !errors.Is(err, sampler.ErrUnsatisfiable) && !errors.Is(err, sampler.ErrGaveUp) {
					t.Fatalf("got %q, %v; want a refusal", inputs, err)
				}
			default:
				requireVerdicts(t, g, c.Valid, nil)
				requireVerdicts(t, g, c.Invalid, validator.ErrInvalid)
				requireSamples(t, g, c)
			}
		})
	}
}

func requireVerdicts(t *testing.T, g *ccfg.Grammar, inputs []string, want error) {
	t.Helper()
	for _, input := range inputs {
		if err := validator.Validate(t.Context(), g, strings.NewReader(input), validator.Options{}); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", input, err, want)
		}
	}
}

func requireSamples(t *testing.T, g *ccfg.Grammar, c conformance.Case) {
	t.Helper()
	size, count := sampler.Small, 20
	if c.Count > 0 {
		size, count = sampler.Random, 5000
	}
	inputs, err := sample(t, g, size, count, c.Count)
	if err != nil {
		t.Fatal(err)
	}
	requireVerdicts(t, g, inputs, nil)
	if c.Count == 0 {
		return
	}
	if len(inputs) != c.Count {
		t.Errorf("sampled %d different inputs, want %d: %q", len(inputs), c.Count, inputs)
	}
	for _, input := range c.Valid {
		if !slices.Contains(inputs, input) {
			t.Errorf("never sampled %q", input)
		}
	}
	judge, err := reference.New(c.Grammar, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, input := range inputs {
		if valid, err := judge.Accepts(input); !valid {
			t.Errorf("the reference interpreter rejects the sample %q (%v)", input, err)
		}
	}
}

// sample returns the different inputs among the first count. It stops early,
// though not at once, if it has as many as expected.
func sample(t *testing.T, g *ccfg.Grammar, size sampler.Mode, count, expected int) ([]string, error) {
	s, err := sampler.New(g, sampler.Options{Seed: 1, Size: size})
	if err != nil {
		return nil, err
	}
	inputs := map[string]bool{}
	for k := 0; k < count && (k < 300 || len(inputs) != expected); k++ {
		input, err := s.Sample(t.Context(), k)
		if err != nil {
			return nil, err
		}
		inputs[string(input)] = true
	}
	return slices.Sorted(maps.Keys(inputs)), nil
}
