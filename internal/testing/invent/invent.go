// Package invent writes random grammars, for tests of the engines.
package invent

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
)

// Universe holds every valid input of a Tiny grammar.
var Universe = reference.Universe{Low: -1, High: 3, MaxLength: 3, MaxBytes: 200}

// writer writes one grammar.
type writer struct {
	t                         *rapid.T
	lines, rules, constraints []string
	loose                     string
	names                     int
	// room is how many more values an input may hold.
	room   int
	long   bool
	scopes []*visible
}

// visible is what constraints and counts can name at one point of the layout.
type visible struct {
	counts   []string // scalars that are sure to be bound
	scalars  []string
	arrays   []string
	matrices []string
	strings  []string
	lists    []string // arrays of strings
	edges    [][2]string
	inLoop   bool
}

func (v *visible) clone() *visible {
	return &visible{
		slices.Clone(v.counts), slices.Clone(v.scalars), slices.Clone(v.arrays),
		slices.Clone(v.matrices), slices.Clone(v.strings), slices.Clone(v.lists), slices.Clone(v.edges), v.inLoop,
	}
}

// Tiny returns a grammar with few enough derivations to list. It may not compile.
func Tiny(t *rapid.T) string { return (&writer{t: t, room: 7}).grammar() }

// Long returns a grammar whose loops are long enough for batches, without its further constraints and with them.
func Long(t *rapid.T) (loose, full string) {
	w := &writer{t: t, room: 14, long: true}
	full = w.grammar()
	return w.loose, full
}

func (w *writer) text() string {
	return strings.Join(slices.Concat([]string{"input:"}, indent(w.lines), w.rules, w.constraints), "\n") + "\n"
}

func (w *writer) grammar() string {
	top := &visible{}
	w.lines = w.block(top, 1, 3)
	w.scopes, w.loose = append(w.scopes, top), w.text()
	for range w.number(0, 3) {
		w.constraint(pick(w, w.scopes...))
	}
	return w.text()
}

func (w *writer) number(low, high int) int { return rapid.IntRange(low, high).Draw(w.t, "number") }

// pick is nearly uniform, where rapid's own choices favour the first few.
func pick[T any](w *writer, choices ...T) T {
	k := 0
	for range 6 {
		if k *= 2; rapid.Bool().Draw(w.t, "bit") {
			k++
		}
	}
	return choices[k*len(choices)/64]
}

func (w *writer) state(format string, args ...any) {
	w.constraints = append(w.constraints, fmt.Sprintf(format, args...))
}

func indent(lines []string) (indented []string) {
	for _, line := range lines {
		indented = append(indented, "    "+line)
	}
	return indented
}

// name returns a new name, of a variable that is read up to copies times.
func (w *writer) name(copies int) string {
	w.room -= copies
	w.names++
	return fmt.Sprintf("%c%d", 'a'+(w.names-1)%8, w.names)
}

// integer returns a new variable with a range of two or three values.
func (w *writer) integer(v *visible, subscript string, copies int) string {
	name := w.name(copies)
	switch low := pick(w, 1, 0, 1, 0, -1); {
	case len(v.counts) > 0 && pick(w, false, false, false, true):
		w.state("%d <= %s%s <= %s", max(low, 0), name, subscript, pick(w, v.counts...))
	case pick(w, false, false, false, false, false, true):
		w.state("%s%s in {%d, %d}", name, subscript, low, low+2)
	case w.long && subscript != "":
		w.state("%d <= %s%s <= %s", low, name, subscript, pick(w, "2", "9", "100", "10^9", "10^18"))
	default:
		w.state("%d <= %s%s <= %d", low, name, subscript, low+pick(w, 1, 2))
	}
	return name
}

func (w *writer) scalar(v *visible, copies int) string {
	name := w.integer(v, "", copies)
	v.scalars, v.counts = append(v.scalars, name), append(v.counts, name)
	return name
}

