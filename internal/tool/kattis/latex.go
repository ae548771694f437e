package kattis

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/ccfg-lang/ccfg-go/internal/tool/export/section"
)

// fromMarkdown returns LaTeX that shows the text. Only its formulas act as TeX.
// Each picture is shown under the name that attach gives it.
func fromMarkdown(text string, attach func(link string) string) string {
	w := &latexWriter{source: []byte(text), attach: attach}
	w.children(parseMarkdown(w.source))
	return w.String()
}

// A latexWriter writes the tree of parseMarkdown.
type latexWriter struct {
	strings.Builder
	source    []byte
	attach    func(link string) string
	listDepth int
}

// maxListDepth is LaTeX's. Deeper items join the innermost list.
const maxListDepth = 4

func (w *latexWriter) children(n ast.Node) {
	for child := range n.Children() {
		w.node(child)
	}
}

func (w *latexWriter) enclose(before string, n ast.Node, after string) {
	w.WriteString(before)
	w.children(n)
	w.WriteString(after)
}

func (w *latexWriter) node(n ast.Node) {
	switch n := n.(type) {
	case *ast.Paragraph:
		w.enclose("", n, "\n\n")
	case *ast.Heading:
		w.enclose(`\section*{`, n, "}\n\n")
	case *ast.List:
		w.list(n)
	case *ast.CodeBlock:
		code := strings.ReplaceAll(n.Value.Str(w.source), `\end{verbatim}`, `\end {verbatim}`)
		w.WriteString("\\begin{verbatim}\n" + strings.TrimSuffix(code, "\n") + "\n\\end{verbatim}\n\n")
	case *tables.Table:
		columns := strings.Repeat("l|", n.FirstChild().ChildCount())
		w.enclose(`\begin{tabular}{|`+columns+"}\n\\hline\n", n, "\\end{tabular}\n\n")
	case *tables.TableHeader, *tables.TableRow:
		w.enclose("", n, `\\ \hline`+"\n")
	case *tables.TableCell:
		w.cell(n)
	case *ast.Strong:
		w.enclose(`\textbf{`, n, "}")
	case *ast.Emphasis:
		w.enclose(`\emph{`, n, "}")
	case *ast.CodeSpan:
		w.WriteString(`\texttt{` + escape(n.Value.Value(w.source)) + "}")
	case *formula:
		if n.displayed {
			w.WriteString(`\[` + spellSymbols(n.tex) + `\]`)
		} else {
			w.WriteString("$" + spellSymbols(n.tex) + "$")
		}
	case *picture:
		w.WriteString(`\includegraphics[width=0.6\textwidth]{` + w.attach(n.link) + "}")
	case *ast.Text:
		w.text(n)
	default:
		w.children(n)
	}
}

func (w *latexWriter) text(n *ast.Text) {
	text := n.Value.Value(w.source)
	// Markdown takes a backslash at the end of a line for a break, but in plain text it is one.
	if n.HardLineBreak() && w.source[n.Value.Index().Stop] == '\\' {
		text += `\`
	}
	if n.HardLineBreak() || n.SoftLineBreak() {
		text += "\n"
	}
	w.WriteString(escape(text))
}

func (w *latexWriter) list(list *ast.List) {
	environment := "itemize"
	if list.IsOrdered() {
		environment = "enumerate"
	}
	w.listDepth++
	nested := w.listDepth <= maxListDepth
	if nested {
		w.WriteString(`\begin{` + environment + "}\n")
	}
	number := list.Start
	for item := range list.Children() {
		if list.IsOrdered() && list.Start != 1 {
			w.enclose(fmt.Sprintf(`\item[%d.] `, number), item, "")
		} else {
			w.enclose(`\item{} `, item, "")
		}
		number++
	}
	if nested {
		w.WriteString(`\end{` + environment + "}\n\n")
	}
	w.listDepth--
}

// cell adds to a row's last cell what lies past the header's columns, which the parser drops.
func (w *latexWriter) cell(cell *tables.TableCell) {
	if cell.NextSibling() != nil {
		w.enclose("", cell, "&")
		return
	}
	w.children(cell)
	for _, segment := range cell.Source() {
		rest, _, _ := bytes.Cut(w.source[segment.Stop:], []byte("\n"))
		w.WriteString(escape(strings.TrimRight(string(rest), "| \t")))
	}
}

// symbols are those that statements use and the judges' fonts would drop in silence.
var symbols = map[rune]string{
	'≤': `\le`, '≥': `\ge`, '≠': `\ne`, '−': `-`, '×': `\times`, '·': `\cdot`, '⋅': `\cdot`, '…': `\ldots`,
	'→': `\to`, '∑': `\sum`, '⊕': `\oplus`, '∈': `\in`,
}

func spellSymbols(text string) string {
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
