package rules

import (
	"slices"
	"strings"
)

// What a statement says of strings: which variables they are, how long they
// are, and which words they may be.

func isText(v *variable) bool { return v.kind == text }

// makeText records that v is a string. A number whose digits are counted is one too.
func (d *draft) makeText(v *variable, unit string) {
	if v.kind != text && strings.HasPrefix(unit, "digit") {
		v.alphabet, v.noZero = digits, !slices.ContainsFunc(d.sentences, allowsLeadingZero.in)
		if slices.ContainsFunc(d.sentences, func(s *sentence) bool { return s.section != inLegend && saysBinary.in(s) }) {
			v.alphabet = "01"
		}
	}
	v.setKind(text)
}

var (
	allowsLeadingZero  = newPhrase(`(?:may|can|possibly|might) (?:` + anyWord + ` ){0,3}(?:leading zeros?|begin with (?:the digit )?N)`)
	forbidsLeadingZero = newPhrase(`(?:no|not|without) (?:` + anyWord + ` ){0,3}leading (?:N|zeros)`)
	saysDigits         = newPhrase(`digits?|binary|leading (?:N|zeros)`)
	saysBinary         = newPhrase(`binary`)
	saysSeveral        = newPhrase(`strings|words|lines|both|all|their|they|names|lengths|(?:each|every) (?:string|word|line|number|of)`)
	isStringNoun       = wordSet(`string strings word words`)
)

// textSubjects returns the strings that the sentence is speaking of at atom i.
func (d *draft) textSubjects(s *sentence, i int) []*variable {
	// A number that formulas bound stays one, whatever is said of its digits. So
	// does one that is called an integer, unless its digits are what is described.
	eligible := func(v *variable) bool {
		return v.kind == text || v.kind == integer && !d.isCompared(v) && !d.steers(v) && (!v.typed || v.run == nil && saysDigits.in(s))
	}
	var loose []*variable
	for k := i - 1; k >= 0; k-- {
		named, _ := d.listAround(s, k)
		if texts := keep(named, isText); texts != nil {
			return texts
		}
		if loose == nil {
			loose = keep(named, eligible)
		}
	}
	if loose != nil {
		return loose
	}
	if here := d.all(func(v *variable) bool { return v.at == s.index && isText(v) }); len(here) > 0 {
		return here
	}
	if s.parent != nil {
		return d.textSubjects(s.parent, s.anchor)
	}
	isWord := func(v *variable) bool { return isText(v) || v.base == "" && !v.typed && eligible(v) }
	for _, test := range []func(*variable) bool{isWord, eligible} {
		if found := d.all(func(v *variable) bool { return v.at <= s.index && test(v) }); saysSeveral.in(s) && len(found) > 0 {
			return found
		}
		if found := d.latest(s.index, test); found != nil {
			return found
		}
	}
	return nil
}

// isCompared reports whether some formula bounds v as a number.
func (d *draft) isCompared(v *variable) bool { return d.compared[v] }

// steers reports whether v counts lines or values.
func (d *draft) steers(v *variable) bool {
	return slices.ContainsFunc(d.variables, func(w *variable) bool {
		for _, over := range []*extent{w.run, w.loop.extent} {
			if over != nil && slices.ContainsFunc(over.to.names(), func(name *expr) bool { return slices.Contains(d.resolve(name, over.to.at), v) }) {
				return true
			}
		}
		return false
	})
}

var (
	saysString   = newPhrase(`(?:is|are) (?:an? |all |both )?(?:nonempty |binary |digit )?(?:strings?|words?|sequence of (?:characters|letters|digits)|digit sequence)`)
	stringNamed  = newPhrase(`(?:strings?|words?) (V|L)`)
	lengthNamed  = newPhrase(`(?:of|has|have|with|having) (?:the |a )?(?:same |equal )?(?:length|size)s? (?:of |is |exactly |(?:that )?equal (?:to )?)?(N|V|E|one)`)
	lengthIs     = newPhrase(`lengths? (?:of (?:[a-z]+ |V |, )+)?(?:is|are|equal|will be) (?:both |all |each |exactly |equal to |to )*(N|V|E|one)`)
	letterCount  = newPhrase(`(?:of|contain|with|has|have|is|are|be) (?:exactly )?(N|V|E|one) (?:(?:lowercase|uppercase|english|latin|and|or|decimal|binary) )*(characters?|letters?|digits?|bits)`)
	digitCount   = newPhrase(`(N|V|E) digit (?:positive |nonnegative )?(?:integers?|numbers?)`)
	singleLetter = newPhrase(`(?:V (?:is|will be) an?|V (?:,|and) V are) (?:(?:lowercase|uppercase|english|latin|single) )*(?:letter|character)s?`)
	sameLength   = newPhrase(`(?:same|equal) lengths?|lengths? (?:is|are) (?:the )?(?:same|equal)|` +
		`(?:are|is) (?:the )?(?:same|equal)$`)
	saysEmpty = newPhrase(`(?:may|can|might) be empty|possibly empty`)
)

