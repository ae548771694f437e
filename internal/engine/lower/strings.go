package lower

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A string is a symbol or a byte wherever it can be, and so an integer that keeps its order.

func (l *lowerer) stringInput(r register.Register) expr { return l.input(r, 0, machine.Unlimited) }

func (l *lowerer) constantString(text string) expr {
	r := l.fresh(1)
	l.code.Registers[r], l.code.Strings[r] = int64(len(text)), []byte(text)
	return l.Input(int(r), 0, int64(len(text)), int64(len(text)))
}

func (l *lowerer) word(text string) value {
	if rank, found := slices.BinarySearch(l.code.Symbols, text); found {
		return value{register.Symbol, l.Int(int64(rank)), l.Int(1), l.fine()}
	}
	return value{register.String, l.constantString(text), l.Int(1), l.fine()}
}

func (l *lowerer) numeral(n num.Num) value {
	return value{register.Numeral, l.constantString(n.String()), l.Int(1), l.fine()}
}

// known returns the text of a symbol or a byte that is constant.
func (l *lowerer) known(v value) (string, bool) {
	switch {
	case v.f.Op != formula.Constant:
	case v.kind == register.Symbol:
		return l.code.Symbols[v.f.Value], true
	case v.kind == register.Byte:
		return string([]byte{byte(v.f.Value)}), true
	}
	return "", false
}

func (l *lowerer) asString(v value) expr {
	if text, known := l.known(v); known {
		return l.constantString(text)
	}
	switch v.kind {
	case register.Symbol:
		return l.stringInput(l.result(1, instruction{Op: register.Spelled, B: l.reg(v.f)}))
	case register.Byte:
		return l.stringInput(l.result(1, instruction{Op: register.Letter, B: l.reg(v.f)}))
	case register.Number:
		l.refuse("a number is used as a string")
	}
	return v.f
}

// asByteBeside makes a constant of one byte a byte, if other is one.
func (l *lowerer) asByteBeside(v, other value) value {
	if text, known := l.known(v); known && len(text) == 1 && other.kind == register.Byte {
		v.kind, v.f = register.Byte, l.Int(int64(text[0]))
	}
	return v
}

// tabulate returns a function of a symbol or a byte, by a table.
func (l *lowerer) tabulate(v value, of func(text string) int64) expr {
	if text, known := l.known(v); known {
		return l.Int(of(text))
	}
	var table []int64
	for b := 0; b < 256 && v.kind == register.Byte; b++ {
		table = append(table, of(string([]byte{byte(b)})))
	}
	for k := 0; k < len(l.code.Symbols) && v.kind == register.Symbol; k++ {
		table = append(table, of(l.code.Symbols[k]))
	}
	r := l.result(1, instruction{Op: register.Lookup, B: l.reg(v.f), Data: add(&l.code.Tables, table)})
	return l.input(r, -1, slices.Max(append(table, 0)))
}

func (l *lowerer) length(v value) expr {
	switch v.kind {
	case register.Symbol:
		return l.tabulate(v, func(text string) int64 { return int64(len(text)) })
	case register.Byte:
		return l.Int(1)
	}
	return v.f
}

func (l *lowerer) character(e *program.Expr) value {
	if l.fixedCharacter.of.Equal(e) {
		return value{register.Byte, l.Int(l.fixedCharacter.is), l.Int(1), l.fine()}
	}
	text, position := l.value(e.Args[0]), l.value(e.Args[1])
	o := l.meet(text.outcome, position.outcome)
	b := l.characterOf(l.asString(text), l.asInteger(position))
	if outside := l.Min(l.isOK(o), l.Less(b, l.Int(0))); e.Strict&1 != 0 {
		o.undefined = l.Max(o.undefined, outside)
	} else {
		o.missing = l.Max(o.missing, outside)
	}
	return value{register.Byte, b, l.Int(1), o}
}

func (l *lowerer) characterOf(text, position expr) expr {
	return l.input(l.result(1, instruction{Op: register.Character, B: l.reg(text), C: l.reg(position)}), -1, 255)
}

