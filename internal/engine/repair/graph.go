package repair

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A graph keeps the components of a predicate's edges. To add or remove an edge costs about the smaller of the
// parts that it joins, or the way round its cycle. That is far more than a formula, so rows
// go stale, and are looked at only for a move that is otherwise good.
type graph struct {
	*aggregate
	stale  []*row
	demand demand

	neighbours [][]int32
	component  []int32 // by vertex; one of its vertices
	sizes      []int32 // by component
	edges      int
	components int
	// spare are edges that a spanning forest did without, and lone has a vertex of each component, when they were listed.
	spare    []*row
	lone     []int32
	listedAt int64

	seen   []int64
	search int64
	queues [2][]int32
}

// watchGraphs makes demands of the predicates that are about a graph as a whole.
func (s *sheet) watchGraphs() {
	for _, g := range s.graphs {
		vertices := g.to.n.Sub(g.from.n).Add(one).Clamp64()
		if vertices < 1 || vertices > MostTerms {
			continue
		}
		g.neighbours, g.component, g.sizes = make([][]int32, vertices), make([]int32, vertices), make([]int32, vertices)
		g.seen, g.components, g.demand.graph = make([]int64, vertices), int(vertices), g
		for v := range g.component {
			g.component[v], g.sizes[v] = int32(v), 1
		}
		if g.settle(s); g.Has(builtin.NoOddCycles | builtin.NoDirectedCycles) {
			g.requireLevels(s)
			g.neighbours = nil
		}
	}
	s.graphs = slices.DeleteFunc(s.graphs, func(g *graph) bool { return g.neighbours == nil })
}

// costOfAFault is so low that no move breaks a formula for the graph's sake, since each later try to mend that would
// cost a search of the graph.
const costOfAFault = nearest / 8

// settle brings the graph and its cost up to date.
func (g *graph) settle(s *sheet) {
	for _, w := range g.stale {
		was, wasEdge := w.ends, w.isEdge
		w.isStale, w.isEdge = false, w.exists()
		for k, arg := range w.term.args {
			v, fits := arg.n.Sub(g.from.n).Int64()
			w.ends[k], w.isEdge = int32(v), w.isEdge && fits && v >= 0 && v < int64(len(g.component))
		}
		if w.ends == was && w.isEdge == wasEdge {
			continue
		}
		if wasEdge {
			g.cut(s, was[0], was[1])
		}
		if w.isEdge {
			g.link(s, w.ends[0], w.ends[1])
		}
	}
	g.stale = g.stale[:0]
	faults := 0
	if g.Has(builtin.Spanning) {
		faults += g.components - 1
	}
	if g.Has(builtin.NoCycles) {
		faults += g.edges - len(g.component) + g.components
	}
	s.charge(&g.demand, int64(faults)*costOfAFault)
}

func (g *graph) link(s *sheet, u, v int32) {
	if g.sizes[g.component[u]] > g.sizes[g.component[v]] {
		u, v = v, u
	}
	if from, to := g.component[u], g.component[v]; from != to {
		g.sizes[to], g.components = g.sizes[to]+g.sizes[from], g.components-1
		g.relabel(s, u, to)
	}
	g.neighbours[u] = append(g.neighbours[u], v)
	g.neighbours[v] = append(g.neighbours[v], u)
	g.edges++
}

func (g *graph) cut(s *sheet, u, v int32) {
	for _, ends := range [...][2]int32{{u, v}, {v, u}} {
		list := g.neighbours[ends[0]]
		list[slices.Index(list, ends[1])] = list[len(list)-1]
		g.neighbours[ends[0]] = list[:len(list)-1]
	}
	g.edges--
	part := g.smallerPart(s, u, v)
	if part == nil {
		return
	}
	// Each part must be named by a vertex of its own.
	old, rest := g.component[u], u+v-part[0]
	left := g.sizes[old] - int32(len(part))
	if g.seen[old] == g.seen[part[0]] {
		g.sizes[old], g.sizes[rest] = int32(len(part)), left
		g.relabel(s, rest, rest)
	} else {
		g.sizes[old], g.sizes[part[0]] = left, int32(len(part))
		g.relabel(s, part[0], part[0])
	}
	g.components++
}

// smallerPart searches from both vertices in turn. It returns all that one of them reaches, itself first, or nil if they meet.
func (g *graph) smallerPart(s *sheet, u, v int32) []int32 {
	if u == v {
		return nil
	}
	g.search += 2
	g.queues[0], g.queues[1] = append(g.queues[0][:0], u), append(g.queues[1][:0], v)
	g.seen[u], g.seen[v] = g.search, g.search+1
	for k := 0; ; k++ {
		side, mark := k%2, g.search+int64(k%2)
		if s.work++; k/2 == len(g.queues[side]) {
			return g.queues[side]
		}
		for _, next := range g.neighbours[g.queues[side][k/2]] {
			if g.seen[next] == mark^1 {
				return nil
			} else if g.seen[next] != mark {
				g.seen[next], g.queues[side] = mark, append(g.queues[side], next)
			}
		}
	}
}

