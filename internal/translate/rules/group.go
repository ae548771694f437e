package rules

import (
	"slices"
	"strings"
)

// A group is a noun phrase that lists values: "two integers n and m", "n
// lowercase letters", "a sequence a_1, ..., a_n".
type group struct {
	count    *expr
	noun     string
	names    []*expr
	run      *expr
	template string
	pairs    bool    // count counts pairs
	atoms    []*atom // the noun and the run, which stand for all the values
	each     []*atom // each name's atom
}

func (g *group) named() bool { return g.names != nil || g.run != nil || g.template != "" }

func (g *group) indexed() bool {
	return slices.ContainsFunc(g.names, func(e *expr) bool { return slices.Contains(e.subs, "i") || slices.Contains(e.subs, "j") })
}

// wants reports whether the group has room for another name.
func (g *group) wants() bool {
	if n, ok := g.count.smallInt(); ok && !isCharacterNoun(g.noun) {
		return g.run == nil && len(g.names) < n && (n <= len(g.names)+4 || !g.indexed())
	}
	return !g.named() || g.run == nil && (g.count == nil && strings.HasSuffix(g.noun, "s") || g.pairs && len(g.names) < 2)
}

var (
	isCharacterNoun = wordSet(`character characters letter letters digit digits`)
	isContainerNoun = wordSet(`sequence array list permutation set`)
	isIntegerNoun   = wordSet(`integer integers number numbers value values elements`)
	isTextNoun      = wordSet(`string strings word words text`)
	isAdjective     = wordSet(`space separated positive nonnegative nonzero nonempty negative distinct pairwise lowercase uppercase english latin
		binary decimal real single only even odd prime integer exactly greater other additional sorted comma whitespace`)
	startsGloss = wordSet(`— - where denote represent describe which that mean indicate respectively such if ; giving corresponding`)
	endsBound   = wordSet(`most least than exceed to`)
)

func nounKind(word string) (valueKind, bool) {
	switch {
	case isTextNoun(word) || isCharacterNoun(word):
		return text, true
	case word == "reals":
		return decimal, true
	}
	return integer, isIntegerNoun(word) || isContainerNoun(word)
}

// nounPhrase reads "[count] adjectives noun" at i, and returns where it ends.
func (d *draft) nounPhrase(s *sentence, i int, within span, fresh []*group) (*group, int) {
	g := &group{}
	k := i
	switch a := s.atoms[i]; {
	case a.word == "a" || a.word == "an" || a.word == "single":
		g.count, k = number(1), i+1
	case (a.word == "pair" || a.word == "pairs") && s.word(i+1) == "of":
		g.count, k = number(2), i+2
	case a.expr != nil && a.word != aQuote && a.word != aRun && !endsBound(s.word(i-1)):
		g.count, k = a.expr.withoutParens(), i+1
		if s.word(k) == "pairs" && s.word(k+1) == "of" {
			g.pairs, k = true, k+2
		}
	}
	for ; k < within.to; k++ {
		word := s.word(k)
		_, isNoun := nounKind(word)
		_, nextIsNoun := nounKind(s.word(k + 1))
		joins := (word == "or" || word == "and" || word == ",") && isAdjective(s.word(k-1)) && isAdjective(s.word(k+1))
		switch {
		case isCharacterNoun(word) && (s.word(k-1) == "space" || s.word(k-1) == "th"):
			return nil, i // a separator, or "the j-th character"
		case isNoun && (word != "integer" || !nextIsNoun):
			g.noun, g.atoms = word, []*atom{s.atoms[k]}
			if word == "number" && s.word(k+1) == "of" || g.count != nil && !d.isCount(g.count, s, fresh) {
				return nil, i
			}
			if n, _ := g.count.smallInt(); n == 1 && isContainerNoun(word) {
				g.count = nil
			}
			return g, k + 1
		case !isAdjective(word) && !joins:
			return nil, i
		}
	}
	return nil, i
}

// isCount reports whether all the names in e are values that come earlier.
func (d *draft) isCount(e *expr, s *sentence, fresh []*group) bool {
	for _, name := range e.names() {
		if !slices.ContainsFunc(fresh, func(g *group) bool {
			return slices.ContainsFunc(g.names, func(n *expr) bool { return n.text == name.text })
		}) && !d.adoptCount(name, s) {
			return false
		}
	}
	return e.kind != setExpr
}

