// Package history holds a set or an array that changes from line to line: its present contents, and a log of the
// values that its changes replaced.
//
// Each change is stamped with its line. So a line costs what it changes,
// and to take it back is to shorten the log. Nearly every question is about the latest line or the one
// before, and takes one look into a hash table. A constraint that must wait for a later value asks about older lines,
// in logarithmic time.
package history

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
)

// History is one set or one array. Its changes must come in the order of their lines. The zero value is empty.
type History struct {
	// Listed is set, before any change, for a set whose members are to be picked by Key.
	Listed bool

	present    table
	longKeys   intern.Table
	longValues intern.List
	count      int
	// order has all the keys of a Listed set, of which the first count are the members.
	order    []word
	room     [inWord]byte
	expected word // keeps the compiler from dropping a load

	changes []change
	// dropped counts the changes that Settle has done without.
	dropped int
	// links are beside the first few changes, as far as a question about an old line has needed them.
	// latest has, for each key, how many of those there are up to its last.
	links  []link
	latest table
}

type change struct {
	line     int64
	key, old word
}

// Has reports whether the set had a member after a line.
func (h *History) Has(key []byte, line int64) bool { return h.at(key, line).isMember() }

// Value returns an element of the array after a line, unless it still had its first value. It may use room.
func (h *History) Value(room, key []byte, line int64) (value []byte, changed bool) {
	w := h.at(key, line)
	if w.isLong() {
		return h.longValues.At(w.number()), true
	}
	return w.append(room[:0]), w != 0
}

// Expect starts to bring a key's value into the cache, and does not wait for it.
func (h *History) Expect(key []byte) {
	if slots := h.present.slots; len(slots) > 0 && len(key) <= inWord {
		h.expected = slots[h.present.home(short(key))&uint64(len(slots)-1)].key
	}
}

// Count returns how many members the set has now.
func (h *History) Count() int { return h.count }

// Keys returns how many a Listed set has or has had.
func (h *History) Keys() int { return len(h.order) }

// Key returns the k-th of those, until the next call. Below Count it is a member. The order depends only on the changes.
func (h *History) Key(k int) []byte {
	if w := h.order[k]; w.isLong() {
		return h.longKeys.At(w.number())
	}
	return h.order[k].append(h.room[:0])
}

// knownKey returns 0 for a long key that has never been changed.
func (h *History) knownKey(key []byte) word {
	if len(key) <= inWord {
		return short(key)
	}
	if number, known := h.longKeys.Find(key); known {
		return long(number)
	}
	return 0
}

// slotOf returns that of a key that is about to change.
func (h *History) slotOf(key []byte) *slot {
	if len(key) <= inWord {
		return h.present.add(short(key))
	}
	number, _ := h.longKeys.Intern(key)
	return h.present.add(long(number))
}

// Insert makes key a member.
func (h *History) Insert(key []byte, line int64) {
	s := h.slotOf(key)
	if s.value.isMember() {
		return
	}
	h.record(s, s.value|member, line)
	if h.Listed && s.value == member {
		s.value, h.order = s.value.placedAt(len(h.order)), append(hugepage.Grow(h.order, 1), s.key)
	}
	h.move(s, h.count)
	h.count++
}

// Erase makes key no member.
func (h *History) Erase(key []byte, line int64) { h.erase(h.present.find(h.knownKey(key)), line) }

func (h *History) erase(s *slot, line int64) {
	if s.value.isMember() {
		h.record(s, s.value&^member, line)
		h.count--
		h.move(s, h.count)
	}
}

// EraseAll empties the set. If that is Listed, the insertions have paid for it.
func (h *History) EraseAll(line int64) {
	for k := 0; !h.Listed && h.count > 0; k++ {
		h.erase(&h.present.slots[k], line)
	}
	for h.count > 0 {
		h.erase(h.present.find(h.order[h.count-1]), line)
	}
}

// Store gives an element of the array a value. It copies both.
func (h *History) Store(key, value []byte, line int64) {
	if len(value) <= inWord {
		h.record(h.slotOf(key), short(value), line)
	} else {
		h.record(h.slotOf(key), long(h.longValues.Add(value)), line)
	}
}

func (h *History) record(s *slot, value word, line int64) {
	h.changes, s.value = append(hugepage.Grow(h.changes, 1), change{line, s.key, s.value}), value
}

// move exchanges the key of s with the one at a place of order.
func (h *History) move(s *slot, place int) {
	if from := s.value.place(); h.Listed && from != place {
		other := h.present.find(h.order[place])
		h.order[from], h.order[place] = other.key, s.key
		other.value, s.value = other.value.placedAt(from), s.value.placedAt(place)
	}
}

// Size counts the changes.
func (h *History) Size() int { return h.dropped + len(h.changes) }

// Kept counts those that take memory.
func (h *History) Kept() int { return len(h.changes) }

// Truncate goes back to an earlier Size.
func (h *History) Truncate(size int) {
	if size == 0 {
		h.present.empty()
		h.unlinkAll()
		h.longKeys.Truncate(0)
		h.longValues.Truncate(0)
		h.order, h.changes, h.count, h.dropped = h.order[:0], h.changes[:0], 0, 0
	}
	for h.Size() > size {
		h.takeBack()
	}
}

// Revert takes back the changes of a line, if it is the latest, but none of the first floor.
func (h *History) Revert(line int64, floor int) {
	for len(h.changes) > 0 && h.Size() > floor && h.changes[len(h.changes)-1].line == line {
		h.takeBack()
	}
}

func (h *History) takeBack() {
	h.unlinkLast()
	c := h.changes[len(h.changes)-1]
	s := h.present.add(c.key)
	switch {
	case s.value.isLong():
		h.longValues.Truncate(s.value.number())
	case s.value.isMember():
		h.count--
	case c.old.isMember():
		h.count++
	}
	if h.Listed && c.old == 0 {
		h.move(s, len(h.order)-1)
		h.order = h.order[:len(h.order)-1]
	} else {
		h.move(s, c.old.place())
	}
	s.value, h.changes = c.old, h.changes[:len(h.changes)-1]
}

// Settle promises that Truncate will go no lower than the present Size, except to 0, and that no question will go
// more than so many lines back from the latest. It then drops the changes that nothing needs.
func (h *History) Settle(lines int) {
	const slack = 1 << 12 // makes the copying rare
	if len(h.changes) < slack {
		return
	}
	cut := h.changes[len(h.changes)-1].line - int64(lines) - 1
	drop := len(h.changes) - len(h.changes)/8
	if h.changes[drop].line <= cut {
		h.changes, h.dropped = h.changes[:copy(h.changes, h.changes[drop:])], h.dropped+drop
		h.unlinkAll()
	}
}
