package eval

import (
	"context"
	"errors"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Method is how a grammar's inputs are drawn.
type Method string

const (
	// AtBounds goes from the least sizes to the greatest, with values at both
	// ends, so that a wrong bound shows.
	AtBounds Method = "bounds"
	// LogScale favours small inputs, as the paper's code does.
	LogScale Method = "log"
)

// inputsPerGrammar is the paper's number.
const inputsPerGrammar = 10

// modes returns the modes of input k.
func (m Method) modes(k int) (size, values draw.Mode) {
	pairs := [][2]draw.Mode{
		{draw.Min, draw.Min},
		{draw.Min, draw.Max},
		{draw.Small, draw.Min},
		{draw.Small, draw.Max},
		{draw.Small, draw.Edge},
		{draw.Small, draw.Random},
		{draw.Log, draw.Log},
		{draw.Edge, draw.Edge},
		{draw.Random, draw.Random},
		{draw.Max, draw.Random},
	}
	if m == LogScale {
		pairs = [][2]draw.Mode{{draw.Small, draw.Log}, {draw.Log, draw.Log}}
	}
	pair := pairs[k%len(pairs)]
	return pair[0], pair[1]
}

// drawn is an input, or why there is none.
type drawn struct {
	input []byte
	err   error
}

// inputs draws from g. An input that would be too large is drawn at a random
// size within the limit. Giving up is slow, so once the sampler has, the rest
// are small; and once it has failed at that, the rest fail too.
func (o Options) inputs(ctx context.Context, g *core.Grammar) []drawn {
	inputs := make([]drawn, inputsPerGrammar)
	gaveUp := false
	for k := range inputs {
		in := &inputs[k]
		size, values := o.Method.modes(k)
		if k > 0 && inputs[k-1].err != nil {
			*in = inputs[k-1]
			continue
		}
		if !gaveUp || size == draw.Small {
			in.input, in.err = o.recipe(k, size, values).Draw(ctx, g)
		}
		if errors.Is(in.err, draw.ErrTooLarge) {
			in.input, in.err = o.recipe(k, draw.Random, values).Draw(ctx, g)
		}
		if in.err != nil || gaveUp && size != draw.Small {
			gaveUp = gaveUp || size != draw.Min && size != draw.Small
			in.input, in.err = o.recipe(k, draw.Small, draw.Random).Draw(ctx, g)
		}
	}
	return inputs
}

// recipe returns that of input k in these modes.
func (o Options) recipe(k int, size, values draw.Mode) recipe.Recipe {
	r := o.Base.Nth(k)
	r.Size, r.Values = size, values
	return r
}

// standInSamples draws small inputs for a problem that has no samples.
func (o Options) standInSamples(ctx context.Context, label *core.Grammar) []string {
	const count = 2
	var samples []string
	for k := range count {
		// They follow the scored inputs, so that a translation has seen none of those.
		if input, err := o.recipe(inputsPerGrammar+k, draw.Small, draw.Log).Draw(ctx, label); err == nil {
			samples = append(samples, string(input))
		}
	}
	return samples
}
