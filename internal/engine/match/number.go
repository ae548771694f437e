package match

import (
	"bytes"
	"math/big"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

func isDigit(b int) bool { return uint(b-'0') <= 9 }

func countDigits(text []byte) int {
	for i, b := range text {
		if !isDigit(int(b)) {
			return i
		}
	}
	return len(text)
}

// splitNumber reports whether text is the one spelling of a value of v, and returns its digits.
func splitNumber(v *program.Var, text []byte) (negative bool, whole, fraction []byte, ok bool) {
	if v.Width > 0 {
		return false, text, nil, len(text) == v.Width && countDigits(text) == v.Width
	}
	if negative = hasPrefix(text, "-"); negative {
		text = text[1:]
	}
	whole = text[:countDigits(text)]
	if rest := text[len(whole):]; len(rest) > 0 {
		if fraction = rest[1:]; rest[0] != '.' || len(fraction) == 0 || countDigits(fraction) < len(fraction) {
			return false, nil, nil, false
		}
	}
	ok = len(whole) > 0 && v.MinPlaces <= len(fraction) && len(fraction) <= v.MaxPlaces
	if ok && whole[0] == '0' {
		ok = len(whole) == 1 && (!negative || len(bytes.Trim(fraction, "0")) > 0)
	}
	return negative, whole, fraction, ok
}

func isNumber(v *program.Var, text []byte) bool {
	_, _, _, ok := splitNumber(v, text)
	return ok
}

func parseNumber(v *program.Var, text []byte) (num.Num, bool) {
	negative, whole, fraction, ok := splitNumber(v, text)
	if !ok {
		return num.Num{}, false
	}
	var value num.Num
	const safeDigits = 18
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
