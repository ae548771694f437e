package register

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// scanMargin is how far past a number's start the scanner may load.
const scanMargin = 40

// scanRows reads integers into cells, row by row, with where each starts. It returns how many rows it read whole.
func scanRows(text []byte, plan *Rows, cells []int64, starts []int32) int {
	if !bytes.HasPrefix(text, []byte(plan.Lead)) {
		return 0
	}
	width, at, done := len(plan.Fields), len(plan.Lead), 0
	// These rows are at least 16 bytes, which the vector scanner may load before a number.
	const headRows = 9
	if len(cells) > 2*headRows*width && plan.plain != nil && scansVectors {
		if done = scanNumbers(text, at, &plan.separators[0], cells[:headRows*width], starts); done < headRows*width {
			return done / width
		}
		// Each scanner goes on from the start of the last row that the other finished.
		done -= width
		read := scanVector(text, int(starts[done]), plan.plain, cells[done:], starts[done:len(cells)])
		done += max(read/width-1, 0) * width
		at = int(starts[done])
	}
	return (done + scanNumbers(text, at, &plan.separators[0], cells[done:], starts[done:])) / width
}

// scanNumbers reads integers, each with the next separator, until cells is full
// or the text is otherwise. It returns how many it read.
func scanNumbers(text []byte, at int, after *separator, cells []int64, starts []int32) int {
	for i := range cells {
		if at+scanMargin > len(text) {
			return i
		}
		v, length := integerAt(text, at)
		if length == 0 || binary.LittleEndian.Uint64(text[at+length:])&after.mask != binary.LittleEndian.Uint64(after.bytes[:]) {
			return i
		}
		cells[i], starts[i] = v, int32(at)
		at, after = at+length+after.length, after.next
	}
	return len(cells)
}

const (
	eachByte = 0x0101010101010101
	zeros    = '0' * eachByte
)

// leadingDigits counts the digits that eight bytes, less '0' each, start with.
func leadingDigits(word uint64) uint {
	return uint(bits.TrailingZeros64((word|(word+0x76*eachByte))&(0x80*eachByte))) / 8
}

// eightDigits converts eight bytes, less '0' each, in three multiplications.
func eightDigits(word uint64) uint64 {
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// firstDigits converts the first n of eight bytes, for n below 8.
func firstDigits(word uint64, n uint) uint64 { return eightDigits(word << 8 << ((56 - 8*n) & 63)) }

// MostPlaces is the most digits after a point, or in a padded number, that a register can take.
const MostPlaces = 18

var powersOfTen = [MostPlaces + 1]uint64{
	1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// integerAt reads an int64 in its one spelling, eight digits at a time. The length is 0 if there is none.
func integerAt(text []byte, at int) (value int64, length int) {
	ahead := (*[scanMargin]byte)(text[at:])
	negative := uint(truth(ahead[0] == '-'))
	word := binary.LittleEndian.Uint64(ahead[negative&1:]) ^ zeros
	digits, v := leadingDigits(word), uint64(0)
	switch {
	case byte(word) == 0 && digits+negative != 1, digits == 0:
		return 0, 0
	case digits < 8:
		v = firstDigits(word, digits)
	default:
		second := binary.LittleEndian.Uint64(ahead[negative&1+8:]) ^ zeros
		if more := leadingDigits(second); more < 8 {
			digits, v = 8+more, eightDigits(word)*powersOfTen[more]+firstDigits(second, more)
			break
		}
		third := binary.LittleEndian.Uint64(ahead[negative&1+16:]) ^ zeros
		more := leadingDigits(third) & 7
		digits, v = 16+more, (eightDigits(word)*1e8+eightDigits(second))*powersOfTen[more]+firstDigits(third, more)
		if leadingDigits(third) > 3 || v > math.MaxInt64 {
			return 0, 0
		}
	}
	return int64(v) ^ -int64(negative) + int64(negative), int(digits + negative)
}
