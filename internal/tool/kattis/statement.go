package kattis

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/section"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// inputSection describes a grammar's format and constraints.
func inputSection(grammar string) (string, error) {
	file, errs := syntax.Parse("grammar", grammar)
	if errs.HasErrors() {
		return "", errs
	}
	return strings.TrimSpace(section.LaTeX(file)), nil
}

// writeStatement keeps the author's text, and ends its input section with the
// format and constraints of the grammar. It also settles the problem's name.
func (e *exporter) writeStatement(context.Context) error {
	input, err := inputSection(e.Grammar.String())
	if err != nil {
		return err
	}
	if e.inherited.statement != "" {
		return e.carryStatement(input, nil)
	}
	o := statement.Cut(e.Statement.Text)
	if !o.LaTeX {
		o = statement.Cut(inlineImages(e.Statement.Text))
	}
	e.settleName(o.Title)
	name := e.Format.layout().statement()
	switch {
	case e.Statement.Text == "":
		e.warn("%s has only the input section, since no statement was given", name)
	case o.HadConstraints:
		e.warn("the constraints section of %s is replaced by the grammar's", e.Statement.Path)
	}
	files := newAttachments(e.Statement.Path)
	text := e.compose(o, input, files)
	if e.update.Earlier[name] == folder.Digest([]byte(text)) && e.update.Theirs(name) {
		// Only the package's statement has changed since the last export, so its edits stand.
		e.warn("%s was edited, so it stays; remove it to have it written from %s again",
			e.update.Path(name), cmp.Or(e.Statement.Path, "the grammar"))
		e.inherited.statement = name
		return cmp.Or(files.err, e.carryStatement(input, files.files))
	}
	return e.writeWithAttachments(text, files)
}

func (e *exporter) settleName(title string) {
	if e.Name == "" {
		e.record.Derived.Name = strings.Join(strings.Fields(cmp.Or(title, e.folderName())), " ")
	}
	e.Name = strings.Join(strings.Fields(cmp.Or(e.Name, e.record.Derived.Name)), " ")
}

func heading(name string) string {
	text := `\problemname{` + escape(name) + "}\n"
	if escape(name) != name {
		text += "%% plainproblemname: " + name + "\n"
	}
	return text
}

func (e *exporter) compose(o statement.Outline, input string, files *attachments) string {
	var text strings.Builder
	if !o.LaTeX || o.Title == "" {
		text.WriteString(heading(e.Name) + "\n")
	}
	if o.LaTeX {
		o.Head, o.Tail = files.inLaTeX(o.Head), files.inLaTeX(o.Tail)
	} else {
		o.Head, o.Tail = fromMarkdown(o.Head, files.linkedPicture), fromMarkdown(o.Tail, files.linkedPicture)
	}
	if earlier := e.earlierSection(); earlier != "" && strings.Contains(o.Head, earlier) {
		// This is a statement that was exported before.
		text.WriteString(strings.Replace(o.Head, earlier, input, 1) + o.Tail)
		return strings.TrimSpace(text.String()) + "\n"
	}
	text.WriteString(strings.TrimSpace(o.Head) + "\n\n")
	if o.HasInput {
		text.WriteString(`\subsection*{Format}` + "\n\n")
	} else {
		text.WriteString(`\section*{Input}` + "\n\n")
	}
	text.WriteString(input + "\n\n" + o.Tail)
	return strings.TrimSpace(text.String()) + "\n"
}

// earlierSection returns the input section of the grammar that the package holds, or "".
func (e *exporter) earlierSection() string {
	grammar, _ := readText(e.dir, grammarFile)
	if grammar == "" {
		return ""
	}
	earlier, _ := inputSection(grammar)
	return earlier
}

// carryStatement keeps the package's statement, and brings its name and its input section up to date.
// The newer files replace those that it refers to.
func (e *exporter) carryStatement(input string, newer map[string][]byte) error {
	from, to := e.inherited.statement, e.Format.layout().statement()
	e.settleName(e.inherited.name)
	if path.Base(from) != path.Base(to) {
		e.warn("%s is not ccfg's to update; see that it states the grammar's constraints", e.update.Path(from))
		return nil
	}
	text, err := readText(e.dir, from)
	if err != nil {
		return err
	}
	if earlier := e.earlierSection(); earlier != "" && strings.Contains(text, earlier) {
		text = strings.Replace(text, earlier, input, 1)
	} else if earlier != input {
		e.warn("%s has an input section of your own; see that it states the grammar's constraints", e.update.Path(to))
	}
	for _, earlier := range []string{e.inherited.name, e.inherited.derived} {
		text = strings.Replace(text, heading(earlier), heading(e.Name), 1)
	}
	if !e.update.Ours(from) {
		if e.update.Keep(to); from != to {
			e.update.SetAside(from)
		}
	}
	files := newAttachments(e.update.Path(from))
	text = files.inLaTeX(text)
	maps.Copy(files.files, newer)
	return e.writeWithAttachments(text, files)
}

func (e *exporter) writeWithAttachments(text string, files *attachments) error {
	if files.err != nil {
		return files.err
	}
	l := e.Format.layout()
	files.files[path.Base(l.statement())] = []byte(text)
	for _, name := range slices.Sorted(maps.Keys(files.files)) {
		if err := e.update.Write(path.Join(l.statementDir, name), files.files[name]); err != nil {
			return err
		}
	}
	return nil
}
