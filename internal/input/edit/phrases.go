package edit

import (
	"iter"
	"slices"
)

// Phrases lists what each run of items prints, in each block inside a choice. A rule that was inlined has no part of
// its own, but is such a run. A further use of the same choice is not entered.
func (t *tree) Phrases(choice Part) iter.Seq[string] {
	return func(yield func(string) bool) { t.phrasesWithin(choice, choice.item, yield) }
}

func (t *tree) phrasesWithin(p Part, choice *item, yield func(string) bool) bool {
	switch p.kind {
	case valueItem:
		return true
	case loopItem:
		for pass := range t.Passes(p) {
			if !t.phrasesOf(t.bodyOf(Row{p, pass}), choice, yield) {
				return false
			}
		}
		return true
	}
	b, ok := t.inside(p)
	return !ok || t.phrasesOf(b, choice, yield)
}

func (t *tree) phrasesOf(b body, choice *item, yield func(string) bool) bool {
	for from := range b.items {
		pr := printer{tree: t}
		for k := from; k < len(b.items); k++ {
			before := len(pr.out)
			if pr.body(body{&block{items: b.items[k : k+1]}, b.at}); len(pr.out) == 0 {
				break // the next run prints the same
			} else if len(pr.out) > before && !yield(string(pr.out)) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(b.parts, func(it *item) bool { return it != choice && !t.phrasesWithin(b.part(it), choice, yield) })
}
