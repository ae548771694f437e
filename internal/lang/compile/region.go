package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A region is a block of the layout, as a node of a tree. A recursive rule hangs
// under the call that enters it from outside.
type region struct {
	nodes   *block
	owner   spot // just after the node that holds it; zero for the whole file
	depth   int
	scope   *program.Scope
	pins    []pin
	inner   [][]*region        // by node
	actions [][]program.Action // by spot, from -1
}

// A spot is the point just after node k of a region, or its start for k = -1.
type spot struct {
	in *region
	k  int
}

// A site is a spot at which a variable is bound.
type site struct {
	spot
	pos  diag.Pos
	v    *program.Var
	subs []*expr
	// passes are the bodies of the loops and rules that the variable outlives,
	// outermost first: those whose index subscripts it.
	passes []*region
	// irregular means that one of them is a rule, or that the site serves only one pass.
	irregular bool
}

type scheduler struct {
	regions  []*region // outer ones first
	bodies   map[*program.Scope]*region
	reads    []*site
	sites    map[*program.Var][]*site
	symbolOf map[*program.Var]*symbol

	folds    map[*program.Aggregate]*fold
	shared   map[sharedKey]*program.Aggregate
	assigned map[*program.LetCase]bool
}

func (c *compiler) newRegion(nodes *block, owner spot, scope *program.Scope) *region {
	r := &region{nodes: nodes, owner: owner, scope: scope, inner: make([][]*region, len(*nodes)), actions: make([][]program.Action, len(*nodes)+1)}
	c.regions = append(c.regions, r)
	if owner.in != nil {
		r.depth = owner.in.depth + 1
	}
	if r.isPass() {
		if c.bodies[scope] = r; owner.in != nil {
			scope.Parent, scope.Depth = owner.in.scope, owner.in.scope.Depth+1
		}
	}
	for k, n := range *nodes {
		here := spot{r, k}
		switch n := n.(type) {
		case *program.Read:
			c.reads = append(c.reads, &site{spot: here, pos: n.Pos, v: n.Var, subs: n.Subs})
		case *program.Loop:
			r.inner[k] = []*region{c.newRegion(&n.Body, here, n.Scope)}
		case *program.Call:
			if c.bodies[n.Rule.Scope] == nil {
				r.inner[k] = []*region{c.newRegion(&n.Rule.Body, here, n.Rule.Scope)}
			}
		default:
			for _, b := range innerBlocks(n) {
				r.inner[k] = append(r.inner[k], c.newRegion(b, here, scope))
			}
			if n, ok := n.(*program.If); ok {
				r.inner[k][0].pins = c.pins[n]
			}
		}
	}
	return r
}

// isPass tells the body of a scope from a branch.
func (r *region) isPass() bool { return r.owner.in == nil || r.owner.in.scope != r.scope }

// indices returns those that a scope's body sets.
func (r *region) indices() []*index {
	if r.scope.Rule != nil {
		return r.scope.Rule.Params
	}
	return []*index{r.scope.Loop.Index}
}

func indicesOf(passes []*region) []*index {
	var list []*index
	for _, pass := range passes {
		list = append(list, pass.indices()...)
	}
	return list
}

// gate returns the spot just before the node that holds r.
func (r *region) gate() spot { return spot{r.owner.in, r.owner.k - 1} }

func (r *region) start() spot { return spot{r, -1} }

func (r *region) within(outer *region) bool {
	for r.depth > outer.depth {
		r = r.owner.in
	}
	return r == outer
}

// branches returns the arms of node k, if it is an If or a Choice.
func (r *region) branches(k int) []*region {
	if k < 0 || r.inner[k] == nil || r.inner[k][0].isPass() {
		return nil
	}
	return r.inner[k]
}

func (s spot) node() program.Node { return (*s.in.nodes)[s.k] }

func (s spot) add(actions ...program.Action) {
	s.in.actions[s.k+1] = append(s.in.actions[s.k+1], actions...)
}

// meet returns the spots that stand for a and b in the innermost region that holds both.
func meet(a, b spot) (x, y spot) {
	for a.in != b.in {
		if a.in.depth > b.in.depth {
			a = a.in.owner
		} else {
			b = b.in.owner
		}
	}
	return a, b
}

// exclusive reports whether a and b are in different arms of one branch.
func exclusive(a, b spot) bool {
	x, y := meet(a, b)
	return x == y && x != a && y != b
}

// reachedBy reports whether, in one pass, all that happens at s has happened by t.
func (s spot) reachedBy(t spot) bool {
	x, y := meet(s, t)
	return x.k < y.k || x.k == y.k && y == t
}

// outside returns the spot at which s is done with, for every pass inside base.
func (s spot) outside(base *region) spot {
	for r := s.in; r != base; r = r.owner.in {
		if r.isPass() {
			s = r.owner
		}
	}
	return s
}

// earliest returns the first spot, on each path through r, that is after all of deps.
func earliest(r *region, deps []spot) []spot {
	last, direct := -1, false
	var inside []spot
	for _, dep := range deps {
		if !dep.in.within(r) {
			continue
		}
		inside = append(inside, dep)
		if x, _ := meet(dep, r.start()); x.k > last {
			last, direct = x.k, x == dep
		} else if x.k == last {
			direct = direct || x == dep
		}
	}
	if direct || r.branches(last) == nil {
		return []spot{{r, last}}
	}
	var spots []spot
	for _, branch := range r.branches(last) {
		spots = append(spots, earliest(branch, inside)...)
	}
	return spots
}

// always reports whether every path through r meets one of spots. It takes each loop to run.
func always(r *region, spots []spot) bool {
	spots = slices.DeleteFunc(slices.Clone(spots), func(s spot) bool { return !s.in.within(r) })
	if slices.ContainsFunc(spots, func(s spot) bool { return s.in == r }) {
		return true
	}
	tried := map[int]bool{}
	for _, s := range spots {
		if x, _ := meet(s, r.start()); !tried[x.k] {
			tried[x.k] = true
			if !slices.ContainsFunc(r.inner[x.k], func(inner *region) bool { return !inner.isDead() && !always(inner, spots) }) {
				return true
			}
		}
	}
	return false
}

func (r *region) isDead() bool {
	return len(*r.nodes) == 1 && isA[*program.Dead]((*r.nodes)[0])
}

func isA[T program.Node](n program.Node) bool {
	_, ok := n.(T)
	return ok
}
