package rules

import (
	"fmt"
	"slices"
	"strings"
)

// When all else is read, a variable may still lack a bound while the statement holds one whose subject
// is not plain: "the lengths of the names are at most 9", or a formula on a name that no line has.
// Pairing the two is a guess. The samples must agree with it, and a note says that it was made.

// A statedRange is a bound in words, with what it was taken to bound.
type statedRange struct {
	whole, part *sentence // they differ if it stands in an aside
	groups      []span    // all of it, and then each value
	ops         []string
	subjects    []*expr
}

// matchLeftovers tries the likeliest sources of a bound first.
func (d *draft) matchLeftovers() {
	below, above := d.bounded()
	for _, v := range d.variables {
		for _, source := range []func(*variable){
			d.asDigits, d.fromSubtasks, d.fromNamesake, d.fromFormula, d.fromRepeats, d.fromRange, d.fromValues, d.fromShape,
		} {
			if below[v] && above[v] {
				break
			}
			before := len(d.orderings)
			d.hasRange = above
			source(v)
			if d.guess = ""; len(d.orderings) > before || isText(v) && v.length != nil {
				below, above = d.bounded()
			}
		}
	}
}

// ownSentences returns the sentence that lists v, and those after it up to the next that lists anything.
func (d *draft) ownSentences(v *variable) []*sentence {
	end := v.at + 1
	for end < len(d.sentences) && d.sentences[end].section == d.sentences[v.at].section &&
		!slices.ContainsFunc(d.variables, func(w *variable) bool { return w.at == end }) {
		end++
	}
	return d.sentences[v.at:end]
}

// measure returns what a bound on v compares: its value, or its length.
func measure(v *variable) *expr {
	if isText(v) {
		return lengthsOf([]*variable{v})[0]
	}
	return v.reference()
}

// admits reports whether the samples' values of v keep to the constant ends of a chain around subject.
func (v *variable) admits(r *relation, subject *expr) bool {
	least, greatest, ok := v.span()
	if subject.kind == barsExpr && !isText(v) {
		least, greatest = 0, max(greatest, -least)
	}
	at := slices.IndexFunc(r.places, func(p []*expr) bool { return p[0] == subject })
	for i, place := range r.places {
		limit, isConstant := place[0].constant()
		if isUpper := (i > at) == (direction(r.ops[0]) > 0); ok && isConstant &&
			(isUpper && greatest > limit || !isUpper && least < limit) {
			return false
		}
	}
	return true
}

var saysSpelled = newPhrase(`length|digits|string|bitstring`)

// asDigits reads as a string a number that has no range, and is always as long as an earlier value says.
func (d *draft) asDigits(v *variable) {
	lengths := keep(v.lengths, func(n *variable) bool { return n != d.caseCounter() })
	if v.kind != integer || d.hasRange[v] || d.steers(v) || lengths == nil || d.isCompared(v) ||
		!slices.ContainsFunc(d.sentences[lengths[0].at:max(lengths[0].at, v.at)+1], saysSpelled.in) {
		return
	}
	d.constraints = slices.DeleteFunc(d.constraints, func(c constraint) bool { return slices.Contains(d.variablesOf(c), v) })
	v.setKind(text)
	for _, s := range d.ownSentences(v) {
		d.readAlphabet(s)
		if v.alphabet == "" {
			d.gatherMentions(s)
		}
		v.noZero = v.noZero || forbidsLeadingZero.in(s)
	}
	if v.alphabet == "" && !v.isSpelledWith("01") {
		v.alphabet = digits
	}
	d.guessLength(v)
}

