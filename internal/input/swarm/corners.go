package swarm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Corner is a large test that a setter would think of, and what to call it.
type Corner struct {
	Label string
	recipe.Recipe
	// IsGuess means that it adds a constraint which the grammar may well rule out, so nothing is amiss if it cannot be made.
	IsGuess bool
}

// guessing returns c under a constraint that the grammar may not allow.
func (c Corner) guessing(constraint string) Corner {
	if c.Where != "" {
		c.Where += " and "
	}
	c.Where, c.IsGuess = c.Where+constraint, true
	return c
}

// Corners lists them, those that break most solutions first. large is the recipe of a large input with no shape.
func (s *Swarm) Corners(r *chance.Rand, large recipe.Recipe) []Corner {
	c := cornerer{s, r, large}
	graphs, ranges, values := s.family(draw.OfGraph), s.family(draw.OfRanges), s.family(draw.OfValues)
	var shaped, valued []Corner
	for k := range max(len(graphs), len(ranges)) {
		corner := c.shaped(slices.Concat(nth(graphs, k), nth(ranges, k))...)
		if k < len(graphs) {
			corner.Ways = overriding(corner.Ways, s.sparse()...)
		}
		shaped = append(shaped, corner)
	}
	for k, shape := range values {
		// Every other one has a shape of each family, so that those meet.
		others := slices.Concat(nth(graphs, k/2%max(len(graphs), 1)), nth(ranges, k/2%max(len(ranges), 1)))
		valued = append(valued, c.shaped(append(others[:len(others)*(k%2)], shape)...))
	}
	corners := interleave(c.complete(), c.directed(), shaped, c.layered(), c.extremes(), valued, c.sizes(), c.lopsided(), c.repeatedNames(), c.allDifferent(), c.crossed())
	for i, c := range corners {
		if c.Where != "" && c.Shape != draw.NoShape && (c.Shape == draw.ManySmall || !s.hasPlace(c.Where, c.Shape)) {
			corners[i].Where = ""
		}
	}
	return corners
}

// hasPlace reports whether a shape still applies under a constraint.
func (s *Swarm) hasPlace(constraint string, shape draw.Shape) bool {
	g, err := s.grammar.Where(constraint)
	return err == nil && slices.Contains(draw.Shapes(g.Program()), shape)
}

// Maxima lists the largest inputs that the corners may start from: the last of them that IsNearly as long as those
// before. If the input is a list of test cases, one has as few as can be, since a path or a sorted array does its harm
// as one long case and not as many short ones.
func Maxima(p *program.Program, base recipe.Recipe) []Corner {
	base.Size = draw.Max
	maxima := []Corner{{Label: "max", Recipe: base}}
	variables := draw.Variables(p)
	// A list of queries looks like one of cases, but all that can grow in a query is a name.
	canGrow := slices.ContainsFunc(variables, func(v draw.Variable) bool { return v.IsSize && v.IsMany && !v.IsName })
	for _, v := range variables {
		if v.CountsCases && !v.IsMany && canGrow {
			base.Where = fmt.Sprint(v.Name, " = ", num.Max(v.Range.Lo, num.Int(1)))
			return append(maxima, Corner{Label: draw.OneBig.String(), Recipe: base})
		}
	}
	return maxima
}

// IsNearly reports whether one case is nearly as long as the largest input. If not, the cases of that are long already.
func IsNearly(one, largest int64) bool { return 8*one >= largest }

// byHarm orders the shapes of each family.
var byHarm = []draw.Shape{
	draw.Path, draw.Star, draw.Deep, draw.Caterpillar, draw.Broom, draw.Binary,
	draw.LongRanges, draw.NestedRanges, draw.ShortRanges,
	draw.Equal, draw.Sorted, draw.Reversed, draw.Few, draw.AlmostEqual, draw.Periodic, draw.CollidingCPP, draw.Primes,
	draw.Zigzag, draw.AlmostSorted, draw.Composite, draw.CollidingPython, draw.PowersOfTwo, draw.Fibonacci, draw.ThueMorse,
}

func (s *Swarm) family(f draw.Family) []draw.Shape {
	return slices.DeleteFunc(slices.Clone(byHarm), func(shape draw.Shape) bool {
		return shape.Family() != f || !slices.Contains(s.shapes, shape)
	})
}

