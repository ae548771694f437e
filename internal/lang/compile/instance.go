package compile

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// An atom is a piece in one scope.
type atom struct {
	*program.Atom
	from *piece
}

// Constraints that name the same aggregate in the same scope share its state.
type sharedKey struct {
	text  string
	of    *builtin.Builtin
	scope *program.Scope
}

// visible returns the Var that a name means in scope, or nil.
func (s *symbol) visible(scope *program.Scope) *program.Var {
	var best *program.Var
	for _, v := range s.vars {
		if scope.Within(v.Scope) && (best == nil || v.Scope.Depth > best.Scope.Depth) {
			best = v
		}
	}
	return best
}

// namesIn lists the names that the expressions mention outside any total.
func (c *compiler) namesIn(exprs ...*expr) []*symbol {
	var names []*symbol
	add := func(more ...*symbol) { names = append(names, without(more, names)...) }
	for _, e := range exprs {
		e.Walk(func(part *expr) {
			switch {
			case part.Var != nil:
				add(c.symbols[part.Var.Name])
			case part.Script != nil:
				for _, v := range part.Script.Vars {
					add(c.symbols[v.Name])
				}
			case part.Aggregate != nil && part.Aggregate.Scope == nil:
				add(c.namesIn(aggregateExprs(part.Aggregate)...)...)
			}
		})
	}
	return names
}

// homes returns the scopes in which all the names are visible and one of them is
// at home. It is an error if there is none.
func (c *compiler) homes(at diag.Pos, names []*symbol) []*program.Scope {
	if names == nil {
		return []*program.Scope{c.top}
	}
	var scopes []*program.Scope
	for _, name := range names {
		if name.vars == nil {
			return nil // it stands only in heads that no call matches, or has had its error
		}
		for _, v := range name.vars {
			hidden := func(other *symbol) bool { return other.visible(v.Scope) == nil }
			if !slices.Contains(scopes, v.Scope) && !slices.ContainsFunc(names, hidden) {
				scopes = append(scopes, v.Scope)
			}
		}
	}
	if scopes == nil {
		var local []string
		for _, name := range names {
			if name.visible(c.top) == nil {
				local = append(local, name.proto.Name)
			}
		}
		c.errorf(at, "to keep a variable after its loop, subscript it with the loop's index, as in x_i",
			"%s never exist together: they belong to the passes of different loops", listNames(local))
	}
	return scopes
}

