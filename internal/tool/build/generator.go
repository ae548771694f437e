package build

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/problem"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
)

// A generator is one of the setter's. After a fault it is run no more, and only the first is reported.
type generator struct {
	problem.Generator
	hasFailed  atomic.Bool
	isReported bool
}

func (g *generator) faultf(command, format string, args ...any) error {
	at := g.Run.At
	return fault{fmt.Errorf("%s:%d: the generator `%s` %s", at.File, at.Line, command, fmt.Sprintf(format, args...))}
}

func (b *builder) generated(ctx context.Context) (list []supply, err error) {
	o := opener{b.Judging.JuryBuilder(), map[string]opened{}}
	for _, listed := range b.File.Generators {
		g := &generator{Generator: listed}
		for number := 1; number <= g.Count; number++ {
			command := g.Command(number, b.seedOf(g, number))
			program, args, err := o.open(ctx, command)
			if err != nil {
				return nil, g.faultf(command, "cannot be run: %v", err)
			}
			stem := fmt.Sprintf("%s-%0*d", suite.Slug("gen "+g.Run.Value), len(strconv.Itoa(g.Count)), number)
			s := supply{Test: b.newTest(Generated, stem, command), maker: g}
			s.key = func() string {
				parts := []any{program.key, command}
				for _, arg := range args {
					parts = append(parts, folder.DigestOf(arg)) // it may name a file
				}
				return keyOf(parts...)
			}
			s.fetch = func(ctx context.Context) ([]byte, error) { return b.generate(ctx, s, program.Program, args) }
			list = append(list, s)
		}
	}
	return list, nil
}

// seedOf does not depend on the other generators. It fits a signed 32-bit integer.
func (b *builder) seedOf(g *generator, number int) uint32 {
	seed, _ := strconv.ParseUint(folder.Digest(fmt.Appendln(nil, b.Seed, g.Run.Value, number))[:8], 16, 32)
	return uint32(seed >> 1)
}

func (b *builder) generate(ctx context.Context, s supply, program *runner.Program, args []string) ([]byte, error) {
	g := s.maker
	if g.hasFailed.Load() {
		return nil, g.faultf(s.From, "was not run")
	}
	limits := runner.Limits{Time: g.TimeLimit, Memory: 4 << 30, Output: cmp.Or(b.MaxBytes, draw.DefaultMaxBytes)}
	result, err := program.Run(ctx, nil, limits, args...)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, g.faultf(s.From, "cannot be run: %v", err)
	case result.Verdict == runner.TimeLimit:
		return nil, g.faultf(s.From, "does not end within %v; if it needs longer, give it a time_limit", g.TimeLimit)
	case result.Verdict != runner.OK:
		return nil, g.faultf(s.From, "fails: %s", result.Report())
	}
	return result.Output, nil
}

// An opener builds each program once, however many commands start with it.
type opener struct {
	builder  *runner.Builder
	programs map[string]opened
}

type opened struct {
	*runner.Program
	key string
}

// open takes a command that starts with a file for that program and its arguments. Any other is the shell's.
func (o opener) open(ctx context.Context, command string) (program opened, args []string, err error) {
	name := command
	if words, err := judging.Words(command); err == nil && len(words) > 0 && !strings.ContainsAny(command, "|&;<>$`") {
		for _, file := range slices.Compact([]string{words[0], strings.ReplaceAll(words[0], `\`, "/")}) {
			if info, err := os.Stat(file); err == nil && !info.IsDir() {
				name, args = file, words[1:]
			}
		}
	}
	if program = o.programs[name]; program.Program == nil {
		if program.Program, err = o.builder.Open(ctx, name); err != nil {
			return program, nil, err
		}
		program.key = program.Fingerprint()
		o.programs[name] = program
	}
	return program, args, nil
}
