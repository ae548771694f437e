// Package syntax reads and prints grammar files. It knows form, not meaning:
// names, types, runs and scopes are the compiler's.
package syntax

import "github.com/ccfg-lang/ccfg-go/internal/base/diag"

// Node is any part of the tree.
type Node interface{ Position() diag.Pos }

// At is where a node starts.
type At struct{ Pos diag.Pos }

// Position returns where the node starts.
func (a At) Position() diag.Pos { return a.Pos }

// Notes are the comments and spacing that the printer keeps around a line.
type Notes struct {
	Before []string // comment lines above; "" is a blank line
	After  string   // the comment that ends the line
}

// File is a parsed grammar.
type File struct {
	Name  string
	Decls []Decl
	End   Notes // comments below the last declaration
}

// Decl is a *BlockRule, *ArrowRule, *Constraint, *Let, *Check, *Subtask or *Aim, or in an aim an *Exists or a *Draw.
type Decl interface {
	Node
	decl()
}

// BlockRule is `input:` (Name is ""), `<Name>:` or `<Name_i>:`.
type BlockRule struct {
	At
	Notes
	Name   string
	Params []Expr // each a *Ref without subscripts, or a *Number
	Body   []Stmt
}

// ArrowRule is `<Name_i> -> ...`.
type ArrowRule struct {
	At
	Notes
	Name   string
	Params []Expr // as in BlockRule
	Alts   []*Alt
}

// Constraint is one constraint as written, before it is split.
type Constraint struct {
	At
	Notes
	X Expr
}

// Let is `let Target = Value`, with an optional `if Cond`.
type Let struct {
	At
	Notes
	Target *Ref
	Value  Expr
	Cond   Expr
}

// Check is `check Source`, where Source is in the language of expr.
type Check struct {
	At
	Notes
	Source    string
	SourcePos diag.Pos
}

// Subtask is `subtask Name:` and its constraints.
type Subtask struct {
	At
	Notes
	Name string
	Body []Decl // *Constraint and *Check
}

// Stmt is a *Line, *For, *Repeat or *If.
type Stmt interface {
	Node
	stmt()
}

// Line is one line of a block rule, with its alternatives.
type Line struct {
	At
	Notes
	Alts []*Alt
}

// For is `for Index in From..To:`.
type For struct {
	At
	Notes
	Index    *Ref
	From, To Expr
	Body     []Stmt
}

// Repeat is `repeat Count:`, or `repeat Count..Max:` if Max is not nil.
type Repeat struct {
	At
	Notes
	Count, Max Expr
	Body       []Stmt
}

// If is an `if` with its `else if` and `else` branches.
type If struct {
	At
	Branches []*Branch
}

// Branch is one arm of an If. Cond is nil for `else`.
type Branch struct {
	At
	Notes
	Cond Expr
	Body []Stmt
}

// Alt is one alternative of a line or an arrow rule.
type Alt struct {
	At
	Items  []*Item
	Weight *Number // after `@`, or nil
}

// ItemKind says what an Item is.
type ItemKind uint8

// The kinds of Item, with the fields that each uses.
const (
	VarItem      ItemKind = iota // Ref; Counter for `[n]`; Literal too for `t_i=2`
	LiteralItem                  // Literal
	PatternItem                  // Pattern: a nameless string
	CallItem                     // Rule and Args
	EllipsisItem                 // the `...` of a run
	SpaceItem                    // `<s>`
	NewlineItem                  // `<n>`
	EmptyItem                    // `ε`
	GroupItem                    // Alts, Repeat and Bare
	RegexItem                    // Regex: a nameless string
)

// Item is one piece of an alternative.
type Item struct {
	At
	Kind    ItemKind
	Glued   bool // written with no gap after the item before it
	Ref     *Ref
	Counter bool
	Literal Expr // a *String, or a *Number whose Text may start with "-"
	Pattern *Pattern
	Rule    string
	Args    []Expr
	Regex   *Call
	Alts    []*Alt
	Repeat  byte // '?', '*' or '+', or 0 for none
	Bare    bool // one item and its sign, written with no parentheses
}

