package edit_test

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
)

func grow(t testing.TB, growth *edit.Growth, name string, fraction float64) string {
	t.Helper()
	k := slices.Index(growth.WayNames(), name)
	if k < 0 {
		t.Fatalf("no way %q among %q", name, growth.WayNames())
	}
	return string(growth.Grow(t.Context(), k, fraction))
}

func TestEachWayOfGrowing(t *testing.T) {
	const (
		array  = "input:\n n\n a_1 ... a_n\n1 <= n <= 6\n"
		small  = array + "-100 <= a_i <= 100"
		tree   = "input:\n n\n for i in 1..n-1:\n  u_i v_i\n1 <= n <= 6\ntree(1..n, u_i, v_i)"
		graph  = "input:\n n m\n for i in 1..m:\n  u_i v_i\n1 <= n, m <= 4\nsimple(1..n, u_i, v_i)\nconnected(1..n, u_i, v_i)"
		cases  = "input:\n t\n repeat t:\n  n\n  s\n1 <= t, n <= 9\ntotal(n) <= 7\ns in [ab]{n}"
		ranges = "input:\n n\n a_1 ... a_n\n l r\n1 <= l <= r <= n <= 6\n1 <= a_i <= 9"
		pairs  = "input:\n n m\n for i in 1..m:\n  u_i v_i\n s\n1 <= n, m <= 7\n0 <= u_i, v_i, s < n"
		lists  = "input:\n n\n for i in 1..n:\n  k_i x_{i,1} ... x_{i,k_i}\n1 <= n <= 4\n0 <= k_i <= 3\n1 <= x_{i,j} < i"
		discs  = "input:\n n m\n for i in 1..n:\n  x_i r_i\n for j in 1..m:\n  p_j\n1 <= n, m <= 6\n0 <= x_i, p_j <= 99\n1 <= r_i <= 20\n" +
			"|x_i - x_j| > r_i + r_j if i < j\ncount(|p_j - x_i| < r_i for i) >= 1"
		maze = "input:\n h w\n for i in 1..h:\n  s_i\n1 <= h, w\nh*w <= 16\ns_i in [.#S]{w}\ncount(s_{i,j} = \"S\") = 1"
	)
	for _, c := range []struct{ grammar, from, way, want string }{
		{small, "3\n7 8 9\n", "n: all in turn", "6\n7 8 9 7 8 9\n"},
		{small, "3\n7 8 9\n", "n: each in place", "6\n7 7 8 8 9 9\n"},
		{small, "3\n7 8 9\n", "n: at the front", "6\n7 7 7 7 8 9\n"},
		{small, "3\n7 8 9\n", "n: in the middle", "6\n7 8 8 8 8 9\n"},
		{small, "3\n7 8 9\n", "n: at the back", "6\n7 8 9 9 9 9\n"},
		{small, "2\n-3 10\n", "a: scaled", "2\n-30 100\n"},
		{small, "2\n-3 10\n", "a: shifted up", "2\n87 100\n"},
		{small, "2\n-3 10\n", "a: shifted down", "2\n-100 -87\n"},
		{small + "\nsum(a_i) <= 40", "2\n10 1\n", "n: at the front", "4\n10 10 10 1\n"},
		{array + "n % 2 = 1\n1 <= a_i <= 9", "1\n7\n", "n: at the back", "5\n7 7 7 7 7\n"},
		{small + "\ndistinct(a_i)", "2\n100 5\n", "n: each in place", "6\n98 99 100 5 6 7\n"},
		{small + "\na_i > a_{i+1}", "2\n100 5\n", "n: all in turn", "6\n100 99 98 7 6 5\n"},
		{array + "permutation(1..n, a_i)", "3\n2 3 1\n", "n: each in place", "6\n3 4 5 6 1 2\n"},
		{ranges, "3\n7 8 9\n2 3\n", "n: each in place", "6\n7 7 8 8 9 9\n3 6\n"},
		{pairs, "3 2\n0 1\n2 2\n1\n", "n: in separate copies", "6 4\n0 1\n2 2\n3 4\n5 5\n1\n"},
		{lists, "2\n0\n1 1\n", "n: in separate copies", "4\n0\n1 1\n0\n1 3\n"},
		{"input:\n n m\n for i in 1..m:\n  u_i v_i\n1 <= n, m <= 7\nsimple(1..n, u_i, v_i)", "3 2\n1 2\n3 2\n", "n: in separate copies", "6 4\n1 2\n3 2\n4 5\n6 5\n"},
		{discs, "2 1\n0 2\n9 1\n1\n", "x, p: in separate copies", "6 3\n0 2\n9 1\n45 2\n54 1\n90 2\n99 1\n1\n46\n91\n"},
		{"input:\n n\n repeat n:\n  a b\n1 <= n <= 6\na, b in [a-c]{1,3}", "2\ncc b\nb ccc\n", "a, b: in separate copies", "6\ncc b\nb ccc\naa c\nc aba\nbb cb\ncb aca\n"},
		{"input:\n n\n s_1 ... s_n\n1 <= n <= 6\ns_i in [a-z]{1,3}\ndistinct(s_i)", "2\na c\n", "s: in separate copies", "6\na c b d e f\n"},
		{tree, "3\n2 1\n2 3\n", "n: all in turn", "6\n2 1\n2 3\n3 4\n5 4\n5 6\n"},
		{tree, "3\n2 1\n2 3\n", "n: at the front", "6\n2 1\n2 3\n1 4\n4 5\n5 6\n"},
		{tree, "3\n2 1\n2 3\n", "n: in the middle", "6\n2 1\n2 3\n2 4\n2 5\n2 6\n"},
		{graph, "2 1\n1 2\n", "n, m: at the back", "4 4\n1 2\n2 3\n3 4\n4 1\n"},
		{cases, "2\n2\nab\n1\nb\n", "n: all in turn", "2\n4\nabab\n3\nbbb\n"},
		{cases, "2\n2\nab\n1\nb\n", "n: at the back, in one case", "2\n6\nabbbbb\n1\nb\n"},
		{cases, "2\n2\nab\n1\nb\n", "t: all in turn", "4\n2\nab\n1\nb\n2\nab\n1\nb\n"},
		{maze, "2 2\n.#\n#S\n", "h, w: each in place", "4 4\n..##\n..##\n##S.\n##..\n"},
		{"input:\n s\ns in [()]{2,8}\nbalanced(s)", "()()\n", "s: each in place", "(())(())\n"},
		{"input:\n repeat 1..4:\n  x\n 0\n1 <= x <= 9", "1\n2\n0\n", "loop 1: all in turn", "1\n2\n1\n2\n0\n"},
	} {
		g := compile(t, c.grammar)
		if got := grow(t, parse(t, g, c.from).Growth(1000), c.way, 1); got != c.want {
			t.Errorf("%s\n%s of %q gave %q, want %q", c.grammar, c.way, c.from, got, c.want)
		}
	}
}

