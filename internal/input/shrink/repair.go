package shrink

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// repairRounds bounds a chain such as: fewer rows, so a lower m, so a lower k <= m, so a shorter list.
const repairRounds = 4

// repair walks the tree and restores what an edit has plainly broken. A sequence
// is shortened to its count, or the count lowered if the sequence is pinned. A
// comparison is restored by moving one of its variables, or by dropping its row.
// A branch that is no longer taken gives way to a new one.
func (e *edit) repair() {
	for range repairRounds {
		r := &repairer{edit: e, env: newEnv(e.program)}
		r.scope(e.program.Scopes[0], e.root.Body, row{})
		if e.dropRows(r.hopeless); r.hopeless == nil && !r.unsettled {
			return
		}
	}
}

type repairer struct {
	*edit
	env
	hopeless  []row
	unsettled bool // a value has changed that something before it may depend on
}

func (r *repairer) scope(scope *program.Scope, body []*match.Step, at row) {
	facts := &r.scopes[scope.ID]
	for _, v := range facts.vars {
		r.latest[v.ID], r.columns[v.ID] = nil, nil
	}
	for _, sum := range facts.sums {
		r.terms[sum.ID] = nil
	}
	r.steps(body, at)
	for _, rel := range facts.relations {
		r.restore(rel)
	}
}

func (r *repairer) steps(steps []*match.Step, at row) {
	for _, step := range steps {
		switch n := step.Node.(type) {
		case *program.Read:
			r.read(step, n, at)
		case *program.Loop:
			r.loop(step, n)
		case *program.If:
			r.branch(step, n)
			r.steps(step.Body, at)
		case *program.Call:
			for i, param := range n.Rule.Params {
				r.setIndex(param, step.Subs[i])
			}
			r.scope(n.Rule.Scope, step.Body, at)
		default:
			r.steps(step.Body, at)
		}
	}
}

// branch builds the other side of an If whose condition has changed.
func (r *repairer) branch(step *match.Step, node *program.If) {
	holds, known := r.truth(node.Cond)
	alt, body := 1, node.Else
	if holds {
		alt, body = 0, node.Then
	}
	if known && alt != step.Alt {
		r.save(step)
		step.Alt, step.Body = alt, r.build(body)
	}
}

// mostBuilt is the most passes that a loop which build made may get.
const mostBuilt = 8

func (r *repairer) loop(step *match.Step, loop *program.Loop) {
	first, direction := int64(1), int64(1)
	known := loop.Open
	if !loop.Open {
		if count, ok := r.whole(r.passes[loop.ID]); ok && step.Alt == undecided && count <= mostBuilt {
			for int64(len(step.Passes)) < count {
				step.Passes = append(step.Passes, &match.Pass{Body: r.build(loop.Body)})
			}
		}
		if from, to := r.resize(step, r.passes[loop.ID], len(step.Passes)); from < to {
			r.setPasses(step, slices.Delete(slices.Clone(step.Passes), from, to))
		}
		if first, known = r.whole(loop.From); loop.Down {
			first, direction = first+int64(len(step.Passes))-1, -1
		}
	}
	for i, pass := range step.Passes {
		r.indices[loop.Index.ID], r.bound[loop.Index.ID] = first+int64(i)*direction, known
		r.scope(loop.Scope, pass.Body, row{step, pass})
	}
}

// resize reconciles a sequence with its count, and returns the range to cut out of it.
func (r *repairer) resize(step *match.Step, count *program.Expr, length int) (from, to int) {
	want, ok := r.whole(count)
	excess := int64(length) - max(want, 0)
	if !ok || excess == 0 {
		return 0, 0
	}
	if r.pinned[step] && r.shift(program.LinearOf(count).Parts, num.Int(int64(length)-want), true) || excess < 0 {
		return 0, 0
	}
	var tail int64
	if r.count > 0 && excess%r.count == 0 {
		tail = min(r.tail, int64(length)) * (excess / r.count)
	}
	from = int(max(0, int64(length)-tail-excess))
	return from, from + int(excess)
}

func (r *repairer) read(step *match.Step, read *program.Read, at row) {
	v, facts := read.Var, r.of(read.Var)
	if facts.balanced && r.pinned[step] {
		r.setText(step, dropUnmatched(step.Text))
	}
	if facts.length != nil {
		from, to := r.resize(step, facts.length, len(step.Text))
		r.setText(step, step.Text[:from]+step.Text[to:])
	}
	if facts.palindrome {
		r.setText(step, mirror(step.Text))
	}
	r.latest[v.ID] = step
	for _, sum := range facts.sums {
		r.terms[sum.ID] = append(r.terms[sum.ID], step)
	}
	if v.Dims == 1 && facts.lookedUp {
		if sub, ok := r.whole(read.Subs[0]); ok {
			if r.columns[v.ID] == nil {
				r.columns[v.ID] = map[int64]*match.Step{}
			}
			r.columns[v.ID][sub] = step
		}
	}
	for _, rel := range facts.relations {
		if r.aim(rel, read) && !r.restore(rel) && at.loop != nil {
			r.hopeless = append(r.hopeless, at)
		}
		r.release(rel)
	}
}

