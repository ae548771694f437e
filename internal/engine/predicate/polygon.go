package predicate

import (
	"fmt"
	"math/rand/v2"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
)

// corners is part of a predicate whose rows go round a polygon. Edge k leads from corner k to the next.
type corners struct{ pairs }

func (c *corners) next(k int) int {
	if k+1 == c.Size() {
		return 0
	}
	return k + 1
}

func (c *corners) previous(k int) int {
	if k == 0 {
		return c.Size() - 1
	}
	return k - 1
}

func (c *corners) point(k int) string {
	return fmt.Sprintf("the %s point (%v, %v)", plural.Ordinal(k+1), c.at(k)[0], c.at(k)[1])
}

func (c *corners) edge(k int) string {
	return fmt.Sprintf("the edge from %s to %s", c.point(k), c.point(c.next(k)))
}

const tooFewCorners = "a polygon has at least 3 points"

// convex turns left at each corner, and goes round once: it has one corner that is below both its neighbours.
type convex struct{ corners }

func (c *convex) Add(a, b int64) Breach              { return c.AddExact(num.Int(a), num.Int(b)) }
func (c *convex) AddBatch(first, second []int64) int { return oneByOne(c, first, second) }
func (c *convex) Holds() bool                        { return c.Lack() == "" }

func (c *convex) AddExact(a, b num.Num) Breach {
	k := c.Size()
	if c.push(a, b); k < 2 {
		return None
	}
	turn := c.turn(k-2, k-1, k)
	if turn > 0 {
		return None
	}
	if c.Truncate(k); turn == 0 {
		return NoTurn
	}
	return RightTurn
}

func (c *convex) Lack() string {
	if c.Size() < 3 {
		return tooFewCorners
	}
	for _, k := range [...]int{c.Size() - 1, 0} {
		if c.turn(c.previous(k), k, c.next(k)) <= 0 {
			return "the boundary does not turn left at " + c.point(k)
		}
	}
	least := -1
	for k := range c.Size() {
		if c.compare(k, c.previous(k)) > 0 || c.compare(k, c.next(k)) > 0 {
			continue
		}
		if least >= 0 {
			return fmt.Sprintf("the boundary goes right round between %s and %s, and again", c.point(least), c.point(k))
		}
		least = k
	}
	return ""
}

// polygon is decided by the sweep of Shamos and Hoey, in n log n. A line passes over the corners in ascending order,
// and the edges that it cuts are kept from the lowest up. An edge that touches a corner is found when the line gets
// there, and two that cross are neighbours some time before they do.
type polygon struct {
	corners
	cut []cutEdge // by edge
}

// cutEdge is a node of a treap.
type cutEdge struct {
	from, to     int // the corners, ascending
	below, above int
	priority     uint32
}

const noEdge = -1

func (p *polygon) Add(a, b int64) Breach              { return p.AddExact(num.Int(a), num.Int(b)) }
func (p *polygon) AddBatch(first, second []int64) int { return oneByOne(p, first, second) }
func (p *polygon) Holds() bool                        { return p.Lack() == "" }

func (p *polygon) AddExact(a, b num.Num) Breach {
	p.push(a, b)
	return None
}

func (p *polygon) Lack() string {
	if p.Size() < 3 {
		return tooFewCorners
	}
	order := p.ascending()
	for k := 1; k < len(order); k++ {
		if i, j := order[k-1].row, order[k].row; p.compare(i, j) == 0 {
			return fmt.Sprintf("%s comes again as the %s", p.point(min(i, j)), plural.Ordinal(max(i, j)+1))
		}
	}
	p.cut = p.cut[:0]
	for k := range order {
		e := cutEdge{k, p.next(k), noEdge, noEdge, rand.Uint32()}
		if p.compare(e.from, e.to) > 0 {
			e.from, e.to = e.to, e.from
		}
		p.cut = append(p.cut, e)
	}
	root, fault := noEdge, ""
	for _, corner := range order {
		if root, fault = p.pass(root, corner.row); fault != "" {
			break
		}
	}
	return fault
}

// pass moves the line over corner k, and returns the edges that it then cuts.
func (p *polygon) pass(root, k int) (int, string) {
	lower, rest := p.split(root, k, 1)
	touching, upper := p.split(rest, k, 0)
	if e := p.notEndingAt(touching, k); e != noEdge {
		return root, p.point(k) + " lies on " + p.edge(e)
	}
	starting := make([]int, 0, 2)
	for _, e := range [...]int{p.previous(k), k} {
		if p.cut[e].from == k {
			starting = append(starting, e)
		}
	}
	if len(starting) == 2 {
		switch p.turn(k, p.cut[starting[0]].to, p.cut[starting[1]].to) {
		case 0:
			return root, "the boundary doubles back at " + p.point(k)
		case -1:
			starting[0], starting[1] = starting[1], starting[0]
		}
	}
	under, over := p.highest(lower), p.lowest(upper)
	for _, e := range starting {
		if p.cross(under, e) {
			return root, p.crossing(under, e)
		}
		under, lower = e, p.join(lower, e)
	}
	if p.cross(under, over) {
		return root, p.crossing(under, over)
	}
	return p.join(lower, upper), ""
}

// cross reports whether two edges have one point in common that is inside both.
func (p *polygon) cross(e, f int) bool {
	if e == noEdge || f == noEdge {
		return false
	}
	straddles := func(a, b *cutEdge) bool { return p.turn(a.from, a.to, b.from)*p.turn(a.from, a.to, b.to) < 0 }
	return straddles(&p.cut[e], &p.cut[f]) && straddles(&p.cut[f], &p.cut[e])
}

func (p *polygon) crossing(e, f int) string {
	return p.edge(min(e, f)) + " crosses " + p.edge(max(e, f))
}

func (p *polygon) notEndingAt(root, k int) int {
	if root == noEdge || p.cut[root].to != k {
		return root
	}
	return max(p.notEndingAt(p.cut[root].below, k), p.notEndingAt(p.cut[root].above, k))
}

// split takes off the edges from which the turn to corner k is at least so much.
func (p *polygon) split(root, k, least int) (lower, upper int) {
	if root == noEdge {
		return noEdge, noEdge
	}
	e := &p.cut[root]
	if p.turn(e.from, e.to, k) >= least {
		e.above, upper = p.split(e.above, k, least)
		return root, upper
	}
	lower, e.below = p.split(e.below, k, least)
	return lower, root
}

func (p *polygon) join(lower, upper int) int {
	switch {
	case lower == noEdge || upper == noEdge:
		return max(lower, upper)
	case p.cut[lower].priority > p.cut[upper].priority:
		p.cut[lower].above = p.join(p.cut[lower].above, upper)
		return lower
	}
	p.cut[upper].below = p.join(lower, p.cut[upper].below)
	return upper
}

func (p *polygon) highest(root int) int {
	for root != noEdge && p.cut[root].above != noEdge {
		root = p.cut[root].above
	}
	return root
}

func (p *polygon) lowest(root int) int {
	for root != noEdge && p.cut[root].below != noEdge {
		root = p.cut[root].below
	}
	return root
}
