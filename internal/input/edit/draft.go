package edit

import (
	"bytes"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Draft is a copy of an input that moves change in place. It need not be valid.
type Draft struct {
	tree
	// Shrinking keeps repair from making anything larger, and from mending predicates.
	Shrinking bool

	changed bool
	// limit is the most cells and added bytes. At it the draft is full, and of no use.
	limit int
	full  bool
	// resize says how repair changes the length of a sequence.
	resize resize
	// New values are the spare numbers, then random ones if random is set, and otherwise the simplest.
	spare  []num.Num
	random *chance.Rand
}

// Draft returns a draft that starts as in.
func (in *Input) Draft() *Draft {
	d := &Draft{}
	d.Reset(in)
	return d
}

// Reset makes d start again as in. It reuses d's memory.
func (d *Draft) Reset(in *Input) {
	in.findFacts()
	cells, added, addedSpans := d.cells[:0], d.added[:0], d.addedSpans[:0]
	const slack = 256 // so that a small addition does not move a large array
	if cap(cells) < len(in.cells) {
		cells = make([]cell, 0, len(in.cells)+slack)
	}
	*d = Draft{tree: in.tree, Shrinking: d.Shrinking, limit: mostBytes}
	d.cells, d.added, d.addedSpans = append(cells, in.cells...), added, addedSpans
}

// Changed reports whether any move has had an effect.
func (d *Draft) Changed() bool { return d.changed }

// Append appends the input that the draft spells.
func (d *Draft) Append(out []byte) []byte { return d.print(out) }

// Bytes returns the input that the draft spells.
func (d *Draft) Bytes() []byte { return d.print(make([]byte, 0, len(d.text)+16)) }

// Pin marks a part as the point of a move: repair changes others to suit it.
func (d *Draft) Pin(p Part) { d.cells[p.at] |= pinBit }

func (d *Draft) set(at int32, c cell) {
	c |= d.cells[at] & pinBit
	d.changed = d.changed || c != d.cells[at]
	d.cells[at] = c
}

// has reports whether there is room for so many more cells or bytes, and notes if not.
func (d *Draft) has(room int64) bool {
	d.full = d.full || room > int64(d.limit-len(d.cells)-len(d.added))
	return !d.full
}

// store returns a cell for text.
func (d *Draft) store(text []byte) cell {
	if c, ok := shortCell(text); ok || !d.has(int64(len(text))) {
		return c
	}
	start := len(d.added)
	d.added = append(d.added, text...)
	d.addedSpans = append(d.addedSpans, span{uint32(start), uint32(len(d.added))})
	return textCell(inAdded, len(d.addedSpans)-1)
}

// SetText makes any part print this text, whatever its type.
func (d *Draft) SetText(p Part, text string) { d.setBytes(p, []byte(text)) }

func (d *Draft) setBytes(p Part, text []byte) {
	var room scratch
	if p.kind != valueItem {
		d.cells[p.at+1], d.changed = verbatim, true
	} else if bytes.Equal(text, d.view(d.cells[p.at], &room)) {
		return
	}
	d.set(p.at, d.store(text))
}

// SetNumber sets a number. A decimal keeps its number of places, unless the value needs more.
func (d *Draft) SetNumber(p Part, value num.Num) {
	places := d.Places(p)
	for places < p.read.Var.MaxPlaces && !value.Mul(num.Pow10(places)).IsInt() {
		places++
	}
	d.SetDecimal(p, value, places)
}

// SetDecimal sets a number, cut off after so many places.
func (d *Draft) SetDecimal(p Part, value num.Num, places int) {
	v := p.read.Var
	if c, ok := integerCell(v, value); ok {
		d.set(p.at, c)
	} else if v.Type == program.Decimal {
		d.SetText(p, v.WithPlaces(places).Spell(value))
	} else if !value.IsInt() {
		d.SetDecimal(p, value.Floor(), 0)
	} else {
		var room [24]byte
		d.setBytes(p, v.Append(room[:0], value))
	}
}

// Swap exchanges two values, each of which keeps its way of being written.
func (d *Draft) Swap(a, b Part) {
	if a.read.Var.Type == program.String {
		was := d.cells[a.at]
		d.set(a.at, d.cells[b.at]&^pinBit)
		d.set(b.at, was&^pinBit)
		return
	}
	was := d.Num(a)
	d.SetNumber(a, d.Num(b))
	d.SetNumber(b, was)
}
