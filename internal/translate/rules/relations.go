package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// A constraint is one line of the grammar. Those that differ only in their
// subject are printed as one: 1 <= n, m <= 100.
type constraint struct {
	before, subject, after string
	source                 *sentence
	// looser replaces the constraint if a sample contradicts it.
	looser string
	// links are the single comparisons that a chain implies, of which a sample
	// may contradict only some.
	links []string
	// floor is the least value of the samples as a bound. Samples are often smaller than any real test.
	floor string
	// guess is the note that goes with a constraint which the statement only suggests.
	guess string
	// isType marks one without which the variable would be an integer.
	isType bool
	// when is its condition, and tag the form of a line that it was said of.
	when, tag string
	// tentative marks one that the story only suggests, which a sample may overrule without a word.
	tentative bool
}

func (c constraint) text() string { return c.before + c.subject + c.after }

func (c constraint) String() string {
	if c.when == "" {
		return c.text()
	}
	return c.text() + " if " + c.when
}

func (d *draft) require(s *sentence, text string) { d.add(constraint{before: text, source: s}) }

func (d *draft) add(c constraint) {
	c.when, c.tag, c.tentative = cmp.Or(c.when, d.when), cmp.Or(c.tag, d.tag), c.tentative || d.tentative
	if c.guess = cmp.Or(c.guess, d.guess); c.guess != "" {
		c.tentative = true
	}
	if len(d.constraints) >= maxConstraints && !c.isType {
		d.doubt(c)
	} else if !slices.ContainsFunc(d.constraints, func(old constraint) bool {
		return old.String() == c.String() && old.tag == c.tag
	}) {
		d.constraints = append(d.constraints, c)
	}
}

var (
	hypothesis = newPhrase(`if|when|whenever|otherwise|unless|iff|case|mean|denote|represent|example|for which|such that|there (?:is|are|exists?)|at least one|either|let|points are`)
	qualifies  = newPhrase(`^(?:, )?(?:only )?(?:if|when|whenever|provided)`)
	defines    = newPhrase(`^(?:, )?(?:denote|mean|indicate|represent|when|for (?:a|an|the))`)
	assertion  = newPhrase(`guaranteed|satisfy|holds?|constraints?|conditions?|always|additionally|fixed|fix`)
	noSuchPair = newPhrase(`(?:no|not) .*(?:such that|that|with) (R)(?: and R)?$`)
	sumOf      = newPhrase(`sum of(?: all| the| values| of)*$`)
)

// readRelations turns the comparisons that a sentence asserts into constraints.
func (d *draft) readRelations(s *sentence) {
	if m := noSuchPair(s, s.all()); m != nil && d.requireDistinct(s, m[1].from, "=", "and") {
		s.useRelations(s.all())
	}
	if m := differWhenApart(s, s.all()); m != nil && pairsIndices(s.atoms[m[2].from].relation) &&
		d.requireDistinct(s, m[1].from, "!=", "or") {
		s.useRelations(m[0])
	}
	if d.readConditional(s) {
		return
	}
	d.shareEnds(s)
	for i, a := range s.atoms {
		switch {
		case a.relation == nil || a.used:
		case d.isQuantifier(a.relation, s):
			a.used = true
		case !d.asserts(s, i):
		case d.requireDistinct(s, i, "!=", "or"):
		case s.word(i+1) == "or" || s.word(i+1) == "," && s.word(i+2) == "or":
			d.requireEither(s, i)
		case s.word(i-1) == "or":
		case sumOf(s, span{0, i}) != nil && len(a.relation.ops) == 1:
			r := a.relation
			a.used = d.requireRelation(s, compare(&expr{kind: sumExpr, args: r.places[0][:1]}, r.ops[0], r.places[1][0]))
			if sharedSubject(s, i) != nil {
				d.doubts = append(d.doubts, s) // the relation holds only the last of the sums
			}
		default:
			a.used = d.requireRelation(s, a.relation)
		}
	}
}

var differWhenApart = newPhrase(`(R)(?: or R)* (?:, )?(?:if|when|whenever) (R)$`)

// pairsIndices reports whether a relation is i != j or i < j.
func pairsIndices(r *relation) bool {
	return len(r.ops) == 1 && (r.ops[0] == "!=" || r.ops[0] == "<") && isIndexLetter(r.places[0][0]) &&
		isIndexLetter(r.places[1][0])
}

var twoRelations = newPhrase(`R , R`)

