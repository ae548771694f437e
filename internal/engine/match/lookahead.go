package match

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// endOfFile stands where a byte would.
const endOfFile = 256

// byteSet is a set of bytes, and of endOfFile.
type byteSet [5]uint64

func bytesOf(chars string) (set byteSet) {
	for _, b := range []byte(chars) {
		set.add(int(b))
	}
	return set
}

func (s *byteSet) add(b int)      { s[b/64] |= 1 << (b % 64) }
func (s *byteSet) has(b int) bool { return s[uint(b)/64]>>(uint(b)%64)&1 != 0 }

func (s byteSet) union(t byteSet) byteSet {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

func (s byteSet) meets(t byteSet) bool {
	return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3]|s[4]&t[4] != 0
}

func (s byteSet) chars() string {
	var chars strings.Builder
	for b := range endOfFile {
		if s.has(b) {
			chars.WriteByte(byte(b))
		}
	}
	return chars.String()
}

// lookahead is what the layout alone allows from an instruction on.
type lookahead struct {
	// first is the first byte of the next item. next is the very next byte, in a
	// line that holds something already.
	first, next byteSet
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
		a = lookahead{a.first.union(b.first), a.next.union(b.next), min(a.least, b.least)}
	}
	switch in.op {
	case opText, opNewline:
		a.first, a.next = bytesOf(in.text[:1]), bytesOf(in.text[:1])
		a.least += int64(len(in.text) - strings.Count(in.text, " ") - strings.Count(in.text, "\n"))
	case opGap:
		if a.next = bytesOf(" "); a.first.has('\n') {
			a.next.add('\n')
		}
	case opRead:
		if !in.reader.mayBeEmpty {
			a.first, a.next = byteSet{}, byteSet{}
			a.least++
		}
		a.first, a.next = a.first.union(in.reader.first), a.next.union(in.reader.first)
	case opCall:
		a.least += l.instructions[pc+1].least
	case opReturn:
		a.least = 0
	case opEnd:
		a = lookahead{first: bytesOf("\n"), next: bytesOf("\n")}
		a.first.add(endOfFile)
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
		return a.first.has(m.byteAt(m.pos + 1))
	case m.due:
		return b == '\n' && a.first.has(b)
	case m.used:
		return a.next.has(b)
	}
	return a.first.has(b)
}

// lookaheadSteps bounds the look along a line, after which a way counts as viable.
const lookaheadSteps = 200

// isViable is viable from the present position.
func (m *matcher) isViable(pc int) bool {
	left := lookaheadSteps
	viable := m.viable(pc, m.cursor, &left)
	m.steps += int64(lookaheadSteps - left)
	return viable
}

// viable reports whether the rest of the line can be read from pc, if every
// branch and count is possible and every action passes.
func (m *matcher) viable(pc int, c cursor, steps *int) bool {
	for ; *steps > 0; *steps-- {
		in := &m.instructions[pc]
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
			if !m.separate(&c, r.first.has(' ')) || !r.first.has(m.byteAt(c.pos)) {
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
	return length, length < longest && !r.splits && (!m.Lenient || !r.alphabet.Has(' '))
}
