package predicate

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// A Table takes rows as a predicate does, and has a value for each key. Unless it Holds, all its values are undefined.
type Table interface {
	Predicate
	// Find returns the value at a key, as AppendNumber and AppendText write it.
	Find(key []byte) (n num.Num, text []byte, found bool)
}

// A Limited table refuses, until its next Start, a row that takes its entry past most. That is for a caller
// who knows that no later row could bring the entry back.
type Limited interface{ Limit(most num.Num) }

// groups folds the values of the rows that share a key. Each row holds the value so far, so it can be taken back.
type groups struct {
	decidedByRows
	fold   *builtin.Builtin
	keys   intern.Table
	latest []int32 // the row, by the number of its key
	rows   []groupRow
	most   num.Num
	key    []byte
}

type groupRow struct {
	value           num.Num
	group, previous int32 // previous is -1 for the first of its group
}

func (g *groups) Start(Range) {
	g.Truncate(0)
	g.Limit(num.Inf)
}

func (g *groups) Limit(most num.Num)                 { g.most = most }
func (g *groups) Size() int                          { return len(g.rows) }
func (g *groups) Settle()                            {}
func (g *groups) Add(a, b int64) Breach              { return g.AddExact(num.Int(a), num.Int(b)) }
func (g *groups) AddBatch(first, second []int64) int { return oneByOne(g, first, second) }
func (g *groups) AddKey(row []byte) Breach           { return g.add(CutNumber(row)) }

func (g *groups) AddExact(value, key num.Num) Breach {
	g.key = AppendNumber(g.key[:0], key)
	return g.add(value, g.key)
}

func (g *groups) add(value num.Num, key []byte) Breach {
	group, isNew := g.keys.Intern(key)
	if isNew {
		g.latest = append(g.latest, -1)
	} else {
		value, _ = g.fold.OfNumbers(g.rows[g.latest[group]].value, value) // none of them can fail
	}
	g.rows = append(g.rows, groupRow{value, int32(group), g.latest[group]})
	if g.latest[group] = int32(len(g.rows) - 1); g.most.Less(value) {
		g.Truncate(len(g.rows) - 1)
		return PastLimit
	}
	return None
}

func (g *groups) Truncate(size int) {
	for _, row := range slices.Backward(g.rows[size:]) {
		if g.latest[row.group] = row.previous; row.previous < 0 {
			g.latest = g.latest[:row.group]
		}
	}
	g.rows = g.rows[:size]
	g.keys.Truncate(len(g.latest))
}

func (g *groups) Find(key []byte) (num.Num, []byte, bool) {
	group, found := g.keys.Find(key)
	if !found {
		return num.Num{}, nil, false
	}
	return g.rows[g.latest[group]].value, nil, true
}

// sorted gives the k-th least value of a list to its k-th least index. It sorts when it is first asked.
type sorted struct {
	decidedByRows
	ofStrings bool
	// keys has for each row its index, and then its list. It is empty while one list comes index by index, as is usual.
	keys   intern.Table
	lists  intern.Table
	rows   []sortedRow
	texts  intern.List // by row
	source []int32     // for each row, that of its value in order; empty once the rows change
	key    []byte
}

type sortedRow struct {
	value     num.Num
	index     int64
	list, row int32
}

func (s *sorted) Start(Range) {
	s.Truncate(0)
	s.lists.Truncate(0)
}

func (s *sorted) Size() int                          { return len(s.rows) }
func (s *sorted) Settle()                            {}
func (s *sorted) Add(a, b int64) Breach              { return s.AddExact(num.Int(a), num.Int(b)) }
func (s *sorted) AddBatch(first, second []int64) int { return oneByOne(s, first, second) }

func (s *sorted) AddExact(value, index num.Num) Breach {
	s.key = AppendNumber(s.key[:0], index)
	return s.add(value, nil, s.key)
}

func (s *sorted) AddKey(row []byte) Breach {
	if s.ofStrings {
		text, key := CutText(row)
		return s.add(num.Num{}, text, key)
	}
	value, key := CutNumber(row)
	return s.add(value, nil, key)
}

func (s *sorted) add(value num.Num, text, key []byte) Breach {
	index, rest := CutNumber(key)
	list := 0
	if _, fits := index.Int64(); !fits || len(rest) > 0 || s.keys.Len() > 0 || len(s.rows) > 0 && s.offsetOf(index) != int64(len(s.rows)) {
		for _, row := range s.rows[s.keys.Len():] {
			s.keys.Intern(AppendNumber(nil, num.Int(row.index)))
		}
		if _, isNew := s.keys.Intern(key); !isNew {
			return RepeatedValue
		}
		list, _ = s.lists.Intern(rest)
	}
	s.rows, s.source = append(s.rows, sortedRow{value, index.Clamp64(), int32(list), int32(len(s.rows))}), s.source[:0]
	s.texts.Add(text)
	return None
}

func (s *sorted) offsetOf(index num.Num) int64 { return index.Sub(num.Int(s.rows[0].index)).Clamp64() }

func (s *sorted) rowOf(key []byte) (int, bool) {
	if s.keys.Len() > 0 || len(s.rows) == 0 {
		return s.keys.Find(key)
	}
	index, _ := CutNumber(key)
	row := s.offsetOf(index)
	return int(row), index.IsInt() && row >= 0 && row < int64(len(s.rows))
}

func (s *sorted) Truncate(size int) {
	s.rows, s.source = s.rows[:size], s.source[:0]
	s.keys.Truncate(min(size, s.keys.Len()))
	s.texts.Truncate(size)
}

// orderedBy lists the rows list by list, and within a list as compare says. It sorts copies, which the cache holds.
func (s *sorted) orderedBy(compare func(a, b sortedRow) int) []sortedRow {
	rows := slices.Clone(s.rows)
	slices.SortFunc(rows, func(a, b sortedRow) int {
		if a.list != b.list {
			return int(a.list - b.list)
		}
		return compare(a, b)
	})
	return rows
}

func (s *sorted) sourceOf(key []byte) (int, bool) {
	row, found := s.rowOf(key)
	if !found {
		return 0, false
	}
	if len(s.source) == 0 {
		byValue := func(a, b sortedRow) int { return a.value.Cmp(b.value) }
		if s.ofStrings {
			byValue = func(a, b sortedRow) int { return bytes.Compare(s.texts.At(int(a.row)), s.texts.At(int(b.row))) }
		}
		places := s.orderedBy(func(a, b sortedRow) int { return cmp.Compare(a.index, b.index) })
		s.source = slices.Grow(s.source, len(places))[:len(places)]
		for k, from := range s.orderedBy(byValue) {
			s.source[places[k].row] = from.row
		}
	}
	return int(s.source[row]), true
}

func (s *sorted) Find(key []byte) (num.Num, []byte, bool) {
	row, found := s.sourceOf(key)
	if !found {
		return num.Num{}, nil, false
	}
	return s.rows[row].value, s.texts.At(row), true
}
