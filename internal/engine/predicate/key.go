package predicate

import (
	"encoding/binary"
	"math/big"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// CutNumber returns the value that AppendNumber wrote at the start of key, and the rest.
func CutNumber(key []byte) (v num.Num, rest []byte) {
	if key[0] == 0 {
		small, length := binary.Varint(key[1:])
		return num.Int(small), key[1+length:]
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