// nth returns element k as a list, or none.
func nth[T any](list []T, k int) []T { return list[min(k, len(list)):min(k+1, len(list))] }

// interleave takes the first of each list, then the second, and so on.
func interleave(lists ...[]Corner) (all []Corner) {
	for k, more := 0, true; more; k++ {
		more = false
		for _, list := range lists {
			all, more = append(all, nth(list, k)...), more || k < len(list)
		}
	}
	return all
}

type cornerer struct {
	*Swarm
	rand  *chance.Rand
	large recipe.Recipe
}

// corner returns the large recipe with more ways. A size that is a part of another is mostly not the whole of it.
func (c cornerer) corner(label string, ways ...draw.Way) Corner {
	corner := Corner{Label: label, Recipe: c.large}
	for _, v := range c.sizesOfACase() {
		if c.isPart(v) && !c.rand.OneIn(4) {
			mode := chance.Pick(c.rand, draw.Random, draw.Random, draw.Random, draw.High)
			corner.Ways = overriding(corner.Ways, inMode(v.Name, mode))
		}
	}
	corner.Ways = overriding(corner.Ways, ways...)
	return corner
}

// shaped gives each shape to the variables that can have it.
func (c cornerer) shaped(shapes ...draw.Shape) Corner {
	var names []string
	var ways []draw.Way
	for _, shape := range shapes {
		names = append(names, shape.String())
		for _, v := range c.variables {
			hasWay := slices.ContainsFunc(ways, func(w draw.Way) bool { return w.Of == v.Name })
			if slices.Contains(v.Shapes, shape) && !hasWay {
				ways = append(ways, draw.Way{Of: v.Name, Shape: shape})
			}
		}
	}
	if len(shapes) == 1 {
		ways = nil
	}
	corner := c.corner(strings.Join(names, "-"), ways...)
	if len(shapes) == 1 {
		corner.Shape = shapes[0]
	}
	if slices.Contains(c.shapes, draw.Square) && !c.rand.OneIn(3) {
		corner.Ways = append(corner.Ways, draw.Way{Of: draw.Sizes, Shape: draw.Square})
	}
	return corner
}

// layered has a deep graph with all the edges that it may have. With equal weights, its shortest routes are countless.
func (c cornerer) layered() (list []Corner) {
	if c.sparse() == nil || !slices.Contains(c.shapes, draw.Deep) {
		return nil
	}
	equal, random := c.shaped(draw.Deep), c.shaped(draw.Deep)
	equal.Label, equal.Values, random.Label = "layered-values-min", draw.Min, "layered"
	return []Corner{equal, random}
}

// extremes has all values at one end, and then one variable at a time at the other end from the rest.
func (c cornerer) extremes() (list []Corner) {
	all := func(mode draw.Mode) Corner {
		corner := c.corner("max-values-" + mode.String())
		corner.Values = mode
		return corner
	}
	// The ends of edges that a predicate builds come out alike in every mode.
	if !slices.ContainsFunc(c.variables, func(v draw.Variable) bool {
		return !v.IsNumber() || !v.IsSize && !slices.Contains(v.Shapes, draw.Path)
	}) {
		return nil
	}
	list = append(list, all(draw.Max), all(draw.Min), all(draw.Small))
	var values []draw.Variable
	for _, v := range c.variables {
		if !v.IsSize && v.IsNumber() && !v.Differs {
			values = append(values, v)
		}
	}
	const mostVariables = 3
	chance.Shuffle(c.rand, values, len(values))
	for _, v := range values[:min(len(values), mostVariables, 2*(len(values)-min(len(values), 1)))] {
		corner := all(chance.Pick(c.rand, draw.Max, draw.High))
		corner.Label = "max-but-" + v.Name + "-low"
		corner.Ways = append(corner.Ways, inMode(v.Name, chance.Pick(c.rand, draw.Min, draw.Small)))
		list = append(list, corner, c.corner("max-with-"+v.Name+"-high", inMode(v.Name, chance.Pick(c.rand, draw.Max, draw.High))))
	}
	return slices.Insert(list, min(len(list), 5), all(draw.High))
}

