package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// canBuild reports whether the edges of t are two plain columns, or a parent list.
func canBuild(t *bounds.Tally) bool {
	if len(t.Feeds) != 1 {
		return false
	}
	f := t.Feeds[0]
	plain := func(arg bounds.Arg) bool {
		return arg.Site != nil && arg.Site.Kind == bounds.Number && canTable(arg.Site) && arg.Site.Scale == one
	}
	u, v := f.Args[0], f.Args[1]
	if plain(u) && plain(v) {
		return u.Site != v.Site
	}
	isTree := t.Has(builtin.NoCycles|builtin.Spanning) || t.Tables != nil && f.Ordered() != 0
	return isTree && f.Cond == nil && (plain(u) && v.Index || plain(v) && u.Index)
}

// planGraph builds the edges that the predicates of t ask for.
func (r *run) planGraph(p *passes, t *bounds.Tally) {
	if t.Direction != 0 {
		r.box.Try(p.Body.Parent, t.Direction, bounds.Point(num.Int(int64(1-2*r.Intn(2)))))
	}
	from, knownFrom := r.box.Known(t.From)
	to, knownTo := r.box.Known(t.To)
	vertices, fits := to.Sub(from).Add(one).Int64()
	first, alsoFits := from.Int64()
	if !canBuild(t) || !knownFrom || !knownTo || !fits || !alsoFits || vertices < 1 || vertices > maxRank {
		return
	}
	f := t.Feeds[0]
	g := graph{
		ctx: r.ctx, random: &r.random, labels: [2]labelRange{{first, vertices}}, ordered: f.Ordered(), shape: r.shapeOfEdges(f),
		trustsChance: r.version.trustsChance,
		spanning:     t.Has(builtin.Spanning), acyclic: t.Has(builtin.NoCycles),
		bipartite: t.Has(builtin.NoOddCycles), dag: t.Has(builtin.NoDirectedCycles),
		simple: t.Has(builtin.SimpleEdges), simpleDirected: t.Has(builtin.SimpleArcs),
	}
	rows := r.plannedRows(p, t)
	g.flaws = flaws{odd: t.Denies(builtin.NoOddCycles), directed: t.Denies(builtin.NoDirectedCycles), inParts: t.Denies(builtin.Spanning)}
	if t.Denies(builtin.NoCycles | builtin.NoOddCycles | builtin.NoDirectedCycles) {
		g.flaws.shortestCycle = t.ShortestCycle()
	}
	if g.degrees = r.degreesOf(t, vertices, rows); g.degrees != nil && g.acyclic {
		g.bipartite = false // as any forest is
	}
	if f.Args[0].Index || f.Args[1].Index {
		r.planParents(p, f, &g)
		return
	}
	if g.spanning && !r.hasRoomForDifferent(int(min(vertices-1, maxPasses))) {
		return
	}
	var sides [2]bounds.Interval
	for k, arg := range f.Args {
		sides[k] = r.box.Range(arg.Site.Q).Add(bounds.Point(num.Int(arg.Offset)))
		if p.distinctOn(arg.Site) && g.acyclic {
			g.layout = rootedLayouts[1-k]
		}
	}
	needsRoot := g.layout.rooted
	if sides[0].Meet(sides[1]).IsEmpty() && sides[0].IsFinite() && sides[1].IsFinite() {
		for k, side := range sides {
			g.labels[k] = labelRange{side.Lo.Clamp64(), side.Hi.Sub(side.Lo).Clamp64() + 1}
		}
		g.bipartite = true
	}
	if most, isLimited := r.mostEnds(p, t, rows); isLimited && g.dag && g.isPlain() && !g.acyclic && !g.bipartite && g.ordered == 0 {
		g.mostEnds = most
	}
	if g.layout == (layout{}) {
		g.layout = r.strategy.layout(p.try)
	}
	g.layout.firstToLast = g.dag && g.shape.ofGraph() && r.version.labelsFromRoot
	// The order of the ends then holds between each parent and its child, so that no edge has to be turned.
	if (needsRoot && r.version.labelsFromRoot || g.layout.firstToLast) && g.ordered != 0 {
		g.layout.plainLabels, g.layout.descending = true, g.layout.upward == (g.ordered > 0)
	}
	edges, names, ok := g.build(rows, nil)
	if !ok {
		return
	}
	var columns []*column
	for k, arg := range f.Args {
		unpack := func(dst []int64, from int) { ends(dst, edges[from:], k == 1, names, first, arg.Offset) }
		c := r.supplyPacked(len(edges), unpack, arg.Site)
		c.cond, c.flips = f.Cond, !g.dag && !g.flaws.directed && f.Args[0].Offset == f.Args[1].Offset
		c.redraw = func() bool {
			if c.Values, c.Unpack = nil, unpack; k == 0 {
				edges, names, ok = g.build(rows, edges)
			}
			return ok
		}
		columns = append(columns, c)
	}
	join(columns...)
	// Each vertex but the first is joined to an earlier one, and a set has kept
	// further edges apart. Neither depends on the order or the direction of the rows.
	if !g.bipartite && !g.dag && (g.isPlain() || g.acyclic && g.spanning) && !g.simpleDirected && len(edges) == p.count && (!g.spanning || int64(p.count) >= vertices-1) {
		r.vouch(p, t, columns...)
	}
}

