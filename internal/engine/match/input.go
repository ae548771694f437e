package match

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
)

// The buffer starts small, for small inputs, and grows to a size that stays in
// the cache. It grows further only to hold a value or to allow backtracking.
const (
	firstBuffer = 4 << 10
	fullBuffer  = 128 << 10
)

// input is the part of a stream that is still needed.
type input struct {
	source io.Reader
	buffer []byte
	held   []byte // a prefix of buffer
	base   int64  // the offset of held[0]
	ended  bool
}

func (in *input) end() int64 { return in.base + int64(len(in.held)) }

// padded returns what is held, and the zeros that the register machine needs after it.
func (in *input) padded() []byte {
	text := in.held[:len(in.held)+register.Padding]
	clear(text[len(in.held):])
	return text
}

// window returns the input from pos on: at least n bytes, unless it ends sooner.
// It is valid until the next call.
func (m *matcher) window(pos int64, n int) []byte {
	if pos+int64(n) > m.in.end() && !m.in.ended {
		m.fill(pos + int64(n))
	}
	return m.in.held[pos-m.in.base:]
}

func (m *matcher) byteAt(pos int64) int {
	if text := m.window(pos, 1); len(text) > 0 {
		return int(text[0])
	}
	return endOfFile
}

func (m *matcher) fill(end int64) {
	in := &m.in
	for empty := 0; in.end() < end && !in.ended; {
		if len(in.held) == len(in.buffer) && !m.makeRoom() {
			in.ended = true
			return
		}
		n, err := in.source.Read(in.buffer[len(in.held):])
		in.held = in.buffer[:len(in.held)+n]
		if empty++; n > 0 {
			empty = 0
		}
		const mostEmptyReads = 100
		if err == nil && empty > mostEmptyReads {
			err = io.ErrNoProgress
		}
		if err == nil {
			err = m.ctx.Err()
		}
		if in.ended = err != nil; in.ended && !errors.Is(err, io.EOF) {
			m.abort(err)
		}
	}
}

func (m *matcher) makeRoom() bool {
	in, keep := &m.in, m.pos
	if len(m.choices) > 0 {
		keep = m.choices[0].pos
	}
	needed, size := in.held[keep-in.base:], len(in.buffer)
	const slack = 1 << 20 // for looking past a value of the greatest length
	if size < fullBuffer || len(needed) > size/2 {
		if size = max(2*size, firstBuffer); size >= mostHeld {
			size = mostHeld + slack
		}
	}
	if len(needed) >= size-slack/2 && size > mostHeld {
		m.giveUp(fmt.Sprintf("one value, or one undecided choice, takes more than %d MB", mostHeld>>20))
		return false
	}
	if size != len(in.buffer) {
		in.buffer = make([]byte, size, size+register.Padding)
	}
	in.held, in.base = in.buffer[:copy(in.buffer, needed)], keep
	return true
}

const byteOrderMark = "\ufeff"

func isUTF16(start []byte) bool {
	return hasPrefix(start, "\xff\xfe") || hasPrefix(start, "\xfe\xff") ||
		len(start) >= 4 && (start[0] == 0) != (start[1] == 0) && (start[0] == 0) == (start[2] == 0) && (start[1] == 0) == (start[3] == 0)
}

