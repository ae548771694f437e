package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// A formulaParser finds the mathematics in running text. Each method reads as
// much as makes sense at pos, or returns nil and leaves pos alone.
type formulaParser struct {
	tokens []token
	pos    int
	names  map[string]bool // words known to be variables; nil if every word is one
	depth  int
	steps  int
}

// Limits on nesting, and on the backtracking that unclosed brackets cause.
const (
	maxFormulaDepth = 12
	maxFormulaSteps = 10_000
)

// parseExpr reads a subscript or other fragment that is all mathematics.
func parseExpr(text string) *expr {
	p := formulaParser{tokens: lex(text)}
	if e := p.sum(); p.pos == len(p.tokens) {
		return e
	}
	return nil
}

func (p *formulaParser) peek(ahead int) token {
	if i := p.pos + ahead; i >= 0 && i < len(p.tokens) {
		return p.tokens[i]
	}
	return token{kind: newlineToken}
}

func (p *formulaParser) accept(symbol string) bool {
	if !p.peek(0).is(symbol) {
		return false
	}
	p.pos++
	return true
}

func (p *formulaParser) atWord(word string) bool {
	return p.peek(0).kind == wordToken && p.peek(0).text == word
}

// atName reports whether the next word is a variable and not English.
func (p *formulaParser) atName() bool {
	t, before, next := p.peek(0), p.peek(-1), p.peek(1)
	lower := strings.ToLower(t.text)
	switch {
	case t.kind != wordToken || t.hyphen:
		return false
	case t.subs != nil || p.names == nil || isShortName(t.text):
		return true
	case next.hyphen:
		return utf8.RuneCountInString(t.text) == 1 && (next.text == "th" || next.text == "digit")
	case lower == "a":
		operand := before.kind == symbolToken && !strings.Contains(",(:—;-", before.text)
		return operand || next.kind != wordToken && next.kind != quoteToken && next.kind != numberToken || followsName(canonical(next.text))
	case t.text == "i" || t.text == "e":
		return !next.is(".") && (!before.is(".") || t.text == "i")
	case isFunctionWord(lower) && (len(t.text) > 2 || t.text[1:] == lower[1:]):
		// The by of "bx, by" stands between marks.
		return p.names[t.text] && before.kind == symbolToken && (next.kind == symbolToken || next.kind == newlineToken)
	case p.names[t.text]:
		return len(t.text) <= 3 || canonical(before.text) != "the" && next.text != "of"
	}
	return len(t.text) <= 2 && t.text[0] < utf8.RuneSelf && !isUnit(t.text) ||
		strings.ContainsFunc(t.text, unicode.IsDigit) || len(t.text) == 6 && strings.HasSuffix(t.text, "prime")
}

// sum := product {("+" | "-") product}
func (p *formulaParser) sum() *expr {
	x := p.product()
	first, previous, regular := x, x, true
	for x != nil && (p.peek(0).is("+") || p.peek(0).is("-")) {
		start, op := p.pos, p.peek(0).text
		p.pos++
		elided := op == "+" && p.peek(0).kind == dotsToken
		if elided {
			p.pos++
			p.accept("+")
		}
		y := p.product()
		switch {
		case y == nil:
			p.pos = start
			return x
		case elided && !regular: // a_1 - a_2 + ... is no sum of the a_i
			x = &expr{kind: sumExpr, args: []*expr{{kind: dotsExpr}}}
		case elided:
			x = &expr{kind: sumExpr, args: []*expr{termsFrom(first, y)}}
		default:
			x, previous, regular = binary(x, op, y), y, regular && op == "+" && isNextTerm(previous, y)
		}
	}
	return x
}

// isNextTerm reports whether two terms differ only in subscripts, and those by one at most.
func isNextTerm(x, y *expr) bool {
	return x.kind == y.kind && x.text == y.text && !skips(x, y) && slices.EqualFunc(x.args, y.args, isNextTerm)
}

// skips reports whether elements lie between two, as they do between a_1 and a_3.
func skips(x, y *expr) bool {
	if len(x.subs) != 1 || len(y.subs) != 1 {
		return false
	}
	from, to := strings.Index(digits, x.subs[0]), strings.Index(digits, y.subs[0])
	return len(x.subs[0]+y.subs[0]) == 2 && from >= 0 && to > from+1
}

