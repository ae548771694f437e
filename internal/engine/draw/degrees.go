package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// A graph is first built as if its degrees were free. If they do not suit, they are fitted to what is allowed, and the
// ends of the edges are paired anew. The spanning tree stays where it can, and with it the shape.

// degrees is what the constraints ask of them.
type degrees struct {
	allowed menu
	// Some vertex has at least high, and some at most low.
	high, low int
	// A count of vertices, such as of the leaves, splits allowed into those that it counts and the others.
	counted, others menu
	count           bounds.Interval
}

// degreesOf returns nil if t asks nothing of the degrees in a graph of so many vertices and edges.
func (r *run) degreesOf(t *bounds.Tally, vertices int64, edges int) *degrees {
	if t.Tables == nil {
		return nil
	}
	d := &degrees{low: 2 * edges}
	d.allowed = menuOf(r.rangeOfEntries(t.Tables[0]), 2*edges, func(degree int64) bool {
		return !slices.ContainsFunc(t.Tables, func(e *bounds.Entries) bool { return !r.admits(e, num.Int(degree)) })
	})
	if d.allowed == nil {
		return nil
	}
	for _, e := range t.Tables {
		d.high = int(max(int64(d.high), r.box.Range(e.Most).Lo.Clamp64()))
		d.low = int(min(int64(d.low), r.box.Range(e.Least).Hi.Clamp64()))
		if e.Counted == nil || d.counted != nil {
			continue
		}
		d.count, d.others = r.box.Range(e.Count), nil
		for _, degree := range d.allowed {
			if r.failsAt(e.Counted, e.Any, num.Int(int64(degree))) {
				d.others = append(d.others, degree)
			} else {
				d.counted = append(d.counted, degree)
			}
		}
		if unbuilt := vertices - 2*int64(edges) - 1; unbuilt > 0 && d.counted.has(0) {
			d.count = d.count.Sub(bounds.Point(num.Int(unbuilt)))
		}
	}
	return d
}

// fitSides reports whether m edges can join two sides of these sizes.
func (d *degrees) fitSides(smaller, larger, m int) bool {
	return int64(smaller)*int64(d.allowed.most()) >= int64(m) && int64(larger)*int64(d.allowed.least()) <= int64(m)
}

func countEnds(edges []edge, n int) []int32 {
	degree := make([]int32, n)
	for _, e := range edges {
		degree[e.u]++
		degree[e.v]++
	}
	return degree
}

func (d *degrees) countIn(degree []int32) (count int) {
	for _, k := range degree {
		if d.counted.has(k) {
			count++
		}
	}
	return count
}

func (d *degrees) suit(degree []int32) bool {
	return !slices.ContainsFunc(degree, func(k int32) bool { return !d.allowed.has(k) }) &&
		int(slices.Max(degree)) >= d.high && int(slices.Min(degree)) <= d.low &&
		(d.counted == nil || d.count.Has(num.Int(int64(d.countIn(degree)))))
}

// room leads a new vertex of a tree past the parents that are full.
type room struct {
	most         int32
	degree, next []int32
}

// newRoom returns nil if no vertex of the tree can be full.
func (g *graph) newRoom(n int) *room {
	if g.degrees == nil || g.degrees.allowed.most() < 2 || g.degrees.allowed.most() >= n {
		return nil
	}
	r := &room{most: int32(g.degrees.allowed.most()), degree: make([]int32, n), next: upTo(n)}
	if g.cycle > 0 {
		r.degree[0]++
		r.degree[g.cycle-1]++
	}
	return r
}

// adopt returns the first vertex from parent on that has room for child, or else the last before child.
func (r *room) adopt(parent, child int) int {
	v := int32(parent)
	for ; r.next[v] != v; v = r.next[v] {
		r.next[v] = r.next[r.next[v]]
	}
	v = min(v, int32(child-1))
	for _, end := range [...]int32{v, int32(child)} {
		if r.degree[end]++; r.degree[end] >= r.most && int(end)+1 < len(r.next) {
			r.next[end] = max(r.next[end], end+1)
		}
	}
	return int(v)
}

// meetDegrees is addEdges for a graph whose degrees matter.
func (g *graph) meetDegrees(edges []edge, n, m int, directed bool) ([]edge, bool) {
	kept := len(edges)
	edges, ok := g.addEdges(edges, n, m, directed)
	if !ok {
		return nil, false
	}
	degree := countEnds(edges, n)
	if g.degrees.suit(degree) {
		return edges, true
	}
	if edges = edges[:kept]; kept < m && g.fitDegrees(degree, countEnds(edges, n), m) {
		return g.pairEnds(edges, degree, directed)
	}
	floors := make([]int32, n)
	for v := 0; g.spanning && n > 1 && v < n; v++ {
		floors[v] = 1
	}
	if g.bipartite && (g.spanning || g.acyclic) || !g.fitDegrees(degree, floors, m) {
		return nil, false
	}
	if edges, g.cycle = edges[:0], 0; g.spanning || g.acyclic {
		if edges, degree = g.forestWithin(edges, degree, m); degree == nil {
			return nil, false
		}
	}
	return g.pairEnds(edges, degree, directed)
}

