package rules

import (
	"fmt"
	"slices"
	"strings"
)

// What single words say of numbers: positive, even, real.

var (
	saysSign    = newPhrase(`(positive|nonnegative|nonzero)`)
	saysParity  = newPhrase(`(?:is|are|be|an|a|one|single|V|N) (?:always |an |a |positive )?(even|odd|prime)`)
	saysCoprime = newPhrase(`are (?:coprime|relatively prime)`)
	saysDivides = newPhrase(`(?:is|are|be) (?:always |all |both )?(?:divisible by|a multiple of|multiples of) (N|V)`)
	placesCount = newPhrase(`(at most |up to |no greater than |not greater than |till )?(?:exactly )?(N|one) ` +
		`(?:decimal )?(?:digits?|places?|decimals)`)
	saysDecimal  = newPhrase(`(?:is|are) (?:a |all )?(?:real|reals|decimal)`)
	saysInteger  = newPhrase(`(?:is|are) (?:an? |all |both )?(?:positive |nonnegative |distinct )?integers?`)
	endsInCopula = newPhrase(`(?:are|be|is a)(?: strictly| all)?$`)
	denial       = newPhrase(`not|no|necessarily|may|can|might|could|if|whether|otherwise|neither|nor|possible`)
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
		if subjects == nil && denial(s, span{0, m[0].from}) == nil && endsInCopula(s, span{0, m[0].from}) != nil {
			subjects = d.unboundedSubjects(s, span{0, m[0].from})
		}
		// "A positive integer n (0 <= n)" is a slip, but a sentence of its own narrows the range.
		tightens := func(v *variable, floors ...string) bool {
			return s.index != v.at && d.hasFloor(v, floors)
		}
		for _, v := range subjects {
			switch word := s.word(m[1].from); {
			case v.kind == text:
				v.noZero = v.noZero || word == "positive" && v.length == nil
			case word == "nonzero":
				d.requireRelation(s, compare(v.reference(), "!=", number(0)))
			case word == "positive" && v.kind == decimal:
				d.requireRelation(s, compare(number(0), "<", v.reference()))
			case word == "positive" && (!below[v] || d.isFactor(v) && !d.hasLeast(v) || tightens(v, "-", "0 <= ")):
				d.requireRelation(s, compare(number(1), "<=", v.reference()))
			case !below[v] || tightens(v, "-"):
				d.requireRelation(s, compare(number(0), "<=", v.reference()))
			}
			s.use(m[0])
		}
	}
	for _, m := range saysParity.every(s) {
		if s.word(m[1].to) == "number" && s.word(m[1].to+1) == "of" || s.word(m[0].from-1) == "or" {
			continue
		}
		for _, v := range slices.DeleteFunc(d.described(s, m[1].from), isText) {
			d.requireParity(s, v, s.word(m[1].from))
			s.use(m[0])
		}
	}
	for _, m := range saysCoprime.every(s) {
		if pair := d.described(s, m[0].from); len(pair) == 2 {
			d.require(s, "gcd("+elements(pair)+") = 1")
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

// hasFloor reports whether a lower bound on v is written with one of some prefixes.
func (d *draft) hasFloor(v *variable, prefixes []string) bool {
	return slices.ContainsFunc(d.constraints, func(c constraint) bool {
		return c.subject == v.element() &&
			slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(c.before, prefix) })
	})
}

func (d *draft) requireParity(s *sentence, v *variable, property string) {
	forms := map[string]string{"even": "%s %% 2 = 0", "odd": "%s %% 2 = 1", "prime": "prime(%s)"}
	d.require(s, fmt.Sprintf(forms[property], v.element()))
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
		s.use(m[0])
		s.use(saysPlaces(s, s.all())[0])
	}
}

var saysBase = newPhrase(`(?:binary|hexadecimal|octal|ternary) (?:representation|notation|system|form|numbers?|` +
	`integers?)|in (?:binary|base)`)

// doubtBases reports a number that may be written in another base, since an integer's digits are decimal.
func (d *draft) doubtBases() {
	for _, v := range d.variables {
		if s := d.sentences[v.at]; v.kind == integer && len(d.lineOf(v)) == 1 && !d.steers(v) {
			if m := saysBase(s, s.all()); m != nil && !slices.ContainsFunc(s.atoms[:m[0].from], startsGlossAt) {
				d.doubts = append(d.doubts, s)
			}
		}
	}
}

func startsGlossAt(a *atom) bool { return startsGloss(a.word) }
