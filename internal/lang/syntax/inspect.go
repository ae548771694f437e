package syntax

import "github.com/ccfg-lang/ccfg-go/internal/base/diag"

// Position returns the start of the file.
func (f *File) Position() diag.Pos { return diag.Pos{File: f.Name, Line: 1, Column: 1} }

// Inspect calls visit for n and, unless that returns false, for everything
// inside n, in the order of the source. It never calls visit with nil.
func Inspect(n Node, visit func(Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	each := func(children ...Expr) { inspectAll(children, visit) }
	switch n := n.(type) {
	case *File:
		inspectAll(n.Decls, visit)
	case *BlockRule:
		each(n.Params...)
		inspectAll(n.Body, visit)
	case *ArrowRule:
		each(n.Params...)
		inspectAll(n.Alts, visit)
	case *Constraint:
		each(n.X)
	case *Let:
		each(n.Target, n.Value, n.Cond)
	case *Subtask:
		inspectAll(n.Body, visit)
	case *Aim:
		inspectAll(n.Body, visit)
	case *Exists:
		each(n.parts()...)
	case *Draw:
		each(n.parts()...)
	case *Line:
		inspectAll(n.Alts, visit)
	case *For:
		each(n.Index, n.From, n.To)
		inspectAll(n.Body, visit)
	case *Repeat:
		each(n.Count, n.Max)
		inspectAll(n.Body, visit)
	case *If:
		inspectAll(n.Branches, visit)
	case *Branch:
		each(n.Cond)
		inspectAll(n.Body, visit)
	case *Alt:
		inspectAll(n.Items, visit)
		if n.Weight != nil {
			each(n.Weight)
		}
	case *Item:
		if n.Ref != nil {
			each(n.Ref)
		}
		if n.Pattern != nil {
			each(n.Pattern)
		}
		if n.Regex != nil {
			each(n.Regex)
		}
		inspectAll(n.Alts, visit)
		each(n.Literal)
		each(n.Args...)
	case *Ref:
		each(n.Subs...)
	case *Unary:
		each(n.X)
	case *Binary:
		each(n.X, n.Y)
	case *Chain:
		each(n.Operands...)
	case *List:
		each(n.Elems...)
	case *Tuple:
		each(n.Elems...)
	case *Paren:
		each(n.X)
	case *Braces:
		each(n.Elems...)
	case *Range:
		each(n.From, n.To)
	case *Bars:
		each(n.X)
	case *Call:
		each(n.Args...)
		each(n.By...)
		inspectAll(n.For, visit)
		each(n.If)
	case *In:
		each(n.X, n.Set)
	case *Guarded:
		each(n.X, n.Cond)
	case *Pattern:
		inspectAll(n.Parts, visit)
	case *Class:
		each(n.Min, n.Max)
	}
}

func inspectAll[N Node](nodes []N, visit func(Node) bool) {
	for _, n := range nodes {
		Inspect(n, visit)
	}
}

// MoveTo changes where a node starts.
func (a *At) MoveTo(pos diag.Pos) { a.Pos = pos }

// Unparen returns x without the parentheses around it.
func Unparen(x Expr) Expr {
	for {
		paren, ok := x.(*Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}
