package eval

import (
	"context"
	"errors"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler"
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

type modes struct{ size, values sampler.Mode }

func (m Method) modes(k int) modes {
	if m == LogScale {
		return [2]modes{{sampler.Small, sampler.Log}, {sampler.Log, sampler.Log}}[k%2]
	}
	return [inputsPerGrammar]modes{
		{sampler.Min, sampler.Min},
		{sampler.Min, sampler.Max},
		{sampler.Small, sampler.Min},
		{sampler.Small, sampler.Max},
		{sampler.Small, sampler.Edge},
		{sampler.Small, sampler.Random},
		{sampler.Log, sampler.Log},
		{sampler.Edge, sampler.Edge},
		{sampler.Random, sampler.Random},
		{sampler.Max, sampler.Random},
	}[k]
}

// drawn is an input, or why there is none.
type drawn struct {
	input []byte
	err   error
}

// inputs draws from g. An input that would be too large is drawn at a random
// size within the limit. Giving up is slow, so once the sampler has, the rest
// are small; and once it has failed at that, the rest fail too.
func (o Options) inputs(ctx context.Context, g *ccfg.Grammar) []drawn {
	inputs := make([]drawn, inputsPerGrammar)
	gaveUp := false
	for k := range inputs {
		in, wanted := &inputs[k], o.Method.modes(k)
		if k > 0 && inputs[k-1].err != nil {
			*in = inputs[k-1]
			continue
		}
		if !gaveUp || wanted.size == sampler.Small {
			in.input, in.err = o.sample(ctx, g, wanted, k)
		}
		if errors.Is(in.err, sampler.ErrTooLarge) {
			in.input, in.err = o.sample(ctx, g, modes{sampler.Random, wanted.values}, k)
		}
		if in.err != nil || gaveUp && wanted.size != sampler.Small {
			gaveUp = gaveUp || wanted.size != sampler.Min && wanted.size != sampler.Small
			in.input, in.err = o.sample(ctx, g, modes{sampler.Small, sampler.Random}, k)
		}
	}
	return inputs
}

func (o Options) sample(ctx context.Context, g *ccfg.Grammar, m modes, k int) ([]byte, error) {
	s, err := sampler.New(g, sampler.Options{Seed: o.Seed, Size: m.size, Values: m.values, MaxBytes: o.MaxBytes})
	if err != nil {
		return nil, err
	}
	return s.Sample(ctx, k)
}

// standInSamples draws small inputs for a problem that has no samples.
func (o Options) standInSamples(ctx context.Context, label *ccfg.Grammar) []string {
	const count = 2
	var samples []string
	for k := range count {
		// They follow the scored inputs, so that a translation has seen none of those.
		if input, err := o.sample(ctx, label, modes{sampler.Small, sampler.Log}, inputsPerGrammar+k); err == nil {
			samples = append(samples, string(input))
		}
	}
	return samples
}
