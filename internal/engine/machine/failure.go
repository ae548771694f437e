package machine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Failure is a constraint that an input breaks, with the values in it.
type Failure struct {
	Atom *program.Atom // nil for a let
	Pos  diag.Pos
	Text string
	// Culprits are the most particular values, such as `a_5 = 0`, and At is the
	// place of the last of them. Context is the other values.
	Culprits, Context []string
	At                Place
	Reason            string
}

// String reads as `a_5 = 7 breaks a_i <= n (array.ccfg:6), where n = 5`.
func (f Failure) String() string {
	subject := "the input breaks"
	if n := len(f.Culprits); n == 1 {
		subject = f.Culprits[0] + " breaks"
	} else if n > 1 {
		subject = strings.Join(f.Culprits[:n-1], ", ") + " and " + f.Culprits[n-1] + " break"
	}
	text := fmt.Sprintf("%s %s (%s)", subject, f.Text, Cite(f.Pos))
	if len(f.Context) > 0 {
		text += ", where " + strings.Join(f.Context, ", ")
	}
	if f.Reason != "" {
		text += ": " + f.Reason
	}
	return text
}

// Cite names a line of a grammar.
func Cite(pos diag.Pos) string {
	if pos.File == "" {
		return fmt.Sprintf("line %d", pos.Line)
	}
	return fmt.Sprintf("%s:%d", pos.File, pos.Line)
}

// Blame returns the constraint or the let behind the last failure.
func (s *State) Blame() (pos diag.Pos, text string) {
	if atom := s.FailedAtom(); atom != nil {
		return atom.Pos, atom.Text
	}
	switch a := s.failed.(type) {
	case *program.Assign:
		return a.Pos, "let " + a.Var.Name
	case *program.Feed:
		return a.Aggregate.Pos, a.Aggregate.Text
	}
	return diag.Pos{}, ""
}

// FailedAtom returns the atom behind the last failure; nil for a let.
func (s *State) FailedAtom() *program.Atom {
	switch a := s.failed.(type) {
	case *program.Check:
		return a.Atom
	case *program.Feed:
		return a.Atom
	}
	return nil
}

// Failure describes the last failure. Nothing may have changed since.
func (s *State) Failure() Failure {
	var e Evidence
	e.Gather(s)
	return e.Failure()
}

// ElementName writes a variable with its subscripts, as a grammar would.
func ElementName(v *program.Var, subs []string) string {
	name, subs := v.Written(subs)
	switch {
	case v.Name == "":
		return "the string"
	case len(subs) == 0:
		return name
	case len(subs) == 1 && !strings.ContainsAny(subs[0], "-/."):
		return name + "_" + subs[0]
	}
	return name + "_{" + strings.Join(subs, ",") + "}"
}

// Shown is how much of a value a message holds.
const Shown = 40

func abbreviate(number string) string {
	if len(number) <= Shown {
		return number
	}
	return fmt.Sprintf("%s... (%d characters)", number[:Shown/2], len(number))
}

// Quote writes the start of text so that it is safe and plain on a terminal.
func Quote(text []byte) string {
	if len(text) > Shown {
		return strconv.Quote(string(text[:Shown])) + "..."
	}
	return strconv.Quote(string(text))
}
