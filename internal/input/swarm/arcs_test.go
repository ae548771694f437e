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
