package shrink

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// cutAll shortens every sequence, the outer and earlier ones first.
func (s *shrinker) cutAll() {
	for n := 0; s.sequences.has(n) && s.affords(int64(n)/2); n++ {
		length := func() int64 {
			if seq, exists := s.sequences.at(n); exists {
				return s.in.Length(seq.Part)
			}
			return 0
		}
		s.eachChunk(length, func(count, tail int64) bool { return s.cut(s.sequences.get(n), count, tail) })
	}
}

// cut tries each thing that can become of the labels, since only the predicate knows what they mean.
func (s *shrinker) cut(seq edit.Sequence, count, tail int64) bool {
	last := edit.MergeLabels
	if v := seq.Var(); v != nil {
		// Cut what can be cut, or a large least size would be reached only in small steps.
		facts := s.in.Facts(v)
		if count = min(count, num.Int(s.in.Length(seq.Part)).Sub(facts.Lo).Clamp64()); count <= 0 {
			return false
		}
		if facts.HasLabels() {
			last = edit.PackLabels
		} else if facts.HasGroups() {
			last = edit.DropLabels
		}
	}
	for how := range last + 1 {
		if s.try(func(d *edit.Draft) { d.Cut(seq, count, tail, how) }) == accepted {
			return true
		}
	}
	return false
}

// simplifyStructure puts a part of a recursive structure in place of the whole,
// and another alternative in place of the one taken.
func (s *shrinker) simplifyStructure() {
	for n := 0; s.branching.has(n) && s.affords(int64(n)); n++ {
		p := s.branching.get(n)
		if choice, ok := p.Node().(*program.Choice); ok && s.switchAlternative(p, choice) || !ok && s.hoist(p) {
			n--
		}
	}
}

func (s *shrinker) hoist(whole edit.Part) bool {
	tried := int64(0)
	for p := range s.in.Within(whole) {
		if !recurs(p) {
			continue
		}
		if !s.affords(tried) {
			break
		}
		if tried++; s.try(func(d *edit.Draft) { d.SetText(whole, s.in.Text(p)) }) == accepted {
			return true
		}
	}
	return false
}

// mostLifted is the longest input whose phrases are lifted, since a block has as many as the square of its items.
const mostLifted = 1 << 10

// liftPhrases puts any phrase from inside an alternative in its place, such as the key of an object in place of that.
func (s *shrinker) liftPhrases() {
	for n := 0; len(s.best) <= mostLifted && s.branching.has(n) && s.running(); n++ {
		whole := s.branching.get(n)
		if recurs(whole) {
			continue
		}
		for phrase := range s.in.Phrases(whole) {
			if s.try(func(d *edit.Draft) { d.SetText(whole, phrase) }) == accepted {
				break
			}
		}
	}
}

// switchAlternative tries the others with the numbers that are there, with the
// simplest, and with ascending ones. Repair rebuilds the lines that a tag steers.
func (s *shrinker) switchAlternative(p edit.Part, choice *program.Choice) bool {
	var numbers []num.Num
	for inner := range s.in.Within(p) {
		if v := inner.Var(); v != nil && v.Type != program.String && len(numbers) < windowLength {
			numbers = append(numbers, s.in.Num(inner))
		}
	}
	ascending := []num.Num{one, two, num.Int(3), num.Int(4)}
	for alt := range choice.Alts {
		for _, spare := range [][]num.Num{numbers, nil, ascending} {
			if alt != s.in.Alt(p) && s.try(func(d *edit.Draft) { d.Choose(p, alt, spare); d.Repair() }) == accepted {
				return true
			}
		}
	}
	return false
}

// rearrange brings a small input into its first order: it swaps rows, renumbers
// vertices, exchanges two values wherever they stand, and swaps two numbers.
func (s *shrinker) rearrange() {
	for n := 0; s.loops.has(n) && !s.loops.has(mostPaired); n++ {
		passes := func() int { return s.in.Passes(s.loops.get(n)) }
		for a := 0; s.loops.has(n) && a+1 < passes() && passes() <= mostPaired; a++ {
			s.try(func(d *edit.Draft) { d.SwapPasses(s.loops.get(n), a, a+1) })
		}
	}
	for n := 0; s.sequences.has(n) && !s.numbers.has(mostPaired); n++ {
		v, length := s.sequences.get(n).Var(), s.in.Length(s.sequences.get(n).Part)
		for a := int64(0); v != nil && s.in.Facts(v).HasLabels() && length <= mostPaired && a < length; a++ {
			for b := a + 1; b < length && s.sequences.has(n); b++ {
				s.try(func(d *edit.Draft) { d.Renumber(s.sequences.get(n), a, b) })
			}
		}
	}
	for a := 0; s.numbers.has(a) && !s.numbers.has(mostPaired); a++ {
		for b := a + 1; s.numbers.has(b); b++ {
			first, second := s.numbers.get(a), s.numbers.get(b)
			exchanged := s.try(func(d *edit.Draft) { s.exchange(d, first, second) }) == accepted
			if !exchanged && s.in.Related(first.Var(), second.Var()) {
				s.try(func(d *edit.Draft) { d.Swap(first, second) })
			}
		}
	}
}

func (s *shrinker) exchange(d *edit.Draft, first, second edit.Part) {
	a, b := d.Num(first), d.Num(second)
	for p := range s.numbers.all {
		switch {
		case !d.Related(first.Var(), p.Var()):
		case d.Num(p).Equal(a):
			d.SetNumber(p, b)
		case d.Num(p).Equal(b):
			d.SetNumber(p, a)
		}
	}
}
