package guide

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Reach returns the bytes from which the sampler no longer draws with ease, or 0 if no constraint stands in its way.
// Far past that, each draw would spend its patience and then settle for a tiny input.
func Reach(ctx context.Context, g *core.Grammar, base recipe.Recipe) (int64, error) {
	const (
		lowest, highest = 256, 16 << 10
		// A draw that keeps this share of its limit has not retreated.
		share = 16
		// An easy draw costs at most this much, and a microsecond for each byte.
		easy = 5 * time.Millisecond
		// A draw that costs so many times that is hard too.
		slow  = 8
		tries = 3
	)
	base.Patience = patience
	for limit := int64(lowest); limit <= min(highest, cmp.Or(base.MaxBytes, highest)); limit *= 4 {
		hard := 0
		for k := range tries {
			r := base.Nth(k)
			r.MaxBytes = limit
			input, cost, err := r.DrawWithCost(ctx, g)
			if err != nil && !Refused(err) {
				return limit, err
			}
			overrun := cost / (easy + time.Duration(len(input))*time.Microsecond)
			hasRetreated := overrun > 0 && int64(len(input)) < limit/share
			if hasRetreated || overrun >= slow || errors.Is(err, draw.ErrGaveUp) {
				hard++
			}
		}
		if 2*hard > tries {
			return limit, nil
		}
	}
	return 0, nil
}
