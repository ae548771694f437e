package predicate

import (
	"math/bits"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
)

// unionFind joins by size and never shortens a path, so a join can be taken
// back; a path has at most log n links.
type unionFind struct {
	// links holds a parent plus one, or at a root, one less than its size, negated.
	links   []int32
	joins   int
	journal []join // the latest joins
}

type join struct{ child, link int32 }

// cover makes room for the members up to v.
func (u *unionFind) cover(v int32) {
	if int(v) >= len(u.links) {
		links := hugepage.Make[int32](1 << bits.Len32(uint32(v)))
		copy(links, u.links)
		u.links = links
	}
}

func (u *unionFind) root(v int32) int32 {
	for u.links[v] > 0 {
		v = u.links[v] - 1
	}
	return v
}

// grandparent goes up to two links towards the root, with no branch to mispredict. Few paths are longer.
func (u *unionFind) grandparent(v int32) int32 { return above(above(v, u.links), u.links) }

func above(v int32, links []int32) int32 {
	link := links[v]
	return v ^ (v^(link-1))&(-link>>31)
}

// climb moves each of members to its root. All take one step at a time, so
// their loads overlap; one by one, each step would wait for memory.
func (u *unionFind) climb(members []int32) {
	var room [2 * batchRows]uint16
	climbing, links := room[:len(members)], u.links
	for i := range climbing {
		climbing[i] = uint16(i)
	}
	var found [2 * batchRows]int32
	for len(climbing) > 0 {
		for j, i := range climbing {
			found[j] = links[members[i]]
		}
		n := 0
		for j, i := range climbing {
			v, link := members[i], found[j]
			hasParent := -link >> 31
			members[i], climbing[n] = v^(v^(link-1))&hasParent, i
			n -= int(hasParent)
		}
		climbing = climbing[:n]
	}
}

// join reports whether a and b were apart.
func (u *unionFind) join(a, b int32) bool {
	if a, b = u.root(a), u.root(b); a == b {
		return false
	}
	larger, smaller := min(u.links[a], u.links[b]), max(u.links[a], u.links[b])
	swap := (a ^ b) & ((larger - u.links[a]) >> 31) // a branch here would be a coin toss
	a, b = a^swap, b^swap
	u.journal = append(u.journal, join{b, smaller})
	u.links[a], u.links[b] = larger+smaller-1, a+1
	u.joins++
	return true
}

// rename gives each member that has been joined another number.
func (u *unionFind) rename(name func(int32) int32) {
	old := u.links
	u.links = nil
	for v, link := range old {
		if link > 0 {
			link = name(link-1) + 1
		}
		if link != 0 {
			u.cover(name(int32(v)))
			u.links[name(int32(v))] = link
		}
	}
	for i := range u.journal {
		u.journal[i].child = name(u.journal[i].child)
	}
}

func (u *unionFind) truncate(joins int) {
	if joins == 0 && (len(u.journal) < u.joins || u.joins > len(u.links)/16) {
		clear(u.links)
		u.joins, u.journal = 0, u.journal[:0]
	}
	for ; u.joins > joins; u.joins-- {
		last := u.journal[len(u.journal)-1]
		u.journal = u.journal[:len(u.journal)-1]
		u.links[u.links[last.child]-1] -= last.link - 1
		u.links[last.child] = last.link
	}
}

// settle keeps the journal while emptying by it is cheaper than clearing every link.
func (u *unionFind) settle() {
	if u.joins > len(u.links)/16 {
		u.journal = u.journal[:0]
	}
}
