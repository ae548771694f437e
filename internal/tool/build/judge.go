package build

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/problem"
)

// A Solution is a program, and what the tests make of it.
type Solution struct {
	File     string
	Expected problem.Expectation

	// IsJudged is false if the build ended before its turn.
	IsJudged   bool
	AsExpected bool
	// Failure gives the verdict. It is nil if every test is passed.
	Failure *Failure
	// Groups has the shortest test that it fails in each, or nil.
	Groups []*Failure
	Points *int // nil if the problem is pass or fail
	// Time is that of its slowest run. IsCut means that this was stopped, and would have taken longer.
	Time  time.Duration
	IsCut bool

	program *runner.Program
	key     string
	// needs is the time of its slowest run in the groups that it passes, and needsIn names the first with that run.
	needs   time.Duration
	needsIn string
}

// A Failure is a run that was not accepted.
type Failure struct {
	Verdict runner.Verdict
	// Input is the path of the test. Report has the reason, the standard error and the end of a dialogue.
	Input, Report string

	test *Test
}

// An outcome is what is kept of a run.
type outcome struct {
	Verdict verdict       `json:",omitempty"`
	Report  string        `json:",omitempty"`
	CPU     time.Duration `json:",omitempty"`
	Answer  string        `json:",omitempty"` // the digest of the main solution's
}

// A verdict is a runner.Verdict that JSON holds as a number.
type verdict int

func (o outcome) is(v runner.Verdict) bool { return runner.Verdict(o.Verdict) == v }

func outcomeOf(r runner.Result) outcome {
	o := outcome{Verdict: verdict(r.Verdict), CPU: r.CPU}
	if r.Verdict != runner.OK {
		const mostBytes = 1000
		r.Stderr = r.Stderr[max(0, len(r.Stderr)-mostBytes):]
		o.Report = r.Report()
	}
	return o
}

func (b *builder) failure(t *Test, o outcome) *Failure {
	return &Failure{runner.Verdict(o.Verdict), b.update.Path(t.Name), o.Report, t}
}

func (b *builder) runKey(s *Solution, t *Test, limits runner.Limits) string {
	return keyOf("run", b.judgeKey, limits.OrDefaults(), s.key, t.SHA256, t.AnswerSHA256)
}

// solve gives an answer to each test that has none yet.
func (b *builder) solve(ctx context.Context) error {
	b.bar.Status("writing the answers")
	unsolved := slices.DeleteFunc(slices.Clone(b.tests), func(t *Test) bool { return t.answerPath != "" })
	return parallel.Ordered(ctx, b.Judging.Jobs, slices.Values(unsolved), b.answer, func(t *Test, o outcome) error {
		if !o.is(runner.OK) {
			return b.withhold(t, o)
		}
		t.AnswerSHA256 = o.Answer
		note(b.cache, b.runKey(b.main, t, b.Judging.Limits), outcome{CPU: o.CPU})
		return nil
	})
}

func (b *builder) answer(ctx context.Context, t *Test) (outcome, error) {
	key := keyOf("answer", b.judgeKey, b.Judging.Limits.OrDefaults(), b.main.key, t.SHA256, t.givenIn, string(t.given))
	o, _ := recall[outcome](b.cache, key)
	if t.answerPath = b.inPlace(t.AnswerName(), o.Answer); t.answerPath != "" {
		return o, nil
	}
	input, err := os.ReadFile(t.inputPath)
	if err != nil {
		return o, err
	}
	result, err := b.main.program.RunWithAnswer(ctx, input, t.given, b.Judging.Limits)
	if err != nil {
		return o, b.onTest(ctx, t, err)
	}
	answer, ran := bytes.ReplaceAll(result.Output, []byte("\r\n"), []byte("\n")), result.Verdict == runner.OK
	want := answer
	if t.given != nil {
		if want = t.given; b.comparer.Interactive {
			answer = t.given // the interactor may need it
		}
	}
	if result, err = b.comparer.Grade(ctx, input, result, want); err != nil {
		return o, b.onTest(ctx, t, err)
	} else if ran && result.Verdict != runner.OK && t.given != nil {
		result.Detail = "it disagrees with " + t.givenIn + ": " + result.Detail
	}
	if o = outcomeOf(result); o.is(runner.OK) {
		if t.answerPath, o.Answer, err = b.store(t.AnswerName(), answer); err == nil {
			note(b.cache, key, o)
		}
	}
	return o, err
}

// onTest gives the input on which a checker or an interactor has failed.
func (b *builder) onTest(ctx context.Context, t *Test, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("on %s, %w", b.lastingPath(t), err)
}

// lastingPath returns where an input can be read after a build that fails.
func (b *builder) lastingPath(t *Test) string {
	switch {
	case t.Kind == Sample || t.Kind == HandMade:
		return t.From
	case t.inputPath == b.update.Path(t.Name):
		return t.inputPath
	}
	path := filepath.Join(b.Dir, "failure-"+t.SHA256[:8]+".in")
	if input, err := os.ReadFile(t.inputPath); err != nil || atomicfile.WriteBytes(path, input, true) != nil {
		return t.Name
	}
	return path
}

