package reference

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// head is one definition of a rule: a block rule's body, or an arrow rule's alternatives.
type head struct {
	params []syntax.Expr
	body   []syntax.Stmt
	alts   []*syntax.Alt
}

func (g *Grammar) addHead(rule string, h *head) {
	if len(g.rules) == 0 {
		g.start = rule
	}
	g.rules[rule] = append(g.rules[rule], h)
}

func (h *head) items() (items []*syntax.Item) {
	collect := func(n syntax.Node) bool {
		if item, ok := n.(*syntax.Item); ok {
			items = append(items, item)
		}
		return true
	}
	for _, stmt := range h.body {
		syntax.Inspect(stmt, collect)
	}
	for _, alt := range h.alts {
		syntax.Inspect(alt, collect)
	}
	return items
}

// constant returns the number that the head has in place k, if it has one.
func (h *head) constant(k int) (int64, bool) {
	if n, ok := h.params[k].(*syntax.Number); ok {
		return parseNumber(n.Text).Num().Int64(), true
	}
	return 0, false
}

func (h *head) matches(args []int64) bool {
	for k, arg := range args {
		if c, ok := h.constant(k); ok && c != arg {
			return false
		}
	}
	return true
}

// beats reports whether h has a constant wherever other has, and one more.
func (h *head) beats(other *head) bool {
	more := false
	for k := range h.params {
		_, mine := h.constant(k)
		_, theirs := other.constant(k)
		if theirs && !mine {
			return false
		}
		more = more || mine && !theirs
	}
	return more
}

// headsFor returns the most specific heads that match a call.
func (g *Grammar) headsFor(rule string, args []int64) (best []*head) {
	for _, h := range g.rules[rule] {
		beaten := slices.ContainsFunc(g.rules[rule], func(other *head) bool { return other.matches(args) && other.beats(h) })
		if h.matches(args) && !beaten {
			best = append(best, h)
		}
	}
	return best
}

// derivesNothing reports whether a call's first counter is below the rule's base.
func (g *Grammar) derivesNothing(rule string, args []int64) bool {
	if len(args) == 0 {
		return false
	}
	var constants []int64
	for _, h := range g.rules[rule] {
		if c, ok := h.constant(0); ok {
			constants = append(constants, c)
		}
	}
	if constants == nil {
		// A plain block rule takes any counter, so that a loop from 0 can call it.
		return args[0] < 1 && (g.rules[rule][0].alts != nil || g.isRecursive(rule))
	}
	return args[0] < slices.Min(constants)
}

func (g *Grammar) isRecursive(rule string) bool {
	return remember(g.memo.recursive, rule, func() bool {
		reached := []string{rule}
		for i := 0; i < len(reached); i++ {
			for _, h := range g.rules[reached[i]] {
				for _, item := range h.items() {
					if item.Kind == syntax.CallItem && item.Rule == rule {
						return true
					}
					if item.Kind == syntax.CallItem && !slices.Contains(reached, item.Rule) {
						reached = append(reached, item.Rule)
					}
				}
			}
		}
		return false
	})
}

// passesOn reports whether a rule calls itself only with its k-th counter unchanged.
func (g *Grammar) passesOn(rule string, k int) bool {
	found := false
	for _, h := range g.rules[rule] {
		for _, item := range h.items() {
			if item.Kind == syntax.CallItem && item.Rule == rule {
				if found = true; syntax.FormatExpr(item.Args[k]) != syntax.FormatExpr(h.params[k]) {
					return false
				}
			}
		}
	}
	return found
}

// piece is an item, or a run from the items first to the items last.
type piece struct {
	item        *syntax.Item
	first, last []*syntax.Item
	opening     []*syntax.Alt // the first pass of item, if that is a list
	glued       bool          // to the piece before
	tight       bool          // the run has no gaps between its groups
}

func (g *Grammar) pieces(alt *syntax.Alt) []piece {
	return remember(g.memo.pieces, alt, func() []piece { return findPieces(alt.Items) })
}

func findPieces(items []*syntax.Item) (pieces []piece) {
	dots := slices.IndexFunc(items, func(item *syntax.Item) bool { return item.Kind == syntax.EllipsisItem })
	if dots < 0 {
		for _, term := range syntax.Terms(items) {
			pieces = append(pieces, piece{item: term.Item, glued: term.Glued})
			if term.First != nil {
				pieces[len(pieces)-1].opening = []*syntax.Alt{{Items: term.First}}
			}
		}
		return pieces
	}
	for size := 1; size <= dots && dots+size < len(items); size++ {
		last := items[dots+1 : dots+1+size]
		start := dots - size
		if !slices.EqualFunc(items[start:dots], last, alike) {
			continue
		}
		for start >= size && slices.EqualFunc(items[start-size:start], items[start:start+size], precedes) {
			start -= size
		}
		run := piece{first: items[start : start+size], last: last, glued: items[start].Glued, tight: items[dots].Glued}
		return slices.Concat(findPieces(items[:start]), []piece{run}, findPieces(items[dots+1+size:]))
	}
	fail("%v: the two ends of the run differ", items[dots].Pos)
	return nil
}

func alike(a, b *syntax.Item) bool {
	return a.Kind == b.Kind && a.Rule == b.Rule && (a.Ref == nil || a.Ref.Name == b.Ref.Name)
}

// precedes reports whether a is the element before b, as a_1 is before a_2.
func precedes(a, b *syntax.Item) bool {
	if !alike(a, b) {
		return false
	}
	if len(subscripts(a)) == 0 {
		return a.Kind != syntax.VarItem
	}
	k := moving(a, b)
	x, first := subscripts(a)[k].(*syntax.Number)
	y, second := subscripts(b)[k].(*syntax.Number)
	return first && second && parseNumber(x.Text).Num().Int64()+1 == parseNumber(y.Text).Num().Int64()
}

func subscripts(item *syntax.Item) []syntax.Expr {
	if item.Ref != nil {
		return item.Ref.Subs
	}
	return item.Args
}

// moving returns which subscript differs between two ends of a run; the last if none does.
func moving(a, b *syntax.Item) int {
	subs := subscripts(a)
	for k, sub := range subs {
		if syntax.FormatExpr(sub) != syntax.FormatExpr(subscripts(b)[k]) {
			return k
		}
	}
	return len(subs) - 1
}

// runIndex stands for the subscript that moves. No grammar can spell it.
const runIndex = "#"

// member returns the j-th item of a run with runIndex as its moving subscript,
// and that subscript's two ends, which are nil if it has none.
func (p piece) member(j int) (item *syntax.Item, from, to syntax.Expr) {
	k := moving(p.first[j], p.last[j])
	if k < 0 {
		return p.first[j], nil, nil
	}
	subs := slices.Clone(subscripts(p.first[j]))
	from, to, subs[k] = subs[k], subscripts(p.last[j])[k], &syntax.Ref{Name: runIndex}
	copied := *p.first[j]
	if copied.Ref != nil {
		copied.Ref = &syntax.Ref{Name: copied.Ref.Name, Subs: subs}
	} else {
		copied.Args = subs
	}
	return &copied, from, to
}
