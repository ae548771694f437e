package register

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
)

// filler is how one Draw fills its column while its loop runs.
type filler struct {
	table *Table
	// fixed means that every row is drawn alike from window.
	fixed  bool
	window Request
	// seed gives the letters of a Spell, which are drawn only when they are printed.
	seed uint64
}

// isAlike reports whether a whole column can be drawn at once.
func (f *filler) isAlike(s *Source) bool { return f.fixed && (s.Lower == 0 || s.Higher == 0) }

func (m *Machine) prepareFillers(plan *Rows) bool {
	b, r := &m.batch, m.Registers
	b.fillers = slices.Grow(b.fillers[:0], len(plan.Steps))[:len(plan.Steps)]
	b.guided = false
	for i := range plan.Steps {
		in, f := &plan.Steps[i].Instruction, &b.fillers[i]
		if *f = (filler{}); in.Op == Spell && (m.Sources[in.Data].Letters == "" || m.Sources[in.Data].Table != nil) {
			return false
		} else if in.Op != Draw {
			continue
		}
		s := &m.Sources[in.Data]
		if s.Table != nil && s.Table.Next < s.Table.Rows {
			if f.table = s.Table; s.Table.Shared {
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
	}
	// A Source's choices for one row stand together, so that it can delete them together.
	return m.Rand.Source == nil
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
			n = m.within(plan, in, n)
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

// Promise is whole batches that were drawn and checked, but not written. Nothing
// may be written before the whole input is known to be valid, and to draw them
// again then costs less than the memory to keep them.
type Promise struct {
	// At is where in the text they belong.
	At   int
	Rows int64

	plan *Rows
	// again has what it takes to draw them, as it was before the first.
	again Machine
}

// canRepeat reports whether the values are cheap to draw again, and depend on nothing but the sources.
func (m *Machine) canRepeat(plan *Rows) bool {
	for i := range plan.Steps {
		if f := &m.batch.fillers[i]; plan.Steps[i].Op == Draw && f.table == nil && !f.isAlike(&m.Sources[plan.Steps[i].Data]) {
			return false
		}
	}
	return true
}

// isSure reports whether no row can fail, so that rows which are promised need not be drawn before they are printed.
func (m *Machine) isSure(plan *Rows) bool {
	for i := range plan.Steps {
		if step := &plan.Steps[i]; step.Op == Draw && (!m.batch.fillers[i].fixed || !m.Sources[step.Data].plain) {
			return false
		}
	}
	return plan.Sure && !plan.Open
}

// promise adds the batch that has just run to promised, or to a new promise if that is nil.
func (m *Machine) promise(plan *Rows, before chance.Rand, promised *Promise) *Promise {
	if promised == nil {
		promised = &Promise{At: m.Pos, plan: plan, again: Machine{
			code: m.code, Registers: slices.Clone(m.Registers), Sources: slices.Clone(m.Sources), Rand: &before,
		}}
		promised.again.batch.fillers = slices.Clone(m.batch.fillers)
		for i, f := range m.batch.fillers {
			if f.table != nil {
				own := *f.table
				own.Next -= batchRows
				promised.again.batch.fillers[i].table = &own
			}
		}
		m.Promises = append(m.Promises, promised)
	}
	promised.Rows += batchRows
	return promised
}

// Room is how many bytes Keep needs.
func (p *Promise) Room() int { return batchRows * p.plan.widest }

// Scratch is room that promises can use in turn.
type Scratch struct{ batch batch }

// Keep writes the next batch to text, and returns its length. Rows then says how many are left.
func (p *Promise) Keep(text []byte, scratch *Scratch) int {
	m, plan, fillers := &p.again, p.plan, p.again.batch.fillers
	if m.batch.columns == nil {
		if len(scratch.batch.columns) < len(m.Registers) {
			scratch.batch = batch{}
		}
		m.batch = scratch.batch
		m.makeRoom(batchRows)
		m.batch.fillers = fillers
	}
	for i := range plan.Steps {
		switch step, t := &plan.Steps[i], fillers[i].table; {
		case t != nil:
			t.deal(m.column(plan, step.A, batchRows))
			t.Next += batchRows
		case step.Op == Draw || step.Op == Spell:
			m.try(plan, i, nil, batchRows)
		}
	}
	m.Text, m.Pos = text, 0
	m.printRows(plan, batchRows)
	p.Rows, scratch.batch = p.Rows-batchRows, m.batch
	return m.Pos
}