// fitDegrees changes degree to what is allowed for m edges, with none below its floor, and reports whether it could.
func (g *graph) fitDegrees(degree, floors []int32, m int) bool {
	d, n := g.degrees, len(degree)
	isCounted := g.chooseCounted(degree, m)
	menuOfClass := func(v int32) menu {
		if isCounted == nil {
			return d.allowed
		} else if isCounted[v] {
			return d.counted
		}
		return d.others
	}
	// The extremes fall to the vertices that are nearest to them.
	highest, lowest := int32(-1), int32(-1)
	for v := range int32(n) {
		if menuOfClass(v).most() >= d.high && (highest < 0 || degree[v] > degree[highest]) {
			highest = v
		}
	}
	for v := range int32(n) {
		if menuOfClass(v).least() <= d.low && v != highest && (lowest < 0 || degree[v] < degree[lowest]) {
			lowest = v
		}
	}
	menuOf := func(v int32) menu {
		own := menuOfClass(v)
		if own = own[own.below(int(floors[v])):]; v == highest {
			return own[own.below(d.high):]
		} else if v == lowest {
			return own[:own.below(d.low+1)]
		}
		return own
	}
	if g.bipartite {
		return g.fit(degree, g.sides[0], m, menuOf) && g.fit(degree, g.sides[1], m, menuOf)
	}
	return g.fit(degree, upTo(n), 2*m, menuOf)
}

// chooseCounted says of each vertex whether the count is to include it, changing as few as it can. It is nil if there is no choice.
func (g *graph) chooseCounted(degree []int32, m int) []bool {
	d, n := g.degrees, len(degree)
	if d.counted == nil || d.others == nil {
		return nil
	}
	counts := menuOf(d.count, n, func(count int64) bool {
		ends := func(counted, other int) int64 { return count*int64(counted) + (int64(n)-count)*int64(other) }
		return ends(d.counted.least(), d.others.least()) <= 2*int64(m) && 2*int64(m) <= ends(d.counted.most(), d.others.most())
	})
	if counts == nil {
		return nil
	}
	isCounted, short := make([]bool, n), int(counts[g.anySize(0, len(counts)-1)])-d.countIn(degree)
	for _, v := range g.Permutation(n) {
		switch isCounted[v] = d.counted.has(degree[v]); {
		case short > 0 && !isCounted[v]:
			isCounted[v], short = true, short-1
		case short < 0 && isCounted[v]:
			isCounted[v], short = false, short+1
		}
	}
	return isCounted
}

// endsOf lists each vertex as often as it has a degree.
func endsOf(degree []int32) (ends []int32) {
	for v, k := range degree {
		for range k {
			ends = append(ends, int32(v))
		}
	}
	return ends
}

// forestWithin appends a forest that spans the vertices with a degree and exceeds none, of m edges if g is acyclic.
// It numbers the vertices anew, parents first, and returns their degrees in that order, or nil if there is none.
func (g *graph) forestWithin(edges []edge, degree []int32, m int) ([]edge, []int32) {
	n, own := len(degree), degree
	if !g.acyclic {
		own, m = make([]int32, n), n-1
		for v := range own {
			own[v] = degree[v] - 1
		}
		spare := endsOf(own)
		if n < 2 || len(spare) < n-2 {
			return nil, nil
		}
		chance.Shuffle(&g.Rand, spare, n-2)
		own = slices.Repeat([]int32{1}, n)
		for _, v := range spare[:n-2] {
			own[v]++
		}
	}
	order := slices.DeleteFunc(g.Permutation(n), func(v int32) bool { return own[v] == 0 })
	roots := len(order) - m
	if roots < 1 {
		return nil, nil
	}
	// Leaves come last, so that some end is open until then.
	inner := roots
	for i := roots; i < len(order); i++ {
		if own[order[i]] > 1 {
			order[i], order[inner], inner = order[inner], order[i], inner+1
		}
	}
	renumbered, reach := make([]int32, n), g.anySize(1, n)
	var open []int32
	for i, v := range order {
		ends := own[v]
		if renumbered[i] = degree[v]; i >= roots {
			last := len(open) - 1
			k := last - g.Index(min(len(open), reach))
			edges, ends = append(edges, edge{open[k], int32(i)}), ends-1
			open[k], open = open[last], open[:last]
		}
		for range ends {
			open = append(open, int32(i))
		}
	}
	return edges, renumbered
}

// pairEnds adds edges at random until the vertices have these degrees.
func (g *graph) pairEnds(edges []edge, degree []int32, directed bool) ([]edge, bool) {
	for v, k := range countEnds(edges, len(degree)) {
		degree[v] -= k
	}
	ends, kept := endsOf(degree), len(edges)
	chance.Shuffle(&g.Rand, ends, len(ends))
	first, second := ends[:len(ends)/2], ends[len(ends)/2:]
	if g.bipartite {
		first = slices.DeleteFunc(slices.Clone(ends), func(v int32) bool { return g.side[v] })
		second = slices.DeleteFunc(ends, func(v int32) bool { return !g.side[v] })
	}
	for i, u := range first {
		edges = append(edges, edge{u, second[i]})
	}
	return edges, kept == len(edges) || g.untangle(edges, kept, directed)
}

// tradesPerEdge bounds the work of untangle.
const tradesPerEdge = 64

// untangle rids the edges after the first few of the loops and repeats that g forbids. A bad edge trades an end with
// a good one, which changes no degree.
func (g *graph) untangle(edges []edge, kept int, directed bool) bool {
	var used map[uint64]bool
	if g.isUnique() {
		used = make(map[uint64]bool, len(edges))
	}
	// A loop is allowed more often than it is wanted, so it is traded too if that is possible.
	isFree := func(e edge) bool { return e.u != e.v && !used[e.key(directed)] }
	take := func(e edge) {
		if used != nil {
			used[e.key(directed)] = true
		}
	}
	good := 0
	for i, e := range edges {
		if i < kept || isFree(e) {
			take(e)
			edges[i], edges[good], good = edges[good], e, good+1
		}
	}
	for trades := tradesPerEdge * len(edges); good < len(edges); trades-- {
		bad := &edges[good]
		if isFree(*bad) {
			take(*bad)
			good++
			continue
		}
		if trades <= 0 || good == kept {
			return g.allowsLoops()
		}
		other := &edges[kept+g.Index(good-kept)]
		a, b := edge{bad.u, other.v}, edge{other.u, bad.v}
		if !g.bipartite && g.OneIn(2) {
			a, b = edge{bad.u, other.u}, edge{other.v, bad.v}
		}
		if g.OneIn(2) {
			a, b = b, a
		}
		if isFree(a) {
			delete(used, other.key(directed))
			take(a)
			*other, *bad = a, b
		}
	}
	return true
}

// treeAcross appends a spanning tree across the sides that keeps to the greatest degree, if they take turns for as long as both last.
func (g *graph) treeAcross(tree []edge) []edge {
	var open [2][]int32
	degree := make([]int, len(g.side))
	for v, side := range g.side {
		own, other := &open[0], &open[1]
		if side {
			own, other = other, own
		}
		if last := len(*other) - 1; last >= 0 {
			k := g.Intn(last + 1)
			u := (*other)[k]
			tree, degree[v] = append(tree, edge{u, int32(v)}), 1
			if degree[u]++; degree[u] >= g.degrees.allowed.most() {
				(*other)[k], *other = (*other)[last], (*other)[:last]
			}
		}
		*own = append(*own, int32(v))
	}
	return tree
}

// mostEnds returns how often a vertex may be the first end of an edge of t, and the second, if by limits either.
func (r *run) mostEnds(p *passes, t *bounds.Tally, edges int) (most [2]int, isLimited bool) {
	for k, arg := range t.Feeds[0].Args {
		most[k] = edges
		for _, other := range p.structures {
			if f := other.Feeds[0]; !isGrouped(other) || len(f.Args) != 2 || f.Args[1].Site != arg.Site || f.Cond != nil {
				continue
			}
			if sizes := r.sizesOfGroups([]*bounds.Tally{other}, edges); len(sizes) > 0 {
				most[k] = min(most[k], sizes.most())
			}
		}
	}
	return most, min(most[0], most[1]) < edges
}

// ascendingArcs returns m arcs that lead to higher vertices, within g.mostEnds. Each vertex in turn takes arcs from
// those before it that have room: about its share of what is left, or all that it can once the rest would be half full.
func (g *graph) ascendingArcs(edges []edge, n, m int) ([]edge, bool) {
	var open []int32
	out, most := make([]int, n), g.mostEnds
	for v := range n {
		left := m - len(edges)
		share := (g.Intn(2*left+1) + g.Intn(n-v)) / (n - v)
		if 2*int64(left) > int64(n-1-v)*int64(min(most[0], most[1], n/2)) {
			share = left
		}
		if g.spanning {
			share = max(1, min(share, left-(n-1-v)))
		}
		share = min(share, left, most[1], len(open))
		chance.Shuffle(&g.Rand, open, share)
		for k := share - 1; k >= 0; k-- {
			u := open[k]
			if edges, out[u] = append(edges, edge{u, int32(v)}), out[u]+1; out[u] == most[0] {
				open[k], open = open[len(open)-1], open[:len(open)-1]
			}
		}
		open = append(open, int32(v))
	}
	return edges, len(edges) == m
}
