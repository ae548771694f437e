package rules

import (
	"slices"
	"strings"
)

// Test cases: finding what counts them, or what ends them.

// caseCounter returns the variable that the statement says counts test cases.
func (d *draft) caseCounter() *variable {
	if len(d.variables) == 0 {
		return nil
	}
	if v := d.variables[0]; v.countsCases && v.loop == d.root && v.dims() == 0 && len(d.lineOf(v)) == 1 {
		return v
	}
	return nil
}

// awaitsCases reports whether the layout so far is only the number of test cases.
func (d *draft) awaitsCases() bool {
	return d.caseCounter() != nil && len(d.variables) == 1 && len(d.root.body) == 1
}

func (d *draft) countsCases(count bound) bool {
	return count.kind == nameExpr && slices.Contains(d.resolve(count.expr, count.at), d.caseCounter())
}

// enterRecords makes the lines that follow part of each pass of l. "The next 2q lines" hold q of them.
func (d *draft) enterRecords(l *loop, noun string) {
	if to := l.to; len(l.body) == 0 && to.applies("*") && to.args[0].isConstant() {
		l.to.expr = to.args[1]
	}
	if l.noun == "" {
		l.noun = noun
	}
	l.cases = l.cases || isCaseNoun(noun) && l.parent == d.root
	d.current, d.vacant = l, nil
}

// enclosing returns the open loop whose passes a noun stands for.
func (d *draft) enclosing(noun string) *loop {
	for l := d.current; l != d.root; l = l.parent {
		if l.noun == noun || l.parent == d.root && (l.cases || isCaseNoun(noun)) &&
			(l == d.current || isCaseNoun(noun)) {
			return l
		}
	}
	return nil
}

// enterCase follows "each test case consists of" and "each query is described by".
func (d *draft) enterCase(c *clause) {
	v := d.vacant
	if v != nil && v.reach == onwards {
		v, d.vacant = nil, nil // "then the descriptions follow"
	}
	switch {
	case v != nil && v.whole && !v.loop.to.isConstant():
		d.enterRecords(v.loop, c.noun)
		d.vacate(c, d.current, true)
		d.vacant.pairs = v.pairs
	case v != nil || len(d.scalars()) == 0:
	case d.current == d.root && d.last == d.root && (isCaseNoun(c.noun) || d.caseCounter() != nil) != d.either(2):
		d.openCases(c)
		d.vacate(c, d.current, true)
	case d.current != d.root && d.last == d.current && !isCaseNoun(c.noun) && d.either(3):
		d.openCases(c)
		d.vacate(c, d.current, true)
	}
}

// leave finds the loop that a clause's new lines belong to: it may end a record, or start the test cases.
func (d *draft) leave(c *clause) {
	if l := d.enclosing(c.noun); c.noun != "" && l != nil {
		d.current = l
		return
	}
	if l := d.current; l != d.root {
		goesOn := l.cases || c.later || len(l.body) == 0 || len(l.body) == 1 && d.previous != nil &&
			(d.previous.begins || d.previous.first || d.previous.reach == eachCase && d.previous.sentence == c.sentence)
		if goesOn == d.either(2) {
			d.current = l.parent
		}
	}
	if len(d.scalars()) == 0 {
		return
	}
	counter := d.caseCounter()
	awaited := d.awaitsCases() && !d.mentions(c.sentence, c.all(), counter)
	starts := awaited || c.first && (c.noun != "" || d.current == d.root && d.last == d.root) ||
		isCaseNoun(c.noun) && len(d.variables) == 1
	if (d.last == d.current || starts) && starts != d.either(3) {
		d.openCases(c)
	}
}

// openCases starts a loop of cases, queries or the like, whose count the statement did not name.
func (d *draft) openCases(c *clause) {
	counter := d.caseCounter()
	if scalars := d.scalars(); counter == nil || d.current != d.root {
		counter = scalars[d.choose(len(scalars), 1)]
	}
	l := d.current.addLoop(upTo(d.nameOf(counter), c.index), c.index)
	l.cases = counter == d.variables[0] && len(d.variables) == 1
	d.enterRecords(l, c.noun)
}

var (
	saysManyCases = newPhrase(`(?:multiple|several|one or greater|sequence of|a number of|series of|some|many) cases|each case`)
	saysEnd       = newPhrase(`(?:end|ends|terminates?|terminated|last case is followed) .*(?:N|zeros|Q|R)`)
	saysEndOfFile = newPhrase(`eof|end of (?:the )?(?:file|input)`)
)

func (src *source) inputSays(p phrase) int {
	return slices.IndexFunc(src.sentences, func(s *sentence) bool { return s.section == inInput && p.in(s) })
}

// repeatUntilEnd handles cases that are not counted, but end at a line of zeros
// or with the file.
func (d *draft) repeatUntilEnd() {
	isCases := func(n node) bool { return n.loop != nil && n.loop.cases }
	if len(d.root.body) == 0 || d.root.body[0].loop != nil || slices.ContainsFunc(d.root.body, isCases) ||
		d.caseCounter() != nil {
		return
	}
	cases := d.root
	d.root = &loop{body: []node{{loop: cases}}}
	cases.cases, cases.parent = true, d.root
	if d.endsAt >= 0 && saysEnd.in(d.sentences[d.endsAt]) {
		cases.closing = strings.TrimSpace(strings.Repeat("0 ", len(cases.body[0].alternatives[0])))
		if len(d.samples) > 0 {
			lines := strings.Split(strings.TrimSpace(d.samples[0]), "\n")
			cases.closing = strings.Join(strings.Fields(lines[len(lines)-1]), " ")
		}
	}
}

var blankBefore = newPhrase(`(?:empty|blank) line (?:is \S+ )?(?:before|in front of) each|` +
	`each case (?:is preceded by|begin with) an? (?:empty|blank) line|` +
	`before each case .*(?:empty|blank) line|first line of (?:each|the) case is (?:empty|blank)`)

// addBlankLines reads "there is an empty line before each test case".
func (d *draft) addBlankLines() {
	at := d.inputSays(blankBefore)
	for _, n := range d.root.body {
		if at >= 0 && n.loop != nil && n.loop.cases {
			n.loop.body = slices.Insert(n.loop.body, 0, node{alternatives: [][]item{{{}}}})
			d.sentences[at].understood = true
		}
	}
}
