package history

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
)

// A word is a few bytes, with one more than their count in its top byte, or else the number of a longer text.
// Nearly all keys and values fit, so that a look-up misses the cache only once.
type word uint64

const (
	inWord       = 7
	topByte      = 8 * inWord
	longBit word = 1 << 63
)

func short(text []byte) word {
	w := word(len(text)+1) << topByte
	for k, b := range text {
		w |= word(b) << (8 * k & 63)
	}
	return w
}

func long(number int) word { return longBit | word(number) }

func (w word) isLong() bool { return w&longBit != 0 }
func (w word) number() int  { return int(w &^ longBit) }

// append adds the bytes of a word that is not long.
func (w word) append(text []byte) []byte {
	return binary.LittleEndian.AppendUint64(text, uint64(w))[:len(text)+max(int(w>>topByte)-1, 0)]
}

// A slot is a key, its present value and the number of its latest change.
type slot struct {
	key, value    word
	latest, place int32
}

// table finds slots by open addressing. Its seed is random, so that no input is slow by design.
type table struct {
	slots []slot
	used  int
	seed  uint64
}

// vacant stands for every key that has no slot. It never changes.
var vacant = slot{latest: none}

// probe returns where key is or belongs.
func (t *table) probe(key word) *slot {
	high, low := bits.Mul64(uint64(key)^t.seed, 0x9e3779b97f4a7c15)
	for i := (high ^ low) * 0xd6e8feb86659fd93 >> 32; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.key == key || s.key == 0 {
			return s
		}
	}
}

func (t *table) find(key word) *slot {
	if t.used > 0 {
		if s := t.probe(key); s.key != 0 {
			return s
		}
	}
	return &vacant
}

// add returns the slot of key, which is valid until the next call.
func (t *table) add(key word) *slot {
	if 8*t.used >= 5*len(t.slots) {
		t.grow()
	}
	s := t.probe(key)
	if s.key == 0 {
		*s = slot{key: key, latest: none}
		t.used++
	}
	return s
}

const fewestSlots = 16

func (t *table) grow() {
	old := t.slots
	if old == nil {
		t.seed = rand.Uint64()
	}
	t.slots, t.used = hugepage.Make[slot](max(fewestSlots, 2*len(old))), 0
	for _, s := range old {
		if s.key != 0 && s.latest != none {
			*t.probe(s.key) = s
			t.used++
		}
	}
}

// empty costs no more than the keys did, so that small test cases do not pay for a large one.
func (t *table) empty() {
	if len(t.slots) > 8*t.used+fewestSlots {
		t.slots = nil
	}
	clear(t.slots)
	t.used = 0
}
