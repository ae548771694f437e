package kattis

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A bundle is a program's source with all that it needs, under names that judges take.
type bundle struct {
	origin   string // as the user named it
	language runner.Language
	main     string
	files    map[string][]byte
}

// gather finds what a source needs by reading it. Whatever that misses shows when the copy is built and run.
func (e *exporter) gather(ctx context.Context, original *runner.Program) (*bundle, error) {
	b := &bundle{origin: original.Name, main: safeName(filepath.Base(original.Name)), files: map[string][]byte{}}
	b.language, _ = runner.LanguageOf(b.origin)
	err := b.add(b.main, b.origin)
	switch {
	case err != nil:
	case b.language == runner.C || b.language == runner.CPP:
		return b, b.addHeaders(e.Judging.Builder().Compiler(b.language))
	case b.language == runner.Python:
		err = e.addModules(ctx, b)
	case b.language == runner.Rust:
		err = b.addRustModules(b.main, "")
	}
	if b.mentions("ONLINE_JUDGE") {
		e.warn("%s looks for ONLINE_JUDGE, which Kattis's tools and BAPCtools do not set", b.origin)
	}
	return b, err
}

func (b *bundle) add(name, file string) error {
	text, err := os.ReadFile(file)
	b.files[name] = unixText(text)
	return err
}

func (b *bundle) mentions(word string) bool {
	whole := regexp.MustCompile(`\b` + regexp.QuoteMeta(word) + `\b`)
	for _, text := range b.files {
		if whole.Match(text) {
			return true
		}
	}
	return false
}

func isFile(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

// importsScript asks Python itself, whose parser knows what is an import.
//
//go:embed imports.py
var importsScript []byte

func (e *exporter) addModules(ctx context.Context, b *bundle) error {
	if !b.mentions("import") {
		return nil
	}
	finder, err := e.Judging.JuryBuilder().Build(ctx, runner.SourceFile{Name: "imports.py", Text: importsScript})
	if err != nil {
		return err
	}
	main, _ := filepath.Abs(b.origin)
	result, err := finder.Run(ctx, nil, runner.Limits{Time: time.Minute}, main)
	if err != nil {
		return err
	}
	var found struct {
		Files              map[string]string
		Installed, Missing []string
	}
	if json.Unmarshal(result.Output, &found) != nil {
		return fmt.Errorf("cannot tell what %s imports: %s", b.origin, result.Report())
	}
	for name, file := range found.Files {
		if err := b.add(name, file); err != nil {
			return err
		}
	}
	if len(found.Installed) > 0 {
		e.warn("%s imports %s, which a judge may not have", b.origin, strings.Join(found.Installed, " and "))
	}
	if len(found.Missing) > 0 && b.mentions("sys.path") {
		return fmt.Errorf("%s finds %s through sys.path, which leads nowhere on a judge; "+
			"put that beside it, or in PYTHONPATH", b.origin, strings.Join(found.Missing, " and "))
	}
	return nil
}

var rustModule = lazy.Regexp(`(?m)^\s*(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+)\s*;`)

// addRustModules adds those that a file declares, which are in dir below the program's folder.
func (b *bundle) addRustModules(name, dir string) error {
	for _, m := range rustModule().FindAllSubmatch(b.files[name], -1) {
		module := path.Join(dir, string(m[1]))
		for _, name := range []string{module + ".rs", module + "/mod.rs"} {
			file := filepath.Join(filepath.Dir(b.origin), filepath.FromSlash(name))
			if _, seen := b.files[name]; seen || !isFile(file) {
				continue
			}
			if err := b.add(name, file); err != nil {
				return err
			}
			if err := b.addRustModules(name, module); err != nil {
				return err
			}
		}
	}
	return nil
}

// nameEntryPoint renames a solution's main file as judges need it.
func (b *bundle) nameEntryPoint(original *runner.Program, format Format) error {
	name := b.main
	switch {
	case b.language == runner.Java:
		// A judge runs the class that has the name of the file.
		class := original.Args[len(original.Args)-1]
		if name = class + ".java"; strings.Contains(class, ".") || safeName(name) != name {
			return fmt.Errorf("%s: a judge cannot run the class %s; give it a plain name, in no package",
				b.origin, class)
		}
	case len(b.files) > 1 && b.language == runner.Rust:
		name = "main.rs"
	case len(b.files) > 1 && b.language == runner.Python:
		// The tools start at main.py, and the later specification at __main__.py.
		if name = "main.py"; format == V2025 {
			b.files["__main__.py"] = []byte("import runpy\n\nrunpy.run_module(\"main\", run_name=\"__main__\")\n")
		}
	}
	text := b.files[b.main]
	if other, taken := b.files[name]; taken && !bytes.Equal(other, text) {
		return fmt.Errorf("%s uses a file named %s, which a judge would start instead; rename that", b.origin, name)
	}
	delete(b.files, b.main)
	b.main, b.files[name] = name, text
	return nil
}