// forgiveEncoding skips a byte order mark, and turns UTF-16 into UTF-8.
func (m *matcher) forgiveEncoding() {
	if isUTF16(m.window(0, 4)) {
		data := m.window(0, 2*mostHeld)
		if text, err := textfile.Decode(data); err == nil {
			m.in = input{source: strings.NewReader(text)}
		}
	}
	if hasPrefix(m.window(0, len(byteOrderMark)), byteOrderMark) {
		m.pos = int64(len(byteOrderMark))
		m.lineStart = m.pos
	}
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// cursor is a position in the input, with the state of its line.
type cursor struct {
	pos, line int64
	lineStart int64 // moved on by the extra bytes of characters, so that columns count those
	used      bool  // the line holds something
	due       bool  // a Gap has made a space due
	spaced    bool  // the last thing read was a space, so Lenient allows more
}

func (c *cursor) place() machine.Place { return machine.PlaceOf(c.line, c.pos-c.lineStart+1) }

// advance passes an item of this length.
func (c *cursor) advance(length int) {
	c.pos += int64(length)
	c.used, c.spaced = true, false
}

func (c *cursor) startLine(pos int64) { *c = cursor{pos: pos, line: c.line + 1, lineStart: pos} }

func isBlank(b int) bool { return b == ' ' || b == '\t' }

func isDigit(b int) bool { return uint(b-'0') <= 9 }

// isSpacing reports whether b ends a word.
func isSpacing(b int) bool { return isBlank(b) || b == '\n' || b == '\r' || b == endOfFile }

func (m *matcher) skipBlanks(c *cursor) {
	for isBlank(m.byteAt(c.pos)) {
		c.pos++
	}
}

// skipLineEnd passes blanks and a line end of any kind, or nothing.
func (m *matcher) skipLineEnd(c *cursor) bool {
	end := *c
	m.skipBlanks(&end)
	switch b := m.byteAt(end.pos); {
	case b == '\r' && m.byteAt(end.pos+1) == '\n':
		end.pos++
	case b != '\r' && b != '\n':
		return false
	}
	c.startLine(end.pos + 1)
	return true
}

// separate passes the spacing before an item that is not empty.
func (m *matcher) separate(c *cursor, startsWithSpace bool) bool {
	if c.due {
		if b := m.byteAt(c.pos); b != ' ' && (!m.Lenient || b != '\t') {
			return false
		}
		c.pos++
		c.due, c.spaced = false, true
	}
	if m.Lenient && !startsWithSpace && (c.spaced || !c.used) {
		for !c.used && m.skipLineEnd(c) {
		}
		m.skipBlanks(c)
	}
	return true
}

// mayBeExtra reports whether Lenient could forgive the byte at c, before an item.
func (m *matcher) mayBeExtra(c cursor) bool {
	b := m.byteAt(c.pos)
	if c.due {
		return isBlank(b) && isBlank(m.byteAt(c.pos+1))
	}
	return c.spaced && isBlank(b) || !c.used && isSpacing(b) && b != endOfFile
}

// skipText passes fixed text. If it cannot, c is where the text should start.
func (m *matcher) skipText(c *cursor, text string) bool {
	if !m.separate(c, isBlank(int(text[0]))) {
		return false
	}
	if hasPrefix(m.window(c.pos, len(text)), text) {
		c.advance(len(text))
		c.spaced = text[len(text)-1] == ' '
		c.lineStart += extraBytes(text)
		return true
	}
	if !m.Lenient {
		return false
	}
	loose := *c
	for _, want := range []byte(text) {
		if want != ' ' && loose.spaced {
			m.skipBlanks(&loose)
		}
		switch b := m.byteAt(loose.pos); {
		case b == int(want), want == ' ' && b == '\t':
			loose.pos++
		case want != ' ', !loose.spaced && loose.used && !isSpacing(b):
			return false
		}
		loose.used, loose.spaced = true, want == ' '
	}
	*c = loose
	return true
}

// extraBytes counts the bytes of text that continue a character.
func extraBytes[T string | []byte](text T) (n int64) {
	for i := range len(text) {
		if text[i]&0xc0 == 0x80 {
			n++
		}
	}
	return n
}

func (m *matcher) skipNewline(c *cursor) bool {
	if m.byteAt(c.pos) == '\n' {
		c.startLine(c.pos + 1)
		return true
	}
	if !m.Lenient {
		return false
	}
	if m.skipLineEnd(c) || !c.used { // an empty line may be left out
		return true
	}
	if m.skipBlanks(c); m.byteAt(c.pos) != endOfFile {
		return false
	}
	c.used, c.due = false, false
	return true
}

func (m *matcher) atEnd(c *cursor) bool {
	if m.Lenient {
		m.separate(c, false)
	}
	return m.byteAt(c.pos) == endOfFile
}
