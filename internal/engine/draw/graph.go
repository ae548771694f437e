package draw

import (
	"context"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
)

// graph builds any mix of the graph predicates the same way: a spanning tree if
// one is needed, then further edges from the pairs that are allowed, and then
// labels, orientation and order at random. Until then vertices are numbered so
// that a parent comes before its children.
type graph struct {
	*random
	ctx context.Context
	// labels[1] is set if the two ends of an edge have ranges of their own.
	labels [2]labelRange
	// ordered is 1 if the first end must be the smaller, and -1 if the larger.
	ordered int
	shape   Shape
	layout  layout
	// trustsChance does not shuffle what is random already.
	trustsChance bool

	spanning, acyclic, bipartite, dag, simple, simpleDirected bool
	degrees                                                   *degrees // nil if they are free
	flaws                                                     flaws

	// mostEnds, if set, bounds the arcs out of a vertex of a dag, and those into it.
	mostEnds [2]int

	cycle int        // how many of the first edges are a planted cycle
	side  []bool     // of each vertex, in a bipartite graph
	sides [2][]int32 // the vertices of each
	order []int32    // room for the labels
}

type labelRange struct{ first, count int64 }

// layout is how the edges of a tree are written.
type layout struct {
	rooted      bool // from parent to child, with the first label for the root
	upward      bool // from child to parent instead
	inOrder     bool // by child
	plainLabels bool // each parent has a lower label than its children
	descending  bool // or a higher one
	// firstToLast gives the root the first label and the last leaf the last, between which most problems ask for a route.
	firstToLast bool
}

type edge struct{ u, v int32 }

// build returns m edges, in room if that is enough. An end is a position in names, or above the first label if that is nil.
func (g *graph) build(m int, room []edge) (edges []edge, names []int64, ok bool) {
	// Of a huge range, the edges can touch only so many vertices.
	sizes := [2]int{int(min(g.labels[0].count, 2*int64(m)+1)), int(min(g.labels[1].count, int64(m)))}
	n := sizes[0] + sizes[1]
	if edges = room[:0]; cap(edges) < max(m, n-1) {
		edges = hugepage.Make[edge](max(m, n-1))[:0]
	}
	directed := g.simpleDirected && !g.simple && !g.dag && g.ordered == 0 && sizes[1] == 0
	// All but one edge of a cycle may follow one order, as in a dag.
	nearDAG := g.flaws.directed && m <= g.capacity(n, false) && min(n, m) > 2 && g.OneIn(2)
	if directed = directed && !nearDAG; g.flaws.inParts && sizes[1] == 0 && m >= n-1 {
		g.cycle = 0
		edges, ok = g.twoParts(edges, n, m, directed)
	} else if g.mostEnds[0] > 0 {
		edges, ok = g.ascendingArcs(edges, n, m)
	} else {
		edges, ok = g.structure(edges, sizes, m, directed)
	}
	if !ok {
		return nil, nil, false
	}
	// Pairs that chance alone has picked are in random order already, and so are their vertices.
	if g.trustsChance && (!g.needsTree() || min(n-1, m) == 0) && g.isPlain() && !g.bipartite && !g.dag && g.ordered == 0 &&
		g.layout == (layout{}) && g.labels[0].count == int64(n) {
		if !directed {
			g.flip(edges)
		}
		return edges, nil, true
	}
	label, names := g.label(n, sizes)
	switch {
	case sizes[1] > 0:
		orient(edges, func(e edge) bool { return g.side[e.u] })
	case g.ordered != 0:
		orient(edges, func(e edge) bool { return label[e.u] > label[e.v] == (g.ordered > 0) })
	case g.mostEnds[0] > 0:
	case nearDAG:
		orient(edges[g.cycle:], func(e edge) bool { return e.u > e.v })
	case g.flaws.directed && !directed:
		g.flip(edges[g.cycle:])
	case g.dag:
		g.orientByRank(edges, n)
	case g.layout.upward:
		orient(edges, func(edge) bool { return true })
	case !g.layout.rooted && !directed:
		g.flip(edges)
	}
	// While children still come in order, half of these look-ups are sequential.
	for i, e := range edges {
		edges[i] = edge{label[e.u], label[e.v]}
	}
	if !g.layout.inOrder {
		chance.Shuffle(&g.Rand, edges, m)
	}
	return edges, names, true
}

