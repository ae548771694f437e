package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

func acceptAny(num.Num) bool { return true }

// hoist fixes the value of a site before its turn, if it has a range to draw from.
func (r *run) hoist(s *bounds.Site) bool {
	x := r.box.Range(s.Q)
	if x.IsPoint() || !x.IsFinite() {
		return true
	}
	return r.prepare(s) && r.search(s, acceptAny)
}

// prepare draws what is better known before s: sizes come before the values
// that would restrict them, and conditions before what they guard.
func (r *run) prepare(s *bounds.Site) bool {
	if r.box.Range(s.Q).IsPoint() {
		return true
	}
	if r.strategy.drawsSizesFirst() {
		for _, size := range s.Sizes {
			if size.Region != s.Region {
				r.favour(s.Region, size)
			} else if !r.hoist(size) {
				return false
			}
		}
	}
	pushed := r.isPushed(s)
	for _, first := range s.First {
		if (!pushed && r.strategy.drawsConditionsFirst() || !r.box.Range(s.Q).IsFinite()) && !r.hoist(first) {
			return false
		}
	}
	for _, rival := range s.Rivals {
		if (!pushed || s.Region.Parent != nil) && r.OneIn(2) && !r.hoist(rival) {
			return false
		}
	}
	for _, split := range s.Splits {
		if !pushed && r.strategy.decidesOptions(r.try) {
			r.box.Decide(s.Region, split, r.Intn)
		}
	}
	return true
}

// favour narrows a site of an inner region to what its mode would draw, if that
// is possible, so that the values drawn now leave room for it.
func (r *run) favour(from *bounds.Region, s *bounds.Site) bool {
	mode := r.mode(s)
	if !mode.isNarrow() || !r.box.Range(s.Q).IsFinite() {
		return false
	}
	d := r.domainOf(s)
	if d.isEmpty() {
		return false
	}
	ranks := r.window(&d, mode, s.IsSize)
	return r.box.Try(from, s.Q, bounds.Interval{Lo: d.at(ranks.Lo), Hi: d.at(ranks.Hi)})
}

// push makes way for the variables that have a mode of their own, on entering a pass of region.
func (r *run) push(region *bounds.Region) {
	if region == r.system.Root {
		r.limitCorners()
	}
	if r.ways.square && r.strategy.pushes(r.try) {
		r.makeSquare(region)
	}
	if len(r.options.Modes) == 0 || !r.strategy.pushes(r.try) {
		return
	}
	for _, s := range r.system.Sites {
		if _, ok := r.options.Modes[s.Var]; !ok || s.Read == nil || !s.Region.Within(region) {
			continue
		}
		if s.Region == region {
			r.hoist(s)
		} else if x := r.box.Range(s.Q); r.mode(s) == Max && x.IsFinite() {
			r.box.Reach(region, s, x.Hi)
		} else if r.mode(s) == Min && x.IsFinite() {
			r.box.Reach(region, s, x.Lo)
		}
	}
}

// read draws and prints the value of a step.
func (r *run) read(st *step) bool {
	s := st.site
	r.reading = s.Var
	r.box.Move(s.Region, s.At)
	if s.Kind == bounds.Length {
		return r.readText(st)
	}
	places := s.Var.MinPlaces
	if s.Var.MaxPlaces > places {
		places += r.Intn(s.Var.MaxPlaces - places + 1)
	}
	r.places = places
	accept := func(v num.Num) bool { return r.print(s, v, places) && r.perform(st) }
	return st.demand != nil && r.meetDemand(st, accept) || r.draw(s, accept)
}

// print binds and prints v.
func (r *run) print(s *bounds.Site, v num.Num, places int) bool {
	switch {
	case s.Kind == bounds.Symbol:
		word := r.system.Symbols[v.Clamp64()]
		r.out.text(word)
		r.symbol = append(r.symbol[:0], word...)
		return r.state.BindText(s.Read, r.symbol) || r.refused()
	case s.Read.Literal != nil:
		r.out.text(s.Read.Literal.Text)
	default:
		spelling := s.Var.Spelling
		spelling.MinPlaces = places
		r.out.number(spelling, v)
	}
	if s.Scale != one {
		v = v.Quo(s.Scale)
	}
	return r.state.BindNumber(s.Read, v) || r.refused()
}

