package rules

import (
	"slices"
	"strings"
	"unicode"
)

// Lines that take one of several forms. A statement shows these by example, as
// "1 l r", or describes them: "if t = 1, two integers l and r follow".

// A form is a line shown by example. Its literals are quotes, numbers and symbols.
type form struct {
	tokens []token
	at     int // the first atom that may belong to it
}

func (f form) variables() (n int) {
	for _, t := range f.tokens {
		if t.kind == wordToken {
			n++
		}
	}
	return n
}

func (f form) row() row {
	var r row
	for _, t := range f.tokens {
		r = append(r, cell{token: t})
	}
	return foldRow(r)
}

// formOf tells the names in a quoted line, such as "p likes q", from its fixed words.
func formOf(tokens []token, s *sentence, names map[string]bool) form {
	var f form
	for i, t := range tokens {
		if t.kind == wordToken && t.subs == nil {
			t.text, t.subs = splitFlat(t.text, nil, names[t.text], false)
			explained := strings.Contains(s.text, " "+t.text+" is ") || strings.Contains(s.text, " "+t.text+" (") ||
				strings.Contains(s.text, "where "+t.text+" ")
			command := i == 0 && (t.text == strings.ToUpper(t.text) && !names[t.text] || len(tokens) == 1)
			if t.subs == nil && (command || !names[t.text] && !explained && len(t.text) > 2 && !isShortName(t.text)) {
				t.kind = quoteToken
			}
		}
		if t.is("`") || t.is(`"`) || t.is("'") || t.is(",") && i+1 < len(tokens) && tokens[i+1].spaced {
			continue
		}
		f.tokens = append(f.tokens, t)
	}
	return f
}

var introducesForm = wordSet(`: or and , either form format as type ( is contains`)

// findForms returns the tagged forms that each sentence shows. The story's count only if the input section has none.
func findForms(sentences []*sentence, names map[string]bool) map[*sentence][]form {
	for _, where := range []section{inInput, inLegend} {
		found, tags, full := map[*sentence][]form{}, map[string]bool{}, 0
		for _, s := range sentences {
			if s.section != where || s.block {
				continue
			}
			shown := formsIn(s, names)
			listsForms := slices.ContainsFunc(shown, func(f form) bool { return f.variables() > 0 })
			for _, f := range shown {
				if f.variables() > 0 {
					full++
				} else if tags[f.tokens[0].text] || !listsForms && (f.at > 0 || !s.bullet) {
					continue
				}
				tags[f.tokens[0].text], found[s] = true, append(found[s], f)
			}
		}
		if full > 0 && (len(tags) > 1 || where == inInput) {
			return found
		}
	}
	return nil
}

func formsIn(s *sentence, names map[string]bool) []form {
	var forms []form
	for i := 0; i < len(s.tokens); i++ {
		t := s.tokens[i]
		var tokens []token
		switch {
		case t.kind == quoteToken:
			tokens = lex(t.text)
		case i > 0 && !introducesForm(s.tokens[i-1].text):
			continue
		case t.kind == numberToken && len(t.text) == 1, t.kind == symbolToken && strings.Contains("+-?!*=#", t.text) &&
			(t.spaced || t.text != "="),
			t.kind == wordToken && i == 0 && s.bullet && t.subs == nil && !names[t.text] &&
				t.text == strings.ToUpper(t.text):
			tokens = []token{t}
		default:
			continue
		}
		end := i + 1
		for len(tokens) == end-i && end < len(s.tokens) && isArgument(s.tokens[end], names) {
			tokens, end = append(tokens, s.tokens[end]), end+1
		}
		closed := end == len(s.tokens) ||
			s.tokens[end].kind == symbolToken && strings.Contains(":—-(,;.)", s.tokens[end].text) ||
			s.tokens[end].text == "or" || s.tokens[end].text == "if" && end > i+1
		if t.kind == quoteToken && !closed {
			tokens, end, closed = lex(t.text), i+1, true
		}
		f := formOf(tokens, s, names)
		if closed && f.isTagged() && (t.kind == quoteToken || i == 0 || f.variables() > 0) {
			f.at = s.atomAt(i)
			forms, i = append(forms, f), end-1
		}
	}
	return forms
}

