package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// searchVariables change what a compiler finds, so they are part of a build's key.
var searchVariables = []string{
	"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "SDKROOT",
}

var includedName = lazy.Regexp(`(?:#\s*include(?:_next)?|__has_include\s*\()\s*[<"]([^<>"\n]+)[>"]`)

// unlisted returns the files that bear on a C or C++ build and that the compiler does not
// list: those that the flags name, and each place where a header or a library would be found
// if the user put one there. Most do not exist, and the build is stale once one does.
func (c *compilation) unlisted() []string {
	args := slices.Concat(c.tools.command[1:], c.flags)
	folders := slices.Concat(
		valuesOf(args, "-I", "-iquote", "-isystem", "-idirafter"),
		foldersIn("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"))
	var paths []string
	seen := map[string]bool{}
	var scan func(text []byte, dir string)
	add := func(path string) (isNew bool) {
		if isNew = !seen[path]; isNew {
			seen[path], paths = true, append(paths, path)
		}
		return isNew
	}
	follow := func(path string) {
		if add(path) {
			text, _ := readIfSmall(path)
			scan(text, filepath.Dir(path))
		}
	}
	scan = func(text []byte, dir string) {
		for _, match := range includedName().FindAllSubmatch(text, -1) {
			name := string(match[1])
			if dir != "" && match[0][len(match[0])-1] == '"' {
				follow(filepath.Join(dir, name))
			}
			for _, folder := range folders {
				follow(filepath.Join(folder, name))
			}
			add(filepath.Join("/usr/local/include", name))
		}
	}
	scan(c.Text, c.Dir)
	for _, arg := range args {
		// A second source, an object, an archive, or a file of further flags.
		if info, err := os.Stat(strings.TrimPrefix(arg, "@")); err == nil && info.Mode().IsRegular() {
			follow(strings.TrimPrefix(arg, "@"))
		}
	}
	for _, folder := range slices.Concat(valuesOf(args, "-L"), foldersIn("LIBRARY_PATH")) {
		for _, library := range valuesOf(args, "-l") {
			add(filepath.Join(folder, "lib"+library+".a"))
		}
	}
	return paths
}

// valuesOf returns the values of some flags, whether joined to them or not.
func valuesOf(args []string, flags ...string) (values []string) {
	for i, arg := range args {
		for _, flag := range flags {
			if value, found := strings.CutPrefix(arg, flag); found && value != "" {
				values = append(values, value)
			} else if found && i+1 < len(args) {
				values = append(values, args[i+1])
			}
		}
	}
	return values
}

func foldersIn(variables ...string) (folders []string) {
	for _, variable := range variables {
		folders = append(folders, filepath.SplitList(os.Getenv(variable))...)
	}
	return folders
}

// prerequisites reads the first rule of a makefile that a compiler wrote.
func prerequisites(rules string) []string {
	unescape := strings.NewReplacer("\\\r\n", " ", "\\\n", " ", `\ `, "\x00", `\#`, "#", `\:`, ":", "$$", "$")
	rule, _, _ := strings.Cut(unescape.Replace(rules), "\n")
	_, list, _ := strings.Cut(rule, ": ")
	paths := strings.Fields(list)
	for i, path := range paths {
		paths[i] = strings.ReplaceAll(path, "\x00", " ")
	}
	return paths
}
