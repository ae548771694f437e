package shrink

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

const (
	// smallValues are tried one by one, for failures that no bisection finds, such as x%7 == 3.
	smallValues = 12
	// probes are the steps taken from an invalid value in search of a valid one, such as a prime.
	probes = 40
	// mostPaired is the most numbers among which every pair is tried.
	mostPaired = 24
)

var two = num.Int(2)

// simplest returns the value in v's range that is nearest to zero.
func (m *model) simplest(v *program.Var) num.Num {
	return num.Min(num.Max(num.Num{}, m.of(v).lo), m.of(v).hi)
}

// pick returns the numbers at these places of the best input.
func (s *shrinker) pick(places []int) (steps []*match.Step) {
	for _, n := range places {
		if n < len(s.numbers) {
			steps = append(steps, s.numbers[n])
		}
	}
	return steps
}

// group returns the places of the numbers that have the same key, for each key.
func group[K comparable](steps []*match.Step, key func(*match.Step) K) (groups [][]int) {
	byKey := map[K]int{}
	for n, step := range steps {
		i, ok := byKey[key(step)]
		if !ok {
			i, byKey[key(step)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], n)
	}
	return groups
}

// lowerNumbers moves whole columns first, then equal numbers together, then each alone.
func (s *shrinker) lowerNumbers() {
	s.try(func(e *edit) { e.pack(s.numbers) })
	for _, column := range group(s.numbers, varOf) {
		s.try(func(e *edit) { e.pack(s.pick(column)) })
		s.eachChunk(func() int64 { return int64(len(column)) }, func(count, tail int64) bool {
			end := int64(len(column)) - tail
			return s.flatten(column[end-count : end])
		})
	}
	for n, equal := range group(s.numbers, func(step *match.Step) string { return step.Text }) {
		if len(equal) > 1 && s.affords(int64(n)) {
			s.lower(equal)
		}
	}
	for n, tried := 0, int64(0); n < len(s.numbers); n++ {
		if step := s.numbers[n]; step.Num.Equal(s.simplest(varOf(step))) && placesOf(step) <= varOf(step).MinPlaces {
			continue
		}
		if tried++; !s.affords(tried) {
			return
		}
		s.lower([]int{n})
	}
}

// flatten gives numbers the simplest value, or sorts them where that is not valid.
func (s *shrinker) flatten(places []int) bool {
	result := s.tryRepairing(func(e *edit) {
		for _, step := range s.pick(places) {
			e.pin(step)
			e.setNumber(step, s.simplest(varOf(step)))
		}
	})
	if result != invalid {
		return result == accepted
	}
	return s.try(func(e *edit) {
		steps := s.pick(places)
		values := make([]num.Num, len(steps))
		for i, step := range steps {
			values[i] = step.Num
		}
		slices.SortFunc(values, num.Num.Cmp)
		for i, step := range steps {
			e.setNumber(step, values[i])
		}
	}) == accepted
}

// lower moves the numbers at places, which are equal, towards the simplest value.
func (s *shrinker) lower(places []int) {
	lead := func() *match.Step { return s.numbers[min(places[0], len(s.numbers)-1)] }
	set := func(value num.Num, decimals int) outcome {
		return s.tryRepairing(func(e *edit) {
			for _, step := range s.pick(places) {
				e.pin(step)
				e.setDecimal(step, value, decimals)
			}
		})
	}
	if places[0] >= len(s.numbers) {
		return
	}
	v, value, decimals := varOf(lead()), lead().Num, placesOf(lead())
	for fewer := v.MinPlaces; fewer < decimals; fewer = max(fewer+1, fewer*3/2) {
		scale := num.Pow10(fewer)
		for _, rounded := range []num.Num{value.Mul(scale).Floor().Quo(scale), value.Mul(scale).Ceil().Quo(scale)} {
			if set(rounded, fewer) == accepted {
				value, decimals = rounded, fewer
				break
			}
		}
	}
	for _, member := range s.of(v).members {
		if set(member, decimals) == accepted {
			value = member
		}
	}
	if value.Sign() < 0 && set(value.Neg(), decimals) == accepted {
		value = value.Neg()
	}
	unit := one.Quo(num.Pow10(decimals))
	if value.Less(s.simplest(v)) {
		unit = unit.Neg()
	}
	distance := value.Sub(s.simplest(v)).Quo(unit).Floor()
	target := value.Sub(distance.Mul(unit))
	if s.of(v).members == nil {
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
	if !slices.ContainsFunc([]num.Num{start.Quo(two).Floor(), start.Sub(one), start.Sub(two), start.Sub(num.Int(probes))}, func(x num.Num) bool {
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
	for a := 0; a < len(s.numbers) && len(s.numbers) <= mostPaired; a++ {
		for b := a + 1; b < len(s.numbers); b++ {
			for _, direction := range []num.Num{one, one.Neg()} {
				if b >= len(s.numbers) {
					break
				}
				first, second := s.numbers[a].Num, s.numbers[b].Num
				toward := num.Int(int64(first.Sub(s.simplest(varOf(s.numbers[a]))).Sign()))
				distance := first.Sub(s.simplest(varOf(s.numbers[a]))).Abs().Floor()
				move := func(left num.Num) outcome {
					change := left.Sub(distance).Mul(toward)
					return s.try(func(e *edit) {
						if steps := s.pick([]int{a, b}); len(steps) == 2 {
							e.setNumber(steps[0], first.Add(change))
							e.setNumber(steps[1], second.Add(change.Mul(direction)))
						}
					})
				}
				if distance.Sign() > 0 && move(num.Num{}) != accepted && move(distance.Sub(one)) == accepted {
					s.descend(distance.Sub(one), move)
				}
			}
		}
	}
}
