package invent

import "fmt"

// operations are lines that a set or a changing array follows. Each has a tag, and a key that is 1 or more.
func (w *writer) operations(v *visible, copies int, most string) (lines []string, tag, key string) {
	head := "for i in 1.." + w.count(v) + ":"
	tag, key = w.name(copies), w.name(copies)
	w.state("1 <= %s_i <= %s", key, most)
	v.arrays = append(v.arrays, tag, key)
	form := pick(w, "%[1]s_i=1 %[2]s_i | %[1]s_i=2 %[2]s_i", "%[1]s_i=1 %[2]s_i @2 | %[1]s_i=2 %[2]s_i",
		"%[1]s_i=1 %[2]s_i | %[1]s_i=2", "%s_i %s_i", "%[2]s_i %[1]s_i")
	w.state("1 <= %s_i <= 2", tag)
	return []string{head, "    " + fmt.Sprintf(form, tag, key)}, tag, key
}

// setState is operations on a set. In its formats, 1 is the set, 2 the tag and 3 the member.
func (w *writer) setState(v *visible, copies int) []string {
	set, start, most := w.name(0), "{}", "2"
	if w.long {
		most = pick(w, "3", "20", "10^9")
	}
	if len(v.arrays) > 0 {
		start = pick(w, "{}", "{1}", "{"+pick(w, v.arrays...)+"_j}")
	}
	lines, tag, key := w.operations(v, copies, most)
	member := fmt.Sprintf(pick(w, "%s_i", "%s_i", "%s_i", "%s_i - 1", "%s_i/2", "(%s_i, 1)", "(%s_i, i %% 2)"), key)
	if member[0] == '(' {
		start = pick(w, "{}", "{(1, 1)}")
	}
	state := func(forms ...string) { w.state(pick(w, forms...), set, tag, member) }
	w.state("let %s_0 = %s", set, start)
	state("let %[1]s_i = %[1]s_{i-1} + {%[3]s} if %[2]s_i = 1", "let %[1]s_i = %[1]s_{i-1} + {%[3]s} if %[2]s_i = 1",
		"let %[1]s_i = %[1]s_{i-1} + {%[3]s} if not %[3]s in %[1]s_{i-1}", "let %[1]s_i = {%[3]s} if %[2]s_i = 1")
	state("let %[1]s_i = %[1]s_{i-1} - {%[3]s}", "let %[1]s_i = %[1]s_{i-1} - {%[3]s} if %[2]s_i = 2",
		"let %[1]s_i = %[1]s_{i-1} - {%[3]s}", "let %[1]s_i = %[1]s_{i-1}", "let %[1]s_i = {}")
	for range w.number(1, 2) {
		state("%[3]s in %[1]s_{i-1} if %[2]s_i = 2", "%[3]s in %[1]s_{i-1} if %[2]s_i = 2", "not %[3]s in %[1]s_{i-1} if %[2]s_i = 1",
			"|%[1]s_i| <= 1", "|%[1]s_i| >= 1 if i > 1", "%[3]s in %[1]s_i or %[2]s_i = 2", "max(|%[1]s_i|) >= 1",
			"count(%[3]s in %[1]s_{i-1}) <= 1", "%[2]s_i = 1 if %[3]s in %[1]s_{i-1}")
	}
	return lines
}

// arrayState is an array and updates to it. In its formats, 1 is the changing array, 2 the tag and 3 the position.
func (w *writer) arrayState(v *visible, copies int) []string {
	h, a, n := w.name(0), w.array(v, copies), w.count(v)
	lines, tag, key := w.operations(v, copies, pick(w, "2", "max(1, "+n+")"))
	state := func(forms ...string) { w.state(pick(w, forms...), h, tag, key) }
	w.state(pick(w, "let %s_{0,j} = %s_j", "let %s_{0,j} = %s_j", "let %s_{0,j} = %s_j %% 2"), h, a)
	state("let %[1]s_{i,j} = %[1]s_{i-1,j} + 1 if j = %[3]s_i and %[2]s_i = 1", "let %[1]s_{i,j} = %[2]s_i if j = %[3]s_i",
		"let %[1]s_{i,j} = %[1]s_{i-1,j} + %[2]s_i if j = %[3]s_i", "let %[1]s_{i,j} = %[1]s_{i-1,j-1} if j = %[3]s_i + 1 and j > 1",
		"let %[1]s_{i,j} = %[1]s_{i-1,j} + 1 if j <= %[3]s_i")
	if pick(w, false, true) {
		state("let %[1]s_{i,j} = %[1]s_{i-1,j} - 1 if j = %[3]s_i", "let %[1]s_{i,j} = 0 if j = 1 and %[2]s_i = 2")
	}
	state("let %[1]s_{i,j} = %[1]s_{i-1,j}")
	state("%[1]s_{i,j} <= 2", "%[1]s_{i,j} >= 0", "%[1]s_{i-1,%[3]s_i} >= 1 if %[2]s_i = 2", "%[1]s_{i,j} <= %[1]s_{i,j+1} + 1",
		"%[1]s_{i,j} != 2 if j = %[3]s_i", "%[1]s_{i,j} <= j + 1", "%[1]s_{i,j} <= i + 1", "%[1]s_{i-1,j} != 1 or j > 1")
	first := fmt.Sprintf("%s_1 ... %[1]s_{%s}", a, n)
	if pick(w, false, false, false, true) {
		return append(lines, first)
	}
	return append([]string{first}, lines...)
}
