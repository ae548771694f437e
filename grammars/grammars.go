// Package grammars holds example grammars for the common contest formats, and
// some worked problems.
package grammars

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.ccfg problems
var files embed.FS

// FS returns the files: NAME.ccfg for each of Names, and a folder
// problems/NAME for each worked problem.
func FS() fs.FS { return files }

// Names returns the names of the example grammars, such as "array" and "tree".
func Names() []string {
	names, _ := fs.Glob(files, "*.ccfg") // fails only on a malformed pattern
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".ccfg")
	}
	return names
}

// Source returns the text of an example grammar, and whether there is one of
// that name. Its first line is a comment that says what it describes.
func Source(name string) (string, bool) {
	text, err := files.ReadFile(name + ".ccfg")
	return string(text), err == nil
}
