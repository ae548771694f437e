// Package mutate measures a set of tests by the share of small faults in a
// right program that they expose.
package mutate

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/tidy"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

// Options say how programs are built and judged, and which mutants are made.
type Options struct {
	Builder  *runner.Builder
	Comparer compare.Comparer
	Limits   runner.Limits // for the original; a mutant's follow from what that uses
	Jobs     int

	Operators  []mutant.Operator // none means all
	MaxMutants int               // 0 means all
	Shard      parallel.Shard
}

// A Subject is a right program and its mutants. Close it after use.
type Subject struct {
	*mutant.Program
	Path string

	options   Options
	language  runner.Language
	flags     []string // for every build
	original  *runner.Program
	dir       string // temporary
	removeDir func()

	built           map[int]executable // by mutant ID
	checkerFailures atomic.Int64
	covered         []*Test
	coverage        *Coverage // of covered
}

// Read finds the mutants of a source file. If other files call it, no function counts as unused.
func Read(path string, isCalled bool) (*mutant.Program, error) {
	language, _ := runner.LanguageOf(path)
	lexed, ok := map[runner.Language]lexer.Language{
		runner.C: lexer.C, runner.CPP: lexer.CPP, runner.Go: lexer.Go, runner.Java: lexer.Java, runner.Python: lexer.Python,
	}[language]
	if !ok {
		return nil, fmt.Errorf("%s: only C, C++, Python, Java and Go source files can be mutated", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if errors.Is(err, textfile.ErrBinary) {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if err != nil {
		// Old solutions have comments in any encoding, which is the compiler's to refuse.
		text = strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	if isCalled || isGoLibrary(path) {
		return mutant.FindInLibrary(lexed, text), nil
	}
	return mutant.Find(lexed, text), nil
}

func isGoLibrary(path string) bool {
	if language, _ := runner.LanguageOf(path); language != runner.Go {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
	return err == nil && file.Name.Name != "main"
}

// CheckRuns refuses a file that is known not to be a whole program.
func CheckRuns(path string) error {
	if isGoLibrary(path) {
		return libraryError(path, "go test ./...")
	}
	return nil
}

func libraryError(path, example string) error {
	return fmt.Errorf("%s is part of a library, not a program that reads tests; to score its unit tests, use ccfg mutate with --test-command '%s'", path, example)
}

// Open reads and builds a program. It only ever reads the file.
func Open(ctx context.Context, path string, o Options) (*Subject, error) {
	if err := CheckRuns(path); err != nil {
		return nil, err
	}
	program, err := Read(path, false)
	if err != nil {
		return nil, err
	}
	s := &Subject{Program: program, Path: path, options: o}
	s.language, _ = runner.LanguageOf(path)
	s.options.Limits, s.options.Jobs = o.Limits.OrDefaults(), max(o.Jobs, 1)
	s.flags = s.precompile(ctx)
	if s.original, err = s.compile(ctx, s.Text); err != nil {
		if _, failed := errors.AsType[*runner.CompileError](err); failed && s.language != runner.Python && !strings.Contains(s.Text, "main") {
			return nil, errors.Join(err, libraryError(path, "make test"))
		}
		return nil, err
	}
	if len(s.Mutants) == 0 {
		// Only functions that the file itself does not call.
		if library, err := Read(path, true); err == nil && len(library.Mutants) > 0 {
			return nil, libraryError(path, map[bool]string{true: "python3 -m unittest", false: "make test"}[s.language == runner.Python])
		}
	}
	if len(s.chosen()) == 0 {
		return nil, fmt.Errorf("%s has nothing to mutate", path)
	}
	if s.dir, s.removeDir, err = tidy.TempDir("", "ccfg-mutate-"); err != nil {
		return nil, err
	}
	return s, nil
}

// Close removes the subject's temporary files.
func (s *Subject) Close() { s.removeDir() }

// Original is the program with no mutation.
func (s *Subject) Original() *runner.Program { return s.original }

// Jobs returns how many programs may run at once.
func (s *Subject) Jobs() int { return s.options.Jobs }

// LanguageName returns the language as flags and code blocks name it.
func (s *Subject) LanguageName() string { return string(s.language) }

func (s *Subject) compile(ctx context.Context, text string, flags ...string) (*runner.Program, error) {
	return s.options.Builder.Build(ctx, runner.SourceFile{
		Name: s.Path, Text: []byte(text), Language: s.language, Dir: filepath.Dir(s.Path), Flags: slices.Concat(s.flags, flags),
	})
}

// chosen returns the mutants of all shards together.
func (s *Subject) chosen() []mutant.Mutant {
	o := s.options
	all := slices.DeleteFunc(slices.Clone(s.Mutants), func(m mutant.Mutant) bool {
		return len(o.Operators) > 0 && !slices.Contains(o.Operators, m.Operator)
	})
	return mutant.Spread(all, o.MaxMutants)
}
