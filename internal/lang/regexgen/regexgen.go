// Package regexgen draws strings of a given length that match an RE2 pattern.
//
// It works on the pattern's automaton. For each k it finds the states from
// which exactly k more bytes can lead to a match; these sets soon repeat, so
// a few serve any length. A walk that stays inside them never gets stuck.
package regexgen

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Lengths returns the least and the most bytes that a drawn match can have; most is -1 for no limit.
func Lengths(pattern string, charset Charset) (least, most int64) {
	tree, r, err := parse(pattern, charset)
	if err != nil {
		return 0, -1
	}
	return r.lengths(tree)
}

func (r repertoire) lengths(re *syntax.Regexp) (least, most int64) {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		if r.charset == Printable {
			return printableLengths(re)
		}
		for _, class := range classesOf(re) {
			if drawn := r.drawn(class); drawn != nil {
				least, most = least+int64(utf8.RuneLen(drawn[0].lo)), most+int64(utf8.RuneLen(drawn[len(drawn)-1].hi))
			}
		}
		return least, most
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest:
		least, most = r.lengths(re.Sub[0])
		if re.Op != syntax.OpPlus {
			least = 0
		}
		if re.Op != syntax.OpQuest && most != 0 {
			most = -1
		}
		return least, most
	}
	for i, sub := range re.Sub {
		a, b := r.lengths(sub)
		endless := most < 0 || b < 0
		if re.Op == syntax.OpAlternate && i > 0 {
			least, most = min(least, a), max(most, b)
		} else {
			least, most = least+a, most+b
		}
		if endless {
			most = -1
		}
	}
	return least, most
}

func printableLengths(re *syntax.Regexp) (least, most int64) {
	switch {
	case re.Op == syntax.OpLiteral:
		return int64(len(re.Rune)), int64(len(string(re.Rune)))
	case re.Op == syntax.OpCharClass && len(re.Rune) > 0 && re.Rune[0] >= utf8.RuneSelf:
		return 2, utf8.UTFMax
	}
	return 1, 1
}

// state reads one byte and goes on to any of next.
type state struct {
	bytes []byte
	// runes is set in place of bytes on the first of the states that read a character of several bytes. All have the same length,
	// and the states of the other bytes come right after it.
	runes class
	next  []int
}

// match is the state that reads nothing and ends the string.
const match = 0

// maxSets bounds the table for a pattern whose sets repeat only after very long.
const maxSets = 1 << 14

// Generator is safe for concurrent use.
type Generator struct {
	states []state
	start  []int
	// confirm is set if the pattern has assertions, which the automaton ignores.
	confirm *regexp.Regexp

	once sync.Once
	sets [][]bool // sets[k][s]: from s, a match is exactly k bytes away
	has  []bool   // by set: it holds a state of start
	loop int      // the set that follows the last, or -1
}

// New compiles a pattern that regexp accepts.
func New(pattern string, charset Charset) (*Generator, error) {
	tree, r, err := parse(pattern, charset)
	if err != nil {
		return nil, err
	}
	prog, err := syntax.Compile(tree)
	if err != nil {
		return nil, err
	}
	g := &Generator{states: []state{match: {}}}
	// The states that start and end the character of each instruction.
	first, last := make([][]int, len(prog.Inst)), make([][]int, len(prog.Inst))
	for pc := range prog.Inst {
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			first[pc] = []int{match}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			for _, chain := range r.spellings(inst) {
				first[pc] = append(first[pc], len(g.states))
				for _, st := range chain {
					st.next = []int{len(g.states) + 1}
					g.states = append(g.states, st)
				}
				last[pc] = append(last[pc], len(g.states)-1)
			}
		case syntax.InstEmptyWidth:
			if g.confirm == nil {
				g.confirm, err = regexp.Compile(`^(?:` + pattern + `)$`)
			}
		}
	}
	for pc, ends := range last {
		for _, s := range ends {
			g.states[s].next = closure(prog, prog.Inst[pc].Out, first)
		}
	}
	g.start = closure(prog, uint32(prog.Start), first)
	return g, err
}

