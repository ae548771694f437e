// Package build makes a problem's tests from its problem file, and checks each solution against what is expected of it.
//
// A build does only what is new. The manifest holds the plan, which stands until the grammar, the seed or the
// counts change. Every other result is cached under a digest of all that it depends on, so nothing is ever
// invalidated. The folder of tests changes only when every test is valid and has an answer.
package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/classes"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/problem"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// Dir is where a problem's builds go, and TestsDir is the folder of tests in such a one.
const Dir, TestsDir = "build", "tests"

// Options say what to build. The current folder is the problem's.
type Options struct {
	// File gives the solutions, of which one must be accepted, the points and the setter's own tests.
	// Its settings are those below.
	File      *problem.File
	Grammar   *core.Grammar
	Statement textfile.File
	Judging   judging.Settings
	Dir       string

	// These are as in suite.Options.
	Seed     uint64
	Count    int
	MaxBytes int64
	Time     time.Duration

	// Replan sets the manifest's plan aside, and Rerun the cache.
	Replan, Rerun bool
	Log           func(message string)
}

// A Result is what a build found.
type Result struct {
	// Tests are in Dir. There are none if the build was Withheld.
	Tests []*Test
	Dir   string
	// Withheld means that Dir is as it was, since some test is invalid or has no answer.
	Withheld bool
	Problems []suite.Problem
	// Groups are the subtasks, and last the whole problem.
	Groups    []string
	Solutions []*Solution
	TimeLimit *Advice // nil unless every solution was judged
	Warnings  []string
}

// OK reports whether every test is valid, and every solution does what is expected of it.
func (r *Result) OK() bool {
	return !r.Withheld && !slices.ContainsFunc(r.Solutions, func(s *Solution) bool { return !s.AsExpected })
}

// A builder holds one build while it is staged.
type builder struct {
	Options
	result   *Result
	cache    *cache
	update   *folder.Update
	earlier  *suite.Manifest // or nil
	subtasks suite.Subtasks
	bar      *progress.Bar

	main     *Solution // which gives the answers
	comparer compare.Comparer
	// The keys cover what a grammar accepts, and all that decides a verdict but the solution, the test and the limits.
	grammarKey, judgeKey string

	tests   []*Test
	names   map[string]bool
	version int // of the sampler that drew the planned tests
}

// errWithheld ends a build whose result says why.
var errWithheld = errors.New("withheld")

// Run builds a problem. It shows its own progress.
func Run(ctx context.Context, o Options) (_ *Result, err error) {
	r := &Result{Dir: filepath.Join(o.Dir, TestsDir), Warnings: suspect.Settings(o.Judging)}
	b := &builder{Options: o, result: r, names: map[string]bool{}, grammarKey: grammarKey(o.Grammar.String())}
	if b.subtasks, err = suite.SubtasksOf(o.Grammar); err != nil {
		return nil, err
	}
	r.Groups = b.subtasks.Groups()
	if err := o.File.CheckPoints(r.Groups); err != nil {
		return nil, err
	}
	if err := b.openPrograms(ctx); err != nil {
		return nil, err
	}
	if b.update, err = folder.Begin(r.Dir, true); err != nil {
		return nil, err
	}
	defer func() { b.update.Close() }()
	b.cache, b.bar = openCache(filepath.Join(o.Dir, cacheName), o.Rerun), progress.Start("checking", 0)
	defer b.bar.Done()
	// What can fail quickly comes before the plan.
	for _, step := range []func(context.Context) error{
		b.readManifest, b.addOwnTests, b.solve, b.addPlannedTests, b.solve, b.commit,
		b.judgeAndCatch, b.adviseOnTime, b.review,
	} {
		if err = step(ctx); err != nil {
			break
		}
	}
	saveErr := b.cache.save(err == nil)
	if r.Withheld = errors.Is(err, errWithheld); r.Withheld {
		err, r.Tests = nil, nil
	}
	return r, cmp.Or(err, saveErr)
}

func (b *builder) openPrograms(ctx context.Context) error {
	var names []string
	for _, s := range b.File.Solutions {
		names = append(names, s.Program.Value)
	}
	programs, err := b.Judging.Open(ctx, names, nil)
	if err != nil {
		return err
	}
	for i, program := range programs {
		s := &Solution{File: names[i], Expected: b.File.Solutions[i].Expected, program: program}
		s.key, b.result.Solutions = program.Fingerprint(), append(b.result.Solutions, s)
		if b.main == nil && s.Expected.IsAccepted() {
			b.main = s
		}
	}
	if b.comparer, err = b.Judging.Comparer(ctx); err != nil {
		return err
	}
	j := b.Judging
	var checker, interactor string
	if b.comparer.Checker != nil {
		checker = b.comparer.Checker.Fingerprint()
	}
	if j.Interactor != "" {
		program, err := j.JuryBuilder().Open(ctx, j.Interactor)
		if err != nil {
			return err
		}
		interactor = program.Fingerprint()
	}
	b.judgeKey = keyOf(checker, interactor, j.CheckerProtocol, j.Tolerance, j.CaseSensitive, j.InputFile, j.OutputFile)
	return nil
}

func (b *builder) warnf(format string, args ...any) { b.warn(fmt.Sprintf(format, args...)) }

func (b *builder) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(b.result.Warnings, warning) {
			b.result.Warnings = append(b.result.Warnings, warning)
		}
	}
}

// review warns of answers and checkers that are most likely a slip.
func (b *builder) review(ctx context.Context) error {
	parts := []any{"review", b.judgeKey, b.main.key, b.main.File}
	for _, t := range b.tests {
		parts = append(parts, t.SHA256, t.AnswerSHA256, t.Subtasks)
	}
	warnings, err := remember(b.cache, keyOf(parts...), func() ([]string, error) {
		review := suite.Review{Classifier: classes.New(b.main.program.Code())}
		seen := map[string]bool{}
		for _, t := range b.tests {
			input, answer, err := b.read(t)
			if err != nil {
				return nil, err
			}
			if !seen[t.SHA256] {
				review.Add(suspect.Example{Name: t.Name, Input: input, Answer: answer}, t.Subtasks)
			}
			seen[t.SHA256] = true
		}
		return review.Warnings(ctx, b.main.File, "test", b.comparer)
	})
	b.warn(warnings...)
	return err
}
