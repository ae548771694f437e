package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Shapes returns the shapes that p has a place for.
func Shapes(p *program.Program) []Shape { return plansOf(p, Version).plain().shapes() }

func (pl *plan) shapes() []Shape {
	var shapes []Shape
	repeating := []Shape{Equal, Few, Periodic}
	for _, l := range pl.loops {
		if l.cases {
			shapes = append(shapes, OneBig, ManySmall)
		}
		var edges []*bounds.Site
		for _, t := range l.structures {
			if t.Aggregate.IsGraph() && canBuild(t) {
				shapes, edges = append(shapes, Path, Star, Caterpillar, Binary), append(edges, fedSites(t)...)
			}
		}
		for _, s := range l.Body.Sites {
			if !l.takesShape(s) || slices.Contains(edges, s) || pl.system.Static(s.Q).IsPoint() || !one.Less(pl.system.Static(l.Count).Hi) {
				continue
			}
			repeats := !pl.sites[s.ID].crowded
			switch chain := l.Chain; {
			case chain == nil || !slices.Contains(chain.Sites, s):
				shapes = append(shapes, Sorted, Reversed)
				if repeats {
					shapes = append(shapes, repeating...)
				}
			default:
				shapes = append(shapes, map[bool]Shape{false: Sorted, true: Reversed}[chain.Down])
				box := pl.system.NewBox()
				if repeats && !slices.ContainsFunc(chain.Gaps, func(t *bounds.Term) bool { return t.HasElements() || box.Holds(t) }) {
					shapes = append(shapes, Equal, Few)
				}
			}
		}
	}
	for _, s := range pl.system.Sites {
		if s.Kind == bounds.Length && s.Chars == nil && len(s.Traits) == 0 && s.Read.Literal == nil && one.Less(pl.system.Static(s.Q).Hi) &&
			slices.ContainsFunc(s.Var.Pattern.Classes, func(c *program.Class) bool { return len(c.Chars) > 1 }) {
			shapes = append(append(shapes, Sorted, Reversed), repeating...)
		}
	}
	slices.Sort(shapes)
	return slices.Compact(shapes)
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

func (s Shape) repeats() bool { return s == Equal || s == Few || s == Periodic }

// fillShaped draws ranks for s, repeating a few if the shape says so.
func (r *run) fillShaped(ranks []int64, d *domain, s *bounds.Site) {
	shape, mode := r.options.Shape, r.mode(s)
	if s.Kind == bounds.Length {
		mode = r.values
	}
	if !shape.repeats() {
		r.fillRanks(ranks, d, mode.proposer(false))
		return
	}
	i := slices.IndexFunc(r.palettes, func(p palette) bool { return p.site == s && p.last.Equal(d.last) })
	if i < 0 {
		colours := 1
		if shape != Equal {
			colours = 2 + r.Intn(2)
		}
		i, r.palettes = len(r.palettes), append(r.palettes, palette{s, d.last, r.deck(d, colours, mode)})
		r.palettes[i].ranks = r.palettes[i].ranks[:min(colours, len(r.palettes[i].ranks))]
	}
	colours := r.palettes[i].ranks
	for k := range ranks {
		if ranks[k] = colours[k%len(colours)]; shape == Few {
			ranks[k] = colours[r.Intn(len(colours))]
		}
	}
}

// arrange sorts ranks if the shape says so.
func (r *run) arrange(ranks []int64) {
	if shape := r.options.Shape; shape == Sorted || shape == Reversed {
		if sortRanks(ranks); shape == Reversed {
			slices.Reverse(ranks)
		}
	}
}
