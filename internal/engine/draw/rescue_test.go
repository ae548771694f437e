package draw

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func different(values []int64) int { return len(slices.Compact(slices.Sorted(slices.Values(values)))) }

func TestHardConstraintsAtTheLargestSize(t *testing.T) {
	const permutation, simple = "permutation(1..n, a_i)\n", "simple(1..n, u_i, v_i)\n"
	for name, source := range map[string]string{
		"a band":            graphOf + "2 <= n <= 2000\n1 <= m <= 2500\nconnected(1..n, u_i, v_i)\n1 <= v_i - u_i <= 10\n" + simple,
		"one cycle":         arrayOf + "1 <= n <= 33000\nconnected(1..n, i, a_i)\n" + permutation,
		"near the identity": arrayOf + "1 <= n <= 200\n|a_i - i| <= 2\n" + permutation,
		"an involution":     arrayOf + "1 <= n <= 500\na_{a_i} = i\na_i != i\n" + permutation,
		"sorted edges":      graphOf + "2 <= n <= 200\n1 <= m <= 200\nu_i < v_i\nu_i < u_{i+1} or (u_i = u_{i+1} and v_i < v_{i+1})\n" + simple,
		"sums of columns":   "input:\n n\n for i in 1..n:\n  a_{i,1} ... a_{i,n}\n1 <= n <= 15\n0 <= a_{i,j} <= 10^6\nsum(a_{i,j} for i) = 10^6\n",
		"simple at times":   graphOf + "2 <= n <= 300\n1 <= m <= 900\nconnected(1..n, u_i, v_i)\nsimple(1..n, u_i, v_i) if n > 9\n",
	} {
		got := rows(t, source, Options{Size: Max}, 0)
		if all := slices.Concat(got[1:]...); different(all) < 100 || slices.IsSorted(all) {
			t.Errorf("%s: got %.100v", name, all)
		}
	}
}

func TestHardConstraintsLeaveValuesVaried(t *testing.T) {
	for k := range 5 {
		heap := rows(t, arrayOf+"20 <= n <= 100\n1 <= a_i <= 1000\na_i <= a_{2*i}\na_i <= a_{2*i+1}\n", Options{}, k)[1]
		if different(heap) < len(heap)/3 {
			t.Errorf("a heap is %v", heap)
		}
	}
	const room = "input:\n    for i in 1..30:\n        s_i\ns_i in [.#]{30}\ncount(s_{i,j} = \"#\") <= 150\n" +
		"count(s_{i,j} = \".\" and (i = 1 or i = 30 or j = 1 or j = 30)) = 1\n"
	valid(t, compile(t, room), Options{}, 0)
}

func TestDivisorsAreSpread(t *testing.T) {
	for _, source := range []string{
		"input:\n    n k\n1 <= k <= n <= 10^9\nn % k = 0\n",
		"input:\n    k n\n1 <= k <= n <= 10^18\nn % k = 0\n",
		"input:\n    n k\n1 <= k, n <= 10^12\n(n + 1) % k = 0\n",
		"input:\n    n k m\n1 <= k, m, n <= 10^9\nk * m = n\n",
	} {
		proper := 0
		for k := range 100 {
			if row := rows(t, source, Options{}, k)[0]; 1 < min(row[0], row[1]) && 2*min(row[0], row[1]) <= max(row[0], row[1])+1 {
				proper++
			}
		}
		if proper < 55 {
			t.Errorf("%s%d of 100 divisors are proper", source, proper)
		}
	}
	var sizes []int64
	for k := range 100 {
		sizes = append(sizes, rows(t, arrayOf+"1 <= n <= 2^12\n2^12 % n = 0\n0 <= a_i <= 9\n", Options{}, k)[0][0])
	}
	if different(sizes) != 13 {
		t.Errorf("the powers of two are %v", sizes)
	}
}

func TestARetreatNamesItsConstraint(t *testing.T) {
	const source = arrayOf + "1 <= n <= 5000\n1 <= a_i <= 9\ncheck all(a, # != 7)\n"
	s, err := New(compile(t, source), Options{Patience: 5})
	if err != nil {
		t.Fatal(err)
	}
	var told []*Error
	s.OnRetreat = func(e *Error) { told = append(told, e) }
	input, err := s.Sample(t.Context(), 0)
	if err != nil || len(input) > 500 || len(told) != 1 || !strings.HasPrefix(told[0].Constraint, "check all") {
		t.Errorf("got %.40q and %v, with the warnings %v", input, err, told)
	}
	failure, _ := errors.AsType[*Error](refusal(t, source, Options{Size: Max, Patience: 5}))
	if failure == nil || !strings.HasPrefix(failure.Constraint, "check all") {
		t.Errorf("at the largest size, got %v", failure)
	}
}

func TestSortedParentsAreBushyAtTimes(t *testing.T) {
	const source = "input:\n    n\n    p_2 ... p_n\nn = 1000\n1 <= p_i < i\np_i <= p_{i+1}\n"
	for _, source := range []string{source, source + "tree(1..n, p_i, i)\n"} {
		least := 1000
		for k := range 10 {
			depths := []int{0, 0}
			for _, parent := range rows(t, source, Options{}, k)[1] {
				depths = append(depths, depths[parent]+1)
			}
			least = min(least, slices.Max(depths))
		}
		if least > 20 {
			t.Errorf("%sno tree is less than %d deep", source, least)
		}
	}
}

func TestARepairThatFlattensIsNotSilent(t *testing.T) {
	s, err := New(compile(t, arrayOf+"n = 400\n1 <= a_i <= 10^6\na_{i-1} + a_{i+1} >= 2*a_i\n"), Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	warned := false
	s.OnRetreat = func(*Error) { warned = true }
	input, err := s.Sample(t.Context(), 0)
	if err != nil || variety(input) < 20 && !warned {
		t.Errorf("got %d values and %v, with no warning", variety(input), err)
	}
}
