package main

import (
	"encoding/json"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/grammars"
)

// Each plain generator is the one that comes to mind for the grammar's inputs, with the same bounds.

type list struct{ A []int }

const listLayout = "input:\n n\n a_1 ... a_n\n1 <= n <= 1000\n-10^9 <= a_i <= 10^9\n"

var numbers = rapid.SliceOfN(rapid.IntRange(-1e9, 1e9), 1, 1000)

var overflow = bug[list]{
	name: "a sum overflows 32 bits", grammar: listLayout,
	plain: rapid.Map(numbers, func(a []int) list { return list{a} }),
	shows: func(v list) bool {
		var narrow, wide = int32(0), int64(0)
		for _, x := range v.A {
			narrow, wide = narrow+int32(x), wide+int64(x)
		}
		return int64(narrow) != wide
	},
}

var repeats = bug[list]{
	name: "a binary search misses the first of equal values", grammar: listLayout + "a_i <= a_{i+1}",
	plain: rapid.Map(numbers, func(a []int) list { return list{slices.Sorted(slices.Values(a))} }),
	shows: func(v list) bool {
		return slices.ContainsFunc(v.A, func(x int) bool {
			for lo, hi := 0, len(v.A)-1; ; {
				switch middle := (lo + hi) / 2; {
				case v.A[middle] < x:
					lo = middle + 1
				case v.A[middle] > x:
					hi = middle - 1
				default:
					return middle != slices.Index(v.A, x)
				}
			}
		})
	},
}

type interval struct{ L, R int }

type intervals struct{ Rows []interval }

var touching = bug[intervals]{
	name:    "intervals that only touch are not merged",
	grammar: "input:\n n\n for i in 1..n:\n  l_i r_i\n1 <= n <= 1000\n0 <= l_i < r_i <= 10^9",
	plain: rapid.Map(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) interval {
		l := rapid.IntRange(0, 1e9-1).Draw(t, "l")
		return interval{l, rapid.IntRange(l+1, 1e9).Draw(t, "r")}
	}), 1, 1000), func(rows []interval) intervals { return intervals{rows} }),
	shows: func(v intervals) bool {
		end := -1
		for _, x := range slices.SortedFunc(slices.Values(v.Rows), func(a, b interval) int { return a.L - b.L }) {
			if x.L == end {
				return true
			}
			end = max(end, x.R)
		}
		return false
	},
}

var jsonGrammar, _ = grammars.Source("json")

var jsonText = func() *rapid.Generator[string] {
	var value *rapid.Generator[any]
	inner := rapid.Deferred(func() *rapid.Generator[any] { return value })
	value = rapid.OneOf(
		rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Float64().AsAny(), rapid.String().AsAny(),
		rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 4).AsAny())
	return rapid.Map(value, func(v any) string {
		text, _ := json.Marshal(v) // no infinity is drawn
		return string(text)
	})
}()

var astral = bug[string]{
	name: "JSON: a character of four bytes is cut to 16 bits", grammar: jsonGrammar, plain: jsonText,
	shows: func(text string) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return rune(uint16(r)) != r })
	},
}

var nesting = bug[string]{
	name: "JSON: a parser's stack holds eight levels", grammar: jsonGrammar, plain: jsonText,
	shows: func(text string) bool {
		d, depth := json.NewDecoder(strings.NewReader(text)), 0
		d.UseNumber()
		for token, err := d.Token(); err == nil && depth <= 8; token, err = d.Token() {
			switch token {
			case json.Delim('['), json.Delim('{'):
				depth++
			case json.Delim(']'), json.Delim('}'):
				depth--
			}
		}
		return depth > 8
	},
}

type operation struct {
	C string
	K int
}

type script struct {
	Size       int
	Operations []operation
}

