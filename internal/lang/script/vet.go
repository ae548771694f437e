package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// maxNodes bounds a walk of the tree. expr shares the middle of a < b < c
// between two comparisons, so nested chains double the walk at each level.
const maxNodes = 20_000

const (
	fractionHint = "check has only integers: multiply both sides, or write an ordinary constraint"
	builtinsHint = "it has the builtins of expr that are exact and deterministic, such as all, any, count, filter, map, len, sum, sort and uniq"
)

// maskNumbers takes out of expr's hands the numbers that it would read as a
// float (1e9), or refuse where an int has 32 bits.
func (s *Source) maskNumbers() (errs diag.List) {
	masked := slices.Clone(s.text)
	tokens, _ := lexer.Lex(file.NewSource(string(s.text))) // the parser reports this error
	for _, token := range tokens {
		if _, err := strconv.ParseInt(token.Value, 10, 32); token.Kind != lexer.Number || err == nil {
			continue
		}
		value, ok := wholeNumber(token.Value)
		if !ok {
			errs.Errorf(s.position(token.From), fractionHint, "%s is not an integer of 64 bits", token.Value)
		}
		s.numbers[token.From] = value
		copy(masked[token.From:], []rune(strings.Repeat("0", len(token.Value))))
	}
	s.masked = string(masked)
	return errs
}

func wholeNumber(text string) (int64, bool) {
	if strings.ContainsAny(text, "xXoObB") {
		value, err := strconv.ParseInt(text, 0, 64)
		return value, err == nil
	}
	value, err := num.Parse(text)
	if err != nil {
		return 0, false
	}
	return value.Int64()
}

// vet refuses what cannot be made exact, and collects Names.
func (s *Source) vet(tree *parser.Tree) (errs diag.List) {
	var identifiers []*ast.IdentifierNode
	local := map[ast.Node]bool{}
	nodes := 0
	walk(&tree.Node, func(node *ast.Node) {
		if nodes++; nodes > maxNodes {
			*node = &ast.NilNode{} // so that a second visit is short
			return
		}
		refuse := func(hint, format string, args ...any) {
			errs.Errorf(s.position((*node).Location().From), hint, format, args...)
		}
		switch n := (*node).(type) {
		case *ast.IdentifierNode:
			identifiers = append(identifiers, n)
		case *ast.VariableDeclaratorNode:
			walk(&n.Expr, func(inner *ast.Node) {
				if id, ok := (*inner).(*ast.IdentifierNode); ok && id.Value == n.Name {
					local[id] = true
				}
			})
		case *ast.BinaryNode:
			if n.Operator == "/" {
				refuse(fractionHint, "check cannot divide exactly")
			}
		case *ast.BytesNode:
			refuse("write a string in quotes, with no b", "check has no bytes")
		case *ast.CallNode:
			refuse(builtinsHint, "%s is not a function of check", n.Callee)
		case *ast.BuiltinNode:
			if builtinNamed(n.Name) == nil && !slices.Contains(strings.Fields(plainBuiltins), n.Name) {
				refuse(builtinsHint, "%s is not a function of check", n.Name)
			}
		}
	})
	if nodes > maxNodes {
		errs.Errorf(s.at, "split it into several", "this check is too long")
	}
	slices.SortStableFunc(identifiers, func(a, b *ast.IdentifierNode) int { return a.Location().From - b.Location().From })
	for _, id := range identifiers {
		if !local[id] && !s.reads(id.Value) {
			s.Names = append(s.Names, Name{id.Value, s.position(id.Location().From)})
		}
	}
	return errs
}
