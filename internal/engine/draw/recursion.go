package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A call that changes no counter is free: only chance ends such recursion, and
// `<S> -> <S> <S> | "x"` may never end. Each free call burns fuel, and once
// that is gone, choices take the alternative that needs the fewest more.

const (
	unreachableHeight = 1 << 20
	// maxDepth keeps the Go stack, at about 2 KB a level, inside its limit on 32-bit systems too.
	maxDepth = 100_000
)

func isFree(call *program.Call) bool {
	return !slices.ContainsFunc(call.Args, func(arg *program.Expr) bool { return arg.Op != program.OpIndex })
}

func (pl *plan) measureRules() {
	pl.heights = slices.Repeat([]int{unreachableHeight}, len(pl.program.Rules))
	for changed := true; changed; {
		changed = false
		for _, rule := range pl.program.Rules {
			if height := pl.height(rule.Body); height < pl.heights[rule.ID] {
				pl.heights[rule.ID], changed = height, true
			}
		}
	}
	for _, rule := range pl.program.Rules {
		rule.Body.Walk(func(n program.Node) {
			if call, ok := n.(*program.Call); ok && len(call.Args) == 0 && len(rule.Params) == 0 {
				pl.endless = call
			}
		})
	}
}

// height returns the fewest free calls with which b can be finished.
func (pl *plan) height(b program.Block) int {
	total := 0
	for _, n := range b {
		switch n := n.(type) {
		case *program.Call:
			if total += pl.heights[n.Rule.ID]; isFree(n) {
				total++
			}
		case *program.Loop:
			if !n.Open || !n.From.Equal(program.Int(0)) {
				total += pl.height(n.Body)
			}
		case *program.If:
			total += min(pl.height(n.Then), pl.height(n.Else))
		case *program.Choice:
			least := unreachableHeight
			for _, alt := range n.Alts {
				least = min(least, pl.height(alt.Body))
			}
			total += least
		}
	}
	return min(total, unreachableHeight)
}

func (r *run) recursionFuel() int {
	switch {
	case len(r.rules) == 0 && !r.hasEndlessLoop:
		return 1
	case r.size == Min:
		return 0
	case r.size == Small:
		return smallMost
	}
	fuel := 16 << r.Intn(7)
	for int64(fuel) < min(r.options.MaxBytes, 1<<28) && r.OneIn(4) {
		fuel *= 2
	}
	return fuel
}

// spineDepth is for the shape Deep. Fuel alone rarely nests far, since most alternatives end at once.
func (r *run) spineDepth() int {
	if r.options.Shape != Deep || r.endless == nil || r.size == Min {
		return 0
	}
	most := 64
	if r.size != Small {
		most <<= r.Intn(6)
	}
	return (1 + r.Intn(most)) >> min(r.strategy.attempt, 16)
}

func calls(b program.Block) (found bool) {
	b.Walk(func(n program.Node) {
		_, isCall := n.(*program.Call)
		found = found || isCall
	})
	return found
}

// noLargest ends a run that was asked for the largest of endlessly many sizes.
func (r *run) noLargest(source bounds.Source) bool {
	r.stop = &Error{
		Reason: ErrTooLarge, Pos: source.Pos, Message: "there is no largest input, since " + source.Text + " can repeat without end",
		Hint: "give the rule a counter, or choose another size",
	}
	return false
}

func sourceOf(n *program.Call) bounds.Source {
	return bounds.Source{Pos: n.Pos, Text: "<" + n.Rule.Name + ">"}
}

func (r *run) call(s *step, n *program.Call) bool {
	if r.options.Size == Max && r.endless != nil {
		return r.noLargest(sourceOf(n))
	}
	var counters [4]int64
	args := counters[:0]
	for _, arg := range s.args {
		v, status := arg(r.state)
		counter, ok := v.Int64()
		if !ok || status != machine.OK {
			return r.reject(sourceOf(n))
		}
		args = append(args, counter)
	}
	ok := r.descend(n, isFree(n))
	if body := r.rules[n.Rule.ID]; r.drawsFreely(body) {
		ok = ok && r.performAll(body.expansion)
	} else {
		ok = ok && r.activate(n.Rule, args)
	}
	r.ascend()
	return ok
}

// descend starts a call, and reports whether its rule may be drawn. Either way ascend ends it.
func (r *run) descend(n *program.Call, burnsFuel bool) bool {
	if r.depth++; r.depth > maxDepth {
		return r.tooDeep(n)
	}
	if r.depth > r.spine {
		r.spine = 0
	}
	if burnsFuel && r.spine == 0 {
		r.fuel--
	}
	r.steps++
	return r.hasRoom(0)
}

func (r *run) ascend() { r.depth, r.spine = r.depth-1, 0 }

func (r *run) tooDeep(n *program.Call) bool {
	return r.tooLarge(n.Pos, sourceOf(n).Text+" nests more than 100,000 deep")
}

// activate draws a rule with these counters.
func (r *run) activate(rule *program.Rule, counters []int64) bool {
	body, mark, at, floor := r.rules[rule.ID], r.box.Mark(), r.box.At, r.columnFloor
	r.state.Enter(rule.Scope)
	r.box.Forget(body.region)
	for k, counter := range counters {
		r.state.SetIndex(rule.Params[k], counter)
		r.box.Set(body.region.Param(k), bounds.Point(num.Int(counter)))
	}
	r.columnFloor = len(r.columns)
	ok := r.enter(body.region, 0) && r.block(body)
	r.dropColumns(r.columnFloor)
	if r.columnFloor = floor; ok {
		r.state.Leave(rule.Scope)
		r.box.Undo(mark)
		r.box.At = at
	}
	return ok
}
