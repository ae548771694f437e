package rules

import (
	"slices"
	"strings"
)

var (
	onePerLine      = newPhrase(`(?:one|each)(?: ` + anyWord + `){0,2} (?:per|(?:on|in) (?:a|each|its|one)(?: single| separate| new| own)?) line|(?:on|in) separate lines|for each line`)
	isGiven         = newPhrase(`(?:is|are) (?:given|written)`)
	beginsWithLine  = newPhrase(`^(?:begin with (?:a|one)(?: single)? line|(?:consist of|described by) N lines)`)
	sameFormat      = newPhrase(`same (?:format|way|manner)`)
	saysHoldsValues = newPhrase(`integers?|strings?`)
	countsCase      = newPhrase(`number of (?:` + anyWord + ` )?(?:cases|tests|queries)|V cases`)
)

// readProse adds the lines that a sentence describes.
func (d *draft) readProse(s *sentence) {
	if d.readTemplate(s) {
		return
	}
	clauses := d.clauses(s)
	perLine := onePerLine(s, s.all())
	if perLine != nil {
		s.use(perLine[0])
		clauses = slices.DeleteFunc(clauses, func(c clause) bool {
			return c.opening.from >= perLine[0].from && c.opening.from < perLine[0].to
		})
	}
	if m := isGiven(s, s.all()); clauses == nil && m != nil && len(d.variables) == 0 {
		clauses = []clause{{reach: wholeInput, opening: m[0], body: span{m[0].to, len(s.atoms)}}}
	}
	for n, c := range clauses {
		into := d.enter(s, c)
		if into == nil {
			continue
		}
		if into == d.pending && len(quotedForms(s)) > 1 && d.readTemplate(s) {
			return
		}
		groups := d.findGroups(s, c.body)
		if before := (span{0, c.opening.from}); n == 0 && isGiven.in(s) && !slices.ContainsFunc(groups, (*group).named) {
			if passive := d.findGroups(s, before); passive != nil {
				groups = passive
			}
		}
		if c.reach == oneLine && sameFormat.in(s) && d.repeatLine(s, groups) {
			continue
		}
		if c.reach == wholeInput && len(groups) == 1 && !groups[0].named() && groups[0].count == nil && strings.HasSuffix(groups[0].noun, "s") {
			continue // a summary
		}
		if len(groups) == 0 && c.reach == oneLine && (n == len(clauses)-1 || clauses[n+1].reach == oneLine && !c.body.empty()) && d.holdsSomething(s, c) {
			groups = []*group{{}}
		}
		if len(groups) > 0 {
			d.addGroups(s, c, groups, into, perLine != nil || c.reach == linePair)
		}
	}
}

var saysHolds = newPhrase(`^(?:of (?:the )?input )?` + holds)

// holdsSomething reports whether a line has a value that is only described, as
// in "the first line contains the guest's name".
func (d *draft) holdsSomething(s *sentence, c clause) bool {
	if word := s.word(c.opening.from); word == "a" || word == "one" {
		return len(d.variables) == 0 && s.word(c.opening.from-1) == "of" && d.choose(2) == 0
	}
	return saysHolds(s, c.body) != nil && d.choose(2) == 0
}

// enter follows a clause's opening, and returns the loop that its lines belong
// to, or nil if it can add none.
func (d *draft) enter(s *sentence, c clause) *loop {
	noun := ""
	if !c.detail.empty() {
		noun = s.word(c.detail.from)
	}
	switch c.reach {
	case manyLines:
		return d.expectLines(s, c, s.atoms[c.detail.from].expr)
	case numberedLines:
		first, last := s.atoms[c.detail.from].expr, s.atoms[c.detail.to-1].expr
		if n, _ := first.smallInt(); n == 2 && last.kind == binaryExpr && last.text == "+" {
			return d.expectLines(s, c, last.args[slices.IndexFunc(last.args, func(e *expr) bool { return !e.isConstant() })])
		}
		return nil
	case eachLine:
		if d.pending != nil {
			return d.pending
		}
		if isCaseNoun(noun) {
			d.openCases(noun, s)
		}
	case eachCase:
		if beginsWithLine(s, span{c.opening.to - 1, len(s.atoms)}) != nil && d.pending != nil {
			d.openCases(noun, s)
			break
		}
		if d.pending != nil && !isCaseNoun(noun) {
			return d.pending
		}
		if noun == "test" && len(d.variables) == 0 { // one test, which is the file
			break
		}
		if d.pending != nil && !d.countsCases(d.pending) && d.pending.to.kind != numberExpr && d.current.noun == "" && len(d.root.body) > 2 {
			return d.pending // queries, after the data that they ask about
		}
		s.use(c.opening)
		d.openCases(noun, s)
	case oneLine, linePair:
		restarts := s.word(c.opening.from) == "first" && len(d.variables) > 0 && d.current == d.root
		counted := d.current == d.root && len(d.variables) == 1 && d.caseCounter() != nil && !d.mentions(s, c.body, d.variables[0])
		switch {
		case noun != "" && noun != "input" && noun != "file" && (noun != "test" || len(d.variables) > 0):
			d.openCases(noun, s)
		case restarts && d.caseCounter() != nil || counted && d.choose(2) == 0:
			d.openCases("case", s)
		case d.pending != nil && (s.word(c.opening.from) == "a" || s.word(c.opening.from) == "one") && s.word(c.opening.from-1) != "by":
			return d.pending
		}
		s.use(c.opening)
	case wholeInput:
		if d.pending != nil && d.pending.at == s.index {
			return d.pending
		}
	}
	return d.current
}

