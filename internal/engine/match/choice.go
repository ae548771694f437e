package match

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
)

// A choice is a way on that has not been tried yet.
type choice struct {
	thread
	mark          machine.Mark
	frames        int // those below this many must not be overwritten
	events, fixed int
	steps, work   int64
	// lengths, if set, are those that the opRead at pc has yet to try.
	lengths []machine.Span
	// forgives means that the way starts by forgiving what the instruction at pc took as it stood.
	forgives bool
}

// choose goes the first of the ways that can be read, and leaves choice points for the others.
func (m *matcher) choose(ways []int) bool {
	open := m.ways[:0]
	for _, pc := range ways {
		if m.opens(pc) {
			open = append(open, pc)
		}
	}
	m.ways = open
	if len(open) > 1 {
		viable := open[:0]
		for _, pc := range open {
			if m.isViable(pc) {
				viable = append(viable, pc)
			}
		}
		if open = viable; len(open) > 1 {
			if open = slices.DeleteFunc(open, m.failsSoon); len(open) == 0 {
				return false
			}
		}
	}
	if len(open) == 0 {
		open = ways // all fail, and the one that gets furthest explains why
	}
	for _, pc := range slices.Backward(open[1:]) {
		m.pushChoice(pc, nil)
	}
	m.pc = open[0]
	return true
}

// failsSoon tries the way at pc, actions included, for as long as it runs
// straight, and takes it back. So `-1 | a_i` with positive a_i leaves no choice point.
func (m *matcher) failsSoon(pc int) bool {
	const longest = 24
	m.pushChoice(m.pc, nil)
	forks, failed := m.forks, false
	m.pc, m.probing = pc, true
	for range longest {
		in := &m.instructions[m.pc]
		if failed || !in.op.runsStraight() {
			break
		}
		m.pc++
		m.steps++
		failed = !m.execute(in)
	}
	m.probing = false
	m.checkState()
	m.resume()
	return failed && m.forks == forks
}

func (m *matcher) pushChoice(pc int, lengths []machine.Span) {
	if m.forks++; m.probing {
		return
	}
	if len(m.choices) == mostChoices || len(m.choices) > 0 && m.pos-m.choices[0].pos > mostHeld/2 {
		// The input may well be valid without any of them.
		m.commit(0)
		m.limited = fmt.Sprintf("the layout is ambiguous in more than %d places, or over more than %d MB", mostChoices, mostHeld>>21)
	}
	c := choice{
		thread: m.thread, mark: m.state.Mark(), frames: m.freeFrame(), events: len(m.events), fixed: len(m.fixed),
		steps: m.steps, work: m.state.Work, lengths: lengths,
	}
	c.pc = pc
	m.choices = append(m.choices, c)
}

// commit drops the choice points after the first n.
func (m *matcher) commit(n int) {
	if n < len(m.choices) {
		m.state.Release(m.choices[n].mark)
		m.choices = m.choices[:n]
	}
	if len(m.choices) == 0 {
		m.tried = nil
		m.flush()
	}
}

// backtrack resumes at the latest choice point that leads anywhere.
func (m *matcher) backtrack() bool {
	for len(m.choices) > 0 && m.err == nil {
		switch c := m.resume(); {
		case c.forgives:
			if m.forgive() {
				return true
			}
		case c.lengths == nil:
			return true
		default:
			if m.pc++; m.readOneOf(m.instructions[m.pc-1].reader, c.lengths) {
				return true
			}
		}
	}
	return m.err != nil
}

// resume goes back to the latest choice point, drops it, and returns it.
func (m *matcher) resume() choice {
	c := m.choices[len(m.choices)-1]
	m.waste(1 + m.steps - c.steps + m.state.Work - c.work + (m.pos-c.pos)/bytesPerStep)
	m.state.Undo(c.mark)
	m.thread, m.steps, m.state.Work = c.thread, c.steps, c.work
	m.events, m.fixed = m.events[:c.events], m.fixed[:c.fixed]
	m.commit(len(m.choices) - 1)
	return c
}

// doubtSpacing leaves a choice point where the spacing ahead has a second lenient reading: what an item
// would start with may be extra, and the blanks that an empty line would take may be the next line's.
func (m *matcher) doubtSpacing(in *instruction) {
	if in.startsBlank() && m.mayBeExtra(m.cursor) || in.op == opNewline && !m.used && isBlank(m.byteAt(m.pos)) {
		if m.pushChoice(m.pc-1, nil); !m.probing {
			m.choices[len(m.choices)-1].forgives = true
		}
	}
}

// forgive takes the way that doubtSpacing left: it adds the empty line, or drops one blank or one line end.
func (m *matcher) forgive() bool {
	if m.instructions[m.pc].op == opNewline {
		m.pc++
		return m.fix == nil || m.spell(m.pos, []byte("\n"))
	}
	c := m.cursor
	if isBlank(m.byteAt(c.pos)) || !m.skipLineEnd(&c) {
		c.pos++
	}
	withinBound := m.fix == nil || m.spell(c.pos, nil)
	m.cursor = c
	return withinBound
}

// waste charges steps to the budget.
func (m *matcher) waste(steps int64) {
	before := m.wasted
	if m.wasted += steps; m.wasted>>16 != before>>16 {
		m.abort(m.ctx.Err())
	}
	budget := baseBudget + budgetPerByte*m.in.end()
	if m.Hasty {
		budget -= baseBudget - hastyBudget
	}
	if m.wasted > budget && m.err == nil {
		m.limited = fmt.Sprintf("gave up after %d steps that were taken back or read nothing", budget)
		m.abort(m.verdict())
	}
}
