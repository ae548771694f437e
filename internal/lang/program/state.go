package program

import (
	"slices"
	"strings"
)

// State marks a let that is a set, or an array that changes from line to line.
//
// The Var itself is an ordinary let with one number for each line: the size of the set, or 0. So it is scheduled,
// kept and bounded like any other. The contents lie beside it, as a history of changes that are stamped with the
// line. The Value of each of its cases is an OpChange, which writes there; OpMember and OpElement read.
type State struct {
	// Dims counts the subscripts of an array after that of the line. It is 0 for a set.
	Dims int
	// Width counts the values in a member of a set.
	Width int
}

// IsSet reports whether v is a set.
func (v *Var) IsSet() bool { return v.State != nil && v.State.Dims == 0 }

// StartName names the let that holds the start of the array with this name. No grammar can spell it.
func StartName(array string) string { return array + "_0" }

// Written returns the name and the subscripts by which a grammar knows an element of v.
func (v *Var) Written(subs []string) (string, []string) {
	if array, isStart := strings.CutSuffix(v.Name, StartName("")); isStart {
		return array, slices.Concat([]string{"0"}, subs)
	}
	return v.label(), subs
}

// LineOf returns the line that the subscripts of a state name. A set that has none is on line 0.
func LineOf(subs []*Expr) *Expr {
	if len(subs) == 0 {
		return Int(0)
	}
	return subs[0]
}

// Subscripts returns those of an OpRef, and for a character its position too.
func (e *Expr) Subscripts() []*Expr {
	if e.Op == OpChar {
		return slices.Concat(e.Args[0].Args, e.Args[1:])
	}
	return e.Args
}

// IsElement reports whether e reads a changing array.
func IsElement(e *Expr) bool { return e.Op == OpElement }

// StoreCases returns the cases of an OpStore.
func (e *Expr) StoreCases() (cases []*LetCase) {
	for pair := range slices.Chunk(e.Args[1:], 2) {
		cases = append(cases, &LetCase{Cond: pair[0], Value: pair[1]})
	}
	return cases
}

// Membership returns the OpMember that e is or denies, or nil.
func (e *Expr) Membership() (member *Expr, inside bool) {
	for inside = true; e.Op == OpNot; e = e.Args[0] {
		inside = !inside
	}
	if e.Op != OpMember {
		return nil, false
	}
	return e, inside
}

// stateText is Expr.text for the operations on a State.
func (e *Expr) stateText() (string, int) {
	member := func(values []*Expr) string {
		if len(values) > 1 {
			return "(" + exprList(values) + ")"
		}
		return exprList(values)
	}
	switch e.Op {
	case OpMember:
		return member(e.Args[1:]) + " in " + e.Args[0].String(), compareLevel
	case OpElement:
		return subscripted(e.Args[0].Var, slices.Concat(e.Args[0].Args, e.Args[1].Subscripts())), atomLevel
	case OpInsert:
		return "insert " + member(e.Args), orLevel
	case OpErase:
		return "erase " + member(e.Args), orLevel
	case OpStore:
		var cases []string
		for _, c := range e.StoreCases() {
			cases = append(cases, c.Value.String()+trailing(c.Cond))
		}
		return "store at " + member(e.Args[0].Subscripts()) + " " + strings.Join(cases, " else "), orLevel
	case OpEach:
		return "for " + e.Index.Name + " in " + e.Args[0].String() + ".." + e.Args[1].String() + " " + e.Args[2].String(), orLevel
	}
	return "change(" + exprList(e.Args) + ")", atomLevel
}
