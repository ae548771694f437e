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
	{newPhrase(`(?:from|range|of|length) ` + value + ` (?:to|through|up to|till|\.\.\.|—) ` + value),
		[]string{">=", "<="}},
	{newPhrase(`(?:range(?: of)?|interval|segment|in) \[ ` + value + ` (?:,|;|\.\.\.) ` + value + ` \]`),
		[]string{">=", "<="}},
	{newPhrase(`(?:is|are|be|one of|among) (N) , (?:N , )*\.\.\. (?:, )?(?:or |and )?` + value), []string{">=", "<="}},
	{newPhrase(`between ` + value + ` (?:to|\.\.\.) ` + value), []string{">=", "<="}},
	{newPhrase(`fixed (?:to|at) ` + value), []string{"="}},
	{newPhrase(`(?:` + notBelow + `) ` + value), []string{">="}},
	{newPhrase(`(?:` + notAbove + `) ` + value), []string{"<="}},
	{newPhrase(value + ` or (?:greater|above|higher)`), []string{">="}},
	{newPhrase(value + ` or (?:less|below|lower)`), []string{"<="}},
	{newPhrase(`(?:less than|below) ` + value), []string{"<"}},
	{newPhrase(`greater than ` + value), []string{">"}},
}

var (
	// isLink holds the words that can stand between a subject and what is said of it.
	isLink = wordSet(`is are be will must should all each both an a integer integers positive nonnegative inclusive and , strictly lie lies
		range ranges ranging in the which that ( contain consist of has have with having guaranteed to also always but within it nonempty`)
	isGenericNoun = wordSet(`number numbers integer integers value values element elements coordinates them they each all these`)
	endsRange     = wordSet(`, ) — ; : . throughout follow and or but inclusive in by over across for each consist contain which that where separated are is denote represent describe`)
	countsLetters = newPhrase(`^(?:, )?(?:inclusive )?(?:(?:lowercase|uppercase|large|big|english|latin|and|or|` +
		`decimal) )*(characters|letters|digits|character|letter|digit)(?: long)?`)
	saysLength   = newPhrase(`lengths?|number of (?:characters|letters|digits)`)
	ofSpelling   = newPhrase(`length of .*(?:representation|notation)|number of its digits`)
	saysSum      = newPhrase(`sums?|total`)
	ofSome       = newPhrase(`(?:least|exactly|most) one of|some|exists?`)
	saysAbsolute = newPhrase(`absolute|modulus`)
	saysAllCases = newPhrase(`cases|tests|queries|input|file`)
	clauseBreak  = newPhrase(`.*(?:;|—|that|, and|and (?:the|its|their))`)
	saysPlaces   = newPhrase(`after (?:the )?(?:decimal |radix )?(?:point|dot)|decimal (?:places|digits)|decimals`)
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
		if isAlternative(s, whole, len(m.ops)) {
			d.doubts = append(d.doubts, s)
			continue
		}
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
		d.ranges = append(d.ranges, statedRange{d.sentences[s.index], s, m.groups, m.ops, subjects})
		if ok {
			s.use(whole)
			s.useWords("neither", "nor")
		} else if last := s.atoms[m.groups[len(m.groups)-1].from]; last.word == aNumber && !last.used && !saysNumbering.in(s) {
			d.doubts = append(d.doubts, s)
		}
	}
}

var (
	endsInOr      = newPhrase(`(?:N|V|E|one|R) (?:, )?or(?: is| are)?$`)
	startsOrRange = newPhrase(`^(?:, )?or (?:is |are )?(?:between|from|` + notAbove + `|` + notBelow + `)`)
)

// isAlternative reports whether "or" offers a way round a bound. The "or -1" after a whole range is left to the samples.
func isAlternative(s *sentence, words span, sides int) bool {
	return startsOrRange(s, span{words.to, len(s.atoms)}) != nil ||
		sides == 1 && (s.word(words.to) == "or" || endsInOr(s, span{0, words.from}) != nil)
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
	var subjects []*expr
	for _, head := range sharedSubject(s, at.from) {
		found := d.subjectsIn(s, head, at)
		if found == nil {
			d.doubts = append(d.doubts, s)
		}
		s.use(head)
		subjects = append(subjects, found...)
	}
	head := span{0, at.from}
	if m := clauseBreak(s, head); m != nil && m[0].to < at.from-1 {
		head.from = m[0].to
	}
	last := d.subjectsIn(s, head, at)
	if last == nil {
		return nil
	}
	return append(subjects, last...)
}