// readTextKinds finds the variables that are strings, before any bound is read.
func (d *draft) readTextKinds(s *sentence) {
	for _, m := range saysString.every(s) {
		for _, v := range d.described(s, m[0].from) {
			v.setKind(text)
			s.use(m[0])
		}
	}
	for _, m := range stringNamed.every(s) {
		named, _ := d.listAround(s, m[1].from)
		for _, v := range named {
			if !v.typed && !d.steers(v) && !d.isCompared(v) {
				v.setKind(text)
			}
		}
	}
	d.adoptOwnName(s)
	d.readLengthNames(s)
}

// readLengthNames reads the n of "a string of n letters", where n is not in the input.
func (d *draft) readLengthNames(s *sentence) {
	for _, m := range slices.Concat(lengthNamed.every(s), letterCount.every(s), lengthIs.every(s)) {
		if length := (bound{s.atoms[m[1].from].expr, s.index}); !d.isKnown(length) {
			if texts := keep(d.textSubjects(s, m[1].from), isText); texts != nil && d.nameLength(texts[0], length) {
				s.use(m[0])
			}
		}
	}
}

// readLengths reads exact lengths.
func (d *draft) readLengths(s *sentence) {
	set := func(m []span, subjectAt int, unit string) {
		length := bound{s.atoms[m[1].from].expr, s.index}
		if s.word(m[1].to) == "th" || s.word(m[1].to) == "or" || s.word(m[1].to) == "to" ||
			s.word(1) == "exists" || s.word(m[1].from-2) == "at" || s.word(0) == "if" {
			return
		}
		for _, v := range d.textSubjects(s, subjectAt) {
			if !isText(v) && d.comesAfter(length, v) {
				continue // "a road to v of length w"
			}
			if !isText(v) && v.dims() == 1 && unit == "" &&
				isContainerNoun(strings.TrimSuffix(s.word(m[0].from-1), "s")) {
				if d.sameValue(*v.extent().size(), length) { // "a sequence of length n"
					s.use(m[0])
				}
				continue
			}
			d.makeText(v, unit)
			if d.setLength(v, length, s) {
				s.use(m[0])
			}
		}
	}
	for _, m := range lengthNamed.every(s) {
		set(m, m[0].from, "")
	}
	for _, m := range digitCount.every(s) {
		set(m, m[0].to, "digits")
	}
	for _, m := range lengthIs.every(s) {
		if saysSum(s, span{0, m[0].from}) == nil {
			set(m, m[1].from, "")
		}
	}
	for _, m := range letterCount.every(s) {
		if !saysPlaces.in(s) && s.word(m[0].from-1) != "there" && s.word(m[0].from-1) != "one" && s.atoms[m[2].from].declares == nil &&
			(s.word(m[1].from) != "one" || s.word(m[0].to) != aQuote) {
			set(m, m[0].from, s.word(m[2].from))
		}
	}
	if m := singleLetter(s, s.all()); m != nil && s.word(m[0].from-1) != "of" && s.word(m[0].from-1) != "in" {
		named, _ := d.listAround(s, m[0].from)
		for _, v := range named {
			if v.length == nil && !d.isCompared(v) && (s.atoms[m[0].from].expr.subs == nil || v.dims() > 0 || v.tag != "") {
				v.setKind(text)
				v.length = &bound{number(1), s.index}
			}
		}
	}
	if m := sameLength(s, s.all()); m != nil && saysLength.in(s) && denial(s, s.all()) == nil {
		subjects := d.textSubjects(s, m[0].from)
		if len(subjects) == 1 && isText(subjects[0]) && subjects[0].dims() == 1 && subjects[0].length == nil {
			d.postponed = append(d.postponed,
				func() { d.require(s, "|"+subjects[0].element()+"| = |"+subjects[0].name+"_1|") })
			s.use(m[0])
		}
		texts := lengthsOf(subjects)
		for i := 1; i < len(texts); i++ {
			d.requireLater(s, compare(texts[0], "=", texts[i]))
			s.use(m[0])
		}
	}
	if m := saysEmpty(s, s.all()); m != nil {
		for _, v := range d.textSubjects(s, m[0].from) {
			v.mayBeNil = true
		}
	}
	if m := forbidsLeadingZero(s, s.all()); m != nil {
		for _, v := range d.latest(s.index, isText) {
			v.noZero = true
		}
		s.use(m[0])
	}
}

