package program

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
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
func (k Kind) IsNumber() bool { return k == Whole || k == Rational }

// Or returns the kind of what may be of either kind. A string wins over a number.
func (k Kind) Or(other Kind) Kind {
	if k == Whole || k == Rational && other != Whole {
		return other
	}
	return k
}

// ResultKind returns what a builtin yields for these arguments.
func ResultKind(b *builtin.Builtin, args ...*Expr) Kind {
	kind := Whole
	switch b.Gives {
	case builtin.Condition:
		return Boolean
	case builtin.Fraction:
		return Rational
	case builtin.Number:
		for _, arg := range args {
			kind = kind.Or(arg.Kind)
		}
	}
	return kind
}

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
	Builtin   *builtin.Builtin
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
	// those. An error is a fault of the grammar, such as an overflow, or comes from interrupt.
	Holds func(values []any, interrupt func() error) (holds bool, steps int64, err error)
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

// Apply returns op on args, for an operation that needs nothing but its Args.
func Apply(op Op, args ...*Expr) *Expr {
	e := &Expr{Op: op, Args: args}
	switch {
	case op == OpLen:
		e.Kind = Whole
	case op == OpPow && args[1].Op == OpNumber && args[1].Num.Sign() >= 0:
		e.Kind = args[0].Kind.Or(args[1].Kind)
	case e.Function() != nil:
		e.Kind = ResultKind(e.Function(), args...)
	default:
		e.Kind = Boolean
	}
	return e
}

// CallOf returns a function of args.
func CallOf(f *builtin.Builtin, args ...*Expr) *Expr {
	return &Expr{Op: OpCall, Kind: ResultKind(f, args...), Builtin: f, Args: args}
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

// IsLatest reports whether e is the value that its variable was given last.
func (e *Expr) IsLatest() bool { return e.Op == OpRef && (e.Current || e.Var.Dims == 0) }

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
		e.Aggregate == f.Aggregate && e.Builtin == f.Builtin && e.Pattern == f.Pattern && e.Script == f.Script &&
		slices.EqualFunc(e.Args, f.Args, (*Expr).Equal)
}
