package section

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// The TeX here has no backslash before punctuation, no bar and no asterisk,
// which Markdown would take for its own.

// value returns an expression as mathematics.
func value(x syntax.Expr) text {
	if s, ok := x.(*syntax.String); ok {
		return literal(s)
	}
	plain := true
	syntax.Inspect(x, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.String:
			plain = plain && isWord(n.Value)
		case *syntax.Pattern:
			plain = false
		}
		return true
	})
	if !plain {
		return code(syntax.FormatExpr(x))
	}
	return formula(tex(x))
}

func values(xs []syntax.Expr) []text {
	texts := make([]text, len(xs))
	for n, x := range xs {
		texts[n] = value(x)
	}
	return texts
}

// literal shows a literal as the input has it.
func literal(x syntax.Expr) text {
	s, ok := x.(*syntax.String)
	switch {
	case !ok:
		return value(x)
	case s.Value == "":
		return say("the empty string")
	case s.Value == " ":
		return say("a space")
	}
	return code(s.Value)
}

// isWord reports whether s is letters and digits, which are safe inside a formula.
func isWord(s string) bool { return s != "" && syntax.IsName("x0"+s) }

func relation(op syntax.Op) string {
	switch op {
	case syntax.Le:
		return `\le`
	case syntax.Ge:
		return `\ge`
	case syntax.Ne:
		return `\ne`
	}
	return string(op)
}

func texList(xs []syntax.Expr, separator string) string {
	parts := make([]string, len(xs))
	for n, x := range xs {
		parts[n] = tex(x)
	}
	return strings.Join(parts, separator)
}

func subscript(subs []syntax.Expr) string { return script("_", texList(subs, ",")) }

func script(mark, content string) string {
	switch len(content) {
	case 0:
		return ""
	case 1:
		return mark + content
	}
	return mark + "{" + content + "}"
}

func tex(x syntax.Expr) string {
	switch x := x.(type) {
	case *syntax.Number:
		return texNumber(x.Text)
	case *syntax.String:
		return `\texttt{` + x.Value + "}"
	case *syntax.Ref:
		if len(x.Name) > 1 {
			return `\mathit{` + x.Name + "}" + subscript(x.Subs)
		}
		return x.Name + subscript(x.Subs)
	case *syntax.Unary:
		if x.Op == syntax.Not {
			return `\lnot (` + tex(syntax.Unparen(x.X)) + ")"
		}
		return "-" + tex(x.X)
	case *syntax.Binary:
		return texBinary(x)
	case *syntax.Chain:
		out := tex(x.Operands[0])
		for n, op := range x.Ops {
			out += " " + relation(op) + " " + tex(x.Operands[n+1])
		}
		return out
	case *syntax.List:
		return texList(x.Elems, ", ")
	case *syntax.Tuple:
		return "(" + texList(x.Elems, ", ") + ")"
	case *syntax.Paren:
		return "(" + tex(x.X) + ")"
	case *syntax.Braces:
		if x.Elems == nil {
			return `\emptyset`
		}
		return `\lbrace ` + texList(x.Elems, ", ") + ` \rbrace`
	case *syntax.Range:
		return tex(x.From) + `, \ldots, ` + tex(x.To)
	case *syntax.Bars:
		return `\lvert ` + tex(x.X) + ` \rvert`
	case *syntax.In:
		if r, ok := x.Set.(*syntax.Range); ok {
			return tex(r.From) + ` \le ` + tex(x.X) + ` \le ` + tex(r.To)
		}
		return tex(x.X) + ` \in ` + tex(x.Set)
	case *syntax.Call:
		return texCall(x)
	}
	return ""
}

func texNumber(number string) string {
	mantissa, exponent, scientific := strings.Cut(strings.ToLower(strings.ReplaceAll(number, "_", "")), "e")
	switch power := "10" + script("^", strings.TrimPrefix(exponent, "+")); {
	case !scientific:
		return mantissa
	case mantissa == "1":
		return power
	default:
		return mantissa + ` \cdot ` + power
	}
}

