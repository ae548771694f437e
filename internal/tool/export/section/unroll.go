package section

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A statement has no rules, only lines and loops. This file writes calls out in
// place and turns counted recursion into loops, where that keeps the meaning.
// Any other call stays, and its rule is defined below the description.

// mostInlined keeps rules that call others twice from growing without end.
const mostInlined = 200

// inline runs write for a call of the rule, unless that would recurse.
func (d *describer) inline(rule string, write func()) bool {
	if d.inlining[rule] || d.inlined == mostInlined {
		return false
	}
	d.inlined++
	d.inlining[rule] = true
	write()
	d.inlining[rule] = false
	return true
}

// expand writes out the calls in a block that are whole lines.
func (d *describer) expand(body []syntax.Stmt) (out []syntax.Stmt) {
	for _, stmt := range body {
		switch stmt := stmt.(type) {
		case *syntax.Line:
			if items := stmt.Alts[0].Items; len(stmt.Alts) == 1 && len(items) == 1 && items[0].Kind == syntax.CallItem {
				out = append(out, d.expandCall(items[0])...)
			} else {
				out = append(out, stmt)
			}
		case *syntax.For:
			out = append(out, &syntax.For{Index: stmt.Index, From: stmt.From, To: stmt.To, Body: d.expand(stmt.Body)})
		case *syntax.Repeat:
			out = append(out, &syntax.Repeat{Count: stmt.Count, Max: stmt.Max, Body: d.expand(stmt.Body)})
		case *syntax.If:
			branches := make([]*syntax.Branch, len(stmt.Branches))
			for n, branch := range stmt.Branches {
				branches[n] = &syntax.Branch{Cond: branch.Cond, Body: d.expand(branch.Body)}
			}
			out = append(out, &syntax.If{Branches: branches})
		}
	}
	return out
}

func (d *describer) expandCall(call *syntax.Item) (out []syntax.Stmt) {
	if rules := d.blocks[call.Rule]; len(rules) == 1 && signature(rules[0].Params, "") == signature(call.Args, "") &&
		d.inline(call.Rule, func() { out = d.expand(rules[0].Body) }) {
		return out
	}
	return d.lines(d.flatten([]*syntax.Item{call}))
}

// expandStart returns the lines of the whole input.
func (d *describer) expandStart(rule string) []syntax.Stmt {
	body := d.expandCall(&syntax.Item{Kind: syntax.CallItem, Rule: rule})
	// After an arrow rule's last <n> comes the end of the file, not an empty line.
	if line := onlyLine(body[len(body)-1:]); d.arrows[rule] != nil && len(body) > 1 && line != nil && line.Alts[0].Items == nil {
		return body[:len(body)-1]
	}
	return body
}

// flatten replaces each call of an arrow rule that has no choice to make by its items.
func (d *describer) flatten(items []*syntax.Item) (out []*syntax.Item) {
	for _, item := range items {
		body := d.onlyBody(item)
		if body == nil || !d.inline(item.Rule, func() { out = append(out, d.flatten(body)...) }) {
			out = append(out, item)
		}
	}
	return out
}

func (d *describer) onlyBody(call *syntax.Item) []*syntax.Item {
	rules := d.arrows[call.Rule]
	if call.Kind != syntax.CallItem || len(rules) != 1 || len(rules[0].Alts) != 1 || len(rules[0].Params) != len(call.Args) || len(call.Args) > 1 ||
		hasGroup(rules[0]) {
		return nil
	}
	body := slices.Clone(rules[0].Alts[0].Items)
	if len(call.Args) == 0 {
		return body
	}
	// A rule with a counter is written out only if it just hands the counter on to a list.
	handed := false
	for n, item := range body {
		switch {
		case item.Kind == syntax.SpaceItem || item.Kind == syntax.NewlineItem:
		case d.list(item) != nil && signature(item.Args, "") == signature(rules[0].Params, ""):
			body[n], handed = &syntax.Item{Kind: syntax.CallItem, Rule: item.Rule, Args: call.Args}, true
		default:
			return nil
		}
	}
	if !handed {
		return nil
	}
	return body
}

// lines cuts the items of an arrow rule into the statements of a block rule.
func (d *describer) lines(items []*syntax.Item) (out []syntax.Stmt) {
	for {
		end := slices.IndexFunc(items, func(item *syntax.Item) bool { return item.Kind == syntax.NewlineItem })
		if end < 0 {
			return append(out, d.oneLine(items))
		}
		out, items = append(out, d.oneLine(items[:end])), items[end+1:]
	}
}

