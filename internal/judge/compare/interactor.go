package compare

import (
	"context"
	"os"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// An Interactor gives solutions their verdicts in a dialogue. A run's Output is what a testlib
// interactor wrote for the checker, and is empty if there is none.
type Interactor struct {
	// Open returns the interactor's program. It is called for each run.
	Open     func(context.Context) (*runner.Program, error)
	Protocol Protocol
	// Flags are given to a Kattis interactor.
	Flags      []string
	HasChecker bool
}

// Interact holds one dialogue. The interactor's own failure is a *CheckerError.
func (i *Interactor) Interact(
	ctx context.Context, solution *runner.Program, input, answer []byte, limits runner.Limits,
) (runner.Result, error) {
	program, err := i.Open(ctx)
	if err != nil {
		return runner.Result{}, err
	}
	c, remove, err := newCall(program, i.Protocol, input, nil, answer)
	if err != nil {
		return runner.Result{}, err
	}
	defer remove()
	c.role = "interactor"
	accepts := func(result runner.Result) bool {
		r, err := c.rule(result)
		return err == nil && r.isFull()
	}
	talk, err := solution.Converse(ctx, limits, program, c.args(i.Flags), accepts)
	result := talk.Solution
	// Whichever ended first is to blame for what became of the other.
	if err != nil || talk.SolutionFirst && result.Verdict != runner.OK {
		return result, err
	}
	r, err := c.rule(talk.Interactor)
	if failed, ok := err.(*CheckerError); ok { //nolint:errorlint // rule wraps nothing
		end := runner.LastLines(result.Dialogue, shownLines)
		failed.Reason += strings.TrimRight("\nIts dialogue with "+solution.Name+":\n"+string(end), "\n")
	}
	switch {
	case err != nil:
		return runner.Result{}, err
	case !r.isFull():
		result.Verdict, result.Detail = runner.WrongAnswer, r.message
	case i.HasChecker && result.Verdict == runner.OK:
		result.Output, err = os.ReadFile(c.out)
	}
	return result, err
}

const shownLines = 10

// isFull is for an interactor, whose points have nothing to be compared with.
func (r ruling) isFull() bool { return !r.rejected && (!r.hasPoints || r.points >= 1) }
