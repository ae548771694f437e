package reference_test

import (
	"errors"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
)

// The interpreter is the engines' judge, so the conformance cases judge it.
func TestConformance(t *testing.T) {
	counted := 0
	for _, c := range conformance.Cases(t) {
		if c.Error {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			g, err := reference.New(c.Grammar, "")
			if err != nil {
				t.Fatal(err)
			}
			for want, inputs := range map[bool][]string{true: c.Valid, false: c.Invalid} {
				for _, input := range inputs {
					if got, err := g.Accepts(input); got != want || err != nil {
						t.Errorf("Accepts(%q) = %v, %v; want %v", input, got, err, want)
					}
				}
			}
			if c.Count == 0 && !c.Unsatisfiable {
				return
			}
			// Some cases have valid inputs outside any universe that is small enough.
			g.Steps = 20_000
			valid, _, err := g.Enumerate(reference.Universe{Low: -4, High: 6, MaxLength: 4, MaxBytes: 30})
			if len(valid) > c.Count || err != nil && !errors.Is(err, reference.ErrNoAnswer) {
				t.Errorf("want %d valid inputs, got %q, %v", c.Count, valid, err)
			}
			if len(valid) == c.Count && err == nil {
				counted++
			} else {
				t.Logf("found %d of %d valid inputs: %v", len(valid), c.Count, err)
			}
		})
	}
	if counted < 40 {
		t.Errorf("counted the valid inputs of only %d cases", counted)
	}
}
