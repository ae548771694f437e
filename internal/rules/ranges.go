package rules

import "slices"

// Bounds in words: "is between 1 and 100", "does not exceed 10^5".

const (
	value    = `(N|V|E|one)`
	notAbove = `at most|up to|(?:no|not) (?:be )?(?:greater|later) than|not (?:to )?exceed|none (?:of (?:which|them) )?exceed|less than or equal to|less or equal (?:to|than)|<=|bounded by|limited (?:by|to)`
	notBelow = `at least|(?:no|not) (?:be )?less (?:than|that)|greater than or equal to|greater or equal (?:to|than)|>=`
)

var rangePhrases = []struct {
	phrase phrase
	ops    []string // how the subject compares with each value
}{
	{newPhrase(`between ` + value + ` and ` + value), []string{">=", "<="}},
	{newPhrase(`(?:from|range|of) ` + value + ` (?:to|through|up to|till|\.\.\.|—) ` + value), []string{">=", "<="}},
	{newPhrase(`(?:range|interval|segment|in) \[ ` + value + ` (?:,|;|\.\.\.) ` + value + ` \]`), []string{">=", "<="}},
	{newPhrase(`(?:` + notBelow + `) ` + value), []string{">="}},
	{newPhrase(`(?:` + notAbove + `) ` + value), []string{"<="}},
	{newPhrase(`(?:less than|below) ` + value), []string{"<"}},
	{newPhrase(`greater than ` + value), []string{">"}},
}

var (
	// isLink holds the words that can stand between a subject and what is said of it.
	isLink = wordSet(`is are be will must should all each both an a integer integers positive nonnegative inclusive and , strictly lie lies
		range ranges ranging in the which that ( contain consist of has have with having guaranteed to also always but within it nonempty`)
	isGenericNoun = wordSet(`number numbers integer integers value values element elements coordinates them they each all these`)
	endsRange     = wordSet(`, ) — ; : . and or but inclusive in by over across for each consist contain which that where separated are is denote represent describe`)
	countsLetters = newPhrase(`^(?:, )?(?:inclusive )?(?:(?:lowercase|uppercase|english|latin|and|or|decimal) )*(characters|letters|digits|character|letter|digit)(?: long)?`)
	saysLength    = newPhrase(`lengths?|number of (?:characters|letters|digits)`)
	saysSum       = newPhrase(`sums?|total`)
	saysAbsolute  = newPhrase(`absolute|modulus`)
	saysAllCases  = newPhrase(`cases|tests|queries|input|file`)
	clauseBreak   = newPhrase(`.*(?:;|—|that|, and|and (?:the|its|their))`)
	saysPlaces    = newPhrase(`after (?:the )?(?:decimal |radix )?(?:point|dot)|decimal (?:places|digits)`)
)

// readRanges reads the bounds that a sentence gives in words.
func (d *draft) readRanges(s *sentence) {
	type match struct {
		groups []span
		ops    []string
	}
	var matches []match
	for _, p := range rangePhrases {
		for _, m := range p.phrase.every(s) {
			if saysPlaces(s, span{m[0].to, min(m[0].to+6, len(s.atoms))}) == nil && !slices.ContainsFunc(matches, func(old match) bool { return old.groups[0].from < m[0].to && m[0].from < old.groups[0].to }) {
				matches = append(matches, match{m, p.ops})
			}
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return a.groups[0].from - b.groups[0].from })
	var subjects []*expr
	previous := span{-1, -1}
	for n, m := range matches {
		whole := m.groups[0]
		// In "at least 1 and at most 9 letters", the two share a subject and a unit.
		last := whole
		if n+1 < len(matches) && matches[n+1].groups[0].from <= whole.to+2 {
			last = matches[n+1].groups[0]
		}
		if whole.from > previous.to+2 || previous.to < 0 {
			subjects = d.rangeSubjects(s, span{whole.from, last.to})
		}
		previous = whole
		ok := subjects != nil
		for _, subject := range subjects {
			ok = d.requireRelation(s, rangeOf(subject, s, m.groups[1:], m.ops)) && ok
		}
		if ok {
			s.use(whole)
		}
	}
}

