package lower

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Each value is also put in its variable's home, where code after a join, or in
// a later pass, finds it. Most homes are never read, and pruning drops the moves.

// variable is the latest value of a program's variable, or a numeric aggregate, or an index from outside.
type variable struct {
	register.Variable
	scope *program.Scope
	// source is nil unless it is a program's variable.
	source *program.Var
	// vanishes means that it can be absent again after it had a value.
	vanishes bool
	// imported is its binding, if it comes from outside and the code does not change it.
	imported *binding
}

// binding is what is known of a variable at one point.
type binding struct {
	f, absent expr
	// open means that an aggregate is sure to take rows.
	open bool
}

type snapshot map[machine.Slot]binding

func (l *lowerer) snapshot() snapshot { return maps.Clone(l.bindings) }
func (l *lowerer) restore(s snapshot) { l.bindings = maps.Clone(s) }

func (l *lowerer) declare(slot machine.Slot, describe func() variable) *variable {
	v := l.variables[slot]
	if v == nil {
		v = new(describe())
		v.Slot, v.Home, l.variables[slot] = slot, l.fresh(3), v
	}
	return v
}

func (l *lowerer) latest(v *program.Var) *variable {
	return l.declare(l.exact.Latest(v), func() variable {
		return variable{Variable: register.Variable{Form: l.formOf(v)}, scope: v.Scope, source: v, vanishes: v.Let != nil}
	})
}

func (l *lowerer) aggregate(a *program.Aggregate) *variable {
	return l.declare(l.exact.Aggregate(a), func() variable {
		scale := int64(1)
		for _, term := range a.Terms {
			scale = l.commonScale(scale, l.scaleOf(term.Args[0], nil))
		}
		form := register.Form{Scale: scale}
		return variable{Variable: register.Variable{Form: form}, scope: a.Scope, vanishes: !a.Builtin.Has(builtin.Additive)}
	})
}

func (l *lowerer) formOf(v *program.Var) register.Form {
	switch {
	case l.facts.numerals[v.ID]:
		return register.Form{Kind: register.Numeral}
	case v.Type != program.String:
		return register.Form{Scale: l.scaleOf(&program.Expr{Op: program.OpRef, Var: v}, nil)}
	case v.Let != nil:
		l.refuse("the let %s is a string", v.Name)
	case v.LengthOnly:
		return register.Form{Scale: 1}
	case bounds.IsSymbol(v):
		return register.Form{Kind: register.Symbol}
	}
	return register.Form{Kind: register.String}
}

// scaleOf guesses by what e must be multiplied to be an integer. A wrong guess is found out where a value is bound.
func (l *lowerer) scaleOf(e *program.Expr, visiting []*program.Var) int64 {
	scale := int64(1)
	switch {
	case e.Op == program.OpRef && e.Var.Let == nil:
		if e.Var.MaxPlaces >= register.MostPlaces {
			l.refuse("%s has too many places for 64 bits", e.Var.Name)
		}
		return num.Pow10(e.Var.MaxPlaces).Clamp64()
	case e.Op == program.OpRef:
		if e.Var.Let.Kind == program.Rational && !slices.Contains(visiting, e.Var) {
			for _, c := range e.Var.Let.Cases {
				scale = l.commonScale(scale, l.scaleOf(c.Value, append(visiting, e.Var)))
			}
		}
	case e.Kind != program.Rational:
	case e.Op == program.OpNumber:
		return l.fitting(num.FromBig(e.Num.Rat().Denom()))
	case e.Op == program.OpElement:
		return l.scaleOfElement(e, visiting)
	case e.Op == program.OpLookup:
		return l.scaleOf(e.Aggregate.Terms[0].Args[0], visiting)
	case e.Op == program.OpAggregate:
		return l.aggregate(e.Aggregate).Scale
	case e.Op == program.OpDiv && e.Args[1].Op == program.OpNumber && e.Args[1].Num.Sign() != 0:
		return l.fitting(num.FromBig(e.Args[1].Num.Abs().Rat().Num()).Mul(num.Int(l.scaleOf(e.Args[0], visiting))))
	case e.Op == program.OpMul:
		return l.fitting(num.Int(l.scaleOf(e.Args[0], visiting)).Mul(num.Int(l.scaleOf(e.Args[1], visiting))))
	default:
		for _, arg := range e.Args {
			scale = l.commonScale(scale, l.scaleOf(arg, visiting))
		}
	}
	return scale
}

