package paperjson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

func (im *importer) restateAll() {
	kept, explained := im.eliminateHidden()
	lost := map[entry][]string{} // the words of each constraint about which nothing is kept
	for _, c := range im.clauses {
		for _, x := range im.parts(c) {
			if im.diags.HasErrors() {
				return
			}
			if !im.isUnknown(x, c.condition) {
				im.restate(c, x)
				kept[c.entry] = true
				continue
			}
			for _, w := range im.words(x, c.condition) {
				switch {
				case im.bindingsOf(w) != nil || isIndexLetter(w.text) || slices.Contains(lost[c.entry], w.text):
				case explained[w.text] || im.spread[w.text] || im.constants[w.text] != "":
					kept[c.entry] = true
				default:
					lost[c.entry] = append(lost[c.entry], w.text)
				}
			}
		}
	}
	for _, c := range im.clauses {
		if !kept[c.entry] {
			im.drop(c.entry, "it names nothing in the rules")
		} else if words := lost[c.entry]; words != nil {
			im.diags.Warnf(c.pos, hintDropped, "dropped part of the constraint %s: the rules have no %s", quote(c.text), strings.Join(words, " or "))
		}
		kept[c.entry], lost[c.entry] = true, nil
	}
	im.declareDecimals()
}

// bindingsOf returns the variables of the result that w stands for.
func (im *importer) bindingsOf(w word) (found []*binding) {
	variables := im.match(w).variables
	if len(variables) == 1 {
		return variables[0].bindings
	}
	for _, v := range variables {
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
		isIndex := isIndexLetter(w.text) && slices.Contains(indices, w.text)
		return !isIndex && im.constants[w.text] == ""
	})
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
	// A binding that has no partner for one link still owes the others.
	uneven := false
	if words := im.words(c.x); slices.ContainsFunc(words, func(w word) bool { return len(im.bindingsOf(w)) > 1 }) {
		together, apart := im.combinations(c, words)
		uneven = together != nil && apart != nil
	}
	needsRewrite := func(link comparison) bool { return im.isUnknown(link.expr()) || im.isAllPairs(link) }
	if isLegalChain(c.x.(*syntax.Chain)) && !uneven && !slices.ContainsFunc(links, needsRewrite) {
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
			if lists++; !isVariableList(list) {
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
// are: k <= m and m <= 100 give k <= 100. It returns the constraints and the words that it used.
func (im *importer) eliminateHidden() (used map[entry]bool, words map[string]bool) {
	hidden := func(x syntax.Expr) string {
		if w, ok := im.wordOf(x); ok && w.subs == nil && !isIndexLetter(w.text) && im.bindingsOf(w) == nil && im.constants[w.text] == "" {
			return w.text
		}
		return ""
	}
	isKnown := func(x syntax.Expr) bool { return refs(x) == nil || !im.isUnknown(x) }
	above := map[string][]link{}
	for _, l := range im.links {
		if name := hidden(l.low); name != "" && l.op != syntax.Ne && isKnown(l.high) {
			above[name] = append(above[name], l)
		}
	}
	used, words = map[entry]bool{}, map[string]bool{}
	for _, lower := range im.links {
		name := hidden(lower.high)
		if name == "" || lower.op == syntax.Ne || !isKnown(lower.low) {
			continue
		}
		for _, upper := range above[name] {
			implied := comparison{lower.low, syntax.Le, upper.high}
			if lower.op == syntax.Lt || upper.op == syntax.Lt {
				implied.op = syntax.Lt
			}
			if len(im.clauses) <= 2*maxLinks && refs(implied.low, implied.high) != nil {
				im.clauses = append(im.clauses, &clause{entry: lower.entry, x: implied.expr()})
				used[upper.entry], words[name] = true, true
			}
		}
	}
	return used, words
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
	combinations, apart := im.combinations(c, im.words(x))
	if combinations == nil {
		combinations = apart
	}
	for _, chosen := range combinations {
		im.state(c, im.spell(c, x, chosen))
	}
}

func (im *importer) state(c *clause, text string) {
	if im.constraints = append(im.constraints, &entry{text, c.pos}); len(im.constraints) == maxLinks {
		im.tooLarge(c.pos, maxLinks, "constraints once each is stated for every binding")
	}
}

// declareDecimals makes a decimal of each variable that a number with a point bounds.
func (im *importer) declareDecimals() {
	type declaration struct {
		*clause
		*binding
		digits int
	}
	var found []declaration
	for _, l := range im.links {
		for _, sides := range [][2]syntax.Expr{{l.low, l.high}, {l.high, l.low}} {
			w, isWord := im.wordOf(sides[0])
			whole, fraction, _ := strings.Cut(strings.TrimPrefix(syntax.FormatExpr(sides[1]), "-"), ".")
			if !isWord || w.length || !isNumber(whole) || !isNumber(fraction) {
				continue
			}
			for _, v := range im.bindingsOf(w) {
				n := slices.IndexFunc(found, func(d declaration) bool { return d.binding == v })
				if n < 0 {
					n, found = len(found), append(found, declaration{l.clause, v, 0})
				}
				found[n].digits = max(found[n].digits, len(fraction))
			}
		}
	}
	for _, d := range found {
		im.state(d.clause, "decimal("+d.name+im.subscript(nil, d.dimensions(), nil)+", 0.."+strconv.Itoa(d.digits)+")")
	}
}
