package lower

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
)

// To go from one instruction to the next costs more than most of them do. So
// once the batches are planned, neighbours that often stand together become one.

func (a *assembler) tighten() {
	own := a.levels[0]
	own.lines = slices.DeleteFunc(own.lines, func(l *line) bool { return l.onlyInBatches })
	for a.dropUnreached() {
	}
	a.foldOffsets()
	a.shortenRunningSums()
	a.expectRecalls()
	for k := len(own.lines) - 1; k > 0; k-- {
		if a.fuse(own.lines[k-1], own.lines[k]) {
			own.lines = slices.Delete(own.lines, k, k+1)
		}
	}
	a.repeatLoopEnds()
}

// dropUnreached drops the labels that nothing goes to and the code that nothing leads to. It reports whether there were any.
func (a *assembler) dropUnreached() bool {
	own, wanted := a.levels[0], make([]bool, a.labels+1)
	for _, l := range own.lines {
		wanted[l.Else] = true
	}
	for _, targets := range a.targets() {
		for _, target := range targets {
			wanted[target] = true
		}
	}
	before, reached := len(own.lines), true
	own.lines = slices.DeleteFunc(own.lines, func(l *line) bool {
		if l.defines != 0 {
			reached = reached || wanted[l.defines]
			return !wanted[l.defines]
		}
		keep := reached
		reached = reached && l.GoesOn()
		return !keep
	})
	return len(own.lines) < before
}

// targets returns the lists of labels that the code has beside its instructions.
func (a *assembler) targets() (lists [][]label) {
	for _, s := range a.code.Switches {
		lists = append(lists, s.Targets)
	}
	for _, choice := range a.code.Choices {
		lists = append(lists, choice.Targets)
	}
	return lists
}

// readers counts the instructions that read each register.
func (a *assembler) readers() []int {
	counts := make([]int, len(a.code.Registers))
	for _, l := range a.levels[0].lines {
		l.Reads(func(r register.Register) { counts[r]++ })
	}
	return counts
}

// foldOffsets has a Load of d_{i-1} work out its own subscript.
func (a *assembler) foldOffsets() {
	own, readers := a.levels[0], a.readers()
	for k := len(own.lines) - 1; k > 0; k-- {
		sum, load := own.lines[k-1], own.lines[k]
		if load.Op != register.Load || !load.Listed || sum.Op != register.Add || load.More[0] != sum.A || readers[sum.A] > 1 {
			continue
		}
		// An index is far enough from the ends of int64 that this cannot overflow.
		if offset, fixed := a.constantIn(sum.C); fixed && max(offset, -offset) <= Farthest && a.indexRegisters[sum.B] {
			load.More, load.C = []register.Register{sum.B}, sum.C
			own.lines = slices.Delete(own.lines, k-1, k)
		}
	}
}

// shortenRunningSums puts a short cut before each d_i = d_{i-1} + x.
func (a *assembler) shortenRunningSums() {
	own := a.levels[0]
	for k := len(own.lines) - 3; k >= 0; k-- {
		load, sum, store := own.lines[k], own.lines[k+1], own.lines[k+2]
		if load.Op != register.Load || !load.Listed || !load.Insists || store.Op != register.Store || store.Shared != load.Shared {
			continue
		}
		by := sum.C
		if sum.Op == register.Move {
			by = register.Zero
		}
		adds := (sum.Op == register.Add || sum.Op == register.Move) && sum.B == load.A && sum.A == store.A
		if offset, _ := a.constantIn(load.C); adds && offset == -1 && load.More[0] == store.More[0] && a.readers()[load.A] == 1 {
			cut := &line{instruction: store.instruction}
			cut.Op, cut.B, cut.Else = register.Advance, by, a.newLabel()
			own.lines = slices.Insert(own.lines, k+3, &line{defines: cut.Else})
			own.lines = slices.Insert(own.lines, k, cut)
		}
	}
}

// expectRecalls lets the look-ups of an element's first value and of its present one miss the cache together.
func (a *assembler) expectRecalls() {
	own := a.levels[0]
	for _, recall := range slices.Clone(own.lines) {
		if recall.Op != register.Recall {
			continue
		}
		at := slices.IndexFunc(own.lines, func(l *line) bool {
			return l.Op == register.Load && l.Listed && l.A == recall.D && slices.Equal(l.More, recall.More)
		})
		if at >= 0 {
			own.lines = slices.Insert(own.lines, at, &line{instruction: instruction{Op: register.Expect, Data: recall.Data, More: recall.More}})
		}
	}
}

// fuse makes first do the work of second too, if it can.
func (a *assembler) fuse(first, second *line) bool {
	switch {
	case first.Op == register.PutText && second.Op == register.PutInteger && second.Text.IsEmpty():
		text, fits := first.Text.With(first.After)
		if fits {
			first.instruction, first.Text = second.instruction, text
		}
		return fits
	case first.Op == register.Draw && second.Op == register.PutInteger && second.A == first.A:
		first.Op, first.Text, first.After = register.DrawAndPut, second.Text, second.After
		return true
	}
	return false
}

// repeatLoopEnds ends each alternative of a pass with a Next of its own, and has that put the separator.
func (a *assembler) repeatLoopEnds() {
	own := a.levels[0]
	position := func(target label) int {
		at := slices.IndexFunc(own.lines, func(l *line) bool { return l.defines == target })
		for at >= 0 && at < len(own.lines)-1 && own.lines[at].defines != 0 {
			at++
		}
		return at
	}
	isNext := func(l *line) bool { return l.Op == register.Next || l.Op == register.NextBlock }
	// labelAfter returns a label for what follows the line at a position.
	labelAfter := func(at int) label {
		own.lines = slices.Insert(own.lines, at+1, &line{defines: a.newLabel()})
		return a.labels
	}
	for _, l := range slices.Clone(own.lines) {
		if isNext(l) {
			if at := position(l.Else); own.lines[at].Op == register.PutText && own.lines[at].Text.IsEmpty() {
				l.After, l.Else = own.lines[at].After, labelAfter(at)
			}
		}
	}
	for _, l := range slices.Clone(own.lines) {
		if l.Op == register.Jump && l.Else != bail {
			if at := position(l.Else); isNext(own.lines[at]) {
				next := &line{instruction: own.lines[at].instruction}
				l.Else = labelAfter(at)
				own.lines = slices.Insert(own.lines, slices.Index(own.lines, l), next)
			}
		}
	}
}
