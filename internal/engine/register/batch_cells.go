package register

import (
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

// Rows of numbers among any fixed text are printed as a list of cells, each a few bytes and then an
// integer. A padded number has a 1 put before it, which is then dropped; so has the fraction of a
// decimal; and text that no number follows has a 0 to drop. So one loop without a branch prints all.

// cellForm is all of a cell but its integer.
type cellForm struct {
	last    [MostText]byte // the text, at the end
	length  int32
	dropped int32 // 1 or 0 digits
	first   [MostText]byte
	// width is how many digits are left if one is dropped.
	width int64
}

// mostCells is the most in a row, whose forms then take one store.
const mostCells = 8

// cellRow is the cells of one way.
type cellRow struct {
	forms  [mostCells]uint8
	values [mostCells]Register
	count  int
	// padded are the cells whose value is not yet the integer to print.
	padded []paddedCell
}

// paddedCell has width digits. If it is a fraction, the cell before takes the rest, and its next form a minus.
type paddedCell struct {
	cell, width int
	isFraction  bool
}

// cellLayout moves the text that ends every row to the start of the next, where it needs no cell.
type cellLayout struct {
	forms  []cellForm // the first prints nothing
	ways   []cellRow
	end    string
	widest int // in cells
	padded int // in all ways
}

// cellsOf returns nil unless each field of each way is a number of fixed places.
func cellsOf(ways []Wording) *cellLayout {
	l := &cellLayout{forms: []cellForm{{dropped: 1}}, end: ways[0].ending()}
	for _, way := range ways {
		for !strings.HasSuffix(way.ending(), l.end) {
			l.end = l.end[1:]
		}
	}
	for _, way := range ways {
		if !l.addWay(way) {
			return nil
		}
	}
	return l
}

func (w Wording) ending() string {
	if len(w.Fields) == 0 {
		return w.Lead
	}
	return w.Fields[len(w.Fields)-1].After
}

func (l *cellLayout) addWay(way Wording) bool {
	row, text := cellRow{}, l.end+way.Lead
	for k := range row.values {
		row.values[k] = Zero
	}
	addForm := func(text string, dropped int32, width int) {
		form := cellForm{length: int32(len(text)), dropped: dropped, width: int64(width)}
		copy(form.first[:], text)
		copy(form.last[MostText-len(text):], text)
		l.forms = append(l.forms, form)
	}
	addCell := func(value Register, dropped int32, width int) {
		if row.count < mostCells {
			row.forms[row.count], row.values[row.count] = uint8(len(l.forms)), value
		}
		addForm(text, dropped, width)
		row.count++
	}
	shorten := func(most int) {
		for len(text) > most {
			rest := text[min(len(text), MostText):]
			text = text[:len(text)-len(rest)]
			addCell(Zero, 1, 0)
			text = rest
		}
	}
	for _, f := range way.Fields {
		switch shorten(MostText - int(truth(f.Places > 0))); {
		case f.Places > 0:
			addCell(f.Value, 0, 0)
			addForm(text+"-", 0, 0)
			text, row.padded = ".", append(row.padded, paddedCell{row.count, f.Places, true})
			addCell(f.Value, 1, f.Places)
		case f.Put != nil && f.Put.Op == PutDigits:
			row.padded = append(row.padded, paddedCell{row.count, int(f.Put.Data), false})
			addCell(f.Value, 1, int(f.Put.Data))
		case f.Put != nil || f.Letters != nil:
			return false
		default:
			addCell(f.Value, 0, 0)
		}
		text = f.After
	}
	text = strings.TrimSuffix(text, l.end)
	shorten(0)
	l.ways, l.widest, l.padded = append(l.ways, row), max(l.widest, row.count), l.padded+len(row.padded)
	return row.count <= mostCells
}

// room is the most bytes that printing a row touches.
func (l *cellLayout) room() int { return (l.widest+1)*(MostText+MostPerInteger) + len(l.end) }

func (m *Machine) printCells(plan *Rows, n int) {
	l, room := plan.cells, m.Text[m.Pos:m.Pos+n*plan.widest]
	cells, forms := m.listCells(plan, n)
	start, ok := 0, false
	if formatsVectors && cells[0]>>32 == cells[0]>>63 {
		start, ok = formatVectorCells(room, cells, forms, &l.forms[0])
	}
	if !ok {
		start, room = 0, room[:digits.formedCells(room, cells, forms, l.forms)]
	}
	m.Pos += copy(m.Text[m.Pos:], room[start+len(l.end):])
	m.Pos += copy(m.Text[m.Pos:], l.end)
}

// listCells returns those of n rows, and then empty ones up to a multiple of four. A pass that may print
// nothing is never lowered, so there are some.
func (m *Machine) listCells(plan *Rows, n int) (cells []int64, forms []uint8) {
	b, l, picks := &m.batch, plan.cells, m.column(plan, Zero, n)
	if plan.Fork != nil {
		picks = m.column(plan, plan.Fork.Picks, n)
	}
	most := n*l.widest + mostCells
	b.cells, b.forms = slices.Grow(b.cells[:0], most)[:most], slices.Grow(b.forms[:0], most)[:most]
	b.starts = slices.Grow(b.starts[:0], n)[:n]
	cells, forms = b.cells, b.forms
	count := l.listForms(forms, b.starts, picks)
	var columns [mostCells][MostWays][]int64
	parts := slices.Grow(b.parts[:0], 2*n*l.padded)[:2*n*l.padded]
	b.parts = parts
	for way := range l.ways {
		for k, r := range l.ways[way].values[:l.widest] {
			columns[k][way] = m.column(plan, r, n)
		}
		for _, p := range l.ways[way].padded {
			values, whole, rest := columns[p.cell][way], parts[:n], parts[n:2*n]
			if parts, columns[p.cell][way] = parts[2*n:], rest; !p.isFraction {
				split(whole, rest, values, p.width)
			} else if columns[p.cell-1][way] = whole; split(whole, rest, values, p.width) {
				for row, v := range values {
					forms[int(b.starts[row])+p.cell-1] += uint8(truth(v < 0) & truth(picks[row] == int64(way)))
				}
			}
		}
	}
	// A short row spills into the next ones, whose own cells come later in this order.
	for k := l.widest - 1; k >= 0; k-- {
		if plan.Fork == nil {
			interleave(cells[k:], columns[k][0], l.widest)
		} else {
			spread(cells[k:], b.starts, picks, &columns[k])
		}
	}
	clear(cells[count : count+3])
	clear(forms[count : count+3])
	count = (count + 3) &^ 3
	return cells[:count], forms[:count]
}

// The next three loops keep all that they need in registers only while they stand apart.

// listForms returns how many cells the rows have, and says where those of each start.
//
//go:noinline
func (l *cellLayout) listForms(forms []uint8, starts []int32, picks []int64) (count int) {
	ways, starts := l.ways, starts[:len(picks)]
	for row, way := range picks {
		starts[row], *(*[mostCells]uint8)(forms[count : count+mostCells]) = int32(count), ways[way].forms
		count += ways[way].count
	}
	return count
}

//go:noinline
func interleave(cells, column []int64, width int) {
	for row, v := range column {
		cells[row*width] = v
	}
}

//go:noinline
func spread(cells []int64, starts []int32, picks []int64, columns *[MostWays][]int64) {
	for row, way := range picks[:len(starts)] {
		cells[starts[row]] = columns[way&(MostWays-1)][row]
	}
}

// split cuts the last digits off each magnitude, and puts a 1 before them. It reports whether any value is negative.
func split(whole, rest, values []int64, digits int) bool {
	whole, rest = whole[:len(values)], rest[:len(values)]
	scale, reciprocal, signs := powersOfTen[digits], reciprocals[digits], int64(0)
	for row, v := range values {
		magnitude := uint64(v ^ v>>63 - v>>63)
		high := quotient(magnitude, scale, reciprocal)
		whole[row], rest[row], signs = int64(high), int64(magnitude-high*scale+scale), signs|v
	}
	return signs < 0
}

// quotient divides by one of powersOfTen.
func quotient(n, power, reciprocal uint64) uint64 {
	if high, _ := bits.Mul64(n, power); high != 0 {
		return n / power
	}
	whole, _ := bits.Mul64(n, reciprocal)
	return whole
}

// formedCells is formatVectorCells for any integers and any processor. It writes from the start of text, and returns the end.
func (t *digitTable) formedCells(text []byte, cells []int64, forms []uint8, all []cellForm) int {
	start := unsafe.Pointer(unsafe.SliceData(text))
	at := start
	for k, v := range cells {
		form := &all[forms[k]]
		*(*[MostText]byte)(at) = form.first
		if at = unsafe.Add(at, form.length); form.dropped == 0 {
			at = t.integer(at, v)
		} else if form.width > 0 {
			t.padded(at, uint64(v)-powersOfTen[form.width], int(form.width))
			at = unsafe.Add(at, form.width)
		}
	}
	return int(uintptr(at) - uintptr(start))
}