func (g *graph) needsTree() bool { return g.spanning || g.acyclic || g.shape.ofGraph() }
func (g *graph) isPlain() bool   { return g.degrees == nil && g.flaws == flaws{} }
func (g *graph) isUnique() bool  { return g.simple || g.simpleDirected }

func (g *graph) allowsLoops() bool { return !g.isUnique() && !g.dag && !g.bipartite && g.ordered == 0 }

// structure returns the edges before they get their labels, directions and order. If directed, u v and v u are different pairs.
func (g *graph) structure(edges []edge, sizes [2]int, m int, directed bool) ([]edge, bool) {
	n := sizes[0] + sizes[1]
	if g.sides, g.cycle = [2][]int32{}, 0; sizes[1] == 0 {
		g.cycle = g.chooseCycle(n, m, directed)
	}
	needsTree := g.needsTree() || g.cycle > 0 && g.bipartite
	if needsTree && sizes[1] == 0 {
		edges = g.tree(edges, n)
	} else if g.cycle > 0 {
		edges = g.tree(edges, g.cycle)
	}
	if g.bipartite && m > 0 {
		if n < 2 {
			return nil, false
		}
		edges = g.colour(edges, sizes, m, needsTree)
	}
	if edges = g.closeCycle(edges); len(edges) > m {
		if !g.shape.ofGraph() {
			chance.Shuffle(&g.Rand, edges[g.cycle:], m-g.cycle)
		}
		edges = edges[:m]
	}
	if directed && !g.layout.rooted {
		g.flip(edges[g.cycle:])
	}
	if g.degrees != nil && m > 0 {
		return g.meetDegrees(edges, n, m, directed)
	}
	return g.addEdges(edges, n, m, directed)
}

func (e edge) key(directed bool) uint64 {
	if !directed {
		e = edge{min(e.u, e.v), max(e.u, e.v)}
	}
	return uint64(e.u)<<32 | uint64(e.v)
}

func orient(edges []edge, backwards func(edge) bool) {
	for i, e := range edges {
		if backwards(e) {
			edges[i] = edge{e.v, e.u}
		}
	}
}

// flip turns each edge round on the toss of a coin.
func (g *graph) flip(edges []edge) {
	var coins uint64
	for i := range edges {
		if i%32 == 0 {
			coins = g.Below(1 << min(32, len(edges)-i))
		}
		e := &edges[i]
		both := (e.u ^ e.v) & -int32(coins&1)
		e.u, e.v, coins = e.u^both, e.v^both, coins>>1
	}
}

func (g *graph) orientByRank(edges []edge, n int) {
	if g.layout.rooted || g.shape.ofGraph() || !g.OneIn(2) {
		orient(edges, func(e edge) bool { return e.u > e.v != g.layout.upward })
		return
	}
	rank := g.Permutation(n)
	orient(edges, func(e edge) bool { return rank[e.u] > rank[e.v] })
}

