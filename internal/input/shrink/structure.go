package shrink

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// simplifyStructure puts a part of a recursive structure in place of the whole,
// and another alternative in place of the one taken.
func (s *shrinker) simplifyStructure() {
	for n := 0; n < len(s.branching) && s.affords(int64(n)); n++ {
		step := s.branching[n]
		if choice, ok := step.Node.(*program.Choice); ok {
			if s.switchAlternative(step, choice) {
				n--
			}
			continue
		}
		var parts []*match.Step
		walk([]*match.Step{step}, row{}, func(part *match.Step, _ row) {
			loop, isLoop := part.Node.(*program.Loop)
			if _, isCall := part.Node.(*program.Call); part != step && (isCall || isLoop && loop.Open) {
				parts = append(parts, part)
			}
		})
		for k := 0; k < len(parts) && s.affords(int64(k)); k++ {
			if s.try(func(e *edit) { e.save(step); *step = *parts[k] }) == accepted {
				n--
				break
			}
		}
	}
}

// switchAlternative tries the others with the numbers that are there, with the
// simplest, and with ascending ones. Repair rebuilds the lines that a tag steers.
func (s *shrinker) switchAlternative(step *match.Step, choice *program.Choice) bool {
	var numbers []num.Num
	walk(step.Body, row{}, func(part *match.Step, _ row) {
		if v := varOf(part); v != nil && v.Type != program.String {
			numbers = append(numbers, part.Num)
		}
	})
	ascending := []num.Num{one, two, num.Int(3), num.Int(4)}
	for n, alt := range choice.Alts {
		for _, spare := range [][]num.Num{numbers, nil, ascending} {
			if n != step.Alt && s.try(func(e *edit) {
				e.save(step)
				e.spare = spare
				step.Body = e.build(alt.Body)
				e.repair()
			}) == accepted {
				return true
			}
		}
	}
	return false
}

// undecided is the Alt of an If or a Loop that build leaves for repair to fill.
const undecided = -1

// build returns new steps for a block, with the spare numbers and then the simplest values.
func (e *edit) build(block program.Block) (steps []*match.Step) {
	for _, node := range block {
		step := &match.Step{Node: node}
		switch node := node.(type) {
		case *program.Text, *program.Gap:
		case *program.If, *program.Loop:
			step.Alt = undecided
		case *program.Choice:
			step.Body = e.build(node.Alts[0].Body)
		case *program.Read:
			switch v := node.Var; {
			case node.Literal != nil:
				step.Text, step.Num = node.Literal.Text, node.Literal.Num
			case v.Type == program.String:
				e.setText(step, simplestText(v))
			case len(e.spare) > 0:
				e.setDecimal(step, e.spare[0], v.MinPlaces)
				e.spare = e.spare[1:]
			default:
				e.setDecimal(step, e.simplest(v), v.MinPlaces)
			}
		default:
			continue
		}
		steps = append(steps, step)
	}
	return steps
}

func simplestText(v *program.Var) string {
	if v.Pattern == nil {
		return strings.Join(v.Words[:min(len(v.Words), 1)], "")
	}
	const longest = 100
	var b strings.Builder
	for _, class := range v.Pattern.Classes {
		b.WriteString(strings.Repeat(class.Chars[:1], int(min(max(class.Min.Num.Clamp64(), 0), longest))))
	}
	return b.String()
}

// rearrange brings a small input into its first order: it swaps rows, renumbers
// vertices, exchanges two values wherever they stand, and swaps two numbers.
func (s *shrinker) rearrange() {
	for n := 0; n < len(s.loops) && len(s.loops) <= mostPaired; n++ {
		for a := 0; n < len(s.loops) && a+1 < len(s.loops[n].Passes) && len(s.loops[n].Passes) <= mostPaired; a++ {
			loop := s.loops[n]
			s.try(func(e *edit) { e.swapRows(loop, loop.Passes[a].Index, loop.Passes[a+1].Index) })
		}
	}
	for n := 0; n < len(s.sequences) && len(s.numbers) <= mostPaired; n++ {
		v, length := varOf(s.sequences[n].step), lengthOf(s.sequences[n].step)
		for a := int64(0); v != nil && s.of(v).labels != nil && length <= mostPaired && a < length; a++ {
			for b := a + 1; b < length && n < len(s.sequences); b++ {
				s.try(func(e *edit) { e.renumber(s.sequences[n], a, b) })
			}
		}
	}
	for a := 0; a < len(s.numbers) && len(s.numbers) <= mostPaired; a++ {
		for b := a + 1; b < len(s.numbers); b++ {
			first, second := s.numbers[a], s.numbers[b]
			if s.try(func(e *edit) { e.exchange(s.numbers, first, second) }) != accepted && s.related(varOf(first), varOf(second)) {
				s.try(func(e *edit) { e.swap(first, second) })
			}
		}
	}
}

// related reports whether two variables hold the same kind of thing.
func (m *model) related(a, b *program.Var) bool {
	return a == b || slices.ContainsFunc(m.vars, func(f facts) bool {
		return slices.ContainsFunc(f.labels, func(l label) bool { return l.v == a }) && slices.ContainsFunc(f.labels, func(l label) bool { return l.v == b })
	})
}

func (e *edit) exchange(numbers []*match.Step, first, second *match.Step) {
	a, b := first.Num, second.Num
	for _, step := range numbers {
		switch {
		case !e.related(varOf(first), varOf(step)):
		case step.Num.Equal(a):
			e.setNumber(step, b)
		case step.Num.Equal(b):
			e.setNumber(step, a)
		}
	}
}

// swapRows exchanges the rows of two indices, if the loop has both.
func (e *edit) swapRows(loop *match.Step, a, b int64) {
	i := slices.IndexFunc(loop.Passes, func(p *match.Pass) bool { return p.Index == a })
	j := slices.IndexFunc(loop.Passes, func(p *match.Pass) bool { return p.Index == b })
	if i >= 0 && j >= 0 {
		passes := slices.Clone(loop.Passes)
		passes[i], passes[j] = passes[j], passes[i]
		e.setPasses(loop, passes)
	}
}

// renumber swaps two things that a count numbers: their labels, and their rows in the loops that it sizes.
func (e *edit) renumber(seq sequence, tailA, tailB int64) {
	count := varOf(seq.step)
	e.eachLabel(seq, func(step *match.Step, _ row, l label) {
		a, b := lengthOf(seq.step)+l.offset-tailA, lengthOf(seq.step)+l.offset-tailB
		if value := step.Num.Clamp64(); value == a || value == b {
			e.setNumber(step, num.Int(a+b-value))
		}
	})
	walk(seq.frame, row{}, func(step *match.Step, _ row) {
		if loop, ok := step.Node.(*program.Loop); ok {
			if v, offset := shifted(loop.To); v == count {
				last := lengthOf(seq.step) + offset
				e.swapRows(step, last-tailA, last-tailB)
			}
		}
	})
}
