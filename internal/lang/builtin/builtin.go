// Package builtin is the table of the language's functions, aggregates and
// predicates. The compiler checks a call against its entry, and other code asks
// for an entry's traits or is keyed by the entry. Their order means nothing.
package builtin

import (
	"maps"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Builtin is one entry. Entries are immutable, and are compared as pointers.
type Builtin struct {
	Name string
	Role Role
	// Arity counts the arguments of a function, or the values in each row of an
	// aggregate or a predicate. Takes is the type of each.
	Arity  int
	Takes  Type
	Gives  Type
	Traits Trait
	// Example is a valid call, for hints.
	Example string
	// Base is the entry of which this is a variant, as `not dag` is of dag. It is nil in the table.
	Base *Builtin

	// A function has the one of these that suits its arguments. An aggregate has
	// OfNumbers, which adds a row to the value so far. A condition is 1 or 0. The
	// error is num.ErrUndefined, or else a limit that was passed.
	OfNumber  func(x num.Num) (num.Num, error)
	OfNumbers func(x, y num.Num) (num.Num, error)
	OfString  func(s []byte) (num.Num, error)
	// Identity is the value to which an aggregate adds its first row.
	Identity num.Num
}

// Many is the Arity of what takes any number of values. A function folds them from the left.
const Many = -1

// Role is a set of the ways in which a name can be used.
type Role uint8

// The roles. What is both a function and an aggregate is the aggregate when it has one argument.
const (
	Function  Role = 1 << iota // of its arguments alone
	Aggregate                  // a number, from a row for each value of its free indices
	Predicate                  // a whole constraint on such rows
	Table                      // a value for each key, from such rows
	Notation                   // says how a variable is spelled; the compiler knows each
)

// Type is that of an argument or a result.
type Type uint8

// The types.
const (
	Number    Type = iota + 1 // as a result, an integer if all arguments are
	Integer                   // only as a result
	Fraction                  // only as a result: a number that need not be an integer
	String                    // only as an argument
	Value                     // only as an argument: a number or a string
	Condition                 // true or false
)

// Trait is a set of facts about an entry. A predicate lists what it asks for,
// and not all that follows: a tree has NoCycles, and so needs no SimpleEdges.
type Trait uint32

// The traits.
const (
	Partial Trait = 1 << iota // it is undefined for some arguments

	Additive // an aggregate that adds up its rows; any other is absent while it has none

	TakesRange  // a range comes before the row, whose values are integers in it
	NoRepeats   // no two rows are equal
	CoversRange // each integer of the range is a row

	OverEdges        // a row is an edge, and the range is the vertices
	Directed         // it matters which end comes first
	Spanning         // the edges connect all the vertices
	NoCycles         // whatever the directions; a loop or a double edge is one
	NoOddCycles      // the same, for those of odd length
	NoDirectedCycles // none that follows the directions
	SimpleEdges      // no loop, and no two edges between the same vertices
	SimpleArcs       // no loop, and no two equal edges

	OverCorners // the rows are points, in order round a polygon
	NeedsRows   // it fails without rows, so it is skipped with the branch that holds them
	Negated     // it holds where Base fails
	Grouped     // a table with Base of the rows that share each key
)

// Is reports whether b can be used in one of these roles.
func (b *Builtin) Is(roles Role) bool { return b.Role&roles != 0 }

// Has reports whether b has one of these traits.
func (b *Builtin) Has(traits Trait) bool { return b.Traits&traits != 0 }

func (b *Builtin) String() string { return b.Name }

// RoleWith returns the one role of a call of b with so many arguments.
func (b *Builtin) RoleWith(arguments int) Role {
	switch {
	case b.Role != Function|Aggregate:
		return b.Role
	case arguments == 1:
		return Aggregate
	}
	return Function
}

// Apply evaluates a function of numbers.
func (b *Builtin) Apply(args []num.Num) (num.Num, error) {
	result := args[0]
	if b.OfNumber != nil {
		return b.OfNumber(result)
	}
	for _, arg := range args[1:] {
		var err error
		if result, err = b.OfNumbers(result, arg); err != nil {
			return num.Num{}, err
		}
	}
	return result, nil
}

var table = map[string]*Builtin{}

func define(b Builtin) *Builtin {
	table[b.Name] = &b
	return &b
}

// Named returns the entry with that name, or nil.
func Named(name string) *Builtin { return table[name] }

// All returns the entries, sorted by name.
func All() []*Builtin {
	return slices.SortedFunc(maps.Values(table), func(a, b *Builtin) int { return strings.Compare(a.Name, b.Name) })
}
