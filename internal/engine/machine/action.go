package machine

import (
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Action compiles a. The result reports whether it passed. After a failure the
// state is fit for Blame and Failure, and then only for Undo or Reset.
func (c *Code) Action(a program.Action) func(*State) bool {
	switch a := a.(type) {
	case *program.Check:
		return c.check(a)
	case *program.Start:
		return c.start(a)
	case *program.Feed:
		return c.feed(a)
	case *program.Assign:
		return c.assign(a)
	case *program.Reserve:
		return c.reserve(a)
	case *program.Sweep:
		return c.sweep(a)
	case *program.Revisit:
		return c.revisit(a)
	}
	panic(fmt.Sprintf("machine: unknown action %T", a))
}

// Actions compiles actions that run in a row, until one fails.
func (c *Code) Actions(list []program.Action) func(*State) bool {
	type step struct {
		run func(*State) bool
		// Most actions compare two operands, and then pass without a call.
		left, right operand
		holds       [3]bool
		plain       bool
	}
	steps := compileAll(list, func(a program.Action) step {
		st := step{run: c.Action(a)}
		if check, ok := a.(*program.Check); ok && check.Cond == nil && isComparison(check.Test) {
			st.left, st.right, st.holds = c.operand(check.Test.Args[0]), c.operand(check.Test.Args[1]), check.Test.Op.Orders()
			st.plain = st.left.simple && st.right.simple
		}
		return st
	})
	if len(steps) == 1 && !steps[0].plain {
		return steps[0].run
	}
	return func(s *State) bool {
		for i := range steps {
			st := &steps[i]
			if st.plain && s.OnHeld == nil {
				a, aOK := st.left.get(s)
				b, bOK := st.right.get(s)
				if aOK && bOK && st.holds[order(a, b)] {
					continue
				}
			}
			if !st.run(s) {
				return false
			}
		}
		return true
	}
}

const undefinedRow = "the result is undefined"

// fail records a failure, and returns whether to go on all the same.
func (s *State) fail(a program.Action, reason string) bool {
	s.failed, s.reason = a, reason
	if s.err != nil && !s.errCited {
		pos, text := s.Blame()
		s.err, s.errCited = fmt.Errorf("%s (%s): %w", text, Cite(pos), s.err), true
	}
	if s.Overlook != nil && s.Overlook(s.FailedAtom()) {
		return s.err == nil
	}
	if s.OnBroken == nil || s.err != nil {
		return false
	}
	s.OnBroken(s.Failure())
	return true
}

// step counts a unit of work, and reports whether to go on.
func (s *State) step() bool {
	if s.Work++; s.Work&0xffff == 0 {
		return s.Poll()
	}
	return s.err == nil
}

// Poll asks Interrupt whether to go on.
func (s *State) Poll() bool {
	if s.Interrupt != nil {
		s.fault(s.Interrupt())
	}
	return s.err == nil
}

// condition is Bool for an expression that is nil for "always".
func (c *Code) condition(e *program.Expr) func(*State) (bool, Status) {
	if e == nil {
		return func(*State) (bool, Status) { return true, OK }
	}
	return c.Bool(e)
}

// Sides evaluate the two numbers that a Check compares. They are nil for any other Check.
type Sides [2]func(*State) (num.Num, Status)

func (c *Code) check(a *program.Check) func(*State) bool {
	cond, test := c.condition(a.Cond), c.Bool(a.Test)
	var sides Sides
	if isComparison(a.Test) {
		sides = Sides{c.Number(a.Test.Args[0]), c.Number(a.Test.Args[1])}
	}
	decide := func(s *State) bool {
		holds, status := test(s)
		switch {
		case status == Undefined:
			return s.fail(a, undefinedRow)
		case status != OK:
		case !holds:
			return s.fail(a, "")
		case s.OnHeld != nil:
			s.OnHeld(a, sides)
		}
		return s.err == nil
	}
	if a.Cond == nil {
		return decide
	}
	missing := c.missing(a.Test)
	return func(s *State) bool {
		applies, status := cond(s)
		if status == Undefined && !missing(s) {
			return s.fail(a, undefinedRow)
		}
		if status != OK || !applies {
			return s.err == nil
		}
		return decide(s)
	}
}

func (c *Code) assign(a *program.Assign) func(*State) bool {
	type letCase struct {
		cond   func(*State) (bool, Status)
		number func(*State) (num.Num, Status)
		text   func(*State) ([]byte, Status)
	}
	target := c.target(a.Var, a.Subs)
	cases := compileAll(a.Cases, func(l *program.LetCase) letCase {
		if l.Value.Op == program.OpChange {
			return letCase{cond: c.condition(l.Cond), number: c.change(a, l.Value)}
		}
		if l.Value.Kind == program.Textual {
			return letCase{cond: c.condition(l.Cond), text: c.Text(l.Value)}
		}
		return letCase{cond: c.condition(l.Cond), number: c.Number(l.Value)}
	})
	return func(s *State) bool {
		for _, l := range cases {
			applies, status := l.cond(s)
			if status == Undefined {
				return s.fail(a, undefinedRow)
			}
			if status != OK || !applies {
				continue
			}
			if l.text != nil {
				var text []byte
				if text, status = l.text(s); status == OK && !s.bindText(target, text, int64(len(text))) {
					status = Undefined
				}
			} else {
				var v num.Num
				if v, status = l.number(s); status == OK && !s.bindNumber(target, v) {
					status = Undefined
				}
			}
			switch status {
			case Missing:
				return s.fail(a, "it reads an element that does not exist")
			case Undefined:
				return s.fail(a, undefinedRow)
			case Absent:
				s.edit(a.Var.ID).empty()
				s.reserve(target)
			}
			return s.err == nil
		}
		return s.fail(a, "none of its definitions applies")
	}
}

func (c *Code) reserve(a *program.Reserve) func(*State) bool {
	target := c.target(a.Var, a.Subs)
	return func(s *State) bool {
		s.reserve(target)
		return s.err == nil
	}
}

func (c *Code) sweep(a *program.Sweep) func(*State) bool {
	from, to, body, id := c.Number(a.From), c.Number(a.To), c.Actions(a.Body), c.indexBase+a.Index.ID
	return func(s *State) bool {
		low, lowStatus := from(s)
		high, highStatus := to(s)
		if lowStatus|highStatus != OK {
			return s.err == nil
		}
		first, last := low.Ceil().Clamp64(), high.Clamp64()
		index := s.edit(id)
		index.status = OK
		for i := first; i <= last; i++ {
			index.n = num.Int(i)
			if !s.step() || !body(s) {
				return false
			}
			if i == last {
				break // i could wrap round
			}
		}
		return true
	}
}
