package draw

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// block draws one visit to a region. After a failure the caller undoes it.
func (r *run) block(b *block) bool {
	for i := range b.lines {
		l := &b.lines[i]
		if !l.retry {
			if !r.line(l) {
				return false
			}
			continue
		}
		u := r.begin()
		for !r.line(l) {
			if !r.again(&u, lineAllowance) {
				return r.end(&u, false)
			}
		}
		r.end(&u, true)
	}
	return r.settleAccounts(b.region)
}

// settleAccounts tells the look-ahead what the region has added to each tally.
func (r *run) settleAccounts(region *bounds.Region) bool {
	r.box.Move(region, region.End)
	if !region.Active || region.Parent == nil {
		return true
	}
	for _, account := range region.Accounts {
		if sum, exists := r.box.Eval(account.Sum); exists && !r.box.Narrow(account.Into, sum) {
			return r.reject(*account.Tally.Source)
		}
	}
	return true
}

func (r *run) line(l *line) bool {
	for i := range l.steps {
		if !r.step(&l.steps[i]) {
			return false
		}
	}
	return true
}

func (r *run) step(s *step) bool {
	switch n := s.node.(type) {
	case *program.Text:
		r.out.text(n.Value)
	case *program.Gap:
		r.out.gap()
	case *program.Read:
		return r.read(s) && r.hasRoom(0)
	case *program.Loop:
		return r.loop(s)
	case *program.Choice:
		return r.choice(s, n)
	case *program.If:
		holds, status := s.fork.cond(r.state)
		if status == machine.Undefined {
			return r.reject(bounds.Source{Pos: n.Pos, Text: "this condition, which is undefined"})
		}
		taken := 1
		if holds && status == machine.OK {
			taken = 0
		}
		return r.branch(s, taken)
	case *program.Call:
		if !r.call(s, n) {
			return false
		}
	case *program.Dead:
		return r.reject(bounds.Source{Pos: n.Pos, Text: n.Reason})
	}
	return r.perform(s)
}

// perform runs the effects of a step.
func (r *run) perform(s *step) bool { return r.performAll(s.effects) }

func (r *run) performAll(effects []effect) bool {
	for _, effect := range effects {
		if !effect(r) {
			return false
		}
	}
	return true
}

// enter moves the look-ahead into a region, and reports whether it can be drawn.
func (r *run) enter(region *bounds.Region, at int) bool {
	r.box.Move(region, at)
	return !region.Active || r.box.Enter(region) || r.refuted()
}

func (r *run) branch(s *step, k int) bool {
	b := s.fork.branches[k]
	if !r.enter(b.region, s.fork.At+1) || !r.block(b) {
		return false
	}
	r.box.Move(b.region.Parent, s.fork.branches[len(s.fork.branches)-1].region.End)
	return r.perform(s)
}

// choice tries the alternatives in a random order, by their weights.
func (r *run) choice(s *step, n *program.Choice) bool {
	base := len(r.words)
	defer func() { r.words = r.words[:base] }()
	r.words = append(r.words, s.fork.all...)
	u := r.begin()
	u.variants = len(n.Alts)
	for left := len(n.Alts); left > 0; left-- {
		untried := r.words[base : base+left]
		i := r.pickAlt(s.fork, n, untried)
		order := r.Bits - u.bits
		r.Bits = u.bits // if this fails too, every alternative will have been tried
		k := untried[i]
		copy(untried[i:], untried[i+1:])
		if r.branch(s, int(k)) {
			r.Bits += order
			return r.end(&u, true)
		}
		if !r.again(&u, loopAllowance+int64(len(n.Alts))*passAllowance) {
			break
		}
	}
	return r.end(&u, false)
}

// pickAlt returns a position in untried.
func (r *run) pickAlt(f *fork, n *program.Choice, untried []int64) int {
	if preferred := r.options.Prefer; preferred != nil && r.fuel > 0 && r.try < 2 {
		if i := slices.IndexFunc(untried, func(k int64) bool { return leadsTo(n.Alts[k], preferred) }); i >= 0 {
			return i
		}
	}
	if n.Optional && len(untried) == 2 && r.size == Min {
		return 0
	}
	if n.Optional && len(untried) == 2 && r.size == Max && r.fuel > 0 {
		return 1
	}
	if len(untried) < len(f.weights) {
		return r.pickAmong(f, n, untried)
	}
	return r.Weighted(r.weightsNow(f, n))
}

// weightsNow returns the weights of all alternatives, given how recursion stands.
func (r *run) weightsNow(f *fork, n *program.Choice) []uint64 {
	if r.spine > 0 && f.deepening != nil {
		return f.deepening
	} else if r.fuel <= 0 {
		return f.ending
	} else if asked := r.weightsOf(n); asked != nil {
		return asked
	}
	return f.weights
}

// pickAmong is pickAlt once some alternatives have been tried, which may be all that are deepest or shortest.
func (r *run) pickAmong(f *fork, n *program.Choice, untried []int64) int {
	descends := r.spine > 0 && slices.ContainsFunc(untried, func(k int64) bool { return f.calls[k] })
	weights := f.weights
	if asked := r.weightsOf(n); asked != nil && r.fuel > 0 && !descends {
		weights = asked
	}
	shortest := unreachableHeight
	for _, k := range untried {
		shortest = min(shortest, f.heights[k])
	}
	allowed := make([]uint64, 0, 16)
	for _, k := range untried {
		var weight uint64
		if descends && f.calls[k] || !descends && (r.fuel > 0 || f.heights[k] == shortest) {
			weight = weights[k]
		}
		allowed = append(allowed, weight)
	}
	return r.Weighted(allowed)
}

func leadsTo(alt, target *program.Alt) bool {
	found := alt == target
	alt.Body.Walk(func(n program.Node) {
		choice, ok := n.(*program.Choice)
		found = found || ok && slices.Contains(choice.Alts, target)
	})
	return found
}
