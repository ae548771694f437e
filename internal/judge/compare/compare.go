// Package compare judges an output against an answer, as contest judges do.
package compare

import (
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A Comparer accepts or rejects outputs. The zero Comparer compares tokens and
// ignores case and spacing, like Kattis's default validator.
type Comparer struct {
	Tolerance     float64 // absolute or relative; with 0, numbers compare as text
	CaseSensitive bool
	Checker       *runner.Program // decides instead, if there is one
	Protocol      Protocol
	// Interactive means that an interactor has judged the run, so only a checker can add to that.
	Interactive bool
}

// Compare returns the first difference, or "" if got has full marks. A checker's own
// failure is a *CheckerError, never a difference.
func (c Comparer) Compare(ctx context.Context, input, got, want []byte) (difference string, err error) {
	if c.Checker != nil {
		return c.check(ctx, input, got, want)
	}
	if c.Interactive {
		return "", nil
	}
	return c.compareTokens(got, want), nil
}

// Judge runs a program and, if it ends well, compares its output with the answer.
func (c Comparer) Judge(ctx context.Context, p *runner.Program, input, want []byte, limits runner.Limits) (runner.Result, error) {
	result, err := p.RunWithAnswer(ctx, input, want, limits)
	if err != nil {
		return result, err
	}
	return c.Grade(ctx, input, result, want)
}

// Grade is Judge for a run that has already been made.
func (c Comparer) Grade(ctx context.Context, input []byte, result runner.Result, want []byte) (runner.Result, error) {
	if result.Verdict != runner.OK {
		return result, nil
	}
	difference, err := c.Compare(ctx, input, result.Output, want)
	if difference != "" {
		result.Verdict, result.Detail = runner.WrongAnswer, difference
	}
	return result, err
}