// counts returns the least and the greatest count of each class in turn, and bails unless they are integers.
func (l *lowerer) counts(p *program.Pattern) (counts []expr) {
	for _, class := range p.Classes {
		low, high := l.Int(0), l.Int(machine.Unlimited)
		if class.Min != nil {
			low = l.integer(class.Min)
		}
		if class.Max != nil {
			high = l.integer(class.Max)
		}
		counts = append(counts, low, high)
	}
	return counts
}

// lengths returns the least and the greatest length of a string whose classes have these counts.
func (l *lowerer) lengths(counts []expr) (least, most expr) {
	least, most = l.Int(0), l.Int(machine.Unlimited)
	for k := 0; k < len(counts); k += 2 {
		least = l.Add(least, l.Max(counts[k], l.Int(0)))
		if k == 0 {
			most = counts[1]
		} else {
			most = l.Min(l.Add(most, counts[k+1]), l.Int(machine.Unlimited))
		}
	}
	return least, most
}

func (l *lowerer) matches(text value, p *program.Pattern) value {
	pattern, counts := l.exact.Pattern(p), l.counts(p)
	if text.kind != register.String && !slices.ContainsFunc(counts, func(f expr) bool { return f.Op != formula.Constant }) {
		var spans []machine.Span
		for pair := range slices.Chunk(counts, 2) {
			spans = append(spans, machine.CountOf(pair[0].Value, pair[1].Value))
		}
		matches := l.tabulate(text, func(text string) int64 {
			if pattern.Matches([]byte(text), spans) {
				return 1
			}
			return 0
		})
		return l.whole(l.Less(l.Int(0), matches), text.outcome)
	}
	match := instruction{Op: register.Match, B: l.reg(l.asString(text)), More: l.regs(counts...), Data: add(&l.code.Patterns, pattern)}
	return l.whole(l.flag(l.result(1, match)), text.outcome)
}

// fixedCharacter stands a byte in for an expression, to see what a condition on it comes to.
type fixedCharacter struct {
	of *program.Expr
	is int64
}

// countCharacters lowers a sweep that only counts the characters of a string that meet conditions of their own.
func (l *lowerer) countCharacters(n *program.Sweep) bool {
	if !n.From.Equal(program.Int(1)) || n.To.Op != program.OpLen || !n.To.Args[0].IsLatest() || n.To.Args[0].Var.LengthOnly {
		return false
	}
	char := &program.Expr{Op: program.OpChar, Args: []*program.Expr{n.To.Args[0], program.IndexRef(n.Index)}}
	sets := make([]byteset.Set, len(n.Body))
	for k, a := range n.Body {
		feed, ok := a.(*program.Feed)
		if !ok || feed.Aggregate.Builtin != builtin.Count || !dependsOnlyOn(feed.Args[0], char) || !dependsOnlyOn(feed.Cond, char) {
			return false
		}
		if sets[k], ok = l.bytesCounted(feed, char); !ok {
			return false
		}
	}
	text := l.value(n.To.Args[0])
	for k, a := range n.Body {
		in := instruction{Op: register.Count, B: l.reg(l.asString(text)), Data: add(&l.code.Sets, register.NewSet(sets[k]))}
		count := l.input(l.result(1, in), 0, machine.Unlimited)
		l.accumulate(a.(*program.Feed).Aggregate, l.whole(count, l.fine()), l.Min(l.isOK(text.outcome), l.Less(l.Int(0), count)))
	}
	return true
}

func dependsOnlyOn(e, char *program.Expr) bool {
	switch {
	case e == nil || e.Equal(char):
		return true
	case e.Var != nil || e.Index != nil || e.Aggregate != nil || e.Script != nil:
		return false
	}
	return !slices.ContainsFunc(e.Args, func(arg *program.Expr) bool { return !dependsOnlyOn(arg, char) })
}

func (l *lowerer) bytesCounted(feed *program.Feed, char *program.Expr) (set byteset.Set, ok bool) {
	defer func() { l.fixedCharacter = fixedCharacter{} }()
	for b := range 256 {
		l.fixedCharacter = fixedCharacter{char, int64(b)}
		cond, row := l.condition(feed.Cond), l.value(feed.Args[0])
		counted := l.Min(l.truth(cond), l.truth(row))
		if counted.Op != formula.Constant || !l.isOK(l.meet(cond.outcome, row.outcome)).Is(1) {
			return set, false
		}
		if counted.Is(1) {
			set.Add(byte(b))
		}
	}
	return set, true
}
