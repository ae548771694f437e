// Package validator checks inputs against a grammar, byte for byte.
//
// It streams: an array or a string whose constraints need no earlier element
// takes constant memory. Its functions are safe for concurrent use.
package validator

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Every *Error wraps one of these.
var (
	// ErrInvalid means that no derivation of the input satisfies the grammar.
	ErrInvalid = errors.New("the input is invalid")
	// ErrUndecided means that a limit was reached first, such as the budget for
	// backtracking, or that [Fix] or [Parse] has two readings to choose from.
	ErrUndecided = errors.New("the input's validity is undecided")
)

// Options change what is accepted. The zero value is strict.
type Options struct {
	// Lenient forgives line ends, a byte order mark, UTF-16, blank lines, and the
	// amount and kind of spacing. Every value must still be on the right line.
	Lenient bool
}

// Error is the verdict on an input that was not found valid.
type Error struct {
	// Line and Column count from 1. They point at the value that breaks a
	// constraint, or else at the furthest place that any reading reached.
	Line, Column int
	Message      string

	undecided bool
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Unwrap returns ErrInvalid or ErrUndecided.
func (e *Error) Unwrap() error {
	if e.undecided {
		return ErrUndecided
	}
	return ErrInvalid
}

// Validate returns nil if r holds a valid input, and an *Error if it does not
// or a limit was reached. Any other error comes from ctx or r, or is a fault of
// the grammar, such as an overflow in a check. It may stop before the end of r.
func Validate(ctx context.Context, g *ccfg.Grammar, r io.Reader, o Options) error {
	return publish(match.Run(ctx, (*core.Grammar)(g).Program(), r, match.Options{Lenient: o.Lenient}))
}

// Fix returns the strict spelling of an input that is valid under Lenient: data
// itself, if that is strictly valid. It changes no value. Of several readings it takes
// the one that forgives least, and if two are equally near, the error is
// ErrUndecided. Its other errors are Validate's.
func Fix(ctx context.Context, g *ccfg.Grammar, data []byte) ([]byte, error) {
	fixed, err := match.Fix(ctx, (*core.Grammar)(g).Program(), data)
	return fixed, publish(err)
}

func publish(err error) error {
	if verdict, ok := errors.AsType[*match.Error](err); ok {
		return &Error{verdict.Line, verdict.Column, verdict.Message, verdict.Undecided}
	}
	return err
}
