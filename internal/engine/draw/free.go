package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A block is context-free if it has no action and names no value, as the rules of JSON do. Every derivation of it is
// valid, so it is drawn with no look-ahead, no machine and nothing to undo. It asks the same proposers as the search.
// It can still fail, by its bytes or by a pattern's assertions, and the search then draws it.

// mostUnplanned is the count or the length from which a draw needs the look-ahead's limit on bytes.
const mostUnplanned = 1 << 12

// findContextFree takes every rule to be so until it, or one that it calls, is seen not to be.
func (pl *plan) findContextFree() {
	for _, b := range pl.rules {
		b.contextFree = true
	}
	for changed := true; changed; {
		changed = false
		for _, b := range pl.rules {
			if b.contextFree && !pl.isContextFree(b, nil) {
				b.contextFree, changed = false, true
			}
		}
	}
	pl.root.contextFree = pl.isContextFree(pl.root, nil)
	for _, b := range append([]*block{pl.root}, pl.rules...) {
		if b.contextFree {
			b.expansion = pl.expansionOf(b)
		}
	}
}

// isContextFree takes the innermost loop around b, if its rule has one.
func (pl *plan) isContextFree(b *block, around *program.Loop) bool {
	return !slices.ContainsFunc(b.lines, func(l line) bool {
		return slices.ContainsFunc(l.steps, func(s step) bool { return s.effects != nil || !pl.standsAlone(&s, around) })
	})
}

func (pl *plan) standsAlone(s *step, around *program.Loop) bool {
	branchesAre := func() bool {
		return !slices.ContainsFunc(s.fork.branches, func(b *block) bool { return !pl.isContextFree(b, around) })
	}
	switch n := s.node.(type) {
	case *program.Text, *program.Gap:
		return true
	case *program.Read:
		t := pl.sites[s.site.ID].text
		return n.Var.Name == "" && t != nil && t.lengths.isShort(t.endless) &&
			!slices.ContainsFunc(t.own.Classes, func(c *program.Class) bool { return !isConstant(c.Min) || !isConstant(c.Max) })
	case *program.Loop:
		return n.Open && isConstant(n.From) && isConstant(n.To) && s.loop.counts.isShort(s.loop.endless) && pl.isContextFree(s.loop.body, n)
	case *program.Choice:
		return branchesAre()
	case *program.If:
		return around != nil && n.Cond.Equal(program.Apply(program.OpEq, program.IndexRef(around.Index), program.Int(1))) && branchesAre()
	case *program.Call:
		return len(n.Args) == 0 && pl.rules[n.Rule.ID].contextFree
	}
	return false
}

func isConstant(e *program.Expr) bool { return e == nil || e.Op == program.OpNumber }

// sizesIn returns x as the values of a count or a length.
func sizesIn(x bounds.Interval) narrow {
	return narrow{lo: x.Lo.Clamp64(), hi: x.Hi.Clamp64(), unit: 1}
}

func (n narrow) isShort(endless bool) bool {
	return n.lo <= n.hi && n.lo < mostUnplanned && (endless || n.hi < mostUnplanned)
}

// drawsFreely reports whether b is to be drawn by its expansion.
func (r *run) drawsFreely(b *block) bool {
	return b.contextFree && r.lowers() && r.strategy.attempt == 0 && r.try == 0 && r.options.Size != Max
}

// expansionOf returns the effects that draw a context-free block.
func (pl *plan) expansionOf(b *block) (effects []effect) {
	for i := range b.lines {
		for k := range b.lines[i].steps {
			effects = append(effects, pl.expansionOfStep(&b.lines[i].steps[k]))
		}
	}
	return effects
}

func (pl *plan) expansionOfStep(s *step) effect {
	var branches [][]effect
	if s.fork != nil {
		for _, b := range s.fork.branches {
			branches = append(branches, pl.expansionOf(b))
		}
	}
	switch n := s.node.(type) {
	case *program.Read:
		return func(r *run) bool { return r.expandText(s.site) }
	case *program.Loop:
		l, between, body := s.loop, pl.expansionOf(s.loop.separator), pl.expansionOf(s.loop.body)
		return func(r *run) bool { return r.expandLoop(l, between, body) }
	case *program.Choice:
		f := s.fork
		return func(r *run) bool { return r.performAll(branches[r.pickAlt(f, n, f.all)]) }
	case *program.If:
		return func(r *run) bool {
			if r.isFirstPass {
				return r.performAll(branches[0])
			}
			return r.performAll(branches[1])
		}
	case *program.Call:
		rule := pl.rules[n.Rule.ID]
		return func(r *run) bool {
			ok := r.descend(n, true) && r.performAll(rule.expansion)
			r.ascend()
			return ok
		}
	}
	return printing(s.node)
}

// printing returns the effect of a Text or a Gap.
func printing(n program.Node) effect {
	switch text, ok := n.(*program.Text); {
	case !ok:
		return func(r *run) bool { r.out.gap(); return true }
	case len(text.Value) == 1 && text.Value != "\n":
		mark := text.Value[0]
		return func(r *run) bool { r.out.blank(1)[0] = mark; return true }
	default:
		return func(r *run) bool { r.out.text(text.Value); return true }
	}
}

func (r *run) expandLoop(l *loop, between, body []effect) bool {
	counts, descends := l.counts, r.spine > 0 && l.calls && l.counts.lo <= 2 && l.counts.hi >= 1
	if descends {
		counts.lo, counts.hi = counts.clamp(1, 2)
	} else if l.endless {
		counts.hi = counts.lo + int64(r.sparePasses(l))
	}
	count := int(r.proposerOf(l.Open).value(&r.random, counts))
	if l.endless && !descends {
		r.fuel -= count
	}
	if !r.hasRoom(l.Body.Bytes.Lo.Mul(num.Int(int64(count))).Clamp64()) {
		return false
	}
	outer := r.isFirstPass
	for k := range count {
		r.steps++
		if r.isFirstPass = k == 0; k > 0 {
			r.performAll(between)
		}
		if !l.leaf {
			r.dropPalettes(l.Source.Scope)
		}
		if !r.performAll(body) || !r.hasRoom(0) || k%1024 == 1023 && !r.sound() {
			return false
		}
	}
	r.isFirstPass = outer
	return true
}

func (r *run) expandText(s *bounds.Site) bool {
	t := r.sites[s.ID].text
	lengths := t.lengths
	if t.endless {
		lengths.hi = lengths.lo + int64(r.spareLength())
	}
	length := r.proposerOf(s).value(&r.random, lengths)
	for length > lengths.lo && t.lacksLength(num.Int(length)) {
		length--
	}
	r.steps++
	return r.hasRoom(length) && r.fillPattern(s, t.own, r.out.blank(int(length)))
}
