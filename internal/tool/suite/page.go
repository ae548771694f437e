package suite

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/tool/report"
)

// Page gathers what the HTML page of a suite shows, a test at a time.
type Page struct {
	report.Suite

	suite   *Suite
	spreads map[string]*report.Spread // by the name of a range
	bounds  map[*Folder]int           // where its targets start in Bounds
}

// NewPage returns a page with no tests yet.
func NewPage(s *Suite, title string) *Page {
	p := &Page{Suite: report.Suite{Title: title}, suite: s, spreads: map[string]*report.Spread{}, bounds: map[*Folder]int{}}
	for _, r := range bounds.Ranges(s.Folders[0].Grammar.Program()) {
		if p.spreads[r.Name()] != nil {
			continue
		}
		spread := report.NewSpread(r.Name(), float(r.Lo), float(r.Hi))
		if p.spreads[r.Name()] = spread; r.Site.IsSize {
			p.Sizes = append(p.Sizes, spread)
		} else {
			p.Values = append(p.Values, spread)
		}
	}
	for _, f := range s.Folders {
		p.bounds[f] = len(p.Bounds)
		for i := range f.Targets.Targets {
			p.Bounds = append(p.Bounds, report.Bound{Text: f.Describe(i), Unreachable: f.Statuses[i] == Unreachable})
		}
	}
	return p
}

// Describe names one of the folder's targets among those of the whole suite.
func (f *Folder) Describe(target int) string {
	if f.Subtask == "" {
		return f.Targets.Targets[target].Text
	}
	return f.Subtask + ": " + f.Targets.Targets[target].Text
}

func float(x num.Num) float64 {
	if v, ok := x.Int64(); ok {
		return float64(v)
	}
	if x.IsInf() {
		return math.Inf(x.Sign())
	}
	v, _ := x.Rat().Float64()
	return v
}

// drawnBytes is the largest input that may hold a picture small enough to read.
const drawnBytes = 16 << 10

// Add reads one test of the suite.
func (p *Page) Add(ctx context.Context, t Test, input, answer []byte) error {
	f := p.suite.Folders[slices.IndexFunc(p.suite.Folders, func(f *Folder) bool { return f.Subtask == t.Subtask })]
	code := f.Grammar.Program()
	excerpt := func(data []byte) string { return string(data[:min(len(data), report.ExcerptBytes+1)]) }
	shown := report.Test{Name: t.Name, Plan: t.plan(), Bytes: t.Bytes, Input: excerpt(input), Answer: excerpt(answer)}
	ranges := bounds.Ranges(code)
	spreads, largest := make([]*report.Spread, len(code.Vars)), make([]num.Num, len(code.Vars))
	for _, r := range ranges {
		spreads[r.Site.Var.ID], largest[r.Site.Var.ID] = p.spreads[r.Name()], num.NegInf
	}
	var summary reach.Summary
	art := newPictures(code, &shown)
	err := match.Run(ctx, code, bytes.NewReader(input), match.Options{Reach: &summary, Observe: func(e *match.Event) {
		if len(input) <= drawnBytes {
			art.observe(e)
		}
		if read, ok := e.Node.(*program.Read); ok && spreads[read.Var.ID] != nil {
			spreads[read.Var.ID].Add(len(p.Tests), float(e.Num))
			largest[read.Var.ID] = num.Max(largest[read.Var.ID], e.Num)
		}
	}})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil { // else the validator is undecided, and the test is shown bare
		art.finish(code.Scopes[0])
	}
	var sizes []string
	for _, r := range ranges {
		if v := r.Site.Var; r.Site.IsSize && !largest[v.ID].IsInf() {
			relation := "up to"
			if v.Dims == 0 && v.Scope.Parent == nil {
				relation = "="
			}
			sizes = append(sizes, fmt.Sprint(r.Name(), " ", relation, " ", largest[v.ID]))
		}
	}
	shown.Sizes = strings.Join(sizes, ", ")
	for i, hit := range f.Targets.Hits(&summary) {
		if b := &p.Bounds[p.bounds[f]+i]; hit && err == nil {
			b.HitBy, b.Unreachable = append(b.HitBy, t.Name), false
		}
	}
	p.Tests = append(p.Tests, shown)
	return nil
}

func (p *Page) setAnswers(kinds map[string]int) {
	for _, tally := range Tallies(kinds) {
		p.Answers = append(p.Answers, report.Answers(tally))
	}
}
