package paperjson

import (
	"maps"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A combination picks one binding for each set of variables, which its first member stands for.
type combination map[*variable]*binding

// combinations pairs each binding of each word with the nearest binding of the others.
// Those apart have bindings from rules of which neither calls the other.
func (im *importer) combinations(c *clause, words []word) (together, apart []combination) {
	var groups []*variable
	options := map[*variable][]*binding{}
	size := 0
	for _, w := range words {
		if found := im.bindingsOf(w); found != nil && options[im.match(w).variables[0]] == nil {
			group := im.match(w).variables[0]
			groups, options[group], size = append(groups, group), found, size+len(found)
		}
	}
	if im.pairings += size * size; im.pairings > maxPairings {
		im.tooLarge(c.pos, maxPairings, "pairs of variables that share a constraint")
		return nil, nil
	}
	for _, group := range groups {
		for _, anchor := range options[group] {
			chosen, coexist := combination{}, true
			for _, other := range groups {
				chosen[other] = slices.MinFunc(options[other], func(a, b *binding) int { return anchor.distance(a) - anchor.distance(b) })
				coexist = coexist && anchor.distance(chosen[other]) < unrelated
			}
			list := &apart
			if coexist {
				list = &together
			}
			if !slices.ContainsFunc(*list, func(seen combination) bool { return maps.Equal(seen, chosen) }) {
				*list = append(*list, chosen)
			}
		}
	}
	return together, apart
}

const unrelated = 4 * maxBindings

// distance is least for a binding itself, then for those of its own rule, of
// the rules around it, and of the rules inside it.
func (v *binding) distance(other *binding) int {
	switch {
	case v == other:
		return 0
	case v.owner == other.owner:
		return 1 + max(v.nth-other.nth, other.nth-v.nth)
	case v.owner.isWithin(other.owner):
		return 2 * maxBindings
	case other.owner.isWithin(v.owner):
		return 3 * maxBindings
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
			if ref.Name = im.constants[w.text]; ref.Name == "" {
				ref.Name = freeIndex(w.text, indices)
			}
			continue
		}
		v := chosen[m.variables[0]]
		subs, dimensions := m.subs, v.dimensions()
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
