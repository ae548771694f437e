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
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

const (
	low = iota
	high
)

// Log is the bounds that one valid input reaches.
type Log struct {
	entries []*entry // by Var.ID
}

// entry is about a number, or about the length of a string.
type entry struct {
	v     *program.Var
	sides [2]side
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

// New returns the log of the input that s sums up.
func New(p *program.Program, s *reach.Summary) *Log {
	l := &Log{entries: make([]*entry, len(p.Vars))}
	for _, read := range p.Reads {
		if values, seen := s.Of(read, reach.Value); seen && read.Literal == nil && read.Var.Name != "" {
			l.read(read.Var, values)
		}
	}
	p.Walk(func(n program.Node) {
		if _, held := s.Of(n, reach.Slack); held {
			l.compare(n.(*program.Check), s)
		}
	})
	return l
}

func (l *Log) read(v *program.Var, values reach.Extent) {
	ends := [2]num.Num{values.Least, values.Greatest}
	e := l.entries[v.ID]
	if e == nil {
		e = &entry{v: v, sides: [2]side{{seen: ends[low]}, {seen: ends[high]}}}
		l.entries[v.ID] = e
	}
	for i := range e.sides {
		e.sides[i].seen = further(i, e.sides[i].seen, ends[i])
	}
	if p := v.Pattern; p != nil && len(p.Classes) == 1 {
		for i, count := range [2]*program.Expr{p.Classes[0].Min, p.Classes[0].Max} {
			if count != nil && count.Op == program.OpNumber {
				e.bound(i, count.Num, ends[i].Sub(count.Num).Abs(), false)
			}
		}
	}
}

// entryOf returns the entry that x stands for, if any.
func (l *Log) entryOf(x *program.Expr) *entry {
	if x.Op == program.OpLen {
		x = x.Args[0]
	}
	if x.Op != program.OpRef {
		return nil
	}
	return l.entries[x.Var.ID]
}

func (l *Log) compare(check *program.Check, s *reach.Summary) {
	test, strict := check.Test, check.Test.Op == program.OpLt
	left, _ := s.Of(check, reach.Left)
	right, _ := s.Of(check, reach.Right)
	if x := test.Args[0]; x.Builtin == builtin.Abs && test.Op != program.OpEq {
		if e := l.entryOf(x.Args[0]); e != nil && reach.IsLatest(x.Args[0]) {
			e.bound(low, right.Greatest.Neg(), leastSlack(s, check, reach.SlackBelowZero), strict)
			e.bound(high, right.Greatest, leastSlack(s, check, reach.SlackAboveZero), strict)
		}
		return
	}
	slack := leastSlack(s, check, reach.Slack)
	limits := [2]reach.Extent{right, left}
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
			ends := [2]num.Num{limits[i].Least, limits[i].Greatest}
			e.bound(facing, ends[facing], slack, strict)
			if test.Op == program.OpEq {
				e.bound(high-facing, ends[high-facing], slack, false)
			}
		}
	}
}

func leastSlack(s *reach.Summary, check *program.Check, aspect reach.Aspect) num.Num {
	if slack, seen := s.Of(check, aspect); seen {
		return slack.Least
	}
	return num.Inf
}

// IsOutside reports whether a has fewer values than b, or as many and is read first.
func IsOutside(a, b *program.Var) bool {
	return cmp.Or(cmp.Compare(a.Scope.Depth+a.Dims, b.Scope.Depth+b.Dims), cmp.Compare(a.Reads[0].ID, b.Reads[0].ID)) < 0
}

// unit is the distance between neighbouring values.
func (e *entry) unit() num.Num { return num.Pow10(-e.v.MaxPlaces) }

// bound notes the furthest limit of a check, which it moves in to a value that can be written, and the least slack that it had.
func (e *entry) bound(i int, limit, slack num.Num, strict bool) {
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
	s.stated, s.limit, s.hit = true, further(i, s.limit, limit), s.hit || slack.Less(e.unit()) || strict && slack.Equal(e.unit())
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
