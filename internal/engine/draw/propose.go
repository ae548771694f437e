package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// A proposer picks the values of a read from what it can still be. The search,
// the tables and the register machine all ask it, so they cannot differ.
type proposer interface {
	// rank picks a rank of d, which is not empty.
	rank(r *random, d *domain) num.Num
	// value picks the value of that rank, where there is no Source.
	value(r *random, n narrow) int64
	// window returns the ranks that it picks from, if those are fixed and each is as likely.
	window(d *domain) (ranks bounds.Interval, fixed bool)
	// isUniform reports whether that is all the ranks of any domain.
	isUniform() bool
}

// byMode proposes as a Mode says. A size stays closer to its least value than other numbers do.
type byMode struct {
	mode   Mode
	isSize bool
}

var modeProposers = func() (all [modes][2]byMode) {
	for mode := range all {
		all[mode] = [2]byMode{{Mode(mode), false}, {Mode(mode), true}}
	}
	return all
}()

// proposer returns that of a mode other than Mixed, without allocating.
func (m Mode) proposer(isSize bool) proposer {
	if isSize {
		return &modeProposers[m][1]
	}
	return &modeProposers[m][0]
}

// isNarrow reports whether m keeps to a small part of any range.
func (m Mode) isNarrow() bool { return m != Random && m != Log && m != Edge }

func (p *byMode) isUniform() bool { return p.mode == Random }

func (p *byMode) window(d *domain) (bounds.Interval, bool) {
	switch p.mode {
	case Min:
		return bounds.Point(num.Num{}), true
	case Max:
		return bounds.Point(d.last), true
	case Small:
		return d.small(p.isSize), true
	case Low:
		return bounds.Interval{Hi: fewOf(d.last)}, true
	case High:
		return bounds.Interval{Lo: d.last.Sub(fewOf(d.last)), Hi: d.last}, true
	case lowerHalf:
		return bounds.Interval{Hi: d.last.Quo(two).Floor()}, true
	case upperHalf:
		return bounds.Interval{Lo: d.last.Quo(two).Ceil(), Hi: d.last}, true
	case leastPositive:
		return bounds.Point(d.rank(d.unit)), true
	}
	return bounds.Interval{Hi: d.last}, p.mode == Random
}

// fewOf returns about the square root of last, or 0 if that is below 2.
func fewOf(last num.Num) num.Num {
	root, _ := two.Pow(num.Int(int64(last.BitLen() / 2)))
	return root.Sub(one)
}

func (p *byMode) rank(r *random, d *domain) num.Num {
	if n, ok := d.narrow(); ok && r.Source == nil {
		return num.Int(p.value(r, n) - n.lo)
	}
	return r.rankIn(d, r.window(d, p.mode, p.isSize))
}

// window returns the ranks that a mode draws from uniformly. For Log and Edge it draws the window too.
func (r *random) window(d *domain, mode Mode, isSize bool) bounds.Interval {
	switch {
	case mode == Edge:
		inward := num.Min(num.Int(int64(r.Intn(3)/2)), d.last)
		if r.OneIn(2) {
			return bounds.Point(d.last.Sub(inward))
		}
		return bounds.Point(inward)
	case mode == Log && !d.symbols:
		return d.ranksIn(r.magnitude(d.at(num.Num{}), d.at(d.last)))
	}
	ranks, _ := mode.proposer(isSize).window(d)
	return ranks
}

// mode returns how s is drawn in this attempt.
func (r *run) mode(s *bounds.Site) Mode {
	if len(r.options.Modes) > 0 && s.Kind != bounds.Character {
		if mode, ok := r.options.Modes[s.Var]; ok {
			return mode
		}
	}
	switch own := r.ways.of(s); {
	case own.hasMode && r.followsWays:
		return own.mode
	case r.sites[s.ID].countsCases:
		return r.cases
	case s.IsSize:
		return r.size
	}
	return r.values
}

func (r *run) proposerOf(s *bounds.Site) proposer { return r.listed(s, r.mode(s).proposer(s.IsSize)) }

// listed returns a proposer of the values that are listed for s, if any are, and else otherwise.
func (r *run) listed(s *bounds.Site, otherwise proposer) proposer {
	spans := r.ways.of(s).spans
	if spans == nil || !r.followsWays {
		return otherwise
	}
	// Each is asked for many times, and nearly always with the same otherwise.
	own := &r.listings[s.ID]
	if own.spans == nil {
		*own = among{spans: spans, otherwise: otherwise}
	} else if own.otherwise != otherwise {
		return &among{spans: spans, otherwise: otherwise}
	}
	return own
}

// isPushed reports whether s is to be at an end of its range, whatever that leaves for the values after it.
func (r *run) isPushed(s *bounds.Site) bool {
	mode := r.mode(s)
	return mode == Min || mode == Max || mode == leastPositive || s.IsSize && mode == Small
}

// ranksOf returns how many further values are drawn below and above that of s.
// A Source is spared them, since each would be a choice that changes nothing.
func (r *run) ranksOf(s *bounds.Site) (lower, higher int) {
	if !r.version.ranks || r.Source != nil || r.ways.of(s).hasMode {
		return 0, 0
	}
	return s.Lower, s.Higher
}

// proposing returns a copy of d for a proposer, valid until the next call. The caller's own would have to be on the heap.
func (r *run) proposing(d domain) *domain {
	r.proposed = d
	return &r.proposed
}

// propose returns a rank of d for s.
func (r *run) propose(s *bounds.Site, p proposer, d *domain) num.Num {
	own := r.proposing(*d)
	lower, higher := r.ranksOf(s)
	if lower+higher == 0 {
		return p.rank(&r.random, own)
	}
	ranks := make([]num.Num, 0, 8)
	for range lower + higher + 1 {
		ranks = append(ranks, p.rank(&r.random, own))
	}
	slices.SortFunc(ranks, num.Num.Cmp)
	return ranks[lower]
}

// proposeNarrow is the value of the rank that propose gives, where there is no Source.
func (r *run) proposeNarrow(s *bounds.Site, p proposer, n narrow) int64 {
	lower, higher := r.ranksOf(s)
	if lower+higher == 0 {
		return p.value(&r.random, n)
	}
	values := append(make([]int64, 0, 8), p.value(&r.random, n))
	for range lower + higher {
		values = append(values, p.value(&r.random, n))
	}
	if len(values) == 2 {
		return [...]int64{min(values[0], values[1]), max(values[0], values[1])}[lower]
	}
	slices.Sort(values)
	return values[lower]
}

// fillRanks draws each of ranks from a coarse domain.
func (r *random) fillRanks(ranks []int64, d *domain, p proposer) {
	if window, fixed := p.window(d); fixed && r.Source == nil {
		r.Fill(ranks, window.Lo.Clamp64(), uint64(window.Hi.Sub(window.Lo).Clamp64()))
		return
	}
	if n, ok := d.narrow(); ok && r.Source == nil {
		for i := range ranks {
			ranks[i] = p.value(r, n) - n.lo
		}
		return
	}
	for i := range ranks {
		ranks[i] = p.rank(r, d).Clamp64()
	}
}
