package kattis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// solved is a test that every program has passed.
type solved struct {
	input, answer []byte
	dialogue      []byte   // of the first solution
	subtasks      []string // those that it meets
	slowest       time.Duration
}

// solve gets the first solution's answer, and then puts the test through the package's own programs.
func (e *exporter) solve(ctx context.Context, t test) (s solved, err error) {
	if s.input, err = t.read(ctx); err != nil {
		return s, err
	}
	var own string
	if t.group != nil {
		own = t.group.subtask
	}
	if s.subtasks, err = e.subtasks.Meeting(ctx, s.input, own); err != nil {
		return s, err
	}
	for _, g := range e.groups {
		if g.takes(s.subtasks) {
			if err := e.validate(ctx, t.name, s.input, g.validatorArgs(), true); err != nil {
				return s, err
			}
		}
	}
	if s.answer, s.dialogue, err = e.answer(ctx, t, s.input); err != nil {
		return s, err
	}
	for i := range e.solutions {
		used, err := e.accept(ctx, i, t.name, s)
		if err != nil {
			return s, err
		}
		s.slowest = max(s.slowest, used)
	}
	return s, nil
}

func (e *exporter) answer(ctx context.Context, t test, input []byte) (answer, dialogue []byte, err error) {
	first := e.solutions[0]
	result, err := first.RunWithAnswer(ctx, input, t.given, e.Judging.Limits)
	if err != nil {
		return nil, nil, err
	}
	answer, ran := trimLines(result.Output), result.Verdict == runner.OK
	if result, err = e.comparer.Grade(ctx, input, result, answer); err != nil {
		return nil, nil, err
	} else if ran && result.Verdict == runner.WrongAnswer {
		return nil, nil, fmt.Errorf("the checker %s rejects the answer of %s itself on %s, so nothing was exported\n%s",
			e.Judging.Checker, first.Name, t.name, result.Report())
	} else if result.Verdict != runner.OK {
		return nil, nil, failure(first, t.name, result)
	}
	if t.given == nil {
		return answer, result.Dialogue, nil
	}
	difference, err := e.comparer.Compare(ctx, input, answer, t.given)
	if difference != "" && t.kind == added {
		difference += "; remove its answer to have it written anew"
	}
	if difference != "" {
		return nil, nil, fmt.Errorf("%s disagrees with %s: %s", first.Name, t.origin, difference)
	}
	if e.comparer.Interactive {
		answer = unixText(t.given) // the interactor may need it
	}
	return answer, result.Dialogue, err
}

func failure(solution *runner.Program, test string, result runner.Result) error {
	return fmt.Errorf("%s fails on %s, so nothing was exported; ccfg stress can find a small such input\n%s",
		solution.Name, test, result.Report())
}

// accept requires the package's checker to accept its copy of a solution, and returns the time taken.
func (e *exporter) accept(ctx context.Context, i int, test string, s solved) (time.Duration, error) {
	original := e.solutions[i]
	program := cmp.Or(e.copies.solutions[i], original)
	packaged, err := e.copies.comparer.Judge(ctx, program, s.input, s.answer, e.Judging.Limits)
	if ctx.Err() != nil || err == nil && packaged.Verdict == runner.OK {
		return packaged.CPU, ctx.Err()
	}
	report := packaged.Report()
	if err != nil {
		report = err.Error()
	}
	// The original tells a wrong solution from a poor copy.
	result, err := e.comparer.Judge(ctx, original, s.input, s.answer, e.Judging.Limits)
	if err != nil {
		return 0, err
	} else if result.Verdict != runner.OK {
		return 0, failure(original, test, result)
	}
	return 0, fmt.Errorf("%s passes %s here, but not in the package, so nothing was exported; "+
		"a judge has none of your other files, and not your compiler's flags\n%s", original.Name, test, report)
}

// validate requires the package's validator to say of an input what ccfg does.
func (e *exporter) validate(ctx context.Context, name string, input []byte, args []string, valid bool) error {
	if e.copies.validator == nil {
		return nil
	}
	want := rejectedStatus
	if valid {
		want = acceptedStatus
	}
	result, err := e.copies.validator.Run(ctx, input, runner.Limits{Time: validatorTime}, args...)
	if err != nil || result.ExitCode == want {
		return err
	}
	return fmt.Errorf("the package's validator does not judge %s as ccfg does, so nothing was exported\n%s",
		name, result.Report())
}

// The exit statuses of a package's validators, and the time that Kattis grants them.
const (
	acceptedStatus, rejectedStatus = 42, 43
	validatorTime                  = time.Minute
)

// compareCheckers requires the package's checker to treat wrong outputs as the original does.
func (e *exporter) compareCheckers(ctx context.Context) error {
	if e.copies.comparer.Checker == nil { // behind an interactor it cannot be called alone
		return nil
	}
	for _, probe := range e.review.Examples.Probes() {
		for i, t := range e.review.Examples {
			var verdicts [2]string
			for k, c := range []compare.Comparer{e.comparer, e.copies.comparer} {
				difference, err := c.Compare(ctx, t.Input, probe.Outputs[i], t.Answer)
				switch _, failed := errors.AsType[*compare.CheckerError](err); {
				case failed:
					verdicts[k] = "fails on"
				case err != nil:
					return err
				case difference == "":
					verdicts[k] = "accepts"
				default:
					verdicts[k] = "rejects"
				}
			}
			if verdicts[0] != verdicts[1] {
				return fmt.Errorf("on %s, %s %s %s, but the package's copy %s it, so nothing was exported",
					t.Name, e.Judging.Checker, verdicts[0], probe.What, verdicts[1])
			}
		}
	}
	return nil
}