func (w *writer) array(v *visible, copies int) string {
	name := w.integer(v, "_i", 2*copies)
	v.arrays = append(v.arrays, name)
	return name
}

func (w *writer) count(v *visible) string {
	if w.long && pick(w, true, true, false) {
		return pick(w, "14", "17", "40")
	}
	if len(v.counts) == 0 {
		return pick(w, "2", "3")
	}
	return pick(w, v.counts...) + pick(w, "", "", "", "-1")
}

// block writes lines that are each read up to copies times.
func (w *writer) block(v *visible, copies, most int) (lines []string) {
	if pick(w, false, true, true) {
		lines = append(lines, w.scalar(v, copies))
	}
	for n := w.number(1, most); len(lines) == 0 || n > 0 && w.room > 0; n-- {
		lines = append(lines, w.statement(v, copies)...)
	}
	return lines
}

func (w *writer) statement(v *visible, copies int) []string {
	kinds := []func(*visible, int) []string{w.scalarLine, w.run, w.alternatives, w.stringLine, w.arrowList, w.queries, w.typedRows, w.groups}
	if w.room >= 3*copies {
		kinds = append(kinds, w.run, w.rows, w.edgeList, w.matrix, w.repeat, w.repeat, w.branch, w.runningState, w.grid, w.parents, w.sentinel,
			w.setState, w.arrayState)
	}
	return pick(w, kinds...)(v, copies)
}

func (w *writer) scalarLine(v *visible, copies int) []string {
	return []string{w.scalar(v, copies) + pick(w, "", " 7", `":"7`)}
}

func (w *writer) run(v *visible, copies int) []string {
	n := w.count(v)
	form := pick(w, "%[1]s_1 ... %[1]s_{%[2]s}", "7 %[1]s_1 ... %[1]s_{%[2]s} 7", "%[1]s_0 ... %[1]s_{%[2]s-1}", "%[1]s_2 ... %[1]s_{%[2]s+1}")
	return []string{fmt.Sprintf(form, w.array(v, copies), n)}
}

func (w *writer) arrowList(v *visible, copies int) []string {
	n, a := w.count(v), w.array(v, copies)
	rule := pick(w,
		"<L%[1]s_i> -> <L%[1]s_i-1> <s> %[1]s_i\n<L%[1]s_1> -> %[1]s_1",
		"<L%[1]s_i> -> %[1]s_i <s> <L%[1]s_i-1>\n<L%[1]s_1> -> %[1]s_1",
		`<L%[1]s_i> -> <L%[1]s_i-1> %[1]s_i ";"`,
		`<L%[1]s_i> -> "(" %[1]s_i "," <L%[1]s_i-1> ")"`,
		`<L%[1]s_i> -> <L%[1]s_i-1> %[1]s_i ";" | <L%[1]s_i-1> "x"`)
	w.rules = append(w.rules, fmt.Sprintf(rule, a))
	return []string{fmt.Sprintf("7 <L%s_%s>", a, n)}
}

// alternatives may be told apart by a tag, or only by later constraints.
func (w *writer) alternatives(v *visible, copies int) []string {
	x := w.integer(v, "", copies)
	v.scalars = append(v.scalars, x)
	return []string{fmt.Sprintf(pick(w, `%s | "x"`, "%s | 1", "1 %[1]s | 2 %[1]s @2 | 3"), x)}
}

func (w *writer) stringLine(v *visible, copies int) []string {
	s := w.name(2 * copies)
	v.strings = append(v.strings, s)
	set := pick(w, "[ab]{1,2}", "[ab]{"+w.count(v)+"}", "[a]?[ab]", "[()]{0,2}", `{"a", "ab", "b"}`, "[ab]+", `regex("(ab|b)*")`)
	if w.state("%s in %s", s, set); strings.ContainsAny(set, "+*") {
		w.state("|%s| <= 2", s)
	}
	return []string{pick(w, "", "7 ") + s}
}

