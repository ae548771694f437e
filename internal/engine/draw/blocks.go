package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// field is the origin of one column of a block: a table, or draws from a domain.
type field struct {
	table *column
	next  int // the table's row for the next block

	domain domain
	mode   Mode
	isSize bool
	// plain draws are uniform from lo to lo+last.
	plain bool
	lo    int64
	last  uint64
}

// blockFiller draws the rows of a flat loop, a block at a time.
type blockFiller struct {
	fields []field
	// ascending lists the columns that each row is to hold in order.
	ascending [][]int
	columns   [][]int64
	rest      [][]int64 // columns, from some row on
	cells     []int64
	scratch   []int64 // the formatter's
}

// prepareFiller finds where the columns of p come from, or reports that it is no case for the bulk path.
func (r *run) prepareFiller(p *passes, f *blockFiller) bool {
	for i := range p.budgets {
		if b := &p.budgets[i]; b.shares != nil && b.aim != atLeast || b.Site == nil && !b.tabled && (b.Tally.Home != p.Body.Parent || b.each.IsPoint()) {
			return false
		}
	}
	f.fields, f.ascending = f.fields[:0], nil
	for _, s := range p.flat.sites {
		f.fields = append(f.fields, field{table: r.packedColumnOf(s), mode: r.mode(s), isSize: s.IsSize})
		own := &f.fields[len(f.fields)-1]
		if c := own.table; c != nil {
			if own.next = c.next; c.through != nil || c.cond != nil || c.next+p.count > c.rows {
				return false
			}
			continue
		}
		if !r.box.Range(s.Q).IsFinite() {
			return false
		}
		d := &own.domain
		if *d = r.domainOf(s); d.isEmpty() || !d.fitsWords() || num.Int(maxRank).Less(d.last) {
			return false
		}
		if own.plain = own.mode != Log && own.mode != Edge && d.members == nil && d.step == one && !d.prime && r.source == nil; own.plain {
			window := r.window(d, own.mode, s.IsSize)
			own.lo, own.last = d.at(window.Lo).Clamp64(), uint64(window.Hi.Sub(window.Lo).Clamp64())
		}
	}
	for _, list := range p.flat.ascending {
		if !slices.ContainsFunc(list, func(i int) bool {
			c := f.fields[i].table
			return c != nil && (c.strict || c.movable || p.Chain != nil)
		}) {
			f.ascending = append(f.ascending, list)
		}
	}
	return true
}

// fill draws the next rows into f.columns.
func (f *blockFiller) fill(r *random, rows int) {
	width := len(f.fields)
	f.cells, f.scratch = slices.Grow(f.cells[:0], rows*width), slices.Grow(f.scratch[:0], rows*width)
	f.columns, f.rest = slices.Grow(f.columns[:0], width)[:width], slices.Grow(f.rest[:0], width)[:width]
	for i := range f.fields {
		own, cells := &f.fields[i], f.cells[i*rows:(i+1)*rows]
		switch f.columns[i] = cells; {
		case own.table != nil && own.table.unpack != nil:
			own.table.unpack(cells, own.next)
		case own.table != nil:
			copy(cells, own.table.values[own.next:])
		case own.plain:
			r.fill(cells, own.lo, own.last)
		default:
			r.fillRanks(cells, &own.domain, own.mode, own.isSize)
			own.domain.toValues(cells)
		}
		own.next += rows
	}
	// Sorting a row is fairer than drawing its second value above its first.
	for _, list := range f.ascending {
		for end := len(list) - 1; end > 0; end-- {
			for k := range end {
				low, high := f.columns[list[k]], f.columns[list[k+1]]
				for row, v := range low {
					low[row], high[row] = min(v, high[row]), max(v, high[row])
				}
			}
		}
	}
}

// reload copies the tables again from row on, after an ordinary pass may have traded rows.
func (f *blockFiller) reload(row int) {
	for i, own := range f.fields {
		if c := own.table; c != nil && c.unpack == nil && (c.strict || c.movable) {
			copy(f.columns[i][row:], c.values[c.next:])
		}
	}
}

// replay is whole blocks that were drawn and checked, to be drawn again when they are written.
type replay struct {
	blockFiller
	random random
	format rowFormat
	rows   int
}

// newReplay starts at the block of so many rows that f has just drawn with before.
func newReplay(f *blockFiller, before random, format rowFormat, rows int) *replay {
	again := &replay{blockFiller: blockFiller{fields: slices.Clone(f.fields), ascending: f.ascending}, random: before, format: format}
	for i := range again.fields {
		again.fields[i].next -= rows
	}
	return again
}

func (again *replay) next(out *output) bool {
	rows := min(again.rows, blockRows)
	again.fill(&again.random, rows)
	again.format.print(out, again.columns, 0, rows, again.scratch)
	again.rows -= rows
	return again.rows > 0
}
