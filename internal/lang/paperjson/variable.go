package paperjson

import (
	"slices"
	"strings"
)

// A variable is what the words of one family that mean the same thing stand for.
type variable struct {
	family *family
	// stem is the name without subscripts. tag adds those that are no index, so
	// x_1 and x_2 on one line are two variables, and a_i and its base's a_1 are one.
	stem, tag string
	spelling  string // of the word in the family's general production
	indices   int    // how many of that word's subscripts are indices
	explicit  bool   // it has an underscore

	named      bool // a constraint has its exact spelling
	isValue    bool // it is not a literal
	needsIndex bool // a constraint relates its elements
	indexed    bool // the result gives it a subscript
	minimum    float64
	bindings   []*binding
}

// findVariables gives every word a variable, the general productions first, so
// that a base's words can be matched to theirs.
func (im *importer) findVariables() {
	for _, base := range []bool{false, true} {
		im.eachSymbol(func(p *production, s *symbol) {
			if s.kind == wordSymbol && p.isBase() == base {
				s.variable = im.variableOf(p, s.word)
			}
		})
	}
}

func (im *importer) variableOf(p *production, w word) *variable {
	v := describe(p, w)
	known := p.family.variables
	if p.isBase() && known[v.tag] == nil {
		general := word{name: w.name}
		for _, sub := range w.subs {
			if slices.Contains(p.params, sub) && len(general.subs) < len(p.params) {
				sub = "i"
			}
			general.subs = append(general.subs, sub)
		}
		if stem, ok := strings.CutSuffix(w.name, p.params[0]); ok && w.subs == nil {
			general.name = stem
		}
		if same := known[describe(p, general).tag]; same != nil {
			return same
		}
	}
	if known[v.tag] == nil {
		known[v.tag] = v
		im.variables = append(im.variables, v)
	}
	return known[v.tag]
}

func describe(p *production, w word) *variable {
	v := &variable{family: p.family, stem: w.name, tag: w.name, spelling: w.spelling(), explicit: w.subs != nil}
	if w.subs == nil && len(w.name) == 2 && w.name[1] == 'i' && len(p.params) > 0 {
		v.stem, v.tag, v.indices = w.name[:1], w.name[:1], 1
	}
	for _, sub := range w.subs {
		if index := sub[:span(sub, isAlnum)]; isIndexLetter(index) || !isNumber(index) && slices.Contains(p.params, index) {
			v.indices++
		} else {
			v.tag += squash(sub)
		}
	}
	if v.indices > 0 && p.family.variables[v.tag] != nil && p.family.variables[v.tag].indices == 0 && !p.isBase() {
		v.tag += "s" // r and r_i in one rule are two things
	}
	return v
}

func (im *importer) isWritten(name string) bool {
	return slices.ContainsFunc(im.variables, func(v *variable) bool { return v.tag == name })
}

// A match is what a word in a constraint or a count stands for.
type match struct {
	variables []*variable
	subs      []string // the subscripts that pick an element
}

func (im *importer) filter(keep func(*variable) bool) (found []*variable) {
	for _, v := range im.variables {
		if keep(v) {
			found = append(found, v)
		}
	}
	return found
}

// match finds the variables that w stands for, trying the likeliest readings first.
func (im *importer) match(w word) match {
	key := w.name + "_" + strings.Join(w.subs, ",")
	m, ok := im.matches[key]
	if !ok {
		m = im.closeMatch(w, func(a, b string) bool { return a == b })
		if m.variables == nil && !isIndexLetter(w.spelling()) {
			m = im.closeMatch(w, strings.EqualFold)
			// N is n unless each has a range of its own.
			if im.most[w.spelling()] != "" && slices.ContainsFunc(m.variables, func(v *variable) bool { return im.most[v.spelling] != "" }) {
				m = match{}
			}
		}
		im.matches[key] = m
	}
	return m
}

func (im *importer) exactMatch(w word, same func(a, b string) bool) []*variable {
	if slices.ContainsFunc(w.subs, func(sub string) bool { return squash(sub) != sub }) {
		return nil
	}
	return im.filter(func(v *variable) bool { return same(v.spelling, w.spelling()) })
}

func (im *importer) closeMatch(w word, same func(a, b string) bool) match {
	if found := im.exactMatch(w, same); found != nil {
		switch indices := found[0].indices; {
		case indices == 0:
			return match{variables: found}
		case indices == 1 || w.subs == nil:
			return match{found, []string{"i"}}
		}
		return match{found, w.subs}
	}
	readings := []word{w}
	if w.subs == nil {
		// ai is a_i, aij is a_ij, and a1 is a_1.
		for n := len(w.name) - 1; n > 0 && n >= len(w.name)-2 && strings.Contains("ijk0123456789", w.name[n:n+1]); n-- {
			readings = append(readings, word{name: w.name[:n], subs: splitIndices(w.name[n:])})
		}
	}
	for _, r := range readings {
		for _, fits := range []func(*variable) bool{
			func(v *variable) bool { return same(v.stem, r.name) && v.indices > 0 },
			func(v *variable) bool {
				return same(v.stem, r.name) && (v.explicit || len(v.family.productions[0].params) > 0)
			},
			func(v *variable) bool { return same(strings.TrimRight(v.stem, "0123456789"), r.name) && !v.named },
		} {
			found := im.filter(func(v *variable) bool {
				return fits(v) && (v.indices > 0 || !slices.ContainsFunc(r.subs, isNumber) || w.subs != nil && v.tag == v.stem && len(v.family.productions[0].params) > 0)
			})
			if found != nil {
				return match{found, r.subs}
			}
		}
	}
	return match{}
}

