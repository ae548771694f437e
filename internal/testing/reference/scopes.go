package reference

import (
	"maps"
	"math/big"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// scope is the file, a loop or a recursive rule, at one place in the tree of calls.
type scope struct {
	parent   *scope
	rule     string
	children map[scopeKey]*scope
	owns     map[string]bool
}

type scopeKey struct {
	loop syntax.Node // a statement, or a group under `*` or `+`
	rule string
}

func newScope(parent *scope, rule string) *scope {
	return &scope{parent: parent, rule: rule, children: map[scopeKey]*scope{}, owns: map[string]bool{}}
}

func (s *scope) child(key scopeKey) *scope {
	return remember(s.children, key, func() *scope { return newScope(s, key.rule) })
}

// enclosing returns the scope of a rule that is already active, or nil.
func (s *scope) enclosing(rule string) *scope {
	for s != nil && (s.rule != rule || s.parent == nil) {
		s = s.parent
	}
	return s
}

func (s *scope) sees(name string) bool { return s != nil && (s.owns[name] || s.parent.sees(name)) }

// isDeepest reports whether s is the deepest scope that names mention.
func (s *scope) isDeepest(names []string) bool {
	own := s.parent == nil
	for _, name := range names {
		if !s.sees(name) {
			return false
		}
		own = own || s.owns[name]
	}
	return own
}

// frame is one pass of a scope.
type frame struct {
	scope  *scope
	parent *frame
}

// of returns the live pass of s, or nil.
func (f *frame) of(s *scope) *frame {
	for f != nil && f.scope != s {
		f = f.parent
	}
	return f
}

// index is a loop's index or a rule's counter.
type index struct {
	value  *big.Rat // nil in a part of the layout that is only surveyed
	counts []*scope // whose passes it tells apart
}

// place is what is in force at a point of the layout.
type place struct {
	scope    *scope
	frame    *frame
	indices  map[string]index
	constant []*scope // whose passes the constants of the current head tell apart
	calls    *call
}

func (p place) with(name string, i index) place {
	indices := map[string]index{}
	maps.Copy(indices, p.indices)
	indices[name], p.indices = i, indices
	return p
}

// inside returns the place within a loop, with no pass begun.
func (p place) inside(loop syntax.Node, value *big.Rat) place {
	p.scope = p.scope.child(scopeKey{loop: loop})
	if f, ok := loop.(*syntax.For); ok {
		return p.with(f.Index.Name, index{value, []*scope{p.scope}})
	}
	return p
}

// begin starts a pass of the place's scope.
func (p place) begin() place {
	p.frame = &frame{p.scope, p.frame.of(p.scope.parent)}
	return p
}

// counted returns the scopes whose indices stand in x, outside subscripts.
func (p place) counted(x syntax.Expr) (scopes []*scope) {
	syntax.Inspect(x, func(n syntax.Node) bool {
		ref, ok := n.(*syntax.Ref)
		if ok {
			scopes = append(scopes, p.indices[ref.Name].counts...)
		}
		return !ok
	})
	return scopes
}

// called returns the place within one head of the rule that item calls.
func (g *Grammar) called(p place, item *syntax.Item, h *head, values []*big.Rat) place {
	inner := place{scope: p.scope, frame: p.frame, calls: p.calls}
	recursive := g.isRecursive(item.Rule)
	if recursive {
		if inner.scope = p.scope.enclosing(item.Rule); inner.scope == nil {
			inner.scope = p.scope.child(scopeKey{rule: item.Rule})
		}
	}
	for k, param := range h.params {
		counts := []*scope{inner.scope}
		if !recursive || g.passesOn(item.Rule, k) {
			counts = p.counted(item.Args[k])
			if _, literal := item.Args[k].(*syntax.Number); literal {
				counts = p.constant
			}
		}
		if ref, ok := param.(*syntax.Ref); ok {
			inner = inner.with(ref.Name, index{values[k], counts})
		} else {
			inner.constant = append(inner.constant, counts...)
		}
	}
	return inner
}

// owner returns the scope whose passes have their own copy of a variable read at p.
func (g *Grammar) owner(p place, ref *syntax.Ref) *scope {
	var counted []*scope
	for k, sub := range ref.Subs {
		counted = append(counted, p.counted(sub)...)
		if _, literal := sub.(*syntax.Number); literal && g.variables[ref.Name].varies[k] {
			counted = append(counted, p.constant...)
		}
	}
	s := p.scope
	for slices.Contains(counted, s) {
		s = s.parent
	}
	return s
}

// surveyor visits each variable that a part of the layout could read, without deriving it.
type surveyor struct {
	*Grammar
	// value evaluates a call's subscript, or returns nil.
	value func(place, syntax.Expr) *big.Rat
	visit func(place, *syntax.Item)
}

func (v surveyor) body(p place, body []syntax.Stmt) {
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *syntax.Line:
			v.alts(p, s.Alts)
		case *syntax.For:
			v.body(p.inside(s, nil), s.Body)
		case *syntax.Repeat:
			v.body(p.inside(s, nil), s.Body)
		case *syntax.If:
			for _, branch := range s.Branches {
				v.body(p, branch.Body)
			}
		}
	}
}

