// Package history holds a set or an array that changes from line to line, as the list of its changes.
//
// Each change is stamped with its line and points to the one before it on the same key. So a line costs what it
// changes, and to take it back is to shorten the list. Nearly every question is about the latest line or the one
// before, and takes constant time. A constraint that must wait for a later value asks about older lines, in
// logarithmic time.
package history

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
)

// History is one set or one array. Its changes must come in the order of their lines. The zero value is empty.
type History struct {
	keys    intern.Table
	entries []entry // by the number of the key
	// order has the numbers of all keys, of which the first count are the members of the set.
	order []int32
	count int

	changes []change
	values  intern.List // by change, for an array
	// dropped counts the changes that Settle has done without.
	dropped int
}

type entry struct {
	latest int32 // in changes
	place  int32 // in order
}

type change struct {
	line int64
	key  int32
	// before is the previous change to the key, and skip an earlier one, at a distance that follows the skew binary
	// numbers. depth counts them all. In a set they insert and erase in turn, so an even depth means a member.
	before, skip, depth int32
	// from is where the key stood in order.
	from int32
}

const none = -1

// at returns the last change to a key up to a line, or none.
func (h *History) at(key []byte, line int64) int32 {
	id, known := h.keys.Find(key)
	if !known {
		return none
	}
	return h.upTo(h.entries[id].latest, line)
}

func (h *History) upTo(k int32, line int64) int32 {
	for k != none && h.changes[k].line > line {
		c := &h.changes[k]
		if k = c.before; c.skip != none && h.changes[c.skip].line > line {
			k = c.skip
		}
	}
	return k
}

func (h *History) isMember(k int32) bool { return k != none && h.changes[k].depth%2 == 0 }

// Has reports whether the set had a member after a line.
func (h *History) Has(key []byte, line int64) bool { return h.isMember(h.at(key, line)) }

// Value returns an element of the array after a line, unless it still had its first value.
func (h *History) Value(key []byte, line int64) (value []byte, changed bool) {
	if k := h.at(key, line); k != none {
		return h.values.At(int(k)), true
	}
	return nil, false
}

// Count returns how many members the set has now.
func (h *History) Count() int { return h.count }

// Keys returns how many it has or is known to have had.
func (h *History) Keys() int { return len(h.order) }

// Key returns the k-th of those, which below Count is a member. The order depends only on the changes so far.
func (h *History) Key(k int) []byte { return h.keys.At(int(h.order[k])) }

// Insert makes key a member.
func (h *History) Insert(key []byte, line int64) {
	if id := h.number(key); int(h.entries[id].place) >= h.count {
		h.record(id, line)
		h.swap(h.entries[id].place, int32(h.count))
		h.count++
	}
}

// Erase makes key no member.
func (h *History) Erase(key []byte, line int64) {
	if id, known := h.keys.Find(key); known && int(h.entries[id].place) < h.count {
		h.erase(int32(id), line)
	}
}

// EraseAll empties the set. The insertions have paid for it.
func (h *History) EraseAll(line int64) {
	for h.count > 0 {
		h.erase(h.order[h.count-1], line)
	}
}

func (h *History) erase(id int32, line int64) {
	h.record(id, line)
	h.count--
	h.swap(h.entries[id].place, int32(h.count))
}

// Store gives an element of the array a value. It copies both.
func (h *History) Store(key, value []byte, line int64) {
	h.record(h.number(key), line)
	h.values.Add(value)
}

// number returns that of a key that is about to change.
func (h *History) number(key []byte) int32 {
	id, added := h.keys.Intern(key)
	if added {
		h.entries = append(hugepage.Grow(h.entries, 1), entry{none, int32(id)})
		h.order = append(hugepage.Grow(h.order, 1), int32(id))
	}
	return int32(id)
}

func (h *History) record(id int32, line int64) {
	e := &h.entries[id]
	c := change{line: line, key: id, before: e.latest, skip: e.latest, from: e.place}
	if c.before != none {
		before := &h.changes[c.before]
		c.depth = before.depth + 1
		if before.skip != none {
			if far := &h.changes[before.skip]; far.skip != none && before.depth-far.depth == far.depth-h.changes[far.skip].depth {
				c.skip = far.skip
			}
		}
	}
	e.latest = int32(len(h.changes))
	h.changes = append(hugepage.Grow(h.changes, 1), c)
}

func (h *History) swap(i, j int32) {
	a, b := h.order[i], h.order[j]
	h.order[i], h.order[j], h.entries[a].place, h.entries[b].place = b, a, j, i
}

func (h *History) isArray() bool { return h.values.Len() > 0 }

// Size counts the changes.
func (h *History) Size() int { return h.dropped + len(h.changes) }

// Kept counts those that take memory.
func (h *History) Kept() int { return len(h.changes) }

// Truncate goes back to an earlier Size.
func (h *History) Truncate(size int) {
	if size == 0 {
		h.keys.Truncate(0)
		h.values.Truncate(0)
		h.entries, h.order, h.changes, h.count, h.dropped = h.entries[:0], h.order[:0], h.changes[:0], 0, 0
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
	switch {
	case h.isArray():
		h.values.Truncate(last)
	case h.isMember(int32(last)):
		h.count--
	default:
		h.count++
	}
	h.swap(h.entries[c.key].place, c.from)
	h.entries[c.key].latest, h.changes = c.before, h.changes[:last]
	if c.before == none {
		h.keys.Truncate(int(c.key))
		h.entries, h.order = h.entries[:c.key], h.order[:c.key]
	}
}

// Settle promises that Truncate will go no lower than the present Size, except to 0, and that no question will go
// more than so many lines back from the latest. It then keeps the memory in proportion to the contents.
func (h *History) Settle(lines int) {
	const slack = 1 << 12 // makes the copying rare
	needed := h.count
	if h.isArray() {
		needed = len(h.order)
	}
	if len(h.changes) < 8*needed+slack {
		return
	}
	cut := h.changes[len(h.changes)-1].line - int64(lines) - 1
	if h.changes[len(h.changes)/2].line > cut {
		return
	}
	var kept History
	for k, c := range h.changes {
		switch key := h.keys.At(int(c.key)); {
		case c.line <= cut && h.upTo(h.entries[c.key].latest, cut) != int32(k):
		case h.isArray():
			kept.Store(key, h.values.At(k), c.line)
		case h.isMember(int32(k)):
			kept.Insert(key, c.line)
		default:
			kept.Erase(key, c.line)
		}
	}
	kept.dropped = h.Size() - len(kept.changes)
	*h = kept
}
