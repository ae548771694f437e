package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Writer makes the tests of a manifest, and puts them in a folder.
type Writer struct {
	Grammar *core.Grammar
	Dir     string
	// Force allows replacing a file that differs.
	Force bool
	Jobs  int
	// Solution, if set, writes the answers, under Limits.
	Solution *runner.Program
	Limits   runner.Limits
	// Seen, if set, is shown each test in order, with its answer or nil.
	Seen func(t Test, input, answer []byte) error
}

// Problem is a test or an answer that is not as it should be.
type Problem struct {
	Test    string `json:"test"`
	Message string `json:"message"`
}

// made is a test in memory.
type made struct {
	input, answer []byte
	problem       string
}

// Write writes each test whose bytes are those that the manifest records, and
// notes the digests of the answers in it. It goes on after a Problem.
func (w *Writer) Write(ctx context.Context, m *Manifest) (problems []Problem, err error) {
	grammars := map[string]*core.Grammar{"": w.Grammar}
	for _, t := range m.Tests {
		if grammars[t.Subtask] == nil {
			if grammars[t.Subtask], err = w.Grammar.Subtask(t.Subtask); err != nil {
				return nil, err
			}
		}
	}
	tests := make([]*Test, len(m.Tests))
	for i := range tests {
		tests[i] = &m.Tests[i]
	}
	err = parallel.Ordered(ctx, max(1, w.Jobs), slices.Values(tests), func(ctx context.Context, t *Test) (made, error) {
		return w.make(ctx, grammars[t.Subtask], *t)
	}, func(t *Test, result made) error {
		if result.problem != "" {
			problems = append(problems, Problem{t.Name, result.problem})
		}
		if result.input == nil {
			return nil
		}
		files := map[string][]byte{t.Path(w.Dir): result.input}
		if result.answer != nil {
			files[t.AnswerPath(w.Dir)], t.AnswerSHA256 = result.answer, digest(result.answer)
		}
		for _, path := range []string{t.Path(w.Dir), t.AnswerPath(w.Dir)} {
			if err := w.save(path, files[path]); errors.Is(err, fs.ErrExist) {
				problems = append(problems, Problem{t.Name, path + " differs from what was made; pass --force to replace it"})
			} else if err != nil {
				return err
			}
		}
		if w.Seen == nil {
			return nil
		}
		return w.Seen(*t, result.input, result.answer)
	})
	return problems, err
}

func (w *Writer) make(ctx context.Context, g *core.Grammar, t Test) (made, error) {
	input, err := t.Input(ctx, g)
	switch {
	case ctx.Err() != nil:
		return made{}, ctx.Err()
	case err != nil:
		return made{problem: "cannot be made again: " + err.Error()}, nil
	case digest(input) != t.SHA256:
		return made{problem: "came out different from the manifest's SHA-256"}, nil
	}
	result := made{input: present(input)}
	if w.Solution == nil {
		return result, nil
	}
	run, err := w.Solution.Run(ctx, input, w.Limits)
	switch {
	case err != nil:
		return made{}, err
	case run.Verdict != runner.OK:
		result.problem = fmt.Sprintf("has no answer, since %s failed: %s", w.Solution.Name, run.Report())
	case t.AnswerSHA256 != "" && digest(run.Output) != t.AnswerSHA256:
		result.problem = "has an answer that is different from the manifest's SHA-256"
	default:
		result.answer = present(run.Output)
	}
	return result, nil
}

// save writes data, unless it is nil or the file holds it already.
func (w *Writer) save(path string, data []byte) error {
	if data == nil || holds(path, digest(data)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, data, w.Force)
}

func holds(path, sha256 string) bool {
	data, err := os.ReadFile(path)
	return err == nil && digest(data) == sha256
}

// Remove deletes the files of an earlier suite from dir, so that none is left
// beside the new ones. A file that was changed since is the user's, and stays.
func (m *Manifest) Remove(dir string) error {
	for _, t := range m.Tests {
		for path, sha256 := range map[string]string{t.Path(dir): t.SHA256, t.AnswerPath(dir): t.AnswerSHA256} {
			if holds(path, sha256) {
				if err := os.Remove(path); err != nil {
					return err
				}
			}
		}
		if t.Subtask != "" {
			_ = os.Remove(filepath.Dir(t.Path(dir))) // fails unless it is empty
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
