package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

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
	Out      string `short:"o" placeholder:"PATH" help:"The file to write in place of standard output, or the package's folder; with ccfg.yaml, build/NAME by default."`
	Force    bool   `help:"Overwrite the file, or export a package again. That keeps its settings where no flag is given, and your own files."`
	Protocol string `enum:"testlib,kattis" default:"testlib" placeholder:"testlib|kattis" help:"The protocol that the C++ validator speaks by default."`

	Format       kattis.Format  `group:"Packages" enum:"legacy,2025-09" default:"legacy" placeholder:"legacy|2025-09" help:"legacy (the default) for Kattis and DOMjudge, 2025-09 for BAPCtools."`
	Solution     []string       `group:"Packages" sep:"none" placeholder:"PROGRAM" help:"An accepted solution. The first gives the answers, and any others must agree."`
	Wrong        []string       `group:"Packages" sep:"none" placeholder:"PROGRAM" help:"A wrong, slow or partial solution. It is judged, and filed under its verdict. May be repeated."`
	Statement    string         `group:"Packages" placeholder:"FILE" help:"The statement, in Markdown or LaTeX. Its examples become samples."`
	InputSection string         `group:"Packages" enum:"grammar,own" default:"grammar" placeholder:"grammar|own" help:"grammar (the default) puts its format and constraints in place of the statement's bounds; own leaves the statement as it is."`
	Sample       []string       `group:"Packages" sep:"none" placeholder:"FILE" help:"A further sample input. May be repeated."`
	Name         string         `group:"Packages" placeholder:"TITLE" help:"The problem's name; by default the statement's title."`
	Points       map[string]int `group:"Packages" mapsep:"," placeholder:"GROUP=N,..." help:"Points for each subtask and for the group 'full'. Without them, pass or fail."`
	Count        uint16         `group:"Packages" placeholder:"N" help:"Tests in each group. By default, up to 99."`
	MaxBytes     byteSize       `group:"Packages" placeholder:"SIZE" help:"The most for one input (default 256MB)."`
	Fresh        bool           `group:"Packages" help:"With --force, take no settings from the package that is there."`
	JSON         bool           `group:"Packages" help:"Print what was written as JSON."`
	seedFlag     `group:"Packages"`
	jobsFlag     `group:"Packages"`
	programFlags

	problemSource
	given map[string]bool // the flags on the command line
}

// AfterApply is kong's hook. A flag that is given overrides the package's setting, even with its default value.
func (c *exportCmd) AfterApply(parsed *kong.Context) error {
	c.given = map[string]bool{}
	for _, step := range parsed.Path {
		if step.Flag != nil {
			c.given[step.Flag.Name] = true
		}
	}
	return nil
}

func (*exportCmd) Help() string {
	return `Nothing that is exported needs ccfg to be installed.

Examples:

    ccfg export problem.ccfg --to cpp --out validator.cpp
    ccfg export problem.ccfg --to latex
    ccfg export --to kattis
    ccfg export problem.ccfg --to kattis --out stalls --statement statement.md --solution right.cpp`
}

func (c *exportCmd) Run(ctx context.Context) error {
	if c.To == "kattis" {
		return c.writePackage(ctx)
	}
	g, err := c.grammar()
	if err != nil {
		return err
	}
	if len(c.Solution)+len(c.Wrong)+len(c.Sample)+len(c.Points) > 0 || c.Statement != "" || c.JSON || c.Fresh {
		return errors.New("--solution, --wrong, --statement, --sample, --points, --fresh and --json are for --to kattis")
	}
	if err := checkOutput("--out", c.Out, c.Force, c.Grammar); err != nil {
		return err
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

func (c *exportCmd) writePackage(ctx context.Context) error {
	if c.file != nil {
		if err := c.checkProblemFile(); err != nil {
			return err
		}
	}
	switch {
	case c.Out == "" || c.Out == "-":
		return errors.New("a package needs a folder: --out DIR")
	case len(c.Solution) == 0:
		return errors.New("a package needs answers: --solution PROGRAM")
	case len(c.Points) > 0 && slices.Min(slices.Collect(maps.Values(c.Points))) < 0:
		return errors.New("--points cannot be negative")
	}
	problem, err := c.problem()
	if err != nil {
		return err
	}
	options, err := c.options(&problem)
	if err != nil {
		return err
	}
	if c.file != nil {
		remove, err := c.takeBuild(ctx, &problem, options)
		defer remove()
		if err != nil {
			return err
		}
	}
	bar := progress.Start("exporting", 0)
	options.Progress = bar.Status
	summary, err := kattis.Export(ctx, c.Out, problem, options)
	if bar.Done(); err != nil {
		return err
	}
	if c.file != nil {
		summary.Warnings = append(summary.Warnings, c.otherVerdicts(summary.Results)...)
	}
	warn(summary.Warnings)
	if c.JSON {
		return printJSON(summary)
	}
	_, err = fmt.Print(c.summaryText(summary))
	return err
}

func (c *exportCmd) summaryText(s kattis.Summary) string {
	text := fmt.Sprintf("%s: %s, %s, %s\n", c.Out, plural.Of(s.SampleTests, "sample"),
		plural.Of(s.Tests, "secret test"), plural.Of(s.Invalid, "invalid input"))
	for _, r := range s.Results {
		text += r.File + ": "
		if r.Points != nil {
			text += plural.Of(*r.Points, "point") + ", "
		}
		if r.Test == "" {
			text += "accepted\n"
		} else {
			text += fmt.Sprintf("%v on %s\n", r.Verdict, r.Test)
		}
	}
	return text
}

// options also completes the problem from the package that is replaced.
func (c *exportCmd) options(p *kattis.Problem) (o kattis.Options, err error) {
	o = kattis.Options{Format: c.Format, Count: int(c.Count), MaxBytes: int64(c.MaxBytes), Replace: c.Force}
	var earlier kattis.Inheritance
	if c.Force && !c.Fresh {
		// What a problem file leaves out has its default, but the file says nothing of the format.
		given := func(flag string) bool { return c.given[flag] || c.file != nil && flag != "format" && flag != "name" }
		if earlier, err = kattis.Inherit(c.Out, p, &o, given); err != nil {
			return o, err
		}
	}
	if len(earlier.Kept) > 0 {
		note(fmt.Sprintf("kept from %s, unless you pass --fresh: %s", c.Out, strings.Join(earlier.Kept, ", ")))
	}
	if !earlier.HasSeed {
		o.Seed = c.seed()
	}
	return o, nil
}

func (c *exportCmd) problem() (p kattis.Problem, err error) {
	p = kattis.Problem{
		Subtask: c.Subtask, Where: c.Where, Name: c.Name, Solutions: c.Solution, Wrong: c.Wrong,
		Judging: c.quietSettings(c.jobs()), Points: c.Points, OwnInput: c.InputSection == "own",
	}
	if p.Grammar, err = new(constraintFlags).loadGrammar(c.Grammar); err != nil {
		return p, err
	}
	p.Statement.Path = c.Statement
	if c.Statement != "" {
		if p.Statement.Text, err = readStatement(c.Statement); err != nil {
			return p, err
		}
	}
	p.Samples, err = readTexts(c.Sample)
	return p, err
}
