package register

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
)

// Machine runs one Code on one State. It serves one goroutine.
type Machine struct {
	code  *Code
	state *machine.State
	// Inputs are the registers at the start of each block. The caller sets those that the code leaves to it.
	Inputs []int64
	// Registers are as the last block left them, or as they now stand if the host is being called.
	Registers []int64
	strings   [][]byte
	// Work counts the passes of all loops, those taken back included.
	Work int64

	// A writer needs these.
	Host    Host
	Rand    *chance.Rand
	Sources []Source
	Budgets []Budget
	// Preferred has, for each Choice, the alternative to take if it can be, or else -1.
	Preferred []int
	choices   []Choice // those of the code, as Weigh has left them
	// Hopeless is set by a Host that has no value to propose, so that a Draw goes to its Else and does not bail.
	Hopeless bool
	// Promising allows the outermost loop to leave Promises, in order, in place of text.
	Promising bool
	Promises  []*Promise

	Cursor
	predicates []openPredicate
	tails      []tail // by Arrays
	floors     []int  // by Histories: the Size before the block
	subs       []int64
	numbers    []num.Num
	key        []byte
	element    [8]byte
	counts     []machine.Span
	tries      int
	dealt      bool
	picked     int32     // the target of the next Pick, if a batch has chosen it
	carried    []carried // the next is last
	nextPoll   int64
	saved      snapshot
	batch      batch
}

// openPredicate is nil if it takes no rows.
type openPredicate struct {
	predicate.Predicate
	at machine.Place // of its latest row in this block
}

// Padding is how many zero bytes must follow the text that is read.
const Padding = 64

// Lookahead is how far past the end of a pass its reading may depend on the text.
const Lookahead = 16

// Cursor is a place in the text that is read or written.
type Cursor struct {
	Text []byte
	Pos  int
	// A block ends with the pass that goes past Soft. A pass that goes past Hard bails.
	Soft, Hard int
	Spacing    Spacing

	// These are the reader's. Its text ends at End, where Padding follows.
	End             int
	Line, LineStart int64
	At              machine.Place // of the last read
	// Forgiven are the bytes that may stand before a newline.
	Forgiven string
}

// Passes says where a loop stands.
type Passes struct {
	Index, Left, Optional int64
	// Most is how many one block may take.
	Most int64
}

// Once is the Passes of code that is not a loop of the layout.
var Once = Passes{Left: 1, Most: 1}

// snapshot is what a block changes beside the State and the registers.
type snapshot struct {
	rand    chance.Rand
	budgets []Budget
	next    []int
}

// New returns a machine for code.
func New(code *Code, state *machine.State) *Machine {
	m := &Machine{
		code: code, state: state,
		Inputs: slices.Clone(code.Registers), Registers: make([]int64, len(code.Registers)),
		strings: make([][]byte, len(code.Registers)), predicates: make([]openPredicate, len(code.Predicates)),
		tails: tailsOf(code), Sources: make([]Source, code.Sources), Budgets: make([]Budget, code.Budgets),
		floors:    make([]int, len(code.Histories)),
		Preferred: slices.Repeat([]int{-1}, len(code.Choices)), choices: slices.Clone(code.Choices),
	}
	if code.Margin > 0 {
		fillDigits()
	}
	for r, text := range code.Strings {
		m.strings[r] = text
	}
	return m
}

// SetString gives the code a string that it leaves to the caller.
func (m *Machine) SetString(r Register, text []byte) {
	m.Inputs[r], m.strings[r] = int64(len(text)), text
}

// Run does a block of passes from the Cursor on, and returns how many. The State
// and the Cursor are then as after exactly those. If it bailed, the next pass is
// not for this machine.
func (m *Machine) Run(p Passes) (done int64, bailed bool) {
	s, start := m.state, m.Cursor
	m.settle()
	m.nextPoll = m.Work
	mark := s.Mark()
	defer s.Release(mark)
	m.save()
	for most := min(p.Most, p.Left); most > 0 && m.load(); most, bailed = done, true {
		r := m.Registers
		r[Index], r[Left], r[Stop], r[Optional], r[Line] = p.Index, p.Left, p.Left-most, p.Optional, int64(m.Spacing)
		m.batch.reset()
		m.Promises = m.Promises[:0]
		halted := m.execute()
		if done, m.Spacing = p.Left-r[Left], Spacing(r[Line]); s.Err() != nil {
			done = 0
		} else if halted && m.endsAmiss() {
			done--
		} else if halted {
			m.store()
			return done, bailed
		}
		s.Undo(mark)
		m.Cursor = start
		m.restore()
	}
	m.Promises = m.Promises[:0]
	return 0, true
}

// endsAmiss reports whether the last pass may have read only the start of an item, for the matcher to say so.
func (m *Machine) endsAmiss() bool {
	follow := m.code.Follow
	return follow != nil && m.Spacing != Fresh && m.Pos < m.End && !follow.Has(m.Text[m.Pos])
}

