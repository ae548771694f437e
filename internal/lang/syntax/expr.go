package syntax

import (
	"slices"
	"strings"
)

// A level is how tightly an operator binds.
type level int

const (
	guardLevel level = iota // if, for, by
	orLevel
	andLevel
	notLevel
	compareLevel // in too
	listLevel
	rangeLevel
	sumLevel
	productLevel
	unaryLevel
	powerLevel
	atomLevel
)

func infixLevel(op Op) level {
	switch op {
	case Or:
		return orLevel
	case And:
		return andLevel
	case Lt, Le, Eq, Ne, Ge, Gt, "in":
		return compareLevel
	case ",":
		return listLevel
	case "..":
		return rangeLevel
	case Add, Sub:
		return sumLevel
	case Mul, Div, Mod:
		return productLevel
	case Pow:
		return powerLevel
	}
	return guardLevel
}

// A row turns the flat operands of one bracket into a tree, by precedence
// climbing. After an error it still returns a tree, which is then thrown away.
type row struct {
	*parser
	operands []*operandNode // those not yet used
	prefixes int            // how many of the next operand's are used
	depth    int
	// separated is set where a comma ends an expression; elsewhere it makes a List.
	separated bool
}

func (p *parser) row(n *exprNode) *row { return &row{parser: p, operands: n.Operands} }

// infix returns the operator before the next operand, or an empty token.
func (r *row) infix() token {
	if len(r.operands) == 0 {
		return token{}
	}
	return r.tokens[r.operands[0].Pos.Offset-1]
}

// accept reports whether op comes next. The caller must then read an operand.
func (r *row) accept(op string) bool { return r.infix().text == op }

// end reports an operator that has no place where it stands.
func (r *row) end() {
	if t := r.infix(); t.text != "" {
		r.failAt(t.pos, misplacedHint(t.text), "unexpected %s", quoted(t.text))
	}
}

// list converts expressions with commas between them.
func (p *parser) list(n *exprNode) []Expr {
	r := p.row(n)
	list := r.separate()
	r.end()
	return list
}

func (r *row) separate() []Expr {
	r.separated = true
	list := []Expr{r.operand(orLevel)}
	for r.accept(",") {
		list = append(list, r.operand(orLevel))
	}
	return list
}

// condition reads all that binds tighter than a trailing `if`.
func (r *row) condition() Expr { return r.single(r.operand(orLevel)) }

// single refuses a list or a range where one value belongs.
func (r *row) single(x Expr) Expr {
	switch x := x.(type) {
	case *List:
		r.failAt(x.Elems[1].Position(), hintComma, "a comma list must be part of a comparison")
	case *Range:
		r.failAt(x.Pos, misplacedHint(".."), "a range cannot stand here")
	}
	return x
}

func (r *row) index() *Ref {
	x := r.operand(sumLevel)
	ref, ok := x.(*Ref)
	if !ok || ref.Subs != nil {
		r.failAt(x.Position(), "name it with one letter, such as i", "expected an index")
	}
	return ref
}

// operand reads an expression whose operators bind at least as tightly as lowest.
func (r *row) operand(lowest level) Expr {
	defer func(depth int) { r.depth = depth }(r.depth)
	x := r.prefixed(lowest)
	for {
		t := r.infix()
		op := Op(t.text)
		level := infixLevel(op)
		if level < lowest || op == "," && r.separated {
			return x
		}
		if r.tooDeep(t) {
			return x
		}
		at := At{x.Position()}
		switch level {
		case compareLevel:
			x = r.comparison(x)
		case listLevel:
			list := &List{at, []Expr{r.single(x)}}
			for r.accept(",") {
				list.Elems = append(list.Elems, r.operand(sumLevel))
			}
			x = list
		case rangeLevel:
			x = &Range{at, r.single(x), r.operand(sumLevel)}
		case powerLevel:
			x = &Binary{at, op, x, r.operand(unaryLevel)}
		default:
			x = &Binary{at, op, r.single(x), r.single(r.operand(level + 1))}
		}
	}
}

// tooDeep counts one more operator, and past the limit drops the rest of the row.
func (r *row) tooDeep(t token) bool {
	if r.depth++; r.depth <= maxOperators {
		return false
	}
	r.failAt(t.pos, "split it up, or name a part of it with let", "this expression chains more than the limit of %d operators", maxOperators)
	r.operands = nil
	return true
}

