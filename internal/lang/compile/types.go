package compile

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// maxDigits bounds a padded width and a decimal's places.
const maxDigits = 10_000

// A typing is what first gave a name its type.
type typing struct {
	pos  diag.Pos
	name string // as a message says it
	// reader is the `in` by which a string is read, and target its subject there.
	reader *syntax.In
	target *syntax.Ref
	// partial holds the sets that cover only some elements, as in `s_1 in [a-z]+`.
	partial []syntax.Expr
}

// inferTypes reads the types off bound literals and unconditional top-level constraints.
func (c *compiler) inferTypes() {
	for _, d := range c.file.Decls {
		if d, ok := d.(*syntax.Constraint); ok {
			for _, x := range conjuncts(d.X) {
				switch x := x.(type) {
				case *syntax.In:
					c.typeStrings(x)
				case *syntax.Call:
					if isSpelling(x) {
						c.typeSpelling(x)
					}
				}
			}
		}
	}
	syntax.Inspect(c.file, func(n syntax.Node) bool {
		if item, ok := n.(*syntax.Item); ok && item.Kind == syntax.VarItem && item.Literal != nil {
			c.typeLiteral(item)
		}
		_, isExpr := n.(syntax.Expr)
		return !isExpr
	})
}

// conjuncts returns the parts of x that `and` joins.
func conjuncts(x syntax.Expr) []syntax.Expr {
	x = syntax.Unparen(x)
	if b, ok := x.(*syntax.Binary); ok && b.Op == syntax.And {
		return append(conjuncts(b.X), conjuncts(b.Y)...)
	}
	return []syntax.Expr{x}
}

// members returns the elements of a comma list, or x alone.
func members(x syntax.Expr) []syntax.Expr {
	if list, ok := x.(*syntax.List); ok {
		return list.Elems
	}
	return []syntax.Expr{x}
}

// setType reports whether s has no other type.
func (c *compiler) setType(s *symbol, at diag.Pos, name string, typ program.Type) bool {
	if s.typing == nil {
		s.typing, s.proto.Type = &typing{pos: at, name: name}, typ
		s.kind = [...]program.Kind{program.Whole, program.Rational, program.Textual}[typ]
	} else if s.typing.name != name {
		c.errorf(at, "a name has one type in a file; use two names", "%s is %s here, but %s on line %d",
			s.proto.Name, name, s.typing.name, s.typing.pos.Line)
	}
	return s.typing.name == name
}

// printed returns the printed variable that x is an element of, or nil.
func (c *compiler) printed(x syntax.Expr) (*symbol, *syntax.Ref) {
	if ref, ok := x.(*syntax.Ref); ok {
		if s := c.symbols[ref.Name]; s != nil && s.let == nil && len(ref.Subs) == s.proto.Dims {
			return s, ref
		}
	}
	return nil, nil
}

// coversAll reports whether the subscripts are different free indices.
func (c *compiler) coversAll(ref *syntax.Ref) bool {
	var seen []string
	for _, sub := range ref.Subs {
		if !c.isFreeIndex(sub) || slices.Contains(seen, sub.(*syntax.Ref).Name) {
			return false
		}
		seen = append(seen, sub.(*syntax.Ref).Name)
	}
	return true
}

func (c *compiler) isFreeIndex(x syntax.Expr) bool {
	ref, ok := x.(*syntax.Ref)
	return ok && ref.Subs == nil && len(ref.Name) == 1 && c.symbols[ref.Name] == nil
}

// How well a set of strings serves to read a variable. A smaller one is better.
const (
	byWords = iota
	byClasses
	byRegex
	byNothing // it holds strings, but not only constants
	notStrings
)

func (c *compiler) readerRank(set syntax.Expr) int {
	switch set := set.(type) {
	case *syntax.Pattern:
		return byClasses
	case *syntax.Call:
		return byRegex
	case *syntax.Braces:
		words := 0
		for _, x := range set.Elems {
			if _, ok := c.constantString(x); ok {
				words++
			}
		}
		if words == len(set.Elems) {
			return byWords
		}
		if words > 0 {
			return byNothing
		}
	}
	return notStrings
}

func (c *compiler) constantString(x syntax.Expr) (string, bool) {
	switch x := syntax.Unparen(x).(type) {
	case *syntax.String:
		return x.Value, true
	case *syntax.Ref:
		if s := c.symbols[x.Name]; s != nil && c.isConstant(s) && c.constant(s).Op == program.OpString {
			return c.constant(s).Text, true
		}
	}
	return "", false
}

func (c *compiler) typeStrings(in *syntax.In) {
	rank := c.readerRank(in.Set)
	for _, x := range members(in.X) {
		s, ref := c.printed(x)
		if s == nil || rank == notStrings || !c.setType(s, ref.Pos, "a string", program.String) {
			continue
		}
		switch t := s.typing; {
		case rank == byNothing || !c.coversAll(ref):
			t.partial = append(t.partial, in.Set)
		case t.reader == nil || rank < c.readerRank(t.reader.Set):
			t.reader, t.target = in, ref
		}
	}
}

func isSpelling(x *syntax.Call) bool {
	return x.Name == builtin.Decimal.Name || x.Name == builtin.Padded.Name
}

func (c *compiler) typeSpelling(x *syntax.Call) {
	usage := "write padded(h, 2), once for each variable"
	if x.Name == builtin.Decimal.Name {
		usage = "write decimal(x, 2) or decimal(x, 0..6), once for each variable"
	}
	if len(x.Args) != 2 || x.For != nil || x.If != nil {
		c.errorf(x.Pos, usage, "%s takes a variable and a number of digits", x.Name)
		return
	}
	s, ref := c.printed(x.Args[0])
	if s == nil || !c.coversAll(ref) {
		if s != nil {
			usage = "a type holds for every element; write " + s.proto.Element()
		}
		before := c.errors
		if c.value(x.Args[0], env{free: &freeSet{}}); c.errors == before {
			c.errorf(x.Args[0].Position(), usage, "%s needs a printed variable here", x.Name)
		}
		return
	}
	least, most := x.Args[1], x.Args[1]
	if r, ok := least.(*syntax.Range); ok && x.Name == builtin.Decimal.Name {
		least, most = r.From, r.To
	}
	if x.Name == builtin.Padded.Name {
		width := c.digits(least, 1)
		if c.setType(s, ref.Pos, fmt.Sprintf("an integer padded to %d digits", width), program.Integer) {
			s.proto.Width = width
		}
		return
	}
	from := c.digits(least, 0)
	to := c.digits(most, from)
	if c.setType(s, ref.Pos, fmt.Sprintf("a decimal with %d..%d places", from, to), program.Decimal) {
		s.proto.MinPlaces, s.proto.MaxPlaces = from, to
	}
}

func (c *compiler) digits(x syntax.Expr, least int) int {
	e := c.number(x, env{})
	n, ok := e.Num.Int64()
	if e != invalid && (e.Op != program.OpNumber || !ok || n < int64(least) || n > maxDigits) {
		c.errorf(x.Position(), "write a constant, such as 2", "the number of digits must be an integer from %d to %d", least, maxDigits)
		return least
	}
	return max(int(n), least)
}

func (c *compiler) typeLiteral(item *syntax.Item) {
	s := c.symbols[item.Ref.Name]
	number, isNumber := item.Literal.(*syntax.Number)
	switch {
	case !isNumber:
		c.setType(s, item.Pos, "a string", program.String)
	case s.proto.Width != len(number.Text) || number.Text[0] == '-':
		c.setType(s, item.Pos, "an integer", program.Integer)
	}
}
