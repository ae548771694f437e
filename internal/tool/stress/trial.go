// Package stress looks for inputs on which a program fails, makes them small, and
// measures how well a set of tests catches wrong programs.
package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// An Oracle is a way to learn the expected output from other programs.
type Oracle string

// With no oracle, only crashes, limits and a checker's objections are found.
const (
	NoOracle Oracle = ""
	// Reference trusts one program.
	Reference Oracle = "reference"
	// Majority expects what more than half of the variants that answer say.
	Majority Oracle = "majority"
	// Diversity expects the commonest output that differs from the program's, since
	// variants of a program tend to inherit its bug (Liu et al., TrickCatcher).
	Diversity Oracle = "diversity"
)

// A Tester judges one program.
type Tester struct {
	Program  *runner.Program
	Oracle   Oracle
	Peers    []*runner.Program // the reference, or the variants
	Comparer compare.Comparer
	Limits   runner.Limits
	Jobs     int
	// Judging is what the program was built with.
	Judging judging.Settings
	// Shrinker, if set, tells whether a reference crashes only on large inputs.
	Shrinker Shrinker
}

// A Lineup names the programs of a Tester.
type Lineup struct {
	Program string
	Oracle  Oracle
	Peers   []string // the reference, or the variants
	// Confine, if set, applies to the variants.
	Confine runner.Confine
}

// NewTester builds the program, its peers and the checker.
func NewTester(ctx context.Context, l Lineup, s judging.Settings) (*Tester, error) {
	t := &Tester{Oracle: l.Oracle, Limits: s.Limits, Jobs: s.Jobs, Judging: s}
	var programs []*runner.Program
	trusted, variants := []string{l.Program}, l.Peers
	if s.Sanitize {
		program, err := t.sanitized(ctx, l.Program)
		if err != nil {
			return nil, err
		}
		programs, trusted, s.Sanitize = append(programs, program), nil, false
	}
	if l.Oracle == Reference {
		trusted, variants = append(trusted, l.Peers...), nil
	}
	plain, err := s.Open(ctx, trusted, nil)
	if err != nil {
		return nil, err
	}
	programs = append(programs, plain...)
	t.Program = programs[0]
	if t.Peers, err = s.Open(ctx, variants, l.Confine); err != nil {
		return nil, err
	}
	t.Peers = asReferences(append(t.Peers, programs[1:]...))
	t.Comparer, err = s.Comparer(ctx)
	return t, err
}

// sanitizerSlowdown is allowed for, so that sanitizers make no program time out.
const sanitizerSlowdown = 4

// sanitized builds the program with sanitizers, and widens the limits for them.
func (t *Tester) sanitized(ctx context.Context, name string) (*runner.Program, error) {
	programs, err := t.Judging.Open(ctx, []string{name}, nil)
	if err != nil {
		return nil, err
	}
	if source, _ := programs[0].Source(); source.Language != runner.C && source.Language != runner.CPP {
		return nil, fmt.Errorf("--sanitize needs the source of a C or C++ program, which %s is not", programs[0].Name)
	}
	t.Limits = t.Limits.OrDefaults()
	t.Limits.Time *= sanitizerSlowdown
	t.Limits.Memory *= sanitizerSlowdown
	return programs[0], nil
}

func asReferences(programs []*runner.Program) []*runner.Program {
	references := make([]*runner.Program, len(programs))
	for i, p := range programs {
		references[i] = p.AsReference()
	}
	return references
}

// Unnumbered is the Number of a finding of the guided search, which only its input replays.
const Unnumbered = -1

// A Finding is an input on which the program fails.
type Finding struct {
	Input       []byte
	Got         runner.Result
	Expected    []byte
	HasExpected bool
	Votes       []Vote // under Majority and Diversity, the largest first
	Suspected   bool   // only untrusted variants say that the output is wrong

	support int  // how many variants gave Expected
	fixed   bool // it cannot be shrunk

	Test     string         // the known test that it came from, if any
	Number   int            // otherwise its number in the search
	Original int            // its length before shrinking
	Partial  bool           // shrinking ran out of time
	Rerun    *runner.Result // set if the program is flaky: what it did another time
}

// A JudgeError is a failure of the reference or the checker on an input. It says
// nothing about the program under test.
type JudgeError struct {
	Input []byte
	Err   error
}

func (e *JudgeError) Error() string { return e.Err.Error() }
func (e *JudgeError) Unwrap() error { return e.Err }

