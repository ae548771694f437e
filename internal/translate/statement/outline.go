package statement

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// An Outline is a statement as its author wrote it, cut where a description of
// the input can be added. It leaves out the examples.
type Outline struct {
	// LaTeX is set if the parts are a LaTeX source, which is kept whole. Otherwise they are Markdown.
	LaTeX bool
	Title string
	// Head runs to the end of the input section, or to where one belongs.
	Head, Tail string
	HasInput   bool
	// Constraints is the section of that title, which is in neither part.
	Constraints string

	inputAt int // where the input section starts in a Markdown Head
}

var (
	latexTitle      = lazy.Regexp(`\\problemname\{((?:[^{}]|\{[^{}]*\})*)\}`)
	latexInput      = lazy.Regexp(`\\(?:sub)?section\*?\{Input\}|\\begin\{Input\}`)
	latexAfterInput = lazy.Regexp(`\\end\{Input\}|\\(?:sub)?section\*?\{Output\}|\\begin\{Output\}|\z`)
	markdownTitle   = lazy.Regexp(`\A\s*(?:#+ +(.*)|([^\n]{1,60}[^.:\n])\n(?:\n|\z))`)
)

// Cut returns the outline of a statement.
func Cut(text string) Outline {
	if isHTML(text) {
		text = fromHTML(text)
	} else if isLaTeX(text) {
		at := latexAfterInput().FindStringIndex(text)[0]
		o := Outline{LaTeX: true, Head: text[:at], Tail: text[at:], HasInput: latexInput().MatchString(text[:at])}
		if m := latexTitle().FindStringSubmatch(text); m != nil {
			o.Title = m[1]
		}
		return o
	}

	var o Outline
	for i, s := range split(unfoldTables(text)) {
		body := s.body() + "\n\n"
		if m := markdownTitle().FindStringSubmatch(body); i == 0 && m != nil {
			o.Title, body = strings.Trim(m[1]+m[2], " *#"), body[len(m[0]):]
		}
		if s.topic == input && !o.HasInput {
			o.HasInput, o.inputAt = true, len(o.Head+o.Tail)
		}
		if s.heading != "" && s.topic != legend {
			body = "## " + s.heading + "\n\n" + body
		}
		switch {
		case s.topic == constraints:
			o.Constraints += body
		case s.topic == input:
			o.Head, o.Tail = o.Head+o.Tail+body, ""
		case s.topic == legend && !o.HasInput && o.Tail == "":
			o.Head += body
		case s.topic == legend, s.topic == output, s.topic == remarks:
			o.Tail += body
		}
	}
	return o
}
