package draw

import (
	"bytes"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// isWordList reports whether the strings of s are sorted or must differ.
func isWordList(s *bounds.Site) bool {
	return (s.Sorted != 0 || s.Census != nil) && s.Read.Literal == nil && !s.IsMember()
}

// planWords draws the strings of a loop ahead, since short ones run out and an order cannot be drawn from left to right.
func (r *run) planWords(p *passes, s *bounds.Site) {
	t := r.sites[s.ID].text
	if s.Sorted == 0 && (t.chars != nil || t.traits != nil) {
		return
	}
	lengths, budgets := r.wordLengths(p, s)
	if lengths == nil {
		return
	}
	defer func(try int) { r.try = try }(r.try)
	var seen intern.Table
	var room []byte
	texts := make([][]byte, len(lengths))
	for i, length := range lengths {
		if hasEnded(r.ctx, i) {
			return
		}
		if int64(len(room)) < length {
			room = make([]byte, max(length, min(16*int64(len(lengths)-i), 1<<16)))
		}
		texts[i], room = room[:length:length], room[length:]
		for r.try = 0; ; r.try++ {
			// By the last of these tries, the one string that is left has all but surely come up.
			if r.try > 16*i+64 || !r.fillPattern(s, t.own, texts[i]) {
				return
			}
			if s.Census == nil {
				break
			}
			if _, added := seen.Intern(texts[i]); added {
				break
			}
			r.steps++
		}
	}
	if s.Sorted != 0 {
		sortUnlessEnded(r.ctx, texts, func(a, b []byte) int { return s.Sorted * bytes.Compare(a, b) })
	} else {
		chance.Shuffle(&r.Rand, texts, len(texts))
	}
	r.supply(nil, lengths, s).texts = texts
	for _, b := range budgets {
		b.tabled = true
	}
}

// wordLengths draws a length for each pass, within the census and the budgets, which it returns too.
func (r *run) wordLengths(p *passes, s *bounds.Site) ([]int64, []*budget) {
	x, count := r.box.Range(s.Q), num.Int(int64(p.count))
	room := bounds.AtMost(num.Int(r.out.limit - r.out.len()))
	var budgets []*budget
	for i := range p.budgets {
		if rest, ok := p.budgets[i].Beside(s); ok {
			room, budgets = room.Meet(p.budgets[i].whole.Sub(bounds.Point(rest.Mul(count)))), append(budgets, &p.budgets[i])
		}
	}
	if x.Hi = num.Min(x.Hi, room.Hi); x.IsEmpty() {
		return nil, nil
	}
	shortest, longest := x.Lo.Clamp64(), x.Hi.Clamp64()
	left := slices.Clone(s.Census)
	// take uses up a string of the nearest length that has one left, going the given way.
	take := func(length, way int64) (int64, bool) {
		for ; length >= shortest && length <= longest; length += way {
			if length >= int64(len(left)) {
				return length, true
			}
			if left[length] > 0 {
				left[length]--
				return length, true
			}
		}
		return 0, false
	}
	lengths, d := make([]int64, p.count), span(x)
	r.fillRanks(lengths, &d, r.mode(s).proposer(true))
	var total int64
	for i := range lengths {
		length, ok := take(shortest+lengths[i], 1)
		if !ok {
			if length, ok = take(shortest+lengths[i], -1); !ok {
				return nil, nil
			}
		}
		lengths[i], total = length, total+length
	}
	if room.Has(num.Int(total)) {
		return lengths, budgets
	}
	// Start again from the shortest strings that there are, and share out the spare characters.
	target := min(max(total, room.Lo.Clamp64()), room.Hi.Clamp64())
	copy(left, s.Census)
	for i := range lengths {
		lengths[i], _ = take(shortest, 1)
		target -= lengths[i]
	}
	if target < 0 {
		return nil, nil
	}
	spare, carried := r.split(target, p.count, longest-shortest, loosely), int64(0)
	for i, length := range slices.Backward(lengths) {
		if length < int64(len(left)) {
			left[length]++
		}
		lengths[i], _ = take(min(length+spare[i]+carried, longest), -1)
		carried += length + spare[i] - lengths[i]
	}
	return lengths, budgets
}
