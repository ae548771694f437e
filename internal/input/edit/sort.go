package edit

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// An entry is a number to be sorted, in 16 bytes.
type entry struct {
	floor    int64
	item, at int32
}

func (d *Draft) partOf(e entry) Part { return Part{d.parts[e.item], e.at} }

// collect is slices.Collect with no garbage, for a long list that is cheap to walk.
func collect[T, U any](list iter.Seq[T], convert func(T) U) []U {
	count := 0
	for range list {
		count++
	}
	all := make([]U, 0, count)
	for x := range list {
		all = append(all, convert(x))
	}
	return all
}

// sorted lists numbers in ascending order. Equal ones keep theirs.
func (d *Draft) sorted(numbers iter.Seq[Part]) []entry {
	exact := true
	entries := collect(numbers, func(p Part) entry {
		value := d.Num(p)
		_, fits := value.Int64()
		exact = exact && fits
		return entry{value.Clamp64(), p.id, p.at}
	})
	const few = 64
	if exact && len(entries) > few {
		return radixSort(entries)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return d.Num(d.partOf(a)).Cmp(d.Num(d.partOf(b))) })
	return entries
}

// radixSort is stable, and several times as fast as comparing on a million entries.
func radixSort(entries []entry) []entry {
	const digitBits = 11
	least, most, ascending := entries[0].floor, entries[0].floor, true
	for _, e := range entries {
		ascending = ascending && e.floor >= most
		least, most = min(least, e.floor), max(most, e.floor)
	}
	if ascending {
		return entries
	}
	other := make([]entry, len(entries))
	for shift := 0; shift < bits.Len64(uint64(most-least)); shift += digitBits {
		var next [1 << digitBits]int
		digit := func(e entry) uint64 { return uint64(e.floor-least) >> shift % (1 << digitBits) }
		for _, e := range entries {
			next[digit(e)]++
		}
		for k, start := 0, 0; k < len(next); k++ {
			next[k], start = start, start+next[k]
		}
		for _, e := range entries {
			other[next[digit(e)]] = e
			next[digit(e)]++
		}
		entries, other = other, entries
	}
	return entries
}

// Pack gives numbers the simplest values that keep their order.
func (d *Draft) Pack(numbers iter.Seq[Part]) {
	var value, was num.Num
	for i, e := range d.sorted(numbers) {
		p := d.partOf(e)
		if now := d.Num(p); i == 0 {
			value, was = d.of(p.v).Simplest(), now
		} else if !now.Equal(was) {
			value, was = value.Add(one), now
		}
		value = num.Max(value, d.of(p.v).Lo)
		d.SetNumber(p, value)
	}
}

// Sort puts the numbers of one variable in ascending order. All else stays where it is.
func (d *Draft) Sort(numbers iter.Seq[Part]) {
	entries := d.sorted(numbers)
	for i, e := range entries {
		entries[i].floor = int64(d.cells[e.at] &^ pinBit)
	}
	for p := range numbers {
		d.set(p.at, cell(entries[0].floor))
		entries = entries[1:]
	}
}
