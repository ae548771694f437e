// Package judging holds a problem's settings for running programs as plain data,
// and makes the builder, the programs and the comparer that they describe.
package judging

import (
	"context"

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

	Checker         string // a program, named as runner.Builder.Open takes it
	CheckerProtocol compare.Protocol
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
	return b
}

// JuryBuilder returns a new builder of checkers and the like. They use the standard
// streams, and run in the current folder.
func (s Settings) JuryBuilder() *runner.Builder {
	return &runner.Builder{Compilers: s.Compilers, Flags: s.CompilerFlags}
}

// Comparer builds the checker, if there is one.
func (s Settings) Comparer(ctx context.Context) (compare.Comparer, error) {
	c := compare.Comparer{Tolerance: s.Tolerance, CaseSensitive: s.CaseSensitive, Protocol: s.CheckerProtocol}
	var err error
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
