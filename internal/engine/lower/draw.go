package lower

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// drawing is the operands of a Draw.
type drawing struct {
	limits     bounds.Limits
	step, pace expr
	// keepsToStated means that the limits are the nearer of those stated and some others.
	keepsToStated bool
}

// draw draws s within its limits and those stated, and has a rejection draw it again. places is set for a number.
func (w *writer) draw(s *bounds.Site, stated bounds.Limits, places expr) expr {
	if x := w.system.Static(s.Q); x.IsFinite() && (x.Lo.BitLen() > 63 || x.Hi.BitLen() > 63) {
		w.refuse("%s may not fit in 64 bits", bounds.Range{Site: s}.Name())
	}
	w.prepare(s)
	first, again := w.plan(s, stated, places)
	limits := w.regs(stated[:]...)
	f := w.emitDraw(Draw{Site: s, Guards: w.guardsOf(s)}, first)
	drawn := w.levels[w.depth()].lines
	redraw := drawn[len(drawn)-1].instruction
	redraw.Op, redraw.Else = register.Redraw, w.newLabel()
	w.place(redraw.Else)
	redraw.B, redraw.C = w.reg(again.limits[bounds.Low]), w.reg(again.limits[bounds.High])
	w.rejected, w.choice = w.aside(redraw), nil
	// Closed forms only guide. What is stated is checked, and only that may be assumed of the value.
	within := w.emit(instruction{Op: register.RequireWithin, A: w.reg(f), B: limits[0], C: limits[1], Else: w.rejected})
	within.onlyInBatches = first.keepsToStated && again.keepsToStated
	within.dormant = stated[bounds.Low].Is(math.MinInt64) && stated[bounds.High].Is(math.MaxInt64)
	f = w.input(w.reg(f), min(stated[bounds.Low].Lo, stated[bounds.High].Hi), stated[bounds.High].Hi)
	w.learn(s.Q, f)
	return f
}

// beforeRedraw emits code between the latest draw and the place to which its redraw returns.
func (w *writer) beforeRedraw(emit func()) {
	own := w.levels[w.depth()]
	at := len(own.lines) - 1
	for own.lines[at].Op != register.Draw {
		at--
	}
	after := slices.Clone(own.lines[at+1:])
	own.lines = own.lines[:at+1]
	emit()
	own.lines = append(own.lines, after...)
}

func (w *writer) emitDraw(d Draw, operands drawing) expr {
	low, high := operands.limits[bounds.Low], operands.limits[bounds.High]
	in := instruction{Op: register.Draw, B: w.reg(low), C: w.reg(high), D: w.reg(operands.step), Data: add(&w.Draws, d), Else: w.rejected}
	if operands.pace != nil {
		in.More = w.regs(operands.pace)
	}
	return w.input(w.result(1, in), min(low.Lo, high.Hi), high.Hi)
}

// plan returns how s is drawn at first, and after a rejection, when it no longer aims as closely.
func (w *writer) plan(s *bounds.Site, stated bounds.Limits, places expr) (first, again drawing) {
	derived := w.closer.Limits(s.Q)
	limits := bounds.Limits{w.atLeast(stated[bounds.Low], derived[bounds.Low]), w.atMost(stated[bounds.High], derived[bounds.High])}
	aimed := w.closer.Aimed(s.Q, limits)
	if aimed != limits {
		w.require(w.AtMost(limits[bounds.Low], limits[bounds.High]), w.rejected)
	}
	loose := bounds.Limits{limits[bounds.Low], aimed[bounds.High]}
	for _, split := range s.Splits {
		aimed = w.decide(s, split, aimed)
	}
	step, residue := w.lattice(s, limits, places)
	first = drawing{limits: w.onLattice(aimed, limits, step, residue), step: step, pace: w.pace(s)}
	again = drawing{limits: w.onLattice(loose, limits, step, residue)}
	first.keepsToStated, again.keepsToStated = first.limits == limits, again.limits == limits
	w.regs(again.limits[:]...)
	return first, again
}

func (w *writer) decide(s *bounds.Site, split *bounds.Split, limits bounds.Limits) bounds.Limits {
	open, options := w.closer.Options(split, s.Q, limits)
	if open.Is(0) {
		return limits
	}
	in := instruction{Op: register.Decide}
	for _, o := range options {
		in.More = append(in.More, w.regs(o.Possible, o.Limits[bounds.Low], o.Limits[bounds.High])...)
	}
	r, open := w.result(2, in), w.Min(open, w.Not(w.pushed(s)))
	return bounds.Limits{
		w.Select(open, w.Max(limits[bounds.Low], w.anyInput(r)), limits[bounds.Low]),
		w.Select(open, w.Min(limits[bounds.High], w.anyInput(r+1)), limits[bounds.High]),
	}
}

func (w *writer) pushed(s *bounds.Site) expr {
	if _, known := w.Pushed[s]; !known {
		w.Pushed[s] = w.fresh(1)
	}
	return w.Input(int(w.Pushed[s]), 0, 0, 1)
}

// lattice returns the step between the values of s, and what they leave when divided by it.
func (w *writer) lattice(s *bounds.Site, limits bounds.Limits, places expr) (step, residue expr) {
	static := w.system.Lattice(s.Q)
	switch {
	case static.Members != nil:
	case static.Step.Sign() > 0:
		return w.Int(w.fitting(static.Step)), w.Int(w.fitting(static.Offset.Mod(static.Step)))
	case len(s.Congruences) > 0:
		c := s.Congruences[0]
		modulus, modulusKnown := w.closer.Known(c.Modulus)
		residue, residueKnown := w.closer.Known(c.Residue)
		applies := w.Min(modulusKnown, residueKnown, w.closer.Holds(c.Guard))
		return w.Select(applies, w.Max(w.Abs(modulus), w.Int(1)), w.Int(1)), residue
	case places != nil && s.Var.MinPlaces < s.Var.MaxPlaces:
		// The decimals that have the chosen places, if any do.
		step = w.Max(w.Pow(w.Int(10), w.Sub(w.Int(int64(s.Var.MaxPlaces)), places)), w.Int(1))
		some := w.AtMost(w.DivUp(limits[bounds.Low], step), w.Div(limits[bounds.High], step))
		return w.Select(some, step, w.Int(1)), w.Int(0)
	}
	return w.Int(1), w.Int(0)
}

