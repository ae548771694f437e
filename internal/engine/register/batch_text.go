package register

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
)

// layout is what the kernels need to know of the text of a row.
type layout struct {
	// separators has the text after each field; the last takes in the next row's Lead.
	separators []separator
	// plain lists them as bytes, if each is one space or one newline.
	plain []byte
	// plainRows repeats that for a batch.
	plainRows []byte
	// cell is the length of a row that is one letter and its separator, or else 0.
	cell int
	// mixed means that some field has a Put.
	mixed bool
	// cells is how a writer prints rows of numbers, unless they are plain.
	cells  *cellLayout
	widest int
	lines  int64
	spots  []spot // by field
}

// spot says where the line of a field starts: indent bytes before the field so many back.
type spot struct {
	line         int64 // of the row's
	back, indent int
}

// Lay works out the layout of the rows, to print them or to read them, and reports whether the kernels can handle it.
func (plan *Rows) Lay(prints bool) bool {
	if plan.Fork != nil {
		return plan.layCells(plan.Fork.Ways)
	}
	plan.widest = len(plan.Lead) + 1
	last := len(plan.Fields) - 1
	for k, f := range plan.Fields {
		text := f.After
		if k == last {
			text += plan.Lead
		}
		if len(text) > MostText || f.Letters != nil && (last > 0 || len(text) > 1 || plan.Lead != "") {
			return false
		}
		if plan.mixed = plan.mixed || f.Put != nil; f.Letters != nil {
			plan.cell = 1 + len(text)
		}
		if text == " " || text == "\n" {
			plan.plain = append(plan.plain, text[0])
		}
		plan.separators = append(plan.separators, separator{Text: NewText(text)})
		plan.spots = append(plan.spots, spot{line: plan.lines})
		plan.widest, plan.lines = plan.widest+max(f.Most, MostPerInteger)+len(text), plan.lines+int64(strings.Count(text, "\n"))
	}
	if len(plan.plain) <= last {
		plan.plain = nil
	}
	plan.plainRows = bytes.Repeat(plan.plain, batchRows)
	for k := range plan.Fields {
		plan.separators[k].next = &plan.separators[(k+1)%(last+1)]
		for s := &plan.spots[k]; plan.lines > 0; s.back++ {
			before := plan.separators[(k+last-s.back+last+1)%(last+1)].String()
			if at := strings.LastIndexByte(before, '\n'); at >= 0 {
				s.indent = len(before) - at - 1
				break
			}
		}
	}
	if prints && plan.Fields != nil && (plan.plain == nil || plan.mixed) {
		plan.layCells([]Wording{plan.Wording})
	}
	return !strings.Contains(plan.Lead, "\n")
}

func (plan *Rows) layCells(ways []Wording) bool {
	if plan.cells = cellsOf(ways); plan.cells != nil {
		plan.widest = plan.cells.room()
	}
	return plan.cells != nil
}

// scanRows reads up to n rows into their columns. It takes a row only if it has seen where the next starts.
func (m *Machine) scanRows(plan *Rows, n int, outermost bool) int {
	b, text, width := &m.batch, m.Text[m.Pos:], len(plan.Fields)
	if outermost {
		text = text[:min(len(text), m.Soft-m.Pos+Padding)]
	}
	if plan.cell > 0 {
		n = min(n, (len(text)-Padding)/plan.cell)
		return scanCells(text, plan.Fields[0].Letters, plan.Fields[0].After, m.column(plan, plan.Fields[0].Value, max(n, 0)))
	}
	cells := (n + 1) * width
	b.starts = slices.Grow(b.starts[:0], cells+1)[:cells+1]
	if width == 1 {
		return scanRows(text, plan, m.column(plan, plan.Fields[0].Value, n)[:n+1], b.starts) - 1
	}
	b.cells = slices.Grow(b.cells[:0], cells)[:cells]
	n = scanRows(text, plan, b.cells, b.starts) - 1
	for k, f := range plan.Fields {
		for i, column := 0, m.column(plan, f.Value, max(n, 0)); i < len(column); i++ {
			column[i] = b.cells[i*width+k]
		}
	}
	return n
}

func scanCells(text []byte, letters []int64, after string, values []int64) int {
	table := (*[256]int64)(letters)
	for i := range values {
		cell := text[i*(1+len(after)):]
		if values[i] = table[cell[0]]; values[i] < 0 || after != "" && cell[1] != after[0] {
			return i
		}
	}
	return len(values)
}

// start returns where a cell of the batch starts, counting cells row by row.
func (m *Machine) start(plan *Rows, cell int) int {
	if plan.cell > 0 {
		return m.Pos + cell*plan.cell
	}
	return m.Pos + int(m.batch.starts[cell])
}

func (m *Machine) lineStart(plan *Rows, row, field int) int64 {
	s := plan.spots[field]
	if first := row*len(plan.Fields) + field - s.back; plan.lines > 0 && first > 0 {
		return int64(m.start(plan, first) - s.indent)
	}
	return m.LineStart
}

func (m *Machine) placeOf(plan *Rows, row, field int) machine.Place {
	if plan.Fields == nil || m.Host != nil {
		return m.At
	}
	c := Cursor{Line: m.Line + int64(row)*plan.lines + plan.spots[field].line, LineStart: m.lineStart(plan, row, field)}
	return c.place(m.start(plan, row*len(plan.Fields)+field))
}

