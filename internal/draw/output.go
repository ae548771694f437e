package draw

import (
	"io"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/num"
)

// output holds the input being drawn, in chunks so that growing never copies.
type output struct {
	full    [][]byte
	current []byte
	before  int64 // bytes in full, or already flushed
	limit   int64
	spacing
}

// spacing is the state of the line being written.
type spacing struct {
	inLine bool // it holds something
	due    bool // a gap comes before the next text
}

type outputMark struct {
	length int64
	spacing
}

// Chunks double from the first size to the last.
const (
	firstChunk = 1 << 10
	lastChunk  = 8 << 20
	// keptChunk is the largest that a finished run holds on to.
	keptChunk = 1 << 20
)

func (o *output) len() int64 { return o.before + int64(len(o.current)) }

func (o *output) mark() outputMark { return outputMark{o.len(), o.spacing} }

func (o *output) undo(m outputMark) {
	for m.length < o.before && len(o.full) > 0 {
		last := len(o.full) - 1
		o.current, o.full[last], o.full = o.full[last], nil, o.full[:last]
		o.before -= int64(len(o.current))
	}
	o.current, o.spacing = o.current[:max(m.length-o.before, 0)], m.spacing
}

func (o *output) reset() {
	if cap(o.current) > keptChunk {
		o.current = nil
	}
	*o = output{current: o.current[:0]}
}

// reserve makes room for n more bytes in the current chunk.
func (o *output) reserve(n int) {
	if cap(o.current)-len(o.current) >= n {
		return
	}
	size := max(n, firstChunk, min(2*cap(o.current), lastChunk))
	if len(o.current) > 0 {
		o.full, o.before = append(o.full, o.current), o.len()
	}
	o.current = hugepage.Make[byte](size)[:0]
}

func (o *output) gap() { o.due = o.inLine }

// open starts a non-empty item of at most n bytes.
func (o *output) open(n int) {
	o.reserve(n + 1)
	if o.due {
		o.current = append(o.current, ' ')
	}
	o.spacing = spacing{inLine: true}
}

func (o *output) text(s string) {
	switch s {
	case "":
	case "\n":
		o.reserve(1)
		o.current, o.spacing = append(o.current, '\n'), spacing{}
	default:
		o.open(len(s))
		o.current = append(o.current, s...)
	}
}

// blank returns the next n bytes, for the caller to fill.
func (o *output) blank(n int) []byte {
	if n == 0 {
		return nil
	}
	o.open(n)
	start := len(o.current)
	o.current = o.current[:start+n]
	return o.current[start:]
}

func (o *output) integer(v num.Num, width int) {
	if small, ok := v.Int64(); ok && width == 0 {
		o.open(maxDigits)
		o.current = strconv.AppendInt(o.current, small, 10)
		return
	}
	text := v.String()
	o.text(strings.Repeat("0", max(0, width-len(text))) + text)
}

// decimal writes v / 10^scale, with at least the given places.
func (o *output) decimal(v num.Num, scale, places int) {
	text := v.Abs().String()
	text = strings.Repeat("0", max(0, scale+1-len(text))) + text
	point := len(text) - scale
	end := max(point+places, len(strings.TrimRight(text, "0")))
	o.open(len(text) + 2)
	if v.Sign() < 0 {
		o.current = append(o.current, '-')
	}
	if o.current = append(o.current, text[:point]...); end > point {
		o.current = append(append(o.current, '.'), text[point:end]...)
	}
}

func (o *output) finish() {
	if o.inLine {
		o.text("\n")
	}
}

func (o *output) bytes() []byte {
	dst := make([]byte, 0, o.len())
	for _, chunk := range o.full {
		dst = append(dst, chunk...)
	}
	return append(dst, o.current...)
}

// flush writes all that is held. It cannot be undone.
func (o *output) flush(w io.Writer) error {
	for _, chunk := range append(o.full, o.current) {
		if len(chunk) == 0 {
			continue
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	o.full, o.before, o.current = nil, o.len(), o.current[:0]
	return nil
}
