package bounds

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

type op uint8

const (
	opConstant op = iota
	opQuantity
	opHull    // any value of the quantities; never narrowed
	opElement // the element if it is known, or else as opHull
	opSize    // at most as many as the quantities have values
	opStrings // at most as many as there are strings over constant characters, of length a
	opSpelled // the length of the symbol a
	opNeg
	opAdd
	opSub
	opMul
	opDiv
	opMod
	opPow
	opAbs
	opFloor
	opMin
	opMax
	opGCD
	opCall // function of a, or of a and b
	opLess // a + constant <= b, and a < b
	opAtMost
	opEqual
	opNot
	opAnd
	opOr
	opImplies
	opPrime
	opChoose   // b if a holds, or else c
	opOptional // a, or 0 if a or b turns out not to exist
)

// node is one operation, first in a tree and then in the flat form of a Term.
type node struct {
	op       op
	a, b, c  int32
	q        Quantity
	constant Interval
	// The value times grain is an integer; 0 if there is no such number.
	grain      int64
	quantities []Quantity
	element    *Element
	function   *builtin.Builtin
	census     []int64
	void       bool  // a leaf that may not exist
	entered    *Loop // it does exist if this loop has a pass
	static     bool  // the quantities stand for another pass: read their static ranges
	coming     bool  // they stand for the passes to come, which no action can check
	args       []*node
}

// Term is an expression over quantities, with each operand before its operation.
type Term struct{ nodes []node }

// relation is a condition that must hold.
type relation struct {
	Term
	source *Source
	id     int
	reads  mask
	// limit words the refusal of a necessary condition, given its two sides.
	limit func(left, right Interval) string
	// structural marks the condition of a branch, or what defines a loop's count or index.
	structural bool
	defines    Quantity // or -1
	// accounting marks the definition of a partial sum.
	accounting bool
}

func constant(v num.Num) *node {
	n := &node{op: opConstant, constant: Point(v), grain: 1}
	if !v.IsInt() {
		n.grain = 0
		if den := v.Rat().Denom(); den.IsInt64() {
			n.grain = den.Int64()
		}
	}
	return n
}

func integer(v int64) *node { return constant(num.Int(v)) }

// unknown is something that intervals cannot express.
func unknown() *node { return &node{op: opConstant, constant: everything, void: true} }

func apply(o op, args ...*node) *node {
	n := &node{op: o, args: args, grain: 1}
	switch o {
	case opNeg, opAbs, opOptional:
		n.grain = args[0].grain
	case opAdd, opSub, opMod, opMin, opMax:
		n.grain = commonGrain(args[0].grain, args[1].grain)
	case opChoose:
		n.grain = commonGrain(args[1].grain, args[2].grain)
	case opMul:
		n.grain = productOrZero(args[0].grain, args[1].grain)
	case opDiv:
		n.grain = 0
		if divisor, ok := args[1].constant.Lo.Abs().Int64(); ok && args[1].op == opConstant {
			n.grain = productOrZero(args[0].grain, divisor)
		}
	case opPow:
		if args[0].grain != 1 || args[1].op != opConstant || args[1].constant.Lo.Sign() < 0 {
			n.grain = 0
		}
	}
	if o == opLess || o == opEqual || o == opMod || o == opAtMost {
		if grain := commonGrain(args[0].grain, args[1].grain); grain != 0 {
			n.constant = Point(num.Frac(1, grain))
		}
	}
	return n.folded()
}

// call applies a function of numbers, from the left if it has several.
func call(f *builtin.Builtin, whole bool, args []*node) *node {
	if last := len(args) - 1; last > 1 {
		args = []*node{call(f, whole, args[:last]), args[last]}
	}
	n := &node{op: opCall, function: f, args: args}
	if whole {
		n.grain = 1
	}
	return n.folded()
}

