package register

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
)

func (m *Machine) storeRun(plan *Rows, i, n int) {
	step := &plan.Steps[i]
	a, _ := m.locate(&step.Instruction, nil)
	array := m.state.Array(a.Slot, a.Var)
	if m.batch.sizes[i] = array.Size(); n == 0 {
		return
	}
	m.subs = m.subs[:0]
	for _, sub := range step.More {
		m.subs = append(m.subs, m.column(plan, sub, 1)[0])
	}
	var places []machine.Place
	if m.Host == nil && a.Var.Keep < 0 {
		places = m.placesOf(plan, n, step.Field)
	}
	array.SetRun(m.subs, plan.Step, m.column(plan, step.A, n), places)
}

// gather is Load for integers, whose last subscript alone varies. It stops at any that is not simply there.
func (m *Machine) gather(plan *Rows, step *Step, n int) int {
	in, stored := &step.Instruction, n
	last := len(in.More) - 1
	a, leading := m.locate(in, in.More[:last])
	first, cells := m.state.Ints(a.Slot, leading)
	out, missing := m.column(plan, in.A, n), m.column(plan, in.A+1, n)
	clear(missing)
	clear(m.column(plan, in.A+2, n))
	clear(m.column(plan, in.A+3, n))
	if step.Late {
		stored = min(n, step.Back)
		copy(out[stored:], m.column(plan, step.From, n))
	}
	for k, sub := range m.column(plan, in.More[last], stored) {
		if at := uint64(sub - first); at < uint64(len(cells)) && cells[at] >= machine.LeastInt {
			out[k] = cells[at]
		} else if in.D != 0 {
			out[k], missing[k] = 0, 1
		} else {
			return k
		}
	}
	return n
}

// gatherElsewhere is Load for integers in other rows. It stops at one in the row that is being stored, which
// a batch fills ahead of its turn. Each may be a miss in the cache, and here those overlap.
func (m *Machine) gatherElsewhere(plan *Rows, step *Step, n int) int {
	in := &step.Instruction
	a, subs := m.locate(in, in.More)
	for _, r := range in.More {
		m.column(plan, r, n)
	}
	out, missing := m.column(plan, in.A, n), m.column(plan, in.A+1, n)
	absent, undefined := m.column(plan, in.A+2, n), m.column(plan, in.A+3, n)
	isStored := func(r Register, sub int64) bool { return m.Registers[r] == sub }
	for k := range n {
		for d, r := range in.More {
			subs[d] = m.batch.columns[r][k]
		}
		if slices.EqualFunc(step.StoredRow, subs[:len(subs)-1], isStored) {
			return k
		}
		cell, status := m.state.Cell(a.Slot, subs, a.Strict)
		if status != machine.OK && in.Insists {
			return k
		}
		out[k], missing[k] = cell, truth(status == machine.Missing)
		absent[k], undefined[k] = truth(status == machine.Absent), truth(status == machine.Undefined)
	}
	return num.RunWithin(out, machine.LeastInt, math.MaxInt64)
}
