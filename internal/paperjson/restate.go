package paperjson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/syntax"
)

func (im *importer) restateAll() {
	used := im.eliminateHidden()
	for _, c := range im.clauses {
		for _, x := range im.parts(c) {
			if !im.isUnknown(x, c.condition) {
				im.restate(c, x)
				used[c.entry] = true
			}
		}
	}
	for _, c := range im.clauses {
		if !used[c.entry] {
			im.drop(c.entry, "it names nothing in the rules")
			used[c.entry] = true
		}
	}
	im.declareDecimals()
}

// bindingsOf returns the variables of the result that w stands for.
func (im *importer) bindingsOf(w word) (found []*binding) {
	for _, v := range im.match(w).variables {
		found = append(found, v.bindings...)
	}
	return found
}

// isUnknown reports whether xs mention no variable, or a word that is neither
// a variable nor the index of one beside it.
func (im *importer) isUnknown(xs ...syntax.Expr) bool {
	var indices []string
	var others []word
	words := im.words(xs...)
	for _, w := range words {
		if im.bindingsOf(w) == nil {
			others = append(others, w)
			continue
		}
		for _, sub := range im.match(w).subs {
			indices = append(indices, sub[:span(sub, isAlnum)])
		}
	}
	return len(others) == len(words) || slices.ContainsFunc(others, func(w word) bool {
		return !(isIndexLetter(w.text) && slices.Contains(indices, w.text)) && im.constant(w) == ""
	})
}

// constant returns the value of a word that is not printed, if a constraint such as n=5 fixes it.
func (im *importer) constant(w word) (value string) {
	im.eachComparison(func(_ *clause, link comparison) {
		if low, ok := im.wordOf(link.low); ok && low.text == w.text && link.op == syntax.Eq && refs(link.high) == nil {
			value = syntax.FormatExpr(link.high)
		}
	})
	if value == "" || isNumber(value) {
		return value
	}
	return "(" + value + ")"
}

// parts returns c whole if the language can take it so, or else its comparisons one by one.
func (im *importer) parts(c *clause) []syntax.Expr {
	links := comparisons(c.x)
	if in, ok := c.x.(*syntax.In); ok {
		var parts []syntax.Expr
		for _, x := range elements(in.X) {
			parts = append(parts, &syntax.In{X: x, Set: in.Set})
		}
		return parts
	}
	if len(links) < 2 {
		return []syntax.Expr{c.x}
	}
	together, apart := im.combinations(im.words(c.x))
	needsRewrite := func(link comparison) bool { return im.isUnknown(link.expr()) || im.isAllPairs(link) }
	if isLegalChain(c.x.(*syntax.Chain)) && (together == nil || apart == nil) && !slices.ContainsFunc(links, needsRewrite) {
		return []syntax.Expr{c.x}
	}
	parts := make([]syntax.Expr, len(links))
	for n, link := range links {
		parts[n] = link.expr()
	}
	return parts
}

func isLegalChain(chain *syntax.Chain) bool {
	lists, up, down := 0, false, false
	for _, x := range chain.Operands {
		if list, ok := x.(*syntax.List); ok {
			if lists++; slices.ContainsFunc(list.Elems, func(x syntax.Expr) bool { _, ok := x.(*syntax.Call); return ok || !isVariable(x) }) {
				return false
			}
		}
	}
	for _, op := range chain.Ops {
		up, down = up || direction(op) > 0, down || direction(op) < 0
	}
	return lists <= 1 && (!up || !down) && !slices.Contains(chain.Ops, syntax.Ne)
}

// eliminateHidden keeps what a word that is not printed says about those that
// are: k <= m and m <= 100 give k <= 100. It returns the constraints that it used.
func (im *importer) eliminateHidden() map[entry]bool {
	type bound struct {
		*clause
		comparison
	}
	var hidden []string
	below, above := map[string][]bound{}, map[string][]bound{}
	im.eachComparison(func(c *clause, link comparison) {
		isHidden := func(x syntax.Expr) (string, bool) {
			w, ok := im.wordOf(x)
			return w.text, ok && link.op != syntax.Ne && w.subs == nil && !isIndexLetter(w.text) && im.bindingsOf(w) == nil && im.constant(w) == ""
		}
		if name, ok := isHidden(link.high); ok {
			hidden, below[name] = append(hidden, name), append(below[name], bound{c, link})
		}
		if name, ok := isHidden(link.low); ok {
			above[name] = append(above[name], bound{c, link})
		}
	})
	used := map[entry]bool{}
	for _, name := range hidden {
		for _, lower := range below[name] {
			for _, upper := range above[name] {
				link := comparison{lower.low, syntax.Le, upper.high}
				if lower.op == syntax.Lt || upper.op == syntax.Lt {
					link.op = syntax.Lt
				}
				if !im.isUnknown(link.expr()) && len(im.clauses) < 2*maxEntries {
					im.clauses = append(im.clauses, &clause{entry: lower.entry, x: link.expr()})
					used[upper.entry] = true
				}
			}
		}
		below[name] = nil
	}
	return used
}

