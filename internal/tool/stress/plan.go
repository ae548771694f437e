package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/shrink"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/guide"
)

// A Plan chooses how each case is drawn. It goes round a ramp from tiny inputs to
// the largest, and spends most cases low on it: they are cheap, they make rare
// coincidences common, and a slow reference can still answer them. Case k depends
// on nothing that was measured, so a seed replays.
type Plan struct {
	Grammar *core.Grammar
	// Base is what the recipes of all cases share. Where its Size or Values is
	// Mixed the plan chooses, and its MaxBytes is DefaultMaxBytes if zero.
	Base recipe.Recipe
	// KeepShape holds every case to Base's shape, even if that is none.
	KeepShape bool
	// Aims take the place of Base's.
	Aims recipe.Aims
}

// A step of the ramp is a number of cases within a number of bytes.
type step struct {
	cases    int
	maxBytes int64
	sizes    []draw.Mode
}

// DefaultMaxBytes bounds the inputs of a search, several of which are in memory at once.
const DefaultMaxBytes = 64 << 20

const (
	// costly is the size from which one case takes as long as a whole round of small ones.
	costly = 256 << 10
	// After the first rounds, only one in this many goes on to the costly steps.
	costlyRounds = 4
	// plainCases come first, with small values too, to suit the slowest reference.
	plainCases = 8
	// roundLength is the sum of the steps' cases.
	roundLength = 64
	// large is the size of a large input where the largest is out of reach.
	large = 8 << 20
	// cornerPatience keeps a corner that cannot be drawn from taking seconds.
	cornerPatience = 10
)

func ramp() []step {
	small, spread := []draw.Mode{draw.Small}, []draw.Mode{draw.Random, draw.Log, draw.Edge}
	return []step{
		{24, 4 << 10, small},
		{12, 64, spread},
		{10, 256, spread},
		{8, 2 << 10, spread},
		{3, 32 << 10, spread},
		{1, costly, spread},
		{1, large, []draw.Mode{draw.Random}},
		{5, DefaultMaxBytes, []draw.Mode{draw.Max}},
	}
}

func valueModes() []draw.Mode {
	return []draw.Mode{
		draw.Random, draw.Random, draw.Random, draw.Random, draw.Random,
		draw.Log, draw.Log, draw.Log, draw.Log, draw.Log,
		draw.Small, draw.Small, draw.Small, draw.Small,
		draw.Edge, draw.Edge, draw.Edge, draw.Edge,
		draw.Max, draw.Min,
	}
}

// Cases returns the plan's cases.
func (p Plan) Cases() CaseSource {
	steps, values, shapes := ramp(), valueModes(), draw.Shapes(p.Grammar.Program())
	corners := p.corners()
	return func(ctx context.Context, k int) (Case, error) {
		random := rand.New(rand.NewPCG(p.Base.Seed, uint64(k)))
		at, earlier := stepOf(steps, k)
		if at == len(steps)-1 && p.isFree() {
			if c, err := corners(ctx, k, earlier); !guide.Refused(err) {
				return c, err
			}
		}
		r := p.Base.Nth(k)
		r.Size, r.Values = pick(random, steps[at].sizes), pick(random, values)
		if k < plainCases {
			r.Values = draw.Small
		} else if len(shapes) > 0 && random.Int64N(3) == 0 {
			r.Shape = pick(random, shapes)
		}
		if p.Base.Size != draw.Mixed || p.Aims.Only.SetsSizes() {
			at = len(steps) - 1
		}
		// An aim that was not asked for gives way if it has no input for this step.
		if aim := p.Aims.Pick(new(chance.Seeded(r.Seed, 1))); aim != p.Aims.Only && k >= plainCases {
			aimed := p.asAsked(aim.Shrunk(r))
			aimed.MaxBytes, aimed.Patience = min(steps[at].maxBytes, p.maxBytes()), cornerPatience
			if input, err := aimed.Draw(ctx, p.Grammar); !guide.Refused(err) {
				return Case{input, aim.Name}, err
			}
		}
		r = p.asAsked(p.Aims.Only.Apply(r))
		input, err := p.draw(ctx, r, steps[at:])
		return Case{input, r.Values.String()}, err
	}
}

// asAsked gives r what the user has not left to the plan.
func (p Plan) asAsked(r recipe.Recipe) recipe.Recipe {
	if p.Base.Size != draw.Mixed {
		r.Size = p.Base.Size
	}
	if p.Base.Values != draw.Mixed {
		r.Values = p.Base.Values
	}
	if p.KeepShape {
		r.Shape = p.Base.Shape
	}
	return r
}

