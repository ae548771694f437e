package stress

import (
	"context"
	"errors"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A Vote is a group of programs that did the same on one input.
type Vote struct {
	Verdict runner.Verdict // those that are not OK abstain
	Output  []byte
	Voters  []string
}

// A ballot groups outputs that the comparer takes for the same.
type ballot struct {
	comparer compare.Comparer
	input    []byte
	votes    []Vote
}

func (b *ballot) cast(ctx context.Context, voter string, result runner.Result) error {
	if result.Verdict != runner.OK {
		result.Output = nil
	}
	for i, vote := range b.votes {
		same := vote.Verdict == result.Verdict
		if same && result.Verdict == runner.OK {
			difference, _, err := b.contrast(ctx, result.Output, vote.Output)
			if err != nil {
				return err
			}
			same = difference == ""
		}
		if same {
			b.votes[i].Voters = append(vote.Voters, voter)
			return nil
		}
	}
	b.votes = append(b.votes, Vote{result.Verdict, result.Output, []string{voter}})
	return nil
}

// contrast compares two outputs of which neither is trusted. A checker fails when
// its answer file is the wrong one, so that case is retried the other way round.
func (b *ballot) contrast(ctx context.Context, output, other []byte) (difference string, better bool, err error) {
	difference, err = b.comparer.Compare(ctx, b.input, output, other)
	if _, failed := errors.AsType[*compare.CheckerError](err); failed {
		if reverse, _ := b.comparer.Compare(ctx, b.input, other, output); reverse != "" {
			return reverse, true, nil
		}
	}
	return difference, false, err
}

// answers returns the outputs, the commonest first, and otherwise the earliest.
func (b *ballot) answers() []Vote {
	answers := slices.DeleteFunc(slices.Clone(b.votes), func(v Vote) bool { return v.Verdict != runner.OK })
	slices.SortStableFunc(answers, func(x, y Vote) int { return len(y.Voters) - len(x.Voters) })
	return answers
}

func (b *ballot) failures() []Vote {
	return slices.DeleteFunc(slices.Clone(b.votes), func(v Vote) bool { return v.Verdict == runner.OK })
}

// majority returns the one answer that more than half gave, or none.
func (b *ballot) majority() []Vote {
	answers, total := b.answers(), 0
	for _, vote := range answers {
		total += len(vote.Voters)
	}
	if total == 0 || 2*len(answers[0].Voters) <= total {
		return nil
	}
	return answers[:1]
}
