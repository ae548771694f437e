package compile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// An edge describes the left edge of rules whose left recursion is being removed.
//
// A -> A x | y becomes a loop whose first pass is y and whose others are x. So
// the body is expanded twice: once dropping the derivations that start with a
// call of A, and once keeping only those, without the call. The rules between
// A and that call are inlined.
type edge struct {
	open []*opening // the calls that have read nothing yet
	want *opening   // the one of them that the derivation must start with, or nil for none
}

type opening struct {
	rule *rule
	args []*expr
}

// An instance is a recursive rule that is being expanded. Each call from outside
// the recursion gets its own, so the instances form a tree with calls back up it.
type instance struct {
	*program.Rule
	reentered bool
}

func (c *compiler) call(at diag.Pos, r *rule, args []*expr, e edge) (block, bool) {
	leadsBack, reopens := false, false
	for _, o := range e.open {
		if o.rule == r && sameAll(o.args, args) {
			return nil, o == e.want
		}
		leadsBack, reopens = leadsBack || r.leftReaches[o.rule], reopens || o.rule == r
	}
	switch {
	case leadsBack && !reopens:
		return c.leftLoop(at, r, args, e)
	case e.want != nil:
		return nil, false
	case !r.reaches[r]:
		return c.dispatch(at, r, args, edge{})
	}
	if rep := c.repetitionOf(r); rep != nil {
		return c.repeat(at, rep, args), true
	}
	n := &program.Call{Pos: at, Args: args}
	c.lowering[n] = mayLower(args, c.counters)
	if active := c.active[r]; active != nil {
		n.Rule, active.reentered = active.Rule, true
		return block{n}, true
	}
	n.Rule = &program.Rule{Pos: r.pos, Name: r.name}
	n.Rule.Scope = &program.Scope{Rule: n.Rule}
	params := make([]*expr, r.arity)
	for k := range params {
		n.Rule.Params = append(n.Rule.Params, c.newIndex(r.counterName(k), n.Rule.Scope))
		params[k] = program.IndexRef(n.Rule.Params[k])
	}
	self, outer := &instance{Rule: n.Rule}, c.counters
	c.active[r], c.counters = self, params
	var ok bool
	if r.leftReaches[r] {
		n.Rule.Body, ok = c.leftLoop(r.pos, r, params, edge{})
	} else {
		n.Rule.Body, ok = c.dispatch(r.pos, r, params, edge{})
	}
	delete(c.active, r)
	if c.counters = outer; !ok {
		c.errorf(r.pos, "add an alternative that does not start with it", "every derivation of %v starts with %v again, so it never reads any input", r, r)
	}
	if r.leftReaches[r] && !self.reentered && r.arity == 0 {
		return n.Rule.Body, true
	}
	return block{n}, true
}

func (r *rule) counterName(place int) string {
	for _, h := range slices.Backward(r.heads) {
		if ref, ok := h.options[0].params[place].(*syntax.Ref); ok {
			return ref.Name
		}
	}
	return string(rune('i' + place))
}

// mayLower reports whether a call with args may be below the caller's counters in some place.
func mayLower(args, counters []*expr) bool {
	for k, arg := range args {
		passedOn := slices.ContainsFunc(counters, func(counter *expr) bool { return program.Same(arg, counter) })
		if k < len(counters) && !atLeast(arg, counters[k], 0) && (!passedOn || arg.Op == program.OpNumber) {
			return true
		}
	}
	return false
}

// leftLoop expands a rule that is on a cycle of leftmost calls.
func (c *compiler) leftLoop(at diag.Pos, r *rule, args []*expr, outer edge) (block, bool) {
	self := &opening{r, args}
	open := append(slices.Clip(outer.open), self)
	l := c.newLoop(at, "", program.Int(1), program.Int(1))
	first, ok := c.dispatch(at, r, args, edge{open, outer.want})
	if !ok {
		return nil, false
	}
	tail, repeats := c.dispatch(at, r, args, edge{open, self})
	if !repeats {
		// A loop of one pass gives the activation its own variables.
		binds := false
		first.Walk(func(n program.Node) { _, isRead := n.(*program.Read); binds = binds || isRead })
		if l.Body = first; binds {
			return block{l}, true
		}
		return first, true
	}
	n := &program.If{Pos: r.pos, Cond: program.Apply(program.OpEq, program.IndexRef(l.Index), program.Int(1)), Then: first, Else: tail}
	l.Open, l.To, l.Body, c.tails = true, nil, block{n}, append(c.tails, n)
	return block{l}, true
}

