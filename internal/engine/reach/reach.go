// Package reach sums up how far one input goes: the extremes of each value and
// of each comparison, and the branches taken. That is all that coverage and the
// judges' logs of bounds need, and little enough to be kept in registers.
package reach

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Aspect is something about a node that has a number each time the node is met.
type Aspect int

// The aspects.
const (
	// Value is that of a *Read, or its length if it is a string; or the passes of an open *Loop.
	Value Aspect = iota
	// These are of a *Check that compared two numbers, and held. Slack is Right less Left.
	Left
	Right
	Slack
	// These are Slack where Left is |x| for a variable x, and x is at most 0, or at least 0.
	SlackBelowZero
	SlackAboveZero
	firstBranch
)

// Branch is the aspect of an *If or a *Choice that has a number whenever that branch is taken. Then is 0.
func Branch(k int) Aspect { return firstBranch + Aspect(k) }

// Key names an Extent.
type Key struct {
	Node   program.Node
	Aspect Aspect
}

// Extent is the least and the greatest of some numbers.
type Extent struct{ Least, Greatest num.Num }

// Summary is about one input, and means nothing unless that proves valid. The zero value is empty.
type Summary struct {
	extents map[Key]*Extent
	members map[*program.Var]uint64
}

// Add notes one number.
func (s *Summary) Add(key Key, v num.Num) {
	switch e := s.extents[key]; {
	case e != nil:
		e.Least, e.Greatest = num.Min(e.Least, v), num.Max(e.Greatest, v)
	case s.extents == nil:
		s.extents = map[Key]*Extent{key: {v, v}}
	default:
		s.extents[key] = &Extent{v, v}
	}
}

// Of returns the extent of an aspect, unless that never had a number.
func (s *Summary) Of(n program.Node, aspect Aspect) (Extent, bool) {
	if e := s.extents[Key{n, aspect}]; e != nil {
		return *e, true
	}
	return Extent{}, false
}

// Touches reports whether v is at an end of an aspect's extent.
func (s *Summary) Touches(n program.Node, aspect Aspect, v num.Num) bool {
	e, seen := s.Of(n, aspect)
	return seen && (e.Least.Equal(v) || e.Greatest.Equal(v))
}

// IsWatched reports whether a check has aspects.
func IsWatched(c *program.Check) bool {
	return c.Test.Op.IsBound() && c.Test.Args[0].Kind.IsNumber()
}

// Member is one of the few values in a variable's set.
type Member struct {
	Num  num.Num
	Word string
}

// MostMembers is the largest set whose members are watched one by one.
const MostMembers = 16

type memberLists [][]Member

// Members lists the words of v, or the numbers of the sets that it is said to be in, if those are few.
func Members(p *program.Program, v *program.Var) []Member {
	return program.Derived(p, listMembers)[v.ID]
}

func listMembers(p *program.Program) memberLists {
	lists := make(memberLists, len(p.Vars))
	for _, v := range p.Vars {
		for k := 0; k < len(v.Words) && len(v.Words) <= MostMembers; k++ {
			lists[v.ID] = append(lists[v.ID], Member{Word: v.Words[k]})
		}
	}
	for _, atom := range p.Atoms {
		if test := atom.Test; test.Op == program.OpIn && test.Args[0].Op == program.OpRef && len(test.Args) <= 1+MostMembers {
			list := &lists[test.Args[0].Var.ID]
			for _, e := range test.Args[1:] {
				if e.Op == program.OpNumber && len(*list) < 64 {
					*list = append(*list, Member{Num: e.Num})
				}
			}
		}
	}
	return lists
}

// AddMembers notes that v took each of its Members whose bit is set.
func (s *Summary) AddMembers(v *program.Var, bits uint64) {
	if s.members == nil {
		s.members = map[*program.Var]uint64{}
	}
	s.members[v] |= bits
}

// Position returns where in Members a value of v is, or -1.
func Position(p *program.Program, v *program.Var, value Member) int {
	return slices.IndexFunc(Members(p, v), func(m Member) bool {
		return v.Type == program.String && m.Word == value.Word || v.Type != program.String && m.Num.Equal(value.Num)
	})
}

// Took reports whether v took one of its Members.
func (s *Summary) Took(p *program.Program, v *program.Var, member Member) bool {
	k := Position(p, v, member)
	return k >= 0 && s.members[v]>>k&1 != 0
}

// IsLatest reports whether e is the value that a printed variable was given last.
func IsLatest(e *program.Expr) bool { return e.IsLatest() && e.Var.Let == nil }
