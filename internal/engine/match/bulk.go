package match

import (
	"math"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
)

// The bulk path reads the middle passes of a flat loop straight from the
// buffer, a batch at a time. It only ever accepts: it stops before a row that
// is unusual in any way, and the general path decides that row and owns every message.
const (
	fewestBulkRows = 5
	batchValues    = 2048
)

// bulkLoop is the text of every pass of a flat loop but the first.
type bulkLoop struct {
	rows   *machine.Rows
	lead   string  // before the first number
	fields []field // the last one's separator ends with the lead of the next pass
	crlf   []field // the same with Windows line ends, which Lenient allows
	// mayExit means that what follows an Open loop could be taken for a pass.
	mayExit     bool
	needsPlaces bool
}

func (l *listing) newBulkLoop(lp *loop) *bulkLoop {
	rows := l.code.Rows(lp.Loop)
	if rows == nil || len(rows.Reads()) == 0 {
		return nil
	}
	// The first round only finds the state of the line at the end of a pass.
	var c cursor
	var texts []string
	var widths []int
	for range 2 {
		texts, widths = []string{""}, nil
		for _, in := range l.instructions[lp.between:lp.exit] {
			if in.op == opGap {
				c.due = c.used
			}
			if in.op > opRead || in.op == opGap {
				continue
			}
			if c.due && in.op != opNewline {
				texts[len(texts)-1] += " "
			}
			texts[len(texts)-1] += in.text
			c.due, c.used = false, in.op != opNewline
			if r := in.reader; r != nil {
				if r.splits && r.Var.Width == 0 || r.Var.Width > 8 {
					return nil
				}
				texts, widths = append(texts, ""), append(widths, r.Var.Width)
			}
		}
	}
	b := &bulkLoop{rows: rows, lead: texts[0], needsPlaces: rows.NeedsPlaces()}
	texts[len(widths)] += b.lead
	for i, width := range widths {
		if extraBytes(texts[i+1]) > 0 {
			return nil
		}
		b.fields = append(b.fields, newField(width, texts[i+1]))
		b.crlf = append(b.crlf, newField(width, withCRLF(texts[i+1])))
	}
	starts, exit := follow.Bytes("0123456789-"), &l.instructions[lp.exit]
	if b.lead != "" {
		starts = follow.Bytes(b.lead[:1])
	}
	b.mayExit = lp.Open && (c.due || c.used && exit.next.Meets(starts) || !c.used && exit.first.Meets(starts))
	return b
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// rowBuffer is the room for one batch.
type rowBuffer struct {
	values     []int64 // as they stand in the input
	starts     []int32 // of each value, and of one more
	columns    [][]int64
	single     [1][]int64
	separators []byte // for scanVector
	places     [][]machine.Place
}

// readRows reads as many passes of l as it can, but never the last.
func (m *matcher) readRows(l *loop) {
	b, c := l.bulk, &m.counter
	last := c.most
	if b.mayExit {
		last = c.least
	}
	width := len(b.fields)
	for last-c.done > fewestBulkRows && m.err == nil {
		// One row more is scanned than is taken, to show that the last one taken is not the loop's last.
		n := int(min(last-c.done, int64(batchValues/width+fewestBulkRows)))
		// Asking for little means that little is moved when the buffer is filled again.
		const fewBytes, bytesPerValue = 2048, 24
		text := m.window(m.pos, fewBytes+fewestBulkRows*width*bytesPerValue)
		text = text[:min(len(text), math.MaxInt32)]
		m.rows.reserve(n, width)
		lead, fields := b.lead, b.fields
		scanned := m.rows.scan(text, lead, fields, n)
		if scanned == 0 && m.Lenient {
			lead, fields = withCRLF(b.lead), b.crlf
			scanned = m.rows.scan(text, lead, fields, n)
		}
		if n = scanned - 1; n < 1 {
			return
		}
		var places [][]machine.Place
		if b.needsPlaces {
			places = m.rows.locate(m.cursor, text, n, fields)
		}
		taken := b.rows.AcceptAt(m.state, c.index, m.rows.transpose(n, width), places, n)
		m.passOver(text[:int(m.rows.starts[taken*width])-len(lead)], int64(taken), b)
		c.count(l, int64(taken))
		m.steps += int64(taken)
		if taken < n {
			return
		}
	}
}

// passOver moves the cursor over whole passes.
func (m *matcher) passOver(text []byte, passes int64, b *bulkLoop) {
	if m.fix {
		for _, char := range text {
			if char != '\r' {
				m.fixed = append(m.fixed, char)
			}
		}
	}
	lines := 0
	for _, f := range b.fields {
		lines += strings.Count(f.separator, "\n")
	}
	if lines > 0 && passes > 0 {
		end := len(text)
		for text[end-1] != '\n' {
			end--
		}
		m.line, m.lineStart = m.line+passes*int64(lines), m.pos+int64(end)
	}
	m.pos += int64(len(text))
}

func (b *rowBuffer) reserve(n, width int) {
	if len(b.values) < n*width {
		b.values, b.starts = make([]int64, n*width), make([]int32, n*width)
	}
}

func grow[T any](lists [][]T, count, length int) [][]T {
	for len(lists) < count {
		lists = append(lists, nil)
	}
	for k := range count {
		if len(lists[k]) < length {
			lists[k] = make([]T, length)
		}
	}
	return lists
}

func (b *rowBuffer) transpose(n, width int) [][]int64 {
	if width == 1 {
		b.single[0] = b.values
		return b.single[:]
	}
	b.columns = grow(b.columns, width, n)
	for k := range width {
		for i, column := 0, b.columns[k][:n]; i < len(column); i++ {
			column[i] = b.values[i*width+k]
		}
	}
	return b.columns
}

// locate finds the place of each value of n rows that start at c.
func (b *rowBuffer) locate(c cursor, text []byte, n int, fields []field) [][]machine.Place {
	b.places = grow(b.places, len(fields), n)
	line, lineStart, from := c.line, c.lineStart-c.pos, 0
	for i := range n {
		for k := range fields {
			start := int(b.starts[i*len(fields)+k])
			for ; from < start; from++ {
				if text[from] == '\n' {
					line, lineStart = line+1, int64(from+1)
				}
			}
			b.places[k][i] = machine.PlaceOf(line, int64(start)-lineStart+1)
			from = int(b.starts[i*len(fields)+k+1]) - len(fields[k].separator)
		}
	}
	return b.places
}
