package rules

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// A format block draws the input, as AtCoder's statements do:
//
//	N M
//	A_1 B_1
//	:
//	A_M B_M
//
// Reading one is folding each ellipsis with the like cells around it, first
// along each line and then down the block.

// A cell is a name or a literal, or a run that a line's ellipsis was folded into.
type cell struct {
	token
	last []string // the subscripts at the end of a run
	run  bool
	word bool // the run has no gaps
	flat bool // it had a subscript more
}

type row []cell

func (r row) isEllipsis() bool {
	return !slices.ContainsFunc(r, func(c cell) bool { return c.kind != dotsToken && !c.is(":") && !c.is(".") && !c.is("*") })
}

// same reports whether two rows have the same names.
func (r row) same(other row) bool {
	return slices.EqualFunc(r, other, func(a, b cell) bool { return a.text == b.text && len(a.subs) == len(b.subs) })
}

// like reports whether two rows have the same names, and subscripts to tell them apart.
func (r row) like(other row) bool {
	return r.same(other) && slices.ContainsFunc(r, func(c cell) bool { return c.subs != nil })
}

var isPlaceholder = wordSet(`case test testcase query dataset operation op event`)

// readBlock adds the lines of a format block to into.
func (d *draft) readBlock(rows []row, c *clause, into *loop) bool {
	for len(rows) > 0 {
		dots := slices.IndexFunc(rows, row.isEllipsis)
		if dots < 0 {
			dots = len(rows)
		}
		start, period, end := fold(rows, dots, row.like)
		if period == 0 && dots > 0 && dots+1 < len(rows) && rows[dots-1].same(rows[dots+1]) {
			start, period, end = fold(rows, dots, row.same)
		}
		for _, r := range rows[:start] {
			d.addRow(r, c.sentence, into, false)
		}
		if dots == len(rows) {
			break
		}
		if period == 0 {
			return false
		}
		first, last := rows[start], rows[end-period]
		over := d.extentOfRows(first, last, c.sentence)
		if over == nil {
			return false
		}
		if len(first) == 1 && period == 1 && len(first[0].subs) == 1 && d.either(3) { // drawn down, printed across
			run := cell{token: first[0].token, run: true, last: last[0].subs}
			d.addRow(row{run}, c.sentence, into, false)
			d.note("the samples have on one line what the statement draws as a column")
			rows = rows[end:]
			continue
		}
		l := into.addLoop(over, c.index)
		name := strings.ToLower(first[0].text)
		if len(first) == 1 && len(name) > 1 && isPlaceholder(name) != d.either(1) {
			l.noun = name
			d.vacate(c, l, true)
		} else {
			l.cases = !first.like(last)
			for k, r := range rows[start : start+period] {
				d.addRow(anyRow(r, rows[end-period+k]), c.sentence, l, !l.cases)
			}
		}
		rows = rows[end:]
	}
	return true
}

// extentOfRows reads the subscripts of the first and last of some rows. If they have none, the count is a guess.
func (d *draft) extentOfRows(first, last row, s *sentence) *extent {
	for k, c := range first {
		if c.subs != nil && c.subs[0] != last[k].subs[0] {
			return extentOf(c.subs[0], last[k].subs[0], s.index)
		}
	}
	if len(d.scalars()) == 0 {
		return nil
	}
	return upTo(d.guessCount(s, "lines"), s.index)
}

// fold finds the repeated units around the ellipsis at dots: they fill
// units[start:end], period at a time. If there are none, period is 0 and start is dots.
func fold[T any](units []T, dots int, like func(a, b T) bool) (start, period, end int) {
	same := func(a, b, n int) bool {
		return min(a, b) >= 0 && max(a, b)+n <= len(units) && slices.EqualFunc(units[a:a+n], units[b:b+n], like)
	}
	for period = 1; period <= dots; period++ {
		if !same(dots-period, dots+1, period) {
			continue
		}
		start, end = dots-period, dots+1+period
		for same(start-period, start, period) {
			start -= period
		}
		for same(end-period, end, period) {
			end += period
		}
		return start, period, end
	}
	return dots, 0, dots
}

func extentOf(from, to string, at int) *extent {
	first, last := parseExpr(from), parseExpr(to)
	if first == nil || last == nil {
		return nil
	}
	if last.isConstant() && !first.isConstant() { // a_n ... a_0 is as many values
		first, last = last, first
	}
	return &extent{bound{first, at}, bound{last, at}}
}

