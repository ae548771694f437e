package rules

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

type tokenKind uint8

const (
	wordToken tokenKind = iota
	numberToken
	quoteToken
	symbolToken
	dotsToken
	newlineToken
)

type token struct {
	kind   tokenKind
	text   string   // a word without its subscripts, a quote without its marks
	subs   []string // subscripts as written
	spaced bool     // white space comes before it
	hyphen bool     // it is the second half of a hyphenated word
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

func (t token) isComparison() bool {
	return t.kind == symbolToken && (direction(t.text) != 0 || t.text == "=" || t.text == "!=" || t.text == "∈")
}

// direction is 1 for an ascending comparison and -1 for a descending one.
func direction(op string) int {
	switch op {
	case "<", "<=":
		return 1
	case ">", ">=":
		return -1
	}
	return 0
}

var (
	wordSyntax      = lazy.Regexp(`^\pL[\pL\d]*(?:'(?:t|s|ll|re|ve)\b)?`)
	numberSyntax    = lazy.Regexp(`^\d+(?:\.\d+)?(?:[eE]\d+\b)?`)
	quoteSyntax     = lazy.Regexp("^(?:\"([^\"\n]{1,60})\"|`([^`\n]{1,60})`|'([^\n][^'\n]{0,30})')")
	subscriptSyntax = lazy.Regexp(`^(?:_ ?\{((?:[^{}]|\{[^{}]*\})*)\}|_(\d+|[A-Za-z]+)|\[([\w +,-]{1,12})\])`)
	pluralEnding    = lazy.Regexp(`^'?s\b`)
	hyphenated      = lazy.Regexp(`^-(?:\pL{3}|(?:th|st|nd|rd)\b)`)
)

// image stands for a picture, which is often a formula.
const image = "<image>"

func lex(text string) []token {
	var tokens []token
	spaced, hyphen := true, false
	for text != "" {
		r, width := utf8.DecodeRuneInString(text)
		var last token
		if len(tokens) > 0 {
			last = tokens[len(tokens)-1]
		}
		longWord := last.kind == wordToken && len(last.text) > 2 && last.subs == nil && len(text) > 1 && unicode.IsLetter(rune(text[1]))
		switch {
		case r == ' ' || r == '\\':
			spaced, text = true, text[1:]
			continue
		case r == '-' && !spaced && (longWord || hyphenated().MatchString(text)):
			spaced, hyphen, text = true, true, text[1:]
			continue
		}
		t, n := token{kind: symbolToken, text: text[:width]}, width
		switch {
		case r == '\n':
			t.kind = newlineToken
		case strings.HasPrefix(text, image):
			t.text, n = image, len(image)
		case unicode.IsLetter(r):
			t, n = lexWord(text)
		case '0' <= r && r <= '9':
			t = token{kind: numberToken, text: numberSyntax().FindString(text)}
			n = len(t.text)
			if factor, ok := strings.CutSuffix(t.text, ".10"); ok && strings.HasPrefix(text[n:], "^") {
				t.text, n, text = factor, len(factor), factor+"*"+text[len(factor)+1:]
			}
		case strings.HasPrefix(text, ".."):
			t, n = token{kind: dotsToken, text: "..."}, len(text)-len(strings.TrimLeft(text, "."))
		case r == '"' || r == '`' || r == '\'' && (spaced || last.kind != wordToken):
			if m := quoteSyntax().FindStringSubmatch(text); m != nil {
				t, n = token{kind: quoteToken, text: m[1] + m[2] + m[3]}, len(m[0])
				n += len(pluralEnding().FindString(text[n:]))
			}
		case strings.HasPrefix(text[width:], "=") && strings.ContainsRune("<>!=", r):
			t.text, n = strings.Replace(text[:2], "==", "=", 1), 2
		}
		t.spaced, t.hyphen = spaced, hyphen
		tokens = append(tokens, t)
		spaced, hyphen, text = r == '\n', false, text[n:]
	}
	return tokens
}

// lexWord reads a word and its subscripts, and returns their width.
func lexWord(text string) (token, int) {
	t := token{kind: wordToken, text: wordSyntax().FindString(text)}
	n := len(t.text)
	t.text = strings.TrimSuffix(t.text, "'s")
	if t.text == "and" && strings.HasPrefix(text[n:], "/or") {
		t.text, n = "or", n+len("/or")
	}
	if n == 1 && strings.HasPrefix(text[n:], "'") {
		t.text, n = t.text+"prime", n+1
	}
	for {
		m := subscriptSyntax().FindStringSubmatch(text[n:])
		if m == nil {
			return t, n
		}
		n += len(m[0])
		// In a_ib_i, b starts the next name.
		if len(m[2]) > 1 && unicode.IsLetter(rune(m[2][0])) && strings.HasPrefix(text[n:], "_") {
			m[2], n = m[2][:len(m[2])-1], n-1
		}
		t.subs = append(t.subs, splitCommas(m[1]+m[2]+m[3])...)
		if m[3] == "" {
			return t, n
		}
	}
}

// splitCommas splits at the commas that no braces enclose.
func splitCommas(text string) []string {
	var parts []string
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && depth == 0:
			parts = append(parts, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