var staleKey = bug[script]{
	name:    "an LRU cache still finds a key that it evicted",
	grammar: "input:\n size q\n for i in 1..q:\n  c_i k_i\n1 <= size <= 4\n1 <= q <= 1000\nc_i in {\"get\", \"put\"}\n0 <= k_i <= 1000",
	plain: rapid.Custom(func(t *rapid.T) script {
		return script{rapid.IntRange(1, 4).Draw(t, "size"), rapid.SliceOfN(rapid.Custom(func(t *rapid.T) operation {
			return operation{rapid.SampledFrom([]string{"get", "put"}).Draw(t, "c"), rapid.IntRange(0, 1000).Draw(t, "k")}
		}), 1, 1000).Draw(t, "operations")}
	}),
	shows: func(v script) bool {
		var order []int
		index := map[int]bool{} // which eviction forgets to update
		for _, op := range v.Operations {
			at := slices.Index(order, op.K)
			if op.C == "get" && at < 0 {
				if index[op.K] {
					return true
				}
				continue
			}
			order = append(slices.DeleteFunc(order, func(k int) bool { return k == op.K }), op.K)
			order, index[op.K] = order[max(len(order)-v.Size, 0):], true
		}
		return false
	},
}

type edge struct{ U, V, W int }

type graph struct {
	N     int
	Edges []edge
}

const graphLayout = "input:\n n m\n for i in 1..m:\n  u_i v_i w_i\n2 <= n <= 100\n1 <= m <= 200\n1 <= w_i <= 1000\nconnected(1..n, u_i, v_i)\n"

// connected joins each vertex to an earlier one, and adds up to so many edges more.
func connected(more int) *rapid.Generator[graph] {
	return rapid.Custom(func(t *rapid.T) graph {
		g, weight := graph{N: rapid.IntRange(2, 100).Draw(t, "n")}, rapid.IntRange(1, 1000)
		for v := 2; v <= g.N; v++ {
			g.Edges = append(g.Edges, edge{rapid.IntRange(1, v-1).Draw(t, "u"), v, weight.Draw(t, "w")})
		}
		for vertex, left := rapid.IntRange(1, g.N), rapid.IntRange(0, more).Draw(t, "more"); left > 0; left-- {
			g.Edges = append(g.Edges, edge{vertex.Draw(t, "u"), vertex.Draw(t, "v"), weight.Draw(t, "w")})
		}
		return g
	})
}

// distances runs Dijkstra's algorithm. If it is hasty, it never lowers a distance that it has once set.
func (g graph) distances(from int, isHasty bool) []int {
	const unseen = 1 << 30
	d, done := slices.Repeat([]int{unseen}, g.N+1), make([]bool, g.N+1)
	for d[from] = 0; from > 0; {
		done[from] = true
		for _, e := range g.Edges {
			if to := e.U + e.V - from; (e.U == from || e.V == from) && (d[to] == unseen || !isHasty) {
				d[to] = min(d[to], d[from]+e.W)
			}
		}
		from = 0
		for v := range d {
			if !done[v] && d[v] < d[from] {
				from = v
			}
		}
	}
	return d[1:]
}

var diameter = bug[graph]{
	name: "a tree's diameter is taken to end at a neighbour of vertex 1, or at 1", grammar: graphLayout + "m = n - 1", plain: connected(0),
	shows: func(g graph) bool {
		first := g.distances(1, false)
		want, got := slices.Max(g.distances(1+slices.Index(first, slices.Max(first)), false)), slices.Max(first)
		for _, e := range g.Edges {
			if e.U == 1 || e.V == 1 {
				got = max(got, slices.Max(g.distances(e.U+e.V-1, false)))
			}
		}
		return got != want
	},
}

var settled = bug[graph]{
	name: "Dijkstra's algorithm settles a vertex when it first sees it", grammar: graphLayout + "simple(1..n, u_i, v_i)",
	plain: rapid.Map(connected(100), func(g graph) graph {
		seen := map[[2]int]bool{}
		g.Edges = slices.DeleteFunc(g.Edges, func(e edge) (isRepeat bool) {
			ends := [2]int{min(e.U, e.V), max(e.U, e.V)}
			isRepeat, seen[ends] = seen[ends], true
			return isRepeat || e.U == e.V
		})
		return g
	}),
	shows: func(g graph) bool { return !slices.Equal(g.distances(1, true), g.distances(1, false)) },
}
