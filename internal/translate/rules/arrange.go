package rules

import "slices"

// The wording suggests where each group of values stands: on the line so far,
// on a new one, or in a loop. Each suggestion is only the first of several
// choices, and the others have a cost, so that samples can overrule the prose
// wherever it was misread. Lines that nothing describes get their shape that way too.

// A vacancy is a line, or a loop of lines, that was announced and not yet described.
type vacancy struct {
	*clause
	loop  *loop // that its line belongs to
	whole bool  // the loop itself is what was announced
}

func (d *draft) clearLayout() {
	d.root = &loop{}
	d.current, d.last, d.vacant, d.menu, d.variables, d.listed = d.root, nil, nil, nil, nil, nil
}

func (d *draft) arrange() {
	clauses := d.clauses
	d.clearLayout()
	untilEnd := d.endless && !d.either(1)
	lastBlock := -1
	for i, c := range clauses {
		if c.reach == drawing {
			lastBlock = i
		}
	}
	if lastBlock >= 0 && d.either(2) {
		lastBlock = -1 // what looked like a block was an illustration
	}
	drawn := false
	remarks := span{} // the sentences that only comment on the layout
	for i, c := range clauses {
		if !drawn && c.index >= remarks.to && (i == 0 || clauses[i-1].sentence != c.sentence) {
			remarks = d.remarksFrom(c)
		}
		switch {
		case len(d.variables) > maxVariables:
			return
		case c.index < remarks.to && c.section == inInput:
		case c.reach == drawing:
			if lastBlock >= 0 && c.idle == d.either(3) {
				d.placeBlock(c, !drawn)
				drawn = true
			}
		case c.reach == someForms:
			d.placeForms(c)
		case !drawn:
			d.placeClause(c)
		case i < lastBlock && (c.reach == eachCase || c.noun != "") && d.vacant == nil:
			d.enter(c)
		}
	}
	d.fill()
	if d.last != nil && len(d.variables) > 0 && len(d.samples) > 0 &&
		d.either(4) { // the prose ends before the samples do
		d.vacant = &vacancy{clause: &clause{sentence: d.sentences[d.variables[len(d.variables)-1].at], holds: true},
			loop: d.current}
		d.fill()
	}
	d.closeMenu()
	d.finish(d.root)
	if untilEnd {
		d.repeatUntilEnd()
	}
	d.current = nil
}

// remarksFrom chooses whether a sentence that seems to add lines only repeats or explains them,
// and whether all that follows does too.
func (d *draft) remarksFrom(c *clause) span {
	if c.reach == drawing || c.section != inInput || len(d.samples) == 0 || c.width() == 0 && c.reach != manyLines {
		return span{}
	}
	return []span{{}, {c.index, c.index + 1}, {c.index, len(d.sentences)}}[d.choose(3, worthNoting+1)]
}

func (d *draft) placeClause(c *clause) {
	if c.reach == oneKind && d.placeKind(c) || c.sentence == d.consumed {
		return
	}
	d.enter(c)
	if c.copies && c.reach != noLines && d.copyLines(c) {
		return
	}
	placed := false
	for _, g := range c.groups {
		const costOfLeavingOut = 3
		if doubt := d.doubtOf(c, g, placed); doubt == 0 && !d.either(costOfLeavingOut) || doubt > 0 && d.either(doubt) {
			d.place(c, g)
			placed = true
		}
	}
	if placed || c.reach != noLines && !c.idle {
		d.previous, d.entered = c, append(d.entered, c)
	}
}

// doubtOf returns the cost of placing a group, which is 0 if it most likely adds values.
func (d *draft) doubtOf(c *clause, g *group, placed bool) int {
	adds := g.run != nil && !d.isDeclared(g.run.args[0], c.sentence) || g.template.tokens != nil ||
		slices.ContainsFunc(g.names, func(name *expr) bool { return !d.isDeclared(name, c.sentence) })
	switch {
	case g.doubt > 0 || placed:
		return g.doubt
	case c.idle:
		return 4
	case len(d.variables) == 0:
		return 0
	case c.reach == noLines && g.mentioned:
		return 2
	case d.vacant != nil && (c.reach != noLines || adds):
		return 0
	case c.reach == noLines && adds && (g.count != nil || g.run != nil):
		return 1
	case c.reach != noLines && adds, c.reach == onwards && (g.count != nil || g.plural() && c.word(c.opening.from) == "followed" &&
		d.countOnLine(d.last) != nil):
		return 0
	}
	return 2
}

