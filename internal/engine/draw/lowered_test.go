package draw

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

// meanAt returns the mean of one column, over the rows after the first line.
func meanAt(t *testing.T, input []byte, column int) float64 {
	rows, sum := strings.Split(strings.TrimSpace(string(input)), "\n")[1:], 0.0
	for _, row := range rows {
		v, err := strconv.ParseFloat(strings.Fields(row)[column], 64)
		if err != nil {
			t.Fatal(err)
		}
		sum += v
	}
	return sum / float64(len(rows))
}

func TestAVariableHasOneDistribution(t *testing.T) {
	rows := []struct{ row, constraints string }{
		{"l r", ""},
		{"l r w", "w in [a-z]{1,5}"},
		{"l r x", "decimal(x, 2)\n0 <= x <= 1"},
		{"l r 1 | l r 2 x", "0 <= x <= 9"},
		{"l r k a_1 ... a_k", "1 <= k <= 3\n1 <= a_j <= 9"},
		{"l r x", "0 <= x <= 9\ncheck x != 4"},
	}
	// Under these modes the mean of l is that share of its range.
	for values, want := range map[Mode]float64{Random: 1.0 / 3, Edge: 1.0 / 4} {
		for _, c := range rows {
			p := compile(t, "input:\n    n\n    repeat n:\n        "+c.row+"\nn = 4000\n1 <= l <= r <= 10^6\n"+c.constraints+"\n")
			for _, unlowered := range []bool{false, true} {
				input := valid(t, p, Options{Seed: 1, Values: values, Unlowered: unlowered}, 0)
				if l, r := meanAt(t, input, 0)/1e6, meanAt(t, input, 1)/1e6; math.Abs(l-want) > 0.03 || values == Random && math.Abs(r-2*want) > 0.03 {
					t.Errorf("%q, %v, unlowered %v: the means are %.3f and %.3f of the range", c.row, values, unlowered, l, r)
				}
			}
		}
	}
}

func TestContestGrammarsRunLowered(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), "bench/testdata/library-checker/*.ccfg"))
	if len(paths) < 20 {
		t.Fatalf("found only %q", paths)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		p := compile(t, string(source))
		if obstacles := append(Obstacles(p), match.Obstacles(p)...); obstacles != nil {
			t.Errorf("%s: %v", path, obstacles)
		}
		var drawn, read register.Tally
		input := valid(t, p, Options{Seed: 1, MaxBytes: 200_000, Passes: &drawn}, 0)
		if err := match.Run(t.Context(), p, bytes.NewReader(input), match.Options{Passes: &read}); err != nil {
			t.Fatal(err)
		}
		// A convex array is found by search.
		for _, passes := range []register.Tally{drawn, read} {
			if passes.General > 10+passes.Lowered/20 && (passes != drawn || !strings.Contains(path, "convex_arbitrary")) {
				t.Errorf("%s: drawn %+v, read %+v", path, drawn, read)
			}
		}
	}
}

func TestManySmallCasesDiffer(t *testing.T) {
	for _, rest := range []string{
		"        p_1 ... p_n\nn = 8\npermutation(1..n, p_i)",
		"        p_1 ... p_n\nn = 8\n1 <= p_i <= 20\ndistinct(p_i)",
		"        p_1 ... p_n\nn = 8\n1 <= p_i <= p_{i+1} <= 20",
		"        s\nn = 12\ns in [.#S]{n}\ncount(s_i = \"S\") = 1",
		"        p_2 ... p_n\nn = 9\ntree(1..n, p_i, i)",
		"        for i in 2..n:\n            u_i v_i\nn = 8\ntree(1..n, u_i, v_i)",
	} {
		var passes register.Tally
		p := compile(t, "input:\n    t\n    repeat t:\n        n 0\n"+rest+"\nt = 500\n")
		cases := map[string]bool{}
		for text := range strings.SplitSeq(string(valid(t, p, Options{Seed: 1, Passes: &passes}, 0)), " 0\n") {
			cases[text] = true
		}
		if len(cases) < 450 || passes.Lowered < 400 {
			t.Errorf("%s\n%d of 500 cases differ; %+v", rest, len(cases), passes)
		}
	}
}