func (r *row) comparison(first Expr) Expr {
	at := At{first.Position()}
	var x Expr
	if r.accept("in") {
		x = &In{at, first, r.set()}
	} else {
		chain := &Chain{At: at, Operands: []Expr{first}}
		for t := r.infix(); infixLevel(Op(t.text)) == compareLevel && t.text != "in" && !r.tooDeep(t); t = r.infix() {
			chain.Ops = append(chain.Ops, Op(t.text))
			chain.Operands = append(chain.Operands, r.operand(listLevel))
		}
		for _, operand := range chain.Operands {
			switch operand.(type) {
			case *Range, *Pattern, *Braces:
				r.failAt(operand.Position(), "write x in 1..9, x in {1, 2} or s in [a-z]{n}", `a range, a set or a class follows "in", not a comparison`)
			}
		}
		x = chain
	}
	if t := r.infix(); infixLevel(Op(t.text)) == compareLevel {
		r.failAt(t.pos, hintComma, `"in" does not chain with a comparison`)
	}
	return x
}

func (r *row) set() Expr {
	set := r.operand(rangeLevel)
	switch set := set.(type) {
	case *Braces, *Pattern, *Range, *Ref:
		return set
	case *Call:
		if set.Name == "regex" {
			return set
		}
	}
	r.failAt(set.Position(), `write {1, 2}, 1..9, [a-z]{n} or regex("...")`, `expected a set, a range or a pattern after "in"`)
	return set
}

func (r *row) prefixed(lowest level) Expr {
	n := r.operands[0]
	t := r.tokens[n.Pos.Offset+r.prefixes]
	if t.kind != prefixToken {
		r.operands, r.prefixes = r.operands[1:], 0
		return r.atom(n, t)
	}
	r.prefixes++
	if r.tooDeep(t) {
		return &Number{At{t.pos}, "0"}
	}
	if Op(t.text) == Sub {
		return &Unary{At{t.pos}, Sub, r.operand(unaryLevel)}
	}
	if lowest > notLevel {
		r.failAt(t.pos, "put it in parentheses with what it negates", `unexpected "not"`)
	}
	return &Unary{At{t.pos}, Not, r.single(r.operand(notLevel))}
}

func (p *parser) atom(n *operandNode, t token) Expr {
	at := At{t.pos}
	switch {
	case n.Ref != nil:
		return p.ref(n.Ref)
	case n.Classes != nil:
		return p.pattern(n.Classes)
	case n.Inner == nil && t.text == "{":
		return &Braces{At: at}
	case n.Inner == nil:
		return literal(t)
	case t.text == "{":
		return &Braces{at, p.list(n.Inner)}
	}
	r := p.row(n.Inner)
	defer r.end()
	switch {
	case t.text == "|":
		return &Bars{at, r.condition()}
	case t.text != "(":
		return r.arguments(&Call{At: at, Name: strings.TrimSuffix(t.text, "(")})
	case r.isTuple():
		return &Tuple{at, r.separate()}
	}
	return &Paren{at, r.condition()}
}

// isTuple tells (a, b) from (1 <= a, b <= 9).
func (r *row) isTuple() bool {
	has := func(l level) bool {
		return slices.ContainsFunc(r.operands[1:], func(n *operandNode) bool {
			return infixLevel(Op(r.tokens[n.Pos.Offset-1].text)) == l
		})
	}
	return has(listLevel) && !has(compareLevel)
}

func (r *row) arguments(call *Call) *Call {
	call.Args = r.separate()
	for {
		switch {
		case call.By == nil && r.accept("by"):
			call.By = r.separate()
		case call.For == nil && r.accept("for"):
			for call.For = []*Ref{r.index()}; r.accept(","); {
				call.For = append(call.For, r.index())
			}
			if t := r.infix(); t.text == "in" {
				r.failAt(t.pos, "write sum(a_{i,j} for j), and narrow it with if: sum(a_i if i <= k)", "an aggregate's index takes no range")
			}
		case call.If == nil && r.accept("if"):
			r.separated = false
			call.If = r.condition()
		default:
			return call
		}
	}
}
