package match

import (
	"context"
	"errors"
	"io"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/script"
)

// matcher is the state of one run. It is reused, with its buffers.
type matcher struct {
	*listing
	Options
	thread
	ctx   context.Context
	state *machine.State
	in    input
	// hurries means that nobody needs the text of a value, so short cuts may skip it.
	hurries bool
	// lowers means that nobody needs every event, so the register machine may read passes.
	lowers  bool
	runners []runner

	frames   []frame
	choices  []choice
	forks    int64 // how many choice points there have been
	probing  bool  // inside failsSoon, which only counts them
	tried    map[passEnd]visit
	loops    int64 // how many have started
	lastCall int64 // where the latest call was made

	steps, wasted int64
	nextPoll      int64 // the step at which to look at ctx
	// limited names a limit that cut the search short, so that failing proves nothing.
	limited  string
	err      error // ends the run
	best     failure
	evidence machine.Evidence // for best, if it is a broken constraint

	events  []Event // those that backtracking could still take back
	subs    []int64 // room for the subscripts of events
	fixed   []byte
	counts  []machine.Span
	spans   []machine.Span
	ways    []int
	walkers map[*reader]*machine.Walker
}

// thread is all that a choice point must restore, beside the machine's state.
type thread struct {
	cursor
	spelling
	pc      int
	top     int // the number of frames up to the innermost open one
	counter counter
}

func (m *matcher) reset(ctx context.Context, r io.Reader, o Options) {
	*m = matcher{
		listing: m.listing, Options: o, ctx: ctx, state: m.state,
		thread: thread{cursor: cursor{line: 1}},
		in:     input{source: r, buffer: m.in.buffer},
		frames: m.frames[:0], choices: m.choices[:0], events: m.events[:0],
		counts: m.counts, spans: m.spans, ways: m.ways, runners: m.runners, walkers: m.walkers,
		hurries: o.Observe == nil && o.fix == nil, lowers: o.Observe == nil && !o.Unlowered,
		best: failure{progress: -1},
	}
	for i := range m.runners {
		m.runners[i].Backoff, m.runners[i].longest = register.Backoff{}, 0
	}
	s := m.state
	s.Reset()
	s.OnHeld, s.OnBroken, s.Overlook = nil, nil, o.Overlook
	if o.tolerant {
		s.OnBroken = func(f machine.Failure) { m.event(0, nil).failure = &f }
	} else if o.Observe != nil && !o.Outline {
		s.OnHeld = m.emitChecked
	}
}

func (m *matcher) abort(err error) {
	if m.err == nil {
		m.err = err
	}
}

// giveUp ends the run at a limit.
func (m *matcher) giveUp(limit string) {
	at := m.place()
	m.abort(&Error{Line: at.Line(), Column: at.Column(), Message: limit, Undecided: true})
}

func (m *matcher) match() error {
	m.abort(m.ctx.Err())
	if m.Lenient && m.fix == nil {
		m.forgiveEncoding()
	}
	for m.err == nil {
		if m.steps++; m.steps >= m.nextPoll {
			m.nextPoll = m.steps + 1<<16
			m.abort(m.ctx.Err())
		}
		in := &m.instructions[m.pc]
		m.pc++
		if m.execute(in) {
			if in.op != opEnd {
				continue
			}
			m.commit(0)
			break
		}
		m.checkState()
		if m.err == nil && !m.backtrack() {
			m.abort(m.verdict())
		}
	}
	m.checkState()
	if len(m.choices) == 0 {
		m.flush()
	}
	return m.err
}

// checkState ends the run if the machine has met a limit or a fault of the grammar.
func (m *matcher) checkState() {
	switch err := m.state.Err(); {
	case err == nil:
	case errors.Is(err, script.ErrBudget), errors.Is(err, num.ErrTooLarge), errors.Is(err, builtin.ErrPrimeTooLarge):
		m.giveUp(err.Error())
	default:
		m.abort(err)
	}
}

// execute runs one instruction, with m.pc already past it, and reports whether it succeeded.
func (m *matcher) execute(in *instruction) bool {
	if m.Lenient && m.looseBlanks {
		m.doubtSpacing(in)
	}
	switch in.op {
	case opText:
		return m.text(in, in.text) && m.printed(in, len(in.text))
	case opNewline:
		return m.newline() && m.printed(in, 1)
	case opGap:
		m.due = m.used
		return m.printed(in, 0)
	case opRead:
		return m.read(in)
	case opAction:
		return in.sweep != nil && m.sweepLowered(in.sweep) || in.run(m.state) || m.failAction()
	case opIf:
		holds, status := in.cond(m.state)
		if status == machine.Undefined {
			return m.failLayout("the condition at %s is undefined", machine.Cite(in.node.(*program.If).Pos))
		}
		if status != machine.OK || !holds {
			m.pc = in.successors[1]
		}
	case opChoice:
		return m.choose(in.successors)
	case opOpen:
		m.mark(Opened, in.node, in.branch)
	case opClose:
		m.mark(Closed, in.node, 0)
		m.pc = in.successors[0]
	case opLoop:
		return m.startLoop(in)
	case opPass:
		return m.startPass(in.loop)
	case opNext:
		return m.endPass(in.loop)
	case opExit:
		m.mark(Closed, in.node, m.counter.done)
		m.pop()
	case opCall:
		return m.call(in)
	case opReturn:
		m.state.Leave(in.rule.Scope)
		m.pc = m.pop().resume
		m.mark(Closed, m.instructions[m.pc-1].node, 0)
	case opDead:
		dead := in.node.(*program.Dead)
		return m.failLayout("%s (%s)", dead.Reason, machine.Cite(dead.Pos))
	case opEnd:
		if m.used && !m.newline() {
			return false
		}
		end := m.cursor
		if !m.atEnd(&end) {
			return m.failExpecting(end, theEndOfFile)
		}
		return m.fix == nil || m.spell(end.pos, nil) && m.offer()
	}
	return true
}

// text reads the fixed text of an opText or an opRead.
func (m *matcher) text(in *instruction, text string) bool {
	c := m.cursor
	if !m.skipText(&c, text) {
		return m.failText(c, text)
	}
	// "12" is not the text "1" with something wrong after it.
	if b := m.byteAt(c.pos); isWordByte(b) && isWordByte(int(text[len(text)-1])) && !m.instructions[in.successors[0]].next.Has(b) {
		c = m.cursor
		m.separate(&c, text[0] == ' ')
		return m.failText(c, text)
	}
	if m.fix != nil && !m.spell(c.pos, []byte(text)) {
		return false
	}
	m.cursor = c
	return true
}

func isWordByte(b int) bool { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'z' }

func (m *matcher) newline() bool {
	if at := m.pos - m.in.base; m.hurries && at < int64(len(m.in.held)) && m.in.held[at] == '\n' {
		m.startLine(m.pos + 1)
		return true
	}
	c := m.cursor
	if !m.skipNewline(&c) {
		return m.failExpecting(c, theEndOfLine)
	}
	if m.fix != nil && !m.spell(c.pos, []byte("\n")) {
		return false
	}
	m.cursor = c
	return true
}
