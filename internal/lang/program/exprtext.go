package program

import (
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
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
	case OpLookup:
		if len(e.Args) == 0 {
			return "entries(" + e.Aggregate.Text + ")", atomLevel
		}
		return e.Aggregate.Text + "[" + exprList(e.Args[:e.Aggregate.Keys()]) + "]", atomLevel
	case OpAggregate:
		return e.Aggregate.Text, atomLevel
	case OpNeg:
		return "-" + e.Args[0].textAt(powerLevel), unaryLevel
	case OpAdd, OpSub, OpMul, OpDiv, OpMod, OpLt, OpLe, OpEq, OpNe, OpAnd, OpOr:
		op := &operators[e.Op]
		text := e.Args[0].textAt(op.level)
		for _, arg := range e.Args[1:] {
			text += op.sign + arg.textAt(op.level+1)
		}
		return text, op.level
	case OpPow:
		return e.Args[0].textAt(atomLevel) + "^" + e.Args[1].textAt(unaryLevel), powerLevel
	case OpCall, OpLen:
		if e.Op == OpLen || e.Builtin == builtin.Abs {
			return "|" + e.Args[0].String() + "|", atomLevel
		}
		return e.Builtin.Name + "(" + exprList(e.Args) + ")", atomLevel
	case OpTupleEq:
		half := len(e.Args) / 2
		return "(" + exprList(e.Args[:half]) + ") = (" + exprList(e.Args[half:]) + ")", compareLevel
	case OpNot:
		return "not " + e.Args[0].textAt(notLevel), notLevel
	case OpIn:
		return e.Args[0].String() + " in {" + exprList(e.Args[1:]) + "}", compareLevel
	case OpMatches:
		return e.Args[0].String() + " in " + e.Pattern.String(), compareLevel
	case OpMember, OpElement, OpChange, OpInsert, OpErase, OpStore, OpEach:
		return e.stateText()
	case OpScript:
		return "script " + strconv.Quote(e.Script.Source), compareLevel
	}
	name := map[Op]string{OpFirst: "first", OpLast: "last", OpPresent: "present"}[e.Op]
	return name + "(" + subscripted(e.Var, e.Args) + ")", atomLevel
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
	dims := v.Dims
	if v.State != nil {
		dims += v.State.Dims
	}
	subs := make([]*Expr, dims)
	for d := range subs {
		subs[d] = IndexRef(&Index{Name: string(rune('i' + d))})
	}
	return subscripted(v, subs)
}

func subscripted(v *Var, subs []*Expr) string {
	name, parts := v.Written([]string{exprList(subs)})
	text := strings.ReplaceAll(strings.Join(parts, ","), " ", "")
	switch {
	case text == "":
		return name
	case strings.ContainsAny(text, ",+-*/%^(|_"):
		return name + "_{" + text + "}"
	}
	return name + "_" + text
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
