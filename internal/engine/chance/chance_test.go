package chance

import (
	"bytes"
	"math"
	"slices"
	"testing"
)

func TestFillSortedIsSortedAndEven(t *testing.T) {
	for _, count := range []int{0, 5, 100, mostParts, mostParts + 1, 300_000} {
		for _, last := range []uint64{0, 9, 1000, 1<<20 + 1, 1e9, 1 << 61} {
			const low = -7
			r, values := Seeded(1, last), make([]int64, count)
			r.FillSorted(values, low, last)
			if !slices.IsSorted(values) || count > 0 && (values[0] < low || uint64(values[count-1]-low) > last) {
				t.Fatalf("%d values up to %d are out of order or range", count, last)
			}
			// The Kolmogorov-Smirnov distance, against its bound at one chance in a million.
			for i, v := range values {
				share, step := float64(v-low)/(float64(last)+1), 1/(float64(last)+1)
				if gap := math.Abs(share - float64(i)/float64(count)); gap > step+2.7/math.Sqrt(float64(count)) {
					t.Fatalf("of %d values up to %d, number %d is %d", count, last, i, v)
				}
			}
		}
	}
}

func TestSpellTakesEachLetterAlike(t *testing.T) {
	for _, chars := range []string{".#", "abc", "abcdefghijklmnopqrstuvwxyz"} {
		for _, length := range []int{7, 100, 10_000} {
			r, all := Seeded(1, 0), make([]byte, 700_000)
			for text := range slices.Chunk(all, length) {
				r.Spell(text, chars)
			}
			mean := float64(len(all)) / float64(len(chars))
			for _, letter := range []byte(chars) {
				if count := float64(bytes.Count(all, []byte{letter})); math.Abs(count-mean) > 5*math.Sqrt(mean) {
					t.Errorf("in texts of %d from %q, %c came %.0f times, and not about %.0f", length, chars, letter, count, mean)
				}
			}
		}
	}
}
