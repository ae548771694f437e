// Package lexer splits the programs that get mutated into tokens.
//
// The lexers in the folder generated come from the grammars beside this file.
// To change one, set ANTLR_JAR to the path of antlr4-4.13.2-complete.jar (the
// Maven artifact org.antlr:antlr4:4.13.2:jar:complete) and run go generate.
package lexer

//go:generate java -jar $ANTLR_JAR -Dlanguage=Go -package generated -o generated CLexer.g4 GoLexer.g4 JavaLexer.g4 PythonLexer.g4
//go:generate sh -c "gofmt -w generated && rm generated/*.interp generated/*.tokens"

import (
	"slices"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer/generated"
)

// Language is a language that can be mutated.
type Language int

// The languages. C and C++ share a lexer.
const (
	C Language = iota
	CPP
	Go
	Java
	Python
)

// Kind is the class of a token. Keywords are words.
type Kind int

// The kinds. Java has no Newline, and only C and C++ have Directive, which is
// the start of a preprocessor line, such as "#define".
const (
	Operator Kind = iota
	Word
	Number
	String
	Newline
	Directive
)

// A Token is a piece of the source that is neither a comment nor spacing.
type Token struct {
	Kind  Kind
	Text  string
	Start int // in bytes
}

// End returns the offset just after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Scan returns the tokens of any text, whether or not it is a program or UTF-8.
func Scan(language Language, text string) []Token {
	// ANTLR counts runes.
	offsets := make([]int, 0, len(text)+1)
	for offset := range text {
		offsets = append(offsets, offset)
	}
	offsets = append(offsets, len(text))

	input := antlr.NewInputStream(text)
	scanner := newScanner(language, input)
	names := scanner.GetSymbolicNames()
	var tokens []Token
	for t := scanner.NextToken(); t.GetTokenType() != antlr.TokenEOF; t = scanner.NextToken() {
		name := names[t.GetTokenType()]
		start, end := offsets[t.GetStart()], offsets[t.GetStop()+1]
		if name == "RawStringStart" {
			end = rawStringEnd(text, start, end)
			next, _ := slices.BinarySearch(offsets, end)
			input.Seek(next)
		}
		tokens = append(tokens, Token{kindOf(name), text[start:end], start})
	}
	return tokens
}

func newScanner(language Language, input antlr.CharStream) antlr.Lexer {
	switch language {
	case Go:
		return generated.NewGoLexer(input)
	case Java:
		return generated.NewJavaLexer(input)
	case Python:
		return generated.NewPythonLexer(input)
	default:
		return generated.NewCLexer(input)
	}
}

func kindOf(rule string) Kind {
	switch rule {
	case "Word":
		return Word
	case "Number":
		return Number
	case "String", "RawStringStart":
		return String
	case "Newline":
		return Newline
	case "Directive":
		return Directive
	default:
		return Operator
	}
}

// rawStringEnd finds the end of the C++ raw string that text[start:body] opens.
func rawStringEnd(text string, start, body int) int {
	_, delimiter, _ := strings.Cut(text[start:body-1], `"`)
	closing := ")" + delimiter + `"`
	if i := strings.Index(text[body:], closing); i >= 0 {
		return body + i + len(closing)
	}
	return len(text)
}
