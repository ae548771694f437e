package chance

import "math/bits"

// A range is cut into at most mostParts, each as wide as a power of two but for the last.
const (
	partBits  = 10
	mostParts = 1 << partBits
)

// FillSorted is Fill and then a sort, for no Source. It counts how many values fall
// in each part of the range, and then draws those of each part, which fit the cache.
func (r *Rand) FillSorted(values []int64, lo int64, last uint64) {
	const fewest = 24
	switch {
	case len(values) < fewest || last == 0:
		r.Fill(values, lo, last)
		sortNearly(values)
	case len(values) <= mostParts:
		r.fillByParts(values, lo, last)
		sortNearly(values)
	default:
		r.fillPartByPart(values, lo, last)
	}
}

// fillByParts draws up to mostParts values, and orders them by parts that hold about one each.
func (r *Rand) fillByParts(values []int64, lo int64, last uint64) {
	var starts [mostParts + 1]int32
	var room [mostParts]int64
	drawn, shift := room[:len(values)], max(bits.Len64(last)-min(partBits, bits.Len(uint(len(values)))+1), 0)
	r.Fill(drawn, 0, last)
	for _, v := range drawn {
		starts[v>>shift+1]++
	}
	for part := range last >> shift {
		starts[part+1] += starts[part]
	}
	for _, v := range drawn {
		values[starts[v>>shift]] = lo + v
		starts[v>>shift]++
	}
}

func (r *Rand) fillPartByPart(values []int64, lo int64, last uint64) {
	var counts [mostParts]int
	// Parts of some hundreds of values are the quickest to sort.
	shift := max(bits.Len64(last)-min(partBits, bits.Len(uint(len(values)>>8))), 0)
	for left := len(values); left > 0; left -= mostParts {
		drawn := values[:min(left, mostParts)]
		r.Fill(drawn, 0, last)
		for _, v := range drawn {
			counts[v>>shift]++
		}
	}
	for part, count := range counts[:last>>shift+1] {
		first := uint64(part) << shift
		r.FillSorted(values[:count], lo+int64(first), min(last-first, 1<<shift-1))
		values = values[count:]
	}
}

// sortNearly is an insertion sort, for values that are few or close to their places.
func sortNearly(values []int64) {
	for i, v := range values {
		for ; i > 0 && values[i-1] > v; i-- {
			values[i] = values[i-1]
		}
		values[i] = v
	}
}