// termsFrom returns the run of terms from first to last, as in |s_1| + ... + |s_n|.
func termsFrom(first, last *expr) *expr {
	switch {
	case first.kind != last.kind || first.text != last.text || len(first.args) != len(last.args):
		return &expr{kind: dotsExpr}
	case first.kind == nameExpr && first.subs != nil && len(first.subs) == len(last.subs):
		return &expr{kind: runExpr, args: []*expr{first, last}}
	}
	terms := &expr{kind: first.kind, text: first.text}
	for i := range first.args {
		terms.args = append(terms.args, termsFrom(first.args[i], last.args[i]))
	}
	return terms
}

// product := power {["*" | "/" | "%" | "mod"] power}
func (p *formulaParser) product() *expr {
	x := p.power()
	for x != nil {
		start, t, op := p.pos, p.peek(0), "*"
		last := p.peek(-1)
		switch {
		case t.is("*") || t.is("/") || t.is("%"):
			op = t.text
			p.pos++
		case p.atWord("mod"):
			op = "%"
			p.pos++
		case p.atWord("x") && last.kind == numberToken && p.peek(1).text == "10":
			p.pos++
		case t.is("(") && (!t.spaced || last.is(")") || p.repeatsName()) && last.kind != quoteToken:
		case last.kind == numberToken && p.atName() &&
			(!t.spaced || (p.peek(-2).isComparison() || p.peek(-2).text == "length") && len(t.text) == 1):
		case p.peek(-2).isComparison() && p.isLetterName(last) && p.isLetterName(t) && p.peek(1).kind == newlineToken:
		default:
			return x
		}
		y := p.power()
		if y == nil || y.kind == parenExpr && len(y.args) > 1 {
			p.pos = start
			return x
		}
		x = binary(x, op, y)
	}
	return nil
}

func (p *formulaParser) isLetterName(t token) bool {
	return t.kind == wordToken && len(t.text) == 1 && t.subs == nil && p.names[t.text]
}

// repeatsName reports whether the name before a parenthesis is also the first in it, as in n (n - 1).
func (p *formulaParser) repeatsName() bool {
	return p.peek(-1).kind == wordToken && p.peek(-1).text == p.peek(1).text && (p.peek(2).is("-") || p.peek(2).is("+"))
}