var isShortName = wordSet(`pos val idx len num`)

func isArgument(t token, names map[string]bool) bool {
	return t.spaced && (t.kind == dotsToken || t.kind == wordToken && !t.hyphen &&
		(t.subs != nil || names[t.text] || isShortName(t.text) || len(t.text) <= 2 && !isFunctionWord(t.text)))
}

// isTagged reports whether the form is a literal, and then words and names.
func (f form) isTagged() bool {
	return len(f.tokens) > 0 && f.tokens[0].kind != wordToken && f.tokens[0].kind != dotsToken &&
		!slices.ContainsFunc(f.tokens[1:], func(t token) bool {
			return t.kind == symbolToken || !t.spaced && t.kind != dotsToken
		})
}

// A kind is what a condition says of a line's form.
type kind struct {
	literal string
	ordinal int      // from 1, if the form is "of the second type"
	others  []string // the 2 of "if t is 1 or 2"
	name    *expr    // the t of "if t = 1"
}

var saysKind = named(`(?:if|when|for) (?P<relation>R)|(?:type|kind)(?: of the ` + anyWord + `)?(?: is| equal)*(?: to)? ` +
	`(?P<value>N|Q|one)|(?P<ordinal>first|second|third|fourth|fifth) (?:type|kind)|` +
	`if (?:(?P<name>V)|it|the ` + anyWord + `(?: ` + anyWord + `)?)(?: is| equal)+(?: to)? (?P<value>N|Q)`)

// kindIn returns the first condition on a line's form, as a clause.
func kindIn(s *sentence, within span) *clause {
	m := saysKind(s, within)
	if m == nil {
		return nil
	}
	c := &clause{sentence: s, reach: oneKind, opening: m[""]}
	var value *expr
	switch {
	case !m["ordinal"].empty():
		c.kind.ordinal = 1 + slices.Index([]string{"first", "second", "third", "fourth", "fifth"},
			s.word(m["ordinal"].from))
		return c
	case !m["relation"].empty():
		r := s.atoms[m["relation"].from].relation
		if len(r.ops) == 1 && r.ops[0] == "=" {
			c.kind.name, value = r.places[0][0], r.places[1][0]
		}
	default:
		if value = s.atoms[m["value"].from].expr; !m["name"].empty() {
			c.kind.name = s.atoms[m["name"].from].expr
		}
	}
	if value == nil || value.kind != numberExpr && value.kind != quoteExpr ||
		c.kind.name != nil && c.kind.name.kind != nameExpr {
		return kindIn(s, span{m[""].to, within.to})
	}
	c.kind.literal = value.text
	if literals, list := literalsAt(s, c.opening.to-1); len(literals) > 1 && s.word(list.to-2) == "or" {
		c.kind.others, c.opening.to = literals[1:], list.to
	}
	return c
}

// A menu is the line that has forms.
type menu struct {
	loop   *loop
	line   int
	prefix []item    // what prose said that every form starts with
	tag    *variable // which tells the forms apart; it may have no name
	place  int       // of the tag on the line
}

func (m *menu) forms() [][]item { return m.loop.body[m.line].alternatives }

// tags returns the literal of each form.
func (m *menu) tags() []string {
	var tags []string
	for _, items := range m.forms() {
		tags = append(tags, items[m.place].literal)
	}
	return tags
}

// literalOf returns the tag that a kind stands for.
func (m *menu) literalOf(k kind) string {
	if k.ordinal == 0 {
		return k.literal
	}
	if tags := m.tags(); k.ordinal <= len(tags) {
		return tags[k.ordinal-1]
	}
	return number(k.ordinal).text
}

