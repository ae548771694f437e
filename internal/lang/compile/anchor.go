package compile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// An anchor is an element, or a row, that every instance of a job needs. The
// instances are then among the passes of the loops that read it: for
// a_i < a_{i+1}, anchored on a_{i+1}, pass k of the loop has i = k-1.
type anchor struct {
	ref      *expr
	fixes    int  // how many free indices
	whole    bool // it is an element, not a row
	required bool // the job does nothing where it is absent
	groups   []group
}

// A group is the instances that belong to the runs of one region.
type group struct {
	in     *region
	values map[*index]*expr
	guards []*expr // for a_{i,i}, that the two loops' indices are equal
	site   *site   // the first that it stands for
	anchor *expr
	dims   int // how many of the anchor's subscripts the region fixes

	irregular bool
	alone     bool             // no other group runs at the same time
	rivals    []*expr          // elements that may be read later, and are anchors too
	revisited []*program.Scope // between the job and the region, innermost first
}

// restate puts the group's values into the expressions.
func (g group) restate(exprs []*expr) []*expr {
	exprs = substituteAll(exprs, g.values)
	if g.guards == nil {
		return exprs
	}
	anchor := substitute(g.anchor, g.values)
	for k, e := range exprs {
		exprs[k] = e.Rewrite(func(part *expr) *expr {
			if part.Equal(anchor) {
				copy(part.Args, g.site.subs[:g.dims])
			}
			return part
		})
	}
	return exprs
}

// A use is an element or a character that a job reads.
type use struct {
	e           *expr
	inAggregate bool
}

// uses lists those inside aggregates first, since an index that `for` leaves free
// takes the values of its loop there.
func (c *compiler) uses(exprs []*expr, values map[*index]*expr) []use {
	var inside, outside []use
	var collect func(e *expr, list *[]use, inAggregate bool)
	collect = func(e *expr, list *[]use, inAggregate bool) {
		e.Walk(func(part *expr) {
			if f := c.folds[part.Aggregate]; f != nil && f.open {
				for _, inner := range substituteAll([]*expr{f.From, f.To}, values) {
					collect(inner, list, inAggregate)
				}
				for _, term := range f.Terms {
					for _, inner := range substituteAll(termExprs(term), values) {
						collect(inner, &inside, true)
					}
				}
			}
			isElement := part.Op == program.OpChar || part.Op == program.OpRef && len(part.Args) > 0
			if isElement && !slices.ContainsFunc(*list, func(u use) bool { return u.e.Equal(part) }) {
				*list = append(*list, use{part, inAggregate})
			}
		})
	}
	for _, e := range exprs {
		collect(e, &outside, false)
	}
	return append(inside, outside...)
}

// anchors lists the possible anchors of a job in base, those that fix most indices first.
func (c *compiler) anchors(j *job, base *region) []*anchor {
	if len(j.free) == 0 {
		return nil
	}
	exprs := substituteAll(j.exprs(), j.values)
	candidates := exprs
	if j.drivers != nil {
		candidates = j.drivers
	}
	var anchors []*anchor
	for _, u := range c.uses(candidates, j.values) {
		if u.e.Op != program.OpRef {
			continue
		}
		required := u.inAggregate || j.drivers != nil || j.needs(exprs, u.e.Equal)
		for dims := len(u.e.Args); dims > 0; dims-- {
			a := &anchor{ref: u.e, whole: dims == len(u.e.Args), required: required && !u.inAggregate}
			if a.groups = c.groups(j, base, u.e, dims, false); a.groups == nil && a.whole && a.required && !j.ordered {
				a.groups = c.groups(j, base, u.e, dims, true)
			}
			var starts []spot
			for _, g := range a.groups {
				starts, a.fixes = append(starts, g.in.start()), len(g.values)-len(j.values)
			}
			if a.fixes > 0 && (required || always(base, starts)) {
				anchors = append(anchors, a)
			}
		}
	}
	// A state comes last, since an instance at its start would keep all its lines.
	rank := func(a *anchor) int {
		if a.ref.Var.State != nil {
			return 2 * a.fixes
		}
		return 2*a.fixes + 1
	}
	slices.SortStableFunc(anchors, func(a, b *anchor) int { return cmp.Compare(rank(b), rank(a)) })
	return anchors
}

