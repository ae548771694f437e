package edit

// A resize says how a sequence gets another length. Repair uses one for all that
// share a count, so parallel arrays and the rows of a grid stay in step.
type resize struct {
	way resizeWay
	// count and tail are a range, for atRange: so many elements, with so many after them.
	count, tail int64
}

type resizeWay uint8

const (
	atRange  resizeWay = iota // the range is cut out or repeated; with no range, the end is
	inTurn                    // a b c a b c
	inPlace                   // a a b b c c
	atFront                   // a a a a b c
	atMiddle                  // a b b b b c
	atBack                    // a b c c c c
)

// rangeIn returns where a sequence that changes by some elements has the range. One that
// changes by twice the count has two elements for each, so its tail is twice as long.
func (r resize) rangeIn(have, change int) (from, to int) {
	tail := 0
	if r.count > 0 && int64(change)%r.count == 0 {
		tail = int(min(min(r.tail, int64(have))*(int64(change)/r.count), int64(have)))
	}
	from = max(0, have-tail-change)
	return from, min(from+change, have)
}

// A stretch makes a longer sequence of a shorter one that is not empty.
type stretch struct {
	have, want int
	// The elements from..to are repeated in turn, or else all of them evenly, each in its place.
	from, to int
	evenly   bool
}

func (r resize) stretch(have, want int) stretch {
	s := stretch{have: have, want: want, to: have}
	switch r.way {
	case atRange:
		s.from, s.to = r.rangeIn(have, want-have)
	case inPlace:
		s.evenly = true
	case atFront:
		s.to = 1
	case atMiddle:
		s.from, s.to = have/2, have/2+1
	case atBack:
		s.from = have - 1
	}
	return s
}

// source returns the old element of which new element i is a copy.
func (s stretch) source(i int) int {
	switch extra := s.want - s.have; {
	case s.evenly:
		return int(int64(i) * int64(s.have) / int64(s.want))
	case i < s.to:
		return i
	case i < s.to+extra:
		return s.from + (i-s.to)%(s.to-s.from)
	default:
		return i - extra
	}
}

// first returns the first copy of an old element.
func (s stretch) first(old int) int {
	switch {
	case s.evenly:
		whole, rest := s.want/s.have, int64(s.want%s.have)
		return old*whole + int((int64(old)*rest+int64(s.have)-1)/int64(s.have))
	case old < s.to:
		return old
	}
	return old + s.want - s.have
}

// last returns the last of the copies that stand together with the first.
func (s stretch) last(old int) int {
	if s.evenly || s.to-s.from == 1 {
		return s.first(old+1) - 1
	}
	return s.first(old)
}

// copies returns how many copies an old element has.
func (s stretch) copies(old int) int {
	switch {
	case s.evenly:
		return s.first(old+1) - s.first(old)
	case old < s.from || old >= s.to:
		return 1
	}
	return 1 + (s.want-s.have+s.to-1-old)/(s.to-s.from)
}

// setLength cuts or stretches a loop or a string.
func (d *Draft) setLength(p Part, want int64) {
	have := int(d.Length(p))
	switch {
	case want == int64(have):
	case want < int64(have):
		from, to := d.resize.rangeIn(have, have-int(want))
		d.remove(p, from, to)
	case !d.has(want):
	case have > 0:
		d.rearrange(p, int(want), d.resize.stretch(have, int(want)).source)
	case p.kind == loopItem:
		d.buildPasses(p, int(want))
	default:
		d.setBytes(p, []byte(alphabetOf(p.v, "")[:1]))
		if !d.full {
			d.setLength(p, want)
		}
	}
}
