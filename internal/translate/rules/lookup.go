package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// lookup returns the variables that a name in sentence at can mean. There are
// several if it stands for a fixed few, as x_i does for x_1 and x_2.
func (d *draft) lookup(name *expr, at int) []*variable {
	if name.means != nil {
		return []*variable{name.means}
	}
	written := name.text + strings.Join(name.subs, "")
	for _, matches := range []func(v *variable) bool{
		func(v *variable) bool { return v.tag != "" && v.base+v.tag == written },
		func(v *variable) bool {
			return v.base == name.text && v.tag == "" && (name.subs != nil) == (v.index != "" || v.run != nil)
		},
		func(v *variable) bool { return v.base == name.text && v.tag == "" },
		func(v *variable) bool {
			return v.base == name.text && !strings.ContainsFunc(written[len(name.text):], unicode.IsDigit)
		},
		func(v *variable) bool { return v.base+v.tag+v.index == written || v.base+v.tag+"i" == written },
	} {
		if found := d.nearest(matches, at); found != nil {
			return found
		}
	}
	return nil
}

// nearest keeps, of variables with one name, those declared last before the
// sentence. A constraints section speaks of them all.
func (d *draft) nearest(matches func(*variable) bool, at int) []*variable {
	var found []*variable
	for _, v := range d.variables {
		if v.base == "" || !matches(v) {
			continue
		}
		same := slices.IndexFunc(found, func(w *variable) bool { return w.base == v.base && w.tag == v.tag })
		switch {
		case same < 0 || found[same].at == v.at || d.sentences[at].section != inInput:
			found = append(found, v)
		case v.at <= at:
			found[same] = v
		}
	}
	return found
}

// resolve is lookup for a statement that may be careless of case.
func (d *draft) resolve(name *expr, at int) []*variable {
	if found := d.lookup(name, at); found != nil {
		return found
	}
	return d.nearest(func(v *variable) bool { return strings.EqualFold(v.base, name.text) }, at)
}

func (d *draft) isDeclared(name *expr, s *sentence) bool {
	return slices.ContainsFunc(d.lookup(name, s.index), func(v *variable) bool {
		return name.subs == nil || v.tag != "" || v.index != "" || v.run != nil || v.kind == text
	})
}

func (d *draft) isKnown(b bound) bool {
	return !slices.ContainsFunc(b.names(), func(name *expr) bool {
		return d.resolve(name, b.at) == nil && d.meaningOf(name, b.at) == nil && !isIndexLetter(name)
	})
}

// adoptCount reports whether a count can be computed. A name that is new in it
// goes to the last number that was listed without one.
func (d *draft) adoptCount(count *expr, s *sentence) bool {
	for _, name := range count.names() {
		if d.isKnown(bound{name, s.index}) {
			continue
		}
		scalars := d.all(func(v *variable) bool { return v.base == "" && v.run == nil && v.kind == integer })
		if len(scalars) == 0 {
			return false
		}
		latest := keep(scalars, func(v *variable) bool { return v.at == scalars[len(scalars)-1].at })
		latest[d.choose(len(latest), 1)].call(name)
	}
	return true
}

// adoptNames gives anonymous variables the names that the bounds after them
// use: "n integers (1 <= a_i <= 9)".
func (d *draft) adoptNames() {
	for _, s := range d.sentences {
		for _, part := range s.withAsides() {
			for _, a := range part.atoms {
				if a.relation != nil && s.section != inLegend {
					for _, name := range a.relation.subjects() {
						d.adopt(name, s)
					}
				} else if a.word == aName && a.expr.subs != nil && s.section == inInput {
					d.adopt(a.expr, s)
				}
			}
		}
	}
}

// adoptOwnName reads "an integer (2 <= n <= 9)", before n can be taken for the length of a string.
func (d *draft) adoptOwnName(s *sentence) {
	declared := d.all(func(v *variable) bool { return v.at == s.index })
	if s.parent != nil && s.atoms[0].relation != nil && len(declared) == 1 && d.isScalar(declared[0]) {
		for _, name := range s.atoms[0].relation.subjects() {
			d.adopt(name, s.parent)
		}
	}
}

