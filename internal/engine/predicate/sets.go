package predicate

import (
	"fmt"
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// rowSet is the rows of a predicate that forbids repeats: as machine words where they fit one, and else as keys.
type rowSet struct {
	words   intSet
	keys    intern.Table
	journal []uint64 // the rows since Settle
	key     []byte
}

// byteKey stands in the journal for a row that is not a word.
const byteKey = math.MaxUint64

// addWord, addKey and addNumbers report whether the row is new.
func (s *rowSet) addWord(word uint64) bool {
	if word == byteKey {
		return s.addKey(nil)
	}
	if !s.words.add(word) {
		return false
	}
	s.journal = append(s.journal, word)
	return true
}

func (s *rowSet) addKey(key []byte) bool {
	_, added := s.keys.Intern(key)
	if added {
		s.journal = append(s.journal, byteKey)
	}
	return added
}

func (s *rowSet) addNumbers(row ...num.Num) bool {
	s.key = s.key[:0]
	for _, v := range row {
		s.key = AppendNumber(s.key, v)
	}
	return s.addKey(s.key)
}

// addWords returns how many it added before one that is not new. None may be byteKey.
func (s *rowSet) addWords(words []uint64) int {
	added := s.words.addAll(words)
	s.journal = append(hugepage.Grow(s.journal, added), words[:added]...)
	return added
}

func (s *rowSet) Size() int { return s.words.count + s.keys.Len() }
func (s *rowSet) Settle()   { s.journal = s.journal[:0] }

func (s *rowSet) Truncate(size int) {
	if size == 0 {
		s.words.empty()
		s.keys.Truncate(0)
		s.Settle()
	}
	for s.Size() > size {
		last := s.journal[len(s.journal)-1]
		s.journal = s.journal[:len(s.journal)-1]
		if last == byteKey {
			s.keys.Truncate(s.keys.Len() - 1)
		} else {
			s.words.remove(last)
		}
	}
}

// distinct makes a word of one integer, or of a pair of 32 bits each.
type distinct struct {
	rowSet
	decidedByRows
	pair bool
}

// zigzag keeps integers near zero small.
func zigzag(v int64) uint64 { return uint64(v<<1 ^ v>>63) }

func (d *distinct) Start(Range) { d.Truncate(0) }

func (d *distinct) Add(a, b int64) Breach {
	u, v := zigzag(a), zigzag(b)
	switch {
	case !d.pair:
		return unless(d.addWord(u), RepeatedValue)
	case u|v < 1<<32:
		return unless(d.addWord(u<<32|v), RepeatedValue)
	}
	return d.AddExact(num.Int(a), num.Int(b))
}

func (d *distinct) AddExact(a, b num.Num) Breach {
	if d.pair {
		return unless(d.addNumbers(a, b), RepeatedValue)
	}
	return unless(d.addNumbers(a), RepeatedValue)
}

func (d *distinct) AddKey(key []byte) Breach { return unless(d.addKey(key), RepeatedValue) }

// The kernels leave out the least integer, whose word can be byteKey.
func (d *distinct) AddBatch(first, second []int64) int {
	if d.pair {
		return inBatches(d, first, second, d.addPairs)
	}
	return inBatches(d, first, first, d.addSingles)
}

func (d *distinct) addSingles(values, _ []int64) int {
	var room [batchRows]uint64
	words := room[:num.RunWithin(values, math.MinInt64+1, math.MaxInt64)]
	for i := range words {
		words[i] = zigzag(values[i])
	}
	return d.addWords(words)
}

func (d *distinct) addPairs(first, second []int64) int {
	var room [batchRows]uint64
	words := room[:rowsWithin(first, second, math.MinInt32+1, math.MaxInt32)]
	for i := range words {
		words[i] = zigzag(first[i])<<32 | zigzag(second[i])
	}
	return d.addWords(words)
}

// permutation makes a word of a value's offset.
type permutation struct {
	rowSet
	inRange
}

func (p *permutation) Start(r Range) {
	p.Truncate(0)
	p.start(r, math.MaxInt64)
}

func (p *permutation) Add(a, _ int64) Breach {
	if offset, _, ok := p.offsets(a, a); ok {
		return unless(p.addWord(offset), RepeatedValue)
	}
	return p.AddExact(num.Int(a), num.Num{})
}

func (p *permutation) AddExact(a, _ num.Num) Breach {
	if !p.contains(a) {
		return OutOfRange
	}
	return unless(p.addNumbers(a), RepeatedValue)
}

func (p *permutation) AddBatch(first, _ []int64) int { return inBatches(p, first, first, p.addValues) }

func (p *permutation) addValues(values, _ []int64) int {
	if p.direct == 0 {
		return 0
	}
	var room [batchRows]uint64
	words := room[:num.RunWithin(values, p.low, p.low+int64(p.direct-1))]
	for i := range words {
		words[i] = uint64(values[i] - p.low)
	}
	return p.addWords(words)
}

func (p *permutation) Holds() bool { return uint64(p.Size()) == p.size }

func (p *permutation) Lack() string {
	return fmt.Sprintf("it has %d of the %v values", p.Size(), p.members())
}

// simpleDirected makes a word of an edge's place in the adjacency matrix.
type simpleDirected struct {
	rowSet
	inRange
	decidedByRows
}

func (s *simpleDirected) Start(r Range) {
	s.Truncate(0)
	s.start(r, math.MaxInt32)
}

func (s *simpleDirected) Add(a, b int64) Breach {
	if u, v, ok := s.offsets(a, b); ok && u != v {
		return unless(s.addWord(u*s.direct+v), RepeatedEdge)
	}
	return s.AddExact(num.Int(a), num.Int(b))
}

func (s *simpleDirected) AddExact(a, b num.Num) Breach {
	switch {
	case !s.contains(a) || !s.contains(b):
		return OutOfRange
	case a.Equal(b):
		return Loop
	}
	return unless(s.addNumbers(a, b), RepeatedEdge)
}

func (s *simpleDirected) AddBatch(first, second []int64) int {
	return inBatches(s, first, second, func(first, second []int64) int { return s.addEdges(first, second, false) })
}

func (s *simpleDirected) addEdges(first, second []int64, lowerFirst bool) int {
	var room [batchRows]uint64
	words := room[:s.directRows(first, second)]
	for i := range words {
		u, v := uint64(first[i]-s.low), uint64(second[i]-s.low)
		if u == v {
			return s.addWords(words[:i])
		}
		if lowerFirst {
			u, v = min(u, v), max(u, v)
		}
		words[i] = u*s.direct + v
	}
	return s.addWords(words)
}

// simple directs each edge from its lower end.
type simple struct{ simpleDirected }

func (s *simple) Add(a, b int64) Breach { return s.simpleDirected.Add(min(a, b), max(a, b)) }

func (s *simple) AddExact(a, b num.Num) Breach {
	return s.simpleDirected.AddExact(num.Min(a, b), num.Max(a, b))
}

func (s *simple) AddBatch(first, second []int64) int {
	return inBatches(s, first, second, func(first, second []int64) int { return s.addEdges(first, second, true) })
}
