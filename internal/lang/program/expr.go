package program

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Kind is what an expression yields.
type Kind uint8

// The kinds. Whole is a number that is sure to be an integer.
const (
	Whole Kind = iota
	Rational
	Textual
	Boolean
)

// IsNumber reports whether the kind is Whole or Rational.
func (k Kind) IsNumber() bool { return k <= Rational }

// Op is an operation. The comments give its operands.
type Op uint8

// Beside a value, evaluation has three outcomes, which operations pass on:
//
//   - missing: a subscript that is not Strict is out of range. The whole
//     instance is skipped, whatever the rest of it says.
//   - absent: a variable is not bound, or min, max or gcd had no rows. OpAnd and
//     OpOr drop such an operand, and are absent if they drop all.
//   - undefined: division by zero, a Strict subscript out of range, and so on.
//     It fails the constraint, unless OpAnd or OpOr stopped before it.
const (
	OpNumber    Op = iota // Num
	OpString              // Text
	OpIndex               // Index
	OpRef                 // Var, with Args its subscripts
	OpChar                // the character of Args[0] at Args[1], from 1
	OpAggregate           // Aggregate's value so far

	OpNeg
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMod
	OpPow
	OpAbs
	OpFloor
	OpCeil
	OpMin // two or more Args, like OpMax and OpGCD
	OpMax
	OpGCD
	OpLen // of a string

	OpLt // two numbers or two strings, like the next three; `>` and `>=` are turned round
	OpLe
	OpEq
	OpNe
	OpTupleEq // the first half of Args equals the second; absent if any is
	OpNot
	OpAnd // two or more Args, like OpOr
	OpOr
	OpIn      // Args[0] equals one of the others
	OpMatches // Args[0] is in Pattern
	OpPrime
	OpPalindrome
	OpBalanced
	OpScript // Script holds, given the whole of each of its Vars

	// These occur only in actions. Args are Var's leading subscripts, fewer than
	// Dims for OpFirst and OpLast.
	OpFirst   // the lowest next subscript that exists; missing if none does
	OpLast    // the highest
	OpPresent // whether that element, row or array was read or reserved
)

// Expr is an immutable expression tree, with constants folded.
type Expr struct {
	Op   Op
	Kind Kind
	Args []*Expr

	Num       num.Num
	Text      string
	Index     *Index
	Var       *Var
	Aggregate *Aggregate
	Pattern   *Pattern
	Script    *Script

	// Strict marks an OpRef or OpChar with a subscript that has no free index, or
	// that reads an element; bit k stands for the k-th subscript, and bit 0 for
	// the position in OpChar. Out of range there is undefined and not missing.
	Strict uint32
	// Current marks, in the layout and its actions, an OpRef to an array that is
	// sure to mean the element bound last. It needs no stored column.
	Current bool
}

// Script is a `check`.
type Script struct {
	Source string
	Vars   []*Var
	// Holds takes each of Vars as an int64, a string, nil if absent, or a []any of
	// those. An error is a fault of the grammar, such as an overflow.
	Holds func(values []any) (bool, error)
}

// Number returns the constant v.
func Number(v num.Num) *Expr {
	if v.IsInt() {
		return &Expr{Op: OpNumber, Num: v}
	}
	return &Expr{Op: OpNumber, Kind: Rational, Num: v}
}

// Int returns the constant v.
func Int(v int64) *Expr { return Number(num.Int(v)) }

// IndexRef returns the value of index.
func IndexRef(index *Index) *Expr { return &Expr{Op: OpIndex, Index: index} }

// Apply returns op on args, for the operations from OpNeg to OpBalanced that need nothing else.
func Apply(op Op, args ...*Expr) *Expr {
	e := &Expr{Op: op, Args: args}
	switch {
	case op >= OpLt:
		e.Kind = Boolean
	case op == OpFloor, op == OpCeil, op == OpLen, op == OpGCD:
	case op == OpDiv, op == OpPow && (args[1].Op != OpNumber || args[1].Num.Sign() < 0):
		e.Kind = Rational
	default:
		for _, arg := range args {
			e.Kind = max(e.Kind, arg.Kind)
		}
	}
	return e
}

// Walk calls visit for e and all that is inside it, outer parts first. It does
// not enter an aggregate's terms. A nil e has no parts.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
	if e.Pattern != nil {
		for _, class := range e.Pattern.Classes {
			class.Min.Walk(visit)
			class.Max.Walk(visit)
		}
	}
}

// Has reports whether any part of e satisfies match.
func (e *Expr) Has(match func(*Expr) bool) bool {
	found := false
	e.Walk(func(part *Expr) { found = found || match(part) })
	return found
}

// Rewrite returns a copy of e in which replace has been applied to each part, inner parts first.
func (e *Expr) Rewrite(replace func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	c := *e
	c.Args = make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		c.Args[i] = arg.Rewrite(replace)
	}
	if e.Pattern != nil {
		pattern := *e.Pattern
		pattern.Classes = slices.Clone(pattern.Classes)
		for i, class := range pattern.Classes {
			pattern.Classes[i] = &Class{class.Text, class.Chars, class.Min.Rewrite(replace), class.Max.Rewrite(replace)}
		}
		c.Pattern = &pattern
	}
	return replace(&c)
}

// Substitute returns e with the given indices replaced.
func (e *Expr) Substitute(values map[*Index]*Expr) *Expr {
	return e.Rewrite(func(part *Expr) *Expr {
		if value := values[part.Index]; value != nil {
			return value
		}
		return part
	})
}

// Equal reports whether e and f are the same tree, Strict and Current aside.
func (e *Expr) Equal(f *Expr) bool {
	if e == nil || f == nil {
		return e == f
	}
	return e.Op == f.Op && e.Num.Equal(f.Num) && e.Text == f.Text && e.Index == f.Index && e.Var == f.Var &&
		e.Aggregate == f.Aggregate && e.Pattern == f.Pattern && e.Script == f.Script && slices.EqualFunc(e.Args, f.Args, (*Expr).Equal)
}
