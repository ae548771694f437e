package draw

import (
	"encoding/binary"
	"math/big"
	"math/bits"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Source makes the sampler's choices in place of its own generator.
type Source interface {
	// Below returns a number from 0 to n-1, for n > 1. 0 is the simplest choice.
	Below(n uint64) uint64
}

// random is the one seam for chance: the wyrand generator, or a Source.
type random struct {
	state  uint64
	source Source
	// bits measures the chance used so far: about log2 of how many outcomes there were.
	bits int64
}

const (
	wyStep = 0x2d358dccaa6c78a5
	wyMix  = 0x8bb84b93962eacc9
)

// SeedOf returns the seed whose first test is test k of seed. It is below 2^53
// unless it is seed itself, so that JSON holds it exactly.
func SeedOf(seed uint64, k int) uint64 {
	if k == 0 {
		return seed
	}
	mixed := seeded(seed, uint64(k))
	return mixed.word() >> 11
}

// seeded returns a generator that shares nothing with those of nearby seeds and streams.
func seeded(seed, stream uint64) random {
	first := random{state: seed}
	second := random{state: first.word() ^ stream}
	return random{state: second.word() ^ first.word()}
}

func (r *random) word() uint64 {
	r.state += wyStep
	hi, lo := bits.Mul64(r.state, r.state^wyMix)
	return hi ^ lo
}

// below returns a number from 0 to n-1, each as likely, by Lemire's method.
func (r *random) below(n uint64) uint64 {
	r.bits += int64(bits.Len64(n - 1))
	if r.source != nil {
		if n <= 1 {
			return 0
		}
		return r.source.Below(n)
	}
	hi, lo := bits.Mul64(r.word(), n)
	for lo < n && lo < -n%n {
		hi, lo = bits.Mul64(r.word(), n)
	}
	return hi
}

func (r *random) intn(n int) int { return int(r.below(uint64(n))) }

// index is intn for a hot loop: for an n that fits in memory, rejection would change next to nothing.
func (r *random) index(n int) int {
	if r.source != nil {
		return r.intn(n)
	}
	r.bits++
	hi, _ := bits.Mul64(r.word(), uint64(n))
	return int(hi)
}

// oneIn is true once in n times, and false for the simplest choice.
func (r *random) oneIn(n int) bool { return r.intn(n) == n-1 }

// between returns a number from lo to hi.
func (r *random) between(lo, hi int64) int64 { return lo + int64(r.below(uint64(hi-lo)+1)) }

// upTo returns an integer from 0 to last.
func (r *random) upTo(last num.Num) num.Num {
	if small, ok := last.Int64(); ok {
		return num.Int(int64(r.below(uint64(small) + 1)))
	}
	// 64 spare bits make the bias of the remainder negligible.
	bytes := make([]byte, 0, last.BitLen()/8+12)
	for len(bytes)*8 < last.BitLen()+64 {
		word := r.below(1 << 32)
		bytes = append(bytes, byte(word>>24), byte(word>>16), byte(word>>8), byte(word))
	}
	return num.FromBig(new(big.Int).SetBytes(bytes)).Mod(last.Add(one))
}

// fill sets each of values to a number from lo to lo+last.
func (r *random) fill(values []int64, lo int64, last uint64) {
	if r.source != nil || last >= 1<<40 {
		for i := range values {
			values[i] = lo + int64(r.below(last+1))
		}
		return
	}
	r.bits += int64(len(values)) * int64(bits.Len64(last))
	// Under 2^40 values, the bias of skipping Lemire's rejection is below 2^-24.
	state := r.state
	for i := range values {
		state += wyStep
		hi, low := bits.Mul64(state, state^wyMix)
		v, _ := bits.Mul64(hi^low, last+1)
		values[i] = lo + int64(v)
	}
	r.state = state
}

// letters sets each byte of text to one of chars.
func (r *random) letters(text []byte, chars string) {
	if r.source == nil && len(text) >= longText {
		r.bits += int64(len(text))
		newSpeller(r.word(), chars).spell(text)
		return
	}
	for i := range text {
		text[i] = chars[r.intn(len(chars))]
	}
}

// longText is the length from which a speller's table pays.
const longText = 1 << 9

// speller draws a long run of letters. One word yields four pairs of them, as
// the digits of a fraction; that leaves at least 11 bits to spare, so a letter
// is at most 0.05% more likely than another.
type speller struct {
	state uint64
	pairs []uint16
}

func newSpeller(seed uint64, chars string) *speller {
	s := &speller{seed, make([]uint16, 0, len(chars)*len(chars))}
	for _, first := range []byte(chars) {
		for _, second := range []byte(chars) {
			s.pairs = append(s.pairs, uint16(first)|uint16(second)<<8)
		}
	}
	return s
}

// spell fills text. Pieces whose lengths are multiples of 8 add up to what one call gives.
func (s *speller) spell(text []byte) {
	state, pairs, n := s.state, s.pairs, uint64(len(s.pairs))
	for len(text) > 0 {
		state += wyStep
		hi, lo := bits.Mul64(state, state^wyMix)
		a, fraction := bits.Mul64(hi^lo, n)
		b, fraction := bits.Mul64(fraction, n)
		c, fraction := bits.Mul64(fraction, n)
		d, _ := bits.Mul64(fraction, n)
		word := uint64(pairs[a]) | uint64(pairs[b])<<16 | uint64(pairs[c])<<32 | uint64(pairs[d])<<48
		if len(text) < 8 {
			copy(text, binary.LittleEndian.AppendUint64(nil, word))
			break
		}
		binary.LittleEndian.PutUint64(text, word)
		text = text[8:]
	}
	s.state = state
}

// shuffle puts a random choice of the items, in random order, in the first count places.
func shuffle[T any](r *random, items []T, count int) {
	count = min(count, len(items)-1)
	if r.source != nil {
		for i := range count {
			j := i + r.intn(len(items)-i)
			items[i], items[j] = items[j], items[i]
		}
		return
	}
	r.bits += int64(max(count, 0)) * int64(bits.Len(uint(len(items))))
	state := r.state
	if count == len(items)-1 {
		// Inside out: the part that is shuffled grows, so the early swaps stay in the cache.
		for i, item := range items {
			state += wyStep
			hi, lo := bits.Mul64(state, state^wyMix)
			j, _ := bits.Mul64(hi^lo, uint64(i+1))
			items[i] = items[j]
			items[j] = item
		}
		count = 0
	}
	for i := range count {
		state += wyStep
		hi, lo := bits.Mul64(state, state^wyMix)
		offset, _ := bits.Mul64(hi^lo, uint64(len(items)-i))
		j := i + int(offset)
		items[i], items[j] = items[j], items[i]
	}
	r.state = state
}

// permutation returns 0..n-1 in random order. Narrow elements keep more of it in the cache.
func (r *random) permutation(n int) []int32 {
	order := hugepage.Make[int32](n)
	if r.source != nil {
		for i := range order {
			order[i] = int32(i)
		}
		shuffle(r, order, n)
		return order
	}
	// This is shuffle, without the pass that would fill the table first.
	r.bits += int64(n) * int64(bits.Len(uint(n)))
	state := r.state
	for i := range order {
		state += wyStep
		hi, lo := bits.Mul64(state, state^wyMix)
		j, _ := bits.Mul64(hi^lo, uint64(i+1))
		order[i] = order[j]
		order[j] = int32(i)
	}
	r.state = state
	return order
}
