package compile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// invalid stands for an expression whose error has been reported. It fits any type.
var invalid = &expr{Op: program.OpNumber}

// An env says what the names that are not variables mean.
type env struct {
	live        map[string]*expr // the indices of loops and the counters of rules
	free        *freeSet         // nil where there are no free indices
	inSubscript bool
}

func (e env) with(name string, value *expr) env {
	live := map[string]*expr{}
	maps.Copy(live, e.live)
	live[name] = value
	return env{live: live}
}

// A freeSet collects the free indices of a comparison or an aggregate.
type freeSet struct {
	outer *freeSet
	only  []string // the names after `for`; nil to take every one
	found []*freeIndex
	// degree is the text of the degree whose index is among found.
	degree string
	// counts means that it matters how many vertices have a degree, as in a sum.
	counts bool
}

type freeIndex struct {
	*index
	ref        *syntax.Ref // its first use
	subscripts bool
}

func (f *freeSet) indices() []*index {
	var list []*index
	for _, found := range f.found {
		list = append(list, found.index)
	}
	return list
}

func (c *compiler) indexNamed(ref *syntax.Ref, in env) *expr {
	live := in.live[ref.Name]
	for f := in.free; f != nil && len(ref.Name) == 1; f = f.outer {
		if f.only == nil && live != nil || f.only != nil && !slices.Contains(f.only, ref.Name) {
			continue
		}
		at := slices.IndexFunc(f.found, func(i *freeIndex) bool { return i.ref.Name == ref.Name })
		if at < 0 {
			at, f.found = len(f.found), append(f.found, &freeIndex{index: c.newIndex(ref.Name, nil), ref: ref})
		}
		f.found[at].subscripts = f.found[at].subscripts || in.inSubscript
		return program.IndexRef(f.found[at].index)
	}
	if live != nil {
		return live
	}
	switch _, isIndex := c.indexNames[ref.Name]; {
	case isIndex && in.free != nil:
		c.errorf(ref.Pos, "a free index is one letter, such as i, and has nothing to do with a loop's index", "%s cannot be a free index", ref.Name)
	case isIndex:
		c.errorf(ref.Pos, "an index is known only inside its own loop or rule; pass it to a rule as <Name_"+ref.Name+">", "the index %s has no value here", ref.Name)
	default:
		c.unknownName(ref)
	}
	return invalid
}

// checkFree reports the free indices that subscript nothing in what.
func (c *compiler) checkFree(f *freeSet, what string) {
	for _, i := range f.found {
		if i.subscripts {
			continue
		}
		if _, isIndex := c.indexNames[i.ref.Name]; isIndex || i.ref.Name == "i" || i.ref.Name == "j" {
			c.errorf(i.ref.Pos, "a free index already ranges over the elements that exist; to narrow it, add a condition: a_i = 0 if i <= k",
				"the index %s subscripts nothing in %s", i.ref.Name, what)
		} else {
			c.unknownName(i.ref)
		}
	}
}

// kindName says what an expression is, for a message.
func kindName(e *expr) string {
	switch e.Kind {
	case program.Textual:
		return "a string"
	case program.Boolean:
		return "a condition"
	}
	return "a number"
}

// expect translates x, which must be of a kind that fits.
func (c *compiler) expect(x syntax.Expr, in env, want, hint string, fits func(program.Kind) bool) *expr {
	e := c.translate(x, in)
	if e != invalid && !fits(e.Kind) {
		c.errorf(x.Position(), hint, "expected %s, but %s is %s", want, syntax.FormatExpr(x), kindName(e))
		return invalid
	}
	return e
}

func (c *compiler) number(x syntax.Expr, in env) *expr {
	return c.expect(x, in, "a number", "|s| is the length of a string, and count(...) counts where a condition holds", program.Kind.IsNumber)
}

func (c *compiler) text(x syntax.Expr, in env) *expr {
	return c.expect(x, in, "a string", hintStringType, func(k program.Kind) bool { return k == program.Textual })
}

func (c *compiler) value(x syntax.Expr, in env) *expr {
	return c.expect(x, in, "a number or a string", "join conditions with and, or and not", func(k program.Kind) bool { return k != program.Boolean })
}

// condition translates x, which is nil for none.
func (c *compiler) condition(x syntax.Expr, in env) *expr {
	if x == nil {
		return nil
	}
	return c.expect(x, in, "a condition", "compare it with something, as in x != 0", func(k program.Kind) bool { return k == program.Boolean })
}

const hintStringType = "a variable is a string only if a constraint with no condition, outside any subtask, says so: s in [a-z]{1,100}"

func (c *compiler) translate(x syntax.Expr, in env) *expr {
	switch x := x.(type) {
	case *syntax.Number:
		v, err := num.Parse(x.Text)
		if err != nil {
			c.errorf(x.Pos, hintSmaller, "this number cannot be used: %v", err)
			return invalid
		}
		return c.folded(x.Pos, v)
	case *syntax.String:
		return &expr{Op: program.OpString, Kind: program.Textual, Text: x.Value}
	case *syntax.Ref:
		return c.reference(x, in)
	case *syntax.Paren:
		return c.translate(x.X, in)
	case *syntax.Unary:
		if x.Op == syntax.Not {
			return c.apply(x.Pos, program.OpNot, c.condition(x.X, in))
		}
		return c.apply(x.Pos, program.OpNeg, c.number(x.X, in))
	case *syntax.Binary:
		return c.binary(x, in)
	case *syntax.Bars:
		if size := c.setAt(x.X, in); size != nil {
			return size
		}
		e := c.value(x.X, in)
		if e.Kind == program.Textual {
			return c.apply(x.Pos, program.OpLen, e)
		}
		return c.simplified(x.Pos, program.CallOf(builtin.Abs, e))
	case *syntax.Chain, *syntax.In:
		var parts []*expr
		for _, single := range c.singles(x) {
			parts = append(parts, c.single(single, in))
		}
		return join(program.OpAnd, parts...)
	case *syntax.Call:
		return c.function(x, in)
	case *syntax.Tuple:
		c.errorf(x.Pos, "compare it with another: (x, y) != (1, 1)", "a tuple cannot stand here")
	case *syntax.Braces:
		c.errorf(x.Pos, "braces follow in, or stand in an aggregate: x in {1, 2}, distinct({a, b})", "a braced list cannot stand here")
	case *syntax.Range, *syntax.Pattern:
		c.errorf(x.Position(), "write x in 1..9 or s in [a-z]{n}", "%s cannot stand here", syntax.FormatExpr(x))
	default:
		c.errorf(x.Position(), "write one constraint a line", "%s cannot stand here", syntax.FormatExpr(x))
	}
	return invalid
}

