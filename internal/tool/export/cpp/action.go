package cpp

import (
	"fmt"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

func (u *unit) actions(list []program.Action) {
	u.indented(func() {
		for _, a := range list {
			u.action(a)
		}
	})
}

func (u *unit) action(a program.Action) {
	switch a := a.(type) {
	case *program.Check:
		if what := cite(a.Atom.Text, a.Atom.Pos); a.Cond == nil {
			u.line("MUST(require(%s, %s));", u.expr(a.Test), what)
		} else {
			u.line("MUST(requireIf(%s, %s, %s));", u.expr(a.Cond), u.expr(a.Test), what)
		}
		u.logCheck(a.Test)
	case *program.Start:
		u.start(a)
	case *program.Feed:
		u.feed(a)
	case *program.Assign:
		if a.Var.State != nil {
			u.change(a)
			return
		}
		u.needed.need(letPiece)
		cases := make([]string, len(a.Cases))
		for k, c := range a.Cases {
			cases[k] = fmt.Sprintf("{%s, %s}", u.condition(c.Cond), u.expr(c.Value))
		}
		u.line("MUST(define(%s, %s, {%s}));", u.place(a.Var, a.Subs, a.Pos), cite("the definition of "+a.Var.Element(), a.Pos), strings.Join(cases, ", "))
	case *program.Reserve:
		u.reserve(a)
	case *program.Sweep:
		u.indices[a.Index] = u.name(a.Index.Name)
		u.line("for ([[maybe_unused]] Num %s : Sweep(%s, %s)) {", u.indices[a.Index], u.expr(a.From), u.expr(a.To))
		u.actions(a.Body)
		u.line("}")
	case *program.Revisit:
		u.revisit(a)
	}
}

func (u *unit) condition(e *program.Expr) string {
	if e == nil {
		return "true"
	}
	return u.expr(e)
}

func (u *unit) start(a *program.Start) {
	name := u.aggregates[a.Aggregate]
	switch b := a.Aggregate.Builtin; {
	case !a.Aggregate.KeepsRows() && b.Has(builtin.Additive):
		u.line("%s.start(0);", name)
	case !a.Aggregate.KeepsRows():
		u.line("%s.start(Num());", name)
	default:
		args := []string{u.counterpart(b).name, u.condition(a.Cond)}
		if args[0] == "" {
			args = args[1:]
		}
		if b.Has(builtin.TakesRange) {
			args = append(args, u.expr(a.From), u.expr(a.To))
		}
		u.line("%s.start(%s);", name, strings.Join(args, ", "))
	}
}

func (u *unit) feed(a *program.Feed) {
	name := u.aggregates[a.Aggregate]
	if a.Aggregate.IsTable() {
		u.line("%s.add(%s, %s);", name, u.condition(a.Cond), u.list(a.Args, u.typed))
		return
	}
	if !a.Aggregate.IsPredicate() {
		combine := u.counterpart(a.Aggregate.Builtin).name
		u.line("%s.add(%s, %s, %s);", name, combine, u.condition(a.Cond), u.expr(a.Args[0]))
		return
	}
	u.line("MUST(%s.add(%s, %s, %s));", name, cite(a.Aggregate.Text, a.Aggregate.Pos), u.condition(a.Cond), u.list(a.Args, u.typed))
}

func (u *unit) reserve(a *program.Reserve) {
	if !isStored(a.Var) {
		return
	}
	statement := u.vars[a.Var]
	var known []string
	for _, sub := range a.Subs {
		if statement += ".place(" + u.expr(sub) + ")"; sub.Op != program.OpIndex && sub.Op != program.OpNumber {
			known = append(known, "isWhole("+u.expr(sub)+")")
		}
	}
	if len(a.Subs) < a.Var.Dims {
		statement += ".reserve()"
	}
	if known != nil {
		statement = "if (" + strings.Join(known, " && ") + ") " + statement
	}
	u.line("%s;", statement)
}

func (u *unit) revisit(a *program.Revisit) {
	passes, frame, at := u.retained[a.Scope], strings.Join(u.frame(a.Scope), ", "), u.name("at")
	// An activation of the rule may be live further out.
	if a.Scope.Rule != nil {
		u.line("pushFrame(callStack, %s);", frame)
		defer u.line("popFrame(callStack, %s);", frame)
	}
	u.line("for (i64 %s = 0; %s < %s.size; %s += frameSize(%s)) {", at, at, passes, at, frame)
	u.line("    loadFrame(%s, %s, %s);", passes, at, frame)
	u.actions(a.Body)
	u.line("    storeFrame(%s, %s, %s);", passes, at, frame)
	u.line("}")
}