// shareEnds reads "1 <= a < b, c < d <= 9" as two chains from 1 to 9, if nothing else bounds b or c.
func (d *draft) shareEnds(s *sentence) {
	for _, m := range twoRelations.every(s) {
		first, second := s.atoms[m[0].from].relation, s.atoms[m[0].to-1].relation
		if len(first.ops) != 2 || len(second.ops) != 2 || direction(first.ops[0]) <= 0 || direction(second.ops[1]) <= 0 ||
			!first.places[0][0].isConstant() || first.places[2][0].kind != nameExpr || second.places[0][0].kind != nameExpr {
			continue
		}
		d.postponed = append(d.postponed, func() {
			below, above := d.bounded()
			b, c := d.resolve(first.places[2][0], s.index), d.resolve(second.places[0][0], s.index)
			if len(b) == 1 && len(c) == 1 && !above[b[0]] && !below[c[0]] {
				d.requireChain(s, compare(b[0].reference(), second.ops[1], second.places[2][0]))
				d.requireChain(s, compare(first.places[0][0], first.ops[0], c[0].reference()))
			}
		})
	}
}

// isQuantifier reports whether a relation only says what an index ranges over.
func (d *draft) isQuantifier(r *relation, s *sentence) bool {
	free := false
	for _, name := range r.names() {
		known := d.resolve(name, s.index)
		if name.subs != nil && (known == nil || known[0].tag == "" && len(r.ops) < 2) {
			return false
		}
		free = free || known == nil && len(name.text) == 1 && d.lengths[name.text] == nil && (isIndexLetter(name) || d.isSubscript(name.text, s))
	}
	return free && !slices.ContainsFunc(r.subjects(), func(e *expr) bool { return e.subs != nil })
}

func (d *draft) isSubscript(letter string, s *sentence) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return strings.Contains(strings.Join(t.subs, ""), letter) }) ||
		strings.Contains(s.text, letter+"-th")
}

// asserts tells a relation that holds from one that is a condition or a definition.
func (d *draft) asserts(s *sentence, i int) bool {
	r := s.atoms[i].relation
	isRange := len(r.ops) >= 2 && direction(r.ops[0]) != 0 && (r.places[0][0].isConstant() || r.places[len(r.ops)][0].isConstant())
	after := span{i + 1, len(s.atoms)}
	supposed := hypothesis(s, span{0, i}) != nil || qualifies(s, after) != nil ||
		r.ops[0] == "=" && defines(s, after) != nil
	isCase := func(k int) bool { // the "for t = 1" that one of several ranges has
		return s.word(k-1) == "for" && s.word(k) == aRelation && s.atoms[k].relation.ops[0] == "=" &&
			!d.isQuantifier(s.atoms[k].relation, s)
	}
	switch {
	case isCase(i) || isCase(i+2):
		return false
	case s.parent != nil:
		conditional := s.parent.word(0) == "if" && i == 0 && !isRange && d.tag == "" ||
			r.ops[0] == "=" && hypothesis.in(s.parent) && r.places[1][0].kind != setExpr && s.word(i+1) != "or" &&
				!d.declaresAll(s, r)
		return !supposed && !conditional
	case isRange:
		return (s.word(0) != "if" || d.tag != "") && s.word(i-1) != "if" && s.word(i-1) != "which" &&
			qualifies(s, after) == nil
	case supposed:
		return false
	}
	if r.ops[0] == "=" && r.places[0][0].kind == binaryExpr && s.word(i-1) == "," && d.declaresAll(s, r) {
		return true // "numbers a and b, a + b = n"
	}
	return s.section == inConstraints || assertion.in(s) || i == 0 || r.ops[0] != "=" && (s.word(i-1) == "," || s.word(i-1) == "with" || s.word(i-1) == "where" || s.word(i-1) == "and" || s.atoms[i].declares != nil)
}

// declaresAll reports whether the left side of a relation has only single values that its own sentence lists.
func (d *draft) declaresAll(s *sentence, r *relation) bool {
	names := r.places[0][0].names()
	return names != nil && !slices.ContainsFunc(names, func(name *expr) bool {
		found := d.lookup(name, s.index)
		return len(found) != 1 || found[0].at != s.index || found[0].dims() > 0 || d.menu != nil && found[0].loop == d.menu.loop
	})
}

