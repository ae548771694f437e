package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A job is an action to be run for every value of some free indices, in every
// pass of a scope, once all that it reads is final.
//
// The plan for a job tries, in this order:
//   - to ride on the loop that reads one of its elements (anchor.go), which
//     costs nothing but the action, and keeps no array;
//   - to wait until its arrays are complete, and sweep them (sweep.go);
//   - to wait for a variable that is printed after its scope, and revisit the passes.
type job struct {
	pos    diag.Pos
	free   []*index
	values map[*index]*expr // of the indices that an enclosing job has fixed
	cond   *expr
	args   []*expr
	after  []spot
	build  func(cond *expr, args []*expr) program.Action

	once     bool // it must not run twice for one instance
	anyway   bool // it must run even where what it reads is absent
	ordered  bool // its instances must run in ascending order
	drivers  []*expr
	assigned *program.Var // what it binds, and so need not wait for
}

func (j *job) exprs() []*expr { return append([]*expr{j.cond}, j.args...) }

// needs reports whether the job does nothing where the elements that absent picks are absent.
func (j *job) needs(exprs []*expr, absent func(ref *expr) bool) bool {
	return !j.anyway && slices.ContainsFunc(exprs, func(e *expr) bool { return dropsOut(e, absent) })
}

// A plan is actions and their spots. Nothing changes until it is committed.
type plan struct {
	needs []*fold // the aggregates that must be fed
	steps []step
}

type step struct {
	at      spot
	actions []program.Action
}

func (p *plan) add(at spot, actions ...program.Action) { p.steps = append(p.steps, step{at, actions}) }

func (p *plan) join(q *plan) {
	p.needs, p.steps = append(p.needs, q.needs...), append(p.steps, q.steps...)
}

func (p *plan) spots() []spot {
	spots := make([]spot, len(p.steps))
	for k, s := range p.steps {
		spots[k] = s.at
	}
	return spots
}

func (p *plan) commit() {
	for _, f := range p.needs {
		if !f.committed {
			f.committed = true
			f.plan.commit()
		}
	}
	for _, s := range p.steps {
		s.at.add(s.actions...)
	}
}

func (c *compiler) scheduleAtoms(atoms []atom) {
	for _, a := range c.chooseReaders(atoms) {
		j := &job{pos: a.Pos, free: a.Free, cond: a.Cond, args: []*expr{a.Test}}
		j.build = func(cond *expr, args []*expr) program.Action {
			return &program.Check{Atom: a.Atom, Cond: cond, Test: args[0]}
		}
		for _, e := range j.exprs() {
			walkAll(e, func(part *expr) {
				if f := c.folds[part.Aggregate]; f != nil && f.atom == nil && a.from.inForce {
					f.atom = a.Atom
				}
			})
		}
		if f := c.folds[a.Test.Aggregate]; f != nil {
			f.Scope, f.cond, f.open = a.Scope, a.Cond, a.Free != nil
			for _, term := range f.Terms {
				term.Scope = a.Scope
			}
		}
		if p := c.planIn(j, a.Scope); a.from.inForce {
			p.commit()
			c.program.Atoms = append(c.program.Atoms, a.Atom)
		}
	}
}

// planIn plans a job for every pass of scope.
func (c *compiler) planIn(j *job, scope *program.Scope) *plan {
	if p := c.plan(j, c.bodies[scope]); p != nil {
		return p
	}
	var revisited []*program.Scope
	for ; scope.Parent != nil; scope = scope.Parent {
		revisited = append(revisited, scope)
		if p := c.planAt(j, group{in: c.bodies[scope.Parent], values: j.values, revisited: revisited}); p != nil {
			return p
		}
	}
	c.errorf(j.pos, "this is a fault of ccfg; please report it with the grammar", "no point of the layout can decide this")
	return &plan{}
}

// plan plans a job for every run of base, or returns nil if it must wait for longer.
func (c *compiler) plan(j *job, base *region) *plan {
	anchors := c.anchors(j, base)
	for len(anchors) > 0 {
		n := slices.IndexFunc(anchors, func(a *anchor) bool { return a.fixes != anchors[0].fixes })
		if n < 0 {
			n = len(anchors)
		}
		for _, a := range anchors[:n] {
			if p := c.planGroups(j, a.groups, nil); p != nil {
				return p
			}
		}
		if p := c.planAtEach(j, anchors[:n]); p != nil {
			return p
		}
		anchors = anchors[n:]
	}
	return c.planAt(j, group{in: base, values: j.values})
}

// planAtEach places a check at each of several elements, when it is unknown
// which of them is read last, as in a_{i,j} = a_{j,i}. Until then the instance
// lacks an element, and is skipped.
func (c *compiler) planAtEach(j *job, anchors []*anchor) *plan {
	anchors = slices.DeleteFunc(slices.Clone(anchors), func(a *anchor) bool { return !a.required || !a.whole })
	if j.once || len(anchors) < 2 {
		return nil
	}
	var rivals []*expr
	for _, a := range anchors {
		rivals = append(rivals, a.ref)
	}
	p := &plan{}
	for _, a := range anchors {
		q := c.planGroups(j, a.groups, rivals)
		if q == nil {
			return nil
		}
		p.joinNew(q)
	}
	return p
}

