package edit

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// pickRange picks a sequence and a range in it, which is empty only if the sequence is.
func (u *mutation) pickRange() (seq Sequence, count, tail int64) {
	seq = chance.Pick(u.rand, u.sequences...)
	if u.rand.OneIn(2) {
		seq = u.sequences[u.rand.Intn(min(len(u.sequences), 3))] // the outermost sizes come first
	}
	length := min(u.in.Length(seq.Part), mostBytes)
	if length == 0 {
		return seq, 0, 0
	}
	count = u.few(length)
	return seq, count, int64(u.position(int(length - count + 1)))
}

// cut deletes elements, rows, columns, vertices or test cases.
func (u *mutation) cut() {
	seq, count, tail := u.pickRange()
	if seq.v != nil {
		count = min(count, num.Int(u.in.Length(seq.Part)).Sub(u.of(seq.v).Lo).Clamp64())
	}
	if count > 0 {
		u.d.Cut(seq, count, tail, chance.Pick(u.rand, MergeLabels, MergeLabels, DropLabels, KeepLabels))
	}
}

// repeat doubles a range of them, or stretches the whole.
func (u *mutation) repeat() {
	seq, count, tail := u.pickRange()
	extra := max(count, 1)
	if u.d.resize = (resize{count: count, tail: tail}); u.rand.OneIn(4) {
		u.d.resize.way = inTurn + resizeWay(u.rand.Intn(int(atBack)))
		extra = chance.Pick[int64](u.rand, extra, u.few(16), max(u.in.Length(seq.Part), 1))
	}
	if seq.v != nil {
		extra = min(extra, u.of(seq.v).Hi.Sub(num.Int(u.in.Length(seq.Part))).Clamp64())
	}
	if extra > 0 && extra <= int64(u.maxBytes) {
		u.d.extend(seq, extra, nil)
	}
}

// reordering picks a way to rearrange n elements, as the source of each.
func (u *mutation) reordering(n int) func(int) int {
	a, b := u.rand.Intn(n), u.position(n)
	switch u.rand.Intn(10) {
	case 0, 1, 2: // a moves to b
		return func(i int) int {
			switch {
			case i == b:
				return a
			case a <= i && i < b:
				return i + 1
			case b < i && i <= a:
				return i - 1
			}
			return i
		}
	case 3, 4: // they trade places
		return func(i int) int {
			if i == a || i == b {
				return a + b - i
			}
			return i
		}
	case 5, 6: // a is copied over b
		return func(i int) int {
			if i == b {
				return a
			}
			return i
		}
	case 7:
		return func(i int) int { return n - 1 - i }
	case 8:
		return func(i int) int { return min(i, n-1-i) }
	}
	return chance.Pick(u.rand, func(int) int { return a }, func(i int) int { return (i + a) % n })
}

// reorderLoop rearranges the passes of one loop.
func (u *mutation) reorderLoop() {
	loop := chance.Pick(u.rand, u.loops...).Part
	if n := u.in.Passes(loop); n > 1 {
		u.d.rearrange(loop, n, u.reordering(n))
	}
}

// reorderAll rearranges alike all that a count sizes: parallel arrays, or the rows or the columns of a grid.
func (u *mutation) reorderAll() {
	seq := chance.Pick(u.rand, u.sequences...)
	n := u.in.Length(seq.Part)
	if n < 2 || n > int64(u.maxBytes) {
		return
	}
	if seq.isCount() && u.of(seq.v).HasLabels() && u.rand.OneIn(2) {
		u.d.Renumber(seq, int64(u.position(int(n))), u.rand.Between(0, n-1))
		return
	}
	source := u.reordering(int(n))
	for p := range u.d.In(seq.frame) {
		if (p == seq.Part && !seq.isCount() || seq.isCount() && p.length.counts(seq.v)) && u.d.Length(p) == n {
			u.d.rearrange(p, int(n), source)
		}
	}
}

// spliceLoop takes a pass, a last stretch of passes or a whole loop from a donor.
func (u *mutation) spliceLoop() {
	d, loop, donor := &u.d, chance.Pick(u.rand, u.loops...).Part, u.donor()
	other, found := u.partOf(donor, func(p Part) bool { return p.item == loop.item && donor.Passes(p) > 0 })
	if !found {
		return
	}
	have, given := d.Passes(loop), donor.Passes(other)
	switch u.rand.Intn(5) {
	case 0:
		d.copyPart(loop, &donor.tree, other.at)
		d.Pin(loop)
	case 1:
		from := u.rand.Intn(given)
		for pass := u.rand.Intn(have); pass < have && from < given; pass, from = pass+1, from+1 {
			d.splicePass(Row{loop, pass}, &donor.tree, Row{other, from})
		}
	case 2:
		pass := u.position(have)
		d.resize = resize{count: 1, tail: int64(have - 1 - pass)}
		d.setLength(loop, int64(have+1))
		d.Pin(loop)
		d.splicePass(Row{loop, pass + u.rand.Intn(2)}, &donor.tree, Row{other, u.rand.Intn(given)})
	default:
		d.splicePass(Row{loop, u.position(have)}, &donor.tree, Row{other, u.rand.Intn(given)})
	}
}

// changeBranch takes another alternative, or another part of a recursive structure.
func (u *mutation) changeBranch() {
	p := chance.Pick(u.rand, u.branches...).Part
	if p.kind == choiceItem && len(p.blocks) > 1 && !u.rand.OneIn(4) {
		var spare []num.Num
		for inner := range u.in.Within(p) {
			if inner.v != nil && inner.v.Type != program.String {
				spare = append(spare, u.in.Num(inner))
			}
		}
		if u.rand.OneIn(2) {
			spare = nil
		}
		u.d.Choose(p, (u.in.Alt(p)+1+u.rand.Intn(len(p.blocks)-1))%len(p.blocks), spare)
		return
	}
	donor := u.in
	if u.rand.OneIn(2) {
		donor = u.donor()
	}
	// Inlining makes several rules of one, so any call may fit.
	alike := func(q Part) bool { return q.item == p.item || p.kind == callItem && q.kind == callItem }
	switch other, found := u.partOf(donor, alike); {
	case !found:
	case other.item == p.item:
		u.d.copyPart(p, &donor.tree, other.at)
	default:
		u.d.SetText(p, donor.Text(other))
	}
}
