package predicate

import (
	"math/rand/v2"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// isSimple looks at every pair of edges.
func isSimple(points [][2]int64) bool {
	n := len(points)
	on := func(p, a, b [2]int64) bool { return Turn(a, b, p) == 0 && comparePairs(a, p)*comparePairs(b, p) <= 0 }
	for i := range n {
		a, b := points[i], points[(i+1)%n]
		for j := range n {
			c, d := points[j], points[(j+1)%n]
			crosses := Turn(a, b, c)*Turn(a, b, d) < 0 && Turn(c, d, a)*Turn(c, d, b) < 0
			if crosses || j != i && j != (i+1)%n && on(c, a, b) {
				return false
			}
		}
	}
	return true
}

// isConvex asks that every other point is to the left of each edge.
func isConvex(points [][2]int64) bool {
	n := len(points)
	for i := range n {
		for k := 2; k < n; k++ {
			if Turn(points[i], points[(i+1)%n], points[(i+k)%n]) <= 0 {
				return false
			}
		}
	}
	return true
}

// Each polygon is one step from a valid one, on a grid so small that most steps meet some edge.
func TestPolygonsAgreeWithAllPairs(t *testing.T) {
	for b, want := range map[*builtin.Builtin]func([][2]int64) bool{builtin.Polygon: isSimple, builtin.Convex: isConvex} {
		random, p, valid := rand.New(rand.NewPCG(6, 6)), New(b, 2), 0
		for range 200 {
			points := [][2]int64{{0, 0}, {3, 0}, {0, 3}}
			for range 200 {
				k := random.IntN(len(points))
				next := append(append(points[:k:k], [2]int64{random.Int64N(7), random.Int64N(7)}), points[k+random.IntN(2):]...)
				p.Start(Range{})
				got := true
				for _, point := range next {
					got = got && p.Add(point[0], point[1]) == None
				}
				if got = got && p.Holds(); got != want(next) {
					t.Fatalf("%v%v = %v", b, next, got)
				}
				if got {
					points, valid = next, valid+1
				}
			}
		}
		if valid < 1000 {
			t.Errorf("%v: only %d were valid", b, valid)
		}
	}
}
