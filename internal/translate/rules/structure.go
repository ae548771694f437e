package rules

import (
	"slices"
	"strings"
)

// Guarantees that need to know what the layout is: a graph, a polygon, a list of intervals.

// readStructure reads them from every sentence that asserts something, the story's too.
func (d *draft) readStructure() {
	var asserted []*sentence
	for _, s := range d.sentences {
		isStory := s.section == inLegend && !s.promised
		if !s.block && (!isStory || !s.bullet && !supposing(s, s.all()) && !saysDefinition.in(s)) &&
			!qualified.in(s) {
			asserted = append(asserted, s)
		}
	}
	for _, s := range asserted {
		d.tentative = s.section == inLegend && !s.promised
		d.readDegree(s)
		d.readLack(s)
		d.readDisjoint(s)
		if !d.tentative {
			d.readRepeats(s)
		}
	}
	d.tentative = false
	d.readPolygon(asserted)
	d.readState()
}

var qualified = newPhrase(`if|when|whether|unless|except|after|before|may|might|necessarily|not guaranteed|some|` +
	`but|or (?:not|the|it)`)

var (
	opensClause = newPhrase(`(?:guaranteed|known|note|also|additionally|moreover|furthermore|and|;|:|\()(?: ,)?(?: that)?$`)
	givesInput  = newPhrase(`given|there (?:is|are)`)
	isArticle   = wordSet(`the this given input`)
)

// standsAlone reports whether the claim at some words is made of the input. Words before it may change its
// subject or take it back: "the sum of the degrees", "in each group", "until the graph is not connected".
// Then the sentence is reported.
func (d *draft) standsAlone(s *sentence, words span) bool {
	before := span{0, words.from}
	for isArticle(s.word(before.to - 1)) {
		before.to--
	}
	last := s.word(before.to - 1)
	continues := (last == "," || last == "where" || last == "which") &&
		(givesInput(s, before) != nil || promises(s, before) != nil || s.placed)
	if before.empty() || continues || opensClause(s, before) != nil {
		return true
	}
	d.doubts = append(d.doubts, s)
	return false
}

// accept marks words that a late reader made sense of, and withdraws the doubts that earlier ones had of them.
func (d *draft) accept(s *sentence, words span) {
	s.use(words)
	d.doubts = slices.DeleteFunc(d.doubts, func(doubt *sentence) bool {
		return doubt.index == s.index && (s.section != inLegend || s.promised)
	})
}

const limit = `(?P<limit>` + notAbove + `|` + notBelow + `|exactly|equal to)`

// operatorOf returns the comparison that some words stand for; none is "=".
func operatorOf(s *sentence, words span) string {
	switch {
	case saysAbove(s, words) != nil:
		return "<="
	case saysBelow(s, words) != nil:
		return ">="
	}
	return "="
}

var (
	saysAbove  = newPhrase(`^(?:` + notAbove + `)$`)
	saysBelow  = newPhrase(`^(?:` + notBelow + `)$`)
	saysLink   = newPhrase(link)
	saysDegree = named(`(?:degrees? of (?:each|every|any|all)(?: the)? ` + anyWord + `(?: (?:in|of) (?:the|` +
		`this)(?: given)? ` + anyWord + `)?` +
		`(?: is| are| will be)? |(?:each|every) ` + anyWord + ` has (?:a )?degree (?:of )?)(?:` + limit +
		` )?(?P<value>N|V|one)`)
	countsEdges = named(`(?:each|every) (?P<vertex>` + anyWord + `) (?:has|is (?:directly )?(?:connected|incident|` +
		`adjacent) (?:to|with)) ` +
		limit + ` (?P<value>N|V|one) (?:other |adjacent |incident )?(?P<what>` + link + `|neighbou?rs?|children|child|` +
		`vertices|cities)`)
)

