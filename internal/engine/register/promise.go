package register

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
)

// Promise is whole batches that have passed or are sure to, but are not written. Nothing
// may be written before the whole input is known to be valid, and to draw them
// again then costs less than the memory to keep them.
type Promise struct {
	// At is where in the text they belong.
	At   int
	Rows int64

	plan *Rows
	// isGuided means that the limits of the draws must be worked out too.
	isGuided bool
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
// It follows the least and the greatest value of each column through the steps.
func (m *Machine) isSure(plan *Rows) bool {
	ranges := m.batch.ranges[:0]
	for _, v := range m.Registers {
		ranges = append(ranges, Range{v, v})
	}
	m.batch.ranges = ranges
	for i := range plan.Steps {
		step, ok := &plan.Steps[i], true
		b, c := ranges[step.B], ranges[step.C]
		switch {
		case step.Once, step.Implied, step.Op == Spell, step.Op == Pick:
		case step.Op == Draw:
			const mostRanks = 8 // that Rand.Skip leaves room for
			s := &m.Sources[step.Data]
			ok = s.Uniform && s.Table == nil && s.Members == nil && s.Lower+s.Higher < mostRanks && len(step.More) == 0 &&
				ranges[step.D] == Range{1, 1} && b.High <= c.Low && math.MinInt64 < b.Low && c.High < math.MaxInt64
			ranges[step.A] = Range{b.Low, c.High}
		default:
			ranges[step.A], ok = rangeOf(step.Op, b, c)
		}
		if !ok {
			return false
		}
	}
	return !plan.Open
}

// rangeOf returns what op can give, and reports whether it is known never to fail.
func rangeOf(op Op, a, b Range) (_ Range, ok bool) {
	switch op {
	case Move:
		return a, true
	case Min:
		return Range{min(a.Low, b.Low), min(a.High, b.High)}, true
	case Max:
		return Range{max(a.Low, b.Low), max(a.High, b.High)}, true
	case Add:
		low, lowFits := num.Add64(a.Low, b.Low)
		high, highFits := num.Add64(a.High, b.High)
		return Range{low, high}, lowFits && highFits
	case Sub:
		low, lowFits := num.Sub64(a.Low, b.High)
		high, highFits := num.Sub64(a.High, b.Low)
		return Range{low, high}, lowFits && highFits
	}
	return Range{}, false
}

// promise adds the batch that has just run to promised, or to a new promise if that is nil.
func (m *Machine) promise(plan *Rows, before chance.Rand, promised *Promise, sure bool) *Promise {
	if promised == nil {
		promised = &Promise{At: m.Pos, plan: plan, isGuided: sure && m.batch.guided, again: Machine{
			code: m.code, Registers: slices.Clone(m.Registers), Sources: slices.Clone(m.Sources), Rand: &before,
			choices: slices.Clone(m.choices),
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
		case step.Op == Draw || step.Op == Spell || step.Op == Pick || p.isGuided && step.IsPure() && !step.Once:
			m.try(plan, i, nil, batchRows)
		}
	}
	m.Text, m.Pos = text, 0
	m.printRows(plan, batchRows)
	p.Rows, scratch.batch = p.Rows-batchRows, m.batch
	return m.Pos
}
