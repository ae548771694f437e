package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// The args methods spell flags out again, for the command that replays a failure.

// flagArgs gives a flag once for each value that is not zero.
func flagArgs[T comparable](name string, values ...T) []string {
	var args []string
	for _, value := range values {
		switch text := fmt.Sprint(value); {
		case value == *new(T):
		case any(value) == true:
			args = append(args, "--"+name)
		case strings.HasPrefix(text, "-"):
			args = append(args, "--"+name+"="+text)
		default:
			args = append(args, "--"+name, text)
		}
	}
	return args
}

func (s byteSize) String() string { return runner.FormatSize(int64(s)) }

func (f *constraintFlags) args() []string {
	return slices.Concat(flagArgs("subtask", f.Subtask), flagArgs("where", f.Where...))
}

func (f *oracleFlags) args() []string {
	args := slices.Concat(flagArgs("ref", f.Ref...), flagArgs("variant", f.Variant...), flagArgs("confine", f.Confine))
	if f.Oracle != nil {
		args = append(args, flagArgs("oracle", *f.Oracle)...)
	}
	return args
}

func (f *programFlags) args() []string {
	args := slices.Concat(
		flagArgs("checker", f.Checker), flagArgs("interactor", f.Interactor),
		flagArgs("tolerance", f.Tolerance), flagArgs("case-sensitive", f.CaseSensitive),
		flagArgs("time-limit", time.Duration(f.TimeLimit)), flagArgs("memory-limit", byteSize(f.MemoryLimit)),
		flagArgs("output-limit", f.OutputLimit),
		flagArgs("input-file", f.InputFile), flagArgs("output-file", f.OutputFile))
	if f.CheckerProtocol != compare.Testlib {
		args = append(args, flagArgs("checker-protocol", f.CheckerProtocol)...)
	}
	for _, s := range f.Compiler {
		args = append(args, "--compiler", s.typed)
	}
	for _, s := range f.CompilerFlags {
		args = append(args, "--compiler-flags", s.typed)
	}
	return args
}

func (f *findingFlags) args() []string {
	args := flagArgs("no-shrink", f.NoShrink)
	if f.ShrinkTime != defaultShrinkTime {
		args = append(args, flagArgs("shrink-time", time.Duration(f.ShrinkTime))...)
	}
	return args
}

// replayArgs pick input k alone.
func (f *searchFlags) replayArgs(k int) []string {
	args := slices.Concat(flagArgs("max-bytes", f.MaxBytes), flagArgs("sampler", int(f.Sampler)),
		flagArgs("aim", f.Aim), flagArgs("draw", f.Draw...))
	if f.Size != draw.Mixed {
		args = append(args, "--size", f.Size.String())
	}
	if f.Values != draw.Mixed {
		args = append(args, "--values", f.Values.String())
	}
	if f.Shape != nil {
		args = append(args, "--shape", f.Shape.String())
	}
	return append(args, "--seed", fmt.Sprint(f.seed()), "--start", fmt.Sprint(k), "--runs", "1")
}

// shellLine quotes words so that the system's shell reads them back.
func shellLine(words []string) string {
	plain, quote, escaped := "-_./:=+,@", `'`, `'\''`
	if runtime.GOOS == "windows" {
		plain, quote, escaped = plain+`\`, `"`, `""`
	}
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsFunc(word, func(r rune) bool {
			return !strings.ContainsRune(plain+"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", r)
		}) {
			quoted[i] = quote + strings.ReplaceAll(word, quote, escaped) + quote
		}
	}
	return strings.Join(quoted, " ")
}
