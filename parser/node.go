package parser

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A Node is a part of a [File].
type Node struct{ node syntax.Node }

// A Kind says what a Node is. Later versions may add kinds.
type Kind string

// The kinds of Node. Those up to Aim are the top level of a file.
const (
	Rule       Kind = "rule"       // `input:`, `<Name>:` or `<Name> -> ...`
	Constraint Kind = "constraint" // a check too
	Let        Kind = "let"
	Subtask    Kind = "subtask"
	Aim        Kind = "aim"
	Exists     Kind = "exists" // a line of an aim, like the next
	Draw       Kind = "draw"
	Line       Kind = "line"     // of a block rule
	Loop       Kind = "loop"     // `for` or `repeat`
	Branch     Kind = "branch"   // `if`, `else if` or `else`
	Call       Kind = "call"     // of a rule
	Function   Kind = "function" // an aggregate or a predicate too
	Name       Kind = "name"     // a variable or an index; its subscripts are inside it
	Literal    Kind = "literal"  // a number or a quoted string
	Pattern    Kind = "pattern"  // classes in a row; their counts are inside it
	Group      Kind = "group"    // items in parentheses, or one that `?`, `*` or `+` follows
)

// Kind returns what n is.
func (n Node) Kind() Kind {
	switch node := n.node.(type) {
	case *syntax.BlockRule, *syntax.ArrowRule:
		return Rule
	case *syntax.Constraint, *syntax.Check:
		return Constraint
	case *syntax.Let:
		return Let
	case *syntax.Subtask:
		return Subtask
	case *syntax.Aim:
		return Aim
	case *syntax.Exists:
		return Exists
	case *syntax.Draw:
		return Draw
	case *syntax.Line:
		return Line
	case *syntax.For, *syntax.Repeat:
		return Loop
	case *syntax.Branch:
		return Branch
	case *syntax.Item:
		if node.Kind == syntax.CallItem {
			return Call
		}
		if node.Kind == syntax.GroupItem {
			return Group
		}
	case *syntax.Call:
		return Function
	case *syntax.Ref:
		return Name
	case *syntax.Number, *syntax.String:
		return Literal
	case *syntax.Pattern:
		return Pattern
	}
	return ""
}

// Position returns where n starts.
func (n Node) Position() Position {
	if n.node == nil {
		return Position{}
	}
	return Position(n.node.Position())
}

// Name returns the name of a rule, let, subtask, aim, call, function or name, without
// subscripts or brackets. It is "" for the other kinds.
func (n Node) Name() string {
	switch node := n.node.(type) {
	case *syntax.BlockRule:
		if node.Name == "" {
			return "input"
		}
		return node.Name
	case *syntax.ArrowRule:
		return node.Name
	case *syntax.Let:
		return node.Target.Name
	case *syntax.Subtask:
		return node.Name
	case *syntax.Aim:
		return node.Name
	case *syntax.Item:
		return node.Rule
	case *syntax.Call:
		return node.Name
	case *syntax.Ref:
		return node.Name
	}
	return ""
}

// String returns the canonical text of n, with its block but without comments.
func (n Node) String() string { return strings.TrimSuffix(syntax.FormatNode(n.node), "\n") }
