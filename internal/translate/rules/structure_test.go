package rules

import (
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

const (
	aGraph    = "Input\nThe first line contains integers n and m (2 ≤ n, m ≤ 99). Each of the next m lines describes an edge by integers u and v (1 ≤ u, v ≤ n). "
	parents   = "Input\nThe first line contains an integer n (2 ≤ n ≤ 99). The second line contains n-1 integers p_2, ..., p_n (1 ≤ p_i < i), the parents. "
	somePairs = "Input\nThe first line contains an integer n (3 ≤ n ≤ 99). Each of the next n lines contains integers x and y (1 ≤ x ≤ y ≤ 999). "
	twoArrays = anArray + "The third line contains n integers b_1, ..., b_n (1 ≤ b_i ≤ 1000). "
)

func TestGuaranteesOfStructure(t *testing.T) {
	for _, c := range []struct{ text, sentence, want string }{
		{aGraph, "The degree of each vertex is at most 3.", "degree(1..n, u_i, v_i) <= 3"},
		{aGraph, "Every vertex has degree at least 2.", "degree(1..n, u_i, v_i) >= 2"},
		{aGraph + "The graph is simple. ", "Each vertex has exactly two neighbours.", "degree(1..n, u_i, v_i) = 2"},
		{aGraph, "It is guaranteed that the graph is not connected.", "not connected(1..n, u_i, v_i)"},
		{aGraph, "The graph contains at least one cycle.", "not forest(1..n, u_i, v_i)"},
		{aGraph, "The graph may contain multiple edges, but can not contain self-loops.", "u_i != v_i"},
		{aGraph, "There is a route between any two vertices.", "connected(1..n, u_i, v_i)"},
		{aGraph, "There can be no more than one edge between a pair of vertices.", "distinct(min(u_i, v_i), max(u_i, v_i))"},
		{parents, "Each vertex has at most two children.", "sum(1 by p_i) <= 2"},
		{anArray, "Each value occurs at most twice.", "sum(1 by a_i) <= 2"},
		{anArray, "No number appears more than 3 times.", "sum(1 by a_i) <= 3"},
		{anArray, "No number appears more than once in the input.", "distinct(a_i)"},
		{anArray, "Each integer from 1 to n occurs exactly once.", "permutation(1..n, a_i)"},
		{anArray, "Not all a_i are distinct.", "not distinct(a_i)"},
		{aGraph, "The graph is not acyclic.", "not forest(1..n, u_i, v_i)"},
		{twoArrays, "Both arrays are sorted in increasing order.", "a_i < a_{i+1}; b_i < b_{i+1}"},
		{twoArrays, "The sequences A and B are non-decreasing.", "a_i <= a_{i+1}; b_i <= b_{i+1}"},
		{twoArrays, "It is guaranteed that b is a permutation of a.", "sorted(b_i) = sorted(a_i)"},
		{somePairs, "No two segments intersect.", "disjoint(x_i, y_i)"},
		{somePairs, "The polygon is simple.", "polygon(x_i, y_i)"},
		{somePairs, "The points form a strictly convex polygon in counter-clockwise order.", "convex(x_i, y_i)"},
		{somePairs, "The points form a strictly convex polygon in clockwise order.", "convex(y_i, x_i)"},
	} {
		if added, listed := addedBy(t, c.text, c.sentence); added != c.want || listed {
			t.Errorf("%q adds %q, want %q; listed: %v", c.sentence, added, c.want, listed)
		}
	}
}

// To enforce these as the claims that they resemble would refuse valid inputs.
func TestNearGuaranteesAreReported(t *testing.T) {
	for _, c := range []struct{ text, sentence, want string }{
		{aGraph, "The degree of each vertex is at most 3, except for the root.", ""},
		{aGraph, "The graph is directed. Each vertex has at most 3 edges.", ""},
		{anArray, "Some value occurs at most twice.", ""},
		{anArray, "Each even value occurs at most twice.", ""},
		{aGraph, "Each vertex has at least 2 neighbours.", ""},
		{aGraph, "The in-degree of each vertex is at most 1.", ""},
		{aGraph, "The sum of degrees of all vertices is at most 50.", ""},
		{aGraph, "The graph has no negative cycles.", ""},
		{aGraph, "The graph has no cycles of odd length.", ""},
		{anArray, "It is not true that each value occurs at most twice.", ""},
		{anArray, "Each integer from 0 to n occurs exactly once.", ""},
		{somePairs, "The polygon is not a simple polygon.", ""},
		{somePairs, "No two segments intersect. They may touch.", ""},
		{somePairs, "The points form a convex polygon in clockwise order.", "polygon(x_i, y_i)"},
		{somePairs, "The points form a strictly convex polygon, in clockwise or counterclockwise order.", "polygon(x_i, y_i)"},
	} {
		if added, listed := addedBy(t, c.text, c.sentence); added != c.want || !listed {
			t.Errorf("%q adds %q, want %q; listed: %v", c.sentence, added, c.want, listed)
		}
	}
}

func TestStoryIsEnforcedOnlyWhereItSpeaksOfTheInput(t *testing.T) {
	for _, c := range []struct {
		story, text, constraint string
		enforced, listed        bool
	}{
		{"The graph is not connected.", aGraph, "not connected(", true, false},
		{"You are given a graph where the degree of each vertex is 3.", aGraph, "degree(", true, false},
		{"You are given n distinct numbers and must sort them.", anArray, "distinct(", true, false},
		{"Ann removes edges until the graph is disconnected.", aGraph, "connected(", false, true},
		{"The resulting graph is not connected.", aGraph, "connected(1", false, true},
		{"A permutation is an array consisting of n distinct integers from 1 to n.", twoArrays, "distinct(", false, false},
		{"Check that the graph is bipartite.", aGraph, "bipartite(", false, false},
		{"In each group, no two segments intersect.", somePairs, "disjoint(", false, true},
		{"All the numbers in the array are even.", anArray, "% 2", false, true},
	} {
		r := translate(t, c.story+"\n\n"+c.text)
		if strings.Contains(r.Grammar, c.constraint) != c.enforced || (r.Unparsed != nil) != c.listed {
			t.Errorf("%q: want %q enforced: %v, listed: %v, in\n%s", c.story, c.constraint, c.enforced, c.listed, r.Grammar)
		}
	}
}

func TestGuessesOfStructureAreNotSilent(t *testing.T) {
	for _, claim := range []string{"Each value occurs at most twice.", "All a_i and b_i are distinct."} {
		if r := translate(t, twoArrays+claim); r.Notes == nil {
			t.Errorf("%q: want a note on which arrays are meant in\n%s", claim, r.Grammar)
		}
	}
	r := translate(t, "Input\nThe only line contains a string, a permutation of \"aab\".")
	if r.Unparsed == nil || !accepts(t, r.Grammar, "aba\n") {
		t.Errorf("want a doubt, and aba accepted, by\n%s", r.Grammar)
	}
	r = translate(t, "Input\nThe first line contains q (1 ≤ q ≤ 9). Each of the next q lines describes a query. "+
		"A query starts with an integer t (1 ≤ t ≤ 2). If t = 1, it is followed by an integer x (1 ≤ x ≤ 9). "+
		"If t = 2, the top is popped; the stack is never empty at that moment.")
	if len(r.Unparsed) != 1 {
		t.Errorf("want the promise reported in\n%s", r.Grammar)
	}
}

func TestState(t *testing.T) {
	const (
		queries = "The next line contains an integer q (1 ≤ q ≤ 99). Each of the next q lines has one of these forms:\n"
		set     = "Initially the set is empty.\n\nInput\n" + queries +
			"* \"1 x\" (1 ≤ x ≤ 9): add x to the set. It is guaranteed that x is not in the set.\n" +
			"* \"2 x\" (1 ≤ x ≤ 9): remove x from the set. It is guaranteed that x is in the set.\n"
		array = anArray + queries + "* \"1 p x\" (1 ≤ p ≤ n, -9 ≤ x ≤ 9): add x to a_p.\n* \"2 p\" (1 ≤ p ≤ n): print a_p.\n"
		holds = "\nIt is guaranteed that after each query 1 ≤ a_i ≤ 1000."
	)
	for _, c := range []struct {
		text, input string
		valid       bool
	}{
		{set, "3\n1 4\n2 4\n1 4\n", true},
		{set, "2\n1 4\n2 5\n", false},
		{set, "2\n1 4\n1 4\n", false},
		{array + holds, "2\n3 5\n2\n1 2 -4\n2 2\n", true},
		{array + holds, "2\n3 5\n2\n1 2 -4\n1 2 -1\n", false},
	} {
		r := translate(t, c.text)
		if r.Unparsed != nil || accepts(t, r.Grammar, c.input) != c.valid {
			t.Errorf("%q: want valid = %v and no doubts of\n%s", c.input, c.valid, r.Grammar)
		}
	}
	for _, text := range []string{
		strings.Replace(set, "the set is", "the multiset is", 1),
		strings.Replace(set, "Initially the set is empty.", "There is a set.", 1),
		strings.Replace(set, "is empty", "is not empty", 1),
		strings.Replace(set, "is empty", "holds 1 and 2, and the log is empty", 1),
		set + "* \"3\": clear the set.\n",
		array + "* \"3 p\" (1 ≤ p ≤ n): double a_p.\n" + holds,
		array + "* \"3 p\" (1 ≤ p ≤ n): set a_p to zero.\n" + holds,
	} {
		if r := translate(t, text); r.Unparsed == nil || strings.Contains(r.Grammar, "let ") {
			t.Errorf("want a doubt and no state in\n%s", r.Grammar)
		}
	}
}

func accepts(t *testing.T, grammar, input string) bool {
	t.Helper()
	g, err := core.FromText(grammar)
	if err != nil {
		t.Fatal(err)
	}
	return match.Run(t.Context(), g.Program(), strings.NewReader(input), match.Options{}) == nil
}
