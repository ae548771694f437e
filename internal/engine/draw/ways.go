package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A Way says how one variable is drawn, in place of what the options say of all. It yields to the constraints.
type Way struct {
	// Of is a name as NameOf gives it, or Sizes or Values.
	Of string `json:"of"`
	// Characters means those of a string, and not its length.
	Characters bool     `json:"characters,omitzero"`
	Mode       *Mode    `json:"mode,omitzero"`
	Shape      Shape    `json:"shape,omitzero"`
	Among      []Member `json:"among,omitempty"`
	// Pool is how many different strings there are to be at most. All the variables that have one share theirs.
	Pool int `json:"pool,omitzero"`
	// whole means that Among lists the strings themselves, and not their lengths.
	whole bool
}

// These stand for every size and every other value, unless a variable has that name.
const (
	Sizes  = "sizes"
	Values = "values"
)

// A Member is a number, a range of them such as "3..7", or a text. With no Weight it has 1.
type Member struct {
	Value  string `json:"value"`
	Weight int64  `json:"weight,omitzero"`
}

// A Favour multiplies the weight of the alternatives that have a text.
type Favour struct {
	Alternative string `json:"alternative"`
	Times       int64  `json:"times"`
}

// NameOf returns what a Way calls v: its name, or the pattern of a nameless string.
func NameOf(v *program.Var) string {
	if v.Name == "" {
		return v.Pattern.Text
	}
	return v.Name
}

func (w Way) String() string {
	var parts []string
	if w.Mode != nil {
		parts = append(parts, w.Mode.String())
	}
	if w.Shape != NoShape {
		parts = append(parts, w.Shape.String())
	}
	if w.Pool > 0 {
		parts = append(parts, fmt.Sprint("one of ", w.Pool, " strings"))
	}
	var members []string
	for _, m := range w.Among {
		if members = append(members, m.Value); m.Weight > 1 {
			members[len(members)-1] += fmt.Sprint(" @", m.Weight)
		}
	}
	if members != nil {
		parts = append(parts, "{"+strings.Join(members, ", ")+"}")
	}
	if w.Characters {
		return "the characters of " + w.Of + " as " + strings.Join(parts, " and ")
	}
	return w.Of + " as " + strings.Join(parts, " and ")
}

// way is what all the Ways and the shape ask of the values, or the characters, of one variable.
type way struct {
	mode    Mode
	hasMode bool
	shape   Shape
	among   []Member
	texts   []Member // in place of among, for whole strings
	pool    int
	// spans is among as the values of a site.
	spans []weightedSpan
}

// ways are the Ways of some options, for one program. The zero value asks nothing.
type ways struct {
	byVar []struct{ values, characters way }
	// weights stand in for those of the plan's alternatives, in the choices that isWeighed marks.
	weights   []uint64
	isWeighed []bool
	square    bool
	// shaped means that some list is to have a shape.
	shaped bool
	// isListing means that some site has spans.
	isListing bool
}

var noWay way

// proposesTexts reports whether w is about whole strings, which only the search draws so.
func (w *way) proposesTexts() bool { return w.texts != nil || w.pool > 0 }

// of returns the way of s, which for a Length is that of the length.
func (w *ways) of(s *bounds.Site) *way {
	switch {
	case w.byVar == nil || s.Var == nil:
		return &noWay
	case s.Kind == bounds.Character:
		return &w.byVar[s.Var.ID].characters
	}
	return &w.byVar[s.Var.ID].values
}

// ofLetters returns the way of the characters of the string that s is a site of.
func (w *ways) ofLetters(s *bounds.Site) *way {
	if w.byVar == nil {
		return &noWay
	}
	return &w.byVar[s.Var.ID].characters
}

// resolveWays also moves into o what its Ways say of all sizes or all values.
func resolveWays(pl *plan, o *Options) (ways, error) {
	w := ways{square: o.Shape == Square, shaped: o.Shape.ofArray()}
	if len(o.Ways) == 0 && o.Favours == nil && !o.Shape.ofValues() && !o.Shape.ofRanges() {
		return w, nil
	}
	p := pl.program
	w.byVar = make([]struct{ values, characters way }, len(p.Vars))
	for _, asked := range o.Ways {
		if err := w.add(p, o, asked); err != nil {
			return w, err
		}
	}
	w.shapeRanges(pl.system, o.Shape)
	for _, s := range pl.system.Sites {
		if s.Read == nil && s.Kind != bounds.Character {
			continue
		}
		own := w.of(s)
		shape := cmp.Or(own.shape, o.Shape)
		if shape.ofValues() && s.Kind == bounds.Number && (own.shape != NoShape || !s.IsSize && own.among == nil) {
			own.spans = pl.notableSpans(shape, s)
		} else if own.spans == nil {
			own.spans = spansOf(pl.system, s, own.among)
		}
		w.shaped, w.isListing = w.shaped || own.shape.ofArray(), w.isListing || own.spans != nil
	}
	w.shaped = w.shaped || o.Shape.ofArray()
	w.weigh(pl, o.Favours)
	return w, nil
}

