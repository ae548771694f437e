package draw

import (
	"context"
	"slices"
)

// To plan a list of many millions takes seconds, so the slowest plans look at the context as they go. One that is cut
// short leaves something harmless, and its draw then fails with the context's error.

const stepsPerPoll = 1 << 16

// sampleUnlessEnded is sample, but never succeeds once the context has ended. A draw whose repair is cut short would
// settle for another input than its seed gives.
func (r *run) sampleUnlessEnded() error {
	err := r.sample()
	if ended := r.ctx.Err(); ended != nil {
		return ended
	}
	return err
}

// hasEnded looks at ctx only at some steps.
func hasEnded(ctx context.Context, step int) bool {
	return step%stepsPerPoll == stepsPerPoll-1 && ctx.Err() != nil
}

// sortUnlessEnded is slices.SortFunc, but soon leaves the list in any order once ctx has ended.
func sortUnlessEnded[T any](ctx context.Context, list []T, compare func(a, b T) int) {
	if len(list) < stepsPerPoll {
		slices.SortFunc(list, compare)
		return
	}
	steps, ended := 0, false
	slices.SortFunc(list, func(a, b T) int {
		if steps++; ended || hasEnded(ctx, steps) {
			ended = true
			return 0
		}
		return compare(a, b)
	})
}
