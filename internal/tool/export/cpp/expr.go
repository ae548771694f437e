package cpp

import (
	"fmt"
	"math"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// How tightly an operator of C++ binds.
const (
	junctionLevel = iota
	compareLevel
	sumLevel
	productLevel
	unaryLevel
	atomLevel
)

var infixes = map[program.Op]struct {
	sign  string
	level int
}{
	program.OpAnd: {"&&", junctionLevel}, program.OpOr: {"||", junctionLevel},
	program.OpLt: {"<", compareLevel}, program.OpLe: {"<=", compareLevel},
	program.OpEq: {"==", compareLevel}, program.OpNe: {"!=", compareLevel},
	program.OpAdd: {"+", sumLevel}, program.OpSub: {"-", sumLevel},
	program.OpMul: {"*", productLevel}, program.OpDiv: {"/", productLevel}, program.OpMod: {"%", productLevel},
}

// isNative reports whether e is written as a built-in integer and not as a Num.
func isNative(e *program.Expr) bool {
	n, fits := e.Num.Int64()
	return e.Op == program.OpNumber && fits && n != math.MinInt64
}

func (u *unit) expr(e *program.Expr) string { return u.operand(e, junctionLevel) }

// typed is expr where a built-in integer will not do.
func (u *unit) typed(e *program.Expr) string {
	if isNative(e) {
		return "Num(" + u.expr(e) + ")"
	}
	return u.expr(e)
}

func (u *unit) operand(e *program.Expr, lowest int) string {
	text, level := u.spell(e)
	if level < lowest {
		return "(" + text + ")"
	}
	return text
}

func (u *unit) list(exprs []*program.Expr, spell func(*program.Expr) string) string {
	parts := make([]string, len(exprs))
	for k, e := range exprs {
		parts[k] = spell(e)
	}
	return strings.Join(parts, ", ")
}

func (u *unit) spell(e *program.Expr) (string, int) {
	if op, isInfix := infixes[e.Op]; isInfix {
		text := u.operand(e.Args[0], max(op.level, compareLevel))
		if isNative(e.Args[0]) && isNative(e.Args[1]) {
			text = u.typed(e.Args[0])
		}
		for _, arg := range e.Args[1:] {
			text += " " + op.sign + " " + u.operand(arg, op.level+1)
		}
		return text, op.level
	}
	switch e.Op {
	case program.OpNumber:
		return u.number(e)
	case program.OpString:
		u.needed.need(textPiece)
		return quote(e.Text) + "_text", atomLevel
	case program.OpIndex:
		return u.indices[e.Index], atomLevel
	case program.OpRef:
		return u.element(e, e.Args), atomLevel
	case program.OpChar:
		return u.operand(e.Args[0], atomLevel) + u.subscript(e, 0, e.Args[1]), atomLevel
	case program.OpAggregate:
		if e.Aggregate.IsPredicate() {
			return u.aggregates[e.Aggregate] + ".holds()", atomLevel
		}
		return u.aggregates[e.Aggregate], atomLevel
	case program.OpNeg:
		return "-" + u.operand(e.Args[0], atomLevel), unaryLevel
	case program.OpNot:
		return "!" + u.operand(e.Args[0], atomLevel), unaryLevel
	}
	return u.function(e), atomLevel
}

func (u *unit) function(e *program.Expr) string {
	switch e.Op {
	case program.OpLen:
		return u.operand(e.Args[0], atomLevel) + ".length()"
	case program.OpTupleEq:
		u.needed.need(setsPiece)
		pairs := make([]*program.Expr, len(e.Args)/2)
		for k := range pairs {
			pairs[k] = program.Apply(program.OpEq, e.Args[k], e.Args[len(pairs)+k])
		}
		return "allOf(" + u.list(pairs, u.expr) + ")"
	case program.OpIn:
		u.needed.need(setsPiece)
		typ := "Num"
		if e.Args[0].Kind == program.Textual {
			typ = "Text"
		}
		return fmt.Sprintf("isAmong<%s>(%s, {%s})", typ, u.expr(e.Args[0]), u.list(e.Args[1:], u.expr))
	case program.OpMatches:
		return fmt.Sprintf("matches(%s, %s)", u.expr(e.Args[0]), u.pattern(e.Pattern))
	case program.OpLookup:
		if len(e.Args) == 0 {
			return u.aggregates[e.Aggregate] + ".entries()"
		}
		keys := e.Aggregate.Keys()
		return fmt.Sprintf("%s.find(stateOf(%s), %s)", u.aggregates[e.Aggregate], u.list(e.Args[keys:], u.typed), u.list(e.Args[:keys], u.typed))
	case program.OpMember, program.OpElement:
		return u.askHistory(e)
	case program.OpFirst:
		return u.element(e, e.Args) + ".first()"
	case program.OpLast:
		return u.element(e, e.Args) + ".last()"
	case program.OpPresent:
		if n := len(e.Args); n > 0 && n == e.Var.Dims {
			return fmt.Sprintf("%s.has(%s)", u.element(e, e.Args[:n-1]), u.expr(e.Args[n-1]))
		}
		return fmt.Sprintf("Num(%s.state() == Known)", u.element(e, e.Args))
	}
	name, text := u.counterpart(e.Function()).name, u.expr(e.Args[0])
	if len(e.Args) == 1 {
		return name + "(" + text + ")"
	}
	for _, arg := range e.Args[1:] {
		text = fmt.Sprintf("%s(%s, %s)", name, text, u.expr(arg))
	}
	return text
}

func (u *unit) number(e *program.Expr) (string, int) {
	if isNative(e) {
		if e.Num.Sign() < 0 {
			return e.Num.String(), unaryLevel
		}
		return e.Num.String(), atomLevel
	}
	r := e.Num.Rat()
	definition := u.exact(num.FromBig(r.Num()))
	if !e.Num.IsInt() {
		definition += " / " + u.exact(num.FromBig(r.Denom()))
	}
	return u.constant("const Num", "constant", " = "+definition), atomLevel
}

// exact spells an integer, in pieces short enough for every compiler.
func (u *unit) exact(v num.Num) string {
	const width = 1000
	var pieces []string
	for digits := v.String(); digits != ""; digits = digits[min(width, len(digits)):] {
		pieces = append(pieces, quote(digits[:min(width, len(digits))]))
	}
	return strings.Join(pieces, "\n    ") + "_exact"
}

func (u *unit) element(e *program.Expr, subs []*program.Expr) string {
	text := u.vars[e.Var]
	if isStored(e.Var) {
		for d, sub := range subs {
			text += u.subscript(e, d, sub)
		}
	}
	return text
}

func (u *unit) subscript(e *program.Expr, d int, sub *program.Expr) string {
	if e.Strict>>d&1 != 0 {
		return ".at(" + u.expr(sub) + ")"
	}
	return "[" + u.expr(sub) + "]"
}

func (u *unit) pattern(p *program.Pattern) string {
	if p.Classes == nil {
		return u.regex(p.Regex)
	}
	u.needed.need(textPiece)
	classes := make([]string, len(p.Classes))
	for k, class := range p.Classes {
		most := "unlimited"
		if class.Max != nil {
			most = u.expr(class.Max)
		}
		classes[k] = fmt.Sprintf("Class{%s, %s, %s}", u.bytes(follow.Bytes(class.Chars)), u.expr(class.Min), most)
	}
	return "Classes{{" + strings.Join(classes, ", ") + "}}"
}

// regex writes the automaton that Go's regexp would run, with a step for each range of characters.
func (u *unit) regex(source string) string {
	u.needed.need(regexPiece)
	prog := follow.Automaton(source)
	steps, looksAhead := make([]string, len(prog.Inst)), false
	step := func(op string, next uint32, low, high int) string {
		return fmt.Sprintf("{Regex::%s, %d, %d, %d}", op, next, low, high)
	}
	for pc, inst := range prog.Inst {
		switch inst.Op {
		case syntax.InstMatch:
			steps[pc] = step("Match", 0, 0, 0)
		case syntax.InstAlt, syntax.InstAltMatch:
			steps[pc] = step("Split", inst.Out, int(inst.Arg), 0)
		case syntax.InstCapture, syntax.InstNop:
			steps[pc] = step("Assert", inst.Out, 0, 0)
		case syntax.InstEmptyWidth:
			steps[pc], looksAhead = step("Assert", inst.Out, int(inst.Arg), 0), true
		default:
			steps[pc] = step("Fail", 0, 0, 0)
			for k, r := range runeRanges(inst) {
				own := step("Range", inst.Out, int(r[0]), int(r[1]))
				if k > 0 {
					steps = append(steps, steps[pc], own)
					own = step("Split", uint32(len(steps)-2), len(steps)-1, 0)
				}
				steps[pc] = own
			}
		}
	}
	definition := fmt.Sprintf("{%d, {  %s\n    %s,\n}, %v}", prog.Start, comment(strings.ReplaceAll(source, "\n", " ")), strings.Join(steps, ",\n    "), looksAhead)
	return u.constant("const Regex", "regex", definition)
}

func runeRanges(inst syntax.Inst) [][2]rune {
	var ranges [][2]rune
	if len(inst.Rune) == 1 {
		r := inst.Rune[0]
		ranges = append(ranges, [2]rune{r, r})
		for other := unicode.SimpleFold(r); syntax.Flags(inst.Arg)&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
			ranges = append(ranges, [2]rune{other, other})
		}
	}
	for k := 0; k+1 < len(inst.Rune); k += 2 {
		ranges = append(ranges, [2]rune{inst.Rune[k], inst.Rune[k+1]})
	}
	return ranges
}
