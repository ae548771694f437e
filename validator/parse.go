package validator

import (
	"context"
	"io"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/input/values"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Parse is [Validate] for a caller that wants the values too. It holds all of
// the input in memory, in its strict spelling, with 4 to 12 bytes more for each value.
// An input of more than 1 GB is an error.
func Parse(ctx context.Context, g *ccfg.Grammar, r io.Reader, o Options) (*ccfg.Input, error) {
	text, err := io.ReadAll(r)
	if err == nil && o.Lenient {
		text, err = Fix(ctx, g, text)
	}
	if err != nil {
		return nil, err
	}
	in, err := values.Parse(ctx, (*core.Grammar)(g).Program(), text)
	return (*ccfg.Input)(in), publish(err)
}
