package edit

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// extend adds some elements to a sequence, as d.resize says. For a count it moves
// the labels along, and leaves it to repair to stretch all that the count sizes.
// In a trial it only notes the lengths of loops and strings.
func (d *Draft) extend(seq Sequence, extra int64, t *trial) {
	have := d.Length(seq.Part)
	d.Pin(seq.Part)
	switch {
	case seq.isCount():
		d.SetNumber(seq.Part, d.Num(seq.Part).Add(num.Int(extra)))
	case t != nil:
		t.lengths[seq.at] = have + extra
		return
	default:
		d.setLength(seq.Part, have+extra)
		return
	}
	if d.of(seq.v).graph != nil {
		d.addVertices(seq, have, extra, t)
		return
	}
	if have == 0 || have > mostBytes || have+extra > int64(maxInt) {
		return
	}
	s := d.resize.stretch(int(have), int(have+extra))
	d.eachLabel(seq, func(p Part, _ Row, l label) {
		old := d.Num(p).Clamp64() - l.offset - 1
		switch {
		case old < 0 || old >= have || d.of(l.v).permutes:
		case l.starts || d.of(l.v).distinct:
			d.SetNumber(p, num.Int(int64(s.first(int(old)))+l.offset+1))
		default:
			d.SetNumber(p, num.Int(int64(s.last(int(old)))+l.offset+1))
		}
	})
}

const maxInt = int(^uint(0) >> 1)

// An annex is vertices added to a graph, whose own are numbered from 0 here. No
// graph predicate minds a new vertex that hangs from an earlier one, or a copy of the graph.
type annex struct {
	way         resizeWay
	have, extra int64
	old         []edge
	joined      bool // each copy hangs from the one before
}

// copies returns how many whole copies of the graph there are among the new vertices.
func (a annex) copies() int64 {
	if a.way != inTurn {
		return 0
	}
	return a.extra / a.have
}

func (a annex) edgesOfCopy() int64 {
	if a.joined {
		return int64(len(a.old)) + 1
	}
	return int64(len(a.old))
}

func (a annex) edges() int64 { return a.copies()*a.edgesOfCopy() + a.extra - a.copies()*a.have }

// edge returns new edge k, with the old edge that lends it its other values, such as a weight.
func (a annex) edge(k int64) (u, v int64, like int) {
	if inCopies := a.copies() * a.edgesOfCopy(); k >= inCopies {
		v = a.have*(a.copies()+1) + k - inCopies
		return a.parent(v), v, int(k % int64(max(len(a.old), 1)))
	}
	shift, like := (k/a.edgesOfCopy()+1)*a.have, int(k%a.edgesOfCopy())
	if a.joined {
		if like--; like < 0 {
			return shift - 1, shift, 0
		}
	}
	return a.old[like].u + shift, a.old[like].v + shift, like
}

func (a annex) parent(v int64) int64 {
	switch {
	case a.way == inPlace: // a path from each vertex
		return v - a.have
	case a.way == atMiddle: // a star
		return a.have / 2
	case a.way == atFront && v == a.have: // a path from the first vertex
		return 0
	}
	return v - 1
}

// addVertices adds the edges of extra new vertices, which are numbered after the old ones.
func (d *Draft) addVertices(seq Sequence, have, extra int64, t *trial) {
	g := d.of(seq.v).graph
	l, _ := d.of(seq.v).labelOf(g.u)
	first := l.offset + 1
	a := annex{d.resize.way, have, extra, slices.Collect(d.edges(seq)), g.traits&builtin.Spanning != 0 || g.v == nil}
	for i := range a.old {
		a.old[i].u -= first
		a.old[i].v -= first
	}
	loop, found := d.edgeLoop(seq, g)
	if !found || have == 0 || d.Passes(loop) != len(a.old) {
		return
	}
	if d.resize.way == atRange {
		a.way = inPlace
	}
	for p := range d.In(seq.frame) {
		if p.v != nil && p.v != seq.v && loop.length.counts(p.v) {
			d.Pin(p)
			d.SetNumber(p, d.Num(p).Add(num.Int(a.edges())))
		}
	}
	if t != nil || !d.has(a.edges()) {
		return
	}
	count := len(a.old) + int(a.edges())
	if len(a.old) == 0 {
		d.buildPasses(loop, count)
	} else {
		d.rearrange(loop, count, func(i int) int {
			if i >= len(a.old) {
				_, _, i = a.edge(int64(i - len(a.old)))
			}
			return i
		})
	}
	for pass := len(a.old); pass < count && !d.full; pass++ {
		u, v, _ := a.edge(int64(pass - len(a.old)))
		for p := range d.In(Row{loop, pass}) {
			if p.v == g.u {
				d.SetNumber(p, num.Int(u+first))
			} else if p.v != nil && p.v == g.v {
				d.SetNumber(p, num.Int(v+first))
			}
		}
	}
}

// edgeLoop finds the loop that reads both ends of each edge.
func (d *Draft) edgeLoop(seq Sequence, g *graph) (Part, bool) {
	reads := func(loop *program.Loop, v *program.Var) bool { return v == nil || d.of(v).loop == loop }
	for p := range d.In(seq.frame) {
		if p.kind == loopItem && reads(p.loop, g.u) && reads(p.loop, g.v) {
			return p, true
		}
	}
	return Part{}, false
}