// isFree reports whether the user has left all choices to the plan.
func (p Plan) isFree() bool {
	return p.Base.Size == draw.Mixed && p.Base.Values == draw.Mixed && !p.KeepShape
}

func (p Plan) maxBytes() int64 { return cmp.Or(p.Base.MaxBytes, DefaultMaxBytes) }

// largest returns the recipe that the corners start from.
func (p Plan) largest(ctx context.Context) (recipe.Recipe, error) {
	base := recipe.Recipe{Seed: p.Base.Seed, Version: p.Base.Version, MaxBytes: p.maxBytes(), Patience: cornerPatience}
	var most recipe.Recipe
	length := int64(-1)
	for _, c := range swarm.Maxima(p.Grammar.Program(), base) {
		r := p.Aims.Only.Apply(c.Recipe)
		if input, err := r.Draw(ctx, p.Grammar); err != nil && !guide.Refused(err) {
			return r, err
		} else if err == nil && swarm.IsNearly(int64(len(input)), length) {
			most, length = r, int64(len(input))
		}
		base.Where = c.Where
	}
	if length >= 0 {
		return most, nil
	}
	most = p.Aims.Only.Apply(base)
	reach, err := guide.Reach(ctx, p.Grammar, most)
	most.MaxBytes = min(most.MaxBytes, cmp.Or(reach, large))
	return most, err
}

// corners returns what draws case k as the nth of the largest cases. Those go round the corners that a setter would
// think of.
func (p Plan) corners() func(ctx context.Context, k, nth int) (Case, error) {
	listed := shared(func(ctx context.Context) ([]swarm.Corner, error) {
		large, err := p.largest(ctx)
		if err != nil {
			return nil, err
		}
		first := []swarm.Corner{{Recipe: large}}
		for _, aim := range p.Aims.Offered {
			first = append(first, swarm.Corner{Recipe: aim.Apply(large)})
		}
		return append(first, swarm.New(p.Grammar, swarm.Dictionary{}).Corners(new(chance.Seeded(p.Base.Seed, 0)), large)...), nil
	})
	return func(ctx context.Context, k, nth int) (Case, error) {
		list, err := listed(ctx)
		if err != nil {
			return Case{}, err
		}
		r := p.Aims.Only.Apply(list[nth%len(list)].Recipe)
		r.Seed, r.MaxBytes = p.Base.Nth(k).Seed, cmp.Or(r.MaxBytes, p.maxBytes())
		input, err := r.Draw(ctx, p.Grammar)
		return Case{input, r.Values.String()}, err
	}
}

func pick[T any](random *rand.Rand, choices []T) T {
	return choices[random.Int64N(int64(len(choices)))]
}

// stepOf returns the place on the ramp of case k and, for a costly step, how many cases have had it before.
func stepOf(steps []step, k int) (at, earlier int) {
	round, place := k/roundLength, k%roundLength
	for ; place >= steps[at].cases; at++ {
		place -= steps[at].cases
	}
	if steps[at].maxBytes >= costly && round >= costlyRounds {
		if round%costlyRounds != 0 {
			return 0, 0
		}
		round = costlyRounds - 1 + round/costlyRounds
	}
	return at, round*steps[at].cases + place
}

// draw moves up the ramp while even the least input is too large for a step.
func (p Plan) draw(ctx context.Context, r recipe.Recipe, steps []step) ([]byte, error) {
	most := p.maxBytes()
	for {
		if r.MaxBytes = min(steps[0].maxBytes, most); len(steps) == 1 {
			r.MaxBytes = most
		}
		input, err := r.Draw(ctx, p.Grammar)
		tooLarge := errors.Is(err, draw.ErrTooLarge)
		switch {
		case !tooLarge && !errors.Is(err, draw.ErrGaveUp):
			return input, err
		case tooLarge && r.MaxBytes < most:
			steps = steps[1:]
		case r.Size == draw.Max && p.Base.Size == draw.Mixed:
			r.Size, steps = draw.Random, []step{{maxBytes: large}, {}}
		default:
			return nil, fmt.Errorf("%w: %w", ErrNoCase, err)
		}
	}
}

// ShrinkWith returns the shrinker of a grammar's inputs.
func ShrinkWith(g *core.Grammar) Shrinker {
	return func(ctx context.Context, input []byte, fails func([]byte) bool) error {
		_, err := shrink.Run(ctx, g.Program(), input, fails, shrink.DefaultMaxCalls)
		return err
	}
}
