package nearmiss

import (
	"iter"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/coverage"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// constraintKinds has a kind for each stated constraint.
func constraintKinds(p *program.Program) (kinds []*kind) {
	for _, atom := range p.Atoms {
		if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.name == atom.Text }); i >= 0 {
			kinds[i].atoms = append(kinds[i].atoms, atom)
			continue
		}
		k := &kind{name: atom.Text, atoms: []*program.Atom{atom}}
		k.candidates = func(a *attempt) iter.Seq[[]byte] {
			return func(yield func([]byte) bool) { _ = a.edited(k.atoms, yield) && a.redrawn(k.atoms, yield) }
		}
		kinds = append(kinds, k)
	}
	return kinds
}

// mentions is the printed variables and the numbers in some atoms.
type mentions struct {
	vars    []*program.Var
	numbers []num.Num
	seen    map[*program.Var]bool
}

func (m *mentions) add(exprs ...*program.Expr) {
	for _, root := range exprs {
		root.Walk(func(e *program.Expr) {
			switch {
			case e.Op == program.OpNumber:
				m.numbers = append(m.numbers, e.Num)
			case e.Var != nil:
				m.addVar(e.Var)
			case e.Script != nil:
				for _, v := range e.Script.Vars {
					m.addVar(v)
				}
			case e.Aggregate != nil:
				m.add(e.Aggregate.From, e.Aggregate.To)
				for _, term := range e.Aggregate.Terms {
					m.add(term.Cond)
					m.add(term.Args...)
				}
			}
		})
	}
}

func (m *mentions) addVar(v *program.Var) {
	if m.seen[v] {
		return
	}
	if m.seen[v] = true; v.Let == nil {
		m.vars = append(m.vars, v)
		return
	}
	for _, c := range v.Let.Cases {
		m.add(c.Cond, c.Value)
	}
}

// edited yields valid inputs with one value, or one row, changed. It returns false if yield did.
func (a *attempt) edited(atoms []*program.Atom, yield func([]byte) bool) bool {
	const inputs, editsOfEach = 12, 40
	m := mentions{seen: map[*program.Var]bool{}}
	for _, atom := range atoms {
		m.add(atom.Test, atom.Cond)
	}
	// A bound is tested by the first value past it, and by no other.
	var moved *core.Grammar
	var relaxed string
	if q, isBound := coverage.InequalityOf(atoms[0]); isBound && q.Whole {
		moved, relaxed = a.without(atoms, q.Relaxed(1)), syntax.FormatExpr(q.Relaxed(1))
	}
	for b := range a.bases(inputs) {
		fields := slices.DeleteFunc(slices.Clone(b.fields), func(f field) bool { return !slices.Contains(m.vars, f.Var) })
		for i := 0; i < editsOfEach && len(fields) > 0; i++ {
			input := a.edit(b, fields, m.numbers)
			if (moved == nil || !a.breaks(moved, relaxed, input)) && !yield(input) {
				return false
			}
		}
	}
	return true
}

// breaks reports whether input breaks the atom of g that has this text.
func (a *attempt) breaks(g *core.Grammar, text string, input []byte) bool {
	failures, _ := match.Broken(a.ctx, g.Program(), input) // judge drops an input that cannot be read
	return slices.ContainsFunc(failures, func(f machine.Failure) bool { return f.Text == text })
}

// edit changes one of fields, to be like another one or like one of numbers.
func (a *attempt) edit(b base, fields []field, numbers []num.Num) []byte {
	target, model := fields[a.random.IntN(len(fields))], fields[a.random.IntN(len(fields))]
	v := target.Var
	switch way := a.random.IntN(8); {
	case way == 0 && a.isVersion1():
		return b.withLineOf(target, model)
	case way == 0 && target.row.InLoop() && model.row.InLoop() && target.row.Loop.Node() == model.row.Loop.Node():
		d := b.Draft()
		d.CopyPass(target.row, model.row)
		return d.Bytes()
	case way == 1 && a.isVersion1() && target.end < model.start:
		return b.withSwapped(target, model)
	case way == 1 && !a.isVersion1():
		d := b.Draft()
		d.SetText(target.part, model.Text)
		d.SetText(model.part, target.Text)
		return d.Bytes()
	case way == 2:
		return b.with(target, model.Text)
	case v.Type == program.String:
		return b.with(target, a.editText(v, target.Text))
	case way < 5 && len(numbers) > 0:
		model.Num = numbers[a.random.IntN(len(numbers))]
	case way == 5:
		model = target
	}
	step := num.Int(int64(a.random.IntN(3) - 1)).Quo(num.Pow10(v.MaxPlaces))
	if a.random.IntN(8) == 0 {
		model.Num = model.Num.Neg()
	}
	return b.with(target, spell(v, model.Num.Add(step)))
}

// spell writes the nearest value that v's type has.
func spell(v *program.Var, value num.Num) string {
	half := num.Frac(int64(value.Sign()), 2).Quo(num.Pow10(v.MaxPlaces))
	return v.WithPlaces(v.MaxPlaces).Spell(value.Add(half))
}