// onLattice moves the ends of aimed to the lattice: inwards, or else to the nearest point of it within limits.
func (w *writer) onLattice(aimed, limits bounds.Limits, step, residue expr) bounds.Limits {
	if step.Is(1) {
		return aimed
	}
	up := func(f expr) expr { return w.Add(f, w.Mod(w.Sub(residue, f), step)) }
	down := func(f expr) expr { return w.Sub(f, w.Mod(w.Sub(f, residue), step)) }
	if aimed == limits {
		return bounds.Limits{up(limits[bounds.Low]), limits[bounds.High]}
	}
	high := w.Max(down(aimed[bounds.High]), up(limits[bounds.Low]))
	return bounds.Limits{w.Min(up(aimed[bounds.Low]), high), w.Min(high, limits[bounds.High])}
}

func (w *writer) pace(s *bounds.Site) expr {
	if len(s.Trends) == 0 {
		return nil
	}
	rest, pace := w.Plus(w.running[len(w.running)-1].left, -1), w.Int(0)
	for _, trend := range slices.Backward(s.Trends) {
		own := rest
		if !trend.Rises {
			own = w.Neg(rest)
		}
		pace = w.Select(w.closer.Holds(trend.Guard), own, pace)
	}
	return pace
}

// prepare draws what is better known before s, as the search does.
func (w *writer) prepare(s *bounds.Site) {
	if !s.Linked && len(s.Splits) == 0 {
		return
	}
	for _, size := range s.Sizes {
		switch {
		case !w.restricts(s, size):
		case size.Region == s.Region:
			w.hoist(size, w.Int(1))
		default:
			w.Restricted = append(w.Restricted, size)
		}
	}
	for _, first := range s.First {
		if w.system.Static(s.Q).IsFinite() {
			w.hoist(first, w.Not(w.pushed(s)))
		} else {
			w.hoist(first, w.Int(1))
		}
	}
	for _, rival := range s.Rivals {
		w.hoist(rival, w.flag(w.result(1, instruction{Op: register.Coin})))
	}
}

// restricts reports whether the value of s has a say in the limits of other.
func (w *writer) restricts(s, other *bounds.Site) bool {
	defer w.closer.Fork()()
	before := w.closer.Limits(other.Q)
	low, high := w.closer.StaticRange(s.Q)
	w.closer.Learn(s.Q, bounds.Exactly(w.input(register.Zero, low, high)))
	return w.closer.Limits(other.Q) != before
}

// hoist draws s before its turn, in the passes where cond holds. At its turn, its limits are then that value.
func (w *writer) hoist(s *bounds.Site, cond expr) {
	known, _ := w.closer.Learned(s.Q)
	if known.IsPoint() || s.Kind == bounds.Computed || slices.Contains(w.hoisting, s) || !w.system.Static(s.Q).IsFinite() {
		return
	}
	w.hoisting = append(w.hoisting, s)
	w.prepare(s)
	w.hoisting = w.hoisting[:len(w.hoisting)-1]
	before := w.closer.Limits(s.Q)
	first, _ := w.plan(s, bounds.Limits{w.Int(math.MinInt64), w.Int(math.MaxInt64)}, nil)
	f := w.emitDraw(Draw{s, true, w.guardsOf(s)}, first)
	w.closer.Learn(s.Q, bounds.Limits{w.Select(cond, f, before[bounds.Low]), w.Select(cond, f, before[bounds.High])})
}

func (w *writer) learn(q bounds.Quantity, f expr) {
	w.closer.Learn(q, bounds.Exactly(f))
	w.settleAccounts()
}

// settleAccounts rejects the latest value if that completes a sum for which there is no room.
func (w *writer) settleAccounts() {
	for k := range w.region.Accounts {
		a := &w.region.Accounts[k]
		if w.settled[a] || !w.closer.HasLearned(a.Sum) {
			continue
		}
		if sum := w.closer.Value(a.Sum); sum != nil {
			w.settle(a, sum)
		}
	}
}

// settleOnElements ends a pass. It settles the sums that read another array, and gives up a pass that lacks its element.
func (w *writer) settleOnElements() {
	for k := range w.region.Accounts {
		a := &w.region.Accounts[k]
		if w.settled[a] || !w.closer.HasLearned(a.Sum) || !a.Sum.HasElements() {
			continue
		}
		if sum, known := w.closer.Known(a.Sum); !known.Is(0) {
			w.require(known, bail)
			w.settle(a, sum)
		}
	}
}

func (w *writer) settle(a *bounds.Account, sum expr) {
	// A sum that is whole here is checked by an action, and one that is the same in every pass by the count.
	if !a.IsWhole() && !w.isFixed(a) {
		room := w.closer.Room(*a)
		w.require(w.Min(w.AtMost(room[bounds.Low], sum), w.AtMost(sum, room[bounds.High])), w.rejected)
	}
	w.settled[a] = true
	w.closer.Learn(a.Into, bounds.Exactly(sum))
}

func (w *writer) isFixed(a *bounds.Account) bool {
	l := w.region.Loop
	return l != nil && slices.ContainsFunc(l.Parts, func(part bounds.Part) bool { return part.Each == a.Into && part.Fixed })
}
