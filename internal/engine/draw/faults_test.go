package draw

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const arrayOf = "input:\n    n\n    a_1 ... a_n\n"

const graphOf = "input:\n    n m\n    for i in 1..m:\n        u_i v_i\n"

const treeOf = "input:\n    n\n    for i in 1..n-1:\n        u_i v_i\ntree(1..n, u_i, v_i)\n"

const casesOf = "input:\n    t\n    repeat t:\n        n\n        a_1 ... a_n\n1 <= a_i <= 9\n"

// rows returns the numbers of each line of test k.
func rows(t *testing.T, source string, o Options, k int) [][]int64 {
	t.Helper()
	var all [][]int64
	for line := range strings.Lines(string(valid(t, compile(t, source), o, k))) {
		var row []int64
		for word := range strings.FieldsSeq(line) {
			v, err := strconv.ParseInt(word, 10, 64)
			if err != nil {
				t.Fatal(err)
			}
			row = append(row, v)
		}
		all = append(all, row)
	}
	return all
}

func refusal(t *testing.T, source string, o Options) error {
	t.Helper()
	s, err := New(compile(t, source), o)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if err = s.Write(t.Context(), &out, 0); err == nil || out.Len() > 0 {
		t.Fatalf("got %.80q and %v, want only an error", out.Bytes(), err)
	}
	return err
}

func TestTheWholeOfInt64(t *testing.T) {
	a := rows(t, arrayOf+"n = 100\n-2^63 <= a_i < 2^63\n", Options{}, 0)[1]
	if slices.Min(a) > -1<<62 || slices.Max(a) < 1<<62 {
		t.Errorf("100 values lie in %d..%d", slices.Min(a), slices.Max(a))
	}
}

func TestSkewedModesOnATinyRange(t *testing.T) {
	for mode, want := range map[Mode][]int64{Random: {0, 1, 2}, Log: {0, 1, 2}, Small: {0, 1, 2}, Edge: {0, 1, 2}, Min: {0}, Max: {2}} {
		a := rows(t, arrayOf+"n = 200\n0 <= a_i <= 2\n", Options{Values: mode}, 0)[1]
		if slices.Sort(a); !slices.Equal(slices.Compact(a), want) {
			t.Errorf("%v draws %v, want %v", mode, slices.Compact(a), want)
		}
	}
}

func TestModesOnAWideRange(t *testing.T) {
	const source = arrayOf + "n = 3000\n1 <= a_i <= 10^9\n"
	for mode, share := range map[Mode][2]int{Random: {0, 0}, Log: {850, 1150}, Small: {3000, 3000}, Edge: {1350, 1650}} {
		a := rows(t, source, Options{Values: mode}, 0)[1]
		if low := len(slices.DeleteFunc(a, func(v int64) bool { return v > 1023 })); low < share[0] || low > share[1] {
			t.Errorf("%v: %d of 3000 values are below 1024, want %v", mode, low, share)
		}
	}
}

func TestCompleteGraph(t *testing.T) {
	if got := rows(t, graphOf+"1 <= n <= 300\n0 <= m <= 10^6\nsimple(1..n, u_i, v_i)\n", Options{Size: Max}, 0); len(got) != 1+300*299/2 {
		t.Errorf("got %d lines", len(got))
	}
}

func TestTreeShapes(t *testing.T) {
	for shape, wantDegree := range map[Shape]int{Path: 2, Star: 62, Binary: 3, Caterpillar: 0} {
		for n := 1; n <= 3; n++ {
			rows(t, treeOf+fmt.Sprintf("n = %d\n", n), Options{Shape: shape}, 0)
		}
		degree, inner := make([]int, 64), make([]int, 64)
		edges := rows(t, treeOf+"n = 63\n", Options{Shape: shape}, 0)[1:]
		for _, e := range edges {
			degree[e[0]]++
			degree[e[1]]++
		}
		for _, e := range edges {
			if degree[e[0]] > 1 && degree[e[1]] > 1 {
				inner[e[0]]++
				inner[e[1]]++
			}
		}
		if shape == Caterpillar && (slices.Max(inner) > 2 || slices.Max(degree) < 3) || shape != Caterpillar && slices.Max(degree) != wantDegree {
			t.Errorf("%v has degrees %v", shape, degree)
		}
	}
}

