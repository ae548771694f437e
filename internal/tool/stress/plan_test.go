package stress

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func TestPlanStartsSmallAndGrows(t *testing.T) {
	for name, c := range map[string]struct {
		grammar     string
		maxBytes    int64
		first, most int // bounds on the length of the first input, and of the longest
	}{
		"array":          {"input:\n n\n a_1 ... a_n\n1 <= n <= 10^5\n1 <= a_i <= 10^9", 0, 60, 200_000},
		"never small":    {"input:\n a_1 ... a_3000\n1 <= a_i <= 9", 0, 6000, 6000},
		"max is too big": {"input:\n n\n a_1 ... a_n\n1 <= n <= 10^9\n1 <= a_i <= 9", 10_000, 60, 2000},
		"so is the complete graph": {
			"input:\n n m\n for i in 1..m:\n  u_i v_i\n1 <= n <= 10^4\n0 <= m <= 10^4\nsimple(1..n, u_i, v_i)", 10_000, 200, 2000,
		},
	} {
		g, err := core.FromText(c.grammar)
		if err != nil {
			t.Fatal(err)
		}
		base := recipe.Recipe{Seed: 1, Size: draw.Mixed, Values: draw.Mixed, MaxBytes: c.maxBytes}
		source := Plan{Grammar: g, Base: base}.Cases()
		longest := 0
		for k := range 64 {
			drawn, err := source(t.Context(), k)
			if size := len(drawn.Input); err != nil || k == 0 && size > c.first || c.maxBytes > 0 && int64(size) > c.maxBytes {
				t.Fatalf("%s, case %d: %d bytes, %v", name, k, size, err)
			}
			longest = max(longest, len(drawn.Input))
		}
		if longest < c.most {
			t.Errorf("%s: the longest input has %d bytes", name, longest)
		}
	}
}

// The measurements in docs/stress.md rest on these grammars.
func TestBenchmarkGrammarsAcceptTheirSamples(t *testing.T) {
	rows, err := os.ReadFile(testenv.Data(t, "trickybugs.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(rows) {
		var row struct {
			Name    string
			Samples []struct{ Input string }
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		g, err := core.Load(filepath.Join(testenv.Root(t), "bench", "testdata", "trickybugs", row.Name+".ccfg"))
		if err != nil {
			t.Error(err)
			continue
		}
		for _, sample := range row.Samples {
			if _, err := match.Fix(t.Context(), g.Program(), []byte(sample.Input)); err != nil {
				t.Errorf("%s rejects %q: %v", row.Name, sample.Input, err)
			}
		}
		source := Plan{Grammar: g, Base: recipe.Recipe{Seed: 1, Size: draw.Mixed, Values: draw.Mixed}}.Cases()
		for k := range 40 {
			if _, err := source(t.Context(), k); err != nil {
				t.Errorf("%s, case %d: %v", row.Name, k, err)
				break
			}
		}
	}
}