func (v surveyor) alts(p place, alts []*syntax.Alt) {
	for _, alt := range alts {
		for _, piece := range v.pieces(alt) {
			v.piece(p, piece)
		}
	}
}

func (v surveyor) piece(p place, piece piece) {
	if piece.item != nil {
		v.item(p, piece.item)
	}
	if piece.opening != nil {
		v.alts(p.inside(piece.item, nil), piece.opening)
	}
	for j := range piece.first {
		item, _, _ := piece.member(j)
		v.item(p.with(runIndex, index{}), item)
	}
}

func (v surveyor) item(p place, item *syntax.Item) {
	v.step()
	if item.Kind == syntax.VarItem {
		v.visit(p, item)
	}
	if item.IsLoop() {
		p = p.inside(item, nil)
	}
	v.alts(p, item.Alts)
	if item.Kind != syntax.CallItem || p.scope.enclosing(item.Rule) != nil {
		return
	}
	values := make([]*big.Rat, len(item.Args))
	for k, arg := range item.Args {
		if !v.isRecursive(item.Rule) || v.passesOn(item.Rule, k) {
			values[k] = v.value(p, arg)
		}
	}
	for _, h := range v.rules[item.Rule] {
		inner := v.called(p, item, h, values)
		if v.isRecursive(item.Rule) && h.hasConstant() {
			inner = inner.with(baseHead, index{})
		}
		v.body(inner, h.body)
		v.alts(inner, h.alts)
	}
}

// baseHead marks a surveyed head of a recursive rule that has a constant, and
// whose constant subscripts therefore say nothing about which elements exist.
const baseHead = "##"

func (h *head) hasConstant() bool {
	return slices.ContainsFunc(h.params, func(x syntax.Expr) bool { _, ok := x.(*syntax.Number); return ok })
}

func (g *Grammar) startItem() *syntax.Item { return &syntax.Item{Kind: syntax.CallItem, Rule: g.start} }

// findVariables notes each printed name, and the scopes that own it.
func (g *Grammar) findVariables() {
	g.root = newScope(nil, "")
	survey := func(visit func(place, *syntax.Item)) {
		surveyor{g, func(place, syntax.Expr) *big.Rat { return nil }, visit}.item(place{scope: g.root}, g.startItem())
	}
	survey(func(_ place, item *syntax.Item) {
		v := remember(g.variables, item.Ref.Name, func() *variable { return &variable{varies: make([]bool, len(item.Ref.Subs))} })
		for k, sub := range item.Ref.Subs {
			_, literal := sub.(*syntax.Number)
			v.varies[k] = v.varies[k] || !literal
		}
		if _, ok := item.Literal.(*syntax.String); ok {
			v.isString = true
		}
	})
	survey(func(p place, item *syntax.Item) { g.owner(p, item.Ref).owns[item.Ref.Name] = true })
}
