package register

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
)

// No operation reads the zero bytes after the text as part of an item, so only
// runs of a set need to know where it ends.

// place is machine.PlaceOf for a position on the present line, for any line below 2 GB.
func (c *Cursor) place(pos int) machine.Place {
	return machine.Place(c.Line<<32 + int64(pos) - c.LineStart + 1)
}

func (c *Cursor) skip(text *Text) bool {
	word := binary.LittleEndian.Uint64(c.Text[c.Pos:])
	c.Pos += text.length
	return word&text.mask == binary.LittleEndian.Uint64(text.bytes[:])
}

func (c *Cursor) skipAfter(after byte) bool {
	if after != '\n' && after != 0 && c.Text[c.Pos] == after {
		c.Pos++
		return true
	}
	return after == 0 || after == '\n' && c.skipNewline()
}

func (c *Cursor) skipNewline() bool {
	if c.Text[c.Pos] != '\n' && !c.skipForgiven() {
		return false
	}
	c.Pos++
	c.Line, c.LineStart = c.Line+1, int64(c.Pos)
	return true
}

// skipForgiven passes blanks and then a carriage return, as far as those are forgiven, up to a newline.
func (c *Cursor) skipForgiven() bool {
	for strings.IndexByte(c.Forgiven, c.Text[c.Pos]) >= 0 {
		if c.Pos++; c.Text[c.Pos-1] == '\r' {
			break
		}
	}
	return c.Text[c.Pos] == '\n'
}

// target returns 0, which bails, unless exactly one is allowed.
func (s *Selector) target(text []byte, lenient bool) int32 {
	open := ^uint64(0) >> (64 - len(s.Targets))
	for i := 0; i < len(s.Allowed) && open&(open-1) != 0; i++ {
		b := text[i]
		if lenient && endsLine(text[i:]) {
			b = '\n'
		}
		open &= s.Allowed[i][b]
	}
	if open == 0 || open&(open-1) != 0 {
		return 0
	}
	return s.Targets[bits.TrailingZeros64(open)]
}

// endsLine reports whether a lenient reading finds the end of a line at the start of text.
func endsLine(text []byte) bool {
	for text[0] == ' ' || text[0] == '\t' {
		text = text[1:]
	}
	return text[0] == '\n' || text[0] == '\r' || text[0] == 0
}

func (m *Machine) read(in *Instruction) bool {
	r := m.Registers
	if in.Op == ReadSpace {
		return Spacing(r[in.A]) != Due || m.skipAfter(' ')
	}
	if in.Op == ReadOptional {
		return m.readOptional(in)
	}
	text, length := m.Text[m.Pos:], 0
	m.At = m.place(m.Pos)
	switch in.Op {
	case ReadDigits:
		r[in.A], length = digitsAt(text, int(in.Data))
	case ReadLetter:
		r[in.A] = m.code.Tables[in.Data][text[0]]
		length = int(truth(r[in.A] >= 0))
	case ReadWord:
		r[in.A], length = m.wordAt(m.code.Words[in.Data], text[:m.End-m.Pos])
	case ReadNumeral:
		length = numeralAt(text)
		r[in.A], m.strings[in.A] = int64(length), text[:length]
	}
	m.Pos += length
	return length > 0
}

func (m *Machine) readString(in *Instruction) bool {
	r, set := m.Registers, &m.code.Sets[in.Data]
	text := m.Text[m.Pos:m.End]
	length := set.Run(text[:max(min(int64(len(text)), r[in.C]), 0)])
	r[in.A], m.strings[in.A] = int64(length), text[:length]
	if m.Pos += length; set.NonASCII {
		for _, b := range text[:length] {
			m.LineStart += truth(!utf8.RuneStart(b)) // columns count characters
		}
	}
	return r[in.B] <= int64(length) && int64(length) <= r[in.C]
}

// readOptional leaves the space that is due where the string is empty.
func (m *Machine) readOptional(in *Instruction) bool {
	r := m.Registers
	if Spacing(r[in.D]) == Due {
		if m.Text[m.Pos] != ' ' || m.Pos+1 >= m.End || !m.code.Sets[in.Data].Has(m.Text[m.Pos+1]) || r[in.C] == 0 {
			r[in.A], m.strings[in.A], m.At = 0, nil, m.place(m.Pos)
			return r[in.B] <= 0 && r[in.C] >= 0
		}
		m.Pos++
	}
	m.At = m.place(m.Pos)
	ok := m.readString(in)
	if r[in.A] > 0 {
		r[in.D] = int64(Used)
	}
	return ok
}

// Like integerAt, the next four return a length of 0 unless text starts with such a value.

func digitsAt(text []byte, width int) (v int64, length int) {
	for _, b := range text[:width] {
		if b -= '0'; b > 9 {
			return 0, 0
		}
		v = 10*v + int64(b)
	}
	return v, width
}

func decimalAt(text []byte, spelling *numeral.Spelling) (units int64, length int) {
	sign := int(truth(text[0] == '-'))
	whole, length := integerAt(text, sign)
	if length == 0 || text[sign] == '-' {
		return 0, 0
	}
	length += sign
	fraction, places := int64(0), 0
	if text[length] == '.' {
		if fraction, places = fractionAt(text[length+1:], spelling.MaxPlaces); places == 0 {
			return 0, 0
		}
		length += 1 + places
	}
	scaled, fits := num.Mul64(whole, int64(powersOfTen[spelling.MaxPlaces]))
	units = scaled + fraction*int64(powersOfTen[spelling.MaxPlaces-places])
	if !fits || units < 0 || places < spelling.MinPlaces || units == 0 && sign == 1 {
		return 0, 0
	}
	return units * int64(1-2*sign), length
}

// fractionAt reads up to most digits.
func fractionAt(text []byte, most int) (v int64, digits int) {
	word := binary.LittleEndian.Uint64(text) ^ zeros
	if digits = min(int(leadingDigits(word)), most); digits < 8 {
		return int64(firstDigits(word, uint(digits))), digits
	}
	for digits = 0; digits < most && text[digits]-'0' <= 9; digits++ {
		v = 10*v + int64(text[digits]-'0')
	}
	return v, digits
}

// longestNumeral leaves a longer one to the matcher, which has a limit on digits.
const longestNumeral = math.MaxInt16

func numeralAt(text []byte) int {
	sign := int(truth(text[0] == '-'))
	digits := numeral.CountDigits(text[sign:])
	if digits == 0 || digits > longestNumeral || text[sign] == '0' && sign+digits > 1 {
		return 0
	}
	return sign + digits
}

func (m *Machine) wordAt(words *Words, text []byte) (symbol int64, length int) {
	if length = words.Length; length == 0 {
		length = words.Alphabet.Run(text)
	}
	if length > 0 && length <= len(text) {
		for _, symbol := range words.ByFirst[text[0]] {
			if m.code.Symbols[symbol] == string(text[:length]) {
				return symbol, length
			}
		}
	}
	return 0, 0
}
