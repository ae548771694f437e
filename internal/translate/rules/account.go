package rules

import (
	"slices"
	"strings"
)

// Silence must mean that a sentence was understood, so every word has to be
// accounted for. A reader marks the words that it turned into grammar. Of the
// rest, a claim may keep only those that link words or name things. A description
// ("the height of the i-th tower") may keep any, but for those that restrict.

var (
	isNeutral = wordSet(`a an the and is are be will been of in on at to as by for from with that this these those it its
		they them their there which where here also all each every any both given input file data test tests case cases
		guaranteed you your we can may must should always holds hold satisfy condition conditions constraint constraints
		next additional additionally furthermore moreover similarly however then thus so respectively inclusive over across
		among integer integers number numbers value values element elements array arrays sequence sequences list string
		strings word words line lines character characters letter letters digit digits english latin alphabet only
		consist contain has have having made form th pairwise mutually pair pairs graph edge edges vertex vertices
		length lengths long size range absolute sum total separated space spaces single whitespace note please i e
		inputs road roads network undirected directed weighted unweighted bidirectional rooted described above below statement problem written
		one either or but such nonempty coordinates query queries follow within equal order version - — ,
			: ; . ( ) [ ] { } " '`)
	restricts = wordSet(`distinct sorted ascending descending nondecreasing nonincreasing increase decrease permutation
		permutations tree forest connected acyclic simple bipartite convex clockwise counterclockwise anticlockwise
		chronological chronologically lexicographical lexicographically divisible prime even odd palindrome coprime power
		multiple exceed least most exactly never no not none neither once twice always guaranteed valid correct regular
		balanced positive nonnegative nonzero negative greater less strictly randomly random uniformly <= < >= > != <image>`)
	startsDescription = wordSet(`— - ( : where which denote represent describe mean indicate corresponding if whether
		otherwise stands giving`)

	// idle matches the whole of a sentence that says nothing that a grammar should.
	idle = anyPhrase(
		`lld|i64d|specifier|specificator|cin|cout|streams|hacks?|scanf|readers?|fast (?:input|i)|standard input|(?:N|E) bit (?:integer )?types?`,
		`^(?:each|the|every|one) (?:test|input)(?: file| data)? (?:contain|consist of|has) (?:multiple|several|one or greater|V) (?:independent )?(?:cases|tests|sets of input data)$`,
		`^(?:all|each|every) `+anyWord+` (?:is|are) (?:an? )?(?:(?:one|N) way|directed|undirected|bidirectional)(?: `+anyWord+`)?$`,
		`^there (?:are|will be) (?:multiple|several) cases$`,
		`^(?:then )?(?:the )?(?:their )?(?:descriptions? of )?(?:the |each |all )?(?:V )?(?:`+anyWord+` ){0,4}(?:follow|are given|is given|is as follow|are as follow)(?: below| next)?(?: :)?$`,
		`(?:next|these|this) (?:N )?(?:formats?|forms?|constraints|conditions|types|kinds|way|manner)(?: :)?$`,
		`(?:as follow|format below|of the form|one of the next|consist of|points are|promises|guaranteed that|constraints?(?: on the input)?)(?: :)?$`,
		`^(?:see|refer|please refer|look|for (?:a )?(?:better|greater)|read) .*`,
		`(?:cases|tests|queries) are independent|(?:arbitrary|any|no particular) order`,
		`(?:extra|additional|other) (?:constraints|limits) (?:on|for) the sum|(?:is|are) (?:not (?:bounded|limited)|unbounded)`,
	)
	// permits matches what allows more than it forbids.
	permits = newPhrase(`(?:may|might|can|could)(?: also| possibly| even)? (?:not )?(?:be|have|contain|coincide|intersect|` +
		`repeat|overlap|appear|occur|exist|share|connect|touch|go|lie|consist|begin|equal|pass|cross)|` +
		`not (?:necessarily|guaranteed|have to|required|need)|is possible (?:that|for)|(?:is|are|it) allowed|possibly`)
	explains = newPhrase(`denote|denoted|represent|represented|describe|described|indicate|mean|corresponds?|stands|` +
		`shows?|gives?|defines?|determines?|(?:V|L|them|they|these|integers?|numbers?) (?:is|are) the|— the|otherwise|` +
		`for example|that is ,|in other words|numbered|indexed|enumerated|labell?ed|` +
		`th (?:` + anyWord + ` ){0,2}(?:is|of|contain)`)
	// insists matches what restricts values even in the middle of a description.
	insists = anyPhrase(
		`(?:is|are|be) (?:all )?(?:the )?(?:same|constant|smallest|largest|greatest|maximum|minimum)(?: of| in| \)| ,)`,
		`(?:is|are|be) (?:all )?(?:the )?(?:same|constant|smallest|largest|greatest|maximum|minimum)$`,
		`all of which|each of which is|whose (?:sum|product|total)|(?:adds? up|sums?) to|with (?:gcd|sum|total)`,
		`(?:that|which) (?:form|begin with|ends? with)|forming|an equal number|is the value of some`,
		`from (?:the )?(?:smallest|largest|lowest|highest|least|earliest)|order of (?:the |their )?(?:size|weight|value|time)s?`,
		`by (?:size|weight|value)|(?:where|and) the (?:first|last)(?: one| of them)? is N|without (?:repeat|repetition|vowel)s?`,
		`number of distinct (?:`+anyWord+` ){1,2}in the (?:list|array|string|sequence|input)`,
		`planar|cactus|pangram|progression|unimodal|bitonic|fibonacci|divisor of|divides|duplicates?|perfect squares?`,
	)
	separates = newPhrase(`separated|(?:without|no|not) (?:` + anyWord + ` ){0,3}(?:spaces?|separators|leading (?:zeros?|N))|` +
		`(?:greater|other) (?:integers?|lines?)|(?:exactly|only) (?:V|N|E|one) (?:` + anyWord + ` )?(?:integers?|lines?|characters?)`)
	countsThings = newPhrase(`(?:number|amount|count|quantity|length|size|limit) (?:of|on)|maximum|minimum|` +
		`maximal|minimal`)
	promises = newPhrase(`guaranteed|additional constraints?`)
)

