package syntax

import (
	"strings"
)

// Format returns the canonical text of a file, with its comments. The text
// parses to the same meaning, and formatting that again changes nothing.
func Format(file *File) string {
	p := &printer{fresh: true}
	for _, d := range file.Decls {
		p.decl(d)
	}
	p.comments(file.End.Before)
	return p.String()
}

// FormatAlt returns one alternative as a block rule would hold it.
func FormatAlt(alt *Alt) string { return formatAlts([]*Alt{alt}, false) }

// FormatNode returns the canonical text of any part of a file, without comments.
func FormatNode(n Node) string {
	p := &printer{bare: true}
	switch n := n.(type) {
	case Expr:
		return FormatExpr(n)
	case *Item:
		return formatItem(n, false)
	case *Branch:
		p.branch(n, n.Cond == nil)
	case Decl:
		p.decl(n)
	case Stmt:
		p.stmt(n)
	}
	return p.String()
}

type printer struct {
	strings.Builder
	bare  bool // leave comments out
	depth int
	fresh bool // at the start of the file or of a block, where no blank line goes
	blank bool // a blank line is due before the next line
}

func (p *printer) write(text string) {
	if p.blank && !p.fresh {
		p.WriteByte('\n')
	}
	p.blank, p.fresh = false, false
	p.WriteString(strings.Repeat("    ", p.depth) + text + "\n")
}

func (p *printer) comments(lines []string) {
	for _, line := range lines {
		if line == "" {
			p.blank = true
		} else {
			p.write(comment(line))
		}
	}
}

// comment keeps a note that code made up from breaking out of its line.
func comment(text string) string {
	text = strings.TrimRight(strings.NewReplacer("\n", " ", "\r", " ", "\x00", " ").Replace(text), " ")
	if strings.HasPrefix(text, "//") {
		return text
	}
	return strings.TrimRight("// "+text, " ")
}

func (p *printer) line(notes Notes, text string) {
	if p.bare {
		notes = Notes{}
	}
	p.comments(notes.Before)
	if notes.After != "" {
		text += "  " + comment(notes.After)
	}
	p.write(text)
}

func (p *printer) indented(notes Notes, head string, body func()) {
	p.line(notes, head+":")
	p.depth++
	p.fresh = true
	body()
	p.depth--
}

func (p *printer) decl(d Decl) {
	switch d := d.(type) {
	case *BlockRule:
		head := "input"
		if d.Name != "" {
			head = formatCall(d.Name, d.Params)
		}
		p.block(d.Notes, head, d.Body)
	case *ArrowRule:
		p.line(d.Notes, formatCall(d.Name, d.Params)+" -> "+formatAlts(d.Alts, true))
	case *Constraint:
		p.line(d.Notes, FormatExpr(d.X))
	case *Let:
		value := d.Value
		if d.Cond != nil {
			value = &Guarded{X: d.Value, Cond: d.Cond}
		}
		p.line(d.Notes, "let "+FormatExpr(d.Target)+" = "+FormatExpr(value))
	case *Check:
		p.line(d.Notes, "check "+d.Source)
	case *Subtask:
		p.decls(d.Notes, "subtask "+d.Name, d.Body)
	case *Aim:
		p.decls(d.Notes, weighted("aim "+d.Name, d.Weight), d.Body)
	case *Exists:
		p.line(d.Notes, d.String())
	case *Draw:
		p.line(d.Notes, d.String())
	}
}

func (p *printer) decls(notes Notes, head string, body []Decl) {
	p.indented(notes, head, func() {
		for _, d := range body {
			p.decl(d)
		}
	})
}

func (p *printer) block(notes Notes, head string, body []Stmt) {
	p.indented(notes, head, func() {
		for _, s := range body {
			p.stmt(s)
		}
	})
}

