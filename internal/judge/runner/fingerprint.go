package runner

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// Fingerprint changes when p may do something else: with its source, headers, compiler and flags,
// the modules and data files beside it that it names, or the files that its command names.
func (p *Program) Fingerprint() string {
	if p.language == "" {
		return digest([]byte(p.Name), p.Code())
	}
	// The name of a build covers all that the compiler read.
	parts := [][]byte{[]byte(filepath.Base(filepath.Dir(p.copyPath)))}
	files := new(IO).dataFiles(p.file)
	if p.io == nil {
		// The jury's programs run in the current folder, and may well read a test there.
		for _, match := range literal().FindAllSubmatch(p.source, -1) {
			name := string(match[1]) + string(match[2])
			if data, ok := readIfSmall(name); ok {
				files[name] = data
			}
		}
	}
	// A log is what a program writes, so each run would make it another.
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return logName().MatchString(filepath.Base(name)) })
	if p.language == Python {
		addModules(files, p.source, append([]string{p.file.Dir}, foldersIn("PYTHONPATH")...))
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, fmt.Append(nil, filepath.Base(name)), files[name])
	}
	return digest(parts...)
}

var (
	importLine = lazy.Regexp(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\S+)[ \t]+)?import[ \t]+(\([^)]*\)|[^#;\n]+)`)
	dottedName = lazy.Regexp(`[\w.]+`)
)

// addModules adds the files in some folders that a Python source may import, and those that they may.
func addModules(files map[string][]byte, source []byte, folders []string) {
	for _, m := range importLine().FindAllSubmatch(source, -1) {
		for _, name := range dottedName().FindAllString(string(m[2]), -1) {
			addModule(files, strings.Split(string(m[1])+"."+name, "."), folders)
		}
		addModule(files, strings.Split(string(m[1]), "."), folders)
	}
}

func addModule(files map[string][]byte, parts, folders []string) {
	for _, stem := range folders {
		for _, part := range parts {
			stem = filepath.Join(stem, part)
			for _, file := range []string{stem + ".py", filepath.Join(stem, "__init__.py")} {
				if _, seen := files[file]; seen || part == "" {
					continue
				}
				if text, ok := readIfSmall(file); ok {
					files[file] = text
					addModules(files, text, append([]string{filepath.Dir(file)}, folders...))
				}
			}
		}
	}
}
