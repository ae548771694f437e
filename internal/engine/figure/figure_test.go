package figure

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/predicate"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

var grids = []Point{{1, 1}, {1, 9}, {2, 2}, {3, 4}, {10, 10}, {200, 5}, {300, 300}, {1 << 61, 3}, {1 << 61, 1 << 61}}

func check(t *testing.T, b *builtin.Builtin, corners []Point, n int, size Point) {
	t.Helper()
	p := predicate.New(b, 2)
	p.Start(predicate.Range{})
	for _, c := range corners {
		if breach := p.Add(c[0], c[1]); breach != predicate.None || min(c[0], c[1]) < 0 || c[0] > size[0] || c[1] > size[1] {
			t.Fatalf("%v in %v is outside, or %q: %v", c, size, breach, corners)
		}
	}
	if len(corners) != n || !p.Holds() {
		t.Fatalf("%d corners in %v: got %d, and %q: %v", n, size, len(corners), p.Lack(), corners)
	}
}

func TestPolygonsAreValidUpToAFullGrid(t *testing.T) {
	r := chance.Seeded(1, 0)
	for _, size := range grids {
		convex, simple := MostCorners(size, 300), int(min((min(size[0], 300)+1)*(min(size[1], 300)+1), 300))
		for range 100 {
			for _, n := range []int{3, 3 + r.Intn(convex-2), convex} {
				check(t, builtin.Convex, Convex(&r, n, size), n, size)
			}
			for _, n := range []int{3, 3 + r.Intn(simple-2), simple} {
				check(t, builtin.Polygon, Simple(&r, n, size), n, size)
			}
		}
	}
}

func TestWindingGivesUpOnPointsOfOneLine(t *testing.T) {
	r := chance.Seeded(1, 0)
	var points []Point
	for y := range int64(1000) {
		points = append(points, Point{0, y + 2})
	}
	if chain(&r, Point{0, 0}, Point{0, 1}, points, 80) || r.Bits > 80*10 {
		t.Errorf("it went on for %d bits of chance", r.Bits)
	}
	if !wind(&r, scatter(&r, 1000, Point{1 << 30, 1 << 30})) {
		t.Error("it gives up on scattered points")
	}
}

func TestMostCorners(t *testing.T) {
	// The least squares that hold a convex polygon with 4, 6, 8, 12 and 16 corners have these sides.
	for side, want := range map[int64]int{1: 4, 2: 6, 3: 8, 6: 12, 9: 16} {
		if got := MostCorners(Point{side, side}, 1000); got != want {
			t.Errorf("side %d: %d corners, want %d", side, got, want)
		}
	}
	if r := chance.Seeded(1, 0); Convex(&r, 9, Point{3, 3}) != nil || Simple(&r, 17, Point{3, 3}) != nil || Simple(&r, 3, Point{0, 9}) != nil {
		t.Error("a polygon is drawn in a grid that has no room for it")
	}
}