func listNames(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// resolve replaces the names in e by the Vars that they mean in scope. They must all be visible.
func (c *compiler) resolve(e *expr, scope *program.Scope) *expr {
	return e.Rewrite(func(part *expr) *expr {
		switch {
		case part.Var != nil:
			part.Var = c.symbols[part.Var.Name].visible(scope)
		case part.Script != nil:
			script := *part.Script
			script.Vars = nil
			for _, v := range part.Script.Vars {
				script.Vars = append(script.Vars, c.symbols[v.Name].visible(scope))
			}
			part.Script = &script
		case part.Aggregate != nil:
			part.Aggregate = c.resolveAggregate(part.Aggregate, scope)
		}
		return part
	})
}

func (c *compiler) resolveAll(exprs []*expr, scope *program.Scope) []*expr {
	out := make([]*expr, len(exprs))
	for k, e := range exprs {
		out[k] = c.resolve(e, scope)
	}
	return out
}

func (c *compiler) resolveAggregate(proto *program.Aggregate, scope *program.Scope) *program.Aggregate {
	a := *proto
	if proto.Scope == nil {
		a.Scope = c.top
		for _, name := range c.namesIn(aggregateExprs(proto)...) {
			if v := name.visible(scope); v.Scope.Depth > a.Scope.Depth {
				a.Scope = v.Scope
			}
		}
	}
	key, shareable := sharedKey{a.Text, a.Builtin, a.Scope}, !a.IsPredicate() && !isOpen(proto)
	if known := c.shared[key]; shareable && known != nil {
		return known
	}
	a.From, a.To, a.Terms = c.resolve(a.From, scope), c.resolve(a.To, scope), nil
	for _, term := range proto.Terms {
		scopes := []*program.Scope{a.Scope}
		if proto.Scope != nil {
			scopes = c.homes(a.Pos, c.namesIn(termExprs(term)...))
		}
		for _, home := range scopes {
			t := &program.Term{Scope: home, Free: term.Free, Cond: c.resolve(term.Cond, home), Args: c.resolveAll(term.Args, home)}
			c.checkMixing(a.Pos, termExprs(t))
			a.Terms = append(a.Terms, t)
		}
	}
	if c.folds[&a] = (&fold{Aggregate: &a, open: isOpen(&a), isTotal: proto.Scope != nil}); shareable {
		c.shared[key] = &a
	}
	return &a
}

func (c *compiler) instantiate(pieces []*piece) []atom {
	var atoms []atom
	for _, p := range pieces {
		first, apart := len(atoms), []string(nil)
		for _, scope := range c.homes(p.Pos, c.namesIn(p.Cond, p.Test)) {
			a := p.Atom
			a.Scope, a.Cond, a.Test = scope, c.resolve(p.Cond, scope), c.resolve(p.Test, scope)
			c.checkMixing(p.Pos, []*expr{a.Cond, a.Test})
			if names := c.neverTogether(a.Cond, a.Test); names != nil {
				apart = names
			} else {
				atoms = append(atoms, atom{&a, p})
			}
			if p.check != nil {
				c.scripts = append(c.scripts, atom{&a, p})
			}
		}
		if len(atoms) == first && apart != nil {
			c.errorf(p.Pos, "write one constraint for each alternative", "%s never exist together: they stand in different alternatives or branches", listNames(apart))
		}
		if len(atoms) > maxAtoms {
			c.errorf(p.Pos, "use subscripts and loops in place of copies", "the grammar has more than the limit of %d single constraints", maxAtoms)
			return nil
		}
	}
	return atoms
}

// refsIn lists the variables that the expressions read outside any aggregate.
func refsIn(exprs ...*expr) []*expr {
	var refs []*expr
	for _, e := range exprs {
		e.Walk(func(part *expr) {
			if part.Op == program.OpRef {
				refs = append(refs, part)
			}
		})
	}
	return refs
}

// checkMixing refuses u_i beside a w that each pass of u's loop has its own copy of:
// it reads as the u of that line, but would mean every u.
func (c *compiler) checkMixing(at diag.Pos, exprs []*expr) {
	refs := refsIn(exprs...)
	for _, u := range refs {
		for _, s := range c.sites[u.Var] {
			for _, pass := range s.passes {
				ranges := false
				for d, sub := range s.subs {
					ranges = ranges || mentions(sub, pass.indices()...) && freeIndices(u.Args[d]) != nil
				}
				for _, w := range refs {
					if ranges && w.Var.Scope.Within(pass.scope) {
						c.errorf(at, "subscript both with the loop's index, or neither, in the rule and here",
							"this mixes %s, which holds the whole loop, with %s, of which each pass has its own", u.Var.Element(), w.Var.Name)
						return
					}
				}
			}
		}
	}
}

// neverTogether returns two names of one comparison of which at most one is ever bound, or nil.
func (c *compiler) neverTogether(exprs ...*expr) []string {
	var names []string
	for _, e := range exprs {
		e.Walk(func(part *expr) {
			if !part.Op.IsComparison() && part.Op != program.OpTupleEq {
				return
			}
			refs := refsIn(part)
			for k, a := range refs {
				for _, b := range refs[:k] {
					if a.Var != b.Var && c.alwaysApart(a, b) {
						names = []string{b.Var.Name, a.Var.Name}
					}
				}
			}
		})
	}
	return names
}

func (c *compiler) alwaysApart(a, b *expr) bool {
	for _, s := range c.sites[a.Var] {
		for _, t := range c.sites[b.Var] {
			if !exclusive(s.spot, t.spot) {
				return false
			}
			for _, pass := range slices.Concat(s.passes, t.passes) {
				if s.in.within(pass) && t.in.within(pass) && !samePass(pass, a, s, b, t) {
					return false
				}
			}
		}
	}
	return c.sites[a.Var] != nil && c.sites[b.Var] != nil
}

// samePass reports whether sites s and t can bind the elements a and b only in one pass.
func samePass(pass *region, a *expr, s *site, b *expr, t *site) bool {
	for d, x := range s.subs {
		for e, y := range t.subs {
			if mentions(x, pass.indices()...) && program.Same(x, y) && program.Same(a.Args[d], b.Args[e]) {
				return true
			}
		}
	}
	return false
}
