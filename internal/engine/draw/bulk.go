package draw

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// The bulk path draws a block of rows from the ranges that hold for all passes,
// has the machine check the block, and prints it. A row that the machine rejects
// is drawn again as an ordinary pass, and if many are, all the rest are too.

// blockRows keeps a block in the first-level cache.
const blockRows = 512

// flat describes a loop whose passes are a fixed list of numbers and symbols.
type flat struct {
	// rows is nil unless they are all plain integers; each row then goes through actions.
	rows    *machine.Rows
	actions []func(*machine.State) bool // by position in the body
	sites   []*bounds.Site
	format  rowFormat
	// ascending lists the columns that each row holds in order.
	ascending [][]int
}

func (pl *plan) flatten(l *loop) *flat {
	f := &flat{rows: pl.code.Rows(l.Source)}
	for _, s := range l.Body.Sites {
		if s.Kind == bounds.Computed {
			continue
		}
		if !s.Kind.IsNumberOrSymbol() || s.Var.MinPlaces != s.Var.MaxPlaces || len(s.Splits) > 0 || s.First != nil || s.Rivals != nil || s.Below || s.Above {
			return nil
		}
		if f.sites = append(f.sites, s); s.Var.Width > 0 {
			f.rows = nil
		}
	}
	for _, n := range l.Source.Body {
		var run func(*machine.State) bool
		switch n := n.(type) {
		case program.Action:
			run = pl.code.Action(n)
		case *program.Text, *program.Gap, *program.Read:
		default:
			return nil
		}
		f.actions = append(f.actions, run)
	}
	if len(f.sites) == 0 {
		return nil
	}
	// The text around the numbers is the same from the second row on; print two to find it.
	var sample output
	for row := range 2 {
		start := len(sample.current)
		printRow(&sample, l.Source, row, func(int) { sample.text("\x00") })
		var ok bool
		if f.format, ok = newRowFormat(strings.Split(string(sample.current[min(start, len(sample.current)):]), "\x00")); !ok || len(sample.full) > 0 {
			f.rows = nil
		}
	}
	for _, o := range l.Orders {
		// With slack, as in a_i <= b_i + 5, sorting would rule out valid rows.
		if gap, exists := pl.system.NewBox().Eval(o.Gap); exists && gap.Lo.Sign() >= 0 {
			f.addOrder(slices.Index(f.sites, o.Low), slices.Index(f.sites, o.High))
		}
	}
	return f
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

// printRow prints the k-th pass of a flat loop, calling number for each column.
func printRow(out *output, l *program.Loop, k int, number func(column int)) {
	column := 0
	for part, nodes := range [...]program.Block{l.Between, l.Body} {
		for _, n := range nodes {
			if part == 0 && k == 0 {
				break
			}
			switch n := n.(type) {
			case *program.Text:
				out.text(n.Value)
			case *program.Gap:
				out.gap()
			case *program.Read:
				number(column)
				column++
			}
		}
	}
}

// promisedRows is the length from which a loop's text is not kept.
const promisedRows = 1 << 14

// bulk draws as many of the first passes as it is good for, and returns how many.
func (r *run) bulk(p *passes, s *step) (int, bool) {
	f := &r.filler
	if !r.prepareFiller(p, f) {
		return 0, true
	}
	size := blockRows
	if r.source != nil {
		size = 1 // so that a row's choices stand together, and can be deleted together
	}
	// A promise counts at its longest, which only the plans with room for that can afford.
	rowBytes := p.Body.Bytes.Hi.Clamp64()
	promising := p.count >= promisedRows && r.source == nil && !r.goesByValue(p) && r.hasRoomForWidest() &&
		!slices.ContainsFunc(f.fields, func(own field) bool { return own.table == nil && !own.plain })
	var promised *replay
	rejected, pinned := 0, p.pinned
	for k := 0; k < p.count; {
		start, end, before := k, min(k+size, p.count), r.random
		f.fill(&r.random, end-start)
		for k < end {
			stop := end
			if len(pinned) > 0 {
				stop = min(stop, pinned[0])
			}
			count := r.acceptRows(p, k, k-start, stop-k)
			if promising && start > 0 && count == end-start {
				if promised == nil {
					promised = newReplay(f, before, p.flat.format, count)
					r.out.promise(0, promised.next)
				}
				promised.rows += count
				r.out.extend(int64(count) * rowBytes)
			} else {
				promised = nil
				r.printRows(p, k, count)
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
			f.reload(k - start)
		}
		if !r.hasRoom(0) || k < p.count && !r.sound() {
			return k, false
		}
	}
	return p.count, true
}

// hasRoomForWidest reports whether the input fits even if each number is at its widest.
func (r *run) hasRoomForWidest() bool {
	return len(r.rules) == 0 && (r.system.Widest || !num.Int(r.out.limit).Less(r.system.Root.Bytes.Hi))
}

func (r *run) goesByValue(p *passes) bool { return p.flat.rows == nil || r.options.valueByValue }

// printRows prints the rows that acceptRows has just taken, unless it has printed them itself.
func (r *run) printRows(p *passes, k, count int) {
	if r.goesByValue(p) {
		return
	}
	columns := r.filler.rest
	if k == 0 && count > 0 {
		printRow(&r.out, p.Source, 0, func(column int) { r.out.number(numeral.Spelling{}, num.Int(columns[column][0])) })
	}
	p.flat.format.print(&r.out, columns, max(0, 1-k), count, r.filler.scratch)
}

// acceptRows checks up to count rows of the block from row on, as
// the passes from k on. It returns how many were valid.
func (r *run) acceptRows(p *passes, k, row, count int) int {
	columns, fields := r.filler.rest, r.filler.fields
	for i, column := range r.filler.columns {
		columns[i] = column[row:]
	}
	if r.goesByValue(p) {
		count = r.acceptByValue(p, columns, k, count)
	} else if count > 0 {
		count = p.flat.rows.Accept(r.state, p.index(k), columns, count)
	}
	for i := range fields {
		if c := fields[i].table; c != nil {
			c.next += count
		}
	}
	for i := range p.budgets {
		b := &p.budgets[i]
		if column := slices.Index(p.flat.sites, b.Site); column >= 0 {
			b.spent = b.spent.Add(bounds.Point(sum(columns[column][:count])))
		} else {
			b.spent = b.spent.Add(b.each.Mul(bounds.Point(num.Int(int64(count)))))
		}
	}
	r.steps += int64(count)
	r.placed += int64(count * len(columns))
	return count
}

func sum(values []int64) num.Num {
	var total num.Num
	var partial int64
	for _, v := range values {
		next, ok := num.Add64(partial, v)
		if partial = next; !ok {
			total, partial = total.Add(num.Int(next-v)), v
		}
	}
	return total.Add(num.Int(partial))
}

// acceptByValue binds, checks and prints rows one value at a time, but without look-ahead.
func (r *run) acceptByValue(p *passes, columns [][]int64, k, count int) int {
	for row := range count {
		state, out := r.state.Mark(), r.out.mark()
		ok := r.flatRow(p, columns, k+row, row)
		if !ok {
			r.state.Undo(state)
			r.out.undo(out)
		}
		if r.state.Release(state); !ok {
			return row
		}
	}
	return count
}

// isOfType reports whether s can print v. The machine takes that for granted and
// only the box sees to it, but columns that share a table or a sort trade values.
func (r *run) isOfType(s *bounds.Site, v num.Num) bool {
	if s.Kind == bounds.Number && s.Var.Width == 0 && s.Read.Literal == nil {
		return true
	}
	return r.system.Static(s.Q).Has(v) && !r.system.Lattice(s.Q).Snap(bounds.Point(v)).IsEmpty()
}

func (r *run) flatRow(p *passes, columns [][]int64, k, row int) bool {
	r.separate(p, k)
	r.state.Enter(p.Source.Scope)
	r.state.SetIndex(p.Source.Index, p.index(k))
	column := 0
	for i, n := range p.Source.Body {
		switch n := n.(type) {
		case *program.Text:
			r.out.text(n.Value)
		case *program.Gap:
			r.out.gap()
		case *program.Read:
			if s, v := p.flat.sites[column], num.Int(columns[column][row]); !r.isOfType(s, v) || !r.print(s, v, n.Var.MaxPlaces) {
				return false
			}
			column++
		default:
			if !p.flat.actions[i](r.state) {
				return false
			}
		}
	}
	r.state.Leave(p.Source.Scope)
	return true
}
