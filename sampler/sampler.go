// Package sampler draws valid inputs from a grammar, and shrinks the ones that
// make a test fail.
//
// It never returns an invalid input. Deciding whether a grammar has any input
// is NP-hard, so it may give up instead, and then names the constraint that
// rejected most.
package sampler

import (
	"context"
	"io"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Options say what to draw. The zero value draws uniformly, from seed 0.
type Options struct {
	Seed uint64
	// Size is how counts and lengths are drawn, and Values how all else is.
	Size, Values Mode
	Shape        Shape
	// MaxBytes is the most for one input; 0 means 256 MB. Every Size but Max draws within it.
	MaxBytes int64
	// Aim names one of the grammar's, under which every input is drawn. It must not speak of the answer.
	Aim string
	// Draw says how some variables are drawn, one on each line, as in "a_i as few".
	Draw string
	// Version selects how a seed becomes an input; 0 is the latest. A version
	// that was released gives the same bytes for ever, so set it to keep old seeds.
	Version int
}

func (o Options) recipe() recipe.Recipe {
	return recipe.Recipe{
		Seed: o.Seed, Size: draw.Mode(o.Size), Values: draw.Mode(o.Values), Shape: draw.Shape(o.Shape),
		MaxBytes: o.MaxBytes, Aim: o.Aim, Draws: recipe.DrawLines(o.Draw), Version: o.Version,
	}
}

// A Sampler is an endless, numbered batch of inputs. Input k depends only on
// the grammar, the options and k. It is safe for concurrent use.
type Sampler struct{ inner *draw.Sampler }

// New returns a sampler for g. It fails if the options do not suit g, or if it
// is plain at once that nothing can be drawn.
func New(g *ccfg.Grammar, o Options) (*Sampler, error) {
	inner, err := o.recipe().SamplerWithoutSolution((*core.Grammar)(g))
	if err != nil {
		return nil, public(err)
	}
	return &Sampler{inner}, nil
}

// Sample returns input k.
func (s *Sampler) Sample(ctx context.Context, k int) ([]byte, error) {
	input, err := s.inner.Sample(ctx, k)
	return input, public(err)
}

// Write writes input k to w, with less copying and memory than Sample. It
// starts to write only when the input is sure to be valid.
func (s *Sampler) Write(ctx context.Context, w io.Writer, k int) error {
	return public(s.inner.Write(ctx, w, k))
}