// isAllPairs recognises a_i != a_j, and (x_i, y_i) != (x_j, y_j).
func (im *importer) isAllPairs(link comparison) bool {
	left, right := tupleElements(link.low), tupleElements(link.high)
	if link.op != syntax.Ne || len(left) != len(right) {
		return false
	}
	for n := range left {
		a, aIsWord := im.wordOf(left[n])
		b, bIsWord := im.wordOf(right[n])
		if !aIsWord || !bIsWord {
			return false
		}
		first, second := im.match(a), im.match(b)
		if !slices.Equal(first.variables, second.variables) || first.subs == nil || slices.Equal(first.subs, second.subs) ||
			slices.ContainsFunc(slices.Concat(first.subs, second.subs), func(sub string) bool { return !isIndexLetter(sub) }) {
			return false
		}
	}
	return true
}

func tupleElements(x syntax.Expr) []syntax.Expr {
	if tuple, ok := x.(*syntax.Tuple); ok {
		return tuple.Elems
	}
	return []syntax.Expr{x}
}

// restate writes one part of a clause for every set of bindings that belong together.
func (im *importer) restate(c *clause, x syntax.Expr) {
	condition := c.condition
	if links := comparisons(x); len(links) == 1 && im.isAllPairs(links[0]) && (condition == nil || im.isUnknown(condition)) {
		x, condition = &syntax.Call{Name: "distinct", Args: tupleElements(links[0].low)}, nil
	}
	if call, ok := x.(*syntax.Call); ok && call.Name == "distinct" && len(call.Args) == 1 && condition == nil {
		// Distinct over scalars, such as the a_1 a_2 a_3 of one line, pools them.
		if w, ok := im.wordOf(call.Args[0]); ok && len(im.bindingsOf(w)) > 1 && !im.bindingsOf(w)[0].of.indexed {
			var names []string
			for _, v := range im.bindingsOf(w) {
				names = append(names, v.name)
			}
			im.state(c, "distinct({"+strings.Join(names, ", ")+"})")
			return
		}
	}
	if condition != nil {
		x = &syntax.Guarded{X: x, Cond: condition}
	}
	combinations, apart := im.combinations(im.words(x))
	if combinations == nil {
		combinations = apart
	}
	for _, chosen := range combinations {
		im.state(c, im.spell(c, x, chosen))
	}
}

func (im *importer) state(c *clause, text string) {
	const most = 20 * maxEntries
	if len(im.constraints) == most {
		im.diags.Errorf(c.pos, "write the grammar as a .ccfg file", "the constraints grow past the limit of %d lines", most)
	}
	if len(im.constraints) <= most {
		im.constraints = append(im.constraints, &entry{text, c.pos})
	}
}

// A combination picks one binding for each set of variables, which its first member stands for.
type combination map[*variable]*binding

// combinations pairs each binding of each word with the nearest binding of the others.
// Those apart have bindings from rules of which neither calls the other.
func (im *importer) combinations(words []word) (together, apart []combination) {
	for _, w := range words {
		for _, anchor := range im.bindingsOf(w) {
			chosen, coexist := combination{}, true
			for _, other := range words {
				if options := im.bindingsOf(other); options != nil {
					nearest := slices.MinFunc(options, func(a, b *binding) int { return anchor.distance(a) - anchor.distance(b) })
					chosen[im.match(other).variables[0]] = nearest
					coexist = coexist && anchor.distance(nearest) < unrelated
				}
			}
			if coexist {
				together = append(together, chosen)
			} else {
				apart = append(apart, chosen)
			}
			if len(together)+len(apart) > 2*maxEntries {
				break
			}
		}
	}
	return together, apart
}

const unrelated = 4 * maxEntries

// distance is least for a binding itself, then for those of its own rule, of
// the rules around it, and of the rules inside it.
func (v *binding) distance(other *binding) int {
	switch {
	case v == other:
		return 0
	case v.owner == other.owner:
		return 1 + max(v.nth-other.nth, other.nth-v.nth)
	case v.owner.isWithin(other.owner):
		return 2 * maxEntries
	case other.owner.isWithin(v.owner):
		return 3 * maxEntries
	}
	return unrelated
}

