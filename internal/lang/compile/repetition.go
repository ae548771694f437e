package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A repetition is a recursive arrow rule that only counts one counter down by
// one, always at its left end or always at its right.
type repetition struct {
	rule  *rule
	place int // of the counter
	right bool
	step  []option // without the recursive call
	bases []*head  // their constants have no gaps, and ascend
}

// repetitionOf returns nil if r is not a repetition.
func (c *compiler) repetitionOf(r *rule) *repetition {
	general := r.heads[len(r.heads)-1]
	if r.isBlock || r.arity == 0 || general.constants() > 0 {
		return nil
	}
	for place := range r.arity {
		for _, right := range []bool{false, true} {
			rep := &repetition{rule: r, place: place, right: right, bases: slices.Clone(r.heads[:len(r.heads)-1])}
			if c.fitsStep(rep, general) && c.fitsBases(rep) {
				return rep
			}
		}
	}
	return nil
}

func (c *compiler) fitsStep(rep *repetition, general *head) bool {
	for _, o := range general.options {
		items := solid(o.alt.Items)
		if len(items) == 0 {
			return false
		}
		self, rest := items[0], items[1:]
		if rep.right {
			self, rest = items[len(items)-1], items[:len(items)-1]
		}
		if self.Kind != syntax.CallItem || self.Rule != rep.rule.name || len(self.Args) != len(o.params) {
			return false
		}
		for k, arg := range self.Args {
			want := num.Int(0)
			if k == rep.place {
				want = num.Int(-1)
			}
			if base, offset := splitOffset(arg); base != o.params[k].(*syntax.Ref).Name || !offset.Equal(want) {
				return false
			}
		}
		o.alt = &syntax.Alt{At: o.alt.At, Items: rest, Weight: o.alt.Weight}
		if rep.step = append(rep.step, o); c.recurses(o, rep.rule) {
			return false
		}
	}
	return true
}

func (c *compiler) fitsBases(rep *repetition) bool {
	for _, h := range rep.bases {
		if h.constants() != 1 || h.fixed[rep.place] == nil || slices.ContainsFunc(h.options, func(o option) bool { return c.recurses(o, rep.rule) }) {
			return false
		}
	}
	constant := func(h *head) num.Num { return h.fixed[rep.place].Num }
	slices.SortFunc(rep.bases, func(a, b *head) int { return constant(a).Cmp(constant(b)) })
	if len(rep.bases) == 0 {
		return rep.place == 0
	}
	return constant(rep.bases[len(rep.bases)-1]).Sub(constant(rep.bases[0])).Equal(num.Int(int64(len(rep.bases) - 1)))
}

func (c *compiler) recurses(o option, r *rule) bool {
	return slices.ContainsFunc(o.calls(), func(item *syntax.Item) bool {
		callee := c.rules[item.Rule]
		return callee != nil && (callee == r || callee.reaches[r])
	})
}

func (h *head) isEmpty() bool {
	return !slices.ContainsFunc(h.options, func(o option) bool { return len(solid(o.alt.Items)) > 0 })
}

// repeat expands a call of a repetition. The highest base is the loop's first or last pass.
func (c *compiler) repeat(at diag.Pos, rep *repetition, args []*expr) block {
	loop := func() (block, bool) { return block{c.repetitionLoop(rep, args)}, true }
	if len(rep.bases) == 0 {
		b, _ := loop()
		return b
	}
	lower, top := rep.bases[:len(rep.bases)-1], rep.bases[len(rep.bases)-1].fixed[rep.place]
	if rep.place == 0 && !slices.ContainsFunc(lower, func(h *head) bool { return !h.isEmpty() }) {
		b, _ := loop()
		return b
	}
	b, _ := c.guardCall(at, rep.rule, args, edge{}, func() (block, bool) {
		if atLeast(args[rep.place], top, 0) {
			return loop()
		}
		n := &program.If{Pos: at, Cond: program.Apply(program.OpLe, top, args[rep.place])}
		n.Then, _ = loop()
		n.Else, _ = c.heads(at, rep.rule, lower, args, edge{})
		return block{n}, true
	})
	return b
}

func (c *compiler) repetitionLoop(rep *repetition, args []*expr) *program.Loop {
	l := c.newLoop(rep.step[0].alt.Pos, rep.rule.counterName(rep.place), program.Int(1), args[rep.place])
	l.Down = rep.right
	args = slices.Clone(args)
	args[rep.place] = program.IndexRef(l.Index)
	c.depth++
	defer func() { c.depth-- }()
	var base *head
	if len(rep.bases) > 0 {
		base = rep.bases[len(rep.bases)-1]
		if l.From = base.fixed[rep.place]; base.isEmpty() {
			base, l.From = nil, plus(l.From, program.Int(1))
		}
	}
	step := rep.step
	if base != nil {
		if between, rest := c.separate(rep, base, args, l.From); rest != nil {
			base, step, l.Between = nil, rest, texts(l.Pos, between)
		}
	}
	if l.Body, _ = c.expandOptions(step, args, edge{}); base != nil {
		n := &program.If{Pos: base.pos, Cond: program.Apply(program.OpEq, args[rep.place], l.From), Else: l.Body}
		n.Then, _ = c.expandOptions(base.options, args, edge{})
		l.Body, c.pins[n] = block{n}, []pin{{l.Index, l.From}}
	}
	return l
}

// separate returns the step as a separator and the rest, if the rest is the base
// when the counter is first.
func (c *compiler) separate(rep *repetition, base *head, args []*expr, first *expr) (between string, rest []option) {
	if len(base.options) != len(rep.step) {
		return "", nil
	}
	args = slices.Clone(args)
	args[rep.place] = first
	for k, o := range rep.step {
		other := base.options[k]
		items, want := o.alt.Items, solid(other.alt.Items)
		extra := len(items) - len(want)
		if extra < 0 || c.weightOf(o.alt.Weight) != c.weightOf(other.alt.Weight) {
			return "", nil
		}
		separator, kept := items[:extra], items[extra:]
		if rep.right {
			kept, separator = items[:len(want)], items[len(want):]
		}
		text := ""
		for _, item := range separator {
			if text += fixedText(item); fixedText(item) == "" {
				return "", nil
			}
		}
		stepEnv, baseEnv := o.bind(args), other.bind(args)
		same := func(a, b *syntax.Item) bool {
			return alike(a, b) && slices.EqualFunc(c.itemExprs(a, stepEnv), c.itemExprs(b, baseEnv), program.Same)
		}
		if k > 0 && text != between || !slices.EqualFunc(kept, want, same) {
			return "", nil
		}
		o.alt = &syntax.Alt{At: o.alt.At, Items: kept, Weight: o.alt.Weight}
		between, rest = text, append(rest, o)
	}
	return between, rest
}

// itemExprs returns an item's subscripts, or its counts.
func (c *compiler) itemExprs(item *syntax.Item, in env) []*expr {
	var list []*expr
	for _, sub := range subscriptsOf(item) {
		list = append(list, c.number(sub, in))
	}
	if item.Pattern != nil {
		for _, class := range c.pattern(item.Pattern, in).Classes {
			if list = append(list, class.Min); class.Max != nil {
				list = append(list, class.Max)
			}
		}
	}
	return list
}
