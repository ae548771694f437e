// Package swarm makes recipes in which each variable is drawn its own way: from a
// narrow range, from a few values, or in a shape. Uniform draws all look alike,
// and what breaks a solution is mostly a coincidence that such a draw makes common.
package swarm

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Dictionary is values that may mean something to a solution.
type Dictionary struct {
	Numbers []num.Num
	Words   []string
}

// A Swarm knows the variables of one program. It is immutable.
type Swarm struct {
	grammar    *core.Grammar
	program    *program.Program
	variables  []draw.Variable
	shapes     []draw.Shape
	dictionary Dictionary
	// textOf numbers the different texts of the alternatives, by choice. Inlining makes many copies of each.
	textOf [][]int
	texts  int
}

// New returns the swarm of g.
func New(g *core.Grammar, d Dictionary) *Swarm {
	p := g.Program()
	s := &Swarm{grammar: g, program: p, variables: draw.Variables(p), shapes: draw.Shapes(p), dictionary: d, textOf: make([][]int, len(p.Choices))}
	var texts intern.Table
	for _, choice := range p.Choices {
		for _, alt := range choice.Alts {
			number, _ := texts.Intern([]byte(alt.Text))
			s.textOf[choice.ID], s.texts = append(s.textOf[choice.ID], number), max(s.texts, number+1)
		}
	}
	return s
}

func inMode(name string, mode draw.Mode) draw.Way { return draw.Way{Of: name, Mode: &mode} }

// Vary returns base with ways for some of its values and alternatives. It leaves the sizes alone.
func (s *Swarm) Vary(r *chance.Rand, base recipe.Recipe) recipe.Recipe {
	base.Ways = slices.Clone(base.Ways)
	var shared []draw.Member
	for i := range s.variables {
		v := &s.variables[i]
		switch {
		case v.IsSize && v.IsNumber() || r.OneIn(4):
		case shared != nil && v.IsNumber() && r.OneIn(2):
			// Values of different variables then meet too.
			base.Ways = append(base.Ways, draw.Way{Of: v.Name, Among: shared})
		default:
			way := s.wayOf(r, v)
			if base.Ways = append(base.Ways, way); v.IsNumber() && way.Among != nil {
				shared = way.Among
			}
		}
	}
	if r.OneIn(2) {
		base.Favours = s.favours(r)
	}
	if s.pooled(1) != nil && r.OneIn(3) {
		const doublings = 14
		base.Ways = append(base.Ways, s.pooled(2<<r.Intn(1+r.Intn(doublings)))...)
	}
	return base
}

// pooled returns the ways that draw all names from so many, of any length.
func (s *Swarm) pooled(size int) (ways []draw.Way) {
	for _, v := range s.variables {
		if v.IsName {
			ways = append(ways, draw.Way{Of: v.Name, Mode: new(draw.Random), Pool: size})
		}
	}
	return ways
}

// VarySizes returns base with its own mode for some of the sizes.
func (s *Swarm) VarySizes(r *chance.Rand, base recipe.Recipe, modes ...draw.Mode) recipe.Recipe {
	base.Ways = slices.Clone(base.Ways)
	for _, v := range s.variables {
		if v.IsSize && !v.Range.IsPoint() && r.OneIn(3) {
			base.Ways = append(base.Ways, inMode(v.Name, chance.Pick(r, modes...)))
		}
	}
	return base
}

// OfValues returns those of ways that leave the sizes alone.
func (s *Swarm) OfValues(ways []draw.Way) []draw.Way {
	return slices.DeleteFunc(slices.Clone(ways), func(w draw.Way) bool {
		isItsSize := func(v draw.Variable) bool { return v.Name == w.Of && v.IsSize }
		return !w.Characters && w.Pool == 0 && slices.ContainsFunc(s.variables, isItsSize)
	})
}

// Alter returns a recipe that differs from base in the way of one variable.
func (s *Swarm) Alter(r *chance.Rand, base recipe.Recipe) recipe.Recipe {
	if len(s.variables) == 0 || len(s.program.Choices) > 0 && r.OneIn(4) {
		base.Favours = s.favours(r)
		return base
	}
	v := &s.variables[r.Intn(len(s.variables))]
	base.Ways = slices.DeleteFunc(slices.Clone(base.Ways), func(w draw.Way) bool { return w.Of == v.Name })
	switch {
	case v.IsSize && (v.IsNumber() || r.OneIn(3)):
		mode := chance.Pick(r, draw.Max, draw.Max, draw.Random, draw.Random, draw.Log, draw.Low, draw.Min)
		base.Ways = append(base.Ways, inMode(v.Name, mode))
	default:
		base.Ways = append(base.Ways, s.wayOf(r, v))
	}
	return base
}

func (s *Swarm) favours(r *chance.Rand) (favours []draw.Favour) {
	favours, isTaken := slices.Grow(favours, min(len(s.program.Choices), s.texts)), make([]bool, s.texts)
	for _, choice := range s.program.Choices {
		k := r.Intn(len(choice.Alts))
		if taken := &isTaken[s.textOf[choice.ID][k]]; !*taken {
			*taken, favours = true, append(favours, draw.Favour{Alternative: choice.Alts[k].Text, Times: chance.Pick[int64](r, 3, 3, 10, 100)})
		}
	}
	return favours
}

