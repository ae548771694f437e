package rules

import (
	"slices"
	"strings"
)

// Bounds that a statement implies. If n is the number of cities, then a value
// that is called a city is one of the n. No other bound is ever made up.

// stem gives a noun and its plural the same spelling.
func stem(word string) string {
	switch word {
	case "vertices", "vertex", "vertexes", "node", "nodes":
		return "vertex"
	case "people":
		return "person"
	}
	word = strings.TrimSuffix(strings.TrimSuffix(word, "s"), "e")
	if rest, ok := strings.CutSuffix(word, "i"); ok {
		return rest + "y"
	}
	return word
}

// A numbering is the range of the numbers that some things go by.
type numbering struct {
	noun   string
	count  *variable
	from   int
	stated *sentence // that says where the numbers start, if one does
}

var (
	isNumbered = newPhrase(`(?:numbered|indexed|labell?ed|enumerated|identified|numbers|ids?) (?:` + anyWord + ` ){0,4}?` +
		`(N|one) (?:to|through|and|\.\.\.|(?:, N )*(?:, )?\.\.\.(?: ,)?(?: and)?) (V|E)`)
	numberOfThings = newPhrase(`(?:numbers?|amount|count|quantity) of (?:the )?(` + anyWord + `)((?: (?:, and|,|and) (?:the )?` + anyWord + `)*)`)
	namesOneOf     = newPhrase(`(?:indices|index|ids?|labels?|identifiers?|numbers|number|pairs?) of (?:the |a |an |N |each )?(?:` + anyWord + ` )??(` + anyWord + `)`)
	pointsAt       = newPhrase(`(` + anyWord + `) (?:, )?(?:that are )?connected by|(?:the|which) (` + anyWord + `) ` +
		`(?:number|id) is|` +
		`each (` + anyWord + `) , the (?:destination|target)|from (` + anyWord + `) V`)
	isVertexNoun = wordSet(`vertex city town room junction intersection crossroad island planet computer station village`)
	saysParent   = newPhrase(`parents?|boss|supervisor|superior|manager|ancestor|father`)
)

// numberings finds what the scalars count.
func (d *draft) numberings() []numbering {
	var found []numbering
	add := func(noun string, v *variable) {
		if isContent(noun) && !isAdjective(noun) &&
			!slices.ContainsFunc(found, func(n numbering) bool { return n.noun == stem(noun) }) {
			found = append(found, numbering{noun: stem(noun), count: v, from: 1})
		}
	}
	for _, s := range d.sentences {
		var nouns []string
		for _, m := range numberOfThings.every(s) {
			for i := m[1].from; i < m[0].to; i++ {
				if word := s.word(i); isContent(word) {
					nouns = append(nouns, word)
				}
			}
		}
		if listed := keep(d.scalars(), func(v *variable) bool { return v.at == s.index }); len(nouns) > 0 &&
			len(listed) > 0 {
			for i := range min(len(listed), len(nouns)) {
				if i == 0 || len(listed) == len(nouns) {
					add(nouns[i], listed[i])
				}
			}
		}
	}
	for _, s := range d.sentences {
		for i, a := range s.atoms {
			if counts := keep(d.variablesAt(s, i), d.isScalar); a.word == aName && len(counts) == 1 &&
				strings.HasSuffix(s.word(i+1), "s") {
				add(s.word(i+1), counts[0])
			}
		}
	}
	for _, s := range d.sentences {
		for _, m := range isNumbered.every(s) {
			from, _ := s.atoms[m[1].from].expr.smallInt()
			if last := s.atoms[m[2].from].expr.names(); len(last) == 1 && s.word(m[0].from-1) == "are" {
				for _, count := range keep(d.resolve(last[0], s.index), d.isScalar) {
					noun := s.word(m[0].from - 2) // this says more than "the numbers of vertices s and t"
					found = slices.DeleteFunc(found, func(n numbering) bool { return n.noun == stem(noun) && n.count.born > count.born })
					add(noun, count)
				}
			}
			for i, n := range found {
				if last := s.atoms[m[2].from].expr.names(); from < 2 && len(last) == 1 &&
					slices.Contains(d.resolve(last[0], s.index), n.count) {
					found[i].from, found[i].stated = from, s
				}
			}
		}
	}
	return found
}

func (d *draft) isScalar(v *variable) bool { return v.dims() == 0 && v.kind == integer }

