package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

type suiteCmd struct {
	Grammar string `arg:"" optional:"" help:"A .ccfg file or the paper's JSON; - is standard input. With --from, the manifest's by default."`
	Out     string `placeholder:"DIR" help:"Where the tests go. With --from, the manifest's folder by default."`
	constraintFlags
	Count     *int     `placeholder:"N" help:"Make this many tests, and as many for each subtask. By default, up to 99."`
	MaxBytes  byteSize `placeholder:"SIZE" help:"The most for one input (default 256MB)."`
	Solution  string   `placeholder:"PROGRAM" help:"Choose tests by what this program does on them, and write its output beside each, as NAME.ans."`
	Wrong     []string `sep:"none" placeholder:"PROGRAM" help:"A wrong or slow solution that the tests must catch. May be repeated."`
	Sample    []string `sep:"none" placeholder:"FILE" help:"A sample input, which becomes a test and a start for the search. May be repeated."`
	Statement string   `placeholder:"FILE" help:"The statement, for its examples and the words that it quotes."`
	Time      duration `placeholder:"DURATION" help:"Plan for at most this long, and write what there is."`
	From      string   `placeholder:"MANIFEST" help:"Make the tests of a manifest again, and exit with 1 if any differs."`
	HTML      string   `placeholder:"FILE" help:"Also write a page that shows the tests and what they reach."`
	Force     bool     `help:"Replace the suite that was in DIR. Files that you added or edited are kept."`
	JSON      bool     `help:"Print the result as JSON: tests, answers, uncaught, bounds_hit, bounds_missed, bounds_unreachable, warnings."`
	aimFlags
	seedFlag
	samplerFlag
	jobsFlag
	programFlags
}

func (*suiteCmd) Help() string {
	return `Plans the smallest and the largest test, each bound and alternative, the classic worst cases, and many small tests. With a solution, those are chosen from thousands by what it does on them, and each class of answer gets small and large tests. Each subtask gets a folder. DIR/manifest.json records how to make them again.

Examples:

    ccfg suite problem.ccfg --out tests --solution solution.cpp
    ccfg suite problem.ccfg --out tests --solution solution.cpp --statement statement.md --wrong greedy.cpp
    ccfg suite --from tests/manifest.json`
}

func (c *suiteCmd) Run(ctx context.Context) error {
	request := suite.Request{
		Grammar: c.Grammar, Load: new(constraintFlags).loadGrammar, Where: c.Where, Subtask: c.Subtask,
		Dir: c.Out, HTML: c.HTML, Force: c.Force,
		Solution: c.Solution, Wrong: c.Wrong, Judging: c.quietSettings(c.jobs()), Log: note,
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
	case c.Wrong != nil && c.Solution == "":
		return errors.New("--wrong needs --solution, for the right answers")
	}
	inputs := slices.Concat([]string{c.Grammar, c.Solution, c.Statement, c.Checker}, c.Wrong, c.Sample)
	if err := checkOutput("--html", c.HTML, true, inputs...); err != nil {
		return err
	}
	options, err := c.options()
	if err != nil {
		return err
	}
	job, err := suite.Open(ctx, request)
	if err != nil {
		return err
	}
	options.Seed = c.seed()
	r, err := job.Make(ctx, options)
	if err != nil {
		return err
	}
	if r.Withheld {
		return c.print(r, fmt.Sprintf("%s still holds the earlier suite, since the new one lacks %s; another --out gets its tests\n",
			r.Dir, plural.Of(len(r.Problems), "answer")))
	}
	summary := fmt.Sprintf("%s in %s\n%s%s", plural.Of(len(r.Manifest.Tests), "test"), r.Dir, reachText(r.Reach), answersText(r.Answers))
	if c.Wrong != nil {
		summary += fmt.Sprintf("%d of %s caught\n", len(c.Wrong)-len(r.Uncaught), plural.Of(len(c.Wrong), "wrong solution"))
	}
	return c.print(r, summary)
}

func (c *suiteCmd) options() (o suite.Options, err error) {
	o = suite.Options{Version: int(c.Sampler), MaxBytes: int64(c.MaxBytes), Jobs: c.jobs(), Time: time.Duration(c.Time)}
	if o.Aim, o.Draws = c.Aim, c.Draw; c.Count != nil {
		o.Count = *c.Count
	}
	if o.Statement.Path = c.Statement; c.Statement != "" {
		if o.Statement.Text, err = readStatement(c.Statement); err != nil {
			return o, err
		}
	}
	o.Samples, err = readTexts(c.Sample)
	return o, err
}

// answersText has the commonest classes, with the number of tests of each.
func answersText(kinds map[string]int) string {
	const shown = 8
	var parts []string
	for _, tally := range suite.Tallies(kinds) {
		parts = append(parts, fmt.Sprintf("%s (%d)", tally.Kind, tally.Tests))
	}
	if len(parts) > shown {
		parts = append(parts[:shown], fmt.Sprint("and ", len(parts)-shown, " more"))
	}
	if parts == nil {
		return ""
	}
	return "Answers: " + strings.Join(parts, ", ") + "\n"
}

func (c *suiteCmd) regenerate(ctx context.Context, request suite.Request) error {
	if c.Seed != nil || c.Count != nil || c.MaxBytes != 0 || c.Where != nil || c.Subtask != "" || c.HTML != "" {
		return errors.New("--from takes the plan from the manifest, so it takes no --seed, --count, --max-bytes, --where, --subtask or --html")
	}
	if c.Wrong != nil || c.Sample != nil || c.Statement != "" || c.Time != 0 || c.Sampler != 0 || c.Aim != "" || c.Draw != nil {
		return errors.New("--from does not search, so it takes no --wrong, --sample, --statement, --time, --sampler, --aim or --draw")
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
		answers := map[string]int{}
		maps.Copy(answers, r.Answers)
		err = printJSON(struct {
			Tests int `json:"tests"`
			suite.Reach
			Answers  map[string]int  `json:"answers"`
			Uncaught []string        `json:"uncaught,omitempty"`
			Problems []suite.Problem `json:"problems,omitempty"`
			Warnings []string        `json:"warnings"`
		}{len(r.Manifest.Tests), r.Reach, answers, r.Uncaught, r.Problems, append([]string{}, r.Warnings...)})
	} else {
		_, err = io.WriteString(os.Stdout, summary)
	}
	if err == nil && slices.ContainsFunc(r.Problems, func(p suite.Problem) bool { return p.CheckerFailed }) {
		return errors.New("the checker must give a verdict on every valid input")
	} else if err == nil && len(r.Problems) > 0 {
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