func (s *Swarm) wayOf(r *chance.Rand, v *draw.Variable) draw.Way {
	way := draw.Way{Of: v.Name, Characters: v.Letters != ""}
	if len(v.Shapes) > 0 && r.OneIn(3) {
		if way.Shape = chance.Pick(r, v.Shapes...); r.OneIn(2) {
			return way
		}
	}
	switch {
	case v.Words != nil:
		way.Among = someOf(r, v.Words)
	case v.Letters != "":
		way.Among = someOf(r, strings.Split(s.lettersOf(r, v), ""))
	case r.OneIn(3):
		way.Mode = new(chance.Pick(r, draw.Random, draw.Log, draw.Small, draw.Edge, draw.Low, draw.High, draw.Max, draw.Min))
	case r.OneIn(3) && v.IsMany:
		way.Among = make([]draw.Member, 2+r.Intn(3))
		for k := range way.Among {
			way.Among[k] = draw.Member{Value: s.notable(r, v).String(), Weight: chance.Pick[int64](r, 0, 0, 0, 3, 10)}
		}
	default:
		x := s.window(r, v)
		way.Among = []draw.Member{{Value: x.Lo.String() + ".." + x.Hi.String()}}
	}
	return way
}

// lettersOf returns the whole alphabet of v, or at times that of a word which it can spell.
func (s *Swarm) lettersOf(r *chance.Rand, v *draw.Variable) string {
	if len(s.dictionary.Words) > 0 && r.OneIn(2) {
		letters := []byte(chance.Pick(r, s.dictionary.Words...))
		letters = slices.DeleteFunc(letters, func(letter byte) bool { return strings.IndexByte(v.Letters, letter) < 0 })
		if slices.Sort(letters); len(letters) > 1 {
			return string(slices.Compact(letters))
		}
	}
	return v.Letters
}

// someOf picks a few of values, or all, and often gives one of them most of the weight.
func someOf(r *chance.Rand, values []string) (members []draw.Member) {
	const most = 8
	values = slices.Clone(values)
	// Neighbours in the alphabet matter more than any two letters do.
	if !r.OneIn(3) {
		chance.Shuffle(r, values, len(values))
	}
	for _, value := range values[:min(len(values), chance.Pick(r, 1, 2, 2, 2, 3, 3, 4, 5, most))] {
		members = append(members, draw.Member{Value: value})
	}
	if len(members) > 1 && (r.OneIn(2) || len(values) <= 2) {
		members[r.Intn(len(members))].Weight = chance.Pick[int64](r, 2, 4, 10, 90)
	}
	return members
}

// notable returns a value of v that a solution may treat apart.
func (s *Swarm) notable(r *chance.Rand, v *draw.Variable) num.Num {
	candidates := append(make([]num.Num, 0, 7), v.Range.Lo, v.Range.Hi, num.Int(0), num.Int(1), num.Int(r.Between(-2, 6)), s.anywhere(r, v))
	if len(s.dictionary.Numbers) > 0 {
		candidates = append(candidates, chance.Pick(r, s.dictionary.Numbers...).Add(num.Int(r.Between(-1, 1))))
	}
	if n := chance.Pick(r, candidates...); v.Range.Has(n) {
		return n
	}
	return s.anywhere(r, v)
}

// anywhere returns an integer near the range of v, half of the time of a random magnitude.
func (s *Swarm) anywhere(r *chance.Rand, v *draw.Variable) num.Num {
	lo, hi := v.Range.Lo.Floor(), v.Range.Hi.Floor()
	if r.OneIn(2) {
		hi = num.Min(hi, num.Max(lo, num.Num{}).Add(magnitude(r, hi.Sub(lo))))
		lo = num.Min(num.Max(lo, hi.Abs().Neg()), hi)
	}
	return lo.Add(r.UpTo(hi.Sub(lo)))
}

// magnitude returns a power of two up to about most.
func magnitude(r *chance.Rand, most num.Num) num.Num {
	power, _ := num.Int(2).Pow(num.Int(int64(r.Intn(most.BitLen() + 1))))
	return power
}

// window returns a part of the range of v: around 0, at an end, or anywhere.
func (s *Swarm) window(r *chance.Rand, v *draw.Variable) bounds.Interval {
	width := num.Int(chance.Pick[int64](r, 1, 2, 2, 3, 4, 6, 10, 20, 100))
	if r.OneIn(3) {
		width = magnitude(r, v.Range.Hi.Sub(v.Range.Lo).Floor())
	}
	var from num.Num
	switch r.Intn(6) {
	case 0, 1, 2:
		from = width.Quo(num.Int(2)).Ceil().Neg()
		width = from.Neg().Mul(num.Int(2))
	case 3:
		from = v.Range.Hi.Ceil().Sub(width)
	default:
		from = s.notable(r, v).Floor().Sub(r.UpTo(width))
	}
	from = num.Max(v.Range.Lo.Floor(), num.Min(from, v.Range.Hi.Ceil().Sub(width)))
	return bounds.Interval{Lo: from, Hi: from.Add(width)}
}
