// Package mutant finds small faults to put into a program.
//
// It works from tokens, because a C++ file cannot be parsed without its
// headers. Passes over the tokens match brackets, tell templates from
// comparisons, split statements and list declarations; the operators then ask
// what they found. Each pass is a heuristic, and a wrong guess costs a mutant
// that is missed or does not build, never a wrong verdict.
package mutant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

// An Operator is a kind of fault.
type Operator string

// The operators.
const (
	Boundary   Operator = "boundary"
	Negation   Operator = "negation"
	Arithmetic Operator = "arithmetic"
	Logical    Operator = "logical"
	Constant   Operator = "constant"
	Deletion   Operator = "deletion"
	Narrowing  Operator = "narrowing"
	Modulus    Operator = "modulus"
	ArrayBound Operator = "array-bound"
	MinMax     Operator = "min-max"
	Infinity   Operator = "infinity"
	Reset      Operator = "reset"
)

// Operators lists the operators, the classic ones first.
func Operators() []Operator {
	return []Operator{
		Boundary, Negation, Arithmetic, Logical, Constant, Deletion,
		Narrowing, Modulus, ArrayBound, MinMax, Infinity, Reset,
	}
}

// UnmarshalText reads an operator's name.
func (o *Operator) UnmarshalText(text []byte) error {
	if *o = Operator(text); !slices.Contains(Operators(), *o) {
		return fmt.Errorf("%q is not one of the operators %v", text, Operators())
	}
	return nil
}

// A Mutant is a program with the bytes from Start to End replaced.
type Mutant struct {
	ID           int // from 1, in the order of the source
	Operator     Operator
	Start, End   int
	Replacement  string
	Line, Column int    // from 1; the column counts characters
	Function     string // empty outside functions

	region region
}

// A Program is a source text and its mutants.
type Program struct {
	Language lexer.Language
	Text     string
	Mutants  []Mutant

	source *source
}

// Find returns the mutants of text, which need not be a valid program.
func Find(language lexer.Language, text string) *Program {
	s := newSource(language, text)
	s.freezeUnused()
	return s.program()
}

// FindInLibrary is Find for a file whose functions others call.
func FindInLibrary(language lexer.Language, text string) *Program {
	return newSource(language, text).program()
}

func (s *source) program() *Program {
	// Where two operators make the same edit, the more specific one names it.
	s.resets()
	s.moduli()
	s.narrowings()
	s.constants()
	s.minMaxes()
	s.conditions()
	s.symbols()
	s.deletions()

	slices.SortStableFunc(s.mutants, func(a, b Mutant) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End, strings.Compare(a.Replacement, b.Replacement))
	})
	mutants := slices.CompactFunc(s.mutants, func(a, b Mutant) bool {
		return a.Start == b.Start && a.End == b.End && a.Replacement == b.Replacement
	})
	text, line, lineStart, counted := s.text, 1, 0, 0
	for i := range mutants {
		m := &mutants[i]
		passed := text[counted:m.Start]
		if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
			line, lineStart = line+strings.Count(passed, "\n"), counted+last+1
		}
		counted = m.Start
		m.ID, m.Line, m.Column = i+1, line, utf8.RuneCountInString(text[lineStart:m.Start])+1
	}
	keepNested(mutants)
	return &Program{Language: s.language, Text: text, Mutants: mutants, source: s}
}

// Spread returns at most n evenly spaced mutants, or all if n is 0.
func Spread(all []Mutant, n int) []Mutant {
	if n == 0 || len(all) <= n {
		return all
	}
	spread := make([]Mutant, n)
	for i := range spread {
		spread[i] = all[i*len(all)/n]
	}
	return spread
}

// Apply returns the whole text of a mutant.
func (p *Program) Apply(m Mutant) string { return p.excerpt(m, 0, len(p.Text)) }

func (p *Program) excerpt(m Mutant, start, end int) string {
	return p.Text[start:m.Start] + m.Replacement + p.Text[m.End:end]
}

// A Change is a mutant on one line: Prefix+Old+Suffix became Prefix+New+Suffix.
type Change struct{ Prefix, Old, New, Suffix string }

// Before returns the line as it was.
func (c Change) Before() string { return c.Prefix + c.Old + c.Suffix }

// After returns the mutated line.
func (c Change) After() string { return c.Prefix + c.New + c.Suffix }

// Shortened returns the change with only the nearest part of a long line.
func (c Change) Shortened() Change {
	const context = 36 // characters
	if prefix := []rune(c.Prefix); len(prefix) > context {
		c.Prefix = "…" + string(prefix[len(prefix)-context:])
	}
	if suffix := []rune(c.Suffix); len(suffix) > context {
		c.Suffix = string(suffix[:context]) + "…"
	}
	return c
}

// Change describes a mutant, joining its lines if it has several.
func (p *Program) Change(m Mutant) Change {
	prefix := p.Text[strings.LastIndexByte(p.Text[:m.Start], '\n')+1 : m.Start]
	suffix, _, _ := strings.Cut(p.Text[m.End:], "\n")
	return Change{
		Prefix: strings.TrimLeft(prefix, " \t"),
		Old:    oneLine(p.Text[m.Start:m.End]),
		New:    oneLine(m.Replacement),
		Suffix: strings.TrimRight(suffix, " \t\r"),
	}
}

func oneLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// Function returns the text of the function that holds a mutant, or "".
func (p *Program) Function(m Mutant) string {
	for _, f := range p.source.functions {
		if start, end := p.source.bytes(f.span); start <= m.Start && m.End <= end {
			return p.Text[start:end]
		}
	}
	return ""
}

// replace records the mutant that has text in place of some tokens.
func (s *source) replace(operator Operator, at span, text string) {
	start, end := s.bytes(at)
	s.edit(operator, at, start, end, text)
}

// edit is replace for bytes that may take in the spacing beside the tokens.
func (s *source) edit(operator Operator, at span, start, end int, text string) {
	if at.empty() || at.from < 0 || at.to > len(s.tokens) || s.tokens[at.from].frozen || s.tokens[at.to-1].frozen ||
		start >= end || text == s.text[start:end] {
		return
	}
	m := Mutant{Operator: operator, Start: start, End: end, Replacement: text, region: s.regionOf(at)}
	if f := s.tokens[at.from].function; f != nil {
		m.Function = f.name
	}
	s.mutants = append(s.mutants, m)
}
