package eval

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

// Candidate is what is measured for one problem: a grammar, or else tests.
type Candidate struct {
	Grammar string
	Tests   []string
}

// A CandidateSource supplies the candidate for a problem. An error that wraps
// ErrNoCandidate is a miss, and any other ends the run.
type CandidateSource func(ctx context.Context, problem Row) (Candidate, error)

// ErrNoCandidate reports a problem for which a source has nothing.
var ErrNoCandidate = errors.New("no candidate")

// Recorded returns the source that looks a field up by the problem's name: GrammarField or TestsField.
func Recorded(rows []Row, field Field) CandidateSource {
	byName := index(rows)
	return func(_ context.Context, problem Row) (Candidate, error) {
		switch row, ok := byName[problem.Name]; {
		case !ok:
			return Candidate{}, fmt.Errorf("%w: no row has this name", ErrNoCandidate)
		case field == TestsField:
			return Candidate{Tests: row.Tests}, nil
		default:
			return Candidate{Grammar: row.Grammar}, nil
		}
	}
}

// Unanswered counts the problems for which there is no row.
func Unanswered(problems, rows []Row) int {
	byName, count := index(rows), 0
	for _, problem := range problems {
		if _, ok := byName[problem.Name]; !ok {
			count++
		}
	}
	return count
}

func index(rows []Row) map[string]Row {
	byName := map[string]Row{}
	for _, row := range rows {
		byName[row.Name] = row
	}
	return byName
}

// Translated returns the source that translates each problem's statement.
func Translated(options translator.Options) CandidateSource {
	return func(ctx context.Context, problem Row) (Candidate, error) {
		o := options
		o.Samples = problem.Samples
		result, err := translator.Translate(ctx, problem.Statement, o)
		if errors.Is(err, translator.ErrNoTranslation) { // a draft is not an answer
			err = fmt.Errorf("%w: %w", ErrNoCandidate, err)
		}
		if result == nil {
			return Candidate{}, err
		}
		return Candidate{Grammar: result.Source}, err
	}
}

//go:embed one-example.md
var oneExample string

// Prompted returns the source of the paper's baseline: the model sees one worked example and
// answers once, in the paper's notation, with no draft, no samples and no repair.
func Prompted(model llm.Model) CandidateSource {
	return func(ctx context.Context, problem Row) (Candidate, error) {
		reply, err := model.Ask(ctx, llm.Prompt(oneExample, llm.Fence("", problem.Statement), 0))
		if err == nil {
			reply, err = llm.Code(reply, "json")
		}
		if errors.Is(err, llm.ErrNoAnswer) {
			err = fmt.Errorf("%w: %w", ErrNoCandidate, err)
		}
		return Candidate{Grammar: reply}, err
	}
}
