package rules

import (
	"strings"
	"testing"
)

const countsAndArray = "Input\nThe first line contains integers n, m and k (1 ≤ n, m, k ≤ 99). " +
	"The second line contains n integers a_1, ..., a_n (-99 ≤ a_i ≤ 99). "

func TestFormulasKeepTheirMeaning(t *testing.T) {
	for claim, want := range map[string]string{
		"a_1 + a_2 + ... + a_n <= 50":          "sum(a_i) <= 50",
		"a_1 < a_2 < ... < a_n":                "a_i < a_{i+1}",
		"a_1, a_2, ..., a_n are distinct":      "distinct(a_i)",
		"k <= 1000/nm":                         "k <= 1000/(n*m)",
		"k <= 2^{nm}":                          "k <= 2^(n*m)",
		`k <= $100/\frac{n}{2}$`:               "k <= 100/(n/2)",
		"a_i is one of {-1, 1}":                "a_i in {-1, 1}",
		"a_i is 0, 1 or n":                     "a_i in {0, 1, n}",
		"a_i ∈ {n, k}":                         "a_i in {n, k}",
		"the product of n and k is at most 50": "n*k <= 50",
	} {
		if added, listed := addedBy(t, countsAndArray, "It is guaranteed that "+claim+"."); added != want || listed {
			t.Errorf("%q adds %q, want %q; listed: %v", claim, added, want, listed)
		}
	}
}

func TestFormulasThatSayLessAreReported(t *testing.T) {
	for claim := range strings.Lines(`a_1 + a_3 + ... + a_n <= 50.
a_1 - a_2 + ... + a_n <= 50.
a_1 + 2a_2 + ... + a_n <= 50.
a_1, ..., a_k are distinct.
a_2, ..., a_n are even.
a_1, ..., a_{n-1} are even.
a_1, a_3, ..., a_n are even.
1 <= a_1, a_3, ..., a_n <= 5.
a_1 < a_2 < ... < a_k.
a_2 < a_3 < ... < a_n.
a_1 < a_3 < ... < a_n.
a_1 < ... < a_k > ... > a_n.
$\sum_{j=1}^{i} a_j >= 0$.
at least 50% of the a_i are even.
a_i is either -10^2 or 5.
the ratio of n and k is at most 50.
n is less than k or equal to 99.
n is equal to 99 or is less than k.
n is at most 10 or at least 90.
n is between 1 and 5 or at least 90.`) {
		if added, listed := addedBy(t, countsAndArray, "It is guaranteed that "+claim); added != "" || !listed {
			t.Errorf("%q adds %q; listed: %v", claim, added, listed)
		}
	}
}

func TestGuessesAboutTheTextAreNotSilent(t *testing.T) {
	for _, text := range []string{
		"Input\nThe only line contains an integer n (1 ≤ n ≤ 100.000).",
		"Input\nThe input has several test cases. Each case is a line with n (1 <= n <= 9). The input ends with -1.",
		anArray + "\nOutput\n" + strings.Repeat("Print it. ", 2000),
	} {
		if r := translate(t, text); r.Unparsed == nil && r.Notes == nil {
			t.Errorf("%.120q: no doubt in\n%s", text, r.Grammar)
		}
	}
}

func TestWrappingChangesNothing(t *testing.T) {
	for _, text := range []string{
		"The first line of the input contains one integer n, which always satisfies\n1 <= n <= 9. The second line contains k (1 <= k <= 5).",
		"The first line contains n (1 <= n <= 9). The second line contains n distinct integers\na_1, ..., a_n, each between 1 and 50.",
		"The first line contains an integer n (1 <= n <=\n50) and an integer k (1 <= k <= 5).",
		"The first line contains an integer n (1 <= n <= 9).\n\f\nThe second line contains k (1 <= k <= 5).",
	} {
		got, want := translate(t, "Input\n"+text), translate(t, "Input\n"+strings.Join(strings.Fields(text), " "))
		if got.Grammar != want.Grammar {
			t.Errorf("got:\n%s\nwant:\n%s", got.Grammar, want.Grammar)
		}
	}
}

func TestOddCountsAndFormsDoNotPanic(t *testing.T) {
	for sentence := range strings.Lines(`The next ("-") lines contain an integer x.
The next ("*") lines follow. The first line of each query contains x.
The next ("ceil") lines contain an integer x.
The next line is in the same format "x y".`) {
		refusesOrCompiles(t, "Input\nThe first line contains an integer n (1 <= n <= 9). "+sentence, "1\n2\n")
	}
}
