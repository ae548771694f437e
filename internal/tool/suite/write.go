package suite

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Problem is a test or an answer that is not as it should be.
type Problem struct {
	Test    string `json:"test"`
	Message string `json:"message"`
}

// made is a test in memory. Its input or its answer is nil if there is none.
type made struct {
	input, answer []byte
	subtasks      []string
	problem       string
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
			problems = append(problems, Problem{t.Name, result.problem})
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
	if result.subtasks, err = j.subtasks.Meeting(ctx, input, t.Subtask); err != nil || j.solution == nil {
		return result, err
	}
	result.answer, result.problem, err = j.answer(ctx, input, t.AnswerSHA256)
	return result, err
}

// answer returns the solution's output, or else why that cannot be the answer.
func (j *Job) answer(ctx context.Context, input []byte, recorded string) (answer []byte, problem string, err error) {
	run, err := j.solution.Run(ctx, input, j.request.Judging.Limits)
	if err != nil {
		return nil, "", err
	}
	if run.Verdict != runner.OK {
		return nil, fmt.Sprintf("has no answer, since %s failed: %s", j.solution.Name, run.Report()), nil
	}
	answer = present(bytes.ReplaceAll(run.Output, []byte("\r\n"), []byte("\n")))
	if difference, err := j.comparer.Compare(ctx, input, run.Output, answer); err != nil {
		return nil, "", err
	} else if difference != "" {
		problem = fmt.Sprintf("has no answer, since the checker rejects that of %s: %s", j.solution.Name, difference)
		return nil, problem, nil
	}
	if recorded == "" || recorded == folder.Digest(answer) {
		return answer, "", nil
	}
	// The first release recorded line ends as the solution printed them.
	for _, spelling := range [][]byte{run.Output, bytes.ReplaceAll(answer, []byte("\n"), []byte("\r\n"))} {
		if folder.Digest(spelling) == recorded {
			return spelling, "", nil
		}
	}
	return nil, "has an answer that is different from the manifest's SHA-256", nil
}

// present tells an empty file from none.
func present(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}
