package syntax

import "slices"

// A Term is an item of an arrow rule, or a list: a group under `*` or `+` with one more pass before it.
type Term struct {
	*Item
	First []*Item // that pass, or nil
}

// IsLoop reports whether the item is under `*` or `+`.
func (item *Item) IsLoop() bool { return item.Repeat == '*' || item.Repeat == '+' }

// Terms finds the lists among items. In `x ("," x)*` the first x is a pass like the
// others, and not a variable that they hide; `(x ",")* x` is the same list.
func Terms(items []*Item) (terms []Term) {
	plain := 0 // how many of the last terms are single items
	for k := 0; k < len(items); k++ {
		item := items[k]
		if n := commonEnd(item, items[k-plain:k]); n > 0 {
			terms, plain = append(terms[:len(terms)-n], Term{item, items[k-n : k]}), 0
		} else if turned, n := separatorFirst(item, items[k+1:]); n > 0 {
			terms, plain = append(terms, Term{turned, items[k+1 : k+1+n]}), 0
			k += n
		} else {
			terms, plain = append(terms, Term{Item: item}), plain+1
		}
	}
	return terms
}

// commonEnd counts the last items of before with which every pass of a loop ends too.
func commonEnd(loop *Item, before []*Item) (n int) {
	differs := func(alt *Alt) bool {
		return n == len(alt.Items) || !sameItem(alt.Items[len(alt.Items)-1-n], before[len(before)-1-n])
	}
	for loop.IsLoop() && n < len(before) && !slices.ContainsFunc(loop.Alts, differs) {
		n++
	}
	return n
}

// separatorFirst turns `(x ",")*` into `("," x)*` if after starts with x, and counts the items of x.
func separatorFirst(loop *Item, after []*Item) (turned *Item, n int) {
	if !loop.IsLoop() || len(loop.Alts) > 1 {
		return nil, 0
	}
	alt := *loop.Alts[0]
	for n < min(len(alt.Items), len(after)) && sameItem(alt.Items[n], after[n]) {
		n++
	}
	if slices.ContainsFunc(alt.Items[n:], func(item *Item) bool { return !item.IsFixed() }) {
		return nil, 0
	}
	alt.Items = slices.Concat(alt.Items[n:], alt.Items[:n])
	return &Item{At: loop.At, Kind: GroupItem, Alts: []*Alt{&alt}, Repeat: loop.Repeat}, n
}

// IsFixed reports whether the item is a literal or a separator.
func (item *Item) IsFixed() bool {
	return item.Kind == LiteralItem || item.Kind == SpaceItem || item.Kind == NewlineItem
}

func sameItem(a, b *Item) bool {
	return a.Kind == b.Kind && formatItem(a, false) == formatItem(b, false)
}
