package rules

import (
	"slices"
	"strings"
	"unicode"
)

// Lines that a statement shows by example: "1 l r", or hh:mm.

var bareTemplate = pattern(`^(?:\d|[+?!-]|[A-Z]+|[a-z]{3,})(?: [a-zA-Z](?:\w{0,2}|_\w))+(?: ?[—:(]|$)`)

// readTemplate reads a list item that shows one form of a query, as in
// `"1 l r" — reverse the segment`.
func (d *draft) readTemplate(s *sentence) bool {
	into := d.pending
	if into == nil {
		into = d.templates
	}
	if into == nil {
		return false
	}
	forms := quotedForms(s)
	if m := bareTemplate().FindString(s.text); m != "" && s.bullet && forms == nil && !unicode.IsLower(rune(m[0])) {
		forms = []string{strings.TrimRight(m, " —:(")}
	}
	if len(forms) == 0 || s.bullet && !strings.Contains(forms[0], " ") && len(into.body) == 0 && !isInteger(forms[0]) {
		return false
	}
	for _, form := range forms {
		d.addForm(d.templateItems(form, s), into)
	}
	s.use(s.all())
	return true
}

func quotedForms(s *sentence) []string {
	var forms []string
	for i, a := range s.atoms {
		if a.word != aQuote || slices.Contains(forms, a.raw) {
			continue
		}
		if s.bullet && i == 0 || bareTemplate().MatchString(a.raw) || forms != nil && s.word(i-1) == "or" {
			forms = append(forms, a.raw)
		}
	}
	return forms
}

// addForm adds one of the forms that the lines of a loop may take. Forms share
// the variables that they name alike.
func (d *draft) addForm(items []item, into *loop) {
	for i, it := range items {
		twin := slices.IndexFunc(d.variables, func(v *variable) bool {
			return it.variable != nil && v.loop == into && v.base == it.base && v.tag == it.tag
		})
		if twin >= 0 {
			items[i].variable = d.variables[twin]
			d.undeclare([]item{it})
		}
	}
	into.addAlternative(items)
	d.pending, d.templates = nil, into
}

// templateItems reads a quoted line such as "p likes q".
func (d *draft) templateItems(form string, s *sentence) []item {
	var r row
	for _, t := range lex(form) {
		if t.kind == wordToken && t.subs == nil {
			t.text, t.subs = splitFlat(t.text, nil, d.names[t.text], false)
			mentioned := strings.Contains(s.text, " "+t.text+" is ") || strings.Contains(s.text, " "+t.text+" (")
			if t.subs == nil && !d.names[t.text] && !mentioned && (len(t.text) > 2 || len(r) == 0 && t.text == strings.ToUpper(t.text)) {
				t.kind = quoteToken
			}
		}
		r = append(r, cell{token: t})
	}
	return d.rowItems(foldRow(r), s.index, false)
}

var clockFormat = pattern(`(?i)\bhh:mm(:ss)?\b`)

// asClock joins the values of a line "in the format hh:mm".
func (d *draft) asClock(s *sentence, items []item) []item {
	fields := strings.Split(strings.ToLower(clockFormat().FindString(s.text)), ":")
	if len(fields) < 2 || len(items) != 1 && len(items) != len(fields) {
		return items
	}
	if len(items) == 1 {
		d.undeclare(items)
		items = nil
		for _, field := range fields {
			items = append(items, item{variable: d.declare(&expr{kind: nameExpr, text: field}, s.index)})
		}
	}
	var clock []item
	for i, it := range items {
		if it.variable == nil {
			return items
		}
		if i > 0 {
			clock, it.glued = append(clock, item{literal: ":", glued: true}), true
		}
		it.setKind(integer)
		it.dial = []int{24, 60, 60}[i]
		clock = append(clock, it)
	}
	return clock
}
