package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/input/shrink"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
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
)

func ramp() []step {
	small, spread := []draw.Mode{draw.Small}, []draw.Mode{draw.Random, draw.Log, draw.Edge}
	return []step{
		{24, 4 << 10, small},
		{12, 64, spread},
		{10, 256, spread},
		{8, 2 << 10, spread},
		{4, 32 << 10, spread},
		{2, costly, spread},
		{1, 8 << 20, []draw.Mode{draw.Random}},
		{3, DefaultMaxBytes, []draw.Mode{draw.Max}},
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
	return func(ctx context.Context, k int) (Case, error) {
		random := rand.New(rand.NewPCG(p.Base.Seed, uint64(k)))
		at := stepOf(steps, k)
		r := p.Base.Nth(k)
		r.Size, r.Values = pick(random, steps[at].sizes), pick(random, values)
		if k < plainCases {
			r.Values = draw.Small
		} else if len(shapes) > 0 && random.Int64N(3) == 0 {
			r.Shape = pick(random, shapes)
		}
		if p.Base.Size != draw.Mixed {
			r.Size, at = p.Base.Size, len(steps)-1
		}
		if p.Base.Values != draw.Mixed {
			r.Values = p.Base.Values
		}
		if p.KeepShape {
			r.Shape = p.Base.Shape
		}
		input, err := p.draw(ctx, r, steps[at:])
		return Case{input, r.Values.String()}, err
	}
}

func pick[T any](random *rand.Rand, choices []T) T {
	return choices[random.Int64N(int64(len(choices)))]
}

// stepOf returns the place on the ramp of case k.
func stepOf(steps []step, k int) int {
	length := 0
	for _, s := range steps {
		length += s.cases
	}
	round, place := k/length, k%length
	at := 0
	for ; place >= steps[at].cases; at++ {
		place -= steps[at].cases
	}
	if steps[at].maxBytes >= costly && round >= costlyRounds && round%costlyRounds != 0 {
		return 0
	}
	return at
}

// draw moves up the ramp while even the least input is too large for a step.
func (p Plan) draw(ctx context.Context, r recipe.Recipe, steps []step) ([]byte, error) {
	most := cmp.Or(p.Base.MaxBytes, DefaultMaxBytes)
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
			r.Size, steps = draw.Random, []step{{maxBytes: 8 << 20}, {}}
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
