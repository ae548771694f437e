package main

import (
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
)

// programFlags belong to every command that runs programs.
type programFlags struct {
	Checker         string            `group:"Running programs" placeholder:"PROGRAM" help:"Judges outputs, where several answers are right."`
	Interactor      string            `group:"Running programs" placeholder:"PROGRAM" help:"Reads the input, talks to the solution and judges it, in an interactive problem."`
	CheckerProtocol compare.Protocol  `group:"Running programs" enum:"testlib,kattis" default:"testlib" placeholder:"testlib|kattis" help:"How the checker or the interactor is called (default testlib)."`
	Tolerance       tolerance         `group:"Running programs" placeholder:"E" help:"Accept numbers within this absolute or relative error."`
	CaseSensitive   bool              `group:"Running programs" help:"Tell YES from yes in outputs."`
	TimeLimit       duration          `group:"Running programs" placeholder:"DURATION" help:"CPU time for one run (default 2s)."`
	MemoryLimit     memorySize        `group:"Running programs" placeholder:"SIZE" help:"Memory for one run; a plain number is in MB (default 1GB)."`
	OutputLimit     byteSize          `group:"Running programs" placeholder:"SIZE" help:"Output of one run (default 64MB)."`
	InputFile       string            `group:"Running programs" placeholder:"NAME" help:"Solutions read this file, not standard input. Each run gets its own."`
	OutputFile      string            `group:"Running programs" placeholder:"NAME" help:"Solutions write this file, not standard output."`
	Compiler        []languageSetting `group:"Running programs" sep:"none" placeholder:"LANG=COMMAND" help:"Compiler for c, cpp, python, go, java or rust, such as python=pypy3."`
	CompilerFlags   []languageSetting `group:"Running programs" sep:"none" placeholder:"LANG=FLAGS" help:"Flags in place of the default ones, such as 'cpp=-g -fsanitize=address'."`
}

// settings warns of those that are most likely a slip.
func (f *programFlags) settings(jobs int) judging.Settings {
	s := f.quietSettings(jobs)
	warn(suspect.Settings(s))
	return s
}

// quietSettings is for a workflow whose result has those warnings.
func (f *programFlags) quietSettings(jobs int) judging.Settings {
	limits := runner.Limits{
		Time: time.Duration(f.TimeLimit), Memory: int64(f.MemoryLimit), Output: int64(f.OutputLimit),
	}
	return judging.Settings{
		Compilers:       byLanguage(f.Compiler),
		CompilerFlags:   byLanguage(f.CompilerFlags),
		Limits:          limits,
		InputFile:       f.InputFile,
		OutputFile:      f.OutputFile,
		Checker:         f.Checker,
		Interactor:      f.Interactor,
		CheckerProtocol: f.CheckerProtocol,
		Tolerance:       float64(f.Tolerance),
		CaseSensitive:   f.CaseSensitive,
		Jobs:            jobs,
		Warn:            notePrintable,
	}
}

type tolerance float64

func (t *tolerance) UnmarshalText(text []byte) error {
	value, err := judging.ParseTolerance(string(text))
	*t = tolerance(value)
	return err
}

// memorySize is a byteSize whose plain numbers are megabytes, as in a statement.
type memorySize byteSize

func (s *memorySize) UnmarshalText(text []byte) error {
	n, err := judging.ParseMemory(string(text))
	*s = memorySize(n)
	return err
}

// A languageSetting is LANG=WORDS, with the words quoted as in a shell.
type languageSetting struct {
	language runner.Language
	words    []string
	typed    string
}

func (s *languageSetting) UnmarshalText(text []byte) (err error) {
	s.typed = string(text)
	s.language, s.words, err = judging.ParseForLanguage(s.typed)
	return err
}

func byLanguage(settings []languageSetting) map[runner.Language][]string {
	words := map[runner.Language][]string{}
	for _, s := range settings {
		words[s.language] = s.words
	}
	return words
}