func (m *Machine) placesOf(plan *Rows, n, field int) []machine.Place {
	places := slices.Grow(m.batch.places[:0], n)[:n]
	for row := range places {
		places[row] = m.placeOf(plan, row, field)
	}
	m.batch.places = places
	return places
}

// pass moves the cursor over n rows, which a writer prints.
func (m *Machine) pass(plan *Rows, n int) {
	switch {
	case n == 0 || plan.Fields == nil && plan.Fork == nil:
	case m.Host == nil:
		end := m.start(plan, n*len(plan.Fields)) - len(plan.Lead)
		m.Line, m.LineStart, m.Pos = m.Line+int64(n)*plan.lines, m.lineStart(plan, n, 0), end
	default:
		m.printRows(plan, n)
	}
}

func (m *Machine) printRows(plan *Rows, n int) {
	if plan.cells != nil {
		m.printCells(plan, n)
		return
	}
	b, width := &m.batch, len(plan.Fields)
	cells := m.column(plan, plan.Fields[0].Value, n)
	if f := &plan.Fields[0]; plan.cell > 0 {
		text := m.Text[m.Pos : m.Pos+n*plan.cell+1]
		for i, v := range cells {
			text[i*plan.cell], text[i*plan.cell+1] = byte(f.Letters[v]), plan.separators[0].bytes[0]
		}
		m.Pos += n * plan.cell
		return
	}
	m.Pos += copy(m.Text[m.Pos:], plan.Lead)
	if plan.mixed {
		m.printMixed(plan, n)
		m.Pos -= len(plan.Lead)
		return
	}
	if width > 1 {
		b.cells = slices.Grow(b.cells[:0], n*width)[:n*width]
		cells = b.cells
		for k, f := range plan.Fields {
			interleave(cells[k:], m.column(plan, f.Value, n), width)
		}
	}
	if text := m.Text[m.Pos : m.Pos+n*plan.widest]; plan.plain != nil {
		m.Pos += formatPlain(text, cells, &plan.separators[0], plan.plainRows)
	} else {
		m.Pos += formatCells(text, cells, &plan.separators[0])
	}
	// The last row has taken the next one's lead with it.
	m.Pos -= len(plan.Lead)
}

// ShortString is the longest string that a batch prints, which it does with one move.
const ShortString = 32

// printedField is the columns of a field, while its rows are printed.
type printedField struct {
	op             Op
	values, places []int64
	// letters has those of all its strings, which take them from left down, and then room for a move.
	letters []byte
	left    int
	after   separator
}

// printMixed prints rows that hold more than integers.
func (m *Machine) printMixed(plan *Rows, n int) {
	fields := slices.Grow(m.batch.fields[:0], len(plan.Fields))[:len(plan.Fields)]
	m.batch.fields = fields
	for k, f := range plan.Fields {
		own := &fields[k]
		own.after = plan.separators[k]
		if own.op, own.values = PutInteger, m.column(plan, f.Value, n); f.Put != nil {
			own.op = f.Put.Op
		}
		switch own.op {
		case PutDecimal:
			own.places = m.column(plan, f.Put.B, n)
		case PutString:
			m.spellAll(plan, f.Put.A, own)
		}
	}
	// As in the formatter, bounds checks would double the time. The rows have room at their widest.
	text := unsafe.Pointer(unsafe.SliceData(m.Text))
	at := unsafe.Pointer(&m.Text[m.Pos : m.Pos+n*plan.widest][0])
	for row := range n {
		for k := range fields {
			f := &fields[k]
			switch v := f.values[row]; {
			case f.op == PutInteger && uint64(v) < 1e4:
				at = digits.leading(at, uint64(v))
			case f.op == PutInteger:
				at = digits.integer(at, v)
			case f.op == PutString:
				f.left -= int(v)
				*(*[ShortString]byte)(at) = [ShortString]byte(f.letters[f.left:])
				at = unsafe.Add(at, v)
			default:
				m.Pos = int(uintptr(at) - uintptr(text))
				m.putField(&plan.Fields[k], f, row)
				at = unsafe.Add(text, m.Pos)
			}
			at = f.after.put(at)
		}
	}
	m.Pos = int(uintptr(at) - uintptr(text))
}

func (m *Machine) putField(field *Field, f *printedField, row int) {
	switch v := f.values[row]; f.op {
	case PutDecimal:
		m.putDecimal(v, &m.code.Spellings[field.Put.Data], int(f.places[row]))
	case PutDigits:
		m.putDigits(uint64(v), int(field.Put.Data))
	default:
		m.Pos += copy(m.Text[m.Pos:], m.code.Symbols[v])
	}
}

// spellAll draws the letters of all the rows of the string s, whose lengths f has.
func (m *Machine) spellAll(plan *Rows, s Register, f *printedField) {
	total := 0
	for _, length := range f.values {
		total += int(length)
	}
	i := slices.IndexFunc(plan.Steps, func(step Step) bool { return step.Op == Spell && step.A == s })
	f.letters, f.left = slices.Grow(f.letters[:0], total+ShortString)[:total+ShortString], total
	letters := chance.Seeded(m.batch.fillers[i].seed, 0)
	letters.Spell(f.letters[:total], m.Sources[plan.Steps[i].Data].Letters)
}
