package edit

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// An action is one of the program's, as repair runs it.
type action struct {
	node program.Action
	// run does an action that repair does not look into.
	run func(*machine.State) bool

	// Of a Check:
	cond, test condition
	difference *sum   // the left side of a comparison of numbers, less the right
	refs       []term // the numbers that the test names
	// isOrder is set if it compares two neighbours in a list.
	isOrder, onAggregate bool

	// from and to are those of a Sweep, or of the range that a predicate starts with.
	from, to integer
	body     []*action
}

// newAction returns nil for what repair could do nothing about.
func (m *model) newAction(node program.Action) *action {
	a := &action{node: node}
	switch n := node.(type) {
	case *program.Revisit:
		return nil
	case *program.Check:
		if n.Test.Op == program.OpScript {
			return nil
		}
		if m.compileCheck(a, n); isRange(n) {
			return nil // each value is brought into its range as it is read
		}
	case *program.Sweep:
		a.from, a.to = m.code.Int(n.From), m.code.Int(n.To)
		for _, inner := range n.Body {
			if compiled := m.newAction(inner); compiled != nil {
				a.body = append(a.body, compiled)
			}
		}
		if a.body == nil {
			return nil
		}
	case *program.Start:
		if n.Cond != nil {
			a.cond = m.code.Bool(n.Cond)
		}
		if n.From != nil {
			a.from, a.to = m.code.Int(n.From), m.code.Int(n.To)
		}
		if !n.Aggregate.IsPredicate() {
			a.run = m.code.Action(n)
		}
	case *program.Feed:
		if n.Aggregate.IsPredicate() {
			return nil // its rows are mended together
		}
		a.run = m.code.Action(n)
	default:
		a.run = m.code.Action(n)
	}
	return a
}

// isRange reports whether a check puts a constant bound on all the values of a variable.
func isRange(n *program.Check) bool {
	test := n.Atom.Test
	if n.Atom.Cond != nil || !test.Op.IsBound() || !test.Args[0].Kind.IsNumber() {
		return false
	}
	parts := program.Difference(test.Args[0], test.Args[1]).Parts
	if len(parts) != 1 || variable(parts[0].X) == nil {
		return false
	}
	subs := parts[0].X.Args
	return len(subs) == len(n.Atom.Free) && !slices.ContainsFunc(subs, func(sub *program.Expr) bool {
		return sub.Op != program.OpIndex
	})
}

func (m *model) compileCheck(a *action, n *program.Check) {
	test := n.Test
	if n.Cond != nil {
		a.cond = m.code.Bool(n.Cond)
	}
	if test.Op == program.OpAggregate && test.Aggregate.Builtin.Is(builtin.Predicate) {
		return
	}
	a.test, a.isOrder = m.code.Bool(test), orderOf(n.Atom).sign != 0
	a.onAggregate = test.Has(func(e *program.Expr) bool { return e.Aggregate != nil })
	if test.Op.IsComparison() && test.Args[0].Kind.IsNumber() {
		a.difference = m.newSum(program.Apply(program.OpSub, test.Args[0], test.Args[1]))
	}
	test.Walk(func(e *program.Expr) {
		known := func(t term) bool { return t.X.Equal(e) }
		if variable(e) != nil && e.Kind.IsNumber() && e.IsLatest() && !slices.ContainsFunc(a.refs, known) {
			a.refs = append(a.refs, m.newTerm(program.Multiple{X: e}))
		}
	})
}
