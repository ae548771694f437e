package swarm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
)

// A slow solution may need two things at once, such as few vertices and one kind of edge. To try all combinations
// would take too many tests, but a few can hold every pair of extremes. They are found greedily, as in pairwise testing.

// A factor is the extremes that one part of an input can be at.
type factor []extreme

type extreme struct {
	label   string // "" if it does not name a test
	ways    []draw.Way
	favours []draw.Favour
}

// factors has one for the size that is small beside the others, and one for each value and each choice.
func (c cornerer) factors() (factors []factor) {
	const times = 1000
	if f := c.smallSizes(); len(f) > 1 {
		factors = append(factors, f)
	}
	for _, v := range c.variables {
		var f factor
		switch kinds := kindsOf(v); {
		case kinds != nil:
			for _, kind := range kinds {
				way := draw.Way{Of: v.Name, Characters: v.Letters != "", Among: []draw.Member{{Value: kind}}}
				f = append(f, extreme{ways: []draw.Way{way}})
			}
		case v.IsMany && c.isPart(v): // a position in a list
		case v.IsNumber() && !v.IsSize && !v.Differs:
			for _, mode := range []draw.Mode{draw.Low, draw.High} {
				f = append(f, extreme{ways: []draw.Way{inMode(v.Name, mode)}})
			}
			if v.IsMany {
				f = append(f, extreme{}) // a list is also at an extreme when nearly all its values differ
			}
		}
		if f != nil {
			factors = append(factors, f)
		}
	}
	for _, choice := range c.program.Choices {
		var f factor
		for _, alt := range choice.Alts[:min(len(choice.Alts), mostKinds)] {
			f = append(f, extreme{favours: []draw.Favour{{Alternative: alt.Text, Times: times}}})
		}
		factors = append(factors, f)
	}
	return factors
}

// smallSizes has each size small, but not so small as to be a special case, if another then keeps the input long.
// Its last extreme has them all large.
func (c cornerer) smallSizes() (f factor) {
	const mostSizes, spread = 3, 2
	sizes := c.sizesOfACase()
	for _, v := range sizes[:min(len(sizes), mostSizes)] {
		least := num.Max(v.Range.Lo, num.Int(2))
		most := least.Add(num.Int(spread))
		isLong := func(other draw.Variable) bool { return other.Name != v.Name && c.isLength(other) }
		if most.Less(v.Range.Hi) && slices.ContainsFunc(sizes, isLong) {
			way := draw.Way{Of: v.Name, Among: []draw.Member{{Value: least.String() + ".." + most.String()}}}
			f = append(f, extreme{label: "max-but-" + v.Name + "-small", ways: []draw.Way{way}})
		}
	}
	return append(f, extreme{})
}

// mostKinds is how many words, letters or alternatives each get tests of their own.
const mostKinds = 4

// kindsOf returns the words or the letters of v, if an input has many of them and there are only a few.
func kindsOf(v draw.Variable) []string {
	kinds := v.Words
	if v.Letters != "" {
		kinds = strings.Split(v.Letters, "")
	}
	if len(kinds) < 2 || len(kinds) > mostKinds || !v.IsMany && v.Letters == "" {
		return nil
	}
	return kinds
}

// crossed returns corners in which each extreme of a factor meets each of every other, as far as their number allows.
func (c cornerer) crossed() (list []Corner) {
	const mostCorners, mostFactors, tries = 10, 12, 32
	factors := c.factors()
	factors = factors[:min(len(factors), mostFactors)]
	met := map[[4]int]bool{}
	newPairs := func(row []int) (pairs [][4]int) {
		for i := range row {
			for j := range i + 1 {
				// One that names a test is worth it alone.
				if pair := [4]int{i, row[i], j, row[j]}; !met[pair] && (j < i || factors[i][row[i]].label != "") {
					pairs = append(pairs, pair)
				}
			}
		}
		return pairs
	}
	for len(list) < mostCorners {
		var best []int
		for range tries {
			var row []int
			for _, f := range factors {
				row = append(row, c.rand.Intn(len(f)))
			}
			if len(newPairs(row)) > len(newPairs(best)) {
				best = row
			}
		}
		if best == nil {
			break
		}
		for _, pair := range newPairs(best) {
			met[pair] = true
		}
		corner := c.corner(cmp.Or(factors[0][best[0]].label, "max-mixed-extremes"))
		for i, f := range factors {
			corner.Ways = overriding(corner.Ways, f[best[i]].ways...)
			corner.Favours = append(corner.Favours, f[best[i]].favours...)
		}
		list = append(list, corner)
	}
	return list
}
