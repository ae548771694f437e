// Package match decides whether an input has a derivation that passes every
// action of a program.
//
// It offers each loop to the register machine, which reads nearly all of most
// inputs. For the rest it is a backtracking machine with an explicit stack. Where the layout offers
// several ways on, it looks ahead within the line, and leaves a choice point
// only if more than one survives. While none is live, input is dropped as soon
// as it is read. Work that backtracking throws away has a budget that is linear
// in the input; past it, the verdict is "undecided".
package match

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// The limits. Passing one makes the verdict undecided; docs/validate.md states them.
const (
	// Steps that may be thrown away, or read nothing: about a second's worth,
	// and more for each byte.
	baseBudget    = 20_000_000
	hastyBudget   = baseBudget / 200
	budgetPerByte = 16
	// bytesPerStep is how much scanning counts as one step.
	bytesPerStep = 16
	// mostChoices keeps open choice points, with their trail, to some 100 MB.
	mostChoices = 1 << 17
	// mostFrames does the same for open loops and calls.
	mostFrames = 1 << 20
	// mostHeld is the input kept for one value, or behind a choice point.
	mostHeld = 256 << 20
	// mostDigits keeps the conversion of a number well under a second.
	mostDigits = 1_000_000
)

// Options change what Run accepts and reports.
type Options struct {
	// Lenient forgives line ends, a byte order mark, UTF-16, blank lines and spacing. Any reading
	// will do for a verdict, so a caller that wants the values reads what Fix returns.
	Lenient bool
	// Observe is told of each event of the derivation, in order, and never of a
	// branch that backtracking left. If the input is not valid, the events stop
	// short. The event is valid only during the call, but its fields may be kept.
	Observe func(*Event)
	// Outline leaves Observe only the events Bound, Opened and Closed, without Text and Subs, at half the cost.
	Outline bool
	// Hasty cuts the budget for backtracking, for a caller that has many inputs to try.
	Hasty bool
	// Overlook says which atoms the input may break. It needs Observe.
	Overlook func(*program.Atom) bool

	// Reach gets a summary of how far the input goes. Unlike Observe, it costs little.
	Reach *reach.Summary
	// Unlowered keeps the register machine out of it, and Passes counts which engine read how many.
	Unlowered bool
	Passes    *register.Tally

	tolerant bool     // a failed action is an event
	fix      *nearest // collect the strict spelling
}

// Error is a verdict other than "valid".
type Error struct {
	Line, Column int
	Message      string
	Undecided    bool
	// Spacing means that Lenient forgives this fault.
	Spacing bool
	// Atom is the constraint that is broken, if the fault is not in the layout.
	Atom *program.Atom
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// Run returns nil if r holds a valid input, or an *Error. Any other error comes
// from ctx or r, or is a fault of the grammar that this input brought to light.
func Run(ctx context.Context, p *program.Program, r io.Reader, o Options) error {
	l := program.Derived(p, newListing)
	m, _ := l.idle.Get().(*matcher)
	if m == nil {
		m = &matcher{listing: l, state: l.code.NewState(), runners: make([]runner, 2*l.lowered)}
		m.state.Interrupt = func() error { return m.ctx.Err() }
	}
	m.reset(ctx, r, o)
	if o.Reach != nil {
		m.Observe, m.state.OnHeld = summarize(p, o.Reach, o.Observe), m.emitChecked
	}
	err := m.match()
	if len(m.in.buffer) <= fullBuffer {
		m.Options, m.ctx, m.in.source, m.fixed = Options{}, nil, nil, nil
		l.idle.Put(m)
	}
	return err
}

// Broken lists each atom, and each let, that input breaks, at its first
// instance. The list is empty if input is valid. Where the layout is ambiguous
// it follows the first reading; an *Error means that there is none, or that a
// Hasty search could not decide.
func Broken(ctx context.Context, p *program.Program, input []byte) ([]machine.Failure, error) {
	err := Run(ctx, p, bytes.NewReader(input), Options{Hasty: true})
	if verdict, ok := errors.AsType[*Error](err); !ok || verdict.Undecided {
		return nil, err
	}
	var failures []machine.Failure
	seen := map[culprit]bool{}
	err = Run(ctx, p, bytes.NewReader(input), Options{Hasty: true, tolerant: true, Observe: func(e *Event) {
		if f := e.failure; f != nil && !seen[culprit{f.Atom, f.Text}] {
			seen[culprit{f.Atom, f.Text}] = true
			failures = append(failures, *f)
		}
	}})
	return failures, err
}

// culprit is an atom, or the text of a let.
type culprit struct {
	atom *program.Atom
	text string
}
