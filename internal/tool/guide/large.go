package guide

import (
	"cmp"
	"context"
	"iter"
	"math/bits"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

// A large random input mostly has a trivial answer, which even a slow solution finds at once. So the search
// climbs: it changes one variable's way in the recipes that make the solution work hardest, for each class of
// answer. And it takes the small candidates of each class to the largest sizes, by their recipes or by growing them.

const (
	// mostLargeCost stops the solution on a large input, which then counts as the hardest that there is.
	mostLargeCost = 1500 * time.Millisecond
	// largeBatches is how many large candidates are in memory at once.
	largeBatches = 4
	// keptBytes is the most that is held of an input that can be drawn again, or of an output.
	keptBytes = 64 << 10
)

// Climb tries a few more large candidates, and returns them. large is the recipe of one with no shape.
func (s *Search) Climb(ctx context.Context, large recipe.Recipe) ([]*Candidate, error) {
	start, hardest := len(s.Large), s.Hardest()
	size := 1
	if len(s.Large) > 0 && s.Large[len(s.Large)-1].Cost < batchCost/8 {
		size = 8
	}
	err := s.round(ctx, largeBatches, size, mostLargeCost, func(ctx context.Context, r *chance.Rand) (*Candidate, error) {
		return s.makeLarge(ctx, r, large, hardest)
	}, s.keepLarge)
	return s.Large[start:], err
}

// Ascend climbs until that has cost the budget, or has long found nothing harder in any class. It calls each after
// every step.
func (s *Search) Ascend(ctx context.Context, large recipe.Recipe, budget time.Duration, each func()) error {
	const fewestIdle, mostSteps = 8, 64
	records := map[classes.Class]int64{}
	lastRecord, end := 0, s.Spent+budget
	for steps := 1; s.Spent < end && steps <= min(mostSteps, lastRecord+max(fewestIdle, lastRecord)); steps++ {
		made, err := s.Climb(ctx, large)
		if err != nil {
			return err
		}
		for _, c := range made {
			if hardness := s.hardness(c); hardness-hardness/8 > records[c.Class] {
				records[c.Class], lastRecord = hardness, steps
			}
		}
		each()
	}
	return nil
}

// ChooseLarge yields the hardest large candidate of each class, then the second hardest of each, and so on.
// After the first, a class's choice is the one among its hardest that takes single edges most often beyond those before.
func (s *Search) ChooseLarge() iter.Seq[*Candidate] {
	return func(yield func(*Candidate) bool) {
		lists, chosen, reached := s.Hardest(), &ranking{}, map[classes.Class]peaks{}
		lists = slices.DeleteFunc(lists, func(list []*Candidate) bool { return list[0].Class == offAim })
		for len(lists) > 0 {
			for k, list := range lists {
				c := list[0]
				if p := reached[c.Class]; p == nil {
					reached[c.Class] = peaks{}
				} else {
					c = slices.MaxFunc(s.rivals(list), func(a, b *Candidate) int {
						return cmp.Or(p.excess(a)-p.excess(b), cmp.Compare(chosen.gainOf(a), chosen.gainOf(b)))
					})
				}
				chosen.cover(c)
				reached[c.Class].raise(c)
				if lists[k] = slices.DeleteFunc(list, func(other *Candidate) bool { return other == c }); !yield(c) {
					return
				}
			}
			lists = slices.DeleteFunc(lists, func(list []*Candidate) bool { return len(list) == 0 })
		}
	}
}

// rivals returns the start of a list of Hardest that is about as hard as its first.
func (s *Search) rivals(list []*Candidate) []*Candidate {
	const most, share = 64, 3
	end := 1
	for end < min(len(list), most) && s.hardness(list[end]) >= s.hardness(list[0])/share {
		end++
	}
	return list[:end]
}

func (s *Search) keepLarge(c *Candidate) {
	c.greatest = greatestIn(c.Output)
	if c.Recipe != nil && c.Bytes > keptBytes {
		c.Input = nil
	}
	if c.Input == nil || len(c.Output) > keptBytes {
		c.Output = nil
	}
	c.tree.release()
	s.Large = append(s.Large, c)
}

// hardness orders candidates by the work that they take, or for want of that by their length.
func (s *Search) hardness(c *Candidate) int64 {
	if c.Status == probe.Capped && c.Work == 0 {
		return 1 << 62
	}
	// The clock counts only where it is far beyond its noise.
	if slices := c.CPU / (200 * time.Millisecond); s.TrustsClock && slices > 0 {
		return int64(bits.Len64(uint64(slices))) << 40
	}
	return cmp.Or(c.Work, int64(c.Bytes))
}

// Hardest returns the large candidates by their class, with the hardest first, of the lists too.
// Those on which the solution did not finish are a class of their own.
func (s *Search) Hardest() (lists [][]*Candidate) {
	at := map[classes.Class]int{}
	for _, c := range s.Large {
		if _, known := at[c.Class]; !known {
			at[c.Class], lists = len(lists), append(lists, nil)
		}
		lists[at[c.Class]] = append(lists[at[c.Class]], c)
	}
	harder := func(a, b *Candidate) int { return cmp.Compare(s.hardness(b), s.hardness(a)) }
	for _, list := range lists {
		slices.SortStableFunc(list, harder)
	}
	slices.SortStableFunc(lists, func(a, b []*Candidate) int { return harder(a[0], b[0]) })
	return lists
}

func (s *Search) makeLarge(
	ctx context.Context, r *chance.Rand, large recipe.Recipe, hardest [][]*Candidate,
) (*Candidate, error) {
	switch turn := r.Intn(10); {
	case turn < 4 && len(hardest) > 0:
		list := hardest[r.Intn(1+r.Intn(len(hardest)))]
		parent := list[r.Intn(1+r.Intn(min(len(list), 4)))]
		if largest := s.LargestAnswer(); largest != nil && r.OneIn(5) {
			parent = largest
		}
		isKept, isInReach := parent.Bytes <= keptBytes, large.Size == draw.Max
		switch {
		case parent.Recipe != nil && (!isKept || s.editable == nil || r.OneIn(2) || isInReach && !r.OneIn(4)):
			return s.drawn(ctx, r, s.Aims.Named(parent.Recipe.Aim).Apply(s.altered(r, parent)), Varied)
		case isKept && !isInReach && r.OneIn(2):
			return s.grown(ctx, r, parent, s.mostBytes())
		case isKept:
			return s.edited(ctx, r, s.largeEdits, parent, parent)
		}
	case turn < 8 && len(s.parents.classes) > 0:
		parent := s.worthGrowing(r, hardest)
		if parent.Recipe == nil || s.editable != nil && r.OneIn(2) {
			return s.grown(ctx, r, parent, s.mostBytes())
		}
		how := large
		how.Values, how.Favours = parent.Recipe.Values, parent.Recipe.Favours
		how.Ways = slices.Concat(s.swarm.OfValues(parent.Recipe.Ways), large.Ways)
		return s.drawn(ctx, r, s.Aims.Named(parent.Recipe.Aim).Apply(how), Varied)
	}
	how := large
	how.Values = chance.Pick(r, draw.Random, draw.Random, draw.Log, draw.Small, draw.High)
	how = s.swarm.Vary(r, s.swarm.VarySizes(r, how, draw.Random, draw.Random, draw.Log, draw.Low))
	return s.drawn(ctx, r, s.Aims.Pick(r).Apply(how), Varied)
}

// mostBytes bounds an input that the search makes larger.
func (s *Search) mostBytes() int64 { return cmp.Or(s.Base.MaxBytes, 32<<20) }

// altered changes the way of one variable or, if the parent has used its room, gives it more.
// So a way of drawing that a hard constraint allows is taken to ever larger sizes.
func (s *Search) altered(r *chance.Rand, parent *Candidate) recipe.Recipe {
	how := *parent.Recipe
	if how.Size != draw.Max && how.MaxBytes < s.mostBytes() && 16*int64(parent.Bytes) > how.MaxBytes && r.OneIn(2) {
		how.MaxBytes = min(4*how.MaxBytes, s.mostBytes())
		return how
	}
	return s.swarm.Alter(r, how)
}

// worthGrowing picks a small candidate: mostly of a class that has no long input yet, and one that takes much work
// for its length.
func (s *Search) worthGrowing(r *chance.Rand, hardest [][]*Candidate) *Candidate {
	longest := map[classes.Class]int{}
	for _, list := range hardest {
		longest[list[0].Class] = slices.MaxFunc(list, func(a, b *Candidate) int { return a.Bytes - b.Bytes }).Bytes
	}
	class := chance.Pick(r, s.parents.classes...)
	for range 2 {
		if other := chance.Pick(r, s.parents.classes...); 2*longest[other] < longest[class] {
			class = other
		}
	}
	best := chance.Pick(r, s.parents.byClass[class]...)
	for range r.Intn(8) {
		if other := chance.Pick(r, s.parents.byClass[class]...); other.Work*int64(best.Bytes) > best.Work*int64(other.Bytes) {
			best = other
		}
	}
	return best
}