func (d *describer) oneLine(items []*syntax.Item) (stmt syntax.Stmt) {
	if len(items) == 1 {
		if list := d.list(items[0]); list != nil && list.separator == syntax.NewlineItem && d.inline(items[0].Rule, func() {
			body := d.lines(d.flatten(list.element))
			if stmt = (&syntax.Repeat{Count: items[0].Args[0], Body: body}); list.usesIndex() {
				stmt = &syntax.For{Index: list.index, From: &syntax.Number{Text: "1"}, To: items[0].Args[0], Body: body}
			}
		}) {
			return stmt
		}
	}
	alt := &syntax.Alt{}
	gap := false
	for n, item := range items {
		spaced := []*syntax.Item{item}
		switch list := d.list(item); {
		case item.Kind == syntax.EmptyItem:
			continue
		case item.Kind == syntax.SpaceItem && !gap && n > 0 && n < len(items)-1:
			gap = true
			continue
		case item.Kind == syntax.SpaceItem:
			spaced[0] = &syntax.Item{Kind: syntax.LiteralItem, Literal: &syntax.String{Value: " "}}
		case list != nil && list.run(item.Args[0]) != nil:
			spaced = list.run(item.Args[0])
		}
		first := *spaced[0]
		first.Glued, gap = !gap && alt.Items != nil, false
		alt.Items = append(append(alt.Items, &first), spaced[1:]...)
	}
	return &syntax.Line{Alts: []*syntax.Alt{alt}}
}

// A list is a rule whose step adds a separator and what its base derives.
type list struct {
	index     *syntax.Ref
	separator syntax.ItemKind
	element   []*syntax.Item
}

func (d *describer) list(call *syntax.Item) *list {
	rules := d.arrows[call.Rule]
	if call.Kind != syntax.CallItem || len(call.Args) != 1 || len(rules) != 2 ||
		slices.ContainsFunc(rules, func(r *syntax.ArrowRule) bool { return len(r.Params) != 1 || len(r.Alts) != 1 || hasGroup(r) }) {
		return nil
	}
	step, base := rules[0], rules[1]
	if isNumber(step.Params[0], "1") {
		step, base = base, step
	}
	index, ok := step.Params[0].(*syntax.Ref)
	body := step.Alts[0].Items
	if !ok || !isNumber(base.Params[0], "1") || len(body) < 3 {
		return nil
	}
	isRest := func(item *syntax.Item) bool {
		return item.Rule == call.Rule && len(item.Args) == 1 && syntax.FormatExpr(item.Args[0]) == index.Name+" - 1"
	}
	l := &list{index, body[1].Kind, body[2:]}
	if last := len(body) - 1; !isRest(body[0]) {
		// Recursion on the right counts down, which is the same only if nothing is numbered.
		if l = (&list{index, body[last-1].Kind, body[:last-1]}); !isRest(body[last]) || l.usesIndex() {
			return nil
		}
	}
	if l.separator != syntax.SpaceItem && l.separator != syntax.NewlineItem || signature(l.element, index.Name) != signature(base.Alts[0].Items, "") ||
		slices.ContainsFunc(l.element, func(item *syntax.Item) bool { return item.Rule == call.Rule }) {
		return nil
	}
	return l
}

func (l *list) usesIndex() bool {
	return signature(l.element, l.index.Name) != signature(l.element, "")
}

// run returns a list of one numbered variable as a_1 ... a_count, or else nil.
func (l *list) run(count syntax.Expr) []*syntax.Item {
	if l.separator != syntax.SpaceItem || len(l.element) != 1 || !isVariable(l.element[0]) {
		return nil
	}
	ref := l.element[0].Ref
	if len(ref.Subs) != 1 || syntax.FormatExpr(ref.Subs[0]) != l.index.Name {
		return nil
	}
	at := func(sub syntax.Expr) *syntax.Item {
		return &syntax.Item{Ref: &syntax.Ref{Name: ref.Name, Subs: []syntax.Expr{sub}}}
	}
	return []*syntax.Item{at(&syntax.Number{Text: "1"}), {Kind: syntax.EllipsisItem}, at(count)}
}

// signature is equal for nodes that are the same once the name one is read as 1.
func signature[N syntax.Node](nodes []N, one string) string {
	var b strings.Builder
	for _, node := range nodes {
		syntax.Inspect(node, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Item:
				fmt.Fprintf(&b, "item %d %s;", n.Kind, n.Rule)
			case *syntax.Ref:
				if n.Name == one {
					b.WriteString("1;")
				} else {
					fmt.Fprintf(&b, "%s/%d;", n.Name, len(n.Subs))
				}
			case *syntax.Number, *syntax.String:
				b.WriteString(syntax.FormatNode(n) + ";")
			case *syntax.Class:
				fmt.Fprintf(&b, "%q %d %t;", n.Chars, n.Quantifier, n.Max != nil)
			case *syntax.Binary:
				b.WriteString(string(n.Op) + ";")
			case *syntax.Call:
				b.WriteString(n.Name + "(;")
			default:
				fmt.Fprintf(&b, "%T;", n)
			}
			return true
		})
	}
	return b.String()
}
