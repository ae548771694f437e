package register

import (
	"math"
	"slices"
)

// filler is how one Draw fills its column while its loop runs.
type filler struct {
	table *Table
	// fixed means that every row is drawn alike from window.
	fixed  bool
	window Request
	// rows is how many the latest batch has drawn.
	rows int
	// isMet marks an Implied check whose value chance alone has drawn.
	isMet bool
	// seed gives the letters of a Spell, which are drawn only when they are printed.
	seed uint64
}

// isAlike reports whether a whole column can be drawn at once.
func (f *filler) isAlike(s *Source) bool { return f.fixed && (s.Lower == 0 || s.Higher == 0) }

func (m *Machine) prepareFillers(plan *Rows) bool {
	b, r := &m.batch, m.Registers
	b.fillers = slices.Grow(b.fillers[:0], len(plan.Steps))[:len(plan.Steps)]
	b.guided = false
	isUniform := false // the latest Draw
	for i := range plan.Steps {
		in, f := &plan.Steps[i].Instruction, &b.fillers[i]
		if *f = (filler{isMet: isUniform}); in.Op == Spell && (m.Sources[in.Data].Letters == "" || m.Sources[in.Data].Table != nil) {
			return false
		} else if in.Op != Draw {
			continue
		}
		s := &m.Sources[in.Data]
		inWay := plan.Steps[i].Way != EveryWay
		if isUniform = s.Uniform && s.Table == nil; s.Table != nil && s.Table.Next < s.Table.Rows {
			if f.table = s.Table; s.Table.Shared || inWay {
				return false
			}
			continue
		}
		varies := plan.Varies[in.B] || plan.Varies[in.C] || plan.Varies[in.D] || len(in.More) > 0
		f.window, b.guided = Request{Low: r[in.B], High: r[in.C], Step: r[in.D]}, b.guided || varies
		if !varies && s.isFinite(&f.window) {
			if f.fixed = s.Uniform; !s.Uniform {
				f.window, f.fixed = m.Host.Window(int(in.Data), f.window)
			}
		}
		// The host may remember what it proposes, and so is not asked for the rows of other ways.
		if inWay && !s.Uniform && !f.fixed {
			return false
		}
	}
	// A Source's choices for one row stand together, so that it can delete them together.
	return m.Rand.Source == nil && (plan.Fork == nil || m.canPick(plan.Fork))
}

// isFinite reports whether there are values to draw, and an end to them.
func (s *Source) isFinite(r *Request) bool {
	low, high := r.Low > math.MinInt64, r.High < math.MaxInt64
	return r.Low <= r.High && (low && high || s.Bounded && (low || high))
}

// fill is Draw for n rows, and returns how many it could draw.
func (m *Machine) fill(plan *Rows, i, n int) int {
	in, f := &plan.Steps[i].Instruction, &m.batch.fillers[i]
	s, out := &m.Sources[in.Data], m.column(plan, in.A, n)
	switch {
	case f.table != nil:
		out = out[:min(n, f.table.Rows-f.table.Next)]
		f.table.deal(out)
		if n = len(out); m.batch.guided || !plan.Varies[in.B] && !plan.Varies[in.C] {
			n = m.within(plan, in, 0, n)
		}
		for k := 0; k < n && s.Members != nil; k++ {
			if !s.isMember(out[k]) {
				return k
			}
		}
		return n
	case f.isAlike(s):
		return m.fillAlike(s, &f.window, out)
	}
	low, high, step := m.column(plan, in.B, n), m.column(plan, in.C, n), m.column(plan, in.D, n)
	first := 0
	if s.plain && !plan.Varies[in.D] && m.Registers[in.D] == 1 {
		first = m.Rand.FillBetween(out, low, high)
	}
	for k := first; k < len(out); k++ {
		request := Request{Low: low[k], High: high[k], Step: step[k]}
		if len(in.More) > 0 {
			request.Pace = m.column(plan, in.More[0], n)[k]
		}
		if !m.propose(int(in.Data), &request, &out[k]) || !s.allows(&request, out[k]) {
			return k
		}
	}
	return n
}

func (m *Machine) fillAlike(s *Source, window *Request, out []int64) int {
	first, last := window.Low, uint64(window.High-window.Low)/uint64(window.Step)
	var members []int64
	if s.Members != nil {
		if members = s.within(window.Low, window.High); len(members) == 0 {
			return 0
		}
		last = uint64(len(members) - 1)
	}
	if members != nil || window.Step != 1 {
		first = 0
	}
	m.Rand.Fill(out, first, last)
	for range s.Lower + s.Higher {
		other := slices.Grow(m.batch.cells[:0], len(out))[:len(out)]
		m.Rand.Fill(other, first, last)
		if m.batch.cells = other; s.Lower == 0 {
			comparison(Min, out, out, other)
		} else {
			comparison(Max, out, out, other)
		}
	}
	for k := 0; k < len(out) && members != nil; k++ {
		out[k] = members[out[k]]
	}
	for k := 0; k < len(out) && members == nil && window.Step != 1; k++ {
		out[k] = window.Low + window.Step*out[k]
	}
	return len(out)
}

// A carried value was drawn for the row at a cut.
type carried struct {
	source int32
	value  int64
}

// carry has the row at a cut start from what the batch drew for it. Drawn anew, a way or a value after which
// others are often rejected would become rare, where a single pass keeps it and draws those again.
func (m *Machine) carry(plan *Rows, row int) {
	b, way := &m.batch, int64(EveryWay)
	if fork := plan.Fork; fork != nil {
		way = b.columns[fork.Picks][row]
		m.picked = m.choices[fork.Choice].Targets[way]
	}
	m.carried = m.carried[:0]
	for i := range slices.Backward(plan.Steps) {
		step, f := &plan.Steps[i], &b.fillers[i]
		if step.Op == Draw && f.table == nil && row < f.rows && (step.Way == EveryWay || step.Way == way) {
			m.carried = append(m.carried, carried{step.Data, b.columns[step.A][row]})
		}
	}
}

// takeCarried is Draw, if the next value that is carried suits it.
func (m *Machine) takeCarried(in *Instruction, r *Request) bool {
	last := len(m.carried) - 1
	if last < 0 || m.carried[last].source != in.Data || m.tries > 0 {
		return false
	}
	m.Registers[in.A], m.carried = m.carried[last].value, m.carried[:last]
	return m.Sources[in.Data].allows(r, m.Registers[in.A]) && (m.Registers[in.A]-r.Low)%r.Step == 0
}
