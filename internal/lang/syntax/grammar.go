package syntax

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// This is the grammar of one logical line. It never backtracks: the first token
// decides each choice. Every run of the command builds it, at a cost that grows
// with its size, so an expression is a flat row of operators and operands, and
// precedence comes afterwards from a table. For the same reason a token that can
// be found from a node's position is not captured: the cost is mostly by the field.

type lineNode struct {
	Head   *callNode   `parser:"@@ ( ':' |"`
	Arrow  []*altNode  `parser:"     '->' @@ ('|' @@)* ) |"`
	Layout []*altNode  `parser:"Layout @@ ('|' @@)* |"`
	Raw    lexer.Token `parser:"'input' ':' | 'subtask' @Raw ':' | 'check' @Raw |"`
	Header *exprNode   `parser:"('for' | 'repeat' | 'if') @@ ':' | 'else' ('if' @@)? ':' |"`
	Expr   *exprNode   `parser:"Lead (Raw ('@' Number)? ':' | @@) | 'let'? @@"`
}

type altNode struct {
	Items  []*itemNode `parser:"@@+"`
	Weight lexer.Token `parser:"('@' @Number)?"`
}

type itemNode struct {
	Pos     lexer.Position
	Var     *refNode    `parser:"( '[' @@ ']' | @@"`
	Literal lexer.Token `parser:"('=' @(Number | String))? | @(Number | String) | Mark |"`
	Class   *classNode  `parser:"@@ |"`
	Call    *callNode   `parser:"@@ |"`
	Group   []*altNode  `parser:"Group @@ ('|' @@)* Close |"`
	Regex   *exprNode   `parser:"'regex(' @@ Close )"`
	Repeat  lexer.Token `parser:"@Repeat?"`
}

type callNode struct {
	Pos  lexer.Position
	Args *exprNode `parser:"Rule ('_' @@)? Close"`
}

type refNode struct {
	Pos    lexer.Position
	EndPos lexer.Position
	Braced *exprNode `parser:"Name ('_' (Name | Number | '{' @@ Close))?"`
}

type classNode struct {
	Pos    lexer.Position
	EndPos lexer.Position
	Count  *exprNode `parser:"Class (Quantifier | '{' @@ Close)?"`
}

type exprNode struct {
	Operands []*operandNode `parser:"@@ (Infix @@)*"`
}

type operandNode struct {
	Pos     lexer.Position
	Ref     *refNode     `parser:"Prefix* ( Number | String | @@ |"`
	Classes []*classNode `parser:"          @@+ |"`
	Inner   *exprNode    `parser:"          '{' @@? Close | Open @@ Close )"`
}

var lineParser = sync.OnceValue(func() *participle.Parser[lineNode] {
	return participle.MustBuild[lineNode](participle.Lexer(tokenKinds{}), participle.UseLookahead(0))
})

// tokenKinds names the scanner's tokens for participle.
type tokenKinds struct{}

var kindsByName = sync.OnceValue(func() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Name": nameToken, "Number": numberToken, "String": stringToken,
		"Class": classToken, "Quantifier": quantifierToken, "Rule": ruleToken, "Mark": markToken,
		"Prefix": prefixToken, "Infix": infixToken, "Open": openToken, "Close": closeToken,
		"Raw": rawToken, "Layout": layoutToken, "Lead": leadToken, "Group": groupToken, "Repeat": repeatToken,
	}
})

func (tokenKinds) Symbols() map[string]lexer.TokenType { return kindsByName() }

// Lex is never called: tokens depend on the block that a line stands in.
func (tokenKinds) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// tokenFeed hands a scanned line to participle. A position's Offset is the
// token's index, which leads from a node back to all that the scanner knows.
type tokenFeed struct {
	tokens []token
	next   int
}

func (f *tokenFeed) Next() (lexer.Token, error) {
	at := lexer.Position{Offset: f.next}
	if f.next == len(f.tokens) {
		return lexer.EOFToken(at), nil
	}
	t := f.tokens[f.next]
	f.next++
	return lexer.Token{Type: t.kind, Value: t.text, Pos: at}, nil
}

// matchLine parses a line. If it cannot, it returns nil and the index of the token at fault.
func matchLine(tokens []token) (*lineNode, int) {
	feed, _ := lexer.Upgrade(&tokenFeed{tokens: tokens}) // only Next could fail
	line, err := lineParser().ParseFromLexer(feed)
	if err != nil {
		return nil, feed.Cursor()
	}
	return line, 0
}
