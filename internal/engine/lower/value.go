package lower

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Expressions have no branches. Each has a formula for its value and three for
// its outcome, which nearly always fold to 0. Where one of those holds, the value is arbitrary.

// value is an expression, lowered. A condition is a number.
type value struct {
	kind register.Kind
	// f is what the register holds. A number is f divided by over, which is positive.
	f, over expr
	outcome
}

// outcome has the conditions of machine.Status. Where several hold, the first wins.
type outcome struct{ missing, absent, undefined expr }

func (l *lowerer) fine() outcome { return outcome{l.Int(0), l.Int(0), l.Int(0)} }

func (l *lowerer) meet(outcomes ...outcome) outcome {
	all := l.fine()
	for _, o := range outcomes {
		all = outcome{l.Max(all.missing, o.missing), l.Max(all.absent, o.absent), l.Max(all.undefined, o.undefined)}
	}
	return all
}

func (l *lowerer) isOK(o outcome) expr { return l.Not(l.Max(o.missing, o.absent, o.undefined)) }

func (l *lowerer) isUndefined(o outcome) expr {
	return l.Min(o.undefined, l.Not(l.Max(o.missing, o.absent)))
}

// holds returns whether a condition has a value, and that is true.
func (l *lowerer) holds(cond value) expr { return l.Min(l.isOK(cond.outcome), l.truth(cond)) }

func (l *lowerer) truth(cond value) expr { return l.Unequal(cond.f, l.Int(0)) }

func (l *lowerer) whole(f expr, o outcome) value { return value{register.Number, f, l.Int(1), o} }

func (l *lowerer) inForm(form register.Form, f expr, o outcome) value {
	return value{form.Kind, f, l.Int(max(form.Scale, 1)), o}
}

// insist bails unless cond holds. What only guides a draw goes on all the same.
func (l *lowerer) insist(cond expr) {
	if !l.guiding {
		l.require(cond, bail)
	}
}

// sure returns e, and bails unless it has a value.
func (l *lowerer) sure(e *program.Expr) value {
	defer func(before bool) { l.insisting = before }(l.insisting)
	l.insisting = true
	v := l.value(e)
	l.insist(l.isOK(v.outcome))
	v.outcome = l.fine()
	return v
}

// integer is sure for what must be whole.
func (l *lowerer) integer(e *program.Expr) expr { return l.asInteger(l.sure(e)) }

// asInteger bails if v is a fraction.
func (l *lowerer) asInteger(v value) expr {
	if !v.over.Is(1) {
		l.insist(l.Max(l.Not(l.isOK(v.outcome)), l.Equal(l.Mod(v.f, v.over), l.Int(0))))
	}
	return l.Div(v.f, v.over)
}

// convert returns v in the form of the variable with this name.
func (l *lowerer) convert(v value, form register.Form, name string) expr {
	switch {
	case form.Kind == register.String:
		return l.asString(v)
	case form.Kind != register.Number:
		return v.f
	case v.kind != register.Number:
		return l.length(v)
	case v.over.Op != formula.Constant || form.Scale%v.over.Value != 0:
		l.refuse("%s is a fraction with no fixed denominator", name)
	}
	return l.Times(v.f, form.Scale/v.over.Value)
}

func (l *lowerer) number(n num.Num) value {
	r := n.Rat()
	return value{register.Number, l.Int(l.fitting(num.FromBig(r.Num()))), l.Int(l.fitting(num.FromBig(r.Denom()))), l.fine()}
}

func (l *lowerer) literalValue(n *program.Read) value {
	if n.Var.Type == program.String {
		return l.word(n.Literal.Text)
	}
	if l.facts.numerals[n.Var.ID] {
		return l.numeral(n.Literal.Num)
	}
	return l.number(n.Literal.Num)
}

// condition is value for an expression that is nil for "always".
func (l *lowerer) condition(e *program.Expr) value {
	if e == nil {
		return l.whole(l.Int(1), l.fine())
	}
	return l.value(e)
}

func (l *lowerer) values(list []*program.Expr) (values []value, all outcome) {
	all = l.fine()
	for _, e := range list {
		values = append(values, l.value(e))
		all = l.meet(all, values[len(values)-1].outcome)
	}
	return values, all
}