func (d *draft) adopt(name *expr, s *sentence) {
	if d.resolve(name, s.index) != nil || isIndexLetter(name) || d.lengths[name.text] != nil {
		return
	}
	var heir *variable
	for _, v := range d.variables {
		if isText(v) && name.subs == nil && v.base == "" && d.isNumber(name) {
			// "a string" under 1 <= n <= 9: the number can only be its length.
			if v.length == nil && len(d.all(isText)) == 1 && len(d.variables) == 1 {
				d.nameLength(v, bound{name, s.index})
			}
			continue
		}
		fits := v.base == "" && v.at <= s.index && (name.subs == nil || v.dims() > 0 || v.kind == text || v.inCases() || len(d.lineOf(v)) > 1)
		if fits && (heir == nil || v.at > heir.at && s.section == inInput && s.index-heir.at > 0 && s.index-v.at < 2) {
			heir = v
		}
	}
	if heir == nil {
		return
	}
	line := d.lineOf(heir)
	if heir.dims() > 0 && heir.run == nil || heir.run != nil || name.subs == nil || len(line) == 1 || !slices.Contains(name.subs, "i") {
		heir.call(name)
		return
	}
	for i, v := range line { // "three integers (1 <= a_i <= 9)"
		if v.base == "" {
			v.base, v.tag = name.text, strconv.Itoa(i+1)
		}
	}
}

// isNumber reports whether some formula gives a name, without bars, a range.
func (d *draft) isNumber(name *expr) bool {
	return slices.ContainsFunc(d.sentences, func(s *sentence) bool {
		return slices.ContainsFunc(s.withAsides(), func(part *sentence) bool {
			return slices.ContainsFunc(part.atoms, func(a *atom) bool {
				return a.relation != nil && direction(a.relation.ops[0]) != 0 &&
					slices.ContainsFunc(slices.Concat(a.relation.places...),
						func(e *expr) bool { return e.kind == nameExpr && e.text == name.text })
			})
		})
	})
}

func isIndexLetter(e *expr) bool {
	return e.kind == nameExpr && e.subs == nil && (e.text == "i" || e.text == "j")
}

func isIndex(subscript string) bool { return subscript != "" && strings.Trim(subscript, "ijk") == "" }

// meaningOf returns what a name that is not in the input stands for: what the
// statement defines it as, the product nm, or the square n2.
func (d *draft) meaningOf(name *expr, at int) *expr {
	if name.subs != nil {
		return nil
	}
	var meanings []*expr
	if defined := d.defined[name.text]; defined != nil {
		meanings = append(meanings, defined)
	}
	if letter := func(i int) *expr { return &expr{kind: nameExpr, text: name.text[i : i+1]} }; len(name.text) == 3 {
		meanings = append(meanings, binary(binary(letter(0), "*", letter(1)), "*", letter(2)))
	}
	if len(name.text) == 2 {
		first, second := &expr{kind: nameExpr, text: name.text[:1]}, &expr{kind: nameExpr, text: name.text[1:]}
		if meanings = append(meanings, binary(first, "*", second)); second.text == "2" {
			meanings = append(meanings, binary(first, "^", number(2)))
		}
	}
	for _, meaning := range meanings {
		if !slices.ContainsFunc(meaning.names(), func(name *expr) bool { return d.resolve(name, at) == nil }) {
			return meaning
		}
	}
	return nil
}

// nameOf returns an expression for v, naming it if the statement did not.
func (d *draft) nameOf(v *variable) *expr {
	for _, name := range []string{"n", "m", "q", "count"} {
		if v.base == "" && d.lookup(&expr{kind: nameExpr, text: name}, v.at) == nil {
			v.base = name
		}
	}
	return v.reference()
}

// scalars returns the single numbers that could count something, latest line first.
func (d *draft) scalars() []*variable {
	var found []*variable
	for _, v := range d.variables {
		if v.loop != nil && v.run == nil && v.kind == integer && d.isOpen(v.loop) {
			found = append(found, v)
		}
	}
	slices.SortStableFunc(found, func(a, b *variable) int { return b.at - a.at })
	return found
}

// isOpen reports whether what follows is still within a pass of l. Once the layout is whole, only cases count.
func (d *draft) isOpen(l *loop) bool {
	if d.current == nil {
		return !l.indexed()
	}
	for open := d.current; open != nil; open = open.parent {
		if open == l {
			return true
		}
	}
	return false
}

// guessCount picks what counts some lines or values when the statement does not
// say. The samples can overrule it.
func (d *draft) guessCount(s *sentence, what string) *expr {
	scalars := d.scalars()
	count := d.nameOf(scalars[d.choose(len(scalars), 1)])
	if len(scalars) > 1 || len(d.samples) == 0 {
		d.note("took %s as the number of %s in: %s", count.text, what, s.text)
	}
	return count
}

func (d *draft) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(d.notes, note) {
		d.notes = append(d.notes, note)
	}
}

