package register

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
)

// A loop whose passes run straight through can do many at once: each register
// becomes a column, and each instruction a loop over it. First come the steps
// that can be taken back, each of which may cut the batch short before a row
// that it does not pass. The effects follow for the rows that are left. The row
// at the cut runs by itself, as does the last, and so nothing but the effects
// and that row's draws need outlive a batch.

// Rows is the passes of such a loop, each with the text that stands before the next.
type Rows struct {
	Steps []Step
	// Varies marks, by register, those that change from pass to pass.
	Varies []bool
	// Wording is empty in a sweep, and where there is a Fork.
	Wording
	Fork *Fork
	// Step is what a pass adds to the index.
	Step int64
	// Open means that a pass is taken only if another is sure to follow it.
	Open bool

	layout
}

// Wording is the text of a row.
type Wording struct {
	// Lead is the text before the first of Fields.
	Lead   string
	Fields []Field
}

// EveryWay is the Way of a step outside a Fork.
const EveryWay = -1

// Step is an instruction of a pass.
type Step struct {
	Instruction
	// Field is the one that was read last before it.
	Field int
	// Way is the alternative in whose rows it counts. By has, for an Advance, what each way adds.
	Way int64
	By  []Register
	// Implied marks a check that any value within the limits of the Draw before it passes.
	Implied bool
	// Once means that it gives the same in every pass.
	Once bool
	// Checks means that more than the limits of a Draw hang on it.
	Checks bool
	// Late marks a Store that waits for the end of the batch. A Load of what it
	// stores takes the column From instead, Back rows earlier.
	Late bool
	From Register
	Back int
	// Elsewhere marks a Load from any row but the one that the batch stores in, which has the subscripts StoredRow.
	Elsewhere bool
	StoredRow []Register
}

// Field is a value of a row, and the text after it.
type Field struct {
	Value Register
	After string
	// Letters is set for a value of one byte: by byte if it is read, and by value if it is written.
	Letters []int64
	// Put is set for what a writer prints other than as an integer or a letter. Most is its longest.
	Put  *Instruction
	Most int
	// Places is set for a decimal that always has so many.
	Places int
}

const (
	fewestRows = 12  // that repay setting up a batch
	batchRows  = 512 // whose columns stay in the nearest cache
)

// batch is the room for batches, and what has been learned of how they fare.
type batch struct {
	columns [][]int64 // by register
	filled  []bool    // which columns hold a register that does not vary
	fillers []filler  // by step
	sizes   []int     // by step: of the array or the predicate before the batch
	ranges  []Range   // by register, for isSure
	paces   []pace    // by Batches
	guided  bool      // some Draw takes its values by limits that vary
	most    int       // rows in the longest batch of this run

	cells  []int64
	parts  []int64 // of the padded numbers and the decimals
	forms  []uint8 // of each cell that is printed
	starts []int32 // of each cell in the text
	places []machine.Place
	fields []printedField
}

// pace keeps a loop whose batches are often cut from wasting much on them.
type pace struct{ rows, pause, rest int }

func (b *batch) reset() { clear(b.paces) }

func (m *Machine) runBatches(in *Instruction, rows int64) {
	b, r, plan := &m.batch, m.Registers, m.code.Batches[in.Data]
	if b.paces == nil {
		b.paces = make([]pace, len(m.code.Batches))
	}
	p := &b.paces[in.Data]
	m.carried = m.carried[:0]
	if p.rest > 0 {
		p.rest--
		return
	}
	if p.rows == 0 {
		p.rows = batchRows
	}
	if !m.prepare(plan, int(min(rows, batchRows))) {
		p.rest = math.MaxInt32
		return
	}
	var promised *Promise
	promises := in.B == Left && m.Promising && rows >= batchRows
	sure := promises && m.isSure(plan)
	promises = sure || promises && m.canRepeat(plan)
	for outermost := in.B == Left; rows >= fewestRows && (!outermost || m.Pos <= m.Soft); {
		n := int(min(rows, int64(p.rows), int64(b.most)))
		var before chance.Rand
		if m.Rand != nil {
			before = *m.Rand
		}
		tried, done := n, n
		if sure && n == batchRows {
			m.Rand.Skip(batchRows * len(plan.Steps))
		} else {
			tried, done = m.runBatch(plan, in, n)
		}
		if promises && done == batchRows {
			promised = m.promise(plan, before, promised, sure)
		} else {
			promised = nil
			m.pass(plan, done)
		}
		if done > 0 {
			r[in.A], r[in.B], rows = r[in.A]+plan.Step*int64(done), r[in.B]-int64(done), rows-int64(done)
		}
		if done < tried {
			p.cut(done)
		}
		if !m.goesOn(int64(n)) || done < n {
			return
		}
		p.rows, p.pause = min(2*p.rows, batchRows), 0
	}
}