// expectLines starts the loop of "the next m lines", which a later clause may fill.
func (d *draft) expectLines(s *sentence, c clause, count *expr) *loop {
	s.use(c.opening)
	if d.pending != nil && d.pending.at == s.index && count.isConstant() { // "two lines for each"
		return nil
	}
	if !d.adoptCount(count, s) {
		return nil
	}
	if l := d.current; l.cases && l.extent != nil && !count.isConstant() && d.sameVariables(count, l.to.expr, s.index) {
		if len(l.body) == 0 {
			return l
		}
		return nil
	}
	if d.pending == nil || !d.sameValue(d.pending.to, bound{count, s.index}) {
		d.pending = d.current.addLoop(upTo(count, s.index), s.index)
	}
	return d.pending
}

// dropPending forgets lines that were announced, since they are described another way.
func (d *draft) dropPending() {
	if l := d.pending; l != nil && len(l.body) == 0 {
		l.parent.body = slices.DeleteFunc(l.parent.body, func(n node) bool { return n.loop == l })
	}
	d.pending = nil
}

// addGroups adds what a clause lists to the layout.
func (d *draft) addGroups(s *sentence, c clause, groups []*group, into *loop, perLine bool) {
	named := slices.ContainsFunc(groups, (*group).named)
	describesAgain := c.reach == eachLine || c.reach == eachCase || c.reach == manyLines && into.cases
	switch last := d.filled; {
	case len(into.body) == 0 && into != d.root:
	case describesAgain && last != nil && d.isAnonymous(last) && (groups[0].count != nil || named && last.body[0].alternatives[0][0].run == nil):
		into = last // a better description of the lines just added
		d.undeclare(last.body[0].alternatives[0])
		last.body = nil
	case c.reach == oneLine && isLaterLine(s.word(c.opening.from)) && (d.pending == nil || !d.pending.to.isConstant()):
	case !d.addsNames(groups, s) && (named || describesAgain || c.reach == wholeInput && len(d.variables) > 0):
		return
	case c.reach == eachLine:
		if len(d.scalars()) == 0 || saysHolds(s, c.body) == nil && saysHolds(s, span{c.opening.to - 1, c.body.to}) == nil && !isGiven.in(s) {
			return
		}
		into = into.addLoop(upTo(d.countOfLines(s), s.index), s.index)
	case d.pending != nil && into != d.pending && d.pending.to.isConstant():
		d.dropPending()
	}
	s.use(c.opening)
	repeated := into.indexed() && len(into.body) == 0
	if repeated && d.countsCases(into) && !slices.ContainsFunc(groups, (*group).indexed) {
		into.cases, into.noun, d.current = true, "case", into
	}
	items := d.itemsOf(s, groups, into, repeated || into.cases && c.reach == manyLines)
	items = d.asClock(s, items)
	lines, fixed := 0, false
	if repeated {
		lines, fixed = into.to.smallInt()
	}
	switch {
	case len(items) == 0:
		return
	case fixed && lines == len(items) && !saysEach.in(s) && d.choose(2) == 0:
		into, perLine, repeated = into.parent, true, false // "four lines contain a, b, c and d"
		d.dropPending()
	case !repeated && (len(items) > 1 || items[0].run != nil) && c.reach != oneLine && d.choose(2) == 1:
		perLine = !perLine
	}
	d.filled, d.templates = nil, nil
	if repeated || into.cases && len(into.body) == 0 {
		d.filled = into
	}
	if into == d.pending {
		d.pending = nil
	}
	if !perLine || repeated || c.reach == manyLines {
		into.addLine(items)
		return
	}
	for _, it := range items {
		if it.variable == nil || it.run == nil || c.reach == linePair {
			into.addLine([]item{it})
			continue
		}
		over := it.run
		it.run = nil
		into.addLoop(over, s.index).addLine([]item{it})
	}
}

// countOfLines returns the n of "the i-th line (1 <= i <= n)", or else a guess.
func (d *draft) countOfLines(s *sentence) *expr {
	for _, aside := range s.asides {
		if r := aside.atoms[0].relation; r != nil && len(r.ops) == 2 && isIndexLetter(r.places[1][0]) && r.ops[1] == "<=" {
			return r.places[2][0]
		}
	}
	return d.guessCount(s, "lines")
}

var saysEach = newPhrase(`each|V th`)

func (d *draft) isAnonymous(l *loop) bool {
	return len(l.body) == 1 && l.body[0].loop == nil &&
		!slices.ContainsFunc(l.body[0].alternatives[0], func(it item) bool { return it.variable == nil || it.base != "" })
}

// repeatLine handles "the next line describes b in the same format".
func (d *draft) repeatLine(s *sentence, groups []*group) bool {
	body := d.current.body
	if len(body) == 0 || body[len(body)-1].loop != nil || slices.ContainsFunc(groups, func(g *group) bool { return g.count != nil || g.run != nil }) {
		return false
	}
	items := slices.Clone(body[len(body)-1].alternatives[0])
	for i, it := range items {
		if it.variable != nil {
			v := d.declare(nil, s.index)
			v.run, v.kind, v.typed, v.length = it.run, it.kind, it.typed, it.length
			if k := slices.IndexFunc(s.atoms, func(a *atom) bool { return a.word == aName && !d.isDeclared(a.expr, s) }); k >= 0 {
				v.call(s.atoms[k].expr)
			}
			d.twins = append(d.twins, [2]*variable{it.variable, v})
			items[i].variable = v
		}
	}
	s.use(s.all())
	d.current.addLine(items)
	return true
}
