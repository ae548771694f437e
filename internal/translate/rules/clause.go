package rules

import (
	"slices"
	"strings"
)

// Prose gives the layout in clauses. A clause opens by naming its lines ("each
// of the next m lines"), and goes on to list what they hold. Clauses are found
// once; what each adds to the layout is decided anew in every reading.

type reach uint8

const (
	noLines    reach = iota // the sentence names none
	oneLine                 // "the second line"
	onwards                 // "then", "it is followed by": on this line or the next
	sameLine                // "it contains", or a list item under "contains:"
	manyLines               // "the next m lines"
	eachLine                // "the i-th of them"
	eachCase                // "each test case"
	wholeInput              // "the input"
	oneKind                 // "if t = 1"
	someForms               // "1 l r"
	drawing                 // a format block
)

type clause struct {
	*sentence
	reach         reach
	opening, body span
	count         *expr  // of many lines
	noun          string // what the lines belong to: the "case" of "each test case"
	kind          kind
	groups        []*group
	forms         []form
	rows          []row

	first      bool // "the first line"
	later      bool // "the second line"
	indefinite bool // "a line"
	holds      bool // it says that its lines hold something
	begins     bool // it lists only their start
	each       bool // what it lists is on each of its lines
	perLine    bool // "one per line"
	copies     bool // "in the same format"
	pairs      bool // it speaks of edges or points
	itemIsLine bool // it is an item under "two lines:"
	isClaim    bool // it is an item under "it is guaranteed that:"
	idle       bool // it most likely adds nothing
}

const (
	ordinal = `(?:first|second|third|fourth|fifth|sixth|seventh|eighth|next|last|final|only|single|sole|N th|other)`
	amount  = `(?:N|V|E)`
	anyWord = `[a-z]+`
	holds   = `(?:will |then |also |each )?(?:contain|consist|begin|has|have|gives?|lists?|holds?|` +
		`(?:is|are|be) (?:described|given|represented|presented|characterized|specified|written|defined))`
	ofCase = `(?: (?:of|in|for|describe) (?:the )?(?:description of )?(?:each|every|the|a|this|V th) (?:input )?` +
		`(?P<noun>` + anyWord + `))?`
	ofLines = `(?:(?:next|greater|input|nonempty|such|further|additional|other|consecutive|separate|pairs of) )*`
	eachOf  = `(?:(?:each|every|[VE] th|E) (?:line |one )?(?:of|in|among|from) (?:the )?)?`
	andThen = `(?:then|next|finally|lastly|afterwards?|after (?:this|that|it|which|them))(?: ,)?`
)

