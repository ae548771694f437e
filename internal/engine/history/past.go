package history

// A link leads from a change to the one before it on the same key, and to an earlier one at a distance that follows
// the skew binary numbers.
type link struct{ before, skip, depth int32 }

const none = -1

// at returns the value of a key after a line.
func (h *History) at(text []byte, line int64) word {
	const recent = 8
	key, since := h.knownKey(text), h.changes[max(len(h.changes)-recent, 0):]
	if len(since) == recent && since[0].line > line {
		return h.longAgo(key, line)
	}
	first := len(since)
	for first > 0 && since[first-1].line > line {
		first--
	}
	for _, c := range since[first:] {
		if c.key == key {
			return c.old
		}
	}
	return h.present.get(key)
}

func (h *History) longAgo(key word, line int64) word {
	h.linkAll()
	value := h.present.get(key)
	for k := int32(h.latest.get(key)) - 1; h.isAfter(k, line); {
		if skip := h.links[k].skip; h.isAfter(skip, line) {
			k = skip
		}
		value, k = h.changes[k].old, h.links[k].before
	}
	return value
}

func (h *History) isAfter(k int32, line int64) bool { return k != none && h.changes[k].line > line }

func (h *History) linkAll() {
	linkOf := func(k int32) link {
		if k == none {
			return link{skip: none}
		}
		return h.links[k]
	}
	for _, c := range h.changes[len(h.links):] {
		s := h.latest.add(c.key)
		previous := int32(s.value) - 1
		before := linkOf(previous)
		own, far := link{previous, previous, before.depth + 1}, linkOf(before.skip)
		if before.depth-far.depth == far.depth-linkOf(far.skip).depth {
			own.skip = far.skip
		}
		h.links = append(h.links, own)
		s.value = word(len(h.links))
	}
}

// unlinkLast goes with taking back the latest change.
func (h *History) unlinkLast() {
	if last := len(h.changes) - 1; last < len(h.links) {
		h.latest.add(h.changes[last].key).value, h.links = word(h.links[last].before+1), h.links[:last]
	}
}

func (h *History) unlinkAll() {
	h.latest.empty()
	h.links = h.links[:0]
}