func TestTreesAreShuffled(t *testing.T) {
	for k := range 6 {
		forward, touching, edges := 0, 0, rows(t, treeOf+"n = 1000\n", Options{Shape: Path}, k)[1:]
		for i, e := range edges[1:] {
			if e[0] < e[1] {
				forward++
			}
			if slices.Contains(edges[i], e[0]) || slices.Contains(edges[i], e[1]) || e[0]-e[1] == 1 || e[1]-e[0] == 1 {
				touching++
			}
		}
		if forward < 420 || forward > 580 || touching > 20 {
			t.Errorf("of 998 edges, %d ascend and %d follow a neighbour or join adjacent labels", forward, touching)
		}
	}
}

func TestRootedTreesWithOrderedLabels(t *testing.T) {
	for _, order := range []string{"u_i < v_i", "u_i > v_i"} {
		for child, name := range []string{"u_i", "v_i"} {
			source := treeOf + "1 <= n <= 3000\n" + order + "\ndistinct(" + name + ")\n"
			edges := rows(t, source, Options{Size: Max, Shape: Binary}, 0)[1:]
			var parents []int64
			for _, e := range edges {
				parents = append(parents, e[1-child])
			}
			if len(edges) != 2999 || different(parents) != 1500 {
				t.Errorf("%s, distinct(%s): %d edges have %d parents", order, name, len(edges), different(parents))
			}
		}
	}
}

func TestSortedValuesCoverTheirRange(t *testing.T) {
	a := rows(t, arrayOf+"n = 1001\n1 <= a_i < a_{i+1} <= 10^9\n", Options{}, 0)[1]
	if a[0] > 1e7 || a[500] < 4e8 || a[500] > 6e8 || a[1000] < 99e7 {
		t.Errorf("first, middle and last are %d, %d and %d", a[0], a[500], a[1000])
	}
}

func TestRisingValuesInAlternativesCoverTheirRange(t *testing.T) {
	events := rows(t, "input:\n    for i in 1..1000:\n        1 t_i | 2 t_i\n1 <= t_i < t_{i+1} <= 10^9\n", Options{}, 0)
	if middle := events[500][1]; middle < 4e8 || middle > 6e8 {
		t.Errorf("the middle one is %d", middle)
	}
}

// caseSizes returns each n of an input of casesOf, ascending, and their sum.
func caseSizes(input [][]int64) (sizes []int64, total int64) {
	for i := 1; i < len(input); i += 2 {
		sizes, total = append(sizes, input[i][0]), total+input[i][0]
	}
	slices.Sort(sizes)
	return sizes, total
}

func TestATotalIsSharedInDifferentWays(t *testing.T) {
	const source = casesOf + "1 <= t <= 100\n1 <= n <= 5000\ntotal(n) <= 5000\n"
	var even, uneven bool
	for k := range 30 {
		sizes, total := caseSizes(rows(t, source, Options{Size: Max}, k))
		if len(sizes) != 100 || total != 5000 {
			t.Fatalf("the largest input has %d cases and a total of %d", len(sizes), total)
		}
		even, uneven = even || sizes[99] <= 51, uneven || sizes[99] > 1000
	}
	if !even || !uneven {
		t.Errorf("an even split: %v; an uneven one: %v", even, uneven)
	}
	if sizes, _ := caseSizes(rows(t, source, Options{Shape: OneBig}, 0)); !slices.Equal(sizes, []int64{5000}) {
		t.Errorf("one-big gives %v", sizes)
	}
	if sizes, _ := caseSizes(rows(t, source, Options{Shape: ManySmall}, 0)); len(sizes) != 100 || sizes[99] > smallMost {
		t.Errorf("many-small gives %v", sizes)
	}
}

func TestArrayShapes(t *testing.T) {
	different := func(a []int64) int { return len(slices.Compact(slices.Sorted(slices.Values(a)))) }
	for shape, holds := range map[Shape]func([]int64) bool{
		Sorted:   func(a []int64) bool { return slices.IsSorted(a) && different(a) > 90 },
		Reversed: func(a []int64) bool { slices.Reverse(a); return slices.IsSorted(a) && different(a) > 90 },
		Equal:    func(a []int64) bool { return different(a) == 1 },
		Few:      func(a []int64) bool { return different(a) > 1 && different(a) <= 3 },
		Periodic: func(a []int64) bool { return different(a) > 1 && slices.Equal(a[6:], a[:94]) },
	} {
		if a := rows(t, arrayOf+"n = 100\n1 <= a_i <= 10^9\n", Options{Shape: shape}, 0)[1]; !holds(a) {
			t.Errorf("%v gives %v", shape, a)
		}
	}
}

