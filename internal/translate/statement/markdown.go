package statement

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

var (
	markdownStructure = lazy.Regexp("(?m)^(?:#{1,6} +\\pL|```)")
	wholePage         = lazy.Regexp(`(?i)<!doctype html|<(?:html|body)[ >]`)
	// Hydro and its kin mark an example's fence, as in ```input1.
	exampleFence = lazy.Regexp("(?m)^```(input|output)(\\d+)(?:\\|.*)?$")
	paragraphTag = lazy.Regexp(`</?p>`)
	inlineMath   = lazy.Regexp(`\$[^$\n]+\$`)
)

// isPage tells HTML from Markdown that has some tags.
func isPage(text string) bool {
	return isHTML(text) && (wholePage().MatchString(text) || !markdownStructure().MatchString(text))
}

// asMarkdown rewrites a page, a LaTeX source, or the HTML within Markdown.
func asMarkdown(text string) string {
	switch {
	case isPage(text):
		return fromHTML(text)
	case isLaTeX(text):
		return fromLaTeX(text)
	}
	var out, paragraph strings.Builder
	flush := func() {
		out.WriteString(withoutHTML(paragraph.String()))
		paragraph.Reset()
	}
	fenced, open := false, 0 // open counts the unclosed <pre> and <div>, in which a blank line ends nothing
	for line := range strings.Lines(text) {
		isFence := strings.HasPrefix(strings.TrimSpace(line), fence)
		if isFence || markdownStructure().MatchString(line) || open <= 0 && strings.TrimSpace(line) == "" {
			flush()
			open, fenced = 0, fenced != isFence
			out.WriteString(exampleFence().ReplaceAllString(line, "\nSample $1 $2\n"+fence))
		} else if fenced {
			out.WriteString(line)
		} else {
			open += strings.Count(line, "<pre") + strings.Count(line, "<div")
			open -= strings.Count(line, "</pre>") + strings.Count(line, "</div>")
			paragraph.WriteString(line)
		}
	}
	flush()
	return out.String()
}

// withoutHTML rewrites a paragraph of Markdown that is a block of HTML.
func withoutHTML(paragraph string) string {
	if !isHTML(paragraph) {
		return paragraph
	}
	if strings.HasPrefix(strings.TrimSpace(paragraph), "- ") {
		return paragraphTag().ReplaceAllString(paragraph, "")
	}
	// In $a<b$, no tag starts.
	return fromHTML(inlineMath().ReplaceAllStringFunc(paragraph, func(math string) string {
		if strings.Contains(math, "</") {
			return math
		}
		return strings.ReplaceAll(math, "<", "&lt;")
	})) + "\n"
}
