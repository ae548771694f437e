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

// draw returns input k of g. Where the wanted input is too large, or the
// sampler gives up on it, the next easier kind stands in.
func (o Options) draw(ctx context.Context, g *ccfg.Grammar, k int) (input []byte, err error) {
	wanted := o.Method.modes(k)
	for _, m := range []modes{wanted, {sampler.Random, wanted.values}, {sampler.Small, sampler.Random}} {
		input, err = o.sample(ctx, g, m, k)
		if !errors.Is(err, sampler.ErrTooLarge) && !errors.Is(err, sampler.ErrGaveUp) {
			break
		}
	}
	return input, err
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
