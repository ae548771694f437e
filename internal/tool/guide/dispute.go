package guide

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

// A Rival is a second program, which runs on the small candidates of a search.
type Rival struct {
	*probe.Probe
	// Own is the search's own program. It is needed for candidates of earlier rounds, whose outputs may be abridged.
	Own *probe.Probe
	// IsTrusted says that the search's own program is the suspect, and not this one.
	IsTrusted bool
	Comparer  compare.Comparer
	Jobs      int
}

const (
	// mostDisputed bounds what plain runs must then settle. With a checker, every candidate may be disputed.
	mostDisputed = 24
	// rivalBudget lets a rival cost a few times what a round does.
	rivalBudget = 4 * batches * batchCost
)

// Dispute returns the candidates that the trusted program answers and the suspect does not, or not alike, the
// shortest first; and what that has cost. A slow rival gets only the novel and the short ones.
func (r Rival) Dispute(
	ctx context.Context, candidates []*Candidate,
) (disputed []*Candidate, cost time.Duration, err error) {
	r.Comparer.Checker = nil
	candidates = slices.SortedStableFunc(slices.Values(candidates), func(a, b *Candidate) int {
		return cmp.Or(ByNovelty(a, b), shorter(a, b))
	})
	const mostInChunk = 32
	chunks := slices.Chunk(candidates, max(1, min(mostInChunk, int(batchCost/r.RunCost()))))
	err = parallel.Ordered(ctx, r.Jobs, chunks, r.try, func(_ []*Candidate, t trial) error {
		disputed, cost = append(disputed, t.disputed...), cost+t.cost
		if cost > rivalBudget {
			return parallel.Stop
		}
		return nil
	})
	slices.SortStableFunc(disputed, shorter)
	if len(disputed) > mostDisputed {
		// The shortest are the likeliest to be harmless, so the rest are spread over all lengths.
		for k := mostDisputed / 2; k < mostDisputed; k++ {
			disputed[k] = disputed[max(k, (2*k-mostDisputed+1)*len(disputed)/mostDisputed)]
		}
		disputed = disputed[:mostDisputed]
	}
	return disputed, cost, err
}

// A trial is what the rival has made of some candidates.
type trial struct {
	disputed []*Candidate
	cost     time.Duration
}

func (r Rival) try(ctx context.Context, candidates []*Candidate) (t trial, err error) {
	seen, err := r.Observe(ctx, inputsOf(candidates), mostSmallCost)
	for k, rivals := range seen {
		c := candidates[k]
		own := c.Observation
		if t.cost += rivals.Cost; c.isAbridged && rivals.Status == probe.Finished {
			if bytes.Equal(c.Output, digestOfWords(rivals.Output)) {
				continue
			}
			// Outputs that differ may yet be within the tolerance, which only the whole of them can tell.
			again, err := r.Own.Observe(ctx, [][]byte{c.Input}, mostSmallCost)
			if err != nil {
				return t, err
			}
			own, t.cost = again[0], t.cost+again[0].Cost
		}
		if r.disagrees(ctx, own, rivals) {
			t.disputed = append(t.disputed, c)
		}
	}
	return t, err
}

func (r Rival) disagrees(ctx context.Context, own, rivals probe.Observation) bool {
	trusted, suspect := own, rivals
	if r.IsTrusted {
		trusted, suspect = suspect, trusted
	}
	if trusted.Status != probe.Finished || suspect.Status != probe.Finished {
		return trusted.Status == probe.Finished
	}
	difference, _ := r.Comparer.Compare(ctx, nil, suspect.Output, trusted.Output) // only a checker can fail
	return difference != ""
}

func shorter(a, b *Candidate) int { return a.Bytes - b.Bytes }

func inputsOf(candidates []*Candidate) [][]byte {
	inputs := make([][]byte, len(candidates))
	for k, c := range candidates {
		inputs[k] = c.Input
	}
	return inputs
}

// Ending returns the shortest few of the candidates on which the solution ended so.
func Ending(status probe.Status, candidates []*Candidate) []*Candidate {
	const few = 3
	list := slices.DeleteFunc(slices.Clone(candidates), func(c *Candidate) bool { return c.Status != status })
	slices.SortStableFunc(list, shorter)
	return list[:min(len(list), few)]
}

// IsNovel reports whether c was the first to make the solution do something.
func (c *Candidate) IsNovel() bool { return c.novelty > 0 }

// ByNovelty puts first the candidate that made the solution do more new things.
func ByNovelty(a, b *Candidate) int { return b.novelty - a.novelty }
