package draw

import (
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
)

// sortRanks sorts by radix, a byte or more at a time, skipping the high bits that all share.
func sortRanks(ranks []int64) {
	if len(ranks) < 256 {
		slices.Sort(ranks)
		return
	}
	least := slices.Min(ranks)
	length := bits.Len64(uint64(slices.Max(ranks) - least))
	if length == 0 {
		return
	}
	rounds := (length + 10) / 11
	width := (length + rounds - 1) / rounds
	from, to, mask := ranks, hugepage.Make[int64](len(ranks)), uint64(1)<<width-1
	for shift := 0; shift < length; shift += width {
		var starts [1<<11 + 1]int
		for _, v := range from {
			starts[uint64(v-least)>>shift&mask+1]++
		}
		for i := 1; i < len(starts); i++ {
			starts[i] += starts[i-1]
		}
		for _, v := range from {
			digit := uint64(v-least) >> shift & mask
			to[starts[digit]] = v
			starts[digit]++
		}
		from, to = to, from
	}
	if &from[0] != &ranks[0] {
		copy(ranks, from)
	}
}

// keySet is a set with open addressing, for a number of keys that is known ahead.
type keySet struct {
	slots []uint64 // a key plus one, or 0
	shift int
	// fetched keeps the compiler from dropping loads.
	fetched uint64
}

func newKeySet(keys int) keySet {
	size := bits.Len(uint(keys + keys/2 + 1))
	return keySet{slots: hugepage.Make[uint64](1 << size), shift: 64 - size}
}

func (s *keySet) home(stored uint64) uint64 { return stored * 0x9e3779b97f4a7c15 >> s.shift }

// fetch brings the slots of keys into the cache, by loads that do not wait for each other.
func (s *keySet) fetch(keys []uint64) {
	for _, key := range keys {
		s.fetched += s.slots[s.home(key+1)]
	}
}

// slot returns where key is, or would go.
func (s *keySet) slot(key uint64) *uint64 {
	key++
	for i := s.home(key); ; i = (i + 1) & uint64(len(s.slots)-1) {
		if slot := &s.slots[i]; *slot == 0 || *slot == key {
			return slot
		}
	}
}

func (s *keySet) has(key uint64) bool { return *s.slot(key) != 0 }

// add reports whether key is new.
func (s *keySet) add(key uint64) bool {
	slot := s.slot(key)
	isNew := *slot == 0
	*slot = key + 1
	return isNew
}

// mulDiv returns x*part/whole, rounded down, for 0 <= part <= whole and x >= 0.
func mulDiv(x, part, whole int64) int64 {
	high, low := bits.Mul64(uint64(x), uint64(part))
	quotient, _ := bits.Div64(high, low, uint64(whole))
	return int64(quotient)
}
