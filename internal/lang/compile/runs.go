package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

const hintRun = "write a_1 ... a_n, or x_1 y_1 ... x_n y_n, with the same items on both sides"

// A linePart is an item, or a run and its first item.
type linePart struct {
	item *syntax.Item
	run  *run
}

// A run is an ellipsis and the groups of items on its two sides.
type run struct {
	dots          *syntax.Item
	before, after [][]*syntax.Item
	// places says, for each item of a group, which of its subscripts count.
	places [][]int
}

func (c *compiler) lineParts(items []*syntax.Item) []linePart {
	var parts []linePart
	for len(items) > 0 {
		dots := slices.IndexFunc(items, isEllipsis)
		plain, rest := items, []*syntax.Item(nil)
		var r *run
		if dots >= 0 {
			plain, rest = items[:dots], items[dots+1:]
			if r = c.findRun(plain, items[dots], rest); r != nil {
				width := len(r.places)
				plain, rest = plain[:dots-width*len(r.before)], rest[width*len(r.after):]
			}
		}
		for _, item := range plain {
			parts = append(parts, linePart{item: item})
		}
		if items = rest; r != nil {
			parts = append(parts, linePart{r.before[0][0], r})
		}
	}
	return parts
}

func isEllipsis(item *syntax.Item) bool { return item.Kind == syntax.EllipsisItem }

// findRun takes the narrowest group that stands on both sides of the dots, and
// then every neighbouring group that goes on counting by one.
func (c *compiler) findRun(left []*syntax.Item, dots *syntax.Item, right []*syntax.Item) *run {
	for width := 1; width <= min(len(left), len(right)); width++ {
		first, last := left[len(left)-width:], right[:width]
		r := &run{dots: dots, before: [][]*syntax.Item{first}, after: [][]*syntax.Item{last}}
		if r.places = countingPlaces(first, last); r.places == nil {
			continue
		}
		if dots.Glued != last[0].Glued {
			c.errorf(dots.Pos, "write a_1 ... a_n for spaces between the elements, or a_1...a_n for none", "this run has a gap on only one side of its dots")
		}
		for left = left[:len(left)-width]; len(left) >= width && c.continues(r, left[len(left)-width:], r.before[0]); left = left[:len(left)-width] {
			r.before = slices.Insert(r.before, 0, left[len(left)-width:])
		}
		for right = right[width:]; len(right) >= width && c.continues(r, r.after[len(r.after)-1], right[:width]); right = right[width:] {
			if len(right) > width && isEllipsis(right[width]) {
				break
			}
			r.after = append(r.after, right[:width])
		}
		return r
	}
	c.errorf(dots.Pos, runHint(left, right), "these dots do not stand between the first and the last element of a run")
	return nil
}

// runHint shows the subscripts that are missing, if the items beside the dots lack only those.
func runHint(left, right []*syntax.Item) string {
	for width := 1; width <= min(len(left), len(right)); width++ {
		first, last := left[len(left)-width:], right[:width]
		lacking := slices.ContainsFunc(slices.Concat(first, last), lacksSubscript)
		if !lacking || !slices.EqualFunc(first, last, sameName) {
			continue
		}
		gap := " "
		if last[0].Glued {
			gap = ""
		}
		from, to := subscripted(first, &syntax.Number{Text: "1"}), subscripted(last, &syntax.Ref{Name: "n"})
		hint := "subscripts say how many there are: write " + from + gap + "..." + gap + to
		if i := slices.IndexFunc(first, isBareCall); i >= 0 {
			hint += ", and name the rule " + subscripted(first[i:i+1], &syntax.Ref{Name: "i"})
		}
		return hint
	}
	return hintRun
}

func lacksSubscript(item *syntax.Item) bool {
	return isBareCall(item) || item.Ref != nil && len(item.Ref.Subs) == 0
}

func isBareCall(item *syntax.Item) bool { return item.Kind == syntax.CallItem && len(item.Args) == 0 }

func sameName(a, b *syntax.Item) bool {
	return a.Kind == b.Kind && a.Rule == b.Rule && (a.Ref == nil || a.Ref.Name == b.Ref.Name)
}

// subscripted writes a group of items, and gives a subscript to each that lacks one.
func subscripted(group []*syntax.Item, sub syntax.Expr) (text string) {
	for k, item := range group {
		if k > 0 && !item.Glued {
			text += " "
		}
		if lacksSubscript(item) {
			item = withSubscripts(item, []syntax.Expr{sub})
		}
		text += syntax.FormatNode(item)
	}
	return text
}

func withSubscripts(item *syntax.Item, subs []syntax.Expr) *syntax.Item {
	copied := *item
	if item.Ref != nil {
		copied.Ref = &syntax.Ref{At: item.Ref.At, Name: item.Ref.Name, Subs: subs}
	} else {
		copied.Args = subs
	}
	return &copied
}

func subscriptsOf(item *syntax.Item) []syntax.Expr {
	if item.Ref != nil {
		return item.Ref.Subs
	}
	return item.Args
}

