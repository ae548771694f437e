// Package bounds looks ahead: it finds the values that each part of an input
// can still take, given those already chosen.
//
// Every number of interest is a Quantity with an interval: a value, a string's
// length, a loop's count, a partial sum. A loop's body has one quantity for all
// its passes. Atoms, and the necessary conditions of aggregates, become
// relations between quantities, and one propagator narrows them all.
//
// It removes only impossible values. So a relation lives in the Region where it
// is sure to apply, and narrows what lies outside only if that region is sure
// to be entered. It is not complete: what it lets through may still fail.
package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// System is what is known of a program before anything is drawn. It is immutable.
type System struct {
	Root     *Region
	Reads    []*Site   // by the ID of the Read
	Loops    []*Loop   // by the ID of the program's Loop
	Rules    []*Region // by the ID of the Rule
	Forks    map[program.Node]*Fork
	Lets     map[*program.Assign]*Site
	Sites    []*Site // all, in the order of the layout
	Sizes    []Size  // by the ID of the Var
	Pairs    []Pair
	Tallies  []*Tally
	Elements []*Element
	// Values lists, for a node, the aggregates that are complete once it has run.
	Values map[program.Node][]*Value
	// Symbols are the words and characters of the program in ascending order. A
	// quantity stands for one by its position here.
	Symbols []string
	// Position is the index that walks a string's characters.
	Position *program.Index
	// Bytes is the size of the whole output, in a system made by Sized.
	Bytes Quantity
	// Widest means that Bytes counts each part at its longest, and so rules out some inputs that would fit.
	Widest bool
	// Conflict is set if no input is valid.
	Conflict *Conflict
	// Unbounded are the printed sites that can never get a finite range.
	Unbounded []*Site

	edition    Edition
	quantities []quantity
	static     []Interval
	relations  int
	maxNodes   int
	maxBits    int
}

// Of returns the system of p.
func Of(p *program.Program) *System { return Latest.Of(p) }

// Static returns what q can be in any valid input.
func (s *System) Static(q Quantity) Interval { return s.static[q] }

// Symbol returns the position of text among the symbols.
func (s *System) Symbol(text string) (int, bool) { return slices.BinarySearch(s.Symbols, text) }

// Quantity names one interval of a Box.
type Quantity int32

type quantity struct {
	region   *Region
	fraction bool // it need not be an integer
	lattice  Lattice
	initial  Interval
	site     *Site
}

// Lattice is the integers that a quantity can take whatever its range: Members
// if they are listed, or else those that leave Offset when divided by Step.
type Lattice struct {
	Members      []num.Num // ascending
	Step, Offset num.Num   // Step is 0 for no restriction
}

// Lattice returns the integers that q can take.
func (s *System) Lattice(q Quantity) Lattice { return s.quantities[q].lattice }

// Slice returns the Members that lie in x.
func (l Lattice) Slice(x Interval) []num.Num {
	from, _ := slices.BinarySearchFunc(l.Members, x.Lo, num.Num.Cmp)
	to, found := slices.BinarySearchFunc(l.Members, x.Hi, num.Num.Cmp)
	if found {
		to++
	}
	return l.Members[from:max(from, to)]
}

// Snap moves the ends of x inwards to the lattice.
func (l Lattice) Snap(x Interval) Interval {
	x = x.whole()
	switch {
	case l.Members != nil:
		in := l.Slice(x)
		if len(in) == 0 {
			return nothing
		}
		return Interval{in[0], in[len(in)-1]}
	case l.Step.Sign() > 0:
		if !x.Lo.IsInf() {
			x.Lo = x.Lo.Add(l.Offset.Sub(x.Lo).Mod(l.Step))
		}
		if !x.Hi.IsInf() {
			x.Hi = x.Hi.Sub(x.Hi.Sub(l.Offset).Mod(l.Step))
		}
	}
	return x
}

// Size counts the points of the lattice in x, whose ends are on it.
func (l Lattice) Size(x Interval) num.Num {
	switch {
	case l.Members != nil:
		return num.Int(int64(len(l.Slice(x))))
	case l.Step.Sign() > 0:
		return x.Hi.Sub(x.Lo).Quo(l.Step).Floor().Add(one)
	}
	return x.Hi.Sub(x.Lo).Add(one)
}

// Region is a block that is entered or skipped as a whole: the file, the body
// of a loop or of a recursive rule, or one branch of a Fork.
type Region struct {
	Parent *Region
	Scope  *program.Scope
	Loop   *Loop // whose body it is, or nil
	Fork   *Fork // whose branch it is, or nil
	Sites  []*Site
	Loops  []*Loop
	Forks  []*Fork
	// Accounts say what one visit adds to each tally.
	Accounts []Account
	// Active is false if propagation here can no longer learn anything.
	Active bool
	// Constrained is false if its own relations only define counts and sums.
	Constrained bool
	// End is the position after its last node.
	End int
	// Bytes is what one visit can print.
	Bytes Interval

	relations []*relation
	rules     []*Region
	own       []Quantity
	reads     mask // by its relations and those inside it
	depth     int
	level     int // how many loops and rules are around it
	inRule    bool
}

