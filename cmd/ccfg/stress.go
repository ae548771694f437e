package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
)

type stressCmd struct {
	grammarArg
	Program string `arg:"" help:"The program to test: a source file, an executable or a quoted command."`
	oracleFlags
	Tests string `placeholder:"DIR" help:"Known tests. They are run first, and variants that fail them are dropped."`
	Out   string `short:"o" placeholder:"FILE" help:"Where to save the failing input (default failure-HASH.in)."`
	Force bool   `help:"Overwrite the file given by --out."`
	findingFlags
	searchFlags
	programFlags
}

func (*stressCmd) Help() string {
	return `Inputs start small and grow. The first failure is shrunk, saved and shown. With neither --ref nor --variant, it looks for crashes and passed limits. Exits 1 if it finds a failure.

Examples:

    ccfg stress problem.ccfg fast.cpp --ref brute.py
    ccfg stress problem.ccfg sol.py --variant a.py --variant b.py --oracle diversity`
}

func (c *stressCmd) Run(ctx context.Context) error {
	g, err := c.grammar()
	if err != nil {
		return err
	}
	s := session{grammar: g, findingFlags: c.findingFlags, destination: destination{path: c.Out, force: c.Force}}
	if err := s.destination.check(); err != nil {
		return err
	}
	known, err := loadKnown(c.Tests)
	if err != nil {
		return err
	}
	if s.tester, err = c.tester(ctx, c.Program, &c.programFlags, c.jobs()); err != nil {
		return err
	}
	s.replay = func() []string {
		return slices.Concat([]string{c.Grammar, c.Program}, c.constraintFlags.args(), c.oracleFlags.args(), c.programFlags.args(), flagArgs("tests", c.Tests))
	}
	return s.search(ctx, &c.searchFlags, known)
}

// searchFlags say which inputs stress and hunt try.
type searchFlags struct {
	Runs     runCount    `group:"Search" placeholder:"N" help:"Try this many inputs."`
	Time     duration    `group:"Search" placeholder:"DURATION" help:"Search for this long (default 1m, unless --runs is given)."`
	Start    uint32      `group:"Search" placeholder:"K" help:"Begin at input K of the seed, from 0."`
	Size     draw.Mode   `group:"Search" default:"mixed" placeholder:"random|log|small|edge|min|max|mixed" help:"How counters and lengths are drawn. By default they start small and grow."`
	Values   draw.Mode   `group:"Search" default:"mixed" placeholder:"random|log|small|edge|min|max|mixed" help:"How other values are drawn (default mixed)."`
	Shape    *draw.Shape `group:"Search" placeholder:"SHAPE" help:"Use one shape, as gen does. By default all that apply take turns."`
	MaxBytes byteSize    `group:"Search" placeholder:"SIZE" help:"The most for one input (default 64MB)."`

	seedFlag  `group:"Search"`
	shardFlag `group:"Search"`
	jobsFlag  `group:"Search"`
}

type runCount int

func (r *runCount) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 1 {
		return fmt.Errorf("%q is not a positive whole number", text)
	}
	*r = runCount(n)
	return nil
}

// Validate is called by kong.
func (f *searchFlags) Validate() error {
	if f.Shard.Count > 1 && f.Seed == nil {
		return errors.New("--shard needs a --seed, the same for every part")
	}
	return nil
}

func (f *searchFlags) budget() stress.Budget {
	budget := stress.Budget{Start: int(f.Start), Runs: int(f.Runs), Time: time.Duration(f.Time), Shard: f.Shard}
	if f.Runs == 0 && f.Time == 0 {
		budget.Time = time.Minute
	}
	return budget
}

func (f *searchFlags) plan(g *core.Grammar) stress.Plan {
	base := recipe.Recipe{Seed: f.seed(), Size: f.Size, Values: f.Values, MaxBytes: int64(f.MaxBytes)}
	if f.Shape != nil {
		base.Shape = *f.Shape
	}
	return stress.Plan{Grammar: g, Base: base, KeepShape: f.Shape != nil}
}

func loadKnown(dir string) ([]stress.Known, error) {
	if dir == "" {
		return nil, nil
	}
	tests, err := testset.Load(dir)
	if err != nil {
		return nil, err
	}
	return stress.ReadKnown(tests)
}

// A session takes a tester from its inputs to a reported finding.
type session struct {
	findingFlags
	grammar     *core.Grammar
	tester      *stress.Tester
	destination destination
	replay      func() []string // the arguments of stress that name this grammar and these programs
	outcome     outcome
}

func (s *session) search(ctx context.Context, flags *searchFlags, known []stress.Known) error {
	plan := flags.plan(s.grammar)
	s.outcome.Seed = &plan.Base.Seed
	f, err := s.tryKnown(ctx, known)
	if err == nil && f == nil {
		var report stress.Report
		report, err = s.tester.Search(ctx, plan.Cases(), flags.budget())
		f, s.outcome.Runs, s.outcome.Skipped, s.outcome.Exhausted = report.Finding, report.Runs, report.Skipped, report.Exhausted
		s.outcome.longest = report.Longest
		noteGaps(report)
	}
	if err != nil || f == nil {
		return s.finish(nil, err)
	}
	if f.Test == "" {
		s.outcome.Replay = shellLine(slices.Concat([]string{"ccfg", "stress"}, s.replay(), flags.replayArgs(f.Number), s.args()))
	}
	return s.shrink(ctx, f)
}

func (s *session) tryKnown(ctx context.Context, known []stress.Known) (*stress.Finding, error) {
	for i, test := range known {
		// A test that was saved with other line ends must not fail a program.
		if strict, err := match.Fix(ctx, s.grammar.Program(), test.Input); err == nil {
			known[i].Input = strict
		} else {
			known[i].Invalid = true
			fmt.Fprintf(os.Stderr, "warning: the grammar does not accept %s: %v\n", test.Name, err)
		}
	}
	dropped, err := s.tester.Screen(ctx, known)
	s.noteDropped(dropped...)
	if err != nil {
		return nil, err
	}
	return s.tester.TryKnown(ctx, known)
}

func (s *session) noteDropped(dropped ...stress.Dropped) {
	for _, variant := range dropped {
		fmt.Fprintf(os.Stderr, "dropped %s: %s\n", variant.Name, printable(variant.Reason))
	}
	s.outcome.Dropped = append(s.outcome.Dropped, dropped...)
}

// noteGaps says what the search could not try.
func noteGaps(report stress.Report) {
	for _, slow := range report.Slow {
		if report.Runs > 0 {
			fmt.Fprintf(os.Stderr, "%s passed a limit on an input of %d bytes, and was spared such inputs from then on\n", slow.Name, slow.Length)
		}
	}
	if report.Undrawn > 0 && report.Runs > 0 {
		fmt.Fprintf(os.Stderr, "%s skipped: %v\n", plural.Of(report.Undrawn, "draw"), report.WhyUndrawn)
	}
}

func (s *session) shrink(ctx context.Context, f *stress.Finding) error {
	shrinker := stress.ShrinkWith(s.grammar)
	if s.NoShrink {
		shrinker = nil
	}
	return s.finish(s.tester.Shrink(ctx, f, shrinker, time.Duration(s.ShrinkTime)))
}
