package rules

import (
	"slices"
	"strconv"
	"strings"
)

// The story says much that is not about the input. Two kinds of sentence are:
// a promise, which is read like any constraint, and one that hands the input
// over, as "you are given a permutation p" does.

var (
	storyPromise = newPhrase(`(?:is|are|'s|it|we|also|may|can|jury) guaranteed|(?:we|input) promises?|` +
		`input is such that|is known that (?:all|.*(?:equal to|at most|at least|distinct|no N))`)
	handsOver = newPhrase(`given|there (?:is|are)|` +
		`(?:has|have|had|got|received|found|consider|consist of|contain) (?:an?|V|N)|is an?`)
	speculates = newPhrase(`if|called|call|say|defined?|definition|recall|task|find|determine|construct|print|write|` +
		`output|count|check that|verify|decide|` +
		`wants?|needs?|should|must|choose|select|make|example|how many|whether|let|can|may|will|would|operation|such that|not necessarily`)
	countsDistinct = newPhrase(`(?:V|E) (?:pairwise )?distinct (?:` + anyWord + ` )??([a-z]+s)`)
	hasProperty    = newPhrase(`(?:(even|odd|prime) (?:positive )?(?:number |integer )?(V))|` +
		`(V) (?:is|—) (?:an? |always )?(even|odd|prime)`)
	isOrdered = newPhrase(`(?:sorted|ascending|descending|nondecreasing) (?:arrays?|sequences?)|convex polygon`)
)

// readStory enforces or reports what the story says of the input.
func (d *draft) readStory() {
	_, above := d.bounded()
	for _, v := range d.all(func(v *variable) bool { return isText(v) && v.alphabet == "" && v.noun == "digits" }) {
		v.alphabet = digits
	}
	for _, s := range d.sentences {
		if s.section != inLegend {
			continue
		}
		for _, v := range d.all(func(v *variable) bool { return isText(v) && v.alphabet == "" && v.choices == nil }) {
			d.storyAlphabet(s, v)
		}
		for _, part := range s.withAsides() {
			for i, a := range part.atoms {
				if a.relation != nil && !a.used && len(a.relation.ops) > 1 && d.asserts(part, i) &&
					!d.isQuantifier(a.relation, part) &&
					slices.ContainsFunc(a.relation.subjects(), func(e *expr) bool {
						return slices.ContainsFunc(d.lookup(e, s.index), func(v *variable) bool { return !above[v] })
					}) {
					d.requireRelation(part, a.relation)
				}
			}
		}
		d.tentative = true
		if !s.promised && handsOver.in(s) {
			d.readHandover(s, above)
		}
		d.tentative = false
	}
}

// doubtStory reports the restrictions in the story that no reader has enforced.
func (d *draft) doubtStory() {
	for _, s := range d.sentences {
		if s.section == inLegend && !s.promised && d.restrictsInput(s) {
			d.doubts = append(d.doubts, s)
		}
	}
}

var (
	tellsApart = newPhrase(`(?:are|have|has) (?:all |pairwise |mutually )*distinct|no N .*(?:same|equal|coincide)`)
	tellsOrder = newPhrase(`(?:is|are) (?:already |strictly )?(?:sorted|ascending|descending|nondecreasing|nonincreasing)`)
	tellsValue = newPhrase(`(V) (?:is |are )?(?:always (?:even|odd|prime|positive|an?|less|greater|divisible)|not exceed|` +
		`(?:a )?powers? of N|(?:less|greater) than V)`)
	tellsShape = newPhrase(`form an? (?:connected|convex|simple)|no N (?:of (?:the|them) )?(?:[a-z]+ ){0,2}` +
		`(?:intersect|overlap|touch|are collinear|lie on)|(?:segments|intervals|circles|rectangles) not (?:intersect|overlap)`)
	tellsParity = newPhrase(`^(?:it is known that |note that )?(?:all (?:of )?)?(?:the )?(?:` + members + ` )?(?:V |L )?` +
		`(?:(?:in|of) the (?:array|sequence) )?(?:is|are) (?:all )?(?:even|odd|prime)$`)
	saysJoins     = newPhrase(`connects?|connecting|joins?|path|between`)
	namesText     = newPhrase(`strings?|words?|consist`)
	tellsRelation = newPhrase(`(R) (?:always )?(?:holds?|is satisfy)`)
	isAboutOthers = newPhrase(`when|after|before|until|considered|good|beautiful|valid|means?|then|so that|ways|` +
		`all possible|result|resulting|not (?:have|necessarily|sorted|distinct)|where each|which|whose|in such`)
)

var forAllSuchThat = newPhrase(`^for (?:all|any|each|every) (?:V |, |and )+such that`)

// hedges matches the words that weaken only their own clause.
var hedges = newPhrase(`can|may|will|would`)

// supposing reports whether a clause of the story, or the sentence around it, only supposes something.
func supposing(s *sentence, clause span) bool {
	rest := s.all()
	if m := forAllSuchThat(s, rest); m != nil {
		rest.from = m[0].to
	}
	for m := speculates(s, rest); m != nil; m = speculates(s, rest) {
		if hedges(s, m[0]) == nil || clause.from <= m[0].from && m[0].from < clause.to {
			return true
		}
		rest.from = m[0].to
	}
	return false
}

var lastClause = newPhrase(`.*(?:, and|;|but)`)