// Within reports whether r is outer or lies inside it.
func (r *Region) Within(outer *Region) bool {
	for r.depth > outer.depth {
		r = r.Parent
	}
	return r == outer
}

// Pass returns the nearest region that is not a branch.
func (r *Region) Pass() *Region {
	for r.Fork != nil {
		r = r.Parent
	}
	return r
}

// Loop is a loop of the program, or the characters of a string.
type Loop struct {
	Source *program.Loop // nil for characters
	Text   *Site         // the string, for characters
	Body   *Region
	At     int
	Count  Quantity
	Index  Quantity
	// Open is the count, if the file does not print it.
	Open  *Site
	Parts []Part
	// Chain is an order that runs through all the passes, or nil.
	Chain *Chain
	// Orders hold between the values of one pass.
	Orders []Order
	// Pins are the indices that some atom singles out, as `a_1 = 0` does.
	Pins []*Term
	// Needs are printed later, or not at all, but bound what is inside the loop.
	Needs []*Site

	index       *program.Index
	from, to    *program.Expr
	first, last *relation // the index at its ends; nil if no relation reads it
	active      bool
}

// Fork is an If, with two branches, or a Choice.
type Fork struct {
	At       int
	Branches []*Region
	active   bool
}

// SiteKind says what the quantity of a Site stands for.
type SiteKind uint8

// The kinds of Site.
const (
	Number    SiteKind = iota // a printed number, times Scale
	Symbol                    // a word or a lone character
	Length                    // of a printed string
	Character                 // of a printed string
	Computed                  // a let
	Hidden                    // not printed: an open count, or the value of an aggregate
)

// IsNumberOrSymbol reports whether the quantity is the whole of a printed value.
func (k SiteKind) IsNumberOrSymbol() bool { return k == Number || k == Symbol }

// Site is a place in the layout that yields one quantity.
type Site struct {
	ID     int
	Kind   SiteKind
	Q      Quantity
	Var    *program.Var  // nil if Hidden
	Read   *program.Read // nil unless printed
	Region *Region
	At     int
	Scale  num.Num
	// IsSize marks what decides how long the input is.
	IsSize bool
	// Linked is false if every value in its range is as good as any other.
	Linked bool
	Prime  bool
	// Sizes are the later sizes that it could restrict.
	Sizes []*Site
	// Lower and Higher count the later sites of its region that have its range,
	// and must be below it or above it. Drawn as one of so many, it leaves every row as likely.
	Lower, Higher int
	// Rivals are sizes by which this one is multiplied under a bound.
	Rivals []*Site
	// First are later sites that are better drawn before this one: they decide
	// which constraints apply to it, or an equality computes it from them.
	First []*Site
	// Divisor marks the value of a gcd, which is worth drawing only if it cannot be 1.
	Divisor     bool
	Congruences []Congruence
	Dividends   []*Dividend
	// Memberships are the sets that it must be in, or stay out of. Gates means that it decides whether one applies.
	Memberships []Membership
	Gates       bool
	// Splits are the disjunctions that mention it.
	Splits []*Split
	// Trends say where it rises or falls from pass to pass, whether or not a Chain does.
	Trends []Trend
	// Below and Above mean that a bound on it grows with its loop's index.
	Below, Above bool

	// For a Length:
	Chars  *Loop // nil if no constraint reads a character
	Traits []Trait
	// Sorted is 1 or -1 if the strings of its loop ascend or descend.
	Sorted int
	// Census is set if they must differ. It bounds how many there are of each
	// length from 0, for as long as that is few enough to matter.
	Census []int64

	subs []*program.Expr
}

// Congruence says that a site leaves Residue when divided by Modulus, where Guard holds.
type Congruence struct{ Guard, Modulus, Residue *Term }

// Trend says that a site's values rise, or fall, in the passes where Guard holds.
type Trend struct {
	Guard *Term
	Rises bool
}

// Trait is something that a string must be where Guard holds. Test is the atom:
// OpMatches, a call of palindrome or balanced, or OpIn for one of its other operands.
type Trait struct {
	Guard *Term
	Test  *program.Expr
}

// Split is an atom that holds if any of its options does.
type Split struct {
	guard   *Term
	options []*relation
}

// Element is a value that has no quantity where it is used, such as a_{i-1}.
// The caller of Propagate supplies it once it is known.
type Element struct {
	ID   int
	Expr *program.Expr
	// Own marks a character of the string that is being drawn.
	Own bool

	level int // of the deepest region whose index or variables it reads
	after int // the position from which it can be asked for
}

// Source is the constraint that a relation stands for.
type Source struct {
	Pos  diag.Pos
	Text string
}