func referenceFailed(reference *runner.Program, input []byte, reason string) error {
	return &JudgeError{input, fmt.Errorf("the reference %s failed: %s", reference.Name, reason)}
}

// A trial is the outcome of one input.
type trial struct {
	finding *Finding
	judged  bool              // false if every peer was too slow
	slow    []*runner.Program // the peers that passed a limit
	output  []byte            // the program's
	time    time.Duration     // the program's
	// answer is the reference's, if it has one.
	answer    []byte
	hasAnswer bool
	// unanswered is set if the program passed a limit, but so did every peer.
	unanswered *Finding
	// crash is the reference's. That then counts as slow, and the caller decides whether it is an error.
	crash *runner.Result
}

// failure is the reference's crash on an input that the user gave, unless it only recursed too deeply.
func (t *Tester) failure(outcome trial, input []byte) error {
	if outcome.crash == nil || ranOutOfStack(*outcome.crash) {
		return nil
	}
	return referenceFailed(t.Peers[0], input, outcome.crash.Report())
}

// try runs the program and some of the peers on an input.
func (t *Tester) try(ctx context.Context, input []byte, peers []*runner.Program) (_ trial, err error) {
	defer func() {
		if _, failed := errors.AsType[*compare.CheckerError](err); failed {
			err = &JudgeError{input, err}
		}
	}()
	got, err := t.Program.Run(ctx, input, t.Limits)
	if err != nil {
		return trial{}, err
	}
	f := &Finding{Input: input, Got: got, Original: len(input)}
	b := ballot{comparer: t.Comparer, input: input}
	outcome := trial{judged: t.Oracle == NoOracle || got.Verdict == runner.Crash}
	outcome.output, outcome.time = got.Output, got.CPU
	agreeing := 0
	for _, peer := range peers {
		result, err := peer.Run(ctx, input, t.Limits)
		if err != nil {
			return trial{}, err
		}
		switch {
		case t.Oracle == Reference && result.Verdict == runner.WrongAnswer:
			return trial{}, referenceFailed(peer, input, result.Detail)
		case t.Oracle == Reference && result.Verdict == runner.Crash:
			outcome.slow, outcome.crash = append(outcome.slow, peer), &result
		case result.Verdict == runner.OK, result.Verdict == runner.Crash, result.Verdict == runner.WrongAnswer:
			outcome.judged = true
		default:
			outcome.slow = append(outcome.slow, peer)
		}
		if err := b.cast(ctx, peer.Name, result); err != nil {
			return trial{}, err
		}
		if t.Oracle == Majority && got.Verdict == runner.OK && bytes.Equal(result.Output, got.Output) && result.Verdict == runner.OK {
			// With half on the program's side, the others cannot outvote it.
			if agreeing++; 2*agreeing >= len(peers) {
				return outcome, nil
			}
		}
	}
	if !outcome.judged {
		if got.Verdict == runner.TimeLimit || got.Verdict == runner.MemoryLimit {
			outcome.unanswered = f
		}
		return outcome, nil
	}
	if err := t.decide(ctx, f, &b); err != nil {
		return trial{}, err
	}
	if outcome.answer, outcome.hasAnswer = f.Expected, f.HasExpected; f.Got.Verdict != runner.OK {
		outcome.finding = f
	}
	return outcome, nil
}

// decide fills in what was expected, and grades the program's output.
func (t *Tester) decide(ctx context.Context, f *Finding, b *ballot) (err error) {
	if t.Oracle == Majority || t.Oracle == Diversity {
		return t.countVotes(ctx, f, b)
	}
	// A checker can object to an output without knowing a better one.
	want := f.Got.Output
	if answers := b.answers(); len(answers) > 0 {
		want, f.Expected, f.HasExpected = answers[0].Output, answers[0].Output, true
	}
	f.Got, err = t.Comparer.Grade(ctx, f.Input, f.Got, want)
	return err
}

func (t *Tester) countVotes(ctx context.Context, f *Finding, b *ballot) error {
	answers := b.answers()
	f.Votes = slices.Concat(answers, b.failures())
	if t.Oracle == Majority {
		answers = b.majority()
	}
	for _, vote := range answers {
		if f.Got.Verdict == runner.OK {
			difference, better, err := b.contrast(ctx, f.Got.Output, vote.Output)
			if err != nil {
				return err
			}
			if difference == "" || better {
				continue
			}
			f.Got.Verdict, f.Got.Detail, f.Suspected = runner.WrongAnswer, difference, true
		}
		f.Expected, f.HasExpected, f.support = vote.Output, true, len(vote.Voters)
		break
	}
	return nil
}
