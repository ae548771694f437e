package rules

import (
	"slices"
	"strconv"
	"strings"
)

// A layout is tried on the samples word by word, long before it is a grammar.
// That takes microseconds, so thousands can be tried, and it shows each
// variable's values, from which types and lengths can be told.

// A sample is the words of each line that has any.
type sample [][]string

func newSample(text string) sample {
	var lines sample
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, words)
		}
	}
	return lines
}

// A shaper matches samples against a draft's layout.
type shaper struct {
	*draft
	rest sample
	pass int // of the innermost loop, from 0
	// read counts the words that matched, and reached is the last variable that was tried.
	read    int
	reached *variable
	taken   []*variable // on the current line
}

// fitsShape reports whether the samples have the layout's lines and words.
func (d *draft) fitsShape() (*shaper, bool) {
	m := &shaper{draft: d}
	for _, m.rest = range d.shapes {
		if !m.nodes(d.root.body) || len(m.rest) > 0 {
			return m, false
		}
	}
	return m, true
}

func (m *shaper) nodes(nodes []node) bool {
	for _, n := range nodes {
		if n.loop != nil && !m.loop(n.loop) || n.loop == nil && !slices.ContainsFunc(n.alternatives, m.line) {
			return false
		}
	}
	return true
}

func (m *shaper) loop(l *loop) bool {
	if l.extent == nil {
		for len(m.rest) > 0 && strings.Join(m.rest[0], " ") != l.closing {
			if before := len(m.rest); !m.nodes(l.body) || len(m.rest) == before {
				return false
			}
		}
		m.rest = m.rest[min(1, len(m.rest)):]
		return true
	}
	outer := m.pass
	defer func() { m.pass = outer }()
	passes, ok := m.size(l.extent)
	for pass := 0; ok && pass < passes; pass++ {
		m.pass = pass
		ok = m.spend(stepsPerPass) && m.nodes(l.body)
	}
	return ok
}

// spend reports whether the budget allows more steps. Even a pass that reads nothing takes some.
func (m *shaper) spend(steps int) bool {
	*m.steps += steps
	return *m.steps < maxSteps
}

func (m *shaper) size(e *extent) (int, bool) {
	from, okFrom := m.value(e.from.expr, e.from.at)
	to, okTo := m.value(e.to.expr, e.to.at)
	return to - from + 1, okFrom && okTo
}

// line takes the next line if it has these items. Items that come to nothing need no line.
func (m *shaper) line(items []item) bool {
	var words []string
	if len(m.rest) > 0 {
		words = m.rest[0]
	}
	m.taken = m.taken[:0]
	left, ok := m.items(items, words)
	if ok && len(left) == len(words) {
		return true
	}
	if m.read += len(words) - len(left); ok && len(left) == 0 {
		m.rest = m.rest[1:]
		m.read++
		return true
	}
	for _, v := range m.taken {
		v.seen = v.seen[:len(v.seen)-1]
	}
	return false
}

func (m *shaper) items(items []item, words []string) (left []string, ok bool) {
	for _, it := range items {
		if it.variable != nil && (m.reached == nil || it.born > m.reached.born) {
			m.reached = it.variable
		}
	}
	for len(items) > 0 {
		n, times := 1, 1
		for n < len(items) && (items[n].glued || items[0].repeatsWith(items[n])) {
			n++
		}
		if v := items[0].variable; v != nil && v.run != nil {
			if times, ok = m.size(v.run); !ok {
				return words, false
			}
			v.start = len(v.seen)
		}
		for range times {
			if words, ok = m.unit(items[:n], words, n == len(items) && times == 1); !ok || !m.spend(1) {
				return words, false
			}
		}
		items = items[n:]
	}
	return words, true
}

func (it item) repeatsWith(next item) bool {
	return it.variable != nil && next.variable != nil && it.run != nil && it.run == next.run
}

// unit matches items that stand together: those with no gaps, or one turn of a run.
func (m *shaper) unit(items []item, words []string, endsLine bool) ([]string, bool) {
	word := ""
	for i, it := range items {
		if i == 0 || !it.glued {
			if length, known := m.lengthOf(it); known && length == 0 {
				continue
			}
			if len(words) == 0 || word != "" {
				return words, false
			}
			word, words = words[0], words[1:]
		}
		part := word
		switch next := items[min(i+1, len(items)-1)]; {
		case it.literal != "":
			part = it.literal
		case i+1 < len(items) && next.glued:
			part, _, _ = strings.Cut(word, next.literal)
		case endsLine && it.variable != nil && it.spaces:
			word = strings.Join(append([]string{word}, words...), " ")
			part, words = word, nil
		}
		rest, ok := strings.CutPrefix(word, part)
		if !ok || it.variable != nil && !m.take(it.variable, part) {
			return append([]string{word}, words...), false
		}
		word = rest
	}
	return words, word == ""
}

func (m *shaper) lengthOf(it item) (int, bool) {
	if it.variable == nil || it.length == nil {
		return 0, false
	}
	return m.value(it.length.expr, it.length.at)
}

