package machine

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// Why a row breaks a predicate.
const (
	repeatedValue = "it came before"
	repeatedEdge  = "that edge came before"
	outOfRange    = "it is outside the range"
	selfLoop      = "the edge is a loop"
	closesCycle   = "the edge closes a cycle"
	closesOdd     = "the edge closes a cycle of odd length"
	undefinedRow  = "the result is undefined"
)

// A graph's vertices index arrays directly if there are at most freeVertices. A
// larger range may be only a claim, so its vertices are renumbered until edges
// have named one in every vertexDensity.
const (
	freeVertices  = 1 << 21
	vertexDensity = 128
	mostVertices  = 1 << 29 // twice as many still fit an int32
)

// byteKey stands in a journal for a key that is not a machine word.
const byteKey = math.MaxUint64

// predicate is the state of distinct, permutation or a graph predicate. Its
// methods that take a row return why it breaks the predicate, and then change
// nothing, or else "".
type predicate struct {
	kind    *builtin.Builtin
	started bool

	from, to num.Num
	// If direct, the range is the span integers from low, and few enough that a
	// member's offset serves as its key.
	direct        bool
	low           int64
	span          uint64
	mayTurnDirect bool

	words    intSet
	keys     keyTable // values and edges that are not words, or renumbered vertices
	journal  []uint64
	parts    unionFind
	arcs     [][2]int32
	vertices []num.Num // by their new numbers
	key      []byte
}

func (p *predicate) start(from, to num.Num) {
	p.started, p.from, p.to = true, from, to
	low, lowFits := from.Int64()
	_, highFits := to.Int64()
	span := p.members().Clamp64()
	most := int64(freeVertices)
	switch p.kind {
	case builtin.Permutation:
		most = math.MaxInt64 - 1
	case builtin.Simple, builtin.SimpleDirected:
		most = math.MaxInt32
	}
	p.direct, p.low, p.span = lowFits && highFits && span <= most, low, uint64(span)
	p.mayTurnDirect = lowFits && highFits && span <= mostVertices
}

func (p *predicate) members() num.Num { return num.Max(p.to.Sub(p.from).Add(num.Int(1)), num.Int(0)) }

func (p *predicate) contains(v num.Num) bool { return v.IsInt() && !v.Less(p.from) && !p.to.Less(v) }

func (p *predicate) isSet() bool {
	return !p.kind.Has(builtin.OverEdges) || p.kind == builtin.Simple || p.kind == builtin.SimpleDirected
}

// size counts the start as one step.
func (p *predicate) size() int {
	switch {
	case !p.started:
		return 0
	case p.isSet():
		return 1 + p.words.count + p.keys.count()
	}
	return 1 + p.parts.joins + len(p.arcs)
}

func (p *predicate) truncate(size int) {
	if size <= 1 {
		p.started, p.journal, p.vertices = size == 1, p.journal[:0], p.vertices[:0]
		p.words.empty()
		p.keys.truncate(0)
	}
	rows := max(size-1, 0)
	switch {
	case p.kind == builtin.DAG:
		p.arcs = p.arcs[:rows]
	case !p.isSet():
		p.parts.truncate(rows)
	}
	for p.size() > size {
		last := p.journal[len(p.journal)-1]
		p.journal = p.journal[:len(p.journal)-1]
		if last == byteKey {
			p.keys.truncate(p.keys.count() - 1)
		} else {
			p.words.remove(last)
		}
	}
}

func (p *predicate) settle() {
	p.journal = p.journal[:0]
	p.parts.settle()
}

func (p *predicate) addWord(word uint64) bool {
	if word == byteKey {
		return p.addKey(nil)
	}
	if !p.words.add(word) {
		return false
	}
	p.journal = append(p.journal, word)
	return true
}

func (p *predicate) addKey(key []byte) bool {
	_, added := p.keys.intern(key)
	if added {
		p.journal = append(p.journal, byteKey)
	}
	return added
}

