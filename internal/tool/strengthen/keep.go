package strengthen

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/input/shrink"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

// keep saves few of the candidates, shrunk, that kill all that the hunt killed.
// It is the greedy answer to set cover: take the input that kills most, and repeat.
func (h *hunt) keep(ctx context.Context) error {
	wanted := without(h.Result.Survivors, h.alive)
	bar := progress.Start("shrinking", len(wanted))
	defer bar.Done()
	// Each input has met only the mutants that were alive in its time.
	var earlier []mutant.Mutant
	for i := range h.found {
		c := &h.found[i]
		more, err := h.confirmedKills(ctx, c.test, earlier)
		if err != nil && !isRejection(err) {
			return err
		}
		earlier, c.kills = append(earlier, c.kills...), append(more, c.kills...)
	}
	deadline := time.Now().Add(h.Time)
	for len(wanted) > 0 {
		best := slices.MaxFunc(h.found, func(a, b candidate) int {
			if more := len(a.kills) - len(b.kills); more != 0 {
				return more
			}
			return len(b.input) - len(a.input)
		})
		// Later tests get a share of the time too.
		best, err := h.shrink(ctx, best, time.Until(deadline)/2)
		if err != nil {
			return err
		}
		if err := h.save(best); err != nil {
			return err
		}
		bar.Add(len(best.kills))
		wanted = without(wanted, best.kills)
		for i := range h.found {
			h.found[i].kills = without(h.found[i].kills, best.kills)
		}
	}
	return nil
}

func (j *Job) save(c candidate) error {
	answer, err := c.test.Answer()
	if err == nil {
		c.test.Name, err = j.Save(c.input, answer)
	}
	if err != nil {
		return err
	}
	added := Added{Test: c.test.Name, Bytes: len(c.input), Origin: c.origin}
	for _, m := range c.kills {
		added.Kills = append(added.Kills, m.ID)
	}
	slices.Sort(added.Kills)
	j.Added = append(j.Added, added)
	j.Result.Add(c.test, c.kills)
	return nil
}

// shrink returns a smaller input that kills the same mutants, if it finds one in time.
func (j *Job) shrink(ctx context.Context, c candidate, limit time.Duration) (candidate, error) {
	const maxCalls = 300
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	smallest, order := c, slices.Clone(c.kills)
	var failure error
	_, err := shrink.Run(timed, j.Grammar.Program(), c.input, func(input []byte) bool {
		test, err := j.admit(timed, input)
		for i := 0; err == nil && i < len(order); i++ {
			var killed bool
			if killed, err = j.Subject.Kills(timed, test, order[i]); !killed {
				// The hardest mutant goes first, so most attempts cost one run.
				order[0], order[i] = order[i], order[0]
				return false
			}
		}
		if err == nil {
			smallest.input, smallest.test = slices.Clone(input), test
		} else if !isRejection(err) && timed.Err() == nil {
			failure = err
			cancel()
		}
		return err == nil
	}, maxCalls)
	if err := errors.Join(ctx.Err(), failure); err != nil {
		return c, err
	}
	if err != nil && timed.Err() == nil {
		j.logf("a test is kept as it was found: %v", err)
	}
	kills, err := j.confirmedKills(ctx, smallest.test, c.kills)
	if err != nil && !isRejection(err) {
		return c, err
	}
	if len(kills) < len(c.kills) {
		return c, nil
	}
	return smallest, nil
}
