// Package predicate decides the predicates and fills the tables, a row at a
// time, and can take rows back.
//
// Most breaches show at the row that causes them; Holds decides the rest. Memory
// and the cost of starting again follow the number of rows and not the size of
// the range, which an input merely claims.
package predicate

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
)

// A Predicate is the rows that one has taken so far. A row of one value is a,
// or first, and the other is ignored. A row that is refused changes nothing.
type Predicate interface {
	// Start drops all rows. A predicate that takes no range ignores r.
	Start(r Range)

	// Add takes a row of integers. It allocates only as tables grow.
	Add(a, b int64) Breach
	// AddBatch is Add for each of first and the same place in second. It stops
	// before a row that is refused, and returns how many it took.
	AddBatch(first, second []int64) int
	// AddExact takes a row of which some value is no int64.
	AddExact(a, b num.Num) Breach
	// AddKey takes a row that holds a string or more than two values, as
	// AppendNumber and AppendText write it. It copies the key.
	AddKey(key []byte) Breach

	// Holds decides what only the end can, and Lack says why it is false.
	Holds() bool
	Lack() string

	// Size grows with the rows that change anything, and is 0 after Start.
	Size() int
	// Truncate goes back to a Size that it had since Start.
	Truncate(size int)
	// Settle promises that Truncate will go no lower than the present Size,
	// except to 0. Until then each row takes a word in a journal.
	Settle()
}

var makers = map[*builtin.Builtin]func(width int) Predicate{
	builtin.Distinct:       func(width int) Predicate { return &distinct{pair: width == 2} },
	builtin.Permutation:    func(int) Predicate { return &permutation{} },
	builtin.Simple:         func(int) Predicate { return &simple{} },
	builtin.SimpleDirected: func(int) Predicate { return &simpleDirected{} },
	builtin.Forest:         func(int) Predicate { return &forest{} },
	builtin.Tree:           func(int) Predicate { return &tree{} },
	builtin.Connected:      func(int) Predicate { return &connected{} },
	builtin.Bipartite:      func(int) Predicate { return &bipartite{} },
	builtin.DAG:            func(int) Predicate { return &dag{} },
	builtin.Disjoint:       func(int) Predicate { return &disjoint{} },
	builtin.Convex:         func(int) Predicate { return &convex{} },
	builtin.Polygon:        func(int) Predicate { return &polygon{} },
	builtin.Degree:         func(int) Predicate { return &degrees{} },
	builtin.DegreeOfEach:   func(int) Predicate { return &degrees{ofEach: true} },
	builtin.Sorted:         func(int) Predicate { return &sorted{} },
	builtin.SortedStrings:  func(int) Predicate { return &sorted{ofStrings: true} },
}

// New returns the predicate or the Table b for rows of width values, or nil if there is none. It needs a Start.
func New(b *builtin.Builtin, width int) Predicate {
	switch maker := makers[b]; {
	case maker != nil:
		return maker(width)
	case b.Has(builtin.Negated):
		return &negation{inner: New(b.Base, width), base: b.Base}
	case b.Has(builtin.Grouped):
		return &groups{fold: b.Base}
	}
	return nil
}

// Breach is why a row is refused.
type Breach uint8

// The breaches. None means that the row was taken.
const (
	None Breach = iota
	OutOfRange
	RepeatedValue
	RepeatedEdge
	Loop
	Cycle
	OddCycle
	Backwards
	NoTurn
	RightTurn
	PastLimit
)

var reasons = [...]string{
	OutOfRange:    "it is outside the range",
	RepeatedValue: "it came before",
	RepeatedEdge:  "that edge came before",
	Loop:          "the edge is a loop",
	Cycle:         "the edge closes a cycle",
	OddCycle:      "the edge closes a cycle of odd length",
	Backwards:     "the interval ends before it starts",
	NoTurn:        "the point is on one line with the two before it",
	RightTurn:     "the boundary turns clockwise to reach the point",
	PastLimit:     "it passes the limit",
}

// String is a clause about the row, and empty for None.
func (b Breach) String() string { return reasons[b] }

func unless(ok bool, breach Breach) Breach {
	if ok {
		return None
	}
	return breach
}

// decidedByRows is part of a predicate that holds unless it has refused a row.
type decidedByRows struct{}

func (decidedByRows) Holds() bool  { return true }
func (decidedByRows) Lack() string { return "" }

// batchRows is how many rows a kernel looks up together, so that their loads from memory overlap.
const batchRows = 256

// inBatches is AddBatch by a kernel, which takes up to batchRows rows for as
// long as they are plain and sound. Add decides the others.
func inBatches(p Predicate, first, second []int64, kernel func(first, second []int64) int) int {
	for done := 0; done < len(first); {
		end := min(len(first), done+batchRows)
		done += kernel(first[done:end], second[done:end])
		if done += oneByOne(p, first[done:end], second[done:end]); done < end {
			return done
		}
	}
	return len(first)
}

func oneByOne(p Predicate, first, second []int64) int {
	for i, a := range first {
		if p.Add(a, second[i]) != None {
			return i
		}
	}
	return len(first)
}

// rowsWithin returns how many rows lie in low..high before one that does not.
func rowsWithin(first, second []int64, low, high int64) int {
	return min(num.RunWithin(first, low, high), num.RunWithin(second, low, high))
}
