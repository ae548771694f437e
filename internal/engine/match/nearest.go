package match

import (
	"bytes"
	"context"
	"hash/crc64"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// nearest is one search for the strict spelling of a text, and what it has found.
type nearest struct {
	// listsAll means that the search goes on after a reading, and so always ends in a verdict.
	listsAll bool
	// No reading costs less than floor, and one that costs more than bound is of no interest.
	floor, bound int64

	// best is the cheapest so far, and rival another spelling of the same cost.
	best, rival []byte
	cost        int64
	// After the first reading: whether a choice point was left, and whether a limit had dropped any.
	open, limited bool
}

func (n *nearest) search(ctx context.Context, p *program.Program, text []byte) error {
	return Run(ctx, p, bytes.NewReader(text), Options{Lenient: true, fix: n})
}

// spelling is what a thread knows of the strict spelling so far.
type spelling struct {
	cost int64
	// digest is that of its first digested bytes.
	digest   uint64
	digested int
}

// spell adds an item or a newline to the strict spelling, in place of the input up to end.
// It reports whether the cost is still within the bound.
func (m *matcher) spell(end int64, text []byte) bool {
	start := len(m.fixed)
	if m.due && len(text) > 0 && text[0] != '\n' {
		m.fixed = append(m.fixed, ' ')
	}
	m.fixed = append(m.fixed, text...)
	length := int(end - m.pos)
	m.cost += distance(m.window(m.pos, length)[:length], m.fixed[start:])
	return m.cost <= m.fix.bound
}

// distance counts the bytes to drop and to add, between texts that differ only in spacing.
func distance(read, spelled []byte) (cost int64) {
	for len(read) > 0 && len(spelled) > 0 {
		switch {
		case read[0] == spelled[0]:
			read, spelled = read[1:], spelled[1:]
		case isSpacing(int(read[0])):
			read, cost = read[1:], cost+1
		default:
			spelled, cost = spelled[1:], cost+1
		}
	}
	return cost + int64(len(read)+len(spelled))
}

// offer hands in a whole reading, and reports whether the search ends with it.
func (m *matcher) offer() bool {
	n := m.fix
	// A way that has cost as much already can only cost more, or spell the same.
	open := len(m.choices)
	for open > 0 && m.choices[open-1].cost == m.cost {
		open--
	}
	m.commit(open)
	if !n.listsAll {
		n.best, n.cost, n.open, n.limited = m.fixed, m.cost, open > 0, m.limited != ""
		return true
	}
	if n.best == nil || m.cost < n.cost {
		n.best, n.rival, n.cost, n.bound = append([]byte{}, m.fixed...), nil, m.cost, m.cost
	} else if !bytes.Equal(m.fixed, n.best) {
		n.rival, n.bound = append([]byte{}, m.fixed...), m.cost-1
	}
	if n.bound < n.floor {
		m.commit(0)
	}
	return false
}

// A visit is the cheapest way by which the search has come to the end of a pass.
type visit struct {
	cost   int64
	digest uint64
	twice  bool // another spelling came at the same cost, which is enough to show a tie
}

// revisit reports whether a search that lists all must go on from where it may have been before.
func (m *matcher) revisit(before visit, seen bool) (visit, bool) {
	m.digest = crc64.Update(m.digest, crc64.MakeTable(crc64.ECMA), m.fixed[m.digested:])
	m.digested = len(m.fixed)
	if !seen || m.cost < before.cost {
		return visit{cost: m.cost, digest: m.digest}, true
	}
	return visit{cost: m.cost, twice: true}, m.cost == before.cost && m.digest != before.digest && !before.twice
}