func (l *lowerer) value(e *program.Expr) value {
	switch e.Op {
	case program.OpNumber:
		return l.number(e.Num)
	case program.OpString:
		return l.word(e.Text)
	case program.OpIndex:
		return l.index(e.Index)
	case program.OpRef:
		return l.reference(e)
	case program.OpAggregate:
		return l.aggregateValue(e.Aggregate)
	case program.OpChar:
		return l.character(e)
	case program.OpLen:
		text := l.value(e.Args[0])
		return l.whole(l.length(text), text.outcome)
	case program.OpFirst, program.OpLast, program.OpPresent:
		return l.aboutArray(e)
	case program.OpLookup:
		l.at = e.Aggregate.Pos
		l.refuse("%s is looked up in a table", e.Aggregate.Text)
	case program.OpMember:
		return l.member(e)
	case program.OpElement:
		return l.stateElement(e)
	case program.OpScript:
		l.refuse("a check runs in the expr language")
	case program.OpCall:
		return l.call(e)
	}
	if e.Function() != nil {
		args, all := l.values(e.Args)
		return l.arithmetic(e.Op, args[0], args[len(args)-1], all)
	}
	return l.test(e)
}

func (l *lowerer) index(index *program.Index) value {
	if f := l.indices[index]; f != nil {
		return l.whole(f, l.fine())
	}
	if index.ID < 0 {
		l.refuse("a position in a string is not known here")
	}
	return l.variableValue(l.declare(l.exact.Index(index), func() variable {
		return variable{Variable: register.Variable{Form: register.Form{Scale: 1}}}
	}))
}

func (l *lowerer) variableValue(v *variable) value {
	b, o := l.lookUp(v), l.fine()
	o.absent = b.absent
	return l.inForm(v.Form, b.f, o)
}

func (l *lowerer) aggregateValue(a *program.Aggregate) value {
	if !a.IsPredicate() {
		return l.variableValue(l.aggregate(a))
	}
	r, o := l.result(2, instruction{Op: register.Holds, Data: l.predicate(a)}), l.fine()
	o.absent = l.flag(r + 1)
	return l.whole(l.flag(r), o)
}

// positions returns the registers of subscripts, and their outcome.
func (l *lowerer) positions(args []value) (subs []register.Register, all outcome) {
	all = l.fine()
	for _, arg := range args {
		subs, all = append(subs, l.reg(l.asInteger(arg))), l.meet(all, arg.outcome)
	}
	if len(args) > 1 {
		// The outcome would depend on which subscript comes first.
		l.insist(l.isOK(all))
	}
	return subs, all
}

func (l *lowerer) reference(e *program.Expr) value {
	if e.IsLatest() {
		return l.variableValue(l.latest(e.Var))
	}
	args, _ := l.values(e.Args)
	key := loadKey{array: e.Var, strict: e.Strict, insisting: l.insisting, guiding: l.guiding}
	if copy(key.subs[:], args) < len(args) {
		return l.load(e, args)
	}
	if insisted, done := l.loaded[loadKey{array: e.Var, subs: key.subs, strict: e.Strict, insisting: true}]; done {
		return insisted
	}
	if _, done := l.loaded[key]; !done {
		l.loaded[key] = l.load(e, args)
	}
	return l.loaded[key]
}

// load returns the element e, whose subscripts are args.
func (l *lowerer) load(e *program.Expr, args []value) value {
	form := l.formOf(e.Var)
	id, stored := l.array(e.Var)
	if !stored {
		return l.inForm(form, l.anyInput(register.Zero), outcome{l.Int(1), l.Int(0), l.Int(0)})
	}
	if e.Strict != 0 {
		strict := l.code.Arrays[id]
		strict.Strict = e.Strict
		id = add(&l.code.Arrays, strict)
	}
	subs, given := l.positions(args)
	load := instruction{Op: register.Load, C: register.Zero, Data: id, More: subs, Insists: l.insisting && !l.guiding}
	if l.guiding {
		load.D = 1
	}
	r, own := l.result(4, load), l.fine()
	if asked := l.isOK(given); !load.Insists {
		if own.missing, own.absent = l.Min(asked, l.flag(r+1)), l.Min(asked, l.flag(r+2)); e.Strict != 0 {
			own.undefined = l.Min(asked, l.flag(r+3))
		}
		if !asked.Is(1) {
			// An array that is absent outranks a subscript that is undefined.
			l.insist(l.Not(l.isUndefined(given)))
		}
	}
	f := l.anyInput(r)
	if form.Kind == register.String {
		f = l.input(r, 0, machine.Unlimited)
	}
	return l.inForm(form, f, l.meet(given, own))
}