func rangeOf(subject *expr, s *sentence, values []span, ops []string) *relation {
	first := s.atoms[values[0].from].expr
	switch ops[0] {
	case ">":
		return compare(first, "<", subject)
	case ">=":
		r := compare(first, "<=", subject)
		if len(values) == 2 {
			r.places, r.ops = append(r.places, []*expr{s.atoms[values[1].from].expr}), append(r.ops, "<=")
		}
		return r
	}
	return compare(subject, ops[0], first)
}

// rangeSubjects returns what the bound in a span is a bound on.
func (d *draft) rangeSubjects(s *sentence, at span) []*expr {
	head := span{0, at.from}
	if m := clauseBreak(s, head); m != nil && m[0].to < at.from-1 {
		head.from = m[0].to
	}
	governor := at.from - 1
	for governor > 0 && (isLink(s.word(governor)) || s.word(governor) == "absolute" || s.word(governor-1) == "absolute") && s.atoms[governor].declares == nil {
		governor--
	}
	unit := countsLetters(s, span{at.to, len(s.atoms)})
	named, _ := d.listAround(s, governor)
	switch {
	case saysSum(s, head) != nil && (unit != nil || at.to == len(s.atoms) || endsRange(s.word(at.to))):
		return d.summands(s, head)
	case unit != nil && !slices.Contains([]string{"one", "is"}, s.word(at.to-1)):
		texts := d.textSubjects(s, at.from)
		for _, v := range texts {
			d.makeText(v, s.word(unit[1].from))
		}
		return lengthsOf(texts)
	case at.to < len(s.atoms) && !endsRange(s.word(at.to)):
		return nil
	case saysLength(s, span{max(0, governor), at.from}) != nil, saysLength(s, head) != nil && !slices.ContainsFunc(named, func(v *variable) bool { return v.typed && v.kind != text }):
		texts := d.textSubjects(s, at.from)
		if named == nil && !slices.ContainsFunc(texts, isText) {
			break // the lengths of sticks, say
		}
		for _, v := range texts {
			d.makeText(v, "")
		}
		return lengthsOf(texts)
	case slices.ContainsFunc(named, isText) || isCharacterNoun(s.word(governor)):
		return nil
	case named == nil && s.word(governor) == aFormula && (governor == 0 || s.word(governor-1) == "that"):
		return []*expr{s.atoms[governor].expr}
	}
	if named == nil || s.word(governor-1) == "of" && s.atoms[governor].declares == nil && head.from < governor-2 && !isGenericNoun(s.word(governor-2)) {
		named = d.unboundedSubjects(s, head, governor)
	}
	var subjects []*expr
	for _, v := range named {
		if e := v.reference(); saysAbsolute.in(s) {
			subjects = append(subjects, &expr{kind: barsExpr, args: []*expr{e}})
		} else {
			subjects = append(subjects, e)
		}
	}
	return subjects
}

var saysNumbering = newPhrase(`numbered|indexed|labeled|labelled|enumerated|answer|output|there|if`)

// unboundedSubjects reads "all the numbers", or any other description, as the
// variables that no formula has bounded.
func (d *draft) unboundedSubjects(s *sentence, head span, governor int) []*variable {
	if saysNumbering(s, head) != nil {
		return nil
	}
	open := func(v *variable) bool { return v.kind != text && !d.hasRange[v] }
	if s.word(head.from) == "all" && (s.section == inConstraints || saysAllCases(s, head) != nil || !isGenericNoun(s.word(governor))) {
		return d.all(open)
	}
	return d.latest(s.index, open)
}

