package parallel

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// A Shard is one of Count disjoint parts of a numbered batch. Items are dealt
// round-robin, so parts stay even when items grow. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// Has reports whether item k, from 0, is in the shard.
func (s Shard) Has(k int) bool { return s.Count == 0 || k%s.Count == s.Index }

// Below yields the shard's items among the first n.
func (s Shard) Below(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		// The test of k's sign stops at an overflow, when n stands for "no end".
		for k := s.Index; 0 <= k && k < n && yield(k); {
			k += max(s.Count, 1)
		}
	}
}

// Size is the number of items that Below(n) yields.
func (s Shard) Size(n int) int {
	if n <= s.Index {
		return 0
	}
	return (n-s.Index-1)/max(s.Count, 1) + 1
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, max(s.Count, 1)) }

// UnmarshalText reads I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	left, right, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(left)
	count, countErr := strconv.Atoi(right)
	if indexErr != nil || countErr != nil || count < 1 {
		return fmt.Errorf("%q is not a shard; write I/N, such as 0/4", text)
	}
	if index < 0 || index >= count {
		return fmt.Errorf("there is no shard %s; they run from 0/%d to %d/%d", text, count, count-1, count)
	}
	*s = Shard{index, count}
	return nil
}