// tree appends the edges of a tree on n vertices, each from parent to child.
func (g *graph) tree(edges []edge, n int) []edge {
	style, reach, spine := g.Intn(6), 2<<g.Intn(5), (n+1)/2
	room := g.newRoom(n)
	for child := 1; child < n; child++ {
		var parent int
		switch {
		case g.shape == Path, child < g.cycle, (g.shape == Caterpillar || g.shape == Broom) && child < spine:
			parent = child - 1
		case g.shape == Star:
		case g.shape == Binary:
			parent = (child - 1) / 2
		case g.shape == Caterpillar:
			parent = g.Index(spine)
		case g.shape == Broom:
			parent = spine - 1
		case g.shape == Deep:
			parent = child - 1 - g.Index(min(child, 3))
		case style == 3: // shallow
			parent = g.Index(child)
		case style == 4: // deep
			parent = child - 1 - g.Index(min(child, reach))
		case style == 5: // a few hubs: an end of an earlier edge
			end := g.Index(2*child - 1)
			if parent = end / 2; end%2 == 1 {
				parent = int(edges[end/2].u)
			}
		default: // Aldous's construction: once relabelled, every tree is as likely
			parent = min(child-1, g.Index(n))
		}
		if room != nil {
			parent = room.adopt(parent, child)
		}
		edges = append(edges, edge{int32(parent), int32(child)})
	}
	return edges
}

// colour splits the vertices into two sides that have room for m edges. It
// keeps the tree if its own sides will do, and else builds one across new sides.
func (g *graph) colour(tree []edge, sizes [2]int, m int, needsTree bool) []edge {
	n := sizes[0] + sizes[1]
	g.side = make([]bool, n)
	roomy := func(second int) bool {
		room := int64(second) * int64(n-second)
		if g.simpleDirected && !g.simple && !g.dag && g.ordered == 0 {
			room *= 2
		}
		if g.degrees != nil && !g.degrees.fitSides(min(second, n-second), max(second, n-second), m) {
			return false
		}
		return room >= int64(m) || room > 0 && !g.simple && !g.simpleDirected
	}
	second := 0
	for _, e := range tree {
		if g.side[e.v] = !g.side[e.u]; g.side[e.v] {
			second++
		}
	}
	rebuild := len(tree) == 0 || !roomy(second)
	if rebuild {
		if second = sizes[1]; second == 0 {
			least := 1
			for least < n/2 && !roomy(least) {
				least++
			}
			second = least + g.Intn(n-2*least+1)
		}
		for i := range g.side {
			g.side[i] = i >= 1 && i <= second
		}
		chance.Shuffle(&g.Rand, g.side[2:], n)
		if tree = tree[:0]; g.degrees != nil && needsTree {
			for i := range g.side {
				g.side[i] = i < 2*min(second, n-second) && i%2 == 1 || i >= 2*(n-second)
			}
			tree, needsTree = g.treeAcross(tree), false
		}
	}
	for v, side := range g.side {
		own, other := &g.sides[0], g.sides[1]
		if side {
			own, other = &g.sides[1], g.sides[0]
		}
		if *own = append(*own, int32(v)); rebuild && needsTree && v > 0 {
			tree = append(tree, edge{other[g.Intn(len(other))], int32(v)})
		}
	}
	return tree
}

// addEdges brings the edges up to m.
func (g *graph) addEdges(edges []edge, n, m int, directed bool) ([]edge, bool) {
	if len(edges) == m {
		return edges, true
	}
	unique, loops := g.isUnique(), g.allowsLoops()
	room := int64(n) * int64(n-1) / 2
	if g.bipartite {
		room = int64(len(g.sides[0])) * int64(len(g.sides[1]))
	}
	if directed {
		room *= 2
	}
	if g.acyclic || unique && room < int64(m) || room == 0 && !loops {
		return nil, false
	}
	next := func() edge { return g.pair(n, loops, directed) }
	if g.shape == Deep && !g.bipartite && n > 1 {
		next = func() edge { return g.nearPair(n, min(3*m/n+2, n-1), directed) }
	}
	if !unique {
		for len(edges) < m {
			edges = append(edges, next())
		}
		return edges, true
	}
	if room <= 3*int64(m) || g.Source != nil && room < 1<<12 {
		used := newKeySet(len(edges))
		for _, e := range edges {
			used.add(e.key(directed))
		}
		free := make([]edge, 0, room)
		g.eachPair(n, directed, func(e edge) {
			if !used.has(e.key(directed)) {
				free = append(free, e)
			}
		})
		chance.Shuffle(&g.Rand, free, m-len(edges))
		return append(edges, free[:m-len(edges)]...), true
	}
	seen := newKeySet(m)
	var batchKeys [256]uint64
	// keepNew drops the edges that have been seen, from a batch whose cache misses it lets overlap.
	keepNew := func(batch []edge) int {
		keys, kept := batchKeys[:len(batch)], 0
		for i, e := range batch {
			keys[i] = e.key(directed)
		}
		seen.fetch(keys)
		for i, e := range batch {
			if batch[kept] = e; seen.add(keys[i]) {
				kept++
			}
		}
		return kept
	}
	for batch := range slices.Chunk(edges, len(batchKeys)) {
		keepNew(batch)
	}
	if g.Source != nil {
		// A source that repeats itself would never find a new pair.
		g.random = new(seeded(g.Below(1<<32), 0))
	}
	for len(edges) < m {
		start := len(edges)
		for len(edges) < min(m, start+len(batchKeys)) {
			edges = append(edges, next())
		}
		edges = edges[:start+keepNew(edges[start:])]
	}
	return edges, true
}

