package syntax

import (
	"strings"
)

// head converts the left side of a rule.
func (p *parser) head(n *callNode) (name string, params []Expr) {
	name, params = p.call(n)
	for _, param := range params {
		ref, isRef := param.(*Ref)
		if _, isNumber := param.(*Number); !isNumber && (!isRef || ref.Subs != nil) {
			p.failAt(param.Position(), "write <T_i>, <T_1> or <T_i,j>, and keep arithmetic for calls", "a subscript in a rule's head is a name or a number")
		}
	}
	return name, params
}

func (p *parser) call(n *callNode) (name string, args []Expr) {
	if n.Args != nil {
		args = p.list(n.Args)
		if braces, ok := args[0].(*Braces); ok && len(args) == 1 && braces.Elems != nil {
			args = braces.Elems
		}
	}
	return p.tokens[n.Pos.Offset].text[1:], args
}

func (p *parser) alts(nodes []*altNode) []*Alt {
	alts := make([]*Alt, len(nodes))
	for i, n := range nodes {
		alt := &Alt{At: At{p.tokens[n.Items[0].Pos.Offset].pos}}
		for _, node := range n.Items {
			item := p.item(node)
			if len(alt.Items) == 0 {
				item.Glued = false
			} else if last := alt.Items[len(alt.Items)-1]; item.Glued && item.Kind == PatternItem && last.Kind == PatternItem {
				last.Pattern.Parts = append(last.Pattern.Parts, item.Pattern.Parts...)
				continue
			}
			alt.Items = append(alt.Items, item)
		}
		if n.Weight.Value != "" {
			alt.Weight = &Number{At{p.token(n.Weight).pos}, n.Weight.Value}
		}
		p.checkLoneLetters(alt)
		alts[i] = alt
	}
	return alts
}

// checkLoneLetters refuses `[n]` in a block rule, where it would be the letter n.
func (p *parser) checkLoneLetters(alt *Alt) {
	for i, item := range alt.Items {
		if item.Kind != PatternItem || len(item.Pattern.Parts) > 1 {
			continue
		}
		if class := item.Pattern.Parts[0]; class.Quantifier == 0 && len(class.Text) == 3 && isLetter(rune(class.Text[1])) {
			if i > 0 && item.Glued && alt.Items[i-1].Kind == VarItem {
				p.failAt(item.Pos, "write "+alt.Items[i-1].Ref.Name+"_"+class.Chars, "a subscript follows an underscore, not brackets")
			}
			p.failAt(item.Pos, "write "+class.Chars+" for the variable, or "+quoteString(class.Chars)+" for the letter", "only arrow rules mark a counter with brackets")
		}
	}
}

func (p *parser) item(n *itemNode) *Item {
	first := p.tokens[n.Pos.Offset]
	item := &Item{At: At{first.pos}, Glued: first.glued}
	if n.Literal.Value != "" {
		item.Kind, item.Literal = LiteralItem, p.layoutLiteral(p.token(n.Literal))
	}
	switch {
	case n.Var != nil:
		item.Kind, item.Ref, item.Counter = VarItem, p.ref(n.Var), first.text == "["
	case n.Class != nil:
		item.Kind, item.Pattern = PatternItem, &Pattern{item.At, []*Class{p.class(n.Class)}}
	case n.Call != nil:
		item.Kind = CallItem
		item.Rule, item.Args = p.call(n.Call)
	case first.kind == markToken:
		item.Kind = p.mark(first)
	case n.Group != nil:
		item.Kind, item.Alts = GroupItem, p.alts(n.Group)
	case n.Regex != nil:
		item.Kind, item.Regex = RegexItem, &Call{At: item.At, Name: "regex", Args: p.list(n.Regex)}
	}
	if n.Repeat.Value == "" {
		return item
	}
	if item.Kind != GroupItem {
		item.Glued = false
		item = &Item{At: item.At, Kind: GroupItem, Glued: first.glued, Bare: true, Alts: []*Alt{{At: item.At, Items: []*Item{item}}}}
	}
	item.Repeat = n.Repeat.Value[0]
	return item
}

