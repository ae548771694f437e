package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
)

type scoreCmd struct {
	grammarArg
	Programs []string `arg:"" name:"program" help:"The wrong solutions."`
	Tests    string   `required:"" placeholder:"DIR" help:"The tests to score."`
	Ref      []string `placeholder:"PROGRAM" sep:"none" help:"Gives the answers, in place of the recorded ones. With several, the majority does."`
	JSON     bool     `help:"Print the score as JSON."`
	jobsFlag
	programFlags
}

func (*scoreCmd) Help() string {
	return `Effectiveness is the mean, over all tests, of the share of the programs that a test exposes. An invalid test exposes none.

Example:

    ccfg score problem.ccfg wrong/*.cpp --tests tests --ref right.cpp`
}

func (c *scoreCmd) Run(ctx context.Context) error {
	g, err := c.grammar()
	if err != nil {
		return err
	}
	tests, err := testset.Load(c.Tests)
	if err != nil {
		return err
	}
	scorer, err := stress.NewScorer(ctx, g, c.Programs, c.Ref, c.settings(c.jobs()))
	if err != nil {
		return err
	}
	score, err := scorer.Score(ctx, tests)
	if _, undecided := errors.AsType[*match.Error](err); undecided {
		return &exitError{exitUndecided, err}
	} else if err != nil {
		return err
	}
	if c.JSON {
		return c.printJSON(score)
	}
	return c.printTable(score)
}

func (c *scoreCmd) printJSON(score stress.Score) error {
	type solution struct {
		Program string `json:"program"`
		Fails   int    `json:"fails"`
	}
	solutions := make([]solution, len(c.Programs))
	for i, name := range c.Programs {
		solutions[i] = solution{name, score.Exposed[i]}
	}
	return printJSON(struct {
		Programs      int          `json:"programs"`
		Caught        int          `json:"caught"`
		Effectiveness float64      `json:"effectiveness"`
		Tests         int          `json:"tests"`
		Solutions     []solution   `json:"solutions"`
		Table         []stress.Row `json:"table"`
	}{len(c.Programs), score.Caught(), score.Effectiveness(), len(score.Rows), solutions, score.Rows})
}

func (c *scoreCmd) printTable(score stress.Score) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	cells := []string{"test"}
	for i := range c.Programs {
		cells = append(cells, fmt.Sprint(i+1))
	}
	fmt.Fprintln(table, strings.Join(cells, "\t"))
	for _, row := range score.Rows {
		cells = []string{row.Test}
		if row.Unused != "" {
			cells = append(cells, printable(row.Unused))
		}
		for _, verdict := range row.Verdicts {
			cells = append(cells, verdict.Mark())
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	fmt.Fprintln(table)
	for i, name := range c.Programs {
		result := "not caught"
		if score.Exposed[i] > 0 {
			result = "fails " + plural.Of(score.Exposed[i], "test")
		}
		fmt.Fprintf(table, "%d\t%s\t%s\n", i+1, name, result)
	}
	caught := score.Caught()
	fmt.Fprintf(table, "\nCaught %d of %d (%.1f%%). Effectiveness %.1f%% over %s.\n",
		caught, len(c.Programs), 100*float64(caught)/float64(len(c.Programs)),
		score.Effectiveness(), plural.Of(len(score.Rows), "test"))
	return table.Flush()
}
