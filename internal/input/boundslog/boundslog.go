// Package boundslog writes down which bounds one input reaches, in the forms
// that judges' tools read from a validator.
//
// As in a hand-written validator, a comparison bounds the variable in it that
// is read last: `k <= n` is a bound on k if k follows n. A variable that this
// leaves open on one side takes the bound of the one that it was compared with.
package boundslog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

const (
	low = iota
	high
)

// Log gathers the events of one valid input. The zero value is empty.
type Log struct {
	entries []*entry // by Var.ID
}

// entry is about a number, or about the length of a string.
type entry struct {
	v      *program.Var
	latest num.Num
	sides  [2]side
}

type side struct {
	seen   num.Num // the furthest value
	stated bool
	limit  num.Num // the furthest bound
	hit    bool
	// beyond was compared with the variable, and is at least gap further out.
	beyond *entry
	gap    num.Num
}

// further returns the lower of a and b on the low side, and else the higher.
func further(side int, a, b num.Num) num.Num {
	if side == low {
		return num.Min(a, b)
	}
	return num.Max(a, b)
}

// Observe is for match.Options.
func (l *Log) Observe(e *match.Event) {
	switch n := e.Node.(type) {
	case *program.Read:
		if n.Literal == nil && n.Var.Name != "" {
			l.read(n.Var, e.Num)
		}
	case *program.Check:
		if e.Compared && n.Test.Op != program.OpNe {
			l.compare(n.Test, [2]num.Num{e.Left, e.Right})
		}
	}
}

func (l *Log) read(v *program.Var, value num.Num) {
	for len(l.entries) <= v.ID {
		l.entries = append(l.entries, nil)
	}
	e := l.entries[v.ID]
	if e == nil {
		e = &entry{v: v, sides: [2]side{{seen: value}, {seen: value}}}
		l.entries[v.ID] = e
	}
	e.latest = value
	for i := range e.sides {
		e.sides[i].seen = further(i, e.sides[i].seen, value)
	}
	if p := v.Pattern; p != nil && len(p.Classes) == 1 {
		for i, count := range [2]*program.Expr{p.Classes[0].Min, p.Classes[0].Max} {
			if count != nil && count.Op == program.OpNumber {
				e.bound(i, value, count.Num, false)
			}
		}
	}
}

// entryOf returns the entry that x stands for, if any.
func (l *Log) entryOf(x *program.Expr) *entry {
	if x.Op == program.OpLen {
		x = x.Args[0]
	}
	if x.Op != program.OpRef || x.Var.ID >= len(l.entries) {
		return nil
	}
	return l.entries[x.Var.ID]
}

func (l *Log) compare(test *program.Expr, values [2]num.Num) {
	strict := test.Op == program.OpLt
	if x := test.Args[0]; x.Builtin == builtin.Abs && test.Op != program.OpEq {
		if e := l.entryOf(x.Args[0]); e != nil && e.latest.Abs().Equal(values[0]) {
			e.bound(low, e.latest, values[1].Neg(), strict)
			e.bound(high, e.latest, values[1], strict)
		}
		return
	}
	for i, x := range test.Args {
		e, other := l.entryOf(x), l.entryOf(test.Args[1-i])
		facing := high - i // the left side is bounded from above
		switch {
		case e == nil || e == other:
		case other != nil && IsOutside(e.v, other.v):
			e.sides[facing].beyond = other
			if strict {
				e.sides[facing].gap = e.unit()
			}
		default:
			e.bound(facing, values[i], values[1-i], strict)
			if test.Op == program.OpEq {
				e.bound(high-facing, values[i], values[1-i], false)
			}
		}
	}
}

// IsOutside reports whether a has fewer values than b, or as many and is read first.
func IsOutside(a, b *program.Var) bool {
	return cmp.Or(cmp.Compare(a.Scope.Depth+a.Dims, b.Scope.Depth+b.Dims), cmp.Compare(a.Reads[0].ID, b.Reads[0].ID)) < 0
}

// unit is the distance between neighbouring values.
func (e *entry) unit() num.Num { return num.Pow10(-e.v.MaxPlaces) }

// bound notes that value was checked against limit, which it moves in to a value that can be written.
func (e *entry) bound(i int, value, limit num.Num, strict bool) {
	if strict || !limit.IsInt() {
		outward := e.unit()
		if i == low {
			outward = outward.Neg()
		}
		steps := limit.Quo(outward)
		if limit = steps.Floor().Mul(outward); strict && steps.IsInt() {
			limit = limit.Sub(outward)
		}
	}
	s := &e.sides[i]
	if !s.stated {
		s.limit = limit
	}
	s.stated, s.limit, s.hit = true, further(i, s.limit, limit), s.hit || value.Equal(limit)
}

// side returns one side with its bound, which it follows through at most hops other variables.
func (e *entry) side(i, hops int) side {
	s := e.sides[i]
	if !s.stated && s.beyond != nil && hops > 0 {
		outer := s.beyond.side(i, hops-1)
		if s.stated, s.limit = outer.stated, outer.limit.Sub(s.gap); i == low {
			s.limit = outer.limit.Add(s.gap)
		}
		s.hit = s.stated && s.seen.Equal(s.limit)
	}
	return s
}

// bounded yields the variables that have a bound, by name.
func (l *Log) bounded(yield func(*program.Var, [2]side) bool) {
	entries := slices.DeleteFunc(slices.Clone(l.entries), func(e *entry) bool { return e == nil })
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.v.Name, b.v.Name) })
	for _, e := range entries {
		sides := [2]side{e.side(low, len(l.entries)), e.side(high, len(l.entries))}
		if (sides[low].stated || sides[high].stated) && !yield(e.v, sides) {
			return
		}
	}
}

// Location is the one word by which BAPCtools tells variables apart.
func Location(at diag.Pos, name string) string {
	return strings.Join(strings.Fields(fmt.Sprintf("%v:%s", at, name)), "_")
}

// Constraints returns the lines of BAPCtools' constraints file:
// location, name, whether each bound was hit, the values seen, and the bounds.
// A side with no bound counts as hit, since nothing can be asked of it.
func (l *Log) Constraints() string {
	var out strings.Builder
	for v, sides := range l.bounded {
		var hit [2]int
		for i, s := range sides {
			if !s.stated {
				sides[i].limit = s.seen
			}
			if s.hit || !s.stated {
				hit[i] = 1
			}
		}
		fmt.Fprintln(&out, Location(v.Pos, v.Name), v.Name, hit[low], hit[high], sides[low].seen, sides[high].seen, sides[low].limit, sides[high].limit)
	}
	return out.String()
}
