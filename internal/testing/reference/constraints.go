package reference

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/script"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// atom is a single comparison and its condition.
type atom struct {
	test, cond syntax.Expr
	both       syntax.Expr
}

type check struct {
	refs  *syntax.Tuple // of the names that it reads
	holds script.Func
}

func (g *Grammar) addConstraints(decls []syntax.Decl) {
	for _, decl := range decls {
		if c, ok := decl.(*syntax.Check); ok {
			g.checks = append(g.checks, &check{refs: &syntax.Tuple{}})
			g.compileCheck(c, g.checks[len(g.checks)-1])
			continue
		}
		x, cond := decl.(*syntax.Constraint).X, syntax.Expr(nil)
		if guarded, ok := x.(*syntax.Guarded); ok {
			x, cond = guarded.X, guarded.Cond
		}
		for _, test := range split(x) {
			g.addAtom(test, cond)
		}
	}
}

func (g *Grammar) addAtom(test, cond syntax.Expr) {
	g.atoms = append(g.atoms, &atom{test, cond, &syntax.Tuple{Elems: []syntax.Expr{test, cond}}})
}

// requireLets adds `x = x` for each let, which fails where it has no value.
func (g *Grammar) requireLets() {
	for _, definitions := range g.lets {
		for _, let := range definitions {
			g.addAtom(&syntax.Chain{Operands: []syntax.Expr{let.Target, let.Target}, Ops: []syntax.Op{syntax.Eq}}, nil)
		}
	}
}

func isList(x syntax.Expr) bool {
	_, ok := x.(*syntax.List)
	return ok
}

func listed(x syntax.Expr) []syntax.Expr {
	if list, ok := x.(*syntax.List); ok {
		return list.Elems
	}
	return []syntax.Expr{x}
}

// split takes chains, comma lists and `and` apart.
func split(x syntax.Expr) (parts []syntax.Expr) {
	switch x := x.(type) {
	case *syntax.Paren:
		return split(x.X)
	case *syntax.Binary:
		if x.Op == syntax.And {
			return append(split(x.X), split(x.Y)...)
		}
	case *syntax.In:
		for _, left := range listed(x.X) {
			parts = append(parts, &syntax.In{X: left, Set: x.Set})
		}
		return parts
	case *syntax.Chain:
		for k, op := range x.Ops {
			for _, left := range listed(x.Operands[k]) {
				for _, right := range listed(x.Operands[k+1]) {
					parts = append(parts, &syntax.Chain{Operands: []syntax.Expr{left, right}, Ops: []syntax.Op{op}})
				}
			}
		}
		return parts
	}
	return []syntax.Expr{x}
}

// satisfied reports whether a whole derivation meets every constraint.
func (g *Grammar) satisfied(facts *fact) bool {
	all := evaluator{Grammar: g, store: g.storeOf(facts)}
	for _, a := range g.atoms {
		for pass := range all.passes(a.both) {
			for e := range pass.instances(a.both) {
				if !e.holds(a) {
					return false
				}
			}
		}
	}
	for _, c := range g.checks {
		for e := range all.passes(c.refs) {
			if !e.passesCheck(c) {
				return false
			}
		}
	}
	return true
}

func (e evaluator) holds(a *atom) bool {
	if a.cond != nil {
		if v := e.eval(a.cond); !v.isTrue() {
			// The validator comes to such a condition only if a part of it is read after what is absent.
			if v.kind == undefined && e.eval(a.test).kind == absent {
				fail("%w", ErrNoAnswer)
			}
			return v.kind != undefined
		}
	}
	v := e.eval(a.test)
	return v.isTrue() || v.kind == absent || v.kind == missing
}

func (g *Grammar) compileCheck(decl *syntax.Check, c *check) {
	source, errs := script.Parse(decl.Source, decl.SourcePos)
	if errs != nil {
		fail("%w", errs)
	}
	for _, name := range source.Names {
		c.refs.Elems = append(c.refs.Elems, &syntax.Ref{Name: name.Name})
	}
	// The types are known only after all the constraints are read.
	c.holds = func(values []any, _ func() error) (bool, int64, error) {
		types := make([]script.Type, len(values))
		for k, name := range source.Names {
			if v := g.variables[name.Name]; v != nil {
				types[k] = script.Type{Dims: len(v.varies), String: v.isString}
			} else {
				types[k].Dims = len(g.lets[name.Name][0].Target.Subs)
			}
		}
		if c.holds, errs = source.Compile(types); errs != nil {
			return false, 0, errs
		}
		return c.holds(values, nil)
	}
}

func (e evaluator) passesCheck(c *check) bool {
	var values []any
	for _, x := range c.refs.Elems {
		values = append(values, e.export(x.(*syntax.Ref)))
	}
	holds, _, err := c.holds(values, nil)
	if err != nil {
		fail("check: %w", err)
	}
	return holds
}

// export returns the whole of a variable as a check sees it.
func (e evaluator) export(ref *syntax.Ref) any {
	definitions := e.lets[ref.Name]
	if definitions == nil {
		return e.cell(ref.Name).export()
	}
	if len(definitions[0].Target.Subs) == 0 {
		return e.eval(ref).export()
	}
	indexed := slices.IndexFunc(definitions, func(let *syntax.Let) bool { return len(e.shapeOf(let.Target).free) > 0 })
	target, array := definitions[indexed].Target, []any{}
	for line := range e.instances(target) {
		array = append(array, line.eval(target).export())
	}
	return array
}

func (c *cell) export() any {
	if c == nil || !c.present {
		return nil
	}
	if c.value != nil {
		return c.value.export()
	}
	array := []any{}
	for _, sub := range c.order {
		array = append(array, c.children[sub].export())
	}
	return array
}

func (v value) export() any {
	switch v.kind {
	case isNumber:
		return v.number.Num().Int64()
	case isText:
		return v.text
	}
	return nil
}
