package compile

import (
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// maxKeep is the furthest look back that is served by a window and not by the whole array.
const maxKeep = 1024

// storage works out how little of each variable the layout and its actions need.
type storage struct {
	// writes holds the subscripts of all that binds or reserves an array's elements.
	writes map[*program.Var][]write
	// inRules holds the arrays that a call may bind.
	inRules []*program.Var
}

type write struct {
	subs []*expr
	loop *program.Loop // the innermost around it, or nil
}

// latest maps an array to the subscripts of the element that is sure to be the last bound.
type latest map[*program.Var][]*expr

func planStorage(p *program.Program) {
	s := &storage{writes: map[*program.Var][]write{}}
	s.findWrites(p.Body, nil)
	for _, rule := range p.Rules {
		s.findWrites(rule.Body, nil)
		s.inRules = append(s.inRules, boundIn(rule.Body)...)
	}
	for _, v := range p.Vars {
		// A string that an aim lists has to be matched against its type.
		isListed := func(d program.Drawing) bool { return d.Of == v.Name && d.Members != nil && !d.Characters }
		v.LengthOnly = v.Type == program.String && !slices.ContainsFunc(p.Drawings, isListed)
	}
	s.block(p.Body, latest{}, nil)
	for _, rule := range p.Rules {
		s.block(rule.Body, latest{}, nil)
	}
}

func (s *storage) findWrites(b block, loop *program.Loop) {
	for _, n := range b {
		switch n := n.(type) {
		case *program.Read:
			s.writes[n.Var] = append(s.writes[n.Var], write{n.Subs, loop})
		case *program.Assign:
			s.writes[n.Var] = append(s.writes[n.Var], write{n.Subs, loop})
		case *program.Loop:
			s.findWrites(n.Body, n)
		case *program.Sweep:
			s.findWrites(asNodes(n.Body), nil)
		case *program.Revisit:
			s.findWrites(asNodes(n.Body), nil)
		default:
			for _, inner := range innerBlocks(n) {
				s.findWrites(*inner, loop)
			}
		}
	}
}

func boundIn(b block) []*program.Var {
	var vars []*program.Var
	b.Walk(func(n program.Node) {
		switch n := n.(type) {
		case *program.Read:
			vars = append(vars, n.Var)
		case *program.Assign:
			vars = append(vars, n.Var)
		}
	})
	return vars
}

func (l latest) forget(vars []*program.Var) {
	for _, v := range vars {
		delete(l, v)
	}
}

// block marks the expressions of b, and leaves in now what holds after it.
func (s *storage) block(b block, now latest, loop *program.Loop) {
	for _, n := range b {
		for _, e := range evaluated(n) {
			*e = s.mark(*e, now, loop)
		}
		switch n := n.(type) {
		case *program.Read:
			s.read(n, now, loop)
		case *program.Loop:
			now.forget(boundIn(n.Body))
			n.Body.Walk(func(inner program.Node) {
				if isA[*program.Call](inner) {
					now.forget(s.inRules)
				}
			})
			s.block(n.Body, maps.Clone(now), n)
		case *program.Call:
			now.forget(s.inRules)
		case *program.Assign:
			now[n.Var] = n.Subs
		case *program.Sweep:
			now.forget(boundIn(block{n}))
			s.block(asNodes(n.Body), maps.Clone(now), loop)
		case *program.Revisit:
			now.forget(boundIn(block{n}))
			s.block(asNodes(n.Body), latest{}, nil)
		case *program.If, *program.Choice:
			s.branches(innerBlocks(n), now, loop)
		}
	}
}

func (s *storage) read(n *program.Read, now latest, loop *program.Loop) {
	if v := n.Var; v.Pattern != nil && n.Literal == nil {
		// The Reads of a variable share its pattern.
		before := now
		if len(v.Reads) > 1 {
			before, loop = nil, nil
		}
		for _, count := range counts(v.Pattern) {
			*count = s.mark(*count, before, loop)
		}
	}
	if n.Var.Dims > 0 {
		now[n.Var] = n.Subs
	}
}

func (s *storage) branches(blocks []*block, now latest, loop *program.Loop) {
	var common latest
	for _, b := range blocks {
		after := maps.Clone(now)
		if s.block(*b, after, loop); slices.ContainsFunc(*b, isA[*program.Dead]) {
			continue
		}
		if common == nil {
			common = after
		}
		maps.DeleteFunc(common, func(v *program.Var, subs []*expr) bool { return !sameAll(subs, after[v]) })
	}
	clear(now)
	maps.Copy(now, common)
}

// evaluated returns the expressions of a node, apart from the counts of a pattern.
func evaluated(n program.Node) []**expr {
	var list []**expr
	each := func(exprs *[]*expr) {
		// Copies of an action may share the slice.
		*exprs = slices.Clone(*exprs)
		for k := range *exprs {
			list = append(list, &(*exprs)[k])
		}
	}
	switch n := n.(type) {
	case *program.Read:
		each(&n.Subs)
	case *program.Check:
		return []**expr{&n.Cond, &n.Test}
	case *program.Start:
		return []**expr{&n.Cond, &n.From, &n.To}
	case *program.Feed:
		list = append(list, &n.Cond)
		each(&n.Args)
	case *program.Assign:
		each(&n.Subs)
		for _, k := range n.Cases {
			list = append(list, &k.Cond, &k.Value)
		}
	case *program.Reserve:
		each(&n.Subs)
	case *program.Sweep:
		return []**expr{&n.From, &n.To}
	default:
		_, list = steering(n)
	}
	return list
}

// mark returns e with Current set where it applies, and widens Keep for the rest.
func (s *storage) mark(e *expr, now latest, loop *program.Loop) *expr {
	e = e.Rewrite(func(part *expr) *expr {
		for _, arg := range part.Args {
			if arg.Op == program.OpRef && part.Op != program.OpLen {
				arg.Var.LengthOnly = false
			}
		}
		switch v := part.Var; {
		case part.Script != nil:
			for _, v := range part.Script.Vars {
				if v.LengthOnly = false; v.Dims > 0 {
					v.Keep = program.KeepAll
				}
			}
		case v == nil || v.Dims == 0:
		case part.Op == program.OpRef && now[v] != nil && sameAll(part.Args, now[v]):
			part.Current = true
		case part.Op != program.OpRef:
			v.Keep = program.KeepAll
		case v.Keep != program.KeepAll:
			if back := s.lookBack(part, loop); back == program.KeepAll || back > v.Keep {
				v.Keep = back
			}
		}
		return part
	})
	if e != nil && e.Op == program.OpRef {
		e.Var.LengthOnly = false
	}
	return e
}

// lookBack returns how far ref can be behind the latest element of its row, at
// least 1, or KeepAll. The array must grow by one element in each pass of loop.
func (s *storage) lookBack(ref *expr, loop *program.Loop) int {
	if loop == nil || loop.Down {
		return program.KeepAll
	}
	last := len(ref.Args) - 1
	var own []*expr
	var before [][]*expr
	for _, w := range s.writes[ref.Var] {
		switch {
		case w.loop != loop:
			before = append(before, w.subs)
		case own != nil && !sameAll(own, w.subs):
			return program.KeepAll
		default:
			own = w.subs
		}
	}
	if own == nil || !sameAll(own[:last], ref.Args[:last]) || slices.ContainsFunc(own[:last], func(sub *expr) bool { return mentions(sub, loop.Index) }) {
		return program.KeepAll
	}
	offset, steady := gap(own[last], program.IndexRef(loop.Index))
	back, near := gap(own[last], ref.Args[last])
	n, fits := back.Int64()
	if !steady || !near || !fits || n < 0 || n > maxKeep {
		return program.KeepAll
	}
	// One element may lead the row, as s_0 does.
	first := plus(loop.From, program.Number(offset))
	if len(before) > 1 || len(before) == 1 && (ref.Var.Let == nil || last > 0 || loop.Open || !program.Same(plus(before[0][0], program.Int(1)), first)) {
		return program.KeepAll
	}
	return max(int(n), 1)
}