// lineOf returns the variables that share a line with v, itself included.
func (d *draft) lineOf(v *variable) []*variable {
	for _, n := range v.loop.body {
		for _, items := range n.alternatives {
			var line []*variable
			for _, it := range items {
				if it.variable != nil {
					line = append(line, it.variable)
				}
			}
			if slices.Contains(line, v) {
				return line
			}
		}
	}
	return nil
}

func (d *draft) mentions(s *sentence, within span, v *variable) bool {
	return slices.ContainsFunc(s.atoms[within.from:within.to], func(a *atom) bool {
		return a.expr != nil && slices.ContainsFunc(a.expr.names(), func(name *expr) bool { return name.text == v.base })
	})
}

// sameValue reports whether two bounds are written alike.
func (d *draft) sameValue(a, b bound) bool {
	var same func(x, y *expr) bool
	same = func(x, y *expr) bool {
		x, y = x.withoutParens(), y.withoutParens()
		if x.kind == nameExpr && y.kind == nameExpr {
			return slices.Equal(d.resolve(x, a.at), d.resolve(y, b.at))
		}
		return x.kind == y.kind && x.text == y.text && slices.EqualFunc(x.args, y.args, same)
	}
	return same(a.expr, b.expr)
}

// variablesAt returns the variables that an atom declares or names.
func (d *draft) variablesAt(s *sentence, i int) []*variable {
	if i < 0 || i >= len(s.atoms) {
		return nil
	}
	a := s.atoms[i]
	if a.declares != nil {
		return keep(a.declares, func(v *variable) bool { return slices.Contains(d.variables, v) })
	}
	if a.expr == nil || s.word(i+1) == "th" || !a.expr.isVariable() && (a.expr.kind != parenExpr || !allVariables(a.expr.args)) {
		return nil
	}
	var found []*variable
	for _, name := range a.expr.names() {
		for _, v := range d.lookup(name, s.index) {
			if !slices.Contains(found, v) {
				found = append(found, v)
			}
		}
	}
	return found
}

// listAround returns the variables of the list "a, b and c" that includes atom i.
func (d *draft) listAround(s *sentence, i int) ([]*variable, span) {
	if d.variablesAt(s, i) == nil {
		return nil, span{}
	}
	reachOf := func(step int) int {
		end := i
		for k := i + step; s.word(k) == "," || s.word(k) == "and" || k != end+step && d.variablesAt(s, k) != nil; k += step {
			if s.atoms[k].expr != nil && s.atoms[i].expr != nil {
				end = k
			}
		}
		return end
	}
	list := span{reachOf(-1), reachOf(1) + 1}
	var found []*variable
	for k := list.from; k < list.to; k++ {
		for _, v := range d.variablesAt(s, k) {
			if !slices.Contains(found, v) {
				found = append(found, v)
			}
		}
	}
	return found, list
}

// latest returns the variables that pass a test on the last line, up to
// sentence at, that has any.
func (d *draft) latest(at int, test func(*variable) bool) []*variable {
	for _, v := range slices.Backward(d.variables) {
		if v.at <= at && test(v) {
			return keep(d.lineOf(v), test)
		}
	}
	return nil
}

func (d *draft) all(test func(*variable) bool) []*variable {
	return keep(d.variables, test)
}

// keep returns the variables that pass a test, or nil.
func keep(variables []*variable, test func(*variable) bool) []*variable {
	var kept []*variable
	for _, v := range variables {
		if test(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

var equates = newPhrase(`(V) (?:\( [^)]* \) )?(?:is )?equal (?:to )?(E)`)

// findDefinitions finds "n = 2^p". It counts only if n turns out not to be in the input.
func findDefinitions(sentences []*sentence) map[string]*expr {
	defined := map[string]*expr{}
	define := func(name, meaning *expr) {
		const leastModulus = 1000 // a smaller constant is most likely an example
		value, _ := meaning.constant()
		if name.kind != nameExpr || name.subs != nil || isIndexLetter(name) || meaning.isConstant() && value < leastModulus ||
			defined[name.text] != nil ||
			meaning.kind != sumExpr && slices.ContainsFunc(meaning.names(), func(e *expr) bool { return e.subs != nil }) {
			return
		}
		defined[name.text] = &expr{kind: parenExpr, args: []*expr{meaning}}
	}
	for _, s := range sentences {
		for _, part := range s.withAsides() {
			for i, a := range part.atoms {
				if r := a.relation; r != nil && len(r.ops) == 1 && r.ops[0] == "=" && part.word(i-1) != "if" {
					define(r.places[0][0], r.places[1][0])
				}
			}
			for _, m := range equates.every(part) {
				define(part.atoms[m[1].from].expr, part.atoms[m[2].from].expr)
			}
		}
	}
	return defined
}
