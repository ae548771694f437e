package rules

import "slices"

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
	{manyLines, newPhrase(`(?:then )?(?:follow|followed by|come) (?:the )?(V|E) ` + anyWord)},
	{linePair, newPhrase(ordinal + ` and (?:the )?(?:second|third|fourth) lines?`)},
	{oneLine, newPhrase(`(?:` + ordinal + `(?: and (?:the )?(?:only|single|last))?|a|one|another|N th) (?:input |output |single )?(?:line|row)` + ofCase)},
	{oneLine, newPhrase(`the (?:first|second|third|fourth|only) (?:(?:string|lines|one|of them|of these lines)` + ofCase + ` )?(?:contain|consist)`)},
	{oneLine, newPhrase(`(?:and|,|;) the (?:second|third|fourth) (?:—|,)|line (?:N|E) :`)},
	{numberedLines, newPhrase(`lines (N \.\.\. (?:V|E)) :`)},
	{eachLine, newPhrase(`(?:[VE] th|E) line` + ofCase)},
	{oneLine, newPhrase(`[VE] th line`)},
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

var isLaterLine = wordSet(`second third fourth fifth sixth next last`)

var isCaseNoun = wordSet(`case cases test tests query queries`)

// opens rules out the words that only look like the opening of a clause.
func (d *draft) opens(s *sentence, r reach, m []span) bool {
	switch r {
	case manyLines:
		_, isValue := nounKind(s.word(m[1].to))
		describes := s.word(m[0].from-1) == "all" && s.atoms[m[1].from].expr.isConstant() || s.word(m[0].from-1) == "with" && s.word(m[0].to-1) == "rows" || s.word(m[0].from-1) == "and" && s.word(m[0].to-1) == "rows" ||
			s.word(m[0].from-1) == "of" && s.word(m[0].from-2) != "consist" && s.word(m[0].from) != "the" && s.word(m[0].from) != "next"
		return !describes && !isValue && !isAdjective(s.word(m[1].to)) && s.word(m[1].to) != "th"
	case eachLine: // not "the (n+2)-th line"
		e := s.atoms[m[0].from].expr
		return e == nil || slices.ContainsFunc(e.names(), func(name *expr) bool { return isIndexLetter(name) || !d.isDeclared(name, s) || d.pending != nil })
	case eachCase:
		noun := s.word(m[1].from)
		_, isValue := nounKind(noun)
		return noun != "line" && noun != "input" && (isCaseNoun(noun) || !isValue && d.pending != nil)
	}
	return true
}
