package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// completeTypes writes the type of each variable that is not an integer.
func (d *draft) completeTypes() {
	for _, v := range d.all(func(v *variable) bool { return v.width > 0 }) {
		v.kind = integer // whatever was said of the string that it is a field of
	}
	_, above := d.bounded()
	for _, v := range d.variables {
		if v.width > 0 {
			padded := fmt.Sprintf("padded(%s, %d)", v.element(), v.width)
			d.add(constraint{before: padded, looser: padded, isType: true})
			if !above[v] && v.dial > 0 {
				d.requireChain(d.sentences[v.at], compare(v.reference(), "<", number(v.dial)))
			}
			d.order(side{}, "<=", side{variables: []*variable{v}})
		}
		if d.menu != nil && v == d.menu.tag {
			continue
		}
		switch v.kind {
		case text:
			d.add(d.textType(v))
		case decimal:
			if v.places == "" {
				v.places = "0..9"
				d.note("the statement does not say how many decimal places %s has; allowed up to 9", v.element())
			}
			d.add(constraint{before: "decimal(" + v.element() + ", " + v.places + ")", looser: "decimal(" + v.element() + ", 0..18)", isType: true})
		}
	}
}

// copyBounds gives each variable that has a model, and no bounds of its own, those of the model.
func (d *draft) copyBounds() {
	_, above := d.bounded()
	copies := d.all(func(v *variable) bool { return v.model != nil && !above[v] })
	for _, c := range d.constraints {
		changed := false
		rename := func(text string) string {
			return identifier().ReplaceAllStringFunc(text, func(word string) string {
				if i := slices.IndexFunc(copies, func(v *variable) bool { return v.model.name == word }); i >= 0 {
					changed = true
					return copies[i].name
				}
				return word
			})
		}
		copied := constraint{before: rename(c.before), subject: rename(c.subject), after: rename(c.after),
			source: c.source}
		if changed && c.when == "" {
			d.add(copied)
		}
	}
	for _, v := range d.all(func(v *variable) bool { return v.model != nil }) {
		v.kind, v.alphabet = v.model.kind, cmp.Or(v.alphabet, v.model.alphabet)
		if v.length == nil && v.model.length != nil && !above[v] {
			v.length = &bound{v.model.length.expr, v.at}
		}
		if slices.Contains(copies, v) {
			d.order(side{variables: []*variable{v}}, "=", side{variables: []*variable{v.model}})
		}
	}
}

// settleTexts looks to the samples for the strings that the statement gives no length.
func (d *draft) settleTexts() {
	_, above := d.bounded()
	for _, v := range d.all(func(v *variable) bool { return isText(v) && !above[v] && v.width == 0 }) {
		if v.choices = d.listedWords(v); v.choices != nil {
			continue
		}
		if d.isOneCharacter(v) {
			v.length = &bound{number(1), v.at}
		} else {
			d.guessLength(v)
		}
	}
}

func (d *draft) textType(v *variable) constraint {
	c := constraint{subject: v.element(), isType: true}
	seen := v.alphabetOfSamples()
	if v.choices != nil {
		quoted := make([]string, len(v.choices))
		for i, choice := range v.choices {
			quoted[i] = quote(choice)
		}
		c.after = " in {" + strings.Join(quoted, ", ") + "}"
		c.looser = v.element() + " in " + class(strings.Join(v.choices, "")+seen) + "+"
		return c
	}
	switch {
	case v.alphabet == "" && seen == "":
		d.note("the statement does not say which characters %s holds; allowed all", v.element())
	case v.alphabet == "":
		v.alphabet = seen
		d.note("the statement does not say which characters %s holds; took them from the samples", v.element())
	}
	count, rest := "+", "*"
	if v.mayBeNil || slices.ContainsFunc(d.constraints, func(c constraint) bool { return c.before == "0 <= " && c.subject == "|"+v.element()+"|" }) {
		count = "*"
	}
	if v.length != nil {
		if length, ok := d.show(*v.length); ok {
			count, rest = "{"+length+"}", "{"+length+"-1}"
		}
	}
	if count == "{1}" {
		count = ""
	}
	c.after = " in " + class(v.alphabet) + count
	if v.noZero && strings.Trim(v.alphabet, digits) == "" && count != "" {
		c.after = " in " + class(strings.ReplaceAll(v.alphabet, "0", "")) + class(v.alphabet) + rest
	}
	if shape := v.shapeOfSamples(); shape != "" {
		c.after = " in " + shape
	}
	c.looser = v.element() + " in " + class(v.alphabet+seen) + count
	return c
}

// listedWords returns the words that the statement lists beside those that the samples give v, if it lists them all.
func (d *draft) listedWords(v *variable) []string {
	var words []string
	for _, s := range d.sentences {
		for i := range s.atoms {
			literals, _ := literalsAt(s, i)
			isSeen := func(word string) bool { return slices.Contains(v.seen, word) }
			inCapitals := len(literals) > 1 && !slices.ContainsFunc(literals,
				func(w string) bool { return w == strings.ToLower(w) })
			if (s.word(i) == aQuote || inCapitals && v.alphabet == "") && slices.ContainsFunc(literals, isSeen) &&
				(len(literals) > 1 || s.section != inLegend) {
				words = append(words, literals...)
			}
		}
	}
	slices.Sort(words)
	words = slices.Compact(words)
	if len(words) < 2 || slices.ContainsFunc(v.seen, func(word string) bool { return !slices.Contains(words, word) }) {
		return nil
	}
	d.note("took the words that the statement lists as all that %s can be", v.element())
	return words
}

var saysOneCharacter = newPhrase(`character|letter|sign|direction|Q`)

// isOneCharacter reports whether v is the cell of a grid, or a value that both the wording and the samples make a
// character.
func (d *draft) isOneCharacter(v *variable) bool {
	if slices.ContainsFunc(v.seen, func(word string) bool { return len(word) > 1 }) {
		return false
	}
	if v.dims() == 2 {
		return true
	}
	if len(v.seen) < 2 || isStringNoun(v.noun) || !slices.ContainsFunc(d.sentences, saysOneCharacter.in) {
		return false
	}
	d.note("took %s to be one character, as it is in the samples", v.element())
	return true
}

var glossesLength = newPhrase(`lengths?|size|width|columns|number of`)

// guessLength takes a string that has no stated length to be as long as a number
// before it says, as it is after "n — the length of the string".
func (d *draft) guessLength(v *variable) {
	candidates := slices.DeleteFunc(d.scalars(), func(n *variable) bool {
		if len(d.samples) > 0 {
			return !slices.Contains(v.lengths, n) || n == d.caseCounter()
		}
		return n.born > v.born || n == d.caseCounter() || !glossesLength.in(d.sentences[n.at])
	})
	// A number that counts nothing else is the likelier.
	slices.SortStableFunc(candidates, func(a, b *variable) int {
		if d.steers(a) == d.steers(b) {
			return 0
		} else if d.steers(a) {
			return 1
		}
		return -1
	})
	if len(candidates) > 0 {
		v.length = &bound{candidates[0].reference(), v.at}
		d.note("took %s as the length of %s", candidates[0].name, v.element())
	}
}

// class spells a set of characters; the empty set stands for all but the space.
func class(alphabet string) string {
	chars := slices.DeleteFunc([]byte(alphabet), func(c byte) bool { return c < ' ' || c > '~' })
	if len(chars) == 0 {
		return "[!-~]"
	}
	slices.Sort(chars)
	return syntax.ClassText(string(slices.Compact(chars)))
}
