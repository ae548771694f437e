package main

import (
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
)

// drawFlags say what kind of input to draw.
type drawFlags struct {
	Size   draw.Mode  `placeholder:"random|log|small|edge|min|max|mixed" help:"How counts and lengths are drawn. Uniformly by default."`
	Values draw.Mode  `placeholder:"random|log|small|edge|min|max|mixed" help:"How other values are drawn. Uniformly by default."`
	Shape  draw.Shape `placeholder:"path|star|caterpillar|binary|sorted|reversed|equal|few|periodic|one-big|many-small" help:"A structure for the trees, the arrays or the test cases."`
	maxBytesFlag
}

type maxBytesFlag struct {
	MaxBytes byteSize `placeholder:"SIZE" help:"The most for one input. 256MB by default."`
}

func (f *drawFlags) recipe(seed uint64) recipe.Recipe {
	return recipe.Recipe{Seed: seed, Size: f.Size, Values: f.Values, Shape: f.Shape, MaxBytes: int64(f.MaxBytes)}
}
