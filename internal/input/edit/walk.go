package edit

import (
	"iter"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Part names a value, a loop, a branch or a call of one input. It names the same
// in a draft of that input, until the passes of a loop around it are changed.
type Part struct {
	*item
	at int32
}

// Node returns a *Read, a *Loop, an *If, a *Choice or a *Call.
func (p Part) Node() program.Node { return p.node }

// Var returns the variable of a value that is no literal, and otherwise nil.
func (p Part) Var() *program.Var { return p.v }

// A Row is one pass of a loop, counted from 0. The zero value stands for the whole input.
type Row struct {
	Loop Part
	Pass int
}

// InLoop reports whether r is not the zero value.
func (r Row) InLoop() bool { return r.Loop.item != nil }

// A body is one use of a block.
type body struct {
	*block
	at int32
}

func (b body) part(it *item) Part { return Part{it, b.at + it.offset} }

func (t *tree) bodyOf(r Row) body {
	if !r.InLoop() {
		return body{&t.start, t.root}
	}
	b := r.Loop.blocks[0]
	return body{b, int32(t.cells[r.Loop.at]>>1) + int32(r.Pass)*b.width}
}

// inside returns the body of a branch or a call, if it has one.
func (t *tree) inside(p Part) (body, bool) {
	alt := t.cells[p.at+1]
	if alt >= unbuilt {
		return body{}, false
	}
	return body{p.blocks[alt], int32(t.cells[p.at] >> 1)}, true
}

// Passes returns how many passes a loop has.
func (t *tree) Passes(loop Part) int {
	if count := t.cells[loop.at+1]; count < unbuilt {
		return int(count)
	}
	return 0
}

// Alt returns which alternative a Choice takes. For an If it is 0 for Then and 1 for Else.
func (t *tree) Alt(branch Part) int { return int(int32(t.cells[branch.at+1])) }

// Parts lists all the parts, outer ones first, each with the innermost pass around it.
func (t *tree) Parts() iter.Seq2[Part, Row] { return t.In(Row{}) }

// In is Parts for one pass.
func (t *tree) In(r Row) iter.Seq2[Part, Row] {
	return func(yield func(Part, Row) bool) { t.walk(t.bodyOf(r), r, yield) }
}

// Within is Parts for what p holds.
func (t *tree) Within(p Part) iter.Seq2[Part, Row] {
	return func(yield func(Part, Row) bool) { t.walkWithin(p, Row{}, yield) }
}

// Children lists the parts of a pass, without what they hold.
func (t *tree) Children(r Row) iter.Seq[Part] { return t.bodyOf(r).children }

// Child returns the part of a pass for one of its nodes.
func (t *tree) Child(r Row, n program.Node) Part {
	b := t.bodyOf(r)
	return b.part(b.parts[slices.IndexFunc(b.parts, func(it *item) bool { return it.node == n })])
}

// Later returns the part that is p in the k-th pass of loop, given that in the first.
func (p Part) Later(loop Part, k int) Part { return Part{p.item, p.at + int32(k)*loop.blocks[0].width} }

// Branch lists the parts of a branch or a call, without what they hold.
func (t *tree) Branch(p Part) iter.Seq[Part] {
	if b, ok := t.inside(p); ok {
		return b.children
	}
	return func(func(Part) bool) {}
}

// Each visits the values and the loops of a pass, those in its branches and calls too, but none in a loop.
func (t *tree) Each(r Row, visit func(Part)) { t.each(t.bodyOf(r), visit) }

func (t *tree) each(b body, visit func(Part)) {
	for _, it := range b.parts {
		if p := b.part(it); it.kind == valueItem || it.kind == loopItem {
			visit(p)
		} else if inner, ok := t.inside(p); ok {
			t.each(inner, visit)
		}
	}
}

func (b body) children(yield func(Part) bool) {
	for _, it := range b.parts {
		if !yield(b.part(it)) {
			return
		}
	}
}

func (t *tree) walk(b body, r Row, yield func(Part, Row) bool) bool {
	for _, it := range b.parts {
		if p := b.part(it); !yield(p, r) || it.kind != valueItem && !t.walkWithin(p, r, yield) {
			return false
		}
	}
	return true
}

func (t *tree) walkWithin(p Part, r Row, yield func(Part, Row) bool) bool {
	switch p.kind {
	case valueItem:
		return true
	case loopItem:
		for r = (Row{p, 0}); r.Pass < t.Passes(p); r.Pass++ {
			if !t.walk(t.bodyOf(r), r, yield) {
				return false
			}
		}
		return true
	}
	b, ok := t.inside(p)
	return !ok || t.walk(b, r, yield)
}

// Column lists the values of v within a pass.
func (t *tree) Column(r Row, v *program.Var) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		t.walk(t.bodyOf(r), r, func(p Part, _ Row) bool { return p.v != v || yield(p) })
	}
}

// Size counts the passes, the values and the characters of strings.
func (t *tree) Size() (size int) {
	for p := range t.Parts() {
		switch {
		case p.kind == loopItem:
			size += t.Passes(p)
		case p.v == nil:
		case p.v.Pattern != nil:
			size += int(t.Length(p))
		default:
			size++
		}
	}
	return size
}

// Length returns the passes of a loop, the characters of a string, or the value of a count.
func (t *tree) Length(p Part) int64 {
	if p.kind == loopItem {
		return int64(t.Passes(p))
	}
	const roomForOffsets = 1 << 61
	return min(max(t.Num(p).Clamp64(), 0), roomForOffsets)
}

// A Sequence is something that has a length of its own: a count, or a loop or a
// string whose length no count states.
type Sequence struct {
	Part
	// frame holds all that a count can size.
	frame Row
}

// Sequences lists them in the order of the input.
func (t *tree) Sequences() iter.Seq[Sequence] {
	t.findFacts()
	return func(yield func(Sequence) bool) {
		for p, r := range t.Parts() {
			if t.isSequence(p.item) && !yield(Sequence{p, r}) {
				return
			}
		}
	}
}

func (m *model) isSequence(it *item) bool {
	switch {
	case it.kind == loopItem:
		return it.loop.Open
	case it.v == nil:
		return false
	case it.v.Type == program.String:
		return it.v.Pattern != nil && (it.length == nil || m.of(it.v).balanced)
	}
	return m.of(it.v).IsCount
}
