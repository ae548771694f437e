// Package judging holds a problem's settings for running programs as plain data,
// and makes the builder, the programs and the comparer that they describe.
package judging

import (
	"context"
	"errors"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// Settings say how programs are built, run and judged. The zero value has the defaults.
type Settings struct {
	Compilers, CompilerFlags map[runner.Language][]string
	Sanitize                 bool // as in runner.Builder
	Limits                   runner.Limits
	InputFile, OutputFile    string // "" is the standard stream

	Checker         string           // a program, named as runner.Builder.Open takes it
	Interactor      string           // likewise
	CheckerProtocol compare.Protocol // of both
	Tolerance       float64
	CaseSensitive   bool

	Jobs int // how much runs at once
	// Warn, if set, is told of a solution that seems to want a file that is not named.
	Warn func(message string)
}

// Builder returns a new builder of solutions, which the caller may confine.
func (s Settings) Builder() *runner.Builder {
	b := s.JuryBuilder()
	b.Sanitize = s.Sanitize
	b.IO = &runner.IO{InputFile: s.InputFile, OutputFile: s.OutputFile, Warn: s.Warn}
	if s.Interactor != "" {
		b.IO.Interactor = s.interactor()
	}
	return b
}

// interactor builds its program at the first run.
func (s Settings) interactor() *compare.Interactor {
	var mu sync.Mutex
	var program *runner.Program
	open := func(ctx context.Context) (_ *runner.Program, err error) {
		mu.Lock()
		defer mu.Unlock()
		if program == nil {
			program, err = s.JuryBuilder().Open(ctx, s.Interactor)
		}
		return program, err
	}
	flags := compare.Comparer{Tolerance: s.Tolerance, CaseSensitive: s.CaseSensitive}.KattisFlags()
	return &compare.Interactor{Open: open, Protocol: s.CheckerProtocol, Flags: flags, HasChecker: s.Checker != ""}
}

// JuryBuilder returns a new builder of checkers and the like. They use the standard
// streams, and run in the current folder.
func (s Settings) JuryBuilder() *runner.Builder {
	return &runner.Builder{Compilers: s.Compilers, Flags: s.CompilerFlags}
}

// Comparer builds the checker and the interactor, if there are any.
func (s Settings) Comparer(ctx context.Context) (compare.Comparer, error) {
	c := compare.Comparer{Tolerance: s.Tolerance, CaseSensitive: s.CaseSensitive, Protocol: s.CheckerProtocol}
	var err error
	if c.Interactive = s.Interactor != ""; c.Interactive {
		if s.Checker != "" && s.CheckerProtocol == compare.Kattis {
			return c, errors.New("a Kattis interactor leaves no output for a checker; give only one of them")
		}
		if _, err := s.interactor().Open(ctx); err != nil {
			return c, err
		}
	}
	if s.Checker != "" {
		c.Checker, err = s.JuryBuilder().Open(ctx, s.Checker)
	}
	return c, err
}

// Open prepares the named solutions side by side. The hook is nil for trusted ones.
func (s Settings) Open(ctx context.Context, names []string, hook runner.Confine) ([]*runner.Program, error) {
	builder := s.Builder()
	builder.Confine = hook
	bar := progress.Start("building", len(names))
	defer bar.Done()
	return parallel.Map(ctx, s.Jobs, names, func(ctx context.Context, name string) (*runner.Program, error) {
		defer bar.Add(1)
		return builder.Open(ctx, name)
	})
}
