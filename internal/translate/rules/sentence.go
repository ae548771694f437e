package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// The words that stand for mathematics in a sentence. English is lower case.
const (
	aName     = "V" // a variable
	aNumber   = "N" // a constant
	aFormula  = "E" // any other expression
	aRun      = "L" // a_1, ..., a_n
	aRelation = "R"
	aQuote    = "Q"
)

// An atom is a word, a mark or a whole formula.
type atom struct {
	word     string
	raw      string // as written, if the atom is one token
	expr     *expr
	relation *relation
	end      int         // the token after it
	used     bool        // some stage has made sense of it
	declares []*variable // what the layout took from it
}

// A sentence is a passage as a row of atoms, which phrases are matched against.
type sentence struct {
	passage
	index int
	atoms []*atom
	// Parentheses that hold a relation are sentences of their own, so that they
	// do not interrupt a phrase.
	asides []*sentence
	parent *sentence
	anchor int // the parent's atom that an aside stands before

	understood bool     // as a whole, whichever atoms are used
	placed     bool     // it gave the layout something
	promised   bool     // it is in the story, and promises something
	explained  bool     // it says what some values mean
	clock      []string // the fields of the hh:mm that it shows

	skeleton string // the atoms' words, with a space before each and at the end
	offsets  []int  // where each word starts
	// found remembers matches, since every reading of a statement asks for the same ones.
	found map[query][]span
}

type query struct {
	phrase *regexp.Regexp
	within span
}

func newSentence(p passage, index int, names map[string]bool) *sentence {
	s := &sentence{passage: p, index: index, clock: clockFields(p.text)}
	if p.block {
		return s
	}
	atoms := findAtoms(p.tokens, names)
	for i := 0; i < len(atoms); i++ {
		end := closingParen(atoms, i)
		inner := atoms[min(i+1, end):end]
		if slices.ContainsFunc(inner, func(a *atom) bool { return a.relation != nil }) {
			aside := &sentence{passage: p, index: index, parent: s, anchor: len(s.atoms), atoms: inner}
			aside.spell()
			s.asides = append(s.asides, aside)
			i = end
		} else if words := wordsOf(inner); end > i && isIdleRemark().MatchString(words) {
			i = end
		} else if end > i && len(inner) > 0 &&
			!slices.ContainsFunc(inner, func(a *atom) bool { return !isAdjective(a.word) }) {
			s.atoms, i = append(s.atoms, inner...), end
		} else {
			s.atoms = append(s.atoms, atoms[i])
		}
	}
	s.spell()
	s.promised = p.section == inLegend && (storyPromise.in(s) || strings.Contains(p.text, "guarantees that"))
	return s
}

var isIdleRemark = lazy.Regexp(`^(?:(?:both )?inclusive|and (?:the )?only|without (?:the )?quotes|quotes for clarity|` +
	`(?:not necessarily|possibly) (?:distinct|contiguous|equal))$`)

func wordsOf(atoms []*atom) string {
	words := make([]string, len(atoms))
	for i, a := range atoms {
		words[i] = a.word
	}
	return strings.Join(words, " ")
}

func (s *sentence) hasAsideAt(i int) bool {
	return slices.ContainsFunc(s.asides, func(aside *sentence) bool { return aside.anchor == i })
}

// atomAt returns the first atom that does not end before a token.
func (s *sentence) atomAt(token int) int {
	i := len(s.atoms)
	for i > 0 && s.atoms[i-1].end > token {
		i--
	}
	return i
}

// closingParen returns where the parenthesis at i closes, or i if there is none.
func closingParen(atoms []*atom, i int) int {
	if atoms[i].word != "(" {
		return i
	}
	depth := 0
	for k := i; k < len(atoms); k++ {
		switch atoms[k].word {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return k
			}
		}
	}
	return len(atoms)
}

func findAtoms(tokens []token, names map[string]bool) []*atom {
	var atoms []*atom
	p := formulaParser{tokens: tokens, names: names}
	for p.pos < len(tokens) {
		start, t := p.pos, p.peek(0)
		a := &atom{raw: t.text}
		pair, joined := synonyms()[strings.ToLower(t.text+" "+p.peek(1).text)]
		if joined && t.kind != quoteToken && p.peek(1).kind == wordToken {
			a.word = pair
			p.pos += 2
		} else if a.relation = p.relation(); a.relation != nil {
			a.word = aRelation
		} else if a.expr = p.member(false); a.expr != nil {
			a.word = placeholder(a.expr)
			if p.pos > start+1 {
				a.raw = ""
			}
		} else {
			a.word, a.expr = plainWord(t)
			p.pos++
		}
		if n := len(atoms); a.word == aQuote && n > 0 && endsBound(atoms[n-1].word) && len(t.text) > 1 &&
			isInteger(t.text) {
			a.word, a.expr.kind = aNumber, numberExpr // a bound that is set as code
		}
		// "Neither a nor b exceeds" is "a and b do not exceed".
		if a.word == "exceed" && slices.ContainsFunc(atoms, func(a *atom) bool { return a.word == "neither" }) {
			atoms = append(atoms, &atom{word: "not"})
		}
		a.end = p.pos
		if first, last := a.expr.interval(); first != nil && len(atoms) > 0 && atoms[len(atoms)-1].word == "range" {
			atoms = append(atoms, &atom{word: aNumber, expr: first, end: a.end}, &atom{word: "to", end: a.end})
			a.word, a.expr = placeholder(last), last
		}
		atoms = append(atoms, a)
	}
	return atoms
}

