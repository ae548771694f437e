package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A rule is all the definitions of one name.
type rule struct {
	name    string // "" for input
	pos     diag.Pos
	arity   int
	isBlock bool
	heads   []*head // the more specific first

	// reaches holds the rules that it calls, directly or not. leftReaches holds
	// those that it can call first of all, with no counter changed.
	reaches, leftReaches map[*rule]bool
}

// A head is the definitions that have the same constants.
type head struct {
	pos     diag.Pos
	fixed   []*expr // nil where the head has a name
	options []option
}

// An option is an arrow rule's alternative or a block rule's body.
type option struct {
	params []syntax.Expr
	alt    *syntax.Alt
	body   []syntax.Stmt
}

func (r *rule) String() string {
	if r.name == "" {
		return "input"
	}
	return "<" + r.name + ">"
}

// collectRules fills c.rules, and c.start if the start rule is sound.
func (c *compiler) collectRules() {
	c.rules = map[string]*rule{}
	var all []*rule
	define := func(pos diag.Pos, name string, params []syntax.Expr, isBlock bool, options []option) {
		r := c.rules[name]
		if r == nil {
			r = &rule{name: name, pos: pos, arity: len(params), isBlock: isBlock}
			c.rules[name], all = r, append(all, r)
		}
		switch {
		case r.isBlock != isBlock:
			c.errorf(pos, "write all its heads in one style", "%v is both a block rule and an arrow rule", r)
		case r.arity != len(params):
			c.errorf(pos, "give one of them another name", "%v has %s here, but %s on line %d", r, plural(len(params), "subscript"), plural(r.arity, "subscript"), r.pos.Line)
		default:
			c.addHead(r, pos, params, options)
		}
	}
	count := 0
	for _, d := range c.file.Decls {
		switch d := d.(type) {
		case *syntax.BlockRule:
			define(d.Pos, d.Name, d.Params, true, []option{{params: d.Params, body: d.Body}})
		case *syntax.ArrowRule:
			options := make([]option, len(d.Alts))
			for k, alt := range d.Alts {
				options[k] = option{params: d.Params, alt: alt}
			}
			define(d.Pos, d.Name, d.Params, false, options)
		default:
			continue
		}
		if count++; count > maxRules {
			c.errorf(d.Position(), "use subscripts and loops in place of copies", "the grammar has more than the limit of %d rules", maxRules)
			return
		}
	}
	if all == nil {
		c.errorf(c.file.Position(), "start with input: and the lines of a test, indented", "the grammar has no rule")
		return
	}
	c.linkRules(all)
	if c.start = all[0]; c.start.arity > 0 {
		c.errorf(c.start.pos, "the first rule is the start; put input: or <S> first", "the start rule %v cannot have a subscript", c.start)
		c.start = nil
	}
}

func (c *compiler) addHead(r *rule, pos diag.Pos, params []syntax.Expr, options []option) {
	h := &head{pos: pos, fixed: make([]*expr, len(params)), options: options}
	var names []string
	for k, param := range params {
		if ref, ok := param.(*syntax.Ref); ok {
			if slices.Contains(names, ref.Name) {
				c.errorf(ref.Pos, "give each its own letter", "the counter %s stands twice in this head", ref.Name)
			}
			names = append(names, ref.Name)
		} else if h.fixed[k] = c.number(param, env{}); h.fixed[k].Kind != program.Whole {
			c.errorf(param.Position(), "write an integer, as in <T_1>", "a counter is never a fraction")
		}
	}
	switch same := r.head(h.fixed); {
	case same == nil:
		r.heads = append(r.heads, h)
	case r.isBlock:
		c.errorf(pos, "for a choice, name the two differently and write <A> | <B>", "%v is already defined on line %d", r, same.pos.Line)
	default:
		same.options = append(same.options, options...)
	}
}

func (r *rule) head(fixed []*expr) *head {
	for _, h := range r.heads {
		if slices.EqualFunc(h.fixed, fixed, (*expr).Equal) {
			return h
		}
	}
	return nil
}

func (h *head) constants() int { return len(without(h.fixed, []*expr{nil})) }

