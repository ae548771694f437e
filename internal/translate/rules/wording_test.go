package rules

import (
	"strings"
	"testing"
)

func TestWordings(t *testing.T) {
	const n = "The first line contains an integer n (1 <= n <= 9). "
	for _, c := range []struct{ input, sample, want string }{
		{n + "The second contains n integers 0 or 1.", "", "a_i in {0, 1}"},
		{n + "The second line contains n integers a_1, ..., a_n (1 <= a_1 < a_2 ... < a_n <= 50).", "", "1 <= a_i <= 50\na_i < a_{i+1}"},
		{n + "The second line contains n integers c_1, ..., c_n. If c_i = 1, cell i is lit. If c_i = 0, it is dark.", "", "c_i in {1, 0}"},
		{n + "The second line contains an n-digit integer.", "2\n17\n", "s in [0-9]{n}"},
		{n + `Each of the next n lines has a word "PUT" or "TAKE" and an integer p (1 <= p <= 5).`, "1\nPUT 2\n", `in {"PUT", "TAKE"}`},
		{n + "The i-th of the next n lines contains integers c_{i1}, ..., c_{in} (1 <= c_{ij} <= 5).", "", "c_{i,1} ... c_{i,n}"},
		{n + "The second line contains an integer k (1 <= k <= n!).", "", "Missing: k has no upper bound"},
		{n + "Each of the next n lines has integers u and v (1 <= u != v <= n).", "", "1 <= u_i, v_i <= n\nu_i != v_i"},
		{n + "Then a_0, ..., a_n follow (0 = a_0 < a_1 < ... < a_n = 50).", "", "0 = a_0\na_n = 50\n0 <= a_i <= 50"},
		{n + "The next line has n integers w_i, the weights. The sum of all the weights does not exceed 50.", "", "sum(w_i) <= 50"},
		{n + "Each of the next n lines begins with an integer t. If t is 1 or 2, integers l and r follow. If t is 3, an integer x follows.", "", "t_i=1 l_i r_i | t_i=2 l_i r_i | t_i=3 x_i"},
		{"The first line has an integer (2 <= n <= 9). The second line has a string of exactly n lowercase letters.", "", "s in [a-z]{n}"},
		{"The only line contains integers h and m (0 <= h <= 23, 0 <= m <= 59).", "07 30\n", "padded(h, 2)"},
		{"The first line has a string of length n, and the second line has a pattern of length m.\nConstraints\n1 <= n <= 9\n1 <= m <= 5", "ab\nb\n", "1 <= |t| <= 5"},
		{"N\nA_{1,1}\nA_{2,1} A_{2,2}\n...\nA_{N,1} A_{N,2} ... A_{N,N}", "", "A_{i,1} ... A_{i,i}"},
		{"N\nX_{1,1} X_{1,2}\n...\nX_{N,1} X_{N,2}\nConstraints\n0 <= X_{i,1} < X_{i,2} <= 9", "", "0 <= X1_i < X2_i <= 9"},
		{"N\nX_1 Y_1\n...\nX_N Y_N\nConstraints\nX and Y are permutations of (1, 2, ..., N).", "", "permutation(1..N, Y_i)"},
		{"N\nP_1 ... P_N\nQ_1 ... Q_N\nConstraints\nEach of P and Q is a permutation of length N.", "", "permutation(1..N, P_i)\npermutation(1..N, Q_i)"},
		{"N\nA_1 ... A_N\nB_1 ... B_N\nConstraints\nA and B are each sorted in ascending order.", "", "A_i <= A_{i+1}\nB_i <= B_{i+1}"},
		{"N\nA_1 ... A_N\nB_1 ... B_N\nConstraints\nB is a permutation of A.", "", "sorted(B_i) = sorted(A_i)"},
		{n + `The second line has a string of n lowercase letters. Each letter is "x" or "y".`, "", "s in [xy]{n}"},
		{"H W\nN\nConstraints\n1 <= H, W <= 9\n1 <= N <= H W", "", "1 <= N <= H*W"},
		{"N\nA_1 ... A_N\nConstraints\n∑_{1 <= i <= N} A_i = 100", "", "sum(A_i) = 100"},
		{"N\nA_1 ... A_N\nConstraints\n1 <= A_i <= N, if it has a boss.\nA_i = -1, if it has none.", "", "1 <= A_i <= N or A_i = -1"},
	} {
		if got := translate(t, "Input\n"+c.input, samplesOf(c.sample)...).Grammar; !strings.Contains(got, c.want) {
			t.Errorf("%q: want %q in\n%s", c.input, c.want, got)
		}
	}
}

func TestBoilerplateIsNotReported(t *testing.T) {
	for sentence := range strings.Lines(`All inputs are integers.
Please do not use the %lld specifier to read or write 64-bit integers in C++.
The description of the test cases follows.
The elements are not necessarily distinct.
All flights are one-way flights.`) {
		if added, listed := addedBy(t, anArray, sentence); added != "" || listed {
			t.Errorf("%q adds %q; listed: %v", sentence, added, listed)
		}
	}
}

func TestUnreadClaimsAreReported(t *testing.T) {
	line := strings.TrimSuffix(anArray, ". ")
	for claim := range strings.Lines(`. The first element is the smallest.
. In each test case, the array has a unique maximum.
. Each test case has a solution.
. All the elements are the same.
. n divides a_1.
. It is guaranteed that the array can be made constant.
. The array is sorted in ascending order and a_1 = 1.
. Each is different from its predecessor.
. You may assume that the first element is of type 1.
, written in binary notation.
. If n = 2, the array is constant.
, the heights, from smallest to largest.
, the heights, which add up to 100.
 that form an arithmetic progression.
 without duplicates.`) {
		if r := translate(t, line+claim); r.Unparsed == nil {
			t.Errorf("%q is passed over in\n%s", claim, r.Grammar)
		}
	}
}

func TestTheStoryIsReportedOnlyWhereItRestricts(t *testing.T) {
	for story, want := range map[string]bool{
		"All the heights are different.":                          true,
		"No two towers have the same height.":                     true,
		"The array a is strictly increasing.":                     true,
		"Luckily, n is always even.":                              true,
		"For all i such that i > 1 the condition a_i >= n holds.": true,
		"We promise that there is a majority.":                    true,
		"An array is called good if its values are different.":    false,
		"Find the longest part in which all are different.":       false,
		"No three towers are collinear.":                          true,
		"They may be moved, and no two towers coincide.":          true,
		"Two ways are different when some tower differs.":         false,
	} {
		if r := translate(t, story+"\n\n"+anArray); (r.Unparsed != nil) != want {
			t.Errorf("%q: got\n%s", story, r.Grammar)
		}
	}
}

func TestPassesThatReadNothingEnd(t *testing.T) {
	const text = "Input\nThe first line contains n and k. Then n blocks follow. Each block consists of k lines, each with an integer x."
	refusesOrCompiles(t, text, "1000000000 0\n")
}