// isCondition reports whether n is an operation that is true or false.
func (n *node) isCondition() bool {
	switch n.op {
	case opLess, opAtMost, opEqual, opNot, opAnd, opOr, opImplies, opPrime:
		return true
	}
	return n.op == opCall && n.function.Gives == builtin.Condition
}

func (n *node) isConstant() bool { return n.op == opConstant && !n.void && n.constant.IsPoint() }

// folded does what is known already, as where a branch fixes the tag that its conditions test.
func (n *node) folded() *node {
	first, last := n.args[0], n.args[len(n.args)-1]
	switch {
	case n.op == opOptional || n.op == opStrings || n.op == opSpelled:
	case n.op == opChoose && first.isConstant():
		return n.args[2-first.constant.Lo.Sign()]
	case n.op == opImplies && first.isConstant() && first.constant.isFalse():
		return integer(1)
	case (n.op == opImplies || n.op == opAnd) && first.isConstant() && first.constant.isTrue():
		return last
	case n.op != opChoose && first.isConstant() && last.isConstant():
		if x := new(Box).operate(n, &first.constant, &last.constant); x.IsPoint() {
			return constant(x.Lo)
		}
	}
	return n
}

func productOrZero(a, b int64) int64 {
	if product, ok := num.Mul64(a, b); ok {
		return product
	}
	return 0
}

func commonGrain(a, b int64) int64 {
	if a == 0 || b == 0 {
		return 0
	}
	return productOrZero(a/num.GCD(num.Int(a), num.Int(b)).Clamp64(), b)
}

// fold joins args by a binary operation, as a balanced tree so that a long list is not deep.
func fold(o op, empty *node, args []*node) *node {
	switch len(args) {
	case 0:
		return empty
	case 1:
		return args[0]
	}
	half := len(args) / 2
	return apply(o, fold(o, empty, args[:half]), fold(o, empty, args[half:]))
}

func implies(guard, n *node) *node {
	if guard == nil {
		return n
	}
	return apply(opImplies, guard, n)
}

func both(a, b *node) *node {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return apply(opAnd, a, b)
}

func (t *Term) flatten(n *node) int32 {
	flat := *n
	flat.a, flat.b, flat.c, flat.args = -1, -1, -1, nil
	for i, arg := range n.args {
		*[]*int32{&flat.a, &flat.b, &flat.c}[i] = t.flatten(arg)
	}
	t.nodes = append(t.nodes, flat)
	return int32(len(t.nodes) - 1)
}

func (t *Term) root() int32 { return int32(len(t.nodes) - 1) }

// Quantities lists the quantities that t reads, each once.
func (t *Term) Quantities() []Quantity {
	var all []Quantity
	for _, n := range t.nodes {
		if n.op == opQuantity {
			all = append(all, n.q)
		} else if !n.static {
			all = append(all, n.quantities...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// mask is a set of quantities that may hold more than was put in. It tells
// which relations a change could concern.
type mask uint64

// elementsMask stands for every element, since one may have become known at any time.
const elementsMask mask = 1 << 63

func maskOf(q Quantity) mask { return 1 << (uint32(q) % 63) }

func (t *Term) mask() mask {
	var m mask
	for _, q := range t.Quantities() {
		m |= maskOf(q)
	}
	for _, n := range t.nodes {
		if n.element != nil {
			m |= elementsMask
		}
		if n.entered != nil {
			m |= maskOf(n.entered.Count)
		}
	}
	return m
}

// HasElements reports whether t reads anything but quantities.
func (t *Term) HasElements() bool {
	return slices.ContainsFunc(t.nodes, func(n node) bool { return n.op == opElement || n.void })
}

// key is equal for terms that are written alike.
func (t *Term) key() string {
	var b strings.Builder
	for _, n := range t.nodes {
		fmt.Fprint(&b, n.op, n.a, n.b, n.q, n.quantities, n.constant.Lo.String(), ";")
		if n.element != nil {
			fmt.Fprint(&b, n.element.ID)
		}
		if n.function != nil {
			b.WriteString(n.function.Name)
		}
	}
	return b.String()
}
