package match

import (
	"github.com/ccfg-lang/ccfg-go/internal/machine"
	"github.com/ccfg-lang/ccfg-go/internal/num"
	"github.com/ccfg-lang/ccfg-go/internal/program"
)

// EventKind says what an Event is, and so what its Node is.
type EventKind uint8

// The kinds.
const (
	Printed    EventKind = iota + 1 // a *Text or a *Gap
	Bound                           // a *Read, with Text, Num and Subs
	Opened                          // a *Loop; a *Call, with Subs; an *If or a *Choice, with Index
	Closed                          // the same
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
	// wraps marks a left-recursive call. Its events came before those of its caller's Choice.
	wraps bool
}

// emit holds e back for as long as a choice point could take it back.
func (m *matcher) emit(e Event) {
	if m.tolerant && e.failure == nil {
		return
	}
	if m.events = append(m.events, e); len(m.choices) == 0 {
		m.commit(0)
	}
}

func (m *matcher) mark(kind EventKind, n program.Node, index int64) {
	if m.Observe != nil {
		m.emit(Event{Kind: kind, Node: n, Start: m.pos, End: m.pos, Index: index})
	}
}

// printed reports the text just read, and returns true.
func (m *matcher) printed(in *instruction, length int) bool {
	if m.Observe != nil {
		m.emit(Event{Kind: Printed, Node: in.node, Start: max(m.pos-int64(length), 0), End: m.pos, Text: in.text})
	}
	return true
}

func (m *matcher) emitChecked(check *program.Check) {
	e := Event{Kind: Checked, Node: check, Start: m.pos, End: m.pos}
	e.Left, e.Right, e.Compared = m.state.Sides(check)
	m.emit(e)
}
