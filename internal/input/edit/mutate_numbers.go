package edit

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// changeNumber sets one number, or all that are equal to it.
func (u *mutation) changeNumber() {
	s := u.pickValue(u.numeric)
	if u.of(s.v).IsCount && !u.rand.OneIn(4) {
		s = u.pickValue(u.numeric)
	}
	old, value := u.in.Num(s.Part), u.numberFor(s)
	u.setNumber(s.Part, value)
	if !u.rand.OneIn(10) {
		return
	}
	for _, other := range u.numeric {
		if !u.of(other.v).IsCount && u.in.Num(other.Part).Equal(old) {
			u.setNumber(other.Part, value)
		}
	}
}

// setNumber brings a value into its variable's range, and pins it.
func (u *mutation) setNumber(p Part, value num.Num) {
	f := u.of(p.v)
	if value = f.clamp(value); f.Members != nil && !slices.ContainsFunc(f.Members, value.Equal) {
		value = chance.Pick(u.rand, f.Members...)
	}
	// No number of more bits could be printed within the limit.
	if !value.IsInf() && value.BitLen() <= 4*u.maxBytes {
		u.d.SetNumber(p, value)
		u.d.Pin(p)
	}
}

// numberFor returns a value that a program might treat differently from the present one.
func (u *mutation) numberFor(s site) num.Num {
	f, old, unit := u.of(s.v), u.in.Num(s.Part), unitOf(s.v)
	other := func() num.Num { return u.in.Num(u.pickValue(u.numeric).Part) }
	// near is mostly the value itself, and otherwise up to two steps off.
	near := func(value num.Num) num.Num {
		return value.Add(unit.Mul(num.Int(chance.Pick[int64](u.rand, 0, 0, 0, 0, 1, -1, 1, -1, 2, -2))))
	}
	switch way := u.rand.Intn(20); {
	case way < 4:
		return old.Add(chance.Pick(u.rand, one, unit).Mul(num.Int(u.few(10) * u.sign())))
	case way < 7:
		return near(chance.Pick(u.rand, f.Lo, f.Hi, f.Hi, f.Simplest()))
	case way < 10:
		return near(other())
	case way < 12:
		a, b := other(), other()
		return near(chance.Pick(u.rand, a.Add(b), a.Add(b), a.Mul(b), a.Sub(b), a.Add(b).Quo(two)))
	case way < 13:
		return near(u.sumOfOthers(s))
	case way < 15:
		return old.Mul(chance.Pick(u.rand, two, two, num.Frac(1, 2), num.Frac(1, 2), one.Neg(), num.Int(10)))
	case way < 17 && u.numbers != nil:
		return near(chance.Pick(u.rand, u.numbers...))
	case way < 18:
		return near(u.powerIn(f, chance.Pick[int64](u.rand, 2, 2, 10)))
	case way < 19:
		return f.Simplest().Add(num.Int(u.rand.Between(-3, 12)))
	}
	return f.Simplest().Add(u.rand.UpTo(u.powerIn(f, 2).Abs().Quo(unit)).Mul(unit).Mul(num.Int(u.signIn(f))))
}

func (u *mutation) sign() int64 { return 1 - 2*u.rand.Between(0, 1) }

func (u *mutation) signIn(f *Facts) int64 {
	if f.Lo.Sign() >= 0 {
		return 1
	}
	return u.sign()
}

// powerIn picks a power of base that is about within a range.
func (u *mutation) powerIn(f *Facts, base int64) num.Num {
	bits := 64
	if widest := num.Max(f.Lo.Abs(), f.Hi.Abs()); !widest.IsInf() {
		bits = min(widest.Ceil().BitLen(), 4*u.maxBytes)
	}
	if base == 10 {
		bits = bits * 3 / 10
	}
	power, _ := num.Int(base).Pow(num.Int(u.rand.Between(0, int64(min(bits, 1<<12)))))
	return power.Mul(num.Int(u.signIn(f)))
}

// sumOfOthers adds up a column without s: all of it, or a random part.
func (u *mutation) sumOfOthers(s site) (total num.Num) {
	all := u.rand.OneIn(2)
	for _, p := range u.columnOf(u.pickValue(u.numeric)) {
		if p != s.Part && (all || u.rand.OneIn(2)) {
			total = total.Add(u.in.Num(p))
		}
	}
	return total
}

