package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/alecthomas/kong"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
)

type stressCmd struct {
	Grammar   string `arg:"" help:"A .ccfg file or the paper's JSON; - is standard input. Or a statement: a .txt, .md, .tex or .html file. Leave it out to use ccfg.yaml."`
	Program   string `arg:"" help:"The program to test: a source file, an executable or a quoted command."`
	Reference string `arg:"" optional:"" help:"A program that is trusted to be right; the same as --ref."`
	constraintFlags
	oracleFlags
	Tests string `placeholder:"DIR" help:"Known tests. They are run first, and variants that fail them are dropped."`
	Out   string `short:"o" placeholder:"FILE" help:"Where to save the failing input (default failure-HASH.in)."`
	Force bool   `help:"Overwrite the file given by --out."`
	Keep  string `placeholder:"DIR" help:"Also add the failing input and its answer to this folder of tests. With a ccfg.yaml, DIR may be left out."`
	sanitizeFlag
	findingFlags
	searchFlags
	programFlags
	engineFlags

	problemSource
	toleranceGiven bool   // it may be given as 0
	statement      string // if the grammar was translated from one
}

// AfterApply is called by kong.
func (c *stressCmd) AfterApply(parsed *kong.Context) error {
	c.toleranceGiven = timesGiven(parsed, "tolerance") > 0
	return nil
}

func (*stressCmd) Help() string {
	return `Inputs start small and grow to the largest, in the shapes that are hardest for most solutions. Unless --runs is given, a search that watches what the program does takes turns with them. The first failure is shrunk, saved and shown. With neither --ref nor --variant, it looks for crashes and passed limits. Exits 1 if it finds a failure.

Examples:

    ccfg stress statement.txt fast.cpp brute.py
    ccfg stress problem.ccfg fast.cpp --ref brute.py
    ccfg stress problem.ccfg sol.py --variant a.py --variant b.py --oracle diversity`
}

func (c *stressCmd) Run(ctx context.Context) error {
	if c.Reference != "" {
		c.Ref = append(c.Ref, c.Reference)
	}
	inputs := slices.Concat([]string{c.Grammar, c.Program, c.Checker, c.Interactor}, c.Ref, c.Variant)
	if err := checkOutput("--out", c.Out, true, inputs...); err != nil {
		return err
	}
	g, err := c.grammar(ctx)
	if err != nil {
		return err
	}
	s, err := c.session(g, c.Out, c.Force)
	if err != nil {
		return err
	}
	known, err := stress.LoadKnown(c.Tests)
	if err != nil {
		return err
	}
	s.Keep, s.Statement = c.Keep, c.statement
	if err := (stress.Destination{Dir: c.Keep}).Prepare(); err != nil {
		return fmt.Errorf("--keep: %w", err)
	}
	if s.Tester, err = c.tester(ctx, c.Program, c.sanitized(c.settings(c.jobs()))); err != nil {
		return err
	}
	defer c.warnIfUnlisted(c.Keep)
	return c.search(ctx, s, known, &c.findingFlags, c.replay, flagArgs("tests", c.Tests)...)
}

func (c *stressCmd) grammar(ctx context.Context) (*core.Grammar, error) {
	if isStatement(c.Grammar) {
		return c.fromStatement(ctx)
	}
	c.engineFlags = engineFlags{} // a replay has no use for them
	return c.loadGrammar(c.Grammar)
}

func (c *stressCmd) replay() []string {
	return slices.Concat([]string{c.Grammar, c.Program},
		c.constraintFlags.args(), c.oracleFlags.args(), c.programFlags.args(), c.engineFlags.args(),
		flagArgs("sanitize", c.Sanitize))
}

type sanitizeFlag struct {
	Sanitize bool `help:"Build a C or C++ program so that it stops at a bad access, an overflow or other undefined behaviour."`
}

func (f sanitizeFlag) sanitized(s judging.Settings) judging.Settings {
	s.Sanitize = f.Sanitize
	return s
}

// searchFlags say which inputs stress and hunt try.
type searchFlags struct {
	samplerFlag
	Runs     runCount    `group:"Search" placeholder:"N" help:"Try this many inputs."`
	Time     duration    `group:"Search" placeholder:"DURATION" help:"Search for this long (default 1m, unless --runs is given)."`
	Start    uint32      `group:"Search" placeholder:"K" help:"Begin at input K of the seed, from 0."`
	Size     draw.Mode   `group:"Search" default:"mixed" placeholder:"random|log|small|edge|min|max|mixed|low|high" help:"How counts and lengths are drawn. By default they start small and grow."`
	Values   draw.Mode   `group:"Search" default:"mixed" placeholder:"random|log|small|edge|min|max|mixed|low|high" help:"How other values are drawn (default mixed)."`
	Shape    *draw.Shape `group:"Search" placeholder:"SHAPE" help:"Use one shape, as gen does. By default all that apply take turns."`
	MaxBytes byteSize    `group:"Search" placeholder:"SIZE" help:"The most for one input (default 64MB)."`

	aimFlags  `group:"Search"`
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
func (f *searchFlags) Validate() error { return f.checkSeed(f.Seed) }

func (f *searchFlags) budget() stress.Budget {
	budget := stress.Budget{Start: int(f.Start), Runs: int(f.Runs), Time: time.Duration(f.Time), Shard: f.Shard}
	if f.Runs == 0 && f.Time == 0 {
		budget.Time = time.Minute
	}
	return budget
}

func (f *searchFlags) plan(g *core.Grammar) stress.Plan {
	base := recipe.Recipe{Seed: f.seed(), Size: f.Size, Values: f.Values, MaxBytes: int64(f.MaxBytes), Version: int(f.Sampler)}
	if base.Aim, base.Draws = f.Aim, f.Draw; f.Shape != nil {
		base.Shape = *f.Shape
	}
	return stress.Plan{Grammar: g, Base: base, KeepShape: f.Shape != nil}
}

// search runs a session and prints its outcome. Replay returns the arguments of
// stress that name its grammar and programs, and tests are those that name its known tests.
func (f *searchFlags) search(
	ctx context.Context, s *stress.Session, known []stress.Known, shown *findingFlags, replay func() []string, tests ...string,
) error {
	result, err := s.Search(ctx, known, f.plan(s.Grammar), f.budget())
	o := newOutcome(s, result)
	o.Seed = new(f.seed())
	switch found, args := result.Finding, replay(); {
	case found == nil || found.Test != "":
	case found.Number != stress.Unnumbered:
		o.Replay = shellLine(slices.Concat([]string{"ccfg", "stress"}, args, tests, f.replayArgs(found.Number), shown.args()))
	case result.File != "":
		o.Replay = shellLine(slices.Concat([]string{"ccfg", "shrink", args[0], result.File}, args[1:], []string{"--no-shrink"}))
	}
	return shown.printOutcome(o, err)
}
