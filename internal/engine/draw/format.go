package draw

import (
	"encoding/binary"
	"sync"
	"unsafe"
)

// maxDigits is the longest that an int64 gets.
const maxDigits = 20

// separator is up to eight bytes, which one store writes.
type separator struct {
	text   [8]byte
	length int
	next   *separator
}

// rowFormat is the text before a row's first number, and then after each number up to the next.
type rowFormat []separator

// newRowFormat takes the text before each number of a row, and after the last.
func newRowFormat(texts []string) (rowFormat, bool) {
	format := make(rowFormat, len(texts))
	for i, text := range texts {
		if i == len(texts)-1 {
			text += texts[0]
		}
		format[i].length, format[i].next = len(text), &format[i%(len(texts)-1)+1]
		if copy(format[i].text[:], text) < len(text) {
			return nil, false
		}
	}
	return format, true
}

// digitTable spells the numbers below 10,000.
type digitTable struct {
	// text has four digits for each, and then room for a read past the last.
	text [4*10_000 + 4]byte
	// zeros counts the leading zeros to leave out.
	zeros [10_000]uint8
}

var digits = sync.OnceValue(func() *digitTable {
	t := new(digitTable)
	for high := range uint32(100) {
		for low := range uint32(100) {
			binary.LittleEndian.PutUint32(t.text[4*(100*high+low):], 0x30303030|high/10|high%10<<8|low/10<<16|low%10<<24)
		}
	}
	for _, below := range [...]int{1000, 100, 10} {
		for i := range below {
			t.zeros[i]++
		}
	}
	return t
})

// The formatter stores whole words, which the next store partly overwrites, and
// goes through pointers because bounds checks doubled its time. print reserves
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

// print writes the rows from..to-1. scratch is room for their cells.
func (f rowFormat) print(out *output, columns [][]int64, from, to int, scratch []int64) {
	if from >= to {
		return
	}
	width := len(columns)
	cells := columns[0][from:to]
	if width > 1 {
		cells = scratch[:(to-from)*width]
		for i, column := range columns {
			for row, v := range column[from:to] {
				cells[row*width+i] = v
			}
		}
	}
	out.reserve(len(cells)*(maxDigits+8) + 32)
	start := unsafe.Pointer(unsafe.SliceData(out.current))
	at := f[0].put(unsafe.Add(start, len(out.current)))
	at = digits().cells(at, cells, f[1:width+1])
	// The last row took the next one's opening text too.
	out.current = out.current[:int(uintptr(at)-uintptr(start))-f[0].length]
}

func (s *separator) put(at unsafe.Pointer) unsafe.Pointer {
	*(*[8]byte)(at) = s.text
	return unsafe.Add(at, s.length)
}

// cells writes each number and then the next of the separators, in a cycle.
func (t *digitTable) cells(at unsafe.Pointer, cells []int64, after []separator) unsafe.Pointer {
	next := &after[0]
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
