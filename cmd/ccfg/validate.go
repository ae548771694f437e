package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/tool/validate"
)

type validateCmd struct {
	grammarArg
	Inputs   []string `arg:"" optional:"" name:"input" help:"Files, or folders of *.in files. Standard input by default, or as -."`
	Lenient  bool     `help:"Forgive line ends, a byte order mark, UTF-16, blank lines and spacing."`
	Fix      bool     `help:"Rewrite what --lenient would forgive. Standard input goes to standard output."`
	Coverage bool     `help:"Also list the bounds and alternatives that no valid file reaches."`
	JSON     bool     `name:"json" help:"Print a line of JSON for each file: file, verdict, line, column, message."`
	jobsFlag
	protocolFlags
}

func (*validateCmd) Help() string {
	return `Inputs must match byte for byte. The exit status is 0 if all are valid, 1 if one is not, and 3 if a limit left one undecided.

Examples:

    ccfg validate problem.ccfg tests
    ccfg validate problem.ccfg --subtask small 01.in
    ./generator | ccfg validate problem.ccfg
    ccfg validate problem.ccfg --protocol kattis < 01.in`
}

func verdictText(v validate.Outcome) string {
	name := displayName(v.File)
	switch {
	case v.Fixed:
		return name + ": fixed"
	case v.Verdict == validate.Valid:
		return name + ": valid"
	case v.Verdict == validate.Undecided:
		return fmt.Sprintf("%s:%d:%d: undecided: %s", name, v.Line, v.Column, v.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", name, v.Line, v.Column, v.Message)
}

func (c *validateCmd) Run(ctx context.Context) error {
	if c.Coverage && (c.Fix || c.Protocol != "") {
		return errors.New("--coverage takes neither --fix nor --protocol")
	}
	if c.Protocol != "" {
		return c.serve(ctx)
	}
	if c.protocolFlags != (protocolFlags{}) {
		return errors.New("--group and the bounds logs need --protocol; without it, use --subtask")
	}
	files, unreadable, err := c.files()
	if err != nil {
		return err
	}
	g, err := c.grammar()
	if err != nil {
		return err
	}
	result, err := validate.Files(ctx, g, files, c.options())
	status := c.print(append(unreadable, result.Outcomes...))
	if err == nil && c.Coverage {
		if err := c.printCoverage(ctx, result); err != nil {
			return err
		}
	}
	return errors.Join(err, status)
}

func (c *validateCmd) options() validate.Options {
	return validate.Options{
		Lenient: c.Lenient, Fix: c.Fix, Coverage: c.Coverage, Jobs: c.jobs(), Stdin: stdin, Stdout: os.Stdout,
	}
}

// files lists the inputs, with folders expanded.
func (c *validateCmd) files() (files []string, unreadable []validate.Outcome, err error) {
	if len(c.Inputs) == 0 {
		c.Inputs = []string{"-"}
	}
	switch i := slices.Index(c.Inputs, "-"); {
	case i < 0:
	case c.Grammar != "-" && c.Fix && (c.JSON || len(c.Inputs) > 1):
		return nil, nil, errors.New("--fix prints standard input's strict spelling, " +
			"so it takes no --json and no other input with it")
	case c.Grammar == "-" || slices.Contains(c.Inputs[i+1:], "-"):
		return nil, nil, errors.New("standard input can be read only once; name a file for the grammar or the input")
	}
	return validate.Expand(c.Inputs)
}

func (c *validateCmd) printCoverage(ctx context.Context, result *validate.Result) error {
	repeats, err := result.Repeats(ctx)
	if warn(repeats); err != nil {
		return err
	}
	reach, err := result.Reach(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(reach)
	}
	_, err = fmt.Print(reachText(reach))
	return err
}

// print reports the verdicts, and returns the exit status that they call for.
func (c *validateCmd) print(verdicts []validate.Outcome) error {
	out := bufio.NewWriter(os.Stdout)
	counts, failed := map[validate.Verdict]int{}, false
	for _, v := range verdicts {
		if v.Err != nil {
			failed = true
			if _, named := errors.AsType[*os.PathError](v.Err); !named {
				v.Err = fmt.Errorf("%s: %w", v.File, v.Err)
			}
			fmt.Fprintln(os.Stderr, "ccfg:", v.Err)
			continue
		}
		counts[v.Verdict]++
		switch {
		case c.JSON:
			_ = writeJSON(out, v) // Flush reports a failed write
		case c.Fix && v.File == "-": // standard output is for the input
			if v.Verdict != validate.Valid {
				note(verdictText(v))
			}
		case v.Verdict != validate.Valid || v.Fixed || len(verdicts) == 1:
			fmt.Fprintln(out, verdictText(v))
		}
	}
	if len(verdicts) > 1 && !c.JSON {
		fmt.Fprintf(out, "%d of %d files are valid\n", counts[validate.Valid], len(verdicts))
	}
	switch err := out.Flush(); {
	case err != nil:
		return err
	case failed:
		return &exitError{status: exitCannotRun}
	case counts[validate.Invalid] > 0:
		return &exitError{status: exitNo}
	case counts[validate.Undecided] > 0:
		return &exitError{status: exitUndecided}
	}
	return nil
}
