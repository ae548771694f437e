package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

var (
	one = num.Int(1)
	two = num.Int(2)
)

// Source makes the sampler's choices in place of its own generator.
type Source = chance.Source

// SeedOf returns the seed whose first test is test k of seed.
func SeedOf(seed uint64, k int) uint64 { return chance.SeedOf(seed, k) }

// random is chance, with the sampler's ways to draw from it.
type random struct{ chance.Rand }

func seeded(seed, stream uint64) random { return random{chance.Seeded(seed, stream)} }

// domain is the values that a site can take, numbered in ascending order by their rank.
type domain struct {
	lo, step num.Num
	members  []num.Num // if set, in place of lo and step
	last     num.Num   // the highest rank; negative if there is no value
	unit     num.Num   // the value that stands for 1
	symbols  bool      // the values have an order but no magnitude
	prime    bool
}

func span(x bounds.Interval) domain {
	return domain{lo: x.Lo, step: one, last: x.Hi.Sub(x.Lo), unit: one}
}

// choiceOf returns a domain of so many symbols.
func choiceOf(count int) domain {
	return domain{step: one, last: num.Int(int64(count - 1)), unit: one, symbols: true}
}

// domainIn returns the values of s in x, whatever lattice they lie on unless they are listed.
func (r *run) domainIn(s *bounds.Site, x bounds.Interval) domain {
	d := span(x)
	d.unit, d.prime, d.symbols = s.Scale, s.Prime, s.Kind == bounds.Symbol || s.Kind == bounds.Character
	if lattice := r.system.Lattice(s.Q); lattice.Members != nil {
		d.members = lattice.Slice(x)
		d.last = num.Int(int64(len(d.members) - 1))
	}
	return d
}

// domainOf returns what s can be now. Its range must be finite.
func (r *run) domainOf(s *bounds.Site) domain {
	d, lattice := r.domainIn(s, r.box.Range(s.Q)), r.system.Lattice(s.Q)
	if lattice.Members != nil {
		return d
	}
	if lattice.Step.Sign() > 0 {
		d = d.congruent(lattice.Step, lattice.Offset)
	}
	d = r.restrict(d, s.Congruences)
	for _, dividend := range s.Dividends {
		value, known := r.box.Known(dividend.Value)
		if n, fits := value.Abs().Int64(); known && fits && n > 0 && d.lo.Sign() >= 0 && r.box.Holds(dividend.Guard) {
			return d.among(dividend.Divisors(n))
		}
	}
	return d
}

// among keeps the values that are in an ascending list.
func (d domain) among(list []num.Num) domain {
	if d.isEmpty() {
		return d
	}
	list = bounds.Lattice{Members: list}.Slice(bounds.Interval{Lo: d.lo, Hi: d.at(d.last)})
	if d.step != one || d.prime {
		list = slices.DeleteFunc(slices.Clone(list), func(v num.Num) bool { return v.Sub(d.lo).Mod(d.step).Sign() != 0 || d.prime && !v.IsPrime() })
	}
	d.members, d.last, d.step, d.prime = list, num.Int(int64(len(list)-1)), one, false
	return d
}

// restrict keeps of d what the congruences that apply now allow.
func (r *run) restrict(d domain, congruences []bounds.Congruence) domain {
	for _, c := range congruences {
		modulus, known := r.box.Known(c.Modulus)
		residue, alsoKnown := r.box.Known(c.Residue)
		if known && alsoKnown && modulus.IsInt() && residue.IsInt() && modulus.Sign() != 0 && r.box.Holds(c.Guard) {
			d = d.congruent(modulus.Abs(), residue)
		}
	}
	return d
}

// congruentSearch bounds the search for a value that meets two congruences.
const congruentSearch = 1 << 12

// congruent keeps the values that leave residue when divided by modulus.
func (d domain) congruent(modulus, residue num.Num) domain {
	skip, period := residue.Sub(d.lo).Mod(modulus), modulus
	if d.step != one {
		period = modulus.Quo(num.GCD(modulus, d.step))
		if num.Int(congruentSearch).Less(period) {
			return d
		}
		for skip = (num.Num{}); skip.Less(period) && d.at(skip).Sub(residue).Mod(modulus).Sign() != 0; {
			skip = skip.Add(one)
		}
		if skip.Equal(period) {
			d.last = one.Neg()
			return d
		}
	}
	d.lo, d.step, d.last = d.at(skip), d.step.Mul(period), d.last.Sub(skip).Quo(period).Floor()
	return d
}

func (d *domain) isEmpty() bool { return d.last.Sign() < 0 }

func (d *domain) at(rank num.Num) num.Num {
	if d.members != nil {
		return d.members[rank.Clamp64()]
	}
	return d.lo.Add(d.step.Mul(rank))
}

// value is at, moved to the next prime if d holds only primes, or else to the one before.
func (d *domain) value(rank num.Num) num.Num {
	if !d.prime {
		return d.at(rank)
	}
	for _, step := range [...]num.Num{one, one.Neg()} {
		for k, tries := rank, 0; k.Sign() >= 0 && !d.last.Less(k) && tries < congruentSearch; k, tries = k.Add(step), tries+1 {
			if d.at(k).IsPrime() {
				return d.at(k)
			}
		}
	}
	return d.at(rank)
}

