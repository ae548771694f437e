package rules

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// itemsOf declares the variables of a group, for a line in the given loop.
func (d *draft) itemsOf(c *clause, g *group, into *loop) []item {
	var items []item
	if g.template.tokens != nil {
		items = d.rowItems(g.template.row(), c.index, false)
		if len(c.clock) == (len(items)+1)/2 && items[1].literal == ":" {
			for i := range c.clock {
				items[2*i].setClockField(i)
			}
		}
	} else {
		items = d.asClock(c.sentence, d.groupItems(c, g, into))
	}
	d.listed = append(d.listed, listed{g, items})
	return items
}

// A listed group is one that the layout took, with what it became.
type listed struct {
	*group
	items []item
}

// mark records which variables the group's words stand for.
func (l listed) mark() {
	for i, it := range l.items {
		if it.variable == nil {
			continue
		}
		for _, a := range l.words {
			if a.used = a.relation == nil; a.expr == nil || a.word == aRun || a.word == aQuote {
				a.declares = append(a.declares, it.variable)
			}
		}
		if i < len(l.each) {
			l.each[i].declares = append(l.each[i].declares, it.variable)
			l.each[i].used = l.each[i].relation == nil
		}
	}
}

func (d *draft) groupItems(c *clause, g *group, into *loop) []item {
	kind, _ := nounKind(g.noun)
	if g.real {
		kind = decimal
	}
	over, width := d.groupExtent(c, g, into)
	var length *bound
	switch {
	case isCharacterNoun(g.noun) || g.run != nil && g.run.text == glued:
		kind, length = text, &bound{number(1), c.index}
		switch {
		case over == nil && len(g.names) < 2 && width > 1 && g.spaced == d.either(1):
			length, width = &bound{number(width), c.index}, 1
		case over != nil && (!d.isKnown(over.to) || g.spaced == d.either(1)):
			length, over = over.size(), nil
		case g.count == nil && over == nil && g.plural() && len(g.names) < 2:
			length = nil
		case strings.HasPrefix(g.noun, "digit") && len(g.names) > 0 || g.run != nil && g.noun == "digits":
			kind, length = integer, nil
		}
	case over != nil && kind != text && (!d.isKnown(over.to) || d.either(2)): // values with no gaps
		kind, length, over = text, over.size(), nil
	}
	names := g.names
	if g.run != nil {
		names, width = nil, len(g.run.args)/2
		for k := range width {
			names = append(names, &expr{kind: nameExpr, text: g.run.args[2*k].text, subs: []string{"i"}})
		}
	}
	var items []item
	for i := range max(width, len(names)) {
		v := d.declare(nil, c.index)
		v.run, v.kind, v.length, v.countsCases, v.noun = over, kind, length, g.cases, g.noun
		v.typed = kind != integer || strings.HasPrefix(g.noun, "integer") || g.noun == "permutation"
		v.spaces = kind == text && over == nil && width == 1 && d.either(2)
		if i < len(names) {
			v.call(names[i])
		}
		items = append(items, item{variable: v})
	}
	return items
}

// groupExtent returns the range of a group that is a run, and how many
// variables the group has.
func (d *draft) groupExtent(c *clause, g *group, into *loop) (over *extent, width int) {
	const mostScalars = 4
	n, fixed := g.count.smallInt()
	repeated := into.extent != nil && into != d.current
	if g.count != nil {
		d.adoptCount(g.count, c.sentence)
	}
	switch {
	case g.run != nil:
		first, last := g.run.args[0].subs, g.run.args[1].subs
		over = extentOf(first[len(first)-1], last[len(last)-1], c.index)
		counted := g.count != nil && n != 1 && len(g.run.args) == 2
		if over != nil {
			d.adoptCount(over.to.expr, c.sentence)
		}
		if counted && (over == nil || !d.isKnown(over.to) ||
			!d.sameValue(*over.size(), bound{g.count, c.index}) && !d.either(1)) {
			over = upTo(g.count, c.index)
		}
	case fixed && n == 0: // more likely a value than a count
		return nil, 1
	case fixed && (len(g.names) > 1 && n <= len(g.names)+mostScalars || n == 1 ||
		n <= mostScalars && (len(g.names) == 0 || repeated || !g.indexed())):
		if len(g.names) > 0 && len(g.names) < n && d.either(2) { // the count is a slip
			return nil, len(g.names)
		}
		return nil, n
	case g.count != nil:
		over = upTo(g.count, c.index)
	case (isContainerNoun(g.noun) || g.plural() && !isCharacterNoun(g.noun)) && !g.named() && c.reach != oneKind &&
		d.countOnLine(into) != nil && !d.either(1):
		over = upTo(d.nameOf(d.countOnLine(into)), c.index)
		d.note("took %s as the number of values in: %s", over.to.text, c.text)
	case len(d.scalars()) > 0 && !isCharacterNoun(g.noun) && len(g.names) < 2:
		many := isContainerNoun(g.noun) || g.indexed() && !repeated && !into.cases && g.noun != "integer" ||
			g.names == nil && g.plural()
		if (many && !repeated) != d.either(3) {
			over = upTo(d.guessCount(c.sentence, "values"), c.index)
		}
	}
	// "The next n lines contain n integers" are one to a line, unless each does.
	if over != nil && repeated && d.sameValue(*over.size(), *into.size()) && !isCharacterNoun(g.noun) {
		flat := g.run != nil && len(g.run.args[0].subs) == 1 || len(g.names) == 1 && len(g.names[0].subs) == 1 || !g.named()
		if (flat && !c.each) != d.either(1) {
			over = nil
		}
	}
	if g.pairs {
		return over, 2
	}
	return over, 1
}

// countOnLine returns the number that the unfinished line of a loop ends with so far, or nil.
func (d *draft) countOnLine(l *loop) *variable {
	if d.vacant != nil || l != d.last || !l.indexed() || !d.canJoin() {
		return nil
	}
	line := l.body[len(l.body)-1].alternatives
	if len(line) != 1 {
		return nil
	}
	if v := line[0][len(line[0])-1].variable; v != nil && v.run == nil && v.kind == integer {
		return v
	}
	return nil
}

// asClock reads a value "in the format hh:mm" as its fields, or joins those that are listed.
func (d *draft) asClock(s *sentence, items []item) []item {
	fields := s.clock
	whole := len(items) == 1 && (!items[0].typed || isText(items[0].variable)) && items[0].run == nil
	if fields == nil || !whole && len(items) != len(fields) || d.either(1) {
		return items
	}
	if whole {
		d.undeclare(items)
		items = nil
		for _, field := range fields {
			items = append(items, item{variable: d.declare(&expr{kind: nameExpr, text: field}, s.index)})
		}
	}
	var clock []item
	for i, it := range items {
		if i > 0 {
			clock, it.glued = append(clock, item{literal: ":", glued: true}), true
		}
		it.setClockField(i)
		clock = append(clock, it)
	}
	return clock
}

func (v *variable) setClockField(i int) {
	if v != nil {
		v.setKind(integer)
		v.dial, v.width = []int{24, 60, 60}[i], 2
	}
}

var clockFormat = lazy.Regexp(`(?i)\bhh:mm(:ss)?\b`)

func clockFields(text string) []string {
	if format := clockFormat().FindString(text); format != "" {
		return strings.Split(strings.ToLower(format), ":")
	}
	return nil
}
