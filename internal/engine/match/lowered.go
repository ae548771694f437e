package match

import (
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/engine/lower"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Before each pass, and each sweep, the matcher offers the work to the register
// machine. This file is the only place where it chooses between the two.

// lowered is the code of a loop or a sweep: without probes and with them. It is nil if there is none.
type lowered struct {
	id   int
	code [2]func() *lower.Reader
}

func (l *listing) newLowered(build func(watch bool) (*lower.Reader, *lower.Obstacle)) *lowered {
	low := &lowered{id: l.lowered}
	l.lowered++
	for k := range low.code {
		low.code[k] = sync.OnceValue(func() *lower.Reader {
			code, _ := build(k == 1)
			return code
		})
	}
	return low
}

// Obstacles lists the places of p that the register machine leaves to the matcher, always or for some lines.
func Obstacles(p *program.Program) (obstacles []lower.Obstacle) {
	p.Walk(func(n program.Node) {
		if loop, ok := n.(*program.Loop); ok {
			if code, obstacle := lower.ReaderOf(p, loop, false); obstacle != nil {
				obstacles = append(obstacles, *obstacle)
			} else {
				obstacles = append(obstacles, code.Doubts...)
			}
		}
	})
	return append(obstacles, lower.SweepObstacles(p)...)
}

// runner is a register machine, with what one input has shown of how it fares.
type runner struct {
	*register.Machine
	*lower.Reader
	register.Backoff
	// longest is the most bytes that the matcher has read in one pass.
	longest int64
}

// A pass longer than this gains nothing by being lowered, beyond what its inner loops do.
const longPass = 16 << 10

// runnerOf returns nil unless the register machine may stand in for the matcher here.
func (m *matcher) runnerOf(low *lowered) *runner {
	// Probes cannot be taken back.
	if m.probing || m.Reach != nil && len(m.choices) > 0 {
		return nil
	}
	watch := 0
	if m.Reach != nil {
		watch = 1
	}
	r := &m.runners[2*low.id+watch]
	if r.Reader == nil {
		if r.Reader = low.code[watch](); r.Reader == nil {
			return nil
		}
		r.Machine = register.New(r.Code, m.state)
	}
	if m.Lenient && r.Strict || r.Rests() {
		return nil
	}
	return r
}

// run does a block, and counts it in.
func (m *matcher) run(r *runner, passes register.Passes) int64 {
	r.At, r.Work = m.state.At, 0
	done, bailed := r.Run(passes)
	r.Note(done, bailed)
	m.state.Work += r.Work
	for k := 0; k < len(r.Probes) && done > 0; k++ {
		r.Probes[k].Report(r.Registers, m.Reach)
	}
	return done
}

// sweepLowered reports whether the register machine has done a sweep, which then passed.
func (m *matcher) sweepLowered(low *lowered) bool {
	if !m.lowers && (!m.Outline || m.Unlowered) { // an outline has no event of a sweep
		return false
	}
	r := m.runnerOf(low)
	return r != nil && m.run(r, register.Once) > 0
}

// readLowered reads passes of l from the one that is about to start, and returns how many.
func (m *matcher) readLowered(l *loop) int64 {
	if !m.lowers && (!m.Outline || m.Unlowered || m.Lenient || len(l.fields) == 0) {
		return 0
	}
	c, r := &m.counter, m.runnerOf(l.lowered)
	if r == nil || c.lastPass > longPass || max(c.index, -c.index) > lower.Farthest {
		return 0
	}
	// A pass that starts within the block should end within the window.
	r.longest = max(r.longest, c.lastPass, 2<<10)
	slack := 2 * int(r.longest)
	m.window(m.pos, 2*slack)
	start, end := int(m.pos-m.in.base), len(m.in.held)
	r.Cursor = register.Cursor{
		Text: m.in.padded(), Pos: start, End: end, Soft: end, Hard: end, Spacing: register.SpacingOf(m.used, m.due),
		Line: m.line, LineStart: m.lineStart - m.in.base, Forgiven: m.forgiven(),
	}
	if !m.in.ended {
		r.Soft, r.Hard = end-slack, end-register.Lookahead
	}
	left := min(c.most-c.done, lower.Farthest)
	done := m.run(r, register.Passes{Index: c.index, Left: left, Optional: max(left-max(c.least-c.done, 0), 0), Most: left})
	if done == 0 {
		return 0
	}
	text := r.Text[start:r.Pos]
	if m.fix != nil {
		m.fixed = append(m.fixed, text...)
	} else if !m.lowers {
		m.bindFields(l.fields, text)
	}
	m.cursor = cursor{
		pos: m.in.base + int64(r.Pos), line: r.Line, lineStart: m.in.base + r.LineStart,
		used: r.Spacing != register.Fresh, due: r.Spacing == register.Due, spaced: text[len(text)-1] == ' ',
	}
	return done
}

// forgiven returns the bytes that may stand before a newline. A fix leaves them to the matcher, which counts them.
func (m *matcher) forgiven() string {
	if m.Lenient && m.fix == nil {
		return " \t\r"
	}
	return ""
}