// requireRelation adds a constraint for each way to pick from the lists in r.
func (d *draft) requireRelation(s *sentence, r *relation) bool {
	if len(r.names()) > maxVariables || len(d.orderings) > 4*maxConstraints {
		return false
	}
	if r.elision() >= 0 {
		return d.requireMonotone(s, r)
	}
	if first, last := r.places[1][0].interval(); first != nil && len(r.ops) == 1 && r.ops[0] == "∈" {
		return d.requireRelation(s, &relation{[][]*expr{{first}, r.places[0], {last}}, []string{"<=", "<="}})
	}
	if len(r.ops) == 3 && r.ops[1] == "!=" && direction(r.ops[0]) != 0 && direction(r.ops[0]) == direction(r.ops[2]) {
		// 1 <= u != v <= n bounds both.
		both := [][]*expr{r.places[0], slices.Concat(r.places[1], r.places[2]), r.places[3]}
		return d.requireRelation(s, &relation{both, []string{r.ops[0], r.ops[2]}}) &&
			d.requireRelation(s, &relation{r.places[1:3], r.ops[1:2]})
	}
	oneWay := !slices.ContainsFunc(r.ops, func(op string) bool { return direction(op) == 0 || direction(op) != direction(r.ops[0]) })
	if len(r.ops) > 1 && !oneWay {
		ok := true
		for i, op := range r.ops {
			right := r.places[i+1]
			if op == "=" && !slices.Contains(r.ops, "!=") && !slices.ContainsFunc(r.ops, func(op string) bool { return direction(op) != 0 }) {
				right = r.places[len(r.ops)]
			}
			ok = d.requireRelation(s, &relation{places: [][]*expr{r.places[i], right}, ops: []string{op}}) && ok
		}
		return ok
	}
	if k := slices.IndexFunc(r.places, func(p []*expr) bool { return len(p) > 1 }); k >= 0 {
		ok := true
		for _, e := range r.places[k] {
			one := &relation{places: slices.Clone(r.places), ops: r.ops}
			one.places[k] = []*expr{e}
			ok = d.requireRelation(s, one) && ok
		}
		return ok
	}
	if d.describesText(s, r) || d.requireChain(s, withNeighbour(r)) {
		return true
	}
	if known := d.knownPart(r, s.index); known != nil {
		d.requireChain(s, known)
	}
	return false
}

// knownPart returns what a chain says without the terms that cannot be written:
// 1 <= k <= min(f(n), 9) still bounds k.
func (d *draft) knownPart(r *relation, at int) *relation {
	canShow := func(e *expr) bool { _, ok := d.show(bound{e, at}); return ok }
	known := &relation{}
	for i, place := range r.places {
		e := place[0]
		if i == len(r.ops) && e.kind == callExpr && e.text == "min" && direction(r.ops[0]) > 0 {
			if k := slices.IndexFunc(e.args, canShow); k >= 0 {
				e = e.args[k]
			}
		}
		if !canShow(e) {
			continue
		}
		if known.places = append(known.places, []*expr{e}); len(known.places) > 1 {
			known.ops = append(known.ops, r.ops[i-1])
		}
	}
	if known.ops == nil || direction(r.ops[0]) == 0 {
		return nil
	}
	return known
}

// withNeighbour reads a_i < a_i + 1, which lost its braces, as a_i < a_{i+1}.
func withNeighbour(r *relation) *relation {
	if len(r.ops) != 1 {
		return r
	}
	sides := []*expr{r.places[0][0], r.places[1][0]}
	for k, e := range sides {
		other := sides[1-k]
		if e.kind == binaryExpr && e.args[1].text == "1" && other.kind == nameExpr && len(other.subs) == 1 &&
			e.args[0].text == other.text && slices.Equal(e.args[0].subs, other.subs) {
			sides[k] = &expr{kind: nameExpr, text: other.text, subs: []string{other.subs[0] + e.text + "1"}}
			return compare(sides[0], r.ops[0], sides[1])
		}
	}
	return r
}

