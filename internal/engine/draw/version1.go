package draw

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// This file is frozen: the bytes of version 1 hang on every decision in it.
//
// That version draws the rows of a flat loop in blocks, column by column, from
// the ranges that hold for all passes. A row that the machine rejects is drawn
// again as an ordinary pass, and if many are, all the rest are too.

const blockRows = 512

// flat describes a loop whose passes are a fixed list of numbers and symbols.
type flat struct {
	actions []func(*machine.State) bool // by position in the body
	sites   []*bounds.Site
	// ascending lists the columns that each row holds in order.
	ascending [][]int
	// integral means plain integers with short text between. Version 1 checks those a
	// block at a time, which shows only in the bytes and the work that it counts.
	integral bool
	// screens marks the checks that it makes first, for the whole block; they look back lag rows.
	screens []bool
	lag     int
}

func (pl *plan) flatten(l *loop) *flat {
	f := &flat{integral: hasShortText(l.Source)}
	for _, s := range l.Body.Sites {
		if s.Kind == bounds.Computed {
			continue
		}
		if !s.Kind.IsNumberOrSymbol() || s.Var.MinPlaces != s.Var.MaxPlaces || len(s.Splits) > 0 || s.First != nil || s.Rivals != nil || s.Below || s.Above {
			return nil
		}
		f.sites = append(f.sites, s)
		f.integral = f.integral && s.Var.Width == 0 && s.Var.Type == program.Integer && s.Read.Literal == nil
	}
	for k, n := range l.Source.Body {
		var run func(*machine.State) bool
		switch n := n.(type) {
		case program.Action:
			run = pl.code.Action(n)
		case *program.Text, *program.Gap, *program.Read:
		default:
			return nil
		}
		f.actions, f.screens = append(f.actions, run), append(f.screens, f.isScreen(l.Source, k))
	}
	if len(f.sites) == 0 {
		return nil
	}
	for _, o := range l.Orders {
		// With slack, as in a_i <= b_i + 5, sorting would rule out valid rows.
		if gap, exists := pl.system.NewBox().Eval(o.Gap); exists && gap.Lo.Sign() >= 0 {
			f.addOrder(slices.Index(f.sites, o.Low), slices.Index(f.sites, o.High))
		}
	}
	return f
}

// hasShortText reports whether at most eight bytes stand between two values, from the second row on.
func hasShortText(l *program.Loop) bool {
	var sample output
	var texts []string
	for _, nodes := range [...]program.Block{l.Body, slices.Concat(l.Between, l.Body)} {
		start := sample.len()
		for _, n := range nodes {
			switch n := n.(type) {
			case *program.Text:
				sample.text(n.Value)
			case *program.Gap:
				sample.gap()
			case *program.Read:
				sample.text("\x00")
			}
		}
		texts = strings.Split(string(sample.bytes()[start:]), "\x00")
		texts[len(texts)-1] += texts[0]
		if slices.ContainsFunc(texts, func(text string) bool { return len(text) > 8 }) {
			return false
		}
	}
	return true
}

// isScreen reports whether the k-th node of l compares simple arithmetic on this row and the few before it.
func (f *flat) isScreen(l *program.Loop, k int) bool {
	check, ok := l.Body[k].(*program.Check)
	if !ok || check.Cond != nil || !check.Test.Op.IsComparison() || !check.Test.Args[0].Kind.IsNumber() {
		return false
	}
	varies := func(e *program.Expr) (found bool) {
		l.Body.Walk(func(n program.Node) {
			switch n := n.(type) {
			case *program.Read:
				found = found || n.Var == e.Var
			case *program.Assign:
				found = found || n.Var == e.Var
			case *program.Reserve:
				found = found || n.Var == e.Var
			case *program.Start:
				found = found || n.Aggregate == e.Aggregate
			case *program.Feed:
				found = found || n.Aggregate == e.Aggregate
			}
		})
		return found || e.Index == l.Index
	}
	var simple func(e *program.Expr) bool
	simple = func(e *program.Expr) bool {
		arithmetic := []*builtin.Builtin{builtin.Negate, builtin.Abs, builtin.Add, builtin.Subtract, builtin.Multiply, builtin.Remainder, builtin.Min, builtin.Max}
		switch {
		case !e.Has(varies), e.Op == program.OpIndex:
			return true
		case e.Op == program.OpRef:
			return f.looksBack(l, k, e)
		case len(e.Args) > 2 || !slices.Contains(arithmetic, e.Function()):
			return false
		}
		first, last := simple(e.Args[0]), simple(e.Args[len(e.Args)-1])
		return first && last
	}
	left, right := simple(check.Test.Args[0]), simple(check.Test.Args[1])
	return left && right
}

