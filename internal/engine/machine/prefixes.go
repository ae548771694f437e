package machine

import (
	"regexp/syntax"
	"unicode/utf8"
)

// A Walker finds all the prefixes of a text that a regular expression matches, in one pass
// that ends where no longer one can. Package regexp would tell only the longest.
type Walker struct {
	prog         *syntax.Prog
	seen         []int // the round in which each instruction was last reached
	round        int
	stack, ready []uint32
	threads      []uint32
	looksAhead   bool
}

// NewWalker returns a walker for one goroutine.
func NewWalker(prog *syntax.Prog) *Walker {
	w := &Walker{prog: prog, seen: make([]int, len(prog.Inst))}
	for _, inst := range prog.Inst {
		w.looksAhead = w.looksAhead || inst.Op == syntax.InstEmptyWidth
	}
	return w
}

// Prefixes appends the lengths of the matches within the first line of text, ascending.
// It also returns how far it read; if that is all of text, more of it could match too.
func (w *Walker) Prefixes(text []byte, spans []Span) (_ []Span, read int) {
	w.threads = append(w.threads[:0], uint32(w.prog.Start))
	for before := rune(-1); len(w.threads) > 0; {
		if at, last := int64(read), len(spans)-1; w.close(before, -1) {
			if last >= 0 && spans[last].Max == at-1 {
				spans[last].Max = at
			} else {
				spans = append(spans, Span{at, at})
			}
		}
		if read == len(text) || text[read] == '\n' {
			break
		}
		c, size := utf8.DecodeRune(text[read:])
		if w.looksAhead {
			w.close(before, c)
		}
		w.threads = w.threads[:0]
		for _, pc := range w.ready {
			if inst := &w.prog.Inst[pc]; inst.MatchRune(c) {
				w.threads = append(w.threads, inst.Out)
			}
		}
		before, read = c, read+size
	}
	return spans, read
}

// close lists in ready the instructions that read, between two characters or -1 for an end. It reports whether a match can end there.
func (w *Walker) close(before, after rune) (matched bool) {
	w.round++
	w.ready, w.stack = w.ready[:0], append(w.stack[:0], w.threads...)
	for len(w.stack) > 0 {
		pc := w.stack[len(w.stack)-1]
		if w.stack = w.stack[:len(w.stack)-1]; w.seen[pc] == w.round {
			continue
		}
		w.seen[pc] = w.round
		switch inst := &w.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			matched = true
		case syntax.InstAlt, syntax.InstAltMatch:
			w.stack = append(w.stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			w.stack = append(w.stack, inst.Out)
		case syntax.InstEmptyWidth:
			if inst.MatchEmptyWidth(before, after) {
				w.stack = append(w.stack, inst.Out)
			}
		case syntax.InstFail:
		default:
			w.ready = append(w.ready, pc)
		}
	}
	return matched
}