func TestAMatrixKeepsConstraintsBetweenRows(t *testing.T) {
	for _, constraint := range []string{"a_{i,j} = a_{j,i}", "a_{i,j} = 1000 - a_{j,i}", "a_{i,j} != a_{i+1,j}"} {
		p := compile(t, "input:\n for i in 1..60:\n  a_{i,1} ... a_{i,60}\n0 <= a_{i,j} <= 1000\n"+constraint+"\n")
		values := strings.Fields(string(valid(t, p, Options{Seed: 1}, 0)))
		if slices.Sort(values); len(slices.Compact(values)) < 700 {
			t.Errorf("%s gave few different values", constraint)
		}
	}
}

// The plan of a row is reused in other rows, where != rules out another value.
func TestAValueThatOneRowExcludesComesUpInTheOthers(t *testing.T) {
	p := compile(t, "input:\n for i in 1..400:\n  a_{i,1} ... a_{i,3}\n1 <= a_{i,j} <= 8\na_{i,j} != i\ndistinct(a_{i,j} for j)\n")
	input := valid(t, p, Options{Seed: 1}, 0)
	for digit := byte('1'); digit <= '8'; digit++ {
		if count := bytes.Count(input, []byte{digit}); count < 110 || count > 190 {
			t.Errorf("%c comes %d times among 1200", digit, count)
		}
	}
}

func TestABudgetIsSpreadOverThePasses(t *testing.T) {
	const long = "s in [#]{50,1000}\ntotal(|s|) <= 10000"
	for _, c := range []struct{ pass, constraints string }{
		{`t_i="#" | t_i="."`, `count(t_i = "#") = 100`},
		{`t_i="#" | t_i="."`, `count(t_i = ".") = 1900`},
		{`t_i="#" | t_i="a" | t_i="b"`, "count(t_i = \"#\") = 200\ncount(t_i = \"a\") >= 900"},
		{"s_i", "s_i in [.#]{20}\ncount(s_{i,j} = \"#\") = 100"},
		{"c_{i,1} ... c_{i,20}", "c_{i,j} in {\".\", \"#\"}\ncount(c_{i,j} = \"#\") = 100"},
		{"c_i x_i", "c_i in {\".\", \"#\"}\n1 <= x_i <= 1000\nsum(x_i if c_i = \"#\") <= 9000\nsum(x_i if c_i = \"#\") >= 8000"},
		{"1 | 2 s", long},
		{"t 0\n        if t = 1:\n            0\n        else if t = 2:\n            s", "1 <= t <= 3\n" + long},
		{"repeat 2:\n            s", "s in [#]{1,1000}\ntotal(|s|) <= 20000"},
	} {
		p := compile(t, "input:\n    for i in 1..2000:\n        "+c.pass+"\n"+c.constraints+"\n")
		var halves [2]int
		var passes register.Tally
		for k := range 8 {
			lines := bytes.Split(valid(t, p, Options{Seed: 1, Passes: &passes}, k), []byte("\n"))
			for i, line := range lines {
				halves[2*i/len(lines)] += bytes.Count(line, []byte("#"))
			}
		}
		if max(halves[0], halves[1]) > 2*min(halves[0], halves[1]) || passes.General > passes.Lowered/10 {
			t.Errorf("%s\n%s\nthe halves have %v of #; %+v", c.pass, c.constraints, halves, passes)
		}
	}
}

func TestAShapeComesBeforeTheSideOfAnOr(t *testing.T) {
	const array = "a_1 ... a_100\na_i = -1 or 1 <= a_i <= 10^9\n"
	for _, source := range []string{"input:\n    " + array, "input:\n    repeat 1:\n        " + array} {
		input := valid(t, compile(t, source), Options{Seed: 1, Shape: Equal}, 0)
		if values := slices.Compact(strings.Fields(string(input))); len(values) > 1 {
			t.Errorf("%s\ngave %s", source, input)
		}
	}
}

