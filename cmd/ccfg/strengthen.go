package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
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
	var model *llm.Client
	if c.hasModel() {
		if model, err = c.llmClient(); err != nil {
			return err
		}
		defer reportUsage(model)
	}
	tests, err := c.existingTests()
	if err != nil {
		return err
	}
	subject, err := c.open(ctx, parallel.Shard{})
	if err != nil {
		return err
	}
	defer subject.Close()
	result, err := subject.Score(ctx, tests)
	if err != nil {
		return err
	}
	before := result.Total()
	job := &strengthen.Job{
		Grammar: g, Subject: subject, Result: result,
		Base: recipe.Recipe{Seed: c.seed(), MaxBytes: int64(c.MaxBytes)}, Time: time.Duration(c.Time),
		Save: c.save, Log: func(message string) { fmt.Fprintln(os.Stderr, message) },
	}
	if err := job.Search(ctx, int(min(c.Runs, 1<<30))); errors.Is(err, stress.ErrNoCase) {
		return &exitError{exitUndecided, err}
	} else if err != nil {
		return err
	}
	// Tests that are saved get reported, also if the model then fails.
	var modelErr error
	if model != nil {
		modelErr = job.Consult(ctx, model)
	}
	summary, err := summarize(ctx, subject, result, true)
	if err == nil {
		err = c.print(job, before, summary)
	}
	if err != nil {
		return err
	}
	return cmp.Or(modelErr, c.finish(summary))
}

// existingTests lets a set start from an empty folder.
func (c *strengthenCmd) existingTests() ([]testset.Test, error) {
	if entries, err := os.ReadDir(c.Tests); err == nil && len(entries) == 0 {
		return nil, nil
	}
	return testset.Load(c.Tests)
}

// save writes a test under the first free name.
func (c *strengthenCmd) save(input, answer []byte) (string, error) {
	dir := cmp.Or(c.Out, c.Tests)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		stem := filepath.Join(dir, fmt.Sprintf("strengthen-%02d", n))
		if atomicfile.Vacant(stem+".in", stem+".ans", stem+".out") != nil {
			continue
		}
		// The answer goes first, so that no input is ever without one.
		if err := atomicfile.WriteBytes(stem+".ans", answer, false); err != nil {
			return "", err
		}
		return stem + ".in", atomicfile.WriteBytes(stem+".in", input, false)
	}
}

func (c *strengthenCmd) print(job *strengthen.Job, before mutate.Tally, summary *mutate.Summary) error {
	if f := job.FirstFailure; f != nil {
		const shown = 200
		fmt.Fprintf(os.Stderr, "warning: %s itself fails on %s, which the search skipped; ccfg stress shrinks such an input.\n"+
			"The shortest has %d bytes and starts %q: %s\n", c.Program, plural.Of(job.Failures, "valid input"), len(f.Input), f.Input[:min(len(f.Input), shown)], printable(f.Reason))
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
	fmt.Printf("\ntried %s and added %d; the score was %s\n", plural.Of(job.Runs, "input"), len(job.Added), before.Percent())
	for _, added := range job.Added {
		fmt.Printf("%s: %s, kills %s\n", added.Test, plural.Of(added.Bytes, "byte"), plural.Of(len(added.Kills), "mutant"))
	}
	return nil
}
