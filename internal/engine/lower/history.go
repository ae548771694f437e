package lower

import (
	"maps"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A set or a changing array stays in the exact machine, and the code works on it in place. A question names its
// line, so the changes of the running line cannot disturb one about the line before. A value that is drawn again
// therefore needs no undo but a Revert before the line changes anything.

// onHistory returns an instruction on the contents of v, for the passes in which applies holds.
func (l *lowerer) onHistory(op register.Op, v *program.Var, line, applies expr, key []value) instruction {
	source := register.History{Slot: l.exact.History(v), Var: v}
	in := instruction{Op: op, A: register.Zero, B: l.reg(line), C: l.reg(applies)}
	for _, part := range key {
		source.Key, in.More = append(source.Key, formOf(part)), append(in.More, l.reg(l.convert(part, formOf(part), v.Name)))
	}
	in.Data = add(&l.code.Histories, source)
	in.Shared = int32(slices.IndexFunc(l.code.Histories, func(other register.History) bool { return other.Var == v }))
	return in
}

func formOf(v value) register.Form { return register.Form{Kind: v.kind, Scale: max(v.over.Lo, 1)} }

// lineOf returns the line that a Ref to a state names, and whether there is such a line.
func (l *lowerer) lineOf(ref *program.Expr) (expr, outcome) {
	return l.asInteger(l.value(program.LineOf(ref.Args))), l.value(ref).outcome
}

func (l *lowerer) member(e *program.Expr) value {
	line, exists := l.lineOf(e.Args[0])
	key, o := l.values(e.Args[1:])
	o = l.meet(exists, o)
	return l.whole(l.flag(l.result(1, l.onHistory(register.Contains, e.Args[0].Var, line, l.isOK(o), key))), o)
}

func (l *lowerer) stateElement(e *program.Expr) value {
	v, form := e.Args[0].Var, register.Form{Scale: l.scaleOf(e, nil)}
	if e.Kind == program.Textual {
		form = register.Form{Kind: register.String}
	}
	line, exists := l.lineOf(e.Args[0])
	first := l.value(e.Args[1])
	key, _ := l.values(e.Args[1].Subscripts())
	o := l.meet(exists, first.outcome)
	asked := l.elementKey(v, line, key)
	if known, done := l.loaded[asked]; done && len(key) == 1 {
		known.outcome = o
		return known
	}
	in := l.onHistory(register.Recall, v, line, l.isOK(o), key)
	in.D, l.code.Histories[in.Data].Value = l.reg(l.convert(first, form, v.Name)), form
	r := l.result(1, in)
	if l.loaded[asked] = l.inForm(form, l.anyInput(r), o); form.Kind == register.String {
		l.loaded[asked] = l.inForm(form, l.stringInput(r), o)
	}
	return l.loaded[asked]
}

// elementKey is where loaded has an element of a changing array with one subscript.
func (l *lowerer) elementKey(v *program.Var, line expr, key []value) loadKey {
	return loadKey{array: v, subs: [2]value{l.whole(line, l.fine()), key[0]}}
}

// changes gathers the instructions of one line, which wait until it is sure not to fail.
type changes struct {
	*lowerer
	v       *program.Var
	line    expr
	fails   expr
	pending []instruction
	// stored is the element that the last of those is sure to leave, if it exists.
	stored map[loadKey]value
}

// change lowers the Assign of a state.
func (l *lowerer) change(a *program.Assign) {
	c := &changes{lowerer: l, v: a.Var, line: l.integer(program.LineOf(a.Subs)), fails: l.Int(0)}
	none := c.firstOf(a.Cases, l.Int(1), func(e *program.Expr, applies expr) {
		if before := e.Args[0]; before.Op == program.OpRef {
			l.insisting = applies.Is(1)
			c.failIf(applies, l.Not(l.isOK(l.value(before).outcome)))
			l.insisting = false
		} else {
			c.pending = append(c.pending, l.onHistory(register.EraseAll, c.v, c.line, applies, nil))
		}
		for _, step := range e.Args[1:] {
			c.step(step, applies)
		}
	})
	l.require(l.Not(l.Max(c.fails, none)), l.rejected)
	if l.textOp == register.PutText {
		l.emit(l.onHistory(register.Revert, c.v, c.line, l.Int(1), nil))
	}
	for _, in := range c.pending {
		l.emit(in)
	}
	before := l.Plus(c.line, -1)
	maps.DeleteFunc(l.loaded, func(key loadKey, _ value) bool { return key.array == c.v && key.subs[0].f != before })
	maps.Copy(l.loaded, c.stored)
	size := l.Int(0)
	if c.v.IsSet() {
		size = l.input(l.result(1, l.onHistory(register.Members, c.v, c.line, l.Int(1), nil)), 0, Farthest)
	}
	l.bind(c.v, a.Subs, l.whole(size, l.fine()))
}

func (c *changes) failIf(applies, cond expr) { c.fails = c.Max(c.fails, c.Min(applies, cond)) }

// firstOf calls take for each case that may be the first to apply where open holds, and returns whether none does.
func (c *changes) firstOf(cases []*program.LetCase, open expr, take func(value *program.Expr, applies expr)) expr {
	for _, own := range cases {
		if open.Is(0) {
			break
		}
		cond := c.condition(own.Cond)
		c.failIf(open, c.isUndefined(cond.outcome))
		if applies := c.Min(open, c.holds(cond)); !applies.Is(0) {
			take(own.Value, applies)
		}
		open = c.Min(open, c.Not(c.holds(cond)))
	}
	return open
}

func (c *changes) step(e *program.Expr, applies expr) {
	switch e.Op {
	case program.OpEach:
		c.refuse("%s changes many elements at once", c.v.Name)
	case program.OpStore:
		c.store(e, applies)
	default:
		op := register.Insert
		if e.Op == program.OpErase {
			op = register.Erase
		}
		key, o := c.values(e.Args)
		c.failIf(applies, c.Max(o.missing, c.isUndefined(o)))
		c.pending = append(c.pending, c.onHistory(op, c.v, c.line, c.Min(applies, c.isOK(o)), key))
	}
}

func (c *changes) store(e *program.Expr, open expr) {
	first := c.value(e.Args[0]).outcome
	c.firstOf(e.StoreCases(), c.Min(open, c.Not(c.Max(first.missing, first.absent))), func(source *program.Expr, applies expr) {
		key, _ := c.values(e.Args[0].Subscripts())
		v := c.value(source)
		applies = c.Min(applies, c.isOK(first))
		c.failIf(applies, c.Max(v.missing, c.isUndefined(v.outcome)))
		c.require(c.Not(c.Min(applies, v.absent)), bail)
		in := c.onHistory(register.Replace, c.v, c.line, applies, key)
		in.A, c.code.Histories[in.Data].Value = c.reg(c.convert(v, formOf(v), c.v.Name)), formOf(v)
		if c.pending, c.stored = append(c.pending, in), nil; applies == c.isOK(first) && len(key) == 1 && v.kind == register.Number {
			c.stored = map[loadKey]value{c.elementKey(c.v, c.line, key): v}
		}
	})
}

// forgetHistories empties the states of a pass that ends.
func (l *lowerer) forgetHistories(scope *program.Scope) {
	for _, v := range l.program.Vars {
		if v.Scope == scope && slices.ContainsFunc(l.code.Histories, func(h register.History) bool { return h.Var == v }) {
			l.emit(l.onHistory(register.Forget, v, l.Int(0), l.Int(1), nil))
		}
	}
}

// hasState reports whether the program has a set or a changing array.
func (l *lowerer) hasState() bool {
	return slices.ContainsFunc(l.program.Vars, func(v *program.Var) bool { return v.State != nil })
}

// scaleOfElement is scaleOf for an OpElement, which is a first value or one that was stored.
func (l *lowerer) scaleOfElement(e *program.Expr, visiting []*program.Var) int64 {
	array, scale := e.Args[0].Var, l.scaleOf(e.Args[1], visiting)
	if slices.Contains(visiting, array) {
		return scale
	}
	for _, c := range array.Let.Cases {
		c.Value.Walk(func(step *program.Expr) {
			for k := 0; step.Op == program.OpStore && k < len(step.StoreCases()); k++ {
				scale = l.commonScale(scale, l.scaleOf(step.StoreCases()[k].Value, append(visiting, array)))
			}
		})
	}
	return scale
}

// guardsOf returns a register for each membership of s, which says whether it applies.
func (w *writer) guardsOf(s *bounds.Site) (guards []register.Register) {
	for _, m := range s.Memberships {
		guards = append(guards, w.reg(w.closer.Holds(m.Guard)))
	}
	w.kept = append(w.kept, guards...)
	return guards
}