// restrictsInput reports whether a plain sentence of the story seems to restrict the input, in a way that the
// grammar does not. It may be about something else, so it is only reported.
func (d *draft) restrictsInput(s *sentence) bool {
	within := s.all()
	if m := lastClause(s, within); m != nil && supposing(s, within) {
		within.from = m[0].to
	}
	if s.bullet || supposing(s, within) || isAboutOthers.in(s) || strings.HasSuffix(s.text, "?") {
		return false
	}
	if m := tellsRelation(s, within); m != nil {
		a := s.atoms[m[1].from]
		return !a.used && d.isKnownRelation(a.relation, s) && !d.hasConstraintOn(a.relation, s)
	}
	if m := tellsValue(s, within); m != nil {
		return d.variablesAt(s, m[1].from) != nil && !slices.ContainsFunc(s.atoms[m[0].from+1:m[0].to], isUsed)
	}
	if tellsParity(s, within) != nil {
		return !slices.ContainsFunc(d.constraints, func(c constraint) bool {
			return strings.Contains(c.before, "% 2") || strings.HasPrefix(c.before, "prime(")
		})
	}
	if m := tellsShape(s, within); m != nil && len(d.all(isArray)) > 0 && !saysDefinition.in(s) {
		return !slices.ContainsFunc(s.atoms[m[0].from:m[0].to], isUsed)
	}
	hasGraph := (d.enforces("simple") || d.enforces("tree")) && saysJoins.in(s)
	return len(d.all(isArray)) > 0 &&
		(tellsApart(s, within) != nil && !d.hasDistinct() && !hasGraph || tellsOrder(s, within) != nil && !d.hasOrder())
}

// hasConstraintOn reports whether one constraint has all the variables of a relation, and so most likely says it.
func (d *draft) hasConstraintOn(r *relation, s *sentence) bool {
	return slices.ContainsFunc(d.constraints, func(c constraint) bool {
		own := d.variablesOf(c)
		return !slices.ContainsFunc(r.names(), func(e *expr) bool {
			return !slices.Contains(own, d.resolve(e, s.index)[0])
		})
	})
}

// storyAlphabet takes the characters that the story lists, if the samples have no others.
func (d *draft) storyAlphabet(s *sentence, v *variable) {
	m := statesAlphabet(s, s.all())
	if m == nil {
		return
	}
	if alphabet := d.alphabetIn(s, span{m[0].from, len(s.atoms)}); v.isSpelledWith(alphabet) {
		v.alphabet = alphabet
		if !namesText.in(s) && !d.mentions(s, s.all(), v) {
			d.note("took the characters of %s from: %s", v.element(), s.text)
		}
	}
}

func (d *draft) readHandover(s *sentence, above map[*variable]bool) {
	within := s.all()
	if m := speculates(s, within); m != nil {
		within.to = m[0].from
	}
	if m := anyPermutation(s, within); m != nil && !d.enforces("permutation") || eachOnce(s, within) != nil {
		named := keep(d.variablesIn(s), isArray)
		for _, v := range d.all(func(v *variable) bool { return v.isPermutationInSamples() }) {
			if slices.Contains(named, v) || !above[v] || named == nil && len(d.all(isArray)) == 1 {
				d.requirePermutation(s, v)
			} else if named == nil {
				d.doubts = append(d.doubts, s)
			}
		}
	}
	if m := countsDistinct(s, within); m != nil && !d.hasDistinct() {
		count := bound{s.atoms[m[0].from].expr, s.index}
		counted := d.all(func(v *variable) bool { return v.dims() == 1 && d.sameValue(*v.extent().size(), count) })
		switch {
		case len(counted) == 1 && isGenericNoun(s.word(m[1].from)), len(counted) == 2 && s.word(m[1].from) == "points":
			d.requireDifferent(s, counted, true)
		case counted != nil && !anyPermutation.in(s) && (isGenericNoun(s.word(m[1].from)) || isPairNoun(s.word(m[1].from)) ||
			isStringNoun(s.word(m[1].from))):
			d.doubts = append(d.doubts, s)
		}
	}
	if m := hasProperty(s, within); m != nil {
		property, name := max(m[1].from, m[4].from), max(m[2].from, m[3].from)
		for _, v := range keep(d.variablesAt(s, name), d.isScalar) {
			d.requireParity(s, v, s.word(property))
		}
	}
	if isOrdered(s, within) != nil && !d.hasOrder() {
		d.doubts = append(d.doubts, s)
	}
}

var eachOnce = newPhrase(`each (?:number|integer|value) .*(?:exactly|only) once`)

func (d *draft) variablesIn(s *sentence) []*variable {
	var found []*variable
	for i := range s.atoms {
		found = append(found, d.variablesAt(s, i)...)
	}
	return found
}

// isPermutationInSamples reports whether the last array that the samples give v holds 1, 2, ... or 0, 1, ... in some
// order.
func (v *variable) isPermutationInSamples() bool {
	if v.dims() != 1 || v.kind != integer || len(v.seen) == 0 {
		return false
	}
	last := v.seen[min(v.start, len(v.seen)):]
	for n := 1; n < len(last); n++ {
		if !slices.Contains(last, strconv.Itoa(n)) {
			return false
		}
	}
	return slices.Contains(last, "0") || slices.Contains(last, strconv.Itoa(len(last)))
}
