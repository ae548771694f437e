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
	return ladder{lowest: 256, highest: nearReach, factor: 4, easy: 5 * time.Millisecond, slow: 8}.firstHard(ctx, g, base)
}

// nearReach is as far as Reach looks, which costs next to nothing.
const nearReach = 16 << 10

// FarReach goes on from where Reach ends, up to most bytes. It is for a grammar whose largest input was not made, as
// when a constraint is checked on all pairs of rows.
func FarReach(ctx context.Context, g *core.Grammar, base recipe.Recipe, most int64) (int64, error) {
	return ladder{lowest: 2 * nearReach, highest: most, factor: 2, easy: 100 * time.Millisecond, slow: 2}.firstHard(ctx, g, base)
}

// A ladder is a row of growing limits on bytes.
type ladder struct {
	lowest, highest, factor int64
	// An easy draw costs at most so much, and a microsecond for each byte. One that costs slow times that is hard.
	easy time.Duration
	slow int64
}

func (l ladder) firstHard(ctx context.Context, g *core.Grammar, base recipe.Recipe) (int64, error) {
	const (
		// A draw that keeps this share of its limit has not retreated.
		share = 16
		tries = 3
	)
	base.Patience = patience
	for limit := l.lowest; limit <= min(l.highest, cmp.Or(base.MaxBytes, l.highest)); limit *= l.factor {
		hard := 0
		for k := range tries {
			r := base.Nth(k)
			r.MaxBytes = limit
			input, cost, err := r.DrawWithCost(ctx, g)
			if err != nil && !Refused(err) {
				return limit, err
			}
			overrun := int64(cost / (l.easy + time.Duration(len(input))*time.Microsecond))
			hasRetreated := overrun > 0 && int64(len(input)) < limit/share
			if hasRetreated || overrun >= l.slow || errors.Is(err, draw.ErrGaveUp) {
				hard++
			}
		}
		if 2*hard > tries {
			return limit, nil
		}
	}
	return 0, nil
}