// editText replaces, adds or drops one character, with those that the string may hold.
func (a *attempt) editText(v *program.Var, text string) string {
	if len(v.Words) > 0 {
		return v.Words[a.random.IntN(len(v.Words))]
	}
	alphabet := text
	if v.Pattern != nil && len(v.Pattern.Classes) > 0 {
		alphabet = v.Pattern.Classes[a.random.IntN(len(v.Pattern.Classes))].Chars
	}
	at, letter := a.random.IntN(len(text)+1), ""
	if k := a.random.IntN(len(alphabet) + 1); k < len(alphabet) {
		letter = alphabet[k : k+1]
	}
	return text[:at] + letter + text[min(len(text), at+a.random.IntN(2)):]
}

// without returns the grammar with some atoms left out and some constraints added, or nil.
func (a *attempt) without(atoms []*program.Atom, added ...syntax.Expr) *core.Grammar {
	var origins []int
	for _, atom := range atoms {
		origins = append(origins, atom.Origin)
	}
	g, err := a.grammar.With(added...)
	if err == nil {
		g, err = g.Without(origins...)
	}
	if err != nil {
		return nil
	}
	return g
}

// redrawn yields inputs of the grammar without atoms. That reaches what no edit
// can: a count past its bound, with all the lines that it calls for.
func (a *attempt) redrawn(atoms []*program.Atom, yield func([]byte) bool) bool {
	var attempts []func() *core.Grammar
	if q, isBound := coverage.InequalityOf(atoms[0]); isBound {
		// The first holds every element past the bound; the second lets some be.
		attempts = []func() *core.Grammar{
			func() *core.Grammar { return a.freed(atoms, q.Exceeded(1)) },
			func() *core.Grammar { return a.without(atoms, q.Relaxed(1)) },
		}
	} else if x := atoms[0].Syntax; x != nil {
		negated := &syntax.Unary{Op: syntax.Not, X: &syntax.Paren{X: x}}
		attempts = append(attempts, func() *core.Grammar { return a.without(atoms, negated) })
	}
	for _, attempt := range append(attempts, func() *core.Grammar { return a.without(atoms) }) {
		g := a.bounded(attempt())
		for i := 0; g != nil && i < 24; i++ {
			r := a.recipe
			r.Shape, r.Patience = draw.NoShape, 1 // there may well be no such input
			r.Values = []draw.Mode{draw.Random, draw.Edge, draw.Small}[i%3]
			input, err := a.draw(g, r)
			if err != nil {
				break
			}
			if !yield(input) {
				return false
			}
			if len(input) > 10_000 { // another as large would break the same
				break
			}
		}
	}
	return true
}

// freed is like without, but also moves each bound that stands in the way, as
// total(n) <= 100 does for n = 101.
func (a *attempt) freed(atoms []*program.Atom, added ...syntax.Expr) *core.Grammar {
	const mostMoved = 4
	stated := a.grammar.Program().Atoms
	for range mostMoved {
		g := a.without(atoms, added...)
		if g == nil || bounds.Of(g.Program()).Conflict == nil {
			return g
		}
		// The obstacle is a constraint without which there is no conflict, or else the one that is blamed.
		blamed := bounds.Of(g.Program()).Conflict.Text
		i := slices.IndexFunc(stated, func(other *program.Atom) bool {
			g := a.without(append(slices.Clip(atoms), other), added...)
			return g != nil && bounds.Of(g.Program()).Conflict == nil
		})
		if i < 0 {
			i = slices.IndexFunc(stated, func(other *program.Atom) bool { return other.Text == blamed })
		}
		if i < 0 {
			return nil
		}
		atoms = append(slices.Clip(atoms), stated[i])
		if q, isBound := coverage.InequalityOf(stated[i]); isBound {
			added = append(added, q.Relaxed(2))
		}
	}
	return nil
}

// bounded gives the variables that lost their range with a constraint the one
// that they had, and two more at each end.
func (a *attempt) bounded(g *core.Grammar) *core.Grammar {
	if g == nil {
		return nil
	}
	var added []string
	for _, r := range bounds.Ranges(a.grammar.Program()) {
		isLost := func(site *bounds.Site) bool { return site.Var.Name == r.Site.Var.Name }
		// What is left to bound a size, such as the number of different values, may allow billions.
		isLoose := func(now bounds.Range) bool {
			return !a.isVersion1() && now.Site.IsSize && isLost(now.Site) && r.Hi.Add(r.Hi.Abs()).Less(now.Hi)
		}
		if r.IsFinite() && (slices.ContainsFunc(bounds.Of(g.Program()).Unbounded, isLost) || slices.ContainsFunc(bounds.Ranges(g.Program()), isLoose)) {
			r.Lo, r.Hi = r.Lo.Sub(num.Int(2)), r.Hi.Add(num.Int(2))
			added = append(added, r.String())
		}
	}
	g, _ = g.Where(added...) // nil if it does not compile
	return g
}