// readDegree reads "the degree of each vertex is at most 3", and "each vertex has at most two children".
func (d *draft) readDegree(s *sentence) {
	m := saysDegree(s, s.all())
	if m == nil {
		if m = countsEdges(s, s.all()); m == nil || !isVertexNoun(stem(s.word(m["vertex"].from))) {
			return
		}
	}
	value, ok := d.show(bound{s.atoms[m["value"].from].expr, s.index})
	op, next := operatorOf(s, m["limit"]), s.word(m[""].to)
	if !ok || next != "" && next != "," && next != "and" && next != ";" || s.word(m[""].to+1) == aNumber {
		return
	}
	lists, parents := d.edgeLists(), d.all(func(v *variable) bool { return isArray(v) && d.listsParents(v) })
	ofChildren := !m["what"].empty() && strings.HasPrefix(s.word(m["what"].from), "child")
	ofNeighbours := !m["what"].empty() && !ofChildren && saysLink(s, m["what"]) == nil
	switch {
	case lists == nil && parents == nil || !d.standsAlone(s, m[""]):
		return
	case ofNeighbours && !d.enforces("simple"): // a loop or a repeated edge adds to the degree alone
		d.doubts = append(d.doubts, s)
		return
	case ofChildren && len(parents) == 1 && op == "<=":
		d.require(s, "sum(1 by "+parents[0].element()+") <= "+value)
	case !ofChildren && lists != nil && (!d.graph.directed || d.graph.undirected):
		d.require(s, "degree("+d.mainEdges(lists).arguments()+") "+op+" "+value)
	default:
		return
	}
	d.accept(s, m[""])
}

var (
	lacksProperty = named(`graph (?:is|will be) (?:not (?P<property>connected|bipartite|acyclic)|` +
		`(?P<property>disconnected))|` +
		`graph (?:contain|has) (?:at least one|a) (?P<property>cycle)$`)
	hasTwins = newPhrase(`not all (?:of )?(?:the )?(?:V|L|` + members + `) are (?:pairwise )?distinct|` +
		`at least N (?:of the )?(?:V|` + members + `) are (?:equal|the same)$`)
)

// readLack reads "the graph is not connected" and "not all a_i are distinct".
func (d *draft) readLack(s *sentence) {
	if m := hasTwins(s, s.all()); m != nil {
		two := s.word(m[0].from) == "not" || s.atoms[m[0].from+2].expr.text == "2"
		if v := d.subjectIn(s, m[0]); v != nil && v.dims() == 1 && two && d.standsAlone(s, m[0]) {
			d.require(s, "not distinct("+v.element()+")")
			d.accept(s, m[0])
		}
	}
	m, lists := lacksProperty(s, s.all()), d.edgeLists()
	if m == nil || lists == nil || denial(s, span{0, m[""].from}) != nil || !d.standsAlone(s, m[""]) {
		return
	}
	predicate := strings.TrimPrefix(s.word(m["property"].from), "dis")
	if strings.Contains(predicate, "cycl") {
		if predicate = "forest"; d.graph.directed && !d.graph.undirected {
			predicate = "dag"
		}
	}
	d.require(s, "not "+predicate+"("+d.mainEdges(lists).arguments()+")")
	d.accept(s, m[""])
}