func (p *pace) cut(done int) {
	const longestPause = 1 << 10
	if p.rows = max(2*done, 2*fewestRows); done < fewestRows {
		p.pause = min(2*p.pause+1, longestPause)
		p.rest = p.pause - 1
	}
}

// prepare gets ready for batches of up to most rows, and reports whether there can be any.
func (m *Machine) prepare(plan *Rows, most int) bool {
	m.makeRoom(1)
	m.batch.sizes = slices.Grow(m.batch.sizes[:0], len(plan.Steps))[:len(plan.Steps)]
	for i := range plan.Steps {
		if plan.Steps[i].Once && !m.doOnce(plan, i) {
			return false
		}
	}
	m.makeRoom(most)
	return m.Host == nil || m.prepareFillers(plan)
}

func (m *Machine) makeRoom(rows int) {
	b := &m.batch
	if b.columns == nil {
		b.columns, b.filled = make([][]int64, len(m.Registers)), make([]bool, len(m.Registers))
	}
	clear(b.filled)
	b.most = rows
}

// doOnce puts the result of a step that does not vary in its registers.
func (m *Machine) doOnce(plan *Rows, i int) bool {
	in, r := &plan.Steps[i].Instruction, m.Registers
	if in.Op == Allot {
		// Spend sees to it that the rows keep to the budget.
		each := m.Budgets[in.Data].Each
		r[in.A], r[in.A+1], r[in.A+2], r[in.A+3] = each.Low, each.High, each.Low, each.High
		return true
	}
	done := m.try(plan, i, nil, 1)
	r[in.A], m.batch.filled[in.A] = m.batch.columns[in.A][0], false
	return done == 1
}

// column returns the first n rows of a register.
func (m *Machine) column(plan *Rows, r Register, n int) []int64 {
	b := &m.batch
	if len(b.columns[r]) <= b.most {
		b.columns[r] = make([]int64, min(2*b.most, batchRows)+1)
	}
	if !plan.Varies[r] && !b.filled[r] {
		b.filled[r] = true
		for i := range b.columns[r][:b.most] {
			b.columns[r][i] = m.Registers[r]
		}
	}
	return b.columns[r][:n]
}

// runBatch returns how many of n rows there was text or room for, and how many of those passed.
func (m *Machine) runBatch(plan *Rows, loop *Instruction, n int) (tried, done int) {
	if m.Host != nil {
		n = min(n, (m.Hard-m.Pos)/plan.widest)
	} else if plan.Fields != nil {
		n = m.scanRows(plan, n, loop.B == Left)
	}
	if tried = n; n <= 0 {
		return 1, 0
	}
	for i := range plan.Steps {
		step := &plan.Steps[i]
		if !step.Once && (step.Checks || m.batch.guided) && (!step.Implied || !m.batch.fillers[i].isMet) {
			n = m.try(plan, i, loop, n)
		}
		if step.Op == Draw {
			m.batch.fillers[i].rows = n
		}
	}
	if plan.Open && n > 0 {
		n, tried = n-1, tried-1
	}
	n = m.feedAll(plan, n)
	for i := range plan.Steps {
		m.finish(plan, i, n, tried)
	}
	if m.Host != nil && n < tried {
		m.carry(plan, n)
	}
	return tried, n
}

// try does what can be taken back of step i, and returns how many of n rows pass it.
func (m *Machine) try(plan *Rows, i int, loop *Instruction, n int) int {
	in, r := &plan.Steps[i].Instruction, m.Registers
	column := func(r Register) []int64 { return m.column(plan, r, n) }
	switch in.Op {
	case Next: // stands for the index, or the passes left, in A
		v, step := r[in.A], plan.Step
		if in.A == loop.B {
			step = -1
		}
		values := column(in.A)
		for k := range values {
			values[k], v = v, v+step
		}
	case Move:
		copy(column(in.A), column(in.B))
	case RequireLess, RequireAtMost, RequireEqual, RequireUnequal, RequireWithin:
		return m.require(plan, &plan.Steps[i], n)
	case Pick:
		m.pickAll(&m.choices[in.Data], column(in.A))
	case Advance:
		return m.advanceAll(plan, &plan.Steps[i], n)
	case Add, Sub, Mul, Div, Mod:
		return arithmetic(in.Op, column(in.A), column(in.B), column(in.C))
	case Min, Max, Less, AtMost, Equal, Unequal:
		comparison(in.Op, column(in.A), column(in.B), column(in.C))
	case Select:
		out, cond, yes, no := column(in.A), column(in.B), column(in.C), column(in.D)
		for k := range out {
			out[k] = choose(cond[k], yes[k], no[k])
		}
	case Lookup:
		out, table := column(in.A), m.code.Tables[in.Data]
		for k, v := range column(in.B) {
			out[k] = lookUp(table, v)
		}
	case Character:
		out, text := column(in.A), m.strings[in.B]
		for k, position := range column(in.C) {
			out[k] = characterOf(text, position)
		}
	case Load:
		if plan.Steps[i].Elsewhere {
			return m.gatherElsewhere(plan, &plan.Steps[i], n)
		}
		return m.gather(plan, &plan.Steps[i], n)
	case Store:
		if !plan.Steps[i].Late {
			m.storeRun(plan, i, n)
		}
	case Sum:
		return summable(r[in.A], column(in.B))
	case Draw:
		return m.fill(plan, i, n)
	case Spell:
		m.batch.fillers[i].seed = m.Rand.Word()
	case Spend:
		return m.Budgets[in.Data].keeps(column(in.A), r[in.B]-1)
	}
	return n
}

