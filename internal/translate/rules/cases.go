package rules

import (
	"slices"
	"strings"
)

// Test cases: finding what counts them, or what ends them.

// caseCounter returns the variable that the statement says counts test cases.
func (d *draft) caseCounter() *variable {
	for _, v := range d.variables {
		if v.loop == d.root && v.dims() == 0 && len(d.lineOf(v)) == 1 && v.kind == integer &&
			slices.ContainsFunc(d.sentences[v.at:min(v.at+2, len(d.sentences))], func(s *sentence) bool {
				return countsCase.in(s) && (s.index == v.at || d.mentions(s, s.all(), v) && !saysHoldsValues.in(s))
			}) {
			return v
		}
	}
	return nil
}

func (d *draft) countsCases(l *loop) bool {
	names := l.to.names()
	return len(names) == 1 && slices.Contains(d.lookup(names[0], l.at), d.caseCounter())
}

// openCases makes the lines that follow part of each case, query or the like.
func (d *draft) openCases(noun string, s *sentence) {
	if noun == "test" || noun == "cases" || noun == "tests" {
		noun = "case"
	}
	for l := d.current; l != nil; l = l.parent {
		// The first noun may change: "t test cases ... the first line of the query".
		if l.cases && (l.noun == noun || l.parent == d.root && (d.pending == nil || d.pending.to.isConstant())) {
			d.current = l
			return
		}
	}
	var count *expr
	switch counter := d.caseCounter(); {
	case counter != nil && d.current == d.root:
		count = d.nameOf(counter)
	case d.pending != nil && len(d.pending.to.names()) == 1:
		count = d.pending.to.names()[0]
	default:
		scalars := d.scalars()
		if len(scalars) == 0 || !isCaseNoun(noun) && len(d.variables) > 1 {
			return
		}
		count = d.nameOf(scalars[d.choose(len(scalars))])
	}
	d.dropPending()
	d.current = d.current.addLoop(upTo(count, s.index), s.index)
	d.current.cases, d.current.noun = true, noun
}

var (
	saysManyCases = newPhrase(`(?:multiple|several|one or greater|sequence of|number of|series of|some|many) cases|each case`)
	saysEnd       = newPhrase(`(?:end|ends|terminates?|terminated|last case is followed) .*(?:N|zeros|Q|R)`)
	saysEndOfFile = newPhrase(`eof|end of (?:the )?file`)
)

// repeatUntilEnd handles cases that are not counted, but end at a line of zeros
// or with the file.
func (d *draft) repeatUntilEnd() {
	isCases := func(n node) bool { return n.loop != nil && n.loop.cases }
	inputSays := func(p phrase) int {
		return slices.IndexFunc(d.sentences, func(s *sentence) bool { return s.section == inInput && p.in(s) })
	}
	many := inputSays(saysManyCases)
	if many < 0 || len(d.root.body) == 0 || d.root.body[0].loop != nil || slices.ContainsFunc(d.root.body, isCases) || d.caseCounter() != nil || d.choose(2) == 1 {
		return
	}
	cases := d.root
	d.root = &loop{body: []node{{loop: cases}}}
	cases.cases, cases.parent = true, d.root
	d.sentences[many].understood = true
	if end := inputSays(saysEndOfFile); end >= 0 {
		d.sentences[end].understood = true
	} else if end := inputSays(saysEnd); end >= 0 {
		d.sentences[end].understood = true
		cases.closing = strings.TrimSpace(strings.Repeat("0 ", len(cases.body[0].alternatives[0])))
		if len(d.samples) > 0 {
			lines := strings.Split(strings.TrimSpace(d.samples[0]), "\n")
			cases.closing = strings.Join(strings.Fields(lines[len(lines)-1]), " ")
		}
	}
}

var blankBefore = newPhrase(`(?:empty|blank) line before each|each case is preceded by an? (?:empty|blank) line|before each case .*(?:empty|blank) line`)

// addBlankLines reads "there is an empty line before each test case".
func (d *draft) addBlankLines() {
	at := slices.IndexFunc(d.sentences, func(s *sentence) bool { return s.section == inInput && blankBefore.in(s) })
	for _, n := range d.root.body {
		if at >= 0 && n.loop != nil && n.loop.cases {
			n.loop.body = slices.Insert(n.loop.body, 0, node{alternatives: [][]item{{{}}}})
			d.sentences[at].understood = true
		}
	}
}
