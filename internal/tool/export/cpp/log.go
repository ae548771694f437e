package cpp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/input/boundslog"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// This file writes, as code, what package boundslog does with events.

func isLogged(v *program.Var) bool {
	return v.Name != "" && slices.ContainsFunc(v.Reads, func(r *program.Read) bool { return r.Literal == nil })
}

func (u *unit) extent(v *program.Var) string { return u.vars[v] + "seen" }

func (u *unit) loggedVars() []*program.Var {
	vars := slices.DeleteFunc(slices.Clone(u.p.Vars), func(v *program.Var) bool { return !isLogged(v) })
	slices.SortStableFunc(vars, func(a, b *program.Var) int { return cmp.Compare(a.Name, b.Name) })
	return vars
}

func (u *unit) declareExtents() {
	for _, v := range u.loggedVars() {
		at := v.Pos
		at.File = fileName(at)
		constants := boundslog.Constants(u.p, v)
		fmt.Fprintf(&u.declarations, "Extent %s{%s, %s, %d, {%q, %q}};\n",
			u.extent(v), quote(v.Name), quote(boundslog.Location(at, v.Name)), v.MaxPlaces, constants[0], constants[1])
	}
}

func (u *unit) extentList(namespace string) string {
	var list []string
	for _, v := range u.loggedVars() {
		list = append(list, "&"+namespace+"::"+u.extent(v))
	}
	return strings.Join(list, ", ")
}

func (u *unit) logRead(n *program.Read) {
	v := n.Var
	if n.Literal != nil || !isLogged(v) {
		return
	}
	value := &program.Expr{Op: program.OpRef, Var: v, Args: n.Subs}
	if v.Type == program.String {
		value = program.Apply(program.OpLen, value)
	}
	calls := []string{fmt.Sprintf("%s.see(%s)", u.extent(v), u.expr(value))}
	if p := v.Pattern; p != nil && len(p.Classes) == 1 {
		for side, count := range []*program.Expr{p.Classes[0].Min, p.Classes[0].Max} {
			if count != nil && count.Op == program.OpNumber {
				calls = append(calls, u.bound(v, side, value, count, false))
			}
		}
	}
	u.line("if (logging) %s;", strings.Join(calls, ", "))
}

func sideName(side int) string { return [...]string{"Low", "High"}[side] }

func (u *unit) bound(v *program.Var, side int, value, limit *program.Expr, strict bool) string {
	return fmt.Sprintf("%s.bound(%s, %s, %s, %v)", u.extent(v), sideName(side), u.expr(value), u.expr(limit), strict)
}

// subject returns the variable that x is, or is the length of, if it is logged.
func subject(x *program.Expr) *program.Var {
	if x.Op == program.OpLen {
		x = x.Args[0]
	}
	if x.Op != program.OpRef || !isLogged(x.Var) {
		return nil
	}
	return x.Var
}

func (u *unit) logCheck(test *program.Expr) {
	if !test.Op.IsBound() || !test.Args[0].Kind.IsNumber() {
		return
	}
	var calls []string
	strict := test.Op == program.OpLt
	if x := test.Args[0]; x.Builtin == builtin.Abs && test.Op != program.OpEq {
		if v := subject(x.Args[0]); v != nil {
			u.line("if (logging && held) %s.boundMagnitude(%s, %s, %v);", u.extent(v), u.expr(x), u.expr(test.Args[1]), strict)
		}
		return
	}
	for k, x := range test.Args {
		v, other, facing := subject(x), subject(test.Args[1-k]), 1-k
		switch {
		case v == nil || v == other:
		case other != nil && boundslog.IsOutside(v, other):
			calls = append(calls, fmt.Sprintf("%s.boundBy(%s, %s, %v)", u.extent(v), sideName(facing), u.extent(other), strict))
		default:
			if calls = append(calls, u.bound(v, facing, x, test.Args[1-k], strict)); test.Op == program.OpEq {
				calls = append(calls, u.bound(v, k, x, test.Args[1-k], false))
			}
		}
	}
	if calls != nil {
		u.line("if (logging && held) %s;", strings.Join(calls, ", "))
	}
}
