package edit

import (
	"iter"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Relabelling says what becomes of the labels of things that are cut out. Whether
// a value at most n names one of n things or is just a number, the grammar does not say.
type Relabelling uint8

// The ways.
const (
	MergeLabels Relabelling = iota // they become a neighbour's, which contracts a graph's edges
	DropLabels                     // the rows that have them go
	KeepLabels                     // all labels stay, as far as they fit
	PackLabels                     // all labels keep their order, with no gaps between them
)

func (seq Sequence) isCount() bool { return seq.v != nil && seq.v.Type != program.String }

// Cut deletes count elements, which have tail more after them, from all that seq sizes. It repairs the draft.
func (d *Draft) Cut(seq Sequence, count, tail int64, how Relabelling) {
	length := d.Length(seq.Part)
	d.resize = resize{count: count, tail: tail}
	d.Pin(seq.Part)
	if !seq.isCount() {
		d.remove(seq.Part, int(length-tail-count), int(length-tail))
		d.Repair()
		return
	}
	if d.of(seq.v).sharers != nil && how == MergeLabels {
		d.packSharers(seq, gap{length - tail - count + 1, count})
	} else if how < KeepLabels {
		d.relabel(seq, gap{length - tail - count + 1, count}, how)
	}
	d.SetNumber(seq.Part, d.Num(seq.Part).Sub(num.Int(count)))
	if d.Repair(); d.Shrinking {
		d.rerank(seq, how)
	}
}

// A gap is the labels that a cut takes out: from first, count of them.
type gap struct{ first, count int64 }

// of returns the gap as a label with an offset sees it.
func (g gap) of(l label) gap { return gap{g.first + l.offset, g.count} }

func (g gap) has(label int64) bool { return g.first <= label && label < g.first+g.count }

// close returns the label after the cut; one inside it becomes the one before.
func (g gap) close(label int64) int64 {
	if label < g.first {
		return label
	}
	return max(label-g.count, g.first-1)
}

// eachLabel visits the values that name what seq counts.
func (d *Draft) eachLabel(seq Sequence, visit func(Part, Row, label)) {
	if !seq.isCount() || !d.of(seq.v).HasLabels() {
		return
	}
	f := d.of(seq.v)
	for p, r := range d.In(seq.frame) {
		if l, ok := f.labelOf(p.v); ok {
			visit(p, r, l)
		}
	}
}

func (d *Draft) relabel(seq Sequence, cut gap, how Relabelling) {
	var merged unions
	dropped, g := rowSet{}, d.of(seq.v).graph
	contracts := how == MergeLabels && g != nil
	if how == DropLabels && g != nil && g.v != nil && g.hasDegrees && g.traits&builtin.Spanning != 0 {
		d.peel(seq, cut)
	}
	if f := d.of(seq.v); how == DropLabels && f.HasGroups() && !f.HasLabels() {
		d.gather(seq, cut)
	}
	if contracts {
		l, _ := d.of(seq.v).labelOf(g.u)
		merged = contract(d.edges(seq), cut.of(l))
	}
	renamed := func(old int64, l label) num.Num {
		return num.Max(num.Int(cut.of(l).close(merged.find(old))), d.of(l.v).Lo)
	}
	if contracts && g.v != nil {
		l, _ := d.of(seq.v).labelOf(g.u)
		dropRedundant(d.edges(seq), g, dropped, func(old int64) int64 { return renamed(old, l).Clamp64() })
	}
	d.eachLabel(seq, func(p Part, r Row, l label) {
		old := d.Num(p).Clamp64()
		switch {
		case d.of(l.v).permutes && how == MergeLabels:
			return // its rows go by their place, and the gaps are closed afterwards
		case cut.of(l).has(old) && how == DropLabels && r.InLoop():
			dropped.add(r)
		}
		d.SetNumber(p, renamed(old, l))
	})
	d.dropAll(dropped)
}

// packSharers closes the gaps that the rows of a cut will leave in a permutation of several columns.
func (d *Draft) packSharers(seq Sequence, cut gap) {
	d.Pack(func(yield func(Part) bool) {
		for p, r := range d.In(seq.frame) {
			if !slices.Contains(d.of(seq.v).sharers, p.v) {
				continue
			}
			var count *program.Var
			if loop := d.of(p.v).loop; loop != nil && r.InLoop() {
				count, _ = shifted(loop.To)
			}
			if (count != seq.v || !cut.has(int64(r.Pass+1))) && !yield(p) {
				return
			}
		}
	})
}

// rerank closes the gaps between the values of a permutation, or of all labels.
func (d *Draft) rerank(seq Sequence, how Relabelling) {
	for _, l := range d.of(seq.v).labels {
		if d.of(l.v).permutes {
			d.Pack(d.Column(seq.frame, l.v))
		}
	}
	if how != PackLabels {
		return
	}
	d.Pack(func(yield func(Part) bool) {
		for p := range d.In(seq.frame) {
			if _, ok := d.of(seq.v).labelOf(p.v); ok && !d.of(p.v).permutes && !yield(p) {
				return
			}
		}
	})
}

// An edge is a row of a graph. In a list of parents it has no second value, and v is its index.
type edge struct {
	Row
	first, second Part
	u, v          int64
}

// edges lists those of the graph whose vertices seq counts.
func (d *Draft) edges(seq Sequence) iter.Seq[edge] {
	g := d.of(seq.v).graph
	return func(yield func(edge) bool) {
		var open edge
		for p, r := range d.In(seq.frame) {
			if p.v == nil || p.v != g.u && p.v != g.v || !r.InLoop() {
				continue
			}
			if open.Row != r {
				open = edge{Row: r, v: d.indexOf(r)}
			}
			if p.v == g.u {
				open.first, open.u = p, d.Num(p).Clamp64()
			} else {
				open.second, open.v = p, d.Num(p).Clamp64()
			}
			if open.first.item != nil && (open.second.item != nil || g.v == nil) && !yield(open) {
				return
			}
		}
	}
}

// indexOf returns the index of a pass. It takes a loop that does not start at a constant to start at 1.
func (t *tree) indexOf(r Row) int64 {
	first, loop := int64(1), r.Loop.loop
	if !loop.Open && loop.From.Op == program.OpNumber {
		first = loop.From.Num.Clamp64()
	}
	if loop.Down {
		return first + int64(t.Passes(r.Loop)-1-r.Pass)
	}
	return first + int64(r.Pass)
}

// unions maps a vertex that is cut out to one that it is merged into.
type unions map[int64]int64

func (u unions) find(vertex int64) int64 {
	root := vertex
	for next, ok := u[root]; ok; next, ok = u[root] {
		root = next
	}
	for vertex != root {
		vertex, u[vertex] = u[vertex], root
	}
	return root
}

// contract merges each vertex that is cut out into a neighbour; in a list of parents, into its parent.
func contract(edges iter.Seq[edge], cut gap) unions {
	merged := unions{}
	for e := range edges {
		switch u, v := merged.find(e.u), merged.find(e.v); {
		case u == v:
		case cut.has(v):
			merged[v] = u
		case cut.has(u) && e.second.item != nil:
			merged[u] = v
		}
	}
	return merged
}

// dropRedundant notes the edges that renaming makes loops, or repeats where none may be.
func dropRedundant(edges iter.Seq[edge], g *graph, dropped rowSet, renamed func(int64) int64) {
	const tree = builtin.NoCycles | builtin.Spanning // whose contraction repeats no edge
	unique := g.traits&(builtin.SimpleEdges|builtin.SimpleArcs|builtin.NoCycles) != 0 && g.traits&tree != tree
	seen := map[[2]int64]struct{}{}
	for e := range edges {
		ends := [2]int64{renamed(e.u), renamed(e.v)}
		if g.traits&builtin.SimpleArcs == 0 && ends[0] > ends[1] {
			ends[0], ends[1] = ends[1], ends[0]
		}
		if _, repeated := seen[ends]; repeated || ends[0] == ends[1] && e.u != e.v {
			dropped.add(e.Row)
		} else if unique {
			seen[ends] = struct{}{}
		}
	}
}

// Renumber swaps two things that a count numbers: their labels, and their rows in
// the loops that it sizes. Each is given by how many come after it.
func (d *Draft) Renumber(seq Sequence, tailA, tailB int64) {
	length := d.Length(seq.Part)
	d.swapThings(seq, map[int64]int64{length - tailA: length - tailB, length - tailB: length - tailA})
}

// swapThings is Renumber for any number of pairs, which swaps has both ways round, counting from 1.
func (d *Draft) swapThings(seq Sequence, swaps map[int64]int64) {
	length := d.Length(seq.Part)
	d.eachLabel(seq, func(p Part, _ Row, l label) {
		if other, ok := swaps[d.Num(p).Clamp64()-l.offset]; ok {
			d.SetNumber(p, num.Int(other+l.offset))
		}
	})
	for p := range d.In(seq.frame) {
		if p.kind != loopItem {
			continue
		}
		if v, _ := shifted(p.loop.To); v != seq.v {
			continue
		}
		last := int64(d.Passes(p) - 1)
		for a, b := range swaps {
			switch tailA, tailB := length-a, length-b; {
			case a > b || tailA > last:
			case p.loop.Down:
				d.SwapPasses(p, int(tailA), int(tailB))
			default:
				d.SwapPasses(p, int(last-tailA), int(last-tailB))
			}
		}
	}
}
