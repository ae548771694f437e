package mutate

import "github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"

// A Summary is a result as it is shown. Its JSON keys are fixed.
type Summary struct {
	Program string `json:"program"`
	Source  string `json:"-"`
	Tests   int    `json:"tests"`
	Tally
	Unbuilt   int        `json:"unbuilt"`
	Operators []Tally    `json:"operators"`
	Survivors []Survivor `json:"survivors"`
	Coverage  *Coverage  `json:"coverage,omitempty"`
}

// A Survivor is a mutant that passes every test.
type Survivor struct {
	ID       int             `json:"id"`
	Operator mutant.Operator `json:"operator"`
	Line     int             `json:"line"`
	Column   int             `json:"column"`
	Function string          `json:"function,omitempty"`
	Before   string          `json:"before"`
	After    string          `json:"after"`

	Change     mutant.Change `json:"-"`
	Start, End int           `json:"-"`
}

// Summarize describes a result. The coverage may be nil.
func (s *Subject) Summarize(r *Result, coverage *Coverage) *Summary {
	summary := &Summary{
		Program: s.Path, Source: s.Text, Tests: len(r.Tests), Tally: r.Total(), Unbuilt: len(r.Unbuilt),
		Operators: r.ByOperator(), Survivors: []Survivor{}, Coverage: coverage,
	}
	for _, m := range r.Survivors {
		c := s.Change(m)
		summary.Survivors = append(summary.Survivors,
			Survivor{m.ID, m.Operator, m.Line, m.Column, m.Function, c.Before(), c.After(), c, m.Start, m.End})
	}
	return summary
}
