// Package history holds a set or an array that changes from line to line: its present contents, and a log of the
// values that its changes replaced.
//
// Each change is stamped with its line and points to the one before it on the same key. So a line costs what it
// changes, and to take it back is to shorten the log. Nearly every question is about the latest line or the one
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

	table
	longKeys   intern.Table
	longValues intern.List
	count      int
	// order has all the keys of a Listed set, of which the first count are the members.
	order []word
	room  [inWord]byte

	changes []change
	// dropped counts the changes that Settle has done without. They keep their numbers.
	dropped int
	// links are beside the first few changes, as far as a question about an old line has needed them.
	links []link
}

type change struct {
	line     int64
	key, old word
	// before is the number of the previous change to the key, and from is where the key stood in order.
	before, from int32
}

// A link leads to an earlier change of the same key, at a distance that follows the skew binary numbers.
type link struct{ skip, depth int32 }

const (
	none = -1
	// member is the value of a key that is in a set. One that is not, or that was never stored, has 0.
	member word = 1
)

// at returns the value of a key after a line.
func (h *History) at(key []byte, line int64) word {
	s := h.find(h.knownKey(key))
	// A recent change is in the cache, and tells that all before it are early enough.
	const recent = 8
	value, early := s.value, none
	if k := len(h.changes) - recent; k >= 0 && h.changes[k].line <= line {
		early = h.dropped + k
	}
	for k, steps := s.latest, 0; int(k) > early && h.isAfter(k, line); steps++ {
		if steps >= recent {
			if skip := h.link(k).skip; h.isAfter(skip, line) {
				k = skip
			}
		}
		c := &h.changes[int(k)-h.dropped]
		value, k = c.old, c.before
	}
	return value
}

func (h *History) isAfter(k int32, line int64) bool {
	return int(k) >= h.dropped && h.changes[int(k)-h.dropped].line > line
}

// link returns that of change k. One that is gone has depth 0.
func (h *History) link(k int32) link {
	if int(k) < h.dropped {
		return link{skip: none}
	}
	for len(h.links) <= int(k)-h.dropped {
		previous := h.changes[len(h.links)].before
		before := h.link(previous)
		own, far := link{previous, before.depth + 1}, h.link(before.skip)
		if before.depth-far.depth == far.depth-h.link(far.skip).depth {
			own.skip = far.skip
		}
		h.links = append(h.links, own)
	}
	return h.links[int(k)-h.dropped]
}

// Has reports whether the set had a member after a line.
func (h *History) Has(key []byte, line int64) bool { return h.at(key, line) == member }

// Value returns an element of the array after a line, unless it still had its first value. It may use room.
func (h *History) Value(room, key []byte, line int64) (value []byte, changed bool) {
	w := h.at(key, line)
	if w.isLong() {
		return h.longValues.At(w.number()), true
	}
	return w.append(room[:0]), w != 0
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
		return h.add(short(key))
	}
	number, _ := h.longKeys.Intern(key)
	return h.add(long(number))
}

// Insert makes key a member.
func (h *History) Insert(key []byte, line int64) {
	s := h.slotOf(key)
	if s.value == member {
		return
	}
	if h.Listed && s.latest == none {
		s.place, h.order = int32(len(h.order)), append(hugepage.Grow(h.order, 1), s.key)
	}
	h.record(s, member, line)
	h.move(s, h.count)
	h.count++
}

// Erase makes key no member.
func (h *History) Erase(key []byte, line int64) { h.erase(h.find(h.knownKey(key)), line) }

func (h *History) erase(s *slot, line int64) {
	if s.value == member {
		h.record(s, 0, line)
		h.count--
		h.move(s, h.count)
	}
}

// EraseAll empties the set. If that is Listed, the insertions have paid for it.
func (h *History) EraseAll(line int64) {
	for k := 0; !h.Listed && h.count > 0; k++ {
		h.erase(&h.slots[k], line)
	}
	for h.count > 0 {
		h.erase(h.find(h.order[h.count-1]), line)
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
	c := change{line, s.key, s.value, s.latest, s.place}
	s.value, s.latest = value, int32(h.Size())
	h.changes = append(hugepage.Grow(h.changes, 1), c)
}

// move exchanges the key of s with the one at a place of order.
func (h *History) move(s *slot, place int) {
	if h.Listed && int(s.place) != place {
		other := h.find(h.order[place])
		h.order[s.place], h.order[place] = other.key, s.key
		other.place, s.place = s.place, int32(place)
	}
}

// Size counts the changes.
func (h *History) Size() int { return h.dropped + len(h.changes) }

// Kept counts those that take memory.
func (h *History) Kept() int { return len(h.changes) }

// Truncate goes back to an earlier Size.
func (h *History) Truncate(size int) {
	if size == 0 {
		h.empty()
		h.longKeys.Truncate(0)
		h.longValues.Truncate(0)
		h.order, h.changes, h.links, h.count, h.dropped = h.order[:0], h.changes[:0], h.links[:0], 0, 0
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
	last := len(h.changes) - 1
	c := h.changes[last]
	s := h.find(c.key)
	switch {
	case s.value.isLong():
		h.longValues.Truncate(s.value.number())
	case s.value == member:
		h.count--
	case c.old == member:
		h.count++
	}
	if h.move(s, int(c.from)); h.Listed && c.before == none {
		h.order = h.order[:c.from]
	}
	s.value, s.latest = c.old, c.before
	h.changes, h.links = h.changes[:last], h.links[:min(last, len(h.links))]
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
		h.changes, h.links = h.changes[:copy(h.changes, h.changes[drop:])], h.links[:0]
		h.dropped += drop
	}
}
