package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

const indent = "    "

// rules returns the layout as block rules, and whether all its counts are known.
func (d *draft) rules() (string, bool) {
	p := printer{draft: d, ok: true}
	p.WriteString("input:\n")
	if cases := d.root.body[0].loop; cases != nil && cases.extent == nil {
		p.uncounted(cases)
	} else {
		p.nodes(d.root.body, indent)
	}
	return p.String(), p.ok
}

type printer struct {
	strings.Builder
	*draft
	ok bool
}

// uncounted writes cases as a recursion, since "repeat" needs a greatest count.
func (p *printer) uncounted(cases *loop) {
	last := "<Case>"
	if cases.closing != "" {
		last = literals(strings.Fields(cases.closing))
	}
	p.WriteString(indent + "<Cases>\n\n<Cases>:\n" + indent + "<More> @3 | " + last + "\n\n")
	p.WriteString("<More>:\n" + indent + "<Case>\n" + indent + "<Cases>\n\n<Case>:\n")
	p.nodes(cases.body, indent)
}

func (p *printer) bound(b bound) string {
	text, ok := p.show(b)
	p.ok = p.ok && ok
	return strings.ReplaceAll(text, " ", "")
}

func (p *printer) nodes(nodes []node, margin string) {
	for _, n := range nodes {
		p.WriteString(margin)
		switch l := n.loop; {
		case l == nil:
			forms := make([]string, len(n.alternatives))
			for i, items := range n.alternatives {
				forms[i] = p.line(items)
			}
			p.WriteString(strings.Join(forms, " | ") + "\n")
			continue
		case l.cases || slices.ContainsFunc(l.body, func(n node) bool { return n.loop != nil }):
			p.WriteString("repeat " + p.bound(*l.size()) + ":\n")
		default:
			p.WriteString("for i in " + p.bound(l.from) + ".." + p.bound(l.to) + ":\n")
		}
		p.nodes(n.loop.body, margin+indent)
	}
}

func (p *printer) line(items []item) string {
	var out strings.Builder
	for i := 0; i < len(items); i++ {
		it := items[i]
		if i > 0 && !it.glued {
			out.WriteByte(' ')
		}
		switch {
		case it.variable == nil:
			out.WriteString(literals([]string{it.literal}))
		case it.literal != "":
			out.WriteString(it.element() + "=" + p.menu.spell(it.literal))
		case it.run == nil:
			out.WriteString(it.element())
		default:
			group := items[i : i+1]
			for i+1 < len(items) && items[i+1].variable != nil && items[i+1].run == it.run {
				group, i = items[i+1-len(group):i+2], i+1
			}
			out.WriteString(p.runEnd(group, it.run.from) + " ... " + p.runEnd(group, it.run.to))
		}
	}
	return out.String()
}

func (p *printer) runEnd(group []item, at bound) string {
	ends := make([]string, len(group))
	for i, it := range group {
		if it.dims() == 2 {
			ends[i] = it.name + subscript("i", p.bound(at))
		} else {
			ends[i] = it.name + subscript(p.bound(at))
		}
	}
	return strings.Join(ends, " ")
}

func literals(words []string) string {
	out := slices.Clone(words)
	for i, word := range out {
		if !syntax.IsInteger(word) {
			out[i] = quote(word)
		}
	}
	return strings.Join(out, " ")
}

// merged returns the constraints as lines, with like neighbours joined.
func merged(constraints []constraint) []string {
	var lines []constraint
	for _, c := range chained(constraints) {
		if n := len(lines) - 1; n >= 0 && c.subject != "" && lines[n].subject != "" && lines[n].before == c.before &&
			lines[n].after == c.after && lines[n].source == c.source && lines[n].when == c.when {
			lines[n].subject += ", " + c.subject
		} else {
			lines = append(lines, c)
		}
	}
	texts := make([]string, len(lines))
	for i, c := range lines {
		texts[i] = c.String()
	}
	return texts
}

// chained joins 1 <= n and n <= 9 into one constraint.
func chained(constraints []constraint) []constraint {
	var out []constraint
	for _, c := range constraints {
		other := slices.IndexFunc(out, func(o constraint) bool {
			return c.subject != "" && o.subject == c.subject && !c.isType && !o.isType && o.when == c.when &&
				(o.before+c.after == "" || c.before+o.after == "")
		})
		if other < 0 {
			out = append(out, c)
		} else {
			out[other].before += c.before
			out[other].after += c.after
		}
	}
	return out
}

func (d *draft) result() *Result {
	r := &Result{Unparsed: d.unparsed(), Missing: d.missing(), Notes: d.notes}
	for _, c := range d.constraints {
		if c.guess != "" && !slices.Contains(r.Notes, c.guess) {
			r.Notes = append(r.Notes, c.guess)
		}
	}
	rules, _ := d.rules()
	var doubts []string
	for _, list := range []struct {
		label string
		texts []string
	}{{"Not understood", r.Unparsed}, {"Missing", r.Missing}, {"Note", r.Notes}} {
		for _, text := range list.texts {
			doubts = append(doubts, "// "+list.label+": "+oneLineOf(text))
		}
	}
	r.Grammar = rules
	for _, lines := range [][]string{merged(d.constraints), doubts} {
		if len(lines) > 0 {
			r.Grammar += "\n" + strings.Join(lines, "\n") + "\n"
		}
	}
	return r
}

// oneLineOf keeps a statement's text inside a comment, and harmless to a terminal.
func oneLineOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
}
