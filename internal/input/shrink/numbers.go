package shrink

import (
	"iter"
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

const (
	// smallValues are tried one by one, for failures that no bisection finds, such as x%7 == 3.
	smallValues = 12
	// probes are the steps taken from an invalid value in search of a valid one, such as a prime.
	probes = 40
	// mostPaired is the most numbers among which every pair is tried.
	mostPaired = 24
	// mostSorted is the most numbers that a move sorts or groups, which takes memory for each.
	mostSorted = 1 << 20
)

var one, two = num.Int(1), num.Int(2)

func (s *shrinker) simplest(p edit.Part) num.Num { return s.in.Facts(p.Var()).Simplest() }

// column lists the numbers of one variable in the best input, whichever that is by then.
func (s *shrinker) column(v *program.Var) iter.Seq[edit.Part] {
	return func(yield func(edit.Part) bool) { s.in.Column(edit.Row{}, v)(yield) }
}

// lowerNumbers moves whole columns first, then equal numbers together, then each alone.
func (s *shrinker) lowerNumbers() {
	var vars []*program.Var
	lengths, total := make([]int64, len(s.program.Vars)), 0
	for p := range s.numbers.all {
		if lengths[p.Var().ID]++; lengths[p.Var().ID] == 1 {
			vars = append(vars, p.Var())
		}
		total++
	}
	if total <= mostSorted {
		s.try(func(d *edit.Draft) { d.Pack(s.numbers.all) })
	}
	for _, v := range vars {
		length := lengths[v.ID]
		if length <= mostSorted {
			s.try(func(d *edit.Draft) { d.Pack(s.column(v)) })
		}
		s.eachChunk(func() int64 { return length }, func(count, tail int64) bool {
			return s.flatten(slice(s.column(v), int(length-tail-count), int(length-tail)), count)
		})
	}
	s.lowerEqual()
	for n, tried := 0, int64(0); ; n++ {
		if n = s.nextToLower(n); n < 0 {
			return
		}
		if tried++; !s.affords(tried) {
			return
		}
		s.lower([]int32{int32(n)})
	}
}

// nextToLower returns the place of the first number from n on that is not the simplest, or -1.
func (s *shrinker) nextToLower(n int) int {
	for p := range slice(s.numbers.all, n, math.MaxInt) {
		if !s.in.Num(p).Equal(s.simplest(p)) || s.in.Places(p) > p.Var().MinPlaces {
			return n
		}
		n++
	}
	return -1
}

// lowerEqual lowers together the numbers that are written alike.
func (s *shrinker) lowerEqual() {
	var groups [][]int32
	byText, n := map[string]int{}, int32(0)
	for p := range slice(s.numbers.all, 0, mostSorted) {
		text := s.in.Text(p)
		k, known := byText[text]
		if !known {
			k, byText[text], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[k] = append(groups[k], n)
		n++
	}
	for k, places := range groups {
		if len(places) > 1 && s.affords(int64(k)) {
			s.lower(places)
		}
	}
}

// flatten gives numbers the simplest value, or sorts them where that is not valid.
func (s *shrinker) flatten(numbers iter.Seq[edit.Part], count int64) bool {
	result := s.tryRepairing(func(d *edit.Draft) {
		for p := range numbers {
			d.Pin(p)
			d.SetNumber(p, s.simplest(p))
		}
	})
	if result != invalid || count > mostSorted {
		return result == accepted
	}
	return s.try(func(d *edit.Draft) { d.Sort(numbers) }) == accepted
}

// lower moves the numbers at places, which are equal, towards the simplest value.
func (s *shrinker) lower(places []int32) {
	lead, exists := s.numbers.at(int(places[0]))
	if !exists {
		return
	}
	set := func(value num.Num, decimals int) outcome {
		return s.tryRepairing(func(d *edit.Draft) {
			n, left := int32(0), places
			for p := range slice(s.numbers.all, 0, int(places[len(places)-1])+1) {
				if n == left[0] {
					d.Pin(p)
					d.SetDecimal(p, value, decimals)
					left = left[1:]
				}
				n++
			}
		})
	}
	v, value, decimals := lead.Var(), s.in.Num(lead), s.in.Places(lead)
	facts := s.in.Facts(v)
	for fewer := v.MinPlaces; fewer < decimals; fewer = max(fewer+1, fewer*3/2) {
		scale := num.Pow10(fewer)
		for _, rounded := range []num.Num{value.Mul(scale).Floor().Quo(scale), value.Mul(scale).Ceil().Quo(scale)} {
			if set(rounded, fewer) == accepted {
				value, decimals = rounded, fewer
				break
			}
		}
	}
	for _, member := range facts.Members {
		if set(member, decimals) == accepted {
			value = member
		}
	}
	if value.Sign() < 0 && set(value.Neg(), decimals) == accepted {
		value = value.Neg()
	}
	unit := one.Quo(num.Pow10(decimals))
	if value.Less(facts.Simplest()) {
		unit = unit.Neg()
	}
	distance := value.Sub(facts.Simplest()).Quo(unit).Floor()
	target := value.Sub(distance.Mul(unit))
	if facts.Members == nil {
		s.descend(distance, func(left num.Num) outcome { return set(target.Add(left.Mul(unit)), decimals) })
	}
}

// descend seeks the least whole number below start that move accepts.
func (s *shrinker) descend(start num.Num, move func(num.Num) outcome) {
	// near moves to x, or to the first valid number above it that is below limit.
	near := func(x, limit num.Num) (num.Num, bool) {
		for n := 0; n < probes && x.Less(limit) && s.running(); n, x = n+1, x.Add(one) {
			if result := move(x); result != invalid {
				return x, result == accepted
			}
			if n == 1 && len(s.best) > 100*s.width {
				s.cramped = true
				break
			}
		}
		return x, false
	}
	low := num.Num{} // all below it is taken to pass
	for ; low.Less(num.Min(start, num.Int(smallValues))); low = low.Add(one) {
		if move(low) == accepted {
			return
		}
	}
	// A few calls tell whether bisecting, which takes many, is worth it.
	high := start
	trials := []num.Num{start.Quo(two).Floor(), start.Sub(one), start.Sub(two), start.Sub(num.Int(probes))}
	if !slices.ContainsFunc(trials, func(x num.Num) bool {
		reached, ok := near(num.Max(x, low), start)
		if ok {
			high = reached
		}
		return ok
	}) {
		return
	}
	for low.Less(high) && s.running() {
		middle := low.Add(high).Quo(two).Floor()
		if bits := (low.BitLen() + high.BitLen()) / 2; bits > low.BitLen()+1 {
			middle, _ = two.Pow(num.Int(int64(bits))) // no larger than high
		}
		if reached, ok := near(middle, high); ok {
			high = reached
		} else {
			low = reached.Add(one)
		}
	}
}

// lowerPairs lowers a number while another follows it down, or takes up what it
// loses, for failures that depend on a difference or a sum.
func (s *shrinker) lowerPairs() {
	for a := 0; s.numbers.has(a) && !s.numbers.has(mostPaired); a++ {
		for b := a + 1; s.numbers.has(b); b++ {
			s.lowerPair(a, b, one)
			s.lowerPair(a, b, one.Neg())
		}
	}
}

func (s *shrinker) lowerPair(a, b int, direction num.Num) {
	if !s.numbers.has(b) {
		return
	}
	first, second := s.in.Num(s.numbers.get(a)), s.in.Num(s.numbers.get(b))
	offset := first.Sub(s.simplest(s.numbers.get(a)))
	distance := offset.Abs().Floor()
	move := func(left num.Num) outcome {
		change := left.Sub(distance).Mul(num.Int(int64(offset.Sign())))
		return s.try(func(d *edit.Draft) {
			if s.numbers.has(b) {
				d.SetNumber(s.numbers.get(a), first.Add(change))
				d.SetNumber(s.numbers.get(b), second.Add(change.Mul(direction)))
			}
		})
	}
	if distance.Sign() > 0 && move(num.Num{}) != accepted && move(distance.Sub(one)) == accepted {
		s.descend(distance.Sub(one), move)
	}
}
