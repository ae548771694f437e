package coverage

import (
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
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

// Hits returns what a valid input reaches, by its summary.
func (m *Map) Hits(s *reach.Summary) Hits {
	hits, p := m.NewHits(), m.program
	for _, read := range p.Reads {
		for _, i := range m.byVar[read.Var.ID] {
			if t := &m.Targets[i]; t.Kind == Member {
				hits[i] = hits[i] || s.Took(p, read.Var, reach.Member{Num: t.Value, Word: t.word})
			} else {
				hits[i] = hits[i] || s.Touches(read, reach.Value, t.Value)
			}
		}
	}
	p.Walk(func(n program.Node) {
		taken := func(k int) bool {
			_, seen := s.Of(n, reach.Branch(k))
			return seen
		}
		switch n := n.(type) {
		case *program.Check:
			for _, i := range m.byAtom[n.Atom.ID] {
				hits[i] = hits[i] || s.Touches(n, reach.Slack, m.Targets[i].slack)
			}
		case *program.Choice:
			for k, alt := range n.Alts {
				hits[m.byAlt[alt]] = hits[m.byAlt[alt]] || taken(k)
			}
		case *program.If:
			for k := range 2 {
				if i, written := m.byBranch[branch{n.Pos, int64(k)}]; written && taken(k) {
					hits[i] = true
				}
			}
		case *program.Loop:
			for _, i := range m.byLoop[n.ID] {
				hits[i] = hits[i] || s.Touches(n, reach.Value, m.Targets[i].Value)
			}
		}
	})
	return hits
}
