package paperjson

import (
	"strings"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A word is a name as the paper's grammars write it: `a`, `x'`, `a_i`, `a_{i,j}`, `a_ij`.
type word struct {
	name string
	subs []string
	// text is the word as written, which is printed if it turns out to be a literal.
	text string
	// length is set where the word stands for the length of the string that it names.
	length bool
}

// spelling is the same for a_i, a_{i} and ai.
func (w word) spelling() string { return w.name + squash(strings.Join(w.subs, "")) }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

// span returns the length of the longest prefix of text whose bytes satisfy ok.
func span(text string, ok func(byte) bool) int {
	n := 0
	for n < len(text) && ok(text[n]) {
		n++
	}
	return n
}

func isNumber(text string) bool { return text != "" && span(text, isDigit) == len(text) }

// isIndexLetter reports the letters that statements use for "any element".
func isIndexLetter(text string) bool { return text == "i" || text == "j" || text == "k" }

// squash keeps the letters and digits of text.
func squash(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && isAlnum(byte(r)) {
			return r
		}
		return -1
	}, text)
}

// tidy spells typographic symbols in ASCII and trims the text.
func tidy(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsSpace(r) || r == 0 {
			r = ' '
		}
		b.WriteString(syntax.Plain(r))
	}
	return strings.TrimSpace(b.String())
}

// cutWord reads the word that text starts with.
func cutWord(text string) (w word, rest string) {
	n := span(text, isAlnum)
	n += span(text[n:], func(c byte) bool { return c == '\'' })
	w.name, rest = text[:n], text[n:]
	for len(rest) > 1 && rest[0] == '_' {
		if end := closing(rest[1:]); end > 0 {
			w.subs, rest = append(w.subs, splitTop(strings.ReplaceAll(rest[2:end+1], " ", ""), ',')...), rest[end+2:]
		} else if n := span(rest[1:], isAlnum); n > 0 {
			w.subs, rest = append(w.subs, rest[1:n+1]), rest[n+1:]
		} else {
			break
		}
		// In a_i,j the comma belongs to the subscript, unlike in a_i,b_i.
		if len(w.subs) == 1 && len(rest) > 1 && rest[0] == ',' && span(rest[1:], isAlnum) == 1 && !strings.HasPrefix(rest[2:], "_") &&
			(rest[1] == 'j' || isDigit(rest[1]) && (len(rest) == 2 || rest[2] == ' ' || rest[2] == '|')) {
			w.subs, rest = append(w.subs, rest[1:2]), rest[2:]
		}
	}
	if len(w.subs) == 1 {
		w.subs = splitIndices(w.subs[0])
	}
	w.text = text[:len(text)-len(rest)]
	return w, rest
}

// splitIndices reads the subscripts ij, i1 and 1j as two.
func splitIndices(sub string) []string {
	if len(sub) == 2 && !isNumber(sub) && strings.Trim(sub, "ijk0123456789") == "" {
		return []string{sub[:1], sub[1:]}
	}
	return []string{sub}
}

// closing returns the index of the bracket that closes the one that text starts with, or -1.
func closing(text string) int {
	if text == "" || text[0] != '(' && text[0] != '{' {
		return -1
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// splitTop splits text at each separator outside brackets.
func splitTop(text string, separator byte) (parts []string) {
	start := 0
	for i := 0; i < len(text); i++ {
		if end := closing(text[i:]); end > 0 {
			i += end
		} else if text[i] == separator {
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
