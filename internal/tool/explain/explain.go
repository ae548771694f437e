// Package explain says how a grammar was understood, and what follows from it.
package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Diagnose returns the warnings of g, a warning for each variable that cannot be
// sampled, and an error if no input is valid. Unless g has chosen a subtask, a
// subtask with no valid input is an error too.
func Diagnose(g *core.Grammar) diag.List {
	list := slices.Concat(g.Warnings(), slips(g.Program()))
	for _, problem := range draw.Problems(g.Program()) {
		if errors.Is(problem, draw.ErrUnsatisfiable) {
			list.Errorf(where(g, problem), problem.Hint, "%s", problem.Message)
		} else {
			list.Warnf(where(g, problem), problem.Hint, "%s", problem.Message)
		}
	}
	if !list.HasErrors() {
		list = append(list, diagnoseAims(g)...)
	}
	if options := g.Options(); list.HasErrors() || options.Subtask != "" || options.Where != nil {
		return g.Finish(list)
	}
	for _, name := range g.Subtasks() {
		subtask, err := g.Subtask(name)
		if more, ok := errors.AsType[diag.List](err); ok {
			list = append(list, more...)
			continue
		}
		for _, problem := range draw.Problems(subtask.Program()) {
			if errors.Is(problem, draw.ErrUnsatisfiable) {
				list.Errorf(where(g, problem), problem.Hint, "in subtask %s, %s", name, problem.Message)
			}
		}
	}
	return g.Finish(list)
}

func where(g *core.Grammar, problem *draw.Error) diag.Pos {
	if problem.Pos.Line == 0 {
		return g.Syntax().Position()
	}
	return problem.Pos
}

// Explanation is a program in words.
type Explanation struct {
	Variables   []Entry  `json:"variables"`
	Constraints []Entry  `json:"constraints"`
	Ranges      []string `json:"ranges"`
	// Fallbacks are the lines that an engine takes some ten times as long over. Text says which engine, and Meaning why.
	Fallbacks []Entry `json:"fallbacks"`
	Aims      []Aim   `json:"aims,omitempty"`
}

// Entry is a variable and its type, or a single constraint and where it holds.
type Entry struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
	Meaning string `json:"meaning"`
}

// Of explains g.
func Of(g *core.Grammar) *Explanation {
	e := ofProgram(g.Program())
	for _, name := range g.Aims() {
		if under, err := g.ForSampler(name); err == nil {
			e.Aims = append(e.Aims, e.ofAim(name, under.Program()))
		}
	}
	return e
}

func ofProgram(p *program.Program) *Explanation {
	e := &Explanation{Variables: []Entry{}, Constraints: []Entry{}, Ranges: []string{}, Fallbacks: []Entry{}}
	add := func(list *[]Entry, pos diag.Pos, text string, meaning ...string) {
		meaning = slices.DeleteFunc(meaning, func(part string) bool { return part == "" })
		if entry := (Entry{pos.File, pos.Line, text, strings.Join(meaning, ", ")}); !slices.Contains(*list, entry) {
			*list = append(*list, entry)
		}
	}
	for _, v := range p.Vars {
		if v.Name != "" {
			add(&e.Variables, v.Pos, v.Element(), typeOf(v), scopeOf(v.Scope, "one"))
		}
	}
	indices := indicesOf(p)
	for _, a := range p.Atoms {
		add(&e.Constraints, a.Pos, a.Text, forAll(indices[bounds.Source{Pos: a.Pos, Text: a.Text}]), scopeOf(a.Scope, "checked"))
	}
	for _, r := range bounds.Ranges(p) {
		text := r.String()
		if v := r.Site.Var; slices.ContainsFunc(p.Vars, func(other *program.Var) bool { return other != v && other.Name == v.Name }) {
			text += fmt.Sprintf(" (line %d)", v.Pos.Line)
		}
		e.Ranges = append(e.Ranges, text)
	}
	reading, drawing := match.Obstacles(p), draw.Obstacles(p)
	for _, o := range slices.Concat(reading, drawing) {
		engines := "gen and validate"
		if !slices.Contains(drawing, o) {
			engines = "validate"
		} else if !slices.Contains(reading, o) {
			engines = "gen"
		}
		add(&e.Fallbacks, o.Pos, engines, o.Reason)
	}
	return e
}

func typeOf(v *program.Var) string {
	switch {
	case v.IsSet():
		return "a set, updated in place"
	case v.State != nil:
		return "an array, updated in place"
	case v.Let != nil:
		return "computed"
	case v.Type == program.Decimal && v.MinPlaces == v.MaxPlaces:
		return fmt.Sprintf("a decimal with %d after the point", v.MaxPlaces)
	case v.Type == program.Decimal:
		return fmt.Sprintf("a decimal with %d to %d after the point", v.MinPlaces, v.MaxPlaces)
	case v.Type == program.Integer && v.Width > 0:
		return fmt.Sprintf("an integer of width %d", v.Width)
	case v.Type == program.Integer:
		return "an integer"
	case v.Pattern != nil:
		return "a string in " + v.Pattern.Text
	case v.Words != nil:
		words := make([]string, len(v.Words))
		for k, word := range v.Words {
			words[k] = fmt.Sprintf("%q", word)
		}
		return "a string in {" + strings.Join(words, ", ") + "}"
	}
	return "a fixed string"
}

func scopeOf(s *program.Scope, what string) string {
	switch {
	case s.Loop != nil:
		return fmt.Sprintf("%s in each pass of the loop on line %d", what, s.Loop.Pos.Line)
	case s.Rule != nil:
		return fmt.Sprintf("%s in each call of <%s>", what, s.Rule.Name)
	}
	return ""
}

// indicesOf names the free indices of each constraint. One on a changing array is several atoms, each with some of them.
func indicesOf(p *program.Program) map[bounds.Source][]string {
	names := map[bounds.Source][]string{}
	for _, a := range slices.Backward(p.Atoms) {
		for _, i := range a.Free {
			if source := (bounds.Source{Pos: a.Pos, Text: a.Text}); !slices.Contains(names[source], i.Name) {
				names[source] = append(names[source], i.Name)
			}
		}
	}
	return names
}

func forAll(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "for all " + strings.ReplaceAll(strings.Join(names, " and "), program.VertexIndex, "vertices")
}

func (e *Explanation) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	section := func(title string, entries []Entry) {
		if len(entries) > 0 {
			fmt.Fprintf(w, "\n%s:\n", title)
		}
		for _, entry := range entries {
			place := fmt.Sprintf("line %d", entry.Line)
			if strings.HasPrefix(entry.File, "--where") {
				place = entry.File
			}
			fmt.Fprintf(w, "  %s\t%s\t%s\n", place, entry.Text, entry.Meaning)
		}
	}
	section("Variables", e.Variables)
	section("Constraints", e.Constraints)
	for _, aim := range e.Aims {
		section(fmt.Sprintf("Aim %s, of weight %d", aim.Name, aim.Weight), aim.Lines)
	}
	section("Lines that fall back on the slower, general engine", e.Fallbacks)
	_ = w.Flush() // a strings.Builder does not fail
	var out strings.Builder
	for line := range strings.Lines(b.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	if len(e.Ranges) > 0 {
		out.WriteString("\nRanges, outside which no input is valid:\n  " + strings.Join(e.Ranges, "\n  ") + "\n")
	}
	return out.String()
}
