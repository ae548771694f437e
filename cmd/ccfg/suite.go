package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

type suiteCmd struct {
	Grammar string `arg:"" optional:"" help:"A .ccfg file or the paper's JSON; - is standard input. With --from, the manifest's by default."`
	Out     string `placeholder:"DIR" help:"Where the tests go. With --from, the manifest's folder by default."`
	constraintFlags
	Count    *int     `placeholder:"N" help:"Make this many tests, and as many for each subtask. By default, as many as the plan needs."`
	MaxBytes byteSize `placeholder:"SIZE" help:"The most for one input (default 256MB)."`
	Solution string   `placeholder:"PROGRAM" help:"Write this program's output beside each test, as NAME.ans."`
	From     string   `placeholder:"MANIFEST" help:"Make the tests of a manifest again, and exit with 1 if any differs."`
	HTML     string   `placeholder:"FILE" help:"Also write a page that shows the tests and what they reach."`
	Force    bool     `help:"Replace the suite that was in DIR. Files that you added or edited are kept."`
	JSON     bool     `help:"Print the result as JSON: tests, bounds_hit, bounds_missed, warnings."`
	seedFlag
	samplerFlag
	jobsFlag
	programFlags
}

func (*suiteCmd) Help() string {
	return `Plans tests from the grammar alone: the smallest and the largest, each bound and alternative, the shapes that apply, and random ones of several sizes. Each subtask gets a folder. DIR/manifest.json records how to make them again.

Examples:

    ccfg suite problem.ccfg --out tests --solution solution.cpp
    ccfg suite --from tests/manifest.json`
}

func (c *suiteCmd) Run(ctx context.Context) error {
	request := suite.Request{
		Grammar: c.Grammar, Load: new(constraintFlags).loadGrammar, Where: c.Where, Subtask: c.Subtask,
		Dir: c.Out, HTML: c.HTML, Force: c.Force,
		Solution: c.Solution, Judging: c.quietSettings(c.jobs()), Log: note,
	}
	switch {
	case c.From != "":
		return c.regenerate(ctx, request)
	case c.Grammar == "":
		return errors.New("name a grammar, or a manifest with --from")
	case c.Out == "":
		return errors.New("missing flag: --out DIR")
	case c.Count != nil && (*c.Count < 1 || *c.Count > 100_000):
		return errors.New("--count must be from 1 to 100000")
	}
	job, err := suite.Open(ctx, request)
	if err != nil {
		return err
	}
	options := suite.Options{Seed: c.seed(), Version: int(c.Sampler), MaxBytes: int64(c.MaxBytes), Jobs: c.jobs()}
	if c.Count != nil {
		options.Count = *c.Count
	}
	r, err := job.Make(ctx, options)
	if err != nil {
		return err
	}
	if r.Withheld {
		return c.print(r, fmt.Sprintf("%s still holds the earlier suite, since the new one lacks %s; another --out gets its tests\n",
			r.Dir, plural.Of(len(r.Problems), "answer")))
	}
	return c.print(r, fmt.Sprintf("%s in %s\n%s", plural.Of(len(r.Manifest.Tests), "test"), r.Dir, reachText(r.Reach)))
}

func (c *suiteCmd) regenerate(ctx context.Context, request suite.Request) error {
	if c.Seed != nil || c.Count != nil || c.MaxBytes != 0 || c.Where != nil || c.Subtask != "" || c.HTML != "" {
		return errors.New("--from takes the plan from the manifest, so it takes no --seed, --count, --max-bytes, --where, --subtask or --html")
	}
	r, err := suite.Regenerate(ctx, c.From, request)
	if err != nil {
		return err
	}
	if len(r.Problems) > 0 {
		return c.print(r, fmt.Sprintf("%s against %s\n", plural.Of(len(r.Problems), "difference"), r.From))
	}
	return c.print(r, fmt.Sprintf("%s in %s, as %s records\n", plural.Of(len(r.Manifest.Tests), "test"), r.Dir, r.From))
}

func (c *suiteCmd) print(r *suite.Result, summary string) (err error) {
	for _, p := range r.Problems {
		note(p.Test + ": " + p.Message)
	}
	warn(r.Warnings)
	if c.JSON {
		err = printJSON(struct {
			Tests int `json:"tests"`
			suite.Reach
			Problems []suite.Problem `json:"problems,omitempty"`
			Warnings []string        `json:"warnings"`
		}{len(r.Manifest.Tests), r.Reach, r.Problems, append([]string{}, r.Warnings...)})
	} else {
		_, err = io.WriteString(os.Stdout, summary)
	}
	if err == nil && len(r.Problems) > 0 {
		return &exitError{status: exitNo}
	}
	return err
}

func reachText(r suite.Reach) string {
	var text strings.Builder
	for i, target := range r.Missed {
		fmt.Fprintf(&text, "%v: missed: %s\n", r.MissedAt[i], target)
	}
	fmt.Fprintf(&text, "%d of %d bounds and alternatives are reached", len(r.Hit), len(r.Hit)+len(r.Missed))
	if len(r.Unreachable) > 0 {
		fmt.Fprintf(&text, "; no valid input was found for %d more, which --json lists", len(r.Unreachable))
	}
	return text.String() + "\n"
}
