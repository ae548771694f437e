package rules

import "slices"

// "Some a_i is odd" does not say what "a_i is odd" says. The readers of facts
// take a claim to hold for every element, so they are shown a sentence with its
// narrowed claims blanked out, and what they missed is reported.

const (
	bounding  = `(?:at least|at most|exactly|only|just|up to|(?:greater|less) than)`
	howMany   = `(?:one|N|V|E|half)`
	members   = `(?:elements?|numbers?|integers?|values?|entry|entries|items?|strings?|words?|characters?|letters?|points?|rows?|columns?|index|indices|positions?|pairs?)`
	neighbour = `(?:adjacent|consecutive|neighbou?ring|successive)`
	verb      = `(?:is|are|has|have|satisfy|equal|will|must|not)`
	preamble  = `^(?:(?:it is |you (?:may|can) )(?:also )?guaranteed (?:, )?that |also (?:, )?)?`
	aShare    = `(?:one|N|half|most|many|several|few|none) of (?:the |them |these )?(?:` + members + ` )?(?:[VL] )?(?:is|are|has|have|satisfy)`
	property  = `(?:even|odd|prime|positive|distinct|sorted|permutation|divisible)`
	derived   = `(?:squares?|cubes?|(?:last |first )?digits?|remainders?|divisors)`
	claimEnd  = `(?:R|N|even|odd|prime|positive|nonnegative|distinct|sorted|order|holds?)`
)

var (
	// narrows matches what limits a claim to some of the elements, or changes what is compared.
	narrows = anyPhrase(
		bounding+` `+howMany+` (?:of|among)`,
		bounding+` `+howMany+` (?:(?:`+anyWord+` )?`+members+`|V|L)(?: V| L| (?:of|in) (?:the )?[a-zV]+)? (?:`+verb+`|R|such|with)`,
		`^`+aShare, `(?:that|and|,) `+aShare,
		`some (?:of|V|L|R|(?:`+anyWord+` )?(?:`+members+`|tests?|cases?))|not (?:all|every)|N % of|almost|mostly|usually|sometimes`,
		`there (?:is|are|exists?) (?:`+bounding+` `+howMany+`|an?) (?:even|odd|prime|positive|distinct) `+members,
		`there (?:is|are|exists?) .*(?:for which|such that|where) V (?:is|are)|number of (?:[^ ]+ ){1,2}(?:with|such that|for which) R`,
		`(?:no|that most|many|several|few) (?:V|`+members+`)(?: V)? (?:is|are|will be)`, `^most`,
		`(?:odd|even|nonzero|negative|other|largest|greatest|smallest|maximum|minimum|middle) (?:V|`+members+`)(?: V)? (?:is|are) (?:all |pairwise )?`+property,
		`(?:sum|product|xor|difference|average|half|part|prefix|suffix|(?:odd|even) number) (?:of|between) (?:[^ ]+ ){1,4}(?:is|are|form) (?:a )?`+property,
		`(?:V|`+members+`) (?:(?:that|which) (?:is|are) [^ ]+|(?:that are |which are )?(?:greater|less) than [NV]) (?:is|are)`,
		`(?:order (?:of|by)|sorted by) (?:the |their )?(?:absolute|`+derived+`)|sum of (?:the |their )?`+derived+` of`,
		`absolute values? (?:[^ ]+ ){0,4}(?:is|are|form) (?:all |pairwise |a )?(?:distinct|sorted|permutation)`,
		`(?:distinct|sorted) (?:in|by) absolute|(?:greater|less) than [VN] by (?:`+bounding+` |no greater than )?`+howMany,
		`(?:ascending|descending)(?: order)? or (?:in )?(?:ascending|descending)`,
		`except|excluding|unless|apart from|other than|but one|but the (?:first|last)|modulo|same (?:parity|sum|remainder|sign)`,
		neighbour+` (?:`+members+`|V|L|ones)|(?:no|any|every) N `+neighbour+`|(?:its|their) neighbou?rs?|(?:from|to|than) the (?:previous|next|preceding)`,
		`(?:first|last) (?:`+howMany+` )?(?:elements?|entry|entries|of the V) `+verb,
		`(?:even|odd) (?:positions?|index|indices|indexed|places)|every (?:other|second) `+members,
		claimEnd+` (?:, )?(?:only )?(?:for|in|at) (?:`+bounding+` `+howMany+`|some|most|half|(?:all |each |every )?(?:even|odd|prime)|the (?:first|last) (?:`+howMany+`|`+members+`|case))`,
		claimEnd+` (?:only )?for (?:one|N)`,
		`^(?:for|in) (?:`+bounding+` `+howMany+`|some|most|half|(?:all |each |every )?(?:even|odd|prime))`,
	)
	// supposes matches a condition. Only readRelations can express one.
	supposes = anyPhrase(`^(?:if|when|whenever|otherwise)`, `(?:that|and|,|;) (?:if|when|whenever)`,
		claimEnd+` (?:only )?(?:if|when|whenever|provided)`,
		`(?:is|are) (?:even|odd|prime|distinct|sorted) (?:, )?or`, `or (?:V|L) (?:is|are) (?:even|odd|prime|distinct|sorted)`)

	startsClause = wordSet(`, ; — ( and but that which where`)
	isClaimWord  = wordSet(`distinct sorted ascending descending permutation divisible prime even odd exceed least most positive`)
)

