package main

import "github.com/ccfg-lang/ccfg-go/sampler"

// drawFlags say what kind of input to draw.
type drawFlags struct {
	Size   sampler.Mode  `placeholder:"random|log|small|edge|min|max|mixed" help:"How counts and lengths are drawn. Uniformly by default."`
	Values sampler.Mode  `placeholder:"random|log|small|edge|min|max|mixed" help:"How other values are drawn. Uniformly by default."`
	Shape  sampler.Shape `placeholder:"path|star|caterpillar|binary|sorted|reversed|equal|few|periodic|one-big|many-small" help:"A structure for the trees, the arrays or the test cases."`
	maxBytesFlag
}

type maxBytesFlag struct {
	MaxBytes byteSize `placeholder:"SIZE" help:"The most for one input. 256MB by default."`
}

func (f *drawFlags) options(seed uint64) sampler.Options {
	return sampler.Options{Seed: seed, Size: f.Size, Values: f.Values, Shape: f.Shape, MaxBytes: int64(f.MaxBytes)}
}