func (w *writer) rows(v *visible, copies int) []string {
	head := "for i in 1.." + w.count(v) + ":"
	line := fmt.Sprintf(pick(w, `%s_i | "x"`, "%s_i | 1", "%s_i"), w.array(v, copies))
	return []string{head, "    " + line}
}

func (w *writer) edgeList(v *visible, copies int) []string {
	head := "for i in 1.." + w.count(v) + ":"
	from, to := w.name(2*copies), w.name(2*copies)
	w.state("1 <= %s_i, %s_i <= %d", from, to, w.vertices())
	v.arrays, v.edges = append(v.arrays, from, to), append(v.edges, [2]string{from, to})
	if pick(w, false, true, true) {
		w.graphPredicate(v)
	}
	return []string{head, "    " + from + "_i " + to + "_i"}
}

func (w *writer) matrix(v *visible, copies int) []string {
	head, width, start := "for i in 1.."+pick(w, "2", w.count(v))+":", "2", ""
	if pick(w, false, true) {
		k := w.name(copies)
		w.state("0 <= %s_i <= %d", k, pick(w, 1, 2))
		v.arrays, width, start = append(v.arrays, k), k+"_i", k+"_i "
	}
	a := w.name(4 * copies)
	w.state("0 <= %s_{i,j} <= 1", a)
	v.matrices = append(v.matrices, a)
	return []string{head, fmt.Sprintf("    %s%[2]s_{i,1} ... %[2]s_{i,%s}", start, a, width)}
}

func (w *writer) repeat(v *visible, copies int) []string {
	head := "repeat " + pick(w, w.count(v), w.count(v), "0..2", "1..2") + ":"
	inner := v.clone()
	inner.inLoop = true
	w.scopes = append(w.scopes, inner)
	return append([]string{head}, indent(w.block(inner, 2*copies, 1))...)
}

func (w *writer) branch(v *visible, copies int) []string {
	if len(v.scalars) == 0 {
		return w.scalarLine(v, copies)
	}
	head := fmt.Sprintf("if %s %s 1:", pick(w, v.scalars...), w.comparator())
	counts := slices.Clone(v.counts)
	lines := append([]string{head}, indent(w.statement(v, copies))...)
	if v.counts = counts; pick(w, false, true) {
		lines = append(lines, "else:", "    7")
	}
	return lines
}

func (w *writer) runningState(v *visible, copies int) []string {
	head, tag, size := "for i in 1.."+w.count(v)+":", w.name(copies), w.name(0)
	x := w.array(v, copies)
	w.state("let %s_0 = %d", size, w.number(0, 1))
	w.state("let %[1]s_i = %[1]s_{i-1} + %[3]s if %[2]s_i = 1", size, tag, pick(w, "1", x+"_i"))
	w.state("let %[1]s_i = %[1]s_{i-1} - 1 if %[2]s_i = 2", size, tag)
	w.state("%s", pick(w, size+"_i >= 0", x+"_i <= "+size+"_{i-1}", size+"_i <= 1", "max("+size+"_i) = 2"))
	v.arrays = append(v.arrays, tag)
	return []string{head, fmt.Sprintf("    %[1]s_i=1 %[2]s_i | %[1]s_i=2", tag, x)}
}

func (w *writer) vertices() int {
	if w.long {
		return pick(w, 15, 18, 41)
	}
	return pick(w, 2, 3)
}

