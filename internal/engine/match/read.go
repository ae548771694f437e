package match

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

func (m *matcher) read(in *instruction) bool {
	r := in.reader
	switch {
	case r.Literal != nil:
		return m.readLiteral(in)
	case r.Var.Type != program.String && (!r.splits || r.Var.Width > 0 || r.hasFixedPlaces()):
		return m.readNumber(r)
	case r.pattern != nil && r.pattern.Regex == nil:
		var status machine.Status
		if m.counts, status = r.pattern.Counts(m.state, m.counts[:0]); status != machine.OK {
			return m.failLayout("the length of %s, in %s, is not a whole number", m.nameOf(r), describePattern(r.Var.Pattern))
		}
		if m.isGreedy(r) {
			return m.readGreedily(r)
		}
	}
	return m.readOneOf(r, m.lengths(r))
}

func (m *matcher) readLiteral(in *instruction) bool {
	r, start := in.reader, m.cursor
	if r.literal != "" {
		m.separate(&start, r.startsBlank)
		if !m.text(in, r.literal) {
			return false
		}
	}
	return m.bind(r, start, r.literalBytes, r.Literal.Num)
}

// bind gives r's variable the value that was read from start on. For a string, v is its length.
func (m *matcher) bind(r *reader, start cursor, text []byte, v num.Num) bool {
	s, defined := m.state, false
	s.At = start.place()
	switch {
	case r.Var.Type != program.String:
		defined = s.BindNumber(r.Read, v)
	case text == nil:
		defined = s.BindLength(r.Read, v.Clamp64())
	default:
		defined, v = s.BindText(r.Read, text), num.Int(int64(len(text)))
	}
	if !defined {
		return m.failSubscript(r)
	}
	if m.Observe != nil && !m.tolerant {
		e := m.event(Bound, r.Read)
		if e.Start, e.Num = start.pos, v; !m.Outline {
			e.Text, e.Subs = string(text), m.keep(s.Subscripts(r.Read))
		}
	}
	return true
}

// take passes a value that stands at start, and binds it.
func (m *matcher) take(r *reader, start cursor, text []byte, v num.Num) bool {
	if len(text) == 0 {
		return m.bind(r, m.cursor, []byte{}, v)
	}
	if m.fix != nil && !m.spell(start.pos+int64(len(text)), text) {
		return false
	}
	m.cursor = start
	m.advance(len(text))
	if r.multibyte {
		m.lineStart += extraBytes(text)
	}
	return m.bind(r, start, text, v)
}

// runAt returns the most of the input at pos that r could take, and one byte more if there is one.
func (m *matcher) runAt(r *reader, pos, longest int64) (text []byte, length int) {
	longest = min(longest, int64(r.longest))
	text = m.window(pos, 32)
	length = r.run(text[:min(int64(len(text)), longest)])
	for length == len(text) && !m.in.ended {
		text = m.window(pos, length+1)
		length += r.alphabet.Run(text[length:min(int64(len(text)), longest)])
	}
	return text[:min(len(text), length+1)], length
}

// readNumber reads a number that can end in only one place.
func (m *matcher) readNumber(r *reader) bool {
	start := m.cursor
	if !m.separate(&start, false) {
		return m.failValue(start, r)
	}
	longest := int64(r.longest)
	if r.Var.Width > 0 {
		longest = int64(r.Var.Width)
	}
	text, length := m.runAt(r, start.pos, longest)
	if length == r.longest {
		m.cursor = start
		m.giveUp(fmt.Sprintf("%s has more than %d digits", m.nameOf(r), mostDigits))
		return false
	}
	if r.splits && r.hasFixedPlaces() {
		length = min(length, bytes.IndexByte(text, '.')+1+r.Var.MaxPlaces)
	}
	v, ok := r.Var.Parse(text[:length])
	// Where a word must end, all of it is at fault: 1e9 is not 1 followed by something.
	if ok && length < len(text) && !r.follow.Has(int(text[length])) && !isSpacing(int(text[length])) {
		ok = !r.follow.Has(' ') && !r.follow.Has('\n') && !isDigit(int(text[length]))
	}
	if !ok {
		return m.failValue(start, r)
	}
	return m.take(r, start, text[:length], v)
}