func (m *Machine) settle() {
	for i := range m.code.Histories {
		m.state.Settle(m.code.Histories[i].Slot)
	}
	for i := range m.code.Arrays {
		m.state.Settle(m.code.Arrays[i].Slot)
	}
	for i := range m.code.Predicates {
		m.state.Settle(m.code.Predicates[i].Slot)
	}
}

func (m *Machine) save() {
	if m.Host == nil {
		return
	}
	m.saved = snapshot{*m.Rand, append(m.saved.budgets[:0], m.Budgets...), m.saved.next[:0]}
	for i := range m.Sources {
		next := 0
		if t := m.Sources[i].Table; t != nil {
			next = t.Next
		}
		m.saved.next = append(m.saved.next, next)
	}
}

func (m *Machine) restore() {
	if m.Host == nil {
		return
	}
	m.Host.Rewind()
	*m.Rand = m.saved.rand
	copy(m.Budgets, m.saved.budgets)
	for i, next := range m.saved.next {
		if t := m.Sources[i].Table; t != nil {
			t.Next = next
		}
	}
}

// load fills the registers from the State, and reports whether they can hold what it has.
func (m *Machine) load() bool {
	copy(m.Registers, m.Inputs)
	m.Hopeless, m.picked, m.carried = false, 0, m.carried[:0]
	for i := range m.floors {
		m.floors[i] = m.state.History(m.code.Histories[i].Var).Size()
	}
	for i := range m.tails {
		m.tails[i].empty()
	}
	for i := range m.code.Variables {
		v := &m.code.Variables[i]
		value, home := m.state.Value(v.Slot), m.Registers[v.Home:v.Home+3]
		switch home[1] = int64(value.At); {
		case v.Open && !v.Restarts && !value.Open:
			return false
		case value.Status == machine.Absent && !v.Sure:
			home[2] = 1
		case value.Status != machine.OK || !m.encode(v.Form, v.Home, value.Num, value.Text):
			return false
		}
	}
	for i := range m.code.Predicates {
		slot := m.code.Predicates[i].Slot
		if m.predicates[i] = (openPredicate{Predicate: m.state.Predicate(slot)}); m.state.Value(slot).Status == machine.Undefined {
			return false
		}
	}
	return true
}

// store puts back in the State what outlives the passes.
func (m *Machine) store() {
	for i := range m.code.Variables {
		v := &m.code.Variables[i]
		if home := m.Registers[v.Home : v.Home+3]; v.Changes {
			value := machine.Value{Status: machine.Absent, At: machine.Place(home[1]), Open: v.Open}
			if home[2] == 0 {
				value.Status = machine.OK
				value.Num, value.Text = m.decode(v.Form, v.Home)
			}
			m.state.SetValue(v.Slot, value)
		}
	}
	for id := range m.tails {
		m.flush(int32(id))
	}
	for i, p := range m.predicates {
		if p.Predicate != nil && p.at != 0 {
			m.state.SetPlace(m.code.Predicates[i].Slot, p.at)
		}
	}
	m.state.At = m.At
}

// encode puts a value in register r, and reports whether it fits.
func (m *Machine) encode(form Form, r Register, n num.Num, text []byte) (ok bool) {
	switch form.Kind {
	case Number:
		m.Registers[r], ok = n.Mul(num.Int(form.Scale)).Int64()
	case Symbol:
		rank, found := slices.BinarySearchFunc(m.code.Symbols, text, compareText)
		m.Registers[r], ok = int64(rank), found
	default:
		m.Registers[r], m.strings[r], ok = int64(len(text)), text, true
	}
	return ok
}

func compareText(symbol string, text []byte) int {
	switch {
	case symbol < string(text):
		return -1
	case symbol == string(text):
		return 0
	}
	return 1
}

// decode returns the value in register r. Its text is valid until the next call.
func (m *Machine) decode(form Form, r Register) (num.Num, []byte) {
	v := m.Registers[r]
	switch form.Kind {
	case Number:
		return num.Frac(v, form.Scale), nil
	case Symbol:
		m.strings[r] = append(m.strings[r][:0], m.code.Symbols[v]...)
	case Byte:
		m.strings[r] = append(m.strings[r][:0], byte(v))
	}
	return num.Int(int64(len(m.strings[r]))), m.strings[r]
}

// pollEvery is how many passes run between two looks at whether to stop.
const pollEvery = 1 << 16

// goesOn counts passes, and reports whether to go on.
func (m *Machine) goesOn(passes int64) bool {
	m.Work += passes
	return m.Work < m.nextPoll || m.poll()
}

// poll stays due once it has failed, so that the loops around a batch end too.
func (m *Machine) poll() bool {
	if !m.state.Poll() {
		return false
	}
	m.nextPoll = m.Work + pollEvery
	return true
}