func placeholder(e *expr) string {
	switch {
	case e.kind == nameExpr:
		return aName
	case e.kind == runExpr:
		return aRun
	case e.isConstant() && e.kind != setExpr && (e.kind != parenExpr || len(e.args) == 1):
		return aNumber
	}
	return aFormula
}

func plainWord(t token) (string, *expr) {
	if t.kind == quoteToken {
		return aQuote, &expr{kind: quoteExpr, text: t.text}
	}
	word := canonical(t.text)
	if n, ok := statement.SmallNumber(word); ok {
		if word != "one" {
			word = aNumber
		}
		return word, number(n)
	}
	return word, nil
}

func (s *sentence) spell() {
	var b strings.Builder
	for _, a := range s.atoms {
		s.offsets = append(s.offsets, b.Len()+1)
		b.WriteString(" " + a.word)
	}
	s.skeleton, s.found = b.String()+" ", map[query][]span{}
	s.offsets = append(s.offsets, len(s.skeleton))
}

// word returns the word at i, or "" beyond either end.
func (s *sentence) word(i int) string {
	if i < 0 || i >= len(s.atoms) {
		return ""
	}
	return s.atoms[i].word
}

func (s *sentence) withAsides() []*sentence { return append([]*sentence{s}, s.asides...) }

// A span is the atoms from one index up to another.
type span struct{ from, to int }

func (sp span) empty() bool { return sp.from >= sp.to }

func (s *sentence) all() span { return span{0, len(s.atoms)} }

func (s *sentence) unmark() {
	s.understood, s.placed, s.explained = false, false, false
	for _, part := range s.withAsides() {
		for _, a := range part.atoms {
			a.used, a.declares = false, nil
		}
	}
}

// use marks words as understood. A relation among them must be read for itself.
func (s *sentence) use(sp span) {
	for _, a := range s.atoms[sp.from:sp.to] {
		a.used = a.used || a.relation == nil
	}
}

func (s *sentence) useRelations(sp span) {
	for _, a := range s.atoms[sp.from:sp.to] {
		a.used = true
	}
}

// A phrase is a regular expression over whole words of a sentence's skeleton.
// It starts with ^ or ends with $ to touch an end of the span that is searched.
type phrase func(s *sentence, within span) []span

func newPhrase(expr string) phrase {
	re := compilePhrase(expr)
	return func(s *sentence, within span) []span { return s.find(re(), within) }
}

// A namedPhrase returns its groups by their names, and the whole of it as "".
type namedPhrase func(s *sentence, within span) map[string]span

func named(expr string) namedPhrase {
	re := compilePhrase(expr)
	return func(s *sentence, within span) map[string]span {
		groups := s.find(re(), within)
		if groups == nil {
			return nil
		}
		byName := map[string]span{}
		for g, group := range groups {
			if name := re().SubexpNames()[g+1]; byName[name].empty() {
				byName[name] = group
			}
		}
		return byName
	}
}

func compilePhrase(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		body := strings.Trim(expr, "^$")
		before, after, _ := strings.Cut(expr, body)
		return regexp.MustCompile(before + " (" + body + ") " + after)
	})
}

func (s *sentence) find(re *regexp.Regexp, within span) []span {
	if within.empty() {
		return nil
	}
	groups, known := s.found[query{re, within}]
	if known {
		return groups
	}
	base := s.offsets[within.from] - 1
	m := re.FindStringSubmatchIndex(s.skeleton[base:s.offsets[within.to]])
	for g := 2; g < len(m); g += 2 {
		var group span
		if m[g] >= 0 {
			group.from, _ = slices.BinarySearch(s.offsets, base+m[g])
			group.to, _ = slices.BinarySearch(s.offsets, base+m[g+1])
		}
		groups = append(groups, group)
	}
	s.found[query{re, within}] = groups
	return groups
}

// in reports whether the phrase occurs anywhere in s.
func (p phrase) in(s *sentence) bool { return p(s, s.all()) != nil }

// every returns the groups of each occurrence; group 0 is the whole of it.
func (p phrase) every(s *sentence) [][]span {
	var matches [][]span
	for rest := s.all(); ; {
		m := p(s, rest)
		if m == nil {
			return matches
		}
		matches = append(matches, m)
		rest.from = max(m[0].to, rest.from+1)
	}
}

// useWords marks each occurrence of some words.
func (s *sentence) useWords(words ...string) {
	for _, a := range s.atoms {
		a.used = a.used || slices.Contains(words, a.word)
	}
}

// boundsAt reports whether an aside at atom i, or after one more name, is about a name.
func (s *sentence) boundsAt(i int, name *expr) bool {
	return slices.ContainsFunc(s.asides, func(aside *sentence) bool {
		r := aside.atoms[0].relation
		return aside.anchor >= i && aside.anchor <= i+2 && r != nil && !isIndexLetter(name) &&
			slices.ContainsFunc(r.subjects(), func(e *expr) bool { return e.text == name.text })
	})
}