// summands returns the sums that "the sum of n and m" or "the total length" bounds.
func (d *draft) summands(s *sentence, head span) []*expr {
	var terms []*expr
	for i := head.from; i < head.to; i++ {
		if a := s.atoms[i]; a.expr != nil && !a.expr.isConstant() && s.word(i+1) != "cases" && s.word(i+1) != "th" {
			terms = append(terms, a.expr)
		} else if a.word == "(" {
			break
		}
	}
	if saysLength(s, head) != nil && !slices.ContainsFunc(terms, func(e *expr) bool { return e.kind == barsExpr }) {
		if texts := d.textSubjects(s, head.to); slices.ContainsFunc(texts, isText) {
			terms = lengthsOf(texts)
			for len(terms) > 1 {
				terms = append(terms[2:], binary(terms[0], "+", terms[1]))
			}
		}
	}
	if v := d.describedAs(s, head); terms == nil && v != nil {
		terms = []*expr{v.reference()}
	}
	for i, term := range terms {
		terms[i] = &expr{kind: sumExpr, args: []*expr{term}}
		if saysAllCases.in(s) {
			terms[i].text = overCases
		}
	}
	return terms
}

var numberOf = newPhrase(`number of (` + anyWord + `)`)

// describedAs finds n for "the total number of planks", if n was alone on its
// line and called the number of planks.
func (d *draft) describedAs(s *sentence, head span) *variable {
	m := numberOf(s, head)
	for _, v := range d.scalars() {
		for _, gloss := range numberOf.every(d.sentences[v.at]) {
			if m != nil && len(d.lineOf(v)) == 1 && d.sentences[v.at].word(gloss[1].from) == s.word(m[1].from) {
				return v
			}
		}
	}
	return nil
}

func lengthsOf(texts []*variable) []*expr {
	var lengths []*expr
	for _, v := range texts {
		lengths = append(lengths, &expr{kind: barsExpr, args: []*expr{v.reference()}})
	}
	return lengths
}

var (
	saysSign    = newPhrase(`(positive|nonnegative|nonzero)`)
	saysParity  = newPhrase(`(?:is|are|be|an|a|one|single|V|N) (?:always |an |a |positive )?(even|odd|prime)`)
	saysDivides = newPhrase(`(?:is|are|be) (?:always )?(?:divisible by|a multiple of|multiples of) (N|V)`)
	placesCount = newPhrase(`(at most |up to |no greater than |not greater than |till )?(?:exactly )?(N|one) (?:decimal )?(?:digits?|places?)`)
	saysDecimal = newPhrase(`(?:is|are) (?:a |all )?(?:real|reals|decimal)`)
	saysInteger = newPhrase(`(?:is|are) (?:an? |all |both )?(?:positive |nonnegative |distinct )?integers?`)
	denial      = newPhrase(`not|no|necessarily|may|can|might|could|if|whether|otherwise|neither|nor|possible`)
)

// described returns the variables that the adjective at i is said of, whether
// it comes before them or after "is".
func (d *draft) described(s *sentence, i int) []*variable {
	k := i + 1
	for k < len(s.atoms) && s.atoms[k].declares == nil && (isAdjective(s.word(k)) || isIntegerNoun(s.word(k))) {
		k++
	}
	if k < len(s.atoms) && s.atoms[k].declares != nil {
		return d.variablesAt(s, k)
	}
	for k = i - 1; k > 0 && (isLink(s.word(k)) || isAdjective(s.word(k))) && s.atoms[k].declares == nil; k-- {
	}
	if denial(s, span{0, i}) != nil || s.word(k-1) == "of" && s.word(k-2) != "all" && s.word(k-2) != "each" && !isGenericNoun(s.word(k-2)) {
		return nil
	}
	named, _ := d.listAround(s, k)
	return named
}

