package rules

import (
	"slices"
	"strings"
)

// Queries that change a set or an array, and guarantees about what it then holds.

var (
	addsMember = newPhrase(`(?:add|insert|put)s? (?:the |an? )?(?:integer |number |element |value )?(V) (?:to|into|` +
		`in) (?:the )?(?:set|V)|(V) is (?:added|inserted) (?:to|into) (?:the )?(?:set|V)`)
	removesMember = newPhrase(`(?:remove|delete|erase)s? (?:the |an? )?(?:integer |number |element |value )?(V) from|` +
		`(V) is (?:removed|deleted|erased) from`)
	saysMember = named(`(?:V|this (?:integer|number|element|value)|it) (?:is|was|will be) (?P<denied>not )?(?:yet |` +
		`already |currently )?` +
		`(?:present |contain )?in (?:the set(?: V)?|V)(?: (?:before|at the (?:time|moment) of) (?:this|the) (?:operation|` +
		`query))?(?: ;)?$`)
	startsEmpty = newPhrase(`(?:set|V|it|which|that) is (?:initially empty|empty (?:at first|initially))|` +
		`initially (?:, )?(?:the |this |your )?(?:set|it|V|set V) is empty|(?:an|initially) empty set`)
	startsWith = newPhrase(`initially .*set contain (?:only )?(?:one|a single) (?:element|integer|number) (?:—|,|:) (N)$`)
	isFirstSet = newPhrase(`initial(?:ly)? .*(?:set|elements)`)
	isMultiset = newPhrase(`multiset|multi set|bag`)

	changesElement = named(`(?:add (?P<step>V) to (?P<element>V)|increase (?P<element>V) by (?P<step>V)|` +
		`(?P<down>decrease) (?P<element>V) by (?P<step>V)|(?P<down>subtract) (?P<step>V) from (?P<element>V))(?: ;)?$`)
	changesAnything = newPhrase(`add|increase|decrease|subtract|set|assign|replace|change|swap|multiply|divide|` +
		`reverse|update`)
	changesSet      = newPhrase(`(?:add|insert|put|remove|delete|erase|clear|replace|change|pop|extract)s?|added|removed|deleted`)
	asks            = newPhrase(`(?:print|output|find|report|ask|calculate|compute|count|answer|determine|check)s?|what|how`)
	holdsThroughout = newPhrase(`(?:after (?:each|every|any) (?:query|operation|update)|at (?:any|every) (?:time|` +
		`moment)) (?:, )?(R)|` +
		`(R) (?:holds )?(?:after (?:each|every|any) (?:query|operation|update)|at (?:any|every) (?:time|moment)|at all times)$`)
)

// A gloss is a sentence about one form of query.
type gloss struct {
	*sentence
	tag string
}

// glosses returns the sentences that show a form, or follow one that does.
func (d *draft) glosses() []gloss {
	var glosses []gloss
	tag := ""
	for _, s := range d.sentences {
		if s.bullet || s.index > 0 && s.section != d.sentences[s.index-1].section {
			tag = ""
		}
		if shown := formsIn(s, d.names); len(shown) == 1 && slices.Contains(d.menu.tags(), shown[0].tokens[0].text) {
			tag = shown[0].tokens[0].text
		} else if own := d.tagOf(s); own != "" {
			tag = own
		} else if len(glosses) > 0 && !promises.in(s) {
			tag = ""
		}
		if tag != "" {
			glosses = append(glosses, gloss{s, tag})
		}
	}
	return glosses
}

func (d *draft) readState() {
	if d.menu != nil && d.menu.loop.indexed() && len(d.menu.forms()) > 1 {
		glosses := d.glosses()
		d.readSet(glosses)
		d.readUpdates(glosses)
	}
}

// onlyAsk reports whether every form but some is said to ask something, and none of those to change anything.
// There are too many ways to word a change for the lack of a known one to be enough.
func (d *draft) onlyAsk(glosses []gloss, except []string, changes phrase) bool {
	for _, tag := range d.menu.tags() {
		says := func(p phrase) bool {
			return slices.ContainsFunc(glosses, func(g gloss) bool { return g.tag == tag && p.in(g.sentence) })
		}
		if !slices.Contains(except, tag) && (!says(asks) || says(changes)) {
			return false
		}
	}
	return true
}

// operand returns the single value that a form has by some name.
func (d *draft) operand(g gloss, name string) *variable {
	form := d.menu.forms()[max(0, slices.Index(d.menu.tags(), g.tag))]
	for _, it := range form {
		if it.variable != nil && it.literal == "" && it.run == nil && it.base == name {
			return it.variable
		}
	}
	return nil
}

// freeName returns a name that no variable has.
func (d *draft) freeName(name string) string {
	for slices.ContainsFunc(d.variables, func(v *variable) bool { return v.name == name }) {
		name += "2"
	}
	return name
}

