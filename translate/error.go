package translate

import (
	"errors"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// A failure is a failed verification, in which errors.As finds the cause as a public type.
type failure struct{ err error }

func (f failure) Error() string { return f.err.Error() }

func (f failure) Unwrap() error { return f.err }

func (f failure) As(target any) bool {
	switch target := target.(type) {
	case **ccfg.Error:
		if list, ok := errors.AsType[diag.List](f.err); ok {
			*target = &ccfg.Error{Diagnostics: diag.Convert[ccfg.Diagnostic](list)}
			return true
		}
	case **sampler.Error:
		if e, ok := errors.AsType[*draw.Error](f.err); ok {
			*target = &sampler.Error{
				File: e.Pos.File, Line: e.Pos.Line, Column: e.Pos.Column,
				Constraint: e.Constraint, Message: e.Message, Hint: e.Hint,
			}
			return true
		}
	}
	return false
}