// openMenu makes a menu of the vacant lines, or of the last line of a loop.
func (d *draft) openMenu(tagName *expr) *menu {
	switch {
	case d.vacant != nil:
		d.last, d.vacant = d.vacant.loop, nil
		d.last.body = append(d.last.body, node{})
		d.menu = &menu{loop: d.last, line: len(d.last.body) - 1}
	case d.menu == nil || d.menu.loop != d.last:
		line := len(d.last.body) - 1
		m := &menu{loop: d.last, line: line, prefix: d.last.body[line].alternatives[0]}
		m.place = max(0, slices.IndexFunc(m.prefix, func(it item) bool {
			return it.variable != nil && tagName != nil && it.base == tagName.text
		}))
		m.tag, d.last.body[line], d.menu = m.prefix[m.place].variable, node{}, m
	}
	return d.menu
}

// hasRoomForForms reports whether there are lines that forms could be those of.
func (d *draft) hasRoomForForms() bool {
	return d.vacant != nil || d.last != d.root && (d.canJoin() || d.menu != nil && d.menu.loop == d.last)
}

func (d *draft) placeForms(c *clause) {
	likely := d.hasRoomForForms() && (c.section == inInput || d.vacant != nil || d.menu != nil)
	if likely == d.either(2) {
		return
	}
	if !d.hasRoomForForms() {
		if d.vacate(c, d.root, false); len(d.scalars()) > 0 {
			d.vacate(c, d.current.addLoop(upTo(d.guessCount(c.sentence, "lines"), c.index), c.index), true)
		}
	}
	for _, f := range c.forms {
		d.addShownForm(f.row(), c.index, f.at)
	}
	d.entered = append(d.entered, c)
}

func (d *draft) addShownForm(r row, at, from int) {
	m := d.openMenu(nil)
	if m.prefix != nil && len(m.forms()) > 0 {
		return // prose has described the forms, and these only repeat them
	}
	if m.prefix != nil { // the forms describe the line better
		d.undeclare(m.prefix[1:])
		named := slices.ContainsFunc(r, func(c cell) bool {
			return m.tag != nil && c.kind == wordToken && c.text == m.tag.base
		})
		if m.tag != nil && (m.tag.base == "" || named) {
			d.undeclare(m.prefix)
			m.tag = nil
		}
		m.prefix, m.place = nil, 0
	}
	d.addForm(d.rowItems(r, at, false), at, from)
}

// placeKind reads a clause that describes one form, and reports whether it did.
func (d *draft) placeKind(c *clause) bool {
	var groups []*group
	for _, later := range d.clauses[slices.Index(d.clauses, c):] {
		if later != c && (later.sentence != c.sentence || later.reach == oneKind) {
			break
		}
		groups = append(groups, slices.DeleteFunc(slices.Clone(later.groups), func(g *group) bool {
			return g.doubt > 0 || !g.named() && g.count == nil
		})...)
	}
	lists := slices.ContainsFunc(groups, func(g *group) bool { return !g.mentioned && g.named() })
	if d.menu != nil && slices.Contains(d.menu.tags(), d.menu.literalOf(c.kind)) || !d.hasRoomForForms() ||
		(lists || d.menu != nil && d.menu.prefix != nil) == d.either(2) {
		return false
	}
	m := d.openMenu(c.kind.name)
	items := slices.Clone(m.prefix)
	for len(items) > m.place+1 && items[len(items)-1].variable != nil && items[len(items)-1].base == "" {
		d.undeclare(items[len(items)-1:]) // "three integers", of which the forms name the last two
		items = items[:len(items)-1]
	}
	if items == nil {
		items = []item{{}}
	}
	items[m.place].literal = m.literalOf(c.kind)
	for _, g := range groups {
		if !d.either(3) {
			items = append(items, d.itemsOf(c, g, m.loop)...)
		}
	}
	d.addForm(items, c.index, min(c.opening.from, c.body.from))
	for _, tag := range c.kind.others {
		items = slices.Clone(items)
		items[m.place].literal = tag
		d.addForm(items, c.index, min(c.opening.from, c.body.from))
	}
	d.entered, d.consumed = append(d.entered, c), c.sentence
	return true
}

