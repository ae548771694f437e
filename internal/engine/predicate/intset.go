package predicate

import (
	"math/bits"
	"math/rand/v2"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
)

// intSet keeps small keys in a bitset and the rest by open addressing. The
// bitset takes over as much as is dense, so memory and the cost of emptying
// follow the number of keys and never their size.
type intSet struct {
	bits       []uint64
	buckets    []uint64 // 0 is vacant; that key is always in the bitset
	hashed     int
	count      int
	multiplier uint64
	shift      uint8
	touched    uint64 // keeps the compiler from dropping loads
}

func (t *intSet) home(key uint64) uint64 {
	high, low := bits.Mul64(key, t.multiplier)
	return (high ^ low) * t.multiplier >> (t.shift & 63)
}

// add reports whether key is new.
func (t *intSet) add(key uint64) bool {
	if word := key / 64; word < uint64(len(t.bits)) {
		old := t.bits[word]
		if old&(1<<(key%64)) != 0 {
			return false
		}
		t.bits[word] = old | 1<<(key%64)
		t.count++
		return true
	}
	if 2*t.hashed >= len(t.buckets) {
		t.grow()
		return t.add(key)
	}
	for i, mask := t.home(key), uint64(len(t.buckets)-1); ; i = (i + 1) & mask {
		switch t.buckets[i] {
		case key:
			return false
		case 0:
			t.buckets[i] = key
			t.hashed++
			t.count++
			return true
		}
	}
}

// cachedBuckets is about as many as stay in the processor's cache.
const cachedBuckets = 1 << 17

// mostQuadrupled is the size from which a table only doubles, since memory then counts for more than moving the keys.
const mostQuadrupled = 1 << 21

// addAll returns how many of keys, at most batchRows, it added before one that is not new.
func (t *intSet) addAll(keys []uint64) int {
	if len(t.buckets) >= cachedBuckets && 2*(t.hashed+len(keys)) < len(t.buckets) {
		return t.addUncached(keys)
	}
	for i, key := range keys {
		if word := key / 64; word < uint64(len(t.bits)) && t.bits[word]&(1<<(key%64)) == 0 {
			t.bits[word] |= 1 << (key % 64)
			t.count++
		} else if !t.add(key) {
			return i
		}
	}
	return len(keys)
}

// addUncached is addAll for a large table that has room.
func (t *intSet) addUncached(keys []uint64) int {
	var room [batchRows]uint64
	homes, buckets, touched := room[:len(keys)], t.buckets, uint64(0)
	for i, key := range keys {
		homes[i] = t.home(key)
	}
	// Loads that do not wait for each other bring the buckets in together, and the shorter the loop the more of them.
	for _, home := range homes {
		touched += buckets[home]
	}
	t.touched = touched
	for i, key := range keys {
		if bucket := &buckets[homes[i]]; *bucket == 0 && key/64 >= uint64(len(t.bits)) {
			*bucket = key
			t.hashed++
			t.count++
		} else if !t.add(key) {
			return i
		}
	}
	return len(keys)
}

func (t *intSet) grow() {
	const bitsPerKey = 128 // what a key costs in buckets that are half full
	old, dense, top := t.buckets, 0, uint64(255)
	keys := occupied(old)
	for _, key := range keys {
		if key < bitsPerKey*uint64(t.count) {
			dense, top = dense+1, max(top, key)
		}
	}
	size := max(32, 4*len(old))
	if len(old) >= mostQuadrupled {
		size = 2 * len(old)
	}
	if 2*dense >= t.hashed {
		words := 1 << bits.Len64(top/64)
		t.bits = append(t.bits, make([]uint64, max(0, words-len(t.bits)))...)
		size = max(32, len(old))
	}
	if t.multiplier == 0 {
		t.multiplier = rand.Uint64() | 1
	}
	t.buckets, t.shift = hugepage.Make[uint64](size), uint8(64-bits.TrailingZeros(uint(size)))
	t.count -= t.hashed
	t.hashed = 0
	for _, key := range keys {
		t.add(key)
	}
}

// occupied moves the keys of buckets to its front, without a branch to mispredict.
func occupied(buckets []uint64) []uint64 {
	n := 0
	for _, key := range buckets {
		buckets[n] = key
		n += int((key | -key) >> 63)
	}
	return buckets[:n]
}

// remove takes out a key that is in the set, and closes the gap in its chain.
func (t *intSet) remove(key uint64) {
	t.count--
	if word := key / 64; word < uint64(len(t.bits)) {
		t.bits[word] &^= 1 << (key % 64)
		return
	}
	t.hashed--
	mask, gap := uint64(len(t.buckets)-1), t.home(key)
	for t.buckets[gap] != key {
		gap = (gap + 1) & mask
	}
	for i := (gap + 1) & mask; t.buckets[i] != 0; i = (i + 1) & mask {
		if (i-t.home(t.buckets[i]))&mask >= (i-gap)&mask {
			t.buckets[gap], gap = t.buckets[i], i
		}
	}
	t.buckets[gap] = 0
}

// empty keeps tables that are cheap to clear, so that small test cases do not allocate.
func (t *intSet) empty() {
	const cheapWords = 640
	switch {
	case t.count == 0:
	case len(t.bits)+len(t.buckets) > cheapWords+32*t.count:
		*t = intSet{multiplier: t.multiplier}
	default:
		clear(t.bits)
		clear(t.buckets)
		t.count, t.hashed = 0, 0
	}
}
