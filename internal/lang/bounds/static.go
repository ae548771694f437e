package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// Conflict is a constraint that cannot hold beside the others.
type Conflict struct {
	Source
	Reason string
}

// solve finds the static ranges, and then drops the relations that they make true.
func (b *builder) solve() {
	box, ok := b.solved()
	if !ok {
		b.Conflict = b.explain()
		box = b.initialBox()
	}
	b.static = slices.Clone(box.ranges)
	if ok {
		b.listPrimes(box)
		b.prune(box)
	}
	b.weigh()
}

func (b *builder) initialBox() *Box {
	box := &Box{system: b.System, values: make([]value, b.maxNodes), level: -1, retired: make([]bool, b.relations)}
	for _, q := range b.quantities {
		x := q.initial
		if !q.fraction {
			if x = q.lattice.Snap(x); x.IsEmpty() {
				x = q.initial
			}
		}
		box.ranges = append(box.ranges, x)
	}
	if b.edition != First {
		box.everyPass = slices.Clone(box.ranges)
	}
	return box
}

func (b *builder) solved() (*Box, bool) {
	box := b.initialBox()
	return box, box.settle(b.Root, staticRounds, all)
}

// explain finds the first constraint that fails beside those before it. The
// limits of aggregates come last, so that they are the ones to be named.
func (b *builder) explain() *Conflict {
	type entry struct {
		region *Region
		rel    *relation
	}
	var all []entry
	for _, r := range b.regions {
		for _, rel := range r.relations {
			if rel.source != nil {
				all = append(all, entry{r, rel})
			}
		}
		r.relations = slices.DeleteFunc(r.relations, func(rel *relation) bool { return rel.source != nil })
	}
	rank := func(e entry) int {
		if e.rel.limit != nil {
			return 1 << 30
		}
		return e.rel.source.Pos.Line
	}
	slices.SortStableFunc(all, func(x, y entry) int { return rank(x) - rank(y) })
	before, _ := b.solved()
	for _, e := range all {
		e.region.relations = append(e.region.relations, e.rel)
		box, ok := b.solved()
		if !ok {
			return &Conflict{*e.rel.source, before.reason(e.rel)}
		}
		before = box
	}
	return &Conflict{Source{Text: "the layout"}, "has no derivation"}
}

// reason says why rel fails, from the ranges that hold without it.
func (b *Box) reason(rel *relation) string {
	root := rel.nodes[rel.root()]
	if root.op == opImplies {
		root = rel.nodes[root.b]
	}
	if b.forward(&rel.Term); rel.limit != nil {
		return rel.limit(b.values[root.a].Interval, b.values[root.b].Interval)
	}
	reason := "cannot hold"
	joint := ": the other constraints give "
	for _, q := range rel.Quantities() {
		if s := b.system.quantities[q].site; s != nil && s.Var != nil && s.Kind != Symbol && s.Kind != Character && b.ranges[q] != everything {
			reason += joint + Range{Site: s, Interval: b.ranges[q].Mul(Point(one.Quo(s.Scale)))}.String()
			joint = " and "
		}
	}
	if joint != " and " {
		reason += " beside the other constraints"
	}
	return reason
}

// sieveLimit bounds the primes that are listed, so that they can be counted and dealt.
const sieveLimit = 2_000_000

func (b *builder) listPrimes(box *Box) {
	for _, s := range b.Sites {
		x, lattice := b.static[s.Q], &b.quantities[s.Q].lattice
		if !s.Prime || s.Region == b.Root || lattice.Members != nil || lattice.Step.Sign() != 0 || s.Scale != one || num.Int(sieveLimit).Less(x.Hi) {
			continue
		}
		composite := make([]bool, x.Hi.Clamp64()+1)
		var primes []num.Num
		for p := 2; p < len(composite); p++ {
			if composite[p] {
				continue
			}
			primes = append(primes, num.Int(int64(p)))
			for multiple := 2 * p; multiple < len(composite); multiple += p {
				composite[multiple] = true
			}
		}
		mark := box.Mark()
		lattice.Members, s.Prime = primes, false
		if snapped := lattice.Snap(x); snapped.IsEmpty() {
			lattice.Members, s.Prime = nil, true
		} else if box.Set(s.Q, snapped); !box.settle(b.Root, staticRounds, all) {
			box.Undo(mark)
		}
		copy(b.static, box.ranges)
	}
}

// prune drops the relations that can teach nothing more, so that a plain array costs no propagation.
func (b *builder) prune(box *Box) {
	used := make([]bool, len(b.quantities))
	for _, r := range b.regions {
		r.relations = slices.DeleteFunc(r.relations, func(rel *relation) bool { return box.Holds(&rel.Term) || b.onLattice(rel) })
		for _, rel := range r.relations {
			for _, q := range rel.Quantities() {
				used[q] = used[q] || !rel.structural
			}
		}
	}
	b.activate(b.Root, used)
	for _, r := range b.regions {
		for _, rel := range r.relations {
			b.link(r, &rel.Term)
		}
		for _, s := range r.Sites {
			for _, c := range s.Congruences {
				b.link(r, c.Modulus)
			}
		}
	}
	for _, l := range b.loops {
		if s := b.quantities[l.Count].site; s != nil && l.active {
			s.Linked = true
		}
		for _, pin := range l.Pins {
			b.link(l.Body, pin)
		}
	}
	b.findUnbounded()
}

