package kattis

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/section"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// writeStatement keeps the author's text, and ends its input section with the
// format and constraints of the grammar. It also settles the problem's name.
func (e *exporter) writeStatement() error {
	file, errs := syntax.Parse("grammar", e.Grammar.String())
	if errs.HasErrors() {
		return errs
	}
	o := statement.Cut(e.Statement.Text)
	switch {
	case e.Statement.Text == "":
		e.warn("%s has only the input section, since no statement was given", e.Format.layout().statement)
	case o.HadConstraints:
		e.warn("the constraints section of %s is replaced by the grammar's", e.Statement.Path)
	}
	e.Name = strings.Join(strings.Fields(cmp.Or(e.Name, o.Title, filepath.Base(e.stage.target))), " ")

	var text strings.Builder
	if !o.LaTeX || o.Title == "" {
		text.WriteString(`\problemname{` + escape(e.Name) + "}\n")
		if escape(e.Name) != e.Name {
			text.WriteString("%% plainproblemname: " + e.Name + "\n")
		}
		text.WriteString("\n")
	}
	if !o.LaTeX {
		o.Head, o.Tail = fromMarkdown(o.Head), fromMarkdown(o.Tail)
	}
	text.WriteString(strings.TrimSpace(o.Head) + "\n\n")
	if o.HasInput {
		text.WriteString(`\subsection*{Format}` + "\n\n")
	} else {
		text.WriteString(`\section*{Input}` + "\n\n")
	}
	text.WriteString(section.LaTeX(file) + "\n" + o.Tail)
	return e.stage.write(e.Format.layout().statement, []byte(strings.TrimSpace(text.String())+"\n"))
}
