package suite

import (
	"context"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Problem is a test or an answer that is not as it should be.
type Problem struct {
	Test    string `json:"test"`
	Message string `json:"message"`
	// CheckerFailed means that the checker gave no verdict on it.
	CheckerFailed bool `json:"-"`
}

// made is a test in memory. Its input or its answer is nil if there is none.
type made struct {
	input, answer []byte
	subtasks      []string
	problem       string
	checkerFailed bool
}

// makeEach hands save each test of a manifest whose bytes are those that it records,
// in order, and notes the answers' digests. It goes on after a Problem.
func (j *Job) makeEach(ctx context.Context, m *Manifest, save func(*Test, made) error) (problems []Problem, err error) {
	grammars := map[string]*core.Grammar{"": j.grammar}
	tests := make([]*Test, len(m.Tests))
	for i, t := range m.Tests {
		if tests[i] = &m.Tests[i]; grammars[t.Subtask] == nil {
			if grammars[t.Subtask], err = j.grammar.Subtask(t.Subtask); err != nil {
				return nil, err
			}
		}
	}
	bar := progress.Start("writing", len(tests))
	defer bar.Done()
	work := func(ctx context.Context, t *Test) (made, error) { return j.make(ctx, grammars[t.Subtask], *t) }
	err = parallel.Ordered(ctx, j.request.Judging.Jobs, slices.Values(tests), work, func(t *Test, result made) error {
		if bar.Add(1); result.problem != "" {
			problems = append(problems, Problem{t.Name, result.problem, result.checkerFailed})
		}
		if result.input == nil {
			return nil
		}
		if result.answer != nil {
			t.AnswerSHA256 = folder.Digest(result.answer)
		}
		return save(t, result)
	})
	return problems, err
}

func (j *Job) make(ctx context.Context, g *core.Grammar, t Test) (made, error) {
	input, err := t.Input(ctx, g)
	switch {
	case ctx.Err() != nil:
		return made{}, ctx.Err()
	case err != nil:
		return made{problem: "cannot be made again: " + err.Error()}, nil
	case folder.Digest(input) != t.SHA256:
		return made{problem: "came out different from the manifest's SHA-256"}, nil
	}
	result := made{input: present(input)}
	if result.subtasks, err = j.subtasks.Meeting(ctx, input, t.Subtask); err != nil || j.jury == nil {
		return result, err
	}
	if t.answer == nil {
		if t.answer, err = j.jury.answer(ctx, input); err != nil {
			return result, err
		}
	}
	if t.answer.problem != "" {
		result.problem, result.checkerFailed = "has no answer, since "+t.answer.problem, t.answer.checkerFailed
	} else if result.answer = t.answer.spelled(t.AnswerSHA256); result.answer == nil {
		result.problem = "has an answer that is different from the manifest's SHA-256"
	}
	return result, nil
}
