package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// roleOf tells min(a_i), which aggregates, from min(a, b), which does not. It is 0 for an unknown name.
func roleOf(x *syntax.Call) builtin.Role {
	if b := builtin.Named(x.Name); b != nil {
		return b.RoleWith(len(x.Args))
	}
	return 0
}

func isPredicate(x *syntax.Call) bool { return roleOf(x) == builtin.Predicate }

// isAggregate reports whether x ranges over rows, as predicates and tables do too.
func isAggregate(x *syntax.Call) bool {
	return roleOf(x) == builtin.Aggregate || isPredicate(x) || isTable(x)
}

func (c *compiler) function(x *syntax.Call, in env) *expr {
	b := builtin.Named(x.Name)
	switch {
	case b == nil:
		c.unknownFunction(x)
	case isTable(x):
		return c.table(x, in)
	case isPredicate(x):
		c.errorf(x.Pos, "give it a line of its own; it may end in a condition: "+x.Name+"(...) if t = 1",
			"%s stands only as a whole constraint", x.Name)
	case isAggregate(x):
		return c.aggregate(x, in)
	case isSpelling(x):
		c.errorf(x.Pos, "give it a line of its own in the grammar",
			"%s gives a type, so it takes no condition and cannot be part of a subtask or another constraint", x.Name)
	case b == builtin.Regex:
		c.errorf(x.Pos, "write "+b.Example, "regex stands only after in")
	case x.For != nil || x.If != nil:
		c.errorf(x.Pos, "only an aggregate takes for and if, as in max(a_i if t_i = 1)", "this %s is not an aggregate", x.Name)
	case b.Arity == 1 && len(x.Args) != 1:
		c.errorf(x.Pos, "write "+b.Example, "%s takes one argument", x.Name)
	case b.Arity != builtin.Many && len(x.Args) != b.Arity:
		c.errorf(x.Pos, "write "+b.Example, "%s takes %d arguments", x.Name, b.Arity)
	default:
		return c.simplified(x.Pos, program.CallOf(b, c.operands(b, x.Args, in)...))
	}
	return invalid
}

// operands translates the arguments of a function, or one row of an aggregate.
func (c *compiler) operands(b *builtin.Builtin, args []syntax.Expr, in env) []*expr {
	translate := c.number
	switch b.Takes {
	case builtin.String:
		translate = c.text
	case builtin.Value:
		translate = c.value
	case builtin.Condition:
		translate = c.condition
	}
	list := make([]*expr, len(args))
	for k, arg := range args {
		list[k] = translate(arg, in)
	}
	return list
}

func (c *compiler) unknownFunction(x *syntax.Call) {
	var names []string
	for _, b := range builtin.All() {
		names = append(names, b.Name)
	}
	hint := "the functions are " + strings.Join(names, ", ")
	switch near := diag.Nearest(x.Name, names); {
	case x.Name == "len" || x.Name == "length":
		hint = "write |s| for the length of a string"
	case x.Name == "unique":
		hint = "write distinct(a_i)"
	case x.Name == "pow":
		hint = "write a^b"
	case c.symbols[x.Name] != nil:
		hint = "for a product, write " + x.Name + "*(...)"
	case near != "":
		hint = fmt.Sprintf("did you mean %s?", near)
	}
	c.errorf(x.Pos, hint, "unknown function %s", x.Name)
}

// aggregate translates a call for which isAggregate holds. A total is marked by
// having the file's scope already.
func (c *compiler) aggregate(x *syntax.Call, in env) *expr {
	a := &program.Aggregate{Builtin: builtin.Named(x.Name), Pos: x.Pos, Text: syntax.FormatExpr(x)}
	before := c.errors
	rows := c.aggregateRows(x, a, in)
	if rows == nil {
		return invalid
	}
	own := &freeSet{outer: in.free, counts: a.Builtin != builtin.Min && a.Builtin != builtin.Max}
	for _, ref := range x.For {
		own.only = append(own.only, ref.Name)
	}
	inner := env{live: in.live, free: own}
	for _, row := range rows {
		term := &program.Term{Args: c.operands(a.Builtin, row, inner)}
		term.Cond = c.condition(x.If, inner)
		for _, i := range freeIndices(termExprs(term)...) {
			if slices.Contains(own.indices(), i) {
				term.Free = append(term.Free, i)
			} else if !slices.Contains(a.Outer, i) {
				a.Outer = append(a.Outer, i)
			}
		}
		a.Terms = append(a.Terms, term)
	}
	if c.errors == before {
		c.checkAggregate(x, a, own)
	}
	if c.errors > before {
		return invalid
	}
	if a.Builtin == builtin.Total {
		a.Builtin, a.Scope = builtin.Sum, c.fileScope()
	}
	var values []*expr
	for _, term := range a.Terms {
		values = append(values, term.Args...)
	}
	return &expr{Op: program.OpAggregate, Kind: program.ResultKind(a.Builtin, values...), Aggregate: a}
}

