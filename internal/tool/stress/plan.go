package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// A Plan chooses how each case is drawn. It goes round a ramp from tiny inputs to
// the largest, and spends most cases low on it: they are cheap, they make rare
// coincidences common, and a slow reference can still answer them. Case k depends
// on nothing that was measured, so a seed replays.
type Plan struct {
	Grammar      *ccfg.Grammar
	Seed         uint64
	Size, Values sampler.Mode   // Mixed leaves the choice to the plan
	Shape        *sampler.Shape // nil leaves it to the plan
	MaxBytes     int64
}

// A step of the ramp is a number of cases within a number of bytes.
type step struct {
	cases    int
	maxBytes int64
	sizes    []sampler.Mode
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
	small, spread := []sampler.Mode{sampler.Small}, []sampler.Mode{sampler.Random, sampler.Log, sampler.Edge}
	return []step{
		{24, 4 << 10, small},
		{12, 64, spread},
		{10, 256, spread},
		{8, 2 << 10, spread},
		{4, 32 << 10, spread},
		{2, costly, spread},
		{1, 8 << 20, []sampler.Mode{sampler.Random}},
		{3, DefaultMaxBytes, []sampler.Mode{sampler.Max}},
	}
}

func valueModes() []sampler.Mode {
	return []sampler.Mode{
		sampler.Random, sampler.Random, sampler.Random, sampler.Random, sampler.Random,
		sampler.Log, sampler.Log, sampler.Log, sampler.Log, sampler.Log,
		sampler.Small, sampler.Small, sampler.Small, sampler.Small,
		sampler.Edge, sampler.Edge, sampler.Edge, sampler.Edge,
		sampler.Max, sampler.Min,
	}
}

// Source returns the plan's cases.
func (p Plan) Source() Source {
	steps, values, shapes := ramp(), valueModes(), sampler.Shapes(p.Grammar)
	return func(ctx context.Context, k int) (Case, error) {
		random := rand.New(rand.NewPCG(p.Seed, uint64(k)))
		at := stepOf(steps, k)
		o := sampler.Options{Seed: p.Seed, Size: pick(random, steps[at].sizes), Values: pick(random, values)}
		if k < plainCases {
			o.Values = sampler.Small
		} else if len(shapes) > 0 && random.Int64N(3) == 0 {
			o.Shape = pick(random, shapes)
		}
		if p.Size != sampler.Mixed {
			o.Size, at = p.Size, len(steps)-1
		}
		if p.Values != sampler.Mixed {
			o.Values = p.Values
		}
		if p.Shape != nil {
			o.Shape = *p.Shape
		}
		input, err := p.draw(ctx, o, steps[at:], k)
		return Case{input, o.Values.String()}, err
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
func (p Plan) draw(ctx context.Context, o sampler.Options, steps []step, k int) ([]byte, error) {
	most := cmp.Or(p.MaxBytes, DefaultMaxBytes)
	for {
		if o.MaxBytes = min(steps[0].maxBytes, most); len(steps) == 1 {
			o.MaxBytes = most
		}
		s, err := sampler.New(p.Grammar, o)
		var input []byte
		if err == nil {
			input, err = s.Sample(ctx, k)
		}
		tooLarge := errors.Is(err, sampler.ErrTooLarge)
		switch {
		case !tooLarge && !errors.Is(err, sampler.ErrGaveUp):
			return input, err
		case tooLarge && o.MaxBytes < most:
			steps = steps[1:]
		case o.Size == sampler.Max && p.Size == sampler.Mixed:
			o.Size, steps = sampler.Random, []step{{maxBytes: 8 << 20}, {}}
		default:
			return nil, fmt.Errorf("%w: %w", ErrNoCase, err)
		}
	}
}

// ShrinkWith returns the shrinker of a grammar's inputs.
func ShrinkWith(g *ccfg.Grammar) Shrinker {
	return func(ctx context.Context, input []byte, fails func([]byte) bool) error {
		_, err := sampler.Shrink(ctx, g, input, fails, sampler.ShrinkOptions{})
		return err
	}
}
