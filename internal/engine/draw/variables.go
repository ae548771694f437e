package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Variable is what there is to know for choosing its Way. Those of one name are one.
type Variable struct {
	Name string
	// Range is that of a number, or of the length of a string.
	Range bounds.Interval
	// Places are those of a decimal.
	Places int
	// Words are its values, if those are listed texts. Letters are the characters of any other string.
	Words   []string
	Letters string
	Shapes  []Shape

	IsSize bool
	// IsMany means that an input may hold several of it.
	IsMany bool
	// IsName marks a short string of which there are many, and that is no row of a grid. One that comes again may matter.
	IsName bool
	// Differs means that a predicate has a say in its values, so that they are hard to steer.
	Differs bool
	// CountsCases marks the number of test cases.
	CountsCases bool
}

// IsNumber reports whether Range is that of its values.
func (v *Variable) IsNumber() bool { return v.Words == nil && v.Letters == "" }

// Variables lists those of p that can have more than one value, in the order of the layout.
func Variables(p *program.Program) []Variable {
	pl := plansOf(p, Version).plain()
	var list []Variable
	for _, s := range pl.system.Sites {
		x := pl.system.Static(s.Q)
		if s.Read == nil || s.Read.Literal != nil || s.Kind == bounds.Character || !x.IsFinite() || x.IsEmpty() {
			continue
		}
		facts := &pl.sites[s.ID]
		v := Variable{
			Name: NameOf(s.Var), Range: x.Mul(bounds.Point(one.Quo(s.Scale))), Places: s.Var.MaxPlaces,
			Shapes: pl.shapesOf(s), IsSize: s.IsSize, IsMany: s.Region.Pass() != pl.system.Root,
			Differs: facts.crowded, CountsCases: facts.countsCases,
		}
		switch s.Kind {
		case bounds.Symbol:
			v.Words = bounds.WordsOf(s.Var)
		case bounds.Length:
			const longestName = 100
			v.Letters = lettersOf(s.Var)
			v.IsName = v.IsMany && v.Name == s.Var.Name && one.Less(x.Hi) && x.Hi.Clamp64() <= longestName &&
				!s.Var.FixedLength().Has(func(e *program.Expr) bool { return e.Var != nil })
		}
		if s.Chars != nil {
			v.Shapes = pl.shapesOf(s.Chars.Body.Sites[0])
		}
		if !x.IsPoint() || s.Kind == bounds.Length {
			list = append(list, v)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(v Variable) bool {
		defer func() { seen[v.Name] = true }()
		return seen[v.Name]
	})
}

// Family groups the shapes that concern one part of an input, so that a test can have one of each.
type Family uint8

// The families.
const (
	OfSizes Family = iota
	OfGraph
	OfRanges
	OfValues
)

// Family returns that of s.
func (s Shape) Family() Family {
	switch {
	case s.ofGraph():
		return OfGraph
	case s.ofRanges():
		return OfRanges
	case s.ofArray(), s.ofValues():
		return OfValues
	}
	return OfSizes
}
