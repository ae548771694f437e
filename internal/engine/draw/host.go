package draw

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
	"github.com/ccfg-lang/ccfg-go/internal/engine/lower"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// writer is the register machine of one loop, and its register.Host. It answers
// with the proposers and the planner of the search, so that both draw alike.
type writer struct {
	*run
	*lower.Writer
	register.Backoff
	machine *register.Machine
	// plans are those of the inner loops in the passes that are running.
	plans []innerPlan
	// inner is the loop that was planned last, and mark is the box before that.
	inner passes
	mark  int
	memos map[string]*memo
	key   []byte
	// alone means that no other table had a say in the latest plan. recalled is its string, if a memo gave that.
	alone    bool
	recalled []byte
	// member is the string that a set has given the latest Draw, if spellsMember.
	member       []byte
	spellsMember bool
	// unplanned has the source of each Draw while it has no table.
	unplanned []register.Source
	// proposers has that of each Draw whose values are any integers, and numerals what draws those beyond 64 bits.
	proposers []proposer
	numerals  map[int]*numerals
}

type innerPlan struct {
	loop    *bounds.Loop
	columns int // how many there were before it
}

// setSource says where the k-th Draw gets its values, and reports whether the machine can take them from there.
func (w *writer) setSource(k int) bool {
	s, source := w.Draws[k].Site, register.Source{Uniform: true}
	if s != nil {
		facts := &w.sites[s.ID]
		source = register.Source{
			Uniform: w.proposerOf(s).isUniform() && !s.Prime && len(s.Trends) == 0, Members: facts.members(),
			Bounded: w.system.Static(s.Q).IsFinite(), Letters: w.plainLetters(s),
		}
		if s.Memberships != nil {
			source.Uniform, source.Letters = false, ""
		}
		source.Lower, source.Higher = w.ranksOf(s)
		if c := w.packedColumnOf(s); c != nil && !w.Draws[k].Early {
			if source.Table, c.Shared = &c.Table, len(c.sites) > 1; c.through != nil || c.cond != nil || s.IsMember() {
				return false
			}
		}
	}
	w.machine.SetSource(k, source)
	return true
}

// narrowProposerOf returns nil unless any range of s is a narrow domain, if it is not too far out.
func (r *run) narrowProposerOf(s *bounds.Site) proposer {
	if s == nil || s.Memberships != nil && s.Kind == bounds.Length || s.Prime || r.Source != nil || r.system.Lattice(s.Q).Members != nil || s.Kind == bounds.Symbol || s.Kind == bounds.Character {
		return nil
	}
	return r.proposerOf(s)
}

// setSourcesOf sets those of the sites that the columns serve.
func (w *writer) setSourcesOf(columns []*column) bool {
	for k, d := range w.Draws {
		if serves(columns, d.Site) && !w.setSource(k) {
			return false
		}
	}
	return true
}

func (w *writer) domainFor(s *bounds.Site, r register.Request) domain {
	x := bounds.Interval{Lo: num.Int(r.Low), Hi: num.Int(r.High)}
	d := w.domainIn(s, x)
	if d.members == nil && r.Step != 1 {
		d.step = num.Int(r.Step)
		d.last = d.last.Quo(d.step).Floor()
	}
	return d
}

