// Command ccfg generates, validates and judges test data from one grammar.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
)

// A command is a kong struct with a Run(context.Context) error method, and a
// Help method that gives an example.
type command struct {
	name, summary string
	flags         runnable
}

type runnable interface {
	Run(ctx context.Context) error
}

// commands lists the commands in the order of the help page.
func commands() []command {
	return []command{
		{"init", "Start a problem from a shipped grammar.", &initCmd{}},
		{"build", "Make and check a whole problem from its ccfg.yaml.", &buildCmd{}},
		{"check", "Find the errors in a grammar, and explain how it is understood.", &checkCmd{}},
		{"fmt", "Print grammars in their canonical form.", &fmtCmd{}},
		{"gen", "Generate valid inputs.", &genCmd{}},
		{"validate", "Check that inputs are valid.", &validateCmd{}},
		{"suite", "Plan a set of tests that reaches every bound.", &suiteCmd{}},
		{"stress", "Find a small input on which a program fails.", &stressCmd{}},
		{"shrink", "Make a failing input small.", &shrinkCmd{}},
		{"score", "Tell which wrong solutions a set of tests catches.", &scoreCmd{}},
		{"mutate", "Score a set of tests by the small faults that it exposes.", &mutateCmd{}},
		{"strengthen", "Add tests that kill the mutants which survive.", &strengthenCmd{}},
		{"translate", "Turn a statement into a verified grammar.", &translateCmd{}},
		{"eval", "Measure grammars, tests or translations against labelled grammars.", &evalCmd{}},
		{"hunt", "Look for a bug in a solution, with variants that a language model writes.", &huntCmd{}},
		{"audit", "Ask a language model whether recorded answers are plausible.", &auditCmd{}},
		{"export", "Write a C++ validator, a problem package, or a statement's input section.", &exportCmd{}},
		{"completion", "Print a completion script for bash, zsh or fish.", &completionCmd{}},
	}
}

func main() {
	delayCollection()
	tidy.Exit(run(os.Args[1:]))
}

// delayCollection puts off the first garbage collection from a heap of 4 MB to one
// of 32 MB. The three before that free next to nothing, and cost as much as a large input.
func delayCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(800)
		runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

func run(args []string) int {
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	all, name := commands(), "ccfg"
	// Building the flags of every command costs more than a small input does.
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == args[0] }); i >= 0 {
		all, name = all[i:i+1], "ccfg "+args[0]
	}
	parser := newParser(all)
	if args[0] == "validate" {
		args = dropJudgeFlags(args, parser.Model.Children[0])
	}
	args, err := withProblemFile(all[0], args)
	if err != nil {
		return report(err)
	}
	parsed, err := parser.Parse(args)
	if err == nil {
		err = refuseSecondSubtask(parsed)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "ccfg: %v\nRun \"%s --help\" for usage.\n", err, name)
		return exitCannotRun
	}
	ctx := catchSignals()
	interruptStdin(ctx)
	parsed.BindTo(ctx, (*context.Context)(nil))
	err = parsed.Run()
	if ctx.Err() != nil && err != nil {
		return exitInterrupted
	}
	return report(err)
}

func newParser(all []command) *kong.Kong {
	options := []kong.Option{
		kong.Name("ccfg"),
		kong.Description("Generate, validate and judge test data from one grammar."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	}
	for _, c := range all {
		options = append(options, kong.DynamicCommand(c.name, c.summary, "", c.flags))
	}
	return kong.Must(&rootFlags{}, options...)
}