func blockRows(tokens []token) []row {
	// S_{11} starts a matrix whose subscripts are written without a comma.
	matrices := map[string]bool{}
	for _, t := range tokens {
		if _, seen := matrices[t.text]; !seen && len(t.subs) == 1 {
			matrices[t.text] = t.subs[0] == "11" || t.subs[0] == "00"
		}
	}
	var rows []row
	var r row
	for _, t := range append(slices.Clone(tokens), token{kind: newlineToken}) {
		if len(t.subs) == 1 && len(t.subs[0]) > 1 && matrices[t.text] {
			t.subs = []string{t.subs[0][:1], unbraced(t.subs[0][1:])}
		}
		switch {
		case t.kind != newlineToken:
			r = append(r, cell{token: t})
		default:
			if len(rows) == 0 || !r.isEllipsis() || !rows[len(rows)-1].isEllipsis() {
				rows = append(rows, foldRow(r))
			}
			r = nil
		}
	}
	rows = flattened(rows)
	for i, r := range rows { // in a triangle, the short rows have no ellipsis
		startsRun := func(other row) bool { return len(other) == 1 && other[0].run && other.like(r[:1]) }
		differs := func(c cell) bool { return c.run || !(row{c}).like(r[:1]) || c.subs[0] != r[0].subs[0] }
		if len(r) > 1 && len(r[0].subs) == 2 && !slices.ContainsFunc(r, differs) &&
			slices.ContainsFunc(rows, startsRun) {
			rows[i] = row{{token: r[0].token, run: true, last: r[len(r)-1].subs}}
		}
	}
	return rows
}

// flattened redraws each array of three dimensions as a matrix, whose rows are its lines.
func flattened(rows []row) []row {
	isCube := func(r row, name string) bool {
		return len(r) > 0 && !slices.ContainsFunc(r, func(c cell) bool { return c.text != name || len(c.subs) != 3 })
	}
	for start := 0; start < len(rows); start++ {
		if len(rows[start]) == 0 || !isCube(rows[start], rows[start][0].text) {
			continue
		}
		first, end := rows[start][0], start
		for k := start; k < len(rows) && (rows[k].isEllipsis() || isCube(rows[k], first.text)); k++ {
			if !rows[k].isEllipsis() {
				end = k
			}
		}
		lastOf := func(r row) []string {
			if c := r[len(r)-1]; c.run {
				return c.last
			}
			return r[len(r)-1].subs
		}
		var sizes []string
		for k, last := range lastOf(rows[end]) {
			if first.subs[k] != "1" {
				last = strings.TrimSuffix(strings.ReplaceAll(last, " ", "")+"+1", "-1+1")
			}
			sizes = append(sizes, "("+last+")")
		}
		height, width := sizes[0]+"*"+sizes[1], sizes[2]
		if lastOf(rows[start])[1] != first.subs[1] {
			height, width = sizes[0], sizes[1]+"*"+sizes[2]
		}
		line := func(i string) row {
			c := cell{token: first.token, run: true, word: first.word, last: []string{i, width}, flat: true}
			c.subs = []string{i, "1"}
			return row{c}
		}
		rows = slices.Replace(rows, start, end+1, line("1"), row{{token: token{kind: dotsToken}}}, line(height))
	}
	return rows
}

// unbraced returns the b_1 of {b_1}.
func unbraced(text string) string {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
		return text[1 : len(text)-1]
	}
	return text
}

// foldRow turns each "a_1 ... a_n" of a line into one cell.
func foldRow(r row) row {
	for !r.isEllipsis() {
		dots := slices.IndexFunc(r, func(c cell) bool { return c.kind == dotsToken })
		if dots < 0 {
			break
		}
		start, period, end := fold(r, dots, func(a, b cell) bool { return row{a}.like(row{b}) })
		if period == 0 {
			break
		}
		cells := slices.Clone(r[start : start+period])
		for i := range cells {
			cells[i].run, cells[i].last = true, r[end-period+i].subs
			cells[i].word = period == 1 && (!r[start+1].spaced || !r[dots+1].spaced)
		}
		r = slices.Concat(r[:start], cells, r[end:])
	}
	// Without an ellipsis, c_1c_2c_3 is a word too.
	if n := len(r); n > 1 && !slices.ContainsFunc(r[1:], func(c cell) bool { return c.spaced || !(row{c}).like(r[:1]) }) {
		return row{{token: r[0].token, run: true, word: true, last: r[n-1].subs}}
	}
	return r
}

func (d *draft) addRow(r row, s *sentence, into *loop, repeated bool) {
	into.addLine(d.rowItems(r, s.index, repeated))
	d.last = into
}

