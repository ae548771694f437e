package edit

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Most layouts are only values with spacing between them, in loops whose bounds are sums of earlier values. A text
// that is known to be valid then falls apart at its spacing, which takes a tenth of the time that the matcher does.

// mostSkimmed is the bytes beyond which the matcher is about as quick, and its tree smaller.
const mostSkimmed = 1 << 12

// A skimming has the bounds of each loop of such a layout.
type skimming struct {
	from, to []program.Linear // by Loop.ID
	isCount  []bool           // by Var.ID: some bound reads it
	hasWords bool             // some fixed text is more than spacing
}

// newSkimming returns nil for any other layout.
func newSkimming(p *program.Program) *skimming {
	s := &skimming{from: make([]program.Linear, len(p.Loops)), to: make([]program.Linear, len(p.Loops)), isCount: make([]bool, len(p.Vars))}
	if _, ok := s.add(p.Body, false); !ok {
		return nil
	}
	return s
}

// add takes whether a value may stand right before b, and returns the same for what follows b.
func (s *skimming) add(b program.Block, afterValue bool) (_, ok bool) {
	for _, n := range b {
		switch n := n.(type) {
		case program.Action:
			continue
		case *program.Gap:
			ok, afterValue = true, false
		case *program.Text:
			ok, afterValue = !afterValue || isSpacing(n.Value[0]), false
			s.hasWords = s.hasWords || wordIn(n.Value) != ""
		case *program.Read:
			ok, afterValue = !afterValue && isOneWord(n), true
		case *program.Loop:
			afterValue, ok = s.addLoop(n, afterValue)
		default:
			ok = false
		}
		if !ok {
			return false, false
		}
	}
	return afterValue, true
}

func (s *skimming) addLoop(l *program.Loop, afterValue bool) (_, ok bool) {
	if l.Open {
		return false, false
	}
	s.from[l.ID], s.to[l.ID] = program.LinearOf(l.From), program.LinearOf(l.To)
	for _, part := range slices.Concat(s.from[l.ID].Parts, s.to[l.ID].Parts) {
		if v := variable(part.X); v != nil && v.Type != program.String && part.X.IsLatest() {
			s.isCount[v.ID] = true
		} else if part.X.Op != program.OpIndex {
			return false, false
		}
	}
	// A pass may print nothing, so what stands before one may also stand after it.
	afterPass, ok := s.add(l.Body, afterValue)
	afterPass = afterPass || afterValue
	beforePass, between := s.add(l.Between, afterPass)
	_, again := s.add(l.Body, beforePass)
	return afterPass, ok && between && again
}

// isOneWord reports whether n prints a value that is never empty and holds no spacing.
func isOneWord(n *program.Read) bool {
	// The alphabet leaves out line breaks, but version 1 draws a listed word whole.
	alphabet, breaksLine := follow.Alphabet(n.Var), func(word string) bool { return strings.Contains(word, "\n") }
	return n.Literal == nil && !alphabet.Has(' ') && !follow.OfRead(n).Empty && !slices.ContainsFunc(n.Var.Words, breaksLine)
}

// isSpacing reports whether a value ends before b.
func isSpacing(b byte) bool { return b == ' ' || b == '\n' }

// wordIn returns a fixed text from where its spacing ends.
func wordIn(text string) string { return strings.TrimLeft(text, " \n") }

// A skimmer builds the tree of a valid text. Each of its values is a span, whatever a cell could hold.
type skimmer struct {
	*skimming
	*tree
	at int
	// These are the latest, by ID.
	counts, indices []num.Num
}

func (s *skimmer) skim(t *tree, layout *skimming) {
	s.tree, s.skimming, s.at = t, layout, 0
	s.counts = slices.Grow(s.counts[:0], len(layout.isCount))[:len(layout.isCount)]
	s.indices = slices.Grow(s.indices[:0], len(t.program.Indices))[:len(t.program.Indices)]
	t.root = s.take(t.start.width)
	s.block(&t.start, t.root)
}

// take returns the address of n more cells.
func (s *skimmer) take(n int32) int32 {
	at := len(s.cells)
	s.cells = slices.Grow(s.cells, int(n))[:at+int(n)]
	return int32(at)
}

func (s *skimmer) block(b *block, at int32) {
	items := b.parts
	if s.hasWords {
		items = b.items
	}
	for _, it := range items {
		switch it.kind {
		case textItem:
			if word := wordIn(it.fixed); word != "" {
				s.at = s.nextItem() + len(word)
			}
		case valueItem:
			start, text := s.nextItem(), s.text
			end := start
			for end < len(text) && !isSpacing(text[end]) {
				end++
			}
			s.cells[at+it.offset], s.spans, s.at = textCell(inText, len(s.spans)), append(s.spans, span{uint32(start), uint32(end)}), end
			if s.isCount[it.v.ID] {
				s.counts[it.v.ID], _ = it.v.Parse(text[start:end])
			}
		case loopItem:
			s.loop(it, at+it.offset)
		}
	}
}

// nextItem returns where the spacing ends.
func (s *skimmer) nextItem() int {
	at := s.at
	for at < len(s.text) && isSpacing(s.text[at]) {
		at++
	}
	return at
}

func (s *skimmer) loop(it *item, at int32) {
	l, body := it.loop, it.blocks[0]
	from, to := s.valueOf(s.from[l.ID]), s.valueOf(s.to[l.ID])
	index, step, passes := from, one, int32(max(to.Sub(from).Add(one).Clamp64(), 0))
	if l.Down {
		index, step = to, one.Neg()
	}
	first := s.take(passes * body.width)
	s.cells[at], s.cells[at+1] = addressCell(first), cell(passes)
	for k := range passes {
		if k > 0 && s.hasWords {
			s.block(it.between, 0)
		}
		if !body.flat {
			s.indices[l.Index.ID], index = index, index.Add(step)
		}
		s.block(body, first+k*body.width)
	}
}

func (s *skimmer) valueOf(l program.Linear) num.Num {
	sum := l.Constant
	for _, part := range l.Parts {
		if part.X.Op == program.OpIndex {
			sum = sum.Add(part.Factor.Mul(s.indices[part.X.Index.ID]))
		} else {
			sum = sum.Add(part.Factor.Mul(s.counts[part.X.Var.ID]))
		}
	}
	return sum
}
