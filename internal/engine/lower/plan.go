package lower

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// The sampler's own planner splits the budgets and fills the tables of an inner
// loop, each time that it starts. The code gives it the limits that the box would hold.

// forkPlan keeps the closed forms in step with a fork.
type forkPlan struct {
	*writer
	fork *bounds.Fork
	undo func()
	// taken has a register for what the fork adds to each tally, or 0 if some branch cannot tell.
	taken map[bounds.Quantity]register.Register
}

func (w *writer) watchFork(n program.Node) forkWatcher {
	return &forkPlan{w, w.system.Forks[n], w.closer.Fork(), map[bounds.Quantity]register.Register{}}
}

func (f *forkPlan) enter(branch int) {
	f.undo()
	f.moveTo(f.fork.Branches[branch], f.fork.At+1)
	if f.choice != nil {
		f.require(f.Max(f.closer.Suits(f.region.Accounts), f.isLastLeft(branch)), f.rejected)
		if f.hasState() {
			f.require(f.closer.Viable(), f.rejected)
		}
	}
	f.settleAccounts()
}

// isLastLeft returns whether all the other alternatives have been rejected, so that the aims must give way.
func (f *forkPlan) isLastLeft(branch int) expr {
	var others uint64
	for k, alt := range f.choice.Alts {
		if k != branch && alt.Weight > 0 {
			others |= 1 << k
		}
	}
	return f.Equal(f.anyInput(f.excluded[f.choice]), f.Int(int64(others)))
}

// leadsToAims returns whether the branches that the latest value of v decides on, among nodes, suit the aims.
func (w *writer) leadsToAims(v *program.Var, nodes program.Block) expr {
	suits := w.Int(1)
	for k, n := range nodes {
		branch, ok := n.(*program.If)
		if !ok || !w.isDecidedBy(v, branch.Cond, nodes[:k]) {
			continue
		}
		fork, bodies := w.system.Forks[n], [...]program.Block{branch.Then, branch.Else}
		var each [2]expr
		for side, region := range fork.Branches {
			w.moveTo(region, fork.At+1)
			each[side] = w.Min(w.closer.Suits(region.Accounts), w.leadsToAims(v, bodies[side]))
		}
		if !w.Min(each[:]...).Is(1) {
			suits = w.Min(suits, w.Select(w.holds(w.lowerer.value(branch.Cond)), each[0], each[1]))
		}
	}
	return suits
}

// isDecidedBy reports whether cond reads the latest value of v, and else only values that the nodes between leave alone.
func (w *writer) isDecidedBy(v *program.Var, cond *program.Expr, between program.Block) bool {
	changing := w.written(between)
	unsettled := func(e *program.Expr) bool {
		return e.Aggregate != nil || e.Var != nil && (!e.IsLatest() || slices.Contains(changing, w.latest(e.Var)))
	}
	return cond.Has(func(e *program.Expr) bool { return e.Var == v }) && !cond.Has(unsettled)
}

func (f *forkPlan) leave() {
	for k := range f.region.Accounts {
		a := &f.region.Accounts[k]
		r, seen := f.taken[a.Into]
		if !seen {
			r = f.fresh(1)
		}
		if sum, _ := f.closer.Learned(a.Into); !f.settled[a] {
			r = 0
		} else if r != 0 {
			f.move(r, sum[bounds.Low])
		}
		f.taken[a.Into] = r
	}
}

func (f *forkPlan) end() {
	f.undo()
	last := f.fork.Branches[len(f.fork.Branches)-1]
	f.moveTo(last.Parent, last.End)
	for _, a := range last.Accounts {
		if r := f.taken[a.Into]; r != 0 {
			low, high := f.closer.StaticRange(a.Into)
			f.closer.Learn(a.Into, bounds.Exactly(f.input(r, low, high)))
		}
	}
	f.settleAccounts()
}

// loopPlan keeps them in step with a loop.
type loopPlan struct {
	*writer
	lp   *loop
	own  *bounds.Loop
	undo func()
	// budgets has the position of each part's budget, or -1 if it is the same in all passes.
	budgets []int
	// plans is how many there were when the first pass began.
	plans int
	// results is the first register that the plan sets, or 0.
	results register.Register
}

func (w *writer) watchLoop(lp *loop) loopWatcher {
	p := &loopPlan{writer: w, lp: lp, own: w.characters[lp]}
	if lp.source != nil {
		p.own = w.system.Loops[lp.source.ID]
	} else if p.own == nil {
		return unwatchedLoop{}
	}
	for k := range p.own.Parts {
		if p.budgets = append(p.budgets, -1); !p.own.Parts[k].Fixed {
			p.budgets[k] = int(add(&w.Budgets, &p.own.Parts[k]))
		}
	}
	if w.moveTo(p.own.Body.Parent, p.own.At); !lp.outermost {
		w.closer.Learn(p.own.Count, bounds.Exactly(lp.count))
	}
	p.undo = w.closer.Fork()
	return p
}

