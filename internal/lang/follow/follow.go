// Package follow finds the bytes that can start, and that can follow, each node
// of a layout. It knows nothing of the constraints, so its sets may be too wide.
package follow

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Sets are those of one program.
type Sets struct {
	gap           Set
	first, follow map[*program.Rule]Set
	after         map[program.Node]Set
	changed       bool
}

// AfterText returns the sets that apply just after something has been read on
// the line. A gap is then a space, unless the line ends.
func AfterText(p *program.Program) *Sets { return solve(p, Bytes(" \n").Or(Set{End: true})) }

// Anywhere returns the sets that apply at any point. They hold both a gap's
// space and what comes after it.
func Anywhere(p *program.Program) *Sets { return solve(p, Bytes(" ").Or(Set{Empty: true})) }

func solve(p *program.Program, gap Set) *Sets {
	s := &Sets{gap: gap, first: map[*program.Rule]Set{}, follow: map[*program.Rule]Set{}, after: map[program.Node]Set{}, changed: true}
	for s.changed {
		s.changed = false
		s.visit(p.Body, Bytes("\n").Or(Set{End: true}))
		for _, r := range p.Rules {
			s.widen(s.first, r, s.First(r.Body))
			s.visit(r.Body, s.follow[r])
		}
	}
	return s
}

// After returns what can follow a Read, a Loop or a Choice.
func (s *Sets) After(n program.Node) Set { return s.after[n] }

func (s *Sets) widen(of map[*program.Rule]Set, r *program.Rule, more Set) {
	if wider := of[r].Or(more); wider != of[r] {
		of[r], s.changed = wider, true
	}
}

// visit goes through b backwards, given what can follow it.
func (s *Sets) visit(b program.Block, next Set) {
	for _, n := range slices.Backward(b) {
		switch n := n.(type) {
		case *program.Read:
			s.after[n] = next
		case *program.Call:
			s.widen(s.follow, n.Rule, next)
		case *program.Loop:
			s.after[n] = next
			s.visitLoop(n, next)
		case *program.If:
			s.visit(n.Then, next)
			s.visit(n.Else, next)
		case *program.Choice:
			s.after[n] = next
			for _, alt := range n.Alts {
				s.visit(alt.Body, next)
			}
		}
		next = s.ofNode(n).Then(next)
	}
}

func firstIndex(l *program.Loop) *program.Expr {
	if l.Open {
		return program.Int(1)
	}
	return l.From
}

// baseCase returns the If that makes up a loop's body, if it tells the pass with
// the lowest index from the others.
func baseCase(l *program.Loop) *program.If {
	var base *program.If
	for _, n := range l.Body {
		if _, isAction := n.(program.Action); isAction {
			continue
		}
		test, ok := n.(*program.If)
		if !ok || base != nil || test.Cond.Op != program.OpEq || test.Cond.Args[0].Index != l.Index || !program.Same(test.Cond.Args[1], firstIndex(l)) {
			return nil
		}
		base = test
	}
	return base
}

// Again returns how a pass of l other than the first can start, with what stands before it.
func (s *Sets) Again(l *program.Loop) Set {
	body := l.Body
	if base := baseCase(l); base != nil && !l.Down {
		body = base.Else
	}
	return s.First(l.Between).Then(s.First(body))
}

func (s *Sets) visitLoop(l *program.Loop, next Set) {
	more := next
	if l.To == nil || !program.Same(firstIndex(l), l.To) {
		more = s.Again(l).solid().Or(next)
	}
	base := baseCase(l)
	if base == nil || !l.Down {
		s.visit(l.Body, more)
		return
	}
	s.visit(base.Then, next)
	s.visit(base.Else, more)
}

// First returns how b can start.
func (s *Sets) First(b program.Block) Set {
	first := Set{Empty: true}
	for _, n := range b {
		if first = first.Then(s.ofNode(n)); !first.Empty {
			break
		}
	}
	return first
}

func (s *Sets) ofNode(n program.Node) Set {
	var first Set
	switch n := n.(type) {
	case *program.Text:
		return ofText(n.Value)
	case *program.Gap:
		return s.gap
	case *program.Read:
		return OfRead(n)
	case *program.Call:
		return s.first[n.Rule]
	case *program.If:
		return s.First(n.Then).Or(s.First(n.Else))
	case *program.Choice:
		for _, alt := range n.Alts {
			first = first.Or(s.First(alt.Body))
		}
	case *program.Loop:
		if base := baseCase(n); base != nil && !n.Down {
			first = s.First(base.Then)
		} else {
			first = s.First(n.Body)
		}
		if first.Empty {
			first = first.Or(s.Again(n))
		}
		first.Empty = first.Empty || !runs(n)
	case program.Action:
		first.Empty = true
	}
	return first
}

// runs reports whether l is sure to have a pass.
func runs(l *program.Loop) bool {
	if l.Open {
		return l.From.Op == program.OpNumber && l.From.Num.Sign() > 0
	}
	d := program.Difference(l.To, l.From)
	return len(d.Parts) == 0 && d.Constant.Sign() >= 0
}
