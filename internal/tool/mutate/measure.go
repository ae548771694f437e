package mutate

import (
	"context"
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
)

// Measure is Open and then Score. Unless it fails, the caller closes the subject.
func Measure(ctx context.Context, path string, tests []testset.Test, o Options) (*Subject, *Result, error) {
	s, err := Open(ctx, path, o)
	if err != nil {
		return nil, nil, err
	}
	result, err := s.Score(ctx, tests)
	if err != nil {
		s.Close()
		return nil, nil, err
	}
	return s, result, nil
}

// Conclude is Summarize with the coverage, if that is wanted and can be measured.
// It tells log what makes the score less than certain.
func (s *Subject) Conclude(ctx context.Context, r *Result, withCoverage bool, log func(string)) (*Summary, error) {
	var coverage *Coverage
	if withCoverage {
		var err error
		if coverage, err = s.Coverage(ctx, r.Tests); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			log("coverage is not measured: " + err.Error())
		}
	}
	if n := s.CheckerFailures(); n > 0 {
		log(fmt.Sprintf("warning: the checker itself failed on %d outputs of mutants; those runs are not kills", n))
	}
	return s.Summarize(r, coverage), nil
}
