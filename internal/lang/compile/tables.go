package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A table is an aggregate with a value for each key. It is fed once, and its call becomes a look-up whose key has
// free indices: sum(w_i by x_i) is the sum over the rows that share x_i, for every i. So what stands around the call
// is an ordinary constraint or let. The key of sorted is the index itself, and that of degree an index of its own.

func isTable(x *syntax.Call) bool { return x.By != nil || roleOf(x) == builtin.Table }

// table translates a call for which isTable holds.
func (c *compiler) table(x *syntax.Call, in env) *expr {
	b := builtin.Named(x.Name)
	switch {
	case x.By != nil && (b.By() == nil || roleOf(x) != builtin.Aggregate):
		c.errorf(x.Pos, "write sum(w_i by x_i), or the same with count, min or max", "this %s takes no by", x.Name)
	case in.free == nil:
		c.errorf(x.Pos, "take one value of it, as in max("+syntax.FormatExpr(x)+")",
			"%s has many values, and only one can stand here", syntax.FormatExpr(x))
	case b == builtin.Degree:
		return c.degree(x, in)
	case len(x.Args) != 1:
		c.errorf(x.Pos, "write "+b.Example, "%s takes one argument", x.Name)
	default:
		return c.keyed(x, b, in)
	}
	return invalid
}

// keyed translates sorted, or an aggregate with by. The indices that `for` leaves free become further keys.
func (c *compiler) keyed(x *syntax.Call, b *builtin.Builtin, in env) *expr {
	before, own := c.errors, &freeSet{outer: in.free, counts: true}
	inner := env{live: in.live, free: own}
	a := &program.Aggregate{Builtin: b, Pos: x.Pos, Text: syntax.FormatExpr(x)}
	term := &program.Term{Args: c.operands(b, x.Args, inner), Cond: c.condition(x.If, inner)}
	keys := keysOf(x)
	for _, key := range keys {
		term.Args = append(term.Args, c.value(key, inner))
	}
	a.Terms, term.Free = []*program.Term{term}, own.indices()
	if c.errors == before {
		c.checkAggregate(x, a, own)
	}
	ranged, left := splitIndices(x, own)
	if c.errors == before && b == builtin.Sorted && len(ranged) != 1 {
		c.errorf(x.Pos, "sort each row by itself: sorted(a_{i,j} for j)", "sorted runs over one index")
	}
	if c.errors > before || slices.Contains(term.Args, invalid) {
		return invalid
	}
	if b == builtin.Sorted {
		left = append(ranged, left...)
	}
	for _, index := range left {
		keys, term.Args = append(keys, index), append(term.Args, c.value(index, inner))
	}

	e := &expr{Op: program.OpLookup, Kind: program.ResultKind(b, term.Args[0]), Aggregate: a}
	switch {
	case x.By != nil:
		a.Builtin = b.By()
	case e.Kind == program.Textual:
		a.Builtin = builtin.SortedStrings
	}
	for _, key := range keys {
		e.Args = append(e.Args, c.value(key, in))
	}
	// A bare index has no range, so the elements of the row go with it.
	if slices.ContainsFunc(keys, c.hasBareIndex) {
		for _, element := range elementsIn(x.Args[0], x.If) {
			e.Args = append(e.Args, c.value(element, in))
		}
	}
	return e
}

// keysOf returns what follows by, with a tuple taken apart.
func keysOf(x *syntax.Call) []syntax.Expr {
	if len(x.By) == 1 {
		if tuple, ok := x.By[0].(*syntax.Tuple); ok {
			return slices.Clone(tuple.Elems)
		}
	}
	return slices.Clone(x.By)
}

// splitIndices returns the indices of a call that it ranges over, and those that `for` leaves free.
func splitIndices(x *syntax.Call, own *freeSet) (ranged, left []syntax.Expr) {
	for _, i := range own.found {
		if x.For == nil || slices.ContainsFunc(x.For, func(ref *syntax.Ref) bool { return ref.Name == i.ref.Name }) {
			ranged = append(ranged, i.ref)
		} else {
			left = append(left, i.ref)
		}
	}
	return ranged, left
}

