package match

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// counter is the state of the innermost loop.
type counter struct {
	id                int64 // differs each time that a loop starts
	index             int64 // of this pass or the next
	done, least, most int64
	// Where, and with how many choice points, the pass began.
	pos, steps, forks int64
	choices           int
	// start is where its Body began, and lastPass is the bytes of the one before.
	start, lastPass int64
}

// A frame is an open loop or call. It never changes, so choice points share it.
type frame struct {
	outer   int // the thread's top before it
	counter counter
	resume  int
	// owed is the fewest bytes that the open calls will read after they return.
	owed int64
}

// freeFrame returns the first frame that neither the thread nor a choice point needs.
func (m *matcher) freeFrame() int {
	if n := len(m.choices); n > 0 {
		return max(m.top, m.choices[n-1].frames)
	}
	return m.top
}

func (m *matcher) push(owed int64) bool {
	at := m.freeFrame()
	if at == mostFrames {
		m.limited = fmt.Sprintf("rules and loops nest more than %d deep", mostFrames)
		return false
	}
	if m.top > 0 {
		owed = min(owed+m.frames[m.top-1].owed, machine.Unlimited)
	}
	if at == cap(m.frames) {
		m.frames = slices.Grow(m.frames[:at], at) // append would leave five times the garbage
	}
	m.frames = append(m.frames[:at], frame{m.top, m.counter, m.pc, owed})
	m.top = at + 1
	return true
}

func (m *matcher) pop() *frame {
	f := &m.frames[m.top-1]
	m.top, m.counter = f.outer, f.counter
	return f
}

func (m *matcher) startLoop(in *instruction) bool {
	l := in.loop
	from, fromStatus := l.from(m.state)
	to, toStatus := l.to(m.state)
	if fromStatus|toStatus != machine.OK {
		return m.failLayout("the count of the repetition at %s is undefined", machine.Cite(l.Pos))
	}
	if !from.IsInt() || !to.IsInt() {
		return m.failLayout("the repetition at %s runs from %v to %v, which is not whole", machine.Cite(l.Pos), from, to)
	}
	m.loops++
	c := counter{id: m.loops, index: 1, pos: m.pos, least: passes(from), most: passes(to)}
	if !l.Open {
		c.least = passes(to.Sub(from).Add(num.Int(1)))
		c.most = c.least
		if l.Down {
			from = to
		}
		const farthest = 2 * machine.Unlimited // leaves room to count on
		if c.index = from.Clamp64(); c.most > 0 && (c.index > farthest || c.index < -farthest) {
			m.giveUp(fmt.Sprintf("the index of the repetition at %s starts beyond 2^62", machine.Cite(l.Pos)))
		}
	} else if to.Less(from) {
		return m.failLayout("the repetition at %s has no count from %v to %v", machine.Cite(l.Pos), from, to)
	}
	if !m.push(0) {
		return false
	}
	m.counter = c
	m.mark(Opened, l.Loop, 0)
	return m.repeat(in.successors)
}

func passes(count num.Num) int64 { return min(max(count.Clamp64(), 0), machine.Unlimited) }

// repeat takes the first of ways, to another pass, or the second, out of the loop.
func (m *matcher) repeat(ways []int) bool {
	switch c := &m.counter; {
	case c.done < c.least:
		m.pc = ways[0]
	case c.done == c.most:
		m.pc = ways[1]
	default:
		return m.choose(ways)
	}
	return true
}

func (m *matcher) startPass(l *loop) bool {
	c := &m.counter
	c.choices, c.steps, c.forks = len(m.choices), m.steps, m.forks
	if done := m.readLowered(l); done > 0 {
		m.Passes.Add(done, 0)
		c.lastPass = 0
		return m.afterPasses(l, done)
	}
	// Enter would find nothing to do, since the last pass was left or undone.
	m.state.SetIndex(l.Index, c.index)
	m.mark(PassOpened, l.Loop, c.index)
	c.start = m.pos
	return true
}

// passEnd is all that the rest of the search depends on, after a pass of an independent loop.
type passEnd struct {
	loop, done int64
	cursor
}

func (m *matcher) endPass(l *loop) bool {
	m.state.Leave(l.Scope)
	m.mark(PassClosed, l.Loop, m.counter.index)
	m.Passes.Add(0, 1)
	m.counter.lastPass = m.pos - m.counter.start
	return m.afterPasses(l, 1)
}

func (m *matcher) afterPasses(l *loop, passes int64) bool {
	c := &m.counter
	c.count(l, passes)
	// A pass of `*` that is not needed and reads nothing adds no reading. A lenient one would only make up spacing.
	if l.Repetition && (l.independent || m.Lenient) && c.done-passes >= c.least && m.pos == c.pos {
		return false
	}
	if l.independent && len(m.choices) > 0 {
		if l.wholeLines && !m.Lenient {
			m.commit(c.choices)
		} else if !m.firstVisit(passEnd{c.id, c.done, m.cursor}) {
			return false
		}
	}
	if idle := c.done > 1 && m.pos == c.pos; idle {
		m.waste(m.steps - c.steps)
		// More passes like it would change nothing, and either are not needed or are all that can come.
		unrecorded := m.Observe == nil && m.fix == nil
		if l.independent && !l.usesIndex && (c.done >= c.least || m.forks == c.forks && unrecorded) {
			m.pc = l.exit
			return true
		}
	}
	c.pos = m.pos
	return m.repeat(m.instructions[l.exit-1].successors)
}

func (c *counter) count(l *loop, passes int64) {
	c.done += passes
	if l.Down {
		passes = -passes
	}
	c.index += passes
}

// firstVisit reports whether the search has not been at end before, and failed from there.
func (m *matcher) firstVisit(end passEnd) bool {
	v, seen := m.tried[end]
	goesOn := !seen
	if m.fix != nil && m.fix.listsAll {
		v, goesOn = m.revisit(v, seen)
	}
	if !goesOn {
		return false
	}
	if m.tried == nil || len(m.tried) > mostChoices {
		m.tried = map[passEnd]visit{}
	}
	m.tried[end] = v
	return true
}

func (m *matcher) call(in *instruction) bool {
	call := in.node.(*program.Call)
	var room [4]int64
	args := room[:0]
	for _, arg := range in.args {
		v, status := arg(m.state)
		if status != machine.OK {
			return m.failLayout("a subscript of the call at %s is not an integer of 64 bits", machine.Cite(call.Pos))
		}
		args = append(args, v)
	}
	if in.last && m.Observe == nil {
		m.state.Leave(call.Rule.Scope) // the new activation takes its place
	} else if !m.push(m.instructions[m.pc].least) {
		return false
	}
	// A counter ends left recursion, but it may be a mere claim. So deep down, the
	// input must be long enough for what the calls owe.
	const shallow = 1000
	if owed := m.frames[m.top-1].owed; owed > shallow {
		if owed > mostHeld || int64(len(m.window(m.pos, int(owed)))) < owed {
			return m.failWeakly("the file is too short for <%s> (%s)", call.Rule.Name, machine.Cite(call.Pos))
		}
	}
	if m.pos == m.lastCall {
		m.waste(callSteps)
	}
	m.lastCall = m.pos
	m.state.Enter(call.Rule.Scope)
	for i, param := range call.Rule.Params {
		m.state.SetIndex(param, args[i])
	}
	if m.Observe != nil {
		m.event(Opened, call).Subs = m.keep(args)
	}
	m.pc = in.successors[0]
	return true
}

// callSteps is about what a call costs, in instructions.
const callSteps = 4