// A hiddenClaim is a word that makes its sentence not understood, unless a
// reader that knows the qualifier uses it.
type hiddenClaim struct {
	*atom
	at int
}

// blank stands for a word that readers must not see.
const blank = "?"

var endsInDenial = newPhrase(`(?:not(?: be| form)?(?: an?)?|non -|non)$`)

// denies reports whether "not" stands right before some words, as in "is not a tree".
func (s *sentence) denies(words span) bool { return endsInDenial(s, span{0, words.from}) != nil }

// anyPhrase returns the occurrences of several phrases.
func anyPhrase(exprs ...string) func(*sentence) []span {
	phrases := make([]phrase, len(exprs))
	for i, expr := range exprs {
		phrases[i] = newPhrase(expr)
	}
	return func(s *sentence) []span {
		var found []span
		for _, p := range phrases {
			for _, m := range p.every(s) {
				found = append(found, m[0])
			}
		}
		return found
	}
}

// narrowings adds to narrows what only the layout can tell: a claim about one
// element, as in "a_1 is even", or about some indices, as in "for i > 3" and "a_2, ..., a_k".
func (d *draft) narrowings(s *sentence) []span {
	found := narrows(s)
	for i, a := range s.atoms {
		isSubject := a.word == aName && a.declares == nil && s.word(i+1) == "is" && (i == 0 || s.word(i-1) == "that")
		if isSubject && d.isOneElement(a.expr, s) || d.isPartOfArray(runIn(a), s) ||
			a.relation != nil && d.isQuantifier(a.relation, s) && skipsIndices(a.relation) && introducesIndex(s, span{0, i}) != nil {
			found = append(found, span{i, i + 1})
		}
	}
	return found
}

var introducesIndex = newPhrase(`for(?: all| each| every| any)?(?: V (?:with|such that))?$`)

func (d *draft) isOneElement(name *expr, s *sentence) bool {
	return len(name.subs) == 1 && slices.ContainsFunc(d.lookup(name, s.index), func(v *variable) bool { return isArray(v) && v.tag == "" && v.index != name.subs[0] }) &&
		(isInteger(name.subs[0]) || slices.ContainsFunc(d.scalars(), func(n *variable) bool { return n.base == name.subs[0] }))
}

// isPartOfArray reports whether a run leaves out elements. In the sentence that lists the array, that is a slip.
func (d *draft) isPartOfArray(run *expr, s *sentence) bool {
	if run == nil || len(run.args[0].subs) != 1 || len(run.args[1].subs) != 1 {
		return false
	}
	found := d.lookup(run.args[1], s.index)
	stated := extentOf(run.args[0].subs[0], run.args[1].subs[0], s.index)
	if len(found) != 1 || found[0].dims() != 1 || isText(found[0]) || found[0].at == s.index || stated == nil {
		return false
	}
	whole := found[0].extent()
	from, _ := stated.from.smallInt()
	first, _ := whole.from.smallInt()
	switch to := stated.to; {
	case run.text == strided:
		return true
	case d.sameValue(*stated.size(), *whole.size()):
		return false
	case d.sameValue(to, whole.to):
		return from > first
	case to.applies("-"):
		return d.sameValue(bound{to.args[0], to.at}, whole.to)
	default:
		return to.kind == nameExpr && whole.to.kind == nameExpr && d.lookup(to.expr, to.at) != nil
	}
}

