package paperjson

import (
	"math"
	"slices"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// In the paper a list of no elements takes its separator with it; in the
// language an explicit <s> or <n> is always printed. This file finds the calls
// where that makes a difference.

// step returns the only way in which f recurses, if it is a list: <T_i-1>, a
// separator and an element, in either order.
func (f *family) step() (p *production, separator *symbol, element []*symbol) {
	for _, candidate := range f.productions {
		if candidate.isBase() {
			continue
		}
		if p != nil || len(candidate.params) != 1 || len(candidate.alts) != 1 {
			return nil, nil, nil
		}
		p = candidate
	}
	if p == nil || len(p.alts[0]) < 3 {
		return nil, nil, nil
	}
	body, last := p.alts[0], len(p.alts[0])-1
	isRest := func(s *symbol) bool { return f.callsItself(s) && slices.Equal(s.args, []string{p.params[0] + "-1"}) }
	switch {
	case isRest(body[0]) && body[1].isSeparator():
		return p, body[1], body[2:]
	case isRest(body[last]) && body[last-1].isSeparator():
		return p, body[last-1], body[:last-1]
	}
	return nil, nil, nil
}

func (s *symbol) isSeparator() bool { return s.kind == spaceSymbol || s.kind == newlineSymbol }

// completeBase makes a list start at one element. A base of none is implied,
// and without a base of one the first element would follow a separator.
func (f *family) completeBase() {
	step, _, element := f.step()
	if step == nil {
		return
	}
	f.productions = slices.DeleteFunc(f.productions, func(p *production) bool {
		return slices.Equal(p.params, []string{"0"}) && !slices.ContainsFunc(p.symbols, func(s *symbol) bool { return s.kind != literalSymbol || s.text != "" })
	})
	if len(f.productions) == 1 && !slices.ContainsFunc(element, f.callsItself) {
		f.productions = append(f.productions, &production{entry: step.entry, family: f, params: []string{"1"}, alts: [][]*symbol{element}})
	}
}

// floorCounts adds 0 <= n for a count that nothing bounds from below.
func (im *importer) floorCounts() {
	floored := map[*variable]bool{}
	for _, l := range im.links {
		for _, w := range im.words(l.high) {
			for _, v := range im.match(w).variables {
				floored[v] = true
			}
		}
	}
	im.eachSymbol(func(p *production, s *symbol) {
		for _, w := range p.steering(s) {
			if found := im.match(w).variables; found != nil && !floored[found[0]] && im.most[found[0].spelling] != "" && im.constants[w.text] == "" {
				floored[found[0]] = true
				floor := comparison{&syntax.Number{Text: "0"}, syntax.Le, im.mention(w)}
				im.clauses = append(im.clauses, &clause{entry: p.entry, x: floor.expr()})
			}
		}
	})
}

// findMinimums gives each variable the least value that the constraints plainly allow.
func (im *importer) findMinimums() {
	for _, v := range im.variables {
		v.minimum = math.Inf(-1)
	}
	const longestChain = 4
	for range longestChain {
		for _, l := range im.links {
			w, ok := im.wordOf(l.high)
			// An array may be empty, and then it bounds nothing.
			if !ok || l.op == syntax.Ne || slices.ContainsFunc(im.words(l.low), func(low word) bool { return im.match(low).subs != nil }) {
				continue
			}
			least := im.minimum(l.low)
			if l.op == syntax.Lt {
				least++
			}
			for _, v := range im.match(w).variables {
				v.minimum = max(v.minimum, least)
			}
		}
	}
}

// minimum returns a value that x is never below.
func (im *importer) minimum(x syntax.Expr) float64 {
	switch x := x.(type) {
	case *syntax.Number:
		if value, err := strconv.ParseFloat(x.Text, 64); err == nil {
			return value
		}
	case *syntax.Paren:
		return im.minimum(x.X)
	case *syntax.Ref:
		if found := im.match(im.mentions[x]).variables; len(found) == 1 {
			return found[0].minimum
		}
		return im.minimum(&syntax.Number{Text: im.constants[im.mentions[x].text]})
	case *syntax.Binary:
		left, right := im.minimum(x.X), im.minimum(x.Y)
		_, constant := x.Y.(*syntax.Number)
		switch {
		case x.Op == syntax.Add && !math.IsNaN(left+right):
			return left + right
		case x.Op == syntax.Sub && constant:
			return left - right
		case left < 1 || right < 1:
		case x.Op == syntax.Mul:
			return left * right
		case x.Op == syntax.Pow:
			return math.Pow(left, right)
		}
	}
	return math.Inf(-1)
}

// separatorToAbsorb returns which neighbour of alt[n], a call, must vanish when the call is empty: -1, 1, or 0 for none.
func (im *importer) separatorToAbsorb(p *production, alt []*symbol, n int) int {
	callee := im.callee(alt[n])
	if callee == nil || callee == p.family || len(alt[n].args) != 1 {
		return 0
	}
	step, separator, _ := callee.step()
	if step == nil || slices.ContainsFunc(callee.productions, func(p *production) bool { return p.isBase() && p.params[0] == "0" }) {
		return 0
	}
	if count, _ := im.parse(scanFormula(alt[n].args[0])); count == nil || im.minimum(count) >= 1 {
		return 0
	}
	// An empty row is still a line, but no lines are none.
	for _, kind := range []symbolKind{spaceSymbol, separator.kind} {
		switch {
		case n > 0 && alt[n-1].kind == kind:
			if kind == newlineSymbol && n == len(alt)-1 && p.family == im.order[0] {
				return 0 // that newline ends the file
			}
			return -1
		case n+1 < len(alt) && alt[n+1].kind == kind:
			return 1
		}
	}
	return 0
}
