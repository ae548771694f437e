package draw

import (
	"slices"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/lower"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Once a loop is planned, its passes are offered to the register machine, a
// block at a time. This file is the only place where the sampler chooses between that and the search.

// lowerLater returns the code of l, without a shape and with one, which has more inner loops planned.
func (pl *plan) lowerLater(l *loop) (code [2]func() (*lower.Writer, *lower.Obstacle)) {
	for shaped := range code {
		code[shaped] = sync.OnceValues(func() (*lower.Writer, *lower.Obstacle) {
			return lower.WriterOf(pl.program, pl.system, l.Loop, func(inner *bounds.Loop) bool {
				return shaped == 1 || inner.Needs != nil || pl.loopOf[inner].hasPlans()
			})
		})
	}
	return code
}

// Obstacles lists the places of p that the register machine leaves to the search.
func Obstacles(p *program.Program) (obstacles []lower.Obstacle) {
	for _, l := range plansOf(p, Version).plain().loops {
		if _, obstacle := l.code[0](); obstacle != nil {
			obstacles = append(obstacles, *obstacle)
		}
	}
	return append(obstacles, lower.SweepObstacles(p)...)
}

// sweepEffect returns a sweep that tries the register machine before the general one.
func (pl *plan) sweepEffect(n *program.Sweep, general effect) effect {
	id, check, from, to := pl.sweeps, n.OnlyCheck(), pl.code.Number(n.From), pl.code.Number(n.To)
	pl.sweeps++
	code := sync.OnceValue(func() *lower.Reader {
		code, _ := lower.SweepOf(pl.program, n, false)
		return code
	})
	return func(r *run) bool {
		if r.draft > 0 {
			return r.fitsSheet(from, to) && (check != nil && r.repairs().Mends(check.Atom) || general(r))
		}
		if !r.lowers() || code() == nil {
			return general(r)
		}
		if r.sweepers[id] == nil {
			r.sweepers[id] = register.New(code().Code, r.state)
		}
		m := r.sweepers[id]
		m.Work = 0
		done, bailed := m.Run(register.Once)
		if r.state.Work += m.Work; done == 0 && !bailed {
			return r.reject(bounds.Source{Pos: check.Atom.Pos, Text: check.Atom.Text})
		}
		return done > 0 || general(r)
	}
}

// loweredPerStep is how many passes of lowered code cost what one step of the general engine does.
const loweredPerStep = 4

func (r *run) lowers() bool { return r.version.lowers && !r.options.Unlowered && r.draft == 0 }

// writerOf returns the machine for the passes of p, set up for them, or nil if the search is to draw them.
func (r *run) writerOf(p *passes) *writer {
	if !r.lowers() || r.strategy.isThorough(p.try) || r.improvises(p) ||
		max(p.first, -p.first) > lower.Farthest {
		return nil
	}
	shaped := 0
	if r.ways.shaped {
		shaped = 1
	}
	w := r.writers[p.id][shaped]
	if w == nil {
		code, _ := p.code[shaped]()
		if code == nil {
			return nil
		}
		w = &writer{run: r, Writer: code, machine: register.New(code.Code, r.state)}
		w.memos, w.numerals = map[string]*memo{}, map[int]*numerals{}
		w.machine.Host, w.machine.Rand, r.writers[p.id][shaped] = w, &r.Rand, w
	}
	if r.makesWay(p, w.Writer) || !w.setUp() {
		return nil
	}
	return w
}

// makesWay reports whether the search would narrow values to leave room for a later one, which closed forms do not.
func (r *run) makesWay(p *passes, code *lower.Writer) bool {
	if slices.ContainsFunc(code.Restricted, func(s *bounds.Site) bool { return r.mode(s).isNarrow() }) {
		return true
	}
	if (r.ways.byVar != nil || r.hasReferences) && slices.ContainsFunc(r.system.Sites, func(s *bounds.Site) bool {
		return (r.ways.of(s).proposesTexts() || r.sites[s.ID].list != nil) && s.Region.Within(p.Body)
	}) {
		return true
	}
	if r.ways.square && len(r.rivalSizes(p.Body)) > 1 {
		return true
	}
	return len(r.options.Modes) > 0 && slices.ContainsFunc(r.system.Sites, func(s *bounds.Site) bool {
		_, pushed := r.options.Modes[s.Var]
		return pushed && s.Linked && s.Region.Within(p.Body)
	})
}

// setUp gives the machine what is the same in all passes, and reports whether it fits.
func (w *writer) setUp() bool {
	m := w.machine
	for _, a := range w.Ambient {
		x := w.box.Range(a.Q)
		if _, fits := x.Lo.Int64(); a.Known && (!x.IsPoint() || !fits) {
			return false
		}
		m.Inputs[a.Register] = [...]num.Num{x.Lo, x.Hi}[a.Side].Clamp64()
	}
	for s, r := range w.Pushed {
		shaped := w.options.Shape.ofArray() && canTable(s) && !s.IsSize
		if m.Inputs[r] = 0; w.isPushed(s) || w.isSupplied(s) || shaped {
			m.Inputs[r] = 1
		}
	}
	for k, choice := range w.Code.Choices {
		m.Weigh(k, w.weightsOf(choice.Source))
		m.Preferred[k] = slices.IndexFunc(choice.Source.Alts, func(alt *program.Alt) bool {
			return w.options.Prefer != nil && leadsTo(alt, w.options.Prefer)
		})
	}
	w.Backoff = register.Backoff{}
	for k := range w.Draws {
		if !w.setSource(k) {
			return false
		}
	}
	w.unplanned = append(w.unplanned[:0], m.Sources...)
	w.proposers = w.proposers[:0]
	for _, d := range w.Draws {
		w.proposers = append(w.proposers, w.narrowProposerOf(d.Site))
	}
	clear(w.memos)
	clear(w.numerals)
	return true
}

const (
	// blockBytes is about what a block writes, and what one pass may.
	blockBytes = 128 << 10
	// blockPasses is whole batches and the pass after them. It bounds what a bail takes back.
	blockPasses = 1<<15 + 1
	// promisedRows is the length from which a loop's text is not kept.
	promisedRows = 1 << 14
)

// drawBlock draws passes from the k-th on, and returns how many.
func (w *writer) drawBlock(p *passes, k int) int {
	m, left := w.machine, int64(p.count-k)
	if w.Rests() || !w.lendBudgets(p, k) {
		return 0
	}
	start, try := w.out.mark(), w.try
	if p.Text != nil {
		m.SetString(w.Text, w.spelling)
	} else {
		w.separate(p, k)
		w.openWindow(p, left)
	}
	most := int64(blockPasses)
	if w.Source != nil {
		most = 1 // its choices cannot be made again
	}
	w.try, w.inBlock, m.Work = 0, true, 0
	done, bailed := m.Run(register.Passes{Index: p.index(k), Left: left, Most: most})
	w.try, w.inBlock = try, false
	w.Note(done, bailed)
	w.steps += 1 + m.Work/loweredPerStep
	if done == 0 {
		w.out.undo(start)
		return 0
	}
	w.deadline += m.Work / loweredPerStep // that was no waste, however long the sweeps in it are
	if p.Text == nil {
		w.closeWindow(p)
	}
	w.takeBudgets(p, int(done))
	const bitsPerPass = 16 // enough that a unit does not take its outcomes to be few
	w.placed, w.Bits = w.placed+done, w.Bits+bitsPerPass*done
	return int(done)
}

// openWindow gives the machine room to write. Where a block ends decides what is
// drawn, so the size of the room must not depend on what buffer there happens to be.
func (w *writer) openWindow(p *passes, left int64) {
	m, out := w.machine, &w.out
	room := int(num.Min(p.Body.Bytes.Hi.Mul(num.Int(left)), num.Int(2*blockBytes)).Clamp64()) + 2*w.Code.Margin
	out.reserve(room + w.Code.Margin)
	start := len(out.current)
	m.Cursor = register.Cursor{
		Text: out.current[:start+room+w.Code.Margin], Pos: start, Soft: start + blockBytes, Hard: start + room,
		Spacing: register.SpacingOf(out.inLine, out.due),
	}
	// A promise counts at its longest, which only the plans with room for that can afford.
	m.Promising = p.count >= promisedRows && w.hasRoomForWidest()
}

func (w *writer) closeWindow(p *passes) {
	m, out, sealed := w.machine, &w.out, 0
	for _, promise := range m.Promises {
		out.current, sealed = out.current[:promise.At-sealed], promise.At
		out.promise(promise.Rows*p.Body.Bytes.Hi.Clamp64(), func(piece *output) bool {
			piece.reserve(promise.Room())
			length := promise.Keep(piece.current[len(piece.current):cap(piece.current)], &piece.scratch)
			piece.current = piece.current[:len(piece.current)+length]
			return promise.Rows > 0
		})
	}
	out.current = out.current[:m.Pos-sealed]
	out.spacing = spacing{inLine: m.Spacing != register.Fresh, due: m.Spacing == register.Due}
	clear(m.Promises)
	m.Text = nil
}

// hasRoomForWidest reports whether the input fits even if each number is at its widest.
func (r *run) hasRoomForWidest() bool {
	return len(r.rules) == 0 && (r.system.Widest || !num.Int(r.out.limit).Less(r.system.Root.Bytes.Hi))
}

// lendBudgets gives the machine the budgets of p before the k-th pass, and reports whether they fit.
func (w *writer) lendBudgets(p *passes, k int) bool {
	for id, part := range w.Budgets {
		if slices.ContainsFunc(p.Parts, func(own bounds.Part) bool { return own.Each == part.Each }) && !w.lend(p, id, k) {
			return false
		}
	}
	return true
}

func (w *writer) lend(p *passes, id, k int) bool {
	fits := true
	end := func(v num.Num) int64 {
		clamped := max(-register.Vast, min(v.Clamp64(), register.Vast))
		fits = fits && (v.IsInf() || v == num.Int(clamped))
		return clamped
	}
	part, lent := w.Budgets[id], &w.machine.Budgets[id]
	b := p.budgetOf(part)
	if b == nil {
		each := w.box.Range(part.Each)
		*lent = register.Budget{Each: register.Range{Low: end(each.Lo), High: end(each.Hi)}}
		return fits
	}
	*lent = register.Budget{Each: register.Range{Low: end(b.each.Lo), High: end(b.each.Hi)}, Spent: end(b.spent.Lo)}
	if lent.Binding = b.binding && !b.tabled; lent.Binding {
		lent.Whole = register.Range{Low: end(b.whole.Lo), High: end(b.whole.Hi)}
	}
	if b.shares != nil {
		b.planUpTo(k)
		lent.Aim, lent.Shares, lent.Planned, lent.Loose = b.aim, b.shares[k:], end(b.planned), b.isLoose()
		fits = fits && b.unit == one
	}
	return fits && b.spent.IsPoint()
}

func (p *passes) budgetOf(part *bounds.Part) *budget {
	if i := slices.IndexFunc(p.budgets, func(b budget) bool { return b.Part == part }); i >= 0 {
		return &p.budgets[i]
	}
	return nil
}

// takeBudgets adds to the budgets of p what so many passes have spent.
func (w *writer) takeBudgets(p *passes, done int) {
	for i := range p.budgets {
		b := &p.budgets[i]
		id := slices.Index(w.Budgets, b.Part)
		if id < 0 {
			b.spent = b.spent.Add(b.each.Mul(bounds.Point(num.Int(int64(done)))))
			continue
		}
		lent := &w.machine.Budgets[id]
		if b.spent = bounds.Point(num.Int(lent.Spent)); b.shares != nil {
			b.planned, b.counted = num.Int(lent.Planned), b.counted+done
		}
	}
}
