package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
)

type shrinkCmd struct {
	grammarArg
	File    string `arg:"" help:"A valid input on which the program fails; - is standard input."`
	Program string `arg:"" help:"The program that fails: a source file, an executable or a quoted command."`
	oracleFlags
	Out   string `short:"o" placeholder:"FILE" help:"Where to save the smaller input (default failure-HASH.in)."`
	Force bool   `help:"Overwrite the file given by --out."`
	sanitizeFlag
	findingFlags
	jobsFlag
	seedFlag `hidden:""` // shrinking draws nothing, but scripts pass one set of flags to stress and shrink
	programFlags
}

func (*shrinkCmd) Help() string {
	return `The smaller input is valid and gets the same verdict. A crash or a passed limit needs no --ref. Exits 1 if the program fails on the file, and 0 if it does not.

Example:

    ccfg shrink problem.ccfg test-17.in fast.cpp --ref brute.py`
}

func (c *shrinkCmd) Run(ctx context.Context) error {
	// The file itself may be shrunk in place.
	inputs := slices.Concat([]string{c.Grammar, c.Program, c.Checker, c.Interactor}, c.Ref, c.Variant)
	if err := checkOutput("--out", c.Out, true, inputs...); err != nil {
		return err
	}
	g, err := c.grammar()
	if err != nil {
		return err
	}
	s, err := c.session(g, c.Out, c.Force)
	if err != nil {
		return err
	}
	input, err := readBytes(c.File)
	if err != nil {
		return err
	}
	input, err = match.Fix(ctx, s.Grammar.Program(), input)
	if invalid, ok := errors.AsType[*match.Error](err); ok && invalid.Undecided {
		return &exitError{exitUndecided, fmt.Errorf("%s: %w", c.File, err)}
	} else if ok {
		fmt.Fprintf(os.Stderr, "%s:%d:%d: %s\n", c.File, invalid.Line, invalid.Column, invalid.Message)
		return errors.New("only a valid input can be shrunk")
	} else if err != nil {
		return err
	}
	if s.Tester, err = c.tester(ctx, c.Program, c.sanitized(c.settings(c.jobs()))); err != nil {
		return err
	}
	result, err := s.Try(ctx, c.File, input)
	return c.printOutcome(newOutcome(s, result), err)
}
