package match

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

const endOfFile = follow.EndOfFile

// lookahead is what the layout alone allows from an instruction on.
type lookahead struct {
	// first is the first byte of the next item. next is the very next byte, in a
	// line that holds something already.
	first, next follow.Set
	// least is the fewest bytes, spacing aside, up to the end of the rule.
	least int64
}

// findLookahead grows every instruction's lookahead until none changes.
func (l *listing) findLookahead() {
	for pc := range l.instructions {
		l.instructions[pc].least = machine.Unlimited
	}
	for changed := true; changed; {
		changed = false
		for pc := len(l.instructions) - 1; pc >= 0; pc-- {
			if a := l.lookaheadAt(pc); a != l.instructions[pc].lookahead {
				l.instructions[pc].lookahead, changed = a, true
			}
		}
	}
}

func (l *listing) lookaheadAt(pc int) lookahead {
	in, a := &l.instructions[pc], lookahead{least: machine.Unlimited}
	for _, successor := range in.successors {
		b := &l.instructions[successor].lookahead
		a = lookahead{a.first.Or(b.first), a.next.Or(b.next), min(a.least, b.least)}
	}
	switch in.op {
	case opText, opNewline:
		a.first, a.next = follow.Bytes(in.text[:1]), follow.Bytes(in.text[:1])
		a.least += int64(len(in.text) - strings.Count(in.text, " ") - strings.Count(in.text, "\n"))
	case opGap:
		if a.next = follow.Bytes(" "); a.first.Has('\n') {
			a.next.Bytes.Add('\n')
		}
	case opRead:
		if !in.reader.mayBeEmpty {
			a.first, a.next = follow.Set{}, follow.Set{}
			a.least++
		}
		a.first, a.next = a.first.Or(in.reader.first), a.next.Or(in.reader.first)
	case opCall:
		a.least += l.instructions[pc+1].least
	case opReturn:
		a.least = 0
	case opEnd:
		a = lookahead{first: follow.Bytes("\n"), next: follow.Bytes("\n")}
		a.first.End = true
	}
	a.least = min(a.least, machine.Unlimited)
	return a
}

// opens reports whether the next byte or two allow the instruction at pc.
func (m *matcher) opens(pc int) bool {
	a, b := &m.instructions[pc].lookahead, m.byteAt(m.pos)
	switch {
	case m.Lenient:
		return true
	case m.due && b == ' ':
		return a.first.Has(m.byteAt(m.pos + 1))
	case m.due:
		return b == '\n' && a.first.Has(b)
	case m.used:
		return a.next.Has(b)
	}
	return a.first.Has(b)
}

// lookaheadSteps bounds the look along a line, after which a way counts as viable.
const lookaheadSteps = 200

// isViable is viable from the present position.
func (m *matcher) isViable(pc int) bool { return m.isViableAt(pc, m.cursor) }

// isViableAfter reports whether the next instruction is viable after a value of this length.
func (m *matcher) isViableAfter(start cursor, length int64) bool {
	if length == 0 {
		return m.isViable(m.pc)
	}
	start.advance(int(length))
	return m.isViableAt(m.pc, start)
}

func (m *matcher) isViableAt(pc int, c cursor) bool {
	left := lookaheadSteps
	viable := m.viable(pc, c, &left)
	m.steps += int64(lookaheadSteps - left)
	return viable
}

// viable reports whether the rest of the line can be read from pc, if every
// branch and count is possible and every action passes.
func (m *matcher) viable(pc int, c cursor, steps *int) bool {
	for ; *steps > 0; *steps-- {
		in := &m.instructions[pc]
		if m.Lenient && in.startsBlank() && m.mayBeExtra(c) {
			return true
		}
		switch in.op {
		case opText:
			if !m.skipText(&c, in.text) {
				return false
			}
		case opNewline:
			return m.skipNewline(&c)
		case opEnd:
			return (!c.used || m.skipNewline(&c)) && m.atEnd(&c)
		case opGap:
			c.due = c.used
		case opRead:
			r := in.reader
			if *steps--; r.mayBeEmpty && m.viable(pc+1, c, steps) {
				return true
			}
			if r.literal != "" {
				if !m.skipText(&c, r.literal) {
					return false
				}
				break
			}
			if !m.separate(&c, r.startsBlank) || !r.first.Has(m.byteAt(c.pos)) {
				return false
			}
			const longest = 1 << 10
			length, sure := m.plainLength(r, c.pos, longest)
			if !sure {
				return true
			}
			c.advance(length)
		}
		if len(in.successors) == 0 {
			return false
		}
		for _, other := range in.successors[1:] {
			if *steps--; m.viable(other, c, steps) {
				return true
			}
		}
		pc = in.successors[0]
	}
	return true
}

// plainLength returns the length of the value at pos, if that is short and needs no search.
func (m *matcher) plainLength(r *reader, pos int64, longest int) (int, bool) {
	text := m.window(pos, longest)
	if r.Var.Type == program.Integer && r.Var.Width > 0 {
		return min(r.Var.Width, len(text)), r.Var.Width <= longest
	}
	length := r.run(text[:min(len(text), longest)])
	return length, length < longest && !r.splits && (!m.Lenient || !r.holdsBlank)
}
