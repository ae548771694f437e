package draw

import (
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// budget is a loop's part of a sum. Drawing each pass from what is left would
// starve the later ones, so a total is chosen and split into shares first. A
// share is an aim, which a pass drops if it fails; only feasibility is binding.
type budget struct {
	*bounds.Part
	whole, each bounds.Interval // as they were when the loop began
	spent       bounds.Interval
	// binding means that some values of the passes would miss whole.
	binding bool
	// tabled means that a table already holds values that meet it.
	tabled bool

	target  num.Num
	aim     register.Aim
	shares  []int64 // above each.Lo, in units
	unit    num.Num
	planned num.Num // the shares so far
	counted int     // how many those are
	missed  int     // passes that had to drop their share
}

// aimingTries is how often a pass tries for its share.
const aimingTries = 4

// How a pass treats its share.
const (
	noAim   = register.NoAim
	exactly = register.Exactly
	atMost  = register.AtMostShare
	atLeast = register.AtLeastShare
)

// planUpTo adds the shares of the passes before the k-th to planned.
func (b *budget) planUpTo(k int) {
	for ; b.counted < k; b.counted++ {
		b.planned = b.planned.Add(b.each.Lo).Add(b.unit.Mul(num.Int(b.shares[b.counted])))
	}
}

// isLoose reports whether a share may be out of exact reach, as a product of sizes is.
func (b *budget) isLoose() bool { return b.Site == nil && b.Tally.IsSize && !b.whole.IsPoint() }

// openBudgets finds the budgets of p, and chooses a total for those that bind.
func (r *run) openBudgets(p *passes) {
	base, count := len(r.budgets), bounds.Point(num.Int(int64(p.count)))
	for i := range p.Parts {
		part := &p.Parts[i]
		if r.overlooks(part.Tally.IsSize || part.Tally.Kind == bounds.Printed) {
			continue
		}
		b := budget{Part: part, whole: r.box.Range(part.Whole), each: r.box.Range(part.Each)}
		if b.each.IsPoint() {
			// A count of 0 can rule out a value in the middle of a range, which no interval shows.
			if _, sure := r.box.Known(part.Sum); !sure && !part.Fixed {
				b.binding, b.aim, b.target = true, exactly, b.whole.Lo
				r.budgets = append(r.budgets, b)
			}
			continue
		}
		natural := count.Mul(b.each)
		if b.binding = !b.whole.Covers(natural) || len(part.Tally.Congruences) > 0; b.binding && !b.each.Lo.IsInf() {
			r.chooseTarget(p, &b, natural)
		}
		r.budgets = append(r.budgets, b)
	}
	// Inner loops append to r.budgets, which may move; this slice stays with its own copy.
	p.budgets = r.budgets[base:len(r.budgets):len(r.budgets)]
}

func (r *run) budgetMode(b *budget) Mode {
	for _, s := range [...]*bounds.Site{b.Site, b.Match} {
		if s != nil && s.Kind != bounds.Computed {
			return r.mode(s)
		}
	}
	if b.Tally.IsSize {
		return r.size
	}
	return r.values
}

func (r *run) shapeOfBudget(b *budget) Shape {
	if b.Site != nil {
		return r.shapeOf(b.Site)
	}
	return r.options.Shape
}

func (r *run) chooseTarget(p *passes, b *budget, natural bounds.Interval) {
	mode, whole := r.budgetMode(b), b.whole.Meet(natural)
	needsMore, needsLess := natural.Lo.Less(whole.Lo), whole.Hi.Less(natural.Hi)
	if whole.Hi.IsInf() {
		whole.Hi = whole.Lo.Add(num.Int(smallMost * int64(p.count)))
	}
	switch kind := b.Tally.Kind; {
	case kind == bounds.Witnesses && needsMore:
		b.aim, b.target = atLeast, whole.Lo
	case kind == bounds.Witnesses:
	case kind == bounds.Printed:
		// Any other budget on sizes is tighter, and has a shape of its own.
		if !r.hasSizeBudget(p) {
			b.aim, b.target = atMost, whole.Hi
		}
	case r.shapeOfBudget(b) == Skewed && b.Tally.Kind == bounds.Summed && b.Match == nil:
		b.aim, b.target = exactly, r.pickTotal(p, b, whole, Max)
	case len(b.Tally.Congruences) > 0:
		b.aim, b.target = exactly, r.pickTotal(p, b, whole, mode)
	case !needsMore && (mode == Min || mode == Small || mode == Edge && !b.Tally.IsSize):
		b.aim, b.target = atMost, whole.Hi
	case !needsLess && p.try == 0 && mode != Min && mode != Small && whole.Lo.Sub(natural.Lo).Mul(num.Int(8)).Less(natural.Hi.Sub(natural.Lo)):
		// Chance is likely to reach so low a bound, and gives the more natural values.
		b.aim, b.target = atLeast, whole.Lo
	default:
		b.aim, b.target = exactly, r.pickTotal(p, b, whole, mode)
	}
}

func (r *run) hasSizeBudget(p *passes) bool {
	count := bounds.Point(num.Int(int64(p.count)))
	for _, part := range p.Parts {
		if part.Tally.IsSize && part.Tally.Kind == bounds.Summed && !r.box.Range(part.Whole).Covers(count.Mul(r.box.Range(part.Each))) {
			return true
		}
	}
	return false
}

func (r *run) pickTotal(p *passes, b *budget, whole bounds.Interval, mode Mode) num.Num {
	d := span(whole)
	if b.Site != nil {
		// Terms on a lattice have a sum on one.
		if terms := r.domainOf(b.Site); terms.members == nil && one.Less(terms.step) {
			d = d.congruent(terms.step, terms.lo.Mul(num.Int(int64(p.count))))
		}
	}
	if b.Tally.Home == p.Body.Parent && len(b.Tally.Feeds) == 1 {
		d = r.restrict(d, b.Tally.Congruences)
	}
	if d.isEmpty() {
		return whole.Lo
	}
	d.unit = num.Int(int64(p.count))
	return d.at(mode.proposer(false).rank(&r.random, &d))
}

// shareBudgets splits the totals that no table has taken.
func (r *run) shareBudgets(p *passes) {
	// The budgets on sizes split alike, so that a test case with many vertices gets many edges.
	var sizes random
	for i := range p.budgets {
		b := &p.budgets[i]
		if b.aim == noAim || b.tabled || b.each.IsPoint() || p.count == 1 && b.aim != exactly {
			continue
		}
		extra := b.target.Sub(b.each.Lo.Mul(num.Int(int64(p.count))))
		b.unit = num.Max(extra.Quo(num.Int(maxRank)).Ceil(), one)
		total, most := extra.Quo(b.unit).Floor().Clamp64(), b.each.Hi.Sub(b.each.Lo).Quo(b.unit).Ceil().Clamp64()
		rand := &r.random
		if b.Tally.IsSize {
			if sizes == (random{}) {
				sizes = seeded(r.Below(1<<32), 0)
			}
			own := sizes
			rand = &own
		}
		b.shares = rand.split(total, p.count, most, r.splitStyle(rand, p, b))
	}
}

// splitStyle is a way to divide a total.
type splitStyle uint8

const (
	evenly   splitStyle = iota
	loosely             // each part anywhere from nothing to twice the mean
	greedily            // a few large parts; the only style that can give every split
	allInOne
)

func (r *run) splitStyle(rand *random, p *passes, b *budget) splitStyle {
	switch {
	case b.Tally.IsSize && p.cases && r.options.Shape == OneBig, b.Site != nil && len(r.options.Modes) > 0 && r.options.Modes[b.Site.Var] == Max:
		return allInOne
	case r.shapeOfBudget(b) == Skewed:
		return [...]splitStyle{allInOne, greedily, greedily}[rand.Intn(3)]
	case r.options.Shape == ManySmall, r.shapeOfBudget(b) == Equal, b.aim == atMost && b.Tally.Kind != bounds.Printed:
		return evenly
	case p.count <= 8:
		return [...]splitStyle{greedily, greedily, greedily, loosely, evenly}[rand.Intn(5)]
	case !b.Tally.IsSize:
		return [...]splitStyle{loosely, loosely, loosely, loosely, loosely, loosely, loosely, greedily}[rand.Intn(8)]
	}
	return [...]splitStyle{loosely, loosely, greedily, evenly}[rand.Intn(4)]
}

// split returns count parts, each from 0 to most, that add up to total if any do.
func (r *random) split(total int64, count int, most int64, style splitStyle) []int64 {
	parts := hugepage.Make[int64](count)
	most = min(most, total)
	for i := 0; i < count && total > 0; i++ {
		rest := int64(count - i - 1)
		room, fits := num.Mul64(rest, most)
		if !fits {
			room = math.MaxInt64
		}
		hi := min(most, total)
		lo := min(max(0, total-room), hi)
		switch style {
		case allInOne:
			lo = hi
		case evenly, loosely:
			mean := min(max((total+r.Between(0, rest))/(rest+1), lo), hi)
			spread := min(mean-lo, hi-mean) * int64(style-evenly)
			lo, hi = mean-spread, mean+spread
		}
		parts[i] = r.Between(lo, hi)
		total -= parts[i]
	}
	chance.Shuffle(&r.Rand, parts, count)
	return parts
}

// allot narrows the k-th pass to what leaves the budgets feasible, and then, as
// far as it can, to its shares.
func (r *run) allot(p *passes, k int) bool {
	rest := bounds.Point(num.Int(int64(p.count - k - 1)))
	for i := range p.budgets {
		b := &p.budgets[i]
		if b.binding && !r.box.Narrow(b.Each, b.whole.Sub(b.spent).Sub(rest.Mul(b.each))) {
			return r.reject(*b.Tally.Source)
		}
	}
	// A pass that begins with a fork learns nothing until it takes a branch.
	if (!p.startsWithFork || len(p.budgets) > 0) && !r.enter(p.Body, p.At) {
		return false
	}
	for i := range p.budgets {
		b := &p.budgets[i]
		if b.shares == nil || r.try >= aimingTries {
			continue
		}
		b.planUpTo(k + 1)
		// What earlier passes left over, or took too much, carries forward.
		x := r.box.Range(b.Each)
		share := num.Min(num.Max(b.planned.Sub(b.spent.Lo), x.Lo), x.Hi)
		switch loose := r.try >= 2 || b.isLoose(); {
		case b.aim == atLeast:
			r.box.Try(p.Body, b.Each, bounds.AtLeast(num.Min(share, b.planned.Sub(b.spent.Hi))))
		case b.aim == exactly && !loose && r.box.Try(p.Body, b.Each, bounds.Point(share)):
		case b.aim == exactly && r.try < 2 && r.box.Try(p.Body, b.Each, bounds.Interval{Lo: share.Add(x.Lo).Quo(two), Hi: share}):
		default:
			r.box.Try(p.Body, b.Each, bounds.AtMost(share))
		}
	}
	return true
}
