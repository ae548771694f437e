package main

import (
	"fmt"
	"os"

	"github.com/ccfg-lang/ccfg-go/internal/judge/confine"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// confineFlag belongs to every command that runs code that a model wrote.
type confineFlag struct {
	Unconfined bool `group:"Language model" help:"Run the model's code with your files and network open to it. Needed where Linux's Landlock is missing."`
}

// confine returns the hook for the builder of the model's code, or nil with --unconfined.
func (f *confineFlag) confine() (runner.Confine, error) {
	if f.Unconfined {
		fmt.Fprintln(os.Stderr, "warning: code that the model writes will run unconfined")
		return nil, nil
	}
	hook, err := confine.New()
	if err != nil {
		return nil, fmt.Errorf("%w; to run it anyway, in a machine that you can throw away, pass --unconfined", err)
	}
	return hook, nil
}
