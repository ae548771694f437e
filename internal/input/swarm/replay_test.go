package swarm_test

import (
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// A fail file is replayed in a new process, where no sampler is set up and no run has been used.
func TestAQuickSampleDoesNotDependOnThoseBeforeIt(t *testing.T) {
	for _, source := range []string{
		"input:\n n s\n a_1 ... a_n\n1 <= n <= 100\n0 <= a_i < a_{i+1} <= 10^9\ns in [a-z]{n}",
		"input:\n n\n for i in 1..n:\n  l_i r_i | \"x\" y_i\n1 <= l_i <= r_i <= n\n1 <= n <= 100\n|y_i| <= 10^9\naim low:\n y_i < 0",
		"<List> -> \"[\" (<Value> (\",\" <Value>)*)? \"]\"\n<Value> -> regex(\"[0-9é]+\") | <List>",
	} {
		drawIn := func(order []int) (inputs [swarm.PoolSize]string) {
			g, err := core.FromText(source)
			if err != nil {
				t.Fatal(err)
			}
			pool, err := swarm.NewPool(g, recipe.Recipe{Size: draw.Small})
			if err != nil {
				t.Fatal(err)
			}
			for _, k := range order {
				input, err := pool.Sampler(k).SampleQuickly(t.Context(), k)
				if err != nil {
					t.Fatal(err)
				}
				inputs[k] = string(input)
			}
			return inputs
		}
		order := make([]int, swarm.PoolSize)
		for k := range order {
			order[k] = k
		}
		want := drawIn(order)
		slices.Reverse(order)
		for k, got := range drawIn(order) {
			if got != want[k] {
				t.Fatalf("%s\ninput %d is %q or %q", source, k, got, want[k])
			}
		}
	}
}
