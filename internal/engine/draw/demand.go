package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Look-ahead cannot see the right side of b_i = sum(a_{i,j} for j), which the machine computes only once b_i is read.
// So a dummy is read first, to learn the value that the equality demands.

// A demand is such an equality, solved for the value of a step.
type demand struct {
	// before are the actions between the value and the equality, checks aside.
	before  []func(*machine.State) bool
	applies func(*machine.State) (bool, machine.Status) // nil if it always does
	value   number
}

// demandOf returns the first demand among the actions that nodes start with, or nil. They follow the Read of s.
func (pl *plan) demandOf(s *bounds.Site, nodes program.Block) *demand {
	if !pl.version.repairs || s.Kind != bounds.Number || s.Read.Literal != nil {
		return nil
	}
	var before []program.Action
	for _, n := range nodes {
		switch n := n.(type) {
		case *program.Check:
			solution := solvedFor(s.Var, n.Test)
			if solution == nil || reads(solution, s.Var) || reads(n.Cond, s.Var) {
				continue
			}
			d := &demand{value: pl.code.Number(solution)}
			if n.Cond != nil {
				d.applies = pl.code.Bool(n.Cond)
			}
			for _, action := range before {
				d.before = append(d.before, pl.code.Action(action))
			}
			return d
		case *program.Assign:
			return nil // the let may carry the dummy into the equality
		case program.Action:
			before = append(before, n)
		default:
			return nil
		}
	}
	return nil
}

// solvedFor returns what an equality with an aggregate makes of the latest value of v, or nil.
func solvedFor(v *program.Var, test *program.Expr) *program.Expr {
	if test.Op != program.OpEq || !test.Args[0].Kind.IsNumber() || !test.Has(func(e *program.Expr) bool { return e.Aggregate != nil }) {
		return nil
	}
	difference := program.Difference(test.Args[0], test.Args[1])
	for _, part := range difference.Parts {
		if part.X.Var == v && part.X.IsLatest() {
			if solution, ok := difference.Solve(part.X); ok {
				return solution
			}
		}
	}
	return nil
}

// reads reports whether e reads v, in an aggregate too. The dummy would then choose among several valid values.
func reads(e *program.Expr, v *program.Var) bool {
	inside := func(e *program.Expr) bool { return reads(e, v) }
	return e.Has(func(part *program.Expr) bool {
		a := part.Aggregate
		return part.Op == program.OpRef && part.Var == v || a != nil && (inside(a.From) || inside(a.To) ||
			slices.ContainsFunc(a.Terms, func(t *program.Term) bool { return inside(t.Cond) || slices.ContainsFunc(t.Args, inside) }))
	})
}

// evaluate leaves the state for the caller to undo.
func (d *demand) evaluate(state *machine.State, read *program.Read) (v num.Num, ok bool) {
	ok = state.BindNumber(read, v)
	for _, action := range d.before {
		ok = ok && action(state)
	}
	if ok && d.applies != nil {
		applies, status := d.applies(state)
		ok = applies && status == machine.OK
	}
	if !ok {
		return v, false
	}
	v, status := d.value(state)
	return v, status == machine.OK
}

// meetDemand offers the value that a step's equality demands, unless look-ahead or a table knows one.
func (r *run) meetDemand(st *step, accept func(num.Num) bool) bool {
	s := st.site
	if x := r.box.Range(s.Q); x.IsPoint() || !x.IsFinite() || r.isSupplied(s) {
		return false
	}
	u := r.begin()
	v, ok := st.demand.evaluate(r.state, s.Read)
	r.undo(&u)
	v = v.Mul(s.Scale)
	if d := r.domainOf(s); ok && !d.isEmpty() && d.at(d.rank(v)).Equal(v) && r.offer(s, v, accept) {
		return r.end(&u, true)
	}
	r.undo(&u)
	return r.end(&u, false)
}
