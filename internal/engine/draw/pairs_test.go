package draw

import (
	"slices"
	"strings"
	"testing"
)

func TestRowsThatMustKeepApartReachTheirLargestCount(t *testing.T) {
	for name, source := range map[string]string{
		"circles": "input:\n n\n for i in 1..n:\n  x_i y_i r_i\n1 <= n <= 400\n|x_i|, |y_i| <= 10^6\n100 <= r_i <= 10^6\n" +
			"(x_i - x_j)^2 + (y_i - y_j)^2 > (r_i + r_j)^2 if i < j\n",
		"rectangles": "input:\n n\n for i in 1..n:\n  x_i y_i w_i h_i\n1 <= n <= 400\n0 <= x_i, y_i <= 10^4\n1 <= w_i, h_i <= 10^4\n" +
			"x_i + w_i <= x_j or x_j + w_j <= x_i or y_i + h_i <= y_j or y_j + h_j <= y_i if i != j\n",
		"boxes": "input:\n n\n for i in 1..n:\n  a_i b_i c_i d_i\n1 <= n <= 400\n0 <= a_i < c_i <= 100\n0 <= b_i < d_i <= 100\n" +
			"c_i < a_j or c_j < a_i or d_i < b_j or d_j < b_i if i < j\n",
		"segments": "input:\n n\n for i in 1..n:\n  x_i r_i\n1 <= n <= 400\n0 <= x_i <= 10^9\n1 <= r_i <= 10^9\n|x_i - x_j| > r_i + r_j if j < i\n",
		"points outside": "input:\n n\n for i in 1..n:\n  x_i y_i r_i\n for j in 1..n:\n  u_j v_j\n1 <= n <= 200\n" +
			"|x_i|, |y_i|, |u_j|, |v_j| <= 10^4\n1 <= r_i <= 10^4\n(u_j - x_i)^2 + (v_j - y_i)^2 > r_i^2\n",
	} {
		t.Run(name, func(t *testing.T) {
			p := compile(t, source)
			for _, values := range []Mode{Random, Log, Small, Max} {
				if lines := strings.Count(string(valid(t, p, Options{Size: Max, Values: values, Patience: 10}, 0)), "\n"); lines != 401 {
					t.Errorf("%v: %d lines", values, lines)
				}
			}
		})
	}
}

func TestAPackingLeavesExtentsAloneThatHaveRoom(t *testing.T) {
	source := "input:\n n\n for i in 1..n:\n  x_i r_i\n1 <= n <= 100\n0 <= x_i <= 10^9\n1 <= r_i <= 10\n|x_i - x_j| > r_i + r_j if i < j\n"
	if !slices.ContainsFunc(rows(t, source, Options{Size: Max}, 0)[1:], func(row []int64) bool { return row[1] == 10 }) {
		t.Error("no r is at its largest")
	}
}

func TestEachRowGetsAWitness(t *testing.T) {
	const lists = "input:\n n m\n for i in 1..n:\n  x_i y_i\n for j in 1..m:\n  u_j v_j\n1 <= n <= 50\n1 <= m <= 400\n|x_i|, |y_i|, |u_j|, |v_j| <= 10^9\n"
	for _, c := range []struct {
		constraint string
		different  int
	}{
		{"count(u_j = x_i and v_j = y_i for i) >= 1", 45},
		{"count((u_j - x_i)^2 + (v_j - y_i)^2 < 100 for i) > 0\ndistinct(u_j, v_j)", 400},
		{"count(x_i <= u_j <= x_i + 1000 and |v_j - y_i| <= 5 for i) != 0", 300},
		{"count(u_j = x_i + 1 for i) = 1", 400},
	} {
		for k := range 4 {
			seen := map[[2]int64]bool{}
			for _, row := range rows(t, lists+c.constraint, Options{Size: Max, Patience: 1}, k)[51:] {
				seen[[2]int64(row)] = true
			}
			if len(seen) < c.different {
				t.Errorf("%s: %d different rows, want at least %d", c.constraint, len(seen), c.different)
			}
		}
	}
}

func TestNamesComeFromOnePool(t *testing.T) {
	const lists = "input:\n repeat 500:\n  a\n repeat 50:\n  b_1 ... b_10\na, b_i in [a-z]{10,20}\ndistinct(b_i)\n"
	ways := []Way{{Of: "a", Pool: 40}, {Of: "b", Pool: 40}}
	names := strings.Fields(string(valid(t, compile(t, lists), Options{Ways: ways}, 0)))
	if got := len(slices.Compact(slices.Sorted(slices.Values(names)))); got != 40 {
		t.Errorf("%d different names, want 40", got)
	}
}

func TestReferencesNameRowsOfTheirOwnList(t *testing.T) {
	p := compile(t, "input:\n n\n for i in 1..n:\n  name_i\n  for j in 1..3:\n   \"CALL\" f_{i,j} | \"RETURN\"\n1 <= n <= 300\n"+
		"name_i, f_{i,j} in [a-z]{1,10}\ndistinct(name_i)\ncount(name_i = \"main\") = 1\nlet names = {name_i}\nf_{i,j} in names\n")
	for _, size := range []Mode{Min, Small, Max} {
		for k := range 6 {
			input := string(valid(t, p, Options{Size: size, Patience: 1}, k))
			if calls := strings.Count(input, "CALL"); size == Max && calls < 300 {
				t.Errorf("only %d calls", calls)
			}
		}
	}
}

