package section

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A noun says what a variable holds. The zero value is an integer.
type noun int

const (
	integerNoun noun = iota
	stringNoun
	decimalNoun
)

func (n noun) one() string { return [...]string{"an integer", "a string", "a decimal number"}[n] }

func (n noun) many() string { return [...]string{"integers", "strings", "decimal numbers"}[n] }

func (d *describer) noteTypes(x syntax.Expr) {
	note := func(x syntax.Expr, n noun) {
		if ref, ok := x.(*syntax.Ref); ok {
			d.nouns[ref.Name] = n
		}
	}
	switch x := x.(type) {
	case *syntax.Binary:
		if x.Op == syntax.And {
			d.noteTypes(x.X)
			d.noteTypes(x.Y)
		}
	case *syntax.Call:
		if called(x) == builtin.Decimal {
			note(x.Args[0], decimalNoun)
		}
	case *syntax.In:
		_, isRange := x.Set.(*syntax.Range)
		_, isLet := x.Set.(*syntax.Ref)
		if set, ok := x.Set.(*syntax.Braces); isRange || isLet || ok && !isString(set.Elems[0]) {
			return
		}
		for _, member := range elements(x.X) {
			note(member, stringNoun)
		}
	}
}

func isString(x syntax.Expr) bool {
	_, ok := x.(*syntax.String)
	return ok
}

func (d *describer) noteVariable(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Let:
		d.nouns[n.Target.Name] = integerNoun
	case *syntax.Item:
		if n.Ref != nil && isString(n.Literal) {
			d.nouns[n.Ref.Name] = stringNoun
		} else if n.Ref != nil {
			d.nouns[n.Ref.Name] = max(d.nouns[n.Ref.Name], integerNoun)
		}
	}
	return true
}

// statements describes lines in their order; top is set for those of the whole input.
func (d *describer) statements(body []syntax.Stmt, top bool) (blocks []block) {
	for n, stmt := range body {
		then := "then "
		if n == 0 {
			then = ""
		}
		switch stmt := stmt.(type) {
		case *syntax.Line:
			subject := "the next line"
			if len(body) == 1 {
				subject = "the only line"
			} else if n == 0 {
				subject = "the first line"
			} else if n == len(body)-1 {
				subject = "the last line"
			}
			blocks = append(blocks, d.line(say(subject), stmt))
		case *syntax.Repeat:
			blocks = append(blocks, d.repeat(stmt, then, top && isTestCount(body, stmt.Count)))
		case *syntax.For:
			blocks = append(blocks, d.loop(stmt, then))
		case *syntax.If:
			for k, branch := range stmt.Branches {
				opening := say("otherwise")
				if k == 0 {
					opening = say(then+"if %s", d.claim(branch.Cond))
				} else if branch.Cond != nil {
					opening = say("otherwise, if %s", d.claim(branch.Cond))
				}
				if line := onlyLine(branch.Body); line != nil {
					blocks = append(blocks, d.line(say("%s, the next line", opening), line))
				} else {
					blocks = append(blocks, introduce(say("%s, these lines follow", opening), d.statements(branch.Body, false)))
				}
			}
		}
	}
	return blocks
}

func introduce(opening text, items []block) block {
	t := sentence(opening)
	t[len(t)-1].content = strings.TrimSuffix(t[len(t)-1].content, ".") + ":"
	return block{text: t, items: items}
}

func onlyLine(body []syntax.Stmt) *syntax.Line {
	if len(body) != 1 {
		return nil
	}
	line, _ := body[0].(*syntax.Line)
	return line
}

// isTestCount recognises an input that is a count t, and that many of something.
func isTestCount(body []syntax.Stmt, count syntax.Expr) bool {
	ref, ok := count.(*syntax.Ref)
	first, isLine := body[0].(*syntax.Line)
	return ok && isLine && len(body) == 2 && len(first.Alts[0].Items) == 1 && slices.Contains([]string{"t", "tc", "tests", "cases"}, strings.ToLower(ref.Name))
}

func (d *describer) repeat(stmt *syntax.Repeat, then string, testCases bool) block {
	count := amount{stmt.Count, stmt.Max}
	if stmt.Max == nil {
		count.most = stmt.Count
	}
	line := onlyLine(stmt.Body)
	switch {
	case testCases:
		d.testCases = true
		if line != nil {
			return d.line(say("then %s test cases follow, one on each line. The line", value(stmt.Count)), line)
		}
		return introduce(say("then %s test cases follow. In each of them", value(stmt.Count)), d.statements(stmt.Body, false))
	case line == nil:
		return introduce(say(then+"there are %s of lines. In each of them", count.of(say("group"), say("groups"))), d.statements(stmt.Body, false))
	case then != "" && stmt.Max == nil:
		return d.line(say("each of the next %s lines", value(stmt.Count)), line)
	}
	return d.line(say(then+"there are %s. Each", count.of(say("line"), say("lines"))), line)
}

func (d *describer) loop(stmt *syntax.For, then string) block {
	line := onlyLine(stmt.Body)
	if line != nil && isNumber(stmt.From, "1") {
		which := "next"
		if then == "" {
			which = "first"
		}
		return d.line(say("the %s-th of the "+which+" %s lines", value(stmt.Index), value(stmt.To)), line)
	}
	opening := say(then+"for each %s from %s to %s", value(stmt.Index), value(stmt.From), value(stmt.To))
	if line != nil {
		return d.line(say("%s, one line", opening), line)
	}
	return introduce(say("%s, a group of lines follows. In it", opening), d.statements(stmt.Body, false))
}

