package program

import (
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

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
	// OpLookup is the entry of Aggregate, a table, whose key is the first of Args; absent if it has none. Any
	// further Args only have to be in range. With no Args it is the last key of degree, whose keys count from 1.
	OpLookup
	OpCall // Builtin, a function, of Args

	OpNeg
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMod
	OpPow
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
	OpScript  // Script holds, given the whole of each of its Vars

	// These occur only in actions. Args are Var's leading subscripts, fewer than
	// Dims for OpFirst and OpLast.
	OpFirst   // the lowest next subscript that exists; missing if none does
	OpLast    // the highest
	OpPresent // whether that element, row or array was read or reserved

	// These read a State. Args[0] is an OpRef to it, which names the line.
	OpMember  // the set has the member Args[1:]
	OpElement // the element of the array whose first value is Args[1], which also gives its subscripts

	// OpChange is the Value of a State's case, and yields the size of the set. Args[0] is the line before, or else 0 to
	// start from nothing. The others are steps, which are the rest of these operations.
	OpChange
	OpInsert // the member Args, unless that is absent
	OpErase
	OpStore // Args[0] is as Args[1] of OpElement; then come a condition and a value for each case
	OpEach  // the step Args[2] for Index from Args[0] to Args[1]
)

// An operator is what is known of an Op beyond its operands.
type operator struct {
	// An operator that groups from the left has a sign, and binds as tightly as its level.
	sign  string
	level int
	// arithmetic evaluates it, if it yields a number.
	arithmetic *builtin.Builtin
	// A comparison holds where its left side is less than, equal to or greater than its right.
	less, equal, greater bool
}

var operators = [math.MaxUint8 + 1]operator{
	OpNeg: {arithmetic: builtin.Negate},
	OpAdd: {sign: " + ", level: sumLevel, arithmetic: builtin.Add},
	OpSub: {sign: " - ", level: sumLevel, arithmetic: builtin.Subtract},
	OpMul: {sign: "*", level: productLevel, arithmetic: builtin.Multiply},
	OpDiv: {sign: "/", level: productLevel, arithmetic: builtin.Divide},
	OpMod: {sign: " % ", level: productLevel, arithmetic: builtin.Remainder},
	OpPow: {arithmetic: builtin.Power},
	OpLt:  {sign: " < ", level: compareLevel, less: true},
	OpLe:  {sign: " <= ", level: compareLevel, less: true, equal: true},
	OpEq:  {sign: " = ", level: compareLevel, equal: true},
	OpNe:  {sign: " != ", level: compareLevel, less: true, greater: true},
	OpAnd: {sign: " and ", level: andLevel},
	OpOr:  {sign: " or ", level: orLevel},
}

// VertexIndex names the index of degree. No free index of the user's is so long.
const VertexIndex = "vertex"

// IsLookup reports whether e reads a table.
func IsLookup(e *Expr) bool { return e.Op == OpLookup }

// IsComparison reports whether op is OpLt, OpLe, OpEq or OpNe.
func (op Op) IsComparison() bool { return operators[op].level == compareLevel }

// IsBound reports whether op is a comparison that limits its sides: any but OpNe.
func (op Op) IsBound() bool { return op.IsComparison() && op != OpNe }

// Orders says whether a comparison holds where its left side is less than, equal to and greater than its right.
func (op Op) Orders() [3]bool {
	o := &operators[op]
	return [3]bool{o.less, o.equal, o.greater}
}

// Function returns what computes e from the values of its Args: the builtin of
// an OpCall, or an arithmetic operator. It is nil for any other e.
func (e *Expr) Function() *builtin.Builtin {
	if e.Op == OpCall {
		return e.Builtin
	}
	return operators[e.Op].arithmetic
}