// requireChain adds a relation with one expression in each place.
func (d *draft) requireChain(s *sentence, r *relation) bool {
	for member, members := 0, 1; member < members; member++ {
		w := renderer{draft: d, at: s.index, member: member}
		var parts []string
		var sides []side
		for _, place := range r.places {
			w.seen = nil
			parts = append(parts, w.expr(place[0]))
			sides = append(sides, side{variables: w.seen, absolute: place[0].kind == barsExpr,
				several: place[0].kind == sumExpr || len(w.seen) > 1, partial: namesFewElements(place[0], parts[len(parts)-1])})
		}
		if w.failed || !slices.ContainsFunc(sides, func(s side) bool { return s.variables != nil }) {
			return false
		}
		members = w.members
		isWhole := func(s side) bool { return s.variables != nil && s.variables[0].kind == integer }
		if slices.ContainsFunc(parts, dottedThousands().MatchString) && slices.ContainsFunc(sides, isWhole) {
			d.doubts = append(d.doubts, s)
		}
		if len(parts) == 2 && strings.Trim(parts[0], "()") == strings.Trim(parts[1], "()") {
			if r.ops[0] != "=" && !strings.HasPrefix(parts[0], "|") {
				return false // a subscript was lost
			}
			continue
		}
		for _, let := range w.lets {
			d.require(s, let)
		}
		c := constraint{source: s}
		subject := -1
		if len(parts) == 3 && r.places[1][0].isVariable() {
			subject = 1
		}
		for k := range 2 {
			if len(parts) == 2 && direction(r.ops[0]) > 0 && r.places[k][0].isVariable() && r.places[1-k][0].isConstant() {
				subject = k
			}
		}
		if subject >= 0 && strings.ContainsAny(parts[subject], "(*^") { // a name that stands for a formula
			subject = -1
		}
		for i, part := range parts {
			op := ""
			if i > 0 {
				op = r.ops[i-1]
				if isSet := r.places[i][0].kind == setExpr; isSet != (op == "∈") && op != "=" {
					return false
				} else if isSet {
					op = "in"
				}
				d.order(sides[i-1], op, sides[i])
				op = " " + op + " "
			}
			switch {
			case i == subject:
				c.before, c.subject = c.before+op, part
			case subject >= 0 && i > subject:
				c.after += op + part
			default:
				c.before += op + part
			}
		}
		for i := range parts {
			for k := i + 1; k < len(parts) && len(parts) > 2; k++ {
				if op := r.ops[i]; sides[i].variables != nil || sides[k].variables != nil {
					c.links = append(c.links, parts[i]+" "+op+" "+parts[k])
				}
			}
		}
		if subject == 1 && len(parts) == 3 && len(sides[1].variables) == 1 && !sides[1].absolute {
			// A value such as -1 often stands for "none", outside the range that is stated.
			if k := slices.IndexFunc(sides[1].variables[0].seen, func(w string) bool {
				return w == "-1" || w == "0" && parts[0] != "0"
			}); k >= 0 {
				c.looser = c.text() + " or " + parts[1] + " = " + sides[1].variables[0].seen[k]
			}
		}
		if subject == 1 && len(sides[1].variables) == 1 && !sides[1].absolute && direction(r.ops[0]) > 0 {
			stated, isConstant := r.places[0][0].constant()
			if least, _, ok := sides[1].variables[0].span(); ok && isConstant && 0 <= least && least < stated {
				c.floor = strconv.FormatFloat(least, 'f', -1, 64) + " <= " + parts[1]
			}
		}
		d.add(c)
	}
	return true
}

// dottedThousands matches what is a hundred in English, and a hundred thousand in German.
var dottedThousands = lazy.Regexp(`^-?[1-9]\d{0,2}\.000$`)

var everyElement = lazy.Regexp(`_(?:[ij]|\{i,j\}|\{j,i\}|\{i[-+]1\})$`)

// namesFewElements reports whether a name, as it is written in the grammar, is one such as a_1 or a_{i,i}.
func namesFewElements(e *expr, written string) bool {
	return e.kind == nameExpr && strings.Contains(written, "_") && !strings.HasSuffix(written, "|") &&
		!everyElement().MatchString(written)
}

// requireMonotone reads 1 <= x_1 < x_2 < ... < x_n <= 9.
func (d *draft) requireMonotone(s *sentence, r *relation) bool {
	goes := func(way int) bool {
		return slices.ContainsFunc(r.ops, func(op string) bool { return direction(op) == way })
	}
	if goes(1) && goes(-1) {
		return false
	}
	if last := len(r.ops) - 1; (r.ops[0] == "=" || r.ops[last] == "=") && direction(r.ops[last/2]) != 0 {
		// 0 = a_1 < ... < a_n fixes one end, and bounds the rest.
		k := slices.Index(r.ops, "=")
		weak := &relation{places: r.places, ops: slices.Clone(r.ops)}
		weak.ops[k] = strings.TrimSuffix(r.ops[last/2], "=") + "="
		return d.requireChain(s, compare(r.places[k][0], "=", r.places[k+1][0])) && direction(weak.ops[k]) != 0 &&
			d.requireMonotone(s, weak)
	}
	dots := r.elision()
	if dots == 0 || r.places[dots-1][0].kind != nameExpr {
		return false
	}
	base := r.places[dots-1][0].text
	element := &expr{kind: nameExpr, text: base, subs: []string{"i"}}
	next := &expr{kind: nameExpr, text: base, subs: []string{"i+1"}}
	if found := d.resolve(element, s.index); found != nil && found[0].dims() == 2 { // along each row
		element.subs, next.subs = []string{"i", "j"}, []string{"i", "j+1"}
	}
	bounds := &relation{}
	for i, place := range r.places {
		inRun := place[0].kind == dotsExpr || place[0].kind == nameExpr && place[0].text == base
		if n := len(bounds.places); inRun && n > 0 && bounds.places[n-1][0] == element {
			continue
		}
		if inRun {
			place = []*expr{element}
		}
		if bounds.places = append(bounds.places, place); i > 0 {
			bounds.ops = append(bounds.ops, r.ops[i-1])
		}
	}
	if bounds.ops != nil && !d.requireRelation(s, bounds) {
		return false
	}
	return d.requireChain(s, compare(element, r.ops[dots-1], next))
}

