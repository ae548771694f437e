package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/hunt"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

type huntCmd struct {
	Statement string   `arg:"" help:"The problem's statement: text, Markdown, LaTeX or HTML."`
	Program   string   `arg:"" help:"The source file of the solution."`
	Grammar   string   `placeholder:"FILE" help:"Use this grammar, and do not translate the statement."`
	Sample    []string `placeholder:"FILE" sep:"none" help:"A sample input, with its answer in NAME.ans or NAME.out if there is one. May be repeated."`
	Tests     string   `placeholder:"DIR" help:"Known tests. Variants that fail them or the samples are dropped."`
	Variants  jobCount `short:"k" default:"10" placeholder:"K" help:"How many variants to ask for (default 10)."`
	Out       string   `short:"o" placeholder:"DIR" help:"Where to keep the grammar, the variants and the failing input (default hunt-PROGRAM)."`
	Force     bool     `help:"Write into the folder given by --out even if it holds files."`
	constraintFlags
	findingFlags
	searchFlags
	programFlags
	engineFlags
	confineFlag
}

func (*huntCmd) Help() string {
	return `A model writes repaired variants of the solution, and stress looks for an input on which they disagree with it. Such a finding is suspected: check it yourself. Exits 1 if there is one, and 3 if there is no grammar or no usable variant.

Example:

    ccfg hunt statement.md sol.py --sample sample.in --llm-url http://localhost:8080`
}

func (c *huntCmd) Run(ctx context.Context) error {
	text, err := readStatement(c.Statement)
	if err != nil {
		return err
	}
	o := hunt.Options{
		Statement: textfile.File{Path: c.Statement, Text: text}, Where: c.Where, Subtask: c.Subtask,
		Variants: int(c.Variants), Judging: c.settings(c.jobs()), ShrinkTime: c.shrinkTime(),
		Dir: c.Out, Force: c.Force, Log: notePrintable,
	}
	if o.Program, err = c.source(); err != nil {
		return err
	}
	if o.Samples, err = readTexts(c.Sample); err != nil {
		return err
	}
	known, err := hunt.KnownTests(o.Statement, o.Samples, c.Tests)
	if err != nil {
		return err
	}
	return c.withModel(func(model llm.Model) error {
		o.Translation = c.translation(model)
		return c.hunt(ctx, o, known)
	})
}

func (c *huntCmd) hunt(ctx context.Context, o hunt.Options, known []stress.Known) (err error) {
	if o.Confine, err = c.confine(); err != nil {
		return err
	}
	if c.Grammar != "" {
		if o.Grammar, err = readGrammar(c.Grammar); err != nil {
			return err
		}
	}
	s, err := hunt.Prepare(ctx, o)
	if err != nil {
		return undecidedIf(err, translator.ErrNoTranslation)
	}
	note("the grammar and the variants are in " + s.Destination.Dir)
	return c.search(ctx, s, known, &c.findingFlags, func() []string { return c.replay(s) })
}

// replay names the variants that the known tests have left.
func (c *huntCmd) replay(s *stress.Session) []string {
	peers := oracleFlags{Oracle: new(stress.Diversity), Confine: !c.Unconfined}
	for _, variant := range s.Tester.Peers {
		peers.Variant = append(peers.Variant, variant.Name)
	}
	grammar := filepath.Join(s.Destination.Dir, hunt.GrammarFile)
	return slices.Concat([]string{grammar, c.Program}, c.constraintFlags.args(), peers.args(), c.programFlags.args())
}

func (c *huntCmd) source() (runner.SourceFile, error) {
	language, isSource := runner.LanguageOf(c.Program)
	if !isSource {
		return runner.SourceFile{}, fmt.Errorf("%s: the model needs the solution's source, in C, C++, Python, Go, Java or Rust", c.Program)
	}
	text, err := readText(c.Program)
	return runner.SourceFile{Name: c.Program, Text: []byte(text), Language: language}, err
}
