package report

import (
	"io"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate"
)

type mutationPage struct {
	*mutate.Summary
	Lines []sourceLine
}

type sourceLine struct {
	Number    int
	Pieces    []piece
	Missed    bool // by every test
	Survivors []mutate.Survivor
}

// A piece of a line is marked if a survivor changes it.
type piece struct {
	Text   string
	Marked bool
}

// WriteMutation writes the page that shows a program with its survivors marked.
func WriteMutation(w io.Writer, s *mutate.Summary) error {
	marked := make([]bool, len(s.Source))
	byLine := map[int][]mutate.Survivor{}
	for _, m := range s.Survivors {
		m.Change = m.Change.Shortened()
		byLine[m.Line] = append(byLine[m.Line], m)
		for i := m.Start; i < m.End; i++ {
			marked[i] = true
		}
	}
	page := mutationPage{Summary: s}
	start := 0
	for text := range strings.Lines(s.Source) {
		number := len(page.Lines) + 1
		line := sourceLine{Number: number, Survivors: byLine[number], Missed: s.Coverage != nil && slices.Contains(s.Coverage.Missed, number)}
		end := start + len(strings.TrimSuffix(text, "\n"))
		for from, to := start, start; from < end; from = to {
			for to < end && marked[to] == marked[from] {
				to++
			}
			line.Pieces = append(line.Pieces, piece{s.Source[from:to], marked[from]})
		}
		page.Lines = append(page.Lines, line)
		start += len(text)
	}
	return write(w, "mutation.html", page)
}