// withhold ends a build in which the main solution fails a test.
func (b *builder) withhold(t *Test, o outcome) error {
	s := b.main
	s.IsJudged, s.AsExpected, s.Failure, s.Points, s.Groups = true, false, b.failure(t, o), nil, nil
	s.Failure.Input, s.Time = b.lastingPath(t), o.CPU
	if o.is(runner.TimeLimit) {
		s.Time, s.IsCut = b.Judging.Limits.OrDefaults().Time, true
	}
	return errWithheld
}

// scan passes the outcomes on the tests to visit, in order, while that asks for more.
func (b *builder) scan(
	ctx context.Context, s *Solution, tests []*Test, limits runner.Limits, visit func(*Test, outcome) (more bool),
) error {
	run := func(ctx context.Context, t *Test) (outcome, error) {
		return remember(b.cache, b.runKey(s, t, limits), func() (outcome, error) {
			input, answer, err := b.read(t)
			if err != nil {
				return outcome{}, err
			}
			result, err := b.comparer.Judge(ctx, s.program, input, answer, limits)
			return outcomeOf(result), b.onTest(ctx, t, err)
		})
	}
	for more := true; more && len(tests) > 0; {
		// Parallel runs look ahead, so a batch ends at a known failure. Or a second build would start new runs.
		size := 1 + slices.IndexFunc(tests, func(t *Test) bool {
			o, _ := recall[outcome](b.cache, b.runKey(s, t, limits))
			return !o.is(runner.OK)
		})
		batch := tests[:cmp.Or(size, len(tests))]
		err := parallel.Ordered(ctx, b.Judging.Jobs, slices.Values(batch), run, func(t *Test, o outcome) error {
			if more = visit(t, o); !more {
				return parallel.Stop
			}
			return nil
		})
		if tests = tests[len(batch):]; err != nil {
			return err
		}
	}
	return nil
}

// members returns the tests that count in a group, the shortest first.
func (b *builder) members(group int) []*Test {
	tests := slices.DeleteFunc(slices.Clone(b.tests), func(t *Test) bool {
		return group < len(b.subtasks) && !slices.Contains(t.Subtasks, b.result.Groups[group])
	})
	slices.SortStableFunc(tests, func(x, y *Test) int { return cmp.Compare(x.Bytes, y.Bytes) })
	return tests
}

func (b *builder) judgeAll(ctx context.Context) error {
	for _, s := range b.result.Solutions {
		b.bar.Status("running " + s.File)
		if err := b.judge(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// judge runs each group up to the first test that fails.
func (b *builder) judge(ctx context.Context, s *Solution) error {
	s.IsJudged, s.Groups, s.Time, s.needs = true, make([]*Failure, len(b.result.Groups)), 0, 0
	earned, worth := 0, b.File.PointsByGroup()
	for i, name := range b.result.Groups {
		var slowest time.Duration
		err := b.scan(ctx, s, b.members(i), b.Judging.Limits, func(t *Test, o outcome) bool {
			if slowest = max(slowest, o.CPU); !o.is(runner.OK) {
				s.Groups[i] = b.failure(t, o)
			}
			return s.Groups[i] == nil
		})
		if s.Time = max(s.Time, slowest); err != nil {
			return err
		}
		if s.Groups[i] == nil {
			if earned += worth[name]; slowest > s.needs {
				s.needs, s.needsIn = slowest, name
			}
		}
	}
	if s.Failure = s.Groups[len(b.subtasks)]; len(worth) > 0 {
		s.Points = &earned
	}
	switch e := s.Expected; {
	case e.Points != nil:
		s.AsExpected = earned == *e.Points
	case e.IsAccepted() || s.Failure == nil:
		s.AsExpected = e.IsAccepted() && s.Failure == nil
	case e.Rejected || e.Verdict == s.Failure.Verdict:
		s.AsExpected = true
	default:
		return b.seekVerdict(ctx, s)
	}
	return nil
}

// seekVerdict goes on past a failure of another kind than is expected, as long as that is cheap.
func (b *builder) seekVerdict(ctx context.Context, s *Solution) error {
	const mostTimeOuts = 3
	timeOuts := 0
	s.AsExpected = false
	return b.scan(ctx, s, b.members(len(b.subtasks)), b.Judging.Limits, func(t *Test, o outcome) bool {
		if s.AsExpected = o.is(s.Expected.Verdict); s.AsExpected {
			b.warnf("%s also has the verdict %v, on %s, which a judge may report instead",
				s.File, s.Failure.Verdict, s.Failure.Input)
			s.Failure = b.failure(t, o)
		} else if o.is(runner.TimeLimit) {
			timeOuts++
		}
		return !s.AsExpected && timeOuts < mostTimeOuts
	})
}