func (l *lowerer) aboutArray(e *program.Expr) value {
	o := l.fine()
	if e.Var.Dims == 0 {
		return l.whole(l.Not(l.lookUp(l.latest(e.Var)).absent), o)
	}
	id, stored := l.array(e.Var)
	if !stored {
		if e.Op != program.OpPresent {
			o.missing = l.Int(1)
		}
		return l.whole(l.Int(0), o)
	}
	args, _ := l.values(e.Args)
	subs, given := l.positions(args)
	if e.Op == program.OpPresent {
		return l.whole(l.Min(l.isOK(given), l.flag(l.result(1, instruction{Op: register.Present, Data: id, More: subs}))), o)
	}
	r := l.result(3, instruction{Op: register.Extent, Data: id, More: subs})
	if o.missing = l.Max(l.Not(l.isOK(given)), l.flag(r+2)); e.Op == program.OpLast {
		r++
	}
	return l.whole(l.anyInput(r), o)
}

// align returns the numerators of a and b over a common denominator.
func (l *lowerer) align(a, b value) (x, y, over expr) {
	switch {
	case a.over == b.over:
		return a.f, b.f, a.over
	case a.over.Op == formula.Constant && b.over.Op == formula.Constant:
		common := l.commonScale(a.over.Value, b.over.Value)
		return l.Times(a.f, common/a.over.Value), l.Times(b.f, common/b.over.Value), l.Int(common)
	}
	return l.Mul(a.f, b.over), l.Mul(b.f, a.over), l.Mul(a.over, b.over)
}

func (l *lowerer) arithmetic(op program.Op, a, b value, o outcome) value {
	if op == program.OpDiv || op == program.OpMod {
		zero := l.Equal(b.f, l.Int(0))
		o.undefined, b.f = l.Max(o.undefined, zero), l.Select(zero, l.Int(1), b.f)
	}
	var f, over expr
	switch op {
	case program.OpNeg:
		f, over = l.Neg(a.f), a.over
	case program.OpMul:
		f, over = l.Mul(a.f, b.f), l.Mul(a.over, b.over)
	case program.OpDiv:
		f = l.Mul(a.f, b.over)
		f, over = l.Select(l.Less(b.f, l.Int(0)), l.Neg(f), f), l.Mul(a.over, l.Abs(b.f))
	case program.OpPow:
		exponent := l.asInteger(b)
		if exponent.Is(2) { // a product can be a step of a batch
			return l.arithmetic(program.OpMul, a, a, o)
		}
		if f, over = l.Pow(a.f, exponent), a.over; !over.Is(1) {
			over = l.Pow(over, exponent)
		}
		l.evaluate(f)
	default:
		x, y, common := l.align(a, b)
		apply := map[program.Op]func(x, y expr) expr{program.OpAdd: l.Add, program.OpSub: l.Sub, program.OpMod: l.Mod}[op]
		f, over = apply(x, y), common
	}
	return value{register.Number, f, over, o}
}

// evaluate makes sure that f is computed, and so bails where it is undefined, even if its value comes not to matter.
func (l *lowerer) evaluate(f expr) {
	if f.Op != formula.Constant && !l.guiding {
		l.kept = append(l.kept, l.reg(f))
	}
}

func (l *lowerer) call(e *program.Expr) value {
	args, o := l.values(e.Args)
	f, x := e.Builtin, args[0]
	switch f {
	case builtin.Abs:
		if x.kind == register.Numeral {
			x.f = l.stringInput(l.result(1, instruction{Op: register.Magnitude, B: l.reg(x.f)}))
		} else {
			x.f = l.Abs(x.f)
		}
		return x
	case builtin.Floor:
		return l.whole(l.Div(x.f, x.over), o)
	case builtin.Ceil:
		return l.whole(l.DivUp(x.f, x.over), o)
	case builtin.Min, builtin.Max:
		for _, arg := range args[1:] {
			a, b, over := l.align(x, arg)
			if x.f, x.over = l.Min(a, b), over; f == builtin.Max {
				x.f = l.Max(a, b)
			}
		}
		return value{register.Number, x.f, x.over, o}
	}
	// Any other function is evaluated by its entry in the table, for as long as it takes and gives integers.
	in := instruction{Op: register.Call, Data: add(&l.code.Functions, f), B: register.Zero}
	if f.OfString != nil {
		in.B = l.reg(l.asString(x))
	} else {
		for _, arg := range args {
			in.More = append(in.More, l.reg(l.asInteger(arg)))
		}
	}
	r := l.result(2, in)
	if f.Has(builtin.Partial) {
		o.undefined = l.Max(o.undefined, l.flag(r+1))
	}
	if f.Gives == builtin.Condition {
		return l.whole(l.flag(r), o)
	}
	return l.whole(l.anyInput(r), o)
}
