package draw

import (
	"slices"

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
	if !r.version.quickLetters || d.members == nil {
		return r.evaluateMatches(b, s, d)
	}
	key := matchKey{b.Part, &d.members[0], len(d.members)}
	if counted, known := r.matched[key]; known {
		return counted
	}
	steps := r.box.Steps
	counted := r.evaluateMatches(b, s, d)
	if !b.Sum.HasElements() && slices.Equal(b.Sum.Quantities(), []bounds.Quantity{s.Q}) {
		// The work is not counted, since an earlier input may have done it.
		r.matched[key], r.box.Steps = counted, steps
	}
	return counted
}

// matchKey names a count that reads nothing but its site, and some of the values listed for that.
type matchKey struct {
	part  *bounds.Part
	first *num.Num
	count int
}

func (r *run) evaluateMatches(b *budget, s *bounds.Site, d *domain) []bool {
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
	if len(counts) == 0 {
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
	// groups has fill give values to the rows of each count in turn, and then to the rest. It returns how many the counts took.
	groups := func(fill func(from, rows int, choices []int64)) (placed int, ok bool) {
		others := suited(len(counts))
		for k := 0; k <= len(counts); k++ {
			rows, choices := p.count-placed, others
			if k < len(counts) {
				if choices = suited(k); k < len(counts)-1 || others != nil {
					rows = r.rowsFor(counts[k], counts[k+1:], rows)
				}
			}
			if rows > 0 && choices == nil {
				return 0, false
			} else if rows > 0 {
				fill(placed, rows, choices)
			}
			if k < len(counts) {
				placed += rows
			}
		}
		return placed, true
	}
	supply := r.supplyCounted
	if s.Kind == bounds.Character && r.version.quickLetters && (r.ways.byVar != nil || !r.options.Shape.ofArray() && r.mode(s) == Random) {
		supply = r.supplyLetters
	}
	if !supply(p.count, s, d, groups) {
		return false
	}
	for _, b := range counts {
		b.tabled = true
	}
	return true
}

type grouping func(fill func(from, rows int, choices []int64)) (placed int, ok bool)

func (r *run) supplyCounted(count int, s *bounds.Site, d *domain, groups grouping) bool {
	ranks := hugepage.Make[int64](count)
	placed, ok := groups(func(from, rows int, choices []int64) {
		pool, own := choiceOf(len(choices)), ranks[from:from+rows]
		r.fillRanks(own, &pool, r.mode(s).proposer(false))
		for i, choice := range own {
			own[i] = choices[choice]
		}
	})
	if ok {
		scatter(&r.random, ranks, placed)
		r.arrange(s, ranks)
		r.supply(d, ranks, s)
	}
	return ok
}

// keptLetters is the longest table of letters that a run holds on to.
const keptLetters = 1 << 16

// supplyLetters is supplyCounted for characters, at a byte for each.
func (r *run) supplyLetters(count int, s *bounds.Site, d *domain, groups grouping) bool {
	// The rows of a grid take turns with one table.
	letters := r.letterTables[s]
	if len(letters) != count {
		if letters = hugepage.Make[byte](count); count <= keptLetters {
			r.letterTables[s] = letters
		}
	}
	var fills []func()
	placed, ok := groups(func(from, rows int, choices []int64) {
		chars := make([]byte, 0, 32)
		for _, rank := range choices {
			chars = append(chars, r.system.Symbols[d.at(num.Int(rank)).Clamp64()][0])
		}
		class := string(chars)
		fills = append(fills, func() { r.fillClass(s, letters[from:from+rows], class) })
	})
	if ok {
		c := r.supplyPacked(count, func(dst []int64, from int) {
			for i := range dst {
				rank, _ := r.system.Symbol(string(letters[from+i : from+i+1]))
				dst[i] = int64(rank)
			}
		}, s)
		c.letters, c.redraw = letters, func() bool {
			for _, fill := range fills {
				fill()
			}
			scatter(&r.random, letters, placed)
			return true
		}
		c.redraw()
	}
	return ok
}

func (r *run) rowsFor(b *budget, later []*budget, free int) int {
	rows, room := b.target.Clamp64(), int64(free)
	if b.aim == atMost {
		rows = r.Between(b.whole.Lo.Clamp64(), rows)
	}
	for _, other := range later {
		room -= other.whole.Lo.Clamp64()
	}
	return int(max(0, min(rows, room)))
}

// scatter shuffles ranks, of which those after the first few are in random order already.
func scatter[T any](r *random, ranks []T, few int) {
	for i := few - 1; i >= 0; i-- {
		j := i + r.Intn(len(ranks)-i)
		ranks[i], ranks[j] = ranks[j], ranks[i]
	}
}
