package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
)

// A Review looks for what is suspect in the answers of a set of tests, as a whole and in each subtask.
type Review struct {
	// Examples are the tests on which the checker is tried.
	Examples suspect.Examples

	Classifier classes.Classifier
	// Kinds counts the tests whose answer has each kind of line.
	Kinds map[string]int

	// repeats counts the tests that have each answer.
	repeats  map[suspect.Summary]int
	tests    int
	all      suspect.Answers
	subtasks map[string]*suspect.Answers
	order    []string
}

// Add notes a test whose input is new, and which counts in these subtasks.
func (r *Review) Add(test suspect.Example, subtasks []string) {
	r.Examples.Add(test)
	summary := suspect.Summarize(test.Answer)
	r.all.Add(summary)
	if r.tests++; r.Kinds == nil {
		r.Kinds, r.repeats = map[string]int{}, map[suspect.Summary]int{}
	}
	r.repeats[summary]++
	for _, kind := range r.Classifier.Of(test.Input, test.Answer).Kinds() {
		r.Kinds[kind]++
	}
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
	if c.Interactive {
		return r.Examples.Checker(ctx, c) // the answers are empty, or the interactor's notes
	}
	warnings := r.all.Warnings(solution, noun)
	if warnings == nil {
		warnings = r.nearlyAllTheSame(noun)
		for _, name := range r.order {
			for _, warning := range r.subtasks[name].Warnings(solution, noun) {
				warnings = append(warnings, "in subtask "+name+", "+warning)
			}
		}
	}
	ofChecker, err := r.Examples.Checker(ctx, c)
	return append(warnings, ofChecker...), err
}

func (r *Review) nearlyAllTheSame(noun string) []string {
	const fewestTests = 10
	for summary, count := range r.repeats {
		if r.tests >= fewestTests && 100*count >= 85*r.tests {
			return []string{fmt.Sprintf("%d of %s have the same answer, %q; "+
				"chance rarely gives the others, so add samples that do",
				count, plural.Of(r.tests, noun), summary)}
		}
	}
	return nil
}

// A Tally is how many tests have a kind of answer.
type Tally struct {
	Kind  string
	Tests int
}

// Tallies sorts the counts, the commonest first.
func Tallies(kinds map[string]int) (list []Tally) {
	for kind, tests := range kinds {
		list = append(list, Tally{kind, tests})
	}
	slices.SortFunc(list, func(a, b Tally) int { return cmp.Or(b.Tests-a.Tests, strings.Compare(a.Kind, b.Kind)) })
	return list
}
