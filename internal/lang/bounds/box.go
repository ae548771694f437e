package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Box holds the interval of every quantity while one input is drawn.
type Box struct {
	// At is the position in the layout. Loops and forks before it are over.
	At int
	// Element returns the value of an element, if it has been drawn.
	Element func(*Element) (num.Num, bool)
	// Steps counts the terms evaluated.
	Steps int64
	// Blame is the constraint that last narrowed something, or failed.
	Blame *Source

	system *System
	ranges []Interval
	// everyPass stands in for the static ranges while those are solved: ranges, as they were outside any one pass or branch.
	everyPass []Interval
	trail     []change
	values    []value
	kept      []change // a stack of scratch lists
	dirty     mask     // changed since the last round of propagation
	// retired marks the relations that hold whatever a running loop draws; retirees lists them.
	retired  []bool
	retirees []int
	level    int // of the region being drawn; -1 before there is one
}

type change struct {
	q     Quantity
	value Interval
}

// NewBox returns a box that holds the static ranges.
func (s *System) NewBox() *Box {
	return &Box{system: s, ranges: slices.Clone(s.static), values: make([]value, s.maxNodes), level: -1, retired: make([]bool, s.relations)}
}

// Reset makes b as it was when new, so that what is drawn next depends on nothing before it.
func (b *Box) Reset() {
	b.Undo(0)
	b.At, b.Blame, b.dirty, b.level = 0, nil, 0, -1
}

// Move says that drawing has reached position at, in region r.
func (b *Box) Move(r *Region, at int) { b.At, b.level = at, r.level }

// Retire stops revising the relations inside r that the ranges already make
// true, until Recall is given the result. It pays before a loop of many passes.
func (b *Box) Retire(r *Region) int {
	mark := len(b.retirees)
	for _, rel := range r.relations {
		if !b.retired[rel.id] && rel.reads&elementsMask == 0 && b.Holds(&rel.Term) {
			b.retired[rel.id], b.retirees = true, append(b.retirees, rel.id)
		}
	}
	for _, l := range r.Loops {
		b.Retire(l.Body)
	}
	for _, f := range r.Forks {
		for _, branch := range f.Branches {
			b.Retire(branch)
		}
	}
	return mark
}

// Recall undoes Retire.
func (b *Box) Recall(mark int) {
	for _, id := range b.retirees[mark:] {
		b.retired[id] = false
	}
	b.retirees = b.retirees[:mark]
}

// Range returns what q can still be.
func (b *Box) Range(q Quantity) Interval { return b.ranges[q] }

// Mark returns a point to which Undo can go back.
func (b *Box) Mark() int { return len(b.trail) }

// Undo takes back all changes since mark.
func (b *Box) Undo(mark int) {
	for i := len(b.trail) - 1; i >= mark; i-- {
		b.ranges[b.trail[i].q] = b.trail[i].value
	}
	b.trail = b.trail[:mark]
}

// Set replaces the range of q.
func (b *Box) Set(q Quantity, x Interval) {
	b.trail = append(b.trail, change{q, b.ranges[q]})
	b.ranges[q], b.dirty = x, b.dirty|maskOf(q)
}

// Forget returns the quantities of a recursive rule to their static ranges, for a new activation.
func (b *Box) Forget(r *Region) {
	for _, q := range r.own {
		b.Set(q, b.system.static[q])
	}
}

// Narrow keeps of q only what is in x. If that is nothing, it changes nothing and returns false.
func (b *Box) Narrow(q Quantity, x Interval) bool {
	old := b.ranges[q]
	if x.Covers(old) {
		return true
	}
	x = x.Meet(old)
	if info := &b.system.quantities[q]; !info.fraction {
		x = info.lattice.Snap(x)
	}
	if x.IsEmpty() {
		return false
	}
	// A bound that feeds on itself, as in x >= x*x + 1, would grow without end.
	if max(x.Lo.BitLen(), x.Hi.BitLen()) <= b.system.maxBits {
		b.Set(q, x)
	}
	return true
}

// either narrows to what at least one of n cases allows. What a case learns
// about the quantities of its own region, if regions are given, stays as it is.
func (b *Box) either(regions []*Region, n int, try func(k int) bool) bool {
	base, mark, alive := len(b.kept), b.Mark(), 0
	for k := range n {
		ok := try(k)
		if ok {
			alive++
			b.unite(base, mark, alive == 1, regions, k)
		}
		b.Undo(mark)
	}
	b.restore(base)
	return alive > 0
}

// unite widens the list at b.kept[base:] by the outcome of case k.
func (b *Box) unite(base, mark int, first bool, regions []*Region, k int) {
	private := func(q Quantity) bool {
		return regions != nil && b.system.quantities[q].region.Within(regions[k])
	}
	for i := base; i < len(b.kept); i++ {
		c := &b.kept[i]
		if owner := b.system.quantities[c.q].region; !slices.ContainsFunc(regions, owner.Within) {
			c.value = c.value.Hull(b.ranges[c.q])
		}
	}
	for _, c := range b.trail[mark:] {
		if first || private(c.q) {
			b.kept = append(b.kept, change{c.q, b.ranges[c.q]})
		}
	}
}

// keep undoes the changes since mark, but for those inside r or else those outside it.
func (b *Box) keep(mark int, r *Region, inside bool) {
	base := len(b.kept)
	for _, c := range b.trail[mark:] {
		if b.system.quantities[c.q].region.Within(r) == inside {
			b.kept = append(b.kept, change{c.q, b.ranges[c.q]})
		}
	}
	b.Undo(mark)
	b.restore(base)
}

func (b *Box) restore(base int) {
	for _, c := range b.kept[base:] {
		if !c.value.Covers(b.ranges[c.q]) {
			b.Set(c.q, c.value)
		}
	}
	b.kept = b.kept[:base]
}
