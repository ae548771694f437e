package match

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// cellLoop is a row of a grid: each pass reads one character, with nothing between.
type cellLoop struct {
	reader  *reader
	actions func(*machine.State) bool // nil if there are none
	// unused means that nothing looks at a character, once it is in its class.
	unused bool
}

func (l *listing) newCellLoop(lp *loop) *cellLoop {
	body := l.instructions[lp.pass+1 : lp.exit-1]
	if len(lp.Between) > 0 || len(body) == 0 || len(body) > 2 || body[0].op != opRead || !body[0].reader.isOneCharacter() {
		return nil
	}
	c := &cellLoop{reader: body[0].reader}
	if len(body) == 2 {
		if c.actions = body[1].run; body[1].op != opAction {
			return nil
		}
	}
	c.unused = c.actions == nil && c.reader.Var.Keep == 0 && !lp.Scope.Retained &&
		!slices.ContainsFunc(c.reader.Subs, func(sub *program.Expr) bool { return sub.Op != program.OpIndex })
	return c
}

// isOneCharacter reports whether r's values are exactly the bytes of its alphabet.
func (r *reader) isOneCharacter() bool {
	switch p := r.Var.Pattern; {
	case r.Literal != nil || r.Var.Type != program.String:
		return false
	case p == nil:
		return r.longest == 1 && !r.mayBeEmpty
	default:
		return len(p.Classes) == 1 && p.Classes[0].Min.Equal(program.Int(1)) && p.Classes[0].Max.Equal(program.Int(1))
	}
}

// readCells reads passes of l that must follow, up to the last before a fault
// in the layout or the end of the row. It reports whether their actions passed.
func (m *matcher) readCells(l *loop) bool {
	c, r, s := &m.counter, l.cells.reader, m.state
	text := m.window(m.pos, 1)
	n := r.alphabet.Run(text[:min(int64(len(text)), c.least-c.done)]) - 1
	if n <= 0 {
		return true
	}
	m.steps += int64(n)
	if l.cells.unused {
		m.advance(n)
		c.count(l, int64(n))
		return true
	}
	for i := range n {
		s.SetIndex(l.Index, c.index)
		s.At = m.place()
		m.advance(1)
		if !s.BindText(r.Read, text[i:i+1]) {
			return m.failSubscript(r)
		}
		if l.cells.actions != nil && !l.cells.actions(s) {
			return m.failAction()
		}
		s.Leave(l.Scope)
		c.count(l, 1)
	}
	return true
}
