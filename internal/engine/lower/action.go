package lower

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

func (l *lowerer) action(a program.Action) {
	switch a := a.(type) {
	case *program.Check:
		l.check(a)
	case *program.Start:
		l.at = a.Aggregate.Pos
		l.start(a)
	case *program.Feed:
		l.at = a.Aggregate.Pos
		l.feed(a)
	case *program.Assign:
		l.at = a.Pos
		if a.Var.State != nil {
			l.change(a)
		} else {
			l.assign(a)
		}
	case *program.Reserve:
		l.reserve(a.Var, a.Subs)
	case *program.Sweep:
		l.sweep(a)
	case *program.Revisit:
		l.refuse("a constraint on the passes of a loop waits for a value that comes after them")
	}
}

func (l *lowerer) check(a *program.Check) {
	l.at = a.Atom.Pos
	cond := l.condition(a.Cond)
	if l.Max(l.holds(cond), l.isUndefined(cond.outcome)).Is(0) {
		return
	}
	test := l.value(a.Test)
	passes := l.Max(l.Not(l.truth(cond)), test.absent, l.Min(l.Not(test.undefined), l.truth(test)))
	l.require(l.Max(cond.missing, cond.absent, test.missing, l.Min(l.Not(cond.undefined), passes)), l.rejected)
	l.watcher.check(a)
}

func (l *lowerer) reserve(v *program.Var, subs []*program.Expr) {
	if id, stored := l.array(v); stored {
		l.emit(instruction{Op: register.Reserve, Data: id, More: l.regs(l.subscripts(subs)...)})
		l.commit()
	}
}

func (l *lowerer) assign(a *program.Assign) {
	type live struct{ cond, value value }
	var cases []live
	for _, c := range a.Cases {
		cond := l.condition(c.Cond)
		applies := l.holds(cond)
		if l.Max(applies, l.isUndefined(cond.outcome)).Is(0) {
			continue
		}
		l.insisting = applies.Is(1) && cases == nil
		cases = append(cases, live{cond, l.value(c.Value)})
		if l.insisting = false; applies.Is(1) {
			break
		}
	}
	form := l.latest(a.Var).Form
	f, fails, absent := l.Int(0), l.Int(1), l.Int(0)
	for k, c := range slices.Backward(cases) {
		applies, own := l.holds(c.cond), l.convert(c.value, form, a.Var.Name)
		if k == len(cases)-1 {
			f = own
		}
		f, absent = l.Select(applies, own, f), l.Select(applies, c.value.absent, absent)
		fails = l.Select(applies, l.Max(c.value.missing, l.isUndefined(c.value.outcome)), fails)
		fails = l.Max(fails, l.isUndefined(c.cond.outcome))
	}
	l.require(l.Not(fails), l.rejected)
	if absent.Is(1) {
		l.commit()
		l.reserve(a.Var, a.Subs)
		l.unset(l.latest(a.Var))
		return
	}
	l.require(l.Not(absent), bail)
	if f.Op == formula.Input {
		// That may be a home, which can change before this is used.
		own := l.fresh(1)
		l.move(own, f)
		f = l.input(own, f.Lo, f.Hi)
	}
	l.reg(f)
	l.bind(a.Var, a.Subs, l.inForm(form, f, l.fine()))
}

// predicate returns the position of a in the code's Predicates.
func (l *lowerer) predicate(a *program.Aggregate) int32 {
	if _, known := l.feeds[a]; !known {
		l.feeds[a] = add(&l.code.Predicates, register.Predicate{Slot: l.exact.Aggregate(a), Aggregate: a})
	}
	return l.feeds[a]
}

