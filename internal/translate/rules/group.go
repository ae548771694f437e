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
	template form
	pairs    bool // count counts pairs
	real     bool
	spaced   bool // its characters have spaces between them
	cases    bool // it counts the test cases

	// doubt is what it costs to take the group for values of the input; 0 if they most likely are.
	doubt int
	// mentioned is set if its name stands in an explanation, and not in a list.
	mentioned bool

	words []*atom // the count, the noun and the run, which stand for all the values
	each  []*atom // each name's atom
}

func (g *group) named() bool { return g.names != nil || g.run != nil || g.template.tokens != nil }

func (g *group) indexed() bool {
	return slices.ContainsFunc(g.names, func(e *expr) bool { return slices.ContainsFunc(e.subs, isIndex) })
}

func (g *group) plural() bool { return strings.HasSuffix(g.noun, "s") }

// lacksNames reports whether the group counts more values than it has named.
func (g *group) lacksNames() bool {
	const mostNames = 12
	n, fixed := g.count.smallInt()
	return fixed && g.run == nil && len(g.names) < n && n <= mostNames && (n == 1 || !isCharacterNoun(g.noun)) &&
		(n <= len(g.names)+7 || !g.indexed())
}

// wants reports whether the group has room for another name.
func (g *group) wants() bool {
	if _, fixed := g.count.smallInt(); fixed && !isCharacterNoun(g.noun) || g.template.tokens != nil {
		return g.lacksNames() || !g.named() && g.template.tokens == nil
	}
	return !g.named() || g.run == nil && (g.count == nil && g.plural() || g.pairs && len(g.names) < 2)
}