func TestEdgesNameVerticesOfAnEarlierList(t *testing.T) {
	const lists = "input:\n n\n for i in 1..n:\n  s_i\n for j in 1..n:\n  a_j b_j\n2 <= n <= 300\ns_i, a_j, b_j in [a-z]{1,20}\n"
	for _, constraints := range []string{
		"count(a_j = s_i for i) >= 1\ncount(s_i = b_j for i) > 0\n",
		"let all = {s_i}\na_j in all\nb_j in all\na_j < b_j\n",
	} {
		names := strings.Fields(string(valid(t, compile(t, lists+constraints), Options{Size: Max, Patience: 1}, 0)))[301:]
		if got := len(slices.Compact(slices.Sorted(slices.Values(names)))); got < 200 {
			t.Errorf("%s: the edges name %d vertices", constraints, got)
		}
	}
}

func TestRowsThatNeedNotKeepApartGetNoCells(t *testing.T) {
	const list = "input:\n n\n for i in 1..n:\n  x_i w_i\n d\n1 <= n <= 100\n0 <= x_i <= 1000\n1 <= w_i <= 1000\n0 <= d <= 1\n"
	for _, constraint := range []string{"|x_i - x_j| + w_i + w_j <= 2900 if i < j", "x_i != x_j or w_i + w_j <= 1000 if i < j", "i = j or x_i + w_i <= x_j + 1900"} {
		if !slices.ContainsFunc(rows(t, list+constraint, Options{Size: Max}, 0)[1:101], func(row []int64) bool { return row[1] > 500 }) {
			t.Errorf("%s: every w is small", constraint)
		}
	}
	rows(t, list+"|x_i - x_j| >= w_i + w_j + d if i < j", Options{Size: Max, Patience: 1}, 0)
}

func TestRowsOfDifferentColoursMayOverlap(t *testing.T) {
	const list = "input:\n for i in 1..50:\n  x_i r_i c_i\n0 <= x_i <= 10^4\n1 <= r_i <= 1000\n1 <= c_i <= 100\n|x_i - x_j| > r_i + r_j "
	for _, rest := range []string{"if i < j and c_i = c_j", "or c_i != c_j if i < j"} {
		var covered int64
		for _, row := range rows(t, list+rest, Options{}, 0) {
			covered += 2 * row[1]
		}
		if covered < 30000 {
			t.Errorf("%s: they cover only %d", rest, covered)
		}
	}
}

func TestReferencesMayBeAListThemselves(t *testing.T) {
	const list = "input:\n for i in 1..8:\n  s_i f_i g_i\ns_i, f_i, g_i in [ab]{1}\nlet S = {s_i}\nlet F = {f_i}\nf_i in S\n"
	for _, constraint := range []string{"s_i in F", "g_i in F"} {
		for k := range 12 {
			valid(t, compile(t, list+constraint), Options{}, k)
		}
	}
}

func TestAWitnessThatChanceFindsLeavesOtherPlansAlone(t *testing.T) {
	const lists = "input:\n n\n a_1 ... a_n\n for j in 2..n:\n  u_j v_j\n2 <= n <= 200\n"
	star := rows(t, lists+"permutation(1..n, a_i)\ntree(1..n, u_j, v_j)\ncount(u_j = a_i for i) >= 1", Options{Size: Max, Shape: Star}, 0)[2:]
	if !slices.ContainsFunc(star[0], func(centre int64) bool {
		return !slices.ContainsFunc(star, func(edge []int64) bool { return !slices.Contains(edge, centre) })
	}) {
		t.Errorf("no star: %v", star[:5])
	}
	rows(t, lists+"1 <= a_i, u_j, v_j <= 10^9\ndisjoint(u_j, v_j)\ncount(u_j <= a_i for i) >= 1", Options{Size: Max, Patience: 1}, 0)
}

func TestStringsThatNeedNotBeInAListAlsoLeaveIt(t *testing.T) {
	const lists = "input:\n n\n s_1 ... s_n\n for j in 1..100:\n  t_j f_j\nn = 10\n1 <= t_j <= 2\n"
	for _, constraints := range []string{
		"s_i, f_j in [a-c]{1,4}\ncount(f_j = s_i) >= 1",
		"s_i, f_j in [a-z]{9}\ncount(f_j = s_i for i) >= 1 if t_j = 1",
		"s_i, f_j in [a-z]{9}\ncount(f_j = s_i for i) >= 1 if t_j = 1\ncount(f_j = s_i for i) = 0 if t_j = 2",
	} {
		words := strings.Fields(string(valid(t, compile(t, lists+constraints), Options{}, 0)))
		outside := slices.DeleteFunc(slices.Clone(words[11:]), func(w string) bool { return w < "a" || slices.Contains(words[1:11], w) })
		if len(outside) < 20 || len(outside) > 90 {
			t.Errorf("%s: %d of 100 are not in the list", constraints, len(outside))
		}
	}
}

func TestAListWithARequiredNameKeepsItsWayAndItsShare(t *testing.T) {
	p := compile(t, "input:\n repeat 50:\n  n\n  s_1 ... s_n\n1 <= n <= 100\ns_i in [a-c]{1,20}\ntotal(|s_i|) <= 15000\ncount(s_i = \"a\") >= 1\n")
	if words := len(strings.Fields(string(valid(t, p, Options{Size: Max}, 0)))); words < 4000 {
		t.Errorf("only %d words of 5050", words)
	}
	p = compile(t, "input:\n s_1 ... s_50\ns_i in [a-c]{1,2}\ncount(s_i = \"a\") >= 1\n")
	if input := valid(t, p, Options{Ways: []Way{{Of: "s", Among: []Member{{Value: "a"}, {Value: "cc"}}, whole: true}}}, 0); slices.Contains(input, 'b') {
		t.Errorf("got %s", input)
	}
}
