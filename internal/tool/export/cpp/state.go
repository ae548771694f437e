package cpp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// declareHistory declares the contents of a set or a changing array.
func (u *unit) declareHistory(v *program.Var) {
	u.needed.need(historyPiece)
	u.histories[v] = u.declare("History", v.Name+"Contents", v.Scope)
}

// askHistory spells an OpMember or an OpElement.
func (u *unit) askHistory(e *program.Expr) string {
	ref := e.Args[0]
	method, args := "has", e.Args[1:]
	if e.Op == program.OpElement {
		method, args = "element", slices.Concat(args, args[0].Subscripts())
	}
	return fmt.Sprintf("%s.%s(%s, %s, %s)", u.histories[ref.Var], method, u.expr(ref), u.expr(program.LineOf(ref.Args)), u.list(args, u.typed))
}

// change writes the Assign of a state.
func (u *unit) change(a *program.Assign) {
	history, line := u.histories[a.Var], u.expr(program.LineOf(a.Subs))
	what := cite("the definition of "+a.Var.Element(), a.Pos)
	var step func(e *program.Expr)
	step = func(e *program.Expr) {
		switch e.Op {
		case program.OpEach:
			u.indices[e.Index] = u.name(e.Index.Name)
			u.line("for ([[maybe_unused]] Num %s : Sweep(%s, %s)) {", u.indices[e.Index], u.expr(e.Args[0]), u.expr(e.Args[1]))
			if body := e.Args[2]; body.Op == program.OpInsert || body.Op == program.OpErase {
				u.line("    if (stateOf(%s) == Missing) continue;", u.list(body.Args, u.typed))
			}
			u.indented(func() { step(e.Args[2]) })
			u.line("}")
		case program.OpStore:
			first := u.operand(e.Args[0], atomLevel)
			u.line("if (%s.state() >= Undefined) {", first)
			u.indented(func() {
				u.firstCase(e.StoreCases(), what, "", func(value *program.Expr) {
					u.line("if (%s.state() == Known) MUST(%s.store(%s, %s, %s, %s));",
						first, history, what, line, u.typed(value), u.list(e.Args[0].Subscripts(), u.typed))
				})
			})
			u.line("}")
		default:
			u.line("MUST(%s.include(%s, %s, %v, %s));", history, what, line, e.Op == program.OpInsert, u.list(e.Args, u.typed))
		}
	}
	u.firstCase(a.Cases, what, "MUST(broken("+what+"));", func(change *program.Expr) {
		if before := change.Args[0]; before.Op == program.OpRef {
			u.line("MUST(%s.known() || broken(%s));", u.operand(before, atomLevel), what)
		} else {
			u.line("%s.eraseAll(%s);", history, line)
		}
		for _, e := range change.Args[1:] {
			step(e)
		}
	})
	u.line("assign(%s, Num(%s.members));", u.place(a.Var, a.Subs, a.Pos), history)
}

// firstCase writes the value of the first case that applies, or else otherwise.
func (u *unit) firstCase(cases []*program.LetCase, what, otherwise string, write func(value *program.Expr)) {
	conds := make([]string, len(cases))
	for k, c := range cases {
		conds[k] = u.condition(c.Cond)
	}
	u.line("switch (firstTrue({%s})) {", strings.Join(conds, ", "))
	for k, c := range cases {
		u.line("case %d:", k)
		u.indented(func() {
			write(c.Value)
			u.line("break;")
		})
	}
	u.line("case %d:", len(cases))
	u.line("    %s", strings.TrimSpace(otherwise+" break;"))
	u.line("default:")
	u.line("    MUST(broken(%s));", what)
	u.line("}")
}
