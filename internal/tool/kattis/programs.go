package kattis

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/cpp"
)

const (
	submissionsDir = "submissions"
	acceptedDir    = submissionsDir + "/accepted"
	validatorFile  = "input_validators/validator.cpp"
)

// copies are the package's programs, built and run in a temporary folder.
type copies struct {
	dir     string
	builder *runner.Builder

	validator *runner.Program   // nil if there is no compiler for it
	solutions []*runner.Program // nil for one that is unfit
	wrong     []wrongCopy
	comparer  compare.Comparer
}

type wrongCopy struct {
	bundle  *bundle
	program *runner.Program
}

func (e *exporter) writePrograms(ctx context.Context) error {
	validator, err := cpp.Export(e.Grammar, cpp.Options{Kattis: true})
	if err != nil {
		return err
	}
	e.Progress("building")
	originals, err := e.Judging.Open(ctx, slices.Concat(e.Solutions, e.Wrong), nil)
	if err != nil {
		return err
	}
	if e.comparer, err = e.Judging.Comparer(ctx); err != nil {
		return err
	}
	e.copies.builder = e.judgesBuilder()
	for _, original := range originals[:len(e.Solutions)] {
		e.solutions = append(e.solutions, original.AsReference())
	}
	for i, original := range originals {
		if err := e.copySolution(ctx, original, i < len(e.Solutions)); err != nil {
			return err
		}
	}
	if err := e.writeChecker(ctx); err != nil {
		return err
	}
	return e.writeValidator(ctx, validator)
}

// judgesBuilder has none of the user's flags but the version of C or C++, of which a judge has a late one.
func (e *exporter) judgesBuilder() *runner.Builder {
	b := &runner.Builder{Compilers: e.Judging.Compilers, Flags: map[runner.Language][]string{}}
	for _, l := range []runner.Language{runner.C, runner.CPP} {
		if standard := e.standard(l); standard != "" {
			b.Flags[l] = []string{"-O2", standard}
		}
	}
	return b
}

var standardFlag = lazy.Regexp(`\A-std=[\w+:]+\z`)

// standard returns the user's flag for the version of a language, or "".
func (e *exporter) standard(l runner.Language) (flag string) {
	for _, given := range e.Judging.CompilerFlags[l] {
		if standardFlag().MatchString(given) {
			flag = given
		}
	}
	return flag
}

func (e *exporter) writeValidator(ctx context.Context, source []byte) (err error) {
	// Most of the time goes into building it, which -O2 would double.
	flags := map[runner.Language][]string{runner.CPP: {"-O1", "-std=c++17"}}
	builder := &runner.Builder{Compilers: e.Judging.Compilers, Flags: flags}
	if isInstalled(builder.Compiler(runner.CPP)[0]) {
		e.copies.validator, err = builder.Build(ctx, runner.SourceFile{Name: validatorFile, Text: source})
	} else {
		e.warn("%s was not tried on the tests, since no C++ compiler is installed", validatorFile)
	}
	if err != nil {
		return err
	}
	return e.update.Write(validatorFile, source)
}

func isSource(p *runner.Program) bool {
	_, known := runner.LanguageOf(p.Name)
	_, err := os.Stat(p.Name)
	return known && err == nil
}

// unfit says why a solution cannot be a submission, or "".
func (e *exporter) unfit(p *runner.Program) string {
	if !isSource(p) {
		return "is not a source file"
	}
	if name := p.NamedFile(); name != "" {
		return "uses " + name + ", but a package has only standard input and output"
	}
	return ""
}

// copySolution stages an accepted solution. A wrong one waits for its verdict.
func (e *exporter) copySolution(ctx context.Context, original *runner.Program, accepted bool) error {
	switch why := e.unfit(original); {
	case why == "":
	case accepted:
		e.warn("%s %s, so it is not in %s, where a judge needs one", original.Name, why, acceptedDir)
		e.copies.solutions = append(e.copies.solutions, nil)
		return nil
	default:
		return fmt.Errorf("%s %s, so it cannot go into a package", original.Name, why)
	}
	b, err := e.gather(ctx, original)
	if err == nil {
		err = b.nameEntryPoint(original, e.Format)
	}
	if err != nil {
		return err
	}
	program, err := e.copies.build(ctx, b)
	if err != nil {
		return err
	}
	if !accepted {
		e.copies.wrong = append(e.copies.wrong, wrongCopy{b, program})
		return nil
	}
	e.copies.solutions = append(e.copies.solutions, program)
	return e.writeSubmission(acceptedDir, b)
}

// writeSubmission gives it a folder, unless it is one file with its own name.
func (e *exporter) writeSubmission(dir string, b *bundle) error {
	if name := safeName(filepath.Base(b.origin)); len(b.files) > 1 || b.main != name {
		dir = path.Join(dir, strings.TrimSuffix(name, path.Ext(name)))
	}
	size := 0
	for _, text := range b.files {
		size += len(text)
	}
	e.largestProgram = max(e.largestProgram, size)
	return e.writeBundle(dir, b)
}

func (e *exporter) writeBundle(dir string, b *bundle) error {
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		write := e.update.Write
		if isScript(name) {
			write = e.update.WriteScript
		}
		if err := write(path.Join(dir, name), b.files[name]); err != nil {
			return err
		}
	}
	return nil
}

func isScript(name string) bool { return name == "build" || name == "run" }

// unpack writes a bundle into a new folder.
func (c *copies) unpack(b *bundle) (dir string, err error) {
	if dir, err = os.MkdirTemp(c.dir, "program-"); err != nil {
		return "", err
	}
	for name, text := range b.files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, text, 0o666)); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func (c *copies) build(ctx context.Context, b *bundle) (*runner.Program, error) {
	dir, err := c.unpack(b)
	if err != nil {
		return nil, err
	}
	program, err := c.builder.Open(ctx, filepath.Join(dir, b.main))
	if failed, ok := errors.AsType[*runner.CompileError](err); ok {
		return nil, b.cannotBuild(strings.ReplaceAll(failed.Output, dir+string(filepath.Separator), ""))
	} else if err != nil {
		return nil, err
	}
	program = program.WithEnv("PYTHONPATH=")
	program.Name, program.Dir = "the package's copy of "+b.origin, dir
	return program, nil
}

func (b *bundle) cannotBuild(output string) error {
	return fmt.Errorf("%s builds here, but not from the package's files and with a judge's flags, "+
		"so nothing was exported\n%s", b.origin, output)
}