// spellings returns the states for one character: a chain for each number of bytes that it can have.
func (r repertoire) spellings(inst *syntax.Inst) (chains [][]state) {
	if r.charset == Printable {
		return printableSpellings(inst)
	}
	drawn := r.drawn(classOf(inst.Rune, syntax.Flags(inst.Arg)))
	if ascii := drawn.within(widths[:1]); ascii != nil {
		var bytes []byte
		for _, s := range ascii {
			for c := s.lo; c <= s.hi; c++ {
				bytes = append(bytes, byte(c))
			}
		}
		chains = append(chains, []state{{bytes: bytes}})
	}
	for more := 1; more < len(widths); more++ {
		if runes := drawn.within(widths[more : more+1]); runes != nil {
			chains = append(chains, append([]state{{runes: runes}}, make([]state, more)...))
		}
	}
	return chains
}

func printableSpellings(inst *syntax.Inst) [][]state {
	var bytes []byte
	for c := byte(' '); c <= '~'; c++ {
		if inst.Op >= syntax.InstRuneAny || inst.MatchRune(rune(c)) {
			bytes = append(bytes, c)
		}
	}
	if bytes != nil {
		return [][]state{{{bytes: bytes}}}
	}
	if len(inst.Rune) == 0 || inst.Rune[0] != '\t' && !unicode.IsGraphic(inst.Rune[0]) {
		return nil
	}
	var chain []state
	for _, c := range []byte(string(inst.Rune[0])) {
		chain = append(chain, state{bytes: []byte{c}})
	}
	return [][]state{chain}
}

// closure lists the states that pc leads to without reading.
func closure(prog *syntax.Prog, pc uint32, statesAt [][]int) []int {
	var states []int
	seen := map[uint32]bool{}
	for stack := []uint32{pc}; len(stack) > 0; {
		pc, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := prog.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Arg, inst.Out)
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstFail:
		default:
			states = append(states, statesAt[pc]...)
		}
	}
	return states
}

func (g *Generator) tabulate() {
	set := make([]bool, len(g.states))
	set[match] = true
	seen := map[string]int{}
	for g.loop = -1; len(g.sets) < maxSets; {
		key := make([]byte, len(set))
		before := make([]bool, len(set))
		for s, st := range g.states {
			if set[s] {
				key[s] = 1
			}
			before[s] = slices.ContainsFunc(st.next, func(next int) bool { return set[next] })
		}
		if k, ok := seen[string(key)]; ok {
			g.loop = k
			return
		}
		seen[string(key)] = len(g.sets)
		g.has = append(g.has, slices.ContainsFunc(g.start, func(s int) bool { return set[s] }))
		g.sets, set = append(g.sets, set), before
	}
}

// setOf returns the number of the set of states that are exactly k bytes from a match, or -1 if that is not known.
func (g *Generator) setOf(k int) int {
	switch {
	case k < len(g.sets):
		return k
	case g.loop < 0 || g.loop == len(g.sets)-1: // as for most patterns, which spares a division for each byte
		return g.loop
	}
	return g.loop + (k-g.loop)%(len(g.sets)-g.loop)
}

// Has reports whether some match may have this length.
func (g *Generator) Has(length int) bool {
	g.once.Do(g.tabulate)
	k := g.setOf(length)
	return k >= 0 && g.has[k]
}

// Fill makes text a match, and reports whether it could. below(n) picks one of n options.
func (g *Generator) Fill(text []byte, below func(n int) int) bool { return g.FillFrom(text, below, "") }

// FillFrom is Fill, with one of the preferred bytes wherever the pattern allows that.
func (g *Generator) FillFrom(text []byte, below func(n int) int, preferred string) bool {
	if !g.Has(len(text)) {
		return false
	}
	options := g.start
	room := make([]int, 0, 16)
	for i := 0; i < len(text); {
		// A state of the set always has a next one in the set after it, so some option is alive.
		set, alive := g.sets[g.setOf(len(text)-i)], 0
		room = slices.Grow(room[:0], len(options))[:len(options)]
		for _, s := range options {
			if room[alive] = s; set[s] {
				alive++
			}
		}
		first := room[below(alive)]
		st := &g.states[first]
		if st.runes != nil {
			s := st.runes[below(len(st.runes))]
			width := utf8.EncodeRune(text[i:], s.lo+rune(below(int(s.hi-s.lo)+1)))
			i, options = i+width, g.states[first+width-1].next
			continue
		}
		text[i], options = st.bytes[below(len(st.bytes))], st.next
		if preferred != "" {
			if b := preferred[below(len(preferred))]; slices.Contains(st.bytes, b) {
				text[i] = b
			}
		}
		i++
	}
	return g.confirm == nil || g.confirm.Match(text)
}
