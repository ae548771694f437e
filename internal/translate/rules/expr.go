package rules

import (
	"math"
	"slices"
	"strconv"
)

type exprKind uint8

const (
	numberExpr exprKind = iota
	nameExpr            // text and subs
	quoteExpr
	binaryExpr // text is the operator
	negateExpr
	callExpr  // text is the function
	barsExpr  // |x|
	parenExpr // one expression, or a tuple
	setExpr
	dotsExpr
	runExpr // a_1, ..., a_n: its first and last element
	sumExpr // ∑ x, or a_1 + ... + a_n
)

// The text of a run that has no gaps, of one that skips elements, and of a sum over all the test cases.
const (
	glued     = "glued"
	strided   = "strided"
	overCases = "total"
)

// An expr is mathematics as the statement wrote it; names are not yet resolved.
type expr struct {
	kind exprKind
	text string
	subs []string
	args []*expr
	// means is set in a name that the engine made, and that needs no lookup.
	means *variable
}

func number(n int) *expr { return &expr{kind: numberExpr, text: strconv.Itoa(n)} }

func binary(x *expr, op string, y *expr) *expr {
	return &expr{kind: binaryExpr, text: op, args: []*expr{x, y}}
}

// applies reports whether e is x op y. A quotation may have the same text.
func (e *expr) applies(op string) bool { return e.kind == binaryExpr && e.text == op }

// names returns the variables in e, from left to right.
func (e *expr) names() []*expr {
	if e.kind == nameExpr {
		return []*expr{e}
	}
	var names []*expr
	for _, arg := range e.args {
		names = append(names, arg.names()...)
	}
	return names
}

func (e *expr) isConstant() bool { return e.kind != dotsExpr && len(e.names()) == 0 }

// isVariable reports whether e can be a member of a list such as "n, |s|".
func (e *expr) isVariable() bool {
	return e.kind == nameExpr || e.kind == runExpr || e.kind == barsExpr && e.args[0].kind == nameExpr
}

func (e *expr) smallInt() (int, bool) {
	if e == nil || e.kind != numberExpr {
		return 0, false
	}
	n, err := strconv.ParseInt(e.text, 10, 16)
	return int(n), err == nil
}

func (e *expr) withoutParens() *expr {
	for e.kind == parenExpr && len(e.args) == 1 {
		e = e.args[0]
	}
	return e
}

// A relation is a chain of comparisons. Each place holds a list: 1 <= n, m <= 9.
type relation struct {
	places [][]*expr
	ops    []string
}

func compare(x *expr, op string, y *expr) *relation {
	return &relation{places: [][]*expr{{x}, {y}}, ops: []string{op}}
}

// elision returns the place of the ellipsis in a_1 < ... < a_n, or -1.
func (r *relation) elision() int {
	return slices.IndexFunc(r.places, func(p []*expr) bool { return p[0].kind == dotsExpr })
}

func (r *relation) names() []*expr {
	var names []*expr
	for _, e := range slices.Concat(r.places...) {
		names = append(names, e.names()...)
	}
	return names
}

// subjects returns the variables that a relation is about: those between its
// bounds, or on its variable side.
func (r *relation) subjects() []*expr {
	places := r.places[:len(r.places)-1]
	if len(r.places) > 2 || r.places[0][0].isConstant() {
		places = r.places[1:max(2, len(r.places)-1)]
	}
	var names []*expr
	for _, e := range slices.Concat(places...) {
		if e.isVariable() {
			names = append(names, e.names()[0])
		}
	}
	return names
}

// constant returns the value of a formula that has no names, as nearly as comparing bounds needs.
func (e *expr) constant() (float64, bool) {
	if e.kind == numberExpr {
		x, err := strconv.ParseFloat(e.text, 64)
		return x, err == nil
	}
	var args []float64
	for _, arg := range e.args {
		x, ok := arg.constant()
		if !ok {
			return 0, false
		}
		args = append(args, x)
	}
	switch {
	case e.kind == negateExpr:
		return -args[0], true
	case e.kind == parenExpr && len(args) == 1:
		return args[0], true
	case e.kind != binaryExpr:
		return 0, false
	}
	x, y := args[0], args[1]
	value, ok := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "^": math.Pow(x, y)}[e.text]
	return value, ok
}

// interval returns the ends of {1, 2, ..., n}, or nil.
func (e *expr) interval() (first, last *expr) {
	if e == nil || e.kind != setExpr || len(e.args) < 3 || e.args[len(e.args)-2].kind != dotsExpr {
		return nil, nil
	}
	from, _ := e.args[0].constant()
	for k, arg := range e.args[:len(e.args)-2] {
		if x, ok := arg.constant(); !ok || x != from+float64(k) {
			return nil, nil
		}
	}
	return e.args[0], e.args[len(e.args)-1]
}
