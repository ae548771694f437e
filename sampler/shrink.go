package sampler

import (
	"bytes"
	"context"
	"errors"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/input/shrink"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/validator"
)

// ShrinkOptions change how [Shrink] works. The zero value is ready to use.
type ShrinkOptions struct {
	// MaxCalls is the most calls of the predicate, the first on the input itself
	// included. Zero means 10,000.
	MaxCalls int
}

// Shrink returns a minimal valid input for which fails is true, starting from a
// valid input for which it is. That input need not come from a [Sampler].
//
// Minimal means that none of its moves leads to a simpler one: fewer values, then
// fewer bytes, then earlier in byte order. It deletes test cases, elements, rows
// and vertices while it keeps counts, labels, permutations and sums right, and
// lowers numbers and characters. It calls fails on one goroutine and only with
// valid inputs, each at most once. If fails is deterministic, so is the result.
//
// It takes about 1 KB of memory for each value of the input. Candidates that
// are not valid have a budget too, in proportion to MaxCalls and the input's size.
// When a budget is spent, Shrink returns the best input so far. When ctx ends,
// it returns that with ctx's error. An input that is not valid gives the error
// of [validator.Validate], and one that does not fail is an error too.
func Shrink(ctx context.Context, g *ccfg.Grammar, input []byte, fails func(input []byte) bool, o ShrinkOptions) ([]byte, error) {
	if o.MaxCalls < 0 {
		return input, errors.New("sampler: MaxCalls is negative")
	}
	if o.MaxCalls == 0 {
		o.MaxCalls = shrink.DefaultMaxCalls
	}
	if err := validator.Validate(ctx, g, bytes.NewReader(input), validator.Options{}); err != nil {
		return input, err
	}
	return shrink.Run(ctx, (*core.Grammar)(g).Program(), input, fails, o.MaxCalls)
}
