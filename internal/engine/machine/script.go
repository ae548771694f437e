package machine

import (
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// scriptWork is what one run of a check costs beside its arrays, in steps of a sweep.
const scriptWork = 64

func (c *Code) script(script *program.Script) func(*State) (bool, Status) {
	return func(s *State) (bool, Status) {
		values := make([]any, len(script.Vars))
		for i, v := range script.Vars {
			if v.Dims == 0 {
				if sl := &s.slots[v.ID]; sl.status == OK {
					values[i] = s.scriptValue(v, sl.n, sl.text)
				}
			} else if sl := &s.slots[c.columns[v.ID]]; sl.status == OK {
				values[i] = s.scriptArray(v, sl.store.(*column), 0)
			}
		}
		if s.err != nil {
			return false, Undefined
		}
		s.Work += scriptWork
		holds, steps, err := script.Holds(values, s.Interrupt)
		s.ScriptSteps += steps
		if err != nil {
			s.fault(err)
			return false, Undefined
		}
		return holds, OK
	}
}

func (s *State) scriptValue(v *program.Var, n num.Num, text []byte) any {
	if v.Type == program.String {
		return string(text)
	}
	small, fits := n.Int64()
	if !fits {
		s.fault(fmt.Errorf("check takes integers of 64 bits, but %s is %s", v.Name, abbreviate(n.String())))
	}
	return small
}

func (s *State) scriptArray(v *program.Var, c *column, id int) []any {
	r := &c.rows[id]
	s.Work += int64(len(r.cells))
	values := make([]any, len(r.cells))
	for i, cell := range r.cells {
		switch {
		case r.inner:
			values[i] = s.scriptArray(v, c, int(cell))
		case cell == absentCell:
		case v.Type == program.String:
			values[i] = string(c.text(cell))
		default:
			values[i] = s.scriptValue(v, c.number(cell), nil)
		}
	}
	return values
}