// fromSubtasks takes the loosest bound that any subtask gives.
func (d *draft) fromSubtasks(v *variable) {
	var loosest *relation
	greatest := 0.0
	for _, r := range d.subtasks {
		last := len(r.ops)
		limit, ok := r.places[last][0].constant()
		isV := func(e *expr) bool {
			return e.isVariable() && (e.kind == barsExpr) == isText(v) && slices.Contains(d.resolve(e.names()[0], v.at), v)
		}
		if ok && limit > greatest && direction(r.ops[last-1]) > 0 && slices.ContainsFunc(slices.Concat(r.places...), isV) {
			loosest, greatest = compare(measure(v), r.ops[last-1], r.places[last][0]), limit
		}
	}
	if loosest != nil && !d.hasRange[v] {
		d.guess = fmt.Sprintf("took the bound on %s from the subtask that allows most", v.element())
		d.requireChain(d.sentences[v.at], loosest)
	}
}

// fromNamesake gives a_1, where it stands apart from the other a_i, their range.
func (d *draft) fromNamesake(v *variable) {
	if v.base == "" || isText(v) {
		return
	}
	for _, c := range d.constraints {
		isModel := func(w *variable) bool {
			return w != v && w.base == v.base && w.kind == v.kind && c.subject == w.element() && (v.tag == "") != (w.tag == "")
		}
		if slices.ContainsFunc(d.variables, isModel) && c.when == "" && c.before != "" && c.after != "" &&
			!strings.Contains(c.before+c.after, "_") && !strings.HasSuffix(c.after, " i") {
			d.guess = fmt.Sprintf("gave %s the range of %s", v.element(), c.subject)
			d.add(constraint{before: c.before, subject: v.element(), after: c.after, source: c.source})
			d.order(side{variables: []*variable{v}}, "=", side{})
			return
		}
	}
}

// fromFormula gives v the range of a name that stands for nothing else.
func (d *draft) fromFormula(v *variable) {
	own := d.ownSentences(v)
	for _, s := range d.sentences {
		near := slices.Contains(own, s)
		switch {
		case isText(v) && near && slices.ContainsFunc(own, saysLength.in) && !saysSum.in(s):
		case !isText(v) && (s.index == v.at || v.base == "" && (near || s.section == inConstraints)):
		default:
			continue
		}
		for _, part := range s.withAsides() {
			for _, a := range part.atoms {
				if r := a.relation; r != nil && len(r.ops) == 2 && direction(r.ops[0]) != 0 && d.adoptRange(s, r, v) {
					return
				}
			}
		}
	}
}

func (d *draft) adoptRange(s *sentence, r *relation, v *variable) bool {
	isStray := func(e *expr) bool {
		return e.kind == nameExpr && !d.isKnown(bound{e, s.index}) && d.lengths[e.text] == nil
	}
	k, subject := slices.IndexFunc(r.places[1], isStray), measure(v)
	own := &relation{places: [][]*expr{r.places[0][:1], {subject}, r.places[2][:1]}, ops: r.ops}
	if k < 0 || d.isQuantifier(r, s) || !v.admits(own, subject) {
		return false
	}
	d.guess = fmt.Sprintf("took the range of %s, which is not in the input, for that of %s", r.places[1][k].text,
		v.element())
	return d.requireChain(s, own)
}

var (
	speaksOfMany = newPhrase(`all|each|every|both|they|them|these|those|[a-z]+s (?:is|are|have|has|not|will)`)
	speaksOfText = newPhrase(`lengths?|characters|letters|digits|long`)
	isVagueNoun  = wordSet(`number numbers integer integers value values element elements string strings word words
		line lines they them`)
)

