package rules

import (
	"slices"
	"strings"
)

// Values that are listed one by one.

// setChoices records that v, or each character of it, is one of some literals.
func (d *draft) setChoices(s *sentence, v *variable, literals []string, ofCharacter bool) {
	letters := !slices.ContainsFunc(literals, func(l string) bool { return len(l) != 1 })
	numbers := d.asNumbers(s, v, literals)
	switch {
	case letters && (ofCharacter || isText(v) && (v.length != nil || d.hasRange[v])):
		v.setKind(text)
		v.alphabet, v.listed = strings.Join(literals, ""), true
	case numbers != nil && !isText(v):
		d.order(side{variables: []*variable{v}}, "=", side{})
		d.require(s, v.element()+" in {"+strings.Join(numbers, ", ")+"}")
	default:
		v.setKind(text)
		v.choices = literals
	}
}

// asNumbers returns the literals if all are integers, or nil. Where v is known to be a number, so is the n of "0, 1 or n".
func (d *draft) asNumbers(s *sentence, v *variable, literals []string) []string {
	numbers := slices.Clone(literals)
	for i, literal := range literals {
		found := d.lookup(&expr{kind: nameExpr, text: literal}, s.index)
		if len(found) == 1 && found[0] != v && d.isScalar(found[0]) && (v.typed || d.isCompared(v)) {
			numbers[i] = found[0].name
		} else if !isInteger(literal) {
			return nil
		}
	}
	return numbers
}

// literalOf returns how a number, a name or a quotation is written, or "" for any other formula.
func literalOf(e *expr) string {
	switch {
	case e.kind == negateExpr && e.args[0].kind == numberExpr:
		return "-" + e.args[0].text
	case e.args == nil:
		return e.text
	}
	return ""
}

func isInteger(s string) bool {
	s = strings.TrimPrefix(s, "-")
	return s != "" && strings.Trim(s, digits) == "" && (s[0] != '0' || s == "0")
}

var introducesChoices = newPhrase(`(?:is|are|be|equal|equal to)(?: either| one of(?: the)?(?: next)?(?: ` + anyWord + `)?| equal to)?(?: :)?|integers?|numbers`)

// readChoices reads "x is 0 or 1" and `s is one of "AC", "WA"`.
func (d *draft) readChoices(s *sentence) {
	for _, m := range introducesChoices.every(s) {
		literals, list := literalsAt(s, m[0].to)
		listsAll := slices.ContainsFunc(s.atoms[m[0].from:list.to], func(a *atom) bool { return a.word == "or" || a.word == "of" || a.word == ":" })
		if len(literals) < 2 || !listsAll || s.word(list.to) == "if" || s.word(0) == "if" || s.atoms[list.from].used || s.word(list.to) == "or" {
			continue
		}
		governor := m[0].from - 1
		if s.atoms[m[0].from].declares != nil { // "n integers 0 or 1"
			governor++
		} else if isIntegerNoun(s.word(m[0].from)) {
			continue
		}
		for governor > 0 && isLink(s.word(governor)) && s.atoms[governor].declares == nil {
			governor--
		}
		if mentionsCharacter(s, span{0, m[0].from}) != nil {
			continue // an alphabet
		}
		subjects, _ := d.listAround(s, governor)
		if subjects == nil {
			quoted := !isInteger(literals[0])
			subjects = d.latest(s.index, func(v *variable) bool { return !d.hasRange[v] && !v.listed && (isText(v) || !quoted) })
		}
		for _, v := range subjects {
			e := s.atoms[max(0, governor)].expr
			d.setChoices(s, v, literals, e != nil && v.tag == "" && len(splitJoined(e.subs, v.dims()+1)) > v.dims())
			s.use(span{m[0].from, list.to})
		}
	}
}

