package figure

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
)

// A Span is the integers from Lo to Hi, and a Box has one for each axis.
type (
	Span struct{ Lo, Hi int64 }
	Box  []Span
)

// Cells cuts a box into n that share no point, none of them thinner than side. It doubles the box within limits until
// they fit, and returns nil if they never do. Along one axis they ascend.
func Cells(r *chance.Rand, box, limits Box, side int64, n int) []Box {
	// With room for just n, they would be a grid.
	const slack = 2
	for box = slices.Clone(box); box.capacity(side) < slack*int64(n) && !slices.Equal(box, limits); {
		for k, span := range box {
			more := (span.Hi-span.Lo)/2 + 1
			box[k] = Span{max(span.Lo-more, limits[k].Lo), min(span.Hi+more, limits[k].Hi)}
		}
	}
	if box.capacity(side) < int64(n) {
		return nil
	}
	c := cutter{Rand: r, side: side, isEven: r.OneIn(2)}
	c.cut(box, int64(n))
	return c.cells
}

// capacity returns how many cubes fit, or some number beyond any count of rows.
func (b Box) capacity(side int64) int64 {
	const plenty = 1 << 31
	cubes := int64(1)
	for _, span := range b {
		cubes = min(cubes*min((span.Hi-span.Lo+1)/side, plenty), plenty)
	}
	return cubes
}

type cutter struct {
	*chance.Rand
	side int64
	// isEven gives each half of a box half of the cells. Otherwise they come in all sizes.
	isEven bool
	cells  []Box
}

// cut needs a box with the capacity for n.
func (c *cutter) cut(box Box, n int64) {
	if n == 1 {
		c.cells = append(c.cells, box)
		return
	}
	longest := slices.MaxFunc(box, func(a, b Span) int { return cmp.Compare(a.Hi-a.Lo, b.Hi-b.Lo) })
	axis, low, high := slices.Index(box, longest), slices.Clone(box), slices.Clone(box)
	// A cut between two cubes loses no capacity.
	low[axis].Hi = longest.Lo + (longest.Hi-longest.Lo+1)/c.side/2*c.side - 1
	high[axis].Lo = low[axis].Hi + 1
	fewest, most := max(1, n-high.capacity(c.side)), min(n-1, low.capacity(c.side))
	inLow := min(max(n/2, fewest), most)
	if !c.isEven {
		inLow = c.Between(fewest, most)
	}
	c.cut(low, inLow)
	c.cut(high, n-inLow)
}