// groups divides the sites of ref by the passes in which they bind its first
// dims subscripts, or returns nil. With bySite, each site is its own group.
func (c *compiler) groups(j *job, base *region, ref *expr, dims int, bySite bool) []group {
	if ref.Strict&(1<<dims-1) != 0 || without(freeIndices(ref.Args[:dims]...), j.free) != nil || bySite && ref.Var.Let != nil {
		return nil
	}
	var groups []group
	for _, s := range c.sites[ref.Var] {
		t := c.timing(ref.Args, s, base)
		if t == never || t == thisPass && exclusive(s.spot, base.start()) {
			continue
		}
		if t != thisPass || !s.in.within(base) || s.irregular && !bySite || freeIndices(s.subs[:dims]...) != nil {
			return nil
		}
		g := group{in: base, values: maps.Clone(j.values), site: s, anchor: ref, dims: dims, irregular: bySite}
		var passes []*region // those that the subscripts count
		for _, pass := range s.passes {
			if pass.depth > base.depth {
				passes = append(passes, pass)
			}
		}
		for n := len(passes); n > 0 && !slices.ContainsFunc(s.subs[:dims], func(sub *expr) bool { return mentions(sub, passes[n-1].indices()...) }); n-- {
			passes = passes[:n-1]
		}
		if bySite {
			g.in = s.in
		} else if !c.determines(s.subs[:dims], passes) {
			return nil
		} else if len(passes) > 0 {
			g.in = passes[len(passes)-1]
		}
		// The subscripts must be known wherever in the region the job lands.
		if !c.known(g.in.start(), s.subs[:dims]...) && !bySite || !g.match(j.free) || j.drivers != nil && g.guards != nil || j.ordered && !g.ascends(j.free, passes) {
			return nil
		}
		same := func(other group) bool { return other.in == g.in && sameAll(other.site.subs[:dims], s.subs[:dims]) }
		if slices.ContainsFunc(groups, same) {
			continue
		}
		for _, other := range groups {
			if !bySite && !exclusive(other.in.start(), g.in.start()) && !distinctRows(other.site, s, dims) {
				return nil
			}
		}
		groups = append(groups, g)
	}
	return groups
}

// distinctRows reports whether two sites never agree in their first dims subscripts.
func distinctRows(a, b *site, dims int) bool {
	tied := 0
	for tied < min(len(a.passes), len(b.passes), dims) && a.passes[tied] == b.passes[tied] && program.Same(a.subs[tied], b.subs[tied]) &&
		mentions(a.subs[tied], a.passes[tied].indices()...) && !mentions(a.subs[tied], indicesOf(a.passes[tied+1:])...) {
		tied++
	}
	return disjoint(a.subs[:dims], a.passes[tied:], b.subs[:dims], b.passes[tied:])
}

// match solves the anchor's subscripts for the free indices, so that it is the site's element.
func (g *group) match(free []*index) bool {
	if g.values == nil {
		g.values = map[*index]*expr{}
	}
	for d, want := range g.site.subs[:g.dims] {
		sub := substitute(g.anchor.Args[d], g.values)
		switch open := freeIndices(sub); {
		case len(open) == 0:
			if !program.Same(sub, want) {
				g.guards = append(g.guards, program.Apply(program.OpEq, sub, want))
			}
		case len(open) > 1 || !slices.Contains(free, open[0]) || sub.Kind != program.Whole || want.Kind != program.Whole:
			return false
		default:
			if step, linear := slope(sub, open[0]); !linear || !step.Abs().Equal(num.Int(1)) {
				return false
			}
			g.values[open[0]], _ = program.Difference(sub, want).Solve(program.IndexRef(open[0]))
		}
	}
	return true
}

// ascends reports whether the loops give the leading indices of free their values in order.
func (g *group) ascends(free []*index, passes []*region) bool {
	if len(g.values) != len(passes) {
		return false
	}
	for k, pass := range passes {
		value := g.values[free[k]]
		if value == nil {
			return false
		}
		if step, linear := slope(value, pass.scope.Loop.Index); !linear || step.Sign() < 0 != pass.scope.Loop.Down {
			return false
		}
	}
	return true
}