// subjectIn returns the one array or string that a sentence names, or else the only one that it can mean.
func (d *draft) subjectIn(s *sentence, words span) *variable {
	hasParts := func(v *variable) bool { return isArray(v) || isText(v) }
	var found []*variable
	for i := words.from; i < len(s.atoms) && found == nil; i++ {
		found = keep(d.variablesAt(s, i), hasParts)
	}
	if found == nil && s.section == inInput {
		found = d.latest(s.index, hasParts)
	} else if found == nil {
		found = d.all(hasParts)
	}
	if len(found) == 2 && found[1].dims() == 2 { // a list after its length
		found = found[1:]
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

var (
	saysRepeats = named(`(?P<which>each|every|any|all|no) (?:of (?:the )?)?(?P<noun>` + anyWord + `|V)` +
		`(?P<range> (?:from|between) (?:N|one) (?:to|and) (?:V|E))? (?:will )?(?:occurs?|appears?) ` +
		`(?:` + limit + `|(?P<beyond>greater than)) (?:(?P<times>once|twice)|(?P<times>N|V|one) times?)` +
		`(?P<place> (?:in|among) (?:(?P<each>each|every)|the|this)?(?: ?(?:input|array|sequence|string|line|list|V|L))+)?$`)
	isValueNoun = wordSet(`number numbers integer integers value values element elements label id name word string them V`)
)

// repeatsOf returns how often a sentence lets a value occur.
func repeatsOf(s *sentence) (m map[string]span, op string, times *expr) {
	if m = saysRepeats(s, s.all()); m == nil || (s.word(m["which"].from) == "no") == m["beyond"].empty() {
		return nil, "", nil
	}
	times = s.atoms[m["times"].from].expr
	if times == nil {
		times = number(1 + slices.Index([]string{"once", "twice"}, s.word(m["times"].from)))
	}
	if !m["beyond"].empty() {
		return m, "<=", times
	}
	return m, operatorOf(s, m["limit"]), times
}

// readRepeats reads "each value occurs at most twice", and "each number from 1 to n occurs exactly once".
func (d *draft) readRepeats(s *sentence) {
	m, op, count := repeatsOf(s)
	if m == nil || op == ">=" || !d.standsAlone(s, m[""]) {
		return
	}
	noun := s.word(m["noun"].from)
	times, ok := d.show(bound{count, s.index})
	v := d.subjectIn(s, m[""])
	if !ok || v == nil || !isValueNoun(noun) && !isCharacterNoun(noun) || isCharacterNoun(noun) && !isText(v) {
		return
	}
	dims := v.dims()
	if isCharacterNoun(noun) {
		dims++
	}
	if dims == 0 || dims > 2 || dims == 2 && (m["each"].empty() || times != "1") || dims == 1 &&
		!m["each"].empty() && !v.inCases() {
		return
	}
	element := v.name + []string{"_i", "_{i,j} for j"}[dims-1]
	switch {
	case !m["range"].empty():
		last := bound{s.atoms[m["range"].to-1].expr, s.index}
		size := v.extent()
		if first, _ := s.atoms[m["range"].from+1].expr.smallInt(); first != 1 || op != "=" || dims != 1 || size == nil {
			return
		}
		if times == "1" && d.sameValue(*size.size(), last) && d.requirePermutation(s, v) {
			break
		}
		if !d.sameValue(*size.size(), bound{binary(count, "*", last.expr), s.index}) {
			return
		}
		d.requireChain(s, &relation{[][]*expr{{number(1)}, {v.reference()}, {last.expr}}, []string{"<=", "<="}})
		d.require(s, "sum(1 by "+element+") = "+times)
	case times == "1":
		if d.require(s, "distinct("+element+")"); op == "=" && isCharacterNoun(noun) {
			return // that none is left out is not said
		}
	default:
		d.require(s, "sum(1 by "+element+") "+op+" "+times)
	}
	d.noteIfUnnamed(s, v)
	d.accept(s, m[""])
}

var (
	lettersDiffer = newPhrase(`(?:characters|letters) (?:[a-zV]+ ){0,4}are (?:pairwise )?distinct`)
	shufflesWord  = newPhrase(`(permutation|subsequence|anagram) of (?:the )?(?:string )?(Q)`)
)

// fromRepeats bounds the length of a string whose characters may each occur only so often.
func (d *draft) fromRepeats(v *variable) {
	for _, s := range d.sentences {
		if !isText(v) || s.section == inLegend || s.block || d.subjectIn(s, s.all()) != v {
			continue
		}
		m, op, count := repeatsOf(s)
		times, _ := count.smallInt()
		size := countDifferent(v.alphabet)
		if word := shufflesWord(s, s.all()); word != nil && !strings.Contains(s.atoms[word[2].from].raw, "..") {
			if s.denies(word[0]) {
				continue
			}
			v.alphabet, v.listed = s.atoms[word[2].from].raw, true
			if size, times, op = len(v.alphabet), 1, "="; s.word(word[1].from) == "subsequence" {
				op = "<="
			}
			if op == "<=" || countDifferent(v.alphabet) < size { // their order, or their counts, are not enforced
				d.doubts = append(d.doubts, s)
			}
		} else if lettersDiffer.in(s) {
			times, op = 1, "<="
		} else if m == nil || op == ">=" || !isCharacterNoun(s.word(m["noun"].from)) && s.word(m["noun"].from) != "them" {
			continue
		}
		if size*times > 0 {
			d.guess = "took the length of " + v.element() + " from how often its characters may occur"
			d.requireChain(s, compare(measure(v), op, number(size*times)))
			if times == 1 && v.dims() < 2 && size == countDifferent(v.alphabet) {
				d.require(s, "distinct("+v.name+[]string{"_i", "_{i,j} for j"}[v.dims()]+")")
			}
			return
		}
	}
}

func countDifferent(chars string) int {
	return len(slices.Compact(slices.Sorted(strings.SplitSeq(chars, ""))))
}

var saysDisjoint = newPhrase(`(?:no N (?:of the )?(?:segments|intervals|ranges) (?:intersect|overlap|` +
	`have (?:a )?common points?)|` +
	`(?:segments|intervals|ranges) (?:not (?:intersect|overlap|have (?:any )?common points)|are (?:pairwise )?disjoint))` +
	`(?: or touch)?(?: each other)?$`)

// readDisjoint reads "no two segments intersect", of lines that hold the two ends of one.
func (d *draft) readDisjoint(s *sentence) {
	m := saysDisjoint(s, s.all())
	if m == nil {
		return
	}
	var ends [][]*variable
	for _, o := range d.orderings {
		pair := slices.Concat(o.low.variables, o.high.variables)
		if len(o.low.variables) == 1 && len(pair) == 2 && pair[0] != pair[1] && pair[0].dims() == 1 &&
			pair[0].kind == integer &&
			slices.Equal(d.lineOf(pair[0]), pair) && !slices.ContainsFunc(ends,
			func(e []*variable) bool { return e[0] == pair[0] }) {
			ends = append(ends, pair)
		}
	}
	if len(ends) != 1 || slices.ContainsFunc(d.sentences, mayTouch.in) || !d.standsAlone(s, m[0]) {
		return
	}
	d.require(s, "disjoint("+elements(ends[0])+")")
	d.accept(s, m[0])
}

var (
	mayTouch   = newPhrase(`(?:may|can|could|might) (?:touch|share)`)
	saysConvex = newPhrase(`(?:strictly )?convex (?:polygon|V gon)|(?:polygon|V) is (?:` + anyWord +
		` and )?(?:strictly )?convex`)
	saysStrict = newPhrase(`strictly convex|(?:no|any) N (?:[^ ]+ ){0,6}(?:collinear|(?:lie|are|line) on (?:the same|` +
		`one|a)(?: straight| single)? line)`)
	saysTurning = newPhrase(`(counter |anti )?(clockwise|counterclockwise|anticlockwise)(?: order| direction)?`)
	saysPolygon = newPhrase(`simple polygon|polygon is simple(?: , i \. e \. , it not intersect itself)?|` +
		`polygon (?:has no|not (?:have|contain)|without) self intersections(?: (?:and|or) self (?:touches|touchings))?`)
	saysCorners = newPhrase(`polygon|vertices|vertex|points?|corners?`)
)

// readPolygon needs two columns of corners. They are convex only where the statement says
// which way they turn, and that no three are on a line; less than that makes a simple polygon.
func (d *draft) readPolygon(sentences []*sentence) {
	var convex, strict, turning, simple []claim
	for _, s := range sentences {
		for _, kind := range []struct {
			phrase phrase
			claims *[]claim
		}{{saysConvex, &convex}, {saysStrict, &strict}, {saysTurning, &turning}, {saysPolygon, &simple}} {
			for _, m := range kind.phrase.every(s) {
				if !s.denies(m[0]) {
					*kind.claims = append(*kind.claims, claim{s, m[0]})
				}
			}
		}
	}
	corners := d.corners()
	isGiven := func(c claim) bool { return c.section != inLegend || c.promised || handsOver.in(c.sentence) }
	if corners == nil || !slices.ContainsFunc(slices.Concat(convex, simple), isGiven) {
		return
	}
	turning = slices.DeleteFunc(turning, func(c claim) bool { return !saysCorners.in(c.sentence) })
	isClockwise := func(c claim) bool { return c.word(c.from) == "clockwise" }
	clockwise := slices.ContainsFunc(turning, isClockwise)
	oneWay := turning != nil && !slices.ContainsFunc(turning, func(c claim) bool { return isClockwise(c) != clockwise })
	if convex == nil || strict == nil || len(turning) == 0 || !oneWay {
		first := slices.Concat(simple, convex)[0]
		d.state("polygon("+elements(corners)+")", []claim{{sentence: first.sentence}}, simple)
		return
	}
	if clockwise { // a reflection turns the other way
		corners = []*variable{corners[1], corners[0]}
	}
	d.state("convex("+elements(corners)+")", convex, strict, turning, simple)
	for _, c := range slices.Concat(convex, turning) {
		c.useWords("points", "polygon", "corners", "listed", "ordered")
	}
}

// corners returns the only lines of two values, or else those that are called a polygon's.
func (d *draft) corners() []*variable {
	var lists, named [][]*variable
	for _, v := range d.variables {
		if line := d.lineOf(v); len(line) == 2 && line[0] == v && v.dims() == 1 && line[1].dims() == 1 && !isText(v) &&
			!isText(line[1]) && (d.menu == nil || d.menu.loop != v.loop) && !d.isEdgeList(v) {
			lists = append(lists, line)
			if slices.ContainsFunc(d.introduction(v), func(s *sentence) bool {
				return slices.ContainsFunc(s.atoms, func(a *atom) bool { return a.word == "polygon" })
			}) {
				named = append(named, line)
			}
		}
	}
	for _, found := range [][][]*variable{lists, named} {
		if len(found) == 1 {
			return found[0]
		}
	}
	return nil
}

func (d *draft) isEdgeList(v *variable) bool {
	return slices.ContainsFunc(d.edgeLists(), func(e edgeList) bool { return e.u == v })
}
