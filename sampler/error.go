package sampler

import (
	"errors"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
)

// The reasons for which there is no input. An *Error matches one of them with errors.Is.
var (
	ErrUnsatisfiable = draw.ErrUnsatisfiable // the constraints are proved to contradict each other
	ErrUnbounded     = draw.ErrUnbounded     // a variable has no finite range
	ErrGaveUp        = draw.ErrGaveUp        // the budget of steps ran out
	ErrTooLarge      = draw.ErrTooLarge      // what was asked for does not fit in MaxBytes
)

// Error says why there is no input.
type Error struct {
	// The place in the grammar that is the cause. Line is 0 if no one place is.
	File         string
	Line, Column int
	// Constraint is the one that cannot hold or that rejected most, if any.
	Constraint    string
	Message, Hint string

	reason error
}

func (e *Error) Error() string {
	return (&draw.Error{Pos: diag.Pos{File: e.File, Line: e.Line, Column: e.Column}, Message: e.Message, Hint: e.Hint}).Error()
}

// Unwrap returns the reason.
func (e *Error) Unwrap() error { return e.reason }

func public(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*draw.Error](err); ok {
		return &Error{e.Pos.File, e.Pos.Line, e.Pos.Column, e.Constraint, e.Message, e.Hint, e.Reason}
	}
	return err
}