var (
	isCharacterNoun = wordSet(`character characters letter letters digit digits bits`)
	isContainerNoun = wordSet(`sequence array list permutation set`)
	isIntegerNoun   = wordSet(`integer integers number numbers value values elements`)
	isTextNoun      = wordSet(`string strings word words text name names pattern bitstring`)
	isAdjective     = wordSet(`space separated positive nonnegative nonzero nonempty negative distinct pairwise lowercase
		uppercase english latin binary decimal real single only even odd prime integer exactly greater other additional
		sorted comma whitespace bit`)
	startsGloss = wordSet(`— - where denote represent describe which that mean indicate respectively such if ; giving
		corresponding showing standing telling determining defining`)
	continuesList = wordSet(`, and : the each contain`)
	resumesList   = wordSet(`, and ; by then follow`)
	endsBound     = wordSet(`most least than exceed to between`)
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

// isValues reports whether the words from i on are adjectives and a noun for values.
func isValues(s *sentence, i int) bool {
	for isAdjective(s.word(i)) && s.word(i) != "integer" {
		i++
	}
	_, isNoun := nounKind(s.word(i))
	return isNoun
}

// isContent reports whether a word is English, and not one that only links others.
func isContent(word string) bool {
	return len(word) > 2 && word[0] >= 'a' && word[0] <= 'z' && !isFunctionWord(word) && !startsGloss(word) &&
		!followsName(word) && word != "follow" && word != "the"
}

// A lister finds the groups of clauses, in their order.
type lister struct {
	bounded map[string]bool // names that a formula compares
	seen    map[string]bool // names that were listed
}

// key tells x_1 from x_2, but not a_i from a_j.
func key(name *expr) string {
	if slices.ContainsFunc(name.subs, isIndex) {
		return name.text
	}
	return name.text + strings.Join(name.subs, "")
}

func (l *lister) isNew(name *expr) bool {
	return !l.seen[key(name)] && (name.subs == nil || !l.seen[name.text+"_"])
}

// nounPhrase reads "[count] adjectives noun" at i, and returns where it ends.
// After a count, and where a list may start, any plural is such a noun.
func (l *lister) nounPhrase(s *sentence, i, limit int, listing bool) (*group, int) {
	g, k, strange := &group{}, i, 0
	switch a := s.atoms[i]; {
	case a.word == "a" || a.word == "an" || a.word == "single":
		g.count, k, strange = number(1), i+1, 1
	case (a.word == "pair" || a.word == "pairs") && s.word(i+1) == "of":
		g.count, k = number(2), i+2
	case a.expr != nil && a.word != aQuote && a.word != aRun && a.expr.kind != setExpr && !endsBound(s.word(i-1)):
		g.count, k = a.expr.withoutParens(), i+1
		if !slices.ContainsFunc(a.expr.names(), l.isNew) {
			strange = 2
		}
		if s.word(k) == "pairs" && s.word(k+1) == "of" {
			g.pairs, k = true, k+2
		}
	}
	if g.count != nil && endsBound(s.word(i-1)) {
		return nil, i
	}
	for ; k < limit; k++ {
		word, next := s.word(k), s.word(k+1)
		_, isNoun := nounKind(word)
		_, nextIsNoun := nounKind(next)
		joins := (word == "or" || word == "and" || word == ",") && isAdjective(s.word(k-1)) && isAdjective(next)
		g.real = g.real || word == "real" || word == "decimal" && strings.HasPrefix(next, "number")
		switch {
		case isCharacterNoun(word) && (s.word(k-1) == "space" || s.word(k-1) == "th"):
			return nil, i // a separator, or "the j-th character"
		case word == "pattern" && s.word(k-1) != "a":
			return nil, i
		case (word == "number" || word == "value" || word == "values" || word == "numbers") && next == "of":
			return nil, i
		case isNoun && (!nextIsNoun || word != "integer" && word != "bits"),
			strange > 0 && isContent(word) && !isAdjective(word) && !isValues(s, k+1) &&
				(next == aRun || listing && (next == aName || strings.HasSuffix(word, "s"))):
			g.noun, g.words = word, []*atom{s.atoms[k]}
			if g.count != nil {
				g.words = append(g.words, s.atoms[i])
			}
			if n, _ := g.count.smallInt(); n == 1 && isContainerNoun(word) {
				g.count = nil
			}
			return g, k + 1
		case isAdjective(word) || joins:
		case strange > 0 && isContent(word):
			strange--
		default:
			return nil, i
		}
	}
	return nil, i
}

var (
	saysSpaced    = newPhrase(`separated|spaces`)
	saysUnspaced  = newPhrase(`(?:without|no|not) (?:` + anyWord + ` ){0,2}(?:spaces?|separators|separated)`)
	startsWithThe = newPhrase(`^(?:, )?the`)
	countsCase    = newPhrase(`(?:number|amount|count) of (?:` + anyWord + ` ){0,2}(?:cases|tests|queries|sets)|` +
		`V cases`)
)

// A listing is the state of the search for one clause's groups.
type listing struct {
	*lister
	*clause
	groups []*group
	last   *group // the last that is not doubted
	open   bool   // a name here would continue a list
	gloss  bool   // the words here explain the values, as after a dash or "where"
}

// groupsOf finds what the body of a clause lists, and what it may list.
func (l *lister) groupsOf(c *clause) []*group {
	p := listing{lister: l, clause: c, open: true}
	s := c.sentence
	for i := c.body.from; i < c.body.to; i++ {
		a := s.atoms[i]
		if g, end := l.nounPhrase(s, i, c.body.to, p.open); g != nil {
			p.nouns(g, span{i, end})
			i = end - 1
		} else if end := closingParen(s.atoms, i); end > i && p.last != nil && !p.last.wants() {
			i = end
		} else if run := runIn(a); run != nil {
			p.run(run, a)
		} else if a.word == aQuote && p.template(a) {
			p.gloss, p.open = true, false
		} else if names := namesIn(s, i); names != nil {
			for _, name := range names {
				p.name(name, i)
			}
		} else {
			p.word(i)
		}
	}
	return p.finish()
}

func (p *listing) start(g *group) {
	p.groups = append(p.groups, g)
	if g.doubt == 0 {
		p.last = g
	}
}

func (p *listing) nouns(g *group, at span) {
	s, next := p.sentence, p.sentence.word(at.to)
	announces := next == aRun || next == aName && p.isNew(s.atoms[at.to].expr)
	resumes := resumesList(s.word(at.from-1)) || s.word(at.from-1) == "the" && resumesList(s.word(at.from-2))
	switch {
	case p.last != nil && (!resumes || !announces || !p.last.named()) && p.last.absorbs(g, s.word(at.from-1), p.gloss):
		p.open = !p.last.named() && !p.gloss
	case p.last != nil && p.last.lacksNames() && announces && p.last.named():
		p.open = true
	case !p.gloss && (p.last == nil || s.word(at.from-1) != "the" || s.word(at.from-2) != "of"), resumes && announces:
		p.start(g)
		p.gloss, p.open = false, true
	case g.count != nil:
		g.doubt = 3
		p.start(g)
		fallthrough
	default:
		p.open = false
	}
}

// absorbs merges a noun phrase that says more about g: "a string of n letters",
// "a sequence of n integers".
func (g *group) absorbs(next *group, before string, gloss bool) bool {
	switch {
	case g.template.tokens != nil:
		return true
	case isCharacterNoun(next.noun) && g.noun != "" && !isContainerNoun(g.noun) &&
		(next.count == nil || !resumesList(before)):
		return true
	case isContainerNoun(g.noun) && !gloss, g.noun == "" && before == "of", !g.named() && g.count == nil && !gloss,
		g.noun == "string" && !g.named() && isIntegerNoun(next.noun) && !resumesList(before):
		g.noun, g.pairs, g.real = next.noun, next.pairs, next.real
		if next.count != nil {
			g.count = next.count
		}
	case next.count == nil && !g.named() && g.count != nil && !gloss && before != "and":
	case isContainerNoun(next.noun) && next.count == nil || before == "of" || before == "is":
		return true
	default:
		return false
	}
	g.words = append(g.words, next.words...)
	return true
}

// runIn returns the a_1, ..., a_n of an atom, which may be written a_1 < ... < a_n.
func runIn(a *atom) *expr {
	if a.word == aRun {
		return a.expr
	}
	if r := a.relation; r != nil && r.elision() > 0 {
		base := r.places[r.elision()-1][0]
		members := slices.DeleteFunc(r.names(), func(e *expr) bool { return e.text != base.text || e.subs == nil })
		if len(members) > 1 {
			run := &expr{kind: runExpr, args: []*expr{members[0], members[len(members)-1]}}
			if len(members) > 2 && skips(members[0], members[1]) {
				run.text = strided
			}
			return run
		}
	}
	return nil
}

func (p *listing) run(run *expr, a *atom) {
	first, g := run.args[0], p.last
	isNew := !p.seen[first.text+"_"]
	n, fixed := 0, false
	if g != nil {
		n, fixed = g.count.smallInt()
	}
	switch {
	case g != nil && g.run == nil && g.template.tokens == nil && (g.names == nil || len(g.names) == 1 &&
		(g.names[0].text == first.text && (!fixed || n > 1) || !p.gloss && isContainerNoun(g.noun))):
		g.run, g.names, g.each, g.words = run, nil, nil, append(g.words, a)
	case isNew || p.open && !p.gloss:
		p.start(&group{run: run, words: []*atom{a}, mentioned: !p.open})
	}
	for _, name := range run.names() {
		p.seen[name.text], p.seen[name.text+"_"] = true, true
	}
}

// template reads a line that is shown by example, as in `in the format "x y"`.
func (p *listing) template(a *atom) bool {
	f := formOf(lex(a.raw), p.sentence, p.bounded)
	if f.variables() < 2 || p.last != nil && (p.last.named() || p.last.count != nil && !p.last.lacksNames()) {
		return false
	}
	p.groups = nil
	p.start(&group{template: f, words: []*atom{a}})
	for _, t := range f.tokens {
		p.seen[key(&expr{text: t.text, subs: t.subs})] = true
	}
	return true
}

// namesIn returns the names that the atom at i could declare.
func namesIn(s *sentence, i int) []*expr {
	switch a := s.atoms[i]; {
	case s.word(i+1) == "th" || s.word(i-1) == "length" && s.word(i-2) != "the":
	case s.word(i-1) == "size" && s.word(i-2) == "of" && isTextNoun(s.word(i-3)):
	case a.word == aName:
		return []*expr{a.expr}
	case a.word == aRelation && a.relation.ops[0] != "=":
		return a.relation.subjects()
	case a.word == aFormula && a.expr.kind == parenExpr && allVariables(a.expr.args):
		return a.expr.names()
	}
	return nil
}

func (p *listing) name(name *expr, i int) {
	s, g := p.sentence, p.last
	repeats := slices.ContainsFunc(p.groups, func(g *group) bool {
		return g.run != nil && g.run.args[0].text == name.text || slices.ContainsFunc(g.names, func(e *expr) bool {
			return e.text == name.text && (slices.Equal(e.subs, name.subs) || !p.open)
		})
	})
	isNew := p.isNew(name) && !isIndexLetter(name)
	bounded := p.bounded[name.text] || p.bounded[name.text+strings.Join(name.subs, "")]
	resumes := resumesList(s.word(i-1)) || resumesList(s.word(i-2)) || s.hasAsideAt(i+1) && bounded
	leadsList := (s.word(i+1) == "and" || s.word(i+1) == ",") && s.word(i+2) == aName
	switch {
	case repeats || p.open && g == nil && !isNew:
		p.open = false
		return
	case g != nil && (p.open && g.wants() ||
		g.lacksNames() && (isNew && (bounded || resumes || leadsList) || s.boundsAt(i+1, name))):
	case g != nil && !g.named() && g.count != nil && !g.count.isConstant() && isNew && name.subs != nil:
	case p.open && !p.gloss && (isNew || g != nil && !g.lacksNames() && g.count == nil):
		g = &group{}
		p.start(g)
	case !isNew:
		p.open = false
		return
	default:
		g = &group{mentioned: true, doubt: 3}
		switch {
		case bounded && (!p.gloss || resumes), p.last == nil && !p.gloss && p.holds:
			g.doubt = 0
		case bounded:
			g.doubt = 1
		}
		p.start(g)
	}
	g.names, g.each = append(g.names, name), append(g.each, s.atoms[i])
	if p.open = g.doubt == 0; p.open && !g.mentioned {
		p.seen[key(name)] = true
		p.seen[name.text+"_"] = p.seen[name.text+"_"] || g.indexed()
	}
}

func (p *listing) word(i int) {
	s, g, word := p.sentence, p.last, p.sentence.word(i)
	if word == "length" && g != nil && isContainerNoun(g.noun) && g.count == nil && !p.gloss && s.word(i+1) == aName {
		g.count = s.atoms[i+1].expr
	}
	switch {
	case g != nil && (startsGloss(word) || !g.wants() && (word == ":" || word == "," && s.word(i+1) == "the")):
		p.gloss, p.open = true, p.open && !g.named() && (word == "—" || word == "-")
	case g == nil && (saysHolds(s, span{i, i + 1}) != nil || isFunctionWord(word) && word != "of"):
	case !continuesList(word):
		p.open = false
	}
}

func (p *listing) finish() []*group {
	s := p.sentence
	sure := slices.DeleteFunc(slices.Clone(p.groups), func(g *group) bool { return g.doubt > 0 })
	for _, g := range p.groups {
		n, _ := g.count.smallInt()
		sumsUp := !g.named() && n > 1 && len(sure) > 1 && g == sure[0] &&
			n == len(sure)-1 // "two numbers: n and a real x"
		vague := !g.named() && g.count == nil &&
			(len(sure) > 1 || p.reach == wholeInput || isContainerNoun(g.noun) && startsWithThe(s, p.body) != nil)
		if sumsUp || vague {
			g.doubt = 3
		}
		g.spaced = (g.run != nil && g.run.text != glued && g.noun == "digits" || saysSpaced.in(s)) &&
			!saysUnspaced.in(s)
		g.cases = len(sure) == 1 && countsCase.in(s)
	}
	return p.groups
}

// weighGroups doubts what a later clause describes better: a name that it lists,
// or values that the clause before only counted or called an array.
func weighGroups(clauses []*clause) {
	listed := map[string]bool{}
	var next *clause // the next that lists anything, unless it opens other lines
	for _, c := range slices.Backward(clauses) {
		redescribed := next != nil && (next.reach == eachLine || next.reach == eachCase || next.reach == sameLine) &&
			!c.begins && slices.ContainsFunc(next.groups, func(g *group) bool { return g.doubt == 0 && g.named() })
		for _, g := range c.groups {
			names := g.names
			if g.run != nil {
				names = g.run.names()
			}
			again := len(names) > 0 &&
				!slices.ContainsFunc(names, func(e *expr) bool { return !listed[key(e)] && !listed[e.text] })
			switch {
			case again && (g.mentioned || redescribed), redescribed && !g.named() && next.reach != sameLine:
				g.doubt = 3
			case !g.mentioned:
				for _, name := range names {
					listed[key(name)], listed[name.text] = true, g.run != nil || listed[name.text] ||
						key(name) == name.text
				}
			}
		}
		if c.reach != noLines {
			next = c
		}
	}
}
