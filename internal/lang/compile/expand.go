package compile

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// The expander turns rules into a layout. Its methods that take an edge also
// report whether any derivation is left; see edge.
type expander struct {
	rules map[string]*rule
	start *rule
	top   *program.Scope
	items int // expanded so far
	depth int // of loops, for naming their indices

	active map[*rule]*instance
	// pins says what the counters are in the Then of an If that picks a head.
	pins map[*program.If][]pin
	// guards are the Ifs that only keep a call's counter from being too low.
	guards map[*program.If]bool
	// lowering holds the calls that may lower a counter.
	lowering map[*program.Call]bool
	// counters are those of the head being expanded in the innermost recursive rule.
	counters []*expr
	// tails holds what left recursion repeats.
	tails []*program.If
	// lists are like tails, for `x ("+" x | "-" x)*`.
	lists []*program.If
}

type pin struct {
	index *index
	value *expr
}

func (c *compiler) fileScope() *program.Scope {
	if c.top == nil {
		c.top = &program.Scope{}
	}
	return c.top
}

func (c *compiler) expandRules() {
	before := c.errors
	if c.collectRules(); c.start == nil {
		return
	}
	c.active, c.pins, c.guards = map[*rule]*instance{}, map[*program.If][]pin{}, map[*program.If]bool{}
	c.lowering = map[*program.Call]bool{}
	c.program.Body, _ = c.call(c.start.pos, c.start, nil, edge{})
	if c.errors == before {
		c.checkCycles()
	}
}

// spend counts an item, and reports whether the layout is still within its limit.
func (c *compiler) spend(at diag.Pos) bool {
	if c.items++; c.items == maxItems {
		c.errorf(at, "use a counter or a loop in place of nested copies", "with its rules inlined, the layout has more than the limit of %d items", maxItems)
	}
	return c.items < maxItems
}

func (c *compiler) statements(stmts []syntax.Stmt, in env, e edge) (block, bool) {
	var b block
	for _, stmt := range stmts {
		part, ok := c.statement(stmt, in, e)
		if !ok {
			return nil, false
		}
		b, e = append(b, part...), edge{}
	}
	return b, e.want == nil
}

func (c *compiler) statement(stmt syntax.Stmt, in env, e edge) (block, bool) {
	switch stmt := stmt.(type) {
	case *syntax.Line:
		return c.choice(stmt.Alts, func(k int) (block, bool) { return c.line(stmt.Alts[k], in, e) })
	case *syntax.If:
		return c.branches(stmt.Branches, in, e)
	}
	if e.want != nil || !c.spend(stmt.Position()) {
		return nil, false
	}
	if stmt, ok := stmt.(*syntax.For); ok {
		if in.live[stmt.Index.Name] != nil {
			c.errorf(stmt.Index.Pos, "give it another letter", "the index %s shadows that of an enclosing loop or rule", stmt.Index.Name)
		}
		l := c.newLoop(stmt.Pos, stmt.Index.Name, c.number(stmt.From, in), c.number(stmt.To, in))
		l.Body = c.nested(stmt.Body, in.with(stmt.Index.Name, program.IndexRef(l.Index)))
		return block{l}, true
	}
	repeat := stmt.(*syntax.Repeat)
	l := c.newLoop(repeat.Pos, "", program.Int(1), c.number(repeat.Count, in))
	if repeat.Max != nil {
		l.Open, l.From, l.To = true, l.To, c.number(repeat.Max, in)
	}
	l.Body = c.nested(repeat.Body, in)
	return block{l}, true
}

func (c *compiler) nested(stmts []syntax.Stmt, in env) block {
	c.depth++
	b, _ := c.statements(stmts, in, edge{})
	c.depth--
	return b
}

// newLoop makes a loop with no body. An index with no name gets one that no
// variable has, for listings.
func (c *compiler) newLoop(at diag.Pos, name string, from, to *expr) *program.Loop {
	if name == "" {
		letters := strings.Map(func(r rune) rune {
			if c.symbols[string(r)] != nil {
				return -1
			}
			return r
		}, "ijklpqr")
		if name = "pass"; c.depth < len(letters) {
			name = letters[c.depth : c.depth+1]
		}
	}
	l := &program.Loop{Pos: at, From: from, To: to}
	l.Scope = &program.Scope{Loop: l}
	l.Index = c.newIndex(name, l.Scope)
	return l
}

func (c *compiler) branches(branches []*syntax.Branch, in env, e edge) (block, bool) {
	if len(branches) == 0 {
		return nil, e.want == nil
	}
	first := branches[0]
	if first.Cond == nil {
		return c.statements(first.Body, in, e)
	}
	n := &program.If{Pos: first.Pos, Cond: c.condition(first.Cond, in)}
	then, thenOK := c.statements(first.Body, in, e)
	rest, restOK := c.branches(branches[1:], in, e)
	n.Then, n.Else = orDead(then, thenOK, n.Pos), orDead(rest, restOK, n.Pos)
	return block{n}, thenOK || restOK
}

func orDead(b block, ok bool, at diag.Pos) block {
	if !ok {
		return block{&program.Dead{Pos: at, Reason: "no alternative applies here"}}
	}
	return b
}

// choice expands each of alts by its position.
func (c *compiler) choice(alts []*syntax.Alt, expand func(k int) (block, bool)) (block, bool) {
	n := &program.Choice{Pos: alts[0].Pos}
	for k, alt := range alts {
		weight := c.weightOf(alt.Weight)
		if !c.spend(alt.Pos) {
			return nil, true
		}
		if body, ok := expand(k); ok {
			n.Alts = append(n.Alts, &program.Alt{Pos: alt.Pos, Weight: weight, Body: body})
			if len(alts) > 1 {
				n.Alts[len(n.Alts)-1].Text = syntax.FormatAlt(alt)
			}
		}
	}
	if len(n.Alts) == 1 {
		return n.Alts[0].Body, true
	}
	return block{n}, n.Alts != nil
}

