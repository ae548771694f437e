// Package program is the compiled form of a grammar, which every engine shares.
//
// It states the constraints twice. Atoms are declarative: the sampler plans
// from them. Actions, placed in the layout, are the schedule on which both
// engines decide them: an input is valid if some walk of the layout reads it
// and no action on the way fails.
package program

import (
	"reflect"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// Program is immutable once compiled. Every ID is a position in the slice that lists its kind.
type Program struct {
	Name string
	// Body is the start rule. After it, output that is not empty and does not
	// end in a newline takes one.
	Body       Block
	Rules      []*Rule  // the recursive rules that did not become loops; all others are inlined
	Scopes     []*Scope // Scopes[0] is the whole file
	Indices    []*Index
	Vars       []*Var
	Reads      []*Read
	Loops      []*Loop
	Choices    []*Choice
	Atoms      []*Atom
	Aggregates []*Aggregate
	Lets       []*Let // each after those whose current value it reads

	// DiffersForSampler means that the sampler needs a program of its own even with no aim: an equality defines a
	// variable that is printed before what it is computed from, or a listed word holds a newline.
	DiffersForSampler bool
	// The rest is of the aim, if it was compiled under one.
	Weight   int64
	Drawings []Drawing
	Answers  []Answer

	derived sync.Map
}

// Derived returns build(p), which runs once for each program and type, so that
// an engine keeps its own tables beside the program.
func Derived[T any](p *Program, build func(*Program) T) T {
	key := reflect.TypeFor[T]()
	once, ok := p.derived.Load(key)
	if !ok {
		once, _ = p.derived.LoadOrStore(key, sync.OnceValue(func() T { return build(p) }))
	}
	return once.(func() T)()
}

// Scope is the whole file, a pass of a loop, or an activation of a recursive
// rule. Entering it makes its variables absent. Activations nest, so a scope
// can have several live frames; a name means the innermost.
type Scope struct {
	ID int
	// Parent of a rule's scope is the deepest scope that is live at every call.
	Parent *Scope
	Depth  int
	Loop   *Loop
	Rule   *Rule
	// Retained means that finished frames stay, until Parent's ends, for a Revisit.
	Retained bool
}

// Within reports whether s is outer or lies inside it.
func (s *Scope) Within(outer *Scope) bool {
	for s.Depth > outer.Depth {
		s = s.Parent
	}
	return s == outer
}

// Index is an int64 that is not printed: a loop's index, a rule's counter, the
// index of a Sweep, or a free index of an atom.
type Index struct {
	ID   int
	Name string
	// Scope is the loop or rule that sets it, and whose frame holds it; nil for the other kinds.
	Scope *Scope
}

// Type is how a variable is spelled.
type Type uint8

// The types.
const (
	Integer Type = iota
	Decimal
	String
)

// KeepAll is the Keep of an array that an action may read anywhere.
const KeepAll = -1

// Var is a name in one scope. A name bound in sibling loops is several Vars.
type Var struct {
	ID    int
	Name  string // "" for a nameless string
	Pos   diag.Pos
	Scope *Scope // whose frame holds it
	Dims  int    // subscripts, not counting the one that picks a character
	Type  Type
	Reads []*Read // where it is printed; none for a let
	Let   *Let
	State *State // set for a let that is updated in place

	numeral.Spelling // of a number
	// A printed String is read by one of Words and Pattern, unless every Read
	// has a Literal. Any further `in` is an atom.
	Words   []string // ascending
	Pattern *Pattern

	// Keep is how many elements before the latest an action reads along the last
	// subscript: 0 if every Ref to it is Current, or KeepAll.
	Keep int
	// LengthOnly marks a string of which actions read at most the length.
	LengthOnly bool
}

// FixedLength returns the length of a string that has no choice of it, or nil.
func (v *Var) FixedLength() *Expr {
	if v.Pattern == nil || v.Pattern.Classes == nil {
		return nil
	}
	length := Int(0)
	for _, class := range v.Pattern.Classes {
		if class.Max == nil || !class.Min.Equal(class.Max) {
			return nil
		}
		length = Apply(OpAdd, length, class.Min)
	}
	return length
}

// Definition returns what a plain let stands for, or nil.
func (v *Var) Definition() *Expr {
	if v.Let == nil || v.State != nil || v.Dims > 0 || len(v.Let.Cases) != 1 {
		return nil
	}
	return v.Let.Cases[0].Value
}

// Pattern is a set of strings: Classes in a row, or Regex.
type Pattern struct {
	Pos     diag.Pos
	Text    string // as written
	Classes []*Class
	Regex   string // RE2, matched against the whole string; set only if Classes is nil
}

// Class is between Min and Max characters out of Chars. Max is nil for no limit.
// In the pattern by which a variable is read, both are settled at each Read.
type Class struct {
	Text     string
	Chars    string // ascending
	Min, Max *Expr
}

// Let is a variable that is computed. Its Type is Integer for any number, a fraction too.
type Let struct {
	Var  *Var
	Kind Kind // of its values
	// Cases are in the file's order. Plain constants are folded away and have no Let.
	Cases []*LetCase
}

// LetCase defines the elements at Subs, which are free indices or fixed, where Cond holds.
type LetCase struct {
	Pos   diag.Pos
	Subs  []*Expr
	Cond  *Expr // nil for always
	Value *Expr
}

// Atom is one constraint that cannot be split further, for one choice of Vars for its names.
type Atom struct {
	ID   int
	Pos  diag.Pos
	Text string // in the language, as understood: `1 <= a_i`
	// Syntax is the tree that Text prints, which must not be changed; nil for a check.
	Syntax syntax.Expr
	// Origin is the same for atoms made from one piece of the source, and from
	// one compilation of that source to the next.
	Origin int
	Scope  *Scope
	Free   []*Index // it holds for all values of these at which its elements exist
	Cond   *Expr    // the trailing condition, or nil
	// Test is a condition. For a predicate it is a bare OpAggregate, and Cond is
	// settled before the first Feed, or else the predicate is fed in a Sweep.
	Test *Expr
}

// Aggregate folds the rows that its terms yield.
type Aggregate struct {
	ID      int
	Builtin *builtin.Builtin // an aggregate, a predicate or a table; a total is Sum, whose Scope is the file
	Pos     diag.Pos
	Text    string
	Scope   *Scope // it starts again in each pass of this scope
	// Outer are the indices that `for` left free; they are among its atom's Free.
	Outer    []*Index
	From, To *Expr // set if the builtin takes a range
	// Terms has several members for a braced pool, or for a name that is several Vars.
	Terms []*Term
}

// IsPredicate reports whether a is a condition and not a number.
func (a *Aggregate) IsPredicate() bool { return a.Builtin.Is(builtin.Predicate) }

// IsTable reports whether a has a value for each key.
func (a *Aggregate) IsTable() bool { return a.Builtin.Is(builtin.Table) }

// KeepsRows reports whether a is more than one running number.
func (a *Aggregate) KeepsRows() bool { return a.IsPredicate() || a.IsTable() }

// Keys returns how many values make up a key of a table.
func (a *Aggregate) Keys() int { return len(a.Terms[0].Args) - 1 }

// IsGraph reports whether its rows are edges.
func (a *Aggregate) IsGraph() bool { return a.Builtin.Has(builtin.OverEdges) }

// Term yields Args, where Cond holds, for each value of Free at which its
// elements exist, in each pass of Scope.
type Term struct {
	Scope *Scope
	Free  []*Index
	Cond  *Expr
	Args  []*Expr // one row, as the builtin takes it
}

// Literal is the fixed value of a Read such as `t_i=2`.
type Literal struct {
	Text string  // as printed
	Num  num.Num // its value, if the variable is a number
}
