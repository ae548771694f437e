package suite

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A Jury gives the answers, and judges other solutions by them.
type Jury struct {
	Solution *runner.Program
	Comparer compare.Comparer
	Judging  judging.Settings
}

// answer is the solution's output, or else why that cannot be the answer.
type answer struct {
	text    []byte // with LF for its line ends
	printed []byte
	problem string
	// checkerFailed means that it gave no verdict, which is the problem.
	checkerFailed bool
}

func (j *Jury) answer(ctx context.Context, input []byte) (*answer, error) {
	run, err := j.Solution.Run(ctx, input, j.Judging.Limits)
	if failure, failed := errors.AsType[*compare.CheckerError](err); failed {
		return &answer{problem: failure.Error(), checkerFailed: true}, nil
	} else if err != nil {
		return nil, err
	}
	if run.Verdict != runner.OK {
		return &answer{problem: fmt.Sprintf("%s failed: %s", j.Solution.Name, run.Report())}, nil
	}
	return j.accept(ctx, input, run.Output)
}

// accept is answer for what the solution has printed.
func (j *Jury) accept(ctx context.Context, input, printed []byte) (*answer, error) {
	a := &answer{text: present(printed), printed: printed}
	if bytes.Contains(printed, []byte("\r\n")) {
		a.text = bytes.ReplaceAll(printed, []byte("\r\n"), []byte("\n"))
	}
	difference, err := j.Comparer.Compare(ctx, input, printed, a.text)
	if failure, failed := errors.AsType[*compare.CheckerError](err); failed {
		return &answer{problem: failure.Error(), checkerFailed: true}, nil
	} else if difference != "" {
		a = &answer{problem: fmt.Sprintf("the checker rejects that of %s: %s", j.Solution.Name, difference)}
	}
	return a, err
}

// spelled returns the answer with the line ends that give it this digest, or nil. With none, they are LF.
func (a *answer) spelled(digest string) []byte {
	if digest == "" {
		return a.text
	}
	// The first release recorded line ends as the solution printed them.
	for _, spelling := range [][]byte{a.text, a.printed, bytes.ReplaceAll(a.text, []byte("\n"), []byte("\r\n"))} {
		if folder.Digest(spelling) == digest {
			return present(spelling)
		}
	}
	return nil
}

// present tells an empty file from none.
func present(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}