// enter follows a clause's opening to the place where its first group most likely goes.
func (d *draft) enter(c *clause) {
	switch c.reach {
	case oneLine:
		d.enterLine(c)
	case manyLines:
		d.expectLines(c)
	case eachCase:
		d.enterCase(c)
	case eachLine:
		if d.vacant == nil && c.holds && len(d.scalars()) > 0 && (d.last == d.current) != d.either(2) {
			d.vacate(c, d.current.addLoop(upTo(d.countOfLines(c.sentence), c.index), c.index), true)
		}
	case onwards:
		continues := d.previous != nil && (d.previous.begins || d.previous.sentence == c.sentence)
		if d.vacant == nil && !continues {
			if d.awaitsCases() && c.width() > 0 && !d.mentions(c.sentence, c.all(), d.caseCounter()) && !d.either(2) {
				d.openCases(c)
			}
			d.vacate(c, d.current, false)
		}
	}
}

func (d *draft) vacate(c *clause, l *loop, whole bool) {
	d.vacant = &vacancy{clause: c, loop: l, whole: whole}
}

// dropVacancy forgets what was announced, since it is described another way.
func (d *draft) dropVacancy() {
	if v := d.vacant; v != nil && v.whole {
		v.loop.parent.body = slices.DeleteFunc(v.loop.parent.body, func(n node) bool { return n.loop == v.loop })
		if d.current == v.loop {
			d.current = v.loop.parent
		}
	}
	d.vacant = nil
}

func (d *draft) enterLine(c *clause) {
	v := d.vacant
	switch {
	case v != nil && v.whole && c.indefinite && v.loop != d.current && !c.begins && !v.loop.to.isConstant():
		return // "each is described by a line"
	case v != nil && (v.reach == onwards || v.reach == eachCase && !v.whole || v.whole && v.loop.to.isConstant()):
		d.dropVacancy()
	case v != nil && v.whole && (v.loop == d.current || v.loop.cases ||
		(c.first || c.indefinite || c.noun != "") != d.either(2)):
		d.enterRecords(v.loop, c.noun)
		d.vacate(c, d.current, false)
		return
	}
	d.fill()
	d.leave(c)
	d.vacate(c, d.current, false)
}

// expectLines starts the loop of "the next m lines", which a later clause may fill.
func (d *draft) expectLines(c *clause) {
	v, count := d.vacant, bound{c.count, c.index}
	switch {
	case !d.adoptCount(c.count, c.sentence):
		if len(d.scalars()) == 0 {
			return
		}
		count.expr = d.guessCount(c.sentence, "lines")
	case v != nil && v.whole && d.sameValue(v.loop.to, count) && (v.sentence != c.sentence || c.each) && !d.either(2):
		return // "n lines follow. Each of the n lines ..."
	case v != nil && v.whole && count.isConstant() && v.sentence == c.sentence && v.loop != d.current:
		return // "two lines for each"
	case v == nil && d.last != nil && d.last != d.current && d.sameValue(d.last.to, count) &&
		!slices.ContainsFunc(c.groups, func(g *group) bool { return d.doubtOf(c, g, false) == 0 }) &&
		c.each != d.either(2):
		return // a remark on the lines just read
	}
	switch {
	case v != nil && !v.whole && (v.reach != oneLine || v.sentence == c.sentence):
		d.dropVacancy()
	case v != nil && v.whole && (v.loop == d.current || v.loop.cases && !d.sameValue(v.loop.to, count)):
		d.enterRecords(v.loop, "")
	case v != nil && v.whole && v.loop.to.isConstant() && len(d.variables) == 0:
		d.dropVacancy()
	default:
		d.fill()
		if c.noun != "case" || !d.countsCases(count) {
			d.leave(c)
		}
	}
	if l := d.current; l.cases && l.extent != nil && len(l.body) == 0 && d.sameValue(l.to, count) {
		d.vacate(c, l, true)
		return
	}
	l := d.current.addLoop(upTo(count.expr, c.index), c.index)
	l.cases = c.noun == "case" && d.current == d.root && len(d.root.body) <= 2 && !count.isConstant()
	if count.applies("-") && count.args[1].text == "1" && d.either(1) { // lines that are numbered from 2
		l.from.expr, l.to.expr = number(2), count.args[0]
	}
	d.vacate(c, l, true)
}

