package ccfg

import "github.com/ccfg-lang/ccfg-go/internal/base/diag"

// A Diagnostic is one error or warning about a grammar. It is a struct of these
// fields, whose names in lower case are their keys in JSON:
//
//	File    string
//	Line    int    // from 1
//	Column  int    // from 1, in characters
//	Warning bool
//	Message string
//	Hint    string // how to mend it; left out of JSON if empty
//	Excerpt string // the line of the source; likewise
type Diagnostic diag.Fields

// String returns the position and the message, then the excerpt with a caret, then the hint.
func (d Diagnostic) String() string { return diag.Diagnostic(d).String() }

// An Error says why a grammar does not compile.
type Error struct {
	// Diagnostics holds the errors, and any warnings, in the order of the source.
	Diagnostics []Diagnostic
}

// Error renders every diagnostic.
func (e *Error) Error() string { return e.Unwrap().Error() }

// Unwrap returns the diagnostics in the form that the ccfg command prints.
func (e *Error) Unwrap() error { return diag.List(diag.Convert[diag.Diagnostic](e.Diagnostics)) }