func (c *compiler) binary(x *syntax.Binary, in env) *expr {
	var op program.Op
	switch x.Op {
	case syntax.And:
		return join(program.OpAnd, c.condition(x.X, in), c.condition(x.Y, in))
	case syntax.Or:
		return join(program.OpOr, c.condition(x.X, in), c.condition(x.Y, in))
	case syntax.Add:
		op = program.OpAdd
	case syntax.Sub:
		op = program.OpSub
	case syntax.Mul:
		op = program.OpMul
	case syntax.Div:
		op = program.OpDiv
	case syntax.Mod:
		op = program.OpMod
	default:
		op = program.OpPow
	}
	return c.apply(x.Pos, op, c.number(x.X, in), c.number(x.Y, in))
}

func (c *compiler) reference(x *syntax.Ref, in env) *expr {
	s := c.symbols[x.Name]
	switch {
	case s == nil && x.Subs == nil:
		return c.indexNamed(x, in)
	case s == nil:
		c.unknownName(x)
		return invalid
	case s.state() != nil:
		return c.stateValue(x, s, in)
	case x.Subs == nil && c.isConstant(s):
		return c.constant(s)
	}
	in.inSubscript = true
	subs := make([]*expr, len(x.Subs))
	for d, sub := range x.Subs {
		subs[d] = c.number(sub, in)
	}
	dims := s.proto.Dims
	e := &expr{Op: program.OpRef, Kind: s.kind, Var: s.proto}
	if c.isConstant(s) {
		e = c.constant(s)
	}
	if len(subs) != dims && (len(subs) != dims+1 || e.Kind != program.Textual) {
		hint := "write " + s.proto.Element()
		if len(subs) == dims+1 {
			hint += "; one more subscript picks a character, but " + hintStringType
		}
		c.wrongDims(x, s, hint)
		return invalid
	}
	if slices.Contains(subs, invalid) {
		return invalid
	}
	if e.Op == program.OpRef {
		e.Args, e.Strict = subs[:dims], strictBits(subs[:dims])
	}
	if len(subs) > dims {
		e = &expr{Op: program.OpChar, Kind: program.Textual, Args: []*expr{e, subs[dims]}, Strict: strictBits(subs[dims:])}
	}
	return e
}

func strictBits(subs []*expr) uint32 {
	var bits uint32
	for d, sub := range subs {
		readsElement := sub.Has(func(e *expr) bool { return e.Op == program.OpChar || e.Op == program.OpRef && len(e.Args) > 0 })
		if readsElement || freeIndices(sub) == nil {
			bits |= 1 << d
		}
	}
	return bits
}

// join returns the `and` or the `or` of the parts that are not nil, flattened.
func join(op program.Op, parts ...*expr) *expr {
	var args []*expr
	for _, part := range parts {
		switch {
		case part == invalid:
			return invalid
		case part == nil:
		case part.Op == op:
			args = append(args, part.Args...)
		default:
			args = append(args, part)
		}
	}
	switch len(args) {
	case 0:
		return nil
	case 1:
		return args[0]
	}
	return program.Apply(op, args...)
}

// guarded returns a condition that holds where all guards and cond do. Unlike
// `and`, it does not drop a cond that is absent.
func guarded(cond *expr, guards ...*expr) *expr {
	if len(guards) == 0 {
		return cond
	}
	if cond != nil {
		cond = program.Apply(program.OpOr, cond, program.Apply(program.OpEq, program.Int(0), program.Int(1)))
	}
	return join(program.OpAnd, append(slices.Clip(guards), cond)...)
}

func (c *compiler) pattern(x *syntax.Pattern, in env) *program.Pattern {
	p := &program.Pattern{Pos: x.Pos, Text: syntax.FormatExpr(x)}
	for _, part := range x.Parts {
		class := &program.Class{Text: part.Text, Chars: part.Chars, Min: program.Int(1), Max: program.Int(1)}
		if class.Text == "" {
			class.Text = syntax.ClassText(part.Chars)
		}
		switch part.Quantifier {
		case '?':
			class.Min = program.Int(0)
		case '*':
			class.Min, class.Max = program.Int(0), nil
		case '+':
			class.Max = nil
		case '{':
			class.Min = c.number(part.Min, in)
			if class.Max = class.Min; part.Max != nil {
				class.Max = c.number(part.Max, in)
			}
		}
		p.Classes = append(p.Classes, class)
	}
	return p
}

// onLine names the line of pos, and its file if that is not the file of from.
func onLine(pos, from diag.Pos) string {
	if pos.File != from.File {
		return fmt.Sprintf("at %s:%d", pos.File, pos.Line)
	}
	return fmt.Sprintf("on line %d", pos.Line)
}
