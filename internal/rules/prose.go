package rules

import (
	"slices"
	"strings"
)

// Prose gives the layout in clauses. A clause opens by naming its lines ("each
// of the next m lines"), and goes on to list what they hold.

type reach uint8

const (
	oneLine       reach = iota // "the second line"
	linePair                   // "the second and third lines"
	manyLines                  // "the next m lines"
	numberedLines              // "lines 2..n+1:"
	eachLine                   // "the i-th of them"
	eachCase                   // "each test case"
	wholeInput                 // "the input"
)

const (
	ordinal = `(?:first|second|third|fourth|fifth|sixth|seventh|eighth|next|last|final|only|single|sole)`
	amount  = `(?:N|V|E)`
	anyWord = `[a-z]+`
	holds   = `(?:will |then |also )?(?:contain|consist|begin|has|have|is (?:described|given|represented|presented|characterized|specified|written|defined))`
	ofCase  = `(?: (?:of|in|for|describe) (?:the )?(?:description of )?(?:each|every|the|a|V th) (` + anyWord + `))?`
)

// Of two openings that start at the same word, the earlier here wins.
var openings = []struct {
	reach  reach
	phrase phrase
}{
	{manyLines, newPhrase(`(?:(?:each|every|V th) (?:line |one )?of )?(?:the |these )?(?:next |last |first )?(` + amount + `) (?:next |greater |input |nonempty )?(?:lines|rows)`)},
	{manyLines, newPhrase(`(?:(?:each|every|V th) of )?(?:the )?next (V|E) line`)},
	{manyLines, newPhrase(`(V|E) (?:` + anyWord + ` ){1,2}follow`)},
	{manyLines, newPhrase(`(?:then )?(?:follow|followed by|come) (V|E) ` + anyWord)},
	{linePair, newPhrase(ordinal + ` and (?:the )?(?:second|third|fourth) lines?`)},
	{oneLine, newPhrase(`(?:` + ordinal + `(?: and (?:the )?(?:only|single|last))?|a|one|another|N th) (?:input |output |single )?(?:line|row)` + ofCase)},
	{oneLine, newPhrase(`the (?:first|second|third|fourth|only) (?:(?:string|lines|one|of them|of these lines)` + ofCase + ` )?(?:contain|consist)`)},
	{oneLine, newPhrase(`(?:and|,) the (?:second|third|fourth) —|line (?:N|E) :`)},
	{numberedLines, newPhrase(`lines (N \.\.\. (?:V|E)) :`)},
	{eachLine, newPhrase(`(?:each|every|[VE] th) (?:(?:one )?of (?:them|which|(?:these|those|the next|the|next) lines|these|those)|(?:next |such |input )?(?:line|row))` + ofCase)},
	{eachLine, newPhrase(`(?:each|next lines|this line) (?:will )?(?:contain|consist|with|has|describe)`)},
	{eachCase, newPhrase(`each of the (?:next )?V (cases)`)},
	{eachCase, newPhrase(`(?:for|in) (?:each|every) (?:of the (?:next )?V )?(cases?|query|queries|tests?)`)},
	{eachCase, newPhrase(`(?:each|every|V th|a|one|the) (?:` + anyWord + ` )??(` + anyWord + `)(?: description| V)? (?:` + holds + `|is a)`)},
	{oneLine, newPhrase(`^(?:the )?(?:line|it) contain`)},
	{wholeInput, newPhrase(`only (?:number|integer) in the input|input (?:data |file )?(?:will )?(?:contain|consist|begin|has|is a|is one)|you are given|(?:this is|it is) followed by|then follow`)},
}

type clause struct {
	reach   reach
	opening span
	detail  span // the count of lines, or the noun for a case
	body    span
}

func (d *draft) clauses(s *sentence) []clause {
	var clauses []clause
	for rest := s.all(); ; {
		var next *clause
		for _, o := range openings {
			m := o.phrase(s, rest)
			for m != nil && !d.opens(s, o.reach, m) {
				m = o.phrase(s, span{m[0].from + 1, rest.to})
			}
			if m != nil && (next == nil || m[0].from < next.opening.from) {
				next = &clause{reach: o.reach, opening: m[0], detail: m[min(1, len(m)-1)]}
				if len(m) == 1 {
					next.detail = span{}
				}
			}
		}
		if next == nil {
			return clauses
		}
		if n := len(clauses); n > 0 {
			clauses[n-1].body.to = next.opening.from
		}
		rest.from = next.opening.to
		next.body = rest
		clauses = append(clauses, *next)
	}
}

