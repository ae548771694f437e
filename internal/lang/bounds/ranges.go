package bounds

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Range is what a printed number, or the length of a string, can be.
type Range struct {
	Site *Site
	Interval
}

// Name is the variable, or its length in bars.
func (r Range) Name() string {
	name := r.Site.Var.Name
	if name == "" {
		name = r.Site.Var.Pattern.Text
	}
	switch dims := r.Site.Var.Dims; {
	case dims == 1:
		name += "_i"
	case dims > 1:
		name += "_{" + "i,j,k,l,m,n,o,p"[:2*min(dims, 8)-1] + "}"
	}
	if r.Site.Kind == Length {
		return "|" + name + "|"
	}
	return name
}

func (r Range) String() string {
	switch {
	case r.IsPoint():
		return fmt.Sprintf("%s = %v", r.Name(), r.Lo)
	case r.IsFinite():
		return fmt.Sprintf("%v <= %s <= %v", r.Lo, r.Name(), r.Hi)
	case !r.Lo.IsInf():
		return fmt.Sprintf("%s >= %v", r.Name(), r.Lo)
	case !r.Hi.IsInf():
		return fmt.Sprintf("%s <= %v", r.Name(), r.Hi)
	}
	return r.Name() + " has no bounds"
}

// Ranges returns, for each printed number and string of p, the narrowest range
// that look-ahead can prove, in the order of the layout. No valid input lies
// outside one, but an end may still be out of reach.
func Ranges(p *program.Program) []Range {
	s := Of(p)
	if s.Conflict != nil {
		return nil
	}
	var ranges []Range
	box := s.NewBox()
	box.Element = func(*Element) (num.Num, bool) { return num.Num{}, false }
	for _, site := range s.Sites {
		if site.Read == nil || site.Kind == Symbol {
			continue
		}
		mark := box.Mark()
		if site.Region == s.Root && site.Linked && box.ranges[site.Q].IsFinite() && box.Shave(s.Root, site.Q) {
			mark = box.Mark()
		}
		box.Undo(mark)
	}
	for _, site := range s.Sites {
		if site.Read == nil || site.Kind == Symbol {
			continue
		}
		x := box.ranges[site.Q].Mul(Point(one.Quo(site.Scale)))
		if i := slices.IndexFunc(ranges, func(r Range) bool { return r.Site.Var == site.Var }); i >= 0 {
			ranges[i].Interval = ranges[i].Hull(x)
		} else {
			ranges = append(ranges, Range{site, x})
		}
	}
	return ranges
}
