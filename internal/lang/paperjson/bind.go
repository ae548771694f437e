package paperjson

import (
	"slices"
	"strconv"
	"strings"
)

// An instance is a family as it is called from one place. A rule that binds
// variables is copied for each place, so that nothing is bound twice.
type instance struct {
	family   *family
	name     string
	parent   *instance
	children map[slot[family]]*instance
	bindings map[slot[variable]]*binding
}

// A slot is the nth use of something within an alternative. The alternatives of
// an instance, its base and its step among them, share their slots.
type slot[T any] struct {
	of  *T
	nth int
}

// A binding is a variable of the result.
type binding struct {
	slot[variable]
	name  string
	owner *instance
}

func (v *binding) dimensions() int {
	if !v.of.indexed {
		return 0
	}
	return len(v.of.family.productions[0].params)
}

func (in *instance) isWithin(outer *instance) bool {
	for ; in != nil; in = in.parent {
		if in == outer {
			return true
		}
	}
	return false
}

// A binder writes the rules of the result.
type binder struct {
	*importer
	shared  map[*family]*instance // the only instances of rules that have no variables
	helpers map[string]string     // the name of each rule that the rewrite adds, by its body
	last    []*entry              // those rules
	spent   int
}

func (im *importer) bindAll() {
	b := &binder{importer: im, shared: map[*family]*instance{}, helpers: map[string]string{}}
	b.instantiate(im.order[0], nil, nil)
	im.rules = append(im.rules, b.last...)
}

func (b *binder) ruleName(wanted string) string {
	wanted = squash(wanted)
	return b.fresh("<", strings.ToUpper(wanted[:1])+wanted[1:])
}

// spend counts one more rule or variable, and reports whether there is room for it.
func (b *binder) spend(p *production) bool {
	if b.spent++; b.spent == maxBindings {
		b.tooLarge(p.pos, maxBindings, "rules and variables once each call is written out")
	}
	return b.spent < maxBindings
}

// A context is the state of the walk along one alternative.
type context struct {
	*production
	instance  *instance
	params    []string   // as the result spells them
	visible   []*binding // those bound so far, the latest last
	variables map[*variable]int
	calls     map[*family]int
}

func (b *binder) instantiate(f *family, parent *instance, visible []*binding) *instance {
	in := &instance{f, b.ruleName(f.name), parent, map[slot[family]]*instance{}, map[slot[variable]]*binding{}}
	if !b.readsValues(f, map[*family]bool{}) {
		b.shared[f] = in
	}
	// The lines are reserved now so that a rule stands above those it calls.
	lines := make([]*entry, len(f.productions))
	for n, p := range f.productions {
		lines[n] = &entry{pos: p.pos}
	}
	b.rules = append(b.rules, lines...)
	for n, p := range f.productions {
		params := slices.Clone(p.params)
		for k, param := range params {
			if !isNumber(param) {
				params[k] = paramName(k)
				b.names[params[k]] = true
			}
		}
		alts := make([]string, len(p.alts))
		for k, alt := range p.alts {
			alts[k] = b.sequence(&context{p, in, params, slices.Clip(visible), map[*variable]int{}, map[*family]int{}}, alt)
		}
		lines[n].text = callText(in.name, params) + " -> " + strings.Join(alts, " | ")
	}
	return in
}

func paramName(n int) string {
	if n < 2 {
		return "ij"[n : n+1]
	}
	return "i" + strconv.Itoa(n+1)
}

func callText(name string, args []string) string {
	if len(args) == 0 {
		return "<" + name + ">"
	}
	return "<" + name + "_" + strings.Join(args, ",") + ">"
}

func (b *binder) sequence(c *context, alt []*symbol) string {
	var items []string
	absorbed := -1 // the last separator that went into a call
	for n := 0; n < len(alt); n++ {
		switch s := alt[n]; s.kind {
		case literalSymbol:
			text := s.text
			for ; n+1 < len(alt) && alt[n+1].kind == literalSymbol; n++ {
				text += alt[n+1].text
			}
			if text != "" {
				items = append(items, literalText(text, true))
			}
		case callSymbol:
			name, args := b.call(c, s)
			switch side := b.separatorToAbsorb(c.production, alt, n); {
			case side < 0 && absorbed != n-1:
				name = b.helper(c, name+"OrNone", []string{"i"}, items[len(items)-1]+" "+callText(name, []string{"i"}))
				items = items[:len(items)-1]
			case side > 0:
				n++
				absorbed = n
				name = b.helper(c, name+"OrNone", []string{"i"}, callText(name, []string{"i"})+" "+b.item(c, alt[n]))
			}
			items = append(items, callText(name, args))
		default:
			items = append(items, b.item(c, s))
		}
	}
	if items == nil {
		return "ε"
	}
	return strings.Join(items, " ")
}

// helper adds a rule, unless an equal one is there, and returns its name.
func (b *binder) helper(c *context, wanted string, params []string, body string) string {
	key := callText("", params) + body
	if b.helpers[key] == "" {
		b.helpers[key] = b.ruleName(wanted)
		b.last = append(b.last, &entry{callText(b.helpers[key], params) + " -> " + body, c.pos})
	}
	return b.helpers[key]
}

func (b *binder) item(c *context, s *symbol) string {
	switch s.kind {
	case spaceSymbol:
		return "<s>"
	case newlineSymbol:
		return "<n>"
	case patternSymbol:
		return patternText(s.classes, func(count string) string { return b.formula(c, count) })
	case choiceSymbol:
		return b.choice(c, s)
	}
	at := slot[variable]{s.variable, c.variables[s.variable]}
	c.variables[s.variable]++
	if c.instance.bindings[at] == nil {
		if !b.spend(c.production) {
			return "ε"
		}
		c.instance.bindings[at] = &binding{at, b.fresh("", s.variable.tag), c.instance}
		s.variable.bindings = append(s.variable.bindings, c.instance.bindings[at])
	}
	c.visible = append(c.visible, c.instance.bindings[at])
	text := c.spell(c.instance.bindings[at])
	if s.counter {
		return "[" + text + "]"
	}
	return text
}

// choice moves one token's choices into a rule, which takes the index if they use it.
func (b *binder) choice(c *context, s *symbol) string {
	inner := *c
	inner.params = make([]string, len(c.params))
	for n := range inner.params {
		inner.params[n] = paramName(n)
	}
	var pieces []string
	for _, piece := range s.choices {
		pieces = append(pieces, b.sequence(&inner, piece))
	}
	body := strings.Join(pieces, " | ")
	if token(s.choices).isChoice(false) {
		return callText(b.helper(c, "Choice", nil, body), nil)
	}
	return callText(b.helper(c, "Choice", inner.params, body), c.params)
}

func (c *context) spell(v *binding) string {
	if !v.of.indexed || len(c.params) == 0 {
		return v.name
	}
	return v.name + "_{" + strings.Join(c.params, ",") + "}"
}

func (b *binder) call(c *context, s *symbol) (name string, args []string) {
	for _, arg := range s.args {
		args = append(args, b.formula(c, arg))
	}
	f := b.callee(s)
	if f == nil {
		b.diags.Errorf(c.pos, "add a production for it", "the rule <%s> is not defined", s.text)
		return s.text, args
	}
	for in := c.instance; in != nil; in = in.parent {
		if in.family == f {
			return in.name, args
		}
	}
	if in := b.shared[f]; in != nil {
		return in.name, args
	}
	at := slot[family]{f, c.calls[f]}
	c.calls[f]++
	if c.instance.children[at] == nil {
		if !b.spend(c.production) {
			return s.text, args
		}
		c.instance.children[at] = b.instantiate(f, c.instance, c.visible)
	}
	in := c.instance.children[at]
	if !f.isRecursive() {
		c.visible = append(c.visible, in.bound()...)
	}
	return in.name, args
}

// bound returns the instance's own bindings, each variable's in their order.
func (in *instance) bound() (list []*binding) {
	for _, v := range in.bindings {
		list = append(list, v)
	}
	slices.SortFunc(list, func(a, b *binding) int {
		if a.nth != b.nth {
			return a.nth - b.nth
		}
		return strings.Compare(a.name, b.name)
	})
	return list
}

// formula spells a count or a call's subscript, where a name means its latest binding.
func (b *binder) formula(c *context, text string) string {
	return render(b.splitProducts(scanFormula(text)), func(w word) string {
		if n := c.paramIndex(w); n >= 0 {
			return c.params[n]
		}
		m := b.match(w)
		for _, v := range slices.Backward(c.visible) {
			if slices.Contains(m.variables, v.of) && (!v.of.indexed || v.owner == c.instance) {
				return c.spell(v)
			}
		}
		if value := b.constants[w.text]; value != "" {
			return value
		}
		b.diags.Errorf(c.pos, "print it earlier, as in [n] <n> <T_n>", "%s sets a count, but is not printed before it", w.text)
		return "0"
	})
}