// rank returns the rank of the least value that is at least v, or the last rank.
func (d *domain) rank(v num.Num) num.Num {
	var rank num.Num
	switch {
	case d.members != nil:
		i, _ := slices.BinarySearchFunc(d.members, v, num.Num.Cmp)
		rank = num.Int(int64(i))
	case d.step == one:
		rank = v.Sub(d.lo)
	default:
		rank = v.Sub(d.lo).Quo(d.step).Ceil()
	}
	return num.Max(num.Num{}, num.Min(rank, d.last))
}

// near returns the value that is the k-th nearest to v, from 0.
func (d *domain) near(v num.Num, k int) num.Num {
	away := num.Int(int64((k + 1) / 2 * (k%2*2 - 1)))
	return d.value(num.Max(num.Num{}, num.Min(d.rank(v).Add(away), d.last)))
}

// ranksIn returns the ranks of the values in x, or that of a value near it if there is none.
func (d *domain) ranksIn(x bounds.Interval) bounds.Interval {
	ranks := bounds.Interval{Lo: d.rank(x.Lo), Hi: d.rank(x.Hi)}
	if ranks.Lo.Less(ranks.Hi) && x.Hi.Less(d.at(ranks.Hi)) {
		ranks.Hi = ranks.Hi.Sub(one)
	}
	return ranks
}

// maxRank keeps the ranks of a table, and their differences, inside int64.
const maxRank = 1 << 61

// coarse thins out a domain whose ranks are too many for a table, keeping its ends nearly in place.
func (d domain) coarse() domain {
	if every := d.last.Quo(num.Int(maxRank)).Ceil(); one.Less(every) {
		d.step, d.last = d.step.Mul(every), d.last.Quo(every).Floor()
	}
	return d
}

// fitsWords reports whether all the values are int64s.
func (d *domain) fitsWords() bool {
	_, low := d.at(num.Num{}).Int64()
	_, high := d.at(d.last).Int64()
	_, step := d.step.Int64()
	return low && high && step
}

// toValues replaces ranks by their values, which must fit.
func (d *domain) toValues(ranks []int64) {
	if d.members != nil && !d.prime {
		for i, rank := range ranks {
			ranks[i], _ = d.members[rank].Int64()
		}
		return
	}
	if d.prime {
		for i, rank := range ranks {
			ranks[i] = d.value(num.Int(rank)).Clamp64()
		}
		return
	}
	lo, step := d.lo.Clamp64(), d.step.Clamp64()
	for i, rank := range ranks {
		ranks[i] = lo + step*rank
	}
}

// smallMost is how large a small number is.
const smallMost = 10

func (d *domain) small(isSize bool) bounds.Interval {
	all := bounds.Interval{Hi: d.last}
	if d.symbols {
		if num.Int(smallMost).Less(d.last) {
			all.Hi = two
		}
		return all
	}
	most, beside := d.unit.Mul(num.Int(smallMost)), num.Int(smallMost-1)
	if isSize {
		beside = two
	}
	ranks := d.ranksIn(bounds.Interval{Lo: most.Neg(), Hi: most})
	switch {
	case isSize && !d.at(num.Num{}).Less(most):
		return bounds.Point(num.Num{})
	case d.members != nil:
		beside = num.Min(beside, two)
	case one.Less(d.step):
		beside = num.Max(beside.Quo(d.step).Floor(), one)
	}
	if d.at(ranks.Lo).Sign() > 0 {
		ranks.Hi = num.Max(ranks.Hi, beside)
	} else if d.at(d.last).Sign() < 0 {
		ranks.Lo = num.Min(ranks.Lo, d.last.Sub(beside))
	}
	return ranks.Meet(all)
}

// magnitude picks the numbers in lo..hi of one sign and one length in bits.
func (r *random) magnitude(lo, hi num.Num) bounds.Interval {
	if lo.Sign() < 0 && (hi.Sign() <= 0 || r.OneIn(2)) {
		x := r.magnitude(num.Max(hi.Neg(), num.Num{}), lo.Neg())
		return bounds.Interval{Lo: x.Hi.Neg(), Hi: x.Lo.Neg()}
	}
	length := func(v num.Num) int64 { return int64(v.BitLen() * max(v.Sign(), 0)) }
	above, _ := two.Pow(num.Int(r.Between(length(lo), length(hi))))
	return bounds.Interval{Lo: above.Quo(two).Floor(), Hi: above.Sub(one)}
}

// rankIn draws one of these ranks of d.
func (r *random) rankIn(d *domain, ranks bounds.Interval) num.Num {
	offset := r.UpTo(ranks.Hi.Sub(ranks.Lo))
	if r.Source == nil || d.at(ranks.Lo).Sign() >= 0 {
		return ranks.Lo.Add(offset)
	}
	// A Source's simplest choice should be the value nearest 0, and the next ones its neighbours.
	origin := num.Min(d.rank(num.Num{}), ranks.Hi)
	below, above := origin.Sub(ranks.Lo), ranks.Hi.Sub(origin)
	switch away := offset.Quo(two).Ceil(); {
	case !num.Min(below, above).Less(away) && offset.Mod(two).Sign() != 0:
		return origin.Add(away)
	case !num.Min(below, above).Less(away):
		return origin.Sub(away)
	case below.Less(above):
		return ranks.Lo.Add(offset)
	}
	return ranks.Hi.Sub(offset)
}