func (c *compiler) weightOf(written *syntax.Number) int64 {
	if written == nil {
		return 1
	}
	v, err := num.Parse(written.Text)
	weight, ok := v.Int64()
	if err != nil || !ok || weight < 1 || weight > maxWeight {
		c.errorf(written.Pos, "weights are relative: @3 is drawn three times as often as @1", "a weight is an integer from 1 to 10^9")
	}
	return weight
}

// line expands one alternative of a block rule's line.
func (c *compiler) line(alt *syntax.Alt, in env, e edge) (block, bool) {
	for _, item := range alt.Items {
		if r := c.rules[item.Rule]; item.Kind == syntax.CallItem && r != nil && r.isBlock {
			if len(alt.Items) == 1 {
				return c.item(item, in, e)
			}
			c.errorf(item.Pos, "give it a line of its own, or write it as an arrow rule", "the block rule %v prints whole lines, so it cannot be a piece of one", r)
		}
	}
	var b block
	for k, part := range c.lineParts(alt.Items) {
		if k > 0 && !part.item.Glued {
			b = append(b, &program.Gap{})
		}
		if part.run != nil && e.want != nil {
			return nil, false
		} else if part.run != nil {
			b = append(b, c.runLoop(part.run, in)...)
		} else if nodes, ok := c.item(part.item, in, e); ok {
			b = append(b, nodes...)
		} else {
			return nil, false
		}
		e = edge{}
	}
	return append(b, &program.Text{Pos: alt.Pos, Value: "\n"}), true
}

// sequence expands the items of an arrow rule.
func (c *compiler) sequence(items []*syntax.Item, in env, e edge) (block, bool) {
	var b block
	for _, term := range syntax.Terms(solid(items)) {
		nodes, ok := c.term(term, in, e)
		if !ok {
			return nil, false
		}
		b, e = append(b, nodes...), edge{}
	}
	return b, e.want == nil
}

func (c *compiler) item(item *syntax.Item, in env, e edge) (block, bool) {
	if !c.spend(item.Pos) {
		return nil, true
	}
	if item.Kind == syntax.CallItem {
		r := c.rules[item.Rule]
		if r == nil || r.arity != len(item.Args) {
			return nil, true
		}
		return c.call(item.Pos, r, c.arguments(item, in), e)
	}
	if e.want != nil {
		return nil, false
	}
	switch item.Kind {
	case syntax.VarItem:
		return block{c.read(item, in)}, true
	case syntax.PatternItem:
		v := &program.Var{Pos: item.Pos, Type: program.String, Pattern: c.pattern(item.Pattern, in)}
		return block{&program.Read{Pos: item.Pos, Var: v}}, true
	case syntax.RegexItem:
		if pattern := c.regex(item.Regex); pattern != nil {
			return block{&program.Read{Pos: item.Pos, Var: &program.Var{Pos: item.Pos, Type: program.String, Pattern: pattern}}}, true
		}
	}
	return texts(item.Pos, fixedText(item)), true
}

func (c *compiler) arguments(item *syntax.Item, in env) []*expr {
	args := make([]*expr, len(item.Args))
	for k, arg := range item.Args {
		args[k] = c.number(arg, in)
		size := 0
		if walkAll(args[k], func(*expr) { size++ }); size > maxArgument {
			c.errorf(arg.Position(), "name a part of it with let", "with its rules inlined, this subscript has more than the limit of %d parts", maxArgument)
			args[k] = invalid
		}
	}
	return args
}

func (c *compiler) read(item *syntax.Item, in env) *program.Read {
	n := &program.Read{Pos: item.Pos, Var: c.symbols[item.Ref.Name].proto}
	for _, sub := range item.Ref.Subs {
		n.Subs = append(n.Subs, c.number(sub, in))
	}
	if len(n.Subs) != n.Var.Dims {
		n.Subs = slices.Repeat([]*expr{invalid}, n.Var.Dims)
		c.errors++ // declareNames has said why
	}
	switch literal := item.Literal.(type) {
	case *syntax.String:
		n.Literal = &program.Literal{Text: literal.Value}
		if strings.Contains(literal.Value, "\n") {
			c.errorf(literal.Pos, "print the newline as an item of its own", "a variable's value cannot hold a newline")
		}
	case *syntax.Number:
		n.Literal = &program.Literal{Text: literal.Text, Num: c.number(literal, in).Num}
	}
	return n
}

// fixedText returns what an item prints, or "" if it is not a literal or a separator.
func fixedText(item *syntax.Item) string {
	switch item.Kind {
	case syntax.SpaceItem:
		return " "
	case syntax.NewlineItem:
		return "\n"
	case syntax.LiteralItem:
		if s, ok := item.Literal.(*syntax.String); ok {
			return s.Value
		}
		return item.Literal.(*syntax.Number).Text
	}
	return ""
}

func texts(at diag.Pos, text string) block {
	var b block
	for line := range strings.Lines(text) {
		content, ended := strings.CutSuffix(line, "\n")
		if content != "" {
			b = append(b, &program.Text{Pos: at, Value: content})
		}
		if ended {
			b = append(b, &program.Text{Pos: at, Value: "\n"})
		}
	}
	return b
}
