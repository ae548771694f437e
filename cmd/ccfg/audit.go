package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/audit"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

type auditCmd struct {
	Statement    string   `arg:"" help:"The problem's statement: text, Markdown, LaTeX or HTML."`
	Tests        string   `required:"" placeholder:"DIR" help:"The tests, with their recorded answers."`
	MaxTestBytes byteSize `default:"1KB" placeholder:"SIZE" help:"Skip a test whose input and answer together are larger (default 1KB)."`
	Examples     uint8    `default:"8" placeholder:"N" help:"How many of the other tests each prompt shows (default 8)."`
	Jobs         jobCount `short:"j" default:"1" placeholder:"N" help:"How many questions to ask at once (default 1)."`
	JSON         bool     `help:"Print a line of JSON for each test."`
	llmFlags     `embed:""`
}

func (*auditCmd) Help() string {
	return `The model sees the statement and the small tests, never a solution. Exits 1 if an answer is suspect, and 3 if a reply was unreadable or no test could be shown.

Example:

    ccfg audit statement.md --tests tests --llm-url http://localhost:8080`
}

func (c *auditCmd) Run(ctx context.Context) error {
	text, err := readStatement(c.Statement)
	if err != nil {
		return err
	}
	tests, err := testset.Load(c.Tests)
	if err != nil {
		return err
	}
	return c.withModel(func(model llm.Model) error { return c.audit(ctx, model, text, tests) })
}

func (c *auditCmd) audit(ctx context.Context, model llm.Model, text string, tests []testset.Test) error {
	counts := map[audit.Verdict]int{}
	options := audit.Options{MaxTestBytes: int64(c.MaxTestBytes), Examples: int(c.Examples), Jobs: int(c.Jobs)}
	var bar *progress.Bar
	if !progress.Styled(os.Stdout) { // on a terminal the findings show the progress
		bar = progress.Start("auditing", len(tests))
	}
	err := audit.Run(ctx, model, statement.Parse(text).Text, tests, options, func(f audit.Finding) error {
		counts[f.Verdict]++
		bar.Add(1)
		return c.print(f)
	})
	bar.Done()
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%d plausible, %d suspect, %d unknown, %d skipped\n",
		counts[audit.Plausible], counts[audit.Suspect], counts[audit.Unknown], counts[audit.Skipped])
	switch {
	case counts[audit.Suspect] > 0:
		return &exitError{exitNo, nil}
	case counts[audit.Unknown] > 0:
		return &exitError{exitUndecided, nil}
	case counts[audit.Plausible] == 0:
		return &exitError{exitUndecided, errors.New("no test could be shown to the model")}
	}
	return nil
}

func (c *auditCmd) print(f audit.Finding) error {
	if !c.JSON {
		_, err := fmt.Printf("%s: %s: %s\n", f.Test, f.Verdict, f.Reason)
		return err
	}
	var plausible *bool
	if f.Verdict == audit.Plausible || f.Verdict == audit.Suspect {
		plausible = new(f.Verdict == audit.Plausible)
	}
	return printJSON(struct {
		Test      string        `json:"test"`
		Plausible *bool         `json:"plausible"`
		Verdict   audit.Verdict `json:"verdict"`
		Reason    string        `json:"reason"`
	}{f.Test, plausible, f.Verdict, f.Reason})
}