func (g *graph) pair(n int, loops, directed bool) edge {
	if g.bipartite {
		e := edge{g.sides[0][g.Intn(len(g.sides[0]))], g.sides[1][g.Intn(len(g.sides[1]))]}
		if directed && g.OneIn(2) {
			return edge{e.v, e.u}
		}
		return e
	}
	u := g.Index(n)
	if loops {
		return edge{int32(u), int32(g.Intn(n))}
	}
	v := g.Index(n - 1)
	if v >= u {
		v++
	}
	return edge{int32(u), int32(v)}
}

// nearPair joins vertices at most so far apart. Such edges leave a graph deep, with a vast number of routes through it.
func (g *graph) nearPair(n, farthest int, directed bool) edge {
	distance := 1 + g.Intn(farthest)
	u := g.Index(n - distance)
	if directed && g.OneIn(2) {
		return edge{int32(u + distance), int32(u)}
	}
	return edge{int32(u), int32(u + distance)}
}

func (g *graph) eachPair(n int, directed bool, visit func(edge)) {
	both := func(u, v int32) {
		if visit(edge{u, v}); directed {
			visit(edge{v, u})
		}
	}
	for _, u := range g.sides[0] {
		for _, v := range g.sides[1] {
			both(u, v)
		}
	}
	for v := int32(0); !g.bipartite && v < int32(n); v++ {
		for u := range v {
			both(u, v)
		}
	}
}

// label numbers the vertices at random, in the order of their labels. If the
// labels are not simply those numbers above the first, it lists them too.
func (g *graph) label(n int, sizes [2]int) (place []int32, names []int64) {
	if sizes[1] > 0 {
		place = make([]int32, n)
		for k, vertices := range g.sides {
			for i, offset := range g.distinct(g.ctx, g.labels[k].count, len(vertices))[:len(vertices)] {
				place[vertices[i]], names = int32(len(names)), append(names, g.labels[k].first+offset)
			}
		}
		return place, names
	}
	if len(g.order) != n {
		g.order = hugepage.Make[int32](n)
	}
	place = g.order
	g.Permute(place)
	if g.layout.plainLabels {
		if slices.Sort(place); g.layout.descending {
			slices.Reverse(place)
		}
	} else if g.layout.firstToLast || g.layout.rooted && g.OneIn(2) {
		if place[slices.Index(place, 0)], place[0] = place[0], 0; g.layout.firstToLast {
			place[slices.Index(place, int32(n-1))], place[n-1] = place[n-1], int32(n-1)
		}
	}
	if g.labels[0].count > int64(n) {
		names = g.distinct(g.ctx, g.labels[0].count, n)[:n]
		sortRanks(names)
		for i := range names {
			names[i] += g.labels[0].first
		}
	}
	return place, names
}