var isCaseNoun = wordSet(`case cases test tests query queries`)

// opens rules out the words that only look like the opening of a clause.
func (d *draft) opens(s *sentence, r reach, m []span) bool {
	switch r {
	case manyLines:
		_, isValue := nounKind(s.word(m[1].to))
		describes := s.word(m[0].from-1) == "all" && s.atoms[m[1].from].expr.isConstant() || s.word(m[0].from-1) == "with" && s.word(m[0].to-1) == "rows" || s.word(m[0].from-1) == "and" && s.word(m[0].to-1) == "rows" ||
			s.word(m[0].from-1) == "of" && s.word(m[0].from-2) != "consist" && s.word(m[0].from) != "the" && s.word(m[0].from) != "next"
		return !describes && !isValue && !isAdjective(s.word(m[1].to)) && s.word(m[1].to) != "th"
	case eachCase:
		noun := s.word(m[1].from)
		_, isValue := nounKind(noun)
		return noun != "line" && noun != "input" && (isCaseNoun(noun) || !isValue && d.pending != nil)
	}
	return true
}

var (
	onePerLine = newPhrase(`(?:one|each)(?: ` + anyWord + `){0,2} (?:per|(?:on|in) (?:a|each|its|one)(?: single| separate| new| own)?) line|(?:on|in) separate lines|for each line`)
	isGiven    = newPhrase(`(?:is|are) (?:given|written)`)
	sameFormat = newPhrase(`same (?:format|way|manner)`)
	countsCase = newPhrase(`number of (?:` + anyWord + ` )?(?:cases|tests|queries)|V cases`)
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

// caseCounter returns the variable that the statement says counts test cases.
func (d *draft) caseCounter() *variable {
	for _, v := range d.variables {
		if v.loop == d.root && v.dims() == 0 && len(d.lineOf(v)) == 1 &&
			slices.ContainsFunc(d.sentences[v.at:min(v.at+2, len(d.sentences))], countsCase.in) {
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
	case describesAgain && last != nil && d.isAnonymous(last) && (named || groups[0].count != nil):
		into = last // a better description of the lines just added
		d.undeclare(last.body[0].alternatives[0])
		last.body = nil
	case !d.addsNames(groups, s) && (named || describesAgain || c.reach == wholeInput && len(d.variables) > 0):
		return
	case c.reach == eachLine:
		scalars := d.scalars()
		if len(scalars) == 0 || s.word(c.opening.from-1) == "in" && !isGiven.in(s) {
			return
		}
		into = into.addLoop(upTo(d.guessCount(s, "lines"), s.index), s.index)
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
		if it.variable == nil || it.run == nil {
			into.addLine([]item{it})
			continue
		}
		over := it.run
		it.run = nil
		into.addLoop(over, s.index).addLine([]item{it})
	}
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
			d.twins = append(d.twins, [2]*variable{it.variable, v})
			items[i].variable = v
		}
	}
	s.use(s.all())
	d.current.addLine(items)
	return true
}

var bareTemplate = pattern(`^(?:\d|[+?!-]|[A-Z]+)(?: [a-zA-Z](?:\w{0,2}|_\w))+(?: ?[—:(]|$)`)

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
	var forms []string
	for i, a := range s.atoms {
		if a.word == aQuote && (s.bullet && i == 0 || bareTemplate().MatchString(a.raw)) && !slices.Contains(forms, a.raw) {
			forms = append(forms, a.raw)
		}
	}
	if m := bareTemplate().FindString(s.text); m != "" && s.bullet && forms == nil {
		forms = []string{strings.TrimRight(m, " —:(")}
	}
	if len(forms) == 0 || s.bullet && !strings.Contains(forms[0], " ") && len(into.body) == 0 && !isInteger(forms[0]) {
		return false
	}
	for _, form := range forms {
		d.addForm(d.templateItems(form, s), into)
	}
	s.useWords(s.all())
	return true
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
