package rules

import (
	"strings"
	"testing"
)

func TestLeftoverBoundsArePairedWithANote(t *testing.T) {
	const n = "The first line contains an integer n (1 <= n <= 9). "
	for _, c := range []struct{ input, sample, want string }{
		{"The first line has integers a and b, the coordinates of a well. The second line has integers p and q, the coordinates of a hut. The absolute values of the coordinates are at most 50.", "1 2\n3 4\n", "|a|, |b| <= 50"},
		{"The only line has a string s of lowercase letters. Let k be the length of s. It is guaranteed that 2 <= k <= 50.", "abc\n", "2 <= |s| <= 50"},
		{n + "Each of the next n lines has an integer c, the side (1 = left, 2 = right).", "2\n1\n1\n", "c_i in {1, 2}"},
		{n + "The second line has an integer whose length equals exactly n.", "3\n472\n", "in [0-9]{n}"},
		{"The only line has a date in the form DD.MM.YY.", "01.02.98\n", "[0-9]{2}[.][0-9]{2}[.][0-9]{2}"},
		{`The only line has a string s. Each character is one of "x", "y", "z", and each of them appears exactly once.`, "yzx\n", "|s| = 3"},
		{"N\nM_1\nM_2 P_2\n...\nM_N P_N\nConstraints\n2 <= N <= 9\n1 <= M_i, P_i <= 50", "", "M1 <= 50"},
		{"The only line has an integer n (1 <= n).\nScoring\nGroup 1: n <= 10^3\nGroup 2: n <= 2*10^5\nGroup 3: n <= 50", "", "n <= 2*10^5"},
		{"The only line has an integer n (1000 <= n <= 5000).", "7\n", "7 <= n"},
		{n + "Each of the next n-1 lines describes a road by integers u and v (1 <= u, v <= n).", "3\n1 2\n3 1\n", "tree(1..n, u_i, v_i)"},
	} {
		r := translate(t, "Input\n"+c.input, samplesOf(c.sample)...)
		if !strings.Contains(r.Grammar, c.want) || r.Missing != nil || r.Notes == nil {
			t.Errorf("%q: want %q, a note and nothing missing in\n%s", c.input, c.want, r.Grammar)
		}
	}
}

func TestNoBoundIsMadeUp(t *testing.T) {
	const n = "Input\nThe first line contains an integer n (1 <= n <= 9). "
	for input, sample := range map[string]string{
		"The second line has n integers, the heights of the soldiers.":                     "2\n1 2\n",
		"The second line has n integers. There are at most 5 gaps.":                        "2\n1 2\n",
		"The second line has n integers, where 0 is white and 1 is black.":                 "2\n1 7\n",
		"The second line has a word. Its characters are digits from 0 to 9.":               "2\n123\n",
		"The second line has a word of lowercase letters.":                                 "2\nabc\n",
		"The second line has an integer d, which is either 1 or <image>. If d = 0, go on.": "2\n1\n",
	} {
		if r := translate(t, n+input, sample); r.Missing == nil {
			t.Errorf("%q: nothing is missing in\n%s", input, r.Grammar)
		}
	}
}

func TestLayoutsAndFormulas(t *testing.T) {
	const cases = "Input\nThe first line contains an integer t (1 <= t <= 9), the number of test cases. "
	for _, c := range []struct{ text, want string }{
		{cases + "This is followed by two integers a and b (1 <= a, b <= 9).", "repeat t:\n        a b"},
		{cases + "Then the descriptions follow. Each test case consists of 3 lines, each containing 3 lowercase letters.", "repeat t:\n        for i in 1..3:"},
		{"Input\nThere are two integers in the first line: n and m (1 <= n, m <= 9).", "input:\n    n m\n\n"},
		{"Queries:\n* `Add x`: add x (1 <= x <= 9).\n* `Ask l r`: print a sum (1 <= l <= r <= 9).\n\nInput\nThe first line has an integer q (1 <= q <= 9). Each of the next q lines has a query.", `"Add" x_i | "Ask" l_i r_i`},
		{"Input\nThe only line has integers a, b, c and d (1 <= a < b, c < d <= 9).", "b <= 9\n1 <= c"},
		{"Input\nThe only line has integers n and k (1 <= n <= 9, 1 <= k <= min(the number of ways, 50)).", "1 <= k <= 50"},
		{"Let p = 998244353.\n\nInput\nThe only line has an integer x (1 <= x < p).", "1 <= x < 998244353"},
		{"Input\nN\nX_1 Y_1\n...\nX_N Y_N\nConstraints\n(X_i, Y_i) != (X_j, Y_j) if i != j.", "distinct(X_i, Y_i)"},
		{"Input\nN\nK_1 A_{1,1} ... A_{1,K_1}\n...\nK_N A_{N,1} ... A_{N,K_N}\nConstraints\n1 <= A_{i,1} < ... < A_{i,K_i} <= 9", "A_{i,j} < A_{i,j+1}"},
		{"Input\nN\nA_{1,1,1} ... A_{1,1,N}\n...\nA_{1,N,1} ... A_{1,N,N}\n...\nA_{N,N,1} ... A_{N,N,N}", "1..N*N:\n        A_{i,1} ... A_{i,N}"},
		{"Input\nThe first line has an integer n (1 <= n <= 9). The second line has n integers in the range {1, 2, ..., n}.", "1 <= a_i <= n"},
		{"Input\nThe first line has an integer n. Each of the next n lines begins with an integer k, followed by a list of integers.", "k_i a_{i,1} ... a_{i,k_i}"},
		{"Input\nThe first line has an integer n. The second line consists of n digits from 1 to 6, each digit corresponds to a pipe.", "in [1-6]{n}"},
		{"Input\nThe first line has an integer n (2 <= n <= 9). Each of the next n-1 lines has integers a and b (1 <= a, b <= n), a directed road. They form a rooted tree.", "Not understood: They form"},
		{"Input\nThe first line has an integer n. Each of the next n lines has an integer q and q integers j_{i,1}, ..., j_{i,q} (1 <= j_{i,1} < ... < j_{i,q} <= 9).", "J_{i,j} < J_{i,j+1}"},
		{"This is an interactive task.\n\nInput\nN\nThen print a question:\nU V\nThe reply is:\nD\nConstraints\n1 <= N <= 9", "input:\n    N\n\n"},
	} {
		if got := translate(t, c.text).Grammar; !strings.Contains(got, c.want) {
			t.Errorf("%q: want %q in\n%s", c.text, c.want, got)
		}
	}
}

func TestSamplesShowWhatTheWordingHides(t *testing.T) {
	for _, c := range []struct{ input, sample, want string }{
		{"The first line has an integer t, the number of test cases. The first line of each test case has an integer m. " +
			"The next line has an integer k. The next line has k integers.", "1\n2\n1\n7\n3\n4 5 6\n", "for i in 1..m:\n            k_i\n            a_{i,1} ... a_{i,k_i}"},
		{"The first line has integers a and b. In other words, the next line has integers c and d. " +
			"That is, the third line has integers e and f.", "1 2\n", "input:\n    a b\n\n"},
	} {
		if got := translate(t, "Input\n"+c.input, c.sample).Grammar; !strings.Contains(got, c.want) {
			t.Errorf("%q: want %q in\n%s", c.input, c.want, got)
		}
	}
}

func samplesOf(sample string) []string {
	if sample == "" {
		return nil
	}
	return []string{sample}
}
