package reference

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// variable is a printed name.
type variable struct {
	varies []bool // for each subscript, whether it is ever more than a number

	isString             bool
	set                  syntax.Expr // what every element is `in`, if that is known
	width                int
	minPlaces, maxPlaces int
	bounds               []*syntax.Chain // comparisons of every element with a constant
}

// token is a spelling and its value.
type token struct {
	text  string
	value value
}

func literal(x syntax.Expr) token {
	if s, ok := x.(*syntax.String); ok {
		return stringToken(s.Value)
	}
	return numberToken(x.(*syntax.Number).Text)
}

func stringToken(s string) token { return token{s, text(s)} }

func numberToken(s string) token { return token{s, number(parseNumber(s))} }

func parseNumber(s string) *big.Rat {
	// The point keeps leading zeros from meaning octal.
	if s = strings.ReplaceAll(s, "_", ""); !strings.ContainsAny(s, ".eE") {
		s += ".0"
	}
	v, ok := new(big.Rat).SetString(s)
	if !ok {
		fail("%s is not a number", s)
	}
	return v
}

// findTypes reads the types off the unconditional constraints.
func (g *Grammar) findTypes() {
	constants := evaluator{Grammar: g, store: newStore(nil)}
	small := func(x syntax.Expr) int { return int(clamp(constants.eval(x).number)) }
	for _, a := range g.atoms {
		if a.cond != nil {
			continue
		}
		switch x := a.test.(type) {
		case *syntax.In:
			if v := g.whole(x.X); v != nil && v.set == nil && holdsStrings(constants, x.Set) {
				v.isString, v.set = true, x.Set
			}
		case *syntax.Chain:
			for side, operand := range x.Operands {
				if v := g.whole(operand); v != nil && g.isConstant(x.Operands[1-side]) {
					v.bounds = append(v.bounds, x)
				}
			}
		case *syntax.Call:
			if !isDeclaration(x) {
				continue
			}
			v := g.variables[x.Args[0].(*syntax.Ref).Name]
			if span, ok := x.Args[1].(*syntax.Range); ok {
				v.minPlaces, v.maxPlaces = small(span.From), small(span.To)
			} else if x.Name == "decimal" {
				v.minPlaces, v.maxPlaces = small(x.Args[1]), small(x.Args[1])
			} else {
				v.width = small(x.Args[1])
			}
		}
	}
}

func isDeclaration(call *syntax.Call) bool { return call.Name == "decimal" || call.Name == "padded" }

func holdsStrings(constants evaluator, set syntax.Expr) bool {
	switch set := set.(type) {
	case *syntax.Braces:
		return constants.eval(set.Elems[0]).kind == isText
	case *syntax.Range, *syntax.Ref:
		return false
	}
	return true
}

// whole returns the variable of which x names every element, or nil.
func (g *Grammar) whole(x syntax.Expr) *variable {
	ref, ok := x.(*syntax.Ref)
	if !ok || g.variables[ref.Name] == nil {
		return nil
	}
	v, shape := g.variables[ref.Name], g.shapeOf(ref)
	if len(ref.Subs) != len(v.varies) || len(shape.free) != len(ref.Subs) || shape.shifted {
		return nil
	}
	return v
}

func (g *Grammar) isConstant(x syntax.Expr) bool {
	shape := g.shapeOf(x)
	return len(shape.names) == 0 && len(shape.free) == 0 && len(shape.aggregates) == 0
}

