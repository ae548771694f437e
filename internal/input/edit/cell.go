package edit

import (
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A tree is a derivation, as one array of cells with no pointers in it.
//
// One use of a block of the layout is a run of cells: one for each value, and two
// for each loop, branch and call. The first of those two is the address of the
// cells inside, and the second the number of passes or of the alternative. The
// passes of a loop lie side by side. Fixed text takes no cell, since the layout has it.
type tree struct {
	*model
	cells []cell
	root  int32
	// A value that does not fit in its cell is a span of the input, or of the text that a draft has added.
	text, added       []byte
	spans, addedSpans []span
}

type span struct{ start, end uint32 }

// The lowest bit of a part's first cell pins it. Above that, a value's cell holds an
// integer of 30 bits, a text of up to three bytes, or the number of a span.
type cell uint32

const (
	pinBit     cell = 1
	integerBit cell = 2

	inCell, inText, inAdded cell = 0, 4, 8
	whereBits               cell = 12
	textShift                    = 4
)

// In place of a number of passes or of an alternative, these say that a part has no cells inside.
const (
	verbatim cell = 1<<32 - 1 // its first cell is the text that it prints
	unbuilt  cell = 1<<32 - 2 // it prints nothing until repair builds it
)

func addressCell(at int32) cell { return cell(at) << 1 }

func textCell(where cell, content int) cell { return cell(content)<<textShift | where }

func integerCell(v *program.Var, value num.Num) (cell, bool) {
	const limit = 1 << 29
	n, fits := value.Int64()
	return cell(n<<2) | integerBit, fits && -limit <= n && n < limit && v.Type == program.Integer && v.Width == 0
}

func (c cell) integer() int64 { return int64(int32(c) >> 2) }

func shortCell(text []byte) (cell, bool) {
	if len(text) > 3 {
		return 0, false
	}
	content := len(text)
	for i, b := range text {
		content |= int(b) << (2 + 8*i)
	}
	return textCell(inCell, content), true
}

// A scratch has room for any text that a cell holds by itself.
type scratch [12]byte

// view returns the text of a value's cell, which must not be changed.
func (t *tree) view(c cell, room *scratch) []byte {
	content := c >> textShift
	switch {
	case c&integerBit != 0:
		return strconv.AppendInt(room[:0], c.integer(), 10)
	case c&whereBits == inText:
		return t.text[t.spans[content].start:t.spans[content].end]
	case c&whereBits == inAdded:
		return t.added[t.addedSpans[content].start:t.addedSpans[content].end]
	}
	room[0], room[1], room[2] = byte(content>>2), byte(content>>10), byte(content>>18)
	return room[:content&3]
}

// Text returns a value as it is written, or all that another part prints.
func (t *tree) Text(p Part) string {
	if p.kind != valueItem {
		pr := printer{tree: t}
		pr.part(p)
		return string(pr.out)
	}
	var room scratch
	return string(t.view(t.cells[p.at], &room))
}

// Num returns the value of a number, or the length of a string.
func (t *tree) Num(p Part) num.Num {
	c := t.cells[p.at]
	if c&integerBit != 0 {
		return num.Int(c.integer())
	}
	var room scratch
	text := t.view(c, &room)
	if p.read.Var.Type == program.String {
		return num.Int(int64(len(text)))
	}
	value, _ := p.read.Var.Parse(text)
	return value
}

// Places returns how many digits a number has after its point.
func (t *tree) Places(p Part) int {
	if p.read.Var.Type != program.Decimal {
		return 0
	}
	var room scratch
	text := t.view(t.cells[p.at], &room)
	for i, b := range text {
		if b == '.' {
			return len(text) - i - 1
		}
	}
	return 0
}

func (t *tree) pinned(p Part) bool { return t.cells[p.at]&pinBit != 0 }
