package mutate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

// A mutant times out after slowdown times the original's CPU time and timeSlack,
// which covers the noise of starting a process.
const (
	slowdown  = 4
	timeSlack = 150 * time.Millisecond
)

// A Test is an input that the original passes.
type Test struct {
	Name          string
	Input, Answer func() ([]byte, error) // a set can be too large for memory
	CPU           time.Duration          // of the original

	patience   time.Duration // multiplies a mutant's time limit
	outputSize int
	outputHash [sha256.Size]byte
	baselines  sync.Map // from a schema to a func() (runner.Result, error)
}

// A FailsError says that the original fails a test, so that its mutants would
// prove nothing.
type FailsError struct {
	Program, Test, Reason string
	Verdict               runner.Verdict
}

func (e *FailsError) Error() string {
	return fmt.Sprintf("%s fails its own test %s: %s", e.Program, e.Test, e.Reason)
}

func constant(data []byte) func() ([]byte, error) {
	return func() ([]byte, error) { return data, nil }
}

// Admit runs the original on a stored test. Where no answer is recorded, the
// original's output is the answer.
func (s *Subject) Admit(ctx context.Context, stored testset.Test) (*Test, error) {
	t := &Test{Name: stored.InputPath, Input: stored.Input, patience: 1}
	if stored.HasAnswer() {
		t.Answer = stored.Answer
		return t, s.admit(ctx, t)
	}
	if err := s.admit(ctx, t); err != nil {
		return nil, err
	}
	return t, s.Recheck(ctx, t)
}

// NewTest makes a test of an input and the original's output. It gives mutants
// twice the time, so that a kill by time-out will hold once the test is stored.
func (s *Subject) NewTest(ctx context.Context, name string, input []byte) (*Test, error) {
	t := &Test{Name: name, Input: constant(input), patience: 2}
	return t, s.admit(ctx, t)
}

// Recheck returns a *FailsError unless the original passes a test once more.
// Output that varies from run to run would kill every mutant.
func (s *Subject) Recheck(ctx context.Context, t *Test) error {
	result, err := s.judge(ctx, s.original, t, s.options.Limits)
	if err == nil && result.Verdict != runner.OK {
		return &FailsError{s.Path, t.Name, "it answers differently when run again: " + result.Report(), result.Verdict}
	}
	return err
}

func (s *Subject) admit(ctx context.Context, t *Test) error {
	var result runner.Result
	input, err := t.Input()
	if t.Answer != nil && err == nil {
		result, err = s.judge(ctx, s.original, t, s.options.Limits)
	} else if err == nil {
		result, err = s.original.Run(ctx, input, s.options.Limits)
		t.Answer = constant(result.Output)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name, err)
	}
	if result.Verdict != runner.OK {
		return &FailsError{s.Path, t.Name, result.Report(), result.Verdict}
	}
	t.CPU, t.outputSize, t.outputHash = result.CPU, len(result.Output), sha256.Sum256(result.Output)
	return nil
}

func (s *Subject) judge(ctx context.Context, p *runner.Program, t *Test, limits runner.Limits) (runner.Result, error) {
	input, err := t.Input()
	if err != nil {
		return runner.Result{}, err
	}
	result, err := p.Run(ctx, input, limits)
	// The original's own output needs no checker.
	if err != nil || result.Verdict != runner.OK || len(result.Output) == t.outputSize && sha256.Sum256(result.Output) == t.outputHash {
		return result, err
	}
	answer, err := t.Answer()
	if err != nil {
		return runner.Result{}, err
	}
	return s.options.Comparer.Grade(ctx, input, result, answer)
}

// Kills reports whether a mutant that Score built fails a test.
func (s *Subject) Kills(ctx context.Context, t *Test, m mutant.Mutant) (bool, error) {
	program, cpu, err := s.executableFor(ctx, t, m)
	if err != nil || program == nil {
		return false, err
	}
	limits := s.options.Limits
	limits.Time = t.patience * min(slowdown*cpu+timeSlack, max(limits.Time, 2*cpu))
	if s.options.Comparer.Checker == nil {
		// More than this is not the same tokens with other spacing or precision.
		limits.Output = min(limits.Output, 16*int64(t.outputSize)+1<<20)
	}
	result, err := s.judge(ctx, program, t, limits)
	if _, failed := errors.AsType[*compare.CheckerError](err); failed {
		s.checkerFailures.Add(1)
		return false, nil
	}
	return err == nil && result.Verdict != runner.OK, err
}

// executableFor returns the program to run and the time to hold it to. A schema
// is trusted with a test only if it passes with no mutant chosen; otherwise the
// mutant is built by itself, and is nil if it then does not build.
func (s *Subject) executableFor(ctx context.Context, t *Test, m mutant.Mutant) (*runner.Program, time.Duration, error) {
	e := s.built[m.ID]
	if e.schema == nil {
		return e.program, t.CPU, nil
	}
	once, _ := t.baselines.LoadOrStore(e.schema, sync.OnceValues(func() (runner.Result, error) {
		limits := s.options.Limits
		limits.Time *= slowdown // for the branches that choose a mutant
		return s.judge(ctx, e.schema.WithEnv(selector(0)), t, limits)
	}))
	baseline, err := once.(func() (runner.Result, error))()
	if err != nil || baseline.Verdict == runner.OK {
		return e.program, max(t.CPU, baseline.CPU), err
	}
	program, err := s.compile(ctx, s.Apply(m), s.quietFlags()...)
	if _, failed := errors.AsType[*runner.CompileError](err); failed {
		return nil, 0, nil
	}
	return program, t.CPU, err
}
