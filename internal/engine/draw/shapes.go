package draw

import (
	"math/bits"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Shapes returns the shapes that p has a place for.
func Shapes(p *program.Program) []Shape { return slices.Clone(plansOf(p, Version).plain().shapes()) }

func (pl *plan) findShapes() []Shape {
	var list []Shape
	for _, l := range pl.loops {
		if l.cases {
			list = append(list, OneBig, ManySmall)
		}
		if pl.hasRivals(l.Body) {
			list = append(list, Square)
		}
		for _, part := range l.Parts {
			if pl.canSkew(l, &part) {
				list = append(list, Skewed)
			}
		}
	}
	if pl.hasRivals(pl.system.Root) {
		list = append(list, Square)
	}
	if pl.endless != nil {
		list = append(list, Deep)
	}
	for _, s := range pl.system.Sites {
		list = append(list, pl.shapesOf(s)...)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// hasRivals reports whether the sizes of region cannot all be at their largest.
func (pl *plan) hasRivals(region *bounds.Region) bool {
	sizes := pl.rivalSizes(region)
	return slices.ContainsFunc(sizes, func(s *bounds.Site) bool { return s.Rivals != nil })
}

// canSkew reports whether a sum keeps the passes of l from all being at their largest.
func (pl *plan) canSkew(l *loop, part *bounds.Part) bool {
	each, count := pl.system.Static(part.Each), pl.system.Static(l.Count)
	return part.Tally.Kind == bounds.Summed && part.Match == nil && one.Less(each.Hi) && one.Less(count.Hi) &&
		pl.system.Static(part.Whole).Hi.Less(each.Hi.Mul(count.Hi))
}

// shapesOf lists those that one site takes when they are asked of the whole input.
func (pl *plan) shapesOf(s *bounds.Site) []Shape { return pl.shapesFor(s, false) }

// shapesFor lists more if s is named: it may then stand in an alternative, be a member of a set at times, or be the upper end of a range.
func (pl *plan) shapesFor(s *bounds.Site, named bool) (list []Shape) {
	x := pl.system.Static(s.Q)
	if s.Kind == bounds.Length && s.Chars == nil && len(s.Traits) == 0 && s.Read.Literal == nil && one.Less(x.Hi) &&
		slices.ContainsFunc(s.Var.Pattern.Classes, func(c *program.Class) bool { return len(c.Chars) > 1 }) {
		return arrayShapes(true, false)
	}
	l := pl.loopOf[s.Region.Loop]
	if named {
		l = pl.loopOf[s.Region.Pass().Loop]
	}
	if slices.ContainsFunc(pl.system.Tallies, func(t *bounds.Tally) bool {
		return t.Predicates != nil && t.Aggregate.IsGraph() && canBuild(t) && slices.Contains(fedSites(t), s)
	}) {
		return shapesWith(ofGraph)
	} else if !isDealable(s) || s.IsMember() && !named || !x.IsFinite() || x.IsPoint() {
		return nil
	}
	repeats := !pl.sites[s.ID].crowded
	isInteger := s.Kind == bounds.Number && s.Scale == one && pl.system.Lattice(s.Q).Members == nil
	isWide := isInteger && num.Int(100).Less(x.Hi)
	if isWide && repeats && !s.IsSize && !s.Prime && (l == nil || l.Chain == nil) {
		list = shapesWith(ofValues)
	}
	if slices.ContainsFunc(pl.system.Pairs, func(p bounds.Pair) bool { return p.Low == s || named && p.High == s }) && s.Region.Pass().Loop != nil {
		list = append(list, shapesWith(ofRanges)...)
	}
	switch {
	case l == nil || s.IsSize || !named && !l.takesShape(s) || !one.Less(pl.system.Static(l.Count).Hi):
	case l.Chain == nil || !slices.Contains(l.Chain.Sites, s):
		isKey := isWide && num.Int(1e5).Less(x.Hi) && num.Int(1e4).Less(pl.system.Static(l.Count).Hi)
		list = append(list, arrayShapes(repeats, isKey)...)
	default:
		list = append(list, map[bool]Shape{false: Sorted, true: Reversed}[l.Chain.Down])
		box := pl.system.NewBox()
		if repeats && !slices.ContainsFunc(l.Chain.Gaps, func(t *bounds.Term) bool { return t.HasElements() || box.Holds(t) }) {
			list = append(list, Equal, Few, AlmostEqual)
		}
	}
	return list
}

func arrayShapes(repeats, isKey bool) []Shape {
	list := shapesWith(ofArray)
	if repeats {
		list = append(list, shapesWith(ofArray|repeating)...)
	}
	return slices.DeleteFunc(list, func(s Shape) bool { return !isKey && (s == CollidingCPP || s == CollidingPython) })
}

// takesShape reports whether s is an element of a list, and not a size or one field of a test case.
func (l *loop) takesShape(s *bounds.Site) bool {
	return canTable(s) && !s.IsSize && (l.leaf || s.Var.Dims > 0)
}

// palette is the few values that a shape repeats. All rows of a matrix share one.
type palette struct {
	site  *bounds.Site
	last  num.Num
	ranks []int64
}

func (r *run) dropPalettes(scope *program.Scope) {
	if len(r.palettes) > 0 {
		r.palettes = slices.DeleteFunc(r.palettes, func(p palette) bool { return p.site.Var.Scope.Within(scope) })
	}
}

// fillShaped draws ranks for s, repeating a few if the shape says so.
func (r *run) fillShaped(ranks []int64, d *domain, s *bounds.Site) {
	r.fillShapedBy(ranks, d, s, r.mode(s), r.listed(s, r.mode(s).proposer(false)))
}

func (r *run) fillShapedBy(ranks []int64, d *domain, s *bounds.Site, mode Mode, p proposer) {
	shape := r.shapeOf(s)
	switch {
	case (shape == CollidingCPP || shape == CollidingPython) && r.collide(shape, ranks, d, true):
		return
	case !shape.repeats() || shape == CollidingPython:
		r.fillRanks(ranks, d, p)
		return
	}
	colours := r.paletteOf(s, d, mode, p)
	last := len(colours) - 1
	for k := range ranks {
		switch shape {
		case Few:
			ranks[k] = colours[r.Intn(len(colours))]
		case AlmostEqual:
			ranks[k] = colours[0]
		case Fibonacci:
			ranks[k] = colours[min(fibonacciLetter(k), last)]
		case ThueMorse:
			ranks[k] = colours[min(bits.OnesCount(uint(k))%2, last)]
		default:
			ranks[k] = colours[k%len(colours)]
		}
	}
	for k := r.fewPlaces(shape == AlmostEqual && len(ranks) > 0); k > 0; k-- {
		ranks[r.notablePlace(len(ranks))] = colours[r.Between(int64(min(1, last)), int64(last))]
	}
}

func (r *run) paletteOf(s *bounds.Site, d *domain, mode Mode, p proposer) []int64 {
	if i := slices.IndexFunc(r.palettes, func(p palette) bool { return p.site == s && p.last.Equal(d.last) }); i >= 0 {
		return r.palettes[i].ranks
	}
	colours := 1
	if r.shapeOf(s) != Equal {
		colours = 2 + r.Intn(2)
	}
	var ranks []int64
	if _, isListed := p.(*among); !isListed {
		ranks = r.deck(d, colours, mode)
	}
	for try := 0; try < 16 && len(ranks) < colours && len(ranks) <= int(min(d.last.Clamp64(), 3)); try++ {
		if rank := p.rank(&r.random, d).Clamp64(); !slices.Contains(ranks, rank) {
			ranks = append(ranks, rank)
		}
	}
	ranks = ranks[:min(colours, len(ranks))]
	r.palettes = append(r.palettes, palette{s, d.last, ranks})
	return ranks
}

// fibonacciLetter returns letter k of the Fibonacci word, which is the last digit of k as a sum of Fibonacci numbers.
func fibonacciLetter(k int) int {
	// 2^64 over the square of the golden ratio: the word marks where its multiples pass an integer.
	const step = 0x61c8864680b583ea
	_, carry := bits.Add64(uint64(k+1)*step, step, 0)
	return int(carry)
}

// fewPlaces returns how many places of an array are to spoil its shape, if any are.
func (r *run) fewPlaces(some bool) int {
	if !some {
		return 0
	}
	return 1 + r.Intn(3)*r.Intn(2)
}

// notablePlace is the first, the last, or any.
func (r *run) notablePlace(count int) int {
	return [...]int{0, count - 1, r.Intn(count), r.Intn(count)}[r.Intn(4)]
}

// collide fills ranks with keys that collide, and reports whether d has such.
func (r *run) collide(shape Shape, ranks []int64, d *domain, repeats bool) bool {
	n, ok := d.narrow()
	if shape == CollidingCPP {
		ok = ok && r.collideInCPP(ranks, n.lo, n.hi, repeats)
	} else {
		ok = ok && collideInPython(ranks, n.lo, n.hi)
	}
	for i := 0; ok && i < len(ranks); i++ {
		ranks[i] -= n.lo
	}
	return ok
}

// arrange orders ranks if the shape of s says so.
func (r *run) arrange(s *bounds.Site, ranks []int64) {
	shape := r.shapeOf(s)
	if shape != Sorted && shape != Reversed && shape != AlmostSorted && shape != Zigzag || len(ranks) == 0 {
		return
	}
	switch sortRanks(ranks); shape {
	case Reversed:
		slices.Reverse(ranks)
	case AlmostSorted:
		for range r.fewPlaces(true) {
			i, j := r.notablePlace(len(ranks)), r.Intn(len(ranks))
			ranks[i], ranks[j] = ranks[j], ranks[i]
		}
	case Zigzag:
		// The least, the greatest, and so on inwards.
		sorted := slices.Clone(ranks)
		for i := range ranks {
			ranks[i] = sorted[[...]int{i / 2, len(ranks) - 1 - i/2}[i%2]]
		}
	}
}
