package draw

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// waysOfAim returns what the `draw` lines of p ask for. A mode or a shape that o gives for all takes their place.
func waysOfAim(pl *plan, o *Options) ([]Way, error) {
	var list []Way
	for _, d := range pl.program.Drawings {
		way := Way{Of: d.Of, Characters: d.Characters, whole: !d.Characters}
		for _, m := range d.Members {
			way.Among = append(way.Among, Member(m))
		}
		way.Among = append(way.Among, pl.literalsInRanges(way)...)
		var mode Mode
		switch {
		case d.How == "":
		case mode.UnmarshalText([]byte(d.How)) == nil && (mode != Mixed || !pl.hasVariable(d.Of)):
			way.Mode = &mode
		case way.Shape.UnmarshalText([]byte(d.How)) != nil:
			return nil, unknownWay(d)
		}
		if err := pl.checkWay(d, way); err != nil {
			return nil, err
		}
		given := way.Mode != nil && (d.Of == Sizes && o.Size != Random || d.Of == Values && o.Values != Random)
		if pl.hasVariable(d.Of) || !given && (way.Shape == NoShape || o.Shape == NoShape) {
			list = append(list, way)
		}
	}
	return list, nil
}

// literalsInRanges lists each number that an alternative binds, as in t=2, and that only a range of the way has.
func (pl *plan) literalsInRanges(way Way) (members []Member) {
	for _, s := range pl.system.Sites {
		if s.Kind != bounds.Number || s.Read == nil || s.Read.Literal == nil || s.Var.Name != way.Of {
			continue
		}
		literal := s.Read.Literal
		for _, m := range way.Among {
			spans := spansOf(pl.system, s, []Member{m})
			if spans != nil && spans[0].Has(literal.Num.Mul(s.Scale)) && m.Value != literal.Text {
				members = append(members, Member{literal.Text, m.Weight})
			}
		}
	}
	return members
}

func (pl *plan) hasVariable(name string) bool {
	return slices.ContainsFunc(pl.program.Vars, func(v *program.Var) bool { return v.Name == name })
}

func unknownWay(d program.Drawing) error {
	if d.How == Mixed.String() {
		return &Error{Reason: ErrBadWay, Pos: d.Pos, Message: "only sizes and values can be mixed", Hint: "write draw values as mixed"}
	}
	names := slices.Concat(modeNames, ShapeNames())
	hint := "choose from " + strings.Join(names, ", ")
	if nearest := diag.Nearest(d.How, names); nearest != "" {
		hint = "did you mean " + nearest + "?"
	}
	return &Error{Reason: ErrBadWay, Pos: d.Pos, Message: d.How + " is no mode and no shape", Hint: hint}
}

// checkWay refuses a way that could have no effect.
func (pl *plan) checkWay(d program.Drawing, way Way) error {
	fitting, listable := slices.Clone(pl.shapes()), way.Among == nil
	isDrawn := !pl.hasVariable(d.Of)
	if pl.hasVariable(d.Of) {
		fitting = slices.DeleteFunc(fitting, func(s Shape) bool { return s.Family() != OfSizes })
	}
	for _, s := range pl.system.Sites {
		if s.Var == nil || s.Var.Name != d.Of || s.Read == nil && s.Kind != bounds.Character {
			continue
		}
		fitting = append(fitting, pl.shapesFor(s, true)...)
		isDrawn = isDrawn || s.Read != nil && s.Read.Literal == nil
		listable = listable || pl.canBeAmong(s, way)
	}
	switch {
	case !isDrawn && way.Among == nil:
		return &Error{
			Reason: ErrBadWay, Pos: d.Pos, Message: d.Of + " is fixed by the alternative that is taken",
			Hint: "list its values with weights, as in {1 @9, 2}",
		}
	case !listable:
		return &Error{Reason: ErrBadWay, Pos: d.Pos, Message: d.Of + " can be none of these values", Hint: "a draw yields to the constraints"}
	case way.Shape == NoShape || slices.Contains(fitting, way.Shape):
		return nil
	}
	hint := "give it a mode or a set"
	slices.Sort(fitting)
	for k, s := range slices.Compact(fitting) {
		hint += [...]string{", or one of the shapes ", ", "}[min(k, 1)] + s.String()
	}
	return &Error{Reason: ErrBadWay, Pos: d.Pos, Message: "the shape " + d.How + " does not apply to " + d.Of, Hint: hint}
}

// canBeAmong reports whether look-ahead leaves s any of the values that a way lists.
func (pl *plan) canBeAmong(s *bounds.Site, way Way) bool {
	x := pl.system.Static(s.Q)
	switch {
	case s.Kind == bounds.Character:
		return false // its string answers
	case s.Read.Literal != nil:
		return slices.ContainsFunc(way.Among, func(m Member) bool { return m.Value == s.Read.Literal.Text })
	case s.Kind == bounds.Length:
		return slices.ContainsFunc(way.Among, func(m Member) bool {
			classes := s.Var.Pattern.Classes
			isForeign := func(letter rune) bool {
				return classes != nil && !slices.ContainsFunc(classes, func(c *program.Class) bool { return strings.ContainsRune(c.Chars, letter) })
			}
			return !strings.ContainsFunc(m.Value, isForeign) && (way.Characters || x.Has(num.Int(int64(len(m.Value)))))
		})
	}
	return slices.ContainsFunc(spansOf(pl.system, s, way.Among), func(w weightedSpan) bool { return !w.Meet(x).IsEmpty() })
}

// unmark makes an input of what a program for the sampler has printed, and reports whether that is valid.
func (r *run) unmark() bool {
	plain := r.options.Plain
	if plain == nil || plain == r.program || !r.program.IsMarked() {
		return true
	}
	input := program.Unmark(r.out.bytes())
	r.out.replace(input)
	switch err := match.Run(r.ctx, plain, bytes.NewReader(input), match.Options{}); {
	case err == nil && int64(len(input)) > r.options.MaxBytes:
		r.stop = errOverflow
	case err == nil:
		return true
	default:
		r.reject(bounds.Source{Pos: r.program.Reads[0].Pos, Text: "the layout, which has no line for the hidden values"})
	}
	return false
}