// looksBack reports whether e was read before the k-th node of l, or at most eight passes earlier.
func (f *flat) looksBack(l *program.Loop, k int, e *program.Expr) bool {
	i := slices.IndexFunc(l.Body[:k], func(n program.Node) bool {
		read, ok := n.(*program.Read)
		return ok && read.Var == e.Var
	})
	if i < 0 || e.Current || e.Var.Dims == 0 {
		return i >= 0
	}
	subs, last := l.Body[i].(*program.Read).Subs, len(e.Args)-1
	d := program.Difference(subs[last], e.Args[last])
	back, whole := d.Constant.Int64()
	if l.Down {
		back = -back
	}
	if !whole || back < 0 || back > 8 || len(d.Parts) > 0 || !slices.EqualFunc(subs[:last], e.Args[:last], program.Same) {
		return false
	}
	f.lag = max(f.lag, int(back))
	return true
}

// addOrder extends a list of ascending columns, or starts one.
func (f *flat) addOrder(low, high int) {
	for i, list := range f.ascending {
		switch {
		case list[len(list)-1] == low && !slices.Contains(list, high):
			f.ascending[i] = append(list, high)
		case list[0] == high && !slices.Contains(list, low):
			f.ascending[i] = append([]int{low}, list...)
		case !slices.Contains(list, low) && !slices.Contains(list, high):
			continue
		}
		return
	}
	f.ascending = append(f.ascending, []int{low, high})
}

// blocks is the drawing of one flat loop.
type blocks struct {
	*run
	p         *passes
	fields    []field
	ascending [][]int
}

// field is one column of a block, from a table or from a domain.
type field struct {
	cells []int64
	table *column
	next  int // the table's row for the next block

	domain   domain
	proposer proposer
	// plain draws are uniform from lo to lo+last.
	plain bool
	lo    int64
	last  uint64
}

// drawBlocks draws as many of the first passes as blocks are good for, and returns how many.
func (r *run) drawBlocks(p *passes, s *step) (int, bool) {
	b := blocks{run: r, p: p}
	if p.flat == nil || p.try > 0 || r.strategy.isThorough(0) || !b.prepare() {
		return 0, true
	}
	size := blockRows
	if r.Source != nil {
		size = 1 // so that a row's choices stand together, and can be deleted together
	}
	// The whole blocks of a long loop count at their longest.
	padded := p.count >= promisedRows && r.Source == nil && p.flat.integral && r.hasRoomForWidest() &&
		!slices.ContainsFunc(b.fields, func(own field) bool { return own.table == nil && !own.plain })
	rejected, pinned := 0, p.pinned
	for k := 0; k < p.count; {
		start, end := k, min(k+size, p.count)
		b.fill(end - start)
		for k < end {
			stop, before := end, r.out.len()
			if len(pinned) > 0 {
				stop = min(stop, pinned[0])
			}
			count := b.accept(k, k-start, stop-k)
			if padded && start > 0 && count == end-start {
				r.out.promise(before+int64(count)*p.Body.Bytes.Hi.Clamp64()-r.out.len(), nil)
			}
			if k += count; k == end {
				break
			}
			if k < stop {
				rejected++
			} else {
				pinned = pinned[1:]
			}
			if rejected > 8+k/8 {
				return k, true
			}
			if !r.pass(p, k, s) {
				return k, false
			}
			k++
			b.reload(k - start)
		}
		if !r.hasRoom(0) || k < p.count && !r.sound() {
			return k, false
		}
	}
	return p.count, true
}

// prepare finds where the columns come from, or reports that the loop is no case for blocks.
func (b *blocks) prepare() bool {
	p := b.p
	for i := range p.budgets {
		if own := &p.budgets[i]; own.shares != nil && own.aim != atLeast || own.Site == nil && !own.tabled && (own.Tally.Home != p.Body.Parent || own.each.IsPoint()) {
			return false
		}
	}
	b.fields = make([]field, len(p.flat.sites))
	for i, s := range p.flat.sites {
		own := &b.fields[i]
		if own.table = b.packedColumnOf(s); own.table != nil {
			c := own.table
			if own.next = c.Next; c.through != nil || c.cond != nil || c.Next+p.count > c.Rows {
				return false
			}
			continue
		}
		if !b.box.Range(s.Q).IsFinite() {
			return false
		}
		d := &own.domain
		if *d, own.proposer = b.domainOf(s), b.proposerOf(s); d.isEmpty() || !d.fitsWords() || num.Int(maxRank).Less(d.last) {
			return false
		}
		window, fixed := own.proposer.window(d)
		own.plain = fixed && d.members == nil && d.step == one && !d.prime && b.Source == nil
		own.lo, own.last = d.at(window.Lo).Clamp64(), uint64(window.Hi.Sub(window.Lo).Clamp64())
	}
	for _, list := range p.flat.ascending {
		if !slices.ContainsFunc(list, func(i int) bool {
			c := b.fields[i].table
			return c != nil && (c.strict || c.movable || p.Chain != nil)
		}) {
			b.ascending = append(b.ascending, list)
		}
	}
	return true
}

