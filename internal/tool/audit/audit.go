// Package audit asks a model whether recorded answers fit a problem's statement.
// It follows LLMProphet: the model sees the statement and the other tests, and
// never the solution, whose mistakes it would be led to repeat.
package audit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// A Verdict is what became of one test.
type Verdict string

// The verdicts. Only the first two are the model's opinion.
const (
	Plausible Verdict = "plausible"
	Suspect   Verdict = "suspect"
	Unknown   Verdict = "unknown"
	Skipped   Verdict = "skipped"
)

// A Finding is the verdict on one test, with its reason.
type Finding struct {
	Test    string
	Verdict Verdict
	Reason  string
}

// Options bound the prompts.
type Options struct {
	// MaxTestBytes is the size of the largest test to show, input and answer together.
	MaxTestBytes int64
	// Examples is the most other tests to show in one prompt.
	Examples int
	Jobs     int
}

const instructions = `You review the test data of a programming contest problem. The answers were recorded from a solution that may have bugs, so any of them may be wrong, the examples too. Judge by the statement.

Work out the answer to the test under review yourself, briefly. If the statement allows several answers, check that the recorded one is among them. End your reply with these two lines:

Reason: one sentence
Verdict: plausible or implausible`

// A record is a test as a prompt shows it.
type record struct {
	name, input, answer string
	// skip says why the test cannot be shown.
	skip string
}

// Run reports a finding for each test, in order.
func Run(ctx context.Context, model llm.Model, statement string, tests []testset.Test, o Options, report func(Finding) error) error {
	records := make([]record, len(tests))
	for i, test := range tests {
		var err error
		if records[i], err = load(test, o.MaxTestBytes); err != nil {
			return err
		}
	}
	examples := slices.DeleteFunc(slices.Clone(records), func(r record) bool { return r.skip != "" })
	slices.SortStableFunc(examples, func(a, b record) int { return len(a.input) - len(b.input) })

	review := func(ctx context.Context, r record) (Finding, error) {
		if r.skip != "" {
			return Finding{r.name, Skipped, r.skip}, nil
		}
		reply, err := model.Ask(ctx, llm.Prompt(instructions, question(statement, r, examples, o.Examples), 0))
		if errors.Is(err, llm.ErrTooLong) && o.Examples > 0 {
			reply, err = model.Ask(ctx, llm.Prompt(instructions, question(statement, r, nil, 0), 0))
		}
		switch {
		case errors.Is(err, llm.ErrTooLong):
			return Finding{r.name, Skipped, llm.ErrTooLong.Error()}, nil
		case errors.Is(err, llm.ErrNoAnswer):
			return Finding{r.name, Unknown, err.Error()}, nil
		case err != nil:
			return Finding{}, err
		}
		verdict, reason := readReply(reply)
		return Finding{r.name, verdict, llm.OneLine(reason)}, nil
	}
	return parallel.Ordered(ctx, max(o.Jobs, 1), slices.Values(records), review, func(_ record, f Finding) error { return report(f) })
}

func load(test testset.Test, maxBytes int64) (record, error) {
	if !test.HasAnswer() {
		return record{name: test.Name, skip: "no recorded answer"}, nil
	}
	var texts [2]string
	for i, path := range []string{test.InputPath, test.AnswerPath} {
		info, err := os.Stat(path)
		if err != nil {
			return record{}, err
		}
		if maxBytes -= info.Size(); maxBytes < 0 {
			return record{name: test.Name, skip: "too large for a prompt"}, nil
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return record{}, err
		}
		if texts[i], err = textfile.Decode(data); err != nil {
			return record{name: test.Name, skip: err.Error()}, nil
		}
	}
	return record{name: test.Name, input: texts[0], answer: texts[1]}, nil
}

// question leaves out examples with the input under review: they would vouch for it.
func question(statement string, reviewed record, examples []record, most int) string {
	var b strings.Builder
	show := func(title string, r record) {
		fmt.Fprintf(&b, "\n# %s\n\nInput:\n%sRecorded answer:\n%s", title, llm.Fence("", r.input), llm.Fence("", r.answer))
	}
	b.WriteString("# Statement\n\n" + llm.Fence("", statement))
	for _, example := range examples {
		if most > 0 && !slices.Equal(strings.Fields(example.input), strings.Fields(reviewed.input)) {
			show("Another test", example)
			most--
		}
	}
	show("The test under review", reviewed)
	b.WriteString("\nIs this recorded answer plausible?\n")
	return b.String()
}