func (w *ways) add(p *program.Program, o *Options, asked Way) error {
	found := false
	for _, v := range p.Vars {
		if v.Let != nil || NameOf(v) != asked.Of {
			continue
		}
		found = true
		own, isString := &w.byVar[v.ID], v.Type == program.String && !bounds.IsSymbol(v)
		target := &own.values
		if asked.Characters && isString {
			target = &own.characters
		}
		if asked.Mode != nil {
			target.mode, target.hasMode = *asked.Mode, true
		}
		if asked.Among != nil && asked.whole && isString {
			target.texts = asked.Among
		} else if asked.Among != nil {
			target.among = asked.Among
		}
		if isString {
			own.values.pool = max(own.values.pool, asked.Pool)
			target = &own.characters // a length has no shape
		}
		target.shape = cmp.Or(asked.Shape, target.shape)
		w.square = w.square || asked.Shape == Square
	}
	switch {
	case found:
	case asked.Of != Sizes && asked.Of != Values || asked.Among != nil:
		return fmt.Errorf("cannot draw %v: there is no such variable", asked)
	case asked.Mode != nil && asked.Of == Sizes:
		o.Size = *asked.Mode
	case asked.Mode != nil:
		o.Values = *asked.Mode
	}
	if !found && asked.Shape == Square {
		w.square = true
	} else if !found {
		o.Shape = cmp.Or(asked.Shape, o.Shape)
	}
	return nil
}

// shapeRanges turns the shape of a range into ways for its two ends.
func (w *ways) shapeRanges(system *bounds.System, shape Shape) {
	for _, pair := range system.Pairs {
		low, high := w.of(pair.Low), w.of(pair.High)
		var modes [2]Mode
		switch cmp.Or(low.shape, high.shape, shape) {
		case ShortRanges:
			if modes = [2]Mode{Random, Low}; pair.High.At < pair.Low.At {
				modes = [2]Mode{High, Random}
			}
		case LongRanges:
			modes = [2]Mode{Low, High}
		case NestedRanges:
			modes, low.shape, high.shape = [2]Mode{lowerHalf, upperHalf}, Sorted, Reversed
		default:
			continue
		}
		low.mode, low.hasMode, high.mode, high.hasMode = modes[0], true, modes[1], true
	}
}

// spansOf leaves out the members that s can never be.
func spansOf(system *bounds.System, s *bounds.Site, among []Member) (spans []weightedSpan) {
	for _, m := range among {
		var x bounds.Interval
		if s.Kind == bounds.Symbol || s.Kind == bounds.Character {
			rank, known := system.Symbol(m.Value)
			if x = bounds.Point(num.Int(int64(rank))); !known {
				continue
			}
		} else {
			from, to, _ := strings.Cut(m.Value, "..")
			lo, err := num.Parse(from)
			hi := lo
			if err == nil && to != "" {
				hi, err = num.Parse(to)
			}
			if err != nil {
				continue
			}
			x = bounds.Interval{Lo: lo.Mul(s.Scale).Ceil(), Hi: hi.Mul(s.Scale).Floor()}
		}
		if spans == nil {
			spans = make([]weightedSpan, 0, len(among))
		}
		spans = append(spans, newSpan(x, m.weight()))
	}
	return spans
}

// shapeOf returns the shape that s is to have, which for a string is that of its characters.
func (r *run) shapeOf(s *bounds.Site) Shape {
	if s.Kind == bounds.Length {
		return cmp.Or(r.ways.ofLetters(s).shape, r.options.Shape)
	}
	return cmp.Or(r.ways.of(s).shape, r.options.Shape)
}

// makeSquare keeps the sizes of a region that limit each other, as under h*w <= 10^4, about equal.
func (r *run) makeSquare(region *bounds.Region) {
	sizes := r.rivalSizes(region)
	if len(sizes) < 2 {
		return
	}
	var fits, tooLarge num.Num
	for _, s := range sizes {
		tooLarge = num.Max(tooLarge, r.box.Range(s.Q).Hi.Add(one))
	}
	reach := func(side num.Num) bool {
		return !slices.ContainsFunc(sizes, func(s *bounds.Site) bool {
			return !r.box.Try(region, s.Q, bounds.AtLeast(num.Min(side, r.system.Static(s.Q).Hi)))
		})
	}
	for fits.Add(one).Less(tooLarge) {
		side, mark := fits.Add(tooLarge).Quo(two).Floor(), r.box.Mark()
		if reach(side) {
			fits = side
		} else {
			tooLarge = side
		}
		r.box.Undo(mark)
	}
	reach(fits)
}

func (pl *plan) rivalSizes(region *bounds.Region) []*bounds.Site {
	return slices.DeleteFunc(slices.Clone(region.Sites), func(s *bounds.Site) bool {
		x := pl.system.Static(s.Q)
		return !s.IsSize || !s.Linked || s.Read == nil || s.Kind != bounds.Number || !x.IsFinite() || x.IsPoint()
	})
}
