package invent

import (
	"fmt"
	"slices"
	"strconv"
)

func (w *writer) comparator() string { return pick(w, "<=", "<", "=", "!=", ">=", ">", "<=", ">=") }

// constraint states one constraint on what is visible in a scope.
func (w *writer) constraint(v *visible) {
	kinds := []func(*visible){w.comparison, w.comparison, w.comparison}
	if len(v.arrays) > 0 {
		kinds = append(kinds, w.overArray, w.overArray, w.predicate, w.check, w.table)
	}
	if len(v.matrices) > 0 {
		kinds = append(kinds, w.overMatrix, w.overMatrix, w.overMatrix)
	}
	if len(v.strings) > 0 {
		kinds = append(kinds, w.overString, w.overString)
	}
	if len(v.lists) > 0 {
		kinds = append(kinds, w.overList, w.overList)
	}
	if len(v.edges) > 0 {
		kinds = append(kinds, w.graphPredicate, w.overPairs)
	}
	if v.inLoop && len(v.scalars) > 0 {
		kinds = append(kinds, w.total, w.total)
	}
	pick(w, kinds...)(v)
}

// operand is a number in which no index is free.
func (w *writer) operand(v *visible) string {
	choices := slices.Concat(v.scalars, v.scalars)
	for _, a := range v.arrays {
		aggregate := pick(w, "sum(%s_i)", "sum(%s_i)", "min(%s_i)", "max(%s_i)", "gcd(%s_i)", "count(%s_i = 1)", "%s_1", "%s_2", "sum(%s_i if i > 1)", "sum(%[1]s_i*%[1]s_i)")
		choices = append(choices, fmt.Sprintf(aggregate, a))
	}
	for _, s := range v.strings {
		choices = append(choices, "|"+s+"|")
	}
	if choices == nil {
		return "1"
	}
	return pick(w, choices...)
}

// limit is an operand or a constant.
func (w *writer) limit(v *visible) string {
	if pick(w, false, true) {
		return w.operand(v)
	}
	if w.long && pick(w, false, true) {
		return pick(w, "8", "50", "10^9", "10^19")
	}
	return strconv.Itoa(pick(w, 1, 2, 0, 3))
}

func (w *writer) arithmetic(v *visible, x string) string {
	form := pick(w, "", "", "", "", "", "", "%s + %s", "%s - %s", "%s*%s", "%s/%s", "%s %% %s", "|%s - %s|", "min(%s, %s)", "floor(%s/2) + %s", "2*%s + %s")
	if form == "" {
		return x
	}
	return fmt.Sprintf(form, x, w.limit(v))
}

func (w *writer) condition(v *visible, x string) string {
	return w.arithmetic(v, x) + " " + w.comparator() + " " + w.limit(v)
}

// guarded states a condition, at times under `not`, `or` or `if`.
func (w *writer) guarded(v *visible, condition string, other func() string) {
	if form := pick(w, "", "", "", "%s or %s", "%s if %s", "not (%s and %s)"); form != "" {
		condition = fmt.Sprintf(form, condition, w.condition(v, other()))
	}
	w.state("%s", condition)
}

func (w *writer) comparison(v *visible) {
	w.guarded(v, w.condition(v, w.operand(v)), func() string { return w.operand(v) })
}

func (w *writer) total(v *visible) {
	w.state("total(%s) %s %d", w.operand(v), pick(w, "<=", "=", ">="), pick(w, 2, 3, 1))
}

func (w *writer) overArray(v *visible) {
	a, b := pick(w, v.arrays...), pick(w, v.arrays...)
	right := pick(w, a+"_{i+1}", a+"_{i+1}", a+"_{i-1}", a+"_{3-i}", "i", w.limit(v), a+"_{"+b+"_i}", "sum("+b+"_j for j if j < i)")
	if a != b {
		right = pick(w, right, b+"_i", b+"_i", b+"_j")
	}
	w.guarded(v, w.arithmetic(v, a+"_i")+" "+w.comparator()+" "+right, func() string { return b + "_i" })
}

// trailing is no condition, or one on a scalar.
func (w *writer) trailing(v *visible) string {
	if len(v.scalars) == 0 || pick(w, true, true, true, false) {
		return ""
	}
	return fmt.Sprintf(" if %s %s 1", pick(w, v.scalars...), w.comparator())
}

func (w *writer) span(v *visible) string {
	if len(v.counts) > 0 && pick(w, false, true) {
		return "1..max(1, " + pick(w, v.counts...) + ")"
	}
	if w.long {
		return pick(w, "1..14", "1..15", "1..18", "1..41")
	}
	return pick(w, "1..2", "1..3", "0..1")
}