var (
	lastOpening = newPhrase(`.*(?:;|—|that)`)
	nextSubject = newPhrase(`(?:, and|and|,|as well as) (?:also )?(?:the|its|their)`)
	isPredicate = wordSet(`is are be will has have contain consist exceed equal follow not R`)
)

// sharedSubject returns the noun phrases, but for the last, that share the
// predicate at atom i: "the sum of n and the sum of q are at most 9".
func sharedSubject(s *sentence, i int) []span {
	rest := span{0, i}
	if m := lastOpening(s, rest); m != nil {
		rest.from = m[0].to
	}
	if word := s.word(rest.from); word != "the" && word != "both" || s.word(rest.from-1) == "—" {
		return nil
	}
	var heads []span
	for m := nextSubject(s, rest); m != nil; m = nextSubject(s, rest) {
		head := span{rest.from, m[0].from}
		if heads = append(heads, head); slices.ContainsFunc(s.atoms[head.from:head.to], func(a *atom) bool { return isPredicate(a.word) || a.declares != nil }) {
			heads = nil // a clause of its own
		}
		rest.from = m[0].to
	}
	return heads
}

// subjectsIn returns what a noun phrase stands for, as the subject of a bound.
func (d *draft) subjectsIn(s *sentence, head, at span) []*expr {
	governor := head.to - 1
	for governor > 0 && (isLink(s.word(governor)) || s.word(governor) == "absolute" || s.word(governor-1) == "absolute") && s.atoms[governor].declares == nil {
		governor--
	}
	unit := countsLetters(s, span{at.to, len(s.atoms)})
	named, list := d.listAround(s, governor)
	switch {
	case ofSome(s, head) != nil, s.word(head.from) == "of": // "the sum of a is ..., and of b"
		return nil
	case saysSum(s, head) != nil && (unit != nil || at.to == len(s.atoms) || endsRange(s.word(at.to))):
		return d.summands(s, head)
	case unit != nil && !slices.Contains([]string{"one", "is"}, s.word(at.to-1)):
		texts := d.textSubjects(s, head.to)
		for _, v := range texts {
			d.makeText(v, s.word(unit[1].from))
		}
		return lengthsOf(texts)
	case at.to < len(s.atoms) && !endsRange(s.word(at.to)):
		return nil
	case len(named) > 1 && combines(s, span{head.from, list.from}) != nil:
		return productOf(s, named, list.from-2)
	case ofSpelling(s, head) != nil:
		numbers := d.latest(s.index, func(v *variable) bool { return !d.isCompared(v) && !d.steers(v) })
		for _, v := range numbers {
			d.makeText(v, "digits")
		}
		return lengthsOf(numbers)
	case saysLength(s, span{max(0, governor), min(head.to+1, len(s.atoms))}) != nil, saysLength(s, head) != nil &&
		!slices.ContainsFunc(named, func(v *variable) bool { return v.typed && v.kind != text }):
		texts := d.textSubjects(s, head.to)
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
		named = d.unboundedSubjects(s, head)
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

var combines = newPhrase(`(?:product|difference|ratio|quotient|xor|average|mean|gcd|lcm|divisor|multiple|minimum) (?:of|between)$`)

// productOf returns the subject of "the product of n and k", whose noun is at an atom. Other combinations have none.
func productOf(s *sentence, factors []*variable, noun int) []*expr {
	if s.word(noun) != "product" || saysAbsolute.in(s) || slices.ContainsFunc(factors, isArray) {
		return nil
	}
	product := factors[0].reference()
	for _, v := range factors[1:] {
		product = binary(product, "*", v.reference())
	}
	s.use(span{noun, noun + 1})
	return []*expr{product}
}

var saysNumbering = newPhrase(`numbered|indexed|labeled|labelled|enumerated|answer|output|there|if`)

// unboundedSubjects reads "all the numbers", or any other description, as the
// variables that no formula has bounded.
func (d *draft) unboundedSubjects(s *sentence, head span) []*variable {
	if saysNumbering(s, head) != nil {
		return nil
	}
	open := func(v *variable) bool { return v.kind != text && !d.hasRange[v] }
	if s.word(head.after(s, "that").from) == "all" || s.word(head.from) == "all" {
		return d.all(open)
	}
	line := d.latest(s.index, open)
	if first := s.word(head.from); line != nil && (first == "each" || first == "every") && line[0].at < s.index {
		return d.all(func(v *variable) bool { return v.at == line[0].at && open(v) && v.dims() == line[0].dims() })
	}
	return line
}

// summands returns the sums that "the sum of n and m" or "the total length" bounds.
func (d *draft) summands(s *sentence, head span) []*expr {
	var terms []*expr
	for i := head.from; i < head.to; i++ {
		if a := s.atoms[i]; a.expr != nil && !a.expr.isConstant() && s.word(i+1) != "cases" && s.word(i+1) != "th" {
			terms, a.used = append(terms, a.expr), true
		} else if a.word == "(" {
			break
		}
	}
	if saysLength(s, head) != nil && !slices.ContainsFunc(terms, func(e *expr) bool { return e.kind == barsExpr }) {
		if texts := d.textSubjects(s, head.to); slices.ContainsFunc(texts, isText) {
			if arrays := keep(texts, isArray); arrays != nil && len(arrays) < len(texts) {
				texts, d.doubts = arrays, append(d.doubts, s) // it may count the single strings too
			}
			terms = lengthsOf(texts)
			for len(terms) > 1 {
				terms = append(terms[2:], binary(terms[0], "+", terms[1]))
			}
		}
	}
	if counts := d.all(d.countsRow); terms == nil && len(counts) == 1 && sumOfSizes(s, head) != nil {
		terms = []*expr{counts[0].reference()}
	}
	if v := d.describedAs(s, head); terms == nil && v != nil {
		terms = []*expr{v.reference()}
	}
	if line := d.latest(s.index, isArray); terms == nil && len(line) == 1 && d.isCalled(line[0], s, head) {
		terms = []*expr{line[0].reference()}
	}
	nearby := span{head.from, min(len(s.atoms), head.to+8)} // as far as "at most 9 in absolute value"
	for i, term := range terms {
		if saysAbsolute(s, nearby) != nil && term.kind != barsExpr {
			if ofAbsolutes(s, head) == nil {
				return nil // the absolute value of the sum
			}
			term = &expr{kind: barsExpr, args: []*expr{term}}
		}
		terms[i] = &expr{kind: sumExpr, args: []*expr{term}}
		if saysAllCases.in(s) {
			terms[i].text = overCases
		}
	}
	return terms
}

var ofAbsolutes = newPhrase(`sum of (?:all )?(?:the |their )?absolute values`)

var sumOfSizes = newPhrase(`(?:sum of(?: the)?|total) (?:lengths?|sizes?) of`)

// countsRow reports whether v is the length of each of several lists.
func (d *draft) countsRow(v *variable) bool {
	return v.dims() == 1 && slices.ContainsFunc(d.variables, func(w *variable) bool {
		return w.dims() == 2 && w.run.to.kind == nameExpr && slices.Contains(d.resolve(w.run.to.expr, w.run.to.at), v)
	})
}

var sumOfThings = newPhrase(`sum of (?:all )?(?:the )?(?:` + anyWord + ` )??([a-z]+s)(?: (?:does|is|not|over))`)

// isCalled reports whether "the sum of all the weights" is over v, since its own sentence has that noun.
func (d *draft) isCalled(v *variable, s *sentence, head span) bool {
	m := sumOfThings(s, span{head.from, len(s.atoms)})
	return m != nil && !isText(v) && slices.ContainsFunc(d.sentences[v.at].atoms, func(a *atom) bool {
		return a.word == s.word(m[1].from)
	})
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
