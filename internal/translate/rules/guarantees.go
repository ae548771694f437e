package rules

import (
	"slices"
	"strings"
)

// Guarantees about a whole array: distinct, sorted, a permutation.

var (
	saysDistinct    = newPhrase(`distinct`)
	areDistinct     = newPhrase(`(?:are|is|be)(?: all| pairwise| mutually| both| in| at| also| given| located| situated)* distinct`)
	noTwoAlike      = newPhrase(`no (N) (` + anyWord + `)(?: (?:[VL]|of|in|the|given|input|will|are|is|be|have|has|share|occupy|lie|located|situated|at|on))* (?:same|equal|coincide|identical)(?: position| location| place| point| coordinates| value| cell)?`)
	saysPermutation = newPhrase(`permutation`)
	anyPermutation  = newPhrase(`permutations?`)
	saysOrder       = newPhrase(`(strictly |strict )?(non |not )?(ascending|descending|nondecreasing|nonincreasing)`)
	saysSorted      = newPhrase(`(?:sorted|ordered|listed|arranged)(?: in| by)?(?: the| an?)?$`)
	orderedByWords  = newPhrase(`^order (?:of|by) (?:the |their )?[a-z]+ ,`)
	saysPoint       = newPhrase(`points?|coordinates`)
	withinOne       = newPhrase(`(?:in|within|on) (?:one|a|the same)`)
	isPairNoun      = wordSet(`points point pairs pair cells positions coordinates locations squares segments lines`)
	isPlace         = wordSet(`position location place point coordinates cell`)
	isEdgeNoun      = wordSet(`edges roads`)
)

func isArray(v *variable) bool { return v.dims() > 0 }

func elements(variables []*variable) string {
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = v.element()
	}
	return strings.Join(names, ", ")
}

// requireDifferent says that values are distinct: as tuples, or else pooled.
func (d *draft) requireDifferent(s *sentence, variables []*variable, asTuples bool) {
	switch v := variables[0]; {
	case len(variables) == 1 && v.dims() == 2 && (s.index == v.at || saysEach.in(s) || withinOne.in(s)):
		d.require(s, "distinct("+v.element()+" for j)")
	case len(variables) == 1 && v.dims() == 0:
		d.require(s, "distinct("+v.name+"_i)")
	case len(variables) == 1 || asTuples && isArray(v):
		d.require(s, "distinct("+elements(variables)+")")
	case len(variables) == 2 && v.run == nil:
		d.require(s, v.element()+" != "+variables[1].element())
	default:
		d.require(s, "distinct({"+elements(variables)+"})")
	}
}

func (d *draft) readDistinct(s *sentence) {
	for _, m := range saysDistinct.every(s) {
		subjects, asTuples := d.distinctSubjects(s, m[0].from)
		if len(subjects) == 0 || len(subjects) == 1 && !isArray(subjects[0]) && !isText(subjects[0]) {
			continue
		}
		if every := s.word(0) == "all" || s.word(m[0].from-1) == "all"; every && !asTuples && isArray(subjects[0]) && len(subjects) > 1 {
			d.require(s, "distinct({"+elements(subjects)+"})")
			d.note("took this to be about the values of %s all together: %s", elements(subjects), s.text)
		} else {
			d.requireDifferent(s, subjects, asTuples)
		}
		s.use(m[0])
	}
	if m := noTwoAlike(s, s.all()); m != nil && s.atoms[m[1].from].expr.text == "2" {
		noun := s.word(m[2].from)
		if isPlace(s.word(m[0].to - 1)) {
			noun = "points"
		}
		if subjects, asTuples := d.calledBy(s, noun); subjects != nil && isArray(subjects[0]) {
			d.requireDifferent(s, subjects, asTuples)
			s.use(m[0])
		}
	}
}

// after returns the part of a span that follows the last of a word.
func (sp span) after(s *sentence, word string) span {
	for i := sp.to - 1; i >= sp.from; i-- {
		if s.word(i) == word || s.word(i) == aRelation {
			return span{i + 1, sp.to}
		}
	}
	return sp
}

