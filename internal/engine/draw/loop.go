package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/lower"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// loop is the plan of a loop, or of the characters of a string.
type loop struct {
	*bounds.Loop
	from, to  number
	body      *block
	separator *block
	id        int
	code      [2]func() (*lower.Writer, *lower.Obstacle)
	flat      *flat // for version 1
	// structures are the predicates whose first rows are drawn in this loop.
	structures     []*bounds.Tally
	witnessing     *witnessing
	packing        *packing
	listsNames     bool
	sweeps         bool // each pass is checked against earlier rows, so a try at it costs as much as there are of those
	leaf           bool // it holds no loop and no fork
	startsWithFork bool
	cases          bool // its passes are test cases
	endless        bool // nothing bounds its count
	calls          bool // it holds a call
	counts         narrow
}

// passes is one execution of a loop.
type passes struct {
	*loop
	count       int
	first, step int64
	try         int
	budgets     []budget
	// pinned lists the passes that a constraint singles out, ascending.
	pinned []int
}

func (p *passes) index(k int) int64 { return p.first + p.step*int64(k) }

func (pl *plan) loop(l *bounds.Loop) *loop {
	body := l.Body
	lp := &loop{Loop: l, leaf: len(body.Loops) == 0 && len(body.Forks) == 0}
	lp.id, lp.code = len(pl.loops), pl.lowerLater(lp)
	pl.loops, pl.loopOf[l] = append(pl.loops, lp), lp
	for _, t := range pl.system.Tallies {
		if t.Predicates != nil && body.Parent.Within(t.Home) && body.Parent.Pass() == t.Home.Pass() &&
			slices.ContainsFunc(fedSites(t), func(s *bounds.Site) bool { return s.Region.Within(body) }) {
			lp.structures = append(lp.structures, t)
		}
	}
	slices.SortStableFunc(lp.structures, func(a, b *bounds.Tally) int { return turnOf(a) - turnOf(b) })
	n := l.Source
	if n == nil {
		return lp
	}
	if pl.version.heedsPairs {
		lp.witnessing, lp.packing = pl.witnessingOf(l), pl.packingOf(l)
		pl.hasPacking = pl.hasPacking || lp.packing != nil
		lp.sweeps = slices.ContainsFunc(n.Body, func(n program.Node) bool {
			_, isSweep := n.(*program.Sweep)
			return isSweep
		})
	}
	if !n.Open {
		lp.from, lp.to = pl.code.Number(n.From), pl.code.Number(n.To)
	}
	if lp.body, lp.separator = pl.block(n.Body, body), pl.block(n.Between, body); !pl.version.lowers {
		lp.flat = pl.flatten(lp)
	}
	if len(lp.body.lines) > 0 {
		first := slices.IndexFunc(lp.body.lines[0].steps, func(s step) bool { return s.node != nil })
		lp.startsWithFork = first >= 0 && lp.body.lines[0].steps[first].fork != nil
	}
	plain := pl.version.lookahead.Of(pl.program)
	count := plain.Static(plain.Loops[n.ID].Count)
	lp.endless, lp.calls, lp.counts = n.Open && count.Hi.IsInf(), calls(n.Body), sizesIn(count)
	pl.hasEndlessLoop = pl.hasEndlessLoop || lp.endless
	lp.cases = body.Parent.Pass() == pl.system.Root && one.Less(count.Hi) && slices.ContainsFunc(pl.system.Sites, func(s *bounds.Site) bool {
		return s.IsSize && s.Region.Within(body) && !pl.system.Static(s.Q).IsPoint() && !pl.fixedOutside(s, body)
	})
	if lp.cases {
		for _, s := range pl.system.Root.Sites {
			counts := s == l.Open || s.Var != nil && n.To.Has(func(e *program.Expr) bool { return e.Var == s.Var })
			pl.sites[s.ID].countsCases = pl.sites[s.ID].countsCases || counts
		}
	}
	return lp
}

// fixedOutside reports whether s is the length of a string that all passes of body share.
func (pl *plan) fixedOutside(s *bounds.Site, body *bounds.Region) bool {
	if s.Kind != bounds.Length || s.Var.Pattern.Classes == nil {
		return false
	}
	return !slices.ContainsFunc(s.Var.Pattern.Classes, func(c *program.Class) bool {
		return !c.Min.Equal(c.Max) || c.Min.Has(func(e *program.Expr) bool { return e.Var != nil && (e.Var.Dims > 0 || e.Var.Scope.Within(body.Scope)) })
	})
}

