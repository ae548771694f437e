package rules

import (
	"slices"
	"strings"
)

var (
	saysSpaced   = newPhrase(`separated|spaces`)
	saysUnspaced = newPhrase(`(?:without|no|not) (?:` + anyWord + ` ){0,2}(?:spaces|separators|separated)`)
	saysReal     = newPhrase(`^(?:real|reals|decimal (?:number|numbers|fraction))`)
)

// itemsOf declares the variables of a line. If repeated, into is a loop that
// has this line alone.
func (d *draft) itemsOf(s *sentence, groups []*group, into *loop, repeated bool) []item {
	var items []item
	for _, g := range groups {
		var added []item
		if g.template != "" {
			added = d.templateItems(g.template, s)
		} else {
			added = d.groupItems(s, g, into, repeated)
		}
		for i, it := range added {
			if it.variable == nil {
				continue
			}
			for _, a := range g.atoms {
				a.used, a.declares = true, append(a.declares, it.variable)
			}
			if i < len(g.each) {
				g.each[i].declares = append(g.each[i].declares, it.variable)
				g.each[i].used = g.each[i].relation == nil
			}
		}
		items = append(items, added...)
	}
	return items
}

func (d *draft) groupItems(s *sentence, g *group, into *loop, repeated bool) []item {
	kind, _ := nounKind(g.noun)
	if g.atoms != nil {
		at := slices.Index(s.atoms, g.atoms[0])
		if saysReal(s, span{max(0, at-1), len(s.atoms)}) != nil && s.word(at+1) != "consist" {
			kind = decimal
		}
	}
	over, width := d.groupExtent(s, g, into, repeated)
	var length *bound
	if isCharacterNoun(g.noun) || g.run != nil && g.run.text == glued {
		spaced := g.run != nil && g.run.text != glued && g.noun == "digits" || saysSpaced.in(s)
		if slices.ContainsFunc(d.sentences[s.index:min(s.index+2, len(d.sentences))], saysUnspaced.in) {
			spaced = false
		}
		kind, length = text, &bound{number(1), s.index}
		switch {
		case over == nil && len(g.names) < 2 && width > 1 && spaced == (d.choose(2) == 1):
			length, width = &bound{number(width), s.index}, 1
		case over != nil && spaced == (d.choose(2) == 1):
			length, over = over.size(), nil
		case g.count == nil && over == nil && strings.HasSuffix(g.noun, "s") && len(g.names) < 2:
			length = nil
		case strings.HasPrefix(g.noun, "digit") && len(g.names) > 0 || g.run != nil && g.noun == "digits":
			kind, length = integer, nil
		}
	}
	names := g.names
	if g.run != nil {
		names = []*expr{{kind: nameExpr, text: g.run.args[0].text, subs: []string{"i"}}}
	}
	var items []item
	for i := range max(width, len(names)) {
		v := d.declare(nil, s.index)
		v.run, v.kind, v.length = over, kind, length
		v.typed = kind != integer || strings.HasPrefix(g.noun, "integer") || g.noun == "permutation"
		if i < len(names) {
			v.call(names[i])
		}
		items = append(items, item{variable: v})
	}
	return items
}

// groupExtent returns the range of a group that is a run, and how many
// variables the group has.
func (d *draft) groupExtent(s *sentence, g *group, into *loop, repeated bool) (*extent, int) {
	const mostScalars = 4
	n, fixed := g.count.smallInt()
	var over *extent
	switch {
	case g.run != nil:
		first, last := g.run.args[0].subs, g.run.args[1].subs
		over = extentOf(first[len(first)-1], last[len(last)-1], s.index)
		if g.count != nil && n != 1 && (over == nil || !d.isKnown(over.to) || !d.sameValue(*over.size(), bound{g.count, s.index}) && d.choose(2) == 0) {
			over = upTo(g.count, s.index)
		}
	case fixed && (len(g.names) > 1 && n <= len(g.names)+mostScalars || n <= mostScalars && (len(g.names) == 0 || repeated || !g.indexed()) || n == 1):
		return nil, n
	case g.count != nil:
		over = upTo(g.count, s.index)
	case !repeated && !isCharacterNoun(g.noun) && len(d.scalars()) > 0 &&
		(isContainerNoun(g.noun) || len(g.names) == 1 && g.indexed() && !into.cases || g.names == nil && strings.HasSuffix(g.noun, "s")):
		over = upTo(d.guessCount(s, "values"), s.index)
	}
	// "The next n lines contain n integers" are one to a line, unless each does.
	if over != nil && repeated && d.sameValue(over.to, into.to) && !isCharacterNoun(g.noun) {
		flat := g.run != nil && len(g.run.args[0].subs) == 1 || len(g.names) == 1 && len(g.names[0].subs) == 1 || !g.named()
		if (flat && !saysEach.in(s)) == (d.choose(2) == 0) {
			over = nil
		}
	}
	if g.pairs {
		return over, 2
	}
	return over, 1
}