func (w *writer) Propose(source int, r register.Request) (int64, bool) {
	s := w.Draws[source].Site
	if s == nil {
		return w.Between(r.Low, r.High), true
	}
	if p := w.proposers[source]; p != nil && r.Step == 1 && r.Pace == 0 && r.Tries == 0 && !w.heedsSets(source, r) {
		if n, ok := narrowOf(r.Low, r.High, s.Scale); ok {
			return w.proposeNarrow(s, p, n), true
		}
	}
	d := w.domainFor(s, r)
	if d.isEmpty() {
		return 0, false
	}
	if r.Dealt {
		return w.repair(source, &d, r.Tries)
	}
	if s.Memberships != nil {
		if v, outcome := w.proposeMember(source, &d, r.Tries); outcome != noSuggestion {
			w.machine.Hopeless = outcome == hopeless
			return v.Clamp64(), outcome == suggested
		}
	}
	if r.Pace != 0 {
		d = w.pacedBy(d, int(max(r.Pace, -r.Pace)), r.Pace > 0)
	}
	// A rejected extreme gives way to its neighbour.
	inward := num.Min(num.Int(int64(r.Tries)), d.last)
	switch mode := w.mode(s); {
	case r.Tries > 0 && mode == Min && s.Kind != bounds.Length:
		return d.value(inward).Int64()
	case r.Tries > 0 && mode == Max && s.Kind != bounds.Length:
		return d.value(d.last.Sub(inward)).Int64()
	}
	if own := w.ways.of(s); r.Tries > 1 && (own.hasMode || own.spans != nil) {
		return d.value(Random.proposer(false).rank(&w.random, &d)).Int64()
	}
	return d.value(w.propose(s, w.proposerOf(s), &d)).Int64()
}

// repair replaces the value that a table has just dealt, as deal does.
func (w *writer) repair(source int, d *domain, tries int) (int64, bool) {
	table := w.machine.Sources[source].Table
	c := w.columns[slices.IndexFunc(w.columns, func(c *column) bool { return &c.Table == table })]
	if c.strict || c.texts != nil {
		return 0, false
	}
	c.widen()
	row := c.Next - 1
	if !c.movable {
		return d.near(c.at(row), tries-1).Int64()
	}
	c.swap(row, row+w.Intn(len(c.Values)-row))
	return c.Values[row], true
}

func (w *writer) Window(source int, r register.Request) (register.Request, bool) {
	s := w.Draws[source].Site
	d := w.domainFor(s, r)
	if d.isEmpty() || d.prime || s.Memberships != nil {
		return r, false
	}
	ranks, fixed := w.proposerOf(s).window(&d)
	r.Low, r.High = d.at(ranks.Lo).Clamp64(), d.at(ranks.Hi).Clamp64()
	return r, fixed
}

func (w *writer) Spell(source int, text []byte, counts []register.Register) bool {
	s := w.Draws[source].Site
	if table := w.machine.Sources[source].Table; table != nil {
		c := w.columns[slices.IndexFunc(w.columns, func(c *column) bool { return &c.Table == table })]
		return len(c.texts[c.Next-1]) == len(text) && copy(text, c.texts[c.Next-1]) >= 0
	}
	if s.IsMember() && w.spellsMember {
		return len(w.member) == len(text) && copy(text, w.member) >= 0
	}
	w.givenCounts = w.machine.Counts(counts)
	_, ok := w.compose(&step{site: s}, w.sites[s.ID].text, text)
	w.givenCounts = nil
	return ok
}

func (w *writer) AppendNumeral(source int, text []byte) []byte {
	s := w.Draws[source].Site
	if n := w.numerals[source]; n != nil {
		return n.append(&w.random, text)
	}
	if !w.box.Range(s.Q).IsFinite() {
		return nil
	}
	d := w.domainOf(s)
	if d.isEmpty() {
		return nil
	}
	if _, tried := w.numerals[source]; !tried && w.proposerOf(s).isUniform() && w.Source == nil {
		w.numerals[source] = numeralsOf(&d)
		return w.AppendNumeral(source, text)
	}
	return numeral.Spelling{}.Append(text, d.value(w.propose(s, w.proposerOf(s), &d)))
}

