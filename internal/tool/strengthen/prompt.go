package strengthen

import (
	"context"
	"fmt"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

const instructions = `You design test inputs for a contest program that reads standard input.
A mutant is the program with one small change. An input kills a mutant if the mutant then prints something else than the program, crashes, or hangs.
The mutants that you are shown survive every test so far. Work out what an input needs in order to reach the change and to let it affect the output. Skip a mutant that cannot differ on any valid input.

Answer with up to ten code blocks, of two kinds.
A block marked "input" is one whole input, exactly as the program reads it. It must obey the grammar.
A block marked "where" holds constraints, one a line, in the notation and with the variables of the grammar, such as "n = 100000" or "a_i >= 999999000". Random inputs that obey them are then generated. Use this for large inputs.
Do not give expected outputs.`

// The limits keep a prompt within a small model's context.
const (
	maxTargets    = 20
	exampleBytes  = 300
	feedbackBytes = 200
)

func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…\n"
}

func (j *Job) question(ctx context.Context, t topic, targets []mutant.Mutant, feedback []string) string {
	var q strings.Builder
	q.WriteString("The grammar of valid inputs:\n" + llm.Fence("", j.Grammar.String()))
	// The example is drawn, since the user's own tests must not leave the machine.
	if example, err := j.plan(j.Grammar, exampleBytes)(ctx, 0); err == nil {
		q.WriteString("\nA valid input:\n" + llm.Fence("input", string(example.Input)))
	}
	var numbered strings.Builder
	for i, line := range strings.Split(strings.TrimRight(j.Subject.Text, "\n"), "\n") {
		fmt.Fprintf(&numbered, "%d: %s\n", i+1, line)
	}
	q.WriteString("\nThe program:\n" + llm.Fence(j.Subject.LanguageName(), numbered.String()))
	if t.source != "" {
		q.WriteString("\nThink only about this function. What must the input be, for it to be called in the way that each mutant needs?\n" +
			llm.Fence(j.Subject.LanguageName(), t.source))
	} else if coverage, err := j.Subject.Coverage(ctx, j.Result.Tests); err == nil && len(coverage.Missed) > 0 {
		fmt.Fprintf(&q, "\nNo test runs the lines %v.\n", coverage.Missed)
	}
	var diffs strings.Builder
	for _, m := range mutant.Spread(targets, maxTargets) {
		c := j.Subject.Change(m).Shortened()
		fmt.Fprintf(&diffs, "@@ line %d, %s\n- %s\n+ %s\n", m.Line, m.Operator, c.Before(), c.After())
	}
	q.WriteString("\nThe surviving mutants:\n" + llm.Fence("diff", diffs.String()))
	if len(feedback) > 0 {
		q.WriteString("\nWhat came of your last answer:\n" + strings.Join(feedback, ""))
	}
	q.WriteString("\nGive \"input\" or \"where\" blocks that kill the surviving mutants.\n")
	return q.String()
}