// sizes has the ways to share out a limit, and one size at its largest beside the others at their least.
func (c cornerer) sizes() (list []Corner) {
	for _, shape := range []draw.Shape{draw.Square, draw.Skewed, draw.ManySmall} {
		if corner := c.corner(shape.String()); slices.Contains(c.shapes, shape) {
			corner.Shape = shape
			list = append(list, corner)
		}
	}
	sizes := c.sizesOfACase()
	const mostSizes = 4
	for _, v := range sizes[:min(len(sizes), mostSizes, 2*(len(sizes)-min(len(sizes), 1)))] {
		only := Corner{Label: "only-" + v.Name + "-max", Recipe: c.large}
		only.Size, only.Push = draw.Min, recipe.Push{Variable: v.Name, Mode: draw.Max}
		if list = append(list, only); len(sizes) > 2 {
			list = append(list, c.corner("max-but-"+v.Name+"-low", inMode(v.Name, chance.Pick(c.rand, draw.Small, draw.Low))))
		}
	}
	return list
}

// repeatedNames has names that come again, in one list and from one list to the next. Random ones never do.
func (c cornerer) repeatedNames() (list []Corner) {
	for _, size := range []int{100, 10_000} {
		if ways := c.pooled(size); ways != nil {
			list = append(list, c.corner(fmt.Sprint("at-most-", size, "-names"), ways...))
		}
	}
	return list
}

// allDifferent has a list of consecutive numbers, in any order, and all other values at that same end.
func (c cornerer) allDifferent() (list []Corner) {
	const fewestRows, mostLists = 100, 2
	for _, own := range c.program.Vars {
		k := slices.IndexFunc(c.variables, func(v draw.Variable) bool { return v.Name == own.Name })
		if k < 0 || own.Dims != 1 || own.Type != program.Integer || len(list) == mostLists {
			continue
		}
		v, rows := c.variables[k], c.sizeIn(lengthOf(&program.Expr{Op: program.OpRef, Var: own}))
		if v.IsSize || v.Differs || c.isPointer(own) || rows == nil || rows.Range.Hi.Less(num.Int(fewestRows)) ||
			v.Range.Hi.Sub(v.Range.Lo).Add(num.Int(1)).Less(rows.Range.Hi) {
			continue
		}
		corner := c.corner(v.Name + "-all-different")
		corner.Values = [...]draw.Mode{draw.Max, draw.Min}[len(list)]
		list = append(list, corner.guessing("distinct("+v.Name+"_i)"))
	}
	return list
}

// isPointer reports whether a constraint looks up other rows by v. To make all of those differ is a long search.
func (s *Swarm) isPointer(v *program.Var) bool {
	isIt := func(e *program.Expr) bool { return e.Var == v }
	looksUp := func(e *program.Expr) bool {
		return e.Op == program.OpRef && slices.ContainsFunc(e.Args, func(sub *program.Expr) bool { return sub.Has(isIt) })
	}
	return slices.ContainsFunc(s.program.Atoms, func(a *program.Atom) bool { return a.Test.Has(looksUp) || a.Cond.Has(looksUp) })
}

// lopsided has each alternative, and each of a few letters or words, nearly alone.
func (c cornerer) lopsided() (list []Corner) {
	const times = 50
	for _, choice := range c.program.Choices {
		for _, alt := range choice.Alts[:min(len(choice.Alts), mostKinds)] {
			if label := "mostly-" + alt.Text; !slices.ContainsFunc(list, func(c Corner) bool { return c.Label == label }) {
				corner := c.corner(label)
				corner.Favours = []draw.Favour{{Alternative: alt.Text, Times: times}}
				list = append(list, corner)
			}
		}
	}
	for _, v := range c.variables {
		kinds := kindsOf(v)
		for k := range kinds {
			way := draw.Way{Of: v.Name, Characters: v.Letters != ""}
			for _, kind := range kinds {
				way.Among = append(way.Among, draw.Member{Value: kind})
			}
			way.Among[k].Weight = chance.Pick[int64](c.rand, 5, times)
			list = append(list, c.corner(v.Name+"-mostly-"+kinds[k], way))
		}
	}
	return list
}