func (w *writer) Plan(id int, known []register.Register, results register.Register) bool {
	plan, registers := &w.Plans[id], w.machine.Registers
	before, key := len(w.columns), w.keyOf(id)
	w.plans = append(w.plans, innerPlan{plan.Loop, before})
	// A table that an outer loop has filled, or an earlier one of this pass, has a say in the plan too.
	inside := func(c *column) bool { return c.isWithin(plan.Loop.Body) }
	w.alone, w.recalled = !slices.ContainsFunc(w.columns[w.columnFloor:], inside), nil
	if m := w.memos[string(key)]; m != nil && w.alone {
		return w.recall(id, m)
	}
	l, at, base := w.loopOf[plan.Loop], w.box.At, len(w.budgets)
	w.mark = w.box.Mark()
	w.inner = passes{loop: l, first: registers[known[0]], step: 1}
	if l.Source != nil && l.Source.Down {
		w.inner.step = -1
	}
	w.box.Move(l.Body.Parent, l.At)
	ok := w.learnAll(plan.Known, known[1:]) && w.planInner(plan)
	if ok && w.alone && l.Text == nil {
		w.remember(id, w.columns[before:])
	}
	for k, q := range plan.Results {
		x := w.box.Range(q)
		registers[int(results)+2*k], registers[int(results)+2*k+1] = x.Lo.Clamp64(), x.Hi.Clamp64()
	}
	// A string's plan is still needed by SpellAtOnce, which comes next.
	if w.box.At, w.budgets = at, w.budgets[:base]; !ok || l.Text == nil {
		w.box.Undo(w.mark)
	}
	return ok
}

// learnAll narrows the box to the limits in pairs of registers.
func (w *writer) learnAll(quantities []bounds.Quantity, pairs []register.Register) bool {
	for k, q := range quantities {
		low, high := w.machine.Registers[pairs[2*k]], w.machine.Registers[pairs[2*k+1]]
		x := bounds.Interval{Lo: num.Int(low), Hi: num.Int(high)}
		if low == math.MinInt64 {
			x.Lo = num.NegInf
		}
		if high == math.MaxInt64 {
			x.Hi = num.Inf
		}
		if !w.box.Narrow(q, x) {
			return false
		}
	}
	return true
}

func (w *writer) planInner(plan *lower.Plan) bool {
	p, before := &w.inner, len(w.columns)
	count := w.box.Range(p.Count).Lo.Clamp64()
	// The search takes over a loop too long for a block, before memory is taken for it.
	if p.count = int(count); count > 2*blockBytes || len(p.Needs) > 0 && !w.drawNeeds(p) || !w.planLoop(p) {
		return false
	}
	for _, id := range plan.Budgets {
		if !w.lend(p, id, 0) {
			return false
		}
	}
	return w.setSourcesOf(w.columns[before:])
}

func (w *writer) SpellAtOnce(id int, text []byte) bool {
	if w.recalled != nil {
		copy(text, w.recalled)
		w.columns[len(w.columns)-1].Next = len(text)
		return true
	}
	p, outer := &w.inner, w.spelling
	w.spelling = text
	done := w.spellAtOnce(p) == p.count
	for _, k := range w.Plans[id].Budgets {
		if b := p.budgetOf(w.Budgets[k]); b != nil && done {
			w.machine.Budgets[k].Spent = b.spent.Lo.Clamp64()
		} else if done {
			w.machine.Budgets[k].Spent = w.machine.Budgets[k].Each.Low * int64(p.count)
		}
	}
	if w.spelling = outer; done && w.alone {
		w.remember(id, w.columns[w.plans[len(w.plans)-1].columns:])
	}
	w.box.Undo(w.mark)
	return done
}

func (w *writer) Unplan(id int) {
	outer, kept := w.Plans[id].Loop, len(w.plans)
	for kept > 0 && w.plans[kept-1].loop != outer && w.plans[kept-1].loop.Body.Within(outer.Body) {
		kept--
	}
	w.dropPlans(kept)
	w.dropPalettes(outer.Source.Scope)
}

func (w *writer) Rewind() { w.dropPlans(0) }

func (w *writer) dropPlans(kept int) {
	if kept == len(w.plans) {
		return
	}
	all := w.columns
	w.columns, w.plans = all[:w.plans[kept].columns], w.plans[:kept]
	for k, d := range w.Draws {
		switch {
		case !serves(all[len(w.columns):], d.Site):
		case len(w.columns) == 0:
			w.machine.Sources[k] = w.unplanned[k]
		default:
			w.setSource(k)
		}
	}
	clear(all[len(w.columns):])
}
