package kattis

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/tool/export/section"
)

// Statements use little of Markdown, and formulas, which its parsers mangle. This
// converts headings, lists, tables, code and emphasis, and passes formulas on.

var (
	blockStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:(#+)|([-*+])|(\d+[.)])) +`) })
	span       = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\$\$\$(?P<math>.+?)\$\$\$|\$\$(?P<display>.+?)\$\$|\\\[(?P<display>.+?)\\\]|\\\((?P<math>.+?)\\\)` +
			`|\\(?P<plain>[[:punct:]])|\$(?P<math>[^$\s](?:[^$]*[^$\s\\])?)\$|` + "`(?P<code>[^`]+)`" +
			`|\*\*(?P<bold>[^*]+)\*\*|\B\*(?P<emphasis>[^*\s](?:[^*]*[^*\s])?)\*\B`)
	})
)

// fromMarkdown returns LaTeX that shows the text.
func fromMarkdown(text string) string {
	var out, pending strings.Builder
	list := ""
	// Text is converted a paragraph at a time, since a formula may span lines.
	flush := func() {
		out.WriteString(inline(pending.String()))
		pending.Reset()
	}
	setList := func(kind string) {
		flush()
		if list != kind && list != "" {
			out.WriteString(`\end{` + list + "}\n")
		}
		if list != kind && kind != "" {
			out.WriteString(`\begin{` + kind + "}\n")
		}
		list = kind
	}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		line, m := strings.TrimSpace(lines[i]), blockStart().FindStringSubmatch(lines[i])
		// block returns the following lines that are part of this one's block.
		block := func(within func(line string) bool) []string {
			setList("")
			start := i + 1
			for i+1 < len(lines) && within(strings.TrimSpace(lines[i+1])) {
				i++
			}
			return lines[start : i+1]
		}
		switch {
		case strings.HasPrefix(line, "```"):
			code := block(func(l string) bool { return !strings.HasPrefix(l, "```") })
			i++
			out.WriteString("\\begin{verbatim}\n" + strings.ReplaceAll(strings.Join(code, "\n"), `\end{verbatim}`, `\end {verbatim}`) + "\n\\end{verbatim}\n")
		case strings.HasPrefix(line, "|") && i+1 < len(lines) && isTableRule(lines[i+1]):
			rows := block(func(l string) bool { return strings.Contains(l, "|") })
			out.WriteString(table(append([]string{line}, rows[1:]...)))
		case m != nil && m[1] != "":
			setList("")
			out.WriteString(`\section*{` + inline(lines[i][len(m[0]):]) + "}\n")
		case m != nil && m[2] != "":
			setList("itemize")
			out.WriteString(`\item{} `)
			pending.WriteString(lines[i][len(m[0]):] + "\n")
		case m != nil:
			setList("enumerate")
			out.WriteString(`\item{} `)
			pending.WriteString(lines[i][len(m[0]):] + "\n")
		case line == "":
			flush()
			out.WriteString("\n")
		default:
			if first, _ := utf8.DecodeRuneInString(lines[i]); pending.Len() == 0 && !unicode.IsSpace(first) {
				setList("")
			}
			pending.WriteString(line + "\n")
		}
	}
	setList("")
	return out.String()
}

func isTableRule(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: ") == ""
}

func table(rows []string) string {
	var body strings.Builder
	columns := 0
	for _, row := range rows {
		cells := strings.Split(strings.Trim(strings.TrimSpace(row), "|"), "|")
		for i, cell := range cells {
			cells[i] = inline(cell)
		}
		columns = max(columns, len(cells))
		body.WriteString(strings.Join(cells, "&") + `\\ \hline` + "\n")
	}
	return `\begin{tabular}{|` + strings.Repeat("l|", columns) + "}\n\\hline\n" + body.String() + "\\end{tabular}\n"
}

func inline(text string) string {
	var out strings.Builder
	done := 0
	for _, m := range span().FindAllStringSubmatchIndex(text, -1) {
		out.WriteString(escape(text[done:m[0]]))
		done = m[1]
		group := 1
		for m[2*group] < 0 {
			group++
		}
		switch inner := text[m[2*group]:m[2*group+1]]; span().SubexpNames()[group] {
		case "math":
			out.WriteString("$" + formula(inner) + "$")
		case "display":
			out.WriteString(`\[` + formula(inner) + `\]`)
		case "code":
			out.WriteString(`\texttt{` + escape(inner) + "}")
		case "bold":
			out.WriteString(`\textbf{` + inline(inner) + "}")
		case "emphasis":
			out.WriteString(`\emph{` + inline(inner) + "}")
		default:
			out.WriteString(escape(inner))
		}
	}
	return out.String() + escape(text[done:])
}

// symbols are those that statements use and the judges' fonts would drop in silence.
var symbols = map[rune]string{
	'≤': `\le`, '≥': `\ge`, '≠': `\ne`, '−': `-`, '×': `\times`, '·': `\cdot`, '⋅': `\cdot`, '…': `\ldots`,
	'→': `\to`, '∑': `\sum`, '⊕': `\oplus`, '∈': `\in`,
}

func formula(text string) string {
	var out strings.Builder
	for _, r := range text {
		if symbol, ok := symbols[r]; ok {
			out.WriteString(symbol + " ")
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// escape makes text plain in LaTeX, and keeps its lines.
func escape(text string) string {
	var out strings.Builder
	done := 0
	for i, r := range text {
		replacement := "\n"
		if symbol, ok := symbols[r]; ok {
			replacement = `\(` + symbol + `\)`
		} else if r != '\n' {
			continue
		}
		out.WriteString(section.EscapeLaTeX(text[done:i]) + replacement)
		done = i + utf8.RuneLen(r)
	}
	return out.String() + section.EscapeLaTeX(text[done:])
}
