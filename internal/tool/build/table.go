package build

import (
	"fmt"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/problem"
	"github.com/ccfg-lang/ccfg-go/internal/tool/report"
)

// Verdict is in the words of the problem file.
func (s *Solution) Verdict() string {
	switch {
	case !s.IsJudged:
		return "not run"
	case s.Failure == nil:
		return problem.VerdictName(runner.OK)
	}
	return problem.VerdictName(s.Failure.Verdict)
}

// Summary puts the result in words, for the terminal and for a page.
func (r *Result) Summary(title string) *report.Build {
	page := &report.Build{Title: title, OK: r.OK(), Tests: r.testsLine(), Warnings: r.Warnings}
	for _, p := range r.Problems {
		page.Problems = append(page.Problems, p.Message)
	}
	if r.TimeLimit != nil {
		page.TimeLimit = r.TimeLimit.String()
	}
	if r.Problems != nil {
		return page
	}
	hasPoints, hasGroups := !r.Withheld && r.Solutions[0].Points != nil, !r.Withheld && len(r.Groups) > 1
	page.Columns = []string{"solution", "expected", "verdict"}
	if hasGroups {
		page.Columns = append(page.Columns, r.Groups...)
	}
	if hasPoints {
		page.Columns = append(page.Columns, "points")
	}
	page.Columns = append(page.Columns, "time")
	for _, s := range r.Solutions {
		row := report.BuildRow{Cells: []string{s.File, s.Expected.String(), s.Verdict()}, Surprise: r.surprise(s)}
		for i := 0; hasGroups && i < len(r.Groups); i++ {
			verdict := runner.OK
			if s.Groups[i] != nil {
				verdict = s.Groups[i].Verdict
			}
			row.Cells = append(row.Cells, verdict.Mark())
		}
		if hasPoints {
			row.Cells = append(row.Cells, fmt.Sprint(*s.Points))
		}
		if row.Cells = append(row.Cells, s.timeCell()); s.Failure != nil {
			row.Failure = s.Failure.String()
		}
		page.Rows = append(page.Rows, row)
	}
	return page
}

func (f *Failure) String() string { return "on " + f.Input + ": " + f.Report }

func (s *Solution) timeCell() string {
	switch {
	case !s.IsJudged:
		return "-"
	case s.IsCut:
		return fmt.Sprintf(">%.2f s", s.Time.Seconds())
	}
	return fmt.Sprintf("%.2f s", s.Time.Seconds())
}

func (r *Result) testsLine() string {
	if r.Withheld && r.Problems != nil {
		return r.Dir + " is left as it was, since the tests have " + plural.Of(len(r.Problems), "fault")
	} else if r.Withheld {
		return r.Dir + " is left as it was, since a test has no answer"
	}
	var counts [Planned + 1]int
	for _, t := range r.Tests {
		counts[t.Kind]++
	}
	var parts []string
	for kind, count := range counts {
		if Kind(kind) == Sample && count > 0 {
			parts = append(parts, plural.Of(count, "sample"))
		} else if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", Kind(kind)))
		}
	}
	return fmt.Sprintf("%s in %s: %s", plural.Of(len(r.Tests), "test"), r.Dir, strings.Join(parts, ", "))
}

// surprise says how a solution differs from what is expected, or "".
func (r *Result) surprise(s *Solution) string {
	const advice = "the search found no test for it, so add one by hand"
	switch e := s.Expected; {
	case !s.IsJudged || s.AsExpected:
		return ""
	case e.IsAccepted():
		return fmt.Sprintf("%s should be accepted, but fails %v", s.File, s.Failure)
	case e.Points == nil && s.Failure == nil:
		return fmt.Sprintf("%s should fail, but passes every test; %s", s.File, advice)
	case e.Points == nil:
		return fmt.Sprintf("%s should get the verdict %v, but fails %v", s.File, e, s.Failure)
	}
	text := fmt.Sprintf("%s should get %s, but gets %d", s.File, plural.Of(*s.Expected.Points, "point"), *s.Points)
	if *s.Points > *s.Expected.Points {
		return text + "; " + advice
	}
	for i, failure := range s.Groups {
		if failure != nil {
			text += fmt.Sprintf("\nit fails %s %v", r.Groups[i], failure)
		}
	}
	return text
}
