package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/tool/build"
	page "github.com/ccfg-lang/ccfg-go/internal/tool/report"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

type buildCmd struct {
	Dir    string     `arg:"" optional:"" help:"The folder that holds ccfg.yaml; this one by default. The paths of programs start from it."`
	HTML   string     `placeholder:"FILE" help:"Also write the result as a page."`
	Force  bool       `help:"Replace the --html file, even if no build wrote it."`
	JSON   bool       `help:"Print the result as JSON: ok, tests, solutions, warnings."`
	Replan bool       `help:"Plan the tests anew, though the grammar has not changed."`
	Rerun  bool       `help:"Run every generator and solution again, as after a change of machine."`
	Seed   *seedValue `placeholder:"N" help:"Seed of the plan and of the generators (default 1)."`
	Count  runCount   `placeholder:"N" help:"Plan this many tests, and as many for each subtask. By default, up to 99."`
	Time   duration   `placeholder:"DURATION" help:"The longest that the plan may take, and then each search for more tests."`
	maxBytesFlag
	jobsFlag
	programFlags
	problemSource
}

func (*buildCmd) Help() string {
	return `Plans tests from the grammar, adds your own, writes them with their answers to DIR/build/tests, and runs every solution. Only what has changed is done again. Exits 1 if a test is invalid or a solution does not do what is expected of it.

Example:

    ccfg init stalls
    ccfg build --html build.html`
}

// buildSeed is fixed, so that a second build has the tests of the first.
const buildSeed = 1

func (c *buildCmd) Run(ctx context.Context) (err error) {
	if err := c.preparePage(); err != nil {
		return err
	}
	if err := os.Chdir(problemDir(c.Dir)); err != nil {
		return err
	}
	if err := c.file.CheckFiles(); err != nil {
		return err
	}
	o := build.Options{
		File: c.file, Judging: c.quietSettings(c.jobs()), Dir: build.Dir, Log: note,
		Seed: uint64(*cmp.Or(c.Seed, new(seedValue(buildSeed)))), Count: int(c.Count), MaxBytes: int64(c.MaxBytes),
		Time: time.Duration(c.Time), Replan: c.Replan, Rerun: c.Rerun,
	}
	if o.Grammar, err = new(constraintFlags).loadGrammar(c.file.Grammar.Value); err != nil {
		return err
	}
	if o.Statement.Path = c.file.Statement.Value; o.Statement.Path != "" {
		if o.Statement.Text, err = readStatement(o.Statement.Path); err != nil {
			return err
		}
	}
	result, err := build.Run(ctx, o)
	if err != nil {
		return err
	}
	if err := c.print(result); err != nil || result.OK() {
		return err
	}
	return &exitError{status: exitNo}
}

// preparePage lets a build replace the page of an earlier one.
func (c *buildCmd) preparePage() (err error) {
	if c.HTML == "" {
		return nil
	}
	earlier, _ := os.ReadFile(c.HTML)
	c.Force = c.Force || bytes.Contains(earlier, []byte(page.BuildMark))
	dir := problemDir(c.Dir)
	if parent := filepath.Dir(c.HTML); !exists(parent) && parent != filepath.Join(dir, build.Dir) {
		return fmt.Errorf("cannot write %s: there is no folder %s", c.HTML, parent)
	}
	var inputs []string
	for _, path := range c.file.Named() {
		inputs = append(inputs, filepath.Join(dir, path))
	}
	if err := checkOutput("--html", c.HTML, c.Force, inputs...); err != nil {
		return err
	}
	c.HTML, err = filepath.Abs(c.HTML)
	return err
}

func (c *buildCmd) print(r *build.Result) (err error) {
	here, _ := os.Getwd()
	summary := r.Summary(cmp.Or(c.file.Setting("name"), filepath.Base(here)))
	printFaults(summary)
	if c.JSON {
		err = printBuildJSON(r)
	} else {
		err = printBuild(summary)
	}
	if err != nil || c.HTML == "" {
		return err
	}
	render := func(w io.Writer) error { return page.WriteBuild(w, summary) }
	return errors.Join(os.MkdirAll(filepath.Dir(c.HTML), 0o777), atomicfile.Write(c.HTML, c.Force, render))
}

func printFaults(summary *page.Build) {
	for _, warning := range summary.Warnings {
		notePrintable("warning: " + warning)
	}
	for _, problem := range summary.Problems {
		notePrintable(problem)
	}
}

func printBuild(summary *page.Build) error {
	var text strings.Builder
	fmt.Fprintln(&text, summary.Tests)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if summary.Rows != nil {
		fmt.Fprintf(table, "\n%s\n", strings.Join(summary.Columns, "\t"))
	}
	for _, row := range summary.Rows {
		line := strings.Join(row.Cells, "\t")
		if row.Surprise != "" {
			line += "  UNEXPECTED"
		}
		fmt.Fprintln(table, line)
	}
	_ = table.Flush() // a Builder takes everything
	if summary.TimeLimit != "" {
		fmt.Fprintf(&text, "\n%s\n", summary.TimeLimit)
	}
	for _, row := range summary.Rows {
		if row.Surprise != "" {
			fmt.Fprintf(&text, "\n%s\n", strings.ReplaceAll(row.Surprise, "\n", "\n    "))
		}
	}
	_, err := os.Stdout.WriteString(printable(text.String()))
	return err
}

func printBuildJSON(r *build.Result) error {
	type solution struct {
		File     string  `json:"file"`
		Expected string  `json:"expected"`
		Verdict  string  `json:"verdict"`
		Points   *int    `json:"points"`
		Time     float64 `json:"time"` // seconds
		OK       bool    `json:"ok"`
		Test     string  `json:"test,omitempty"`
		Detail   string  `json:"detail,omitempty"`
	}
	out := struct {
		OK        bool            `json:"ok"`
		Tests     int             `json:"tests"`
		Solutions []solution      `json:"solutions"`
		Suggested *float64        `json:"suggested_time_limit"`
		Problems  []suite.Problem `json:"problems"`
		Warnings  []string        `json:"warnings"`
	}{
		OK: r.OK(), Tests: len(r.Tests),
		Problems: append([]suite.Problem{}, r.Problems...), Warnings: append([]string{}, r.Warnings...),
	}
	for _, s := range r.Solutions {
		row := solution{
			File: s.File, Expected: s.Expected.String(), Verdict: s.Verdict(), Points: s.Points,
			Time: hundredths(s.Time), OK: s.AsExpected,
		}
		if s.Failure != nil {
			row.Test, row.Detail = s.Failure.Input, s.Failure.Report
		}
		out.Solutions = append(out.Solutions, row)
	}
	if r.TimeLimit != nil && r.TimeLimit.Suggested > 0 {
		out.Suggested = new(r.TimeLimit.Suggested.Seconds())
	}
	return printJSON(out)
}
