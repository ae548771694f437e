package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/regexgen"
)

// Size says in which ways a variable decides how long an input is. It is 0 for none.
type Size uint8

// The ways. A string has them if its length or a character is used so.
const (
	// Counts means that it fixes the passes of a loop, the length of a string or the end of a predicate's range.
	Counts Size = 1 << iota
	// Steers means any other say in those, such as a limit on a length, a rule's counter, or being equal to a size.
	Steers
)

// markSizes fills Sizes, marks the sites and tallies that are sizes, and finds what is multiplied by what.
func (b *builder) markSizes() {
	b.Sizes = make([]Size, len(b.program.Vars))
	b.program.Walk(func(n program.Node) {
		switch n := n.(type) {
		case *program.Loop:
			b.markSize(countsIf(!n.Open), n.From, n.To)
		case *program.Call:
			b.markSize(Steers, n.Args...)
		case *program.Start:
			b.markSize(Steers, n.From)
			b.markSize(Counts, n.To)
		case *program.Read:
			b.markSize(countsIf(n.Var.FixedLength() != nil), &program.Expr{Op: program.OpMatches, Pattern: n.Var.Pattern})
		}
	})
	for _, atom := range b.program.Atoms {
		if test := atom.Test; test.Op == program.OpEq {
			for i, side := range test.Args {
				if side.Op == program.OpRef && b.isSize(test.Args[1-i]) {
					b.markSize(Steers, side)
				}
			}
		}
	}
	if b.edition != First {
		b.markBounding()
	}
	for _, t := range b.Tallies {
		t.IsSize = t.Kind == Printed || b.isSize(&program.Expr{Op: program.OpAggregate, Aggregate: t.Aggregate})
	}
	for _, r := range b.regions {
		for _, rel := range r.relations {
			b.markRivals(rel)
		}
	}
}

// markBounding marks a number that is the upper bound of values in a loop after it, as n is in 1 <= l_i <= r_i <= n.
func (b *builder) markBounding() {
	for _, atom := range b.program.Atoms {
		test := atom.Test
		if test.Op != program.OpLe && test.Op != program.OpLt || test.Has(func(e *program.Expr) bool { return e.Aggregate != nil }) {
			continue
		}
		for _, part := range program.Difference(test.Args[0], test.Args[1]).Parts {
			v := part.X.Var
			if part.X.Op != program.OpRef || part.Factor.Sign() >= 0 || v.Dims > 0 || v.Let != nil || v.Type != program.Integer {
				continue
			}
			isInner := func(e *program.Expr) bool {
				return e.Op == program.OpRef && e.Var.Let == nil && (e.Var.Dims > 0 || e.Var.Scope != v.Scope) && e.Var.Scope.Within(v.Scope)
			}
			if test.Args[0].Has(isInner) {
				b.markSize(Steers, part.X)
			}
		}
	}
}

func countsIf(fixed bool) Size {
	if fixed {
		return Counts
	}
	return Steers
}

// markSize marks the variables in exprs, and those from which their lets are computed.
func (b *builder) markSize(way Size, exprs ...*program.Expr) {
	operands(exprs...).Walk(func(e *program.Expr) {
		v := e.Var
		if e.Op != program.OpRef || b.Sizes[v.ID]&way != 0 {
			return
		}
		if b.Sizes[v.ID] |= way; v.Type != program.Integer {
			return
		}
		for _, s := range b.sitesOf[v] {
			s.IsSize = true
		}
		if plain := v.Definition(); plain != nil {
			b.markSize(way, plain)
		} else if v.Let != nil {
			for _, c := range v.Let.Cases {
				b.markSize(Steers, c.Value)
			}
		}
	})
}

// isSize reports whether e is a size, or a sum of something that holds one.
func (b *builder) isSize(e *program.Expr) bool {
	switch {
	case e.Op == program.OpAggregate:
		holdsSize := func(t *program.Term) bool { return t.Args[0].Has(b.isSize) }
		return e.Aggregate.Builtin == builtin.Sum && slices.ContainsFunc(e.Aggregate.Terms, holdsSize)
	case e.Op == program.OpRef && e.Var.Type == program.Integer:
		return slices.ContainsFunc(b.sitesOf[e.Var], func(s *Site) bool { return s.IsSize })
	}
	return e.Op == program.OpLen
}

func (b *builder) markRivals(rel *relation) {
	var sites []*Site
	for _, n := range rel.nodes {
		if n.op != opMul {
			continue
		}
		for _, operand := range []node{rel.nodes[n.a], rel.nodes[n.b]} {
			if s := b.quantities[operand.q].site; operand.op == opQuantity && s != nil && s.Read != nil {
				sites = append(sites, s)
			}
		}
	}
	for _, s := range sites {
		for _, other := range sites {
			if other.At > s.At && other.Region == s.Region && other.IsSize == s.IsSize && !slices.Contains(s.Rivals, other) {
				s.Rivals = append(s.Rivals, other)
			}
		}
	}
}

// isEndless reports whether s is the count of a `*` or `+`, or the length of a nameless string with no longest.
// The sampler limits it when its turn comes. Before that, only the limit on bytes would.
func (s *Site) isEndless() bool {
	if s.Kind != Length || s.Var.Name != "" {
		return slices.ContainsFunc(s.Region.Loops, func(l *Loop) bool { return l.Open == s && l.Source.Repetition })
	}
	if p := s.Var.Pattern; p.Classes != nil {
		return slices.ContainsFunc(p.Classes, func(c *program.Class) bool { return c.Max == nil })
	}
	_, most := regexgen.Lengths(s.Var.Pattern.Regex, regexgen.Named)
	return most < 0
}

func (b *builder) noteLaterSizes() {
	for _, s := range b.Sites {
		for _, other := range b.Sites {
			if s.Linked && !s.IsSize && s.Read != nil && other.IsSize && other.Linked && other.At > s.At && other.Region.Within(s.Region) &&
				!other.isEndless() {
				s.Sizes = append(s.Sizes, other)
			}
		}
	}
}
