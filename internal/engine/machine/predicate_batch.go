package machine

import (
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// batchRows is how many rows a predicate looks up together.
const batchRows = 256

// addAll is addInts for many rows. It returns how many it took.
func (p *predicate) addAll(first, last []int64, pair bool) int {
	for done := 0; done < len(first); {
		end := min(len(first), done+batchRows)
		switch {
		case p.kind == builtin.Distinct || p.direct && p.isSet():
			done += p.addWords(first[done:end], last[done:end], pair)
		case p.direct && (p.kind == builtin.Tree || p.kind == builtin.Forest || p.kind == builtin.Connected):
			done += p.addJoins(first[done:end], last[done:end])
		}
		for ; done < end; done++ {
			if p.addInts(first[done], last[done], pair) != "" {
				return done
			}
		}
	}
	return len(first)
}

// inRange cuts the rows short at one that leaves a direct range.
func (p *predicate) inRange(first, last []int64) ([]int64, []int64) {
	if p.span == 0 {
		return nil, nil
	}
	high := p.low + int64(p.span-1)
	return sameLength(first[:allWithin(first, p.low, high)], last[:allWithin(last, p.low, high)])
}

// addWords takes rows for as long as they are plain and new.
func (p *predicate) addWords(first, last []int64, pair bool) int {
	if p.kind != builtin.Distinct {
		first, last = p.inRange(first, last)
	} else if pair {
		first, last = sameLength(first[:allWithin(first, math.MinInt32+1, math.MaxInt32)], last[:allWithin(last, math.MinInt32, math.MaxInt32)])
	} else {
		first = first[:allWithin(first, math.MinInt64+1, math.MaxInt64)] // that one's word is byteKey
	}
	var room [batchRows]uint64
	words := room[:len(first)]
	for i, a := range first {
		b := last[i]
		if p.kind == builtin.Distinct {
			words[i] = distinctWord(a, b, pair)
		} else if words[i] = p.memberWord(uint64(a-p.low), uint64(b-p.low)); a == b && pair {
			words = words[:i]
			break
		}
	}
	taken := p.words.addAll(words)
	p.journal = append(p.journal, words[:taken]...)
	return taken
}

// addJoins takes edges for as long as they are in range and close no cycle that is forbidden.
func (p *predicate) addJoins(first, last []int64) int {
	first, last = p.inRange(first, last)
	if uint64(p.parts.joins)+1 == p.span && p.kind == builtin.Connected {
		return len(first)
	}
	var room [2 * batchRows]int32
	ends, highest := room[:2*len(first)], int32(0)
	for i, a := range first {
		ends[2*i], ends[2*i+1] = int32(a-p.low), int32(last[i]-p.low)
		highest = max(highest, ends[2*i], ends[2*i+1])
	}
	p.parts.cover(highest)
	p.parts.climb(ends)
	for i := range first {
		if !p.parts.join(ends[2*i], ends[2*i+1]) && p.kind != builtin.Connected {
			return i
		}
	}
	return len(first)
}
