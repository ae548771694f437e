package rules

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
)

// A side is one side of a comparison, as far as being bounded goes.
type side struct {
	variables []*variable
	absolute  bool
	partial   bool // only some elements of an array
	several   bool // a sum, say, which can be large though a term is not
}

// An ordering says that low is at most high.
type ordering struct{ low, high side }

func (d *draft) order(left side, op string, right side) {
	if op != "!=" && direction(op) >= 0 {
		d.orderings = append(d.orderings, ordering{left, right})
	}
	if op != "!=" && direction(op) <= 0 {
		d.orderings = append(d.orderings, ordering{right, left})
	}
}

// bounded returns the variables that have a lower and an upper bound. For a
// text, the bounds are on its length.
func (d *draft) bounded() (below, above map[*variable]bool) {
	below, above = map[*variable]bool{}, map[*variable]bool{}
	for _, v := range d.variables {
		below[v] = v.kind == text
		above[v] = v.kind == text && (v.length != nil || v.choices != nil)
		if d.menu != nil && v == d.menu.tag {
			below[v], above[v] = true, true
		}
	}
	for changed := true; changed; {
		changed = false
		spread := func(from, to []*variable, known, into map[*variable]bool) {
			if slices.ContainsFunc(from, func(v *variable) bool { return !known[v] }) {
				return
			}
			for _, v := range to {
				changed = changed || !into[v]
				into[v] = true
			}
		}
		for _, o := range d.orderings {
			if !o.low.partial {
				spread(o.high.variables, o.low.variables, above, above)
			}
			if !o.high.several && !o.high.partial {
				spread(o.low.variables, o.high.variables, below, below)
			}
			if o.low.absolute {
				spread(o.high.variables, o.low.variables, above, below)
			}
		}
	}
	return below, above
}

// missing says which bounds the statement does not give.
func (d *draft) missing() []string {
	var problems []*draw.Error
	if d.grammar != nil {
		if problems = draw.Problems(d.grammar.Program()); problems == nil {
			return nil // the sampler can derive more than bounded does
		}
	}
	below, above := d.bounded()
	var missing []string
	for _, v := range d.variables {
		switch name := v.element(); {
		case v.kind == text && !above[v]:
			missing = append(missing, name+" has no greatest length")
		case !below[v] && !above[v]:
			missing = append(missing, name+" has no bounds")
		case !below[v]:
			missing = append(missing, name+" has no lower bound")
		case !above[v]:
			missing = append(missing, name+" has no upper bound")
		}
	}
	if missing == nil { // what bounded them was dropped, or holds only in part
		for _, problem := range problems {
			fault, _, _ := strings.Cut(problem.Message, ", so it")
			missing = append(missing, fault)
		}
	}
	return missing
}

// hasLeast reports whether a constant bounds v itself from below.
func (d *draft) hasLeast(v *variable) bool {
	return slices.ContainsFunc(d.orderings, func(o ordering) bool {
		return o.low.variables == nil && slices.Equal(o.high.variables, []*variable{v})
	})
}