func TestGrowingByAFraction(t *testing.T) {
	growth := parse(t, compile(t, arrayGrammar), "2 0\n1 2\n").Growth(1 << 20)
	for fraction, want := range map[float64]string{0: "", 0.5: "50001", 1: "100000"} {
		if n, _, _ := strings.Cut(grow(t, growth, "n: all in turn", fraction), " "); n != want {
			t.Errorf("at %v, n is %q, want %q", fraction, n, want)
		}
	}
}

// endingSoon has not ended when it is first asked.
type endingSoon struct {
	context.Context
	asked int
}

func (c *endingSoon) Err() error {
	if c.asked++; c.asked == 1 {
		return nil
	}
	return context.Canceled
}

func TestGrowingEndsWithItsContext(t *testing.T) {
	in := parse(t, compile(t, "input:\n n\n a_1 ... a_n\n1 <= n <= 10^5\n1 <= a_i <= 10^9\ndistinct(a_i)"), "2\n5 7\n")
	allocated := func(ctx context.Context) (text []byte, bytes uint64) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		text = in.Growth(1<<20).Grow(ctx, 0, 1)
		runtime.ReadMemStats(&after)
		return text, after.TotalAlloc - before.TotalAlloc
	}
	grown, whole := allocated(t.Context())
	if text, part := allocated(&endingSoon{Context: t.Context()}); grown == nil || text != nil || part > whole/4 {
		t.Errorf("it made %d bytes, and allocated %d of %d", len(text), part, whole)
	}
}

func TestEveryShippedGrammarGrowsToTheLimit(t *testing.T) {
	const limit = 4000
	for _, name := range grammars.Names() {
		g := compile(t, name)
		for seed := range uint64(3) {
			growth, large, sizes := drawSmall(t, g, seed).Growth(limit), 0, []int{}
			for k := range growth.Ways() {
				text := growth.Grow(t.Context(), k, 1)
				if sizes = append(sizes, len(text)); text == nil {
					continue
				}
				if parse(t, g, string(text)); len(text) > limit {
					t.Errorf("%s: %d bytes", name, len(text))
				}
				if len(text) > limit/2 {
					large++
				}
			}
			// All inputs of knapsack are short, and a JSON text such as true has nothing to grow.
			if large < 2 && name != "knapsack" && (name != "json" || slices.Max(sizes) > 0) {
				t.Errorf("%s, seed %d: the ways give %v bytes", name, seed, sizes)
			}
		}
	}
}

func BenchmarkGrowToAMillionValues(b *testing.B) {
	const array = "input:\n n\n a_1 ... a_n\n1 <= n <= 10^6\n"
	for _, c := range []struct{ name, grammar, from string }{
		{"array", array + "1 <= a_i <= 10^9", "3\n5 1000000000 7\n"},
		{"permutation", array + "permutation(1..n, a_i)", "3\n2 3 1\n"},
		{"increasing", array + "1 <= a_i < a_{i+1} <= 10^9", "3\n5 7 1000000000\n"},
		{"tree", "input:\n n\n for i in 2..n:\n  u_i v_i\n1 <= n <= 500000\ntree(1..n, u_i, v_i)", "3\n2 1\n2 3\n"},
		{"points", "input:\n n\n for i in 1..n:\n  x_i y_i\n1 <= n <= 500000\n0 <= x_i, y_i <= 10^9\ndistinct(x_i, y_i)", "2\n1 1\n5 6\n"},
		{"maze", "maze", "2 3\nS.#\n..G\n"},
		{"graph", "graph", "1\n3 3\n1 2 5\n2 3 6\n1 3 7\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			in := parse(b, compile(b, c.grammar), c.from)
			for b.Loop() {
				b.ReportMetric(float64(len(in.Growth(64<<20).Grow(b.Context(), 0, 1))), "bytes")
			}
		})
	}
}