// lengths returns those that r's value could have, ascending.
func (m *matcher) lengths(r *reader) []machine.Span {
	start, longest := m.cursor, int64(machine.Unlimited)
	hasClasses := r.pattern != nil && r.pattern.Regex == nil
	if hasClasses {
		longest = 0
		for _, count := range m.counts {
			longest = min(longest+max(count.Max, 0), machine.Unlimited)
		}
	}
	if r.automaton != nil {
		return m.matches(r)
	}
	var text []byte
	if m.separate(&start, r.startsBlank) {
		var length int
		text, length = m.runAt(r, start.pos, longest)
		text = text[:length]
	}
	if len(text) == mostHeld {
		m.giveUp(fmt.Sprintf("%s is longer than %d MB", m.nameOf(r), mostHeld>>20))
	}
	m.steps += int64(len(text) / bytesPerStep)
	if hasClasses {
		m.spans = r.pattern.Prefixes(text, m.counts, m.spans)
	} else {
		m.spans = append(m.spans[:0], machine.Span{Max: int64(len(text))})
	}
	return m.spans
}

// matches returns the lengths at which r's regex matches, ascending.
func (m *matcher) matches(r *reader) []machine.Span {
	start := m.cursor
	if !m.separate(&start, r.startsBlank) {
		return append(m.spans[:0], machine.Span{})
	}
	if m.walkers[r] == nil {
		if m.walkers == nil {
			m.walkers = map[*reader]*machine.Walker{}
		}
		m.walkers[r] = machine.NewWalker(r.automaton)
	}
	for need := 32; ; {
		text, read := m.window(start.pos, need), 0
		m.spans, read = m.walkers[r].Prefixes(text, m.spans[:0])
		m.steps += int64(read / bytesPerStep)
		if read >= mostHeld {
			m.giveUp(fmt.Sprintf("%s is longer than %d MB", m.nameOf(r), mostHeld>>20))
			return nil
		}
		// The window may end within a character.
		if read+utf8.UTFMax <= len(text) || len(text) < need {
			return m.spans
		}
		need = 2 * len(text)
	}
}

// readOneOf takes the longest of lengths that fits, and leaves a choice point if another does.
func (m *matcher) readOneOf(r *reader, lengths []machine.Span) bool {
	start := m.cursor
	m.separate(&start, r.startsBlank)
	var room [4]machine.Span
	fitting := m.trimToFit(r, start, append(room[:0], lengths...), &r.follow)
	if len(fitting) == 0 {
		// The value may be sound, and the fault in the spacing after it.
		spacing := follow.Set{Bytes: byteset.Of(" \t\r\n"), End: true}
		fitting = m.trimToFit(r, start, append(room[:0], lengths...), &spacing)
		if len(fitting) == 0 || fitting[len(fitting)-1].Max == 0 && !spacing.Has(m.byteAt(start.pos)) {
			return m.failValue(start, r)
		}
	}
	length := int(fitting[len(fitting)-1].Max)
	shorter := m.trimToFit(r, start, withoutLongest(fitting), &r.follow)
	// At an empty line the empty value is cheaper. Tried last, it would reach each place anew, for less each time.
	if m.fix != nil && m.fix.listsAll && start.line > m.line && len(shorter) == 1 && shorter[0].Max == 0 {
		m.pushChoice(m.pc-1, []machine.Span{{Min: int64(length), Max: int64(length)}})
		return m.take(r, start, nil, num.Num{})
	}
	// Any blank could end a value here, so few of them would be worth a choice point.
	for m.Lenient && r.holdsBlank && len(shorter) > 0 && !m.isViableAfter(start, shorter[len(shorter)-1].Max) {
		shorter = m.trimToFit(r, start, withoutLongest(shorter), &r.follow)
	}
	if len(shorter) > 0 {
		m.pushChoice(m.pc-1, slices.Clone(shorter))
	}
	text := m.window(start.pos, length)[:length]
	var v num.Num
	if r.Var.Type != program.String {
		v, _ = r.Var.Parse(text)
		m.steps += int64(length)
	}
	return m.take(r, start, text, v)
}

