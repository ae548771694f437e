package section

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A degree, a sorted list or an aggregate with by has no usual notation. It stands in a formula as a short symbol,
// and a clause after the formula says what that is.

// vertex is the index of a degree.
const vertex = "vertex"

func isDegree(call *syntax.Call) bool { return called(call) == builtin.Degree }

// tablesIn lists the tables in n, each once.
func tablesIn(n syntax.Node) (tables []*syntax.Call) {
	syntax.Inspect(n, func(inner syntax.Node) bool {
		call, ok := inner.(*syntax.Call)
		same := func(known *syntax.Call) bool { return syntax.FormatExpr(known) == syntax.FormatExpr(call) }
		if ok && (call.By != nil || called(call).Is(builtin.Table)) && !slices.ContainsFunc(tables, same) {
			tables = append(tables, call)
		}
		return true
	})
	return tables
}

func texEntry(x *syntax.Call) string {
	switch {
	case isDegree(x):
		return `\deg(` + tex(&syntax.Ref{Name: vertex}) + ")"
	case x.By == nil:
		return `\mathrm{sorted}(` + texList(x.Args, ", ") + ")"
	}
	return `\mathrm{` + x.Name + "}(" + texList(x.Args, ", ") + ` \mid ` + texList(x.By, ", ") + ")"
}

// explained adds to t, the words for decl, what each of its tables means.
func (d *describer) explained(decl syntax.Decl, t text) text {
	for k, call := range tablesIn(decl) {
		joint := ", and"
		if k == 0 {
			joint = ", where"
		}
		t = say("%s"+joint+" %s is %s", t, formula(texEntry(call)), d.meaning(call))
	}
	return t
}

func (d *describer) meaning(call *syntax.Call) text {
	var filter, within text
	if call.If != nil {
		filter = say(" with %s", d.claim(call.If))
	}
	if each := d.rowsOf(call); each != nil {
		within = say(" and the same %s", each)
	}
	switch b := called(call); {
	case b == builtin.Degree && len(call.Args) > 1:
		return say("the degree of any vertex among %s, given the edges %s%s (a loop counts twice)", value(call.Args[0]), together(call.Args[1:]), filter)
	case call.By == nil && within != nil:
		return say("what stands in that place once the values %s%s that have the same %s are in ascending order", together(call.Args), filter, d.rowsOf(call))
	case call.By == nil:
		return say("what stands in that place once the values %s%s are in ascending order", together(call.Args), filter)
	case b == builtin.Count:
		return say("how often %s among the items%s that have the same %s%s", d.claim(call.Args[0]), filter, together(call.By), within)
	case b == builtin.Sum && isNumber(call.Args[0], "1"):
		return say("the number of items%s that have the same %s%s", filter, together(call.By), within)
	default:
		noun := map[*builtin.Builtin]string{builtin.Min: "least value", builtin.Max: "greatest value"}[b]
		return say("the "+cmp.Or(noun, call.Name)+" of %s over the items%s that have the same %s%s", value(call.Args[0]), filter, together(call.By), within)
	}
}

// definition words a let. One that is a whole sorted list needs no formula.
func (d *describer) definition(decl *syntax.Let) text {
	if call, ok := decl.Value.(*syntax.Call); ok && called(call) == builtin.Sorted && decl.Cond == nil && call.If == nil && call.For == nil {
		return say("let %s be the values %s in ascending order", value(decl.Target), together(call.Args))
	}
	t := say("let %s", d.claim(&syntax.Chain{Operands: []syntax.Expr{decl.Target, decl.Value}, Ops: []syntax.Op{syntax.Eq}}))
	if own := d.indicesOfMembers(decl); own != nil {
		t = say("%s, with a member for each %s", t, enumerate(values(own), "and"))
	}
	if decl.Cond != nil {
		t = say("%s if %s", t, d.claim(decl.Cond))
	}
	return d.explained(decl, t)
}

// indicesOfMembers lists those over which the braces of a set range, as j does in {a_j}.
func (d *describer) indicesOfMembers(decl *syntax.Let) (own []syntax.Expr) {
	syntax.Inspect(decl.Value, func(n syntax.Node) bool {
		if braces, ok := n.(*syntax.Braces); ok {
			for _, index := range d.freeIndices(braces) {
				named := func(x syntax.Expr) bool { return syntax.FormatExpr(x) == index.Name }
				if !slices.ContainsFunc(decl.Target.Subs, named) && !slices.ContainsFunc(own, named) {
					own = append(own, index)
				}
			}
		}
		_, isSum := n.(*syntax.Binary)
		return isSum
	})
	return own
}
