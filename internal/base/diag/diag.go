// Package diag holds what is wrong with a grammar as data, and renders it.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Pos is a place in a source. Line and Column count from 1, Column in characters.
type Pos struct {
	File   string
	Line   int
	Column int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Diagnostic is one error or warning about a grammar.
type Diagnostic Fields

// Fields are those of Diagnostic, and of the public types of that name. Those are
// distinct types for ever, so no field may be added, moved or removed.
type Fields = struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Warning bool   `json:"warning"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Excerpt is the source line that Line names.
	Excerpt string `json:"excerpt,omitempty"`
}

// Convert turns diagnostics of one of these types into another.
func Convert[To, From ~Fields](list []From) []To {
	var converted []To
	for _, d := range list {
		converted = append(converted, To(d))
	}
	return converted
}

// excerptWidth keeps a diagnostic about a very long line readable.
const excerptWidth = 120

// String renders the position and message, then the excerpt with a caret, then the hint.
func (d Diagnostic) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s:%d:%d: ", d.File, d.Line, d.Column)
	if d.Warning {
		b.WriteString("warning: ")
	}
	b.WriteString(d.Message)
	if d.Excerpt != "" {
		line := []rune(d.Excerpt)
		caret := min(max(d.Column-1, 0), len(line))
		start := max(0, min(caret-excerptWidth/2, len(line)-excerptWidth))
		shown := strings.Map(printable, string(line[start:min(len(line), start+excerptWidth)]))
		fmt.Fprintf(&b, "\n    %s\n    %s^", shown, strings.Repeat(" ", caret-start))
	}
	if d.Hint != "" {
		b.WriteString("\n    hint: " + d.Hint)
	}
	return b.String()
}

// printable gives every character one cell, so that the caret lines up.
func printable(r rune) rune {
	if r < ' ' || r >= 0x7f && r <= 0xa0 {
		return ' '
	}
	return r
}

// List collects the diagnostics of one run. As an error it renders them all.
type List []Diagnostic

// maxListed caps a report; errors past it are nearly always consequences of earlier ones.
const maxListed = 50

// Errorf adds an error. The hint says how to mend it.
func (l *List) Errorf(at Pos, hint, format string, args ...any) {
	*l = append(*l, Diagnostic{File: at.File, Line: at.Line, Column: at.Column, Message: fmt.Sprintf(format, args...), Hint: hint})
}

// Warnf adds a warning.
func (l *List) Warnf(at Pos, hint, format string, args ...any) {
	l.Errorf(at, hint, format, args...)
	(*l)[len(*l)-1].Warning = true
}

// HasErrors reports whether the list holds more than warnings.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return !d.Warning })
}

// Finish returns the list sorted, capped and without repeats, with excerpts
// taken from sources, which maps a file's name to its text.
func (l List) Finish(sources map[string]string) List {
	l = slices.Clone(l)
	slices.SortStableFunc(l, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	lines := map[string][]string{}
	seen := map[Diagnostic]bool{}
	listed := map[bool]int{} // by Warning, so that warnings never crowd out an error
	var out List
	for _, d := range l {
		if seen[d] || listed[d.Warning] == maxListed {
			continue
		}
		seen[d] = true
		listed[d.Warning]++
		if lines[d.File] == nil {
			lines[d.File] = strings.Split(sources[d.File], "\n")
		}
		if d.Excerpt == "" && d.Line >= 1 && d.Line <= len(lines[d.File]) {
			d.Excerpt = strings.TrimRight(lines[d.File][d.Line-1], "\r")
		}
		out = append(out, d)
	}
	return out
}

func (l List) Error() string {
	parts := make([]string, len(l))
	for i, d := range l {
		parts[i] = d.String()
	}
	return strings.Join(parts, "\n")
}
