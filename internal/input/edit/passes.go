package edit

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// allocate returns the address of new cells. The caller has asked for room.
func (d *Draft) allocate(count int) int32 {
	at := len(d.cells)
	d.cells = append(d.cells, make([]cell, count)...)
	return int32(at)
}

// point makes p hold the cells at an address, as so many passes or as that alternative.
func (d *Draft) point(p Part, at int32, count int) {
	d.set(p.at, addressCell(at))
	d.cells[p.at+1], d.changed = cell(count), true
}

// copyBody copies the cells at an address of from, which may be d's own tree, and all that they hold.
func (d *Draft) copyBody(to body, from *tree, at int32) {
	copy(d.cells[to.at:to.at+to.width], from.cells[at:])
	if to.flat && from == &d.tree {
		return
	}
	for _, it := range to.parts {
		d.copyPart(to.part(it), from, at+it.offset)
	}
}

func (d *Draft) copyPart(to Part, from *tree, at int32) {
	source := Part{to.item, at}
	switch c := from.cells[at]; {
	case to.kind == valueItem && (from == &d.tree || c&integerBit != 0):
		d.set(to.at, c)
	case to.kind == valueItem:
		var room scratch
		d.set(to.at, d.store(from.view(c, &room)))
	case from.cells[at+1] >= unbuilt:
	case to.kind == loopItem:
		d.copyPasses(to, from, source, from.Passes(source), func(i int) int { return i })
	default:
		if b, _ := from.inside(source); d.has(int64(b.width)) {
			fresh := body{b.block, d.allocate(int(b.width))}
			d.copyBody(fresh, from, b.at)
			d.point(to, fresh.at, from.Alt(source))
		}
	}
}

// copyPasses gives a loop count passes, of which pass i is a copy of pass source(i) of a loop of from.
func (d *Draft) copyPasses(loop Part, from *tree, model Part, count int, source func(int) int) {
	b := loop.blocks[0]
	if !d.has(int64(count) * int64(max(b.width, 1))) {
		return
	}
	start, first := d.allocate(count*int(b.width)), from.bodyOf(Row{model, 0}).at
	for i := 0; i < count && !d.full; i++ {
		d.copyBody(body{b, start + int32(i)*b.width}, from, first+int32(source(i))*b.width)
	}
	if !d.full {
		d.point(loop, start, count)
	}
}

// rearrange makes element i of a loop or a string a copy of its element source(i), for i below count.
func (d *Draft) rearrange(p Part, count int, source func(int) int) {
	if p.kind == loopItem {
		d.copyPasses(p, &d.tree, p, count, source)
	} else if d.has(int64(count)) {
		var room scratch
		old, text := d.view(d.cells[p.at], &room), make([]byte, count)
		for i := range text {
			text[i] = old[source(i)]
		}
		d.setBytes(p, text)
	}
}

// remove deletes a range of the passes of a loop, or of the characters of a string.
func (d *Draft) remove(p Part, from, to int) {
	if p.kind != loopItem {
		var room scratch
		text := d.view(d.cells[p.at], &room)
		d.setBytes(p, slices.Concat(text[:from], text[to:]))
		return
	}
	at := func(pass int) int32 { return d.bodyOf(Row{p, pass}).at }
	copy(d.cells[at(from):], d.cells[at(to):at(d.Passes(p))])
	d.point(p, at(0), d.Passes(p)-(to-from))
}

// A passSet is some of the passes of one loop.
type passSet []uint64

func (s *passSet) add(pass int) {
	for pass/64 >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[pass/64] |= 1 << (pass % 64)
}

func (s passSet) has(pass int) bool { return pass/64 < len(s) && s[pass/64]>>(pass%64)&1 != 0 }

// drop removes some passes of a loop, and pins it so that repair lowers its count.
func (d *Draft) drop(loop Part, dropped passSet) {
	kept := Row{loop, 0}
	for pass := range d.Passes(loop) {
		if from := d.bodyOf(Row{loop, pass}); !dropped.has(pass) {
			copy(d.cells[d.bodyOf(kept).at:], d.cells[from.at:from.at+from.width])
			kept.Pass++
		}
	}
	d.point(loop, d.bodyOf(Row{loop, 0}).at, kept.Pass)
	d.Pin(loop)
}

// A rowSet is passes of several loops.
type rowSet map[Part]*passSet

