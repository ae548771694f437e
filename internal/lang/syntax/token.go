package syntax

import (
	"unicode"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

// The limits on a grammar. They stand far above real use, and keep the
// recursion of the parser, and of everything that walks its tree, shallow.
const (
	// MaxSize is the size of the largest grammar, in bytes.
	MaxSize = 1 << 20
	// maxTokens keeps parsing, at some microseconds a token, under a second.
	maxTokens = 100_000
	// maxNesting bounds open brackets, and separately indented blocks.
	maxNesting = 100
	// maxOperators bounds operators that apply one to the result of another.
	maxOperators = 1000
	// maxWord bounds the characters of a name or a number.
	maxWord = 10_000
	// maxErrors stops the reading of a file that is not a grammar at all.
	maxErrors = 50
)

// The kinds of token. The grammar matches keywords and punctuation by text.
const (
	nameToken       lexer.TokenType = iota + 1
	numberToken                     // in a layout, with its sign
	stringToken                     // with its quotes, so that it never equals a keyword
	classToken                      // `[a-z]`
	quantifierToken                 // `?`, `+` or `*` directly after a class
	ruleToken                       // `<Name`
	markToken                       // `...`, `<s>`, `<n>` or `ε` in a layout
	prefixToken                     // `-` or `not` before an operand
	infixToken                      // an operator, a comma, `..`, `in`, `if`, `for` or `by`
	openToken                       // `(`, `{`, `|` or `name(`
	closeToken                      // the bracket that matches the last open one
	rawToken                        // a subtask's name, or the source of a check
	layoutToken                     // has no text; starts a line of a block rule
	leadToken                       // `aim`, `exists` or `draw`, where it starts such a line
	groupToken                      // the `(` of a group in an arrow rule
	repeatToken                     // `?`, `+` or `*` after any other item of an arrow rule
	plainToken                      // any other keyword or punctuation
)

type token struct {
	kind  lexer.TokenType
	text  string // in its ASCII spelling
	value string // what a string, a class or a raw token holds
	pos   diag.Pos
	glued bool // no gap before it
}

// endsOperand reports whether an operator, not an operand, is due after t.
func (t token) endsOperand() bool {
	switch t.kind {
	case nameToken, numberToken, stringToken, classToken, quantifierToken, closeToken:
		return true
	}
	return false
}

// wordKind tells names from keywords.
func wordKind(word string) lexer.TokenType {
	switch word {
	case "and", "or", "in", "if", "for":
		return infixToken
	case "not":
		return prefixToken
	case "input", "repeat", "else", "let", "check", "subtask":
		return plainToken
	}
	return nameToken
}

func isReserved(word string) bool {
	switch word {
	case "ccfg", "import", "sample", "where", "exists", "forall":
		return true
	}
	return false
}

// IsName reports whether word may name a variable.
func IsName(word string) bool {
	for i, r := range word {
		if !isLetter(r) && (i == 0 || !isDigit(r)) {
			return false
		}
	}
	return word != "" && wordKind(word) == nameToken && !isReserved(word)
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isAlnum(r rune) bool  { return isLetter(r) || isDigit(r) }

// fold undoes what word processors and web pages do to spaces and dashes.
func fold(r rune) rune {
	switch {
	case r < 0x80:
		return r
	case '‐' <= r && r <= '―', r == '−':
		return '-'
	case unicode.Is(unicode.Zs, r):
		return ' '
	}
	return r
}

// isInvisible reports the characters of no width that pasting leaves behind.
func isInvisible(r rune) bool { return r >= 0x80 && unicode.Is(unicode.Cf, r) }

func isCurlyQuote(r rune) bool { return r == '“' || r == '”' || r == '„' }

// asciiSymbol spells a mathematical symbol in ASCII, or returns "".
func asciiSymbol(r rune) string {
	switch r {
	case '≤', '⩽', '≦':
		return "<="
	case '≥', '⩾', '≧':
		return ">="
	case '≠':
		return "!="
	case '×', '·', '⋅', '∗':
		return "*"
	case '…', '⋯':
		return "..."
	case '→':
		return "->"
	case 'ε', 'ϵ':
		return "ε"
	}
	return ""
}

// Plain spells a character as the scanner reads it: typographic spaces, dashes,
// quotes and mathematical symbols become ASCII, and invisible ones vanish.
func Plain(r rune) string {
	switch {
	case asciiSymbol(r) != "":
		return asciiSymbol(r)
	case isCurlyQuote(r):
		return `"`
	case isInvisible(r):
		return ""
	}
	return string(fold(r))
}
