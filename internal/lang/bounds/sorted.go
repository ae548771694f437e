package bounds

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Sorted is what the constraints say of the places of a sorted list. In its terms, the list's site stands for the
// value that comes to the index of the loop, and Previous for the one before.
type Sorted struct {
	Previous Quantity
	// Each are those of All that do not read Previous.
	Each, All []*Term
}

// sortedLet returns the array that a let defines as all of a, a sorted list of numbers, or nil.
func sortedLet(p *program.Program, a *program.Aggregate) *program.Var {
	for _, let := range p.Lets {
		if c := let.Cases[0]; len(let.Cases) == 1 && c.Cond == nil && c.Value.Aggregate == a && a.Builtin == builtin.Sorted &&
			let.Var.Dims == 1 && a.Keys() == 1 && a.Terms[0].Cond == nil {
			return let.Var
		}
	}
	return nil
}

// sortedSteps states of a list what the constraints say of its sorted form, as far as that holds in any order: a
// condition on each element, and room for a least step between neighbours.
func (l limiter) sortedSteps(a *program.Aggregate) {
	t, let := l.tally, sortedLet(l.program, a)
	if let == nil || len(t.Feeds) > 1 || t.Feeds[0].Args[0].Site == nil {
		return
	}
	s, term := t.Feeds[0].Args[0].Site, a.Terms[0]
	for _, atom := range l.program.Atoms {
		if len(atom.Free) != 1 || atom.Cond != nil || atom.Scope != a.Scope || atom.Test.Has(isOpen) {
			continue
		}
		i := program.IndexRef(atom.Free[0])
		element := &program.Expr{Op: program.OpRef, Var: let, Args: []*program.Expr{i}}
		each := atom.Test.Rewrite(func(part *program.Expr) *program.Expr {
			if part.Equal(element) {
				return term.Args[0]
			}
			return part
		})
		if !each.Equal(atom.Test) && !each.Has(i.Equal) {
			l.atom(&program.Atom{Pos: atom.Pos, Text: atom.Text, Scope: atom.Scope, Free: term.Free, Test: each})
		}
		if step := leastStep(atom.Test, let, i); step != nil {
			gap := scaled(l.in(t.Home).node(step), s.Scale)
			if atom.Test.Op == program.OpLt {
				gap = apply(opAdd, apply(opFloor, gap), integer(1))
			}
			rise, room := apply(opMul, apply(opSub, leaf(t.Total), integer(1)), gap), apply(opSub, hull(opHull, s.Q), hull(opHull, s.Q))
			l.relate(t.Home, implies(apply(opAtMost, integer(2), leaf(t.Total)), apply(opAtMost, rise, room)), &Source{atom.Pos, atom.Text})
		}
	}
}

// leastStep returns d if test is c_i + d <= c_{i+1} or the same with <, and else nil.
func leastStep(test *program.Expr, c *program.Var, i *program.Expr) *program.Expr {
	if test.Op != program.OpLe && test.Op != program.OpLt {
		return nil
	}
	d := program.Difference(test.Args[0], test.Args[1])
	at := map[num.Num]*program.Expr{}
	d.Parts = slices.DeleteFunc(d.Parts, func(m program.Multiple) bool {
		isEnd := m.X.Var == c && at[m.Factor] == nil && m.Factor.Abs() == one && len(program.Difference(m.X.Args[0], i).Parts) == 0
		if isEnd {
			at[m.Factor] = m.X.Args[0]
		}
		return isEnd
	})
	if len(at) < 2 || d.Expr().Has(i.Equal) || !program.Same(at[one.Neg()], program.Apply(program.OpAdd, at[one], program.Int(1))) {
		return nil
	}
	return d.Expr()
}

// sortedPlaces finds the atoms that read one place of a sorted list, or two neighbours.
func (l limiter) sortedPlaces(a *program.Aggregate) {
	t, f, let := l.tally, l.tally.Feeds[0], sortedLet(l.program, a)
	s := f.Args[0].Site
	if a.Builtin != builtin.Sorted || a.Keys() != 1 || len(t.Feeds) > 1 || f.cond != nil || s == nil || !f.Args[1].Index {
		return
	}
	isPlace := func(e *program.Expr) bool {
		return e.Op == program.OpLookup && e.Aggregate == a || let != nil && e.Op == program.OpRef && e.Var == let
	}
	sorted := &Sorted{Previous: l.quantity(f.Region, everything)}
	// stand returns the value of the row for which a quantity stands.
	stand := func(q Quantity) *program.Expr {
		index := &program.Index{ID: -1, Name: "place"}
		l.indices[index] = q
		e := program.IndexRef(index)
		if s.Scale != one {
			return program.Apply(program.OpDiv, e, program.Number(s.Scale))
		}
		return program.Apply(program.OpAdd, e, program.Int(f.Args[0].Offset))
	}
	stands := map[num.Num]*program.Expr{{}: stand(s.Q), one: stand(sorted.Previous)}
	for _, atom := range l.program.Atoms {
		whole := operands(atom.Test, atom.Cond)
		var top *program.Expr
		whole.Walk(func(e *program.Expr) {
			if isPlace(e) && (top == nil || program.Difference(e.Args[0], top).Constant.Sign() > 0) {
				top = e.Args[0]
			}
		})
		if top == nil || atom.Test.Op == program.OpAggregate || !f.Region.Scope.Within(atom.Scope) {
			continue
		}
		solution, pins := unify([]*program.Expr{top}, f.inner, atom.Free)
		near, isPair := len(solution) == len(atom.Free), false
		whole = whole.Rewrite(func(e *program.Expr) *program.Expr {
			if !isPlace(e) {
				return e
			}
			back := program.Difference(top, e.Args[0])
			near, isPair = near && len(back.Parts) == 0 && stands[back.Constant] != nil, isPair || back.Constant == one
			return cmp.Or(stands[back.Constant], e)
		}).Substitute(solution)
		if !near {
			continue
		}
		in := instance{translator: &translator{builder: l.builder, region: f.Region, looksUp: true}, pins: pins}
		if atom.Cond != nil {
			in.cond = whole.Args[1]
		}
		test := l.term(implies(in.guard(), in.node(whole.Args[0])))
		if t.Sorted, sorted.All = sorted, append(sorted.All, test); !isPair {
			sorted.Each = append(sorted.Each, test)
		}
	}
}
