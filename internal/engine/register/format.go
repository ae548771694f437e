package register

import (
	"encoding/binary"
	"sync"
	"unsafe"
)

// MostPerInteger is the most bytes that writing an int64 touches.
const MostPerInteger = 28

// Text is fixed text that one load or store handles.
type Text struct {
	bytes  [MostText]byte
	length int
	mask   uint64 // the bits of a word that it takes up
}

// MostText is the longest Text.
const MostText = 8

// NewText takes up to MostText bytes.
func NewText(text string) Text {
	t := Text{length: len(text), mask: 1<<(8*len(text)) - 1}
	copy(t.bytes[:], text)
	return t
}

// IsEmpty reports whether t has no bytes.
func (t *Text) IsEmpty() bool { return t.length == 0 }

// With returns t and then the byte after, unless that is 0, and reports whether they fit.
func (t *Text) With(after byte) (Text, bool) {
	if after == 0 || t.length == MostText {
		return *t, after == 0
	}
	return NewText(t.String() + string(after)), true
}

func (t *Text) String() string { return string(t.bytes[:t.length]) }

// separator is the text after a field, in a ring of those of a row.
type separator struct {
	Text
	next *separator
}

// digitTable spells the numbers below 10,000.
type digitTable struct {
	// text has four digits for each, and then room for a read past the last.
	text [4*10_000 + 4]byte
	// zeros counts the leading zeros to leave out.
	zeros [10_000]uint8
}

// digits is filled before the first writer runs, and not at the start of every program.
var (
	digits     digitTable
	fillDigits = sync.OnceFunc(func() {
		for high := range uint32(100) {
			for low := range uint32(100) {
				binary.LittleEndian.PutUint32(digits.text[4*(100*high+low):], 0x30303030|high/10|high%10<<8|low/10<<16|low%10<<24)
			}
		}
		for _, below := range [...]int{1000, 100, 10} {
			for i := range below {
				digits.zeros[i]++
			}
		}
	})
)

// The formatter stores whole words, which the next store partly overwrites, and
// goes through pointers because bounds checks doubled its time. Callers reserve
// the room for all of it, and every group is below 10,000.

func (t *digitTable) group(at unsafe.Pointer, n uint64) {
	*(*[4]byte)(at) = *(*[4]byte)(unsafe.Add(unsafe.Pointer(&t.text), 4*n))
}

// leading is group without its leading zeros. It returns the end.
func (t *digitTable) leading(at unsafe.Pointer, n uint64) unsafe.Pointer {
	zeros := uint64(*(*uint8)(unsafe.Add(unsafe.Pointer(&t.zeros), n)))
	*(*[4]byte)(at) = *(*[4]byte)(unsafe.Add(unsafe.Pointer(&t.text), 4*n+zeros))
	return unsafe.Add(at, 4-zeros)
}

// padded writes a number below 10^width, with zeros before it.
func (t *digitTable) padded(at unsafe.Pointer, n uint64, width int) {
	if width > 4 {
		t.padded(at, n/1e4, width-4)
		at, n, width = unsafe.Add(at, width-4), n%1e4, 4
	}
	*(*[4]byte)(at) = [4]byte(t.text[4*int(n)+4-width:])
}

// long writes a number of more than twelve digits.
func (t *digitTable) long(at unsafe.Pointer, n uint64) unsafe.Pointer {
	high, middle, low := n/1e16, n/1e8%1e8, n%1e8
	if high == 0 {
		at = t.leading(at, middle/1e4)
	} else {
		at = t.leading(at, high)
		t.group(at, middle/1e4)
		at = unsafe.Add(at, 4)
	}
	t.group(at, middle%1e4)
	t.group(unsafe.Add(at, 4), low/1e4)
	t.group(unsafe.Add(at, 8), low%1e4)
	return unsafe.Add(at, 12)
}

// integer writes v, and returns the end. It is cells for one number; the compiler would not inline it there.
func (t *digitTable) integer(at unsafe.Pointer, v int64) unsafe.Pointer {
	switch n := uint64(v); {
	case n < 1e4:
		return t.leading(at, n)
	case n < 1e8:
		high := n * 109951163 >> 40
		at = t.leading(at, high)
		t.group(at, n-high*1e4)
		return unsafe.Add(at, 4)
	case n < 1e12:
		high := n / 1e8
		rest := n - high*1e8
		middle := rest * 109951163 >> 40
		at = t.leading(at, high)
		t.group(at, middle)
		t.group(unsafe.Add(at, 4), rest-middle*1e4)
		return unsafe.Add(at, 8)
	}
	var none separator
	return t.cells(at, []int64{v}, &none)
}

// formatCells writes each number and then the next separator to text, which has room for them at their widest.
func formatCells(text []byte, cells []int64, first *separator) int {
	start := unsafe.Pointer(unsafe.SliceData(text))
	return int(uintptr(digits.cells(start, cells, first)) - uintptr(start))
}

// formatPlain is formatCells where each separator is one byte. It has them listed too, for at least as many cells.
func formatPlain(text []byte, cells []int64, first *separator, separators []byte) int {
	whole := len(cells) &^ 3
	// Cells seldom differ much in width, so one that is too wide saves trying.
	if !formatsVectors || whole == 0 || cells[0]>>32 != cells[0]>>63 {
		return formatCells(text, cells, first)
	}
	room := text[:whole*MostPerInteger]
	start, ok := formatVector(room, cells[:whole], separators[:whole])
	if !ok {
		return formatCells(text, cells, first)
	}
	c := Cursor{Text: text, Pos: copy(text, room[start:])}
	for k := whole; k < len(cells); k++ {
		c.putInteger(cells[k])
		c.putAfter(separators[k])
	}
	return c.Pos
}

func (s *separator) put(at unsafe.Pointer) unsafe.Pointer {
	*(*[8]byte)(at) = s.bytes
	return unsafe.Add(at, s.length)
}

func (t *digitTable) cells(at unsafe.Pointer, cells []int64, next *separator) unsafe.Pointer {
	for _, v := range cells {
		sign := uint64(v) >> 63
		*(*byte)(at) = '-'
		at = unsafe.Add(at, sign)
		switch n := uint64(v^v>>63) + sign; {
		case n < 1e4:
			at = t.leading(at, n)
		case n < 1e8:
			high := n * 109951163 >> 40 // n / 10^4
			at = t.leading(at, high)
			t.group(at, n-high*1e4)
			at = unsafe.Add(at, 4)
		case n < 1e12:
			high := n / 1e8
			rest := n - high*1e8
			middle := rest * 109951163 >> 40
			at = t.leading(at, high)
			t.group(at, middle)
			t.group(unsafe.Add(at, 4), rest-middle*1e4)
			at = unsafe.Add(at, 8)
		default:
			at = t.long(at, n)
		}
		at, next = next.put(at), next.next
	}
	return at
}
