package ccfg

import "github.com/ccfg-lang/ccfg-go/internal/base/diag"

// A Diagnostic is one error or warning about a grammar.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line"`   // from 1
	Column  int    `json:"column"` // from 1, in characters
	Warning bool   `json:"warning"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`    // how to mend it
	Excerpt string `json:"excerpt,omitempty"` // the line of the source
}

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
func (e *Error) Unwrap() error {
	list := make(diag.List, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		list[i] = diag.Diagnostic(d)
	}
	return list
}

func diagnostics(list diag.List) []Diagnostic {
	var out []Diagnostic
	for _, d := range list {
		out = append(out, Diagnostic(d))
	}
	return out
}