// addForm adds a form, unless the menu has it. Forms share the variables that they name alike.
func (d *draft) addForm(items []item, at, from int) {
	m := d.menu
	for i, it := range items {
		twin := slices.IndexFunc(d.variables, func(v *variable) bool {
			return it.variable != nil && v != it.variable && v.loop == m.loop && v.base == it.base && v.base != "" &&
				v.tag == it.tag && (v.run == nil) == (it.run == nil) &&
				!slices.ContainsFunc(items[:i], func(it item) bool { return it.variable == v })
		})
		if twin >= 0 {
			items[i].variable = d.variables[twin]
			d.replace(it.variable, items[i].variable)
		} else if it.variable != nil {
			it.loop = m.loop
		}
	}
	items[m.place].variable = m.tag
	tag := items[m.place].literal
	if k := slices.Index(m.tags(), tag); k >= 0 && len(m.forms()[k]) >= len(items) &&
		(len(items) == 1 || len(m.forms()[k]) == len(items) && items[1].literal == m.forms()[k][1].literal) {
		d.undeclare(slices.DeleteFunc(items, func(it item) bool {
			return it.variable == nil || d.lineOf(it.variable) != nil
		}))
	} else {
		m.loop.body[m.line].alternatives = append(m.forms(), items)
	}
	d.tagged = append(d.tagged, taggedSentence{at, from, tag})
}

// A taggedSentence shows or describes one form.
type taggedSentence struct {
	at, from int // the sentence, and the atom
	tag      string
}

// replace puts one variable in the place of another that was just declared.
func (d *draft) replace(old, v *variable) {
	d.undeclare([]item{{variable: old}})
	for _, l := range d.listed {
		for i := range l.items {
			if l.items[i].variable == old {
				l.items[i].variable = v
			}
		}
	}
}

// closeMenu adds a form with no values for each tag that the bounds allow and no form has.
func (d *draft) closeMenu() {
	m := d.menu
	if m == nil || m.tag == nil || m.prefix == nil {
		return
	}
	for _, tag := range d.valuesOf(m.tag) {
		if !slices.Contains(m.tags(), tag) {
			items := slices.Clone(m.forms()[0][:min(len(m.prefix), len(m.forms()[0]))])
			items[m.place].literal = tag
			m.loop.body[m.line].alternatives = append(m.forms(), items)
		}
	}
}

// valuesOf returns the few numbers that the formulas beside v allow it.
func (d *draft) valuesOf(v *variable) []string {
	var values []string
	for _, aside := range d.sentences[v.at].asides {
		for _, a := range aside.atoms {
			switch r := a.relation; {
			case r == nil:
			case len(r.ops) == 2 && r.places[1][0].text == v.base:
				low, _ := r.places[0][0].smallInt()
				high, _ := r.places[2][0].smallInt()
				for n := low; n <= high && high < 10; n++ {
					values = append(values, number(n).text)
				}
			case r.places[0][0].text == v.base && !unicode.IsLetter(rune(r.ops[0][0])) && direction(r.ops[0]) == 0:
				for _, e := range append(r.places[1][0].args, r.places[1][0]) {
					if e.kind == numberExpr {
						values = append(values, e.text)
					}
				}
			}
		}
	}
	return values
}

// spell writes a tag as a literal. Tags are numbers only if all are.
func (m *menu) spell(tag string) string {
	if slices.ContainsFunc(m.tags(), func(t string) bool { return !isInteger(t) }) {
		return quote(tag)
	}
	return tag
}
