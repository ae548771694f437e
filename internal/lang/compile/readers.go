package compile

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// chooseReaders gives each printed string the words or the pattern by which it
// is read, and returns the atoms that are still to be checked after that.
func (c *compiler) chooseReaders(atoms []atom) []atom {
	copies := map[*program.Var]int{}
	for _, a := range atoms {
		if a.from.reads != nil {
			copies[a.Test.Args[0].Var]++
		}
	}
	var rest []atom
	for _, a := range atoms {
		if a.from.reads == nil {
			rest = append(rest, a)
			continue
		}
		v, exact := a.Test.Args[0].Var, true
		if a.Test.Op == program.OpIn {
			for _, word := range a.Test.Args[1:] {
				v.Words = append(v.Words, word.Text)
			}
			slices.Sort(v.Words)
			v.Words = slices.Compact(v.Words)
			rest = append(rest, c.excludeNewlines(a, v)...)
		} else {
			v.Pattern, exact = c.readingPattern(a, v, copies[v] == 1 && a.Scope == v.Scope)
		}
		if slices.ContainsFunc(v.Reads, hasLiteral) {
			rest = append(rest, a)
		} else if !exact {
			rest = append(rest, lengthAtoms(a)...)
		}
	}
	for _, v := range c.program.Vars {
		if v.Type == program.String && v.Let == nil && v.Words == nil && v.Pattern == nil {
			c.readAnything(v)
		}
	}
	return rest
}

// excludeNewlines warns of each word of v that no input can hold, since a value never spans lines. Version 1 drew such
// words, so only the program for the sampler loses them. If no other is left, it gets atoms that refuse each instead.
func (c *compiler) excludeNewlines(a atom, v *program.Var) (atoms []atom) {
	spansLines := func(word string) bool { return strings.Contains(word, "\n") }
	for _, word := range a.Test.Args[1:] {
		if spansLines(word.Text) {
			c.list.Warnf(a.Pos, "print the newline as an item of its own",
				"no input holds the word %q, since a variable's value cannot hold a newline", word.Text)
			refusal := *a.Atom
			refusal.Test, refusal.Text = program.Apply(program.OpNe, a.Test.Args[0], word), "the rule that a value has no newline"
			atoms, c.program.DiffersForSampler = append(atoms, atom{&refusal, a.from}), true
		}
	}
	if !c.options.ForSampler {
		return nil
	}
	if others := slices.DeleteFunc(slices.Clone(v.Words), spansLines); len(others) > 0 {
		v.Words = others
		return nil
	}
	return atoms
}

func hasLiteral(r *program.Read) bool { return r.Literal != nil }

// readingPattern opens the counts that are not known at every Read of v, and reports whether there were none.
func (c *compiler) readingPattern(a atom, v *program.Var, trusted bool) (*program.Pattern, bool) {
	pattern, exact := *a.Test.Pattern, true
	pattern.Classes = nil
	for _, class := range a.Test.Pattern.Classes {
		settled := &program.Class{Text: class.Text, Chars: class.Chars, Min: c.atEachRead(class.Min, a, v, trusted), Max: c.atEachRead(class.Max, a, v, trusted)}
		if settled.Min == nil {
			settled.Min, exact = program.Int(0), false
		}
		exact = exact && (settled.Max != nil || class.Max == nil)
		pattern.Classes = append(pattern.Classes, settled)
	}
	return &pattern, exact
}

// atEachRead returns count in terms of the loops around the Reads of v, or nil
// if it is not sure to have a value there.
func (c *compiler) atEachRead(count *expr, a atom, v *program.Var, trusted bool) *expr {
	if count == nil || count.Op == program.OpNumber {
		return count
	}
	var result *expr
	for _, s := range c.sites[v] {
		values := map[*index]*expr{}
		for d, sub := range a.Test.Args[0].Args {
			values[sub.Index] = s.subs[d]
		}
		e, before := substitute(count, values), spot{s.in, s.k - 1}
		unsure := func(ref *expr) bool { return !c.isBound(ref, before) }
		readsCharacter := e.Has(func(part *expr) bool { return part.Op == program.OpChar })
		if !trusted || freeIndices(e) != nil || readsCharacter || result != nil && !result.Equal(e) || !c.known(before, e) || slices.ContainsFunc(refsIn(e), unsure) {
			return nil
		}
		result = e
	}
	return result
}