// literalsAt reads a list such as `"a", "b" or "c"`, whose quotes may be lost.
func literalsAt(s *sentence, i int) ([]string, span) {
	var literals []string
	list := span{i, i}
	for k := i; k < len(s.atoms); k++ {
		a := s.atoms[k]
		separated := k == i || k > list.to
		switch {
		case a.word == "," && k == list.to && k > i || (a.word == "or" || a.word == "and") && k > i:
			continue
		case a.word == aQuote:
			literals = append(literals, a.raw)
		case !separated || s.word(k+1) == "th" || a.expr != nil && s.word(k+1) == aQuote || a.declares != nil:
			return literals, list
		case a.word == aNumber && a.expr.kind == negateExpr && literalOf(a.expr) != "":
			literals = append(literals, literalOf(a.expr))
		case a.expr != nil && a.expr.kind == numberExpr && (a.word != "one" || s.word(k+1) != "of"):
			literals = append(literals, a.expr.text)
		case a.expr != nil && a.expr.kind == setExpr &&
			!slices.ContainsFunc(a.expr.args, func(e *expr) bool { return literalOf(e) == "" }):
			for _, e := range a.expr.args {
				literals = append(literals, literalOf(e))
			}
		case a.raw != "" && (len(a.raw) == 1 && (a.expr == nil || a.expr.subs == nil) && !strings.Contains(",:;(", a.raw) || len(a.raw) > 1 && a.raw == strings.ToUpper(a.raw) && a.raw != strings.ToLower(a.raw)):
			if a.word == "a" || a.word == ")" && s.word(k-1) != "and" && s.word(k-1) != "or" {
				return literals, list
			}
			literals = append(literals, a.raw)
		default:
			return literals, list
		}
		list.to = k + 1
	}
	return literals, list
}

var equalsValue = newPhrase(`(?:equal|is)(?: equal)?(?: to)? (N|one)|` +
	`(?:,|\(|—|:|and|or) (N) (?:if|for|mean|denote|indicate)`)

// gatherCases bounds a number that has no bounds of its own by all the cases that the statement
// goes through: "a_i = 0 if the door is shut, and 1 <= a_i <= n if not". The conditions stay unread.
func (d *draft) gatherCases() {
	below, above := d.bounded()
	for _, v := range d.all(func(v *variable) bool { return !isText(v) && !above[v] }) {
		values, ranges := d.casesOf(v)
		switch {
		case ranges == nil && len(values) > 1 && !below[v] && v.kind == integer:
			d.setChoices(d.sentences[v.at], v, values, false)
		case ranges != nil:
			for _, value := range values {
				ranges = append(ranges, v.element()+" = "+value)
			}
			d.order(side{variables: []*variable{v}}, "=", side{})
			d.add(constraint{before: strings.Join(ranges, " or "), source: d.sentences[v.at], tentative: true})
		default:
			continue
		}
		d.note("took the cases that the statement goes through as all that %s can be", v.element())
	}
}

// casesOf returns the values that v is said to have and the ranges that it is said to lie in, under any condition.
func (d *draft) casesOf(v *variable) (values, ranges []string) {
	note := func(e *expr) {
		if text, ok := d.show(bound{e, v.at}); ok && e.isConstant() && !slices.Contains(values, text) {
			values = append(values, text)
		}
	}
	for _, s := range d.sentences {
		near := s.index >= v.at && s.index < v.at+2
		isV := func(e *expr) bool { return e.kind == nameExpr && slices.Contains(d.lookup(e, s.index), v) }
		for _, part := range s.withAsides() {
			for _, a := range part.atoms {
				switch r := a.relation; {
				case r == nil || a.used:
				case len(r.ops) == 1 && r.ops[0] == "=" && isV(r.places[0][0]):
					if value := r.places[1][0]; value.kind != setExpr {
						note(value)
					} else {
						for _, e := range value.args {
							note(e)
						}
					}
				case s.section != inLegend && len(r.ops) == 2 && direction(r.ops[0]) > 0 && direction(r.ops[1]) > 0 &&
					slices.ContainsFunc(r.places[1], isV):
					w := renderer{draft: d, at: s.index}
					own := &relation{places: [][]*expr{r.places[0][:1], {v.reference()}, r.places[2][:1]}, ops: r.ops}
					if text := w.relations([]*relation{own}, ""); !w.failed && !slices.Contains(ranges, text) {
						ranges = append(ranges, text)
					}
				}
			}
			for _, m := range equalsValue.every(part) {
				if near && (len(d.openOnLine(v)) == 1 && !m[2].empty() || len(d.lineOf(v)) == 1) ||
					d.mentions(part, span{max(0, m[0].from-2), m[0].from}, v) {
					note(part.atoms[max(m[1].from, m[2].from)].expr)
				}
			}
		}
	}
	return values, ranges
}