func (d *draft) distinctSubjects(s *sentence, i int) (subjects []*variable, asTuples bool) {
	if denial(s, span{0, i}) != nil || s.word(i+1) == "from" || s.word(i+1) == "than" {
		return nil, false
	}
	for k := i - 1; k >= 0 && s.atoms[k].declares == nil; k-- {
		if e := s.atoms[k].expr; e != nil && e.kind == parenExpr && len(e.args) > 1 {
			subjects = d.variablesAt(s, k)
			return subjects, subjects != nil && isArray(subjects[0])
		}
	}
	if subjects = d.described(s, i); subjects != nil && (isArray(subjects[0]) || len(subjects) > 1 || isCharacterNoun(s.word(i+1))) {
		return subjects, false
	}
	predicate := areDistinct(s, span{0, i + 1})
	if predicate == nil || predicate[0].to != i+1 {
		return nil, false
	}
	head := span{0, predicate[0].from}.after(s, "that")
	if isPairNoun(s.word(i + 1)) {
		return d.calledBy(s, s.word(i+1))
	}
	for k := head.from; k < head.to; k++ {
		if isCaseNoun(s.word(k)) && k == head.to-1 && s.word(k-2) != "in" && s.word(k-1) != "each" {
			return nil, false // whole test cases differ
		}
		if word := s.word(k); isPairNoun(word) || isEdgeNoun(word) || isStringNoun(word) || word == "names" {
			return d.calledBy(s, word)
		}
	}
	return d.calledBy(s, "")
}

// calledBy returns the variables that a plural noun stands for.
func (d *draft) calledBy(s *sentence, noun string) (subjects []*variable, asTuples bool) {
	line := d.latest(s.index, isArray)
	switch {
	case isEdgeNoun(noun):
		d.graph.noRepeats = append(d.graph.noRepeats, claim{s, s.all()})
		return nil, false
	case isStringNoun(noun) || noun == "names":
		if texts := d.latest(s.index, func(v *variable) bool { return isText(v) && isArray(v) }); texts != nil {
			return texts[:1], false
		}
		return d.all(isText), false
	case len(line) == 2 && line[0].dims() == 1 && line[1].dims() == 2: // a list after its length
		return line[1:], false
	case len(line) == 1:
		return d.withParallel(s, line[0], noun)
	case len(line) == 2 && isPairNoun(noun):
		if noun == "points" && s.index > line[0].at && slices.ContainsFunc(d.variables, func(v *variable) bool {
			return v.at < line[0].at && v.dims() == 1 && len(d.lineOf(v)) == 2 && slices.ContainsFunc(d.ownSentences(v),
				saysPoint.in)
		}) {
			d.note("took this to be about %s alone: %s", elements(line), s.text)
		}
		return line, true
	case len(line) > 2 && isPairNoun(noun) && strings.EqualFold(line[0].base+line[1].base, "xy") && !strings.EqualFold(line[2].base, "z"):
		return line[:2], true
	case line == nil && noun == "":
		return d.latest(s.index, func(*variable) bool { return true }), false
	}
	return nil, false
}

// withParallel reads a noun that may cover the array before v too, as "points"
// does after a line of x and a line of y.
func (d *draft) withParallel(s *sentence, v *variable, noun string) (subjects []*variable, asTuples bool) {
	at := slices.Index(d.variables, v)
	if at == 0 || v.run == nil || d.variables[at-1].run == nil || s.index == v.at {
		return []*variable{v}, false
	}
	if before := d.variables[at-1]; isPairNoun(noun) && d.sameValue(before.run.to, v.run.to) {
		return []*variable{before, v}, true
	}
	d.note("took this to be about %s alone: %s", v.element(), s.text)
	return []*variable{v}, false
}

// dropImplied removes each distinct that a permutation or an order implies.
func (d *draft) dropImplied() {
	for _, v := range d.variables {
		e := v.element()
		isDistinct := func(c constraint) bool { return c.before == "distinct("+e+")" }
		if !slices.ContainsFunc(d.constraints, isDistinct) {
			continue
		}
		implied := false
		for i, c := range d.constraints {
			for _, op := range []string{" <", " >"} {
				if strict := e + op + " " + v.name + "_{i+1}"; c.before == strict || c.before == strings.Replace(strict, op, op+"=", 1) {
					d.constraints[i].before, implied = strict, true
				}
			}
			implied = implied || strings.HasPrefix(c.before, "permutation(") && strings.HasSuffix(c.before, " "+e+")")
		}
		if implied {
			d.constraints = slices.DeleteFunc(d.constraints, isDistinct)
		}
	}
	stated := d.constraints
	d.constraints = nil
	for _, c := range stated {
		d.add(c)
	}
}

