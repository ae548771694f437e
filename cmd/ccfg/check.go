package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/tool/explain"
)

type checkCmd struct {
	Grammars []string `arg:"" name:"grammar" help:"Files in .ccfg or the paper's JSON; - is standard input."`
	constraintFlags
	Explain bool `help:"Print each constraint as understood, and the ranges that follow from them."`
	Listing bool `xor:"format" help:"Print the compiled program: the layout, and where each constraint is decided."`
	JSON    bool `xor:"format" name:"json" help:"Print a line of JSON for each file."`
}

func (*checkCmd) Help() string {
	return `Exits 2 if a grammar has an error, or if its constraints are proved to leave no
valid input. Every subtask is checked. Warnings do not change the exit status.

Examples:

    ccfg check problem.ccfg
    ccfg check --explain --subtask small problem.ccfg`
}

type checkResult struct {
	File        string               `json:"file"`
	OK          bool                 `json:"ok"`
	Diagnostics diag.List            `json:"diagnostics"`
	Explanation *explain.Explanation `json:"explanation,omitempty"`
}

func (c *checkCmd) Run(ctx context.Context) error { return reportEach(ctx, c.Grammars, c.check) }

func (c *checkCmd) check(path string) error {
	result := checkResult{File: displayName(path), Diagnostics: diag.List{}}
	g, err := c.compileGrammar(path)
	if list, positioned := errors.AsType[diag.List](err); positioned {
		result.Diagnostics = list
	} else if err == nil {
		result.Diagnostics = append(result.Diagnostics, explain.Diagnose(g)...)
	} else if c.JSON {
		result.Diagnostics.Errorf(diag.Pos{File: result.File}, "", "%v", err)
	} else {
		return err
	}
	result.OK = !result.Diagnostics.HasErrors()
	if g != nil && c.Explain {
		result.Explanation = explain.Of(g)
	}
	if c.JSON {
		err = printJSON(result)
	} else {
		err = c.print(g, result)
	}
	if err == nil && !result.OK {
		return &exitError{status: exitCannotRun}
	}
	return err
}

func (c *checkCmd) print(g *core.Grammar, result checkResult) error {
	for _, d := range result.Diagnostics {
		fmt.Fprintln(os.Stderr, d)
	}
	text := ""
	if result.OK {
		text = result.File + ": ok\n"
	}
	if result.Explanation != nil {
		text += result.Explanation.String()
	}
	if g != nil && c.Listing {
		text += "\n" + g.Program().Listing()
	}
	_, err := os.Stdout.WriteString(text)
	return err
}
