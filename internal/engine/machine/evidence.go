package machine

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Evidence is the values behind a failure, not yet put into words. A search
// meets many failures and reports one, so gathering reuses its room.
type Evidence struct {
	failure Failure
	values  []value
	subs    []num.Num
	texts   intern.List
}

// value is a part's value. Its subscripts end at subs, and its text has the value's own position.
type value struct {
	*part
	status Status
	n      num.Num
	subs   int
	at     Place
}

// A part is what an action names: an element, a character or the length of one, or an aggregate.
type part struct {
	expr   *program.Expr
	v      *program.Var // nil for an aggregate
	rank   int          // higher if fewer instances of the constraint share it
	subs   []func(*State) (num.Num, Status)
	number func(*State) (num.Num, Status)
	text   func(*State) ([]byte, Status)
	place  func(*State) Place
	origin func(*State) string // if set, gives the reason of a failure
}

// parts lists what a names, in order.
func (c *Code) parts(a program.Action) []*part {
	var parts []*part
	var outer *program.Expr // a string is not shown beside its own character or length
	unnamed := map[*program.Expr]bool{}
	WalkExprs(a, func(e *program.Expr) {
		for _, arg := range bookkeeping(e) {
			unnamed[arg] = true
		}
		inner := outer != nil && outer.Args[0] == e
		if outer = nil; e.Op == program.OpChar || e.Op == program.OpLen {
			outer = e
		}
		switch {
		case inner, unnamed[e]:
		case e.Op == program.OpElement:
			parts = append(parts, c.stateElementPart(e))
		case e.Op == program.OpScript:
			for _, v := range e.Script.Vars {
				ref := &program.Expr{Op: program.OpRef, Var: v}
				if v.Type == program.String {
					ref.Kind = program.Textual
				}
				if v.Dims == 0 {
					parts = append(parts, c.part(ref, ref))
				}
			}
		case e.Op == program.OpAggregate && !e.Aggregate.IsPredicate():
			id := c.aggregateBase + e.Aggregate.ID
			parts = append(parts, &part{expr: e, rank: 2 * (1 + e.Aggregate.Scope.Depth), number: c.Number(e), place: func(s *State) Place { return s.slots[id].at }})
		case e.Op == program.OpLookup:
			parts = append(parts, c.entryPart(e))
		case e.Op == program.OpRef:
			parts = append(parts, c.part(e, e))
		case outer != nil && e.Args[0].Op == program.OpRef:
			parts = append(parts, c.part(e, e.Args[0]))
		}
	})
	return parts
}

// part compiles e, which is ref or else a character or the length of it.
func (c *Code) part(e, ref *program.Expr) *part {
	p := &part{expr: e, v: ref.Var, subs: compileAll(ref.Args, c.Number), place: c.place(ref)}
	if e.Kind == program.Textual {
		p.text = c.Text(e)
	} else {
		p.number = c.Number(e)
	}
	if e.Op == program.OpChar {
		p.subs = append(p.subs, c.Number(e.Args[1]))
	}
	if p.rank = 2 * (p.v.Scope.Depth + len(p.subs)); p.v.Let != nil {
		p.rank = max(p.rank-1, 0) // it is not in the input
	}
	return p
}

func (c *Code) place(ref *program.Expr) func(*State) Place {
	if _, direct := c.slotOf(ref); direct || ref.Var.Keep != program.KeepAll {
		// Of an array that is not kept whole, a constraint always involves the latest element.
		return func(s *State) Place { return s.slots[ref.Var.ID].at }
	}
	lookup := c.lookup(ref)
	return func(s *State) Place {
		if found, status := lookup(s); status == OK && found.position < len(found.row.places) {
			return found.row.places[found.position]
		}
		return 0
	}
}

// Gather notes the last failure of s. Nothing may have changed since.
func (e *Evidence) Gather(s *State) {
	f := &e.failure
	*f = Failure{Atom: s.FailedAtom(), Reason: s.reason, At: s.At}
	f.Pos, f.Text = s.Blame()
	e.values, e.subs = e.values[:0], e.subs[:0]
	e.texts.Truncate(0)
	if check, ok := s.failed.(*program.Check); ok && check.Test.Op == program.OpAggregate {
		if sl := &s.slots[s.code.aggregateBase+check.Test.Aggregate.ID]; sl.status == OK && f.Reason == "" {
			f.Reason, f.At = sl.store.(*predicateStore).Lack(), sl.at
			return
		}
	}
	parts, known := s.parts[s.failed]
	if !known {
		if parts = s.code.parts(s.failed); s.parts == nil {
			s.parts = map[program.Action][]*part{}
		}
		s.parts[s.failed] = parts
	}
	for _, p := range parts {
		v := value{part: p, at: p.place(s)}
		if p.origin != nil {
			f.Reason = cmp.Or(p.origin(s), f.Reason)
		}
		for _, sub := range p.subs {
			n, _ := sub(s)
			e.subs = append(e.subs, n)
		}
		var text []byte
		if v.subs = len(e.subs); p.text != nil {
			text, v.status = p.text(s)
		} else {
			v.n, v.status = p.number(s)
		}
		if p.expr.Op == program.OpChar && v.status == OK && v.at != 0 {
			v.at += Place(e.subs[v.subs-1].Clamp64() - 1)
		}
		e.values = append(e.values, v)
		e.texts.Add(text[:min(len(text), Shown+1)])
	}
}

// Failure puts the evidence into words.
func (e *Evidence) Failure() Failure {
	f, top, at := e.failure, 0, Place(0)
	for _, v := range e.values {
		if v.status == OK {
			top = max(top, v.rank)
		}
	}
	for i, v := range e.values {
		shown := abbreviate(v.n.String())
		if v.text != nil {
			shown = Quote(e.texts.At(i))
		}
		switch text := e.name(v) + " = " + shown; {
		case v.status == Undefined && v.v != nil:
			f.Reason = e.name(v) + " does not exist"
		case v.status != OK || slices.Contains(f.Culprits, text) || slices.Contains(f.Context, text):
		case v.rank == top:
			f.Culprits, at = append(f.Culprits, text), max(at, v.at)
		default:
			f.Context = append(f.Context, text)
		}
	}
	if at != 0 {
		f.At = at
	}
	return f
}

// name writes v's part with its subscripts worked out.
func (e *Evidence) name(v value) string {
	if v.v == nil {
		return v.expr.Aggregate.Text
	}
	subs := compileAll(e.subs[v.subs-len(v.part.subs):v.subs], func(n num.Num) string { return abbreviate(n.String()) })
	if v.expr.Op == program.OpLen || v.v.IsSet() {
		return "|" + ElementName(v.v, subs) + "|"
	}
	return ElementName(v.v, subs)
}
