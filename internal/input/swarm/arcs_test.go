package swarm_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

func TestDistinctArcsLeadFromTheFirstVertexToAllOthers(t *testing.T) {
	g, err := core.FromText("input:\n n m\n for i in 1..m:\n  u_i v_i\n2 <= n <= 1000\n1 <= m <= 2000\n1 <= u_i, v_i <= n\ndistinct(u_i, v_i)")
	if err != nil {
		t.Fatal(err)
	}
	corners := swarm.New(g, swarm.Dictionary{}).Corners(new(chance.Seeded(1, 0)), recipe.Recipe{Size: draw.Max})
	k := slices.IndexFunc(corners, func(c swarm.Corner) bool { return c.Label == "directed-deep" })
	if k < 0 {
		t.Fatal("there is no such corner")
	}
	for seed := range 20 {
		input, err := corners[k].Nth(seed).Draw(t.Context(), g)
		if err != nil {
			t.Fatal(err)
		}
		// In a dag, the only vertex that no arc enters reaches all others.
		entered := map[string]bool{}
		for words := range slices.Chunk(bytes.Fields(input)[2:], 2) {
			entered[string(words[1])] = true
		}
		if len(entered) != 999 || entered["1"] {
			t.Errorf("input %d: arcs enter %d vertices; the first: %v", seed, len(entered), entered["1"])
		}
	}
}

func TestAListOfPointersIsNotMadeAllDifferent(t *testing.T) {
	const rows = "input:\n n\n for i in 1..n:\n  t_i k_i\n1 <= n <= 1000\n0 <= t_i <= 1\n0 <= k_i <= 1000\n"
	for more, want := range map[string]bool{"": true, "t_{k_i} = 0 if 1 <= k_i < i\n": false} {
		g, err := core.FromText(rows + more)
		if err != nil {
			t.Fatal(err)
		}
		corners := swarm.New(g, swarm.Dictionary{}).Corners(new(chance.Seeded(1, 0)), recipe.Recipe{Size: draw.Max})
		if got := slices.ContainsFunc(corners, func(c swarm.Corner) bool { return c.Label == "k-all-different" }); got != want {
			t.Errorf("with %q, the corner is planned: %v", more, got)
		}
	}
}
