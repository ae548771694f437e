package reference

import (
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A set is a value like any other, and each line has its own. So has each element of a changing array.

// setOf evaluates the braces of a set. Its members are rows like an aggregate's, and those that are absent are left out.
func (e evaluator) setOf(braces *syntax.Braces) value {
	set := value{kind: isSet, members: map[string]bool{}}
	for _, x := range braces.Elems {
		instances := []evaluator{e}
		if e.unbound(e.shapeOf(x)) != nil {
			instances = slices.Collect(e.instances(x))
		}
		for _, inner := range instances {
			switch member := inner.eval(x); member.kind {
			case absent:
			case missing, undefined:
				return member
			default:
				set.members[member.key()] = true
			}
		}
	}
	return set
}

func combineSets(op syntax.Op, a, b value) value {
	set := value{kind: isSet, members: maps.Clone(a.members)}
	if op == syntax.Add {
		maps.Copy(set.members, b.members)
	} else {
		maps.DeleteFunc(set.members, func(key string, _ bool) bool { return b.members[key] })
	}
	return set
}

func inSet(x, set value) value {
	if v, ok := spoiled(x, set); ok {
		return v
	}
	return truth(set.members[x.key()])
}

// startOf returns the first line of a changing array, or nil for any other let. Such an array has definitions for
// all its lines, in which no printed variable has all their indices.
func (g *Grammar) startOf(name string) (start syntax.Expr) {
	lines := false
	for _, let := range g.lets[name] {
		indices := g.shapeOf(let.Target).free
		if len(let.Target.Subs) < 2 {
			return nil
		}
		if len(indices) < len(let.Target.Subs) {
			start = let.Target.Subs[0]
			continue
		}
		lines = true
		for _, ref := range g.shapeOf(&syntax.Tuple{Elems: []syntax.Expr{let.Value, let.Cond}}).elements {
			own := g.shapeOf(ref).free
			if g.variables[ref.Name] != nil && !slices.ContainsFunc(indices, func(i string) bool { return !slices.Contains(own, i) }) {
				return nil
			}
		}
	}
	if !lines {
		return nil
	}
	return start
}

// lookUpChanging is lookUpLet for an element of a changing array on a line after its start.
func (e evaluator) lookUpChanging(ref *syntax.Ref, subs []int64, start syntax.Expr) (v value, reached int) {
	first, reached := e.lookUpLet(&syntax.Ref{Name: ref.Name, Subs: append([]syntax.Expr{start}, ref.Subs[1:len(subs)]...)})
	definitions := slices.DeleteFunc(slices.Clone(e.lets[ref.Name]), func(let *syntax.Let) bool {
		return len(e.shapeOf(let.Target).free) < len(subs)
	})
	if !slices.ContainsFunc(definitions, func(let *syntax.Let) bool { return e.hasLine(let, subs[0]) }) {
		v, _ = spoiled(first, e.outOfRange(ref.Subs[0]))
		return v, 0
	}
	if first.kind >= undefined {
		return first, reached
	}
	v, _ = e.firstDefinition(definitions, func(let *syntax.Let) (evaluator, bool) {
		inner := e
		inner.free, inner.steered = nil, nil
		for k, sub := range let.Target.Subs {
			inner = inner.with(sub.(*syntax.Ref).Name, subs[k])
		}
		return inner, len(subs) != 2 || !inner.namesAbsent(let.Cond, let.Target.Subs[1].(*syntax.Ref).Name)
	})
	return v, len(subs)
}

// namesAbsent reports whether a condition, or one of the parts that `and` joins, sets an index equal to what is absent.
func (e evaluator) namesAbsent(cond syntax.Expr, index string) bool {
	switch x := cond.(type) {
	case *syntax.Binary:
		return x.Op == syntax.And && (e.namesAbsent(x.X, index) || e.namesAbsent(x.Y, index))
	case *syntax.Chain:
		for side := 0; side < 2 && len(x.Ops) == 1 && x.Ops[0] == syntax.Eq; side++ {
			if ref, ok := x.Operands[side].(*syntax.Ref); ok && ref.Name == index && e.eval(x.Operands[1-side]).kind == absent {
				return true
			}
		}
	}
	return false
}

// hasLine reports whether a printed variable that a definition subscripts with its line exists on this one.
func (e evaluator) hasLine(let *syntax.Let, line int64) bool {
	index := let.Target.Subs[0].(*syntax.Ref).Name
	e.free, e.steered = map[string]int64{index: line}, nil
	return slices.ContainsFunc(e.shapeOf(&syntax.Tuple{Elems: []syntax.Expr{let.Value, let.Cond}}).elements, func(ref *syntax.Ref) bool {
		if s := e.shapeOf(ref); e.variables[ref.Name] == nil || s.shifted || !slices.Equal(s.free, []string{index}) {
			return false
		}
		_, indices := e.placed(ref)
		return indices != nil
	})
}