func (g *graph) relabel(s *sheet, v, component int32) {
	queue := append(g.queues[0][:0], v)
	g.component[v] = component
	for k := 0; k < len(queue); k++ {
		for _, next := range g.neighbours[queue[k]] {
			if g.component[next] != component {
				g.component[next], queue = component, append(queue, next)
			}
		}
	}
	g.queues[0], s.work = queue, s.work+int64(len(queue))
}

// list finds spare edges and lone vertices, if enough work has gone by to pay for it.
func (g *graph) list(s *search) {
	size := int64(len(g.rows) + len(g.component))
	if g.lone != nil && s.work < g.listedAt+4*size {
		return
	}
	g.spare, g.lone, g.listedAt, s.work = g.spare[:0], g.lone[:0], s.work, s.work+size
	parent := make([]int32, len(g.component))
	for v := range parent {
		if parent[v] = int32(v); g.component[v] == int32(v) {
			g.lone = append(g.lone, int32(v))
		}
	}
	root := func(v int32) int32 {
		for ; parent[v] != v; v = parent[v] {
			parent[v] = parent[parent[v]]
		}
		return v
	}
	for _, k := range s.Permutation(len(g.rows)) {
		if w := g.rows[k].row; !w.isEdge || root(w.ends[0]) == root(w.ends[1]) {
			g.spare = append(g.spare, w)
		} else {
			parent[root(w.ends[0])] = root(w.ends[1])
		}
	}
}

// rewire moves an end of an edge that the graph can do without, to a vertex that is likely in another component.
func (s *search) rewire(g *graph) {
	if len(g.rows) == 0 {
		return
	}
	g.list(s)
	w := g.rows[s.Intn(len(g.rows))].row
	if len(g.spare) > 0 {
		w = g.spare[s.Intn(len(g.spare))]
	}
	c, _ := s.culprit(&w.term)
	if c == nil {
		return
	}
	v := int64(s.Intn(len(g.component)))
	if s.OneIn(2) {
		v = int64(g.lone[s.Intn(len(g.lone))])
	}
	if !slices.Contains(w.term.args, &c.term) || s.OneIn(4) {
		s.guess(c)
	} else {
		s.change(c, v+g.from.n.Clamp64())
	}
}

// requireLevels gives each vertex a colour, or a place in an order, that suits most edges, and demands that it suit all.
func (g *graph) requireLevels(s *sheet) {
	levels, op := g.colours(), program.OpNe
	if g.Has(builtin.NoDirectedCycles) {
		levels, op = g.places(), program.OpLt
	}
	level := &builtin.Builtin{OfNumber: func(x num.Num) (num.Num, error) {
		if v, fits := x.Sub(g.from.n).Int64(); fits && v >= 0 && v < int64(len(levels)) {
			return num.Int(int64(levels[v])), nil
		}
		return x, num.ErrUndefined
	}}
	for _, w := range g.rows {
		s.require(s.compare(op,
			s.newTerm(term{kind: call, function: level, args: w.args[:1]}), s.newTerm(term{kind: call, function: level, args: w.args[1:]})))
	}
}

// colours alternate along a spanning forest.
func (g *graph) colours() []int32 {
	colours := make([]int32, len(g.neighbours))
	var paint func(v, colour int32)
	paint = func(v, colour int32) {
		if colours[v] == 0 {
			colours[v] = colour
			for _, next := range g.neighbours[v] {
				paint(next, 3-colour)
			}
		}
	}
	for v := range colours {
		paint(int32(v), 1+int32(v%2))
	}
	return colours
}

// places are a topological order, but for the edges that close a cycle in a depth-first search.
func (g *graph) places() []int32 {
	before := make([][]int32, len(g.neighbours))
	for _, t := range g.rows {
		if w := t.row; w.isEdge {
			before[w.ends[1]] = append(before[w.ends[1]], w.ends[0])
		}
	}
	places, count := make([]int32, len(before)), int32(0)
	var place func(v int32)
	place = func(v int32) {
		if places[v] == 0 {
			places[v] = -1
			for _, earlier := range before[v] {
				place(earlier)
			}
			count++
			places[v] = count
		}
	}
	for v := range places {
		place(int32(v))
	}
	return places
}
