package figure

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
)

func TestCellsTileABoxUpToItsCapacity(t *testing.T) {
	const side, capacity = 3, 7 * 4
	limits := Box{{-10, 11}, {0, 12}}
	for n := 1; n <= capacity; n++ {
		cells := Cells(new(chance.Seeded(uint64(n), 0)), Box{{0, 0}, {5, 6}}, limits, side, n)
		if len(cells) != n {
			t.Fatalf("%d cells, want %d", len(cells), n)
		}
		taken := map[Point]bool{}
		for _, cell := range cells {
			for k, span := range cell {
				if span.Hi-span.Lo+1 < side || span.Lo < limits[k].Lo || span.Hi > limits[k].Hi {
					t.Fatalf("cell %v of %d", cell, n)
				}
			}
			for x := cell[0].Lo; x <= cell[0].Hi; x++ {
				for y := cell[1].Lo; y <= cell[1].Hi; y++ {
					if taken[Point{x, y}] {
						t.Fatalf("two of %d cells have %d %d", n, x, y)
					}
					taken[Point{x, y}] = true
				}
			}
		}
	}
	if cells := Cells(new(chance.Seeded(0, 0)), limits, limits, side, capacity+1); cells != nil {
		t.Errorf("%d cells fit", len(cells))
	}
}