// skipsIndices reports whether the range of an index leaves out more than the
// first element, which a comparison with the previous one must.
func skipsIndices(r *relation) bool {
	first, _ := r.places[0][0].smallInt()
	limit, _ := r.places[1][0].smallInt()
	return first > 2 || limit > 2 || limit == 2 && r.ops[0] != ">="
}

// hide replaces each sentence by a copy without the claims that qualifiers
// govern. The copy shares its other atoms, and so their marks.
func (d *draft) hide(qualifiers func(*sentence) []span) {
	for i, s := range d.claims {
		if s.section == inLegend && !s.promised || s.block {
			continue
		}
		shown := d.without(s, qualifiers(s))
		shown.asides = slices.Clone(s.asides)
		for k, aside := range s.asides {
			shown.asides[k] = d.without(aside, qualifiers(aside))
		}
		d.claims[i] = shown
	}
}

func (d *draft) without(s *sentence, qualifiers []span) *sentence {
	shown := *s
	if qualifiers == nil {
		return &shown
	}
	shown.atoms, shown.offsets = slices.Clone(s.atoms), nil
	for _, qualifier := range qualifiers {
		scope := s.scopeOf(qualifier)
		for i := scope.from; i < scope.to; i++ {
			if a := s.atoms[i]; a.declares == nil {
				shown.atoms[i] = &atom{word: blank}
				if !a.used && isClaimWord(a.word) {
					d.hidden = append(d.hidden, hiddenClaim{a, s.index})
				}
			}
		}
	}
	shown.spell()
	return &shown
}

// scopeOf returns what a qualifier may govern: the whole of a sentence that only
// makes claims, and its own clause in an aside or after a list of values.
func (s *sentence) scopeOf(qualifier span) span {
	declares := func(a *atom) bool { return a.declares != nil }
	if s.parent == nil && !slices.ContainsFunc(s.atoms, declares) {
		return s.all()
	}
	scope := qualifier
	// In "are distinct, except one", the exception is to the clause before.
	for scope.from > 0 && (!startsClause(s.word(scope.from)) || isException(s.word(scope.from+1))) && !declares(s.atoms[scope.from-1]) {
		scope.from--
	}
	for scope.to < len(s.atoms) && s.word(scope.to) != ";" && !declares(s.atoms[scope.to]) && (s.parent == nil || s.word(scope.to) != ",") {
		scope.to++
	}
	return scope
}

var isException = wordSet(`except excluding unless apart`)

var neighboursDiffer = newPhrase(preamble + `(no |any |every |all |each |the )?(N |pair of )?` + neighbour + ` (` + members + `|V)` +
	`(?: (?:of|in) (?:the |this )?(?:array|sequence|string|list)?(?: ?[VL])?)? (?:are|is) (not )?(distinct|equal|the same|identical)$`)

// readNeighbours reads "no two adjacent elements are equal".
func (d *draft) readNeighbours(s *sentence) {
	m := neighboursDiffer(s, s.all())
	if m == nil {
		return
	}
	none := !m[1].empty() && s.word(m[1].from) == "no"
	differ := (s.word(m[5].from) == "distinct") == m[4].empty()
	if none == differ || !m[2].empty() && s.word(m[2].from) == aNumber && s.atoms[m[2].from].expr.text != "2" {
		return
	}
	v := d.arrayIn(s, m[3].from)
	switch noun := s.word(m[3].from); {
	case isCharacterNoun(noun):
		texts := keep(d.textSubjects(s, len(s.atoms)), isText)
		if len(texts) != 1 || isArray(texts[0]) {
			return
		}
		v = texts[0]
	case v == nil || noun != aName && !isGenericNoun(noun):
		return
	}
	d.require(s, v.name+"_i != "+v.name+"_{i+1}")
	s.use(s.all())
}
