package machine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/diag"
	"github.com/ccfg-lang/ccfg-go/internal/num"
	"github.com/ccfg-lang/ccfg-go/internal/program"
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
	f := Failure{Atom: s.FailedAtom(), Reason: s.reason}
	f.Pos, f.Text = s.Blame()
	var parts []*program.Expr
	WalkExprs(s.failed, func(e *program.Expr) { parts = append(parts, e) })
	if check, ok := s.failed.(*program.Check); ok && check.Test.Op == program.OpAggregate {
		if sl := &s.slots[s.code.aggregateBase+check.Test.Aggregate.ID]; sl.status == OK && f.Reason == "" {
			f.Reason, f.At = sl.store.(*predicate).lack(), sl.at
		}
	}
	var values []shownValue
	for i, e := range parts {
		// A string is not shown beside its own character or length.
		inner := i > 0 && (parts[i-1].Op == program.OpChar || parts[i-1].Op == program.OpLen)
		if !inner {
			values = s.show(values, e, &f)
		}
	}
	top := 0
	for _, v := range values {
		top = max(top, v.rank)
	}
	for _, v := range values {
		switch {
		case slices.Contains(f.Culprits, v.text) || slices.Contains(f.Context, v.text):
		case v.rank == top:
			f.Culprits, f.At = append(f.Culprits, v.text), max(f.At, v.at)
		default:
			f.Context = append(f.Context, v.text)
		}
	}
	if f.At == 0 {
		f.At = s.At
	}
	return f
}

type shownValue struct {
	text string
	at   Place
	rank int // higher for a value that fewer instances of the constraint share
}

// show appends e's value, if e is something that the input or the constraint names.
func (s *State) show(values []shownValue, e *program.Expr, f *Failure) []shownValue {
	if e.Op == program.OpScript {
		for _, v := range e.Script.Vars {
			if v.Dims == 0 {
				kind := program.Whole
				if v.Type == program.String {
					kind = program.Textual
				}
				values = s.show(values, &program.Expr{Op: program.OpRef, Kind: kind, Var: v}, f)
			}
		}
	}
	shown, named := s.identify(e)
	if !named {
		return values
	}
	switch value, status := s.format(e); status {
	case OK:
		shown.text += " = " + value
		return append(values, shown)
	case Undefined:
		if e.Op != program.OpAggregate {
			f.Reason = shown.text + " does not exist"
		}
	}
	return values
}

// identify names e with its subscripts worked out, and finds its place.
func (s *State) identify(e *program.Expr) (v shownValue, named bool) {
	var char *program.Expr
	switch e.Op {
	case program.OpAggregate:
		at := s.slots[s.code.aggregateBase+e.Aggregate.ID].at
		return shownValue{e.Aggregate.Text, at, 2 * (1 + e.Aggregate.Scope.Depth)}, !e.Aggregate.Kind.IsPredicate()
	case program.OpLen:
		v, named = s.identify(e.Args[0])
		v.text = "|" + v.text + "|"
		return v, named
	case program.OpChar:
		e, char = e.Args[0], e.Args[1]
	}
	if e.Op != program.OpRef {
		return v, false
	}
	var subs []string
	for _, sub := range e.Args {
		text, _ := s.format(sub)
		subs = append(subs, text)
	}
	v.at = s.placeOf(e)
	if char != nil {
		position, _ := s.probe(char).number(s)
		subs = append(subs, position.String())
		if i, ok := position.Int64(); ok && v.at != 0 && i >= 1 {
			if text, _ := s.probe(e).text(s); i <= int64(len(text)) {
				v.at += Place(i - 1)
			}
		}
	}
	v.text, v.rank = ElementName(e.Var, subs), 2*(e.Var.Scope.Depth+len(subs))
	if e.Var.Let != nil {
		v.rank = max(v.rank-1, 0) // it is not in the input
	}
	return v, true
}

// ElementName writes a variable with its subscripts, as a grammar would.
func ElementName(v *program.Var, subs []string) string {
	switch {
	case v.Name == "":
		return "the string"
	case len(subs) == 0:
		return v.Name
	case len(subs) == 1 && !strings.ContainsAny(subs[0], "-/."):
		return v.Name + "_" + subs[0]
	}
	return v.Name + "_{" + strings.Join(subs, ",") + "}"
}

func (s *State) placeOf(ref *program.Expr) Place {
	if _, direct := s.code.slotOf(ref); !direct && ref.Var.Keep == program.KeepAll {
		if found, status := s.code.lookup(ref)(s); status == OK && found.position < len(found.row.places) {
			return found.row.places[found.position]
		}
		return 0
	}
	// Of an array that is not kept whole, a constraint always involves the latest element.
	return s.slots[ref.Var.ID].at
}

func (s *State) format(e *program.Expr) (string, Status) {
	if e.Kind == program.Textual && (e.Op != program.OpRef || !e.Var.LengthOnly) {
		text, status := s.probe(e).text(s)
		return Quote(text), status
	}
	v, status := s.probe(e).number(s)
	return abbreviate(v.String()), status
}

// A probe evaluates a part of an action, for a report.
type probe struct {
	number func(*State) (num.Num, Status)
	text   func(*State) ([]byte, Status)
}

func (s *State) probe(e *program.Expr) probe {
	p, ok := s.probes[e]
	if !ok {
		if e.Kind == program.Textual {
			p.text = s.code.Text(e)
		}
		if e.Kind.IsNumber() || e.Op == program.OpRef {
			p.number = s.code.Number(e)
		}
		const most = 1 << 12 // parts made for one report must not pile up
		if s.probes == nil || len(s.probes) > most {
			s.probes = map[*program.Expr]probe{}
		}
		s.probes[e] = p
	}
	return p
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
