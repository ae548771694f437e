// Package generate makes numbered batches of inputs: valid ones, near misses, or
// mutations of a sample.
package generate

import (
	"context"
	"io"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/nearmiss"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// An Input is one that was made. Its JSON keys are fixed.
type Input struct {
	Text string `json:"input"` // only with Batch.KeepText
	// Seed gives this input again, as the first of its batch.
	Seed   uint64 `json:"seed"`
	Breaks string `json:"breaks,omitempty"`
	// Also are the other constraints that a near miss could not avoid breaking.
	Also []string `json:"also,omitempty"`
	File string   `json:"file,omitempty"`
}

// A Generator writes input k to w, and returns its seed and what it breaks.
type Generator func(ctx context.Context, w io.Writer, k int) (Input, error)

// Valid returns the generator of a recipe's batch. It warns, once for each constraint, of inputs that fall far short of
// what the recipe asks.
func Valid(g *core.Grammar, r recipe.Recipe, warn func(string)) (Generator, error) {
	s, err := r.SamplerWithoutSolution(g)
	if err != nil {
		return nil, err
	}
	var warned sync.Map
	s.OnRetreat = func(retreat *draw.Error) {
		if _, before := warned.LoadOrStore(retreat.Constraint, true); !before {
			warn(retreat.Error())
		}
	}
	return func(ctx context.Context, w io.Writer, k int) (Input, error) {
		return Input{Seed: r.Nth(k).Seed}, s.Write(ctx, w, k)
	}, nil
}

// NearMisses returns a generator of inputs that each break one constraint or the format.
func NearMisses(g *core.Grammar, r recipe.Recipe) (Generator, error) {
	misses, err := nearmiss.New(g, r)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, w io.Writer, k int) (Input, error) {
		miss, err := misses.Miss(ctx, k)
		if err != nil {
			return Input{}, err
		}
		_, err = w.Write(miss.Input)
		return Input{Seed: misses.SeedOf(k), Breaks: miss.Breaks, Also: miss.Also}, err
	}, nil
}

// Mutations returns a generator of what MutateSample makes of a sample.
func Mutations(sample []byte, seed uint64) Generator {
	return func(_ context.Context, w io.Writer, k int) (Input, error) {
		made := Input{Seed: draw.SeedOf(seed, k)}
		_, err := w.Write(MutateSample(sample, made.Seed, 0))
		return made, err
	}
}