func (p *parser) mark(t token) ItemKind {
	if t.text == "..." {
		if p.arrow {
			p.failAt(t.pos, "use a block rule, or recurse: <T_i> -> <T_i-1> <s> a_i", "an arrow rule holds no run")
		}
		return EllipsisItem
	}
	if !p.arrow {
		p.failAt(t.pos, `in a block rule a gap is a space, a line is a line, and "" is an empty line`, "%s belongs to arrow rules", t.text)
	}
	switch t.text {
	case "<s>":
		return SpaceItem
	case "<n>":
		return NewlineItem
	}
	return EmptyItem
}

// layoutLiteral insists on an integer's one spelling, since `1e3` could be
// meant as those three characters or as 1000.
func (p *parser) layoutLiteral(t token) Expr {
	if t.kind == numberToken && !IsInteger(t.text) {
		p.failAt(t.pos, "quote it to print it as written: "+clip(quoteString(t.text)), "%s is not a plain integer", clip(t.text))
	}
	return literal(t)
}

// IsInteger reports whether text is an integer in its one spelling, which a layout need not quote.
func IsInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return text == "0" || digits != "" && digits[0] != '0' && strings.TrimFunc(digits, isDigit) == ""
}

func literal(t token) Expr {
	if t.kind == stringToken {
		return &String{At{t.pos}, t.value}
	}
	return &Number{At{t.pos}, t.text}
}

func (p *parser) ref(n *refNode) *Ref {
	tokens := p.tokens[n.Pos.Offset:n.EndPos.Offset]
	ref := &Ref{At: At{tokens[0].pos}, Name: tokens[0].text}
	switch last := tokens[len(tokens)-1]; {
	case n.Braced != nil:
		ref.Subs = p.list(n.Braced)
	case last.kind == numberToken:
		ref.Subs = []Expr{literal(last)}
	case len(tokens) > 1:
		ref.Subs = []Expr{&Ref{At: At{last.pos}, Name: last.text}}
	}
	return ref
}

func (p *parser) class(n *classNode) *Class {
	t := p.tokens[n.Pos.Offset]
	class := &Class{At: At{t.pos}, Text: t.text, Chars: t.value}
	if last := p.tokens[n.EndPos.Offset-1]; last.kind == quantifierToken {
		class.Quantifier = last.text[0]
	}
	if n.Count != nil {
		counts := p.list(n.Count)
		class.Quantifier, class.Min = '{', counts[0]
		if len(counts) > 1 {
			class.Max = counts[1]
		}
		if _, isRange := counts[0].(*Range); isRange || len(counts) > 2 {
			p.failAt(counts[0].Position(), "write {n} or {1,n}", "a count is one length, or the least and the most")
		}
	}
	return class
}

func (p *parser) pattern(nodes []*classNode) *Pattern {
	pattern := &Pattern{At: At{p.tokens[nodes[0].Pos.Offset].pos}}
	for i, n := range nodes {
		if t := p.tokens[n.Pos.Offset]; i > 0 && !t.glued {
			p.failAt(t.pos, "remove the gap, or write [ ] for a space", "there is a gap between these classes")
		}
		pattern.Parts = append(pattern.Parts, p.class(n))
	}
	if class := pattern.Parts[0]; len(nodes) == 1 && class.Quantifier == 0 && looksLikeInterval(class.Text) {
		p.failAt(class.Pos, "write 1..9 for a range and {1, 9} for a set; add {1} if a class of characters is meant",
			"%s looks like an interval, but square brackets hold characters", clip(class.Text))
	}
	return pattern
}

// looksLikeInterval recognises [1, n] and [1..n].
func looksLikeInterval(class string) bool {
	from, to, found := strings.Cut(strings.Replace(class[1:len(class)-1], "..", ",", 1), ",")
	isBound := func(text string) bool {
		text = strings.TrimPrefix(strings.TrimSpace(text), "-")
		return text != "" && (isDigit(rune(text[0])) || len(text) == 1 && isLetter(rune(text[0])))
	}
	return found && isBound(from) && isBound(to)
}
