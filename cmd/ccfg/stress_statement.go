package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

// isStatement reports whether a first argument is a statement. A file that compiles is a grammar, whatever its name.
func isStatement(path string) bool {
	if !slices.Contains([]string{".txt", ".md", ".tex", ".html", ".htm"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	_, err := core.Load(path)
	return err != nil
}

// fromStatement translates the first argument, and shows the grammar and its doubts on standard error.
func (c *stressCmd) fromStatement(ctx context.Context) (*core.Grammar, error) {
	text, err := readStatement(c.Grammar)
	if err != nil {
		return nil, err
	}
	var result *translator.Result
	err = c.withTranslation(func(o translator.Options) (err error) {
		result, err = translateStatement(ctx, text, o)
		return err
	})
	if result == nil {
		return nil, err
	}
	fmt.Fprintf(os.Stderr, "The input, as %s describes it:\n\n", c.Grammar)
	for line := range strings.Lines(result.Source) {
		if !strings.HasPrefix(line, "//") || err != nil {
			notePrintable(strings.TrimRight("    "+line, " \n"))
		}
	}
	fmt.Fprintln(os.Stderr)
	toEdit := shellLine([]string{"ccfg", "translate", c.Grammar, "--out", "problem.ccfg"})
	if err != nil {
		return nil, fmt.Errorf("%w\nsave the draft with %s, finish it, and give that in place of the statement", err, toEdit)
	}
	if warnOfDoubts(result); len(result.Unparsed)+len(result.Warnings) > 0 {
		fmt.Fprintln(os.Stderr, "Check that a failing input obeys the statement. To edit the grammar:", toEdit)
	}
	c.statement = text
	c.judgeAsStated(statement.Parse(text))
	return result.Grammar.Constrain(c.Subtask, c.Where)
}

// judgeAsStated takes the tolerance from a statement, and says where comparing outputs is not enough.
func (c *stressCmd) judgeAsStated(st *statement.Statement) {
	if c.Checker != "" || len(c.Ref)+len(c.Variant) == 0 {
		return
	}
	if sentence := st.SeveralAnswers(); sentence != "" {
		const text = "the statement allows several answers (%q), and there is no --checker: " +
			"an output that differs may be right too"
		warn([]string{fmt.Sprintf(text, sentence)})
	}
	if stated := st.Tolerance(); stated > 0 && !c.toleranceGiven {
		c.Tolerance = tolerance(stated)
		fmt.Fprintf(os.Stderr, "Numbers are compared with the statement's tolerance, %g.\n", stated)
	}
}

// args repeats the flags that choose a model, whose replies are cached.
func (f *engineFlags) args() []string {
	return slices.Concat(flagArgs("engine", f.Engine), flagArgs("candidates", f.Candidates), flagArgs("rounds", f.Rounds),
		flagArgs("llm-url", f.LLMURL), flagArgs("llm-command", f.LLMCommand), flagArgs("llm-model", f.LLMModel))
}
