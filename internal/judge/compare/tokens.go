package compare

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
)

func (c Comparer) compareTokens(got, want []byte) string {
	if bytes.Equal(got, want) {
		return ""
	}
	output, answer := scanner{rest: got, line: 1}, scanner{rest: plainText(want)}
	for {
		g, w := output.next(), answer.next()
		switch {
		case len(g) == 0 && len(w) == 0:
			return ""
		case len(g) == 0:
			return fmt.Sprintf("expected %s, but the output ends", quote(w))
		case len(w) == 0:
			return fmt.Sprintf("line %d: expected no more output, got %s", output.line, quote(g))
		case !c.sameToken(g, w):
			return fmt.Sprintf("line %d: expected %s, got %s", output.line, quote(w), quote(g))
		}
	}
}

// plainText undoes the byte order mark that an editor may have given an answer file.
func plainText(answer []byte) []byte {
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(answer, []byte(mark)) {
			if text, err := textfile.Decode(answer); err == nil {
				return []byte(text)
			}
		}
	}
	return answer
}

func (c Comparer) sameToken(got, want []byte) bool {
	if bytes.Equal(got, want) || !c.CaseSensitive && equalFoldASCII(got, want) {
		return true
	}
	if c.Tolerance == 0 {
		return false
	}
	g, gotNumber := number(got)
	w, wantNumber := number(want)
	// The slack keeps 0.3 within 0.1 of 0.4, which binary fractions would not.
	const slack = 1 + 1e-9
	return gotNumber && wantNumber && math.Abs(g-w) <= c.Tolerance*max(1, math.Abs(w))*slack
}

// equalFoldASCII differs from bytes.EqualFold, to which all invalid UTF-8 is alike.
func equalFoldASCII(a, b []byte) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if lower := a[i] | 0x20; a[i] != b[i] && (lower != b[i]|0x20 || lower < 'a' || lower > 'z') {
			return false
		}
	}
	return true
}

// number reads a finite decimal: not nan, inf or hexadecimal.
func number(token []byte) (float64, bool) {
	if len(bytes.Trim(token, "0123456789+-.eE")) > 0 {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(token), 64)
	return value, err == nil
}

func quote(token []byte) string {
	const shown = 40
	if len(token) > shown {
		return fmt.Sprintf("%q... (%d bytes)", token[:shown], len(token))
	}
	return strconv.Quote(string(token))
}

type scanner struct {
	rest []byte
	line int
}

// next returns an empty token at the end.
func (s *scanner) next() []byte {
	start := 0
	for ; start < len(s.rest) && isSpace(s.rest[start]); start++ {
		if s.rest[start] == '\n' {
			s.line++
		}
	}
	end := start
	for end < len(s.rest) && !isSpace(s.rest[end]) {
		end++
	}
	token := s.rest[start:end]
	s.rest = s.rest[end:]
	return token
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }
