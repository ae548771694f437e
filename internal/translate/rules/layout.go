package rules

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

type valueKind uint8

const (
	integer valueKind = iota
	text
	decimal
)

// A variable is one value of the input, or one array of them.
type variable struct {
	name string // in the grammar
	// The statement calls it base, base_index or, if it is one of a fixed few,
	// base_tag. It is anonymous while base is empty.
	base, tag, index string
	at               int     // the sentence that declares it
	loop             *loop   // the innermost around it
	run              *extent // if it is repeated along its line
	kind             valueKind
	typed            bool // the statement said which kind

	alphabet string // of a text, each character once
	listed   bool   // the alphabet was stated, not gathered from mentions
	length   *bound // of a text, if exact
	mayBeNil bool   // a text may be empty
	noZero   bool   // a text of digits has no leading zero
	choices  []string
	places   string // of a decimal
	dial     int    // of a field of a clock: how many values it has
	width    int    // of an integer that is padded with zeros
	shaped   bool   // a text is a code such as "e4", whose places differ in kind
	spaces   bool   // a text takes the rest of its line

	noun        string    // that listed it
	countsCases bool      // the statement says that it does
	model       *variable // that it is "in the same format" as
	born        int       // how many decisions came before it

	seen     []string // its values in the samples
	start    int      // where the latest array starts among them
	measured bool
	lengths  []*variable // that were its length in every sample
}

// A bound is an expression with the sentence in which its names are looked up.
type bound struct {
	*expr
	at int
}

// An extent is the range of a subscript.
type extent struct{ from, to bound }

func upTo(count *expr, at int) *extent {
	return &extent{bound{number(1), at}, bound{count.withoutParens(), at}}
}

// An item is a variable, a literal, or the tag of a form, which is both.
type item struct {
	*variable
	literal string
	glued   bool
}

// A node is a line, with its alternatives, or a loop.
type node struct {
	alternatives [][]item
	loop         *loop
}

// A loop repeats lines. One of cases gives each pass its own variables; any
// other makes arrays of them.
type loop struct {
	*extent // nil for the whole input, and for cases that are not counted
	cases   bool
	noun    string // what one case is called
	closing string // the line that follows the last of uncounted cases
	parent  *loop
	body    []node
	at      int
}

func (l *loop) addLine(items []item) {
	for _, it := range items {
		if it.variable != nil {
			it.loop = l
		}
	}
	l.body = append(l.body, node{alternatives: [][]item{items}})
}

// extendLine adds items to the last line of l.
func (l *loop) extendLine(items []item) {
	line := slices.Clone(l.body[len(l.body)-1].alternatives[0])
	l.body = l.body[:len(l.body)-1]
	l.addLine(append(line, items...))
}

// count returns how often a loop runs, or nil if the input does not say.
func (l *loop) count() *expr {
	if l.extent == nil {
		return nil
	}
	return l.size().expr
}

func (l *loop) addLoop(over *extent, at int) *loop {
	inner := &loop{extent: over, parent: l, at: at}
	l.body = append(l.body, node{loop: inner})
	return inner
}

func (l *loop) indexed() bool { return l != nil && l.extent != nil && !l.cases }

// dims is how many subscripts the variable has in the grammar.
func (v *variable) dims() int {
	dims := 0
	if v.loop.indexed() {
		dims++
	}
	if v.run != nil {
		dims++
	}
	return dims
}

// extent returns the range of the variable's last subscript, or nil.
func (v *variable) extent() *extent {
	if v.run == nil && v.loop.indexed() {
		return v.loop.extent
	}
	return v.run
}

func (v *variable) inCases() bool {
	for l := v.loop; l != nil; l = l.parent {
		if l.cases {
			return true
		}
	}
	return false
}

// element is how a constraint speaks of all the variable's values.
func (v *variable) element() string { return v.name + []string{"", "_i", "_{i,j}"}[v.dims()] }

// reference returns a name that means v.
func (v *variable) reference() *expr { return &expr{kind: nameExpr, text: v.base, means: v} }

func (v *variable) setKind(kind valueKind) { v.kind, v.typed = kind, true }

// declare adds a variable, which is anonymous if name is nil.
func (d *draft) declare(name *expr, at int) *variable {
	v := &variable{at: at, born: len(d.decisions)}
	if name != nil {
		v.call(name)
	}
	d.variables = append(d.variables, v)
	return v
}

// call records the statement's name for v.
func (v *variable) call(name *expr) {
	v.base = name.text
	switch sub := strings.Join(name.subs, ""); {
	case sub == "":
		if base := strings.TrimRightFunc(v.base, unicode.IsDigit); base != "" {
			v.base, v.tag = base, v.base[len(base):]
		}
	case v.run != nil || strings.Trim(sub, "ij") == "":
		v.index = sub
	default:
		v.tag = sub
	}
}

func (d *draft) undeclare(items []item) {
	d.variables = slices.DeleteFunc(d.variables, func(v *variable) bool {
		return slices.ContainsFunc(items, func(it item) bool { return it.variable == v })
	})
}

var isKeyword = wordSet(`input for in repeat if else and or not let check subtask ccfg import sample where exists forall i j`)

// assignNames gives each variable a name of its own in the grammar.
func (d *draft) assignNames() {
	taken := map[string]bool{}
	for _, v := range d.variables {
		taken[v.name] = true
	}
	assign := func(v *variable, wishes ...string) {
		for n := 2; v.name == ""; n++ {
			if i := slices.IndexFunc(wishes, func(w string) bool { return !taken[w] && !isKeyword(w) }); i >= 0 {
				v.name, taken[wishes[i]] = wishes[i], true
			}
			wishes = append(wishes[:1], wishes[0]+strconv.Itoa(n))
		}
	}
	for _, v := range d.variables {
		if v.base == "" {
			continue
		}
		// a_k in a loop is the k-th a, and not one of a fixed few.
		if len(v.tag) == 1 && unicode.IsLetter(rune(v.tag[0])) && v.loop.indexed() && !slices.ContainsFunc(d.variables, func(w *variable) bool {
			return w != v && w.base == v.base && w.loop == v.loop
		}) {
			v.index, v.tag = v.tag, ""
		}
		name := strings.Map(func(r rune) rune {
			if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
				return r
			}
			return -1
		}, v.base+v.shownTag())
		if name == "" || unicode.IsDigit(rune(name[0])) {
			name = "v" + name
		}
		if isKeyword(name) {
			name = strings.ToUpper(name[:1]) + name[1:]
		}
		assign(v, name)
	}
	for _, v := range d.variables {
		switch {
		case v.kind == text:
			assign(v, "s", "t", "w")
		case v.run != nil:
			assign(v, "a", "b", "c")
		default:
			assign(v, "x", "y", "z")
		}
	}
}

// shownTag leaves out the i of x_{i,1}, which becomes x1_i.
func (v *variable) shownTag() string {
	if rest := strings.TrimPrefix(v.tag, "i"); isInteger(rest) {
		return rest
	}
	return v.tag
}