func (l *lowerer) fitting(n num.Num) int64 {
	v, fits := n.Int64()
	if !fits {
		l.refuse("a constant does not fit in 64 bits")
	}
	return v
}

func (l *lowerer) commonScale(a, b int64) int64 {
	x, y := num.Int(a), num.Int(b)
	return l.fitting(x.Mul(y).Quo(num.GCD(x, y)))
}

// isLocal reports whether each pass of the outermost loop has its own v.
func (l *lowerer) isLocal(v *variable) bool {
	return l.scope != nil && v.scope != nil && v.scope.Within(l.scope)
}

func (l *lowerer) home(v *variable, level int) expr {
	if v.Kind == register.String {
		return l.Input(int(v.Home), level, 0, machine.Unlimited)
	}
	return l.Input(int(v.Home), level, math.MinInt64, math.MaxInt64)
}

func (l *lowerer) lookUp(v *variable) binding {
	if b, bound := l.bindings[v.Slot]; bound {
		return b
	}
	if l.isLocal(v) || v.Changes {
		return binding{f: l.home(v, 0), absent: l.Int(1)}
	}
	if v.Kind == register.Numeral {
		l.refuse("%s may not fit in 64 bits", v.source.Name)
	}
	if v.imported == nil {
		v.Sure, v.imported = true, &binding{f: l.home(v, 0), absent: l.Int(0)}
	}
	return *v.imported
}

// written lists the variables that nodes may change.
func (l *lowerer) written(nodes program.Block) (list []*variable) {
	nodes.Walk(func(n program.Node) {
		var v *variable
		switch n := n.(type) {
		case *program.Read:
			l.at, v = n.Pos, l.latest(n.Var)
		case *program.Assign:
			l.at, v = n.Pos, l.latest(n.Var)
		case *program.Start:
			if v = l.changing(n.Aggregate); v != nil {
				v.Restarts = true
			}
		case *program.Feed:
			v = l.changing(n.Aggregate)
		}
		if v != nil && !slices.Contains(list, v) {
			v.Changes, list = true, append(list, v)
		}
	})
	return list
}

func (l *lowerer) changing(a *program.Aggregate) *variable {
	if l.at = a.Pos; a.KeepsRows() {
		return nil
	}
	v := l.aggregate(a)
	v.Open = true
	return v
}

// markAbsent puts in their homes that those of the variables which have no value yet have none.
func (l *lowerer) markAbsent(variables []*variable) {
	for _, v := range variables {
		if l.depth() > 0 && l.lookUp(v).absent.Is(1) {
			l.move(v.Home+2, l.Int(1))
		}
	}
}

// join makes the variables what any of the ends may have left them.
func (l *lowerer) join(variables []*variable, ends []snapshot) {
	for _, v := range variables {
		joined := binding{f: l.home(v, l.depth()), open: true}
		for k, end := range ends {
			l.bindings = end
			own := l.lookUp(v)
			if joined.open = joined.open && own.open; k == 0 {
				joined.absent = own.absent
			}
			if own.absent != joined.absent || own.absent.Lo != own.absent.Hi {
				joined.absent = l.flag(v.Home + 2)
			}
		}
		l.bindings[v.Slot] = joined
	}
}

// carry makes the variables, at the head of a loop, what any earlier pass may have left them.
func (l *lowerer) carry(variables []*variable, outermost bool) {
	for _, v := range variables {
		before := l.lookUp(v)
		if outermost && !l.isLocal(v) {
			before.open = v.Open && !v.Restarts
			if v.Sure = before.open && !v.vanishes; v.Sure {
				before.absent = l.Int(0)
			}
		}
		if v.vanishes || !before.absent.Is(0) {
			before.absent = l.flag(v.Home + 2)
		}
		l.bindings[v.Slot] = binding{l.home(v, l.depth()), before.absent, before.open}
	}
}

func (l *lowerer) forgetScope(scope *program.Scope) {
	maps.DeleteFunc(l.bindings, func(slot machine.Slot, _ binding) bool {
		own := l.variables[slot].scope
		return own != nil && own.Within(scope)
	})
}

