// Package figure draws convex and simple polygons whose corners are points of a grid, in n log n and without floating point.
package figure

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
)

// A Point is x and y. A grid of some size has the points from (0, 0) to that one, which is at most 2^61 each way.
type Point = [2]int64

// Compare orders points by x, and then by y.
func Compare(a, b Point) int {
	if a[0] != b[0] {
		return cmp.Compare(a[0], b[0])
	}
	return cmp.Compare(a[1], b[1])
}

// byAngle orders the directions of a half plane counter-clockwise.
func byAngle(a, b Point) int { return predicate.Turn(Point{}, b, a) }

// keep returns n of the points at random, in their order.
func keep(r *chance.Rand, points []Point, n int) []Point {
	left := len(points)
	return slices.DeleteFunc(points, func(Point) bool {
		left--
		if n <= left && r.Index(left+1) >= n {
			return true
		}
		n--
		return false
	})
}
