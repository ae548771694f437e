package main

import (
	"fmt"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
)

// drawFlags say what kind of input to draw.
type drawFlags struct {
	Size   draw.Mode  `placeholder:"random|log|small|edge|min|max|mixed|low|high" help:"How counts and lengths are drawn. Uniformly by default."`
	Values draw.Mode  `placeholder:"random|log|small|edge|min|max|mixed|low|high" help:"How other values are drawn. Uniformly by default."`
	Shape  draw.Shape `placeholder:"SHAPE" help:"A structure for the trees, the arrays, the values or the test cases, such as path, sorted, primes or one-big."`
	aimFlags
	maxBytesFlag
	samplerFlag
}

type aimFlags struct {
	Aim  string   `placeholder:"NAME" help:"Draw only under this aim of the grammar."`
	Draw []string `placeholder:"'X as HOW'" sep:"none" help:"Draw a variable, or sizes or values, in a mode, in a shape or from a set, as in 'a_i as few'."`
}

type maxBytesFlag struct {
	MaxBytes byteSize `placeholder:"SIZE" help:"The most for one input. 256MB by default."`
}

type samplerFlag struct {
	Sampler samplerVersion `placeholder:"VERSION" help:"Draw as this version of the sampler does, to get the inputs of an old seed. The latest by default."`
}

type samplerVersion int

// UnmarshalText is called by kong.
func (v *samplerVersion) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 1 || n > draw.Version {
		return fmt.Errorf("there is no sampler version %q; choose from 1 to %d", text, draw.Version)
	}
	*v = samplerVersion(n)
	return nil
}

func (f *drawFlags) recipe(seed uint64) recipe.Recipe {
	return recipe.Recipe{
		Seed: seed, Size: f.Size, Values: f.Values, Shape: f.Shape, Aim: f.Aim, Draws: f.Draw,
		MaxBytes: int64(f.MaxBytes), Version: int(f.Sampler),
	}
}
