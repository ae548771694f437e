package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A setTerm is one operand of a row of + and -.
type setTerm struct {
	op syntax.Op
	x  syntax.Expr
}

func setTerms(x syntax.Expr) []setTerm {
	x = syntax.Unparen(x)
	if b, ok := x.(*syntax.Binary); ok && (b.Op == syntax.Add || b.Op == syntax.Sub) {
		return append(setTerms(b.X), setTerm{b.Op, syntax.Unparen(b.Y)})
	}
	return []setTerm{{syntax.Add, x}}
}

// setChange translates the value of a set's definition, such as live_{i-1} - {a_i} + {b_i}.
func (c *compiler) setChange(s *symbol, d *syntax.Let, in env) *expr {
	terms := setTerms(d.Value)
	isBefore := func(x syntax.Expr) bool {
		ref, ok := x.(*syntax.Ref)
		return ok && ref.Name == s.proto.Name && len(ref.Subs) == 1 && len(d.Target.Subs) == 1 && !c.isStart(d) &&
			sameLine(ref.Subs[0], &syntax.Binary{Op: syntax.Sub, X: d.Target.Subs[0], Y: &syntax.Number{Text: "1"}})
	}
	if len(terms) > 1 && terms[1].op == syntax.Add && isBefore(terms[1].x) {
		terms[0], terms[1] = terms[1], terms[0]
	}
	change := &expr{Op: program.OpChange, Args: []*expr{program.Int(0)}}
	if isBefore(terms[0].x) {
		change.Args[0], terms = c.setAt(terms[0].x, in), terms[1:]
	}
	for _, term := range terms {
		braces, ok := term.x.(*syntax.Braces)
		if !ok {
			before := s.proto.Name + "_{i-1}"
			c.errorf(term.x.Position(), "write "+before+" + {x_i}, "+before+" - {x_i}, "+before+" or {}",
				"a set is made of itself on the line before and of members in braces, and %s is neither", syntax.FormatExpr(term.x))
			return invalid
		}
		for _, x := range braces.Elems {
			change.Args = append(change.Args, c.setStep(s, term.op, x, in))
		}
	}
	if slices.Contains(change.Args, invalid) {
		return invalid
	}
	return change
}

// setStep adds or removes a member, or one for each value of the indices that are its own.
func (c *compiler) setStep(s *symbol, op syntax.Op, x syntax.Expr, in env) *expr {
	before, known := c.errors, len(in.free.found)
	own := &freeSet{found: slices.Clone(in.free.found)}
	step := &expr{Op: program.OpInsert, Args: c.member(x, s, env{free: own})}
	if op == syntax.Sub {
		step.Op = program.OpErase
	}
	if c.checkFree(own, "this member"); step.Args == nil || c.errors > before {
		return invalid
	}
	indices := without(own.indices()[known:], nil)
	if aggregatesOver(step, indices...) {
		c.errorf(x.Position(), "name it with a let of its own", "an aggregate in a member cannot depend on the member's index")
		return invalid
	}
	return c.each(step, indices, step.Args, x)
}

// member translates a member of the set s to its values, or returns nil after an error.
func (c *compiler) member(x syntax.Expr, s *symbol, in env) (values []*expr) {
	parts := []syntax.Expr{x}
	if tuple, ok := syntax.Unparen(x).(*syntax.Tuple); ok {
		parts = tuple.Elems
	}
	for _, part := range parts {
		values = append(values, c.value(part, in))
	}
	if slices.Contains(values, invalid) {
		return nil
	}
	st := s.let.state
	if st.member == nil {
		st.member, st.memberPos, st.Width = values, x, len(values)
	}
	if !slices.EqualFunc(values, st.member, func(a, b *expr) bool { return a.Kind.IsNumber() == b.Kind.IsNumber() }) {
		hint := "all the members of a set are of one kind"
		if len(values) == len(st.member) {
			hint += "; " + hintStringType
		}
		c.errorf(x.Position(), hint, "%s is %s, but %s holds %s, which is %s",
			syntax.FormatExpr(x), memberKind(values), s.proto.Name, syntax.FormatExpr(st.memberPos), memberKind(st.member))
		return nil
	}
	return values
}

func memberKind(values []*expr) string {
	names := make([]string, len(values))
	for k, e := range values {
		names[k] = kindName(e)
	}
	if len(names) == 1 {
		return names[0]
	}
	return "a tuple of " + listNames(names)
}
