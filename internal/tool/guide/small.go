package guide

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

const (
	// mostSmallBytes is what a small input may have beyond the least one.
	mostSmallBytes = 2 << 10
	// mostSmallCost stops a solution that takes long even on those.
	mostSmallCost = 40 * time.Millisecond
	// hardDraw is the mean cost from which draws are few and tiny, and edits do the rest.
	hardDraw = 5 * time.Millisecond
	// A round has batches for this many jobs, each of which costs about batchCost.
	batches   = 8
	batchCost = 40 * time.Millisecond
)

// Round tries some more small candidates. It returns them, and how many made the solution do something new.
func (s *Search) Round(ctx context.Context) (made []*Candidate, novel int, err error) {
	start := len(s.Small)
	s.Rounds++
	s.abridgeLatest()
	keep := func(c *Candidate) {
		s.Small = append(s.Small, c)
		if s.learn(c) > 0 {
			novel++
		}
	}
	if s.tried == 0 && len(s.Samples) > 0 {
		rest := s.Samples
		next := func(context.Context, *chance.Rand) (*Candidate, error) {
			c := &Candidate{Input: rest[0], Origin: Sample}
			rest = rest[1:]
			return c, nil
		}
		if err := s.round(ctx, 1, len(rest), mostSmallCost, next, keep); err != nil {
			return nil, 0, err
		}
		s.parents.weigh(s.counts)
	}
	size, spent := s.RoundSize(), s.Spent
	s.draws = drawCosts{}
	err = s.round(ctx, batches, size/batches, mostSmallCost, s.makeSmall, keep)
	s.isHard = s.isHard || s.draws.total > time.Duration(s.draws.count)*hardDraw
	s.meanCost = (s.Spent - spent) / time.Duration(size)
	s.parents.weigh(s.counts)
	s.latest = slices.Clone(s.Small[start:])
	return s.Small[start:], novel, err
}

// RoundSize is the most candidates that a round has.
func (s *Search) RoundSize() int {
	if s.Probe == nil {
		return 4 * batches
	}
	return batches * max(1, int(batchCost/max(s.Probe.RunCost(), cmp.Or(s.meanCost, batchCost/8))))
}

// Explore does rounds until they have cost the budget, or have long brought nothing new. With no solution,
// it ends once there are so many candidates as are wanted. It calls each after every round.
func (s *Search) Explore(ctx context.Context, budget time.Duration, wanted int, each func()) error {
	const fewestIdle = 4
	start := s.Spent
	defer s.abridgeLatest() // so that the same answers are kept alike
	// A slow solution may take some more, to have enough to choose from.
	hasBudget := func() bool { return s.Spent-start < budget || len(s.Small) < wanted && s.Spent-start < 3*budget }
	for rounds, lastNovel := 1, 0; rounds == 1 || hasBudget() && rounds-lastNovel <= max(fewestIdle, lastNovel); rounds++ {
		made, novel, err := s.Round(ctx)
		if err != nil || s.Probe == nil && len(s.Small) >= 2*wanted {
			return err
		}
		each()
		if novel > 0 || len(made) > 0 && len(s.Small) < 2*wanted {
			lastNovel = rounds
		}
	}
	return nil
}

// learn counts the features of c, and returns how many are new. Such a candidate becomes a parent.
func (s *Search) learn(c *Candidate) int {
	// The first few with a feature may differ in what no feature shows.
	const parentsOfAFeature = 3
	isParent := c.Origin == Sample || s.Probe == nil
	for _, f := range c.Features {
		if aspectOf(f) < ofWhole {
			if s.counts[f]++; s.counts[f] == 1 {
				c.novelty++
			}
			isParent = isParent || s.counts[f] <= parentsOfAFeature
		}
	}
	if c.Status == probe.Finished && (isParent || s.parents.lacks(c.Class)) && int64(c.Bytes) <= s.least+8*mostSmallBytes {
		s.parents.add(c)
	} else {
		c.tree.release()
	}
	return c.novelty
}

func (s *Search) makeSmall(ctx context.Context, r *chance.Rand) (*Candidate, error) {
	share := r.Intn(10)
	if s.isHard && !r.OneIn(4) {
		share = 9
	}
	if parent := s.parents.pick(r); parent != nil && share >= 3 {
		if share > 3 && s.editable != nil || parent.Recipe == nil {
			return s.edited(ctx, r, s.smallEdits, parent, s.parents.pick(r))
		}
		return s.drawn(ctx, r, s.Aims.Named(parent.Recipe.Aim).Shrunk(s.swarm.Alter(r, *parent.Recipe)), Varied)
	}
	how, aim := s.smallRecipe(r), s.Aims.Pick(r)
	if r.OneIn(3) {
		return s.drawn(ctx, r, aim.Shrunk(how), Drawn)
	}
	how = s.swarm.VarySizes(r, how, draw.Min, draw.Small, draw.Log, draw.Random, draw.Random)
	return s.drawn(ctx, r, aim.Shrunk(s.swarm.Vary(r, how)), Varied)
}

func (s *Search) smallRecipe(r *chance.Rand) recipe.Recipe {
	how := s.Base
	how.Size, how.MaxBytes = draw.Small, s.least+mostSmallBytes
	if r.OneIn(2) {
		how.Size = chance.Pick(r, draw.Random, draw.Random, draw.Log)
		how.MaxBytes = s.least + chance.Pick[int64](r, 16, 32, 64, 128, 256, 512, mostSmallBytes)
	}
	if s.isHard || s.Rounds == 1 {
		how.MaxBytes = min(how.MaxBytes, s.least+mostSmallBytes/8)
	}
	how.Values = chance.Pick(r, draw.Random, draw.Random, draw.Log, draw.Log, draw.Small, draw.Small, draw.Edge)
	how.Ways = slices.Clip(how.Ways)
	return how
}
