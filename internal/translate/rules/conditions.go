package rules

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// Constraints that hold only under a condition: "if t_i = 1, then x_i <= n",
// or in one form of a line.

var (
	ifThen = newPhrase(`^(?:(?:it is )?guaranteed that )?(?:if|for|when) (R)(?: , then| ,| then| :) (R(?: (?:and|or|,) R)*)(?: holds)?$`)
	thenIf = newPhrase(`^(R(?: (?:and|or|,) R)*)(?: ,)? (?:if|when) (R)$`)
)

// readConditional reads a sentence of relations of which one is a condition, and reports whether it is one.
func (d *draft) readConditional(s *sentence) bool {
	var condition *relation
	var claims span
	if m := ifThen(s, s.all()); m != nil {
		condition, claims = s.atoms[m[1].from].relation, m[2]
	} else if m := thenIf(s, s.all()); m != nil {
		condition, claims = s.atoms[m[2].from].relation, m[1]
	} else if len(s.atoms) == 1 && s.atoms[0].relation != nil && len(s.asides) == 1 {
		aside := s.asides[0]
		condition, claims = aside.atoms[len(aside.atoms)-1].relation, s.all()
		if condition == nil || aside.word(0) != "if" && !comparesIndices(condition, s.atoms[0].relation) {
			return false
		}
		defer func() {
			if s.atoms[0].used {
				aside.useRelations(aside.all())
			}
		}()
	}
	if condition == nil || d.isQuantifier(condition, s) && !comparesIndices(condition, s.atoms[claims.from].relation) {
		return false
	}
	w := renderer{draft: d, at: s.index, indices: []string{"i", "j"}}
	when := w.relations([]*relation{condition}, "")
	// In the input section, "if t = 1, x = 0" may define x.
	defines := s.section == inInput && s.atoms[claims.from].relation.ops[0] == "=" && !promises.in(s)
	if w.failed || defines {
		return true
	}
	if d.when = when; s.word(claims.from+1) == "or" {
		d.requireEither(s, claims.from)
	} else {
		for _, a := range s.atoms[claims.from:claims.to] {
			a.used = a.relation == nil || d.requireRelation(s, a.relation)
		}
	}
	if d.when = ""; !slices.ContainsFunc(s.atoms[claims.from:claims.to], func(a *atom) bool { return !a.used }) {
		s.useRelations(s.all())
	}
	return true
}

// comparesIndices reports whether a condition such as i != j picks some cells of the matrix that a claim is about.
func comparesIndices(condition, claim *relation) bool {
	return len(condition.ops) == 1 && isIndexLetter(condition.places[0][0]) && isIndexLetter(condition.places[1][0]) &&
		slices.ContainsFunc(claim.names(), func(name *expr) bool { return len(splitJoined(name.subs, 2)) == 2 })
}

// tagOf returns the form that part of a sentence is about, or "".
func (d *draft) tagOf(part *sentence) string {
	if d.menu == nil {
		return ""
	}
	whole, tag := part, ""
	if part.parent != nil {
		whole = part.parent
	}
	for _, t := range d.tagged {
		switch {
		case t.at != part.index:
		case tag != "" && part.parent == nil:
			return ""
		case tag == "" || t.from < part.anchor:
			tag = t.tag
		}
	}
	if c := kindIn(whole, whole.all()); tag == "" && c != nil && c.kind.name == nil && c.kind.others == nil &&
		kindIn(whole, span{c.opening.to, len(whole.atoms)}) == nil {
		if tag = d.menu.literalOf(c.kind); !slices.Contains(d.menu.tags(), tag) || whole.word(c.opening.to) == "or" ||
			whole.word(c.opening.to) == "and" {
			return ""
		}
		if part.parent == nil {
			whole.use(c.opening)
		}
	}
	return tag
}

// settleTags keeps a constraint to its form only where another form has the
// same variables, and constraints of its own on them.
func (d *draft) settleTags() {
	stated := d.constraints
	d.constraints = nil
	for _, c := range stated {
		if c.tag != "" && slices.ContainsFunc(d.menu.forms(), func(items []item) bool {
			return d.differs(c, items, stated)
		}) {
			c.when = d.isForm(c.tag)
		}
		c.tag = ""
		d.add(c)
	}
}

