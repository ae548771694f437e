// Package repair makes a nearly valid input valid, by local search.
//
// The layout stays as it is: counts, lengths and alternatives do not change. The
// program's actions are run once on symbols in place of values, which leaves a
// spreadsheet. Its cells are the values of the input, and each instance of a
// constraint is a formula that costs more the further it is from holding. A move
// changes a cell of a broken constraint, and then cells of those which that broke;
// it stays unless the total has risen. A constraint that resists gains weight. Once
// none is broken, more moves of the same kind spread the values that were changed.
//
// The sheet only guesses: the validator decides.
package repair

import (
	"bytes"
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
)

// MostBytes and MostTerms keep a sheet under about 1 GB.
const (
	MostBytes = 16 << 20
	MostTerms = 4 << 20
)

// workPerTerm is what a search may take beside Job.Budget.
const workPerTerm = 200

// A Job repairs one input, or several in turn out of one budget.
type Job struct {
	*Plan
	Rand *chance.Rand
	// Spreads is false if the values are better left as near as they can be to what was drawn.
	Spreads bool
	// Work counts the formulas evaluated so far, and Budget bounds it.
	Work, Budget int64
}

// Repair returns a valid input with the layout of draft, which may break the atoms that the plan mends, or else nil.
func (j *Job) Repair(ctx context.Context, draft []byte) []byte {
	s := &search{sheet: new(sheet), Rand: j.Rand, ctx: ctx}
	defer func() { j.Work += s.work }()
	if !s.read(ctx, j.Plan, draft) {
		return nil
	}
	s.budget = j.Budget - j.Work + workPerTerm*int64(s.terms)
	if s.sortLists(); !s.mend() {
		return nil
	}
	if j.Spreads {
		s.spread()
	}
	// While rows are far from where they will end up, the shape of their graph says nothing.
	if s.watchGraphs(); !s.mend() {
		return nil
	}
	input := s.print(draft)
	if match.Run(ctx, j.program, bytes.NewReader(input), match.Options{}) != nil {
		return nil
	}
	return input
}