// aim sets a relation's free indices so that its trigger is the element just read.
func (r *repairer) aim(rel relation, read *program.Read) bool {
	r.trigger = rel.trigger
	for i, sub := range rel.subscripts {
		value, ok := r.whole(read.Subs[i])
		if !ok || r.bound[sub.index.ID] && r.indices[sub.index.ID] != value-sub.offset {
			return false
		}
		r.setIndex(sub.index, value-sub.offset)
	}
	return true
}

func (r *repairer) release(rel relation) {
	r.trigger = nil
	for _, sub := range rel.subscripts {
		r.bound[sub.index.ID] = false
	}
}

// restore reports whether a relation now holds, as far as is known.
func (r *repairer) restore(rel relation) bool {
	left, leftKnown := r.number(rel.test.Args[0])
	right, rightKnown := r.number(rel.test.Args[1])
	if !leftKnown || !rightKnown {
		return true
	}
	room := right.Sub(left)
	switch rel.test.Op {
	case program.OpNe:
		return room.Sign() != 0
	case program.OpEq:
		return room.Sign() == 0 || r.shift(rel.parts, room, true)
	case program.OpLt:
		if room.Sign() > 0 {
			return true
		}
		room = room.Sub(one)
	}
	return room.Sign() >= 0 || r.turnEdge(rel) || r.shift(rel.parts, room, false)
}

// turnEdge restores u < v by swapping the ends of an edge.
func (r *repairer) turnEdge(rel relation) bool {
	u, v := variable(rel.test.Args[0]), variable(rel.test.Args[1])
	if u == nil || v == nil || u == v || !r.of(u).isEnd || !r.of(v).isEnd {
		return false
	}
	low, high := r.step(rel.test.Args[0]), r.step(rel.test.Args[1])
	if varOf(low) == nil || varOf(high) == nil || !high.Num.Less(low.Num) {
		return false
	}
	r.swap(low, high)
	return true
}

func (e *edit) swap(a, b *match.Step) {
	was := a.Num
	e.setNumber(a, b.Num)
	e.setNumber(b, was)
}

// shift changes a sum by change, through one of its parts. Unless exact is set,
// it may overshoot, and only lowers values.
func (r *repairer) shift(parts []program.Multiple, change num.Num, exact bool) bool {
	for _, part := range slices.Backward(parts) {
		if variable(part.X) == nil || !exact && part.Factor.Sign() < 0 {
			continue
		}
		step := r.step(part.X)
		if step == nil || varOf(step) == nil || r.pinned[step] {
			continue
		}
		facts, value := r.of(part.X.Var), step.Num.Add(change.Quo(part.Factor))
		if !exact && part.X.Var.Type == program.Integer {
			value = value.Floor()
		}
		if !value.Less(facts.lo) && !facts.hi.Less(value) && (value.IsInt() || part.X.Var.Type == program.Decimal) {
			r.setNumber(step, value)
			r.unsettled = true
			return true
		}
	}
	for _, part := range parts {
		if part.X.Op == program.OpAggregate && (exact || part.Factor.Sign() > 0) {
			return r.spread(r.terms[part.X.Aggregate.ID], change.Quo(part.Factor))
		}
	}
	return false
}

// spread adds change to the terms of a sum, the last first, each within its range.
func (r *repairer) spread(terms []*match.Step, change num.Num) bool {
	for _, step := range slices.Backward(terms) {
		if v := varOf(step); v != nil && !r.pinned[step] && change.Sign() != 0 {
			value := num.Min(num.Max(step.Num.Add(change), r.of(v).lo), r.of(v).hi)
			change = change.Sub(value.Sub(step.Num))
			r.setNumber(step, value)
			r.unsettled = true
		}
	}
	return change.Sign() == 0
}

// mirror makes a palindrome of text's first half.
func mirror(text string) string {
	out := []byte(text)
	for i := range len(out) / 2 {
		out[len(out)-1-i] = out[i]
	}
	return string(out)
}

// dropUnmatched removes the brackets that have lost their partners.
func dropUnmatched(text string) string {
	const openers, closers = "([{", ")]}"
	out := []byte(text)
	var open []int
	for i, c := range out {
		switch kind := strings.IndexByte(closers, c); {
		case strings.IndexByte(openers, c) >= 0:
			open = append(open, i)
		case kind < 0:
		case len(open) > 0 && out[open[len(open)-1]] == openers[kind]:
			open = open[:len(open)-1]
		default:
			out[i] = 0
		}
	}
	for _, i := range open {
		out[i] = 0
	}
	return strings.ReplaceAll(string(out), "\x00", "")
}
