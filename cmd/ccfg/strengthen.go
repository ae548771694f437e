package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
	"github.com/ccfg-lang/ccfg-go/internal/tool/strengthen"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

type strengthenCmd struct {
	grammarArg
	mutationFlags
	Out      string   `placeholder:"DIR" help:"Where the new tests go; by default beside the old ones."`
	Runs     uint     `placeholder:"N" help:"The most inputs to try. The search also ends when they have long killed nothing."`
	Time     duration `placeholder:"DURATION" default:"30s" help:"The most time for the search, and again for shrinking (default 30s)."`
	MaxBytes byteSize `placeholder:"SIZE" help:"The most for one input (default 64MB)."`
	seedFlag
	llmFlags
}

func (c *strengthenCmd) Help() string {
	return `Finds the mutants that the tests miss, searches for valid inputs that kill them, and adds a few shrunk ones as strengthen-NN.in with the program's answers. No existing file is changed. With a language model, it then asks for inputs that kill the rest.

Example:

    ccfg strengthen problem.ccfg solution.cpp --tests data`
}

func (c *strengthenCmd) Run(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	g, err := c.grammar()
	if err != nil {
		return err
	}
	if !c.hasModel() {
		return c.strengthen(ctx, g, nil)
	}
	return c.withModel(func(model llm.Model) error { return c.strengthen(ctx, g, model) })
}

func (c *strengthenCmd) strengthen(ctx context.Context, g *core.Grammar, model llm.Model) error {
	tests, err := strengthen.LoadTests(c.Tests)
	if err != nil {
		return err
	}
	subject, result, err := c.measure(ctx, tests, parallel.Shard{})
	if err != nil {
		return err
	}
	defer subject.Close()
	job := &strengthen.Job{
		Grammar: g, Subject: subject, Result: result, Judging: c.quietSettings(c.jobs()),
		Base: recipe.Recipe{Seed: c.seed(), MaxBytes: int64(c.MaxBytes)}, Time: time.Duration(c.Time),
		Save: strengthen.SaveIn(cmp.Or(c.Out, c.Tests)), Log: note,
	}
	out, err := job.Run(ctx, int(min(c.Runs, 1<<30)), model)
	if err != nil {
		return undecidedIf(err, stress.ErrNoCase)
	}
	if err := c.print(job, out.Before, out.After); err != nil {
		return err
	}
	return cmp.Or(out.ModelErr, c.finish(out.After))
}

func (c *strengthenCmd) print(job *strengthen.Job, before mutate.Tally, summary *mutate.Summary) error {
	if f := job.FirstFailure; f != nil {
		const shown = 200
		fmt.Fprintf(os.Stderr, "warning: %s itself fails on %s, which the search skipped; ccfg stress shrinks such an input.\n"+
			"The shortest has %d bytes and starts %q: %s\n", c.Program, plural.Of(job.Failures, "valid input"),
			len(f.Input), f.Input[:min(len(f.Input), shown)], printable(f.Reason))
	}
	if job.OutOfTime && len(summary.Survivors) > 0 {
		fmt.Fprintln(os.Stderr, "the search ended for lack of time; a longer --time may kill more")
	}
	if c.JSON {
		return printJSON(struct {
			*mutate.Summary
			Added       int                `json:"added"`
			AddedTests  []strengthen.Added `json:"added_tests"`
			ScoreBefore float64            `json:"score_before"`
			Runs        int                `json:"runs"`
			Seed        uint64             `json:"seed"`
		}{summary, len(job.Added), append([]strengthen.Added{}, job.Added...), before.Score, job.Runs, job.Base.Seed})
	}
	if err := printMutation(summary, "possibly equivalent"); err != nil {
		return err
	}
	fmt.Printf("\ntried %s and added %d; the score was %s\n",
		plural.Of(job.Runs, "input"), len(job.Added), before.Percent())
	for _, added := range job.Added {
		fmt.Printf("%s: %s, kills %s\n",
			added.Test, plural.Of(added.Bytes, "byte"), plural.Of(len(added.Kills), "mutant"))
	}
	return nil
}