// referents returns the nouns that the statement calls a value of v by, as "cities a and b" does.
func (d *draft) referents(v *variable) []string {
	var nouns []string
	for _, s := range d.sentences {
		if s.section == inInput && (s.index < v.at || s.index > v.at+2) {
			continue
		}
		for i, a := range s.atoms {
			counted := s.word(i-2) == aName || s.word(i-2) == aFormula // "n cities a_1, ..., a_n" may be of anything
			if a.expr != nil && (a.word != aRun || !counted) && slices.Contains(d.variablesAt(s, i), v) {
				_, list := d.listAround(s, i)
				nouns = append(nouns, stem(s.word(list.from-1)))
			}
		}
	}
	if s := d.sentences[v.at]; len(d.openOnLine(v)) == len(d.lineOf(v)) || len(d.openOnLine(v)) <= 2 {
		for _, m := range namesOneOf.every(s) {
			for i := m[0].from + 2; i <= m[1].to; i++ {
				counts := s.word(m[0].from) == "number" && strings.HasSuffix(s.word(i), "s")
				if !counts && (s.word(m[0].from) != "numbers" || v.dims() > 0) {
					nouns = append(nouns, stem(s.word(i)))
				}
			}
		}
		for i := range s.atoms {
			if next := s.word(i + 1); next == "number" || next == "numbers" || next == "index" || next == "indices" ||
				next == "ids" {
				nouns = append(nouns, stem(s.word(i)))
			}
		}
	}
	described := d.ownSentences(v)
	if v.base == "" && v.noun == "" && v.at < d.variables[len(d.variables)-1].at { // with the lines that follow
		next := d.all(func(w *variable) bool { return w.at > v.at })[0]
		described = slices.Concat(described, d.ownSentences(next))
	}
	for _, s := range described {
		for _, m := range pointsAt.every(s) {
			if len(d.openOnLine(v)) == len(d.lineOf(v)) || len(d.openOnLine(v)) == 1 {
				nouns = append(nouns, stem(s.word(max(m[1].from, m[2].from, m[3].from, m[4].from))))
			}
		}
	}
	return append(nouns, stem(v.noun))
}

// openOnLine returns the numbers on the line of v that no formula bounds from above.
func (d *draft) openOnLine(v *variable) []*variable {
	return keep(d.lineOf(v), func(w *variable) bool { return w.kind == integer && !d.hasRange[w] })
}

// isEdgeEnd reports whether v is one of the first two values of lines that are called edges.
func (d *draft) isEdgeEnd(v *variable) bool {
	line := d.lineOf(v)
	if len(line) < 2 || slices.Index(line, v) > 1 || v.dims() != 1 || v.run != nil || !isArray(line[0]) {
		return false
	}
	return slices.ContainsFunc(d.introduction(v), saysEdge.in) ||
		d.graph.tree != nil && d.spanned(v.loop.extent) != nil
}

// spanned returns the n of n-1 values.
func (d *draft) spanned(e *extent) *variable {
	size := e.size()
	if !size.applies("-") || size.args[1].text != "1" || size.args[0].kind != nameExpr {
		return nil
	}
	if found := d.resolve(size.args[0], size.at); found != nil {
		return found[0]
	}
	return nil
}

// numberingOf returns the things that v is the number of one of.
func (d *draft) numberingOf(v *variable, all []numbering) (numbering, bool) {
	if d.steers(v) {
		return numbering{}, false // it counts things, and is not one
	}
	for _, noun := range d.referents(v) {
		earlier := d.variables[:slices.Index(d.variables, v)]
		counts := func(n numbering) bool {
			return n.noun == noun && slices.Contains(earlier, n.count) && !v.outgrows(n.count)
		}
		if i := slices.IndexFunc(all, counts); i >= 0 {
			return all[i], true
		}
	}
	if line := d.lineOf(v); len(line) == 2 && line[1] == v && v.run == nil && !d.hasRange[line[0]] && d.isPair(line) {
		return d.numberingOf(line[0], all)
	}
	if !d.isEdgeEnd(v) && !d.listsParents(v) {
		return numbering{}, false
	}
	n := d.spanned(v.extent())
	if i := slices.IndexFunc(all, func(m numbering) bool {
		return m.count == n || n == nil && isVertexNoun(m.noun)
	}); i >= 0 {
		return all[i], true
	}
	return numbering{noun: "vertex", count: n, from: 1}, n != nil
}

