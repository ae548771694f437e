package paperjson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A clause is one part of a constraint, parsed but with its words not yet resolved.
type clause struct {
	entry
	x, condition syntax.Expr
}

func (im *importer) readConstraint(e entry) {
	terms, remark := cutRemark(scanFormula(strings.TrimRight(e.text, ".,; ")))
	if isProse(terms) {
		im.drop(e, "it is prose")
		return
	}
	if !restatesIndices(remark) {
		im.diags.Warnf(e.pos, hintDropped, "dropped part of the constraint %s: it ends in prose", quote(e.text))
	}
	terms = im.splitProducts(foldNeighbours(foldRuns(foldOptions(terms))))
	x, hint := im.parse(terms)
	if x == nil {
		if slices.ContainsFunc(terms, func(t term) bool {
			return t.kind == wordTerm && im.closeMatch(t.word, strings.EqualFold).variables != nil
		}) {
			im.diags.Errorf(e.pos, hint, "cannot read the constraint %s", quote(e.text))
		} else {
			im.drop(e, "it names nothing in the rules")
		}
		return
	}
	var condition syntax.Expr
	if guarded, ok := x.(*syntax.Guarded); ok {
		x, condition = guarded.X, guarded.Cond
	}
	for _, part := range conjuncts(x) {
		im.clauses = append(im.clauses, &clause{e, part, condition})
	}
}

// parse reads a formula with a placeholder for each word, or returns nil and a hint.
func (im *importer) parse(terms []term) (x syntax.Expr, hint string) {
	words := map[string]word{}
	decl, errs := syntax.ParseConstraint("", render(terms, func(w word) string {
		placeholder := "w" + strconv.Itoa(len(words))
		words[placeholder] = w
		return placeholder
	}))
	constraint, ok := decl.(*syntax.Constraint)
	if !ok {
		return nil, errs[0].Hint
	}
	for _, ref := range refs(constraint.X) {
		im.mentions[ref] = words[ref.Name]
	}
	return constraint.X, ""
}

// splitProducts reads nm as n*m, if that is all it can be.
func (im *importer) splitProducts(terms []term) []term {
	isScalar := func(name string) bool {
		return slices.ContainsFunc(im.variables, func(v *variable) bool { return v.spelling == name })
	}
	for n := 0; n < len(terms); n++ {
		name := terms[n].word.text
		if len(name) == 2 && isScalar(name[:1]) && isScalar(name[1:]) && im.closeMatch(terms[n].word, strings.EqualFold).variables == nil {
			letter := func(l string) term { return term{kind: wordTerm, word: word{name: l, text: l}} }
			terms = slices.Replace(terms, n, n+1, letter(name[:1]), sign("*"), letter(name[1:]))
		}
	}
	return terms
}

func refs(xs ...syntax.Expr) (found []*syntax.Ref) {
	for _, x := range xs {
		syntax.Inspect(x, func(n syntax.Node) bool {
			if ref, ok := n.(*syntax.Ref); ok {
				found = append(found, ref)
			}
			return true
		})
	}
	return found
}

func (im *importer) words(xs ...syntax.Expr) (words []word) {
	for _, ref := range refs(xs...) {
		words = append(words, im.mentions[ref])
	}
	return words
}

// wordOf returns the word that x is, if it is one.
func (im *importer) wordOf(x syntax.Expr) (word, bool) {
	ref, ok := x.(*syntax.Ref)
	return im.mentions[ref], ok
}

// conjuncts splits x at "and", and at the commas that mean it.
func conjuncts(x syntax.Expr) []syntax.Expr {
	switch x := x.(type) {
	case *syntax.Binary:
		if x.Op == syntax.And {
			return append(conjuncts(x.X), conjuncts(x.Y)...)
		}
	case *syntax.Chain:
		for n := 1; n < len(x.Ops); n++ {
			list, ok := x.Operands[n].(*syntax.List)
			if !ok || direction(x.Ops[n-1])*direction(x.Ops[n]) > 0 && isVariableList(list) {
				continue
			}
			cut := 1
			if isVariable(list.Elems[0]) {
				cut = len(list.Elems) - 1
			}
			left := &syntax.Chain{Operands: append(x.Operands[:n:n], listOf(list.Elems[:cut])), Ops: x.Ops[:n]}
			right := &syntax.Chain{Operands: append([]syntax.Expr{listOf(list.Elems[cut:])}, x.Operands[n+1:]...), Ops: x.Ops[n:]}
			return append([]syntax.Expr{left}, conjuncts(right)...)
		}
	}
	return []syntax.Expr{x}
}

