// Package parser reads grammar files without compiling them, for formatters,
// editors and linters. To use a grammar, see package ccfg.
package parser

import (
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/source"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A File is a parsed grammar. It is immutable, and safe for concurrent use.
type File struct {
	tree     *syntax.File
	warnings diag.List
}

// Parse reads .ccfg text, or the JSON of the CCFG paper, which it rewrites
// into the language. It checks form only: an unknown name is no error here.
// The name is used in positions, and any error is an [*Error].
func Parse(name string, src []byte) (*File, error) {
	tree, _, list := source.Parse(name, src)
	if list.HasErrors() {
		return nil, &Error{diag.Convert[Diagnostic](list)}
	}
	return &File{tree, list}, nil
}

// String returns the file's canonical text, with its comments.
func (f *File) String() string { return syntax.Format(f.tree) }

// Warnings says what was left out of a grammar in the paper's JSON.
func (f *File) Warnings() []Diagnostic { return diag.Convert[Diagnostic](f.warnings) }

// Inspect calls visit for each node in the order of the source. If visit
// returns false, the nodes inside that one are skipped.
func (f *File) Inspect(visit func(Node) bool) {
	syntax.Inspect(f.tree, func(n syntax.Node) bool {
		node := Node{n}
		return node.Kind() == "" || visit(node)
	})
}

// A Position is a place in a file. In a grammar that came from JSON, it is the
// start of the string that held the production or the constraint.
type Position struct {
	File   string
	Line   int // from 1
	Column int // from 1, in characters
}

// String returns FILE:LINE:COLUMN.
func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// A Diagnostic is one error or warning. It converts to and from a
// [github.com/ccfg-lang/ccfg-go/ccfg.Diagnostic], which describes its fields:
// File, Line, Column, Warning, Message, Hint and Excerpt.
type Diagnostic diag.Fields

// String returns the position and the message, then the excerpt with a caret, then the hint.
func (d Diagnostic) String() string { return diag.Diagnostic(d).String() }

// An Error says why a file does not parse.
type Error struct {
	// Diagnostics holds an error for each faulty line, and any warnings, in the order of the source.
	Diagnostics []Diagnostic
}

// Error renders every diagnostic.
func (e *Error) Error() string {
	return diag.List(diag.Convert[diag.Diagnostic](e.Diagnostics)).Error()
}