func TestASetMayReachTheEndOfInt64(t *testing.T) {
	p := compile(t, "input:\n    repeat 100:\n        x y\nx in {1, 5}\ny in {0, 2, 2^63 - 1}\nx <= y\n")
	if input := valid(t, p, Options{Seed: 1}, 0); !bytes.Contains(input, []byte("5 9223372036854775807")) {
		t.Errorf("%s", input)
	}
}

func TestAlternativesInBatchesKeepTheirRulesAndShares(t *testing.T) {
	const depth = "let d_0 = 0\nlet d_i = d_{i-1} + 1 if t_i = 1\nlet d_i = d_{i-1} - 1 if t_i = 2\n"
	cases := []struct {
		row, constraints string
		share            float64 // of the rows that start with 1
	}{
		{"1 x | 2 l r", "-10^18 <= x <= 10^18\n1 <= l < r <= n", 0.5},
		{"1 x @3 | 2 l r | 3", "decimal(x, 2)\n-1 <= x <= 1\n1 <= l <= r <= 9", 0.6},
		{"1 l r | 2", "1 <= l, r <= 12\nl * l != r * r", 0.5},
		{"1 l r | 2 x", "1 <= l <= 12\n1 <= r <= 13\nl + r != 13\nx in {2, 3, 5}", 0.5},
		{"t_i=1 x_i | t_i=2", depth + "d_i >= 0\n1 <= x_i <= 9", 0.5},
		{"t_i=1 | t_i=2 x_i", depth + "0 <= d_i <= 40\n1 <= x_i <= d_{i-1}", 0.5},
		{"t_i=1 @4 | t_i=2 | t_i=3 x_i @3", depth + "let d_i = d_{i-1}\nd_i >= 0\n0 <= x_i <= d_i", 0.5},
	}
	for _, c := range cases {
		p := compile(t, "input:\n    n\n    for i in 1..n:\n        "+c.row+"\nn = 70000\n"+c.constraints+"\n")
		if code, _ := plansOf(p, Version).plain().loops[0].code[0](); code == nil || len(code.Code.Batches) == 0 {
			t.Errorf("%q has no batches", c.row)
		}
		for _, values := range []Mode{Random, Mixed, Max} {
			input := valid(t, p, Options{Seed: 1, Values: values}, 0)
			if share := float64(bytes.Count(input, []byte("\n1"))) / 70000; values == Random && math.Abs(share-c.share) > 0.008 {
				t.Errorf("%q: the first has a share of %.3f, want %.1f", c.row, share, c.share)
			}
		}
	}
}

func TestAVariableOfOneAlternativeCountsAfterIt(t *testing.T) {
	for _, head := range []string{"    for i in 1..2000:", "    repeat 50:\n      for i in 1..40:"} {
		rules := "\n1 <= x <= 9\n1 <= y <= 100\ny % 7 != 0 if x % 2 >= 0\n"
		valid(t, compile(t, "input:\n"+head+"\n        1 x | 2\n        y"+rules), Options{Seed: 1}, 0)
	}
}

func TestAValueIsNoRarerForWhatIsRejectedAfterIt(t *testing.T) {
	for _, c := range []struct{ row, constraints string }{
		{"x y", "1 <= y <= 100\ny * y % 5 = 0 if x = 1"},
		{"x\n        2 y | 3", "1 <= y < x"},
		{"x\n        t=2 @9 | t=3", "x * x != 1 if t = 2"},
	} {
		p := compile(t, "input:\n    repeat 50000:\n        "+c.row+"\n1 <= x <= 100\n"+c.constraints+"\n")
		input := valid(t, p, Options{Seed: 1}, 0)
		if ones := bytes.Count(input, []byte("\n1 ")) + bytes.Count(input, []byte("\n1\n")); ones < 400 || ones > 600 {
			t.Errorf("%q: x is 1 in %d rows, and not in about 500", c.row, ones)
		}
	}
}
