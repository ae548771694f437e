package draw

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
)

func tallied(values []int64) map[int64]int {
	counts := map[int64]int{}
	for _, v := range values {
		counts[v]++
	}
	return counts
}

// What is built must not be the same structure under other labels.
func TestBuiltInputsVary(t *testing.T) {
	const points = "input:\n    for i in 1..60:\n        x_i y_i\n0 <= x_i, y_i <= 10^6\n"
	differentValues := func(lines [][]int64) int { return len(tallied(lines[1])) }
	for _, test := range []struct {
		name, source string
		measure      func(lines [][]int64) int
		least        int // different measures, in 40 draws
	}{
		{"leaves", treeOf + "n = 200\ndegree(1..n, u_i, v_i) <= 3\n", func(lines [][]int64) (leaves int) {
			for _, degree := range tallied(slices.Concat(lines[1:]...)) {
				leaves += 1 / degree
			}
			return leaves
		}, 12},
		{"groups", arrayOf + "n = 200\n1 <= a_i <= 10^9\nsum(1 by a_i) <= 5\n", differentValues, 10},
		{"a repeat among single numbers", "input:\n    1\n    a b c\n1 <= a, b, c <= 10^9\nnot distinct({a, b, c})\n", func(lines [][]int64) int {
			return int(lines[1][0] / 1e8)
		}, 6},
		{"the longest interval", points + "disjoint(x_i, y_i)\n", func(lines [][]int64) (longest int) {
			for _, ends := range lines {
				longest = max(longest, int(ends[1]-ends[0])/1000)
			}
			return longest
		}, 12},
		{"left turns", points + "polygon(x_i, y_i)\n", func(lines [][]int64) (left int) {
			for i := 2; i < len(lines); i++ {
				left += max(0, predicate.Turn([2]int64(lines[i-2]), [2]int64(lines[i-1]), [2]int64(lines[i])))
			}
			return left
		}, 10},
	} {
		seen := map[int]bool{}
		for k := range 40 {
			seen[test.measure(rows(t, test.source, Options{Seed: 5}, k))] = true
		}
		if len(seen) < test.least {
			t.Errorf("%s: only %v", test.name, seen)
		}
	}
}

func TestShapesKeepToDegrees(t *testing.T) {
	for _, shape := range shapesWith(ofGraph) {
		for _, most := range []int{2, 3, 10} {
			lines := rows(t, fmt.Sprintf("%sn = 500\ndegree(1..n, u_i, v_i) <= %d\n", treeOf, most), Options{Shape: shape}, 0)
			highest := 0
			for _, degree := range tallied(slices.Concat(lines[1:]...)) {
				highest = max(highest, degree)
			}
			if shape == Star && highest != most || shape == Path && highest != 2 {
				t.Errorf("%v with degrees up to %d: the highest is %d", shape, most, highest)
			}
		}
	}
}
