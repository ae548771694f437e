package guide

import (
	"container/heap"
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/judge/probe"
)

// ranking is a heap of candidates, by what they would add to the tests so far.
// Weights only fall, so a gain that was worked out earlier is an upper bound.
type ranking struct {
	entries []ranked
	covered map[probe.Feature]int
	// redundant has the features that only repeat another.
	redundant map[probe.Feature]bool
}

type ranked struct {
	*Candidate
	number int
	gain   float64
}

// rankingOf counts as one the features that the very same candidates have. Or else a loop
// of thirty edges would weigh thirty times what a special case of one edge does.
func rankingOf(candidates []*Candidate) ranking {
	r := ranking{redundant: map[probe.Feature]bool{}}
	holders := map[probe.Feature]uint64{} // a hash of their numbers
	for number, c := range candidates {
		r.entries = append(r.entries, ranked{c, number, math.Inf(1)})
		for _, f := range c.Features {
			holders[f] = (holders[f] ^ uint64(number+1)) * 0x9e3779b97f4a7c15
		}
	}
	best := map[uint64]probe.Feature{}
	for f, hash := range holders {
		if other, seen := best[hash]; !seen || worthOf(f) > worthOf(other) || worthOf(f) == worthOf(other) && f < other {
			best[hash] = f
		}
	}
	for f, hash := range holders {
		r.redundant[f] = best[hash] != f
	}
	return r
}

func (r *ranking) Len() int      { return len(r.entries) }
func (r *ranking) Swap(i, j int) { r.entries[i], r.entries[j] = r.entries[j], r.entries[i] }
func (r *ranking) Push(any)      { panic("guide: a ranking only shrinks") }

func (r *ranking) Less(i, j int) bool {
	a, b := &r.entries[i], &r.entries[j]
	return a.gain > b.gain || a.gain == b.gain && a.number < b.number
}

func (r *ranking) Pop() any {
	r.entries = r.entries[:len(r.entries)-1]
	return nil
}

// best returns the candidate with the most gain that has not been offered, or nil.
func (r *ranking) best(offered map[*Candidate]bool) *Candidate {
	// In a long input, one item that decides the answer is hidden by the next.
	const typicalBytes = 64
	for len(r.entries) > 0 {
		top := &r.entries[0]
		if offered[top.Candidate] {
			heap.Pop(r)
		} else if gain := r.gainOf(top.Candidate) / math.Sqrt(float64(typicalBytes+top.Bytes)); gain != top.gain {
			top.gain = gain
			heap.Fix(r, 0)
		} else {
			return top.Candidate
		}
	}
	return nil
}

// gainOf adds powers of two in a fixed order, so it is the same on every machine.
func (r *ranking) gainOf(c *Candidate) (gain float64) {
	for _, f := range c.Features {
		if !r.redundant[f] {
			gain += math.Ldexp(1, worthOf(f)-2*r.covered[f])
		}
	}
	return gain
}

// worthOf returns the logarithm of the weight that a feature starts with.
func worthOf(f probe.Feature) int {
	switch aspectOf(f) {
	case ofWhole:
		return -6
	case ofRun:
		return 0
	case ofEdge, ofWords:
		return 4
	}
	return 2
}

func (r *ranking) cover(c *Candidate) {
	if r.covered == nil {
		r.covered = map[probe.Feature]int{}
	}
	for _, f := range c.Features {
		r.covered[f]++
	}
}