// appendNumber and appendText write a key, or a part of one, that no other value has.
func appendNumber(key []byte, v num.Num) []byte {
	if small, ok := v.Int64(); ok {
		return binary.AppendVarint(append(key, 0), small)
	}
	return appendText(append(key, 1), []byte(v.Rat().RatString()))
}

func appendText(key, text []byte) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}

// zigzag keeps integers near zero small.
func zigzag(v int64) uint64 { return uint64(v<<1 ^ v>>63) }

func unless(ok bool, reason string) string {
	if ok {
		return ""
	}
	return reason
}

// addInts takes a row of one integer, which is then given twice, or of two.
func (p *predicate) addInts(a, b int64, pair bool) string {
	if p.kind == builtin.Distinct && (!pair || zigzag(a)|zigzag(b) < 1<<32) {
		return unless(p.addWord(distinctWord(a, b, pair)), repeatedValue)
	}
	if p.kind == builtin.Distinct || !p.direct {
		return p.addNumbers(num.Int(a), num.Int(b), pair)
	}
	u, v := uint64(a-p.low), uint64(b-p.low)
	switch {
	case u >= p.span || v >= p.span:
		return outOfRange
	case p.kind == builtin.Permutation:
		return unless(p.addWord(u), repeatedValue)
	case !p.isSet():
		return p.addEdge(int32(u), int32(v))
	case u == v:
		return selfLoop
	}
	return unless(p.addWord(p.memberWord(u, v)), repeatedEdge)
}

// distinctWord is the key of an integer, or of a pair of 32 bits each.
func distinctWord(a, b int64, pair bool) uint64 {
	if pair {
		return zigzag(a)<<32 | zigzag(b)
	}
	return zigzag(a)
}

// memberWord is the key of an edge, or of a permutation's value, from offsets in a direct range.
func (p *predicate) memberWord(u, v uint64) uint64 {
	switch p.kind {
	case builtin.Permutation:
		return u
	case builtin.Simple:
		return min(u, v)*p.span + max(u, v)
	}
	return u*p.span + v
}

// addNumbers takes the rows that addInts cannot.
func (p *predicate) addNumbers(a, b num.Num, pair bool) string {
	switch {
	case p.kind != builtin.Distinct && (!p.contains(a) || !p.contains(b)):
		return outOfRange
	case !p.isSet():
		reason := p.addEdge(p.renumber(a), p.renumber(b))
		if p.mayTurnDirect && uint64(len(p.vertices)) >= p.span/vertexDensity {
			p.turnDirect()
		}
		return reason
	case p.kind.Has(builtin.OverEdges) && a.Equal(b):
		return selfLoop
	case p.kind == builtin.Simple && b.Less(a):
		a, b = b, a
	}
	if p.key = appendNumber(p.key[:0], a); pair {
		p.key = appendNumber(p.key, b)
	}
	if p.kind.Has(builtin.OverEdges) {
		return unless(p.addKey(p.key), repeatedEdge)
	}
	return unless(p.addKey(p.key), repeatedValue)
}

func (p *predicate) renumber(v num.Num) int32 {
	p.key = appendNumber(p.key[:0], v)
	id, added := p.keys.intern(p.key)
	if added {
		p.vertices = append(p.vertices, v)
	}
	return int32(id)
}

// turnDirect gives each renumbered vertex its offset in the range instead.
func (p *predicate) turnDirect() {
	offset := func(id int32) int32 { return int32(p.vertices[id].Clamp64() - p.low) }
	for i, arc := range p.arcs {
		p.arcs[i] = [2]int32{offset(arc[0]), offset(arc[1])}
	}
	if p.kind == builtin.Bipartite {
		p.parts.rename(func(member int32) int32 { return 2*offset(member/2) + member%2 })
	} else {
		p.parts.rename(offset)
	}
	p.direct, p.keys, p.vertices = true, keyTable{}, nil
}

