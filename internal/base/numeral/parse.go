package numeral

import (
	"bytes"
	"math/big"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// CountDigits returns how many digits text starts with.
func CountDigits(text []byte) int {
	for i, b := range text {
		if b-'0' > 9 {
			return i
		}
	}
	return len(text)
}

// split is Allows, and returns the digits.
func (s Spelling) split(text []byte) (negative bool, whole, fraction []byte, ok bool) {
	if s.Width > 0 {
		return false, text, nil, len(text) == s.Width && CountDigits(text) == s.Width
	}
	if negative = len(text) > 0 && text[0] == '-'; negative {
		text = text[1:]
	}
	whole = text[:CountDigits(text)]
	if rest := text[len(whole):]; len(rest) > 0 {
		if fraction = rest[1:]; rest[0] != '.' || len(fraction) == 0 || CountDigits(fraction) < len(fraction) {
			return false, nil, nil, false
		}
	}
	ok = len(whole) > 0 && s.MinPlaces <= len(fraction) && len(fraction) <= s.MaxPlaces
	if ok && whole[0] == '0' {
		ok = len(whole) == 1 && (!negative || len(bytes.Trim(fraction, "0")) > 0)
	}
	return negative, whole, fraction, ok
}

// Allows reports whether text is a number spelled so. There is no plus sign, no -0, and no leading zero but as padding.
func (s Spelling) Allows(text []byte) bool {
	_, _, _, ok := s.split(text)
	return ok
}

// Parse returns the value of text, if s allows it.
func (s Spelling) Parse(text []byte) (num.Num, bool) {
	if n, ok := shortInteger(text); ok && s.Width == 0 && s.MinPlaces == 0 {
		return num.Int(n), true
	}
	negative, whole, fraction, ok := s.split(text)
	if !ok {
		return num.Num{}, false
	}
	var value num.Num
	if len(whole)+len(fraction) <= safeDigits {
		n, scale := int64(0), int64(1)
		for _, b := range whole {
			n = 10*n + int64(b-'0')
		}
		for _, b := range fraction {
			n, scale = 10*n+int64(b-'0'), 10*scale
		}
		if value = num.Int(n); scale > 1 {
			value = num.Frac(n, scale)
		}
	} else if value = num.FromBig(parseDigits(bytes.Join([][]byte{whole, fraction}, nil))); len(fraction) > 0 {
		value = value.Quo(num.Pow10(len(fraction)))
	}
	if negative {
		value = value.Neg()
	}
	return value, true
}

// safeDigits always fit in an int64.
const safeDigits = 18

// shortInteger reads in one pass the commonest numbers: the integers of up to safeDigits, but for 0.
func shortInteger(text []byte) (n int64, ok bool) {
	sign := int64(1)
	if len(text) > 0 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if len(text) == 0 || len(text) > safeDigits || text[0] == '0' {
		return 0, false
	}
	for _, b := range text {
		if b-'0' > 9 {
			return 0, false
		}
		n = 10*n + int64(b-'0')
	}
	return sign * n, true
}

// parseDigits converts by halves, since SetString takes quadratic time.
func parseDigits(text []byte) *big.Int {
	const short = 2000
	if len(text) <= short {
		n, _ := new(big.Int).SetString(string(text), 10)
		return n
	}
	low := len(text) / 2
	n := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(low)), nil)
	n.Mul(n, parseDigits(text[:len(text)-low]))
	return n.Add(n, parseDigits(text[len(text)-low:]))
}