// Expr is an expression or a condition.
type Expr interface {
	Node
	expr()
}

// Number is a number as written: `7`, `200_000`, `1e9`, `0.5`.
type Number struct {
	At
	Text string
}

// String is a quoted literal, with its escapes resolved.
type String struct {
	At
	Value string
}

// Ref is a name and its subscripts.
type Ref struct {
	At
	Name string
	Subs []Expr
}

// Op is an operator in its ASCII spelling.
type Op string

// The operators.
const (
	Add Op = "+"
	Sub Op = "-"
	Mul Op = "*"
	Div Op = "/"
	Mod Op = "%"
	Pow Op = "^"
	And Op = "and"
	Or  Op = "or"
	Not Op = "not"
	Lt  Op = "<"
	Le  Op = "<="
	Eq  Op = "="
	Ne  Op = "!="
	Ge  Op = ">="
	Gt  Op = ">"
)

// Unary is `-X` or `not X`.
type Unary struct {
	At
	Op Op
	X  Expr
}

// Binary is arithmetic, `and` or `or`.
type Binary struct {
	At
	Op   Op
	X, Y Expr
}

// Chain is one comparison or several in a row. Ops[k] stands between Operands[k]
// and Operands[k+1]. The parser accepts any mix of directions and lists.
type Chain struct {
	At
	Operands []Expr
	Ops      []Op
}

// List is a bare comma list, as a place in a Chain or the left of an In.
type List struct {
	At
	Elems []Expr
}

// Tuple is two or more expressions in parentheses.
type Tuple struct {
	At
	Elems []Expr
}

// Paren is one expression in parentheses.
type Paren struct {
	At
	X Expr
}

// Braces is `{a, b, c}`: a set after `in` or in a let, a pool in an aggregate. Only a let's may be empty.
type Braces struct {
	At
	Elems []Expr
}

// Range is `From..To`, as an argument or after `in`.
type Range struct {
	At
	From, To Expr
}

// Bars is `|X|`.
type Bars struct {
	At
	X Expr
}

// Call is a function, aggregate or predicate: `Name(Args by By for For if If)`.
type Call struct {
	At
	Name string
	Args []Expr
	By   []Expr
	For  []*Ref
	If   Expr
}

// In is `X in Set`. Set is a *Braces, *Pattern, *Range, a *Call of regex, or a *Ref to a let.
type In struct {
	At
	X, Set Expr
}

// Guarded is `X if Cond`. It stands only at the top of a Constraint.
type Guarded struct {
	At
	X, Cond Expr
}

// Pattern is character classes in a row.
type Pattern struct {
	At
	Parts []*Class
}

// Class is a character class and its count.
type Class struct {
	At
	Text  string // as written, with its brackets
	Chars string // its members in ascending order, each once
	// Quantifier is '?', '+' or '*'; '{' for {Min} and {Min,Max}; or 0 for none.
	Quantifier byte
	Min, Max   Expr
}

func (*BlockRule) decl()  {}
func (*ArrowRule) decl()  {}
func (*Constraint) decl() {}
func (*Let) decl()        {}
func (*Check) decl()      {}
func (*Subtask) decl()    {}

func (*Line) stmt()   {}
func (*For) stmt()    {}
func (*Repeat) stmt() {}
func (*If) stmt()     {}

func (*Number) expr()  {}
func (*String) expr()  {}
func (*Ref) expr()     {}
func (*Unary) expr()   {}
func (*Binary) expr()  {}
func (*Chain) expr()   {}
func (*List) expr()    {}
func (*Tuple) expr()   {}
func (*Paren) expr()   {}
func (*Braces) expr()  {}
func (*Range) expr()   {}
func (*Bars) expr()    {}
func (*Call) expr()    {}
func (*In) expr()      {}
func (*Guarded) expr() {}
func (*Pattern) expr() {}
