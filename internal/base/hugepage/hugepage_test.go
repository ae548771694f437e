package hugepage

import (
	"slices"
	"testing"
)

func TestMakeGivesZeroesOfTheLengthAsked(t *testing.T) {
	for _, n := range []int{0, 7, pageSize/4 - 1, pageSize / 4, pageSize + 3} {
		if table := Make[int32](n); !slices.Equal(table, make([]int32, n)) || cap(table) != n {
			t.Errorf("Make(%d) has length %d and capacity %d, or is not zero", n, len(table), cap(table))
		}
	}
}
