package script

import (
	"strconv"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/conf"
)

// meterName holds the meter in the environment. No source can spell it.
const meterName = " meter"

// plainBuiltins run as expr has them, between a charge for their arguments and
// one for their result. builtinNamed has the others.
const plainBuiltins = `all none any one filter map find findIndex findLast findLastIndex count
	groupBy sortBy reduce len first last take reverse concat flatten sort string split splitAfter
	trim trimPrefix trimSuffix upper lower indexOf lastIndexOf hasPrefix hasSuffix`

// An operation replaces one of expr's. Every integer is an int64 and every array a []any.
type operation func(m *meter, args []any) (any, error)

type rewriter struct {
	numbers map[int]int64
	config  *conf.Config
}

// rewrite makes one node exact. The middle of a chain of comparisons comes here
// twice, and is then only metered twice.
func (r *rewriter) rewrite(node *ast.Node) {
	if exact := r.exact(*node); exact != nil {
		ast.Patch(node, exact)
	}
}

// compareWithRange makes x in a..b two comparisons, so that the range is never built.
func (r *rewriter) compareWithRange(node *ast.Node) {
	if in, ok := (*node).(*ast.BinaryNode); ok && in.Operator == "in" {
		if ends, ok := in.Right.(*ast.BinaryNode); ok && ends.Operator == ".." {
			ast.Patch(node, r.call(inRange, in.Left, ends.Left, ends.Right))
		}
	}
}

func (r *rewriter) exact(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.IntegerNode:
		if value, masked := r.numbers[n.Location().From]; masked {
			return &ast.ConstantNode{Value: value}
		}
		return &ast.ConstantNode{Value: int64(n.Value)}
	case *ast.PointerNode:
		if n.Name == "index" {
			return r.call(made, n)
		}
	case *ast.PredicateNode:
		n.Node = r.call(step, n.Node)
	case *ast.UnaryNode:
		if n.Operator == "-" {
			return r.call(operator("-"), &ast.ConstantNode{Value: int64(0)}, n.Node)
		}
	case *ast.BinaryNode:
		if op := operator(n.Operator); op != nil {
			return r.call(op, n.Left, n.Right)
		}
		switch n.Operator {
		case "and", "&&", "or", "||", "??":
		default:
			n.Left, n.Right = r.charged(n.Left), r.charged(n.Right)
		}
	case *ast.MemberNode:
		if n.Optional {
			return r.call(get, n.Node, n.Property)
		}
		return r.call(element, n.Node, n.Property)
	case *ast.SliceNode:
		from, to := n.From, n.To
		if from == nil {
			from = &ast.ConstantNode{Value: int64(0)}
		}
		if to == nil {
			return r.call(slice, n.Node, from)
		}
		return r.call(slice, n.Node, from, to)
	case *ast.BuiltinNode:
		return r.builtin(n)
	}
	return nil
}

func (r *rewriter) builtin(n *ast.BuiltinNode) ast.Node {
	_, loops := n.Arguments[min(1, len(n.Arguments)-1)].(*ast.PredicateNode)
	if op := builtinNamed(n.Name); op != nil {
		if loops { // sum(a, f) is sum(map(a, f))
			return r.call(op, &ast.BuiltinNode{Name: "map", Arguments: n.Arguments})
		}
		return r.call(op, n.Arguments...)
	}
	switch {
	case n.Name == "len", n.Name == "first", n.Name == "last":
	case !loops:
		for i, arg := range n.Arguments {
			n.Arguments[i] = r.charged(arg)
		}
	}
	return r.call(made, n)
}

func (r *rewriter) charged(n ast.Node) ast.Node {
	if constant, ok := n.(*ast.ConstantNode); ok {
		return constant
	}
	return r.call(read, n)
}

func (r *rewriter) call(op operation, args ...ast.Node) ast.Node {
	name := " " + strconv.Itoa(len(r.config.Functions))
	r.config.Functions[name] = &builtin.Function{Name: name, Func: func(args ...any) (any, error) {
		return op(args[0].(*meter), args[1:])
	}}
	meter := &ast.IdentifierNode{Value: meterName}
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: append([]ast.Node{meter}, args...)}
}