// ends unpacks the first or the second ends of the edges.
func ends(dst []int64, edges []edge, second bool, names []int64, first, offset int64) {
	if edges = edges[:len(dst)]; second {
		for i, e := range edges {
			dst[i] = first - offset + int64(e.v)
		}
	} else {
		for i, e := range edges {
			dst[i] = first - offset + int64(e.u)
		}
	}
	for i := 0; names != nil && i < len(dst); i++ {
		dst[i] = names[dst[i]-first+offset] - offset
	}
}

func (r *run) shapeOfEdges(f *bounds.Feed) Shape {
	for _, arg := range f.Args {
		if arg.Site != nil && r.shapeOf(arg.Site).ofGraph() {
			return r.shapeOf(arg.Site)
		}
	}
	return NoShape
}

var rootedLayouts = [2]layout{{rooted: true}, {rooted: true, upward: true}}

// plannedRows returns how many rows the loop is to give t, or the most that it can.
func (r *run) plannedRows(p *passes, t *bounds.Tally) int {
	rows := r.box.Range(t.Total).Hi
	if i := slices.IndexFunc(p.budgets, func(b budget) bool { return b.Tally == t && b.aim == exactly }); i >= 0 {
		rows = p.budgets[i].target
	}
	return int(min(rows.Clamp64(), max(int64(p.count), r.out.limit/4), maxPasses/4))
}

// planParents builds a tree in which every vertex but the root has a row, which names its parent.
func (r *run) planParents(p *passes, f *bounds.Feed, g *graph) {
	parent, child, towardsRoot := f.Args[0], f.Args[1], g.ordered
	if parent.Index {
		parent, child, towardsRoot = child, parent, -towardsRoot
	}
	labels := g.labels[0]
	lowest := min(p.index(0), p.index(p.count-1)) + child.Offset - labels.first
	if f.Region != p.Body || int64(p.count) != labels.count-1 || lowest != 0 && lowest != 1 {
		return
	}
	g.spanning, g.acyclic, g.bipartite, g.flaws = true, true, false, flaws{}
	n, down, shuffled := p.count+1, p.step < 0, towardsRoot == 0 && r.strategy.shufflesParents(p.try)
	label, parents, edges := hugepage.Make[int32](n), hugepage.Make[int64](n-1), hugepage.Make[edge](n-1)
	r.supplyDrawn(&domain{step: one}, func() []int64 {
		for i := range label {
			if label[i] = int32(i); lowest == 0 {
				label[i] = int32(n - 1 - i)
			}
		}
		if shuffled {
			chance.Shuffle(&r.Rand, label[1:], n)
		}
		tree, ok := g.structure(edges[:0], [2]int{n}, n-1, false)
		if !ok {
			return nil
		}
		for _, e := range tree {
			parents[int64(label[e.v])-lowest] = int64(label[e.u]) + labels.first - parent.Offset
		}
		if down {
			slices.Reverse(parents)
		}
		return parents
	}, parent.Site)
}
