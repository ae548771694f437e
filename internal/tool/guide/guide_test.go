package guide

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

func compile(t *testing.T, text string) *core.Grammar {
	t.Helper()
	g, err := core.FromText(text)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestARoundThatIsCutShortKeepsItsWholeBatches(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, err := New(ctx, compile(t, "input:\n n\n1 <= n <= 99\n"), Options{Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	made, kept := 0, 0
	err = s.round(ctx, 4, 3, mostSmallCost, func(context.Context, *chance.Rand) (*Candidate, error) {
		if made++; made == 8 {
			cancel()
		}
		return &Candidate{Input: fmt.Appendln(nil, made)}, nil
	}, func(*Candidate) { kept++ })
	if !errors.Is(err, context.Canceled) || kept != 6 {
		t.Errorf("it kept %d, and returned %v", kept, err)
	}
}

func TestFarReachFindsWhereACheckGetsSlow(t *testing.T) {
	const list = "input:\n n\n a_1 ... a_n\n1 <= n <= 10^6\n10^17 <= a_i <= 10^18\n"
	for text, isSlow := range map[string]bool{list: false, list + "check all(a, max(a) > 0)\n": true} {
		reach, err := FarReach(t.Context(), compile(t, text), recipe.Recipe{}, 256<<10)
		if err != nil || (reach > nearReach) != isSlow {
			t.Errorf("%s\nhas a reach of %d, and %v", text, reach, err)
		}
	}
}
