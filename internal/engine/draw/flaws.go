package draw

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// A negated predicate is met by planting what breaks it: a cycle, a cut, or a repeat. Chance would give either none or
// very many, and the input with just one is the better test.

// flaws is what the negated predicates of a graph ask for.
type flaws struct {
	shortestCycle          int // 0 if none is needed
	odd, directed, inParts bool
}

// chooseCycle returns the length of the cycle to plant, or 0.
func (g *graph) chooseCycle(n, m int, directed bool) int {
	least, step := g.flaws.shortestCycle, 1
	if least == 0 {
		return 0
	}
	if g.isUnique() && !directed {
		least = max(least, 3)
	} else if !g.allowsLoops() {
		least = max(least, 2)
	}
	if g.flaws.odd {
		least, step = least|1, 2
	} else if g.bipartite {
		least, step = least+least%2, 2
	}
	if least > min(n, m) {
		return 0
	}
	return least + step*g.anySize(0, (min(n, m)-least)/step)
}

// closeCycle makes the first edges a cycle, if the tree still begins with the path for it.
func (g *graph) closeCycle(tree []edge) []edge {
	for child := 1; child < g.cycle; child++ {
		if child > len(tree) || tree[child-1] != (edge{int32(child - 1), int32(child)}) {
			g.cycle = 0
		}
	}
	if g.cycle == 0 {
		return tree
	}
	return slices.Insert(tree, g.cycle-1, edge{int32(g.cycle - 1), 0})
}

// capacity returns the most edges that g can have on n vertices.
func (g *graph) capacity(vertices int, directed bool) int {
	n, most := int64(vertices), int64(math.MaxInt32)
	switch {
	case g.acyclic || n == 1 && !g.allowsLoops():
		most = n - 1
	case g.isUnique():
		if most = n * (n - 1) / 2; g.bipartite {
			most = n * n / 4
		}
		if directed {
			most *= 2
		}
	}
	if g.degrees != nil {
		most = min(most, n*int64(g.degrees.allowed.most())/2)
	}
	return int(min(most, math.MaxInt32))
}

// twoParts is structure for a graph that is not connected. Often each part is.
func (g *graph) twoParts(edges []edge, n, m int, directed bool) ([]edge, bool) {
	sizes := menuOf(bounds.AtLeast(one), n/2, func(size int64) bool {
		return m-g.capacity(int(size), directed) <= g.capacity(n-int(size), directed)
	})
	if sizes == nil {
		return nil, false
	}
	small := int(sizes[g.anySize(0, len(sizes)-1)])
	share := int(int64(m) * int64(small) / int64(n))
	share = max(m-g.capacity(n-small, directed), min(share, g.capacity(small, directed)))
	// The larger part comes first, and has the cycle if there is one.
	for k, size := range [...][2]int{{n - small, m - share}, {small, share}} {
		part := *g
		if part.flaws.inParts = false; k > 0 {
			part.flaws = flaws{}
		}
		part.spanning = size[1] >= size[0]-1+min(part.flaws.shortestCycle, 1) && !g.OneIn(4)
		own, ok := part.structure(nil, [2]int{size[0]}, size[1], directed)
		if !ok {
			return nil, false
		}
		for _, e := range own {
			edges = append(edges, edge{e.u + int32(k*(n-small)), e.v + int32(k*(n-small))})
		}
		g.cycle = max(g.cycle, part.cycle)
	}
	return edges, true
}

// planRepeat plans the rows of a negated distinct: any, or different ones, of which one is then copied to another place.
func (r *run) planRepeat(p *passes, t *bounds.Tally) {
	f, rows := t.Feeds[0], r.plannedRows(p, t)
	if len(t.Feeds) > 1 || rows < 2 {
		return
	}
	stocks := r.stocksOf(p, f.Args)
	if stocks == nil {
		return
	}
	columns := r.drawStocks(stocks, rows)
	if first := &stocks[0]; !r.shapeOf(first.site).repeats() && r.OneIn(2) {
		copy(columns[0], r.shapedDeck(first.site, &first.domain, rows))
		chance.Shuffle(&r.Rand, columns[0], rows)
		r.arrange(first.site, columns[0])
	}
	// Under a condition, only the first rows are sure to be dealt.
	if f.Cond != nil {
		rows = max(2, min(rows, int(r.box.Range(t.Total).Lo.Clamp64())))
	}
	from, to := r.notablePlace(rows), r.notablePlace(rows-1)
	if to >= from {
		to++
	}
	for _, ranks := range columns {
		ranks[to] = ranks[from]
	}
	r.supplyStocks(stocks, columns, f.Cond)
}
