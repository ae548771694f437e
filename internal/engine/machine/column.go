package machine

import (
	"encoding/binary"
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// A cell is an element of an array: nearly always the integer itself. The
// lowest few values stand for an absent element and for positions in a table
// of boxes, which holds strings and all other numbers.
const (
	absentCell = math.MinInt64
	firstBox   = absentCell + 1
	firstPlain = absentCell + 1<<40
)

// A column is an array of any number of dimensions, as a tree of rows. It grows
// only by what is put in it, in any order of subscripts.
type column struct {
	dims int
	keep int   // as Var.Keep
	rows []row // rows[0] is the whole array; a cell of an inner row is a position here

	numbers []num.Num
	strings intern.List

	steps    int
	journal  []growth
	replaced []replacement
	leaps    []leap
	lastRow  int
}

// growth is count cells added to a row, or with a count of 0 a replacement, or of -1 a leap.
type growth struct{ row, count int }

// leap is a list as it was before it went past cells that it never held.
type leap struct {
	dropped int
	cells   []int64
}

type replacement struct {
	position int
	cell     int64
}

// A row keeps its cells in the order of arrival. While their subscripts are
// evenly spaced, finding one is arithmetic.
type row struct {
	first, step int64
	dropped     int // cells no longer kept, which came before the others
	cells       []int64
	places      []Place // beside cells, if known
	uneven      *unevenRow
	inner       bool
}

type unevenRow struct {
	positions intern.Table
	ranges    [][2]int64 // the lowest and highest subscript, after each cell
}

func (r *row) count() int { return r.dropped + len(r.cells) }

// find returns the position of a subscript, dropped cells counted.
func (r *row) find(sub int64) (int, bool) {
	d := sub - r.first
	if r.uneven != nil {
		var key [8]byte
		binary.LittleEndian.PutUint64(key[:], uint64(sub))
		return r.uneven.positions.Find(key[:])
	}
	if r.step != 1 {
		if d%r.step != 0 {
			return 0, false
		}
		d /= r.step
	}
	return int(d), uint64(d) < uint64(r.count())
}

// extent returns the lowest and the highest subscript of a row that is not empty.
func (r *row) extent() (low, high int64) {
	if r.uneven != nil {
		both := r.uneven.ranges[r.count()-1]
		return both[0], both[1]
	}
	last := r.first + r.step*int64(r.count()-1)
	return min(r.first, last), max(r.first, last)
}

// continues reports whether sub comes next in an even row of two cells or more.
func (r *row) continues(sub int64) bool {
	next, ok := num.Add64(r.first, r.step*int64(r.count()))
	return r.uneven == nil && r.count() > 1 && ok && next == sub
}

func (r *row) add(sub, cell int64) {
	const widestStep = 1 << 16 // so that step times count cannot overflow
	step, ok := num.Sub64(sub, r.first)
	switch {
	case r.continues(sub):
	case r.count() == 0:
		r.first, r.step, r.uneven = sub, 1, nil
	case r.count() == 1 && r.uneven == nil && ok && -widestStep <= step && step <= widestStep:
		r.step = step
	default:
		if r.uneven == nil {
			r.uneven = &unevenRow{}
			for i := range r.count() {
				r.uneven.add(r.first + r.step*int64(i))
			}
		}
		r.uneven.add(sub)
	}
	r.cells = append(r.cells, cell)
}

func (u *unevenRow) add(sub int64) {
	var key [8]byte
	binary.LittleEndian.PutUint64(key[:], uint64(sub))
	u.positions.Intern(key[:])
	both := [2]int64{sub, sub}
	if n := len(u.ranges); n > 0 {
		both = [2]int64{min(sub, u.ranges[n-1][0]), max(sub, u.ranges[n-1][1])}
	}
	u.ranges = append(u.ranges, both)
}

func (c *column) newRow(depth int) {
	if len(c.rows) < cap(c.rows) {
		c.rows = c.rows[:len(c.rows)+1]
	} else {
		c.rows = append(c.rows, row{})
	}
	r := &c.rows[len(c.rows)-1]
	*r = row{step: 1, cells: r.cells[:0], places: r.places[:0], inner: depth < c.dims-1}
}

func (c *column) grew(id, count int) {
	c.steps += count
	if n := len(c.journal); n > 0 && c.journal[n-1].row == id && c.journal[n-1].count > 0 {
		c.journal[n-1].count += count
	} else {
		c.journal = append(c.journal, growth{id, count})
	}
}

// reach returns the row at fewer than dims subscripts, which it makes if need be.
func (c *column) reach(subs []int64) int {
	if c.steps == 0 {
		c.newRow(0)
		c.steps = 1
	}
	id := 0
	for depth, sub := range subs {
		if position, ok := c.rows[id].find(sub); ok {
			id = int(c.rows[id].cells[position])
			continue
		}
		c.rows[id].add(sub, int64(len(c.rows)))
		c.grew(id, 1)
		id = len(c.rows)
		c.newRow(depth + 1)
	}
	return id
}

// set puts a cell at subs. An absent cell never replaces another.
func (c *column) set(subs []int64, cell int64, at Place) {
	id, sub := c.reach(subs[:c.dims-1]), subs[c.dims-1]
	r := &c.rows[id]
	c.lastRow = id
	position, exists := r.find(sub)
	position -= r.dropped
	switch {
	case !exists:
		position = len(r.cells)
		r.add(sub, cell)
		c.grew(id, 1)
	case cell == absentCell || position < 0:
		return
	default:
		c.replaced = append(c.replaced, replacement{position, r.cells[position]})
		c.journal = append(c.journal, growth{row: id})
		c.steps++
		r.cells[position] = cell
	}
	if at != 0 && c.keep < 0 {
		r.locate(position, at)
	}
}

// extend is set for the next cell of the row that grew last, if that is all there is to do.
func (c *column) extend(subs []int64, cell int64, at Place) bool {
	n := len(c.journal)
	if n == 0 || c.journal[n-1].row != c.lastRow || c.journal[n-1].count <= 0 {
		return false
	}
	r := &c.rows[c.lastRow]
	if r.inner || !r.continues(subs[c.dims-1]) || c.dims > 1 && c.reach(subs[:c.dims-1]) != c.lastRow {
		return false
	}
	if at != 0 && c.keep < 0 {
		r.locate(len(r.cells), at)
	}
	r.cells = append(r.cells, cell)
	c.journal[n-1].count++
	c.steps++
	return true
}

func (r *row) locate(position int, at Place) {
	for len(r.places) <= position {
		r.places = append(r.places, 0)
	}
	r.places[position] = at
}

// setRun is set for integers whose last subscript moves on by step. It changes subs.
func (c *column) setRun(subs []int64, step int64, values []int64, places []Place) {
	id, last := c.reach(subs[:c.dims-1]), &subs[c.dims-1]
	plain := num.RunWithin(values, firstPlain, math.MaxInt64) == len(values)
	for i, v := range values {
		if r := &c.rows[id]; plain && r.step == step && r.continues(*last) {
			if places != nil && c.keep < 0 {
				r.locate(len(r.cells), 0)
				r.places = append(hugepage.Grow(r.places[:len(r.cells)], len(values)), places[i:len(values)]...)
			}
			r.cells, c.lastRow = append(hugepage.Grow(r.cells, len(values)), values[i:]...), id
			c.grew(id, len(values)-i)
			return
		}
		var at Place
		if places != nil {
			at = places[i]
		}
		c.set(subs, c.numberCell(num.Int(v)), at)
		*last += step
	}
}

// setLatest is setRun for a list. It passes over the values that no action will read, if that is most of them.
func (c *column) setLatest(subs []int64, step int64, values []int64) {
	const head = 2 // settles the step of a new list
	kept := c.keep + 2
	if len(values) < 4*(head+kept) || num.RunWithin(values, firstPlain, math.MaxInt64) < len(values) {
		c.setRun(subs, step, values, nil)
		return
	}
	first := subs[0]
	c.setRun(subs, step, values[:head], nil)
	r := &c.rows[0]
	if subs[0] = first + head*step; r.step != step || !r.continues(subs[0]) || len(c.numbers) > 0 {
		c.setRun(subs, step, values[head:], nil)
		return
	}
	c.leaps, c.journal = append(c.leaps, leap{r.dropped, r.cells}), append(c.journal, growth{count: -1})
	r.dropped = r.count() + len(values) - head - kept
	r.cells = append(make([]int64, 0, kept+2*head), values[len(values)-kept:]...)
	c.steps++
}

func (c *column) numberCell(v num.Num) int64 {
	if plain, ok := v.Int64(); ok && plain >= firstPlain {
		return plain
	}
	c.numbers = append(c.numbers, v)
	return firstBox + int64(len(c.numbers)-1)
}

func (c *column) textCell(text []byte) int64 { return firstBox + int64(c.strings.Add(text)) }

func (c *column) number(cell int64) num.Num {
	if cell >= firstPlain {
		return num.Int(cell)
	}
	return c.numbers[cell-firstBox]
}

// text is empty for a string of which only the length is kept.
func (c *column) text(cell int64) []byte {
	if cell >= firstPlain {
		return nil
	}
	return c.strings.At(int(cell - firstBox))
}

func (c *column) size() int { return c.steps }

func (c *column) truncate(size int) {
	if size == 0 {
		c.rows, c.numbers, c.journal, c.replaced = c.rows[:0], c.numbers[:0], c.journal[:0], c.replaced[:0]
		c.strings.Truncate(0)
		c.leaps, c.steps = nil, 0
	}
	for ; c.steps > size; c.steps-- {
		last := &c.journal[len(c.journal)-1]
		r := &c.rows[last.row]
		switch last.count {
		case -1:
			old := c.leaps[len(c.leaps)-1]
			c.leaps, r.dropped, r.cells = c.leaps[:len(c.leaps)-1], old.dropped, old.cells
		case 0:
			old := c.replaced[len(c.replaced)-1]
			c.replaced = c.replaced[:len(c.replaced)-1]
			c.free(r.cells[old.position])
			r.cells[old.position] = old.cell
		default:
			c.shorten(r)
		}
		if last.count--; last.count <= 0 {
			c.journal = c.journal[:len(c.journal)-1]
		}
	}
}

func (c *column) shorten(r *row) {
	n := len(r.cells) - 1
	if r.inner {
		c.rows = c.rows[:r.cells[n]]
	} else {
		c.free(r.cells[n])
	}
	r.cells, r.places = r.cells[:n], r.places[:min(n, len(r.places))]
	if r.uneven != nil {
		r.uneven.positions.Truncate(r.count())
		r.uneven.ranges = r.uneven.ranges[:r.count()]
	}
}

// free drops the box of the cell that was set last.
func (c *column) free(cell int64) {
	switch {
	case cell == absentCell || cell >= firstPlain:
	case len(c.numbers) > 0:
		c.numbers = c.numbers[:cell-firstBox]
	default:
		c.strings.Truncate(int(cell - firstBox))
	}
}

// settle also drops the cells that no action will read again.
func (c *column) settle() {
	const slack = 256 // makes the copying rare
	c.journal, c.replaced, c.leaps = c.journal[:0], c.replaced[:0], nil
	if c.keep < 0 || c.lastRow >= len(c.rows) {
		return
	}
	r := &c.rows[c.lastRow]
	drop := len(r.cells) - c.keep - 2 // the latest cell may only be reserved
	if r.inner || drop < slack+c.keep {
		return
	}
	r.cells = r.cells[:copy(r.cells, r.cells[drop:])]
	r.dropped += drop
	if c.dims == 1 {
		c.rebox(r.cells)
	}
}

// rebox drops every box but those of cells.
func (c *column) rebox(cells []int64) {
	old := column{numbers: c.numbers, strings: c.strings}
	c.numbers, c.strings = nil, intern.List{}
	for i, cell := range cells {
		switch {
		case cell == absentCell || cell >= firstPlain:
		case len(old.numbers) > 0:
			cells[i] = c.numberCell(old.number(cell))
		default:
			cells[i] = c.textCell(old.text(cell))
		}
	}
}
