package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// grammarArg is the grammar that a command takes as its first argument.
type grammarArg struct {
	Grammar string `arg:"" help:"A .ccfg file or the paper's JSON; - is standard input. Leave it out to use ccfg.yaml."`
	constraintFlags
}

// grammar compiles the argument with the flags, and prints its warnings.
func (a *grammarArg) grammar() (*core.Grammar, error) { return a.loadGrammar(a.Grammar) }

// constraintFlags add constraints to a grammar.
type constraintFlags struct {
	Where   []string `placeholder:"CONSTRAINT" sep:"none" help:"Add a constraint, such as 'n <= 10'. May be repeated."`
	Subtask string   `placeholder:"NAME" help:"Add the constraints of this subtask."`
}

// loadGrammar compiles a file with the flags, and prints its warnings.
func (f *constraintFlags) loadGrammar(path string) (*core.Grammar, error) {
	g, err := f.compileGrammar(path)
	if err != nil {
		return nil, err
	}
	for _, warning := range g.Warnings() {
		fmt.Fprintln(os.Stderr, warning)
	}
	return g, nil
}

func (f *constraintFlags) compileGrammar(path string) (*core.Grammar, error) {
	g, err := readGrammar(path)
	if err != nil {
		return nil, err
	}
	return g.Constrain(f.Subtask, f.Where)
}

func readGrammar(path string) (*core.Grammar, error) {
	if path == "-" {
		return core.Read(displayName(path), stdin)
	}
	return core.Load(path)
}

// displayName is what positions call a file.
func displayName(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

// refuseSecondSubtask keeps kong from taking the last of several, which would drop constraints in silence.
func refuseSecondSubtask(parsed *kong.Context) error {
	if timesGiven(parsed, "subtask") > 1 {
		return errors.New("--subtask takes one name; add further constraints with --where")
	}
	return nil
}

// timesGiven counts a flag on the command line.
func timesGiven(parsed *kong.Context, flag string) (n int) {
	for _, step := range parsed.Path {
		if step.Flag != nil && step.Flag.Name == flag {
			n++
		}
	}
	return n
}
