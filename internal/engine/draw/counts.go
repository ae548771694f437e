package draw

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// maxMatched is the largest domain whose values are sorted into those that a count counts and the rest.
const maxMatched = 1 << 10

// matches returns, for each rank of d, whether the part counts that value of s.
func (r *run) matches(b *budget, s *bounds.Site, d *domain) []bool {
	if b.Match != s || !d.last.Less(num.Int(maxMatched)) || d.prime {
		return nil
	}
	defer r.box.Undo(r.box.Mark())
	counted := make([]bool, d.last.Clamp64()+1)
	for rank := range counted {
		r.box.Set(s.Q, bounds.Point(d.at(num.Int(int64(rank)))))
		v, known := r.box.Known(b.Sum)
		if !known {
			return nil
		}
		counted[rank] = v.Sign() > 0
	}
	return counted
}

// planCounts gives each count on s as many rows as it aims for, and the other rows values that none counts.
func (r *run) planCounts(p *passes, s *bounds.Site, d *domain) bool {
	var counts []*budget
	var counted [][]bool
	for i := range p.budgets {
		if b := &p.budgets[i]; b.aim != noAim {
			if own := r.matches(b, s, d); own != nil {
				counts, counted = append(counts, b), append(counted, own)
			}
		}
	}
	if counts == nil {
		return false
	}
	// suited lists the ranks that count k counts, or any if k is past the last, and no capped count does.
	suited := func(k int) (ranks []int64) {
		for rank := range counted[0] {
			ok := k == len(counts) || counted[k][rank]
			for j, b := range counts {
				ok = ok && (j == k || b.aim == atLeast || !counted[j][rank])
			}
			if ok {
				ranks = append(ranks, int64(rank))
			}
		}
		return ranks
	}
	ranks := hugepage.Make[int64](p.count)
	rest, others, placed := ranks, suited(len(counts)), 0
	for k := 0; k <= len(counts); k++ {
		rows, choices := len(rest), others
		if k < len(counts) {
			if choices = suited(k); k < len(counts)-1 || others != nil {
				rows = r.rowsFor(counts[k], counts[k+1:], len(rest))
			}
		}
		if rows > 0 && choices == nil {
			return false
		}
		pool := domain{step: one, last: num.Int(int64(len(choices) - 1)), unit: one, symbols: true}
		if rows > 0 {
			r.fillRanks(rest[:rows], &pool, r.mode(s), false)
		}
		for i, choice := range rest[:rows] {
			rest[i] = choices[choice]
		}
		rest = rest[rows:]
		if k < len(counts) {
			placed += rows
		}
	}
	r.scatter(ranks, placed)
	r.arrange(ranks)
	r.supply(d, ranks, s)
	for _, b := range counts {
		b.tabled = true
	}
	return true
}

func (r *run) rowsFor(b *budget, later []*budget, free int) int {
	rows, room := b.target.Clamp64(), int64(free)
	if b.aim == atMost {
		rows = r.between(b.whole.Lo.Clamp64(), rows)
	}
	for _, other := range later {
		room -= other.whole.Lo.Clamp64()
	}
	return int(max(0, min(rows, room)))
}

// scatter shuffles ranks, of which those after the first few are in random order already.
func (r *random) scatter(ranks []int64, few int) {
	for i := few - 1; i >= 0; i-- {
		j := i + r.intn(len(ranks)-i)
		ranks[i], ranks[j] = ranks[j], ranks[i]
	}
}