// countOfLines returns the n of "the i-th line (1 <= i <= n)", or else a guess.
func (d *draft) countOfLines(s *sentence) *expr {
	for _, aside := range s.asides {
		r := aside.atoms[0].relation
		if r != nil && len(r.ops) == 2 && isIndexLetter(r.places[1][0]) && r.ops[1] == "<=" {
			return r.places[2][0]
		}
	}
	return d.guessCount(s, "lines")
}

// place adds a group to the layout.
func (d *draft) place(c *clause, g *group) {
	const (
		suggested = iota
		rebroken  // on the line before if a new one was announced, and the reverse
		outside   // on a new line, after the loop of the line before
		repeated  // on each line of a loop that nothing announced
		recorded  // on the first line of each of some records that nothing announced
	)
	canJoin := d.canJoin()
	if d.vacant == nil && (!canJoin || d.breaksBefore(c, g)) {
		d.vacate(c, d.current, false)
		if canJoin && d.previous != nil && d.previous.sentence == c.sentence {
			d.vacant.loop = d.last
		}
	}
	switch choice := d.choose(5, 2); {
	case choice == suggested:
	case choice == rebroken && d.vacant != nil && canJoin:
		d.dropVacancy()
	case choice == rebroken && d.vacant == nil:
		d.vacate(c, d.last, false)
	case choice == outside && d.vacant == nil && d.last != d.current:
		d.vacate(c, d.current, false)
	case choice == repeated && len(d.scalars()) > 0 && (d.vacant == nil || !d.vacant.whole):
		d.vacate(c, d.current.addLoop(upTo(d.guessCount(c.sentence, "lines"), c.index), c.index), true)
	case choice == recorded && len(d.scalars()) > 0 && d.vacant != nil && !d.vacant.whole && d.vacant.loop == d.current:
		d.note("the samples, more than the wording, settled the layout")
		d.openCases(c)
		d.vacate(c, d.current, false)
	default:
		d.futile = true
	}

	if d.vacant == nil {
		d.last.extendLine(d.itemsOf(c, g, d.last))
		return
	}
	v := d.vacant
	perLine := c.perLine && (!v.whole || v.loop == d.current)
	if lines, fixed := v.loop.count().smallInt(); v.whole && fixed && (c.width() == lines && !c.each) != d.either(1) {
		d.dropVacancy() // "two lines contain a and b"
		v, perLine, d.stacked = &vacancy{loop: d.current}, true, c
	}
	items := d.itemsOf(c, g, v.loop)
	d.vacant, d.last = nil, v.loop
	if len(items) > 1 || items[0].variable != nil && items[0].run != nil {
		perLine = (perLine || d.stacked == c) != d.either(2)
	}
	if !perLine || items[0].variable == nil {
		v.loop.addLine(items)
	} else if over := items[0].run; over == nil || d.stacked == c {
		for _, it := range items {
			v.loop.addLine([]item{it})
		}
	} else {
		for _, it := range items {
			it.run = nil
		}
		d.last = v.loop.addLoop(over, c.index)
		d.last.addLine(items)
	}
}

// canJoin reports whether the last line can take more values.
func (d *draft) canJoin() bool {
	if d.last == nil || d.menu != nil && d.menu.loop == d.last {
		return false
	}
	body := d.last.body
	if n := len(body) - 1; d.vacant != nil && d.vacant.whole && n >= 0 && body[n].loop == d.vacant.loop {
		body = body[:n]
	}
	return len(body) > 0 && body[len(body)-1].loop == nil
}

// breaksBefore reports whether a group that no new line was announced for most likely starts one.
func (d *draft) breaksBefore(c *clause, g *group) bool {
	follows := len(d.listed) > 0 && slices.Contains(c.groups, d.listed[len(d.listed)-1].group)
	if follows {
		return d.stacked == c || c.perLine && d.last == d.current
	}
	return (c.reach == noLines || c.reach == wholeInput) && d.last == d.current && (g.count != nil || g.run != nil) &&
		(d.previous == nil || !d.previous.begins)
}

