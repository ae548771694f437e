// Package rapidgen makes a grammar a generator for the property-testing library
// [pgregory.net/rapid], and for Go's own fuzzing.
//
// Use [CheckOf] to test a property of a grammar's inputs and end at a minimal one, and [Fuzz] to do the same under
// `go test -fuzz`. Use [Of] to draw inputs beside rapid's other generators.
//
// Each takes the type that an input is given as:
//
//	a struct          filled as [ccfg.Input.Decode] does
//	string, []byte    the text, without its final line end
//	*ccfg.Input       the input itself
package rapidgen

import (
	"context"
	"math/bits"
	"sync"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// Options say what to draw. The zero value keeps counts and lengths to about ten. It draws each input in a way of its
// own: with values that are small, huge, at the bounds or all from a few; with one alternative or letter far more often
// than the others; with deep recursion; or under one of the grammar's aims.
type Options struct {
	// MaxBytes, if set, allows sizes of every magnitude that fit in so many bytes.
	MaxBytes int64
	// Values, unless it is Random, holds for all inputs, and so does a Shape.
	Values sampler.Mode
	Shape  sampler.Shape
	// Uniform draws every input in the same way, and without rapid's bias towards small numbers: each value as likely
	// as any other, unless Values says otherwise, and alternatives by their weights.
	Uniform bool
	// Aim and Draw are as in sampler.Options.
	Aim, Draw string
	// Version is as in sampler.Options. It keeps the meaning of rapid's seeds and fail files.
	Version int
}

// Of returns a generator of the valid inputs of g. Every choice is drawn from
// rapid, so its shrinking, its seeds and its fail files all apply. If g or o
// allows no input, or one does not fit a T, the test that draws from it fails with the reason.
func Of[T any](g *ccfg.Grammar, o Options) *rapid.Generator[T] {
	inputs, decode := inputsOf(g, o), decoderOf[T](g)
	return rapid.Custom(func(t *rapid.T) T {
		var text []byte
		err := inputs.refusal()
		if err == nil {
			choices := source{t: t, isFair: o.Uniform}
			variant := (&chance.Rand{Source: &choices}).Below(inputs.variants())
			text, err = inputs.sampler(variant).SampleFrom(contextOf(t, o), &choices)
			if !choices.used {
				choices.Below(2) // rapid refuses a generator that draws nothing
			}
			if inputs.isMiss(err) {
				t.Skip(err)
			}
		}
		var v T
		if err == nil {
			v, err = decode(text)
		}
		if err != nil {
			t.Fatal(err)
		}
		return v
	})
}

// New is [Of] for the input itself.
func New(g *ccfg.Grammar, o Options) *rapid.Generator[*ccfg.Input] { return Of[*ccfg.Input](g, o) }

// contextOf spares a small input the cost of a context that it has no time to look at.
func contextOf(t *rapid.T, o Options) context.Context {
	if o.MaxBytes == 0 {
		return context.Background()
	}
	return t.Context()
}

type source struct {
	t            *rapid.T
	isFair, used bool
}

var coin = rapid.Bool()

// dice are the generators of the commonest choices, since to make one costs more than to draw from it.
var dice = sync.OnceValue(func() []*rapid.Generator[uint64] {
	dice := make([]*rapid.Generator[uint64], swarm.PoolSize)
	for last := range dice {
		dice[last] = rapid.Uint64Max(uint64(last))
	}
	return dice
})

func (s *source) Below(n uint64) uint64 {
	switch s.used = true; {
	case s.isFair:
		return s.fairlyBelow(n)
	case n <= swarm.PoolSize:
		return dice()[n-1].Draw(s.t, "choice")
	}
	return rapid.Uint64Max(n-1).Draw(s.t, "choice")
}

// fairlyBelow tosses coins, which are all that rapid draws without a bias.
func (s *source) fairlyBelow(n uint64) uint64 {
	for {
		var v uint64
		for range bits.Len64(n - 1) {
			if v <<= 1; coin.Draw(s.t, "bit") {
				v++
			}
		}
		if v < n {
			return v
		}
	}
}