// readSet reads "remove x from the set. It is guaranteed that x is in the set".
func (d *draft) readSet(glosses []gloss) {
	var tags []string
	members, signs := map[string]*variable{}, map[string]string{}
	for _, g := range glosses {
		m, sign := addsMember(g.sentence, g.all()), "+"
		if m == nil {
			m, sign = removesMember(g.sentence, g.all()), "-"
		}
		if m == nil || members[g.tag] != nil {
			continue
		}
		if addsMember.in(g.sentence) && removesMember.in(g.sentence) {
			return // it does more than one plain change
		}
		if v := d.operand(g, g.atoms[max(m[1].from, m[2].from)].expr.text); v != nil {
			tags, members[g.tag], signs[g.tag] = append(tags, g.tag), v, sign
		}
	}
	promised := slices.DeleteFunc(slices.Clone(glosses), func(g gloss) bool {
		return members[g.tag] == nil || !promises.in(g.sentence) || saysMember(g.sentence, g.all()) == nil
	})
	first := d.firstSet()
	if len(promised) == 0 || first == "" || slices.ContainsFunc(d.sentences, isMultiset.in) ||
		!d.onlyAsk(glosses, tags, changesSet) {
		return
	}
	set := d.freeName("held")
	lines := []string{"let " + set + "_0 = " + first}
	for _, tag := range tags {
		lines = append(lines, "let "+set+"_i = "+set+"_{i-1} "+signs[tag]+" {"+members[tag].element()+"} if "+d.isForm(tag))
	}
	if len(tags) < len(d.menu.forms()) {
		lines = append(lines, "let "+set+"_i = "+set+"_{i-1}")
	}
	for _, g := range promised {
		m := saysMember(g.sentence, g.all())
		test := members[g.tag].element() + " in " + set + "_{i-1} if " + d.isForm(g.tag)
		if !m["denied"].empty() {
			test = "not " + test
		}
		if !slices.Contains(lines, test) {
			lines = append(lines, test)
		}
		g.use(m[""])
	}
	d.requireTogether(promised[0].sentence, lines)
}

// firstSet returns what the set holds before any query, or "" if the statement does not say.
func (d *draft) firstSet() string {
	for _, v := range d.variables {
		if v.dims() == 1 && v.loop != d.menu.loop && len(d.lineOf(v)) == 1 && isFirstSet.in(d.sentences[v.at]) {
			return "{" + v.name + "_j}"
		}
	}
	for _, s := range d.sentences {
		if m := startsWith(s, s.all()); m != nil {
			member, _ := d.show(bound{s.atoms[m[1].from].expr, s.index})
			return "{" + member + "}"
		} else if startsEmpty.in(s) {
			return "{}"
		}
	}
	return ""
}

// readUpdates reads "add x to a_p", with "after each query 0 <= a_i <= 9".
func (d *draft) readUpdates(glosses []gloss) {
	for _, s := range d.sentences {
		m := holdsThroughout(s, s.all())
		if m == nil {
			continue
		}
		a := s.atoms[max(m[1].from, m[2].from)]
		w := renderer{draft: d, at: s.index}
		bounds := w.relations([]*relation{a.relation}, "")
		arrays := keep(w.seen, isArray)
		if w.failed || len(arrays) != 1 || arrays[0].loop == d.menu.loop || !strings.Contains(bounds, arrays[0].name+"_i") {
			continue
		}
		now := d.freeName("now")
		if updates := d.updatesOf(arrays[0], now, glosses); updates != nil {
			d.requireTogether(s, slices.Concat(
				[]string{"let " + now + "_{0,j} = " + arrays[0].name + "_j"}, updates,
				[]string{"let " + now + "_{i,j} = " + now + "_{i-1,j}", strings.Replace(bounds, arrays[0].name+"_i",
					now+"_{i,j}", 1)}))
			s.useRelations(m[0])
		}
	}
}

// updatesOf defines an array after each form that changes it. It returns nil unless it can read all changes.
func (d *draft) updatesOf(array *variable, now string, glosses []gloss) []string {
	var updates, tags []string
	for _, g := range glosses {
		m := changesElement(g.sentence, g.all())
		if m == nil && changesAnything.in(g.sentence) {
			return nil
		} else if m == nil {
			continue
		}
		element, by := g.atoms[m["element"].from].expr, d.operand(g, g.atoms[m["step"].from].expr.text)
		if by == nil || element.text != array.base || len(element.subs) != 1 || d.operand(g, element.subs[0]) == nil {
			return nil
		}
		sign := " + "
		if !m["down"].empty() {
			sign = " - "
		}
		updates = append(updates, "let "+now+"_{i,j} = "+now+"_{i-1,j}"+sign+by.element()+
			" if "+d.isForm(g.tag)+" and j = "+d.operand(g, element.subs[0]).element())
		tags = append(tags, g.tag)
	}
	if !d.onlyAsk(glosses, tags, changesAnything) {
		return nil
	}
	return updates
}

// requireTogether adds lines that stand or fall as one, since each needs those before it.
func (d *draft) requireTogether(s *sentence, lines []string) {
	d.require(s, strings.Join(lines, "\n"))
}