// findGroups finds what the body of a clause lists. What follows a dash or
// "where" explains the values, and adds only names that are still wanted.
func (d *draft) findGroups(s *sentence, body span) []*group {
	var groups []*group
	var last *group
	gloss, listing := false, true // listing: a name here would continue a list
	start := func(g *group) { groups, last = append(groups, g), g }
	for i := body.from; i < body.to; i++ {
		a := s.atoms[i]
		if g, end := d.nounPhrase(s, i, body, groups); g != nil {
			switch {
			case last != nil && last.absorbs(g, s, i, gloss):
				listing = !last.named() && !gloss
			case !gloss && (last == nil || s.word(i-1) != "the" || s.word(i-2) != "of") || d.resumesList(s, i, end):
				start(g)
				gloss, listing = false, true
			default:
				listing = false
			}
			i = end - 1
			continue
		}
		if end := closingParen(s.atoms, i); end > i && last != nil && s.word(i-3) != "and" && !slices.ContainsFunc(s.atoms[i:end], func(a *atom) bool { return a.word == aRun }) {
			i = end
			continue
		}
		if a.word == "length" && last != nil && isContainerNoun(last.noun) && last.count == nil && !gloss && s.word(i+1) == aName {
			last.count = s.atoms[i+1].expr
		}
		names := namesIn(a, s, i)
		switch {
		case a.word == aRun && last != nil && last.run == nil && last.takesRun(a.expr, gloss):
			last.run, last.names, last.each = a.expr, nil, nil
			last.atoms = append(last.atoms, a)
		case a.word == aRun && (!gloss && (listing || !d.isDeclared(a.expr.args[0], s))):
			start(&group{run: a.expr, atoms: []*atom{a}})
		case a.word == aQuote && strings.Contains(a.raw, " ") && (last == nil || !last.named() && !isTextNoun(last.noun)):
			groups = nil
			start(&group{template: a.raw, atoms: []*atom{a}})
			gloss = true
		case names != nil:
			for _, name := range names {
				if !d.isItem(name, s, listing && (!gloss || last.wants()) || !gloss && s.word(i-3) == "number" && s.word(i-2) == "of", groups) || gloss && !last.wants() && !d.boundedHere(name, s, i) {
					listing = false
					continue
				}
				if last == nil || !last.wants() {
					start(&group{})
				}
				last.names, last.each = append(last.names, name), append(last.each, a)
				listing = true
			}
		case startsGloss(a.word) && last != nil || last != nil && !last.wants() && (a.word == ":" || a.word == "," && s.word(i+1) == "the"):
			gloss, listing = true, listing && !last.named() && (a.word == "—" || a.word == "-")
		case a.word != "," && a.word != "and" && a.word != ":" && a.word != "the" && a.word != "each" && a.word != "contain":
			listing = false
		}
	}
	// "the lengths of the strings" lists nothing.
	return slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		if n, _ := g.count.smallInt(); !g.named() && n > 1 && g == groups[0] && n == len(groups)-1 {
			return true // "two numbers: an integer s and a real x"
		}
		return !g.named() && g.count == nil && (len(groups) > 1 || isContainerNoun(g.noun) && s.word(body.from) == "the")
	})
}

// namesIn returns the names that the atom at i could declare.
func namesIn(a *atom, s *sentence, i int) []*expr {
	switch {
	case s.word(i+1) == "th" || s.word(i-1) == "length":
	case a.word == aName:
		return []*expr{a.expr}
	case a.word == aRelation && a.relation.ops[0] != "=":
		return a.relation.subjects()
	case a.word == aFormula && a.expr.kind == parenExpr && allVariables(a.expr.args):
		return a.expr.names()
	}
	return nil
}

// absorbs merges a noun phrase that says more about g: "a string of n letters",
// "a sequence of n integers".
func (g *group) absorbs(next *group, s *sentence, at int, gloss bool) bool {
	before := s.word(at - 1)
	switch {
	case g.template != "":
		return true
	case isCharacterNoun(next.noun) && g.noun != "" && !isContainerNoun(g.noun) && (next.count == nil || before != "and" && before != "by" && before != ","):
		return true
	case isContainerNoun(g.noun) && !gloss, g.noun == "" && before == "of", !g.named() && g.count == nil && !gloss:
		g.noun, g.pairs = next.noun, next.pairs
		if next.count != nil {
			g.count = next.count
		}
	case next.count == nil && !g.named() && g.count != nil && !gloss && before != "and":
	case isContainerNoun(next.noun) || before == "of" || before == "is":
		return true
	default:
		return false
	}
	g.atoms = append(g.atoms, next.atoms...)
	return true
}

func (g *group) takesRun(run *expr, gloss bool) bool {
	if len(g.names) == 1 {
		n, fixed := g.count.smallInt()
		return g.names[0].text == run.args[0].text && (!fixed || n > 1) || !gloss && isContainerNoun(g.noun)
	}
	return g.names == nil && g.template == ""
}

// resumesList reports whether a noun phrase inside an explanation is another
// item, as the last is in "n, the size, and an integer k".
func (d *draft) resumesList(s *sentence, from, to int) bool {
	before := s.word(from - 1)
	if before != "and" && before != "by" && before != "then" || to >= len(s.atoms) {
		return false
	}
	a := s.atoms[to]
	return (a.word == aName || a.word == aRun) && !d.isDeclared(a.expr.names()[0], s)
}

// boundedHere reports whether "and ... k (1 <= k <= n)" ends an explanation.
func (d *draft) boundedHere(name *expr, s *sentence, i int) bool {
	return name.subs == nil && slices.ContainsFunc(s.atoms[:i], func(a *atom) bool { return a.word == "and" }) &&
		slices.ContainsFunc(s.asides, func(aside *sentence) bool {
			return aside.anchor == i+1 && aside.atoms[0].relation != nil &&
				slices.ContainsFunc(aside.atoms[0].relation.subjects(), func(e *expr) bool { return e.text == name.text })
		})
}

// isItem reports whether a name is a value on the line, and not one that the
// sentence merely mentions.
func (d *draft) isItem(name *expr, s *sentence, listed bool, groups []*group) bool {
	for _, g := range groups {
		if g.run != nil && g.run.args[0].text == name.text || slices.ContainsFunc(g.names, func(e *expr) bool {
			return e.text == name.text && (slices.Equal(e.subs, name.subs) || !listed)
		}) {
			return false
		}
	}
	if listed && groups != nil {
		return true
	}
	isIndex := name.subs == nil && (name.text == "i" || name.text == "j")
	return !isIndex && !d.isDeclared(name, s) && (listed || d.names[name.text] || d.names[name.text+strings.Join(name.subs, "")])
}

func (d *draft) addsNames(groups []*group, s *sentence) bool {
	return slices.ContainsFunc(groups, func(g *group) bool {
		return g.template != "" || g.run != nil && !slices.ContainsFunc(d.lookup(g.run.args[0], s.index), func(v *variable) bool { return v.run != nil }) ||
			slices.ContainsFunc(g.names, func(e *expr) bool { return !d.isDeclared(e, s) })
	})
}
