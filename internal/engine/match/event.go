package match

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// EventKind says what an Event is, and so what its Node is.
type EventKind uint8

// The kinds.
const (
	Printed    EventKind = iota + 1 // a *Text or a *Gap
	Bound                           // a *Read, with Text, Num and Subs
	Opened                          // a *Loop; a *Call, with Subs; an *If or a *Choice, with Index
	Closed                          // the same; a *Loop has its passes in Index
	PassOpened                      // a *Loop, with Index; it comes after the loop's Between
	PassClosed                      // the same
	Checked                         // a *Check that applied and held
)

// Event is one step of a derivation.
type Event struct {
	Kind EventKind
	Node program.Node
	// Start and End are offsets in the input. Those of an item leave out the space before it.
	Start, End int64
	Text       string
	Num        num.Num // a string's is its length
	Subs       []int64
	// Index is that of a pass or an alternative. For an If it is 0 for Then and 1 for Else.
	Index int64
	// Left and Right are the sides of a Check, if it Compared two numbers.
	Left, Right num.Num
	Compared    bool

	failure *machine.Failure
}

// event adds an event at the present position, for the caller to fill in. It is
// held back for as long as a choice point could take it back.
func (m *matcher) event(kind EventKind, n program.Node) *Event {
	const batch = 32
	if len(m.events) >= batch && len(m.choices) == 0 {
		m.flush()
	}
	m.events = append(m.events, Event{})
	e := &m.events[len(m.events)-1]
	e.Kind, e.Node, e.Start, e.End = kind, n, m.pos, m.pos
	return e
}

func (m *matcher) flush() {
	for i := range m.events {
		m.Observe(&m.events[i])
	}
	m.events = m.events[:0]
}

// keep copies subs, with one allocation for many events.
func (m *matcher) keep(subs []int64) []int64 {
	if len(subs) == 0 {
		return nil
	}
	const room = 128
	if len(m.subs) < len(subs) {
		m.subs = make([]int64, room+len(subs))
	}
	kept := m.subs[:copy(m.subs, subs):len(subs)]
	m.subs = m.subs[len(subs):]
	return kept
}

func (m *matcher) mark(kind EventKind, n program.Node, index int64) {
	if m.Observe != nil && (!m.Outline || kind == Opened || kind == Closed) {
		m.event(kind, n).Index = index
	}
}

// printed reports the text just read, and returns true.
func (m *matcher) printed(in *instruction, length int) bool {
	if m.Observe != nil && !m.Outline {
		e := m.event(Printed, in.node)
		e.Start, e.Text = max(m.pos-int64(length), 0), in.text
	}
	return true
}

func (m *matcher) emitChecked(check *program.Check, sides machine.Sides) {
	e := m.event(Checked, check)
	if e.Compared = sides[0] != nil; e.Compared {
		e.Left, _ = sides[0](m.state)
		e.Right, _ = sides[1](m.state)
	}
}
