package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// term expands a piece of an arrow rule. A group is a choice, `?` adds ε to
// it, and `*` and `+` are loops whose count the input does not state.
func (c *compiler) term(t syntax.Term, in env, e edge) (block, bool) {
	switch {
	case t.Kind != syntax.GroupItem:
		return c.item(t.Item, in, e)
	case t.IsLoop():
		return c.repeatedGroup(t, in, e)
	case t.Repeat == 0:
		return c.group(t.Alts, in, e)
	}
	once := *t.Item
	once.Repeat = 0
	without, with := &syntax.Alt{At: t.At}, &syntax.Alt{At: t.At, Items: []*syntax.Item{&once}}
	b, ok := c.group([]*syntax.Alt{without, with}, in, e)
	if len(b) == 1 {
		if n, isChoice := b[0].(*program.Choice); isChoice && len(n.Alts) == 2 && n.Pos == t.Pos {
			n.Optional = true
		}
	}
	return b, ok
}

func (c *compiler) group(alts []*syntax.Alt, in env, e edge) (block, bool) {
	return c.choice(alts, func(k int) (block, bool) { return c.sequence(alts[k].Items, in, e) })
}

func (c *compiler) repeatedGroup(t syntax.Term, in env, e edge) (block, bool) {
	least := int64(0)
	if t.Repeat == '+' {
		least++
	}
	if t.First != nil {
		least++
	}
	l := c.newLoop(t.Pos, "", program.Int(least), nil)
	l.Open, l.Repetition = true, true
	c.depth++
	defer func() { c.depth-- }()
	if t.First == nil {
		l.Body, _ = c.group(t.Alts, in, edge{})
		return block{l}, e.want == nil
	}
	first, ok := c.sequence(t.First, in, e)
	if between, fixed := separatorOf(t); fixed && e.open == nil {
		l.Body, l.Between = first, between
		return block{l}, ok
	}
	n := &program.If{Pos: t.Pos, Cond: program.Apply(program.OpEq, program.IndexRef(l.Index), program.Int(1)), Then: first}
	n.Else, _ = c.group(t.Alts, in, edge{})
	l.Body, c.lists = block{n}, append(c.lists, n)
	return block{l}, ok
}

// separatorOf returns what the later passes of a list have before what the first has, if that is fixed text.
func separatorOf(list syntax.Term) (between block, fixed bool) {
	items := list.Alts[0].Items
	for _, item := range items[:len(items)-len(list.First)] {
		if !item.IsFixed() {
			return nil, false
		}
		between = append(between, texts(item.Pos, fixedText(item))...)
	}
	return between, len(list.Alts) == 1
}

// leftmost lists the items that alt can start with, outside loops.
func leftmost(alt *syntax.Alt) (first []*syntax.Item) {
	items := solid(alt.Items)
	if len(items) == 0 || items[0].Kind != syntax.GroupItem || items[0].IsLoop() {
		return items[:min(1, len(items))]
	}
	for _, inner := range items[0].Alts {
		first = append(first, leftmost(inner)...)
	}
	return first
}

// startsLoop reports whether n tells the first pass of a loop, its Then, from the others.
func (c *compiler) startsLoop(n *program.If) bool {
	return slices.Contains(c.tails, n) || slices.Contains(c.lists, n)
}
