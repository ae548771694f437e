package draw

import (
	"encoding/binary"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/lower"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// To plan a short inner loop costs more than to draw it, and among many small
// test cases the same sizes come up again and again. So the writer keeps the
// tables of each plan, by all that the plan was told, and draws them anew in place.

// memo is a plan that needs nothing more of the box.
type memo struct {
	columns []*column
	sources []memoSource
	budgets []register.Budget // by Plan.Budgets
	// letters, if set, are a whole string once the columns are drawn. The budgets are then as after it.
	letters []byte
}

type memoSource struct {
	draw int
	register.Source
}

// These bound the memory of a writer's memos.
const (
	mostMemos       = 1 << 12
	mostMemoRows    = 128
	mostMemoLetters = 1 << 12
)

// keyOf returns what tells one plan from another. It is valid until the next call.
func (w *writer) keyOf(id int) []byte {
	w.key = binary.AppendVarint(w.key[:0], int64(id))
	for _, r := range w.Plans[id].Key {
		w.key = binary.AppendVarint(w.key, w.machine.Registers[r])
	}
	return w.key
}

// canRecall reports whether the latest plan is small, and chance had no part in it beyond filling these columns.
func (w *writer) canRecall(plan *lower.Plan, columns []*column) bool {
	p := &w.inner
	drawn := func(b budget) bool { return b.aim != noAim }
	if p.Text != nil {
		drawn = func(b budget) bool { return !b.tabled || !b.whole.IsPoint() }
	}
	switch {
	case w.Source != nil, len(plan.Results) > 0, p.pinned != nil, slices.ContainsFunc(p.budgets, drawn):
		return false
	case slices.ContainsFunc(p.structures, func(t *bounds.Tally) bool { return t.Direction != 0 }):
		return false
	case p.Text != nil:
		return len(columns) == 1 && columns[0].letters != nil && p.count <= mostMemoLetters
	}
	unfit := func(c *column) bool { return c.redraw == nil || c.Rows > 4*mostMemoRows }
	return p.count <= mostMemoRows && !slices.ContainsFunc(columns, unfit)
}

// remember keeps the plan that was just made, under the latest key. A string's must have been spelled by now.
func (w *writer) remember(id int, columns []*column) {
	plan := &w.Plans[id]
	if len(w.memos) >= mostMemos || !w.canRecall(plan, columns) {
		return
	}
	m := &memo{columns: slices.Clone(columns)}
	if w.inner.Text != nil {
		m.letters = columns[0].letters
	}
	for k, d := range w.Draws {
		if serves(columns, d.Site) {
			m.sources = append(m.sources, memoSource{k, w.machine.Sources[k]})
		}
	}
	for _, budget := range plan.Budgets {
		m.budgets = append(m.budgets, w.machine.Budgets[budget])
	}
	w.memos[string(w.key)] = m
}

// recall draws the tables of m again, and reports whether that worked.
func (w *writer) recall(id int, m *memo) bool {
	for _, c := range m.columns {
		if c.Next, c.places = 0, nil; !c.redraw() {
			return false
		}
	}
	w.columns, w.recalled = append(w.columns, m.columns...), m.letters
	for _, s := range m.sources {
		w.machine.Sources[s.draw] = s.Source
	}
	for k, budget := range w.Plans[id].Budgets {
		w.machine.Budgets[budget] = m.budgets[k]
	}
	return true
}
