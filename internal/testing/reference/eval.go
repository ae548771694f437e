package reference

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// evaluator evaluates expressions in one pass, at one value of each index.
type evaluator struct {
	*Grammar
	store   *store
	frame   *frame
	free    map[string]int64
	steered map[string]index // the indices of the layout, for what steers it
}

func (e evaluator) with(name string, at int64) evaluator {
	free := map[string]int64{}
	maps.Copy(free, e.free)
	free[name], e.free = at, free
	return e
}

func (e evaluator) eval(x syntax.Expr) value {
	switch x := x.(type) {
	case *syntax.Number:
		return number(remember(e.memo.numbers, x.Text, func() *big.Rat { return parseNumber(x.Text) }))
	case *syntax.String:
		return text(x.Value)
	case *syntax.Paren:
		return e.eval(x.X)
	case *syntax.Ref:
		v, _ := e.lookUp(x)
		return v
	case *syntax.Bars:
		return apply("abs", []value{e.eval(x.X)})
	case *syntax.Braces:
		return e.setOf(x)
	case *syntax.Tuple:
		return tuple(e.evalAll(x.Elems))
	case *syntax.Unary:
		v := e.eval(x.X)
		if x.Op == syntax.Sub {
			return negate(v)
		}
		v.truth = !v.truth
		return v
	case *syntax.Binary:
		if x.Op == syntax.And || x.Op == syntax.Or {
			return e.connect(x.Op, x.X, x.Y)
		}
		return arithmetic(x.Op, e.eval(x.X), e.eval(x.Y))
	case *syntax.Chain:
		if len(x.Ops) > 1 || isList(x.Operands[0]) || isList(x.Operands[1]) {
			return e.connect(syntax.And, split(x)...)
		}
		return compare(x.Ops[0], e.eval(x.Operands[0]), e.eval(x.Operands[1]))
	case *syntax.In:
		if isList(x.X) {
			return e.connect(syntax.And, split(x)...)
		}
		return e.in(e.eval(x.X), x.Set)
	case *syntax.Call:
		if isDeclaration(x) {
			return truth(true)
		}
		if isTable(x) {
			return e.entry(x)
		}
		if isAggregate(x) {
			return e.aggregate(x)
		}
		return apply(x.Name, e.evalAll(x.Args))
	}
	fail("%v: cannot evaluate %s", x.Position(), syntax.FormatExpr(x))
	return value{}
}

func (e evaluator) evalAll(exprs []syntax.Expr) (values []value) {
	for _, x := range exprs {
		values = append(values, e.eval(x))
	}
	return values
}

func tuple(parts []value) value {
	if v, ok := spoiled(parts...); ok {
		return v
	}
	return value{kind: isTuple, tuple: parts}
}

// connect evaluates `and` or `or`, which drop absent operands and stop at one that decides them.
func (e evaluator) connect(op syntax.Op, operands ...syntax.Expr) value {
	result := value{kind: absent}
	for _, x := range operands {
		if v := e.eval(x); v.kind != absent {
			if result = v; v.kind != isTruth || v.truth == (op == syntax.Or) {
				break
			}
		}
	}
	return result
}

func (e evaluator) in(x value, set syntax.Expr) value {
	switch set := set.(type) {
	case *syntax.Ref:
		return inSet(x, e.eval(set))
	case *syntax.Braces:
		members := e.evalAll(set.Elems)
		if v, ok := spoiled(append(members, x)...); ok {
			return v
		}
		return truth(slices.ContainsFunc(members, func(member value) bool { return member.key() == x.key() }))
	case *syntax.Range:
		above, below := compare(syntax.Ge, x, e.eval(set.From)), compare(syntax.Le, x, e.eval(set.To))
		if v, ok := spoiled(above, below); ok {
			return v
		}
		return truth(above.truth && below.truth)
	case *syntax.Call:
		if v, ok := spoiled(x); ok {
			return v
		}
		return truth(e.regex(set.Args[0].(*syntax.String).Value).MatchString(x.text))
	case *syntax.Pattern:
		return e.inPattern(x, set.Parts)
	}
	return value{kind: absent}
}

func (e evaluator) inPattern(x value, classes []*syntax.Class) value {
	var counts []value
	for _, class := range classes {
		least, most := small(1), small(1)
		if class.Quantifier == '?' || class.Quantifier == '*' {
			least = small(0)
		}
		if class.Quantifier == '+' || class.Quantifier == '*' {
			most = small(int64(len(x.text)))
		}
		if class.Min != nil {
			least, most = e.eval(class.Min), e.eval(class.Min)
		}
		if class.Max != nil {
			most = e.eval(class.Max)
		}
		counts = append(counts, least, most)
	}
	if v, ok := spoiled(append(counts, x)...); ok {
		return v
	}
	if slices.ContainsFunc(counts, func(count value) bool { return count.integer() == nil }) {
		return value{kind: undefined}
	}
	var match func(s string, k int) bool
	match = func(s string, k int) bool {
		if k == len(classes) {
			return s == ""
		}
		fitting := len(s) - len(strings.TrimLeft(s, classes[k].Chars))
		for n := max(0, clamp(counts[2*k].number)); n <= min(int64(fitting), clamp(counts[2*k+1].number)); n++ {
			if match(s[n:], k+1) {
				return true
			}
		}
		return false
	}
	return truth(match(x.text, 0))
}