func (p *predicate) addEdge(u, v int32) string {
	switch {
	case u == v:
		return unless(p.kind == builtin.Connected, selfLoop)
	case p.kind == builtin.DAG:
		p.arcs = append(p.arcs, [2]int32{u, v})
	case p.kind == builtin.Bipartite:
		// Each vertex has a member for each colour.
		p.parts.cover(2*max(u, v) + 1)
		if p.parts.root(2*u) == p.parts.root(2*v) {
			return closesOdd
		}
		p.parts.join(2*u, 2*v+1)
		p.parts.join(2*u+1, 2*v)
	default:
		p.parts.cover(max(u, v))
		return unless(p.parts.join(u, v) || p.kind == builtin.Connected, closesCycle)
	}
	return ""
}

// holds decides what only the end can.
func (p *predicate) holds() bool {
	rows := num.Int(int64(p.size() - 1))
	switch p.kind {
	case builtin.Permutation:
		return rows.Equal(p.members())
	case builtin.Tree:
		return rows.Add(num.Int(1)).Equal(p.members())
	case builtin.Connected:
		return !rows.Add(num.Int(1)).Less(p.members())
	case builtin.DAG:
		_, cyclic := vertexOnCycle(p.arcs)
		return !cyclic
	}
	return true
}

// lack says why the predicate does not hold.
func (p *predicate) lack() string {
	rows := num.Int(int64(p.size() - 1))
	switch {
	case p.kind == builtin.Permutation:
		return fmt.Sprintf("it has %v of the %v values", rows, p.members())
	case p.kind == builtin.DAG:
		id, _ := vertexOnCycle(p.arcs)
		vertex := num.Int(p.low + int64(id))
		if !p.direct {
			vertex = p.vertices[id]
		}
		return fmt.Sprintf("vertex %v is on a cycle", vertex)
	case p.members().Sign() == 0:
		return "there is no vertex"
	}
	return fmt.Sprintf("the graph has %v components", p.members().Sub(rows))
}

// vertexOnCycle strips vertices that no arc enters; what is left leads back to a cycle.
func vertexOnCycle(arcs [][2]int32) (int32, bool) {
	count := 0
	for _, arc := range arcs {
		count = max(count, int(arc[0])+1, int(arc[1])+1)
	}
	if count > 16*len(arcs) {
		return sparseVertexOnCycle(arcs)
	}
	// Arcs that leave a vertex form a list; positions count from 1.
	first, next, entering := make([]int32, count), make([]int32, len(arcs)), make([]int32, count)
	for i, arc := range arcs {
		next[i], first[arc[0]] = first[arc[0]], int32(i+1)
		entering[arc[1]]++
	}
	stripped := make([]int32, 0, count)
	for v, n := range entering {
		if n == 0 {
			stripped = append(stripped, int32(v))
		}
	}
	for i := 0; i < len(stripped); i++ {
		for a := first[stripped[i]]; a != 0; a = next[a-1] {
			v := arcs[a-1][1]
			if entering[v]--; entering[v] == 0 {
				stripped = append(stripped, v)
			}
		}
	}
	if len(stripped) == count {
		return 0, false
	}
	previous, v := first, int32(0)
	for _, arc := range arcs {
		if entering[arc[0]] > 0 {
			previous[arc[1]], v = arc[0], arc[1]
		}
	}
	for range count {
		v = previous[v]
	}
	return v, true
}

// sparseVertexOnCycle first renumbers the few vertices that arcs touch.
func sparseVertexOnCycle(arcs [][2]int32) (int32, bool) {
	var names []int32
	for _, arc := range arcs {
		names = append(names, arc[:]...)
	}
	slices.Sort(names)
	dense := make([][2]int32, len(arcs))
	for i, arc := range arcs {
		for end, v := range arc {
			id, _ := slices.BinarySearch(names, v)
			dense[i][end] = int32(id)
		}
	}
	id, cyclic := vertexOnCycle(dense)
	return names[id], cyclic
}
