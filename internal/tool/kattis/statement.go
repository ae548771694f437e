package kattis

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/tool/export/section"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// inputSection describes a grammar's format and constraints, or is "" if that does not parse.
func inputSection(grammar string, withSubtasks bool) string {
	file, errs := syntax.Parse("grammar", grammar)
	if errs.HasErrors() {
		return ""
	}
	file.Decls = slices.DeleteFunc(file.Decls, func(d syntax.Decl) bool {
		_, isSubtask := d.(*syntax.Subtask)
		return isSubtask && !withSubtasks
	})
	return strings.TrimSpace(section.LaTeX(file))
}

// sectionFor leaves the subtasks to a statement that has its own section on them.
func (e *exporter) sectionFor(text string) string {
	return inputSection(e.Grammar.String(), !statement.StatesSubtasks(text))
}

func (e *exporter) addsInput() bool { return !e.OwnInput && e.Judging.Interactor == "" }

// writeStatement keeps the author's text, and ends its input section with the format and constraints
// of the grammar, in place of the author's bounds. It also settles the problem's name.
func (e *exporter) writeStatement(context.Context) error {
	if e.inherited.statement != "" {
		return e.carryStatement(nil)
	}
	o := statement.Cut(e.Statement.Text)
	if !o.LaTeX {
		o = statement.Cut(inlineImages(e.Statement.Text))
	}
	e.settleName(o.Title)
	name := e.Format.layout().statement()
	if e.Statement.Text == "" && e.addsInput() {
		e.warn("%s has only the input section, since no statement was given", name)
	} else if e.Statement.Text == "" {
		e.warn("%s has only the title, since no statement was given", name)
	}
	files := newAttachments(e.Statement.Path)
	text := e.compose(o, files)
	if e.update.Earlier[name] == folder.Digest([]byte(text)) && e.update.Theirs(name) {
		// Only the package's statement has changed since the last export, so its edits stand.
		e.warn("%s was edited, so it stays; remove it to have it written from %s again",
			e.update.Path(name), cmp.Or(e.Statement.Path, "the grammar"))
		e.inherited.statement = name
		return cmp.Or(files.err, e.carryStatement(files.files))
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

func (e *exporter) compose(o statement.Outline, files *attachments) string {
	var text strings.Builder
	if !o.LaTeX || o.Title == "" {
		text.WriteString(heading(e.Name) + "\n")
	}
	// A statement that was exported before has the grammar's section already.
	renewed, isRenewed := e.renew(o.Head + o.Tail)
	input := e.sectionFor(o.Head + o.Tail)
	switch {
	case isRenewed:
		o.Head, o.Tail = renewed, ""
	case e.addsInput():
		o = e.withoutBounds(o)
	default:
		o.Head += o.Constraints
	}
	if o.LaTeX {
		o.Head, o.Tail = files.inLaTeX(o.Head), files.inLaTeX(o.Tail)
	} else {
		o.Head, o.Tail = fromMarkdown(o.Head, files.linkedPicture), fromMarkdown(o.Tail, files.linkedPicture)
	}
	if isRenewed || !e.addsInput() {
		return strings.TrimSpace(text.String()+o.Head+o.Tail) + "\n"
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

var wholeNumber = lazy.Regexp(`\d+`)

func (e *exporter) withoutBounds(o statement.Outline) statement.Outline {
	stated := wholeNumber().FindAllString(inputSection(e.Grammar.String(), false), -1)
	for _, v := range e.Grammar.Program().Vars {
		stated = append(stated, v.Name)
	}
	o, doubts := o.WithoutBounds(stated)
	const remedy = "; --input-section own, or input_section: own, keeps yours"
	if o.Constraints != "" {
		e.warn("the constraints section of %s is replaced by the grammar's"+remedy, e.Statement.Path)
	}
	if doubts.Dropped != nil {
		e.warn("the grammar's constraints replace these words of %s: \"%s\""+remedy,
			e.Statement.Path, strings.Join(doubts.Dropped, `", "`))
	}
	if doubts.Left != nil {
		e.warn("these words of %s may repeat a bound of the grammar's, so reword them: \"%s\""+remedy,
			e.Statement.Path, strings.Join(doubts.Left, `", "`))
	}
	return o
}

// earlierGrammar returns the one that the package holds, or "".
func (e *exporter) earlierGrammar() string {
	grammar, _ := readText(e.dir, grammarFile)
	return grammar
}

// renew replaces the input section that the last export wrote, if the text has it.
func (e *exporter) renew(text string) (_ string, found bool) {
	for _, withSubtasks := range []bool{true, false} {
		earlier := inputSection(e.earlierGrammar(), withSubtasks)
		if before, after, found := strings.Cut(text, earlier); found && earlier != "" {
			return before + e.sectionFor(before+after) + after, true
		}
	}
	return text, false
}

// carryStatement keeps the package's statement, and brings its name and its input section up to date.
// The newer files replace those that it refers to.
func (e *exporter) carryStatement(newer map[string][]byte) error {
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
	text, isRenewed := e.renew(text)
	if !isRenewed && inputSection(e.earlierGrammar(), true) != inputSection(e.Grammar.String(), true) {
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
