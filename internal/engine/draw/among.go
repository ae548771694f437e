package draw

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// among proposes from listed values. Where none of them is possible, it does as a mode would.
type among struct {
	spans     []weightedSpan
	otherwise proposer
	// total is the weight of the spans that meet within, which is mostly the same for a whole list.
	within narrow
	total  int64
}

type weightedSpan struct {
	bounds.Interval
	// lo and hi are its ends, or the nearest int64.
	lo, hi, weight int64
}

func newSpan(x bounds.Interval, weight int64) weightedSpan {
	return weightedSpan{x, x.Lo.Clamp64(), x.Hi.Clamp64(), weight}
}

// pick returns one of the spans that meet d, by weight, or nil.
func (p *among) pick(r *random, d *domain) *weightedSpan {
	var total int64
	for i := range p.spans {
		if p.spans[i].meets(d) {
			total += p.spans[i].weight
		}
	}
	if total == 0 {
		return nil
	}
	for i, point := 0, r.Between(0, total-1); ; i++ {
		if p.spans[i].meets(d) {
			if point -= p.spans[i].weight; point < 0 {
				return &p.spans[i]
			}
		}
	}
}

func (p *among) value(r *random, n narrow) int64 {
	if n != p.within {
		p.within, p.total = n, 0
		for i := range p.spans {
			p.total += p.spans[i].weightIn(n)
		}
	}
	if p.total == 0 {
		return p.otherwise.value(r, n)
	}
	for i, point := 0, r.Between(0, p.total-1); ; i++ {
		if point -= p.spans[i].weightIn(n); point < 0 {
			return r.Between(n.clamp(p.spans[i].lo, p.spans[i].hi))
		}
	}
}

func (s *weightedSpan) weightIn(n narrow) int64 {
	if s.lo <= n.hi && n.lo <= s.hi {
		return s.weight
	}
	return 0
}

func (p *among) rank(r *random, d *domain) num.Num {
	if n, ok := d.narrow(); ok && r.Source == nil {
		return num.Int(p.value(r, n) - n.lo)
	}
	if span := p.pick(r, d); span != nil {
		return r.rankIn(d, d.ranksIn(span.Interval))
	}
	return p.otherwise.rank(r, d)
}

func (s *weightedSpan) meets(d *domain) bool { return s.Has(d.at(d.rank(s.Lo))) }

func (p *among) window(d *domain) (bounds.Interval, bool) {
	meets := func(s weightedSpan) bool { return s.meets(d) }
	first := slices.IndexFunc(p.spans, meets)
	if first < 0 {
		return p.otherwise.window(d)
	}
	return d.ranksIn(p.spans[first].Interval), !slices.ContainsFunc(p.spans[first+1:], meets)
}

func (*among) isUniform() bool { return false }

// notableSpans keeps its lists, since one takes longer to find than ten small inputs take to draw.
func (pl *plan) notableSpans(shape Shape, s *bounds.Site) []weightedSpan {
	key := [2]int{s.ID, int(shape)}
	spans, known := pl.notable.Load(key)
	if !known {
		spans, _ = pl.notable.LoadOrStore(key, notableIn(shape, pl.system.Static(s.Q), s.Scale))
	}
	return spans.([]weightedSpan)
}

// notableIn lists the values in x that a shape of values asks for. The larger ones do the harm, and weigh most.
func notableIn(shape Shape, x bounds.Interval, unit num.Num) (spans []weightedSpan) {
	lo, hi := max(x.Lo.Quo(unit).Ceil().Clamp64(), 1), min(x.Hi.Quo(unit).Clamp64(), farthestNarrow)
	var values []int64
	switch shape {
	case Primes:
		values = largestPrimes(lo, hi)
	case Composite:
		values = highlyComposite(hi)
	default:
		for power := int64(2); power > 0 && power-1 <= hi; power *= 2 {
			values = append(values, power-1, power+1, power)
		}
	}
	values = slices.DeleteFunc(values, func(v int64) bool { return v < lo || v > hi })
	for k, v := range values {
		spans = append(spans, newSpan(bounds.Point(num.Int(v).Mul(unit)), int64(1+k*k)))
	}
	return spans
}

// largestPrimes returns the last prime below each power of two, and then the last few up to hi.
func largestPrimes(lo, hi int64) (primes []int64) {
	const few = 24
	before := func(v int64) int64 {
		for v--; v >= lo && !num.Int(v).IsPrime(); {
			v--
		}
		return v
	}
	for power := int64(4); power < hi; power *= 2 {
		primes = append(primes, before(power))
	}
	for k, v := 0, before(hi+1); k < few && v >= lo; k, v = k+1, before(v) {
		primes = append(primes, v)
	}
	slices.Sort(primes)
	return slices.Compact(primes)
}

// highlyComposite returns the numbers up to hi that have more divisors than any smaller one.
// Their exponents never rise from one prime to the next, which leaves few to try.
func highlyComposite(hi int64) (records []int64) {
	type number struct{ value, divisors int64 }
	var all []number
	var extend func(n number, primes []int64, mostExponent int64)
	extend = func(n number, primes []int64, mostExponent int64) {
		all = append(all, n)
		for exponent, v := int64(1), n.value; len(primes) > 0 && exponent <= mostExponent && v <= hi/primes[0]; exponent++ {
			v *= primes[0]
			extend(number{v, n.divisors * (exponent + 1)}, primes[1:], exponent)
		}
	}
	// No record within 64 bits has a higher power of 2.
	const mostTwos = 10
	extend(number{1, 1}, []int64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47}, mostTwos)
	slices.SortFunc(all, func(a, b number) int { return cmp.Compare(a.value, b.value) })
	var most int64
	for _, n := range all {
		if n.divisors > most {
			records, most = append(records, n.value), n.divisors
		}
	}
	return records
}