// comesAfter reports whether a length is read later than v, and so cannot be that of v.
func (d *draft) comesAfter(length bound, v *variable) bool {
	later := d.variables[slices.Index(d.variables, v)+1:]
	return slices.ContainsFunc(length.names(), func(name *expr) bool {
		return slices.ContainsFunc(d.lookup(name, length.at), func(w *variable) bool { return slices.Contains(later, w) })
	})
}

// requireLater adds a relation once the variables have their names, which
// depend on their kinds.
func (d *draft) requireLater(s *sentence, r *relation) {
	d.postponed = append(d.postponed, func() { d.requireChain(s, r) })
}

func (d *draft) setLength(v *variable, length bound, s *sentence) bool {
	if !d.isKnown(length) && d.nameLength(v, length) {
		return true
	}
	if names := length.names(); len(names) == 1 && d.lengths[names[0].text] == v {
		return true
	}
	if !d.isKnown(length) && d.lengths[length.text] == nil {
		return false
	}
	if v.length != nil {
		return d.sameValue(*v.length, length)
	}
	if slices.ContainsFunc(length.names(), func(name *expr) bool {
		return !slices.ContainsFunc(d.resolve(name, length.at), func(w *variable) bool { return !isText(w) })
	}) {
		d.requireLater(s, compare(lengthsOf([]*variable{v})[0], "=", length.expr))
		return true
	}
	if n, fixed := length.smallInt(); fixed && slices.ContainsFunc(v.seen, func(w string) bool { return len(w) != n }) {
		if _, longest, _ := v.span(); int(longest) < n && s.section == inConstraints {
			d.note("the samples have %s shorter than %d, so that was taken as its greatest length", v.base, n)
			d.requireLater(s, compare(measure(v), "<=", length.expr))
		}
		return false
	}
	v.length = &length
	return true
}

// nameLength takes a length that is not in the input, such as n or n-1, as a name for that of v.
func (d *draft) nameLength(v *variable, length bound) bool {
	name, meaning := length.expr, lengthsOf([]*variable{v})[0]
	if (name.applies("-") || name.applies("+")) && name.args[1].isConstant() {
		name, meaning = name.args[0], binary(meaning, map[string]string{"-": "+", "+": "-"}[name.text], name.args[1])
	}
	if name.kind != nameExpr || d.lengths[name.text] != nil || isIndexLetter(name) {
		return false
	}
	d.lengths[name.text], d.lengthMeans[name.text] = v, meaning
	return true
}

// nameLengths moves the lengths that the layout gave, and that are not in the input, to names.
func (d *draft) nameLengths() {
	for _, v := range d.all(func(v *variable) bool { return v.length != nil && v.length.kind == barsExpr }) {
		if names := v.length.names(); len(names) == 1 && slices.Contains(d.resolve(names[0], v.length.at), v) {
			v.length = nil // s_1 ... s_{|s|}
		}
	}
	for _, v := range d.all(func(v *variable) bool { return v.length != nil && !d.isKnown(*v.length) }) {
		length := *v.length
		v.length = nil
		d.setLength(v, length, d.sentences[v.at])
	}
}

// describesText reads the relations that are about a string's type: |s| = n,
// s_i = "a" or "b", and 0 <= s_i <= 9.
func (d *draft) describesText(s *sentence, r *relation) bool {
	left, right := r.places[0][0], r.places[1][0]
	switch {
	case len(r.ops) == 2 && right.kind == nameExpr:
		low, isLow := left.smallInt()
		high, isHigh := r.places[2][0].smallInt()
		texts := keep(d.resolve(right, s.index), isText)
		if len(texts) == 1 && isLow && isHigh && low <= high && high <= 9 {
			texts[0].alphabet, texts[0].listed = digits[low:high+1], true
			return true
		}
		// 1 <= n < 10^100000 for a number that is read as its digits.
		return len(texts) > 0 && texts[0].length != nil && texts[0].alphabet == digits
	case len(r.ops) != 1 || r.ops[0] != "=" && r.ops[0] != "∈":
		return false
	case left.kind == barsExpr && left.args[0].kind == nameExpr:
		texts := d.resolve(left.args[0], s.index)
		if texts == nil || !isText(texts[0]) {
			return false
		}
		for _, v := range texts {
			if !d.setLength(v, bound{right, s.index}, s) {
				return false
			}
		}
		return true
	case left.kind == nameExpr && right.kind == setExpr:
		var literals []string
		for _, e := range right.args {
			if e.kind == dotsExpr || e.kind == negateExpr || e.kind == binaryExpr {
				return false
			}
			literals = append(literals, e.text)
		}
		found := d.resolve(left, s.index)
		if found == nil || !isText(found[0]) && right.args[0].kind == numberExpr {
			return false
		}
		for _, v := range found {
			d.setChoices(s, v, literals, (len(left.subs) > v.dims() || isText(v) && left.subs != nil && v.index == "") && v.tag == "")
		}
		return true
	}
	return false
}
