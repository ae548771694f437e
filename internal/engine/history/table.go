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
	if last := len(text) - 4; last >= 0 {
		return w | word(binary.LittleEndian.Uint32(text)) | word(binary.LittleEndian.Uint32(text[last:]))<<(8*last&63)
	}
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

// The value of a key in a set has this bit if it is a member. In a Listed set, one more than its place stands above that.
const member word = 1

func (w word) isMember() bool          { return w&(0xff<<topByte|member) == member }
func (w word) place() int              { return int(w>>1) - 1 }
func (w word) placedAt(place int) word { return w&member | word(place+1)<<1 }

// A slot whose value is 0 may be dropped.
type slot struct{ key, value word }

// table finds slots by open addressing. Its seed is random, so that no input is slow by design.
type table struct {
	slots []slot
	used  int
	seed  uint64
}

// vacant stands for every key that has no slot. It never changes.
var vacant slot

func (t *table) home(key word) uint64 {
	high, low := bits.Mul64(uint64(key)^t.seed, 0x9e3779b97f4a7c15)
	return (high ^ low) * 0xd6e8feb86659fd93 >> 32
}

// probe returns where key is or belongs.
func (t *table) probe(key word) *slot {
	for i := t.home(key); ; i++ {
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

func (t *table) get(key word) word { return t.find(key).value }

// add returns the slot of key, which is valid until the next call.
func (t *table) add(key word) *slot {
	if 8*t.used >= 5*len(t.slots) {
		t.grow()
	}
	s := t.probe(key)
	if s.key == 0 {
		s.key = key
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
	// Gathering the slots that are kept takes no branch to mispredict.
	t.used = 0
	for _, s := range old {
		old[t.used] = s
		t.used += int((s.value | -s.value) >> 63)
	}
	size := max(fewestSlots, len(old))
	if 4*t.used > size {
		size *= 2
	}
	t.slots = hugepage.Make[slot](size)
	for _, s := range old[:t.used] {
		*t.probe(s.key) = s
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