func (c *compiler) linkRules(all []*rule) {
	calls, leftCalls := map[*rule][]*rule{}, map[*rule][]*rule{}
	for _, r := range all {
		slices.SortStableFunc(r.heads, func(a, b *head) int { return cmp.Compare(b.constants(), a.constants()) })
		c.checkOverlaps(r)
		for _, h := range r.heads {
			for _, o := range h.options {
				for _, item := range o.calls() {
					if callee := c.callee(item, all); callee != nil {
						calls[r] = append(calls[r], callee)
					}
				}
				for _, item := range o.firstItems() {
					if callee := c.rules[item.Rule]; item.Kind == syntax.CallItem && callee != nil && !slices.ContainsFunc(item.Args, isArithmetic) {
						leftCalls[r] = append(leftCalls[r], callee)
					}
				}
			}
		}
	}
	for _, r := range all {
		r.reaches, r.leftReaches = closure(r, calls), closure(r, leftCalls)
	}
	for _, r := range all[1:] {
		if !all[0].reaches[r] && all[0].arity == 0 {
			hint := "call it from another rule, or remove it"
			if r.name == "" || r.reaches[all[0]] {
				hint = "the first rule is the start; move this one to the top"
			}
			c.errorf(r.pos, hint, "%v is unreachable from %v", r, all[0])
		}
	}
}

func isArithmetic(x syntax.Expr) bool {
	_, ok := x.(*syntax.Binary)
	return ok
}

func closure[T comparable](from T, edges map[T][]T) map[T]bool {
	var seen map[T]bool
	for stack := slices.Clone(edges[from]); len(stack) > 0; {
		next := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[next] {
			if seen == nil {
				seen = map[T]bool{}
			}
			seen[next], stack = true, append(stack, edges[next]...)
		}
	}
	return seen
}

func (c *compiler) callee(item *syntax.Item, all []*rule) *rule {
	r := c.rules[item.Rule]
	if r == nil {
		var names []string
		for _, known := range all {
			names = append(names, known.name)
		}
		hint := fmt.Sprintf("define it with <%s>: or <%s> ->", item.Rule, item.Rule)
		if near := diag.Nearest(item.Rule, names); near != "" {
			hint = "did you mean <" + near + ">?"
		}
		c.errorf(item.Pos, hint, "the rule <%s> is not defined", item.Rule)
	} else if r.arity != len(item.Args) {
		c.errorf(item.Pos, "give a value for each of its counters", "%v has %s here, but %s on line %d", r, plural(len(item.Args), "subscript"), plural(r.arity, "subscript"), r.pos.Line)
	}
	return r
}

func (c *compiler) checkOverlaps(r *rule) {
	for k, a := range r.heads {
	pairs:
		for _, b := range r.heads[:k] {
			both, text := slices.Clone(a.fixed), make([]string, r.arity)
			for d, constant := range b.fixed {
				if constant != nil && both[d] != nil && !constant.Equal(both[d]) {
					continue pairs
				}
				if both[d], text[d] = cmp.Or(both[d], constant), string(rune('i'+d)); both[d] != nil {
					text[d] = both[d].Num.String()
				}
			}
			if r.head(both) == nil {
				overlap := fmt.Sprintf("<%s_%s>", r.name, strings.Join(text, ","))
				c.errorf(a.pos, "add a rule for "+overlap, "this head and the one on line %d both match %s, and neither is more specific", b.pos.Line, overlap)
			}
		}
	}
}

// calls lists the calls in an option.
func (o option) calls() []*syntax.Item {
	var items []*syntax.Item
	visit := func(n syntax.Node) bool {
		item, ok := n.(*syntax.Item)
		if ok && item.Kind == syntax.CallItem {
			items = append(items, item)
		}
		return !ok || item.Kind == syntax.GroupItem
	}
	if o.alt != nil {
		syntax.Inspect(o.alt, visit)
	}
	for _, stmt := range o.body {
		syntax.Inspect(stmt, visit)
	}
	return items
}

// firstItems lists the items that the option can start with, outside loops.
func (o option) firstItems() []*syntax.Item {
	if o.alt != nil {
		return leftmost(o.alt)
	}
	var items []*syntax.Item
	if len(o.body) == 0 {
		return nil
	}
	switch first := o.body[0].(type) {
	case *syntax.Line:
		for _, alt := range first.Alts {
			items = append(items, alt.Items[0])
		}
	case *syntax.If:
		for _, branch := range first.Branches {
			items = append(items, option{body: branch.Body}.firstItems()...)
		}
	}
	return items
}

// solid returns the items that are not ε.
func solid(items []*syntax.Item) []*syntax.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *syntax.Item) bool { return item.Kind == syntax.EmptyItem })
}

// bind returns the names that an option's body sees when it is called with args.
func (o option) bind(args []*expr) env {
	in := env{live: map[string]*expr{}}
	for k, param := range o.params {
		if ref, ok := param.(*syntax.Ref); ok {
			in.live[ref.Name] = args[k]
		}
	}
	return in
}

// lowest returns the least constant in that place of a head, or nil.
func (r *rule) lowest(place int) *expr {
	var least *expr
	for _, h := range r.heads {
		if constant := h.fixed[place]; constant != nil && (least == nil || constant.Num.Less(least.Num)) {
			least = constant
		}
	}
	return least
}
