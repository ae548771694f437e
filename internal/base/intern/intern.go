// Package intern numbers byte strings. It keeps them in one buffer, and can take the latest back.
package intern

import (
	"bytes"
	"hash/maphash"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
)

// List is byte strings, numbered from 0. The zero value is empty.
type List struct {
	bytes []byte
	ends  []int
}

// Add copies text to the end, and returns its number.
func (l *List) Add(text []byte) int {
	l.bytes = append(l.bytes, text...)
	l.ends = append(l.ends, len(l.bytes))
	return len(l.ends) - 1
}

func (l *List) start(i int) int {
	if i == 0 {
		return 0
	}
	return l.ends[i-1]
}

// At returns the i-th string, which the caller must not change.
func (l *List) At(i int) []byte { return l.bytes[l.start(i):l.ends[i]] }

// Truncate keeps the first n strings.
func (l *List) Truncate(n int) { l.bytes, l.ends = l.bytes[:l.start(n)], l.ends[:n] }

// Table numbers byte strings in the order of their first coming, by open
// addressing. Its seed is random, so that no input is slow by design.
type Table struct {
	keys    List
	hashes  []uint32 // by number
	buckets []uint64 // a key's hash, and below it the key's number plus one
	seed    maphash.Seed
}

// Len counts the keys.
func (t *Table) Len() int { return len(t.keys.ends) }

// At returns the key with a number, which the caller must not change.
func (t *Table) At(id int) []byte { return t.keys.At(id) }

// bucket returns where key is or belongs.
func (t *Table) bucket(key []byte, hash uint32) *uint64 {
	for i := hash; ; i++ {
		b := &t.buckets[i&uint32(len(t.buckets)-1)]
		if *b == 0 || uint32(*b>>32) == hash && bytes.Equal(t.keys.At(int(uint32(*b))-1), key) {
			return b
		}
	}
}

// Find returns the number of key, if it has one.
func (t *Table) Find(key []byte) (int, bool) {
	if t.Len() == 0 {
		return 0, false
	}
	id := int(uint32(*t.bucket(key, uint32(maphash.Bytes(t.seed, key))))) - 1
	return id, id >= 0
}

// Intern returns the number of key, and whether it is new.
func (t *Table) Intern(key []byte) (id int, added bool) {
	if 2*t.Len() >= len(t.buckets) {
		t.grow()
	}
	hash := uint32(maphash.Bytes(t.seed, key))
	b := t.bucket(key, hash)
	if added = *b == 0; added {
		t.hashes = append(t.hashes, hash)
		*b = uint64(hash)<<32 | uint64(t.keys.Add(key)+1)
	}
	return int(uint32(*b)) - 1, added
}

func (t *Table) grow() {
	if t.buckets == nil {
		t.seed = maphash.MakeSeed()
	}
	t.buckets = hugepage.Make[uint64](max(16, 2*len(t.buckets)))
	mask := uint32(len(t.buckets) - 1)
	for id, hash := range t.hashes {
		i := hash & mask
		for t.buckets[i] != 0 {
			i = (i + 1) & mask
		}
		t.buckets[i] = uint64(hash)<<32 | uint64(id+1)
	}
}

// Truncate keeps the first n keys. Emptying a bucket is enough, since no earlier key probed past it.
func (t *Table) Truncate(n int) {
	for i := t.Len() - 1; i >= n; i-- {
		*t.bucket(t.keys.At(i), t.hashes[i]) = 0
	}
	t.keys.Truncate(n)
	t.hashes = t.hashes[:n]
}
