package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/tool/eval"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

type evalCmd struct {
	Truth      string      `required:"" placeholder:"FILE" help:"JSON Lines of problems: name and grammar, and for --translate description and samples."`
	Grammars   string      `xor:"source" placeholder:"FILE" help:"Measure these grammars: JSON Lines of name and grammar."`
	Tests      string      `xor:"source" placeholder:"FILE" help:"Measure these inputs: JSON Lines of name and testcase."`
	Translate  bool        `xor:"source" help:"Measure what ccfg translate makes of each description."`
	OneExample bool        `xor:"source" help:"Measure what a model writes after one worked example, as in the paper."`
	Draw       eval.Method `enum:"bounds,log" default:"bounds" placeholder:"bounds|log" help:"Draw inputs at the bounds (the default), or on a log scale as the paper does."`
	MaxBytes   byteSize    `default:"4MB" placeholder:"SIZE" help:"The most for one input (default 4MB)."`
	Details    string      `placeholder:"FILE" help:"Write a line of JSON for each problem, with the reason for each miss."`
	Force      bool        `help:"Overwrite the file of --details."`
	JSON       bool        `help:"Print the figures as JSON."`
	seedFlag   `embed:""`
	jobsFlag   `embed:""`
	engineFlags
}

func (*evalCmd) Help() string {
	return `A candidate is valid if the labelled grammar accepts all 10 of its inputs, and general if it accepts all 10 of the label's. Every failure counts as a miss.

Example:

    ccfg eval --truth labelled.jsonl --translate --seed 1`
}

func (c *evalCmd) Run(ctx context.Context) error {
	if c.Grammars == "" && c.Tests == "" && !c.Translate && !c.OneExample {
		return errors.New("say what to measure: --grammars FILE, --tests FILE, --translate or --one-example")
	}
	if err := checkOutput("--details", c.Details, c.Force, c.Truth, c.Grammars, c.Tests); err != nil {
		return err
	}
	problems, err := readRows(c.Truth, eval.GrammarField)
	if err != nil {
		return err
	}
	if c.Translate || c.OneExample {
		if err := eval.StatementField.Require(c.Truth, problems); err != nil {
			return err
		}
		if c.OneExample {
			return c.withModel(func(model llm.Model) error { return c.measure(ctx, problems, eval.Prompted(model)) })
		}
		return c.withTranslation(func(o translator.Options) error {
			return c.measure(ctx, problems, eval.Translated(o))
		})
	}
	path, field := c.Grammars, eval.GrammarField
	if c.Tests != "" {
		path, field = c.Tests, eval.TestsField
	}
	rows, err := readRows(path, field)
	if err != nil {
		return err
	}
	if n := eval.Unanswered(problems, rows); n > 0 {
		fmt.Fprintf(os.Stderr, "warning: %s has no row for %d of the %d problems, which count as misses\n",
			path, n, len(problems))
	}
	return c.measure(ctx, problems, eval.Recorded(rows, field))
}

func (c *evalCmd) measure(ctx context.Context, problems []eval.Row, source eval.CandidateSource) error {
	base := recipe.Recipe{Seed: c.seed(), MaxBytes: int64(c.MaxBytes)}
	options := eval.Options{Method: c.Draw, Base: base, Jobs: c.jobs()}
	var outcomes []eval.Outcome
	var details bytes.Buffer
	bar := progress.Start("measuring", len(problems))
	err := eval.Run(ctx, problems, source, options, func(o eval.Outcome) error {
		bar.Add(1)
		outcomes = append(outcomes, o)
		return writeJSON(&details, o)
	})
	bar.Done()
	if err != nil {
		return err
	}
	if err := c.print(eval.Summarize(outcomes)); err != nil || c.Details == "" {
		return err
	}
	return atomicfile.WriteBytes(c.Details, details.Bytes(), c.Force)
}

// readRows reads JSON Lines, of which some row must have the field that is needed.
func readRows(path string, field eval.Field) ([]eval.Row, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	rows, err := eval.ParseRows(path, text)
	if err != nil {
		return nil, err
	}
	return rows, field.Require(path, rows)
}

func (c *evalCmd) print(s eval.Summary) error {
	if c.Tests != "" { // they have no grammar to compare, or to accept anything
		if c.JSON {
			return printJSON(map[string]any{"problems": s.Problems, "exact_match": nil, "validity": s.Validity, "generality": nil, "validity_by_test": s.ValidityByTest})
		}
		_, err := fmt.Printf("problems     %d\nvalidity     %5.1f%%  (%.1f%% by test)\n", s.Problems, s.Validity, s.ValidityByTest)
		return err
	}
	if c.JSON {
		return printJSON(s)
	}
	_, err := fmt.Printf(`problems     %d
exact match  %5.1f%%  (rules %.1f%%, constraints %.1f%%)
validity     %5.1f%%  (%.1f%% by test)
generality   %5.1f%%  (%.1f%% by test)
stricter     %d missed generality only by a guarantee that the label lacks
`, s.Problems, s.ExactMatch, s.ExactRules, s.ExactConstraints,
		s.Validity, s.ValidityByTest, s.Generality, s.GeneralityByTest, s.Stricter)
	return err
}
