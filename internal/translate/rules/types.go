package rules

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// completeTypes writes the type of each variable that is not an integer.
func (d *draft) completeTypes() {
	for _, pair := range d.twins {
		d.copyBounds(pair[0], pair[1])
	}
	below, above := d.bounded()
	for _, v := range d.variables {
		if v.dial > 0 {
			d.add(constraint{before: "padded(" + v.element() + ", 2)", looser: "padded(" + v.element() + ", 2)", isType: true})
			if !above[v] {
				d.requireChain(d.sentences[v.at], compare(v.reference(), "<", number(v.dial)))
			}
			d.order(side{}, "<=", side{variables: []*variable{v}})
			continue
		}
		// The samples say whether a variable of which nothing is said is a number.
		if v.kind == integer && !v.typed && !below[v] && !above[v] && !d.steers(v) && d.choose(2) == 1 {
			v.kind = text
		}
		if v.kind == integer && !v.typed && !d.steers(v) && d.samplesHaveDecimals() && d.choose(2) == 1 {
			v.kind = decimal
		}
		switch v.kind {
		case text:
			d.add(d.textType(v, above[v]))
		case decimal:
			if v.places == "" {
				v.places = "0..9"
				d.note("the statement does not say how many decimal places %s has; allowed up to 9", v.element())
			}
			d.add(constraint{before: "decimal(" + v.element() + ", " + v.places + ")", looser: "decimal(" + v.element() + ", 0..18)", isType: true})
		}
	}
}

var decimalSyntax = pattern(`\d\.\d`)

func (d *draft) samplesHaveDecimals() bool {
	return slices.ContainsFunc(d.samples, decimalSyntax().MatchString)
}

// copyBounds gives a variable "in the same format" the bounds of its model.
func (d *draft) copyBounds(from, to *variable) {
	if to.alphabet == "" {
		to.alphabet = from.alphabet
	}
	if _, above := d.bounded(); above[to] {
		return
	}
	for _, c := range d.constraints {
		if strings.Trim(c.subject, "|") == from.element() {
			c.subject = strings.Replace(c.subject, from.element(), to.element(), 1)
			d.add(c)
			d.order(side{variables: []*variable{to}}, "=", side{variables: []*variable{from}})
		}
	}
}

func (d *draft) textType(v *variable, hasLongest bool) constraint {
	c := constraint{subject: v.element(), isType: true}
	seen := d.alphabetOfSamples()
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
	if v.length == nil && !hasLongest && v.dims() == 2 && d.choose(2) == 0 {
		v.length = &bound{number(1), v.at} // the cells of a grid
	}
	if v.length == nil && !hasLongest {
		d.guessLength(v)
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
	c.looser = v.element() + " in " + class(v.alphabet+seen) + count
	return c
}

var glossesLength = newPhrase(`lengths?|size|width|columns|number of`)

// guessLength takes a string that has no stated length to be as long as a number
// before it says, as it is after "n — the length of the string".
func (d *draft) guessLength(v *variable) {
	candidates := slices.DeleteFunc(d.scalars(), func(n *variable) bool {
		return n.at > v.at || slices.Index(d.variables, n) > slices.Index(d.variables, v) || n == d.caseCounter() ||
			len(d.samples) == 0 && !glossesLength.in(d.sentences[n.at])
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
	if k := d.choose(len(candidates) + 1); k < len(candidates) {
		v.length = &bound{candidates[k].reference(), v.at}
		d.note("took %s as the length of %s", candidates[k].name, v.element())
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
