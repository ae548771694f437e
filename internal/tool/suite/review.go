package suite

import (
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
)

// A Review looks for what is suspect in the answers of a set of tests, as a whole and in each subtask.
type Review struct {
	// Examples are the tests on which the checker is tried.
	Examples suspect.Examples

	all      suspect.Answers
	subtasks map[string]*suspect.Answers
	order    []string
}

// Add notes a test whose input is new, and which counts in these subtasks.
func (r *Review) Add(test suspect.Example, subtasks []string) {
	r.Examples.Add(test)
	summary := suspect.Summarize(test.Answer)
	r.all.Add(summary)
	for _, name := range subtasks {
		if r.subtasks == nil {
			r.subtasks = map[string]*suspect.Answers{}
		}
		if r.subtasks[name] == nil {
			r.subtasks[name], r.order = &suspect.Answers{}, append(r.order, name)
		}
		r.subtasks[name].Add(summary)
	}
}

// Warnings speaks of the tests by a noun. It also tries the checker.
func (r *Review) Warnings(ctx context.Context, solution, noun string, c compare.Comparer) ([]string, error) {
	warnings := r.all.Warnings(solution, noun)
	if warnings == nil {
		for _, name := range r.order {
			for _, warning := range r.subtasks[name].Warnings(solution, noun) {
				warnings = append(warnings, "in subtask "+name+", "+warning)
			}
		}
	}
	ofChecker, err := r.Examples.Checker(ctx, c)
	return append(warnings, ofChecker...), err
}
