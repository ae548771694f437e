package match

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Of the failures that got equally far, one of the highest rank is reported.
type rank uint8

const (
	weakRank rank = iota
	expectingRank
	layoutRank
	constraintRank
)

// failure is the furthest that any reading of the input got.
type failure struct {
	progress int64
	rank     rank
	cursor   cursor
	at       machine.Place

	message  string
	expected []string
	numeric  bool   // a number is among the expected
	found    []byte // from the failure on; all that is left, if shorter than foundLength
}

const foundLength = 4 * machine.Shown

const (
	theEndOfLine = "the end of the line"
	theEndOfFile = "the end of the file"
	aSpace       = "a space"
)

// improves reports whether a failure at c is the best so far, and if so starts its record.
func (m *matcher) improves(c cursor, r rank) bool {
	best := &m.best
	if c.pos < best.progress || c.pos == best.progress && r <= best.rank {
		return false
	}
	*best = failure{progress: c.pos, rank: r, cursor: c, at: c.place(), expected: best.expected[:0], found: best.found[:0]}
	return true
}

// All the methods whose names start with "fail" return false, for execute to pass on.

func (m *matcher) failAction() bool {
	if m.state.Err() == nil && m.improves(m.cursor, constraintRank) {
		m.evidence.Gather(m.state)
	}
	return false
}

func (m *matcher) failLayout(format string, args ...any) bool {
	if m.improves(m.cursor, layoutRank) {
		m.best.message = fmt.Sprintf(format, args...)
	}
	return false
}

func (m *matcher) failSubscript(r *reader) bool {
	return m.failLayout("a subscript of %s at %s is not an integer of 64 bits", r.Var.Name, machine.Cite(r.Pos))
}

func (m *matcher) failWeakly(format string, args ...any) bool {
	if m.improves(m.cursor, weakRank) {
		m.best.message = fmt.Sprintf(format, args...)
	}
	return false
}

// failExpecting adds to what could have stood at c.
func (m *matcher) failExpecting(c cursor, what string) bool {
	best := &m.best
	if m.improves(c, expectingRank) {
		text := m.window(c.pos, foundLength)
		best.found = append(best.found, text[:min(len(text), foundLength)]...)
	}
	const most = 12
	if c.pos == best.progress && best.rank == expectingRank && len(best.expected) < most && !slices.Contains(best.expected, what) {
		best.expected = append(best.expected, what)
	}
	return false
}

// failItem is failExpecting for an item, which may be one space away yet.
func (m *matcher) failItem(c cursor, what string) bool {
	if b := m.byteAt(c.pos); c.due && b != '\n' && b != endOfFile {
		what = aSpace
	}
	return m.failExpecting(c, what)
}

func (m *matcher) failText(c cursor, text string) bool {
	if c.pos < m.best.progress {
		return false
	}
	if text == " " {
		return m.failExpecting(c, aSpace)
	}
	return m.failItem(c, machine.Quote([]byte(text)))
}

func (m *matcher) failValue(c cursor, r *reader) bool {
	if c.pos < m.best.progress {
		return false
	}
	m.failItem(c, m.describe(r))
	m.best.numeric = m.best.numeric || c.pos == m.best.progress && !c.due && r.Var.Type != program.String && r.Var.Width == 0
	return false
}

// failString reports a string of classes that starts at start and goes wrong at end.
func (m *matcher) failString(r *reader, start cursor, end, need int64) bool {
	if end == start.pos {
		return m.failValue(start, r)
	}
	at, length, name := start, end-start.pos, m.nameOf(r)
	if at.pos = end; !m.improves(at, layoutRank) {
		return false
	}
	pattern, text := describePattern(r.Var.Pattern), m.window(end, utf8.UTFMax)
	_, size := utf8.DecodeRune(text)
	switch b := m.byteAt(end); {
	case isSpacing(b) && length < need:
		m.best.message = fmt.Sprintf("%s ends after %s, but needs %d to be in %s", name, characters(length), need, pattern)
	case length >= need && r.pattern.Classes[len(r.pattern.Classes)-1].Chars.Has(byte(b)):
		m.best.message = fmt.Sprintf("%s goes on after %s, which is too long for %s", name, characters(length), pattern)
	default:
		m.best.message = fmt.Sprintf("character %d of %s is %s, which breaks %s", length+1, name, machine.Quote(text[:size]), pattern)
	}
	return false
}

func characters(n int64) string {
	if n == 1 {
		return "1 character"
	}
	return fmt.Sprintf("%d characters", n)
}

func describePattern(p *program.Pattern) string {
	return fmt.Sprintf("%s (%s)", p.Text, machine.Cite(p.Pos))
}

func (m *matcher) nameOf(r *reader) string {
	var subs []string
	for _, sub := range m.state.Subscripts(r.Read) {
		subs = append(subs, strconv.FormatInt(sub, 10))
	}
	return machine.ElementName(r.Var, subs)
}