// columnOf returns the values of s's variable: mostly those of its own loop, and sometimes all.
func (u *mutation) columnOf(s site) (column []Part) {
	parts := u.in.Parts()
	if s.row.InLoop() && !u.rand.OneIn(4) {
		parts = u.in.Within(s.row.Loop)
	}
	for p := range parts {
		if p.v == s.v {
			column = append(column, p)
		}
	}
	return column
}

// changeColumn changes many values of one variable at once.
func (u *mutation) changeColumn() {
	s := chance.Pick(u.rand, u.numeric...)
	if u.of(s.v).IsCount && !s.row.InLoop() {
		return
	}
	column := u.columnOf(s)
	values := make([]num.Num, len(column))
	for i, p := range column {
		values[i] = u.in.Num(p)
	}
	each := func(change func(i int, old num.Num) num.Num) {
		for i, old := range values {
			values[i] = change(i, old)
		}
	}
	f, x := u.of(s.v), u.of(s.v).clamp(u.numberFor(s))
	switch u.rand.Intn(10) {
	case 0, 1:
		x = chance.Pick(u.rand, x, u.in.Num(s.Part), f.Simplest(), f.Hi)
		each(func(int, num.Num) num.Num { return x })
	case 2:
		each(func(int, num.Num) num.Num { return chance.Pick(u.rand, x, u.in.Num(s.Part)) })
	case 3:
		slices.SortFunc(values, num.Num.Cmp)
	case 4:
		slices.SortFunc(values, func(a, b num.Num) int { return b.Cmp(a) })
	case 5:
		slices.Reverse(values)
	case 6:
		factor := chance.Pick(u.rand, two, num.Frac(1, 2), one.Neg(), num.Int(3), u.powerIn(f, 10))
		each(func(_ int, old num.Num) num.Num { return old.Mul(factor) })
	case 7:
		shift := chance.Pick(u.rand, one, one.Neg(), f.Hi.Sub(slices.MaxFunc(values, num.Num.Cmp)))
		each(func(_ int, old num.Num) num.Num { return old.Add(shift) })
	case 8:
		step := num.Int(u.few(5) * u.signIn(f))
		each(func(i int, _ num.Num) num.Num { return x.Add(step.Mul(num.Int(int64(i)))) })
	default:
		other := u.columnOf(chance.Pick(u.rand, u.numeric...))
		each(func(i int, _ num.Num) num.Num { return u.in.Num(other[i%len(other)]) })
	}
	for i, p := range column {
		u.setNumber(p, values[i])
	}
}

// copyOrSwap copies one value over another of its type, or exchanges them.
func (u *mutation) copyOrSwap() {
	values := u.numeric
	if u.rand.Intn(len(u.numeric)+len(u.strings)) < len(u.strings) {
		values = u.strings
	}
	a, b := chance.Pick(u.rand, values...), chance.Pick(u.rand, values...)
	if u.rand.OneIn(2) {
		b.Part = chance.Pick(u.rand, u.columnOf(a)...)
	}
	if u.of(a.v).IsCount {
		return
	}
	u.copyValue(a.Part, u.in, b.Part)
	if !u.of(b.v).IsCount && !u.rand.OneIn(3) {
		u.copyValue(b.Part, u.in, a.Part)
	}
}

func (u *mutation) copyValue(to Part, donor *Input, from Part) {
	if to.v.Type == program.String {
		u.setString(to, donor.Text(from))
	} else {
		u.setNumber(to, donor.Num(from))
	}
}

// spliceColumn takes the values of one variable, or just one of them, from a donor.
func (u *mutation) spliceColumn() {
	values := u.numeric
	if u.rand.Intn(len(u.numeric)+len(u.strings)) < len(u.strings) {
		values = u.strings
	}
	s, donor := u.pickValue(values), u.donor()
	column, given := []Part{s.Part}, slices.Collect(donor.Column(Row{}, s.v))
	if len(given) == 0 {
		return
	}
	if u.rand.OneIn(2) {
		column = u.columnOf(s)
	} else {
		given = given[u.rand.Intn(len(given)):]
	}
	for i, p := range column {
		u.copyValue(p, donor, given[i%len(given)])
	}
}
