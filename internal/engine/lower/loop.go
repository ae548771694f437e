package lower

import (
	"cmp"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A loop is laid out so that a pass takes one jump:
//
//	       go to exit if there is no pass
//	       what is the same in all passes
//	       go to head
//	again: Between
//	head:  batch
//	       Body
//	       next -> again
//	exit:

// loop is a loop of the layout, a sweep, or the characters of a string.
type loop struct {
	source *program.Loop // nil for the other two
	index  *program.Index
	step   int64
	// nodes are those of a pass, and body lowers them.
	nodes program.Block
	body  func()

	outermost    bool
	first, count expr
	// optional, if set, is how many of the last passes need not be made.
	optional expr
	// doubtful means that the text may not tell whether there is another.
	doubtful bool

	indexRegister, leftRegister register.Register
	// at and left are those two in a pass.
	at, left expr

	// These lines mark the parts, for batches.
	again, batch, next *line
}

func (l *lowerer) layoutLoop(n *program.Loop) *loop {
	if l.at = n.Pos; n.Scope.Retained {
		l.refuse("a constraint on its passes waits for a value that comes after them")
	}
	n.Body.Walk(func(inner program.Node) {
		if call, ok := inner.(*program.Call); ok {
			l.node(call)
		}
	})
	if openingOf(n.Body, l.side.isOptional) == mayBeEmpty {
		inner := slices.IndexFunc(n.Body, func(n program.Node) bool {
			_, isLoop := n.(*program.Loop)
			return isLoop
		})
		if inner < 0 {
			l.refuse("a pass may be empty")
		}
		l.mustRun[n.Body[inner]] = true
	}
	lp := &loop{source: n, index: n.Index, step: 1, nodes: n.Body, body: func() { l.block(n.Body) }}
	if n.Down {
		lp.step = -1
	}
	return lp
}

// outerLoop lowers the loop whose passes the general engine asks for.
func (l *lowerer) outerLoop(lp *loop) {
	lp.outermost, lp.indexRegister, lp.leftRegister = true, register.Index, register.Left
	lp.count = l.input(register.Left, 1, Farthest)
	if lp.source != nil {
		l.scope = lp.source.Scope
	}
	l.repeat(lp)
	if lp.source != nil {
		l.lineRegister()
	}
}

func (l *lowerer) innerLoop(n *program.Loop) {
	lp := l.layoutLoop(n)
	from, to := l.integer(n.From), l.Int(Farthest)
	if n.To != nil {
		to = l.integer(n.To)
	}
	switch {
	case n.Open:
		l.require(l.AtMost(from, to), bail)
		least, most := l.side.passes(n, l.Max(from, l.Int(0)), l.Max(l.Min(to, l.Int(Farthest)), l.Int(0)))
		if lp.first, lp.count = l.Int(1), most; least != most {
			lp.optional = l.Sub(most, least)
		}
	case n.Down:
		lp.first, lp.count = to, l.Max(l.Plus(l.Sub(to, from), 1), l.Int(0))
	default:
		lp.first, lp.count = from, l.Max(l.Plus(l.Sub(to, from), 1), l.Int(0))
	}
	if l.mustRun[n] {
		l.require(l.Less(cmp.Or(lp.optional, l.Int(0)), lp.count), bail)
	}
	l.flush()
	l.repeat(lp)
}

// repeat lowers the passes of lp.
func (l *lowerer) repeat(lp *loop) {
	watcher, exit := l.side.watchLoop(lp), l.newLabel()
	written := l.written(lp.nodes)
	l.markAbsent(written)
	if !lp.outermost {
		lp.indexRegister, lp.leftRegister = l.fresh(1), l.fresh(1)
		l.within(lp.first, -Farthest, Farthest)
		l.within(lp.count, 0, Farthest)
		l.move(lp.indexRegister, lp.first)
		l.move(lp.leftRegister, lp.count)
	}
	before, forget := l.snapshot(), l.conditional()
	var skipped []spacing
	if lp.source != nil && (lp.count.Lo == 0 || lp.optional != nil && !lp.outermost) {
		skipped = append(skipped, l.leave())
	}
	if l.require(l.Less(l.Int(0), lp.count), exit); lp.optional != nil && !lp.outermost {
		l.decideToGoOn(lp, lp.count, true, exit)
	}
	watcher.start(exit)
	l.passes(lp, written, watcher, exit)
	forget()
	l.place(exit)
	if l.join(written, []snapshot{before, l.snapshot()}); lp.source != nil {
		l.line = merge(append(skipped, l.line)...)
		l.forgetScope(lp.source.Scope)
		l.watcher.passes(lp)
	}
	watcher.end()
}

// within bails unless f is from lo to hi.
func (l *lowerer) within(f expr, lo, hi int64) {
	if f.Lo < lo || f.Hi > hi {
		l.emit(instruction{Op: register.RequireWithin, A: l.reg(f), B: l.constant(lo), C: l.constant(hi)})
	}
}

// decideToGoOn goes to exit if an open loop, which could make left more passes, makes none.
func (l *lowerer) decideToGoOn(lp *loop, left expr, first bool, exit label) {
	goOn, forget := l.newLabel(), l.conditional()
	l.require(l.AtMost(left, lp.optional), goOn)
	lp.doubtful = !l.side.goOn(lp.source, first, exit) || lp.doubtful
	forget()
	l.place(goOn)
}

func (l *lowerer) passes(lp *loop, written []*variable, watcher loopWatcher, exit label) {
	solid := lp.source != nil && openingOf(lp.nodes, l.side.isOptional) == withItem
	// arrive leaves the line as the head takes it, whichever way that is reached.
	arrive := func() {
		if solid {
			l.startItem()
		} else if lp.source != nil {
			l.lineRegister()
		}
		if lp.source != nil {
			l.flush()
			l.last = nil
		}
	}
	arrive()
	floor := l.Int(0)
	if lp.outermost {
		floor = l.input(register.Stop, 0, Farthest)
	}
	floorRegister, optionalFloor := l.reg(floor), register.Zero
	if lp.optional != nil {
		optionalFloor = l.reg(l.Max(floor, lp.optional))
	}
	ascend, again, head := l.descend(), l.newLabel(), l.newLabel()
	l.place(head)
	lp.batch = l.emit(instruction{Op: register.Batch, A: lp.indexRegister, B: lp.leftRegister, C: floorRegister})
	l.startPass(lp, written)
	watcher.enter()
	lp.body()
	watcher.leave()
	next := instruction{Op: register.Next, A: lp.indexRegister, B: lp.leftRegister, C: l.constant(lp.step), D: floorRegister, Else: again}
	if lp.outermost {
		next.Op = register.NextBlock
	}
	body, end := l.levels[l.depth()], l.line
	if lp.source != nil {
		l.endPass(lp.source)
		end = l.leave()
		if !end.dynamic {
			// The move belongs after the last pass, and not in each.
			body.lines = body.lines[:len(body.lines)-1]
		}
	}
	lp.next = l.emit(next)
	lines := body.lines
	ending := l.newLabel()
	l.betweenPasses(lp, again, head, ending, arrive)
	body.lines = append(body.lines, lines...)
	if l.place(ending); lp.source != nil {
		if l.line = end; !end.dynamic {
			body.lines = append(body.lines, end.moves...)
		}
	}
	if lp.doubtful {
		lp.batch.C = optionalFloor
	}
	ascend()
	l.loops = append(l.loops, lp)
	delete(l.indices, lp.index)
}

// betweenPasses starts the code of the loop anew, with what stands between two passes.
func (l *lowerer) betweenPasses(lp *loop, again, head, ending label, arrive func()) {
	own := l.levels[l.depth()]
	own.lines = nil
	entry := l.emit(instruction{Op: register.Jump, Else: head})
	l.place(again)
	lp.again = own.lines[len(own.lines)-1]
	if lp.optional != nil {
		l.decideToGoOn(lp, l.input(lp.leftRegister, 1, Farthest), false, ending)
	}
	if lp.source != nil {
		for _, n := range lp.source.Between {
			l.node(n)
		}
	}
	arrive()
	entry.dormant = own.lines[len(own.lines)-1] == lp.again
}

func (l *lowerer) startPass(lp *loop, written []*variable) {
	lp.at, lp.left = l.input(lp.indexRegister, -2*Farthest, 2*Farthest), l.input(lp.leftRegister, 1, Farthest)
	l.indices[lp.index], l.indexRegisters[lp.indexRegister] = lp.at, true
	if l.carry(written, lp.outermost); lp.source != nil {
		l.forgetScope(lp.source.Scope)
		l.commit()
	}
}

// endPass empties the arrays and the predicates of a pass, as the exact machine expects them.
func (l *lowerer) endPass(n *program.Loop) {
	l.forgetHistories(n.Scope)
	for _, v := range l.program.Vars {
		if id, used := l.arrays[v]; used && v.Scope == n.Scope {
			l.emit(instruction{Op: register.Clear, Data: id})
		}
	}
	for _, a := range l.program.Aggregates {
		if id, used := l.feeds[a]; used && a.Scope == n.Scope {
			l.emit(instruction{Op: register.Shut, Data: id})
		}
	}
}

// sweepLoop returns a sweep without its range.
func (l *lowerer) sweepLoop(n *program.Sweep) *loop {
	lp := &loop{index: n.Index, step: 1}
	for _, a := range n.Body {
		lp.nodes = append(lp.nodes, a)
	}
	lp.body = func() {
		for _, a := range n.Body {
			l.action(a)
		}
	}
	return lp
}

func (l *lowerer) sweep(n *program.Sweep) {
	if l.countCharacters(n) {
		return
	}
	from, to, lp := l.value(n.From), l.value(n.To), l.sweepLoop(n)
	first, last := l.guarded(n, l.DivUp(from.f, from.over), l.Div(to.f, to.over))
	lp.first = first
	count := l.Max(l.Plus(l.Sub(last, first), 1), l.Int(0))
	lp.count = l.Select(l.isOK(l.meet(from.outcome, to.outcome)), count, l.Int(0))
	// Each pass but the first comes after the effects of those before it.
	program.Block{n}.Walk(func(inner program.Node) {
		switch inner.(type) {
		case *program.Sweep, *program.Check:
		default:
			l.commit()
		}
	})
	l.repeat(lp)
}

// guarded cuts the range of a sweep to the passes in which its one check applies, as under `if i < j`.
func (l *lowerer) guarded(n *program.Sweep, first, last expr) (from, to expr) {
	check := n.OnlyCheck()
	if check == nil || check.Cond == nil || check.Cond.Op != program.OpLt && check.Cond.Op != program.OpLe {
		return first, last
	}
	low, high, gap := check.Cond.Args[0], check.Cond.Args[1], int64(0)
	if check.Cond.Op == program.OpLt {
		gap = 1
	}
	switch {
	case low.Op != program.OpIndex || high.Op != program.OpIndex:
	case low.Index == n.Index && high.Index != n.Index:
		last = l.Min(last, l.Plus(l.integer(high), -gap))
	case high.Index == n.Index && low.Index != n.Index:
		first = l.Max(first, l.Plus(l.integer(low), gap))
	}
	return first, last
}

// SweepObstacles lists the outermost sweeps of p that neither engine can lower.
func SweepObstacles(p *program.Program) (obstacles []Obstacle) {
	for _, n := range p.Body {
		if sweep, ok := n.(*program.Sweep); ok {
			if _, obstacle := SweepOf(p, sweep, false); obstacle != nil {
				obstacles = append(obstacles, *obstacle)
			}
		}
	}
	return obstacles
}

// SweepOf lowers n as a loop of one pass, for a sweep that stands outside every lowered loop.
// Where its OnlyCheck fails, it halts before that pass, and does not bail.
func SweepOf(p *program.Program, n *program.Sweep, watch bool) (lowered *Reader, obstacle *Obstacle) {
	obstacle = attempt(func() {
		l := newLowerer(p)
		l.side = newReader(l)
		if watch {
			l.watcher = &watcher{lowerer: l}
		}
		end := l.newLabel()
		l.outerLoop(&loop{nodes: program.Block{n}, body: func() {
			if n.OnlyCheck() != nil {
				l.rejected = end
			}
			l.sweep(n)
		}})
		l.place(end)
		lowered = &Reader{Code: l.finish(program.Block{n}), Probes: l.watcher.list()}
		lowered.Code.Margin = 0
	})
	return lowered, obstacle
}