// loop draws all the passes of a loop, and again if the checks after it fail.
func (r *run) loop(s *step) bool {
	l := s.loop
	u := r.begin()
	u.variants = 1
	if l.structures != nil || l.Parts != nil || l.Chain != nil {
		u.variants = 4
	}
	for {
		r.box.Move(l.Body.Parent, l.At)
		p, ok := r.extent(l)
		p.try = u.tries
		if ok && r.passes(&p, s) && r.perform(s) {
			r.recordLoop(&p, true)
			return r.end(&u, true)
		}
		if !r.again(&u, loopAllowance) || l.Open == nil && (!ok || p.count == 0) {
			r.recordLoop(&p, false)
			return r.end(&u, false)
		}
	}
}

// extent evaluates or draws the bounds of a loop.
func (r *run) extent(l *loop) (passes, bool) {
	p, region := passes{loop: l, first: 1, step: 1}, l.Body.Parent
	var count num.Num
	if l.Open != nil {
		if l.endless && r.options.Size == Max {
			return p, r.noLargest(bounds.Source{Pos: l.Source.Pos, Text: "this rule"})
		}
		descends := r.spine > 0 && l.calls && r.box.Try(region, l.Count, bounds.Interval{Lo: one, Hi: two})
		if l.endless && !descends {
			r.box.Try(region, l.Count, bounds.AtMost(r.box.Range(l.Count).Lo.Add(num.Int(int64(r.sparePasses(l))))))
		}
		if !r.draw(l.Open, acceptAny) {
			return p, false
		}
		if count = r.box.Range(l.Count).Lo; l.endless && !descends {
			r.fuel -= int(min(count.Clamp64(), 1<<30))
		}
	} else {
		from, fromStatus := l.from(r.state)
		to, toStatus := l.to(r.state)
		if fromStatus != machine.OK || toStatus != machine.OK || !from.IsInt() || !to.IsInt() {
			return p, r.reject(bounds.Source{Pos: l.Source.Pos, Text: "the bounds of this loop, which must be integers"})
		}
		count = num.Max(to.Sub(from).Add(one), num.Num{})
		if p.first = from.Clamp64(); l.Source.Down {
			p.first, p.step = to.Clamp64(), -1
		}
		if count.Sign() > 0 && (p.first > maxIndex || p.first < -maxIndex) {
			return p, r.reject(bounds.Source{Pos: l.Source.Pos, Text: "the index of this loop, which must start within 2^62"})
		}
		if !r.learn(region, l.Count, bounds.Point(count)) {
			return p, false
		}
	}
	// Passes that may print nothing count too, since a plan takes memory for each.
	least := count.Mul(num.Max(l.Body.Bytes.Lo, num.Frac(1, 16))).Sub(num.Int(smallMost))
	p.count = int(min(count.Clamp64(), maxPasses))
	return p, r.hasRoom(least.Clamp64()) && (p.count < maxPasses || r.hasRoom(r.out.limit+1))
}

// maxIndex keeps the index of a loop inside int64, as the validator does.
const maxIndex = 2 * machine.Unlimited

// maxSilent bounds the work that the limit on bytes does not.
const maxSilent = 1 << 20

// maxPasses is the same on 32-bit systems.
const maxPasses = 1<<31 - 1

// passes plans and draws the passes of p.
func (r *run) passes(p *passes, s *step) bool {
	region, base := p.Body.Parent, len(r.budgets)
	defer func() {
		clear(r.budgets[base:])
		r.budgets = r.budgets[:base]
	}()
	if p.count > 0 && (!r.drawNeeds(p) || !r.planLoop(p) || !r.drawPasses(p, s)) {
		return false
	}
	r.box.Move(region, p.Body.End)
	for i := range p.budgets {
		if b := &p.budgets[i]; !r.learn(region, b.Whole, b.spent) {
			return r.reject(*b.Tally.Source)
		}
	}
	return true
}

// planLoop gives p its budgets and its tables.
func (r *run) planLoop(p *passes) bool {
	r.openBudgets(p)
	if r.planTables(p); r.stop != nil {
		return false
	}
	r.shareBudgets(p)
	return true
}