// set gives v a value that is in its form.
func (l *lowerer) set(v *variable, f expr) {
	op := register.Bind
	if v.Kind == register.String || v.Kind == register.Numeral {
		op = register.BindText
	}
	l.emit(instruction{Op: op, A: v.Home, B: l.reg(f)})
	l.bindings[v.Slot] = binding{f, l.Int(0), v.Open}
}

func (l *lowerer) unset(v *variable) {
	l.move(v.Home+2, l.Int(1))
	l.bindings[v.Slot] = binding{l.home(v, l.depth()), l.Int(1), v.Open}
}

// bind does what the exact machine does with the value of a read or a let.
func (l *lowerer) bind(v *program.Var, subs []*program.Expr, x value) {
	own := l.latest(v)
	f, positions := l.convert(x, own.Form, v.Name), l.subscripts(subs)
	l.overwrite(v, subs)
	if id, stored := l.array(v); stored {
		l.emit(instruction{Op: register.Store, A: l.reg(f), Data: id, More: l.regs(positions...)})
	}
	l.set(own, f)
}

// overwrite notes that an element is about to be bound. Another alternative can take this one's place only if it binds that too.
func (l *lowerer) overwrite(v *program.Var, subs []*program.Expr) {
	binds := func(n program.Node) bool {
		switch n := n.(type) {
		case *program.Read:
			return n.Var == v && slices.EqualFunc(n.Subs, subs, program.Same)
		case *program.Assign:
			return n.Var == v && slices.EqualFunc(n.Subs, subs, program.Same)
		}
		return false
	}
	if l.choice != nil && slices.ContainsFunc(l.choice.Alts, func(alt *program.Alt) bool { return !slices.ContainsFunc(alt.Body, binds) }) {
		l.commit()
	}
}

// subscripts returns those of an element that is to be bound, and bails unless they are integers of 64 bits.
func (l *lowerer) subscripts(subs []*program.Expr) (positions []expr) {
	for _, sub := range subs {
		f := l.integer(sub)
		l.within(f, math.MinInt64+1, math.MaxInt64-1)
		positions = append(positions, f)
	}
	return positions
}

// array returns the position of v in the code's Arrays, if its elements are stored.
func (l *lowerer) array(v *program.Var) (id int32, stored bool) {
	slot, stored := l.exact.Stored(v)
	if _, known := l.arrays[v]; stored && !known {
		l.arrays[v] = add(&l.code.Arrays, register.Array{Form: l.formOf(v), Slot: slot, Var: v})
	}
	return l.arrays[v], stored
}

// exchangeVariables prunes the code, and lists what it takes from the exact machine and gives back.
func (l *lowerer) exchangeVariables(nodes program.Block) {
	inside, before := countUses(l.program, nodes.Walk), l.usesBefore()
	outer := slices.SortedFunc(maps.Values(l.variables), func(a, b *variable) int { return cmp.Compare(a.Slot, b.Slot) })
	outer = slices.DeleteFunc(outer, l.isLocal)
	for _, v := range outer {
		if v.Changes && (v.source == nil || l.isWantedAfter(v.source, inside[v.source.ID]+before[v.source.ID])) {
			l.kept = append(l.kept, v.Home, v.Home+2)
		}
	}
	needed := l.prune()
	for _, v := range outer {
		if !needed[v.Home] && !needed[v.Home+2] && v.imported == nil {
			continue
		}
		if v.Kind == register.Numeral {
			l.at = v.source.Pos
			l.refuse("%s may not fit in 64 bits", v.source.Name)
		}
		l.code.Variables = append(l.code.Variables, v.Variable)
	}
}

// isWantedAfter reports whether the exact machine may ask for the latest value of v, of whose uses so many are over.
// A message about a_{i-1} takes its place from there.
func (l *lowerer) isWantedAfter(v *program.Var, usesOver int) bool {
	return usesOver < l.facts.uses[v.ID] || l.textOp == register.ReadText && v.Keep > 0 && v.Let == nil
}

// usesBefore counts the uses that are over for good when the outermost loop starts.
func (l *lowerer) usesBefore() []int {
	at := slices.IndexFunc(l.program.Body, func(n program.Node) bool {
		loop, ok := n.(*program.Loop)
		return ok && loop.Scope == l.scope
	})
	return countUses(l.program, l.program.Body[:max(at, 0)].Walk)
}