var saysPair = newPhrase(`pairs? of`)

func (d *draft) isPair(line []*variable) bool {
	return line[0].at == line[1].at && saysPair.in(d.sentences[line[0].at])
}

func (d *draft) listsParents(v *variable) bool {
	return v.dims() == 1 && v.kind == integer && d.lineOf(v)[0] == v && d.spanned(v.extent()) != nil &&
		(saysParent.in(d.sentences[v.at]) || len(d.lineOf(v)) == 1 && d.graph.tree != nil && !d.hasEdges())
}

// implyBounds bounds the numbers that the formulas leave open.
func (d *draft) implyBounds() {
	below, above := d.bounded()
	d.hasRange = above
	open := d.all(func(v *variable) bool { return v.kind == integer && (!below[v] || !above[v] || d.isFactor(v)) })
	if open == nil {
		return
	}
	all := d.numberings()
	for _, v := range open {
		s := d.sentences[v.at]
		if namesake := d.namesake(v); namesake != nil && above[namesake] && !below[v] && !above[v] {
			v.model = namesake
		} else if n, ok := d.numberingOf(v, all); ok && !above[v] && !v.outgrows(n.count) {
			d.requireNumbering(v, n)
		} else if ok && !below[v] && isArray(v) && !slices.Contains(v.seen, "0") {
			d.requireChain(s, compare(number(n.from), "<=", v.reference()))
		} else if namesake != nil && !below[v] && !above[v] {
			v.model = namesake
		} else if (!below[v] || d.isFactor(v) && !d.hasLeast(v)) && (d.steers(v) || d.isQuantity(v) || d.isFactor(v)) {
			least := 0
			if d.isFactor(v) {
				least = 1
			}
			d.requireChain(s, compare(number(least), "<=", v.reference()))
		}
	}
}

// outgrows reports whether the samples give v a value above all those of count.
func (v *variable) outgrows(count *variable) bool {
	_, greatest, ok := v.span()
	_, limit, _ := count.span()
	return ok && greatest > limit
}

func (d *draft) requireNumbering(v *variable, n numbering) {
	hasZero := func(w *variable) bool { return slices.Contains(w.seen, "0") }
	if n.stated == nil && (hasZero(v) || d.isEdgeEnd(v) && slices.ContainsFunc(d.lineOf(v)[:2], hasZero)) {
		n.from = 0
	}
	r := &relation{places: [][]*expr{{number(n.from)}, {v.reference()}, {n.count.reference()}},
		ops: []string{"<=", "<="}}
	if n.from == 0 {
		r.ops[1] = "<"
	}
	d.requireChain(d.sentences[v.at], r)
	if n.stated == nil && !d.isEdgeEnd(v) || n.stated == nil && len(d.samples) == 0 {
		d.note("took %s to be one of the %s things that are numbered from %d", v.element(), n.count.name, n.from)
	}
}

// namesake returns an earlier variable of the same name, whose bounds the statement need not repeat.
func (d *draft) namesake(v *variable) *variable {
	for _, w := range slices.Backward(d.variables[:slices.Index(d.variables, v)]) {
		if w.base == v.base && w.tag == v.tag && v.base != "" && w.kind == v.kind {
			return w
		}
	}
	return nil
}

var saysQuantity = newPhrase(`number of [a-z]+s|how many|length`)

// isQuantity reports whether v is said to count something, and so cannot be negative.
func (d *draft) isQuantity(v *variable) bool {
	s := d.sentences[v.at]
	return len(saysQuantity.every(s)) >= len(d.all(func(w *variable) bool { return w.at == v.at })) ||
		len(d.all(func(w *variable) bool { return w.at == v.at && !d.steers(w) })) == 1 && v.dims() == 0 &&
			saysQuantity.in(s)
}

// isFactor reports whether v is in a product that is at least 1, as in 1 <= n*m.
func (d *draft) isFactor(v *variable) bool {
	return slices.ContainsFunc(d.constraints, func(c constraint) bool {
		rest, ok := strings.CutPrefix(c.String(), "1 <= ")
		product, _, _ := strings.Cut(rest, " ")
		return ok && strings.Contains(product, "*") && slices.Contains(strings.Split(product, "*"), v.name)
	})
}
