package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A Shrinker offers fails ever simpler valid inputs, and goes on from each that it accepts.
type Shrinker func(ctx context.Context, input []byte, fails func([]byte) bool) error

// Shrink returns a simpler finding with the same verdict, or the same one marked
// as flaky. It spends about the given time at most.
func (t *Tester) Shrink(ctx context.Context, f *Finding, shrink Shrinker, limit time.Duration) (*Finding, error) {
	if err := t.confirm(ctx, f); err != nil || f.Rerun != nil || f.fixed || shrink == nil {
		return f, err
	}
	bar := progress.Start("shrink", 0)
	defer bar.Done()
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	best := f
	var failure error
	err := shrink(timed, f.Input, func(input []byte) bool {
		if bytes.Equal(input, best.Input) {
			return true
		}
		bar.Add(1)
		smaller, err := t.stillFails(timed, f, input)
		if smaller != nil {
			best = smaller
			bar.Status(fmt.Sprintf("down to %d bytes", len(input)))
		}
		if _, byJudge := errors.AsType[*JudgeError](err); err != nil && !byJudge && timed.Err() == nil {
			failure = err
			cancel()
		}
		return smaller != nil
	})
	if timed.Err() != nil {
		best.Partial, err = true, errors.Join(ctx.Err(), failure)
	}
	best.Test, best.Number, best.Original = f.Test, f.Number, f.Original
	if best != f && err == nil {
		if err = t.addExpected(ctx, best); err == nil {
			err = t.confirm(ctx, best)
		}
	}
	return best, err
}

// stillFails returns a finding on the input if it is as good as the original.
func (t *Tester) stillFails(ctx context.Context, original *Finding, input []byte) (*Finding, error) {
	verdict := original.Got.Verdict
	if verdict == runner.WrongAnswer {
		outcome, err := t.try(ctx, input, t.Peers)
		// Fewer votes would let a true finding slide into one variant's own bug.
		if f := outcome.finding; f != nil && f.Got.Verdict == verdict && f.support >= original.support {
			return f, nil
		}
		return nil, err
	}
	// Shrinking ends at the edge of failing, where a limit is passed only now and
	// then. So the input must pass a higher one.
	limits := t.Limits.OrDefaults()
	switch verdict {
	case runner.TimeLimit:
		limits.Time += limits.Time / 2
	case runner.MemoryLimit:
		limits.Memory += limits.Memory / 10
	}
	got, err := t.Program.Run(ctx, input, limits)
	if err != nil || got.Verdict != verdict {
		return nil, err
	}
	if verdict == runner.TimeLimit || verdict == runner.MemoryLimit {
		got.Detail = original.Got.Detail
	}
	return &Finding{Input: input, Got: got}, nil
}

// addExpected asks the peers about a finding that needed none of them.
func (t *Tester) addExpected(ctx context.Context, f *Finding) error {
	if f.Got.Verdict == runner.WrongAnswer {
		return nil
	}
	b := ballot{comparer: t.Comparer, input: f.Input}
	for _, peer := range t.Peers {
		result, err := peer.Run(ctx, f.Input, t.Limits)
		if err == nil {
			err = b.cast(ctx, peer.Name, result)
		}
		if err != nil {
			return err
		}
	}
	return t.decide(ctx, f, &b)
}

// Quick programs are rerun often enough to catch a coin toss, and slow ones once.
const (
	mostReruns = 8
	rerunTime  = time.Second
)

// confirm sets f.Rerun if the program does not do the same again. A reference that
// does not is an error.
func (t *Tester) confirm(ctx context.Context, f *Finding) error {
	for i, started := 0, time.Now(); i < mostReruns && time.Since(started) < rerunTime; i++ {
		again, err := t.Program.Run(ctx, f.Input, t.Limits)
		if err != nil {
			return err
		}
		if same, err := t.repeats(ctx, f, again); err != nil || !same {
			f.Rerun = &again
			return err
		}
		if t.Oracle != Reference || f.Got.Verdict != runner.WrongAnswer {
			continue
		}
		reference, err := t.Comparer.Judge(ctx, t.Peers[0], f.Input, f.Expected, t.Limits)
		if err != nil {
			return err
		}
		if reference.Verdict == runner.WrongAnswer || reference.Verdict == runner.Crash {
			return referenceFailed(t.Peers[0], f.Input, "it is flaky; on a rerun, "+reference.Report())
		}
	}
	return nil
}

func (t *Tester) repeats(ctx context.Context, f *Finding, again runner.Result) (bool, error) {
	// An interactor's verdict is in the run itself.
	if f.Got.Verdict != runner.WrongAnswer || again.Verdict == runner.WrongAnswer {
		return again.Verdict == f.Got.Verdict, nil
	}
	if again.Verdict != runner.OK {
		return false, nil
	}
	// Not by the checker, which would take the wrong output for the jury's.
	tokens := t.Comparer
	tokens.Checker = nil
	difference, err := tokens.Compare(ctx, f.Input, again.Output, f.Got.Output)
	return difference == "", err
}