// markVariables tells variables from literals: a bare word with no range is a literal.
func (im *importer) markVariables() {
	for _, c := range im.clauses {
		for _, w := range im.words(c.x) {
			for _, v := range im.exactMatch(w, func(a, b string) bool { return a == b }) {
				v.named = true
			}
		}
	}
	mark := func(w word) {
		for _, v := range im.match(w).variables {
			v.isValue = true
		}
	}
	for _, c := range im.clauses {
		for _, w := range im.words(c.x, c.condition) {
			mark(w)
		}
	}
	im.eachSymbol(func(p *production, s *symbol) {
		if s.kind == wordSymbol && (s.counter || s.word.subs != nil) {
			s.variable.isValue = true
		}
		for _, w := range p.steering(s) {
			mark(w)
		}
	})
	for _, f := range im.order {
		for _, p := range f.productions {
			for _, t := range p.tokens {
				im.settleLiterals(p, t)
			}
		}
	}
}

// steering returns the variables' words in the subscripts or counts of s.
func (p *production) steering(s *symbol) (words []word) {
	formulas := slices.Clone(s.args)
	for _, c := range s.classes {
		formulas = append(formulas, c.counts...)
	}
	for _, text := range formulas {
		for _, t := range scanFormula(text) {
			if t.kind == wordTerm && p.paramIndex(t.word) < 0 {
				words = append(words, t.word)
			}
		}
	}
	return words
}

// paramIndex returns which of the head's subscripts w is, or -1. A base may
// go on using the general production's name for what it fixes.
func (p *production) paramIndex(w word) int {
	if n := slices.Index(p.params, w.text); n >= 0 {
		return n
	}
	for _, other := range p.family.productions {
		if n := slices.Index(other.params, w.text); n >= 0 && n < len(p.params) && isIndexLetter(w.text) {
			return n
		}
	}
	return -1
}

func (im *importer) settleLiterals(p *production, t token) {
	// In Y|N the N is a letter, even if there is a count N.
	isWord := func(piece []*symbol) bool {
		return len(piece) == 1 && piece[0].kind == wordSymbol && piece[0].word.subs == nil
	}
	letters := len(t) > 1 && !slices.ContainsFunc(t, func(piece []*symbol) bool { return !isWord(piece) }) &&
		slices.ContainsFunc(t, func(piece []*symbol) bool { return !piece[0].variable.isValue })
	for _, piece := range t {
		for _, s := range piece {
			if s.kind != wordSymbol || s.variable.isValue && !letters {
				continue
			}
			if len(t) == 1 && len(piece) == 1 && len(s.word.text) <= 2 {
				im.diags.Warnf(p.pos, "if it is a variable, add a constraint that bounds it", "%s has no range, so it is printed as it stands", s.word.text)
			}
			*s = symbol{text: s.word.text}
		}
	}
}

// readsValues reports whether f, or a rule that it calls, binds or uses a variable.
func (im *importer) readsValues(f *family, seen map[*family]bool) (found bool) {
	if f == nil || seen[f] {
		return false
	}
	seen[f] = true
	f.eachSymbol(func(p *production, s *symbol) {
		found = found || s.kind == wordSymbol || p.steering(s) != nil || im.readsValues(im.callee(s), seen)
	})
	return found
}

// chooseIndexed decides which variables keep a subscript. In the paper's rules
// every counter is called i, so the m_i of an outer loop must lose its subscript,
// or a_i <= m_i would pair it with the index of the inner one. In an innermost
// loop all have a subscript or none, since one comparison may not mix them.
func (im *importer) chooseIndexed() {
	for _, c := range im.clauses {
		if im.relatesElements(c) {
			for _, w := range im.words(c.x, c.condition) {
				m := im.match(w)
				for _, v := range m.variables {
					v.needsIndex = v.needsIndex || m.subs != nil
				}
			}
		}
	}
	for _, f := range im.order {
		innermost, wanted, params := true, false, len(f.productions[0].params)
		f.eachSymbol(func(_ *production, s *symbol) {
			innermost = innermost && !im.readsValues(im.callee(s), map[*family]bool{f: true})
			wanted = wanted || s.kind == wordSymbol && (s.variable.needsIndex || s.variable.indices >= max(params, 1))
		})
		for _, v := range f.variables {
			v.indexed = params > 0 && (v.needsIndex || innermost && wanted)
		}
	}
}