// spell prints x with the chosen bindings in place of its words.
func (im *importer) spell(c *clause, x syntax.Expr, chosen combination) string {
	var first []string // the subscripts of the first word that has several
	indices := map[string]string{}
	syntax.Inspect(x, func(n syntax.Node) bool {
		if w, ok := im.wordOf(inBars(n)); ok && w.length {
			w.length = false
			im.mentions[inBars(n).(*syntax.Ref)] = w
		}
		return true
	})
	for _, ref := range refs(x) {
		w := im.mentions[ref]
		m := im.match(w)
		if im.bindingsOf(w) == nil {
			if ref.Name = im.constant(w); ref.Name == "" {
				ref.Name = freeIndex(w.text, indices)
			}
			continue
		}
		v := chosen[m.variables[0]]
		dimensions := 0
		if v.of.indexed {
			dimensions = len(v.of.family.productions[0].params)
		}
		subs := m.subs
		if len(subs) > 1 && len(subs) != dimensions {
			if first == nil {
				first = subs
			}
			// The rules keep only a row at a time, so all must speak of one cell.
			if !slices.Equal(subs, first) || v.of.indices > 1 && (subs[0] == subs[1] || !isIndexLetter(subs[0]) || !isIndexLetter(subs[1])) {
				im.cannotRestate(c)
			}
			subs = nil
		}
		if dimensions == 0 && len(subs) == 1 && !isIndexLetter(subs[0]) {
			im.cannotRestate(c)
		}
		ref.Name = v.name + im.subscript(subs, dimensions, indices)
		if w.length {
			ref.Name = "|" + ref.Name + "|"
		}
	}
	respellCalls(x)
	return syntax.FormatExpr(x)
}

func (im *importer) cannotRestate(c *clause) {
	im.diags.Errorf(c.pos, "convert the grammar with ccfg fmt, without this constraint, and state it there", "the rules do not number the elements that %s picks", quote(c.text))
}

// freeIndex names the index that the constraint calls letter. Only i and j are sure to be no variable.
func freeIndex(letter string, indices map[string]string) string {
	if letter == "i" || letter == "j" {
		indices[letter] = letter
		return letter
	}
	if indices[letter] == "" {
		indices[letter] = "i"
		if indices["i"] != "" {
			indices[letter] = "j"
		}
	}
	return indices[letter]
}

func (im *importer) subscript(subs []string, dimensions int, indices map[string]string) string {
	if dimensions == 0 {
		return ""
	}
	spelt := make([]string, dimensions)
	for n := range spelt {
		spelt[n] = paramName(n)
		if len(subs) == dimensions {
			spelt[n] = render(scanFormula(subs[n]), func(w word) string {
				if found := im.bindingsOf(w); found != nil && w.text != "i" && w.text != "j" {
					return found[0].name + im.subscript(nil, min(len(w.subs), 1), indices)
				}
				return freeIndex(w.text, indices)
			})
		}
	}
	return "_{" + strings.Join(spelt, ",") + "}"
}

// respellCalls writes the sum of a scalar, which is over the test cases, as a total.
func respellCalls(x syntax.Expr) {
	syntax.Inspect(x, func(n syntax.Node) bool {
		if call, ok := n.(*syntax.Call); ok && (call.Name == "sum" || call.Name == "total") && len(call.Args) == 1 {
			if !slices.ContainsFunc(refs(call), func(ref *syntax.Ref) bool { return strings.Contains(ref.Name, "_") }) {
				call.Name = "total"
			}
		}
		return true
	})
}

// declareDecimals makes a decimal of each variable that a number with a point bounds.
func (im *importer) declareDecimals() {
	digits := map[*binding]int{}
	var order []*binding
	from := map[*binding]*clause{}
	im.eachComparison(func(c *clause, link comparison) {
		for _, sides := range [][2]syntax.Expr{{link.low, link.high}, {link.high, link.low}} {
			w, isWord := im.wordOf(sides[0])
			_, fraction, _ := strings.Cut(syntax.FormatExpr(sides[1]), ".")
			if !isWord || w.length || !isNumber(fraction) || !isNumber(strings.Trim(strings.Replace(syntax.FormatExpr(sides[1]), ".", "", 1), "-")) {
				continue
			}
			for _, v := range im.bindingsOf(w) {
				if digits[v] == 0 {
					order, from[v] = append(order, v), c
				}
				digits[v] = max(digits[v], len(fraction))
			}
		}
	})
	for _, v := range order {
		name := v.name
		if v.of.indexed {
			name += im.subscript(nil, len(v.of.family.productions[0].params), nil)
		}
		im.state(from[v], "decimal("+name+", 0.."+strconv.Itoa(digits[v])+")")
	}
}
