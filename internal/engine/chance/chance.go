// Package chance is the one seam through which the sampler takes randomness. No
// floating point decides a draw, so a seed gives the same on every architecture.
package chance

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Source makes the sampler's choices in place of its own generator.
type Source interface {
	// Below returns a number from 0 to n-1, for n > 1. 0 is the simplest choice.
	Below(n uint64) uint64
}

// Rand is the wyrand generator, or a Source.
type Rand struct {
	state  uint64
	Source Source
	// Bits measures the chance used so far: about log2 of how many outcomes there were.
	Bits int64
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
	mixed := Seeded(seed, uint64(k))
	return mixed.Word() >> 11
}

// Seeded returns a generator that shares nothing with those of nearby seeds and streams.
func Seeded(seed, stream uint64) Rand {
	first := Rand{state: seed}
	second := Rand{state: first.Word() ^ stream}
	return Rand{state: second.Word() ^ first.Word()}
}

// Word returns 64 bits from the generator, never from a Source.
func (r *Rand) Word() uint64 {
	r.state += wyStep
	hi, lo := bits.Mul64(r.state, r.state^wyMix)
	return hi ^ lo
}

// Skip moves on as far as so many draws of any width would, and further.
func (r *Rand) Skip(draws int) {
	const wordsPerDraw = 16 // a draw that rejects takes two on average, at the worst
	r.state += wyStep * (wordsPerDraw * uint64(draws))
	r.Bits += int64(draws)
}

// Below returns a number from 0 to n-1, each as likely, by Lemire's method.
func (r *Rand) Below(n uint64) uint64 {
	r.Bits += int64(bits.Len64(n - 1))
	if r.Source != nil {
		if n <= 1 {
			return 0
		}
		return r.Source.Below(n)
	}
	hi, lo := bits.Mul64(r.Word(), n)
	for lo < n && lo < -n%n {
		hi, lo = bits.Mul64(r.Word(), n)
	}
	return hi
}

// Intn is Below for an int.
func (r *Rand) Intn(n int) int { return int(r.Below(uint64(n))) }

// Index is Intn for a hot loop: for an n that fits in memory, rejection would change next to nothing.
func (r *Rand) Index(n int) int {
	if r.Source != nil {
		return r.Intn(n)
	}
	r.Bits++
	return int(r.Narrow(uint64(n)))
}

// Narrow is Below for an n under 2^40 and no Source. It skips the rejection, for a bias below 2^-24.
func (r *Rand) Narrow(n uint64) uint64 {
	hi, _ := bits.Mul64(r.Word(), n)
	return hi
}

// Ranked draws lower+higher+1 numbers below n, and returns the one that has lower of the others below it.
func (r *Rand) Ranked(n uint64, lower, higher int) uint64 {
	v := r.Below(n)
	switch {
	case lower == 0:
		for range higher {
			v = min(v, r.Below(n))
		}
	case higher == 0:
		for range lower {
			v = max(v, r.Below(n))
		}
	default:
		all := append(make([]uint64, 0, 8), v)
		for range lower + higher {
			all = append(all, r.Below(n))
		}
		slices.Sort(all)
		v = all[lower]
	}
	return v
}

// OneIn is true once in n times, and false for the simplest choice.
func (r *Rand) OneIn(n int) bool { return r.Intn(n) == n-1 }

// Between returns a number from lo to hi.
func (r *Rand) Between(lo, hi int64) int64 { return lo + int64(r.Below(uint64(hi-lo)+1)) }

// UpTo returns an integer from 0 to last.
func (r *Rand) UpTo(last num.Num) num.Num {
	if small, ok := last.Int64(); ok {
		return num.Int(int64(r.Below(uint64(small) + 1)))
	}
	// 64 spare bits make the bias of the remainder negligible.
	bytes := make([]byte, 0, last.BitLen()/8+12)
	for len(bytes)*8 < last.BitLen()+64 {
		word := r.Below(1 << 32)
		bytes = append(bytes, byte(word>>24), byte(word>>16), byte(word>>8), byte(word))
	}
	return num.FromBig(new(big.Int).SetBytes(bytes)).Mod(last.Add(num.Int(1)))
}

