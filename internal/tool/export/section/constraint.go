package section

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

func (d *describer) constraints(decls []syntax.Decl) (items []block) {
	// The first definition whose condition holds is the one that counts.
	defined := map[string]bool{}
	for _, decl := range decls {
		var t text
		switch decl := decl.(type) {
		case *syntax.Constraint:
			t = d.explained(decl, d.claim(decl.X))
		case *syntax.Let:
			target := syntax.FormatExpr(decl.Target)
			if t = d.definition(decl); defined[target] {
				t = say("otherwise, %s", t)
			}
			defined[target] = true
		case *syntax.Check:
			t = say("the condition %s holds, where arrays count from 0", code(decl.OneLine()))
		default:
			continue
		}
		if len(t) > 1 || t[0].kind != formulaSpan {
			t = sentence(t)
		}
		items = append(items, block{text: t})
	}
	return items
}

// claim returns a condition as a clause.
func (d *describer) claim(x syntax.Expr) text {
	switch x := x.(type) {
	case *syntax.Guarded:
		return say("if %s, then %s", d.claim(x.Cond), d.claim(x.X))
	case *syntax.Paren:
		return say("(%s)", d.claim(x.X))
	case *syntax.Unary:
		if call, ok := syntax.Unparen(x.X).(*syntax.Call); ok && x.Op == syntax.Not && called(call).Not() != nil {
			if t := d.rowsClaim(call, called(call).Not()); t != nil {
				return t
			}
		}
		if in, ok := syntax.Unparen(x.X).(*syntax.In); ok && x.Op == syntax.Not && len(elements(in.X)) == 1 {
			if set, isLet := in.Set.(*syntax.Ref); isLet {
				return besides(besides(value(in.X), formula(`\notin`)), value(set))
			}
		}
		if x.Op == syntax.Not {
			return say("it is false that (%s)", d.claim(syntax.Unparen(x.X)))
		}
	case *syntax.Binary:
		if x.Op == syntax.And || x.Op == syntax.Or {
			side := func(side syntax.Expr) text {
				if inner, ok := side.(*syntax.Binary); ok && inner.Op != x.Op {
					side = &syntax.Paren{X: side}
				}
				return d.claim(side)
			}
			return say("%s "+string(x.Op)+" %s", side(x.X), side(x.Y))
		}
	case *syntax.Chain:
		return d.comparison(x)
	case *syntax.In:
		return membership(x)
	case *syntax.Call:
		if t := d.predicate(x); t != nil {
			return t
		}
	}
	return value(x)
}

func (d *describer) comparison(x *syntax.Chain) text {
	if call, ok := x.Operands[0].(*syntax.Call); ok && len(x.Ops) == 1 && isAggregate(call) {
		var subject text
		switch {
		case called(call) == builtin.Total && call.If == nil && d.testCases:
			subject = say("the sum of %s over all test cases", value(call.Args[0]))
		case called(call) == builtin.Total && call.If == nil:
			subject = say("the sum of %s over the whole input", value(call.Args[0]))
		case called(call) == builtin.Count && call.If == nil && indicesOf(call) != nil:
			subject = say("%sthe number of %s with %s", d.forEach(call), together(indicesOf(call)), d.claim(call.Args[0]))
		}
		if subject != nil {
			verb := map[syntax.Op]string{
				syntax.Lt: "is less than", syntax.Le: "does not exceed", syntax.Eq: "is exactly",
				syntax.Ne: "is not", syntax.Ge: "is at least", syntax.Gt: "is greater than",
			}[x.Ops[0]]
			return say("%s "+verb+" %s", subject, value(x.Operands[1]))
		}
	}
	t := value(x.Operands[0])
	for n, op := range x.Ops {
		t = besides(besides(t, formula(relation(op))), value(x.Operands[n+1]))
	}
	return t
}

// besides puts a gap between mathematics and what is not.
func besides(left, right text) text {
	if left[len(left)-1].kind == formulaSpan && right[0].kind == formulaSpan {
		return left.plus(right)
	}
	return say("%s %s", left, right)
}

func together(xs []syntax.Expr) text {
	if len(xs) == 1 {
		return value(xs[0])
	}
	return value(&syntax.Tuple{Elems: xs})
}

// forEach opens the sentence of an aggregate that `for` limits to one row.
func (d *describer) forEach(call *syntax.Call) text {
	if rows := d.rowsOf(call); rows != nil {
		return say("for each %s, ", rows)
	}
	return nil
}

// rowsOf lists the indices that `for` leaves free, or returns nil.
func (d *describer) rowsOf(call *syntax.Call) text {
	var rows []text
	for _, index := range d.freeIndices(call) {
		if call.For != nil && !slices.ContainsFunc(call.For, func(own *syntax.Ref) bool { return own.Name == index.Name }) {
			rows = append(rows, value(index))
		}
	}
	if rows == nil {
		return nil
	}
	return enumerate(rows, "and")
}