func TestAShapeLeavesDistinctTuplesAlone(t *testing.T) {
	got := rows(t, "input:\n    for i in 1..3000:\n        x_i y_i w_i\n1 <= x_i, y_i, w_i <= 3000\ndistinct(x_i, y_i)\n", Options{Shape: Equal, Patience: 1}, 0)
	if slices.ContainsFunc(got, func(row []int64) bool { return row[2] != got[0][2] }) {
		t.Errorf("the weights differ: %v", got[:5])
	}
}

func TestSmallSizesAreNotSpoiledByEarlierValues(t *testing.T) {
	for k := range 20 {
		got := rows(t, "input:\n    k n\n    a_1 ... a_n\n1 <= k <= n <= 10^5\n1 <= a_i <= 9\n", Options{Size: Small}, k)
		if got[0][1] > smallMost {
			t.Fatalf("got %v", got[0])
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		source  string
		options Options
		reason  error
		text    string
	}{
		{graphOf + "n = 4\nm = 7\nsimple(1..n, u_i, v_i)\n", Options{}, ErrUnsatisfiable, "g.ccfg:7:1: no input is valid: simple(1..n, u_i, v_i) allows at most 6 edges, but there are at least 7"},
		{"input:\n    n\n5 <= n\nn <= 3\n", Options{}, ErrUnsatisfiable, "n <= 3 cannot hold: the other constraints give n >= 5"},
		{arrayOf + "1 <= n <= 5\na_i >= 1\n", Options{}, ErrUnbounded, "a_i has no upper bound"},
		{"input:\n    x y\n1 <= x, y <= 10^6\ncheck x*x == 2*y*y\n", Options{Patience: 1}, ErrGaveUp, "rejected most"},
		{arrayOf + "1 <= n <= 11\na_i = 1\ncheck sum(a) % 2 == 0\n", Options{Size: Max, Patience: 1}, ErrGaveUp, "at the largest size"},
		{casesOf + "1 <= t, n <= 1000\n", Options{Size: Max, MaxBytes: 10_000}, ErrTooLarge, "total(n)"},
		{arrayOf + "n = 10^18\na_i = 1\n", Options{}, ErrTooLarge, "no valid input fits"},
		{arrayOf + "n = 10^8\npermutation(1..n, a_i)\n", Options{Size: Max}, ErrTooLarge, "over the limit"},
		{"input:\n    repeat 10^6:\n        repeat 10^6:\n            repeat 0:\n                1\n", Options{Size: Max}, ErrTooLarge, "print nothing"},
		{"<S> -> \"(\" <S> \")\" | \"x\"\n", Options{Size: Max}, ErrTooLarge, "no largest input"},
		{arrayOf + "1 <= n <= 5\n1 <= a_i <= 9\n", Options{Shape: Star}, nil, "those that apply are sorted, reversed, equal, few, periodic, almost-sorted, almost-equal, zigzag, fibonacci, thue-morse\n    hint: it needs a graph predicate"},
	} {
		if err := refusal(t, c.source, c.options); c.reason != nil && !errors.Is(err, c.reason) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("got %v, want %v with %q", err, c.reason, c.text)
		}
	}
}

func TestDrawsWithinTheByteLimit(t *testing.T) {
	p := compile(t, "input:\n    t\n    repeat t:\n        n\n        a_1 ... a_n\n1 <= t, n <= 10^9\n1 <= a_i <= 10^9\n")
	for _, limit := range []int64{6, 40, 5000} {
		longest := 0
		for k := range 30 {
			longest = max(longest, len(valid(t, p, Options{MaxBytes: limit}, k)))
		}
		if longest > int(limit) || longest < int(limit)/2 {
			t.Errorf("under a limit of %d the longest input has %d bytes", limit, longest)
		}
	}
}

