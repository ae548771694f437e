package predicate

import (
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// components is part of a graph that keeps which vertices its edges connect. Its Size counts joins.
type components struct {
	vertices
	parts unionFind
}

func (c *components) Start(r Range) {
	c.Truncate(0)
	c.start(r, freeVertices)
}

func (c *components) Size() int { return c.parts.joins }
func (c *components) Settle()   { c.parts.settle() }

func (c *components) Truncate(size int) {
	if c.parts.truncate(size); size == 0 {
		c.forget()
	}
}

func (c *components) Lack() string {
	if c.size == 0 {
		return "there is no vertex"
	}
	return fmt.Sprintf("the graph has %v components", c.members().Sub(num.Int(int64(c.Size()))))
}

func (c *components) isOnePiece() bool { return uint64(c.Size())+1 == c.size }

func (c *components) rename(name func(int32) int32) { c.parts.rename(name) }

// join reports whether u and v were apart.
func (c *components) join(u, v int32) bool {
	c.parts.cover(max(u, v))
	return c.parts.join(u, v)
}

// cachedLinks is about as many as stay in the nearest cache, where climbing together gains nothing.
const cachedLinks = 1 << 12

// joinAll takes edges for as long as they have offsets and, unless that is allowed, close no cycle.
func (c *components) joinAll(first, second []int64, allowCycles bool) int {
	rows := c.directRows(first, second)
	if allowCycles && c.isOnePiece() {
		return rows
	}
	if c.size <= cachedLinks {
		c.parts.cover(int32(c.size))
		for i, a := range first[:rows] {
			u, v := c.parts.grandparent(int32(a-c.low)), c.parts.grandparent(int32(second[i]-c.low))
			if !c.parts.join(u, v) && !allowCycles {
				return i
			}
		}
		return rows
	}
	var room [2 * batchRows]int32
	ends, highest := room[:2*rows], int32(0)
	for i, a := range first[:rows] {
		ends[2*i], ends[2*i+1] = int32(a-c.low), int32(second[i]-c.low)
		highest = max(highest, ends[2*i], ends[2*i+1])
	}
	c.parts.cover(highest)
	c.parts.climb(ends)
	c.parts.journal = hugepage.Grow(c.parts.journal, rows)
	for i := range rows {
		if !c.parts.join(ends[2*i], ends[2*i+1]) && !allowCycles {
			return i
		}
	}
	return rows
}

// forest refuses an edge within a component.
type forest struct{ components }

func (f *forest) addEdge(u, v int32) Breach {
	if u == v {
		return Loop
	}
	return unless(f.join(u, v), Cycle)
}

func (f *forest) Add(a, b int64) Breach {
	if u, v, ok := f.offsets(a, b); ok {
		return f.addEdge(int32(u), int32(v))
	}
	return f.AddExact(num.Int(a), num.Int(b))
}

func (f *forest) AddExact(a, b num.Num) Breach { return f.addByValue(f, a, b) }

func (f *forest) AddBatch(first, second []int64) int {
	return inBatches(f, first, second, func(first, second []int64) int { return f.joinAll(first, second, false) })
}

func (f *forest) Holds() bool { return true }

// tree is a forest in one piece.
type tree struct{ forest }

func (t *tree) Holds() bool { return t.isOnePiece() }

// connected takes any edge in the range.
type connected struct{ components }

func (c *connected) addEdge(u, v int32) Breach {
	c.join(u, v)
	return None
}

func (c *connected) Add(a, b int64) Breach {
	if u, v, ok := c.offsets(a, b); ok {
		return c.addEdge(int32(u), int32(v))
	}
	return c.AddExact(num.Int(a), num.Int(b))
}

func (c *connected) AddExact(a, b num.Num) Breach { return c.addByValue(c, a, b) }

func (c *connected) AddBatch(first, second []int64) int {
	return inBatches(c, first, second, func(first, second []int64) int { return c.joinAll(first, second, true) })
}

func (c *connected) Holds() bool { return c.size == 0 || c.isOnePiece() }

// bipartite has two members for each vertex, one in each colour. An edge joins
// those of opposite colours, so it closes an odd cycle if like ones are joined.
type bipartite struct{ components }

func (p *bipartite) addEdge(u, v int32) Breach {
	if u == v {
		return Loop
	}
	p.parts.cover(2*max(u, v) + 1)
	if p.parts.root(2*u) == p.parts.root(2*v) {
		return OddCycle
	}
	p.parts.join(2*u, 2*v+1)
	p.parts.join(2*u+1, 2*v)
	return None
}

func (p *bipartite) rename(name func(int32) int32) {
	p.parts.rename(func(member int32) int32 { return 2*name(member/2) + member%2 })
}

func (p *bipartite) Add(a, b int64) Breach {
	if u, v, ok := p.offsets(a, b); ok {
		return p.addEdge(int32(u), int32(v))
	}
	return p.AddExact(num.Int(a), num.Int(b))
}

func (p *bipartite) AddExact(a, b num.Num) Breach       { return p.addByValue(p, a, b) }
func (p *bipartite) AddBatch(first, second []int64) int { return oneByOne(p, first, second) }
func (p *bipartite) Holds() bool                        { return true }