// queries are lines that start with a word, which alternatives or an `if` go by.
func (w *writer) queries(v *visible, copies int) []string {
	head, inner, tag := "repeat "+w.count(v)+":", v.clone(), w.name(copies)
	inner.inLoop, w.scopes = true, append(w.scopes, inner)
	low, high := w.integer(inner, "", copies), w.integer(inner, "", copies)
	inner.scalars = append(inner.scalars, low, high)
	w.state("%s %s %s", low, pick(w, "<=", "<", "!="), high)
	if pick(w, false, true) {
		lines := []string{head, fmt.Sprintf(`    %[1]s="ab" %s %s | %[1]s="a"`, tag, low, high)}
		if w.long && pick(w, false, true) {
			beside := w.scalar(inner, copies)
			w.state("%s * %[1]s != 1 if %s", beside, fmt.Sprintf(pick(w, "%[1]s = %[1]s", "%s > 0"), low))
			lines = slices.Insert(lines, pick(w, 1, 2), "    "+beside)
		}
		return lines
	}
	w.state(`%s in {"a", "ab"}`, tag)
	return []string{head, "    " + tag, fmt.Sprintf(`    if %s = "a":`, tag), "        " + low + " " + high}
}

// typedRows have a decimal, a padded number or a word, beside an integer.
func (w *writer) typedRows(v *visible, copies int) []string {
	head, x := "for i in 1.."+w.count(v)+":", w.name(copies)
	switch pick(w, 0, 1, 2, 3) {
	case 0:
		w.state("decimal(%s_i, %s)\n-0.1 <= %[1]s_i <= %[3]s", x, pick(w, "1", "0..1"), pick(w, "0", "0.1"))
		v.arrays = append(v.arrays, x)
	case 1:
		w.state("padded(%s_i, 2)\n%[1]s_i <= 1", x)
		v.arrays = append(v.arrays, x)
	default:
		w.state("%s_i in %s", x, pick(w, "[ab]{1,2}", "[ab]{0,1}", "[ab]", `{"a", "ab"}`))
		v.lists = append(v.lists, x)
	}
	if w.room <= 0 || pick(w, false, true) {
		return []string{head, "    " + x + "_i"}
	}
	return []string{head, fmt.Sprintf(pick(w, "    %s_i %s_i", "    %[2]s_i %[1]s_i", `    %s_i":"%s_i`), x, w.array(v, copies))}
}

// grid is rows of characters, as strings or cell by cell.
func (w *writer) grid(v *visible, copies int) []string {
	head, width, s := "for i in 1.."+pick(w, "2", w.count(v))+":", w.count(v), w.name(4*copies)
	switch pick(w, 0, 1, 2) {
	case 0:
		w.state("%s_i in [ab]{%s}", s, width)
		v.lists = append(v.lists, s)
		return []string{head, "    " + s + "_i"}
	case 1:
		w.state("%s_{i,j} in [ab]", s)
		w.state(pick(w, `count(%s_{i,j} = "a") <= 2`, `%s_{1,1} = "a"`, `%[1]s_{i,j} <= %[1]s_{i,j+1}`, "|%s_{i,j}| = 1"), s)
	default:
		w.state("0 <= %s_{i,j} <= 1", s)
		v.matrices = append(v.matrices, s)
	}
	return []string{head, fmt.Sprintf("    %s_{i,1}...%[1]s_{i,%s}", s, width)}
}

// parents are subscripts of which the first is missing, beside the array that they point into.
func (w *writer) parents(v *visible, copies int) []string {
	n, p, a := w.count(v), w.name(copies), w.array(v, copies)
	w.state("1 <= %s_i < i", p)
	w.state("%s_{%s_i} %s %[1]s_i", a, p, w.comparator())
	v.arrays = append(v.arrays, p)
	lines := []string{fmt.Sprintf("%s_2 ... %[1]s_{%s}", p, n), fmt.Sprintf("%s_1 ... %[1]s_{%s}", a, n)}
	if pick(w, false, true) {
		slices.Reverse(lines)
	}
	return lines
}

// sentinel is lines up to one that some of them may start like.
func (w *writer) sentinel(v *visible, copies int) []string {
	inner := v.clone()
	inner.inLoop, w.scopes = true, append(w.scopes, inner)
	most := "2"
	if w.long {
		most = "40"
	}
	return []string{"repeat " + pick(w, "0", "1") + ".." + most + ":", "    " + w.scalar(inner, 2*copies), pick(w, "0", "-1", `"x"`)}
}
