package repair

import (
	"cmp"
	"slices"
)

// To bring a long list into an order would take quadratically many local moves, so sorting is a move of its own.

// A list is the cells of a loop whose passes have the same width, as a part of sheet.numbers.
type list struct{ first, end, width int }

const (
	widestList = 4
	// manyBroken is the fewest broken demands that a sort is tried for.
	manyBroken = 8
	// trialRows are enough to tell whether a sort helps.
	trialRows = 64
)

// A sorting is an order of rows: by one column, and then by all. It may move that column alone.
type sorting struct {
	column, sign int
	alone        bool
}

func (s *search) sortLists() {
	for _, lists := range s.lists {
		for k := 0; k < 4*widestList && len(s.broken) >= manyBroken && s.ctx.Err() == nil; k++ {
			how := sorting{column: k / 2 % widestList, sign: 1 - k%2*2, alone: k >= 2*widestList}
			var cells []*cell
			var values []int64
			for _, l := range lists {
				if how.column < l.width && (!how.alone || l.width > 1) {
					cells, values = append(cells, s.numbers[l.first:l.end]...), append(values, s.sorted(l, how)...)
				}
			}
			middle, reach := len(cells)/2, trialRows*widestList/2
			from, to := max(middle-reach, 0), min(middle+reach, len(cells))
			before := s.total
			if s.setAll(cells[from:to], values[from:to]); s.total < before {
				s.setAll(cells, values)
			}
			if s.total > before/2 {
				s.undo()
			}
			s.trail, s.worsened = s.trail[:0], s.worsened[:0]
		}
	}
}

func (s *search) setAll(cells []*cell, values []int64) {
	for k := 0; k < len(cells) && s.work < s.budget; k++ {
		s.set(cells[k], values[k])
	}
}

// sorted returns the values that the cells of l would have.
func (s *sheet) sorted(l list, how sorting) []int64 {
	values := make([]int64, l.end-l.first)
	for k, c := range s.numbers[l.first:l.end] {
		values[k] = c.at
	}
	rows := slices.Collect(slices.Chunk(slices.Clone(values), l.width))
	slices.SortFunc(rows, func(a, b []int64) int {
		return how.sign * cmp.Or(cmp.Compare(a[how.column], b[how.column]), slices.Compare(a, b))
	})
	s.work += int64(len(values))
	if !how.alone {
		return slices.Concat(rows...)
	}
	for k, row := range rows {
		values[k*l.width+how.column] = row[how.column]
	}
	return values
}
