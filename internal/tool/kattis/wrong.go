package kattis

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A Result is what the package gives one of Problem.Wrong.
type Result struct {
	File string `json:"file"`
	// Verdict is that on Test, the first that it fails.
	Verdict runner.Verdict `json:"verdict"`
	Test    string         `json:"test,omitempty"`
	Points  *int           `json:"points,omitempty"`

	passesAGroup bool
}

// writeWrong judges each wrong solution as the package's judge will, and files it under its verdict.
func (e *exporter) writeWrong(ctx context.Context) (err error) {
	e.Progress("judging the wrong solutions")
	if e.Results, err = parallel.Map(ctx, e.Judging.Jobs, e.copies.wrong, e.judge); err != nil {
		return err
	}
	for i, r := range e.Results {
		if r.Verdict == runner.OK {
			e.warn("%s passes every test that counts, so it is left out; ccfg stress can find a test for it", r.File)
			continue
		}
		if err := e.writeSubmission(path.Join(submissionsDir, e.folderOf(r)), e.copies.wrong[i].bundle); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) folderOf(r Result) string {
	switch {
	case e.Format == V2025:
		return "rejected" // its other folders also rule out verdicts on the tests that were not run
	case r.passesAGroup && r.Points != nil:
		return "partially_accepted"
	case r.Verdict == runner.TimeLimit:
		return "time_limit_exceeded"
	case r.Verdict == runner.Crash || r.Verdict == runner.MemoryLimit:
		return "run_time_error"
	}
	return "wrong_answer"
}

// judge runs each group's tests in the order of their names, up to the first that fails.
func (e *exporter) judge(ctx context.Context, wrong wrongCopy) (Result, error) {
	r := Result{File: wrong.bundle.origin}
	groups := e.groups
	if len(e.Points) > 0 {
		r.Points = new(0)
	} else {
		groups = append([]*group{{members: e.sampleTests}}, groups...)
	}
	verdicts := map[*storedTest]runner.Verdict{}
	for _, g := range groups {
		verdict := runner.OK
		byName := func(a, b member) int { return cmp.Compare(a.name+".ans", b.name+".ans") }
		for _, m := range slices.SortedFunc(slices.Values(g.members), byName) {
			if _, known := verdicts[m.storedTest]; !known {
				result, err := e.runStaged(ctx, wrong.program, m.home)
				if err != nil {
					return r, err
				}
				verdicts[m.storedTest] = result.Verdict
			}
			if verdict = verdicts[m.storedTest]; verdict != runner.OK {
				r.Verdict, r.Test = cmp.Or(r.Verdict, verdict), cmp.Or(r.Test, m.name)
				break
			}
		}
		if r.Points == nil && verdict != runner.OK {
			break
		}
		if r.Points != nil && verdict == runner.OK {
			r.passesAGroup = true
			*r.Points += e.Points[g.name]
		}
	}
	return r, nil
}

func (e *exporter) runStaged(ctx context.Context, p *runner.Program, test string) (runner.Result, error) {
	input, err := os.ReadFile(e.update.StagedPath(test + ".in"))
	if err != nil {
		return runner.Result{}, err
	}
	answer, err := os.ReadFile(e.update.StagedPath(test + ".ans"))
	if err != nil {
		return runner.Result{}, err
	}
	return e.copies.comparer.Judge(ctx, p, input, answer, e.Judging.Limits)
}