// Of two openings that start at the same word, the earlier here wins.
var openings = []struct {
	reach  reach
	phrase namedPhrase
}{
	{manyLines, named(eachOf + `(?:these |those |another )?(?:next |last |first )?(?P<count>` + amount + `) ` +
		ofLines + `(?:lines|rows)` + ofCase)},
	{manyLines, named(eachOf + `(?:next|last) (?P<count>V|E) (?:line|strings)`)},
	{manyLines, named(`each of the next lines (?P<count>V)|followed by (?P<count>V|E) strings? , each`)},
	{manyLines, named(`(?P<count>V|E) (?:` + anyWord + ` )??(?P<thing>` + anyWord + `)(?: of ` + anyWord + `)? ` +
		`(?:follow|are (?:given|described|listed))`)},
	{manyLines, named(`(?:follow|followed by|come|descriptions? of|each of the next|` + andThen + ` there are) ` +
		`(?:all )?(?:the )?(?P<count>V|E) (?P<thing>` + anyWord + `)`)},
	{manyLines, named(ordinal + ` (?:line )?and (?:the )?(?P<both>second|third|fourth) lines?`)},
	{manyLines, named(`lines (?P<range>N (?:\.\.\.|to|through) (?:V|E))`)},
	{oneLine, named(`(?:` + ordinal + `(?: and (?:the )?(?:only|single|last|final))?|a|one|another) ` +
		`(?:input |single |such )?(?:line|row)` + ofCase)},
	{oneLine, named(`(?:first|second|third|fourth|only)(?: (?:string|lines|one|of them|of these lines)` + ofCase +
		`)? (?:contain|consist|is L)`)},
	{oneLine, named(`(?:and|,|;) the (?:second|third|fourth) (?:—|,|is)|line (?:N|E) :`)},
	{eachLine, named(`(?:each|every|[VE] th|E) (?:(?:one )?of (?:them|which|(?:these|those|the next|the|next) ` +
		`lines|these|those)|` + ofLines + `(?:line|row))` + ofCase)},
	{eachLine, named(`(?:each|next lines|these lines|both lines|[VE] th(?: one)?) (?:` + holds + `|with|describe)`)},
	{eachCase, named(`each of the (?:next )?V (?P<noun>cases)`)},
	{eachCase, named(`(?:for|in) (?:each|every) (?:of the (?:next )?V )?(?P<noun>cases?|query|queries|tests?)`)},
	{eachCase, named(`(?:each|every|V th|a|an|one|the) (?:` + anyWord + ` )??(?P<noun>` + anyWord + `)` +
		`(?: description| V)? (?:` + holds + `|is (?:a|either|in|of))`)},
	{sameLine, named(`(?:it|(?:the|this|that|same) line|(?:rest|remainder) of the line) ` + holds)},
	{oneLine, named(`the ` + anyWord + ` line (?:of (?:the )?input )?` + holds)},
	{wholeInput, named(`only (?:number|integer) in the input|input (?:data |file )?(?:` + holds + `|is a|is one)|` +
		`you(?: are|'re| will be) given`)},
	{onwards, named(andThen + `|followed by`)},
}

var (
	onePerLine = newPhrase(`(?:one|each)(?: ` + anyWord + `){0,3} (?:per|by|(?:on|in) (?:a|each|its|one)` +
		`(?: single| separate| new| own)?) line|(?:on|in) (?:separate|distinct) lines|for each line|line by line`)
	onThatLine  = newPhrase(`(?:on|in) (?:one|a single|the same|this|that) line`)
	sameFormat  = newPhrase(`(?:same|similar|analogous|identical) (?:format|way|manner|form)|similarly|analogously`)
	saysHolds   = newPhrase(holds + `|there (?:is|are)|follow|with`)
	saysBegins  = newPhrase(`begin|first (?:integer|number)`)
	saysEach    = newPhrase(`each|every|[VE] th|both`)
	saysPairs   = newPhrase(link + `|pairs?|points?|coordinates|tree`)
	remarks     = newPhrase(`^(?:it is |it )?(?:also )?guaranteed|(?:the )?(?:sum|total)|please|note|for example`)
	endsInput   = newPhrase(`^(?:the )?(?:input|last case|end of (?:the )?input) (?:is |will be )?(?:ends|terminate[sd]|indicated|followed by a line)`)
	aboutOutput = newPhrase(`print|output|printed`)
)

// findClauses reads the input section. Forms of queries may also come from the story.
func findClauses(sentences []*sentence, names map[string]bool) []*clause {
	var clauses []*clause
	lister := lister{bounded: names, seen: map[string]bool{}}
	forms := findForms(sentences, names)
	for _, s := range sentences {
		var before *clause
		if len(clauses) > 0 {
			before = clauses[len(clauses)-1]
		}
		switch {
		case s.block:
			idle := s.index > 0 && aboutOutput.in(sentences[s.index-1]) && before != nil
			clauses = append(clauses, &clause{sentence: s, reach: drawing, rows: blockRows(s.tokens), idle: idle})
		case s.section == inInput:
			found := clausesOf(s, before)
			if forms[s] != nil { // only what comes before the forms can name their lines
				found = slices.DeleteFunc(found, func(c *clause) bool { return c.opening.to > forms[s][0].at })
			}
			for _, c := range found {
				if forms[s] != nil {
					c.body.to = c.body.from
				}
				c.groups = lister.groupsOf(c)
			}
			clauses = append(clauses, found...)
		}
		if forms[s] != nil {
			clauses = append(clauses, &clause{sentence: s, reach: someForms, forms: forms[s]})
		}
	}
	weighGroups(clauses)
	return clauses
}

