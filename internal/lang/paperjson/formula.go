package paperjson

import (
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A term is a token of a constraint, a count or a call's subscript.
type term struct {
	kind  termKind
	text  string // in the language's spelling
	word  word
	glued bool // no gap before it
}

type termKind int

const (
	signTerm termKind = iota // an operator, a keyword or a bracket
	valueTerm
	wordTerm
	functionTerm // with its opening parenthesis
)

func sign(text string) term { return term{text: text} }

func isFunction(name string) bool {
	switch name {
	case "min", "max", "gcd", "abs", "floor", "ceil", "sum", "total", "count", "distinct", "prime", "palindrome", "len", "length":
		return true
	}
	return false
}

func scanFormula(text string) (terms []term) {
	for text != "" {
		glued := text[0] != ' '
		if text = strings.TrimLeft(text, " $"); text == "" {
			break
		}
		var t term
		t, text = cutTerm(text, len(terms) > 0 && (terms[len(terms)-1].text == "in" || terms[len(terms)-1].kind == valueTerm && glued))
		t.glued = glued
		terms = append(terms, t)
	}
	return terms
}

func cutTerm(text string, classDue bool) (term, string) {
	switch c := text[0]; {
	case isDigit(c):
		return cutNumber(text)
	case isLetter(c):
		return cutName(text)
	case c == '"' || c == '\'':
		if value, rest, closed := strings.Cut(text[1:], text[:1]); closed {
			return term{kind: valueTerm, text: literalText(value, false)}, rest
		}
	case c == '[':
		if w, rest := cutWord(text[1:]); !classDue && w.name != "" && isLetter(text[1]) && strings.HasPrefix(rest, "]") {
			return term{kind: wordTerm, word: w}, rest[1:]
		}
		if end := strings.IndexByte(text, ']'); classDue && end > 0 {
			if bounds := splitTop(text[1:end], ','); len(bounds) == 2 {
				return sign(""), bounds[0] + ".." + bounds[1] + text[end+1:]
			}
			return term{kind: valueTerm, text: text[:end+1]}, text[end+1:]
		}
	}
	for _, pair := range [...][2]string{
		{"...", "..."}, {"..", ".."}, {"<=", "<="}, {"=<", "<="}, {">=", ">="}, {"!=", "!="}, {"<>", "!="}, {"==", "="},
		{"**", "^"}, {"&&", "and"}, {"∈", "in"}, {"∑", "sum"}, {"Σ", "sum"}, {";", ","},
	} {
		if rest, ok := strings.CutPrefix(text, pair[0]); ok {
			return sign(pair[1]), rest
		}
	}
	_, n := utf8.DecodeRuneInString(text)
	return sign(text[:n]), text[n:]
}

func cutNumber(text string) (term, string) {
	n := span(text, isDigit)
	// A comma groups thousands where what follows cannot be a number of its own.
	for len(text) >= n+4 && text[n] == ',' && span(text[n+1:], isDigit) == 3 && text[n+1] == '0' {
		n += 4
	}
	for _, joiners := range []string{".", "eE"} {
		if len(text) > n+1 && strings.Contains(joiners, text[n:n+1]) && isDigit(text[n+1]) {
			n += 1 + span(text[n+1:], isDigit)
		}
	}
	return term{kind: valueTerm, text: strings.ReplaceAll(text[:n], ",", "")}, text[n:]
}

func cutName(text string) (term, string) {
	w, rest := cutWord(text)
	switch lower := strings.ToLower(w.text); {
	case lower == "mod":
		return sign("%"), rest
	case w.text == "and" || w.text == "or" || w.text == "not" || w.text == "if" || w.text == "in":
		return sign(w.text), rest
	case isFunction(lower) && strings.HasPrefix(strings.TrimLeft(rest, " "), "("):
		rest = strings.TrimLeft(rest, " ")
		if end := closing(rest); end > 0 && (lower == "len" || lower == "length") {
			return sign(""), "|" + rest[1:end] + "|" + rest[end+1:]
		}
		return term{kind: functionTerm, text: lower + "("}, rest[1:]
	}
	for _, method := range []string{".length()", ".length", ".size()"} {
		if rest, ok := strings.CutPrefix(rest, method); ok {
			return sign(""), "|" + w.text + "|" + rest
		}
	}
	return term{kind: wordTerm, word: w}, rest
}

// literalText spells a literal. In a rule, integers need no quotes.
func literalText(value string, inRule bool) string {
	if inRule && syntax.IsInteger(value) {
		return value
	}
	return syntax.FormatExpr(&syntax.String{Value: value})
}

// render spells terms in the language, with products written out. The last
// argument spells each word.
func render(terms []term, spell func(word) string) string {
	var b strings.Builder
	var previous term
	for _, t := range terms {
		endsValue := previous.kind == wordTerm || previous.text == ")" || previous.kind == valueTerm && isDigit(previous.text[0])
		startsValue := t.kind == wordTerm || t.kind == functionTerm || t.text == "("
		switch {
		case endsValue && startsValue && t.glued:
			b.WriteByte('*')
		case !t.glued || t.kind == signTerm && t.text != "" && isLetter(t.text[0]) || previous.kind == signTerm && previous.text != "{":
			b.WriteByte(' ')
		}
		if previous = t; t.kind == wordTerm {
			t.text = spell(t.word)
		}
		b.WriteString(t.text)
	}
	return strings.TrimSpace(b.String())
}