// within returns the first of the rows from..n-1 whose A is not within B..C, or n.
func (m *Machine) within(plan *Rows, in *Instruction, from, n int) int {
	r, values := m.Registers, m.column(plan, in.A, n)[from:]
	switch {
	case plan.Varies[in.B] || plan.Varies[in.C]:
		low, high := m.column(plan, in.B, n)[from:], m.column(plan, in.C, n)[from:]
		return from + min(holding(RequireAtMost, low, values), holding(RequireAtMost, values, high))
	case r[in.B] > r[in.C]:
		return from
	}
	return from + num.RunWithin(values, r[in.B], r[in.C])
}

// finish makes step i count for the n rows that are left of those tried.
func (m *Machine) finish(plan *Rows, i, n, tried int) {
	step, r := &plan.Steps[i], m.Registers
	in := &step.Instruction
	column := func(r Register) []int64 { return m.column(plan, r, n) }
	switch in.Op {
	case Store:
		if a := &m.code.Arrays[in.Data]; step.Late {
			m.storeRun(plan, i, n)
		} else if n < tried || plan.Open {
			m.state.Array(a.Slot, a.Var).Truncate(m.batch.sizes[i])
			m.storeRun(plan, i, n)
		}
	case Sum:
		mask, last := column(in.C), n-1
		for k, v := range column(in.B) {
			r[in.A] += v & -mask[k]
		}
		for last >= 0 && mask[last] == 0 {
			last--
		}
		if last >= 0 {
			r[in.A+1] = int64(m.placeOf(plan, last, step.Field))
		}
	case Least, Greatest:
		values, mask, best := column(in.B), column(in.C), -1
		for k, v := range values {
			if mask[k] != 0 && (best < 0 || v != values[best] && v < values[best] == (in.Op == Least)) {
				best = k
			}
		}
		if best >= 0 {
			m.reach(in, values[best], 1, m.placeOf(plan, best, step.Field))
		}
	case Watch:
		low, high, mask := r[in.A], r[in.A+1], column(in.C)
		for k, v := range column(in.B) {
			low, high = min(low, choose(mask[k], v, low)), max(high, choose(mask[k], v, high))
		}
		r[in.A], r[in.A+1] = low, high
	case Note:
		for _, v := range column(in.B) {
			r[in.A] |= bitOf(m.code.Tables[in.Data], v)
		}
	case Draw:
		if t := m.batch.fillers[i].table; t != nil {
			t.Next += n
		}
	case Spend:
		for _, v := range column(in.A) {
			m.Budgets[in.Data].spend(v)
		}
	}
}

func isFeed(step Step) bool { return step.Op == Feed }

// feedAll gives n rows to each predicate, and returns how many all of them took.
func (m *Machine) feedAll(plan *Rows, n int) int {
	for i := 0; i < len(plan.Steps); i++ {
		in := &plan.Steps[i].Instruction
		if in.Op != Feed || m.predicates[in.Data].Predicate == nil {
			continue
		}
		p := m.predicates[in.Data]
		m.batch.sizes[i] = p.Size()
		taken := p.AddBatch(m.column(plan, in.A, n), m.column(plan, in.B, n))
		if taken == n || !slices.ContainsFunc(plan.Steps[:i], isFeed) {
			n = taken
			continue
		}
		for k, step := range slices.Backward(plan.Steps[:i+1]) {
			if step.Op == Feed && m.predicates[step.Data].Predicate != nil {
				m.predicates[step.Data].Truncate(m.batch.sizes[k])
			}
		}
		n, i = taken, -1
	}
	return n
}