func (d *describer) line(subject text, line *syntax.Line) block {
	if len(line.Alts) == 1 {
		return block{text: sentence(say("%s %s", subject, d.contents(line.Alts[0].Items)))}
	}
	var forms []block
	for _, alt := range line.Alts {
		forms = append(forms, block{text: d.template(alt.Items)})
	}
	return introduce(say("%s has one of these forms", subject), forms)
}

func isEmpty(items []*syntax.Item) bool {
	return !slices.ContainsFunc(items, func(item *syntax.Item) bool {
		s, ok := item.Literal.(*syntax.String)
		return !ok || s.Value != ""
	})
}

// contents describes a line in words where that is plain, and by its form where not.
func (d *describer) contents(items []*syntax.Item) text {
	if isEmpty(items) {
		return say("is empty")
	}
	form := func() text { return say("has the form %s", d.template(items)) }
	if slices.ContainsFunc(items, func(item *syntax.Item) bool { return item.Glued }) {
		if phrase, n := d.run(items); n == len(items) && items[1].Glued {
			return say("contains %s, with no spaces between them", phrase)
		}
		return form()
	}
	var phrases []text
	for rest := items; len(rest) > 0; {
		phrase, n := d.run(rest)
		if n == 0 {
			phrase, n = d.phrase(rest)
		}
		if n == 0 {
			return form()
		}
		phrases, rest = append(phrases, phrase), rest[n:]
	}
	return say("contains %s", join(phrases, ", followed by "))
}

func isVariable(item *syntax.Item) bool { return item.Kind == syntax.VarItem && item.Literal == nil }

// run describes the run of one variable that items start with, and counts its items.
func (d *describer) run(items []*syntax.Item) (text, int) {
	dots := slices.IndexFunc(items, func(item *syntax.Item) bool { return !isVariable(item) || item.Ref.Name != items[0].Ref.Name })
	if dots < 1 || dots+1 == len(items) || items[dots].Kind != syntax.EllipsisItem || !isVariable(items[dots+1]) || items[dots+1].Ref.Name != items[0].Ref.Name {
		return nil, 0
	}
	first, last := items[0].Ref, items[dots+1].Ref
	count := say("the")
	for n, sub := range first.Subs {
		if n < len(last.Subs) && isNumber(sub, "1") && !isNumber(last.Subs[n], "1") {
			count = value(last.Subs[n])
		}
	}
	return say("%s "+d.nouns[first.Name].many()+" %s", count, value(&syntax.Range{From: first, To: last})), dots + 2
}

// phrase describes the items at the start of items that go together, and counts them.
func (d *describer) phrase(items []*syntax.Item) (text, int) {
	switch item := items[0]; {
	case item.Kind == syntax.PatternItem:
		return say("a string of %s", pattern(item.Pattern)), 1
	case item.Kind == syntax.RegexItem:
		return matching(item), 1
	case item.Kind == syntax.CallItem:
		return d.call(item), 1
	case !isVariable(item):
		return nil, 0
	}
	kind := d.nouns[items[0].Ref.Name]
	var names []text
	for n, item := range items {
		if _, run := d.run(items[n:]); run > 0 || !isVariable(item) || d.nouns[item.Ref.Name] != kind {
			break
		}
		names = append(names, value(item.Ref))
	}
	if len(names) == 1 {
		return say(kind.one()+" %s", names[0]), 1
	}
	count := strconv.Itoa(len(names))
	if len(names) < 10 {
		count = strings.Fields("two three four five six seven eight nine")[len(names)-2]
	}
	return say(count+" "+kind.many()+" %s", enumerate(names, "and")), len(names)
}

// template shows items as they stand on the line.
func (d *describer) template(items []*syntax.Item) text {
	if isEmpty(items) {
		return say("an empty line")
	}
	var t text
	var bound []text
	for n, item := range items {
		if n > 0 && !item.Glued {
			t = t.plus(say(" "))
		}
		switch {
		case item.Literal != nil:
			shown := syntax.FormatExpr(item.Literal)
			if s, ok := item.Literal.(*syntax.String); ok {
				shown = s.Value
			}
			if t = t.plus(code(shown)); item.Ref != nil {
				bound = append(bound, besides(besides(value(item.Ref), formula("=")), literal(item.Literal)))
			}
		case item.Kind == syntax.VarItem:
			t = t.plus(value(item.Ref))
		case item.Kind == syntax.EllipsisItem:
			t = t.plus(formula(`\ldots`))
		case item.Kind == syntax.PatternItem:
			t = t.plus(say("(%s)", pattern(item.Pattern)))
		case item.Kind == syntax.RegexItem:
			t = t.plus(say("(%s)", matching(item)))
		case item.Kind == syntax.CallItem:
			t = t.plus(d.reference(item.Rule, item.Args))
		}
	}
	if bound != nil {
		return say("%s (here %s)", t, enumerate(bound, "and"))
	}
	return t
}

// call describes a call that stands between spaces.
func (d *describer) call(item *syntax.Item) text {
	if list := d.list(item); list != nil && list.separator == syntax.SpaceItem && len(list.element) == 1 && !list.usesIndex() {
		var element text
		if d.inline(item.Rule, func() { element, _ = d.phrase(list.element) }); element != nil {
			return say("%s values, each %s", value(item.Args[0]), element)
		}
	}
	var words []text
	for _, rule := range d.arrows[item.Rule] {
		for _, alt := range rule.Alts {
			if len(alt.Items) != 1 || alt.Items[0].Kind != syntax.LiteralItem || rule.Params != nil {
				return d.reference(item.Rule, item.Args)
			}
			words = append(words, literal(alt.Items[0].Literal))
		}
	}
	if words == nil {
		return d.reference(item.Rule, item.Args)
	}
	return enumerate(words, "or")
}
