package coverage

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Hits says, for each of a Map's Targets, whether it was reached.
type Hits []bool

// NewHits returns the hits of no input.
func (m *Map) NewHits() Hits { return make(Hits, len(m.Targets)) }

// Add marks what other reached.
func (h Hits) Add(other Hits) {
	for i, hit := range other {
		h[i] = h[i] || hit
	}
}

// Observer returns a function for match.Options that records in hits what one
// input reaches. They mean nothing unless the input proves valid.
func (m *Map) Observer(hits Hits) func(*match.Event) {
	var passes []int64 // of each open loop
	return func(e *match.Event) {
		switch node := e.Node.(type) {
		case *program.Read:
			for _, i := range m.byVar[node.Var.ID] {
				if t := &m.Targets[i]; t.Kind == Member && t.Var.Type == program.String {
					hits[i] = hits[i] || e.Text == t.word
				} else {
					hits[i] = hits[i] || e.Num.Equal(t.Value)
				}
			}
		case *program.Check:
			for _, i := range m.byAtom[node.Atom.ID] {
				hits[i] = hits[i] || e.Compared && e.Right.Sub(e.Left).Equal(m.Targets[i].slack)
			}
		case *program.Choice:
			if e.Kind == match.Opened {
				hits[m.byAlt[node.Alts[e.Index]]] = true
			}
		case *program.If:
			if i, written := m.byBranch[branch{node.Pos, e.Index}]; written && e.Kind == match.Opened {
				hits[i] = true
			}
		case *program.Loop:
			switch last := len(passes) - 1; e.Kind {
			case match.Opened:
				passes = append(passes, 0)
			case match.PassOpened:
				passes[last]++
			case match.Closed:
				for _, i := range m.byLoop[node.ID] {
					hits[i] = hits[i] || m.Targets[i].Value.Equal(num.Int(passes[last]))
				}
				passes = passes[:last]
			}
		}
	}
}
