package stress

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
)

// A Known is a test that the user brought.
type Known struct {
	Name          string
	Input, Answer []byte
	HasAnswer     bool
	Invalid       bool // by the grammar, which may be the one that is wrong
}

// LoadKnown reads a folder of tests into memory. With "" there are none.
func LoadKnown(dir string) ([]Known, error) {
	if dir == "" {
		return nil, nil
	}
	tests, err := testset.Load(dir)
	if err != nil {
		return nil, err
	}
	known := make([]Known, len(tests))
	for i, test := range tests {
		input, err := test.Input()
		known[i] = Known{Name: test.InputPath, Input: input, HasAnswer: test.HasAnswer()}
		if err == nil && test.HasAnswer() {
			known[i].Answer, err = test.Answer()
		}
		if err != nil {
			return nil, err
		}
	}
	return known, nil
}

// A Dropped is a variant that takes no part, and why.
type Dropped struct {
	Name   string `json:"variant"`
	Reason string `json:"reason"`
}

// Screen removes the variants that fail a known test. A reference that fails one
// is an error, unless it is merely slow or recurses too deeply.
func (t *Tester) Screen(ctx context.Context, known []Known) ([]Dropped, error) {
	reasons, err := parallel.Map(ctx, t.Jobs, t.Peers, func(ctx context.Context, peer *runner.Program) (string, error) {
		for _, test := range known {
			if !test.HasAnswer {
				continue
			}
			result, err := t.Comparer.Judge(ctx, peer, test.Input, test.Answer, t.Limits)
			switch {
			case err != nil:
				return "", err
			case t.Oracle != Reference && result.Verdict != runner.OK:
				return fmt.Sprintf("on %s, %s", test.Name, result.Summary()), nil
			case result.Verdict == runner.WrongAnswer || result.Verdict == runner.Crash && !ranOutOfStack(result):
				return "", referenceFailed(peer, test.Input, fmt.Sprintf("on %s, %s", test.Name, result.Report()))
			}
		}
		return "", nil
	})
	if err != nil {
		return nil, err
	}
	var kept []*runner.Program
	var dropped []Dropped
	for i, peer := range t.Peers {
		if reasons[i] == "" {
			kept = append(kept, peer)
		} else {
			dropped = append(dropped, Dropped{peer.Name, reasons[i]})
		}
	}
	t.Peers = kept
	return dropped, nil
}

// TryKnown returns the first known test that the program fails. A recorded answer
// outranks the oracle.
func (t *Tester) TryKnown(ctx context.Context, known []Known) (*Finding, error) {
	for _, test := range known {
		f, err := t.tryKnown(ctx, test)
		if f != nil {
			f.Test, f.fixed = test.Name, f.fixed || test.Invalid
		}
		if f != nil || err != nil {
			return f, err
		}
	}
	return nil, nil
}

func (t *Tester) tryKnown(ctx context.Context, test Known) (*Finding, error) {
	if !test.HasAnswer && test.Invalid {
		return nil, nil
	}
	if !test.HasAnswer {
		outcome, err := t.try(ctx, test.Input, t.Peers)
		if err := cmp.Or(err, t.failure(outcome, test.Input)); err != nil {
			return nil, err
		}
		return outcome.finding, nil
	}
	got, err := t.Comparer.Judge(ctx, t.Program, test.Input, test.Answer, t.Limits)
	if err != nil || got.Verdict == runner.OK {
		return nil, err
	}
	f := &Finding{Input: test.Input, Got: got, Expected: test.Answer, HasExpected: true, Original: len(test.Input)}
	// Smaller inputs have no recorded answer, so only a trusted program can judge them.
	f.fixed = got.Verdict == runner.WrongAnswer && t.Oracle != Reference
	return f, nil
}

// Try judges one input. It returns nil if the program passes.
func (t *Tester) Try(ctx context.Context, input []byte) (*Finding, error) {
	outcome, err := t.try(ctx, input, t.Peers)
	if err := cmp.Or(err, t.failure(outcome, input)); err != nil {
		return nil, err
	}
	if !outcome.judged {
		return nil, fmt.Errorf("%w: the %s %s passed a limit of time, memory, stack or output on this input",
			ErrUndecided, t.peerRole(), outcome.slow[0].Name)
	}
	return outcome.finding, nil
}