// isBound reports whether an element is bound on every path to a spot.
func (c *compiler) isBound(ref *expr, at spot) bool {
	if ref.Var.Let != nil {
		for _, k := range ref.Var.Let.Cases {
			if slices.ContainsFunc(refsIn(k.Value), func(inner *expr) bool { return inner.Var.Dims > 0 || !c.isBound(inner, at) }) || ref.Var.Dims > 0 {
				return false
			}
		}
	}
	var spots []spot
	for _, s := range c.sites[ref.Var] {
		if s.reachedBy(at) && coversElement(s, ref, at) {
			spots = append(spots, s.spot)
		}
	}
	for r := at.in; r != nil; r = r.owner.in {
		if always(r, spots) {
			return true
		}
	}
	return false
}

// coversElement reports whether the site, if it runs, binds ref: in this pass, or
// in an earlier loop whose range holds the subscripts.
func coversElement(s *site, ref *expr, at spot) bool {
	values := map[*index]*expr{}
	for _, pass := range s.passes {
		if at.in.within(pass) {
			continue
		}
		l := pass.scope.Loop
		d := slices.IndexFunc(s.subs, func(sub *expr) bool { return l != nil && sub.Index == l.Index })
		if d < 0 || l.Open || !atLeast(ref.Args[d], substitute(l.From, values), 0) || !atLeast(substitute(l.To, values), ref.Args[d], 0) {
			return false
		}
		values[l.Index] = ref.Args[d]
	}
	return sameAll(substituteAll(s.subs, values), ref.Args)
}

// lengthAtoms restates `s in [a-z]{n}`, for a string that is read as [a-z]*, as
// |s| = n, from which bounds can be derived.
func lengthAtoms(a atom) []atom {
	classes := a.Test.Pattern.Classes
	if len(classes) != 1 || classes[0].Min.Kind != program.Whole || classes[0].Max == nil || classes[0].Max.Kind != program.Whole {
		return []atom{a}
	}
	length := program.Apply(program.OpLen, a.Test.Args[0])
	tests := []*expr{program.Apply(program.OpEq, length, classes[0].Min)}
	if !classes[0].Min.Equal(classes[0].Max) {
		tests = []*expr{program.Apply(program.OpLe, classes[0].Min, length), program.Apply(program.OpLe, length, classes[0].Max)}
	}
	var atoms []atom
	for _, test := range tests {
		part := *a.Atom
		part.Test, part.Free = test, freeIndices(test)
		atoms = append(atoms, atom{&part, a.from})
	}
	return atoms
}

// readAnything serves a string that no one `in` covers whole.
func (c *compiler) readAnything(v *program.Var) {
	t := c.symbolOf[v].typing
	free := slices.IndexFunc(v.Reads, func(r *program.Read) bool { return !hasLiteral(r) })
	if free < 0 {
		return
	}
	if t.partial == nil && t.reader == nil {
		c.errorf(v.Reads[free].Pos, "add a constraint such as "+v.Element()+` in {"L", "R"} or `+v.Element()+" in [a-z]{1,10}",
			"%s is a string, but nothing says which strings it may be here", v.Name)
		return
	}
	var chars []byte
	for b := byte('!'); b <= '~'; b++ {
		chars = append(chars, b)
	}
	hasSpace := false
	sets := slices.Clone(t.partial)
	if t.reader != nil {
		sets = append(sets, t.reader.Set)
	}
	for _, set := range sets {
		syntax.Inspect(set, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Class:
				hasSpace = hasSpace || strings.Contains(n.Chars, " ")
			case *syntax.String:
				hasSpace = hasSpace || strings.Contains(n.Value, " ")
			}
			return true
		})
	}
	if hasSpace {
		chars = slices.Insert(chars, 0, ' ')
	}
	text := syntax.ClassText(string(chars))
	v.Pattern = &program.Pattern{Pos: t.pos, Text: text + "*", Classes: []*program.Class{{Text: text, Chars: string(chars), Min: program.Int(0)}}}
}