func (d *draft) differs(c constraint, form []item, all []constraint) bool {
	tag := form[d.menu.place].literal
	own := keep(d.variablesOf(c), func(v *variable) bool { return v.loop == d.menu.loop })
	if tag == c.tag || own == nil || slices.ContainsFunc(own, func(v *variable) bool {
		return !slices.ContainsFunc(form, func(it item) bool { return it.variable == v })
	}) {
		return false
	}
	constrained := false
	for _, other := range all {
		if other.tag == tag && other.text() == c.text() {
			return false
		}
		constrained = constrained || other.tag == tag &&
			slices.ContainsFunc(d.variablesOf(other), func(v *variable) bool { return slices.Contains(own, v) })
	}
	return constrained
}

var identifier = lazy.Regexp(`"[^"]*"|\[[^\]]*\]|[A-Za-z][A-Za-z0-9]*`)

func (d *draft) variablesOf(c constraint) []*variable {
	words := identifier().FindAllString(c.String(), -1)
	return d.all(func(v *variable) bool { return slices.Contains(words, v.name) })
}

// isForm returns the condition that a line has one form. That names the tag, if it had no name.
func (d *draft) isForm(tag string) string {
	m := d.menu
	if m.tag == nil {
		m.tag = d.declare(&expr{kind: nameExpr, text: "type"}, m.loop.at)
		m.tag.loop = m.loop
		d.assignNames()
		for _, items := range m.forms() {
			items[m.place].variable = m.tag
		}
	}
	return m.tag.element() + " = " + m.spell(tag)
}

var (
	someQuery = newPhrase(`(?:there (?:is|exists|will be|are)|contain|has|have) (?:always )?at least (?:one|N) ` +
		`(?:` + anyWord + ` )?(?:(?:of|with) )?(?:the )?` + `(?:(?:first|second|third|fourth) (?:type|kind)|(?:type|kind) (?:N|Q)|R)`)
	someCharacter = newPhrase(`(exactly|at least|at most) (one|N) (?:occurrence of )?(?:the )?(?:character |letter )?(Q)`)
)

// readCounts reads "there is at least one query of type 2" and `exactly one "S"`.
func (d *draft) readCounts(s *sentence) {
	if m := someQuery(s, s.all()); m != nil && denial(s, s.all()) == nil && s.word(m[0].to) != "or" {
		condition := ""
		if r := s.atoms[m[0].to-1].relation; r != nil {
			w := renderer{draft: d, at: s.index}
			if text := w.relations([]*relation{r}, ""); !w.failed && slices.ContainsFunc(w.seen, isArray) {
				condition = text
			}
		} else if c := kindIn(s, m[0]); c != nil && d.menu != nil && d.menu.loop.indexed() {
			condition = d.isForm(d.menu.literalOf(c.kind))
		}
		if count := s.atoms[m[0].from+slices.IndexFunc(s.atoms[m[0].from:], func(a *atom) bool {
			return a.expr != nil
		})]; condition != "" {
			d.require(s, "count("+condition+") >= "+count.expr.text)
			s.useRelations(m[0])
		}
	}
	texts := d.all(isText)
	if len(texts) != 1 || texts[0].dims() > 1 || denial(s, s.all()) != nil || saysEach.in(s) {
		return
	}
	for _, m := range someCharacter.every(s) {
		if char := s.atoms[m[3].from].raw; len(char) == 1 && strings.Contains(texts[0].alphabet, char) {
			op := map[string]string{"exactly": "=", "least": ">=", "most": "<="}[s.word(m[1].to-1)]
			element := texts[0].name + []string{"_i", "_{i,j}"}[texts[0].dims()]
			d.require(s, "count("+element+" = "+quote(char)+") "+op+" "+s.atoms[m[2].from].expr.text)
			s.use(m[0])
		}
	}
}