// lookUp returns the value of a name, and how many of its subscripts led to a place that exists.
func (e evaluator) lookUp(ref *syntax.Ref) (v value, reached int) {
	if at, ok := e.free[ref.Name]; ok {
		return small(at), 0
	}
	if i := e.steered[ref.Name]; i.value != nil {
		return number(i.value), 0
	}
	if e.lets[ref.Name] != nil {
		v, reached = e.lookUpLet(ref)
	} else {
		v, reached = e.lookUpPrinted(ref)
	}
	if v.kind != isText || reached == len(ref.Subs) {
		return v, reached
	}
	at, bad := e.subscript(ref.Subs[reached])
	switch {
	case bad != nil:
		return *bad, reached
	case at < 1 || at > int64(len(v.text)):
		return e.outOfRange(ref.Subs[reached]), reached
	}
	return text(v.text[at-1 : at]), reached + 1
}

// cell returns the variable that a name means in this pass, or nil.
func (e evaluator) cell(name string) *cell {
	f := e.frame
	for f != nil && !f.scope.owns[name] {
		f = f.parent
	}
	return e.store.cells[cellKey{f, name}]
}

func (e evaluator) lookUpPrinted(ref *syntax.Ref) (v value, reached int) {
	c := e.cell(ref.Name)
	for ; c != nil && c.present; reached++ {
		if c.value != nil {
			return *c.value, reached
		}
		at, bad := e.subscript(ref.Subs[reached])
		if bad != nil {
			return *bad, reached
		}
		if c = c.children[at]; c == nil {
			return e.outOfRange(ref.Subs[reached]), reached
		}
	}
	return value{kind: absent}, reached
}

// subscript returns the value of a subscript, or else the outcome of using it.
func (e evaluator) subscript(x syntax.Expr) (int64, *value) {
	if ref, ok := x.(*syntax.Ref); ok {
		if at, ok := e.free[ref.Name]; ok {
			return at, nil
		}
	}
	v := e.eval(x)
	if v.integer() != nil {
		return clamp(v.number), nil
	}
	if v.kind == isNumber {
		v = e.outOfRange(x)
	}
	return 0, &v
}

// outOfRange is what a subscript that finds nothing gives: arithmetic on a free
// index is skipped, and anything else is a violation.
func (e evaluator) outOfRange(sub syntax.Expr) value {
	shape := e.shapeOf(sub)
	isFree := slices.ContainsFunc(shape.free, func(name string) bool { _, ok := e.free[name]; return ok })
	if isFree && len(shape.elements) == 0 {
		return value{kind: missing}
	}
	return value{kind: undefined}
}

// lookUpLet computes an element of a let afresh, from the first definition that applies.
func (e evaluator) lookUpLet(ref *syntax.Ref) (v value, reached int) {
	e.step()
	definitions := e.lets[ref.Name]
	subs := make([]int64, len(definitions[0].Target.Subs))
	for k := range subs {
		var bad *value
		if subs[k], bad = e.subscript(ref.Subs[k]); bad != nil {
			return *bad, 0
		}
	}
	doubtful := ref.Subs[:len(subs)]
	if start := e.startOf(ref.Name); start != nil {
		if subs[0] != clamp(e.eval(start).number) {
			return e.lookUpChanging(ref, subs, start)
		}
		doubtful = doubtful[1:]
	}
	v, exists := e.firstDefinition(definitions, func(let *syntax.Let) (evaluator, bool) { return e.define(let, subs) })
	if exists {
		return v, len(subs)
	}
	for _, sub := range doubtful {
		v.kind = max(v.kind, e.outOfRange(sub).kind)
	}
	return v, 0
}

// firstDefinition evaluates the first of those that cover an element whose condition holds, and reports whether any covers it.
func (e evaluator) firstDefinition(definitions []*syntax.Let, covers func(*syntax.Let) (evaluator, bool)) (v value, exists bool) {
	for _, let := range definitions {
		inner, applies := covers(let)
		if exists = exists || applies; !applies {
			continue
		}
		if v = truth(true); let.Cond != nil {
			v = inner.eval(let.Cond)
		}
		if v.isTrue() {
			v = inner.eval(let.Value)
		} else if v.kind == isTruth || v.kind == absent {
			continue
		}
		if v.kind == missing {
			v.kind = undefined
		}
		return v, true
	}
	return value{kind: undefined}, exists
}

// define binds a definition's indices to subs, and reports whether it covers that element.
func (e evaluator) define(let *syntax.Let, subs []int64) (evaluator, bool) {
	e.free, e.steered = nil, nil
	for k, sub := range let.Target.Subs {
		if free := e.shapeOf(sub).free; len(free) > 0 {
			e = e.with(free[0], subs[k])
		} else if at, bad := e.subscript(sub); bad != nil || at != subs[k] {
			return e, false
		}
	}
	return e, len(e.free) == 0 || e.onLine(let.Target.Name)
}

// onLine reports whether the indices name a line of the loop that a let follows:
// whether a printed variable that its definitions mention exists there.
func (e evaluator) onLine(name string) (found bool) {
	for _, let := range e.lets[name] {
		syntax.Inspect(let, func(n syntax.Node) bool {
			if ref, ok := n.(*syntax.Ref); ok && e.variables[ref.Name] != nil && !e.shapeOf(ref).shifted {
				_, indices := e.placed(ref)
				found = found || !slices.ContainsFunc(slices.Collect(maps.Keys(e.free)), func(i string) bool { return !slices.Contains(indices, i) })
			}
			return !found
		})
	}
	return found
}
