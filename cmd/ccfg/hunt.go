package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/hunt"
	"github.com/ccfg-lang/ccfg-go/internal/tool/stress"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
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
	source, err := c.source()
	if err != nil {
		return err
	}
	parsed := statement.Parse(text)
	samples, known, err := c.known(parsed)
	if err != nil {
		return err
	}
	// Whatever can be refused is refused before the model is paid.
	client, err := c.llmClient()
	if err != nil {
		return err
	}
	defer reportUsage(client)
	builder := c.builder()
	if builder.Confine, err = c.confine(); err != nil {
		return err
	}
	s := session{findingFlags: c.findingFlags}
	if s.tester, err = new(oracleFlags).tester(ctx, c.Program, &c.programFlags, c.jobs()); err != nil {
		return err
	}
	if err := c.chooseFolder(); err != nil {
		return err
	}
	s.destination.dir = c.Out

	if s.grammar, err = c.keepGrammar(ctx, text, samples, client); err != nil {
		return err
	}
	if s.tester.Peers, err = c.keepVariants(ctx, &s, client, builder, parsed.Text, source); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "the grammar and the variants are in", c.Out)
	s.tester.Oracle = stress.Diversity
	s.replay = func() []string {
		peers := oracleFlags{Oracle: new(stress.Diversity), Confine: !c.Unconfined}
		for _, variant := range s.tester.Peers {
			peers.Variant = append(peers.Variant, variant.Name)
		}
		return slices.Concat([]string{filepath.Join(c.Out, keptGrammar), c.Program}, c.constraintFlags.args(), peers.args(), c.programFlags.args())
	}
	return s.search(ctx, &c.searchFlags, known)
}

func (c *huntCmd) source() (runner.SourceFile, error) {
	language, isSource := runner.LanguageOf(c.Program)
	if !isSource {
		return runner.SourceFile{}, fmt.Errorf("%s: the model needs the solution's source, in C, C++, Python, Go, Java or Rust", c.Program)
	}
	text, err := readText(c.Program)
	return runner.SourceFile{Name: c.Program, Text: []byte(text), Language: language}, err
}

// known returns the inputs given by --sample, and all the tests that a variant must pass.
func (c *huntCmd) known(parsed *statement.Statement) (samples []string, known []stress.Known, err error) {
	for _, path := range c.Sample {
		text, err := readText(path)
		if err != nil {
			return nil, nil, err
		}
		sample := stress.Known{Name: path, Input: []byte(text)}
		if test := testset.At(path); test.HasAnswer() {
			if sample.Answer, err = test.Answer(); err != nil {
				return nil, nil, err
			}
			sample.HasAnswer = true
		}
		samples, known = append(samples, text), append(known, sample)
	}
	for i, example := range parsed.Examples {
		if example.Output != "" {
			name := fmt.Sprintf("example %d of %s", i+1, c.Statement)
			known = append(known, stress.Known{Name: name, Input: []byte(example.Input), Answer: []byte(example.Output), HasAnswer: true})
		}
	}
	tests, err := loadKnown(c.Tests)
	return samples, append(known, tests...), err
}

// chooseFolder sets c.Out to a folder that holds nothing, unless forced.
func (c *huntCmd) chooseFolder() error {
	if c.Out == "" {
		name := "hunt-" + strings.TrimSuffix(filepath.Base(c.Program), filepath.Ext(c.Program))
		c.Out = name
		for n := 2; errors.Is(atomicfile.Vacant(c.Out), fs.ErrExist); n++ {
			c.Out = fmt.Sprintf("%s-%d", name, n)
		}
	}
	entries, err := os.ReadDir(c.Out)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case len(entries) > 0 && !c.Force:
		return fmt.Errorf("%s is not empty; pass --force to write into it", c.Out)
	}
	return err
}

func (c *huntCmd) keep(name, text string) error {
	if err := os.MkdirAll(c.Out, 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(c.Out, name), []byte(text), c.Force)
}

const keptGrammar = "problem.ccfg"

func (c *huntCmd) keepGrammar(ctx context.Context, text string, samples []string, model llm.Model) (*core.Grammar, error) {
	if c.Grammar != "" {
		g, err := readGrammar(c.Grammar)
		if err != nil {
			return nil, err
		}
		if err := c.keep(keptGrammar, g.String()); err != nil {
			return nil, err
		}
		return c.constrain(g)
	}
	result, err := c.translate(ctx, text, samples, model)
	if errors.Is(err, translator.ErrNoTranslation) {
		return nil, &exitError{exitUndecided, fmt.Errorf("%s: %w\nwrite the grammar yourself, and pass it with --grammar", c.Statement, err)}
	} else if err != nil {
		return nil, err
	}
	for _, sentence := range result.Unparsed {
		fmt.Fprintf(os.Stderr, "warning: the grammar leaves out %q, so check that a finding obeys it\n", sentence)
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	if err := c.keep(keptGrammar, result.Source); err != nil {
		return nil, err
	}
	return c.constrain(result.Grammar)
}

// translate spares the model a statement that the rules understand in full.
func (c *huntCmd) translate(ctx context.Context, text string, samples []string, model llm.Model) (*translator.Result, error) {
	if c.Engine == translator.Auto {
		result, err := translator.Translate(ctx, text, translator.Options{Engine: translator.Rules, Samples: samples})
		if err == nil && len(result.Unparsed) == 0 {
			return result, nil
		}
	}
	return translator.Translate(ctx, text, translator.Options{
		Engine: c.Engine, Samples: samples, Model: model, Candidates: int(c.Candidates), Rounds: int(c.Rounds),
	})
}

func (c *huntCmd) keepVariants(ctx context.Context, s *session, model llm.Model, builder *runner.Builder, statement string, source runner.SourceFile) ([]*runner.Program, error) {
	// One question at a time, since a local server would only queue the others.
	variants, err := hunt.Ask(ctx, model, statement, source, int(c.Variants), 1)
	for _, v := range variants {
		if v.Text != "" {
			err = errors.Join(err, c.keep(v.File, v.Text))
		}
	}
	if err != nil {
		return nil, err
	}
	programs, err := hunt.Build(ctx, builder, variants, c.Out, c.jobs())
	for _, v := range variants {
		if v.Dropped != "" {
			s.noteDropped(stress.Dropped{Name: filepath.Join(c.Out, v.File), Reason: v.Dropped})
		}
	}
	return programs, err
}