func (s rowSet) add(r Row) {
	if s[r.Loop] == nil {
		s[r.Loop] = &passSet{}
	}
	s[r.Loop].add(r.Pass)
}

// dropAll starts with the inner loops, which move when an outer one loses a pass.
func (d *Draft) dropAll(rows rowSet) {
	loops := make([]Part, 0, len(rows))
	for loop := range rows {
		loops = append(loops, loop)
	}
	slices.SortFunc(loops, func(a, b Part) int {
		return cmp.Or(b.loop.Scope.Depth-a.loop.Scope.Depth, int(a.at-b.at))
	})
	for _, loop := range loops {
		d.drop(loop, *rows[loop])
	}
}

// SwapPasses exchanges two passes of a loop.
func (d *Draft) SwapPasses(loop Part, a, b int) {
	first, second := d.bodyOf(Row{loop, a}), d.bodyOf(Row{loop, b})
	for k := range first.width {
		d.cells[first.at+k], d.cells[second.at+k] = d.cells[second.at+k], d.cells[first.at+k]
	}
	d.changed = true
}

// CopyPass puts a copy of one pass of a loop in place of another pass of that loop of the layout.
func (d *Draft) CopyPass(to, from Row) { d.splicePass(to, &d.tree, from) }

func (d *Draft) splicePass(to Row, donor *tree, from Row) {
	source := donor.bodyOf(from)
	if !d.has(int64(source.width)) {
		return
	}
	// In a recursive rule the one may hold the other.
	fresh := body{source.block, d.allocate(int(source.width))}
	d.copyBody(fresh, donor, source.at)
	copy(d.cells[d.bodyOf(to).at:], d.cells[fresh.at:fresh.at+fresh.width])
	d.changed = true
}

// Choose builds another alternative of a Choice. Its first numbers are the spare ones.
func (d *Draft) Choose(choice Part, alt int, spare []num.Num) {
	d.spare = spare
	d.build(choice, alt)
}

// build gives a branch or a call a new body.
func (d *Draft) build(p Part, alt int) {
	if b := p.blocks[alt]; d.has(int64(b.width)) {
		fresh := body{b, d.allocate(int(b.width))}
		d.fill(fresh)
		d.point(p, fresh.at, alt)
	}
}

// buildPasses gives a loop new passes in place of those that it has.
func (d *Draft) buildPasses(loop Part, count int) {
	if b := loop.blocks[0]; d.has(int64(count) * int64(max(b.width, 1))) {
		d.point(loop, d.allocate(count*int(b.width)), count)
		for pass := range count {
			d.fill(d.bodyOf(Row{loop, pass}))
		}
	}
}

// fill makes the values of a new body. Its loops, conditions and calls are left to
// repair, which can evaluate their expressions.
func (d *Draft) fill(b body) {
	for _, it := range b.parts {
		p := b.part(it)
		if it.kind != valueItem {
			d.cells[p.at+1] = unbuilt
		}
		switch {
		case it.kind == choiceItem && d.random != nil:
			d.build(p, d.random.Intn(len(it.blocks)))
		case it.kind == choiceItem:
			d.build(p, 0)
		case it.kind != valueItem:
		case it.v == nil:
			d.SetText(p, it.read.Literal.Text)
		case it.v.Type == program.String:
			d.SetText(p, d.newText(it.v))
		default:
			d.SetDecimal(p, d.newNumber(it.v), it.v.MinPlaces)
		}
	}
}

func (d *Draft) newNumber(v *program.Var) num.Num {
	f := d.of(v)
	switch {
	case len(d.spare) > 0:
		value := d.spare[0]
		d.spare = d.spare[1:]
		return value
	case d.random != nil:
		return f.clamp(f.Simplest().Add(num.Int(d.random.Between(0, 3))))
	}
	return f.Simplest()
}

func (d *Draft) newText(v *program.Var) string {
	index := func(n int) int {
		if d.random == nil {
			return 0
		}
		return d.random.Intn(n)
	}
	if v.Pattern == nil {
		if len(v.Words) == 0 {
			return ""
		}
		return v.Words[index(len(v.Words))]
	}
	const longest = 100
	var text []byte
	for _, class := range v.Pattern.Classes {
		for range min(max(class.Min.Num.Clamp64(), 0), longest) {
			text = append(text, class.Chars[index(len(class.Chars))])
		}
	}
	return string(text)
}