// alike reports whether two items are the same but for subscripts and counts.
func alike(a, b *syntax.Item) bool {
	if a.Kind != b.Kind || a.Rule != b.Rule || isEllipsis(a) || len(subscriptsOf(a)) != len(subscriptsOf(b)) || (a.Literal == nil) != (b.Literal == nil) {
		return false
	}
	if a.Kind == syntax.GroupItem || a.Regex != nil && !sameText(a.Regex, b.Regex) {
		return false
	}
	sameClass := func(x, y *syntax.Class) bool { return x.Chars == y.Chars && x.Quantifier == y.Quantifier }
	return (a.Ref == nil || a.Ref.Name == b.Ref.Name) && (a.Literal == nil || sameText(a.Literal, b.Literal)) &&
		(a.Pattern == nil || slices.EqualFunc(a.Pattern.Parts, b.Pattern.Parts, sameClass))
}

func sameText(a, b syntax.Expr) bool { return syntax.FormatExpr(a) == syntax.FormatExpr(b) }

// countingPlaces returns the subscripts in which two groups differ, or nil if they are no run.
func countingPlaces(first, last []*syntax.Item) [][]int {
	places := make([][]int, len(first))
	counts := false
	for k, a := range first {
		b := last[k]
		if !alike(a, b) || k > 0 && a.Glued != b.Glued || a.Pattern != nil && !sameText(a.Pattern, b.Pattern) {
			return nil
		}
		for d, sub := range subscriptsOf(a) {
			if !sameText(sub, subscriptsOf(b)[d]) {
				places[k], counts = append(places[k], d), true
			}
		}
	}
	if counts {
		return places
	}
	// In a_1 ... a_1 it is the last number that counts, or else the last subscript.
	for k, item := range first {
		for d, sub := range subscriptsOf(item) {
			if _, isNumber := sub.(*syntax.Number); isNumber || places[k] == nil || !isNumberAt(item, places[k][0]) {
				places[k], counts = []int{d}, true
			}
		}
	}
	if !counts {
		return nil
	}
	return places
}

func isNumberAt(item *syntax.Item, d int) bool {
	_, ok := subscriptsOf(item)[d].(*syntax.Number)
	return ok
}

// continues reports whether group b follows group a in the run.
func (c *compiler) continues(r *run, a, b []*syntax.Item) bool {
	places := countingPlaces(a, b)
	if !slices.EqualFunc(places, r.places, slices.Equal) || b[0].Glued != r.dots.Glued {
		return false
	}
	for k, item := range a {
		for _, d := range places[k] {
			from, fromOffset := splitOffset(subscriptsOf(item)[d])
			to, toOffset := splitOffset(subscriptsOf(b[k])[d])
			if from != to {
				return false
			}
			if step := toOffset.Sub(fromOffset); !step.Equal(num.Int(1)) {
				if step.Sign() != 0 {
					c.errorf(b[k].Pos, "count by one, and put any arithmetic in a loop: for i in 1..n", "a run counts up by one, but this one steps by %v", step)
				}
				return false
			}
		}
	}
	return true
}

// splitOffset returns n-1 as "n" and -1.
func splitOffset(x syntax.Expr) (string, num.Num) {
	switch x := x.(type) {
	case *syntax.Number:
		v, _ := num.Parse(x.Text)
		return "", v
	case *syntax.Unary:
		if base, v := splitOffset(x.X); base == "" {
			return "", v.Neg()
		}
	case *syntax.Binary:
		base, v := splitOffset(x.X)
		switch other, w := splitOffset(x.Y); {
		case other == "" && x.Op == syntax.Add:
			return base, v.Add(w)
		case other == "" && x.Op == syntax.Sub:
			return base, v.Sub(w)
		}
	}
	return syntax.FormatExpr(x), num.Num{}
}

func (c *compiler) runLoop(r *run, in env) block {
	first, last := r.before[0], r.after[len(r.after)-1]
	var l *program.Loop
	var group []*syntax.Item
	for k, item := range first {
		subs := slices.Clone(subscriptsOf(item))
		for _, d := range r.places[k] {
			from, to := c.number(subs[d], in), c.number(subscriptsOf(last[k])[d], in)
			if l == nil {
				l = c.newLoop(first[0].Pos, "", from, to)
				c.checkDirection(item, subs[d], subscriptsOf(last[k])[d])
			}
			if from != invalid && to != invalid && !program.Same(minus(to, from), minus(l.To, l.From)) {
				c.errorf(last[k].Pos, "a run has one count; use a loop for each subscript", "the subscripts of this run do not all advance by the same amount")
			}
			// No name of the user's holds a space.
			name := " " + string(rune('0'+len(in.live)))
			in = in.with(name, plus(program.IndexRef(l.Index), minus(from, l.From)))
			subs[d] = &syntax.Ref{Name: name}
		}
		group = append(group, withSubscripts(item, subs))
	}
	c.depth++
	for k, item := range group {
		if k > 0 && !item.Glued {
			l.Body = append(l.Body, &program.Gap{})
		}
		nodes, _ := c.item(item, in, edge{})
		l.Body = append(l.Body, nodes...)
	}
	c.depth--
	if !r.dots.Glued {
		l.Between = block{&program.Gap{}}
	}
	return block{l}
}

// checkDirection refuses a_n ... a_1, which would be empty for nearly every n.
func (c *compiler) checkDirection(item *syntax.Item, from, to syntax.Expr) {
	fromBase, start := splitOffset(from)
	toBase, end := splitOffset(to)
	if fromBase == toBase && end.Add(num.Int(1)).Less(start) || fromBase != "" && toBase == "" && end.Sign() >= 0 && end.Less(num.Int(2)) {
		c.errorf(item.Pos, "number the elements in the order in which they are printed", "a run counts up, but this one goes from %s down to %s", syntax.FormatExpr(from), syntax.FormatExpr(to))
	}
}
