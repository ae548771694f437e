package statement

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

var htmlBlock = lazy.Regexp(`(?i)<!doctype html|<(?:html|body)[ >]|</(?:p|div|h[1-6]|section|ul)>`)

func isHTML(text string) bool { return strings.Contains(text, "<") && htmlBlock().MatchString(text) }

// fromHTML rewrites a saved page as Markdown.
func fromHTML(text string) string {
	root, err := html.Parse(strings.NewReader(text))
	if err != nil { // nested too deeply to be a statement
		return text
	}
	// The judges' own containers leave out menus, and AtCoder's Japanese half.
	for _, class := range []string{"lang-en", "problem-statement", "problembody"} {
		if n := find(root, func(n *html.Node) bool { return hasClass(n, class) }); n != nil {
			root = n
			break
		}
	}
	var w htmlWriter
	w.children(root)
	return w.String()
}

func find(root *html.Node, match func(*html.Node) bool) *html.Node {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && match(n) {
			return n
		}
	}
	return nil
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(n, "class")), class)
}

type htmlWriter struct {
	strings.Builder
	preformatted bool
}

var whitespace = lazy.Regexp(`\s+`)

func (w *htmlWriter) children(n *html.Node) {
	for c := range n.ChildNodes() {
		w.node(c)
	}
}

func (w *htmlWriter) wrap(before string, n *html.Node, after string) {
	w.WriteString(before)
	w.children(n)
	w.WriteString(after)
}

func (w *htmlWriter) atLineStart() bool { return w.Len() == 0 || strings.HasSuffix(w.String(), "\n") }

func (w *htmlWriter) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode && w.preformatted:
		w.WriteString(n.Data)
	case n.Type == html.TextNode:
		text := whitespace().ReplaceAllString(n.Data, " ")
		if w.atLineStart() {
			text = strings.TrimLeft(text, " ")
		}
		w.WriteString(text)
	case n.Type == html.ElementNode && !w.formula(n):
		w.element(n)
	}
}

// formula writes the TeX source that KaTeX and MathJax keep beside their
// rendering, and reports whether n is either.
func (w *htmlWriter) formula(n *html.Node) bool {
	class := attribute(n, "class")
	switch {
	case n.Data == "script" && strings.HasPrefix(attribute(n, "type"), "math/tex"):
		w.wrap("$", n, "$")
		return true
	case hasClass(n, "katex") || n.Data == "math":
		source := find(n, func(n *html.Node) bool { return n.Data == "annotation" })
		if source != nil {
			w.wrap("$", source, "$")
		}
		return source != nil
	}
	// The container of MathJax 3 has that class too, and holds MathML beside the rendering.
	return strings.HasPrefix(class, "MathJax") && n.Data != "mjx-container" || n.Data == "mjx-math"
}

func (w *htmlWriter) element(n *html.Node) {
	if hasClass(n, "btn-copy") || hasClass(n, "input-output-copier") || hasClass(n, "input-file") || hasClass(n, "output-file") {
		return
	}
	switch n.Data {
	case "head", "script", "style", "nav", "button", "noscript", "svg", "select", "footer":
	case "br":
		w.WriteString("\n")
	case "img":
		w.WriteString("<image>")
	case "sub":
		w.wrap("_{", n, "}")
	case "sup":
		w.wrap("^{", n, "}")
	case "msub":
		w.mathParts(n, "", "_{", "}")
	case "msup":
		w.mathParts(n, "", "^{", "}")
	case "msubsup", "munderover":
		w.mathParts(n, "", "_{", "}^{", "}")
	case "mfrac":
		w.mathParts(n, "(", ")/(", ")")
	case "msqrt":
		w.wrap("sqrt(", n, ")")
	case "li":
		w.wrap("\n* ", n, "\n")
	case "td", "th":
		w.wrap("", n, " ")
	case "pre":
		inner := htmlWriter{preformatted: true}
		inner.children(n)
		w.WriteString(fenced(inner.String()))
	case "table":
		w.table(n)
	case "p", "div", "section", "ul", "ol", "tr", "blockquote", "center", "h1", "h2", "h3", "h4", "h5", "h6":
		if w.preformatted { // Codeforces puts each line of an example in a div
			w.wrap("", n, "\n")
		} else {
			w.wrap("\n\n", n, "\n\n")
		}
	default:
		if !w.preformatted && (n.Data == "code" || n.Data == "tt" || n.Data == "samp" || hasClass(n, "tex-font-style-tt")) {
			w.wrap("`", n, "`")
		} else {
			w.children(n)
		}
	}
}

// mathParts writes the parts of a MathML element, such as a base and its exponent, with marks around and between them.
func (w *htmlWriter) mathParts(n *html.Node, marks ...string) {
	parts := slices.DeleteFunc(slices.Collect(n.ChildNodes()), func(c *html.Node) bool { return c.Type != html.ElementNode })
	if len(parts) != len(marks)-1 {
		w.children(n)
		return
	}
	for i, part := range parts {
		w.WriteString(marks[i])
		w.node(part)
	}
	w.WriteString(marks[len(parts)])
}

// table reads Kattis's examples, which stand side by side under their titles.
func (w *htmlWriter) table(n *html.Node) {
	var blocks []string
	for c := range n.Descendants() {
		if c.Type == html.ElementNode && c.Data == "table" { // the layout of the page
			blocks = nil
			break
		}
		if c.Type == html.ElementNode && c.Data == "pre" {
			inner := htmlWriter{preformatted: true}
			inner.children(c)
			blocks = append(blocks, inner.String())
		}
	}
	if len(blocks) == 0 || len(blocks)%2 != 0 {
		w.wrap("\n\n", n, "\n\n")
		return
	}
	for pair := range slices.Chunk(blocks, 2) {
		w.WriteString(exampleText(pair[0], pair[1]))
	}
}
