package shrink

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

var one = num.Int(1)

// A tree is the derivation of the best input, with its parts listed in the order of the input.
type tree struct {
	root *match.Step
	size int
	// sequences are the counts, and the loops and strings whose length no count states.
	sequences []sequence
	numbers   []*match.Step // without the counts
	texts     []*match.Step
	loops     []*match.Step
	branching []*match.Step // choices, calls and open loops
}

type sequence struct {
	step *match.Step
	// frame holds all that a count can size: the pass that it was read in, or the input.
	frame []*match.Step
}

// A row is the innermost pass around a step. Both are nil outside loops.
type row struct {
	loop *match.Step
	pass *match.Pass
}

// walk visits each step, outer ones first.
func walk(steps []*match.Step, at row, visit func(*match.Step, row)) {
	for _, step := range steps {
		visit(step, at)
		walk(step.Body, at, visit)
		for _, pass := range step.Passes {
			walk(pass.Body, row{step, pass}, visit)
		}
	}
}

// varOf returns the variable that step reads, unless its value is fixed.
func varOf(step *match.Step) *program.Var {
	if read, ok := step.Node.(*program.Read); ok && read.Literal == nil {
		return read.Var
	}
	return nil
}

func (m *model) index(steps []*match.Step) *tree {
	t := &tree{root: &match.Step{Body: steps}, size: sizeOf(steps)}
	walk(steps, row{}, func(step *match.Step, at row) {
		switch n := step.Node.(type) {
		case *program.Loop:
			if t.loops = append(t.loops, step); n.Open {
				t.sequences, t.branching = append(t.sequences, sequence{step: step}), append(t.branching, step)
			}
		case *program.Choice, *program.Call:
			t.branching = append(t.branching, step)
		}
		switch v := varOf(step); {
		case v == nil:
		case v.Type == program.String:
			if t.texts = append(t.texts, step); v.Pattern != nil && (m.of(v).length == nil || m.of(v).balanced) {
				t.sequences = append(t.sequences, sequence{step: step})
			}
		case !m.of(v).counts:
			t.numbers = append(t.numbers, step)
		case at.pass != nil:
			t.sequences = append(t.sequences, sequence{step, at.pass.Body})
		default:
			t.sequences = append(t.sequences, sequence{step, steps})
		}
	})
	return t
}

// sizeOf counts passes, values and the characters of strings. It comes first
// in the order of inputs, before their length and then their bytes.
func sizeOf(steps []*match.Step) (size int) {
	walk(steps, row{}, func(step *match.Step, _ row) {
		size += len(step.Passes)
		if v := varOf(step); v != nil && v.Pattern != nil {
			size += len(step.Text)
		} else if v != nil {
			size++
		}
	})
	return size
}

// An edit changes a tree in place, and can change it back.
type edit struct {
	*model
	root *match.Step
	undo []saved
	// pinned steps are the point of the move, and repair leaves their values and lengths alone.
	pinned map[*match.Step]bool
	// count and tail say where repair shortens a sequence, as in eachChunk.
	count, tail int64
	spare       []num.Num // for build to use
}

type saved struct {
	step *match.Step
	was  match.Step
}

func (e *edit) save(step *match.Step) { e.undo = append(e.undo, saved{step, *step}) }

func (e *edit) rollBack() {
	for _, s := range slices.Backward(e.undo) {
		*s.step = s.was
	}
}

func (e *edit) pin(step *match.Step) {
	if e.pinned == nil {
		e.pinned = map[*match.Step]bool{}
	}
	e.pinned[step] = true
}

func (e *edit) setText(step *match.Step, text string) {
	if text != step.Text {
		e.save(step)
		step.Text, step.Num = text, num.Int(int64(len(text)))
	}
}

// setNumber keeps a decimal's number of places.
func (e *edit) setNumber(step *match.Step, value num.Num) { e.setDecimal(step, value, placesOf(step)) }

func (e *edit) setDecimal(step *match.Step, value num.Num, places int) {
	if text := varOf(step).WithPlaces(places).Spell(value); text != step.Text {
		e.save(step)
		step.Text, step.Num = text, value
	}
}

func (e *edit) setPasses(loop *match.Step, passes []*match.Pass) {
	e.save(loop)
	loop.Passes = passes
}

// dropRows removes the passes of loop that are in rows. Repair then lowers its count.
func (e *edit) dropRows(rows []row) {
	dropped := map[*match.Pass]bool{}
	for _, r := range rows {
		dropped[r.pass] = true
	}
	done := map[*match.Step]bool{}
	for _, r := range rows {
		if !done[r.loop] {
			done[r.loop] = true
			e.setPasses(r.loop, slices.DeleteFunc(slices.Clone(r.loop.Passes), func(p *match.Pass) bool { return dropped[p] }))
			e.pin(r.loop)
		}
	}
}

func placesOf(step *match.Step) int {
	_, fraction, _ := strings.Cut(step.Text, ".")
	return len(fraction)
}
