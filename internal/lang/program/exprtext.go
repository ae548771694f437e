package program

import (
	"strconv"
	"strings"
)

// How tightly an operation binds.
const (
	orLevel = iota
	andLevel
	notLevel
	compareLevel
	sumLevel
	productLevel
	unaryLevel
	powerLevel
	atomLevel
)

// String writes e much as the language does.
func (e *Expr) String() string {
	text, _ := e.text()
	return text
}

func (e *Expr) textAt(lowest int) string {
	text, level := e.text()
	if level < lowest {
		return "(" + text + ")"
	}
	return text
}

func (e *Expr) text() (string, int) {
	infix := func(op string, level int) (string, int) {
		text := e.Args[0].textAt(level)
		for _, arg := range e.Args[1:] {
			text += op + arg.textAt(level+1)
		}
		return text, level
	}
	call := func(name string) (string, int) { return name + "(" + exprList(e.Args) + ")", atomLevel }
	switch e.Op {
	case OpNumber:
		text := e.Num.String()
		if strings.Contains(text, "/") {
			return text, productLevel
		} else if e.Num.Sign() < 0 {
			return text, unaryLevel
		}
		return text, atomLevel
	case OpString:
		return strconv.Quote(e.Text), atomLevel
	case OpIndex:
		return e.Index.Name, atomLevel
	case OpRef:
		if e.Current {
			return subscripted(e.Var, e.Args) + "'", atomLevel
		}
		return subscripted(e.Var, e.Args), atomLevel
	case OpChar:
		if s := e.Args[0]; s.Op == OpRef {
			return subscripted(s.Var, append(s.Args[:len(s.Args):len(s.Args)], e.Args[1])), atomLevel
		}
		return e.Args[0].String() + "_{" + e.Args[1].String() + "}", atomLevel
	case OpAggregate:
		return e.Aggregate.Text, atomLevel
	case OpNeg:
		return "-" + e.Args[0].textAt(powerLevel), unaryLevel
	case OpAdd, OpSub:
		return infix([...]string{" + ", " - "}[e.Op-OpAdd], sumLevel)
	case OpMul, OpDiv, OpMod:
		return infix([...]string{"*", "/", " % "}[e.Op-OpMul], productLevel)
	case OpPow:
		return e.Args[0].textAt(atomLevel) + "^" + e.Args[1].textAt(unaryLevel), powerLevel
	case OpAbs, OpLen:
		return "|" + e.Args[0].String() + "|", atomLevel
	case OpFloor, OpCeil, OpMin, OpMax, OpGCD:
		return call([...]string{"floor", "ceil", "min", "max", "gcd"}[e.Op-OpFloor])
	case OpLt, OpLe, OpEq, OpNe:
		return infix([...]string{" < ", " <= ", " = ", " != "}[e.Op-OpLt], compareLevel)
	case OpTupleEq:
		half := len(e.Args) / 2
		return "(" + exprList(e.Args[:half]) + ") = (" + exprList(e.Args[half:]) + ")", compareLevel
	case OpNot:
		return "not " + e.Args[0].textAt(notLevel), notLevel
	case OpAnd:
		return infix(" and ", andLevel)
	case OpOr:
		return infix(" or ", orLevel)
	case OpIn:
		return e.Args[0].String() + " in {" + exprList(e.Args[1:]) + "}", compareLevel
	case OpMatches:
		return e.Args[0].String() + " in " + e.Pattern.String(), compareLevel
	case OpPrime, OpPalindrome, OpBalanced:
		return call([...]string{"prime", "palindrome", "balanced"}[e.Op-OpPrime])
	case OpScript:
		return "script " + strconv.Quote(e.Script.Source), compareLevel
	}
	return [...]string{"first", "last", "present"}[e.Op-OpFirst] + "(" + subscripted(e.Var, e.Args) + ")", atomLevel
}

func exprList(list []*Expr) string {
	parts := make([]string, len(list))
	for k, e := range list {
		parts[k] = e.String()
	}
	return strings.Join(parts, ", ")
}

// Element spells any element of v: n, a_i or a_{i,j}.
func (v *Var) Element() string {
	subs := make([]*Expr, v.Dims)
	for d := range subs {
		subs[d] = IndexRef(&Index{Name: string(rune('i' + d))})
	}
	return subscripted(v, subs)
}

func subscripted(v *Var, subs []*Expr) string {
	text := strings.ReplaceAll(exprList(subs), " ", "")
	switch {
	case text == "":
		return v.label()
	case strings.ContainsAny(text, ",+-*/%^(|_"):
		return v.label() + "_{" + text + "}"
	}
	return v.label() + "_" + text
}

// String writes the pattern with the counts that it has, which may be wider than those of its Text.
func (p *Pattern) String() string {
	if p.Classes == nil {
		return p.Text
	}
	var b strings.Builder
	for _, class := range p.Classes {
		b.WriteString(class.Text + "{" + class.Min.String())
		if class.Max == nil {
			b.WriteString(",")
		} else if !class.Max.Equal(class.Min) {
			b.WriteString("," + class.Max.String())
		}
		b.WriteString("}")
	}
	return b.String()
}
