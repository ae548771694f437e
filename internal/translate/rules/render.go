package rules

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// A renderer writes the statement's expressions in the grammar's names. It is
// used for one constraint, whose free indices it names i and j.
type renderer struct {
	*draft
	at      int
	member  int // which of a fixed few a name such as x_i stands for
	members int // how many there are, once one such name has been seen
	indices []string
	seen    []*variable
	lets    []string // definitions that what it wrote needs
	failed  bool
}

// show renders a bound, and reports whether all its names are known.
func (d *draft) show(b bound) (string, bool) {
	r := renderer{draft: d, at: b.at}
	s := r.expr(b.expr)
	return s, !r.failed
}

func (r *renderer) fail() string {
	r.failed = true
	return "?"
}

func (r *renderer) list(list []*expr) string {
	parts := make([]string, len(list))
	for i, e := range list {
		parts[i] = r.expr(e)
	}
	return strings.Join(parts, ", ")
}

func (r *renderer) expr(e *expr) string {
	switch e.kind {
	case numberExpr:
		if digits := strings.TrimLeft(e.text, "0"); digits != "" && digits[0] != '.' {
			return digits
		}
		return e.text[max(0, len(e.text)-len(strings.TrimLeft(e.text, "0"))-1):]
	case quoteExpr:
		return quote(e.text)
	case nameExpr:
		return r.name(e)
	case runExpr:
		if !r.isWhole(e) {
			return r.fail()
		}
		return r.name(&expr{kind: nameExpr, text: e.args[0].text, subs: r.varying(e)})
	case negateExpr:
		return "-" + r.expr(e.args[0])
	case binaryExpr:
		x, y := r.expr(e.args[0]), r.expr(e.args[1])
		if strings.Contains("/%^", e.text) && e.args[1].withoutParens().kind == nameExpr && strings.Contains(y, "*") {
			y = "(" + y + ")" // the nm of 2^{nm}
		}
		if strings.Contains(x+y, "_") && e.text != "^" || e.text == "%" {
			return x + " " + e.text + " " + y
		}
		return x + e.text + y
	case callExpr:
		if !isFunctionName(e.text) {
			return r.fail()
		}
		if len(e.args) == 1 && e.args[0].kind == runExpr && !r.isWhole(e.args[0]) {
			return r.prefix(e.text, e.args[0])
		}
		return e.text + "(" + r.list(e.args) + ")"
	case barsExpr:
		if name := e.args[0]; name.kind == nameExpr && r.isCardinality(name) {
			return r.expr(name)
		}
		return "|" + r.list(e.args) + "|"
	case parenExpr:
		if len(e.args) == 1 && (e.args[0].kind == nameExpr || e.args[0].kind == numberExpr) {
			return r.expr(e.args[0])
		}
		return "(" + r.list(e.args) + ")"
	case setExpr:
		return "{" + r.list(e.args) + "}"
	case sumExpr:
		if e.args[0].kind == runExpr && !r.isWhole(e.args[0]) {
			return r.prefix("sum", e.args[0])
		}
		if len(e.subs) > 0 && !r.coversAll(e) {
			return r.fail()
		}
		return r.sum(e.args[0], e.text == overCases)
	}
	return r.fail()
}

// isWhole reports whether a run is all of its array.
func (r *renderer) isWhole(run *expr) bool {
	if run.text == strided {
		return false
	}
	first, last := run.args[0], run.args[1]
	found := r.resolve(&expr{kind: nameExpr, text: first.text, subs: r.varying(run)}, r.at)
	if len(found) != 1 || found[0].extent() == nil || isText(found[0]) && found[0].dims() < len(first.subs) {
		return true
	}
	stated := extentOf(first.subs[len(first.subs)-1], last.subs[len(last.subs)-1], r.at)
	if stated == nil {
		return false
	}
	size, _ := r.show(*stated.size())
	whole, _ := r.show(*found[0].extent().size())
	return size == whole || len(first.subs) > 1
}

// endsEachRow matches the limit k_i, which has lost its underscore, and not the i of a prefix.
var endsEachRow = lazy.Regexp(`\pLi`)

// coversAll reports whether the limits of a ∑ take in every element, or every test case.
func (r *renderer) coversAll(sum *expr) bool {
	_, from, _ := strings.Cut(sum.subs[0], "=")
	to := sum.subs[len(sum.subs)-1]
	if chain := strings.Split(to, "<="); len(chain) == 3 {
		from, to = chain[0], chain[2]
	} else if len(sum.subs) == 1 {
		return isIndex(to)
	}
	over := extentOf(from, to, r.at)
	return over != nil && slices.ContainsFunc(r.variables, func(v *variable) bool {
		return slices.ContainsFunc([]*extent{v.run, v.loop.extent}, func(e *extent) bool {
			return e != nil && (r.sameValue(*e.size(), *over.size()) || endsEachRow().MatchString(to))
		}) && slices.ContainsFunc(sum.names(), func(name *expr) bool { return name.text == v.base })
	})
}

// prefix writes min(a_1, ..., a_k) with a let that holds it for every k.
func (r *renderer) prefix(function string, run *expr) string {
	found := r.resolve(run.args[1], r.at)
	if len(found) != 1 || found[0].dims() != 1 || len(run.args[0].subs) != 1 || run.args[0].subs[0] != "1" ||
		run.text == strided {
		return r.fail()
	}
	v := found[0]
	name := function + v.name
	step := function + "(" + name + "_{i-1}, " + v.element() + ")"
	if function == "sum" {
		step = name + "_{i-1} + " + v.element()
	}
	r.lets = append(r.lets, "let "+name+"_1 = "+v.name+"_1", "let "+name+"_i = "+step)
	return name + strings.TrimPrefix(r.name(run.args[1]), v.name)
}

