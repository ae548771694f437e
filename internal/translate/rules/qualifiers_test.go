package rules

import (
	"slices"
	"strings"
	"testing"
)

const anArray = "Input\nThe first line contains an integer n (1 ≤ n ≤ 1000). The second line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ 1000). "

// addedBy returns the constraints that a sentence adds to a statement, and whether it is listed as unparsed.
func addedBy(t *testing.T, text, sentence string) (added string, listed bool) {
	t.Helper()
	before := strings.Split(translate(t, text).Grammar, "\n")
	r := translate(t, text+sentence)
	lines := slices.DeleteFunc(strings.Split(r.Grammar, "\n"), func(line string) bool {
		return slices.Contains(before, line) || strings.HasPrefix(line, "//")
	})
	return strings.Join(lines, "; "), len(r.Unparsed) > 0
}

func TestNarrowedClaimsAddNothing(t *testing.T) {
	for sentence := range strings.Lines(`At least one of the a_i is even.
Exactly one of the a_i is odd.
Some a_i is odd.
At most 3 elements a_i are prime.
One of the a_i is even.
None of the a_i is even.
Half of the a_i are even.
Almost all a_i are distinct.
All a_i are even except one.
All a_i are distinct, except for the last.
All a_i are distinct modulo 7.
Some of the a_i do not exceed 10.
At most two elements are greater than 10.
It is guaranteed that a_i ≤ 10 for at most 5 indices i.
It is guaranteed that 2 ≤ a_i ≤ 10 for some i.
It is guaranteed that a_i ≤ 10 for odd i.
It is guaranteed that a_i ≤ 10 when n is odd.
It is guaranteed that 2 ≤ a_i ≤ 10 if n is odd.
For at least one i, a_i ≤ 10.
The first 5 elements are sorted in increasing order.
The elements at even positions are distinct.
When n is odd, all a_i are distinct.
If n > 5, a_i is at most 10.
Either n is even or a_i is odd.
There exists an index i for which a_i is prime.
An odd number of the a_i are even.
The largest a_i is even.
The sum of all a_i is even.
The array is sorted in increasing or decreasing order.
The first half of the array is sorted in increasing order.
A prefix of the array is a permutation.
a_1 is even.
a_n is at most 5.
Most a_i are even.
No a_i is greater than 10.
a_i is even for i > 3.
It is guaranteed that a_i ≤ 10 for i > 3.
The number of i with a_i ≤ 10 is at most 5.
All odd a_i are distinct.
The nonzero elements are distinct.
All elements greater than 5 are distinct.
The array is sorted in increasing order of absolute value.
The absolute values of a_i are distinct.
The sum of digits of a_i is at most 5.
The sum of squares of a_i is at most 50.
The absolute value of the sum of a_i is at most 50.
n is greater than 5 by at least 2.
No three elements are equal.
No three consecutive elements are equal.
No two elements have the same parity.
Any two adjacent elements are equal.`) {
		if added, listed := addedBy(t, anArray, sentence); added != "" || !listed {
			t.Errorf("%q adds %q; listed: %v", sentence, added, listed)
		}
	}
}

func TestAllDistinctPoolsSeveralArrays(t *testing.T) {
	if added, _ := addedBy(t, twoArrays, "All a_i and b_i are distinct."); !strings.Contains(added, "distinct({a_i, b_i})") {
		t.Errorf("that adds %q", added)
	}
}

func TestClaimsAreReadWhole(t *testing.T) {
	const (
		cases  = "Input\nThe first line contains an integer t (1 ≤ t ≤ 9), the number of test cases. The first line of each test case contains three integers n, m and q (1 ≤ n, m, q ≤ 99). "
		signed = "Input\nThe first line contains an integer n (1 ≤ n ≤ 9). The second line contains n integers a_1, ..., a_n (-9 ≤ a_i ≤ 9). "
		words  = "Input\nThe first line contains a string s of lowercase letters. The second line contains a string t of lowercase letters. "
	)
	for _, c := range []struct{ text, sentence, want string }{
		{anArray, "No two adjacent elements are equal.", "a_i != a_{i+1}"},
		{anArray, "Any two adjacent elements are different.", "a_i != a_{i+1}"},
		{anArray, "It is guaranteed that consecutive elements of the array are not equal.", "a_i != a_{i+1}"},
		{anArray, "No two elements are equal.", "distinct(a_i)"},
		{anArray, "Each of the a_i is even.", "a_i % 2 = 0"},
		{anArray, "It is guaranteed that a_i ≤ 10 for all i.", "a_i <= 10"},
		{signed, "All a_i are positive.", "1 <= a_i"},
		{signed, "All a_i are non-negative.", "0 <= a_i"},
		{signed, "The sum of absolute values of a_i is at most 20.", "sum(|a_i|) <= 20"},
		{cases, "The sum of n and the sum of q over all test cases do not exceed 500.", "total(n) <= 500; total(q) <= 500"},
		{cases, "It is guaranteed that the sum of n, the sum of m, and the sum of q over all test cases are at most 500.", "total(n) <= 500; total(m) <= 500; total(q) <= 500"},
		{cases, "The sum of n over all test cases is at most 500 and the sum of q over all test cases is at most 70.", "total(n) <= 500; total(q) <= 70"},
		{words, "The length of s and the length of t do not exceed 50.", "|s|, |t| <= 50"},
	} {
		if added, listed := addedBy(t, c.text, c.sentence); added != c.want || listed {
			t.Errorf("%q adds %q, want %q; listed: %v", c.sentence, added, c.want, listed)
		}
	}
}

func TestQualifierSparesTheRestOfALine(t *testing.T) {
	r := translate(t, "Input\nThe first line contains an integer n (1 ≤ n ≤ 9). The second line contains n distinct integers a_1, ..., a_n (1 ≤ a_i ≤ 99, some a_i is odd).")
	if !strings.Contains(r.Grammar, "1 <= a_i <= 99\ndistinct(a_i)\n\n") || len(r.Unparsed) != 1 {
		t.Errorf("got:\n%s", r.Grammar)
	}
}

func TestNumbersOfARoadAreNotStrings(t *testing.T) {
	const numbering = "Cities are numbered from 0 to n-1."
	for _, noun := range []string{"integers", "numbers"} {
		text := "Input\nThe first line contains n and m (2 ≤ n, m ≤ 10). " + numbering + " Each of the next m lines contains three " + noun +
			" u, v and w, describing a road from city u to city v of length w (1 ≤ w ≤ 9)."
		r := translate(t, text)
		if !strings.Contains(r.Grammar, "0 <= u_i, v_i < n\n") || r.Missing != nil || r.Unparsed != nil {
			t.Errorf("got:\n%s", r.Grammar)
		}
		if r := translate(t, text+"\nConstraints\n0 ≤ u, v < n"); r.Unparsed != nil {
			t.Errorf("the bounds say it all, but got:\n%s", r.Grammar)
		}
	}
}
