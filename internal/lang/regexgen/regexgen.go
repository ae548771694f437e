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

// Lengths returns the least and the most bytes that a match can have; most is -1 for no limit.
func Lengths(pattern string) (least, most int64) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0, -1
	}
	return lengths(tree.Simplify())
}

func lengths(re *syntax.Regexp) (least, most int64) {
	switch re.Op {
	case syntax.OpLiteral:
		return int64(len(re.Rune)), int64(len(string(re.Rune)))
	case syntax.OpCharClass:
		if len(re.Rune) > 0 && re.Rune[0] >= utf8.RuneSelf {
			return 2, utf8.UTFMax
		}
		return 1, 1
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1, 1
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest:
		least, most = lengths(re.Sub[0])
		if re.Op != syntax.OpPlus {
			least = 0
		}
		if re.Op != syntax.OpQuest && most != 0 {
			most = -1
		}
		return least, most
	}
	for i, sub := range re.Sub {
		a, b := lengths(sub)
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

// state reads one of its bytes and goes on to any of next.
type state struct {
	bytes []byte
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
	loop int      // the set that follows the last, or -1
}

// New compiles a pattern that regexp accepts.
func New(pattern string) (*Generator, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	g := &Generator{states: []state{match: {}}}
	first, last := make([]int, len(prog.Inst)), make([]int, len(prog.Inst))
	for pc := range prog.Inst {
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			first[pc] = len(g.states)
			g.addRune(inst)
			last[pc] = len(g.states) - 1
		case syntax.InstEmptyWidth:
			if g.confirm == nil {
				g.confirm, err = regexp.Compile(`^(?:` + pattern + `)$`)
			}
		}
	}
	for pc, s := range last {
		if s != 0 {
			g.states[s].next = closure(prog, prog.Inst[pc].Out, first)
		}
	}
	g.start = closure(prog, uint32(prog.Start), first)
	return g, err
}

// addRune adds the states for one character: the printable ASCII ones that inst
// takes, or else a tab, or else the bytes of its first printable character.
func (g *Generator) addRune(inst *syntax.Inst) {
	var bytes []byte
	for c := byte(' '); c <= '~'; c++ {
		if inst.Op >= syntax.InstRuneAny || inst.MatchRune(rune(c)) {
			bytes = append(bytes, c)
		}
	}
	if bytes == nil && len(inst.Rune) > 0 && (inst.Rune[0] == '\t' || unicode.IsGraphic(inst.Rune[0])) {
		encoded := []byte(string(inst.Rune[0]))
		for _, c := range encoded[:len(encoded)-1] {
			g.states = append(g.states, state{[]byte{c}, []int{len(g.states) + 1}})
		}
		bytes = encoded[len(encoded)-1:]
	}
	g.states = append(g.states, state{bytes: bytes})
}

// closure lists the states that pc leads to without reading.
func closure(prog *syntax.Prog, pc uint32, stateAt []int) []int {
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
			states = append(states, stateAt[pc])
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
			before[s] = len(st.bytes) > 0 && slices.ContainsFunc(st.next, func(next int) bool { return set[next] })
		}
		if k, ok := seen[string(key)]; ok {
			g.loop = k
			return
		}
		seen[string(key)] = len(g.sets)
		g.sets, set = append(g.sets, set), before
	}
}

// within returns the states that are exactly k bytes from a match, or nil if that is not known.
func (g *Generator) within(k int) []bool {
	g.once.Do(g.tabulate)
	switch {
	case k < len(g.sets):
		return g.sets[k]
	case g.loop < 0:
		return nil
	}
	return g.sets[g.loop+(k-g.loop)%(len(g.sets)-g.loop)]
}

// Has reports whether some match may have this length.
func (g *Generator) Has(length int) bool {
	set := g.within(length)
	return set != nil && slices.ContainsFunc(g.start, func(s int) bool { return set[s] })
}

// Fill makes text a match, and reports whether it could. below(n) picks one of n options.
func (g *Generator) Fill(text []byte, below func(n int) int) bool { return g.FillFrom(text, below, "") }

// FillFrom is Fill, with one of the preferred bytes wherever the pattern allows that.
func (g *Generator) FillFrom(text []byte, below func(n int) int, preferred string) bool {
	options := g.start
	var alive []int
	for i := 0; ; i++ {
		set := g.within(len(text) - i)
		alive = alive[:0]
		for _, s := range options {
			if set != nil && set[s] {
				alive = append(alive, s)
			}
		}
		if len(alive) == 0 {
			return false
		}
		if i == len(text) {
			return g.confirm == nil || g.confirm.Match(text)
		}
		st := g.states[alive[below(len(alive))]]
		text[i], options = st.bytes[below(len(st.bytes))], st.next
		if preferred != "" {
			if b := preferred[below(len(preferred))]; slices.Contains(st.bytes, b) {
				text[i] = b
			}
		}
	}
}