func withoutLongest(lengths []machine.Span) []machine.Span {
	last := &lengths[len(lengths)-1]
	if last.Max--; last.Max < last.Min {
		return lengths[:len(lengths)-1]
	}
	return lengths
}

// trimToFit drops the longest of lengths until one spells a value that ends before a byte of after.
func (m *matcher) trimToFit(r *reader, start cursor, lengths []machine.Span, after *follow.Set) []machine.Span {
	for len(lengths) > 0 && m.err == nil {
		last := &lengths[len(lengths)-1]
		if last.Max == 0 {
			if (r.pattern != nil && r.pattern.Regex == nil || r.mayBeEmpty) && m.mayBeEmptyHere(after, r) {
				return lengths
			}
		} else if b := m.byteAt(start.pos + last.Max); after.Has(b) || m.Lenient && isSpacing(b) {
			text := m.window(start.pos, int(last.Max))[:last.Max]
			if r.spells(text) {
				return lengths
			}
			m.waste(last.Max)
		} else if !r.bytes.Meets(after.Bytes) && !r.holdsBlank {
			last.Max = max(last.Min, 1) // only the whole run, or nothing, can fit
		}
		lengths = withoutLongest(lengths)
	}
	return nil
}

// mayBeEmptyHere reports whether the layout can go on if r reads nothing.
func (m *matcher) mayBeEmptyHere(after *follow.Set, r *reader) bool {
	if after != &r.follow {
		return after.Has(m.byteAt(m.pos))
	}
	return m.opens(m.pc) && m.isViable(m.pc)
}

// spells reports whether text, of a length that is possible, is a value.
func (r *reader) spells(text []byte) bool {
	switch {
	case r.Var.Type != program.String:
		return r.Var.Allows(text)
	case r.pattern == nil:
		_, found := slices.BinarySearch(r.Var.Words, string(text))
		return found
	}
	return r.pattern.Regex == nil || r.automaton != nil || r.pattern.Regex().Match(text)
}

// isGreedy reports whether each class must take all that it can, so that one scan reads the string.
func (m *matcher) isGreedy(r *reader) bool {
	mayBeEmpty := true
	for i, count := range m.counts {
		mayBeEmpty = mayBeEmpty && count.Min == 0
		if count.Min > count.Max || count.Min < count.Max && (!r.stops[i] || m.Lenient && r.holdsBlank) {
			return false
		}
	}
	// An empty string takes no space with it. So at the start of a line, the next item would stand in its place.
	return !mayBeEmpty || !m.due && !m.Lenient && (m.used || !r.first.Bytes.Meets(m.instructions[m.pc].first.Bytes))
}

// readGreedily reads a string of classes. If only its length matters, it holds none of it.
func (m *matcher) readGreedily(r *reader) bool {
	start := m.cursor
	if !m.separate(&start, r.startsBlank) {
		return m.failValue(start, r)
	}
	streaming := r.Var.LengthOnly && m.hurries
	end, need := start.pos, int64(0)
	for _, count := range m.counts {
		need = min(need+count.Min, machine.Unlimited)
	}
	for i, class := range r.pattern.Classes {
		from, limit := end, end+m.counts[i].Max
		for end < limit {
			text := m.window(end, 1)
			text = text[:min(int64(len(text)), limit-end)]
			length := class.Chars.Run(text)
			if end += int64(length); streaming {
				m.pos = end
			}
			if length < len(text) || length == 0 {
				break
			}
		}
		if end-from < m.counts[i].Min {
			return m.failString(r, start, end, need)
		}
	}
	if b := m.byteAt(end); end > start.pos && !r.follow.Has(b) && !isSpacing(b) && !r.splits {
		return m.failString(r, start, end, need)
	}
	if !streaming || end == start.pos {
		length := int(end - start.pos)
		return m.take(r, start, m.window(start.pos, length)[:length], num.Num{})
	}
	m.cursor = start
	m.advance(0)
	m.pos = end
	return m.bind(r, start, nil, num.Int(end-start.pos))
}
