package report

import (
	"strings"
	"testing"
)

func exampleBuild() *Build {
	const markup = "<img src=x>"
	return &Build{
		Title: markup, Tests: "3 tests in build/tests: 3 planned", TimeLimit: "The time limit is 1s.",
		Columns: []string{"solution", "expected", "verdict", "small", "medium", "full", "points", "time"},
		Rows: []BuildRow{
			{Cells: []string{"submissions/accepted/right.cpp", "accepted", "accepted", ".", ".", ".", "100", "0.01 s"}},
			{Cells: []string{markup, "30", "crash", "RE", "RE", "RE", "0", "0.01 s"}, Surprise: markup},
			{Cells: []string{"slow.py", "30", "time limit", ".", "TLE", "TLE", "30", ">3.00 s"}, Failure: markup},
		},
		Problems: []string{markup}, Warnings: []string{markup},
	}
}

func TestTheBuildsPageKeepsTextAsText(t *testing.T) {
	var page strings.Builder
	if err := WriteBuild(&page, exampleBuild()); err != nil {
		t.Fatal(err)
	}
	if text := page.String(); strings.Contains(text, "<img") || !strings.Contains(text, BuildMark) ||
		!strings.Contains(text, `<tr class="bad"><td>&lt;img`) {
		t.Error(text)
	}
}