// onLattice reports whether rel holds at each point of the lattice of its only quantity.
func (b *builder) onLattice(rel *relation) bool {
	quantities := rel.Quantities()
	if len(quantities) != 1 || rel.HasElements() || slices.ContainsFunc(rel.nodes, func(n node) bool { return n.quantities != nil }) {
		return false
	}
	q := quantities[0]
	members := b.quantities[q].lattice.Slice(b.static[q])
	if len(members) == 0 || len(members)*len(rel.nodes) > 1<<16 {
		return false
	}
	box := b.NewBox()
	return !slices.ContainsFunc(members, func(m num.Num) bool {
		box.ranges[q] = Point(m)
		return !box.Holds(&rel.Term)
	})
}

// activate finds what still has something to propagate, and drops the definitions that nothing reads.
func (b *builder) activate(r *Region, used []bool) bool {
	r.Active = slices.ContainsFunc(r.relations, func(rel *relation) bool { return !rel.structural })
	r.Constrained = slices.ContainsFunc(r.relations, func(rel *relation) bool { return !rel.structural && !rel.accounting })
	for _, l := range r.Loops {
		inner := b.activate(l.Body, used)
		l.active = inner || len(l.Parts) > 0
		if l.Body.Active = inner; !used[l.Index] {
			l.first, l.last = nil, nil
			b.dropDefinition(l.Body, l.Index)
		}
		if !l.active && !used[l.Count] {
			b.dropDefinition(r, l.Count)
		}
		r.Active = r.Active || l.active || used[l.Count]
	}
	for _, f := range r.Forks {
		f.active = false
		for _, branch := range f.Branches {
			f.active = b.activate(branch, used) || f.active
		}
		for _, branch := range f.Branches {
			if branch.Active = f.active; !f.active {
				branch.relations = nil
			}
		}
		r.Active = r.Active || f.active
	}
	for _, rule := range r.rules {
		b.activate(rule, used)
	}
	for _, rel := range r.relations {
		for _, q := range rel.Quantities() {
			used[q] = used[q] || r.Active && q != rel.defines
		}
	}
	return r.Active
}

func (b *builder) dropDefinition(r *Region, q Quantity) {
	r.relations = slices.DeleteFunc(r.relations, func(rel *relation) bool { return rel.structural && rel.defines == q })
}

// link marks the sites that t reads from r, and makes the loops in between draw them first.
func (b *builder) link(r *Region, t *Term) {
	for _, q := range t.Quantities() {
		s := b.quantities[q].site
		if s == nil {
			continue
		}
		s.Linked = true
		if !r.Within(s.Region) || s.Kind == Computed {
			continue
		}
		for inner := r; inner != s.Region; inner = inner.Parent {
			if l := inner.Loop; l != nil && s.At > l.At && inner.Parent.Pass() == s.Region.Pass() && !slices.Contains(l.Needs, s) {
				l.Needs = append(l.Needs, s)
			}
		}
	}
}

// findUnbounded lists the sites with no finite range, unless something that is
// known only while drawing could give them one.
func (b *builder) findUnbounded() {
	endless := func(q Quantity) bool { return !b.static[q].IsFinite() }
	for _, r := range b.regions {
		for _, rel := range r.relations {
			conditional := slices.ContainsFunc(rel.nodes, func(n node) bool { return n.op == opImplies || n.op == opChoose || n.op == opElement })
			if (conditional || len(b.Values) > 0) && !rel.structural && slices.ContainsFunc(rel.Quantities(), endless) {
				return
			}
		}
	}
	for _, s := range b.Sites {
		reachable := true
		for r := s.Region; r != nil; r = r.Parent {
			reachable = reachable && r.Fork == nil && !r.inRule && (r.Loop == nil || b.static[r.Loop.Count].Hi.Sign() > 0)
		}
		// No constraint can bound a nameless string, so the sampler does.
		if s.Read != nil && s.Var.Name != "" && endless(s.Q) && (reachable || !b.mayBeDead(s.Region)) {
			b.Unbounded = append(b.Unbounded, s)
		}
	}
}

// mayBeDead reports whether propagation gives up on the way into r, which leaves its ranges wide.
func (b *builder) mayBeDead(r *Region) bool { return !b.enter(b.NewBox(), r) }

// enter narrows box by all that must hold for r to be reached, from the outermost region in.
func (b *builder) enter(box *Box, r *Region) bool {
	if r == nil {
		return true
	}
	if r.Loop != nil && !box.Narrow(r.Loop.Count, AtLeast(one)) || !b.enter(box, r.Parent) {
		return false
	}
	for range drawingRounds {
		if !box.visit(r) {
			return false
		}
	}
	return true
}