// unparsed lists the sentences that hold something which the grammar does not say.
func (d *draft) unparsed() []string {
	var texts []string
	things := d.things()
	for _, s := range d.sentences {
		doubted := slices.ContainsFunc(d.doubts, func(doubt *sentence) bool { return doubt.index == s.index }) ||
			slices.ContainsFunc(d.hidden, func(c hiddenClaim) bool { return c.at == s.index && !c.used })
		read := s.section != inLegend || s.promised
		if text := oneLineOf(s.text); (doubted || read && !d.isUnderstood(s, things)) && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// things returns the nouns that the statement calls the input's parts by: those
// that are counted, or that follow "the" where values are listed.
func (d *draft) things() map[string]bool {
	things := map[string]bool{}
	for _, s := range d.sentences {
		for i, a := range s.atoms {
			if !s.placed && (s.section != inLegend || s.promised) && s.word(i-1) == aName && s.word(i+1) == aName {
				continue // a verb, as in "k divides n"
			}
			before := s.word(i - 1)
			counted := before == aName || before == "th" || s.word(i+1) == aName || s.word(i+1) == aRun
			described := s.placed && (before == "the" || before == "of" || before == "each")
			if isContent(a.word) && !restricts(a.word) && !isDerived(a.word) && (counted || described) {
				things[stem(a.word)] = true
			}
		}
	}
	return things
}

// isDerived holds the nouns for what is computed from the input, of which a claim is no claim about one variable.
var isDerived = wordSet(`answer result product difference distance area diameter depth degree xor prefix suffix row rows
	column columns first last second same other some maximum minimum leaf leaves cycle cycles group path`)

func (d *draft) isUnderstood(s *sentence, things map[string]bool) bool {
	if s.understood || s.block {
		return s.understood
	}
	promised := promises.in(s) && (!permits.in(s) || isPromised(s, permits(s, s.all())[0].from))
	for _, part := range s.withAsides() {
		for _, a := range part.atoms {
			// An equation in an explanation defines; any other relation restricts.
			if r := a.relation; r != nil && !a.used && (r.ops[0] != "=" && !d.describesForm(s, part) ||
				s.section == inConstraints || promised || d.statesEquation(s, part, a) ||
				part != s && len(part.atoms) == 1 && d.isKnownRelation(r, s) && s.word(0) != "if") {
				return false
			}
		}
	}
	if len(idle(s)) > 0 && (!promised || strings.HasSuffix(s.text, ":")) && !slices.ContainsFunc(s.atoms, isUsed) {
		return true
	}
	describes := !promised && (s.placed ||
		s.section == inInput && (explains.in(s) || s.explained || d.explainsValue(s)))
	for _, words := range insists(s) {
		denied := denial(s, span{0, words.from}.after(s, ",")) != nil
		if !slices.ContainsFunc(s.atoms[words.from:words.to], isUsed) && !denied && !d.describesForm(s, s) {
			return false
		}
	}
	if slices.ContainsFunc(s.atoms, func(a *atom) bool { return a.raw == "never" && !a.used }) {
		return false // a promise, even where it explains a query
	}
	if !describes && !permits.in(s) && !d.saysAnything(s) {
		return false
	}
	for _, aside := range s.asides {
		if !d.accountsFor(aside, things, !slices.ContainsFunc(aside.atoms, isUsed)) {
			return false
		}
	}
	return !promised && d.describesForm(s, s) || d.accountsFor(s, things, describes)
}

// statesEquation reports whether an equation is a claim that is joined to another, as in "a is sorted and a_1 = 1".
func (d *draft) statesEquation(s, part *sentence, a *atom) bool {
	return s == part && !s.placed && s.word(slices.Index(s.atoms, a)-1) == "and" && !hypothesis.in(s) && !explains.in(s) &&
		d.isKnownRelation(a.relation, s)
}

// explainsValue tells "if a_i = 0, the cell is empty" from "if k = 1, the array is flat", which is a claim.
func (d *draft) explainsValue(s *sentence) bool {
	aboutAll := func(a *atom) bool { return isContainerNoun(a.word) || a.word == "graph" || a.word == "elements" }
	return s.word(0) == "if" && (d.menu != nil || !slices.ContainsFunc(s.atoms, aboutAll) || !s.comparesScalar())
}

// comparesScalar reports whether the first formula of a sentence has no subscript.
func (s *sentence) comparesScalar() bool {
	i := slices.IndexFunc(s.atoms, func(a *atom) bool { return a.relation != nil || a.word == aName })
	if i < 0 {
		return false
	}
	if r := s.atoms[i].relation; r != nil {
		return r.places[0][0].subs == nil
	}
	return s.atoms[i].expr.subs == nil
}

func isUsed(a *atom) bool { return a.used }

// describesForm reports whether part of a sentence says what a kind of query does.
func (d *draft) describesForm(s, part *sentence) bool {
	return s == part && !promises.in(s) &&
		slices.ContainsFunc(d.tagged, func(t taggedSentence) bool { return t.at == s.index })
}

func (d *draft) isKnownRelation(r *relation, s *sentence) bool {
	return !slices.ContainsFunc(r.names(), func(name *expr) bool { return d.resolve(name, s.index) == nil })
}

var saysType = newPhrase(`integers?|integral|strings?|separated|numbers`)

// saysAnything reports whether a sentence was read at all. One of neutral words alone may still be a claim.
func (d *draft) saysAnything(s *sentence) bool {
	return len(s.atoms) == 0 || saysType.in(s) || slices.ContainsFunc(s.withAsides(), func(part *sentence) bool {
		return slices.ContainsFunc(part.atoms, func(a *atom) bool { return a.used || d.enforces(a.word) })
	})
}

// accountsFor checks the words that no reader used, a stretch between marks at a time.
func (d *draft) accountsFor(s *sentence, things map[string]bool, describes bool) bool {
	excused := make([]bool, len(s.atoms))
	for _, m := range separates.every(s) {
		for i := m[0].from; i < m[0].to; i++ {
			excused[i] = true
		}
	}
	depth, inGloss, counting := 0, false, false
	for _, stretch := range s.stretches() {
		opener := s.word(stretch.from)
		if opener == ")" {
			depth--
		} else if opener == "(" {
			depth++
		} else if opener == ";" || slices.ContainsFunc(s.atoms[stretch.from:stretch.to], declares) {
			inGloss, counting = false, false
		}
		inGloss = inGloss || depth == 0 && opener != ")" && startsDescription(opener) && opener != "if" &&
			s.section != inConstraints
		counting = counting || describes && s.listsOnlyScalars() && countsThings(s, stretch) != nil
		if m := permits(s, stretch); m != nil && !isPromised(s, m[0].from) && forbids(s, stretch) == nil &&
			!slices.ContainsFunc(s.atoms[stretch.from:stretch.to], isLimit) {
			continue
		}
		for i := stretch.from; i < stretch.to; i++ {
			a := s.atoms[i]
			switch {
			case a.used || excused[i] || a.relation != nil || d.enforces(a.word):
			case restricts(a.word) && a.word != "guaranteed" && a.word != "always":
				if !counting && !isIdiom(s, i) {
					return false
				}
			case describes || inGloss || depth > 0:
				if d.qualifiesValues(s, i) && !things[stem(a.word)] && !isNeutral(a.word) {
					return false
				}
			case a.expr != nil && (a.expr.isVariable() || a.expr.kind == parenExpr && allVariables(a.expr.args)):
			case !isNeutral(a.word) && !things[stem(a.word)]:
				return false
			}
		}
	}
	return true
}

var (
	forbids     = newPhrase(`(?:can|may|could) (?:be|have|contain) no`)
	endsPromise = newPhrase(`but|however|although|though|;|\(|not guaranteed|not necessarily`)
)

// isPromised reports whether the word at i is part of a promise, as in "it is guaranteed that it can be sorted".
func isPromised(s *sentence, i int) bool {
	m := promises(s, span{0, i})
	return m != nil && endsPromise(s, span{max(0, m[0].from-1), min(i+2, len(s.atoms))}) == nil
}

func declares(a *atom) bool { return a.declares != nil }

func isLimit(a *atom) bool {
	return !a.used && strings.Contains(" only most least exceed once N ", " "+a.word+" ")
}

// isIdiom tells the restricting words that restrict nothing here, as in "whether it is open or not".
func isIdiom(s *sentence, i int) bool {
	word, before, next := s.word(i), s.word(i-1), s.word(i+1)
	conditional := slices.ContainsFunc(s.atoms[:i], func(a *atom) bool {
		return a.word == "if" || a.word == "whether" || isExplanation(a.word)
	})
	switch word {
	case "not", "no":
		return conditional || before == "or"
	case "connected":
		return next == "by" || next == "with" || next == "to" || s.placed && next != "graph" && before != "is"
	case "power":
		return next != "of" || s.word(i+2) != aNumber
	case "most", "least":
		return before != "at"
	case "multiple":
		return next == "cases" || next == "tests"
	case "exactly":
		return s.atoms[min(i+1, len(s.atoms)-1)].used
	}
	return false
}

// qualifiesValues reports whether the word at i stands between a count and its noun, as in "n lucky integers".
func (d *draft) qualifiesValues(s *sentence, i int) bool {
	return i > 0 && i+1 < len(s.atoms) && declares(s.atoms[i+1]) && s.atoms[i+1].expr == nil && s.atoms[i-1].used &&
		!isAdjective(s.word(i))
}

func (s *sentence) listsOnlyScalars() bool {
	return !slices.ContainsFunc(s.atoms, func(a *atom) bool {
		return slices.ContainsFunc(a.declares, func(v *variable) bool { return v.run != nil || isText(v) })
	})
}

// stretches cuts a sentence before each mark, and before each word that starts a description.
func (s *sentence) stretches() []span {
	var stretches []span
	start := 0
	for i, a := range s.atoms {
		if i > start && (startsDescription(a.word) || a.word == ";" || a.word == ")" || a.word == "but" ||
			a.word == "," && (s.word(i+1) == "and" || s.word(i+1) == "the" || s.word(i+1) == "all")) {
			stretches, start = append(stretches, span{start, i}), i
		}
	}
	return append(stretches, span{start, len(s.atoms)})
}

// enforces reports whether the grammar has the property that a word names, wherever that came from.
func (d *draft) enforces(word string) bool {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(d.constraints, func(c constraint) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool {
				return strings.HasPrefix(c.before, prefix)
			})
		})
	}
	switch word {
	case "tree":
		return d.graph.isTree || has("tree(")
	case "connected":
		return d.graph.isTree || has("tree(", "connected(")
	case "acyclic":
		return d.graph.isTree || has("tree(", "forest(", "dag(")
	case "simple":
		return has("tree(", "simple(", "simple_directed(", "polygon(", "convex(")
	case "permutation", "permutations":
		return has("permutation(")
	case "convex", "clockwise", "counterclockwise", "anticlockwise":
		return has("convex(")
	case "regular", "balanced":
		return has("balanced(")
	}
	return false
}
