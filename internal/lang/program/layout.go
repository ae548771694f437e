package program

import "github.com/ccfg-lang/ccfg-go/internal/base/diag"

// Node is a step of the layout: a *Text, *Gap, *Read, *Loop, *If, *Choice,
// *Call or *Dead, or an Action.
type Node interface{ node() }

// Block is nodes in order.
type Block []Node

// Text is fixed, non-empty text. A newline is always a Text of its own.
type Text struct {
	Pos   diag.Pos
	Value string
}

// Gap is the space between items of a block rule's line. It prints nothing by
// itself: if the line holds something already, it makes one space due, which is
// printed before the next non-empty Text or Read, and dropped at a newline.
type Gap struct{}

// Read prints or reads one value, and binds it to Var at Subs.
type Read struct {
	ID      int
	Pos     diag.Pos
	Var     *Var
	Subs    []*Expr
	Literal *Literal
}

// Loop stands for `for`, `repeat`, a run, and recursion that is only repetition.
// Its bounds are evaluated once, before it starts; a fractional, undefined or
// absent bound has no derivation.
type Loop struct {
	ID    int
	Pos   diag.Pos
	Scope *Scope
	Index *Index // never nil; `repeat` counts from 1
	// Index takes From..To, descending if Down; none if To < From.
	From, To *Expr
	Down     bool
	// Open means that the file does not print the count: Index counts from 1,
	// and the number of passes is anything in From..To. To is nil for no limit.
	Open bool
	// Repetition marks an open loop that was written with `*` or `+`.
	Repetition bool
	// Between stands between two passes. It holds only Text and Gap.
	Between Block
	Body    Block
}

// If takes Then if Cond is true, and Else if it is false or absent. An undefined Cond has no derivation.
type If struct {
	Pos        diag.Pos
	Cond       *Expr
	Then, Else Block
}

// Choice takes any one of its alternatives.
type Choice struct {
	ID   int
	Pos  diag.Pos
	Alts []*Alt
	// Optional marks a `?`: the first alternative is empty, and the second is what it follows.
	Optional bool
}

// Alt is one alternative. Copies made by inlining share its Pos.
type Alt struct {
	Pos    diag.Pos
	Text   string // as written
	Weight int64
	Body   Block
}

// Rule is a recursive rule. Its Body picks among the heads with If. No cycle of
// calls can go round without reading input or lowering a counter.
type Rule struct {
	ID     int
	Pos    diag.Pos
	Name   string
	Scope  *Scope
	Params []*Index
	Body   Block
}

// Call activates Rule with Params set to Args.
type Call struct {
	Pos  diag.Pos
	Rule *Rule
	Args []*Expr
}

// Dead has no derivation, as a call that matches no head.
type Dead struct {
	Pos    diag.Pos
	Reason string
}

// Action is a node that prints nothing: a *Check, *Start, *Feed, *Assign,
// *Reserve, *Sweep or *Revisit. Its expressions hold no free index: the compiler
// has put those of loops and sweeps in their place.
type Action interface {
	Node
	action()
}

// Check decides one instance of Atom. It passes if Cond or Test is missing, if
// Cond is false or absent, or if Test is true or absent. It fails if either is
// undefined. For a predicate it decides what only the end can: that a tree or a
// connected graph is connected, a permutation complete, a dag without a cycle.
type Check struct {
	Atom *Atom
	Cond *Expr
	Test *Expr
}

// Start empties Aggregate and evaluates its range. If Cond is set and is not
// true, Feeds are ignored and the aggregate is absent until the next Start.
type Start struct {
	Atom      *Atom // which a failure blames; nil in a let or a steering expression
	Aggregate *Aggregate
	Cond      *Expr
	From, To  *Expr
}

// Feed adds one row to Aggregate, unless Cond is not true or an argument is
// missing or absent. A row that already breaks a predicate fails here. An
// undefined row makes the aggregate undefined.
type Feed struct {
	Atom      *Atom
	Aggregate *Aggregate
	Cond      *Expr
	Args      []*Expr
}

// Assign binds a let's element to the Value of the first case whose Cond holds,
// and fails if there is none. The Subs of its cases are not used.
type Assign struct {
	Pos   diag.Pos
	Var   *Var
	Subs  []*Expr
	Cases []*LetCase
}

// Reserve widens an array without binding anything. With all of Var's
// subscripts it makes that element exist, absent until it is read. With fewer it
// makes that row, or with none the array, present though empty. A Read does the
// same, so Reserve is needed only where none is sure to follow.
type Reserve struct {
	Var  *Var
	Subs []*Expr
}

// Sweep runs Body for Index in From..To; not at all if a bound is missing or absent.
// It decides what could not be decided while the elements were read, and walks
// the characters of strings.
type Sweep struct {
	Index    *Index
	From, To *Expr
	Body     []Action
	// Again are the sweeps that version 1 of the sampler repeats after this one. They decide
	// nothing, but it counts their work, and the count decides when it gives up a line.
	Again []*Sweep
}

// OnlyCheck returns the Body of s, if that is one check.
func (s *Sweep) OnlyCheck() *Check {
	if len(s.Body) != 1 {
		return nil
	}
	check, _ := s.Body[0].(*Check)
	return check
}

// Revisit runs Body in each finished frame of Scope, a Retained child of a live scope.
type Revisit struct {
	Scope *Scope
	Body  []Action
}

func (*Text) node()    {}
func (*Gap) node()     {}
func (*Read) node()    {}
func (*Loop) node()    {}
func (*If) node()      {}
func (*Choice) node()  {}
func (*Call) node()    {}
func (*Dead) node()    {}
func (*Check) node()   {}
func (*Start) node()   {}
func (*Feed) node()    {}
func (*Assign) node()  {}
func (*Reserve) node() {}
func (*Sweep) node()   {}
func (*Revisit) node() {}

func (*Check) action()   {}
func (*Start) action()   {}
func (*Feed) action()    {}
func (*Assign) action()  {}
func (*Reserve) action() {}
func (*Sweep) action()   {}
func (*Revisit) action() {}

// Walk calls visit for each node of b and of the blocks and actions inside it,
// outer ones first. It does not follow calls.
func (b Block) Walk(visit func(Node)) {
	for _, n := range b {
		visit(n)
		switch n := n.(type) {
		case *Loop:
			n.Body.Walk(visit)
			n.Between.Walk(visit)
		case *If:
			n.Then.Walk(visit)
			n.Else.Walk(visit)
		case *Choice:
			for _, alt := range n.Alts {
				alt.Body.Walk(visit)
			}
		case *Sweep:
			walkActions(n.Body, visit)
		case *Revisit:
			walkActions(n.Body, visit)
		}
	}
}

func walkActions(actions []Action, visit func(Node)) {
	for _, a := range actions {
		Block{a}.Walk(visit)
	}
}

// Walk visits every node of the start rule and of the recursive rules.
func (p *Program) Walk(visit func(Node)) {
	p.Body.Walk(visit)
	for _, rule := range p.Rules {
		rule.Body.Walk(visit)
	}
}
