package edit

import (
	"iter"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// mendOrder sorts the lists of a loop that must be in order.
func (r *repairer) mendOrder(loop Part) {
	for _, it := range loop.blocks[0].parts {
		if it.v == nil || r.of(it.v).order.sign == 0 {
			continue
		}
		o, passes := r.of(it.v).order, r.Passes(loop)
		ascending := func(yield func(Part) bool) {
			for k := range passes {
				if o.sign < 0 != loop.loop.Down {
					k = passes - 1 - k
				}
				if !yield(r.bodyOf(Row{loop, k}).part(it)) {
					return
				}
			}
		}
		r.watch(func() {
			if o.strict {
				r.separate(ascending, r.of(it.v).Lo, r.of(it.v).Hi)
			}
			r.Sort(ascending)
		})
	}
}

// watch asks for another round if mend changes anything.
func (r *repairer) watch(mend func()) {
	before := r.changed
	r.changed = false
	mend()
	r.unsettled, r.changed = r.unsettled || r.changed, r.changed || before
}

// separate moves numbers until all differ and lie in lo..hi, as little as keeps their order.
func (d *Draft) separate(numbers iter.Seq[Part], lo, hi num.Num) {
	entries := d.sorted(numbers)
	if len(entries) == 0 {
		return
	}
	unit := unitOf(d.partOf(entries[0]).v)
	least, most := lo, hi.Sub(unit.Mul(num.Int(int64(len(entries)-1))))
	if most.Less(least) {
		return
	}
	for _, e := range entries {
		p := d.partOf(e)
		old := d.Num(p)
		value := num.Min(num.Max(old, least), most)
		if !value.Equal(old) {
			d.SetNumber(p, value)
		}
		least, most = value.Add(unit), most.Add(unit)
	}
}

// mendPredicate changes the rows that a predicate refuses. It goes by the
// predicate's traits and its own verdict on each row, so it serves any of them.
func (r *repairer) mendPredicate(a *program.Aggregate) {
	s := r.started[a.ID]
	if r.Shrinking || r.trial != nil || !s.open {
		return
	}
	columns := r.columnsOf(a, s.frame)
	if len(columns) == 0 || len(columns[0]) == 0 {
		return
	}
	rows := rowMender{Draft: r.Draft, columns: columns}
	for _, column := range columns {
		f := r.of(column[0].v)
		limits := [2]num.Num{f.Lo, f.Hi}
		if a.From != nil {
			limits = [2]num.Num{num.Int(s.lo), num.Int(s.hi)}
		}
		rows.limits = append(rows.limits, limits)
	}
	if len(columns) == 1 && a.Builtin.Has(builtin.NoRepeats) && columns[0][0].v.Type != program.String {
		r.watch(func() { r.separate(slices.Values(columns[0]), rows.limits[0][0], rows.limits[0][1]) })
		return
	}
	// Predicates on the same rows are mended together, at the last of them.
	for _, other := range r.program.Aggregates {
		if !other.IsPredicate() || !r.started[other.ID].open || !sameRows(a, other) {
			continue
		}
		if other.ID > a.ID {
			return
		}
		p := predicate.New(other.Builtin, len(columns))
		p.Start(predicate.Between(r.started[other.ID].lo, r.started[other.ID].hi))
		rows.predicates, rows.traits = append(rows.predicates, p), rows.traits|other.Builtin.Traits
	}
	r.watch(func() { r.dropAll(rows.mend(s.frame)) })
}

func sameRows(a, b *program.Aggregate) bool {
	sameVar := func(x, y *program.Expr) bool { return x.Var == y.Var }
	return a.Scope == b.Scope && slices.EqualFunc(a.Terms, b.Terms, func(s, t *program.Term) bool {
		return slices.EqualFunc(s.Args, t.Args, sameVar)
	})
}

// columnsOf returns the values in each place of an aggregate's rows, or nil unless all are plain variables.
func (r *repairer) columnsOf(a *program.Aggregate, frame Row) [][]Part {
	columns := make([][]Part, len(a.Terms[0].Args))
	for _, term := range slices.Backward(a.Terms) {
		for k, arg := range term.Args {
			if variable(arg) == nil || term.Cond != nil {
				return nil
			}
			columns[k] = append(collect(r.Column(frame, arg.Var), func(p Part) Part { return p }), columns[k]...)
		}
	}
	if slices.ContainsFunc(columns, func(column []Part) bool { return len(column) != len(columns[0]) }) {
		return nil
	}
	return columns
}

// A rowMender offers rows to predicates, the pinned ones first. Each row that is
// refused then counts on like an odometer until it is taken. It starts from its own
// value, and soon jumps to where the last one stopped, which keeps the time linear.
type rowMender struct {
	*Draft
	columns    [][]Part
	limits     [][2]num.Num
	predicates []predicate.Predicate
	traits     builtin.Trait

	row   []Value // the one on offer
	key   []byte
	sizes []int
}

// mend returns the passes of the rows that found no place.
func (m *rowMender) mend(frame Row) rowSet {
	var refused []int
	for _, pinned := range []bool{true, false} {
		for i := range m.columns[0] {
			if slices.ContainsFunc(m.columns, func(column []Part) bool { return m.pinned(column[i]) }) != pinned {
				continue
			}
			if m.load(i); !m.offer() {
				refused = append(refused, i)
			}
		}
	}
	const ownTries = 3
	var stopped []Value
	lost, budget := map[Part]bool{}, 1<<8+8*len(m.columns[0])
	for _, i := range refused {
		m.load(i)
		taken := false
		for tries := 0; !taken && budget > 0; tries++ {
			if tries == ownTries && stopped != nil {
				copy(m.row, stopped)
			}
			m.advance()
			budget--
			// Arcs that go up close no cycle among themselves.
			taken = (m.traits&builtin.NoDirectedCycles == 0 || m.row[0].Num.Less(m.row[1].Num)) && m.offer()
			if taken && (tries >= ownTries || stopped == nil) {
				stopped = append(stopped[:0], m.row...)
			}
		}
		if taken {
			m.save(i)
		} else {
			lost[m.columns[0][i]] = true
		}
	}
	dropped := rowSet{}
	if len(lost) == 0 {
		return nil
	}
	for p, r := range m.In(frame) {
		if lost[p] && r != frame {
			dropped.add(r)
		}
	}
	return dropped
}

func (m *rowMender) load(i int) {
	m.row = m.row[:0]
	for _, column := range m.columns {
		value := Value{Var: column[i].v, Num: m.Num(column[i])}
		if value.Var.Type == program.String {
			value.Text = m.Text(column[i])
		}
		m.row = append(m.row, value)
	}
}

func (m *rowMender) save(i int) {
	for k, value := range m.row {
		if value.Var.Type == program.String {
			m.SetText(m.columns[k][i], value.Text)
		} else {
			m.SetNumber(m.columns[k][i], value.Num)
		}
	}
}

// offer gives the row to all the predicates, or to none.
func (m *rowMender) offer() bool {
	m.sizes = m.sizes[:0]
	for _, p := range m.predicates {
		p.Settle()
		if size := p.Size(); m.add(p) == predicate.None {
			m.sizes = append(m.sizes, size)
			continue
		}
		for k, size := range m.sizes {
			m.predicates[k].Truncate(size)
		}
		return false
	}
	return true
}

func (m *rowMender) add(p predicate.Predicate) predicate.Breach {
	first, last := m.row[0], m.row[len(m.row)-1]
	if len(m.row) <= 2 && first.Var.Type != program.String && last.Var.Type != program.String {
		u, uFits := first.Num.Int64()
		if v, vFits := last.Num.Int64(); uFits && vFits {
			return p.Add(u, v)
		}
		return p.AddExact(first.Num, last.Num)
	}
	m.key = m.key[:0]
	for _, value := range m.row {
		if value.Var.Type == program.String {
			m.key = predicate.AppendText(m.key, []byte(value.Text))
		} else {
			m.key = predicate.AppendNumber(m.key, value.Num)
		}
	}
	return p.AddKey(m.key)
}

// advance makes the row the next one. A value that passes its limit starts again, and carries.
func (m *rowMender) advance() {
	for k := len(m.row) - 1; k >= 0; k-- {
		value, lo, hi := &m.row[k], m.limits[k][0], m.limits[k][1]
		carry := false
		if value.Var.Type == program.String {
			value.Text, carry = nextText(value.Var, value.Text, hi)
		} else if value.Num = value.Num.Add(unitOf(value.Var)); hi.Less(value.Num) || value.Num.Less(lo) {
			value.Num, carry = num.Max(lo, num.Min(hi, num.Num{}).Sub(num.Int(mostBytes))), true
		}
		if !carry {
			return
		}
	}
}

// nextText returns the next word or string, which may be one character longer, and whether it is the first again.
func nextText(v *program.Var, old string, longest num.Num) (string, bool) {
	if v.Pattern == nil {
		k := (slices.Index(v.Words, old) + 1) % len(v.Words)
		return v.Words[k], k == 0
	}
	text, classes := []byte(old), v.Pattern.Classes
	for i := len(text) - 1; i >= 0; i-- {
		k := slices.IndexFunc(classes, func(c *program.Class) bool { return strings.IndexByte(c.Chars, text[i]) >= 0 })
		if k < 0 {
			continue
		}
		chars := classes[k].Chars
		next := (strings.IndexByte(chars, text[i]) + 1) % len(chars)
		if text[i] = chars[next]; next > 0 {
			return string(text), false
		}
	}
	if len(classes) == 0 || v.FixedLength() != nil || !num.Int(int64(len(text))).Less(longest) {
		return string(text), true
	}
	return string(text) + classes[len(classes)-1].Chars[:1], false
}