// draw finds a value for s that accept takes: from its table if it has one, or else by search.
func (r *run) draw(s *bounds.Site, accept func(num.Num) bool) bool {
	if s.Linked && !r.box.Propagate(s.Region) {
		return r.refuted()
	}
	if c := r.columnOf(s); c != nil && !r.isMemberNow(s) {
		return r.deal(s, c, accept)
	}
	return (!s.Linked && len(s.Splits) == 0 || r.prepare(s)) && r.search(s, accept)
}

// offer tries one value. After a failure the caller undoes it.
func (r *run) offer(s *bounds.Site, v num.Num, accept func(num.Num) bool) bool {
	r.steps++
	r.placed++
	if !s.Linked {
		return r.box.Narrow(s.Q, bounds.Point(v)) && accept(v) || r.refuted()
	}
	return r.learn(s.Region, s.Q, bounds.Point(v)) && accept(v)
}

// bounded makes sure that s has a finite range, drawing the rest of its region first if that helps.
func (r *run) bounded(s *bounds.Site) bool {
	for _, other := range s.Region.Sites {
		if r.box.Range(s.Q).IsFinite() {
			return true
		}
		if other.At > s.At && other.Read != nil && !r.hoist(other) {
			return false
		}
	}
	x := r.box.Range(s.Q)
	if !x.IsFinite() && r.stop == nil {
		r.stop = unbounded(s, x)
	}
	return r.stop == nil
}

// listedTries is how often the values that are listed for a site may fail before it takes others.
const listedTries = 4

// search draws s by its mode. If that value is rejected, it shaves the range,
// and then alternates fresh draws with a bisection that leaves out no value.
func (r *run) search(s *bounds.Site, accept func(num.Num) bool) bool {
	if s.Memberships != nil && s.Kind != bounds.Length && r.box.Range(s.Q).IsFinite() {
		if ok, decided := r.drawMember(s, accept); decided {
			return ok
		}
	}
	if x := r.box.Range(s.Q); x.IsPoint() && s.Kind != bounds.Length {
		return r.offer(s, x.Lo, accept)
	} else if !x.IsFinite() && !r.bounded(s) {
		return false
	}
	mode, allowance := r.mode(s), int64(valueAllowance)
	if r.sites[s.ID].crowded {
		allowance += 32 * r.placed
		if r.try > 0 && !s.IsSize {
			mode = Random // the values that a narrow mode gives may be used up
		}
	}
	if s.IsSize && (mode == Min || mode == Max || mode == leastPositive) {
		allowance = loopAllowance
	}
	u, base := r.begin(), len(r.intervals)
	u.variants = maxPasses / 2 // the bisection knows when it has seen everything
	if s.Kind == bounds.Length {
		u.variants = 64
	}
	exhausted := func() bool {
		u.spread = 0
		return r.end(&u, false)
	}
	defer func() { r.intervals = r.intervals[:base] }()
	for {
		// A rejected string says little about the others of its length.
		bisecting := u.tries >= 6 && u.tries%2 == 0 && s.Kind != bounds.Length
		if bisecting {
			if len(r.intervals) == base {
				return exhausted()
			}
			x := r.intervals[len(r.intervals)-1]
			if r.intervals = r.intervals[:len(r.intervals)-1]; !r.box.Try(s.Region, s.Q, x) {
				continue
			}
		}
		x, d := r.box.Range(s.Q), r.spellable(s)
		if len(s.Trends) > 0 && u.tries < 4 && r.draft == 0 {
			d = r.paced(s, d)
		}
		var v num.Num
		if !d.isEmpty() {
			p := mode.proposer(s.IsSize)
			if u.tries+r.try < listedTries {
				p = r.listed(s, p)
			}
			if v = d.value(r.propose(s, p, &d)); r.offer(s, v, accept) {
				if mode != r.mode(s) && mode != Random {
					r.yielded++
				}
				return r.end(&u, true)
			}
		} else if r.refuted(); !bisecting {
			return exhausted()
		}
		if !r.again(&u, allowance) {
			return r.end(&u, false)
		}
		if !bisecting && x.IsPoint() && s.Kind != bounds.Length {
			return exhausted()
		}
		if bisecting && !d.isEmpty() {
			r.bisect(s, x, v)
		}
		if !r.tighten(s, &u, &mode, v) {
			return exhausted()
		}
		if u.tries == 6 && s.Kind != bounds.Length {
			r.intervals = append(r.intervals[:base], r.box.Range(s.Q))
		}
	}
}

