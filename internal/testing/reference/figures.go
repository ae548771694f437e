package reference

import "math/big"

// Each of these is its definition, over all pairs. A row is an interval or a point.

func disjoint(rows []value) bool {
	for k, a := range rows {
		if a.tuple[0].number.Cmp(a.tuple[1].number) > 0 {
			return false
		}
		for _, b := range rows[:k] {
			if a.tuple[0].number.Cmp(b.tuple[1].number) <= 0 && b.tuple[0].number.Cmp(a.tuple[1].number) <= 0 {
				return false
			}
		}
	}
	return true
}

// product multiplies coordinate i of b - a by coordinate j of c - a.
func product(a, b, c value, i, j int) *big.Rat {
	x := new(big.Rat).Sub(b.tuple[i].number, a.tuple[i].number)
	return x.Mul(x, new(big.Rat).Sub(c.tuple[j].number, a.tuple[j].number))
}

// side is 1 if c is left of the line from a to b, and -1 if right.
func side(a, b, c value) int { return product(a, b, c, 0, 1).Cmp(product(a, b, c, 1, 0)) }

// convex asks that all the other points lie left of each edge.
func convex(points []value) bool {
	n := len(points)
	for k := range points {
		for other := 2; other < n; other++ {
			if side(points[k], points[(k+1)%n], points[(k+other)%n]) <= 0 {
				return false
			}
		}
	}
	return n >= 3
}

// polygon asks that no point lies on an edge but its own two, and that no edges cross.
func polygon(points []value) bool {
	n := len(points)
	for k, a := range points {
		b := points[(k+1)%n]
		for other := 2; other < n; other++ {
			c, d := points[(k+other)%n], points[(k+other+1)%n]
			dot := new(big.Rat).Add(product(c, a, b, 0, 0), product(c, a, b, 1, 1))
			if side(a, b, c) == 0 && dot.Sign() <= 0 || side(a, b, c)*side(a, b, d) < 0 && side(c, d, a)*side(c, d, b) < 0 {
				return false
			}
		}
	}
	return n >= 3
}
