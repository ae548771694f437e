package draw

import (
	"encoding/binary"
	"math/bits"
	"sync"
)

// maxDigits is the longest that an int64 gets.
const maxDigits = 20

// separator is up to eight bytes, which one store writes.
type separator struct {
	word   uint64
	length int
}

// rowFormat is the text before each number of a row, and after the last.
type rowFormat []separator

func newRowFormat(texts []string) (rowFormat, bool) {
	format := make(rowFormat, len(texts))
	for i, text := range texts {
		var word [8]byte
		if copy(word[:], text) < len(text) {
			return nil, false
		}
		format[i] = separator{binary.LittleEndian.Uint64(word[:]), len(text)}
	}
	return format, true
}

// quadruples holds the four digits of each number below 10,000, the first in the low byte.
var quadruples = sync.OnceValue(func() *[10_000]uint32 {
	var pairs [100]uint32
	for i := range pairs {
		pairs[i] = uint32('0'+i/10) | uint32('0'+i%10)<<8
	}
	table := new([10_000]uint32)
	for i, high := range pairs {
		for j, low := range pairs {
			table[i*100+j] = high | low<<16
		}
	}
	return table
})

// print writes the rows from..to-1. Each store is a whole word, which the next one partly overwrites.
func (f rowFormat) print(out *output, columns [][]int64, from, to int) {
	if from >= to {
		return
	}
	out.reserve((to-from)*len(f)*(maxDigits+8) + 8)
	buffer, at := out.current[:cap(out.current)], len(out.current)
	table, tail := quadruples(), f[len(columns)]
	for row := from; row < to; row++ {
		for i, column := range columns {
			binary.LittleEndian.PutUint64(buffer[at:], f[i].word)
			at += f[i].length
			window := (*[32]byte)(buffer[at : at+32 : at+32])
			v := column[row]
			sign := int(uint64(v) >> 63)
			window[0] = '-'
			n, length := uint64(v^v>>63)+uint64(sign), sign
			switch {
			case n < 1e8:
				length += putLeading(window[length:], table, n)
			case n < 1e16:
				high := n / 1e8
				length += putLeading(window[length:], table, high)
				binary.LittleEndian.PutUint64(window[length&15:], eightDigits(table, n-high*1e8))
				length += 8
			default:
				length += putLeading(window[length:], table, n/1e16)
				binary.LittleEndian.PutUint64(window[length&15:], eightDigits(table, n/1e8%1e8))
				binary.LittleEndian.PutUint64(window[length&15+8:], eightDigits(table, n%1e8))
				length += 16
			}
			at += length
		}
		binary.LittleEndian.PutUint64(buffer[at:], tail.word)
		at += tail.length
	}
	out.current = buffer[:at]
}

func eightDigits(table *[10_000]uint32, n uint64) uint64 {
	high := uint32(n) / 1e4
	return uint64(table[high]) | uint64(table[uint32(n)-high*1e4])<<32
}

// putLeading writes n < 10^8 without leading zeros, and returns its length.
func putLeading(dst []byte, table *[10_000]uint32, n uint64) int {
	word := eightDigits(table, n)
	zeros := bits.TrailingZeros64(word&0x0f0f0f0f0f0f0f0f|1<<56) &^ 7
	binary.LittleEndian.PutUint64(dst, word>>zeros)
	return 8 - zeros>>3
}
