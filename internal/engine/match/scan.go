package match

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// scanMargin is how far past a number's start the scanner may load.
const scanMargin = 40

// field is a number and the text after it.
type field struct {
	width     uint
	separator string
	// The separator's first eight bytes, and which bits of a word those are.
	pattern, mask uint64
}

func newField(width int, separator string) field {
	var word [8]byte
	n := copy(word[:], separator)
	return field{uint(width), separator, binary.LittleEndian.Uint64(word[:]), 1<<(8*n) - 1}
}

// scan reads up to n rows from text, and returns how many it read whole.
func (b *rowBuffer) scan(text []byte, lead string, fields []field, n int) int {
	if !hasPrefix(text, lead) {
		return 0
	}
	width, at, done := len(fields), len(lead), 0
	// These rows are at least 16 bytes, which the vector scanner may load before a number.
	const headRows = 9
	if n > 2*headRows && b.suitsVector(fields) {
		if done, _ = scanNumbers(text, at, fields, b.values[:headRows*width], b.starts); done < headRows*width {
			return done / width
		}
		// Each scanner goes on from the start of the last row that the other finished.
		done -= width
		read := scanVector(text, int(b.starts[done]), b.separators, b.values[done:n*width], b.starts[done:n*width])
		done += max(read/width-1, 0) * width
		at = int(b.starts[done])
	}
	rest, _ := scanNumbers(text, at, fields, b.values[done:n*width], b.starts[done:])
	return (done + rest) / width
}

// suitsVector reports whether scanVector can read these fields, and lists their separators.
func (b *rowBuffer) suitsVector(fields []field) bool {
	b.separators = b.separators[:0]
	for _, f := range fields {
		if f.width != 0 || f.separator != " " && f.separator != "\n" {
			return false
		}
		b.separators = append(b.separators, f.separator[0])
	}
	return hasVector()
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

var powersOfTen = [8]uint64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7}

// scanNumbers reads int64s, eight digits at a time, each with the separator of
// its field, until values is full or the text is otherwise. It returns how many it read, and where it stopped.
func scanNumbers(text []byte, at int, fields []field, values []int64, starts []int32) (read, end int) {
	k := 0
	starts = starts[:len(values)]
	for i := range values {
		if uint(at+scanMargin) > uint(len(text)) {
			return i, at
		}
		f, ahead := &fields[k], (*[scanMargin]byte)(text[at:])
		if k++; k == len(fields) {
			k = 0
		}
		var negative uint
		if ahead[0] == '-' {
			negative = 1
		}
		word := binary.LittleEndian.Uint64(ahead[negative&1:]) ^ zeros
		length, v := leadingDigits(word), uint64(0)
		switch {
		case f.width != 0:
			if length < f.width || negative != 0 {
				return i, at
			}
			length, v = f.width, eightDigits(word<<(64-8*f.width))
		case byte(word) == 0 && length+negative != 1, length == 0:
			return i, at
		case length < 8:
			v = firstDigits(word, length)
		default:
			second := binary.LittleEndian.Uint64(ahead[negative&1+8:]) ^ zeros
			if more := leadingDigits(second); more < 8 {
				length, v = 8+more, eightDigits(word)*powersOfTen[more]+firstDigits(second, more)
				break
			}
			third := binary.LittleEndian.Uint64(ahead[negative&1+16:]) ^ zeros
			more := leadingDigits(third) & 7
			length, v = 16+more, (eightDigits(word)*1e8+eightDigits(second))*powersOfTen[more]+firstDigits(third, more)
			if leadingDigits(third) > 3 || v > math.MaxInt64 {
				return i, at
			}
		}
		length += negative
		if binary.LittleEndian.Uint64(ahead[length&31:])&f.mask != f.pattern || len(f.separator) > 8 && !hasPrefix(text[at+int(length):], f.separator) {
			return i, at
		}
		values[i], starts[i] = int64(v)^-int64(negative)+int64(negative), int32(at)
		at += int(length) + len(f.separator)
	}
	return len(values), at
}
