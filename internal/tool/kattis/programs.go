package kattis

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/cpp"
)

func (e *exporter) writeValidator() error {
	source, err := cpp.Export(e.Grammar, cpp.Options{Kattis: true})
	if err != nil {
		return err
	}
	return e.stage.write("input_validators/validator.cpp", source)
}

func (e *exporter) writePrograms() error {
	for _, solution := range e.Solutions {
		if !isSource(solution) {
			e.warn("%s is not a source file, so it is not in submissions/accepted, where a judge needs one", solution.Name)
			continue
		}
		main, files, err := readSources(solution.Name)
		if err != nil {
			return err
		}
		dir := "submissions/accepted"
		if len(files) > 1 {
			dir = path.Join(dir, strings.TrimSuffix(main, path.Ext(main)))
		}
		if err := e.writeAll(dir, files); err != nil {
			return err
		}
	}
	if e.Comparer.Checker == nil {
		return nil
	}
	return e.writeChecker(e.Comparer.Checker)
}

func isSource(p *runner.Program) bool {
	_, known := runner.LanguageOf(p.Name)
	_, err := os.Stat(p.Name)
	return known && err == nil
}

func (e *exporter) writeAll(dir string, files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := e.stage.write(path.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// readSources returns a source file under a name that judges take, with the
// headers that it includes from its own folder.
func readSources(file string) (main string, files map[string][]byte, err error) {
	main = safeName(filepath.Base(file))
	text, err := os.ReadFile(file)
	if err != nil {
		return "", nil, err
	}
	files = map[string][]byte{main: text}
	for pending := []string{main}; len(pending) > 0; pending = pending[1:] {
		for line := range strings.Lines(string(files[pending[0]])) {
			directive, rest, _ := strings.Cut(line, `"`)
			header, _, _ := strings.Cut(rest, `"`)
			header = path.Join(path.Dir(pending[0]), header)
			if _, seen := files[header]; seen || strings.Join(strings.Fields(directive), "") != "#include" {
				continue
			}
			text, err := os.ReadFile(filepath.Join(filepath.Dir(file), header))
			if err != nil {
				continue // the program was built, so this is a system header or an unused one
			}
			if !filepath.IsLocal(header) || strings.Contains(header, " ") {
				return "", nil, fmt.Errorf("%s includes %q, which cannot go into a package; put it in the same folder, under a name without spaces", file, header)
			}
			files[header] = text
			pending = append(pending, header)
		}
	}
	return main, files, nil
}

// safeName keeps to the characters that both formats allow in a file's name.
func safeName(name string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(plain+".-", r) {
			return r
		}
		return '_'
	}, strings.ReplaceAll(name, ".c++", ".cpp"))
	if name == "" || strings.ContainsAny(name[:1], "_.-") {
		name = "x" + name
	}
	return name
}

// testlibAdapter is completed by the command that runs the checker.
const testlibAdapter = `#!/bin/sh
# Calls a testlib checker, which wants the output as a file, as an output validator.
here=$(dirname "$0")
output=$3/contestant_output
cat > "$output"
%s "$1" "$output" "$2" 2> "$3/judgemessage.txt"
status=$?
rm -f "$output"
case $status in
    0) exit 42 ;;
    1 | 2) exit 43 ;;
    *) exit 1 ;;
esac
`

func (e *exporter) writeChecker(checker *runner.Program) error {
	language, _ := runner.LanguageOf(checker.Name)
	if !isSource(checker) || !slices.Contains([]runner.Language{runner.C, runner.CPP, runner.Python}, language) {
		return fmt.Errorf("%s: a package's checker must be C, C++ or Python source, which every judge can run", checker.Name)
	}
	main, files, err := readSources(checker.Name)
	if err != nil {
		return err
	}
	dir := e.Format.layout().checker
	if err := e.writeAll(dir, files); err != nil || e.Comparer.Protocol == compare.Kattis {
		return err
	}
	build, run := "", `"$here/checker"`
	switch language {
	case runner.C:
		build = `cd "$(dirname "$0")" && cc -O2 -o checker ` + main + " -lm\n"
	case runner.CPP:
		build = `cd "$(dirname "$0")" && c++ -O2 -std=gnu++20 -o checker ` + main + "\n"
	default:
		run = `python3 "$here/` + main + `"`
	}
	if err := e.stage.writeMode(dir+"/build", []byte("#!/bin/sh\n"+build), 0o777); err != nil {
		return err
	}
	return e.stage.writeMode(dir+"/run", fmt.Appendf(nil, testlibAdapter, run), 0o777)
}