// width counts the values and runs that a clause most likely lists.
func (c *clause) width() (n int) {
	for _, g := range c.groups {
		if count, fixed := g.count.smallInt(); g.doubt == 0 && fixed && !isCharacterNoun(g.noun) {
			n += count
		} else if g.doubt == 0 {
			n += max(1, len(g.names))
		}
	}
	return n
}

// fill gives the vacant lines, which nothing describes, a shape: a few values,
// a run, or a list after its length.
func (d *draft) fill() {
	v := d.vacant
	if v == nil {
		return
	}
	expected := v.holds && v.reach == oneLine
	if v.whole {
		expected = !v.loop.to.isConstant() && !v.loop.cases && v.reach != eachLine
	}
	if expected == d.either(2) {
		d.dropVacancy()
		return
	}
	const mostValues = 4
	scalars := d.scalars()
	g := &group{}
	c := &clause{sentence: v.sentence, reach: v.reach, each: true, groups: []*group{g}}
	switch shape := d.choose(mostValues+len(scalars)+1, 1); {
	case shape < 2 && v.pairs:
		g.count = number(2 - shape)
	case shape < mostValues:
		g.count = number(shape + 1)
	case shape < mostValues+len(scalars):
		g.count = d.nameOf(scalars[shape-mostValues])
		d.note("took %s as the number of values in: %s", g.count.text, v.text)
	default:
		d.place(c, &group{count: number(1)})
		g.count = d.nameOf(d.variables[len(d.variables)-1])
	}
	d.place(c, g)
}

// copyLines handles "the next line describes b in the same format".
func (d *draft) copyLines(c *clause) bool {
	body := d.current.body
	if v := d.vacant; v != nil && v.whole && v.loop != d.current {
		body = body[:len(body)-1]
	}
	lists := slices.ContainsFunc(c.groups, func(g *group) bool {
		return g.doubt == 0 && (g.count != nil || g.run != nil)
	})
	if len(body) == 0 || lists != d.either(2) {
		return false
	}
	lines, _ := c.count.smallInt()
	lines = min(len(body), max(1, lines)+d.choose(min(len(body), 3), 1))
	models := slices.Clone(body[len(body)-lines:])
	if lines == 1 && models[0].loop != nil && d.vacant != nil && d.vacant.whole {
		d.copyNodes(c, models[0].loop.body, d.vacant.loop)
		d.vacant = nil
	} else {
		d.dropVacancy()
		d.copyNodes(c, models, d.current)
	}
	d.entered = append(d.entered, c)
	return true
}

// copyNodes gives the copies their models' names, which then mean the copies.
func (d *draft) copyNodes(c *clause, nodes []node, into *loop) {
	moved := func(e *extent) *extent {
		if e == nil {
			return nil
		}
		return &extent{bound{e.from.expr, c.index}, bound{e.to.expr, c.index}}
	}
	for _, n := range nodes {
		if n.loop != nil {
			d.copyNodes(c, n.loop.body, into.addLoop(moved(n.loop.extent), c.index))
			continue
		}
		items := slices.Clone(n.alternatives[0])
		for i, it := range items {
			if it.variable == nil {
				continue
			}
			v := d.declare(nil, c.index)
			v.base, v.tag, v.index, v.kind, v.typed, v.dial = it.base, it.tag, it.index, it.kind, it.typed, it.dial
			v.run, v.model = moved(it.run), it.variable
			if k := slices.IndexFunc(c.groups, (*group).named); k >= 0 && len(nodes) == 1 && len(items) == 1 &&
				len(c.groups[k].names) > 0 {
				v.call(c.groups[k].names[0])
			}
			items[i].variable = v
		}
		into.addLine(items)
		d.last = into
	}
}

// finish drops empty loops, and decides which give each pass its own variables.
func (d *draft) finish(l *loop) {
	l.body = slices.DeleteFunc(l.body, func(n node) bool {
		if n.loop != nil {
			d.finish(n.loop)
		}
		return n.loop != nil && len(n.loop.body) == 0
	})
	if l == d.root {
		return
	}
	own := d.all(func(v *variable) bool { return v.loop == l })
	l.cases = l.cases || slices.ContainsFunc(l.body, func(n node) bool { return n.loop != nil }) ||
		d.countsCases(l.to) && !slices.ContainsFunc(own, func(v *variable) bool {
			return v.index != "" && v.run == nil
		}) && (d.menu == nil || d.menu.loop != l || len(l.body) > 1)
}
