package predicate

import (
	"math/rand/v2"
	"testing"
)

func TestALargeSetStopsAtEachRepeat(t *testing.T) {
	var set intSet
	random, seen, keys := rand.New(rand.NewPCG(1, 2)), map[uint64]bool{}, make([]uint64, batchRows)
	for len(seen) < 2*cachedBuckets {
		for i := range keys {
			keys[i] = random.Uint64N(1 << 27)
		}
		want := 0
		for ; want < len(keys) && !seen[keys[want]]; want++ {
			seen[keys[want]] = true
		}
		if got := set.addAll(keys); got != want || set.count != len(seen) {
			t.Fatalf("took %d keys and has %d; want %d and %d", got, set.count, want, len(seen))
		}
	}
}