// predicate returns nil for a call that it has no words for.
func (d *describer) predicate(call *syntax.Call) text {
	b, args := called(call), call.Args
	switch {
	case claims[b] != "" && b.Is(builtin.Predicate):
		return d.rowsClaim(call, b)
	case claims[b] != "":
		return say("%s "+claims[b], enumerate(values(args), "and"))
	case b == builtin.Decimal && len(args) == 2:
		count := amount{args[1], args[1]}
		if r, ok := args[1].(*syntax.Range); ok {
			count = amount{r.From, r.To}
		}
		return say("%s is written with %s after the decimal point", value(args[0]), count.of(say("digit"), say("digits")))
	case b == builtin.Padded && len(args) == 2:
		return say("%s is not negative, and is padded with leading zeros to %s", value(args[0]), amount{args[1], args[1]}.of(say("digit"), say("digits")))
	}
	return nil
}

// rowsClaim is predicate for one over rows. It has no words for a pool of edges.
func (d *describer) rowsClaim(call *syntax.Call, b *builtin.Builtin) text {
	row := call.Args
	var within []text
	if b.Has(builtin.TakesRange) && len(row) > 1 {
		within, row = values(row[:1]), row[1:]
	}
	noun, subject := "values", together(row)
	switch pool, pooled := row[0].(*syntax.Braces); {
	case b.Has(builtin.OverEdges) && len(row) != 2:
		return nil
	case b.Has(builtin.OverEdges):
		noun = "edges"
	case b.Has(builtin.OverCorners):
		noun = "points"
	case len(row) > 1:
		noun = tupleNoun(len(row))
	case pooled:
		subject = enumerate(values(pool.Elems), "and")
	}
	if call.If != nil {
		subject = say("%s with %s", subject, d.claim(call.If))
	}
	return say("%sthe "+noun+" %s %s", d.forEach(call), subject, say(claims[b], within...))
}

func tupleNoun(size int) string {
	switch size {
	case 2:
		return "pairs"
	case 3:
		return "triples"
	}
	return "tuples"
}

func elements(x syntax.Expr) []syntax.Expr {
	if list, ok := x.(*syntax.List); ok {
		return list.Elems
	}
	return []syntax.Expr{x}
}

func membership(x *syntax.In) text {
	subject := enumerate(values(elements(x.X)), "and")
	if len(elements(x.X)) > 1 {
		subject = say("each of %s", subject)
	}
	switch set := x.Set.(type) {
	case *syntax.Braces:
		return say("%s is %s", subject, enumerate(values(set.Elems), "or"))
	case *syntax.Pattern:
		return say("%s consists of %s", subject, pattern(set))
	case *syntax.Call:
		return say("%s matches the regular expression %s", subject, value(set.Args[0]))
	}
	return value(x)
}

// An amount is a count, or a range of them.
type amount struct{ least, most syntax.Expr }

func isNumber(x syntax.Expr, digits string) bool {
	number, ok := x.(*syntax.Number)
	return ok && number.Text == digits
}

func (a amount) of(singular, plural text) text {
	switch {
	case a.least == a.most && isNumber(a.most, "1"):
		return say("one %s", singular)
	case a.least == a.most:
		return say("%s %s", value(a.most), plural)
	case isNumber(a.least, "0"):
		return say("at most %s", amount{a.most, a.most}.of(singular, plural))
	}
	return say("between %s and %s %s", value(a.least), value(a.most), plural)
}

func pattern(x *syntax.Pattern) text {
	parts := make([]text, len(x.Parts))
	for n, class := range x.Parts {
		singular, plural := characters(class.Chars)
		switch class.Quantifier {
		case 0:
			parts[n] = say("one %s", singular)
		case '?':
			parts[n] = say("at most one %s", singular)
		case '+':
			parts[n] = say("one or more %s", plural)
		case '*':
			parts[n] = say("zero or more %s", plural)
		default:
			count := amount{class.Min, class.Max}
			if class.Max == nil {
				count.most = class.Min
			}
			parts[n] = count.of(singular, plural)
		}
	}
	return join(parts, ", followed by ")
}

func characters(chars string) (singular, plural text) {
	class := syntax.ClassText(chars)
	if name := map[string]string{
		"[a-z]": "lowercase English letter", "[A-Z]": "uppercase English letter", "[A-Za-z]": "English letter", "[0-9]": "digit", "[1-9]": "non-zero digit",
	}[class]; name != "" {
		return say(name), say(name + "s")
	}
	var members []text
	for from := 0; from < len(chars); from++ {
		to := from
		for to+1 < len(chars) && chars[to+1] == chars[to]+1 && (isWord(chars[to:to+2]) || len(chars) > 90 && chars[to] != ' ') {
			to++
		}
		if to-from < 3 {
			members = append(members, literal(&syntax.String{Value: chars[from : from+1]}))
			continue
		}
		members = append(members, say("%s to %s", code(chars[from:from+1]), code(chars[to:to+1])))
		from = to
	}
	list := enumerate(members, "or")
	return say("character (%s)", list), say("characters (%s)", list)
}