// power := ["-"] primary ["^" power]
func (p *formulaParser) power() *expr {
	start := p.pos
	if p.steps++; p.depth >= maxFormulaDepth || p.steps > maxFormulaSteps {
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()
	// After a word, " - " is a dash.
	if before := p.peek(-1); p.peek(0).is("-") && (!p.peek(1).spaced || p.peek(1).kind == numberToken && !before.is(")") || before.is("(") || before.isComparison()) {
		p.pos++
		if x := p.power(); x != nil && x.kind != quoteExpr {
			return &expr{kind: negateExpr, args: []*expr{x}}
		}
		p.pos = start
		return nil
	}
	x := p.primary()
	if x != nil && x.kind != numberExpr && !p.peek(0).spaced && p.peek(-2).isComparison() && p.accept("!") {
		return &expr{kind: callExpr, text: "factorial", args: []*expr{x}}
	}
	if end := p.pos; x != nil && p.accept("^") {
		if y := p.power(); y != nil {
			if y.kind == setExpr {
				y.kind = parenExpr
			}
			if inner := y.withoutParens(); inner.kind == numberExpr {
				y = inner
			}
			return binary(x, "^", y)
		}
		p.pos = end
	}
	return x
}

func (p *formulaParser) primary() *expr {
	start, t := p.pos, p.peek(0)
	var e *expr
	switch {
	case t.kind == numberToken:
		p.pos++
		return &expr{kind: numberExpr, text: t.text}
	case t.kind == wordToken && isFunctionName(t.text) && (p.peek(1).is("(") || p.peek(1).is("{")):
		p.pos++
		if e = p.primary(); e != nil {
			e.kind, e.text = callExpr, t.text
		} else if t.text == "min" {
			e = p.partlyRead(t.text)
		}
	case p.peek(-1).isComparison() && p.skipLengthOf():
		if p.atName() {
			e = &expr{kind: barsExpr, args: []*expr{p.primary()}}
		}
	case p.atName():
		p.pos++
		return &expr{kind: nameExpr, text: t.text, subs: t.subs}
	case p.accept("∑"):
		limits := p.limits()
		if x := p.product(); x != nil {
			e = &expr{kind: sumExpr, subs: limits, args: []*expr{x}}
		}
	case p.accept("("):
		e = p.enclosed(parenExpr, ")")
	case p.accept("{"):
		e = p.enclosed(setExpr, "}")
	case p.accept("|"):
		e = p.enclosed(barsExpr, "|")
	case p.accept("⌊"):
		if e = p.enclosed(callExpr, "⌋"); e != nil {
			e.text = "floor"
		}
	case p.accept("⌈"):
		if e = p.enclosed(callExpr, "⌉"); e != nil {
			e.text = "ceil"
		}
	}
	if e == nil {
		p.pos = start
	}
	return e
}

// partlyRead reads a call of which some arguments are words or unknown signs. Those become ellipses.
func (p *formulaParser) partlyRead(function string) *expr {
	call := &expr{kind: callExpr, text: function}
	depth, from := 0, p.pos+1
	for k := p.pos; k < len(p.tokens); k++ {
		t := p.tokens[k]
		if t.is("(") || t.is("{") {
			depth++
		}
		if depth == 1 && (t.is(",") || t.is(")") || t.is("}")) {
			inner := formulaParser{tokens: p.tokens[from:k], names: p.names, depth: p.depth, steps: p.steps}
			arg := inner.sum()
			if arg == nil || inner.pos < len(inner.tokens) {
				arg = &expr{kind: dotsExpr}
			}
			call.args, from, p.steps = append(call.args, arg), k+1, inner.steps
		}
		if t.is(")") || t.is("}") {
			if depth--; depth == 0 {
				p.pos = k + 1
				return call
			}
		}
	}
	return nil
}

// skipLengthOf passes over the words in "1 <= the length of s <= 9".
func (p *formulaParser) skipLengthOf() bool {
	for _, article := range []int{0, 1} {
		if p.peek(article).text == "length" && p.peek(article+1).text == "of" {
			p.pos += article + 2
			return true
		}
	}
	return false
}

// limits reads the _{i=1}^{n} of a sum, as "i=1" and "n".
func (p *formulaParser) limits() []string {
	var limits []string
	for p.accept("_") || p.accept("^") {
		var limit string
		braced := p.accept("{")
		for p.pos < len(p.tokens) && !p.accept("}") {
			limit += p.peek(0).text + strings.Join(p.peek(0).subs, "")
			if p.pos++; !braced {
				break
			}
		}
		limits = append(limits, limit)
	}
	return limits
}

func (p *formulaParser) enclosed(kind exprKind, closer string) *expr {
	args := p.list(true)
	if args == nil || !p.accept(closer) {
		return nil
	}
	if inner := args[0]; len(args) == 1 && kind != parenExpr && inner.kind == setExpr && len(inner.args) == 1 {
		args = inner.args // TeX's braces, as in ⌈{n/2}⌉
	} else if len(args) == 1 && kind == setExpr && inner.kind == parenExpr {
		args = inner.args // min{(a, b)}
	}
	return &expr{kind: kind, args: args}
}

// member reads one element of a list: an expression or a whole run, and where
// the list is surely mathematics, also a quote or an ellipsis.
func (p *formulaParser) member(inFormula bool) *expr {
	switch t := p.peek(0); {
	case t.kind == quoteToken && inFormula:
		p.pos++
		return &expr{kind: quoteExpr, text: t.text}
	case t.kind == dotsToken && inFormula:
		p.pos++
		return &expr{kind: dotsExpr}
	}
	if run := p.run(); run != nil {
		return run
	}
	return p.sum()
}

// run := element {[","] element} [","] "..." [","] element {[","] element}
//
// Its elements may take turns, as in x_1, y_1, ..., x_n, y_n.
func (p *formulaParser) run() *expr {
	var names []*expr // the first and the last element of each array
	end, elided, hasStride := 0, false, false
	for k := 0; ; k++ {
		t := p.peek(k)
		i := slices.IndexFunc(names, func(e *expr) bool {
			return e != nil && e.text == t.text && len(e.subs) == len(t.subs)
		})
		element := &expr{kind: nameExpr, text: t.text, subs: t.subs}
		switch {
		case k > 0 && t.kind == dotsToken && !elided:
			elided = true
		case t.kind == wordToken && t.subs != nil && i < 0 && !elided &&
			(k == 0 || slices.Equal(t.subs, names[0].subs)):
			names = append(names, element, nil)
		case t.kind == wordToken && i >= 0:
			hasStride = hasStride || !elided && k <= len(names) && skips(names[i], element)
			if last := names[i+1]; elided && (last == nil || strings.Contains(last.subs[len(last.subs)-1], "-")) {
				names[i+1], end = element, k
			}
		case k == 0 || !t.is(",") && (t.text != "and" || !elided):
			if end == 0 || slices.Contains(names, nil) {
				return nil
			}
			run := &expr{kind: runExpr, args: names}
			if first, last := names[0], names[1]; len(first.subs) == 1 && joinedRow().MatchString(first.subs[0]) {
				first.subs, last.subs = splitJoined(first.subs, 2), splitJoined(last.subs, 2)
			}
			if !p.peek(1).spaced && !p.peek(1).is(",") {
				run.text = glued
			} else if hasStride {
				run.text = strided
			}
			p.pos += end + 1
			return run
		}
	}
}

// joinedRow matches the subscript of c_{i1}.
var joinedRow = lazy.Regexp(`^i ?[01]$`)

// list := member {"," member}
func (p *formulaParser) list(inFormula bool) []*expr {
	var list []*expr
	for end := p.pos; ; {
		e := p.member(inFormula)
		if e == nil {
			p.pos = end
			return list
		}
		list, end = append(list, e), p.pos
		if !p.accept(",") {
			return list
		}
	}
}

// relation := list op list {op list}
//
// A comma either continues a list or starts the next relation, as in
// "1 <= u, v <= n, u != v". It continues one only in the first two places.
func (p *formulaParser) relation() *relation {
	start := p.pos
	first := p.list(false)
	if first == nil || len(first) > 1 && !allVariables(first) {
		p.pos = start
		return nil
	}
	r := &relation{places: [][]*expr{first}}
	for p.peek(0).isComparison() || r.ops != nil && p.peek(0).kind == dotsToken && p.peek(1).isComparison() {
		if p.peek(0).kind == dotsToken { // x_2 ... < x_n
			r.places, r.ops = append(r.places, []*expr{p.member(true)}), append(r.ops, p.peek(0).text)
		}
		before, op := p.pos, p.peek(0).text
		p.pos++
		place := p.place(r, op)
		if place == nil {
			p.pos = before
			break
		}
		r.places, r.ops = append(r.places, place), append(r.ops, op)
		if place[0].kind == dotsExpr && p.peek(0).subs != nil && p.atName() { // x_1 < ... x_n
			r.places, r.ops = append(r.places, []*expr{p.primary()}), append(r.ops, op)
		}
	}
	if r.ops == nil {
		p.pos = start
		return nil
	}
	return r
}

// place reads what follows op in r.
func (p *formulaParser) place(r *relation, op string) []*expr {
	start := p.pos
	list := p.list(true)
	next := p.peek(0)
	switch {
	case list == nil:
		return nil
	case op == "=" && !next.isComparison() && !slices.ContainsFunc(list, func(e *expr) bool { return !e.isConstant() }):
		return p.alternatives(list)
	case len(r.ops) == 0 && allVariables(list) && direction(op) != 0 &&
		(direction(next.text) == direction(op) || !next.isComparison() && r.places[0][0].isConstant()):
		return list
	}
	// In "1 <= n, m, n*m <= 9", the product starts a relation of its own.
	p.pos = start
	place := []*expr{p.member(true)}
	for len(r.ops) == 0 && r.places[0][0].isConstant() && len(place) < len(list)-1 && list[len(place)].isVariable() &&
		place[0].isVariable() {
		p.accept(",")
		place = append(place, p.member(true))
	}
	return place
}

// alternatives reads the rest of "x = 1, 2 or 3" as a set.
func (p *formulaParser) alternatives(list []*expr) []*expr {
	for {
		end := p.pos
		p.accept(",")
		if p.atWord("or") {
			p.pos++
			if e := p.member(true); e != nil && e.isConstant() && !p.peek(0).isComparison() {
				list = append(list, e)
				continue
			}
		}
		p.pos = end
		if len(list) == 1 {
			return list
		}
		return []*expr{{kind: setExpr, args: list}}
	}
}

func allVariables(list []*expr) bool {
	return !slices.ContainsFunc(list, func(e *expr) bool { return !e.isVariable() })
}