// joined returns the relations from atom i on that a conjunction links.
func joined(s *sentence, i int, conjunction string) ([]*relation, span) {
	relations, all := []*relation{s.atoms[i].relation}, span{i, i + 1}
	for k := i + 1; k < len(s.atoms); k++ {
		if s.word(k) == aRelation && s.word(k-1) == conjunction {
			relations, all.to = append(relations, s.atoms[k].relation), k+1
		} else if s.word(k) != "," && s.word(k) != conjunction {
			break
		}
	}
	return relations, all
}

// requireDistinct reads a_i != a_j, (a_i, b_i) != (a_j, b_j) and
// "a_i != a_j or b_i != b_j", or their opposites after a denial.
func (d *draft) requireDistinct(s *sentence, i int, op, conjunction string) bool {
	relations, all := joined(s, i, conjunction)
	var left, right []*expr
	for _, r := range relations {
		if len(r.ops) != 1 || r.ops[0] != op {
			return false
		}
		for k, side := range []*[]*expr{&left, &right} {
			if e := r.places[k][0]; e.kind == parenExpr {
				*side = append(*side, e.args...)
			} else {
				*side = append(*side, e)
			}
		}
	}
	var columns []*variable
	reversed := len(left) == 2 && len(right) == 2 && left[0].text == right[1].text && left[1].text == right[0].text
	for k, x := range left {
		if len(left) != len(right) || x.kind != nameExpr || x.text != right[k].text && !reversed || slices.Equal(x.subs, right[k].subs) ||
			strings.ContainsAny(strings.Join(slices.Concat(x.subs, right[k].subs), ""), "+-0123456789") {
			return false
		}
		found := d.resolve(x, s.index)
		if found == nil || found[0].tag != "" && !slices.Contains(x.subs, "i") {
			return false
		}
		columns = append(columns, found...)
	}
	if reversed {
		d.graph.noRepeats, d.graph.undirected = append(d.graph.noRepeats, claim{s, all}), true
	} else {
		d.requireDifferent(s, columns, len(left) > 1)
	}
	s.useRelations(all)
	return true
}

// requireEither reads "a = 0 or a = 1", and any other alternatives.
func (d *draft) requireEither(s *sentence, i int) {
	relations, all := joined(s, i, "or")
	if len(relations) < 2 {
		return
	}
	set := &expr{kind: setExpr}
	for _, r := range relations {
		if len(r.ops) == 1 && r.ops[0] == "=" && r.places[1][0].isConstant() && d.sameValue(bound{r.places[0][0], s.index}, bound{relations[0].places[0][0], s.index}) {
			set.args = append(set.args, r.places[1][0])
		}
	}
	if len(set.args) == len(relations) {
		if d.requireRelation(s, compare(relations[0].places[0][0], "=", set)) {
			s.useRelations(all)
		}
		return
	}
	w := renderer{draft: d, at: s.index}
	if text := w.relations(relations, " or "); !w.failed {
		for _, r := range relations { // alternatives that are all ranges or values bound their subject
			for _, name := range r.subjects() {
				d.order(side{variables: d.resolve(name, s.index)}, "=", side{})
			}
		}
		d.require(s, text)
		s.useRelations(all)
	}
}

func (r *renderer) relations(relations []*relation, separator string) string {
	var parts []string
	for _, rel := range relations {
		text := r.list(rel.places[0])
		for i, op := range rel.ops {
			if rel.places[i+1][0].kind == setExpr {
				op = "in"
			}
			text += " " + op + " " + r.list(rel.places[i+1])
		}
		parts = append(parts, text)
	}
	if r.members > 1 {
		return r.fail()
	}
	return strings.Join(parts, separator)
}