func clausesOf(s *sentence, before *clause) []*clause {
	if endsInput.in(s) && saysEnd.in(s) && !saysValues.in(s) && s.asides == nil {
		return []*clause{{sentence: s, idle: true}}
	}
	if s.bullet && before != nil &&
		(before.isClaim || promises.in(before.sentence) && strings.HasSuffix(before.text, ":")) {
		return []*clause{{sentence: s, idle: true, isClaim: true}}
	}
	var clauses []*clause
	perLine := onePerLine(s, s.all())
	skipped := perLine
	if m := onThatLine(s, span{1, len(s.atoms)}); m != nil && perLine == nil {
		skipped = m
	}
	for rest := s.all(); remarks(s, rest) == nil || rest.from > 0; {
		c := nextOpening(s, rest)
		if c == nil {
			break
		}
		rest.from = c.opening.to
		if skipped != nil && c.opening.to > skipped[0].from && c.opening.from < skipped[0].to {
			continue
		}
		if n := len(clauses) - 1; n >= 0 {
			clauses[n].body.to = c.opening.from
			if clauses[n].reach == onwards && c.opening.from-clauses[n].body.from < 4 {
				clauses = clauses[:n] // "then there are n lines"
			}
		}
		c.body = rest
		clauses = append(clauses, c)
	}

	if clauses == nil {
		c := &clause{sentence: s, body: s.all(), idle: remarks.in(s)}
		if s.bullet && before != nil &&
			(before.reach == sameLine && before.bullet || strings.HasSuffix(before.text, ":")) {
			c.reach = sameLine
		}
		if s.bullet && before != nil && (before.listsLines() || before.itemIsLine && before.bullet) {
			c.reach, c.itemIsLine = oneLine, true
		}
		clauses = []*clause{c}
	} else if c := clauses[0]; c.opening.from > 2 &&
		!strings.Contains(" of with by ", " "+s.word(c.opening.from-1)+" ") {
		// Values may come first: "n and m are given on the first line".
		head := span{0, c.opening.from}
		if valuesAhead(s, head) != nil && s.word(c.body.from) == ":" {
			c.opening.from = 0 // "there are two integers in the first line: n and m"
		} else if isPassive(s, head) != nil && (c.reach == oneKind || len(clauses) > 1 || saysValues(s, c.body) == nil) {
			c.body = head
		} else {
			clauses = slices.Insert(clauses, 0, &clause{sentence: s, body: head})
		}
	}
	for _, c := range clauses {
		c.describe()
		c.perLine = c.perLine || perLine != nil
	}
	return clauses
}

var (
	isPassive = newPhrase(`(?:given|written|follow|listed|located|specified|provided) (?:on|in)(?: the|` +
		` a)?(?: query| queries)?(?: of the| of)?$`)
	valuesAhead = newPhrase(`^there (?:is|are) (?:N|one|an?) (?:` + anyWord + ` ){1,3}(?:on|in)(?: the)?$`)
	isOrdinal   = newPhrase(ordinal)
	saysValues  = newPhrase(`integers?|numbers?|strings?`)
)

func (c *clause) listsLines() bool {
	return c.reach == manyLines && c.count.isConstant() && strings.HasSuffix(c.text, "lines:")
}

