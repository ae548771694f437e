package draw

import (
	"bytes"
	"context"
	"io"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
)

// output holds the input being drawn, in chunks so that growing never copies.
type output struct {
	full    []chunk
	current []byte
	before  int64 // bytes in full
	limit   int64
	scratch register.Scratch // for the promises that are kept into it
	spacing
}

// chunk is text, or a promise of some. Nothing may be written before the whole
// input is known to be valid, and drawing a long run again when it is written
// costs less than the memory to keep it.
type chunk struct {
	text   []byte
	length int64 // for a promise, the most that it can be
	// next, if set, writes the next piece of a promise, and reports whether more are to come.
	next func(*output) bool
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
		o.current, o.before = o.full[last].text, o.before-o.full[last].length
		o.full[last], o.full = chunk{}, o.full[:last]
	}
	o.current, o.spacing = o.current[:max(m.length-o.before, 0)], m.spacing
}

func (o *output) reset() {
	if cap(o.current) > keptChunk {
		o.current = nil
	}
	o.full, o.current, o.before, o.limit, o.spacing = nil, o.current[:0], 0, 0, spacing{}
}

// replace makes text all that is held.
func (o *output) replace(text []byte) {
	o.reset()
	o.current = text
}

// reserve makes room for n more bytes in the current chunk.
func (o *output) reserve(n int) {
	if cap(o.current)-len(o.current) < n {
		o.grow(n)
	}
}

func (o *output) grow(n int) {
	size := max(n, firstChunk, min(2*cap(o.current), lastChunk))
	o.seal()
	o.current = hugepage.Make[byte](size)[:0]
}

func (o *output) seal() {
	if length := len(o.current); length > 0 {
		o.full, o.before = append(o.full, chunk{text: o.current[:length:length], length: int64(length)}), o.len()
		o.current = o.current[length:]
	}
}

// promise adds at most length bytes that next will write.
func (o *output) promise(length int64, next func(*output) bool) {
	o.seal()
	o.full, o.before = append(o.full, chunk{length: length, next: next}), o.before+length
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

// number writes units of the last place.
func (o *output) number(spelling numeral.Spelling, units num.Num) {
	if small, fits := units.Int64(); fits && spelling == (numeral.Spelling{}) {
		o.open(len("-9223372036854775808"))
		o.current = strconv.AppendInt(o.current, small, 10)
		return
	}
	const bitsPerDigit = 3 // at least
	o.open(units.BitLen()/bitsPerDigit + spelling.Width + spelling.MaxPlaces + len("-0."))
	o.current = spelling.Append(o.current, units)
}

func (o *output) finish() {
	if o.inLine {
		o.text("\n")
	}
}

func (o *output) bytes() []byte {
	if len(o.full) == 0 {
		text := make([]byte, len(o.current))
		copy(text, o.current)
		return text
	}
	all := bytes.NewBuffer(make([]byte, 0, o.len()))
	_ = o.flush(context.Background(), all) // a Buffer takes everything
	return all.Bytes()
}

// writeSize is large enough that system calls cost little, and small enough to stay in the cache.
const writeSize = 128 << 10

// flush writes all that is held, once.
func (o *output) flush(ctx context.Context, w io.Writer) error {
	var pieces output
	for _, c := range o.full {
		if err := write(w, c.text); err != nil {
			return err
		}
		for more := c.next != nil; more; pieces.reset() {
			if err := ctx.Err(); err != nil {
				return err
			}
			for pieces.reserve(2 * writeSize); more && pieces.len() < writeSize; {
				more = c.next(&pieces)
			}
			if err := pieces.flush(ctx, w); err != nil {
				return err
			}
		}
	}
	return write(w, o.current)
}

func write(w io.Writer, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	_, err := w.Write(text)
	return err
}
