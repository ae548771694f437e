package register

import (
	"math"
	"unsafe"

	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
)

// A writer checks for room once in each pass, and before each string. Code.Margin covers all between.

func (c *Cursor) putText(text *Text) {
	*(*[MostText]byte)(c.Text[c.Pos:]) = text.bytes
	c.Pos += text.length
}

// putAfter always succeeds.
func (c *Cursor) putAfter(after byte) bool {
	c.Text[c.Pos] = after
	c.Pos += int(truth(after != 0))
	return true
}

func (c *Cursor) putInteger(v int64) {
	start := unsafe.Pointer((*[MostPerInteger]byte)(c.Text[c.Pos:]))
	c.Pos += int(uintptr(digits.integer(start, v)) - uintptr(start))
}

// putIntegerBetween always succeeds.
func (c *Cursor) putIntegerBetween(before *Text, v int64, after byte) bool {
	room := (*[MostText + MostPerInteger]byte)(c.Text[c.Pos:])
	*(*[MostText]byte)(room[:]) = before.bytes
	end := digits.integer(unsafe.Add(unsafe.Pointer(room), before.length), v)
	*(*byte)(end) = after
	c.Pos += int(uintptr(end)-uintptr(unsafe.Pointer(room))) + int(truth(after != 0))
	return true
}

// putDigits puts a number below 10^width, with zeros before it.
func (c *Cursor) putDigits(v uint64, width int) {
	digits.padded(unsafe.Pointer((*[MostPerInteger]byte)(c.Text[c.Pos:])), v, width)
	c.Pos += width
}

// reciprocals divide by powersOfTen, exactly for as long as the product with the power fits a word.
var reciprocals = func() (all [len(powersOfTen)]uint64) {
	for k, power := range powersOfTen {
		all[k] = math.MaxUint64/power + 1
	}
	return all
}()

func (c *Cursor) putDecimal(units int64, spelling *numeral.Spelling, fewest int) {
	room, places := (*[MostPerInteger + MostPlaces]byte)(c.Text[c.Pos:]), spelling.MaxPlaces
	sign := uint64(units) >> 63
	magnitude, scale := uint64(units^units>>63)+sign, powersOfTen[places]
	whole := quotient(magnitude, scale, reciprocals[places])
	room[0] = '-'
	point := digits.integer(unsafe.Pointer(&room[sign]), int64(whole))
	*(*byte)(point) = '.'
	digits.padded(unsafe.Add(point, 1), magnitude-whole*scale, places)
	for places > fewest && *(*byte)(unsafe.Add(point, places)) == '0' {
		places--
	}
	c.Pos += int(uintptr(point)-uintptr(unsafe.Pointer(room))) + places + int(truth(places > 0))
}

func (m *Machine) put(in *Instruction) {
	r := m.Registers
	switch v := r[in.A]; in.Op {
	case PutDigits:
		m.putDigits(uint64(v), int(in.Data))
	case PutWord:
		m.Pos += copy(m.Text[m.Pos:], m.code.Symbols[v])
	case PutOptional:
		if v > 0 && Spacing(r[in.D]) == Due {
			m.putAfter(' ')
		}
		if m.Pos += int(v); v > 0 {
			r[in.D] = int64(Used)
		}
	case PutSpace:
		if Spacing(v) == Due {
			m.putAfter(' ')
		}
	}
}

// blank makes A the next B bytes, after the space that the Spacing in C has due. They count only once they are put.
func (m *Machine) blank(in *Instruction) bool {
	r := m.Registers
	start := m.Pos + int(truth(Spacing(r[in.C]) == Due))
	if r[in.B] < 0 || r[in.B] > int64(m.Hard-start) {
		return false
	}
	r[in.A], m.strings[in.A] = r[in.B], m.Text[start:start+int(r[in.B])]
	return true
}