func (l *lowerer) start(a *program.Start) {
	if l.choice != nil {
		l.commit()
	}
	if !a.Aggregate.KeepsRows() {
		if a.Cond != nil {
			l.refuse("%s starts only under a condition", a.Aggregate.Text)
		}
		v := l.aggregate(a.Aggregate)
		if l.set(v, l.Int(0)); v.vanishes {
			l.unset(v)
		}
		return
	}
	applies, ends := l.holds(l.condition(a.Cond)), [2]expr{l.Int(0), l.Int(0)}
	if a.From != nil {
		bounds, o := l.values([]*program.Expr{a.From, a.To})
		l.require(l.Not(l.Min(applies, l.isUndefined(o))), bail)
		applies, ends = l.Min(applies, l.isOK(o)), [2]expr{l.asInteger(bounds[0]), l.asInteger(bounds[1])}
	}
	start := instruction{Op: register.Start, A: l.reg(ends[0]), B: l.reg(ends[1]), Data: l.predicate(a.Aggregate)}
	if applies.Is(1) {
		l.emit(start)
		return
	}
	l.emit(instruction{Op: register.Shut, Data: start.Data})
	skip, forget := l.newLabel(), l.conditional()
	l.require(applies, skip)
	l.emit(start)
	forget()
	l.place(skip)
}

func (l *lowerer) feed(a *program.Feed) {
	cond := l.condition(a.Cond)
	if l.Max(l.holds(cond), l.isUndefined(cond.outcome)).Is(0) {
		return
	}
	row, o := l.values(a.Args)
	l.require(l.Not(l.Max(l.isUndefined(cond.outcome), l.Min(l.holds(cond), l.isUndefined(o)))), bail)
	applies := l.Min(l.holds(cond), l.isOK(o))
	switch kind := a.Aggregate.Builtin; {
	case applies.Is(0):
	case kind.Takes == builtin.Condition:
		l.accumulate(a.Aggregate, l.whole(l.Int(1), l.fine()), l.Min(applies, l.truth(row[0])))
	case !a.Aggregate.KeepsRows():
		l.accumulate(a.Aggregate, row[0], applies)
	default:
		if a.Args[0].Kind == program.Boolean {
			row[0] = l.whole(l.truth(row[0]), l.fine())
		}
		l.feedPredicate(a.Aggregate, row, applies)
	}
}

func (l *lowerer) accumulate(a *program.Aggregate, row value, applies expr) {
	v := l.aggregate(a)
	before := l.lookUp(v)
	if !before.open {
		l.refuse("%s may not have started", a.Text)
	}
	in := instruction{A: v.Home, B: l.reg(l.convert(row, v.Form, a.Text)), C: l.reg(applies)}
	switch kind := a.Builtin; {
	case kind.Has(builtin.Additive):
		in.Op = register.Sum
	case kind == builtin.Min:
		in.Op = register.Least
	case kind == builtin.Max:
		in.Op = register.Greatest
	case v.Scale == 1:
		in.Op, in.Data = register.Fold, add(&l.code.Functions, kind)
	default:
		l.refuse("%s is of fractions", a.Text)
	}
	l.emit(in)
	l.commit()
	if before.f = l.home(v, l.depth()); v.vanishes {
		before.absent = l.flag(v.Home + 2)
	}
	l.bindings[v.Slot] = before
}

func (l *lowerer) feedPredicate(a *program.Aggregate, row []value, applies expr) {
	in := instruction{Op: register.Feed, Data: l.predicate(a), C: l.reg(applies), Else: l.rejected}
	if len(row) <= 2 && !slices.ContainsFunc(row, func(v value) bool { return v.kind != register.Number || !v.over.Is(1) }) {
		in.A, in.B = l.reg(row[0].f), l.reg(row[len(row)-1].f)
	} else {
		list := l.code.Predicates[in.Data]
		for _, v := range row {
			form := formOf(v)
			list.Row, in.More = append(list.Row, form), append(in.More, l.reg(l.convert(v, form, a.Text)))
		}
		in.Op, in.Data = register.FeedList, add(&l.code.Predicates, list)
	}
	l.emit(in)
	l.commit()
}
