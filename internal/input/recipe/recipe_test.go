package recipe_test

import (
	"bytes"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

func TestNthIsThatInputOfTheBatch(t *testing.T) {
	g, err := core.FromText("input:\n n\n a_1 ... a_n\n1 <= n <= 50\n1 <= a_i <= 10^9")
	if err != nil {
		t.Fatal(err)
	}
	r := recipe.Recipe{Seed: 7, Size: draw.Mixed, Values: draw.Mixed, Where: "n >= 3"}
	batch, err := r.Sampler(g)
	if err != nil {
		t.Fatal(err)
	}
	for k := range 20 {
		want, _ := batch.Sample(t.Context(), k)
		if got, err := r.Nth(k).Draw(t.Context(), g); err != nil || !bytes.Equal(got, want) {
			t.Errorf("input %d is %q, %v; want %q", k, got, err, want)
		}
	}
}