// tokens returns what a variable may be spelled as here. It may return too
// much, since the constraints are evaluated in the end.
func (d *deriver) tokens(p place, s state, item *syntax.Item) (tokens []token) {
	v := d.variables[item.Ref.Name]
	switch {
	case item.Literal != nil:
		return []token{literal(item.Literal)}
	case v.isString:
		e := d.steering(p, s)
		e.steered = nil // a free index has nothing to do with a loop's
		for _, member := range d.members(e, s, v.set, false) {
			tokens = append(tokens, stringToken(member))
		}
		return tokens
	}
	for _, spelling := range d.numerals(s, v) {
		if t := numberToken(spelling); d.universe == nil || d.withinBounds(v, t.value) {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

func (d *deriver) withinBounds(v *variable, x value) bool {
	constants := evaluator{Grammar: d.Grammar, store: newStore(nil)}
	return !slices.ContainsFunc(v.bounds, func(bound *syntax.Chain) bool {
		sides := [2]value{x, x}
		for side, operand := range bound.Operands {
			if d.isConstant(operand) {
				sides[side] = constants.eval(operand)
			}
		}
		return !compare(bound.Ops[0], sides[0], sides[1]).isTrue()
	})
}

// ahead is the rest of the input's line, after the space that is due.
func (d *deriver) ahead(s state) string {
	line, _, _ := strings.Cut(d.input[len(s.text):], "\n")
	if s.gap {
		return strings.TrimPrefix(line, " ")
	}
	return line
}

func (d *deriver) numerals(s state, v *variable) (found []string) {
	if d.universe == nil {
		line := d.ahead(s)
		for end := 1; end <= len(line) && strings.Contains("-.0123456789", line[end-1:end]); end++ {
			found = append(found, line[:end])
		}
	}
	for places := v.minPlaces; d.universe != nil && places <= v.maxPlaces; places++ {
		unit := int64(1)
		for range min(places, 9) {
			unit *= 10
		}
		for n := d.universe.Low * unit; n <= d.universe.High*unit; n++ {
			d.step()
			spelling := big.NewRat(n, unit).FloatString(places)
			found = append(found, strings.Repeat("0", max(0, v.width-len(spelling)))+spelling)
		}
	}
	return slices.DeleteFunc(found, func(spelling string) bool { return !d.spells(v, spelling) })
}

func (g *Grammar) spells(v *variable, spelling string) bool {
	if v.width > 0 {
		return g.regex(`\d{` + strconv.Itoa(v.width) + `}`).MatchString(spelling)
	}
	_, fraction, _ := strings.Cut(spelling, ".")
	return g.regex(`-?(0|[1-9]\d*)(\.\d+)?`).MatchString(spelling) && !g.regex(`-[0.]*`).MatchString(spelling) &&
		v.minPlaces <= len(fraction) && len(fraction) <= v.maxPlaces
}

func (g *Grammar) regex(pattern string) *regexp.Regexp {
	return remember(g.memo.regexes, pattern, func() *regexp.Regexp { return regexp.MustCompile(fmt.Sprintf(`^(?:%s)$`, pattern)) })
}

// members returns the strings of a set that may stand here. Unless exact is
// set, a count that is not known yet allows any length.
func (d *deriver) members(e evaluator, s state, set syntax.Expr, exact bool) (found []string) {
	var alphabet []byte
	switch set := set.(type) {
	case *syntax.Braces:
		for _, elem := range set.Elems {
			found = append(found, e.eval(elem).text)
		}
		return found
	case *syntax.Pattern:
		for _, class := range set.Parts {
			alphabet = append(alphabet, class.Chars...)
		}
	case *syntax.Call: // the letters that it names are enough for a test
		alphabet = []byte(strings.Map(func(r rune) rune {
			if strings.ContainsRune(`()[]{}|*+?\`, r) {
				return -1
			}
			return r
		}, set.Args[0].(*syntax.String).Value))
	}
	slices.Sort(alphabet)
	for _, candidate := range d.words(s, slices.Compact(alphabet)) {
		d.step()
		if verdict := e.in(text(candidate), set); verdict.isTrue() || !exact && verdict.kind != isTruth {
			found = append(found, candidate)
		}
	}
	return found
}

// words returns the starts of the input's line, or all the words over an alphabet.
func (d *deriver) words(s state, alphabet []byte) []string {
	words := []string{""}
	if d.universe == nil {
		line := d.ahead(s)
		for end := 0; end < len(line); {
			_, size := utf8.DecodeRuneInString(line[end:])
			end += size
			words = append(words, line[:end])
		}
		return words
	}
	for i := 0; i < len(words) && len(words[i]) < d.universe.MaxLength; i++ {
		for _, c := range alphabet {
			d.step()
			words = append(words, words[i]+string(c))
		}
	}
	return words
}