func (p *loopPlan) start(exit label) {
	budgets := slices.DeleteFunc(slices.Clone(p.budgets), func(id int) bool { return id < 0 })
	if p.lp.outermost || len(budgets) == 0 && !p.planned(p.own) && p.own.Text == nil {
		return
	}
	plan := Plan{Loop: p.own, Budgets: budgets, Key: p.regs(p.lp.first)}
	in := instruction{Op: register.Plan, More: p.regs(p.lp.first)}
	for _, q := range p.closer.Open(p.own) {
		limits := p.closer.Limits(q)
		if slices.ContainsFunc(p.own.Parts, func(part bounds.Part) bool { return part.Whole == q }) {
			// Or else the first passes around it would use up the budget.
			limits = p.closer.Aimed(q, limits)
		}
		// What owes nothing to this pass is in the box already.
		if limits[bounds.Low].Level > 0 || limits[bounds.High].Level > 0 || q == p.own.Count {
			plan.Known, in.More = append(plan.Known, q), append(in.More, p.regs(limits[:]...)...)
			if p.system.Bears(q, p.own) {
				plan.Key = append(plan.Key, p.regs(limits[:]...)...)
			}
		}
	}
	slices.Sort(plan.Key)
	plan.Key, plan.Results = slices.Compact(plan.Key), p.own.Decided()
	in.Data = add(&p.Plans, plan)
	p.results = p.result(2*len(plan.Results), in)
	for k, q := range plan.Results {
		low, high := p.closer.StaticRange(q)
		r := p.results + register.Register(2*k)
		limits := bounds.Limits{p.input(r, low, high), p.input(r+1, low, high)}
		if p.own.Fixes(q) {
			p.require(p.Equal(limits[bounds.Low], limits[bounds.High]), bail)
			limits = bounds.Exactly(limits[bounds.Low])
		}
		p.closer.Learn(q, limits)
	}
	if p.commit(); p.own.Text != nil {
		p.emit(instruction{Op: register.SpellAtOnce, A: p.reg(p.spelling), Data: in.Data, Else: exit})
	}
}

func (p *loopPlan) enter() {
	p.moveTo(p.own.Body, p.own.At)
	p.plans, p.running = len(p.Plans), append(p.running, p.lp)
	p.closer.Learn(p.own.Index, bounds.Exactly(p.lp.at))
	for k, id := range p.budgets {
		if id < 0 {
			continue
		}
		each := p.own.Parts[k].Each
		low, high := p.closer.StaticRange(each)
		r := p.result(4, instruction{Op: register.Allot, B: p.lp.leftRegister, Data: int32(id)})
		end := func(k register.Register) expr {
			return p.input(r+k, max(low, -register.Vast), min(high, register.Vast))
		}
		p.closer.Learn(each, bounds.Limits{end(0), end(1)})
		p.closer.Aim(each, bounds.Limits{end(2), end(3)})
	}
	p.settleAccounts()
}

func (p *loopPlan) leave() {
	p.moveTo(p.own.Body, p.own.Body.End)
	p.settleAccounts()
	p.settleOnElements()
	for k, id := range p.budgets {
		if id < 0 {
			continue
		}
		part := &p.own.Parts[k]
		spent, _ := p.closer.Learned(part.Each)
		if !spent.IsPoint() {
			p.at = part.Tally.Source.Pos
			p.refuse("look-ahead cannot follow %s from pass to pass", part.Tally.Source.Text)
		}
		p.emit(instruction{Op: register.Spend, A: p.reg(spent[bounds.Low]), B: p.lp.leftRegister, Data: int32(id)})
	}
	if p.running = p.running[:len(p.running)-1]; len(p.Plans) > p.plans {
		p.emit(instruction{Op: register.Unplan, Data: add(&p.Plans, Plan{Loop: p.own})})
	}
}

func (p *loopPlan) end() {
	if p.undo(); p.lp.outermost {
		return
	}
	p.moveTo(p.own.Body.Parent, p.own.Body.End)
	ran := p.Less(p.Int(0), p.lp.count)
	p.keepResults(ran)
	for k, id := range p.budgets {
		part := &p.own.Parts[k]
		if id >= 0 {
			spent := p.input(p.result(1, instruction{Op: register.Spent, Data: int32(id)}), -register.Vast, register.Vast)
			p.closer.Learn(part.Whole, bounds.Exactly(p.Select(ran, spent, p.Int(0))))
		} else if each := p.closer.Value(part.Sum); each != nil {
			p.closer.Learn(part.Whole, bounds.Exactly(p.Mul(p.lp.count, each)))
		}
	}
	if p.own.Text == nil {
		p.settleAccounts()
	}
}

// keepResults holds later draws to what the plan has decided, if there was one.
func (p *loopPlan) keepResults(ran expr) {
	for k, q := range p.own.Decided() {
		if p.results == 0 {
			return
		}
		r, before := p.results+register.Register(2*k), p.closer.Limits(q)
		low, high := p.closer.StaticRange(q)
		p.closer.Learn(q, bounds.Limits{
			p.Select(ran, p.input(r, low, high), before[bounds.Low]), p.Select(ran, p.input(r+1, low, high), before[bounds.High]),
		})
	}
}
