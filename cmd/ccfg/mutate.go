package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
	page "github.com/ccfg-lang/ccfg-go/internal/tool/report"
)

type mutateCmd struct {
	mutationFlags
	TestCommand string         `placeholder:"CMD" help:"In place of --tests, a shell command such as 'go test ./...'. A mutant is killed when it fails."`
	Shard       parallel.Shard `placeholder:"I/N" help:"Run only the I-th of N disjoint parts of the mutants, from 0."`
	Coverage    bool           `help:"Also measure which lines and branches the tests run."`
	Show        *int           `placeholder:"ID" help:"Print the source of one mutant, and run nothing."`
}

// mutationFlags are shared by mutate and strengthen.
type mutationFlags struct {
	Program    string            `arg:"" help:"A right solution, in C, C++, Python, Java or Go. It is never changed."`
	Tests      string            `placeholder:"DIR" help:"The tests: NAME.in, with the answer in NAME.ans or NAME.out if there is one."`
	Operator   []mutant.Operator `placeholder:"NAME" help:"Make only these kinds of mutant: boundary, negation, arithmetic, logical, constant, deletion, narrowing, modulus, array-bound, min-max, infinity, reset."`
	MaxMutants uint              `placeholder:"N" help:"Make at most this many mutants, spread evenly over the source."`
	MinScore   float64           `placeholder:"SCORE" help:"Exit with 1 if the score is below this, from 0 to 1."`
	HTML       string            `placeholder:"FILE" help:"Also write a page that shows the source with its survivors marked."`
	Force      bool              `help:"Replace the --html file if it exists."`
	JSON       bool              `help:"Print the result as JSON."`
	jobsFlag
	programFlags
}

func (c *mutateCmd) Help() string {
	return `Puts small faults into a right solution, one at a time, and runs each such mutant until a test kills it. A survivor is a gap in the tests, or a change that makes no difference. With --test-command, it scores a project's own unit tests on one of its files.

Examples:

    ccfg mutate solution.cpp --tests data --html mutants.html
    ccfg mutate cache.go --test-command 'go test ./...'`
}

func (c *mutateCmd) Run(ctx context.Context) error {
	if c.Show != nil {
		return c.show(*c.Show)
	}
	summary, err := c.score(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(summary)
	} else {
		err = printMutation(summary, "survived")
	}
	if err != nil {
		return err
	}
	return c.finish(summary)
}

func (c *mutateCmd) score(ctx context.Context) (*mutate.Summary, error) {
	if c.TestCommand != "" {
		return c.scoreCommand(ctx)
	}
	if err := mutate.CheckRuns(c.Program); err != nil {
		return nil, err
	}
	if c.Tests == "" {
		return nil, errors.New("missing flag: --tests DIR, or --test-command CMD for a library")
	}
	if err := c.checkReport(); err != nil {
		return nil, err
	}
	tests, err := testset.Load(c.Tests)
	if err != nil {
		return nil, err
	}
	subject, result, err := c.measure(ctx, tests, c.Shard)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	return subject.Conclude(ctx, result, c.Coverage, note)
}

func (c *mutateCmd) scoreCommand(ctx context.Context) (*mutate.Summary, error) {
	switch {
	case c.Tests != "":
		return nil, errors.New("give either --tests or --test-command")
	case c.Coverage:
		return nil, errors.New("--coverage needs --tests; ask the test command for its own")
	}
	if err := c.checkReport(); err != nil {
		return nil, err
	}
	return mutate.ScoreCommand(ctx, c.Program, c.TestCommand, c.options(c.quietSettings(c.jobs()), c.Shard), notePrintable)
}

func (c *mutateCmd) show(id int) error {
	program, err := mutate.Read(c.Program, c.TestCommand != "")
	if err != nil {
		return err
	}
	if id < 1 || id > len(program.Mutants) {
		return fmt.Errorf("there is no mutant %d; %s has %d", id, c.Program, len(program.Mutants))
	}
	_, err = io.WriteString(os.Stdout, program.Apply(program.Mutants[id-1]))
	return err
}

// check refuses, before minutes of work, what would fail after them.
func (f *mutationFlags) check() error {
	if f.Tests == "" {
		return errors.New("missing flag: --tests DIR")
	}
	return f.checkReport()
}

func (f *mutationFlags) checkReport() error {
	switch inRange := 0 <= f.MinScore && f.MinScore <= 1; {
	case !inRange:
		return errors.New("--min-score must be from 0 to 1")
	case f.HTML == "":
		return nil
	}
	if _, err := os.Stat(filepath.Dir(f.HTML)); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.HTML, errors.Unwrap(err))
	}
	return checkOutput("--html", f.HTML, f.Force, f.Program, f.Checker)
}

func (f *mutationFlags) measure(
	ctx context.Context, tests []testset.Test, shard parallel.Shard,
) (*mutate.Subject, *mutate.Result, error) {
	settings := f.settings(f.jobs())
	comparer, err := settings.Comparer(ctx)
	if err != nil {
		return nil, nil, err
	}
	options := f.options(settings, shard)
	options.Builder, options.Comparer = settings.Builder(), comparer
	return mutate.Measure(ctx, f.Program, tests, options)
}

func (f *mutationFlags) options(settings judging.Settings, shard parallel.Shard) mutate.Options {
	return mutate.Options{
		Limits: settings.Limits, Jobs: settings.Jobs, Operators: f.Operator, MaxMutants: int(min(f.MaxMutants, 1<<30)), Shard: shard,
	}
}

// finish writes the page, and applies --min-score.
func (f *mutationFlags) finish(summary *mutate.Summary) error {
	if f.HTML != "" {
		if err := atomicfile.Write(f.HTML, f.Force, func(w io.Writer) error { return page.WriteMutation(w, summary) }); err != nil {
			return err
		}
	}
	if summary.Score < f.MinScore {
		return &exitError{exitNo, fmt.Errorf("the score, %.4g, is below --min-score %g", summary.Score, f.MinScore)}
	}
	return nil
}

func printMutation(s *mutate.Summary, survived string) error {
	styled := progress.Styled(os.Stdout)
	out := bufio.NewWriter(os.Stdout)
	for _, m := range s.Survivors {
		c := m.Change.Shortened()
		c = mutant.Change{Prefix: printable(c.Prefix), Old: printable(c.Old), New: printable(c.New), Suffix: printable(c.Suffix)}
		if styled {
			c.Old, c.New = "\x1b[1;31m"+c.Old+"\x1b[0m", "\x1b[1;32m"+c.New+"\x1b[0m"
		}
		fmt.Fprintf(out, "%s:%d:%d: %s #%d: %s  →  %s\n", s.Program, m.Line, m.Column, m.Operator, m.ID, c.Before(), cmp.Or(c.After(), "(nothing)"))
	}
	if len(s.Survivors) > 0 {
		fmt.Fprintln(out)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "operator\tkilled\tscore")
	for _, t := range s.Operators {
		fmt.Fprintf(table, "%s\t%d/%d\t%s\n", t.Operator, t.Killed, t.Mutants, t.Percent())
	}
	_ = table.Flush()
	fmt.Fprintf(out, "\nscore %s: %d of %d mutants killed, %d %s", s.Percent(), s.Killed, s.Mutants, len(s.Survivors), survived)
	if s.Unbuilt > 0 {
		fmt.Fprintf(out, "; %d more did not build", s.Unbuilt)
	}
	fmt.Fprintln(out)
	if s.Coverage != nil {
		fmt.Fprintln(out, "coverage:", s.Coverage)
	}
	return out.Flush()
}