// describe sets what the clause's wording says of its lines.
func (c *clause) describe() {
	s, whole := c.sentence, span{min(c.opening.from, c.body.from), c.body.to}
	word := s.word(c.opening.from)
	c.first = word == "first" && c.reach == oneLine
	c.later = strings.Contains(" second third fourth fifth sixth and , ; ", " "+word+" ") && c.reach == oneLine
	c.indefinite = (word == "a" || word == "one" || word == "single" || word == "only") && c.reach == oneLine
	c.holds = saysHolds(s, span{max(0, c.opening.to-3), min(c.body.from+4, len(s.atoms))}) != nil
	c.begins = saysBegins(s, whole) != nil || s.word(c.opening.from-2) == "begin"
	c.each = saysEach(s, whole) != nil
	c.copies = sameFormat(s, whole) != nil
	c.pairs = saysPairs(s, whole) != nil
}

// nextOpening returns the clause that opens first in rest.
func nextOpening(s *sentence, rest span) *clause {
	next := kindIn(s, rest)
	for _, o := range openings {
		for from := rest; !from.empty(); {
			m := o.phrase(s, from)
			if m == nil || next != nil && m[""].from >= next.opening.from {
				break
			}
			if c := opened(s, o.reach, m); c != nil {
				next = c
				break
			}
			from.from = m[""].from + 1
		}
	}
	return next
}

var isCaseNoun = wordSet(`case cases test tests`)

// opened returns nil for the words that only look like the opening of a clause.
func opened(s *sentence, r reach, m map[string]span) *clause {
	c := &clause{sentence: s, reach: r, opening: m[""]}
	if noun := m["noun"]; !noun.empty() && s.word(noun.from) != "input" && s.word(noun.from) != "file" {
		c.noun = s.word(noun.from)
	}
	before := s.word(c.opening.from - 1)
	_, isValue := nounKind(c.noun)
	switch {
	case !m["both"].empty():
		c.count = number(2)
	case !m["range"].empty():
		first, last := s.atoms[m["range"].from].expr, s.atoms[m["range"].to-1].expr
		if c.count = last; first.text == "2" && last.applies("+") {
			c.count = last.args[slices.IndexFunc(last.args, func(e *expr) bool { return !e.isConstant() })&1]
		}
	case !m["thing"].empty():
		thing := m["thing"].from
		if isValues(s, m["count"].to) || s.word(m["count"].to) == "th" || isFunctionWord(s.word(thing)) ||
			s.word(thing+1) == aRun || s.atoms[m["count"].from].expr.subs != nil && s.word(thing) != "lines" {
			return nil
		}
		if c.count = s.atoms[m["count"].from].expr; isCaseNoun(s.word(thing)) {
			c.noun = "case"
		}
	case r == manyLines && isIndexLetter(s.atoms[m["count"].from].expr):
		c.reach = eachLine // "each of the j lines"
	case r == manyLines:
		c.count = s.atoms[m["count"].from].expr
		measures := s.word(c.opening.to-1) == "rows" &&
			(before == "with" || before == "and" || s.word(c.opening.to) == "and")
		if measures || before == "all" && c.count.isConstant() || before == "number" || endsBound(before) {
			return nil
		}
	case r == eachCase && (c.noun == "" || c.noun == "line" || isValue || isFunctionWord(c.noun) ||
		isOrdinal(s, m["noun"]) != nil):
		return nil
	case r == eachLine && before == "the" && s.word(c.opening.from-2) == "of" && isValues(s, c.opening.from-3):
		return nil // "the j-th integer of the i-th line"
	case r == eachLine && (before == "of" && s.word(c.opening.from-2) != "each" || before == "for"):
		return nil // "the length of each line"
	case r == oneLine && s.word(c.opening.from) == "the" && (c.opening.from > 0 || isOrdinal(s, span{1, 2}) != nil):
		return nil // a misspelt ordinal is taken for one only at the start
	case r == oneLine && before == "of" && s.word(c.opening.from-2) != "consist":
		return nil
	case r == onwards && s.word(c.opening.from) == "next" && c.opening.from > 0:
		return nil
	case r == eachLine && s.word(c.opening.from) == aFormula:
		// "The (n+2)-th line" is one line, and the (i+1)-th is each.
		if !slices.ContainsFunc(s.atoms[c.opening.from].expr.names(), isIndexLetter) {
			c.reach = oneLine
		}
	}
	return c
}
