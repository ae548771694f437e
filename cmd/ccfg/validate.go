package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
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

// fileVerdict is the outcome for one input.
type fileVerdict struct {
	File    string `json:"file"`
	Verdict string `json:"verdict"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Fixed   bool   `json:"fixed,omitempty"`

	hits coverage.Hits // with --coverage
	err  error         // the file could not be judged
}

func (v fileVerdict) String() string {
	name := v.File
	if name == "-" {
		name = "<stdin>"
	}
	switch {
	case v.Fixed:
		return name + ": fixed"
	case v.Verdict == "valid":
		return name + ": valid"
	case v.Verdict == "undecided":
		return fmt.Sprintf("%s:%d:%d: undecided: %s", name, v.Line, v.Column, v.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", name, v.Line, v.Column, v.Message)
}

func newFileVerdict(file string, err error) fileVerdict {
	v := fileVerdict{File: file, Verdict: "valid"}
	rejection, ok := errors.AsType[*match.Error](err)
	if !ok {
		v.err = err
		return v
	}
	v.Verdict, v.Line, v.Column, v.Message = "invalid", rejection.Line, rejection.Column, rejection.Message
	if rejection.Undecided {
		v.Verdict = "undecided"
	} else if rejection.Spacing {
		v.Message += " (--lenient forgives this, and --fix mends it)"
	}
	return v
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
	files, err := c.files()
	if err != nil {
		return err
	}
	g, err := c.grammar()
	if err != nil {
		return err
	}
	p := g.Program()
	var targets *coverage.Map
	if c.Coverage {
		targets = coverage.New(g)
	}
	var bar *progress.Bar
	if len(files) > 1 {
		bar = progress.Start("validating", len(files))
	}
	var verdicts []fileVerdict
	err = parallel.Ordered(ctx, min(c.jobs(), len(files)), slices.Values(files),
		func(ctx context.Context, file string) (fileVerdict, error) {
			options, hits := match.Options{Lenient: c.Lenient}, coverage.Hits(nil)
			if c.Coverage {
				hits = targets.NewHits()
				options.Observe = targets.Observer(hits)
			}
			v := c.judge(ctx, p, file, options)
			v.hits = hits
			return v, ctx.Err()
		},
		func(_ string, v fileVerdict) error {
			verdicts = append(verdicts, v)
			bar.Add(1)
			return nil
		})
	bar.Done()
	status := c.print(verdicts)
	if err == nil && c.Coverage {
		if err := c.printCoverage(ctx, g, targets, verdicts); err != nil {
			return err
		}
	}
	return errors.Join(err, status)
}

// files lists the inputs, with folders expanded.
func (c *validateCmd) files() ([]string, error) {
	if len(c.Inputs) == 0 {
		c.Inputs = []string{"-"}
	}
	var files []string
	usesStdin := c.Grammar == "-"
	for _, input := range c.Inputs {
		if input == "-" {
			if usesStdin {
				return nil, errors.New("standard input can be read only once; name a file for the grammar or the input")
			}
			if c.Fix && (c.JSON || len(c.Inputs) > 1) {
				return nil, errors.New("--fix prints standard input's strict spelling, so it takes no --json and no other input with it")
			}
			usesStdin = true
		} else if info, err := os.Stat(input); err == nil && info.IsDir() {
			tests, err := testset.Load(input)
			if err != nil {
				return nil, err
			}
			for _, test := range tests {
				files = append(files, test.InputPath)
			}
			continue
		}
		files = append(files, input)
	}
	return files, nil
}

func (c *validateCmd) judge(ctx context.Context, p *program.Program, file string, options match.Options) fileVerdict {
	var in io.ReadCloser
	var err error
	if file == "-" {
		in = io.NopCloser(stdin)
	} else if in, err = os.Open(file); err != nil {
		return newFileVerdict(file, err)
	}
	defer func() { _ = in.Close() }()
	if !c.Fix {
		return newFileVerdict(file, match.Run(ctx, p, in, options))
	}
	data, err := io.ReadAll(in)
	if err != nil {
		return newFileVerdict(file, err)
	}
	fixed, err := match.Fix(ctx, p, data)
	changed := err == nil && !bytes.Equal(fixed, data)
	if err == nil && file == "-" {
		_, err = os.Stdout.Write(fixed)
	} else if changed {
		_ = in.Close() // Windows does not replace a file that is open
		err = atomicfile.WriteBytes(file, fixed, true)
	}
	v := newFileVerdict(file, err)
	v.Fixed = changed && err == nil
	return v
}

// print reports the verdicts, and returns the exit status that they call for.
func (c *validateCmd) print(verdicts []fileVerdict) error {
	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	counts, failed := map[string]int{}, false
	for _, v := range verdicts {
		if v.err != nil {
			failed = true
			if _, named := errors.AsType[*os.PathError](v.err); !named {
				v.err = fmt.Errorf("%s: %w", v.File, v.err)
			}
			fmt.Fprintln(os.Stderr, "ccfg:", v.err)
			continue
		}
		counts[v.Verdict]++
		switch {
		case c.JSON:
			_ = encoder.Encode(v) // Flush reports a failed write
		case c.Fix && v.File == "-": // standard output is for the input
			if v.Verdict != "valid" {
				fmt.Fprintln(os.Stderr, v)
			}
		case v.Verdict != "valid" || v.Fixed || len(verdicts) == 1:
			fmt.Fprintln(out, v)
		}
	}
	if len(verdicts) > 1 && !c.JSON {
		fmt.Fprintf(out, "%d of %d files are valid\n", counts["valid"], len(verdicts))
	}
	switch err := out.Flush(); {
	case err != nil:
		return err
	case failed:
		return &exitError{status: exitCannotRun}
	case counts["invalid"] > 0:
		return &exitError{status: exitNo}
	case counts["undecided"] > 0:
		return &exitError{status: exitUndecided}
	}
	return nil
}