// readAdjectives reads "positive", "even", "a multiple of 5" and "two digits
// after the point".
func (d *draft) readAdjectives(s *sentence) {
	below, _ := d.bounded()
	for _, m := range saysSign.every(s) {
		subjects := d.described(s, m[1].from)
		if subjects == nil && denial(s, span{0, m[0].from}) == nil && (s.word(m[0].from-1) == "are" || s.word(m[0].from-1) == "be") {
			subjects = d.unboundedSubjects(s, span{0, m[0].from}, m[0].from-2)
		}
		for _, v := range subjects {
			switch word := s.word(m[1].from); {
			case v.kind == text:
				v.noZero = v.noZero || word == "positive" && v.length == nil
			case word == "nonzero":
				d.requireRelation(s, compare(v.reference(), "!=", number(0)))
			case word == "positive" && v.kind == decimal:
				d.requireRelation(s, compare(number(0), "<", v.reference()))
			case word == "positive" && !below[v]:
				d.requireRelation(s, compare(number(1), "<=", v.reference()))
			case !below[v]:
				d.requireRelation(s, compare(number(0), "<=", v.reference()))
			}
			s.use(m[0])
		}
	}
	for _, m := range saysParity.every(s) {
		if s.word(m[1].to) == "number" && s.word(m[1].to+1) == "of" {
			continue
		}
		for _, v := range slices.DeleteFunc(d.described(s, m[1].from), isText) {
			form := map[string]string{"even": v.element() + " % 2 = 0", "odd": v.element() + " % 2 = 1", "prime": "prime(" + v.element() + ")"}
			d.require(s, form[s.word(m[1].from)])
			s.use(m[0])
		}
	}
	for _, m := range saysDivides.every(s) {
		for _, v := range slices.DeleteFunc(d.described(s, m[0].from), isText) {
			if d.requireRelation(s, compare(binary(v.reference(), "%", s.atoms[m[1].from].expr), "=", number(0))) {
				s.use(m[0])
			}
		}
	}
}

// readNumberKinds finds the decimals, and the integers that are said to be so.
func (d *draft) readNumberKinds(s *sentence) {
	for _, m := range saysInteger.every(s) {
		for _, v := range d.described(s, m[0].from) {
			v.typed = true
			s.use(m[0])
		}
	}
	if m := saysDecimal(s, s.all()); m != nil {
		for _, v := range d.described(s, m[0].from) {
			v.setKind(decimal)
			s.use(m[0])
		}
	}
	m := placesCount(s, s.all())
	if m == nil || !saysPlaces.in(s) || s.word(0) == "if" {
		return
	}
	subjects := d.all(func(v *variable) bool { return v.kind == decimal && v.places == "" })
	for i := 0; subjects == nil && i < m[0].from; i++ {
		subjects, _ = d.listAround(s, i)
	}
	if subjects == nil {
		subjects = d.latest(s.index, func(v *variable) bool { return !v.typed })
	}
	for _, v := range subjects {
		v.setKind(decimal)
		if v.places = s.atoms[m[2].from].expr.text; !m[1].empty() {
			v.places = "0.." + v.places
		}
		s.useWords(s.all())
	}
}

var equalsValue = newPhrase(`(?:equal|is)(?: equal)?(?: to)? (N|one)`)

// gatherValues collects the values of a variable that has no bounds, if they
// are explained one by one: "a_i = 0 if the door is shut, and a_i = 1 if not".
func (d *draft) gatherValues() {
	below, above := d.bounded()
	for _, v := range d.all(func(v *variable) bool { return v.kind == integer && !below[v] && !above[v] && len(d.lineOf(v)) == 1 }) {
		var values []string
		note := func(e *expr) {
			if text, ok := d.show(bound{e, v.at}); ok && e.isConstant() && !slices.Contains(values, text) {
				values = append(values, text)
			}
		}
		explaining := d.sentences[v.at:min(v.at+2, len(d.sentences))]
		for _, s := range explaining {
			for _, part := range s.withAsides() {
				for _, a := range part.atoms {
					if r := a.relation; r != nil && r.ops[0] == "=" && r.places[0][0].text == v.base {
						note(r.places[1][0])
					}
				}
				for _, m := range equalsValue.every(part) {
					note(part.atoms[m[1].from].expr)
				}
			}
		}
		if len(values) > 1 {
			d.setChoices(explaining[0], v, values, false)
			d.note("took the values that the statement explains as all that %s can have", v.element())
		}
	}
}