// fromRange applies a bound in words that may be about v: it stands beside v and bounds nothing
// yet, or it speaks of many things, by a noun that v is called too.
func (d *draft) fromRange(v *variable) {
	own := d.ownSentences(v)
	below, _ := d.bounded()
	taken := -1 // the sentence
	for _, r := range d.ranges {
		s, words := r.part, r.groups[0]
		head := span{0, words.from}
		isBeside := r.subjects == nil && slices.Contains(own, r.whole) && !saysNumbering.in(s)
		isGeneral := (speaksOfMany(s, head) != nil || s.word(0) == "a") && r.whole.index >= v.at-1 && d.sharesNoun(v,
			s, head) &&
			!slices.ContainsFunc(s.atoms[:words.from], func(a *atom) bool { return a.word == aName || a.declares != nil })
		hasUnit := countsLetters(s, span{words.to, len(s.atoms)}) != nil
		ofLength := hasUnit || saysLength(s, span{0, min(words.to+2, len(s.atoms))}) != nil
		ends := words.to == len(s.atoms) || endsRange(s.word(words.to))
		adds := !d.hasRange[v] || !below[v] && direction(r.ops[0]) < 0 || saysAbsolute.in(s)
		if taken >= 0 && s.index != taken || !isBeside && !isGeneral || !adds || saysSum(s, head) != nil || ofSome(s,
			head) != nil ||
			isText(v) != ofLength || !ends && !hasUnit {
			continue
		}
		subject := measure(v)
		if saysAbsolute.in(s) && !isText(v) {
			subject = &expr{kind: barsExpr, args: []*expr{subject}}
		}
		if bounds := rangeOf(subject, s, r.groups[1:], r.ops); v.admits(bounds, subject) {
			d.guess = fmt.Sprintf("took this to bound %s: %s", v.element(), s.text)
			if d.requireChain(s, bounds) {
				taken = s.index
				d.copyKind(v, r)
			}
		}
	}
}

// copyKind takes the sign or the alphabet too from a sentence that was taken to bound v.
func (d *draft) copyKind(v *variable, r statedRange) {
	s := r.part
	for _, subject := range r.subjects {
		if names := subject.names(); len(names) == 1 && names[0].means != nil && isText(v) && v.alphabet == "" &&
			v.isSpelledWith(names[0].means.alphabet) {
			v.alphabet = names[0].means.alphabet
		}
	}
	if m := saysSign(s, s.all()); m != nil && v.kind == integer && s.word(m[1].from) != "nonzero" {
		least := map[string]int{"positive": 1}[s.word(m[1].from)]
		d.requireChain(s, compare(number(least), "<=", v.reference()))
	}
}

// sharesNoun reports whether some words name v: as what its own sentences speak of, or as just a value.
func (d *draft) sharesNoun(v *variable, s *sentence, words span) bool {
	for _, a := range s.atoms[words.from:words.to] {
		isSame := func(b *atom) bool { return stem(b.word) == stem(a.word) }
		switch {
		case isVagueNoun(a.word) && a.word != "number" && !strings.HasPrefix(a.word, "value"),
			a.word == "coordinates" && strings.ContainsAny(strings.ToLower(v.base[:min(1, len(v.base))]), "xyz"):
			return true
		case !isContent(a.word) || isNeutral(a.word) && a.word != "coordinates":
		case slices.ContainsFunc(d.ownSentences(v), func(own *sentence) bool {
			return own.index != s.index && slices.ContainsFunc(own.atoms, isSame)
		}):
			return true
		}
	}
	return false
}

// fromValues takes the few small numbers that are explained beside v as all that it can be.
func (d *draft) fromValues(v *variable) {
	const largest = 9
	if v.kind != integer || d.hasRange[v] || d.steers(v) {
		return
	}
	var values []string
	for _, s := range d.ownSentences(v) {
		if strings.Contains(s.text, image) {
			return // it may hide one more
		}
		for _, part := range s.withAsides() {
			for i, a := range part.atoms {
				e := a.expr
				if r := a.relation; r != nil && len(r.ops) == 1 && r.ops[0] == "=" {
					if e = r.places[1][0]; r.places[0][0].isConstant() { // "1 = left"
						e = r.places[0][0]
					}
				} else if e == nil || a.used || a.raw != "" && !isInteger(a.raw) || isMeasure(part, i) {
					continue
				}
				x, ok := e.constant()
				if e.kind == quoteExpr {
					x, ok = parseConstant(e.text)
				}
				if word := fmt.Sprint(x); ok && isInteger(word) && max(x, -x) <= largest && !slices.Contains(values, word) {
					values = append(values, word)
				}
			}
		}
	}
	if len(values) > 1 && !slices.ContainsFunc(v.seen, func(word string) bool { return !slices.Contains(values, word) }) {
		d.guess = fmt.Sprintf("took the cases that the statement goes through as all that %s can be", v.element())
		d.setChoices(d.sentences[v.at], v, values, false)
	}
}