func TestATriangleDrawsWithinTheByteLimit(t *testing.T) {
	p := compile(t, "input:\n    n\n    for i in 1..n:\n        a_{i,1} ... a_{i,i}\n1 <= n <= 10^5\n0 <= a_{i,j} <= 9\n")
	longest := 0
	for k := range 10 {
		longest = max(longest, len(valid(t, p, Options{MaxBytes: 100_000, Patience: 1}, k)))
	}
	if longest < 20_000 || longest > 100_000 {
		t.Errorf("the longest input has %d bytes", longest)
	}
}

func TestColumnsThatTradeValuesKeepTheirTypes(t *testing.T) {
	const pairs = "input:\n    for i in 1..3:\n        c_i d_i\n"
	for _, source := range []string{
		pairs + "c_i in [ac]\nd_i in [bd]\nc_i <= d_i\n",
		pairs + "c_i in [acegikm]\nd_i in [bdfhjln]\nc_i <= d_i <= c_{i+1}\n",
		pairs + "padded(c_i, 1)\n|d_i| <= 500\nc_i <= d_i <= c_{i+1}\n",
		pairs + "padded(c_i, 2)\n|d_i| <= 500\nc_i <= d_i <= c_{i+1}\n",
		pairs + "padded(c_i, 1)\npermutation(7..12, {c_i, d_j})\n",
		pairs + "c_i in [acdefg]\nd_i in [ahijkl]\ndistinct({c_i, d_j})\n",
		"input:\n    s t\ns in [acdefg]{2}\nt in [ahijkl]{2}\ndistinct({s_i, t_j})\n",
		"input:\n    s\ns in " + strings.Repeat("[ab]", 256) + "[cd]\ncount(s_i = \"a\") <= 200\n",
	} {
		p := compile(t, source)
		for k := range 12 {
			valid(t, p, Options{}, k)
		}
	}
}

func TestLookAheadLeavesEveryValidInput(t *testing.T) {
	const pairs = "input:\n    for i in 1..m:\n        u_i v_i\n"
	for source, want := range map[string]string{
		"input:\n    a\n1 <= a <= 3\n2*a % 4 = 0\n":                              "2\n",
		"input:\n    a\n1 <= a <= 4\n(3*a + 3) % 6 = 0\n":                        "3\n",
		"input:\n    m a\n4 <= m <= 5\n1 <= a <= 5\n2*a % m = 0\n":               "4 2\n",
		"input:\n    a_1 ... a_2\n1 <= a_i <= 3\n2*sum(a_i) % 4 = 0\n":           "3 3\n",
		"input:\n    s\ns in [()]{1,9}\n|s| % 3 = 1\nbalanced(s)\n":              "(())\n",
		pairs + "let m = 1\n1 <= u_i, v_i <= 3\nu_i <= v_i + 1\n":                "2 1\n",
		pairs + "let m = 2\nsimple_directed(1..2, u_i, v_i)\nu_i <= v_i + 5\n":   "2 1\n1 2\n",
		pairs + "let m = 2\nsimple_directed(1..2, u_i + 1, v_i)\nu_i <= v_i\n":   "1 1\n0 2\n",
		"input:\n    p_1 ... p_2\nsimple_directed(1..2, p_i, i)\np_i <= i + 5\n": "2 1\n",
	} {
		p, found := compile(t, source), false
		for k := 0; k < 200 && !found; k++ {
			found = string(valid(t, p, Options{Patience: 1}, k)) == want
		}
		if !found {
			t.Errorf("never %q from\n%s", want, source)
		}
	}
}

func TestAValueThatDistinctExemptsRepeats(t *testing.T) {
	const source = arrayOf + "n = 2000\na_i = -1 or 1 <= a_i <= n\ndistinct(a_i if a_i != -1)\n"
	for mode, share := range map[Mode][2]int{Random: {500, 1500}, Min: {2000, 2000}, Max: {0, 2000}} {
		a := rows(t, source, Options{Values: mode}, 0)[1]
		if exempt := len(slices.DeleteFunc(a, func(v int64) bool { return v != -1 })); exempt < share[0] || exempt > share[1] {
			t.Errorf("%v: %d of 2000 values are -1, want %v", mode, exempt, share)
		}
	}
}

