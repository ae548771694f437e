package repair

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Plan says which values of a program's inputs can move, and which atoms that can mend. It is immutable.
type Plan struct {
	program *program.Program
	moves   []bool            // by Var.ID
	ranges  []bounds.Interval // the same
	mends   []bool            // by Atom.ID
	// The sheet needs only the lets and aggregates that those atoms read.
	lets, aggregates []bool
}

// PlanOf returns the plan of p.
func PlanOf(p *program.Program) *Plan { return program.Derived(p, newPlan) }

// Mends reports whether a draft may break atom, which is nil for a let.
func (pl *Plan) Mends(atom *program.Atom) bool { return atom != nil && pl.mends[atom.ID] }

// Ignores reports whether there is a constraint at pos, and it mends no part of that.
func (pl *Plan) Ignores(pos diag.Pos) (ignores bool) {
	for _, atom := range pl.program.Atoms {
		if atom.Pos == pos {
			if ignores = true; pl.Mends(atom) {
				return false
			}
		}
	}
	return ignores
}

// IsEmpty reports whether it mends nothing.
func (pl *Plan) IsEmpty() bool { return !slices.Contains(pl.mends, true) }

func newPlan(p *program.Program) *Plan {
	pl := &Plan{
		program: p, moves: make([]bool, len(p.Vars)), ranges: make([]bounds.Interval, len(p.Vars)),
		mends: make([]bool, len(p.Atoms)), lets: make([]bool, len(p.Vars)), aggregates: make([]bool, len(p.Aggregates)),
	}
	for _, r := range bounds.Ranges(p) {
		pl.ranges[r.Site.Var.ID] = r.Interval
	}
	for _, v := range p.Vars {
		pl.moves[v.ID] = v.Let == nil && (v.Type != program.String && bounds.Of(p).Sizes[v.ID] == 0 ||
			v.Words != nil || v.Pattern != nil && len(v.Pattern.Classes) == 1)
	}
	p.Walk(func(n program.Node) { pl.freeze(steering(n)...) })
	for _, atom := range p.Atoms {
		pl.mends[atom.ID] = true
		walkBehind(func(e *program.Expr, _ bool) { pl.mends[atom.ID] = pl.mends[atom.ID] && isKnown(e) }, atom.Cond, atom.Test)
		if !pl.mends[atom.ID] {
			pl.freeze(atom.Cond, atom.Test)
		}
	}
	for _, atom := range p.Atoms {
		moves := false
		walkBehind(func(e *program.Expr, valued bool) { moves = moves || valued && pl.moves[e.Var.ID] }, atom.Cond, atom.Test)
		if pl.mends[atom.ID] = pl.mends[atom.ID] && moves; pl.mends[atom.ID] {
			walkBehind(pl.need, atom.Cond, atom.Test)
		}
	}
	// The extent of a column is an aggregate that only the schedule mentions.
	p.Walk(func(n program.Node) {
		if sweep, ok := n.(*program.Sweep); ok {
			walkBehind(pl.need, sweep.From, sweep.To)
		} else if check, ok := n.(*program.Check); ok && pl.Mends(check.Atom) {
			walkBehind(pl.need, check.Cond)
		}
	})
	return pl
}

// steering lists the expressions of n that shape the input or the sheet.
func steering(n program.Node) []*program.Expr {
	switch n := n.(type) {
	case *program.Loop:
		return []*program.Expr{n.From, n.To}
	case *program.If:
		return []*program.Expr{n.Cond}
	case *program.Call:
		return n.Args
	case *program.Read:
		return append(slices.Clip(n.Subs), &program.Expr{Pattern: n.Var.Pattern})
	case *program.Sweep:
		return []*program.Expr{n.From, n.To}
	case *program.Start:
		return []*program.Expr{n.Cond, n.From, n.To}
	}
	return nil
}

func (pl *Plan) freeze(exprs ...*program.Expr) {
	walkBehind(func(e *program.Expr, valued bool) {
		if valued {
			pl.moves[e.Var.ID] = false
		}
	}, exprs...)
}

func (pl *Plan) need(e *program.Expr, _ bool) {
	if e.Aggregate != nil {
		pl.aggregates[e.Aggregate.ID] = true
	} else if e.Var != nil {
		pl.lets[e.Var.ID] = true
	}
}

// knownPredicates are those that their traits say all about.
var knownPredicates = []*builtin.Builtin{
	builtin.Distinct, builtin.Permutation, builtin.Tree, builtin.Forest, builtin.Connected,
	builtin.Bipartite, builtin.Simple, builtin.SimpleDirected, builtin.DAG,
}

// isKnown reports whether a sheet can evaluate the top of e.
func isKnown(e *program.Expr) bool {
	if a := e.Aggregate; a != nil {
		return e.Op == program.OpAggregate && (a.Builtin.OfNumbers != nil || slices.Contains(knownPredicates, a.Builtin))
	}
	return e.Op <= program.OpIn
}

// walkBehind visits each part of the expressions, and of the lets and aggregates that they read. A part is valued if
// it reads a variable, and more of it than the length of a string that has a pattern.
func walkBehind(visit func(e *program.Expr, valued bool), exprs ...*program.Expr) {
	seen, measured := map[*program.Let]bool{}, map[*program.Expr]bool{}
	var walk func(...*program.Expr)
	part := func(e *program.Expr) {
		if e.Op == program.OpLen && e.Args[0].Var != nil && e.Args[0].Var.Pattern != nil {
			measured[e.Args[0]] = true
		}
		visit(e, e.Op == program.OpRef && !measured[e])
		delete(measured, e)
		switch {
		case e.Script != nil:
			for _, v := range e.Script.Vars {
				walk(&program.Expr{Op: program.OpRef, Var: v})
			}
		case e.Aggregate != nil:
			walk(e.Aggregate.From, e.Aggregate.To)
			for _, t := range e.Aggregate.Terms {
				walk(append(slices.Clip(t.Args), t.Cond)...)
			}
		case e.Op == program.OpRef && e.Var.Let != nil && !seen[e.Var.Let]:
			seen[e.Var.Let] = true
			for _, c := range e.Var.Let.Cases {
				walk(c.Cond, c.Value)
			}
		}
	}
	walk = func(exprs ...*program.Expr) {
		for _, e := range exprs {
			e.Walk(part)
		}
	}
	walk(exprs...)
}