// direction is 1 for < and <=, -1 for > and >=, and 0 for = and !=.
func direction(op syntax.Op) int {
	return strings.Count(string(op), "<") - strings.Count(string(op), ">")
}

// inBars returns what stands in |x|, or nil.
func inBars(n syntax.Node) syntax.Expr {
	if bars, ok := n.(*syntax.Bars); ok {
		return bars.X
	}
	return nil
}

func isVariable(x syntax.Expr) bool {
	if inner := inBars(x); inner != nil {
		x = inner
	}
	_, ok := x.(*syntax.Ref)
	return ok
}

func isVariableList(list *syntax.List) bool {
	return !slices.ContainsFunc(list.Elems, func(x syntax.Expr) bool { return !isVariable(x) })
}

func listOf(elems []syntax.Expr) syntax.Expr {
	if len(elems) == 1 {
		return elems[0]
	}
	return &syntax.List{Elems: elems}
}

func elements(x syntax.Expr) []syntax.Expr {
	if list, ok := x.(*syntax.List); ok {
		return list.Elems
	}
	return []syntax.Expr{x}
}

// A comparison is one link of a chain, with > and >= turned round.
type comparison struct {
	low  syntax.Expr
	op   syntax.Op
	high syntax.Expr
}

func (c comparison) expr() syntax.Expr {
	return &syntax.Chain{Operands: []syntax.Expr{c.low, c.high}, Ops: []syntax.Op{c.op}}
}

// comparisons returns the links of x if it is a chain.
func comparisons(x syntax.Expr) (links []comparison) {
	chain, ok := x.(*syntax.Chain)
	if !ok {
		return nil
	}
	for n, op := range chain.Ops {
		for _, left := range elements(chain.Operands[n]) {
			for _, right := range elements(chain.Operands[n+1]) {
				if len(links) > maxLinks {
					return links // findLinks refuses so many
				}
				if direction(op) < 0 {
					links = append(links, comparison{right, syntax.Op(strings.Replace(string(op), ">", "<", 1)), left})
				} else {
					links = append(links, comparison{left, op, right})
				}
			}
		}
	}
	return links
}

// A link is a comparison and the clause that it is part of.
type link struct {
	*clause
	comparison
}

// findLinks collects the comparisons that always hold, and what they say about single words.
func (im *importer) findLinks() {
	count := 0
	for _, c := range im.clauses {
		parts := comparisons(c.x)
		if count += len(parts); count > maxLinks {
			im.tooLarge(c.pos, maxLinks, "comparisons")
			return
		}
		if c.condition != nil {
			continue
		}
		for _, part := range parts {
			im.links = append(im.links, link{c, part})
			if high, ok := im.wordOf(part.high); ok && part.op != syntax.Ne && refs(part.low) == nil {
				im.least[high.spelling()] = boundText(part.low, part.op, "+1")
			}
			if low, ok := im.wordOf(part.low); ok && part.op != syntax.Ne && refs(part.high) == nil {
				if im.most[low.spelling()] = boundText(part.high, part.op, "-1"); part.op == syntax.Eq {
					im.constants[low.text] = im.most[low.spelling()]
				}
			}
		}
	}
}

// boundText spells a constant as one operand, moved by step if op is strict.
func boundText(x syntax.Expr, op syntax.Op, step string) string {
	text := syntax.FormatExpr(x)
	if op == syntax.Lt {
		text += step
	}
	if isNumber(text) {
		return text
	}
	return "(" + text + ")"
}

func isAggregate(call *syntax.Call) bool {
	switch call.Name {
	case "sum", "count", "distinct":
		return true
	case "min", "max", "gcd":
		return len(call.Args) == 1
	}
	return false
}

// relatesElements reports whether c says more than something of each element on its own.
func (im *importer) relatesElements(c *clause) (found bool) {
	syntax.Inspect(c.x, func(n syntax.Node) bool {
		call, ok := n.(*syntax.Call)
		found = found || ok && isAggregate(call)
		return true
	})
	indices := map[string]bool{}
	for _, w := range im.words(c.x, c.condition) {
		m := im.match(w)
		if m.variables == nil {
			found = found || isIndexLetter(w.text)
		} else if m.subs != nil {
			indices[strings.Join(m.subs, ",")] = true
			found = found || len(m.subs) == 1 && !isIndexLetter(m.subs[0])
		}
	}
	return found || indices["i"] && indices["j"]
}