// hasBareIndex reports whether a free index stands in x outside any subscript.
func (c *compiler) hasBareIndex(x syntax.Expr) (found bool) {
	syntax.Inspect(x, func(n syntax.Node) bool {
		ref, isRef := n.(*syntax.Ref)
		found = found || isRef && c.isFreeIndex(ref)
		return !isRef
	})
	return found
}

// elementsIn lists the subscripted names outside aggregates.
func elementsIn(exprs ...syntax.Expr) (elements []syntax.Expr) {
	for _, x := range exprs {
		syntax.Inspect(x, func(n syntax.Node) bool {
			ref, isRef := n.(*syntax.Ref)
			if isRef && ref.Subs != nil {
				elements = append(elements, ref)
			}
			call, isCall := n.(*syntax.Call)
			return !isRef && (!isCall || !isAggregate(call) || isTable(call))
		})
	}
	return elements
}

func (c *compiler) degree(x *syntax.Call, in env) *expr {
	e := c.aggregate(x, in)
	if e == invalid {
		return invalid
	}
	if isOpen(e.Aggregate) {
		c.errorf(x.Pos, "read each graph in a pass of repeat", "degree cannot depend on an index from outside it")
		return invalid
	}
	f := in.free
	if f.degree == "" {
		ref := &syntax.Ref{At: x.At, Name: program.VertexIndex}
		f.degree, f.found = e.Aggregate.Text, append(f.found, &freeIndex{c.newIndex(program.VertexIndex, nil), ref, true})
	} else if f.degree != e.Aggregate.Text {
		c.errorf(x.Pos, "write one comparison for each", "a comparison speaks of the degrees in one graph")
		return invalid
	}
	if f.counts {
		e.Aggregate.Builtin = builtin.DegreeOfEach
	}
	at := slices.IndexFunc(f.found, func(i *freeIndex) bool { return i.ref.Name == program.VertexIndex })
	e.Op, e.Args = program.OpLookup, []*expr{program.IndexRef(f.found[at].index)}
	return e
}

// degreeOver returns a degree in the expressions whose index is one of these, or nil.
func degreeOver(indices []*index, exprs []*expr) (degree *expr) {
	for _, e := range exprs {
		e.Walk(func(part *expr) {
			if part.Op == program.OpLookup && part.Aggregate.IsGraph() && slices.Contains(indices, part.Args[0].Index) {
				degree = part
			}
		})
	}
	return degree
}

// computeTables returns actions that fill the closed tables among inline, and the folds that are left. Any other
// aggregate is computed for each instance of its reader, but a table serves them all.
func (c *compiler) computeTables(inline []*fold, values map[*index]*expr) (actions []program.Action, rest []*fold) {
	isShared := func(f *fold) bool { return f.IsTable() && !f.open }
	rest = slices.DeleteFunc(slices.Clone(inline), isShared)
	for _, f := range slices.Backward(inline) { // inner ones first
		if isShared(f) {
			lookup := &expr{Op: program.OpLookup, Aggregate: f.Aggregate}
			actions = append(actions, c.compute([]*expr{lookup}, values, append(slices.Clip(rest), f), nil)...)
		}
	}
	return actions, rest
}

// predicate translates x if it is a predicate or the negation of one, and else returns nil.
func (c *compiler) predicate(x syntax.Expr, in env) *expr {
	denied := false
	for not, ok := x.(*syntax.Unary); ok && not.Op == syntax.Not; not, ok = x.(*syntax.Unary) {
		x, denied = syntax.Unparen(not.X), !denied
	}
	call, ok := x.(*syntax.Call)
	switch {
	case !ok || call.By != nil:
		return nil
	case call.Name == builtin.Sorted.Name:
		c.errorf(call.Pos, "for an array in order, write a_i <= a_{i+1}; to sort one, let c_i = sorted(b_i)",
			"sorted is not a condition")
		return invalid
	case !isPredicate(call):
		return nil
	case denied && builtin.Named(call.Name).Not() == nil:
		c.errorf(call.Pos, "not goes before distinct, forest, connected, bipartite or dag", "%s cannot be negated", call.Name)
		return invalid
	}
	e := c.aggregate(call, in)
	if a := e.Aggregate; denied && a != nil {
		a.Builtin, a.Text = a.Builtin.Not(), "not "+a.Text
	}
	return e
}
