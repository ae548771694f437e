package register

import "github.com/ccfg-lang/ccfg-go/internal/engine/machine"

// A writer's pass may have one choice whose alternatives each run straight through. Its batch picks
// a way for every row, and then does the steps of all ways for all rows. A value counts, and so does
// a check that fails, only in the rows of its own way. That costs less than to guess the branch.

// Fork is that choice.
type Fork struct {
	// Choice is a position in Code.Choices, and Picks the column of each row's way.
	Choice int32
	Picks  Register
	Ways   []Wording
}

// MostWays is the most in a Fork. It is a power of two, so that a mask can stand in for a bounds check.
const MostWays = 8

// canPick reports whether chance alone decides the ways.
func (m *Machine) canPick(fork *Fork) bool {
	return m.Preferred[fork.Choice] < 0 && m.choices[fork.Choice].Total > 0
}

func (m *Machine) pickAll(c *Choice, picks []int64) {
	if c.Even {
		m.Rand.Fill(picks, 0, uint64(len(c.Weights)-1))
		return
	}
	m.Rand.Fill(picks, 0, c.Total-1)
	for row, point := range picks {
		way := int64(0)
		for _, weight := range c.Weights[:len(c.Weights)-1] {
			point -= int64(weight)
			way += truth(point >= 0)
		}
		picks[row] = way
	}
}

// require returns how many of n rows pass a check, or are of another way.
func (m *Machine) require(plan *Rows, step *Step, n int) int {
	for row := 0; ; row++ {
		if step.Op == RequireWithin {
			row = m.within(plan, &step.Instruction, row, n)
		} else {
			row += holding(step.Op, m.column(plan, step.A, n)[row:], m.column(plan, step.B, n)[row:])
		}
		if row == n || step.Way == EveryWay || m.batch.columns[plan.Fork.Picks][row] == step.Way {
			return row
		}
	}
}

// advanceAll is d_i = d_{i-1} + x, where each way has an x of its own that does not vary. It stores nothing.
func (m *Machine) advanceAll(plan *Rows, step *Step, n int) int {
	const largest = 1 << 50 // that a batch can add without an overflow
	a, _ := m.locate(&step.Instruction, nil)
	first, cells := m.state.Ints(a.Slot, nil)
	at := uint64(m.Registers[step.More[0]] - plan.Step - first)
	if at >= uint64(len(cells)) || cells[at] < max(machine.LeastInt, -largest) || cells[at] > largest {
		return 0
	}
	var by [MostWays]int64
	for way, r := range step.By {
		if by[way] = m.Registers[r]; by[way] < -largest || by[way] > largest {
			return 0
		}
	}
	sum, out := cells[at], m.column(plan, step.A, n)
	for row, way := range m.column(plan, plan.Fork.Picks, n)[:len(out)] {
		sum += by[way&(MostWays-1)]
		out[row] = sum
	}
	return n
}
