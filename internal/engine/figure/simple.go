package figure

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// Simple returns the n corners of a simple polygon, in either direction, or nil if the grid has no room. The polygon
// is convex, a fan, monotone, or most often winding.
func Simple(r *chance.Rand, n int, size Point) []Point {
	var corners []Point
	style := r.Intn(8)
	if style == 0 {
		corners = Convex(r, n, size)
	}
	if corners == nil {
		switch corners = scatter(r, n, size); {
		case corners == nil:
			return nil
		case style == 1:
			fan(corners)
		case style == 2 || !wind(r, corners):
			monotone(corners)
		}
	}
	if r.OneIn(2) {
		slices.Reverse(corners)
	}
	return corners
}

// scatter returns n different points in ascending order, not all on one line, or nil.
func scatter(r *chance.Rand, n int, size Point) []Point {
	width, height := min(size[0]+1, 4*int64(n)), min(size[1]+1, 4*int64(n))
	if width < 2 || height < 2 || (int64(n)-1)/width >= height {
		return nil
	}
	for {
		var points []Point
		if width < 4*int64(n)/height {
			for k := range width * height {
				points = append(points, Point{k / height, k % height})
			}
			points = keep(r, points, n)
		}
		for len(points) < n {
			for range n - len(points) {
				points = append(points, Point{r.Between(0, size[0]), r.Between(0, size[1])})
			}
			slices.SortFunc(points, Compare)
			points = slices.Compact(points)
		}
		if slices.ContainsFunc(points, func(p Point) bool { return predicate.Turn(points[0], points[1], p) != 0 }) {
			return points
		}
	}
}

// fan orders ascending points by their angle from the first.
func fan(points []Point) {
	origin, rest := points[0], points[1:]
	slices.SortFunc(rest, func(a, b Point) int { return cmp.Or(predicate.Turn(origin, b, a), Compare(a, b)) })
	// The last ray leads back to the origin.
	last := slices.IndexFunc(rest, func(p Point) bool { return predicate.Turn(origin, p, rest[len(rest)-1]) == 0 })
	slices.Reverse(rest[last:])
}

// monotone goes from the least point to the greatest below the line between them, and back above it.
func monotone(points []Point) {
	slices.SortFunc(points, Compare)
	first, last := points[0], points[len(points)-1]
	var sides [3][]Point
	for _, p := range points {
		side := predicate.Turn(first, last, p) + 1
		sides[side] = append(sides[side], p)
	}
	// The points on the line go with an empty side, if there is one.
	alone := sides[2]
	if alone == nil {
		alone, sides[0] = sides[0], nil
	}
	out := append(sides[0], sides[1]...)
	slices.SortFunc(out, Compare)
	slices.Reverse(alone)
	copy(points[copy(points, out):], alone)
}

// wind is the space partition of Auer and Held, and reports whether it gave a simple polygon, which points on one
// line can prevent.
func wind(r *chance.Rand, points []Point) bool {
	chance.Shuffle(r, points, len(points))
	a, b, rest := points[0], points[1], points[1:]
	k := divide(rest, func(p Point) bool { return predicate.Turn(a, b, p) > 0 })
	// Points on one line do not part, and would take quadratic time. Others need about three levels for each doubling.
	depth := 8 * bits.Len(uint(len(points)))
	if !chain(r, a, b, rest[:k], depth) || !chain(r, b, a, rest[k+1:], depth) {
		return false
	}
	check := predicate.New(builtin.Polygon, 2)
	check.Start(predicate.Range{})
	for _, p := range points {
		check.Add(p[0], p[1])
	}
	return check.Holds()
}

// chain orders points into a path from a to b within their hull. The line through one of them and the middle of a
// and b parts the others into those before it and those after. It reports false if that takes more levels than depth.
func chain(r *chance.Rand, a, b Point, points []Point, depth int) bool {
	if len(points) < 2 || depth == 0 {
		return len(points) < 2
	}
	k := r.Index(len(points))
	points[0], points[k] = points[k], points[0]
	twice := func(p Point) Point { return Point{2 * p[0], 2 * p[1]} }
	c, middle := points[0], Point{a[0] + b[0], a[1] + b[1]}
	side := func(p Point) int { return predicate.Turn(middle, twice(c), twice(p)) }
	first := side(a)
	k = divide(points, func(p Point) bool { return side(p) == first })
	return chain(r, a, c, points[:k], depth-1) && chain(r, c, b, points[k+1:], depth-1)
}

// divide moves the first point behind those of the others that come before it, and returns its place.
func divide(points []Point, before func(Point) bool) int {
	k := 0
	for i := 1; i < len(points); i++ {
		if before(points[i]) {
			k++
			points[i], points[k] = points[k], points[i]
		}
	}
	points[0], points[k] = points[k], points[0]
	return k
}