// describe says what r reads, as in "the integer a_5".
func (m *matcher) describe(r *reader) string {
	name, v := m.nameOf(r), r.Var
	switch {
	case v.Type == program.Integer && v.Width > 0:
		return fmt.Sprintf("the %d-digit integer %s", v.Width, name)
	case v.Type == program.Integer:
		return "the integer " + name
	case v.Type == program.Decimal && v.MinPlaces == v.MaxPlaces:
		return fmt.Sprintf("the %d-place decimal %s", v.MaxPlaces, name)
	case v.Type == program.Decimal:
		return fmt.Sprintf("the decimal %s of %d to %d places", name, v.MinPlaces, v.MaxPlaces)
	case v.Pattern != nil && v.Name == "":
		return "a string in " + describePattern(v.Pattern)
	case v.Pattern != nil:
		return name + " in " + describePattern(v.Pattern)
	}
	const most = 8
	var words []string
	for _, word := range v.Words[:min(most, len(v.Words))] {
		words = append(words, machine.Quote([]byte(word)))
	}
	if len(v.Words) > most {
		words = append(words, "...")
	}
	return fmt.Sprintf("%s in {%s}", name, strings.Join(words, ", "))
}

// verdict explains a search that has ended without a derivation.
func (m *matcher) verdict() *Error {
	f := &m.best
	if f.progress < 0 {
		f.at = m.place()
	}
	e := &Error{Line: f.at.Line(), Column: f.at.Column(), Message: f.message, Undecided: m.limited != ""}
	switch {
	case f.rank == constraintRank:
		broken := m.evidence.Failure()
		if e.Message, e.Atom = broken.String(), broken.Atom; broken.At != 0 {
			e.Line, e.Column = broken.At.Line(), broken.At.Column()
		}
	case len(f.expected) > 0:
		e.Message = fmt.Sprintf("expected %s, found %s", oneOf(f.expected), describeFound(f.found))
		if cause := f.spacingCause(); cause != "" && !m.Lenient {
			e.Message, e.Spacing = e.Message+": "+cause, true
		} else if cause := f.otherCause(); cause != "" {
			e.Message += ": " + cause
		}
	}
	switch {
	case e.Undecided && e.Message != "":
		e.Message = fmt.Sprintf("%s; the furthest reading stopped here: %s", m.limited, e.Message)
	case e.Undecided:
		e.Message = m.limited
	}
	return e
}

func oneOf(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " or " + items[last]
}

func firstWord(text []byte) []byte {
	if end := bytes.IndexAny(text, " \t\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

func describeFound(text []byte) string {
	if len(text) == 0 {
		return theEndOfFile
	}
	switch text[0] {
	case '\n':
		return theEndOfLine
	case '\r':
		return "a carriage return"
	case '\t':
		return "a tab"
	case ' ':
		if word := firstWord(text[1:]); len(word) > 0 {
			return "a space and " + machine.Quote(word)
		}
		return aSpace
	}
	return machine.Quote(firstWord(text))
}

// spacingCause names a fault of the kind that Lenient forgives.
func (f *failure) spacingCause() string {
	expects := func(what string) bool { return slices.Contains(f.expected, what) }
	text := f.found
	afterBlanks := bytes.TrimLeft(text, " \t")
	endsLine := len(afterBlanks) == 0 || afterBlanks[0] == '\n' || afterBlanks[0] == '\r'
	blanks := len(afterBlanks) < len(text)
	switch {
	case f.progress == 0 && hasPrefix(text, byteOrderMark):
		return "the file starts with a byte order mark (BOM)"
	case f.progress == 0 && isUTF16(text), f.progress == 1 && hasPrefix(text, "\x00") && len(text) > 2 && text[2] == 0:
		return "the file is UTF-16"
	case hasPrefix(text, "\r\n") && (expects(theEndOfLine) || !f.cursor.used):
		return "the file has Windows line ends (CRLF)"
	case hasPrefix(text, "\r") && expects(theEndOfLine):
		return "the line ends in a carriage return (CR)"
	case len(text) == 0 && expects(theEndOfLine) && f.cursor.used:
		return "the final newline is missing"
	case expects(theEndOfLine) && !f.cursor.used && !blanks && len(f.expected) == 1:
		return "an empty line is missing"
	case blanks && endsLine && (expects(theEndOfLine) || !f.cursor.used):
		return "the line has a trailing space"
	case len(text) > 0 && endsLine && !f.cursor.used && (expects(theEndOfFile) || len(bytes.TrimSpace(text)) > 0):
		return "there is an extra blank line"
	case endsLine || !blanks:
		return ""
	case !f.cursor.used && !expects(theEndOfLine) && !expects(theEndOfFile):
		return "the line has a leading space"
	case f.cursor.spaced && !expects(theEndOfLine), text[0] == '\t' && expects(aSpace):
		return "values are separated by exactly one space"
	}
	return ""
}

func (f *failure) otherCause() string {
	word := firstWord(f.found)
	unsigned := bytes.TrimPrefix(word, []byte("-"))
	switch {
	case bytes.IndexByte(f.found, 0) >= 0:
		return "this is a binary file"
	case len(f.found) == 0 && f.progress == 0:
		return "the file is empty"
	case bytes.Contains(word, []byte("\u00a0")):
		return "that is a no-break space"
	case hasPrefix(word, "\u2212") || hasPrefix(word, "\u2013"):
		return `a minus sign is written "-"`
	case !f.numeric:
		return ""
	case hasPrefix(word, "+"):
		return "a number has no plus sign"
	case hasPrefix(unsigned, "0") && numeral.CountDigits(unsigned) > 1:
		return "a number has no leading zeros"
	case hasPrefix(word, "-0") && len(bytes.Trim(unsigned, "0.")) == 0:
		return "zero has no sign"
	}
	return ""
}