// paced cuts the domain of a rising or falling value down to about twice its
// share, so that the passes to come have room. It sometimes does not, which
// keeps every input within reach.
func (r *run) paced(s *bounds.Site, d domain) domain {
	i := slices.IndexFunc(s.Trends, func(t bounds.Trend) bool { return r.box.Holds(t.Guard) })
	if i < 0 {
		return d
	}
	return r.pacedBy(d, r.passesLeft, s.Trends[i].Rises)
}

func (r *random) pacedBy(d domain, passesLeft int, rises bool) domain {
	if passesLeft == 0 || d.members != nil || d.isEmpty() || passesLeft < 8 && r.OneIn(2) || r.OneIn(1<<20) {
		return d
	}
	left := num.Int(int64(passesLeft))
	share := num.Max(d.last.Sub(left), num.Num{}).Mul(two).Quo(left.Add(one)).Floor()
	if share = num.Min(share, d.last); !rises {
		d.lo = d.at(d.last.Sub(share))
	}
	d.last = share
	return d
}

// spellable returns the domain of s, thinned to the decimals that have the chosen places, if any do.
func (r *run) spellable(s *bounds.Site) domain {
	d := r.domainOf(s)
	if s.Scale != one && s.Read != nil && d.members == nil && r.places < s.Var.MaxPlaces && r.box.At == s.At {
		if fewer := d.congruent(num.Pow10(s.Var.MaxPlaces-r.places), num.Num{}); !fewer.isEmpty() {
			return fewer
		}
	}
	return d
}

// bisect queues the parts of x on each side of the rejected v.
func (r *run) bisect(s *bounds.Site, x bounds.Interval, v num.Num) {
	parts := [...]bounds.Interval{{Lo: x.Lo, Hi: v.Sub(one)}, {Lo: v.Add(one), Hi: x.Hi}}
	first := r.Intn(2)
	for _, part := range [...]bounds.Interval{parts[first], parts[1-first]} {
		if !part.IsEmpty() {
			r.intervals = append(r.intervals, part)
		}
	}
}

// tighten prepares the next try after v was rejected. What it narrows stays for the rest of the search.
func (r *run) tighten(s *bounds.Site, u *unit, mode *Mode, v num.Num) bool {
	defer func() { u.box = r.box.Mark() }()
	if u.tries == 1 && s.Linked {
		before := r.work()
		if !r.box.Shave(s.Region, s.Q) {
			return r.refuted()
		}
		u.work += r.work() - before
	}
	extreme := *mode == Min || *mode == Max
	if extreme && (s.Kind != bounds.Length || r.sites[s.ID].text.lacksLength(v)) && (s.IsSize || u.tries < 5) {
		// Step inwards, so that the result is the true extreme.
		u.tries = min(u.tries, 5)
		rest := bounds.AtLeast(v.Add(one))
		if *mode == Max {
			rest = bounds.AtMost(v.Sub(one))
		}
		return r.box.Try(s.Region, s.Q, rest)
	}
	if s.Kind == bounds.Length && r.mode(s) == Max {
		// Strings that must differ can use up the longest ones.
		if u.tries < 24 || !r.sites[s.ID].crowded {
			return true
		}
		*mode = [...]Mode{Max, Edge, Random, Random}[u.tries%4]
		return true
	}
	if next, changes := r.strategy.modeAfter(u.tries, r.mode(s), s.IsSize); changes {
		*mode = next
	}
	return true
}
