package rules

import (
	"slices"
	"strings"
)

// Values that are listed one by one.

// setChoices records that v, or each character of it, is one of some literals.
func (d *draft) setChoices(s *sentence, v *variable, literals []string, ofCharacter bool) {
	letters := !slices.ContainsFunc(literals, func(l string) bool { return len(l) != 1 })
	numbers := !slices.ContainsFunc(literals, func(l string) bool { return !isInteger(l) })
	switch {
	case letters && (ofCharacter || isText(v) && (v.length != nil || d.hasRange[v])):
		v.setKind(text)
		v.alphabet, v.listed = strings.Join(literals, ""), true
	case numbers && !isText(v):
		d.order(side{variables: []*variable{v}}, "=", side{})
		d.require(s, v.element()+" in {"+strings.Join(literals, ", ")+"}")
	default:
		v.setKind(text)
		v.choices = literals
	}
}

func isInteger(s string) bool {
	s = strings.TrimPrefix(s, "-")
	return s != "" && strings.Trim(s, digits) == "" && (s[0] != '0' || s == "0")
}

var introducesChoices = newPhrase(`(?:is|are|be|equal|equal to)(?: either| one of(?: the)?(?: next)?(?: ` + anyWord + `)?| equal to)?(?: :)?`)

// readChoices reads "x is 0 or 1" and `s is one of "AC", "WA"`.
func (d *draft) readChoices(s *sentence) {
	for _, m := range introducesChoices.every(s) {
		literals, list := literalsAt(s, m[0].to)
		listsAll := slices.ContainsFunc(s.atoms[m[0].from:list.to], func(a *atom) bool { return a.word == "or" || a.word == "of" || a.word == ":" })
		if len(literals) < 2 || !listsAll || s.word(list.to) == "if" || s.word(0) == "if" || s.atoms[list.from].used || s.word(list.to) == "or" {
			continue
		}
		governor := m[0].from - 1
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
		case !separated || s.word(k+1) == "th" || a.declares != nil:
			return literals, list
		case a.word == aNumber && a.expr.kind == negateExpr:
			literals = append(literals, "-"+a.expr.args[0].text)
		case a.expr != nil && a.expr.kind == numberExpr && (a.word != "one" || s.word(k+1) != "of"):
			literals = append(literals, a.expr.text)
		case a.expr != nil && a.expr.kind == setExpr:
			for _, e := range a.expr.args {
				literals = append(literals, e.text)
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

var equalsValue = newPhrase(`(?:equal|is)(?: equal)?(?: to)? (N|one)`)

// gatherValues collects the values of a variable that has no bounds, if they
// are explained one by one: "a_i = 0 if the door is shut, and a_i = 1 if not".
func (d *draft) gatherValues() {
	below, above := d.bounded()
	for _, v := range d.all(func(v *variable) bool { return v.kind == integer && !below[v] && !above[v] }) {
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
					if len(d.lineOf(v)) == 1 || d.mentions(part, span{max(0, m[0].from-2), m[0].from}, v) {
						note(part.atoms[m[1].from].expr)
					}
				}
			}
		}
		if len(values) > 1 {
			d.setChoices(explaining[0], v, values, false)
			d.note("took the values that the statement explains as all that %s can have", v.element())
		}
	}
}