func (w *writer) predicate(v *visible) {
	a, b := pick(w, v.arrays...)+"_i", pick(w, v.arrays...)+"_i"
	choices := []string{"distinct(" + a + ")", "distinct(" + a + " if " + b + " > 0)", "permutation(" + w.span(v) + ", " + a + ")", "forest(1..3, " + a + ", i)", "not distinct(" + a + ")"}
	if a != b {
		choices = append(choices, "distinct("+a+", "+b+")", "distinct({"+a+", "+b+"})")
	}
	w.state("%s%s", pick(w, choices...), w.trailing(v))
}

func (w *writer) graphPredicate(v *visible) {
	edge := pick(w, v.edges...)
	name := pick(w, "tree", "forest", "connected", "bipartite", "simple", "simple_directed", "dag",
		"not forest", "not connected", "not bipartite", "not dag")
	w.state("%s(%s, %s_i, %s_i)%s", name, w.span(v), edge[0], edge[1], w.trailing(v))
}

// overPairs states something of two columns as edges, intervals or points.
func (w *writer) overPairs(v *visible) {
	edge := pick(w, v.edges...)
	row := edge[0] + "_i, " + edge[1] + "_i"
	if name := pick(w, "", "", "", "disjoint", "disjoint", "convex", "polygon"); name != "" {
		w.state("%s(%s)%s", name, row, w.trailing(v))
		return
	}
	degree := fmt.Sprintf(pick(w, "%s", "%s", "%s", "max(%s)", "min(%s)", "count(%s = 1)"), "degree("+w.span(v)+", "+row+")")
	w.state("%s%s", w.condition(v, degree), w.trailing(v))
}

// table states something of the groups of an array, or of its sorted form.
func (w *writer) table(v *visible) {
	a, b := pick(w, v.arrays...)+"_i", pick(w, v.arrays...)+"_i"
	if pick(w, false, false, true) {
		name := fmt.Sprint("sorted", len(w.constraints))
		w.state("let %s_i = sorted(%s)", name, a)
		w.state(pick(w, "%[1]s_i < %[1]s_{i+1}", "%[1]s_{i+1} - %[1]s_i <= 1", "%[1]s_{i+1} >= 2*%[1]s_i", "%s_i <= i", "%s_i >= 1", "%[1]s_i != "+b), name)
		return
	}
	form := pick(w, "sum(%s by %s)", "sum(%s by %s)", "sum(1 by %[2]s)", "count(%s = 1 by %s)", "min(%s by %s)", "max(%s by %s)",
		"sum(%[1]s by i %% 2)", "sum(1 by %s, %s)", "sum(%[1]s by %[2]s if %[1]s > 0)", "max(sum(%s by %s))")
	w.guarded(v, w.condition(v, fmt.Sprintf(form, a, b)), func() string { return w.operand(v) })
}

func (w *writer) overMatrix(v *visible) {
	a := pick(w, v.matrices...)
	if form := pick(w, "", "", "distinct(%s_{i,j} for j)", "%[1]s_{i,j} = %[1]s_{j,i}", "%[1]s_{i,j} <= %[1]s_{i+1,j}", "%[1]s_{i,j} < %[1]s_{i,j+1}"); form != "" {
		w.state(form, a)
		return
	}
	left := pick(w, "sum(%s_{i,j})", "sum(%s_{i,j} for j)", "max(%s_{i,j} for j)", "sum(%s_{i,j} for i)", "%s_{i,i}", "%s_{i,1}", "%s_{2,j}",
		"sum(%s_{i,j} by i + j)", "sum(1 by %s_{i,j} for j)")
	w.state("%s", w.condition(v, fmt.Sprintf(left, a)))
}

func (w *writer) overString(v *visible) {
	form := pick(w, "palindrome(%s)", "balanced(%s)", "distinct(%s_i)", `count(%s_i = "a") = 1`, "%[1]s_i <= %[1]s_{i+1}", `%s_1 != "a"`, `%s < "b"`, "%s in [a]*", "not palindrome(%s)",
		"sum(1 by %s_i) <= 1", "not distinct(%s_i)")
	w.state(form, pick(w, v.strings...))
}

// check copes with an absent array and absent elements, which are nil.
func (w *writer) check(v *visible) {
	form := pick(w, "check %[1]s == nil || sum(%[1]s) %% 2 == 0", "check %[1]s == nil || %[1]s[0] != 1", "check %[1]s == nil || len(uniq(%[1]s)) <= 1")
	w.state(form, pick(w, v.arrays...))
}

func (w *writer) overList(v *visible) {
	w.state(pick(w, "distinct(%s_i)", "%[1]s_i <= %[1]s_{i+1}", `count(%s_{i,j} = "a") = 1`, `count(%s_{i,j} in [b]) >= 1`, "sum(|%s_i|) <= 3",
		`%s_{i,1} = "a"`, "%[1]s_{i,j} != %[1]s_{i,j+1}", "%[1]s_{i,j} <= %[1]s_{i+1,j}", "palindrome(%s_i)", `%s_i != "ab"`,
		"sum(1 by %s_i) = 1", "sum(|%[1]s_i| by %[1]s_i) <= 2"), pick(w, v.lists...))
}
