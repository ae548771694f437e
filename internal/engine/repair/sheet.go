package repair

import (
	"bytes"
	"container/heap"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A sheet is the values of one input, and what its constraints make of them.
type sheet struct {
	numbers, letters []*cell
	lists            [][]list // by Loop.ID
	graphs           []*graph
	terms            int32

	broken []*demand
	total  int64
	// worsened lists the demands whose cost has risen since it was last emptied.
	worsened []*demand
	trail    []change
	stale    letQueue
	work     int64
}

// A cell is a value that can change: a number in units of its last place, or the rank of a word or a letter.
type cell struct {
	term
	*format
	at, drawn  int64
	lo, hi     int64
	start, end int32 // in the draft
	// move numbers the last move that changed it.
	move int64
}

// A format says what the values of some cells stand for.
type format struct {
	spelling numeral.Spelling
	scale    num.Num
	options  []string
}

func (c *cell) valueAt(at int64) value {
	if c.options != nil {
		return value{text: c.options[at]}
	}
	return value{n: num.Int(at).Quo(c.scale)}
}

type change struct {
	cell *cell
	from int64
}

// A demand is one instance of a constraint.
type demand struct {
	term         *term
	graph        *graph // in place of term
	cost, weight int64
	place        int32 // in broken
	failures     int32
}

func (s *sheet) charge(d *demand, cost int64) {
	if cost > d.cost {
		s.worsened = append(s.worsened, d)
	}
	switch {
	case d.cost == 0 && cost > 0:
		d.place, s.broken = int32(len(s.broken)), append(s.broken, d)
	case d.cost > 0 && cost == 0:
		last := s.broken[len(s.broken)-1]
		s.broken[d.place], last.place = last, d.place
		s.broken = s.broken[:len(s.broken)-1]
	}
	s.total, d.cost = s.total+(cost-d.cost)*(d.weight+1), cost
}

func (t *term) cost() int64 {
	switch {
	case t.status == machine.Undefined:
		return nearest
	case t.status != machine.OK || t.isTrue():
		return 0
	}
	return int64(max(t.flip, nearest))
}

// newTerm evaluates t, which becomes a constant if its arguments are.
func (s *sheet) newTerm(t term) *term {
	s.terms++
	s.work++
	t.order = s.terms
	isConstant := t.kind != lookup && !slices.ContainsFunc(t.args, (*term).canChange)
	if t.value = s.evaluate(&t); isConstant {
		t.kind, t.args = constant, nil
	}
	return &t
}

func (t *term) canChange() bool { return t.kind != constant }

// enliven has t kept up to date from now on.
func (s *sheet) enliven(t *term) {
	if t.isLive || t.kind == constant || t.kind == input {
		return
	}
	t.isLive = true
	for _, arg := range t.args {
		s.watch(t, arg)
	}
	t.value = s.evaluate(t)
}

func (s *sheet) watch(watcher, t *term) {
	if s.enliven(t); t.canChange() {
		t.watchers = append(t.watchers, watcher)
	}
}

// require makes a demand of a condition. A plain bound that holds only narrows its cell.
func (s *sheet) require(t *term) {
	if isBound := t.narrowsCell(); t.cost() == 0 && (isBound || t.kind == constant) || t.demand != nil {
		return
	}
	s.enliven(t)
	t.demand = &demand{term: t}
	s.charge(t.demand, t.cost())
}

func (t *term) narrowsCell() bool {
	if t.kind != comparison || t.op != program.OpLe && t.op != program.OpLt || t.status != machine.OK {
		return false
	}
	low, high := t.args[0], t.args[1]
	switch {
	case low.kind == input && high.kind == constant:
		most := high.n.Mul(low.cell.scale).Floor()
		if t.op == program.OpLt {
			most = high.n.Mul(low.cell.scale).Ceil().Sub(one)
		}
		low.cell.hi = max(min(low.cell.hi, most.Clamp64()), low.cell.lo)
	case low.kind == constant && high.kind == input:
		least := low.n.Mul(high.cell.scale).Ceil()
		if t.op == program.OpLt {
			least = low.n.Mul(high.cell.scale).Floor().Add(one)
		}
		high.cell.lo = min(max(high.cell.lo, least.Clamp64()), high.cell.hi)
	default:
		return false
	}
	return true
}

// set changes a cell, to the nearest value in its range.
func (s *sheet) set(c *cell, at int64) {
	if at = min(max(at, c.lo), c.hi); at != c.at {
		s.trail = append(s.trail, change{c, c.at})
		s.assign(c, at)
	}
}

// undo takes back the changes since the trail was last emptied.
func (s *sheet) undo() {
	for k, ch := range slices.Backward(s.trail) {
		if k == 0 || s.trail[k-1].cell != ch.cell {
			s.assign(ch.cell, ch.from)
		}
	}
	s.trail = s.trail[:0]
}

func (s *sheet) assign(c *cell, at int64) {
	c.at, c.value = at, c.valueAt(at)
	for s.notify(&c.term); len(s.stale) > 0; {
		let := heap.Pop(&s.stale).(*term)
		let.isQueued = false
		s.refresh(let)
	}
}

func (s *sheet) notify(t *term) {
	for _, w := range t.watchers {
		if !w.isLet {
			s.refresh(w)
		} else if !w.isQueued {
			w.isQueued = true
			heap.Push(&s.stale, w)
		}
	}
}

func (s *sheet) refresh(t *term) {
	s.work++
	if v := s.evaluate(t); v != t.value {
		if t.value = v; t.demand != nil {
			s.charge(t.demand, t.cost())
		}
		s.notify(t)
	}
}

// A letQueue is a heap of terms, the earliest first.
type letQueue []*term

func (q letQueue) Len() int           { return len(q) }
func (q letQueue) Less(i, j int) bool { return q[i].order < q[j].order }
func (q letQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *letQueue) Push(t any)        { *q = append(*q, t.(*term)) }

func (q *letQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// print returns draft with the present values.
func (s *sheet) print(draft []byte) []byte {
	draft = bytes.Clone(draft)
	for _, c := range s.letters {
		draft[c.start] = c.text[0]
	}
	out, done := make([]byte, 0, len(draft)), int32(0)
	for _, c := range s.numbers {
		if out, done = append(out, draft[done:c.start]...), c.end; c.options != nil {
			out = append(out, c.text...)
		} else {
			out = c.spelling.Append(out, num.Int(c.at))
		}
	}
	return append(out, draft[done:]...)
}