func parseConstant(text string) (float64, bool) {
	if e := parseExpr(text); e != nil {
		return e.constant()
	}
	return 0, false
}

// isMeasure reports whether the number at atom i counts or limits something, and so is no value.
func isMeasure(s *sentence, i int) bool {
	next := s.word(i + 1)
	return endsBound(s.word(i-1)) && s.word(i-2) != "equal" || s.word(i-1) == "from" || next == "th" ||
		strings.HasSuffix(next, "s") && isContent(next) && !isExplanation(next)
}

// fromShape gives a string the one length that it has in the samples, if the statement has that number too, or
// shows the string by a pattern as long, such as DD.MM.YY.
func (d *draft) fromShape(v *variable) {
	least, greatest, ok := v.span()
	if !isText(v) || !ok || least != greatest || least < 2 {
		return
	}
	n := int(least)
	says := func(s *sentence) bool {
		for i, a := range s.atoms {
			if count, _ := a.expr.smallInt(); count == n && !a.used && (speaksOfText.in(s) || isIntegerNoun(s.word(i+1))) &&
				!endsBound(s.word(i-1)) {
				return true
			}
		}
		return slices.ContainsFunc(strings.Fields(s.text), func(word string) bool {
			return isPatternOf(strings.Trim(word, "`\"',.()"), v.seen[0])
		})
	}
	if slices.ContainsFunc(d.sentences[:v.at+len(d.ownSentences(v))], says) {
		v.length, v.shaped = &bound{number(n), v.at}, true
		d.note("took %s to have %d characters, of the kinds that it has in the samples", v.element(), n)
	}
}

// isPatternOf reports whether a word has letters just where a value has digits, and the same marks between them.
func isPatternOf(pattern, value string) bool {
	if len(pattern) != len(value) || strings.Trim(value, digits) == "" {
		return false
	}
	for i := range len(value) {
		isDigit, isLetter := strings.Contains(digits, value[i:i+1]), strings.Contains(lowercase+uppercase, pattern[i:i+1])
		if isDigit != isLetter || !isDigit && pattern[i] != value[i] {
			return false
		}
	}
	return true
}

// shapeOfSamples returns a class for each character of a code: those of its alphabet that are of
// the kinds which the samples have in that place.
func (v *variable) shapeOfSamples() string {
	if !v.shaped {
		return ""
	}
	var shape strings.Builder
	previous, repeats := "", 0
	flush := func() {
		if shape.WriteString(previous); repeats > 1 {
			fmt.Fprintf(&shape, "{%d}", repeats)
		}
	}
	for i := range len(v.seen[0]) {
		var chars string
		for _, word := range v.seen {
			chars += word[i : i+1]
			for _, kind := range []string{digits, lowercase, uppercase} {
				if strings.Contains(kind, word[i:i+1]) {
					chars += strings.Map(func(r rune) rune {
						if strings.ContainsRune(v.alphabet, r) || !v.listed && strings.Trim(v.alphabet, "01") != "" {
							return r
						}
						return -1
					}, kind)
				}
			}
		}
		if !strings.ContainsAny(v.alphabet, digits+lowercase+uppercase) {
			chars += v.alphabet
		}
		if here := class(chars); here != previous {
			flush()
			previous, repeats = here, 0
		}
		repeats++
	}
	flush()
	return shape.String()
}