func (c *compiler) planGroups(j *job, groups []group, rivals []*expr) *plan {
	p := &plan{}
	for _, g := range groups {
		g.rivals = rivals
		g.alone = rivals == nil && !g.irregular && !slices.ContainsFunc(groups, func(other group) bool { return other.site != g.site && other.in.within(g.in) })
		q := c.planAt(j, g)
		if q == nil {
			return nil
		}
		p.join(q)
	}
	return p
}

// planAt places a job in the region of g, and sweeps the indices that g leaves free.
func (c *compiler) planAt(j *job, g group) *plan {
	rest := slices.DeleteFunc(slices.Clone(j.free), func(i *index) bool { return g.values[i] != nil })
	exprs := g.restate(j.exprs())
	p, after, ok := &plan{}, slices.Clone(j.after), true
	if n := len(g.revisited); n > 0 {
		after = append(after, c.bodies[g.revisited[n-1]].owner)
	}
	rows := c.rowsOutside(j, g)
	refs, inline := c.reading(exprs, g.values, func(f *fold) bool {
		switch inRevisited := g.revisited != nil && f.Scope.Within(g.revisited[len(g.revisited)-1]); {
		case !f.open && !inRevisited && c.planClosed(f):
			p.needs, after = append(p.needs, f), append(after, f.done...)
		case f.isTotal:
			ok = false
		case f.open && g.alone && len(rest) == 0 && rows == nil && f.isDirectIn(exprs):
			q, done := c.planFold(f, g.in, g.values)
			if q == nil {
				return false
			}
			p.join(q)
			after = append(after, done...)
		default:
			return false
		}
		return true
	})
	if !ok || slices.ContainsFunc(after, func(s spot) bool { return !settledIn(s, g.in) }) {
		return nil
	}
	rivals := g.restate(g.rivals)
	var deps []dependency
	for _, ref := range refs {
		d, settled := c.dependency(ref, g.in)
		if ref.Var == j.assigned && c.sites[ref.Var] == nil {
			continue
		}
		if !settled && (!slices.ContainsFunc(rivals, ref.Equal) || c.alsoNeededWhole(ref, exprs, g, inline)) {
			return nil
		}
		d.exact = d.exact && settled
		deps, after = append(deps, d), append(after, d.spots...)
	}
	for _, at := range earliest(g.in, after) {
		absent := func(ref *expr) bool {
			return slices.ContainsFunc(deps, func(d dependency) bool { return d.ref.Equal(ref) && d.absentAt(at) })
		}
		if at.in.isDead() || j.needs(exprs, absent) {
			continue
		}
		actions, others := c.computeTables(inline, g.values)
		actions = append(actions, c.sweep(j, g, exprs, rest, c.instance(j, rows, others, g.guards))...)
		for _, scope := range g.revisited {
			actions = []program.Action{&program.Revisit{Scope: scope, Body: actions}}
		}
		p.add(at, actions...)
	}
	return p
}

// alsoNeededWhole reports whether an aggregate reads ref too, or it is Strict:
// neither skips an element that is not read yet.
func (c *compiler) alsoNeededWhole(ref *expr, exprs []*expr, g group, inline []*fold) bool {
	if ref.Strict != 0 {
		return true
	}
	for _, f := range inline {
		if slices.ContainsFunc(refsIn(substituteAll(aggregateExprs(f.Aggregate), g.values)...), ref.Equal) {
			return true
		}
	}
	return !slices.ContainsFunc(refsIn(exprs...), ref.Equal)
}

// reading lists what the expressions read. It offers each aggregate to
// scheduled; those that are refused are to be computed on the spot, so it lists
// them and what they read in turn.
func (c *compiler) reading(exprs []*expr, values map[*index]*expr, scheduled func(*fold) bool) (refs []*expr, inline []*fold) {
	var seen []*fold
	var visit func(e *expr)
	visit = func(e *expr) {
		switch f := c.folds[e.Aggregate]; {
		case e.Op == program.OpRef:
			refs = append(refs, e)
		case e.Script != nil:
			for _, v := range e.Script.Vars {
				refs = append(refs, &expr{Op: program.OpRef, Var: v})
			}
		case f != nil && !slices.Contains(seen, f):
			if seen = append(seen, f); !scheduled(f) {
				inline = append(inline, f)
				for _, inner := range substituteAll(aggregateExprs(f.Aggregate), values) {
					inner.Walk(visit)
				}
			}
		}
	}
	for _, e := range exprs {
		e.Walk(visit)
	}
	return refs, inline
}
