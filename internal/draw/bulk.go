package draw

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/machine"
	"github.com/ccfg-lang/ccfg-go/internal/num"
	"github.com/ccfg-lang/ccfg-go/internal/program"
)

// The bulk path draws a block of rows from the ranges that hold for all passes,
// has the machine check the block, and prints it. A row that the machine rejects
// is drawn again as an ordinary pass, and if many are, all the rest are too.

// blockRows keeps a block in the first-level cache.
const blockRows = 512

// flat describes a loop whose passes are a fixed list of integers.
type flat struct {
	rows   *machine.Rows
	sites  []*bounds.Site
	format rowFormat
	// ascending lists the columns that each row holds in order.
	ascending [][]int
}

func (pl *plan) flatten(l *loop) *flat {
	f := &flat{rows: pl.code.Rows(l.Source)}
	for _, s := range l.Body.Sites {
		if s.Kind == bounds.Computed {
			continue
		}
		if s.Kind != bounds.Number || s.Var.Width > 0 || len(s.Splits) > 0 || s.First != nil || s.Rivals != nil || s.Below || s.Above {
			return nil
		}
		f.sites = append(f.sites, s)
	}
	if f.rows == nil || len(f.sites) == 0 {
		return nil
	}
	// The text around the numbers is the same from the second row on; print two to find it.
	var sample output
	for row := range 2 {
		start := len(sample.current)
		printRow(&sample, l.Source, row, func(int) { sample.text("\x00") })
		var ok bool
		if f.format, ok = newRowFormat(strings.Split(string(sample.current[min(start, len(sample.current)):]), "\x00")); !ok || len(sample.full) > 0 {
			return nil
		}
	}
	for _, o := range l.Orders {
		f.addOrder(slices.Index(f.sites, o.Low), slices.Index(f.sites, o.High))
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

// field is the origin of one column of a block: a table, or draws from a domain.
type field struct {
	table  *column
	domain domain
	mode   Mode
	// plain draws are uniform from lo to lo+last.
	plain bool
	lo    int64
	last  uint64
}

// fields returns where the columns of p come from, or false if it is no case for the bulk path.
func (r *run) fields(p *passes, fields []field) ([]field, bool) {
	for i := range p.budgets {
		if b := &p.budgets[i]; b.shares != nil && b.aim != atLeast || b.Site == nil && !b.tabled && (b.Tally.Home != p.Body.Parent || b.each.IsPoint()) {
			return nil, false
		}
	}
	for _, s := range p.flat.sites {
		f := field{table: r.columnOf(s), mode: r.mode(s)}
		if c := f.table; c != nil {
			if c.through != nil || c.cond != nil || c.next+p.count > len(c.values) {
				return nil, false
			}
		} else {
			if !r.box.Range(s.Q).IsFinite() {
				return nil, false
			}
			if f.domain = r.domainOf(s); f.domain.isEmpty() || !f.domain.fitsWords() || num.Int(maxRank).Less(f.domain.last) {
				return nil, false
			}
			d := &f.domain
			if f.plain = f.mode != Log && f.mode != Edge && d.members == nil && d.step == one && !d.prime && r.source == nil; f.plain {
				window := r.window(d, f.mode, s.IsSize)
				f.lo, f.last = d.at(window.Lo).Clamp64(), uint64(window.Hi.Sub(window.Lo).Clamp64())
			}
		}
		fields = append(fields, f)
	}
	return fields, true
}

// bulk draws as many of the first passes as it is good for, and returns how many.
func (r *run) bulk(p *passes, s *step) (int, bool) {
	fields, ok := r.fields(p, r.blockFields[:0])
	if !ok {
		return 0, true
	}
	r.blockFields = fields
	size := min(blockRows, p.count)
	if r.source != nil {
		size = 1 // so that a row's choices stand together, and can be deleted together
	}
	r.cells = slices.Grow(r.cells[:0], 2*size*len(fields))[:2*size*len(fields)]
	r.blockColumns, r.blockRest = slices.Grow(r.blockColumns[:0], len(fields))[:len(fields)], slices.Grow(r.blockRest[:0], len(fields))[:len(fields)]
	rejected, pinned := 0, p.pinned
	for k := 0; k < p.count; {
		start, end := k, min(k+size, p.count)
		r.fillBlock(p, fields, end-start)
		for k < end {
			stop := end
			if len(pinned) > 0 {
				stop = min(stop, pinned[0])
			}
			if k += r.acceptRows(p, fields, k, k-start, stop-k); k == end {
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
		}
		if !r.hasRoom(0) || k < p.count && !r.sound() {
			return k, false
		}
	}
	return p.count, true
}

func (r *run) fillBlock(p *passes, fields []field, rows int) {
	for i := range fields {
		f, cells := &fields[i], r.cells[i*rows:(i+1)*rows]
		switch r.blockColumns[i] = cells; {
		case f.table != nil:
			r.blockColumns[i] = f.table.values[f.table.next : f.table.next+rows]
		case f.plain:
			r.fill(cells, f.lo, f.last)
		default:
			r.fillRanks(cells, &f.domain, f.mode, p.flat.sites[i].IsSize)
			f.domain.toValues(cells)
		}
	}
	// Sorting a row is fairer than drawing its second value above its first.
	for _, list := range p.flat.ascending {
		if slices.ContainsFunc(list, func(i int) bool {
			return fields[i].table != nil && (fields[i].table.strict || fields[i].table.movable || p.Chain != nil)
		}) {
			continue
		}
		for end := len(list) - 1; end > 0; end-- {
			for k := range end {
				low, high := r.blockColumns[list[k]], r.blockColumns[list[k+1]]
				for row, v := range low {
					low[row], high[row] = min(v, high[row]), max(v, high[row])
				}
			}
		}
	}
}

// acceptRows checks and prints up to count rows of the block from row on, as
// the passes from k on. It returns how many were valid.
func (r *run) acceptRows(p *passes, fields []field, k, row, count int) int {
	columns := r.blockRest
	for i, column := range r.blockColumns {
		columns[i] = column[row:]
	}
	if count > 0 && r.options.valueByValue {
		count = r.acceptSlowly(p, columns, k, count)
	} else if count > 0 {
		count = p.flat.rows.Accept(r.state, p.index(k), columns, count)
	}
	for i := 0; i < count && (k+i == 0 || r.options.valueByValue); i++ {
		printRow(&r.out, p.Source, k+i, func(column int) { r.out.integer(num.Int(columns[column][i]), 0) })
	}
	if !r.options.valueByValue {
		p.flat.format.print(&r.out, columns, max(0, 1-k), count, r.cells[len(r.cells)/2:])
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

// acceptSlowly is what the machine's Accept stands for.
func (r *run) acceptSlowly(p *passes, columns [][]int64, k, count int) int {
	for row := range count {
		mark, column := r.state.Mark(), 0
		r.state.Enter(p.Source.Scope)
		r.state.SetIndex(p.Source.Index, p.index(k+row))
		for _, n := range p.Source.Body {
			ok := true
			switch n := n.(type) {
			case *program.Read:
				ok = r.state.BindNumber(n, num.Int(columns[column][row]))
				column++
			case program.Action:
				ok = r.code.Action(n)(r.state)
			}
			if !ok {
				r.state.Undo(mark)
				r.state.Release(mark)
				return row
			}
		}
		r.state.Leave(p.Source.Scope)
		r.state.Release(mark)
	}
	return count
}
