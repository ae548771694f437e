package generate

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"unicode"
)

const digits = "0123456789"

// MutateSample returns mutation k of a sample input: 30% of its tokens, and at
// least one, are redrawn by type, and the spacing stays. This is the baseline of
// the CCFG paper. It knows no grammar, so the result may be invalid.
func MutateSample(sample []byte, seed uint64, k int) []byte {
	random := rand.New(rand.NewPCG(seed, uint64(k)))
	tokens := bytes.Fields(sample)
	left := max(1, (3*len(tokens)+5)/10)
	symbols := symbolsOf(tokens)
	var out []byte
	for i, token := range tokens {
		gap := bytes.IndexFunc(sample, func(r rune) bool { return !unicode.IsSpace(r) })
		out, sample = append(out, sample[:gap]...), sample[gap+len(token):]
		// Each set of that many tokens is equally likely (selection sampling).
		if random.Int64N(int64(len(tokens)-i)) < int64(left) {
			token = redraw(random, token, symbols)
			left--
		}
		out = append(out, token...)
	}
	return append(out, sample...)
}

// symbolsOf lists the punctuation in the words of a sample, such as a grid's # and dot.
func symbolsOf(tokens [][]byte) string {
	var symbols []byte
	for _, token := range tokens {
		if isNumber(token) {
			continue
		}
		for _, c := range token {
			if '!' <= c && c <= '~' && classOf(c, "") == "" && !bytes.Contains(symbols, []byte{c}) {
				symbols = append(symbols, c)
			}
		}
	}
	return string(symbols)
}

func isNumber(token []byte) bool {
	whole, fraction, hasPoint := bytes.Cut(bytes.TrimPrefix(token, []byte("-")), []byte("."))
	allDigits := func(part []byte) bool { return len(part) > 0 && len(bytes.Trim(part, digits)) == 0 }
	return allDigits(whole) && (!hasPoint || allDigits(fraction)) && (whole[0] != '0' || len(whole) == 1)
}

func classOf(c byte, symbols string) string {
	for _, class := range []string{digits, "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", symbols} {
		if strings.IndexByte(class, c) >= 0 {
			return class
		}
	}
	return ""
}

// redraw replaces each character by one of its class, until the token differs if it can.
// A number keeps its sign and point, and has at most as many digits as before.
func redraw(random *rand.Rand, token []byte, symbols string) []byte {
	number := isNumber(token)
	if number {
		symbols = ""
	}
	for range 100 {
		drawn := bytes.Clone(token)
		for i, c := range drawn {
			if class := classOf(c, symbols); class != "" {
				drawn[i] = class[random.Int64N(int64(len(class)))]
			}
		}
		if number {
			drawn = respell(drawn)
		}
		if !bytes.Equal(drawn, token) {
			return drawn
		}
	}
	return token
}

// respell drops leading zeros, and the sign of zero.
func respell(number []byte) []byte {
	magnitude, negative := bytes.CutPrefix(number, []byte("-"))
	for len(magnitude) > 1 && magnitude[0] == '0' && magnitude[1] != '.' {
		magnitude = magnitude[1:]
	}
	if negative && len(bytes.Trim(magnitude, "0.")) > 0 {
		return append([]byte("-"), magnitude...)
	}
	return magnitude
}