func (p *printer) stmt(s Stmt) {
	switch s := s.(type) {
	case *Line:
		p.line(s.Notes, formatAlts(s.Alts, false))
	case *For:
		p.block(s.Notes, "for "+s.Index.Name+" in "+FormatExpr(&Range{From: s.From, To: s.To}), s.Body)
	case *Repeat:
		count := format(s.Count, sumLevel, style{tight: true})
		if s.Max != nil {
			count = FormatExpr(&Range{From: s.Count, To: s.Max})
		}
		p.block(s.Notes, "repeat "+count, s.Body)
	case *If:
		for i, branch := range s.Branches {
			p.branch(branch, i > 0)
		}
	}
}

func (p *printer) branch(b *Branch, isElse bool) {
	var words []string
	if isElse {
		words = append(words, "else")
	}
	if b.Cond != nil {
		words = append(words, "if", FormatExpr(b.Cond))
	}
	p.block(b.Notes, strings.Join(words, " "), b.Body)
}

func formatCall(name string, args []Expr) string {
	if len(args) == 0 {
		return "<" + name + ">"
	}
	text := formatList(args, ",", sumLevel, style{tight: true})
	if _, ok := args[0].(*Braces); ok && len(args) == 1 {
		text = "{" + text + "}"
	}
	return "<" + name + "_" + text + ">"
}

func formatAlts(alts []*Alt, arrow bool) string {
	var b strings.Builder
	for i, alt := range alts {
		if i > 0 {
			b.WriteString(" | ")
		}
		previous := ""
		for k, item := range alt.Items {
			text := formatItem(item, arrow)
			switch {
			case k == 0:
			case arrow || !item.Glued:
				b.WriteByte(' ')
			case runsTogether(previous, text):
				b.WriteString(`""`)
			}
			b.WriteString(text)
			previous = text
		}
		if len(alt.Items) == 0 {
			b.WriteString(formatItem(&Item{Kind: EmptyItem}, arrow))
		}
		if alt.Weight != nil {
			b.WriteString(" @" + alt.Weight.Text)
		}
	}
	return b.String()
}

// runsTogether reports whether two items with no gap would be read as something else.
func runsTogether(left, right string) bool {
	last, first := rune(left[len(left)-1]), rune(right[0])
	if first == '-' {
		return isAlnum(last) || last == '}'
	}
	stem := strings.TrimRightFunc(left, isDigit)
	endsInNumber := isDigit(last) && (stem == "" || !isLetter(rune(stem[len(stem)-1])))
	if endsInNumber && isLetter(first) {
		// Only an exponent continues a number.
		return (first == 'e' || first == 'E') && len(right) > 1 && isDigit(rune(right[1]))
	}
	return isAlnum(last) && isAlnum(first)
}

func formatItem(item *Item, arrow bool) string {
	switch item.Kind {
	case VarItem:
		switch text := FormatExpr(item.Ref); {
		case item.Literal != nil:
			return text + "=" + FormatExpr(item.Literal)
		case item.Counter && arrow:
			return "[" + text + "]"
		default:
			return text
		}
	case LiteralItem:
		return FormatExpr(item.Literal)
	case PatternItem:
		return formatPattern(item.Pattern, arrow)
	case CallItem:
		return formatCall(item.Rule, item.Args)
	case RegexItem:
		return FormatExpr(item.Regex)
	case GroupItem:
		text := formatAlts(item.Alts, true)
		if !item.Bare {
			text = "(" + text + ")"
		}
		if item.Repeat != 0 {
			text += string(item.Repeat)
		}
		return text
	case EllipsisItem:
		return "..."
	case SpaceItem:
		return "<s>"
	case NewlineItem:
		return "<n>"
	}
	if arrow {
		return "ε"
	}
	return `""`
}

// OneLine returns the check's source with its lines joined.
func (c *Check) OneLine() string {
	lines := strings.Split(c.Source, "\n")
	for k, line := range lines {
		lines[k] = strings.TrimSpace(line)
	}
	return strings.Join(lines, " ")
}
