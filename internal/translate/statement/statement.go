// Package statement reads a problem statement as people paste or save it.
//
// Saved HTML and LaTeX sources are first rewritten as Markdown, of which plain
// text is a special case. Headings then cut the text into sections, and the
// mathematics in each is given one spelling.
package statement

import (
	"errors"
	"fmt"
	"strings"
)

// Statement is a problem statement without its markup. Formulas are spelled as
// in `1 <= a_i <= 2 * 10^5`, list items start with "* ", and a dash between
// words is "—".
type Statement struct {
	Text        string // everything as it was written, except that a saved page is Markdown
	Legend      string // the story before the sections
	Input       string // empty if there is no input section
	Constraints string
	Output      string
	Scoring     string // the subtasks
	Examples    []Example
	Foreign     bool // it is not in English
	Clipped     bool // a section is far too long, and only Text has all of it
}

// Example is one sample test. Each part is empty or ends with a newline.
type Example struct{ Input, Output string }

// ErrNoInput reports text that does not describe a program's input.
var ErrNoInput = errors.New("the statement has no input section")

// Parse reads plain text, Markdown, LaTeX or HTML. It finds what it can, and
// leaves it to Check to say that this is too little.
func Parse(text string) *Statement {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(strings.ToValidUTF8(text, "\ufffd"))
	st := assemble(split(unfoldTables(mendPaste(asMarkdown(text)))))
	if !isPage(text) {
		st.Text = text
	}
	st.Foreign = isForeign(paragraphs(st.Legend, st.Input, st.Constraints, st.Output))
	return st
}

// Check returns ErrNoInput, with the reason, if there is nothing to translate.
func (s *Statement) Check() error {
	switch {
	case strings.TrimSpace(s.Text) == "":
		return fmt.Errorf("%w: it is empty", ErrNoInput)
	case s.Input == "":
		return fmt.Errorf(`%w: found no text under a heading such as "Input", and no sentence such as "The first line contains ..."`, ErrNoInput)
	}
	return nil
}
