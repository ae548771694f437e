package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/cpp"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/section"
	"github.com/ccfg-lang/ccfg-go/internal/tool/kattis"
)

type exportCmd struct {
	grammarArg
	To       string `required:"" enum:"cpp,kattis,latex,markdown" placeholder:"cpp|kattis|latex|markdown" help:"A standalone validator, a problem package, or a statement's input section."`
	Out      string `short:"o" placeholder:"PATH" help:"The file to write in place of standard output, or the package's folder."`
	Force    bool   `help:"Overwrite the file, or an earlier export of the package."`
	Protocol string `enum:"testlib,kattis" default:"testlib" placeholder:"testlib|kattis" help:"The protocol that the C++ validator speaks by default."`

	Format    kattis.Format  `group:"Packages" enum:"legacy,2025-09" default:"legacy" placeholder:"legacy|2025-09" help:"legacy (the default) for Kattis, 2025-09 for BAPCtools."`
	Solution  []string       `group:"Packages" sep:"none" placeholder:"PROGRAM" help:"An accepted solution. The first gives the answers, and any others must agree."`
	Statement string         `group:"Packages" placeholder:"FILE" help:"The statement, in Markdown or LaTeX. Its examples become samples."`
	Sample    []string       `group:"Packages" sep:"none" placeholder:"FILE" help:"A further sample input. May be repeated."`
	Name      string         `group:"Packages" placeholder:"TITLE" help:"The problem's name; by default the statement's title."`
	Points    map[string]int `group:"Packages" mapsep:"," placeholder:"GROUP=N,..." help:"Points for each subtask and for the group 'full'. Without them, pass or fail."`
	Count     uint16         `group:"Packages" placeholder:"N" help:"Tests in each group; by default as many as the plan needs."`
	MaxBytes  byteSize       `group:"Packages" placeholder:"SIZE" help:"The most for one input (default 256MB)."`
	JSON      bool           `group:"Packages" help:"Print what was written as JSON."`
	seedFlag  `group:"Packages"`
	jobsFlag  `group:"Packages"`
	programFlags
}

func (*exportCmd) Help() string {
	return `Nothing that is exported needs ccfg to be installed.

Examples:

    ccfg export problem.ccfg --to cpp --out validator.cpp
    ccfg export problem.ccfg --to latex
    ccfg export problem.ccfg --to kattis --out stalls --statement statement.md --solution right.cpp`
}

func (c *exportCmd) Run(ctx context.Context) error {
	g, err := c.grammar()
	if err != nil {
		return err
	}
	if c.To == "kattis" {
		return c.writePackage(ctx, g)
	}
	if len(c.Solution) > 0 || len(c.Sample) > 0 || len(c.Points) > 0 || c.Statement != "" || c.JSON {
		return errors.New("--solution, --statement, --sample, --points and --json are for --to kattis")
	}
	text, err := c.render(g)
	if err != nil {
		return err
	}
	if c.Out != "" && c.Out != "-" {
		return atomicfile.WriteBytes(c.Out, []byte(text), c.Force)
	}
	_, err = fmt.Print(text)
	return err
}

func (c *exportCmd) render(g *core.Grammar) (string, error) {
	if c.To == "cpp" {
		source, err := cpp.Export(g, cpp.Options{Kattis: c.Protocol == "kattis"})
		return string(source), err
	}
	// Unlike the file, this text has the constraints of --where and --subtask.
	file, errs := syntax.Parse(c.Grammar, g.String())
	switch {
	case errs.HasErrors():
		return "", errs
	case c.To == "latex":
		return "\\section*{Input}\n\n" + section.LaTeX(file), nil
	}
	return "## Input\n\n" + section.Markdown(file), nil
}

func (c *exportCmd) writePackage(ctx context.Context, g *core.Grammar) error {
	switch {
	case c.Out == "" || c.Out == "-":
		return errors.New("a package needs a folder: --out DIR")
	case len(c.Solution) == 0:
		return errors.New("a package needs answers: --solution PROGRAM")
	case len(c.Points) > 0 && slices.Min(slices.Collect(maps.Values(c.Points))) < 0:
		return errors.New("--points cannot be negative")
	}
	problem, err := c.problem(ctx, g)
	if err != nil {
		return err
	}
	options := kattis.Options{Format: c.Format, Seed: c.seed(), Count: int(c.Count), MaxBytes: int64(c.MaxBytes), Jobs: c.jobs(), Replace: c.Force}
	bar := progress.Start("exporting", 0)
	options.Progress = bar.Status
	summary, err := kattis.Export(ctx, c.Out, problem, options)
	if bar.Done(); err != nil {
		return err
	}
	warn(summary.Warnings)
	if c.JSON {
		return printJSON(summary)
	}
	_, err = fmt.Printf("%s: %s, %s, %s\n", c.Out, plural.Of(summary.SampleTests, "sample"),
		plural.Of(summary.Tests, "secret test"), plural.Of(summary.Invalid, "invalid input"))
	return err
}

func (c *exportCmd) problem(ctx context.Context, g *core.Grammar) (p kattis.Problem, err error) {
	settings := c.settings(c.jobs())
	p = kattis.Problem{Grammar: g, Name: c.Name, Limits: settings.Limits, Points: c.Points}
	p.Statement.Path = c.Statement
	if c.Statement != "" {
		if p.Statement.Text, err = readStatement(c.Statement); err != nil {
			return p, err
		}
	}
	if p.Samples, err = readTexts(c.Sample); err != nil {
		return p, err
	}
	if p.Solutions, err = settings.Open(ctx, c.Solution, nil); err != nil {
		return p, err
	}
	p.Comparer, err = settings.Comparer(ctx)
	return p, err
}
