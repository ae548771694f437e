package predicate

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// A graph's vertices index arrays by their offsets if there are at most
// freeVertices. A larger range may be only a claim, so its vertices are numbered
// as they come, until edges have named one in every vertexDensity.
const (
	freeVertices  = 1 << 21
	vertexDensity = 128
	mostVertices  = 1 << 29 // twice as many still fit an int32
)

// vertices is part of a graph that keeps arrays by vertex. It gives each a small number.
type vertices struct {
	inRange
	numbers  intern.Table
	numbered []num.Num // by their numbers
	key      []byte
}

// A graph is a predicate on numbered vertices.
type graph interface {
	addEdge(u, v int32) Breach
	// rename gives each vertex that it has seen another number.
	rename(name func(int32) int32)
}

// addByValue adds an edge to g, for one of whose ends offsets has failed.
func (vs *vertices) addByValue(g graph, a, b num.Num) Breach {
	if !vs.contains(a) || !vs.contains(b) {
		return OutOfRange
	}
	breach := g.addEdge(vs.number(a), vs.number(b))
	if vs.hasAtMost(mostVertices) && uint64(len(vs.numbered)) >= vs.size/vertexDensity {
		g.rename(func(v int32) int32 { return int32(vs.numbered[v].Clamp64() - vs.low) })
		vs.direct, vs.numbers, vs.numbered = vs.size, intern.Table{}, nil
	}
	return breach
}

func (vs *vertices) number(v num.Num) int32 {
	vs.key = AppendNumber(vs.key[:0], v)
	number, added := vs.numbers.Intern(vs.key)
	if added {
		vs.numbered = append(vs.numbered, v)
	}
	return int32(number)
}

func (vs *vertices) valueOf(number int32) num.Num {
	if vs.direct > 0 {
		return num.Int(vs.low + int64(number))
	}
	return vs.numbered[number]
}

// forget drops the numbers, once the graph has no edges.
func (vs *vertices) forget() {
	vs.numbers.Truncate(0)
	vs.numbered = vs.numbered[:0]
}
