// Package source turns the bytes of a grammar file into a syntax tree,
// whichever encoding and whichever of the two formats it is in.
package source

import (
	"io"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/lang/paperjson"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// Read returns what r holds, but stops where a grammar would be too large.
// That error is a diag.List.
func Read(name string, r io.Reader) ([]byte, error) {
	// UTF-16 takes twice the room.
	const limit = 2*syntax.MaxSize + 2
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if len(data) > limit {
		return nil, syntax.TooLarge(name)
	}
	return data, err
}

// Parse reads .ccfg text or the paper's JSON. It also returns the decoded
// text, for excerpts. The file is of use only if the list has no errors.
func Parse(name string, data []byte) (file *syntax.File, text string, list diag.List) {
	text, err := textfile.Decode(data)
	switch {
	case err != nil:
		list.Errorf(diag.Pos{File: name, Line: 1, Column: 1}, "", "%v", err)
	case paperjson.Is(text):
		file, list = paperjson.Import(name, text)
	default:
		file, list = syntax.Parse(name, text)
	}
	return file, text, list
}