// Fill sets each of values to a number from lo to lo+last.
func (r *Rand) Fill(values []int64, lo int64, last uint64) {
	if r.Source != nil || last >= 1<<40 {
		for i := range values {
			values[i] = lo + int64(r.Below(last+1))
		}
		return
	}
	r.Bits += int64(len(values)) * int64(bits.Len64(last))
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

// FillBetween is Narrow for each of values, within its own limits. It returns how many it drew before limits that do not suit.
func (r *Rand) FillBetween(values, low, high []int64) int {
	own, low, high := *r, low[:len(values)], high[:len(values)]
	for i := range values {
		width := uint64(high[i] - low[i])
		if high[i] < low[i] || width >= 1<<40 {
			values = values[:i]
			break
		}
		values[i] = low[i] + int64(own.Narrow(width+1))
	}
	r.state = own.state
	return len(values)
}

// Letters sets each byte of text to one of chars.
func (r *Rand) Letters(text []byte, chars string) {
	if r.Source == nil && len(text) >= longText {
		r.Bits += int64(len(text))
		NewSpeller(r.Word(), chars).Spell(text)
		return
	}
	for i := range text {
		text[i] = chars[r.Intn(len(chars))]
	}
}

// Spell is Letters with less work for a short text: one word yields six letters, as the digits of a fraction.
func (r *Rand) Spell(text []byte, chars string) {
	for r.Source == nil && len(chars) == 2 && len(text) >= 64 {
		const eachByte = 0x0101010101010101
		coins, first, difference := r.Word(), uint64(chars[0])*eachByte, uint64(chars[0]^chars[1])
		for k := range 8 {
			binary.LittleEndian.PutUint64(text[8*k:], first^((coins>>k)&eachByte)*difference)
		}
		text, r.Bits = text[64:], r.Bits+64
	}
	if r.Source != nil || len(text) >= max(longText, 4*len(chars)*len(chars)) {
		r.Letters(text, chars)
		return
	}
	r.Bits += int64(len(text))
	for ; len(text) > 0; text = text[min(len(text), 6):] {
		var digit uint64
		fraction := r.Word()
		for i := range text[:min(len(text), 6)] {
			digit, fraction = bits.Mul64(fraction, uint64(len(chars)))
			text[i] = chars[digit]
		}
	}
}

// longText is the length from which a Speller's table pays.
const longText = 1 << 9

// Speller draws a long run of letters. One word yields four pairs of them, as
// the digits of a fraction; that leaves at least 11 bits to spare, so a letter
// is at most 0.05% more likely than another.
type Speller struct {
	state uint64
	pairs []uint16
}

// NewSpeller returns a speller of chars.
func NewSpeller(seed uint64, chars string) *Speller {
	s := &Speller{seed, make([]uint16, 0, len(chars)*len(chars))}
	for _, first := range []byte(chars) {
		for _, second := range []byte(chars) {
			s.pairs = append(s.pairs, uint16(first)|uint16(second)<<8)
		}
	}
	return s
}

// Spell fills text. Pieces whose lengths are multiples of 8 add up to what one call gives.
func (s *Speller) Spell(text []byte) {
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

// Shuffle puts a random choice of the items, in random order, in the first count places.
func Shuffle[T any](r *Rand, items []T, count int) {
	count = min(count, len(items)-1)
	if r.Source != nil {
		for i := range count {
			j := i + r.Intn(len(items)-i)
			items[i], items[j] = items[j], items[i]
		}
		return
	}
	r.Bits += int64(max(count, 0)) * int64(bits.Len(uint(len(items))))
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

// Permutation returns 0..n-1 in random order. Narrow elements keep more of it in the cache.
func (r *Rand) Permutation(n int) []int32 {
	order := hugepage.Make[int32](n)
	r.Permute(order)
	return order
}

// Permute is Permutation into a table that is there.
func (r *Rand) Permute(order []int32) {
	n := len(order)
	if r.Source != nil {
		for i := range order {
			order[i] = int32(i)
		}
		Shuffle(r, order, n)
		return
	}
	// This is Shuffle, without the pass that would fill the table first.
	r.Bits += int64(n) * int64(bits.Len(uint(n)))
	state := r.state
	for i := range order {
		state += wyStep
		hi, lo := bits.Mul64(state, state^wyMix)
		j, _ := bits.Mul64(hi^lo, uint64(i+1))
		order[i] = order[j]
		order[j] = int32(i)
	}
	r.state = state
}

// Bytes is a Source that takes each choice from its next few, and makes the simplest once they run out.
type Bytes []byte

// Below is for Source.
func (s *Bytes) Below(n uint64) uint64 {
	taken := min((bits.Len64(n-1)+7)/8, len(*s))
	var v uint64
	for i, b := range (*s)[:taken] {
		v |= uint64(b) << (8 * i)
	}
	*s = (*s)[taken:]
	return v % n
}