func (d *draft) rowItems(r row, at int, repeated bool) []item {
	var items []item
	var shared *extent // of a run such as x_1 y_1 ... x_n y_n
	for i, c := range r {
		if c.kind != wordToken {
			items = append(items, item{literal: c.text, glued: i > 0 && !c.spaced})
			continue
		}
		name := &expr{kind: nameExpr, text: c.text, subs: c.subs}
		if repeated && !c.run && len(c.subs) == 2 && isInteger(c.subs[1]) {
			name.subs = []string{"i", c.subs[1]}
		} else if repeated || c.run && len(c.subs) == 1 {
			name.subs = []string{"i"}
		} else if c.run {
			name.subs = c.subs[:1]
		}
		v := d.declare(name, at)
		if c.flat {
			d.note("read the three dimensions of %s as two: its lines, and the places on each", c.text)
		}
		items = append(items, item{variable: v, glued: i > 0 && !c.spaced && r[i-1].kind != wordToken})
		if !c.run {
			shared = nil
			continue
		}
		over := extentOf(c.subs[len(c.subs)-1], c.last[len(c.last)-1], at)
		switch {
		case over == nil:
		case c.word != d.either(1):
			v.setKind(text)
			v.length = over.size()
		case shared != nil && r[i-1].last[len(r[i-1].last)-1] == c.last[len(c.last)-1] && !d.either(1):
			v.run = shared
		default:
			v.run, shared = over, over
		}
	}
	return items
}

var firstRowIndex = lazy.Regexp(`([A-Za-z])_?\{?[01]\}?$`)

// anyRow returns the i-th row, given the first and the last: the ends of its
// runs may depend on i.
func anyRow(first, last row) row {
	r := slices.Clone(first)
	for k, c := range r {
		switch end := last[k]; {
		case len(c.subs) != 2:
		case !c.run && end.run: // a triangle that widens
			r[k].run, r[k].word, r[k].last = true, end.word, []string{"i"}
			if c.subs[0] != c.subs[1] {
				r[k].last = []string{"i-1"}
			}
		case c.run && c.subs[1] != end.subs[1]: // one that narrows
			r[k].subs = []string{"i", "i"}
			if c.subs[0] != c.subs[1] {
				r[k].subs[1] = "i+1"
			}
		case c.run: // the first row's k_1 is every row's k_i
			r[k].last = []string{firstRowIndex().ReplaceAllString(c.last[len(c.last)-1], "${1}_i")}
		}
	}
	return r
}

// size returns how many values an extent holds.
func (e *extent) size() *bound {
	to := e.to.expr
	switch from, _ := e.from.smallInt(); {
	case from == 1:
		return &e.to
	case from > 1:
		return &bound{binary(to, "-", number(from-1)), e.to.at}
	case to.applies("-") && to.args[1].text == "1":
		return &bound{to.args[0], e.to.at}
	}
	return &bound{binary(to, "+", number(1)), e.to.at}
}

// placeBlock decides what a format block is the format of.
func (d *draft) placeBlock(c *clause, first bool) {
	redraws := slices.ContainsFunc(c.tokens, func(t token) bool {
		return t.kind == wordToken && t.subs == nil && len(d.variables) > 0 && t.text == d.variables[0].base
	})
	if d.vacant != nil && !d.vacant.whole {
		d.vacant = nil
	}
	if first && (redraws || d.vacant == nil && d.current == d.root && d.caseCounter() == nil) {
		d.clearLayout()
	}
	areForms := !slices.ContainsFunc(c.rows, func(r row) bool {
		return len(r) == 0 || r[0].kind == wordToken || r.isEllipsis()
	})
	into := d.current
	switch {
	case areForms && (d.vacant != nil || d.menu != nil || d.hasRoomForForms()):
		for _, r := range c.rows {
			d.addShownForm(r, c.index, 0)
		}
		d.entered = append(d.entered, c)
		return
	case d.vacant != nil:
		into, d.vacant = d.vacant.loop, nil
		into.cases = len(c.rows) > 1 ||
			slices.ContainsFunc(c.rows[0], func(c cell) bool { return c.subs == nil || c.run })
		d.current = into
	case d.current == d.root && len(d.variables) == 1 && len(d.scalars()) == 1 && d.endless != d.either(2):
		d.openCases(c)
		into = d.current
	}
	if d.readBlock(c.rows, c, into) {
		d.entered = append(d.entered, c)
	}
}