// arrayIn returns the array that a sentence names or declares, or else the last one.
func (d *draft) arrayIn(s *sentence, near int) *variable {
	if s.parent != nil {
		s, near = s.parent, s.anchor
	}
	for distance := range len(s.atoms) + 1 {
		for _, k := range []int{near - distance, near + distance} {
			if named := d.variablesAt(s, k); len(named) == 1 && named[0].dims() == 1 && !isText(named[0]) {
				return named[0]
			}
		}
	}
	if line := d.latest(s.index, isArray); len(line) == 1 && line[0].dims() == 1 && !isText(line[0]) {
		return line[0]
	}
	return nil
}

var isAPermutation = newPhrase(`(?:is|are|form|be|contain|—|:|of|denote|represent|describe)(?: a| the)?(?: ` + anyWord + `)? permutation`)

var ofAnother = newPhrase(`(?:is|are|be) (?:an? )?(?:permutations?|rearrangement|anagram) of (?:the )?(?:array |` +
	`sequence |string )?(V|L|E)`)

var arePermutations = newPhrase(`are (?:both |each )?permutations|(?:is|are each) a permutation`)

func (d *draft) readPermutation(s *sentence) {
	if m := ofAnother(s, s.all()); m != nil && s.atoms[m[1].from].declares == nil &&
		slices.ContainsFunc(d.variablesAt(s, m[1].from), func(v *variable) bool { return isArray(v) || isText(v) }) {
		d.requireSameValues(s, m)
		return
	}
	if d.readRowPermutations(s) {
		return
	}
	if m := arePermutations(s, s.all()); m != nil {
		for _, v := range d.described(s, m[0].from) {
			if v.dims() == 1 && !isText(v) && d.requirePermutation(s, v) {
				s.use(permutationOf(s, span{m[0].to - 1, len(s.atoms)})[0])
			}
		}
	}
	m := saysPermutation(s, s.all())
	if m == nil || !isAPermutation.in(s) || denial(s, span{0, m[0].from}.after(s, "—")) != nil ||
		s.word(m[0].from-1) == "some" {
		return
	}
	v := d.arrayIn(s, m[0].from)
	if v == nil || v.at != s.index && !slices.ContainsFunc(s.atoms[:m[0].from], func(a *atom) bool { return a.word == "is" || a.word == "form" || a.word == "are" }) {
		return
	}
	if d.requirePermutation(s, v) {
		s.use(permutationOf(s, span{m[0].from, len(s.atoms)})[0])
	}
}

// requireSameValues reads "b is a permutation of a".
func (d *draft) requireSameValues(s *sentence, m []span) {
	copies, models := d.variablesAt(s, m[0].from-1), d.variablesAt(s, m[1].from)
	if len(copies) != 1 || len(models) != 1 || denial(s, span{0, m[0].from}) != nil {
		return
	}
	v, model := copies[0], models[0]
	if v == model || isText(v) != isText(model) || v.dims() != model.dims() || isText(v) == (v.dims() == 1) || v.dims() > 1 {
		return
	}
	if isText(v) {
		d.requireChain(s, compare(lengthsOf(copies)[0], "=", lengthsOf(models)[0]))
	}
	d.require(s, "sorted("+v.name+"_i) = sorted("+model.name+"_i)")
	s.use(m[0])
}

var rowIsPermutation = newPhrase(`(?:(?:each|every) (?:line|row)|L) (?:will )?(?:is|be|form|contain) a (permutation)`)

// readRowPermutations reads "each line is a permutation", and reports whether it did.
func (d *draft) readRowPermutations(s *sentence) bool {
	m := rowIsPermutation(s, s.all())
	if m == nil || denial(s, span{0, m[0].from}) != nil {
		return false
	}
	rows := d.variablesAt(s, m[0].from)
	if rows == nil {
		rows = d.latest(s.index, isArray)
	}
	if len(rows) != 1 || rows[0].dims() != 2 || isText(rows[0]) || !d.requirePermutation(s, rows[0]) {
		return false
	}
	s.use(permutationOf(s, span{m[1].from, len(s.atoms)})[0])
	return true
}

var permutationOf = newPhrase(`^permutations?(?: (?:[VLNE]|of|the|integers|numbers|from|to|length|size|and|between|through|,|\(|\)|\.\.\.))*`)