// drawNeeds draws what bounds the values of the loop but has not come up yet.
func (r *run) drawNeeds(p *passes) bool {
	if p.Body.Active && !r.box.Propagate(p.Body.Parent) {
		return r.refuted()
	}
	for _, s := range p.Needs {
		free := s.Kind == bounds.Hidden && !r.strategy.drawsExtremesFirst(p.try)
		if !free && (!s.Divisor || one.Less(r.box.Range(s.Q).Lo)) && !r.hoistFrom(p.Body.Parent, s) {
			return false
		}
	}
	return true
}

// hoistFrom is hoist from inside a branch, whose own relations then need to hear of it.
func (r *run) hoistFrom(region *bounds.Region, s *bounds.Site) bool {
	x := r.box.Range(s.Q)
	if x.IsPoint() || !x.IsFinite() {
		return true
	}
	return r.prepare(s) && r.search(s, func(num.Num) bool { return region == s.Region || r.box.Propagate(region) || r.refuted() })
}

func (r *run) drawPasses(p *passes, s *step) bool {
	k, ok := 0, true
	if p.Text != nil {
		k = r.spellAtOnce(p)
	} else if !r.version.lowers {
		k, ok = r.drawBlocks(p, s)
	}
	if !ok || k == p.count {
		return ok
	}
	w, retired, lastPass := r.writerOf(p), false, int64(0)
	for k < p.count {
		// A long pass gains nothing by being lowered, beyond what its inner loops do.
		if w != nil && lastPass < blockBytes/2 {
			if done := w.drawBlock(p, k); done > 0 {
				r.options.Passes.Add(int64(done), 0)
				if k += done; !r.hasRoom(0) || k < p.count && !r.sound() {
					return false
				}
				continue
			}
		}
		if !retired && p.count-k > 4 && p.Body.Active {
			defer r.box.Recall(r.box.Retire(p.Body))
		}
		before := r.out.len()
		if !r.pass(p, k, s) || k%1024 == 1023 && !r.sound() {
			return false
		}
		r.options.Passes.Add(0, 1)
		k, retired, lastPass = k+1, true, r.out.len()-before
	}
	return true
}

// pass draws the k-th pass, from 0.
func (r *run) pass(p *passes, k int, s *step) bool {
	defer func(try, left int) { r.try, r.passesLeft = try, left }(r.try, r.passesLeft)
	r.passesLeft = p.count - k - 1
	r.separate(p, k)
	allowance := int64(passAllowance)
	if len(r.columns) > 0 && r.columns[len(r.columns)-1].strict || p.structures != nil || p.sweeps {
		allowance += 32 * r.placed
	}
	u := r.begin()
	if len(r.columns) > 0 {
		u.variants = rowRepairs
	} else if len(p.budgets) > 0 || p.Body.Constrained {
		u.variants = aimingTries
	}
	for r.try = 0; !r.tryPass(p, k, s); r.try = u.tries {
		if !r.again(&u, allowance) || u.tries > 4 && p.Text != nil {
			return r.end(&u, false)
		}
	}
	for i := range p.budgets {
		b := &p.budgets[i]
		b.spent = b.spent.Add(r.box.Range(b.Each))
		if b.missed += u.tries / aimingTries; b.missed > 8+k/4 {
			b.shares = nil
		}
	}
	if p.Text == nil && r.out.len() == u.out.length {
		if r.silent++; r.silent > maxSilent {
			r.tooLarge(p.Source.Pos, "more than a million passes of loops print nothing")
		}
	}
	r.box.Undo(u.box)
	r.dropColumns(u.columns)
	return r.end(&u, r.hasRoom(0))
}

// separate prints what stands before the k-th pass.
func (r *run) separate(p *passes, k int) {
	if k > 0 && p.separator != nil {
		for i := range p.separator.lines {
			r.line(&p.separator.lines[i])
		}
	}
}

func (r *run) tryPass(p *passes, k int, s *step) bool {
	index := p.index(k)
	r.steps++
	r.box.Move(p.Body, p.At)
	r.box.Set(p.Index, bounds.Point(num.Int(index)))
	if p.Text != nil {
		if r.spelled = k; r.position != nil {
			r.state.SetIndex(r.position, index)
		}
	} else {
		r.state.Enter(p.Source.Scope)
		r.state.SetIndex(p.Source.Index, index)
	}
	if !r.allot(p, k) {
		return false
	}
	if p.Text != nil {
		return r.spell(p, k, s)
	}
	if !p.leaf {
		r.dropPalettes(p.Source.Scope)
	}
	if r.push(p.Body); !r.block(p.body) {
		return false
	}
	r.state.Leave(p.Source.Scope)
	return true
}