// dispatch expands the heads that a call can match, with the tests that choose among them.
func (c *compiler) dispatch(at diag.Pos, r *rule, args []*expr, e edge) (block, bool) {
	return c.guardCall(at, r, args, e, func() (block, bool) { return c.heads(at, r, r.heads, args, e) })
}

// guardCall makes a call derive ε if its first counter is too low, and nothing if a counter is a fraction.
func (c *compiler) guardCall(at diag.Pos, r *rule, args []*expr, e edge, expand func() (block, bool)) (block, bool) {
	var b block
	ok := e.want == nil
	switch floor := r.floor(); {
	case floor == nil || atLeast(args[0], floor, 0):
		b, ok = expand()
	case !atLeast(floor, args[0], 1):
		body, bodyOK := expand()
		n := &program.If{Pos: at, Cond: program.Apply(program.OpLe, floor, args[0]), Then: orDead(body, bodyOK, at), Else: orDead(nil, ok, at)}
		b, ok, c.guards[n] = block{n}, ok || bodyOK, true
	}
	for _, arg := range args {
		if arg.Kind == program.Rational {
			whole := program.Apply(program.OpEq, program.CallOf(builtin.Floor, arg), arg)
			b = block{&program.If{Pos: at, Cond: whole, Then: b, Else: block{&program.Dead{Pos: at, Reason: fmt.Sprintf("a counter of %v is a fraction", r)}}}}
		}
	}
	return b, ok
}

// floor returns the first counter below which a call derives ε, or nil. A plain
// block rule has none, so that `for i in 0..n-1` can call <Row_i>.
func (r *rule) floor() *expr {
	if r.arity == 0 || r.isBlock && !r.reaches[r] && r.lowest(0) == nil {
		return nil
	}
	return cmp.Or(r.lowest(0), program.Int(1))
}

func (c *compiler) heads(at diag.Pos, r *rule, heads []*head, args []*expr, e edge) (block, bool) {
	if len(heads) == 0 {
		return block{&program.Dead{Pos: at, Reason: fmt.Sprintf("no head of %v matches this call", r)}}, e.want == nil
	}
	n := &program.If{Pos: heads[0].pos}
	var pins []pin
	known := slices.Clone(args)
	for k, constant := range heads[0].fixed {
		switch {
		case constant == nil || program.Same(args[k], constant):
		case atLeast(args[k], constant, 1) || atLeast(constant, args[k], 1):
			return c.heads(at, r, heads[1:], args, e)
		default:
			n.Cond, known[k] = join(program.OpAnd, n.Cond, program.Apply(program.OpEq, args[k], constant)), constant
			pins = append(pins, pinsOf(args[k], constant)...)
		}
	}
	outer := c.counters
	if sameAll(outer, args) {
		c.counters = known
	}
	then, thenOK := c.expandOptions(heads[0].options, args, e)
	if c.counters = outer; n.Cond == nil {
		return then, thenOK
	}
	rest, restOK := c.heads(at, r, heads[1:], args, e)
	n.Then, n.Else, c.pins[n] = orDead(then, thenOK, at), orDead(rest, restOK, at), pins
	return block{n}, thenOK || restOK
}

// pinsOf says what an index is where arg equals constant.
func pinsOf(arg, constant *expr) []pin {
	d := program.Difference(arg, constant)
	if len(d.Parts) != 1 || d.Parts[0].X.Index == nil {
		return nil
	}
	value, _ := d.Solve(d.Parts[0].X)
	return []pin{{d.Parts[0].X.Index, value}}
}

func (c *compiler) expandOptions(options []option, args []*expr, e edge) (block, bool) {
	if options[0].alt == nil {
		return c.statements(options[0].body, options[0].bind(args), e)
	}
	return c.choice(altsOf(options), func(k int) (block, bool) { return c.sequence(options[k].alt.Items, options[k].bind(args), e) })
}

func altsOf(options []option) []*syntax.Alt {
	alts := make([]*syntax.Alt, len(options))
	for k, o := range options {
		alts[k] = o.alt
	}
	return alts
}