func (m *shaper) take(v *variable, word string) bool {
	numeric := isNumeral(word)
	if length, known := m.lengthOf(item{variable: v}); known && length != len(word) ||
		v.typed && !isText(v) && !numeric {
		return false
	}
	if v.run == nil && m.pass == 0 {
		v.start = len(v.seen)
	}
	if isText(v) || !numeric || v.run == nil && (len(word) > 1 || v.measured) {
		v.noteLength(m.variables, len(word))
	}
	v.seen, m.taken = append(v.seen, word), append(m.taken, v)
	return true
}

// noteLength keeps the earlier numbers that have always been the length of v.
func (v *variable) noteLength(variables []*variable, length int) {
	if !v.measured {
		v.measured = true
		earlier := variables[:max(0, slices.Index(variables, v))]
		v.lengths = keep(earlier, func(w *variable) bool { return w.run == nil })
	}
	v.lengths = slices.DeleteFunc(v.lengths, func(w *variable) bool {
		return len(w.seen) == 0 || w.seen[len(w.seen)-1] != strconv.Itoa(length)
	})
}

func isNumbers(line string) bool {
	words := strings.Fields(line)
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !isNumeral(word) })
}

func isNumeral(word string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(word, "-"), ".")
	return whole != "" && strings.Trim(whole+fraction, digits) == ""
}

// value computes a count from the words read so far.
func (m *shaper) value(e *expr, at int) (int, bool) {
	const largest = 1 << 30 // keeps products within an int64, and is more than any sample holds
	if e.kind == nameExpr {
		return m.valueOfName(e, at)
	}
	if e.kind == barsExpr && e.args[0].kind == nameExpr {
		if word, ok := m.latestWord(e.args[0], at); ok && !isNumeral(word) {
			return len(word), true
		}
	}
	if e.kind == callExpr && e.text == "ceil" && e.args[0].applies("/") {
		x, y := e.args[0].args[0], e.args[0].args[1]
		return m.value(binary(binary(binary(x, "+", y), "-", number(1)), "/", y), at)
	}
	var args []int
	for _, arg := range e.args {
		n, ok := m.value(arg, at)
		if !ok || n > largest || n < -largest {
			return 0, false
		}
		args = append(args, n)
	}
	switch {
	case e.kind == numberExpr:
		n, err := strconv.Atoi(e.text)
		return n, err == nil
	case len(args) == 0:
		return 0, false
	case e.kind == negateExpr:
		return -args[0], true
	case e.text == "min":
		return slices.Min(args), true
	case e.text == "max":
		return slices.Max(args), true
	case e.kind != binaryExpr:
		return args[0], len(args) == 1 && e.kind != sumExpr
	}
	switch x, y := args[0], args[1]; {
	case e.text == "+":
		return x + y, true
	case e.text == "-":
		return x - y, true
	case e.text == "*":
		return x * y, true
	case e.text == "/" && y != 0:
		return x / y, true
	case e.text == "^" && y >= 0:
		power := 1
		for k := 0; k < min(y, 64) && power <= largest && power >= -largest; k++ {
			power *= x
		}
		return power, true
	}
	return 0, false
}

func (m *shaper) valueOfName(name *expr, at int) (int, bool) {
	if word, ok := m.latestWord(name, at); ok {
		n, err := strconv.Atoi(word)
		return n, err == nil
	}
	if meaning := m.meaningOf(name, at); meaning != nil {
		return m.value(meaning, at)
	}
	return m.pass + 1, isIndexLetter(name)
}

// latestWord returns a variable's last value, or for an array read earlier, that of the current pass.
func (m *shaper) latestWord(name *expr, at int) (string, bool) {
	for _, v := range slices.Backward(m.resolve(name, at)) {
		if len(v.seen) == 0 {
			continue
		}
		if k := v.start + m.pass; name.subs != nil && v.tag == "" && k < len(v.seen) {
			return v.seen[k], true
		}
		return v.seen[len(v.seen)-1], true
	}
	return "", false
}

// learnKinds gives each variable the kind that its values in the samples need.
func (d *draft) learnKinds() {
	for _, v := range d.variables {
		switch {
		case v.spaces && !isCharacterNoun(v.noun) && !isTextNoun(v.noun) && slices.ContainsFunc(v.seen, isNumbers):
			d.misfits = true // any line of numbers would fit that way
		case isText(v) || v.dial > 0:
		case slices.ContainsFunc(v.seen, func(word string) bool { return !isNumeral(word) }):
			v.setKind(text)
			d.misfits = d.misfits || d.compared[v] && v.dims() == 0 && !slices.ContainsFunc(v.seen, isNumeral)
		case slices.ContainsFunc(v.seen, func(word string) bool { return strings.Contains(word, ".") }):
			v.setKind(decimal)
		case slices.ContainsFunc(v.seen, func(word string) bool { return !isInteger(word) }):
			width := len(v.seen[0])
			if !d.compared[v] {
				v.setKind(text)
			} else if !slices.ContainsFunc(v.seen, func(word string) bool { return len(word) != width }) {
				v.width = width
			}
		}
	}
}

// span returns the least and the greatest that v is in the samples; for a text, its length.
func (v *variable) span() (least, greatest float64, ok bool) {
	for i, word := range v.seen {
		x, err := strconv.ParseFloat(word, 64)
		if isText(v) {
			x = float64(len(word))
		} else if err != nil {
			return 0, 0, false
		}
		if i == 0 {
			least, greatest = x, x
		}
		least, greatest = min(least, x), max(greatest, x)
	}
	return least, greatest, len(v.seen) > 0
}
