package stress

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// A Scorer measures which wrong programs a set of tests catches.
type Scorer struct {
	Programs   []*runner.Program
	References []*runner.Program // by majority; with none, the recorded answers count
	Grammar    *core.Grammar     // a test that it rejects exposes nothing
	Comparer   compare.Comparer
	Limits     runner.Limits
	Jobs       int
}

// NewScorer builds the programs, the references and the checker.
func NewScorer(
	ctx context.Context, g *core.Grammar, programs, references []string, s judging.Settings,
) (*Scorer, error) {
	built, err := s.Open(ctx, slices.Concat(programs, references), nil)
	if err != nil {
		return nil, err
	}
	scorer := &Scorer{Grammar: g, Limits: s.Limits, Jobs: s.Jobs}
	scorer.Programs, scorer.References = built[:len(programs)], asReferences(built[len(programs):])
	scorer.Comparer, err = s.Comparer(ctx)
	return scorer, err
}

// A Row is one test's part of a score.
type Row struct {
	Test     string           `json:"test"`
	Unused   string           `json:"unused,omitempty"`   // why it exposes nothing
	Verdicts []runner.Verdict `json:"verdicts,omitempty"` // one for each program
}

// A Score is a table of tests by programs.
type Score struct {
	Rows    []Row
	Exposed []int // for each program, the number of tests that it fails
}

// Caught counts the programs that fail some test.
func (s Score) Caught() int {
	caught := 0
	for _, tests := range s.Exposed {
		caught += min(tests, 1)
	}
	return caught
}

// Effectiveness is the mean, over all tests, of the percentage of programs that a test exposes.
func (s Score) Effectiveness() float64 {
	failures := 0
	for _, tests := range s.Exposed {
		failures += tests
	}
	return 100 * float64(failures) / float64(len(s.Rows)*len(s.Exposed))
}

// Score runs every program on every valid test, in its strict spelling. A test whose
// validity is undecided ends it with a *match.Error.
func (s *Scorer) Score(ctx context.Context, tests []testset.Test) (Score, error) {
	bar := progress.Start("score", len(tests))
	defer bar.Done()
	rows, err := parallel.Map(ctx, s.Jobs, tests, func(ctx context.Context, test testset.Test) (Row, error) {
		defer bar.Add(1)
		row, err := s.row(ctx, test)
		if err != nil {
			err = fmt.Errorf("%s: %w", test.InputPath, err)
		}
		return row, err
	})
	score := Score{rows, make([]int, len(s.Programs))}
	for _, row := range rows {
		for i, verdict := range row.Verdicts {
			if verdict != runner.OK {
				score.Exposed[i]++
			}
		}
	}
	return score, err
}

func (s *Scorer) row(ctx context.Context, test testset.Test) (Row, error) {
	input, err := test.Input()
	if err != nil {
		return Row{}, err
	}
	input, err = match.Fix(ctx, s.Grammar.Program(), input)
	if verdict, ok := errors.AsType[*match.Error](err); ok && !verdict.Undecided {
		return Row{Test: test.Name, Unused: "invalid: " + err.Error()}, nil
	} else if ok {
		return Row{Test: test.Name, Unused: "undecided: " + err.Error()}, nil
	} else if err != nil {
		return Row{}, err
	}
	answer, agreed, err := s.answer(ctx, test, input)
	if err != nil || !agreed {
		return Row{Test: test.Name, Unused: "the references have no majority"}, err
	}
	row := Row{Test: test.Name}
	for _, program := range s.Programs {
		result, err := s.Comparer.Judge(ctx, program, input, answer, s.Limits)
		if err != nil {
			return Row{}, err
		}
		row.Verdicts = append(row.Verdicts, result.Verdict)
	}
	return row, nil
}

func (s *Scorer) answer(ctx context.Context, test testset.Test, input []byte) (answer []byte, agreed bool, err error) {
	if len(s.References) == 0 {
		if !test.HasAnswer() {
			return nil, false, fmt.Errorf("no .ans or .out file beside it; give the answers with --ref")
		}
		answer, err = test.Answer()
		return answer, true, err
	}
	b := ballot{comparer: s.Comparer, input: input}
	var failure error
	for _, reference := range s.References {
		result, err := reference.Run(ctx, input, s.Limits)
		if err == nil {
			err = b.cast(ctx, reference.Name, result)
		}
		if err != nil {
			return nil, false, err
		}
		if result.Verdict != runner.OK {
			failure = referenceFailed(reference, input, result.Report())
		}
	}
	if len(b.answers()) == 0 {
		return nil, false, failure
	}
	if majority := b.majority(); majority != nil {
		return majority[0].Output, true, nil
	}
	return nil, false, nil
}