func texBinary(x *syntax.Binary) string {
	// These are one operand in the grammar, but would not look like one.
	operand := func(x syntax.Expr, numberToo bool) string {
		call, isCall := x.(*syntax.Call)
		number, isNumber := x.(*syntax.Number)
		isOpenEnded := isCall && isAggregate(call) && called(call) != builtin.Count
		if isOpenEnded || numberToo && isNumber && strings.ContainsAny(number.Text, "eE") {
			return "(" + tex(x) + ")"
		}
		return tex(x)
	}
	op := string(x.Op)
	switch x.Op {
	case syntax.Add, syntax.Sub:
		if isBraces(x.X) || isBraces(x.Y) {
			op = map[syntax.Op]string{syntax.Add: `\cup`, syntax.Sub: `\setminus`}[x.Op]
		}
	case syntax.Pow:
		return operand(x.X, true) + script("^", tex(syntax.Unparen(x.Y)))
	case syntax.Mul:
		op = `\cdot`
	case syntax.Mod:
		op = `\bmod`
	case syntax.And:
		op = `\land`
	case syntax.Or:
		op = `\lor`
	}
	return operand(x.X, false) + " " + op + " " + operand(x.Y, x.Op == syntax.Div || x.Op == syntax.Mod)
}

func isBraces(x syntax.Expr) bool {
	_, ok := syntax.Unparen(x).(*syntax.Braces)
	return ok
}

func texCall(x *syntax.Call) string {
	if isAggregate(x) {
		return texAggregate(x)
	}
	if x.By != nil || called(x).Is(builtin.Table) {
		return texEntry(x)
	}
	args := texList(x.Args, ", ")
	if brackets, ok := texBrackets[called(x)]; ok {
		return brackets[0] + args + brackets[1]
	}
	return texOperator(called(x)) + "(" + args + ")"
}

func texAggregate(x *syntax.Call) string {
	over, body := texList(indicesOf(x), ", "), tex(x.Args[0])
	if called(x) == builtin.Count {
		if strings.Contains(over, ",") {
			over = "(" + over + ")"
		}
		if x.If != nil {
			body = "(" + body + `) \land (` + tex(x.If) + ")"
		}
		return `\lvert \lbrace ` + over + " : " + body + ` \rbrace \rvert`
	}
	if called(x) == builtin.Total {
		over = `\text{whole input}`
	}
	if x.If != nil {
		over += " : " + tex(x.If)
	}
	if inner, ok := x.Args[0].(*syntax.Binary); ok && inner.Op != syntax.Mul && inner.Op != syntax.Pow {
		body = "(" + body + ")"
	}
	return texOperator(called(x)) + script("_", over) + " " + body
}

// indicesOf returns the indices that an aggregate ranges over, once completeIndices has run.
func indicesOf(call *syntax.Call) (indices []syntax.Expr) {
	for _, index := range call.For {
		indices = append(indices, index)
	}
	return indices
}

// completeIndices writes out the `for` that a call without one implies.
func (d *describer) completeIndices(n syntax.Node) bool {
	if call, ok := n.(*syntax.Call); ok && call.For == nil && (isAggregate(call) || called(call).Is(builtin.Predicate)) {
		call.For = d.freeIndices(call)
		if slices.ContainsFunc(tablesIn(call), isDegree) {
			call.For = append(call.For, &syntax.Ref{Name: vertex})
		}
	}
	return true
}

// freeIndices returns the letters in the subscripts inside n that name no variable, each once.
func (d *describer) freeIndices(n syntax.Node) (indices []*syntax.Ref) {
	seen := map[string]bool{}
	syntax.Inspect(n, func(outer syntax.Node) bool {
		if call, ok := outer.(*syntax.Call); ok && isDegree(call) {
			return false
		}
		if _, isRef := outer.(*syntax.Ref); !isRef {
			return true
		}
		syntax.Inspect(outer, func(inner syntax.Node) bool {
			if ref, ok := inner.(*syntax.Ref); ok && inner != outer && !seen[ref.Name] {
				if _, isVariable := d.nouns[ref.Name]; !isVariable {
					seen[ref.Name], indices = true, append(indices, ref)
				}
			}
			return true
		})
		return false
	})
	return indices
}
