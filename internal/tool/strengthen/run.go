package strengthen

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// An Outcome is the score before and after a Job. The Job itself says what was added.
type Outcome struct {
	Before mutate.Tally
	After  *mutate.Summary
	// ModelErr is why consulting the model stopped. The tests saved until then count.
	ModelErr error
}

// Run does the whole job: Search, and then Consult unless the model is nil.
func (j *Job) Run(ctx context.Context, runs int, model llm.Model) (Outcome, error) {
	out := Outcome{Before: j.Result.Total()}
	err := j.Search(ctx, runs)
	if err != nil {
		return out, err
	}
	if model != nil {
		out.ModelErr = j.Consult(ctx, model)
	}
	out.After, err = j.Subject.Conclude(ctx, j.Result, true, j.Log)
	return out, err
}

// LoadTests is testset.Load, but lets a set start from an empty folder.
func LoadTests(dir string) ([]testset.Test, error) {
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
		return nil, nil
	}
	return testset.Load(dir)
}

// SaveIn returns a Job's Save that writes each test into dir, under the first free name.
func SaveIn(dir string) func(input, answer []byte) (string, error) {
	return func(input, answer []byte) (string, error) {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return "", err
		}
		for n := 1; ; n++ {
			stem := filepath.Join(dir, fmt.Sprintf("strengthen-%02d", n))
			if atomicfile.Vacant(stem+".in", stem+".ans", stem+".out") != nil {
				continue
			}
			// The answer goes first, so that no input is ever without one.
			return stem + ".in", atomicfile.WriteAll(
				atomicfile.File{Path: stem + ".ans", Data: answer}, atomicfile.File{Path: stem + ".in", Data: input})
		}
	}
}
