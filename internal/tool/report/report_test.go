package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

const hostile = `</title></pre><script>alert(1)</script><img src=x>"'{{.}}`

func exampleSummary() *mutate.Summary {
	source := "// caf\xe9 " + hostile + strings.Repeat("long", 80) + `
#include <bits/stdc++.h>
int main() {
	long long n, sum = 0;
	std::cin >> n;
	for (int i = 1; i <= n; i++)
		if (i % 3 == 0 &&
		    i < 100) sum += i;
	if (sum < 0) puts("</code><img src=x>");
	std::cout << sum % 1000000007;
}
`
	subject := &mutate.Subject{Program: mutant.Find(lexer.CPP, source), Path: hostile}
	result := &mutate.Result{Unbuilt: make([]mutant.Mutant, 2)}
	for i, m := range subject.Mutants {
		if i%3 == 0 || m.Line == 9 {
			result.Survivors = append(result.Survivors, m)
		} else {
			result.Killed = append(result.Killed, m)
		}
	}
	return subject.Summarize(result, &mutate.Coverage{Lines: 8, LinesRun: 7, Branches: 8, BranchesRun: 6, Missed: []int{9}})
}

func randomGraph(random *rand.Rand, n, extraEdges int64) Graph {
	g := Graph{Name: "u_i v_i", First: 1, Last: n, Directed: extraEdges%2 == 1}
	for v := int64(2); v <= n; v++ {
		g.Edges = append(g.Edges, [2]int64{1 + random.Int64N(v-1), v})
	}
	for range extraEdges {
		g.Edges = append(g.Edges, [2]int64{1 + random.Int64N(n), 1 + random.Int64N(n)})
	}
	return g
}

func exampleSuite() *Suite {
	random := rand.New(rand.NewPCG(1, 1))
	path, star := Graph{Name: "path", Last: 11}, Graph{Name: "star", Last: MaxVertices - 1}
	for v := range int64(MaxVertices - 1) {
		star.Edges = append(star.Edges, [2]int64{0, v + 1})
		if v < path.Last {
			path.Edges = append(path.Edges, [2]int64{v, v + 1})
		}
	}
	maze := Grid{Name: "s_i"}
	for _, row := range []string{"S..#....", ".#.#.##.", ".#...#<T"} {
		maze.Rows = append(maze.Rows, strings.Split(row, ""))
	}
	s := &Suite{
		Title: hostile, Command: "ccfg suite graph.ccfg --seed 1 --out tests",
		Tests: []Test{
			{Graphs: []Graph{randomGraph(random, 1, 0), randomGraph(random, 12, 0)}},
			{Graphs: []Graph{randomGraph(random, 8, 5), randomGraph(random, 14, 8), randomGraph(random, 2, 7)}},
			{Graphs: []Graph{path, star, {Name: "sparse", Last: 7, Edges: [][2]int64{{1, 2}}}}},
			{Grids: []Grid{maze, {Name: hostile, Rows: [][]string{{"1", "-100"}, {"7"}}}}},
		},
		Bounds: []Bound{
			{Text: "n = 1", HitBy: []string{"01-small", "02-small", "03-small", "04-small"}},
			{Text: "m = 0", Unreachable: true}, {Text: hostile},
		},
		Sizes:  []*Spread{NewSpread("n", 1, 2e5), NewSpread("t", 1, 5), NewSpread("m", 0, 100)},
		Values: []*Spread{NewSpread("a_i", -1e18, 1e18), NewSpread("p", 0, 0.5), NewSpread("x", -123456, -120000)},
	}
	for i := range s.Tests {
		t := &s.Tests[i]
		t.Name, t.Plan, t.Sizes = fmt.Sprintf("%02d-small", i+1), "size small, values edge", "n = 12, m = 11"
		t.Input, t.Answer, t.Bytes = "2\n"+hostile+"\n", "YES\n", 60<<(6*i)
		for _, spread := range slices.Concat(s.Sizes, s.Values) {
			for range 3 {
				spread.Add(i, spread.bins[random.IntN(len(spread.bins))].low)
			}
		}
	}
	return s
}

func TestMutationPageMarksSurvivors(t *testing.T) {
	var page strings.Builder
	summary := exampleSummary()
	if err := WriteMutation(&page, summary); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(page.String(), `class="survivor"`); got != len(summary.Survivors) {
		t.Errorf("%d survivors are shown, of %d", got, len(summary.Survivors))
	}
	for _, want := range []string{"<mark>long long</mark> n", "<del>long long</del><ins>int</ins>", `class="line missed" id="line-9"`, "caf\uFFFD"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestSpread(t *testing.T) {
	for _, test := range []struct {
		low, high float64
		values    []float64 // of one test
		want      string    // label:values
	}{
		{1, 3, []float64{1, 3, 3}, "1:1 2:0 3:2"},
		{7, 7, []float64{7}, "7:1"},
		{0, 20, []float64{1, 2, 20}, "0:1 2:1 4:0 6:0 8:0 10:0 12:0 14:0 16:0 18:1"},
		{1, 2e5, []float64{9, 10, 2e5}, "1:1 10:1 100:0 1000:0 1e4:0 1e5:1"},
		{-1e3, 1e3, []float64{-1, 0, 1e9}, "-1000:0 -100:0 -10:1 0:1 10:0 100:1"},
	} {
		s := NewSpread("x", test.low, test.high)
		for _, value := range test.values {
			s.Add(0, value)
		}
		var got []string
		for _, b := range s.Bins() {
			got = append(got, fmt.Sprintf("%s:%d", b.Label, b.Values))
		}
		if got := strings.Join(got, " "); got != test.want || s.Tallest() != 1 {
			t.Errorf("%v to %v: got %s with %d tests, want %s", test.low, test.high, got, s.Tallest(), test.want)
		}
	}
	if n := len(NewSpread("x", math.Inf(-1), math.Inf(1)).Bins()); n > maxBins {
		t.Errorf("an unbounded range has %d bins", n)
	}
}

func TestVerticesDoNotOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 60 {
		g := randomGraph(random, 1+random.Int64N(MaxVertices), max(0, random.Int64N(48)-16))
		vertices := g.draw().Vertices
		for i, u := range vertices {
			for _, v := range vertices[:i] {
				if math.Hypot(float64(u.X-v.X), float64(u.Y-v.Y)) < 2*vertexRadius {
					t.Fatalf("%v and %v overlap in %v", u, v, g)
				}
			}
		}
	}
}

func TestWhatIsTooLargeIsLeftOut(t *testing.T) {
	var page strings.Builder
	err := WriteSuite(&page, &Suite{Tests: []Test{{
		Input:  strings.Repeat("12345\n", 1e5),
		Graphs: []Graph{{First: math.MinInt64, Last: math.MaxInt64}, {First: 1}, {Last: 2, Edges: [][2]int64{{0, 3}}}},
		Grids:  []Grid{{}, {Rows: [][]string{make([]string, MaxGridSide+1)}}},
	}}})
	if err != nil || strings.Contains(page.String(), "<svg") || strings.Count(page.String(), "12345") != excerptLines {
		t.Errorf("got %v and\n%s", err, &page)
	}
}
