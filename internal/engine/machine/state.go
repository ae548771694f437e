package machine

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Place is a line and a column of an input. Later places are greater, and zero is unknown.
type Place uint64

// PlaceOf returns the place of a line and a column, which count from 1.
func PlaceOf(line, column int64) Place {
	const most = 1<<31 - 1
	return Place(min(line, most))<<32 | Place(min(column, most))
}

// Line counts from 1.
func (p Place) Line() int { return int(p >> 32) }

// Column counts from 1.
func (p Place) Column() int { return int(uint32(p)) }

// State is the values of one input so far. It serves one goroutine.
type State struct {
	// At is where the values that are bound from now on stand in the input.
	At Place
	// Work counts the steps of sweeps, which Interrupt may end with an error.
	Work int64
	// ScriptSteps counts those of all checks, until the caller clears it.
	ScriptSteps int64
	Interrupt   func() error
	// PicksMembers is set, before any action, by a caller that needs the sets to list their members.
	PicksMembers bool
	// OnHeld is told of each Check that applied and held.
	OnHeld func(*program.Check, Sides)
	// OnBroken is told of each failure, and the action then passes.
	OnBroken func(Failure)
	// Overlook says which atoms may be broken. It is asked about nil for a let.
	Overlook func(*program.Atom) bool

	code      *Code
	slots     []slot
	suspended *activation
	trail     []saved
	marks     []markState
	depth     int32 // len(marks)

	failed   program.Action
	reason   string
	err      error
	errCited bool // err names its constraint

	subs  []int64
	key   []byte
	parts map[program.Action][]*part // of the actions that have failed
}

// A slot holds a variable's latest value, a column, an index, an aggregate, or
// the finished frames of a scope.
type slot struct {
	n      num.Num // a number, or a string's length
	text   []byte
	store  store
	at     Place
	level  int32 // the depth at which the trail last took a copy
	status Status
	open   bool // an aggregate takes rows
	shared bool // a mark or a frame still needs text or store, which must not be reused
}

// A store grows by steps that it can take back, so that a mark need only note its size.
type store interface {
	size() int
	// truncate goes back to an earlier size. At 0 the store is as new.
	truncate(size int)
	// settle is a promise that truncate will go no lower than the present size, except to 0.
	settle()
}

// saved is a slot as it was.
type saved struct {
	slot
	id, size int
}

// activation is the frame of a rule that has called itself. The list is immutable.
type activation struct {
	slots []saved
	next  *activation
}

// NewState returns a state at the start of a file.
func (c *Code) NewState() *State {
	s := &State{code: c, slots: make([]slot, c.slots)}
	s.Reset()
	return s
}

// Reset starts a new file. It keeps buffers and hooks.
func (s *State) Reset() {
	s.trail, s.marks, s.depth = s.trail[:0], s.marks[:0], 0
	s.suspended, s.failed, s.err = nil, nil, nil
	s.At, s.Work, s.errCited = 0, 0, false
	for i := range s.slots {
		sl := &s.slots[i]
		sl.level, sl.shared, sl.at = 0, false, 0
		sl.empty()
	}
}

// Err returns a fault of the grammar or a limit that was passed. It is no
// verdict on the input, and every action that met it has failed.
func (s *State) Err() error { return s.err }

func (s *State) fault(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (sl *slot) empty() {
	sl.status, sl.open = Absent, false
	switch {
	case sl.shared:
		sl.text, sl.store, sl.shared = nil, nil, false
	case sl.store != nil:
		sl.store.truncate(0)
	default:
		sl.text = sl.text[:0]
	}
}

func (sl *slot) isEmpty() bool { return sl.status == Absent && !sl.open }

// edit returns a slot that is about to change.
func (s *State) edit(id int) *slot {
	sl := &s.slots[id]
	if sl.level != s.depth {
		s.save(id)
	}
	return sl
}

// editStore is edit for a slot whose store is about to grow.
func (s *State) editStore(id int) *slot {
	sl := s.edit(id)
	if s.depth == 0 && sl.store != nil {
		sl.store.settle()
	}
	return sl
}

func (s *State) copyOf(id int) saved {
	old := saved{slot: s.slots[id], id: id}
	if old.store != nil {
		old.size = old.store.size()
	}
	return old
}

func (s *State) save(id int) {
	old := s.copyOf(id)
	s.trail = append(s.trail, old)
	sl := &s.slots[id]
	sl.level = s.depth
	sl.shared = sl.shared || old.size > 0 || len(sl.text) > 0
}

func (s *State) restore(old *saved) {
	s.slots[old.id] = old.slot
	if old.store != nil && old.store.size() != old.size {
		old.store.truncate(old.size)
	}
}

// Mark is a moment that the state can go back to. Marks nest.
type Mark struct{ depth int32 }

type markState struct {
	trail     int
	suspended *activation
}

// Mark notes the present moment. The trail holds each slot at most once for each live mark.
func (s *State) Mark() Mark {
	s.marks = append(s.marks, markState{len(s.trail), s.suspended})
	s.depth++
	return Mark{s.depth}
}

// Undo goes back to m, which stays live. Inner marks die.
func (s *State) Undo(m Mark) {
	then := s.marks[m.depth-1]
	for i := len(s.trail) - 1; i >= then.trail; i-- {
		s.restore(&s.trail[i])
	}
	s.trail, s.suspended = s.trail[:then.trail], then.suspended
	s.marks, s.depth = s.marks[:m.depth], m.depth
}

// Release ends m and its inner marks. The changes since then stay.
func (s *State) Release(m Mark) {
	kept := s.marks[m.depth-1].trail
	s.depth = m.depth - 1
	s.marks = s.marks[:s.depth]
	for i := kept; i < len(s.trail); i++ {
		old := &s.trail[i]
		sl := &s.slots[old.id]
		sl.level = s.depth
		if old.level < s.depth {
			if kept != i {
				s.trail[kept] = *old
			}
			kept++
		} else if old.level == s.depth && sl.store != nil && sl.store == old.store {
			sl.shared = old.shared
		}
	}
	s.trail = s.trail[:kept]
}

// SetIndex gives an index its value. For a loop or a rule it follows Enter.
func (s *State) SetIndex(index *program.Index, v int64) {
	sl := s.edit(s.code.indexBase + index.ID)
	sl.n, sl.status = num.Int(v), OK
}