// aggregateRows sets the range of a, and returns the arguments of each of its terms.
func (c *compiler) aggregateRows(x *syntax.Call, a *program.Aggregate, in env) [][]syntax.Expr {
	args, width, usage := x.Args, a.Builtin.Arity, a.Builtin.Example
	anyWidth := width == builtin.Many && a.IsPredicate()
	if anyWidth {
		width = len(args)
	} else if width == builtin.Many {
		width = 1
	}
	if a.Builtin.Has(builtin.TakesRange) {
		r, ok := args[0].(*syntax.Range)
		if !ok {
			c.errorf(args[0].Position(), "write "+usage, "%s takes a range first", x.Name)
			return nil
		}
		a.From, a.To, args = c.number(r.From, in), c.number(r.To, in), args[1:]
	}
	pool, isPool := poolOf(args)
	if !isPool {
		if len(args) != width {
			c.errorf(x.Pos, "write "+usage+"; braces pool several values into one list: {a_i, b_i}", "%s has the wrong number of arguments", x.Name)
			return nil
		}
		return [][]syntax.Expr{args}
	}
	var rows [][]syntax.Expr
	for k, elem := range pool.Elems {
		row := []syntax.Expr{elem}
		if tuple, ok := elem.(*syntax.Tuple); ok {
			row = tuple.Elems
		}
		if k == 0 && anyWidth {
			width = len(row)
		}
		if len(row) != width {
			c.errorf(elem.Position(), "write "+usage, "each member of this list must have %s", plural(width, "value"))
			return nil
		}
		rows = append(rows, row)
	}
	return rows
}

func poolOf(args []syntax.Expr) (*syntax.Braces, bool) {
	if len(args) != 1 {
		return nil, false
	}
	switch x := args[0].(type) {
	case *syntax.Braces:
		return x, true
	case *syntax.Tuple:
		return &syntax.Braces{Elems: []syntax.Expr{x}}, true
	}
	return nil, false
}

func (c *compiler) checkAggregate(x *syntax.Call, a *program.Aggregate, own *freeSet) {
	c.checkFree(own, a.Text)
	for _, ref := range x.For {
		if !slices.ContainsFunc(own.found, func(i *freeIndex) bool { return i.ref.Name == ref.Name }) {
			c.errorf(ref.Pos, "for names a one-letter subscript that is no variable: sum(a_{i,j} for j)", "%s is not a free index of this aggregate", ref.Name)
			return
		}
	}
	_, isPool := x.Args[len(x.Args)-1].(*syntax.Braces)
	switch {
	case a.Builtin == builtin.Total:
		if a.Outer != nil || isOpen(a) {
			c.errorf(x.Pos, "use sum for a part of the file", "total ranges over the whole file, so it cannot depend on an index")
		}
	case own.found == nil && !isPool:
		c.errorf(x.Pos, c.hintNoIndex(x, a), "%s has no free index to range over", a.Text)
	}
	for _, term := range a.Terms {
		for k, arg := range term.Args {
			if arg.Kind.IsNumber() != a.Terms[0].Args[k].Kind.IsNumber() {
				c.errorf(x.Pos, "write one constraint for the numbers and one for the strings", "this list mixes numbers and strings")
			}
		}
	}
}

func (c *compiler) hintNoIndex(x *syntax.Call, a *program.Aggregate) string {
	inside := strings.TrimSuffix(strings.TrimPrefix(a.Text, x.Name+"("), ")")
	switch {
	case isOpen(a):
		return "a loop's index keeps its value here; range over another letter"
	case a.Builtin == builtin.Sum:
		return "for the sum over all test cases, write total(" + inside + ")"
	case a.Builtin == builtin.Distinct && len(x.Args) > 1:
		return "to compare these values with each other, write distinct({" + inside + "})"
	}
	return "subscript the variables with the index of their loop, as in a_i, both here and in the rule"
}

func termExprs(t *program.Term) []*expr { return append([]*expr{t.Cond}, t.Args...) }

// walkAll is Expr.Walk, but enters aggregates too.
func walkAll(e *expr, visit func(*expr)) {
	e.Walk(func(part *expr) {
		visit(part)
		if a := part.Aggregate; a != nil {
			for _, inner := range aggregateExprs(a) {
				walkAll(inner, visit)
			}
		}
	})
}

func aggregateExprs(a *program.Aggregate) []*expr {
	list := []*expr{a.From, a.To}
	for _, term := range a.Terms {
		list = append(list, termExprs(term)...)
	}
	return list
}

// freeIndices lists the indices of no loop that the expressions leave free.
func freeIndices(exprs ...*expr) []*index {
	var list []*index
	add := func(found ...*index) {
		for _, i := range found {
			if i.Scope == nil && !slices.Contains(list, i) {
				list = append(list, i)
			}
		}
	}
	for _, e := range exprs {
		e.Walk(func(part *expr) {
			if a := part.Aggregate; a != nil {
				add(a.Outer...)
				add(freeIndices(a.From, a.To)...)
			} else if part.Index != nil {
				add(part.Index)
			}
		})
	}
	return list
}

// isOpen reports whether the aggregate depends on an index from outside it.
func isOpen(a *program.Aggregate) bool {
	open := a.Outer != nil || freeIndices(a.From, a.To) != nil
	for _, e := range aggregateExprs(a) {
		walkAll(e, func(part *expr) { open = open || part.Index != nil && part.Index.Scope != nil })
	}
	return open
}