// allocated returns how many bytes f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMemoryFollowsTheInputAndNotItsBounds(t *testing.T) {
	for source, o := range map[string]Options{
		graphOf + "n = 20000\nm = n\n1 <= u_i <= 2\n3 <= v_i <= n\nsimple(1..n, u_i, v_i)\n":                                         {},
		"input:\n    for i in 1..9:\n        k_i a_{i,1} ... a_{i,k_i}\n1 <= k_i <= 10^6\n1 <= a_{i,j} <= 10^9\ndistinct(a_{i,j})\n": {Size: Small, Values: Log},
	} {
		if used := allocated(func() { rows(t, source, o, 0) }); used > 50<<20 {
			t.Errorf("%d MB for\n%s", used>>20, source)
		}
	}
}

func TestBracketsThatCannotCloseAreLeftOut(t *testing.T) {
	if s := valid(t, compile(t, "input:\n    s\ns in [(ab]{1000000}\nbalanced(s)\n"), Options{}, 0); bytes.ContainsRune(s, '(') {
		t.Errorf("got %.80s", s)
	}
}

func TestAnIndexDoesNotWrap(t *testing.T) {
	const source = "input:\n    n\n    for i in n..n+1:\n        if i > n:\n            1\n2^63 <= n <= 2^63+5\n"
	if err := refusal(t, source, Options{Patience: 1}); !strings.Contains(err.Error(), "within 2^62") {
		t.Errorf("got %v", err)
	}
}

func TestARunLeavesNothingToTheNext(t *testing.T) {
	for _, e := range slices.Concat(builtExamples(t), shippedExamples()) {
		s, err := New(compile(t, e.source), Options{Size: Small, Values: Mixed})
		if err != nil {
			t.Fatal(err)
		}
		// Steps decide when a unit gives up, so they must agree as well as the bytes.
		outcome := func(r *run, k int) string {
			defer r.reset()
			r.ctx, r.options, r.ways, r.random = t.Context(), &s.options, &s.ways, seeded(uint64(k), 0)
			err := r.sample()
			return fmt.Sprintf("%d steps, %v, %q", r.work(), err, r.out.bytes())
		}
		used := s.plan.newRun()
		for k := range 4 {
			if want, got := outcome(s.plan.newRun(), k), outcome(used, k); got != want {
				t.Errorf("%s: a fresh run gives %.80s and a used one %.80s", e.name, want, got)
			}
		}
	}
}

func TestCancel(t *testing.T) {
	s, err := New(compile(t, arrayOf+"n = 10^6\na_i = 1\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Sample(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestASeedOfItsOwnReplaysATest(t *testing.T) {
	p := compile(t, arrayOf+"1 <= n <= 50\n1 <= a_i <= 10^9\n")
	if a, b := valid(t, p, Options{Seed: 9}, 4), valid(t, p, Options{Seed: SeedOf(9, 4)}, 0); !bytes.Equal(a, b) {
		t.Errorf("%q and %q", a, b)
	}
}

func TestAFormThatNoPassCanTakeNeedsNoRange(t *testing.T) {
	const source = "input:\n    a\n    repeat a:\n        1 d | 2\n0 <= a <= 1\n1 <= d <= 2\na + 1 < d\n"
	if got := rows(t, source, Options{Size: Max}, 0); fmt.Sprint(got) != "[[1] [2]]" {
		t.Errorf("got %v", got)
	}
}

func TestABranchThatItsOuterBranchRulesOutNeedsNoRange(t *testing.T) {
	const source = "input:\n    a\n    if a <= 1:\n        if a != 1:\n            b\n1 <= a, b <= 2\n"
	if got := rows(t, source, Options{Values: Min}, 0); fmt.Sprint(got) != "[[1]]" {
		t.Errorf("got %v", got)
	}
}

func TestNewNamesComeQuicklyInANarrowMode(t *testing.T) {
	const opened = "input:\n for i in 1..1000:\n  c_i=\"open\" s_i | c_i=\"top\"\ns_i in [a-z]{10}\n" +
		"let live_0 = {}\nlet live_i = live_{i-1} + {s_i} if c_i = \"open\"\nlet live_i = live_{i-1}\n" +
		"not s_i in live_{i-1} if c_i = \"open\"\n"
	s, err := New(compile(t, opened), Options{Values: Max})
	if err != nil {
		t.Fatal(err)
	}
	input, cost, err := s.SampleWithCost(t.Context(), 0)
	if err != nil || cost > 20*time.Millisecond || !bytes.Contains(input, []byte("zzzzzzzzzz")) {
		t.Errorf("got %.60q and %v, at a cost of %v", input, err, cost)
	}
}