func (d *draft) requirePermutation(s *sentence, v *variable) bool {
	size, ok := d.show(*v.extent().size())
	if !ok {
		return false
	}
	values := "1.." + size
	fromZero := slices.ContainsFunc(d.constraints, func(c constraint) bool { return c.before == "0 <= " && c.subject == v.element() })
	if fromZero || slices.Contains(v.seen, "0") || len(v.seen) == 0 && strings.Contains(s.text, "0,") {
		values = "0.." + size + "-1"
	}
	d.order(side{variables: []*variable{v}}, "=", side{})
	first, last, _ := strings.Cut(values, "..")
	each := v.element()
	if v.dims() == 2 {
		each += " for j"
	}
	d.add(constraint{before: "permutation(" + values + ", " + each + ")", source: s, links: []string{first + " <= " +
		v.element() + " <= " + last}})
	return true
}

// hasDistinct reports whether some constraint keeps values apart.
func (d *draft) hasDistinct() bool {
	return d.hasOrder() || slices.ContainsFunc(d.constraints, func(c constraint) bool {
		return strings.HasPrefix(c.before, "distinct(") || strings.HasPrefix(c.before, "permutation(")
	})
}

// hasOrder reports whether some constraint compares neighbours.
func (d *draft) hasOrder() bool {
	return slices.ContainsFunc(d.constraints, func(c constraint) bool {
		return strings.Contains(c.String(), "_{i+1}") || strings.Contains(c.String(), ",j+1}") ||
			strings.Contains(c.String(), "_{i-1}") && !strings.HasPrefix(c.before, "let ")
	})
}

var bothArrays = newPhrase(`(?:both|the N)(?: of)?(?: the)? (?:arrays|sequences|lists)|` +
	`(?:arrays|sequences|lists) [^ ]+ and [^ ]+ are`)

// noteIfUnnamed notes the guess that a sentence which names no variable is about v, and not the array before it too.
func (d *draft) noteIfUnnamed(s *sentence, v *variable) {
	if s.parent == nil && d.variablesIn(s) == nil {
		d.withParallel(s, v, "")
	}
}

func (d *draft) readOrder(s *sentence) {
	m := saysOrder(s, s.all())
	if m == nil || denial(s, span{0, m[0].from}) != nil {
		return
	}
	v := d.arrayIn(s, m[0].from)
	if v == nil || len(d.lineOf(v)) > 1 && v.run == nil && orderedByWords(s, span{m[0].to, len(s.atoms)}) != nil {
		return
	}
	word := s.atoms[m[3].from]
	up := word.word == "ascending" || word.word == "nondecreasing"
	// "Ascending" allows ties, and "increasing" does not.
	strict := !m[1].empty() || m[2].empty() && (word.raw == "increasing" || word.raw == "decreasing")
	op := ">"
	if up == m[2].empty() {
		op = "<"
	}
	arrays := []*variable{v}
	for k := range m[0].from { // "A and B are sorted"
		if list, _ := d.listAround(s, k); slices.Contains(list, v) && s.index != v.at {
			arrays = keep(list, func(w *variable) bool { return w.dims() == 1 && !isText(w) })
		}
	}
	if lists := d.all(func(w *variable) bool { return w.dims() == 1 && w.run != nil && !isText(w) }); len(lists) == 2 &&
		bothArrays(s, span{0, m[0].from}) != nil {
		arrays = lists
	} else if len(arrays) == 1 {
		d.noteIfUnnamed(s, v)
	}
	for _, v := range arrays {
		c := constraint{before: v.element() + " " + op + "= " + v.name + "_{i+1}", source: s}
		if strict {
			c.before, c.looser = strings.Replace(c.before, "=", "", 1), c.before
		}
		d.add(c)
	}
	s.use(m[0])
	if sorted := saysSorted(s, span{0, m[0].from}); sorted != nil {
		s.use(sorted[0])
	}
}

var saysBalanced = newPhrase(`(?:correct|regular|balanced|valid) (?:bracket|parenthesis|parentheses) (?:sequence|string)`)

func (d *draft) readBrackets(s *sentence) {
	if m := saysBalanced(s, s.all()); m != nil && denial(s, s.all()) == nil {
		for _, v := range d.latest(s.index, isText) {
			d.require(s, "balanced("+v.element()+")")
			s.use(m[0])
		}
	}
}
