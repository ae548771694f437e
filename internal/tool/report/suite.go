package report

import (
	"io"
	"slices"
	"strings"
)

// A Suite is a set of tests to show.
type Suite struct {
	Title   string // the grammar's file
	Command string // that makes the suite again; optional
	Tests   []Test
	Bounds  []Bound
	Answers []Answers
	Sizes   []*Spread // of counters and lengths
	Values  []*Spread // of the other variables
}

// A Test is one input of a suite.
type Test struct {
	Name   string
	Plan   string // how it was drawn, such as "size max, shape path"
	Sizes  string // such as "n = 5, m = 4"
	Bytes  int64
	Input  string // the page shows only the start, so the first ExcerptBytes are enough
	Answer string // likewise; optional
	// Those that are too large to read are not drawn, nor more than a few.
	Graphs []Graph
	Grids  []Grid
}

// Answers says how many tests have an answer with one kind of line, such as YES or -1.
type Answers struct {
	Kind  string
	Tests int
}

// A Bound is an end of a range, or any other case that some test should hit.
type Bound struct {
	Text        string   // such as "n = 200000"
	HitBy       []string // names of tests
	Unreachable bool     // by any valid input, so that it is not missed
}

// ExcerptBytes is the most that is shown of an input or an answer.
const ExcerptBytes = 600

const (
	excerptLines    = 16
	drawingsPerTest = 3
	testsPerBound   = 3
)

type suitePage struct {
	*Suite
	Bytes, Largest int64
	Hit, Missed    int
	Bounds         []boundRow
	Tests          []testRow
	Figures        []figure
}

type boundRow struct {
	Bound
	First []testRow
	More  int
}

type testRow struct {
	Test
	Number int
}

type figure struct {
	Test  testRow
	Name  string
	Graph *graphDrawing
	Grid  *gridDrawing
}

// WriteSuite writes the page that shows what a suite covers.
func WriteSuite(w io.Writer, s *Suite) error {
	page := suitePage{Suite: s}
	byName := map[string]testRow{}
	for i, t := range s.Tests {
		t.Input, t.Answer = excerpt(t.Input, t.Bytes), excerpt(t.Answer, 0)
		row := testRow{t, i + 1}
		byName[t.Name] = row
		page.Tests = append(page.Tests, row)
		page.Figures = append(page.Figures, figuresOf(row)...)
		page.Bytes, page.Largest = page.Bytes+t.Bytes, max(page.Largest, t.Bytes)
	}
	for _, b := range s.Bounds {
		row := boundRow{Bound: b, More: max(len(b.HitBy)-testsPerBound, 0)}
		for _, name := range b.HitBy[:len(b.HitBy)-row.More] {
			row.First = append(row.First, testRow{Test{Name: name}, byName[name].Number})
		}
		if len(b.HitBy) > 0 {
			page.Hit++
		} else if !b.Unreachable {
			page.Missed++
		}
		page.Bounds = append(page.Bounds, row)
	}
	slices.SortStableFunc(page.Bounds, func(a, b boundRow) int { return a.rank() - b.rank() })
	return write(w, "suite.html", page)
}

// rank puts the missed bounds first.
func (b boundRow) rank() int {
	switch {
	case len(b.HitBy) > 0:
		return 1
	case b.Unreachable:
		return 2
	}
	return 0
}

// figuresOf draws the largest structures of a test that can be read.
func figuresOf(t testRow) []figure {
	var figures []figure
	for _, g := range slices.SortedStableFunc(slices.Values(t.Graphs), func(a, b Graph) int { return len(b.Edges) - len(a.Edges) }) {
		if len(figures) < drawingsPerTest && g.isReadable() {
			figures = append(figures, figure{Test: t, Name: g.Name, Graph: g.draw()})
		}
	}
	for _, g := range slices.SortedStableFunc(slices.Values(t.Grids), func(a, b Grid) int { return len(b.Rows) - len(a.Rows) }) {
		if len(figures) < drawingsPerTest && g.isReadable() {
			figures = append(figures, figure{Test: t, Name: g.Name, Grid: g.draw()})
		}
	}
	return figures
}

// excerpt returns the start of a text, with a mark if the whole is longer.
func excerpt(text string, size int64) string {
	lines := strings.SplitAfterN(text[:min(len(text), ExcerptBytes)], "\n", excerptLines+1)
	start := strings.Join(lines[:min(len(lines), excerptLines)], "")
	if int64(len(start)) < max(size, int64(len(text))) {
		return start + "…"
	}
	return start
}
