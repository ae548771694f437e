package predicate

import (
	"encoding/binary"
	"math/big"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// The first byte of a number says how it is written. The first two ways take one store and no loop.
const (
	inThreeBytes = 1 // its lowest bit, with the integer above that
	inSevenBytes = 2
	inNineBytes  = 4
	asFraction   = 6
)

// AppendNumber writes a value of a key, so that no other value is written alike.
func AppendNumber(key []byte, v num.Num) []byte {
	switch n, small := v.Int64(); {
	case !small:
		return AppendText(append(key, asFraction), []byte(v.Rat().RatString()))
	case n<<41>>41 == n:
		return binary.LittleEndian.AppendUint32(key, uint32(n<<1|inThreeBytes))[:len(key)+3]
	case n<<16>>16 == n:
		return binary.LittleEndian.AppendUint64(key, uint64(n<<8|inSevenBytes))[:len(key)+7]
	default:
		return binary.LittleEndian.AppendUint64(append(key, inNineBytes), uint64(n))
	}
}

// AppendText is AppendNumber for a string.
func AppendText(key, text []byte) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}

// CutNumber returns the value that AppendNumber wrote at the start of key, and the rest.
func CutNumber(key []byte) (v num.Num, rest []byte) {
	switch {
	case key[0]&inThreeBytes != 0:
		return num.Int(int64(int8(key[2]))<<15 | int64(binary.LittleEndian.Uint16(key))>>1), key[3:]
	case key[0] == inSevenBytes:
		return num.Int(int64(int32(binary.LittleEndian.Uint32(key[3:])))<<16 | int64(binary.LittleEndian.Uint16(key[1:]))), key[7:]
	case key[0] == inNineBytes:
		return num.Int(int64(binary.LittleEndian.Uint64(key[1:]))), key[9:]
	}
	text, rest := CutText(key[1:])
	exact, _ := new(big.Rat).SetString(string(text))
	return num.FromRat(exact), rest
}

// CutText is CutNumber for what AppendText wrote.
func CutText(key []byte) (text, rest []byte) {
	size, length := binary.Uvarint(key)
	end := length + int(size)
	return key[length:end:end], key[end:]
}
