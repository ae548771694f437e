package section

import (
	"fmt"
	"strings"
	"unicode"
)

// A text is part of a sentence.
type text []span

type span struct {
	kind    spanKind
	content string
}

type spanKind int

const (
	proseSpan   spanKind = iota // our own words, which need no escaping
	formulaSpan                 // TeX of our making
	codeSpan                    // the grammar's text
)

func code(s string) text      { return text{{codeSpan, s}} }
func formula(tex string) text { return text{{formulaSpan, tex}} }

// say fills each %s of our words with the next part.
func say(words string, parts ...text) text {
	var t text
	for n, prose := range strings.Split(words, "%s") {
		if n > 0 {
			t = t.plus(parts[n-1])
		}
		t = t.plus(text{{proseSpan, prose}})
	}
	return t
}

// plus merges spans of one kind that meet, since $a$$b$ would mean something else.
func (t text) plus(more text) text {
	t = append(text(nil), t...)
	for _, s := range more {
		switch last := len(t) - 1; {
		case s.content == "":
		case last >= 0 && t[last].kind == s.kind && s.kind == formulaSpan:
			t[last].content += " " + s.content
		case last >= 0 && t[last].kind == s.kind:
			t[last].content += s.content
		default:
			t = append(t, s)
		}
	}
	return t
}

func join(parts []text, separator string) text {
	var t text
	for n, part := range parts {
		if n > 0 {
			t = append(t, span{proseSpan, separator})
		}
		t = append(t, part...)
	}
	return text{}.plus(t)
}

// enumerate returns "a, b and c".
func enumerate(parts []text, conjunction string) text {
	if len(parts) < 2 {
		return join(parts, "")
	}
	return say("%s "+conjunction+" %s", join(parts[:len(parts)-1], ", "), parts[len(parts)-1])
}

// sentence capitalises t and ends it with a full stop.
func sentence(t text) text {
	t = t.plus(say("."))
	if t[0].kind == proseSpan {
		t[0].content = strings.ToUpper(t[0].content[:1]) + t[0].content[1:]
	}
	return t
}

// A format is a markup language.
type format interface {
	code(string) string
	heading(string) string
	list(items []string) string
}

// deepestList is as far as LaTeX nests lists. Deeper items run on in brackets.
const deepestList = 4

func render(doc []block, f format) string {
	var paragraphs []string
	for _, b := range doc {
		if b.heading {
			paragraphs = append(paragraphs, f.heading(renderText(b.text, f)))
			continue
		}
		if b.text != nil {
			paragraphs = append(paragraphs, renderText(b.text, f))
		}
		if b.items != nil {
			paragraphs = append(paragraphs, renderList(b.items, f, 1))
		}
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

func renderList(blocks []block, f format, depth int) string {
	items := make([]string, len(blocks))
	for n, b := range blocks {
		items[n] = renderText(b.text, f)
		if b.items != nil && depth < deepestList {
			items[n] += "\n" + renderList(b.items, f, depth+1)
		} else if b.items != nil {
			items[n] += " " + renderList(b.items, f, depth+1)
		}
	}
	if depth > deepestList {
		return "(" + strings.Join(items, " / ") + ")"
	}
	return f.list(items)
}

func renderText(t text, f format) string {
	var b strings.Builder
	for _, s := range t {
		switch s.kind {
		case proseSpan:
			b.WriteString(s.content)
		case formulaSpan:
			b.WriteString("$" + strings.TrimSpace(s.content) + "$")
		case codeSpan:
			b.WriteString(f.code(s.content))
		}
	}
	return b.String()
}

// spellOut writes the characters that ok refuses as <U+00E9>.
func spellOut(s string, ok func(rune) bool) string {
	var b strings.Builder
	for _, r := range s {
		if ok(r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "<%U>", r)
		}
	}
	return b.String()
}

type markdown struct{}

func (markdown) heading(title string) string { return "### " + title }

func (markdown) list(items []string) string {
	for n, item := range items {
		items[n] = "- " + strings.ReplaceAll(item, "\n", "\n  ")
	}
	return strings.Join(items, "\n")
}

// code fences s with more backticks than it has in a row.
func (markdown) code(s string) string {
	s = spellOut(s, unicode.IsPrint)
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	// A reader strips one space from both ends.
	if fence != "`" || strings.HasPrefix(s, " ") && strings.HasSuffix(s, " ") && strings.Trim(s, " ") != "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

type latex struct{}

func (latex) heading(title string) string { return `\subsection*{` + title + "}" }

func (latex) list(items []string) string {
	var b strings.Builder
	b.WriteString(`\begin{itemize}` + "\n")
	for _, item := range items {
		b.WriteString(`  \item ` + strings.ReplaceAll(item, "\n", "\n  ") + "\n")
	}
	return b.String() + `\end{itemize}`
}

// code keeps to ASCII, which is all that every engine and font can set.
func (latex) code(s string) string {
	s = spellOut(s, func(r rune) bool { return ' ' <= r && r <= '~' })
	return `\texttt{` + strings.ReplaceAll(EscapeLaTeX(s), "  ", " ~") + "}"
}

// EscapeLaTeX makes s plain text in LaTeX, on one line. Characters beyond ASCII are left as they are.
func EscapeLaTeX(s string) string {
	var b strings.Builder
	for n, r := range s {
		switch named := strings.IndexRune(`\^~<>|`, r); {
		case named >= 0:
			b.WriteString(`\text` + [...]string{"backslash", "asciicircum", "asciitilde", "less", "greater", "bar"}[named] + "{}")
		case strings.ContainsRune("#$%&_{}", r):
			b.WriteString(`\` + string(r))
		case strings.ContainsRune("`\"[]", r), strings.ContainsRune("-',", r) && n > 0 && rune(s[n-1]) == r:
			// Braces keep these from forming a ligature, a shorthand or an optional argument.
			b.WriteString("{" + string(r) + "}")
		case unicode.IsControl(r):
			b.WriteByte(' ')
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