// isCardinality reports whether a format block prints |V| itself.
func (d *draft) isCardinality(name *expr) bool {
	return slices.ContainsFunc(d.sentences, func(s *sentence) bool { return s.block && strings.Contains(s.text, "|"+name.text+"|") })
}

// varying returns the subscripts of any element of a run.
func (r *renderer) varying(run *expr) []string {
	if len(run.args[0].subs) > 1 {
		return []string{"i", "j"}
	}
	return []string{"i"}
}

// sum adds over an array, or else over the test cases.
func (r *renderer) sum(e *expr, acrossCases bool) string {
	before := len(r.seen)
	inner := r.expr(e.withoutParens())
	operands := r.seen[before:]
	switch {
	case r.members > 1:
		var terms []string
		for _, v := range r.resolve(e.names()[0], r.at) {
			terms = append(terms, v.name)
		}
		r.members = 0
		return strings.Join(terms, "+")
	case slices.ContainsFunc(operands, isArray) && (!acrossCases || !operands[0].inCases()):
		return "sum(" + inner + ")"
	case slices.ContainsFunc(operands, (*variable).inCases):
		return "total(" + inner + ")"
	}
	return r.fail()
}

func (r *renderer) name(e *expr) string {
	found := r.resolve(e, r.at)
	switch {
	case e.subs == nil && slices.Contains(r.indices, e.text) && r.lookup(e, r.at) == nil,
		isIndexLetter(e) && found != nil && found[0].run != nil && slices.Contains(r.indices, e.text),
		isIndexLetter(e) && found != nil && found[0].at > r.at && r.sentences[found[0].at].section == inInput:
		return r.index(e.text)
	case r.lengthMeans[e.text] != nil && e.subs == nil && r.lookup(e, r.at) == nil:
		if meaning := r.lengthMeans[e.text]; meaning.kind == binaryExpr {
			return "(" + r.expr(meaning) + ")"
		}
		fallthrough
	case r.lengths[e.text] != nil && e.subs == nil && r.lookup(e, r.at) == nil:
		r.seen = append(r.seen, r.lengths[e.text])
		return "|" + r.lengths[e.text].element() + "|"
	case found == nil && e.subs == nil && (isIndexLetter(e) || slices.Contains(r.indices, e.text)):
		return r.index(e.text)
	case found == nil && r.meaningOf(e, r.at) != nil:
		return r.expr(r.meaningOf(e, r.at))
	case found == nil:
		return r.fail()
	case len(found) > 1:
		if r.members > 1 && r.members != len(found) {
			return r.fail()
		}
		r.members = len(found)
	}
	v := found[r.member%len(found)]
	r.seen = append(r.seen, v)
	subs := e.subs
	if v.tag != "" {
		subs = nil
	}
	dims := v.dims()
	if v.kind == text && v.length != nil && v.length.text != "1" || v.kind == text && v.length == nil {
		subs = splitJoined(subs, dims+1)
		if len(subs) == dims+1 && (dims > 0 || v.index == "" || !v.inCases()) {
			dims++ // a character
		}
	}
	return v.name + r.subscripts(v, splitJoined(subs, dims), dims)
}

// splitJoined reads the ij of a_{ij} as two subscripts, if two are wanted.
func splitJoined(subs []string, want int) []string {
	if want != 2 || len(subs) != 1 {
		return subs
	}
	if parts := strings.Fields(subs[0]); len(parts) == 2 {
		return parts
	}
	if row, column, ok := strings.Cut(subs[0], "{"); ok && len(row) == 1 {
		return []string{row, unbraced("{" + column)}
	}
	if len(subs[0]) == 2 {
		return strings.Split(subs[0], "")
	}
	return subs
}

func (r *renderer) subscripts(v *variable, subs []string, dims int) string {
	switch {
	case dims == 0:
		if slices.ContainsFunc(subs, func(sub string) bool { return strings.Trim(sub, "ijk") != "" || sub == "j" && v.index != "j" }) {
			return r.fail()
		}
		return ""
	case len(subs) > dims:
		subs = subs[len(subs)-dims:]
	case len(subs) < dims:
		subs = []string{"i", "j"}[:dims]
	}
	parts := make([]string, dims)
	for i, sub := range subs {
		e := parseExpr(sub)
		if e == nil {
			return r.fail()
		}
		for _, name := range e.names() {
			if name.subs == nil && (isIndexLetter(name) || name.text == v.index || r.resolve(name, r.at) == nil ||
				!r.canIndex(name, v) ||
				r.lookup(name, r.at) == nil && !strings.Contains("nN", name.text)) {
				r.index(name.text)
			}
		}
		if e.kind == nameExpr && e.subs == nil && slices.Contains(r.indices, e.text) {
			parts[i] = r.index(e.text)
		} else {
			parts[i] = strings.ReplaceAll(r.expr(e), " ", "")
		}
	}
	return subscript(parts...)
}

// canIndex tells the k of a_k, which picks one element, from a letter that some other lines use for a value.
func (r *renderer) canIndex(name *expr, array *variable) bool {
	return slices.ContainsFunc(r.resolve(name, r.at), func(w *variable) bool {
		return !isArray(w) || w.loop == array.loop || r.at != array.at
	})
}

func subscript(parts ...string) string {
	joined := strings.Join(parts, ",")
	if strings.ContainsAny(joined, ",+-*/^_(|") {
		return "_{" + joined + "}"
	}
	return "_" + joined
}

func (r *renderer) index(letter string) string {
	if !slices.Contains(r.indices, letter) {
		r.indices = append(r.indices, letter)
	}
	if n := slices.Index(r.indices, letter); n < 2 {
		return "ij"[n : n+1]
	}
	return r.fail()
}

func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"`
}