// fill draws the next rows.
func (b *blocks) fill(rows int) {
	for i := range b.fields {
		own := &b.fields[i]
		switch own.cells = slices.Grow(own.cells[:0], rows)[:rows]; {
		case own.table != nil && own.table.Unpack != nil:
			own.table.Unpack(own.cells, own.next)
		case own.table != nil:
			copy(own.cells, own.table.Values[own.next:])
		case own.plain:
			b.Fill(own.cells, own.lo, own.last)
		default:
			b.fillRanks(own.cells, &own.domain, own.proposer)
			own.domain.toValues(own.cells)
		}
		own.next += rows
	}
	for _, list := range b.ascending {
		for end := len(list) - 1; end > 0; end-- {
			for k := range end {
				low, high := b.fields[list[k]].cells, b.fields[list[k+1]].cells
				for row, v := range low {
					low[row], high[row] = min(v, high[row]), max(v, high[row])
				}
			}
		}
	}
}

// reload copies the tables again from row on, after an ordinary pass may have traded rows.
func (b *blocks) reload(row int) {
	for _, own := range b.fields {
		if c := own.table; c != nil && c.Unpack == nil && (c.strict || c.movable) {
			copy(own.cells[row:], c.Values[c.Next:])
		}
	}
}

// accept checks and prints up to most rows of the block from row on, as the passes from k on. It returns how many were valid.
func (b *blocks) accept(k, row, most int) int {
	count, work := 0, b.state.Work
	for ; count < most; count++ {
		if count == b.p.flat.lag {
			work = b.state.Work
		}
		if before := b.state.Work; !b.tryRow(k+count, row+count, false) {
			b.countAgain(k, row, count, most, before-work, b.state.Work-before)
			break
		}
	}
	for _, own := range b.fields {
		if own.table != nil {
			own.table.Next += count
		}
	}
	for i := range b.p.budgets {
		own := &b.p.budgets[i]
		column := slices.Index(b.p.flat.sites, own.Site)
		if column < 0 {
			own.spent = own.spent.Add(own.each.Mul(bounds.Point(num.Int(int64(count)))))
			continue
		}
		for _, v := range b.fields[column].cells[row : row+count] {
			own.spent = own.spent.Add(bounds.Point(num.Int(v)))
		}
	}
	b.steps += int64(count)
	b.placed += int64(count * len(b.fields))
	return count
}

// countAgain adds the work that a rejection costs a second time, since work decides when to give
// a unit up. Unless a screen has caught the row, the rows before it count twice, and at times the row itself.
func (b *blocks) countAgain(k, row, count, most int, before, own int64) {
	const fewestScreened = 4
	switch f := b.p.flat; {
	case !f.integral || before+own == 0:
	case count < f.lag || most-f.lag < fewestScreened:
		b.state.Work += before
	case b.tryRow(k+count, row+count, true):
		b.state.Work += before + own
	}
}

// tryRow binds, checks and prints one row, and takes it back if it fails. If screening, it only tries the screens.
func (b *blocks) tryRow(k, row int, screening bool) bool {
	state, out := b.state.Mark(), b.out.mark()
	ok := b.row(k, row, screening)
	if !ok || screening {
		b.state.Undo(state)
		b.out.undo(out)
	}
	b.state.Release(state)
	return ok
}

func (b *blocks) row(k, row int, screening bool) bool {
	p, column := b.p, 0
	b.separate(p, k)
	b.state.Enter(p.Source.Scope)
	b.state.SetIndex(p.Source.Index, p.index(k))
	for i, n := range p.Source.Body {
		switch n := n.(type) {
		case *program.Text:
			b.out.text(n.Value)
		case *program.Gap:
			b.out.gap()
		case *program.Read:
			if s, v := p.flat.sites[column], num.Int(b.fields[column].cells[row]); !b.isOfType(s, v) || !b.print(s, v, n.Var.MaxPlaces) {
				return false
			}
			column++
		default:
			if (!screening || p.flat.screens[i]) && !p.flat.actions[i](b.state) {
				return false
			}
		}
	}
	b.state.Leave(p.Source.Scope)
	return true
}
