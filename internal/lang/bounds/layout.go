package bounds

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// builder makes a System: first regions and sites from the layout, then
// tallies, then relations.
type builder struct {
	*System
	program *program.Program
	at      int

	regions  []*Region
	loops    []*Loop // those over characters too
	bases    map[*program.Scope]*Region
	indices  map[*program.Index]Quantity
	sitesOf  map[*program.Var][]*Site
	values   map[*program.Aggregate]*Value
	starts   map[*program.Aggregate][]*Region
	lastFeed map[*program.Aggregate]program.Node
	unsited  map[*program.Var]bool // lets that are assigned in a sweep
	walked   map[*program.Var]bool // strings whose characters a constraint reads
	prints   []printed
	seen     map[relationKey]bool
	orders   []order
	strict   []order // of whole strings
	below    map[*Site][]rise
	finals   map[*program.Var]final
	// pending holds the steps that need every site to exist first.
	pending []func()
}

type relationKey struct {
	region *Region
	term   string
}

func build(p *program.Program, edition Edition, size *sizing) *System {
	b := &builder{
		System: &System{
			Reads: make([]*Site, len(p.Reads)), Loops: make([]*Loop, len(p.Loops)), Rules: make([]*Region, len(p.Rules)),
			Forks: map[program.Node]*Fork{}, Lets: map[*program.Assign]*Site{}, Values: map[program.Node][]*Value{},
			Position: &program.Index{ID: -1, Name: "position"}, edition: edition,
		},
		program: p, bases: map[*program.Scope]*Region{}, indices: map[*program.Index]Quantity{},
		sitesOf: map[*program.Var][]*Site{}, values: map[*program.Aggregate]*Value{},
		starts: map[*program.Aggregate][]*Region{}, lastFeed: map[*program.Aggregate]program.Node{},
		unsited: map[*program.Var]bool{}, walked: map[*program.Var]bool{}, seen: map[relationKey]bool{},
		finals: map[*program.Var]final{}, below: map[*Site][]rise{},
	}
	b.survey()
	b.Root = b.region(nil, p.Scopes[0])
	b.block(p.Body, b.Root)
	rules := slices.Clone(p.Rules)
	slices.SortStableFunc(rules, func(x, y *program.Rule) int { return x.Scope.Depth - y.Scope.Depth })
	for _, rule := range rules {
		b.rule(rule)
	}
	b.aggregates()
	for _, step := range b.pending {
		step()
	}
	for _, atom := range p.Atoms {
		b.atom(atom)
	}
	b.chains()
	if size != nil {
		b.tallyBytes(size)
	}
	b.limits()
	b.markSizes()
	b.solve()
	b.noteLaterSizes()
	b.orderDivisors()
	b.rank()
	return b.System
}

// survey collects the symbols, the strings that are read by character, and the size of the constants.
func (b *builder) survey() {
	largest := 0
	look := func(e *program.Expr) {
		switch {
		case e.Op == program.OpChar && e.Args[0].Op == program.OpRef:
			b.walked[e.Args[0].Var] = true
		case e.Op == program.OpNumber:
			largest = max(largest, e.Num.BitLen())
		}
	}
	eachExpr(b.program, func(e *program.Expr) { e.Walk(look) })
	for _, v := range b.program.Vars {
		largest = max(largest, 4*v.MaxPlaces, 4*v.Width)
	}
	b.Symbols, b.maxBits = Symbols(b.program), 4*largest+powerBits
}

// Symbols returns the words and the characters of p, ascending.
func Symbols(p *program.Program) (symbols []string) {
	eachExpr(p, func(e *program.Expr) {
		e.Walk(func(part *program.Expr) {
			if part.Op == program.OpString {
				symbols = append(symbols, part.Text)
			}
		})
	})
	for _, v := range p.Vars {
		symbols = append(symbols, v.Words...)
		for _, read := range v.Reads {
			if read.Literal != nil && v.Type == program.String {
				symbols = append(symbols, read.Literal.Text)
			}
		}
		if v.Pattern != nil {
			symbols = append(symbols, letters(v.Pattern)...)
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

// eachExpr visits the expressions of the constraints, the lets and the layout.
func eachExpr(p *program.Program, visit func(*program.Expr)) {
	for _, atom := range p.Atoms {
		visit(atom.Cond)
		visit(atom.Test)
	}
	for _, aggregate := range p.Aggregates {
		visit(aggregate.From)
		visit(aggregate.To)
		for _, term := range aggregate.Terms {
			visit(term.Cond)
			for _, arg := range term.Args {
				visit(arg)
			}
		}
	}
	for _, let := range p.Lets {
		for _, c := range let.Cases {
			visit(c.Cond)
			visit(c.Value)
		}
	}
	p.Walk(func(n program.Node) {
		switch n := n.(type) {
		case *program.If:
			visit(n.Cond)
		case *program.Loop:
			visit(n.To)
		case *program.Read:
			visit(&program.Expr{Op: program.OpMatches, Pattern: n.Var.Pattern})
		}
	})
}

// region adds a region; a scope is given unless it is a branch.
func (b *builder) region(parent *Region, scope *program.Scope) *Region {
	r := &Region{Parent: parent, Scope: scope, Active: true}
	if parent != nil {
		r.depth, r.level, r.inRule = parent.depth+1, parent.level+1, parent.inRule
	}
	if scope == nil {
		r.Scope, r.level = parent.Scope, parent.level
	} else if b.bases[scope] == nil {
		b.bases[scope] = r
	}
	b.regions = append(b.regions, r)
	return r
}

func (b *builder) quantity(r *Region, initial Interval) Quantity {
	q := Quantity(len(b.quantities))
	b.quantities = append(b.quantities, quantity{region: r, initial: initial})
	for owner := r; owner != nil; owner = owner.Parent {
		if owner.Scope.Rule != nil && b.bases[owner.Scope] == owner {
			owner.own = append(owner.own, q)
			break
		}
	}
	return q
}

func (b *builder) site(r *Region, kind SiteKind, initial Interval) *Site {
	s := &Site{ID: len(b.Sites), Kind: kind, Q: b.quantity(r, initial), Region: r, At: b.at, Scale: one}
	b.quantities[s.Q].site = s
	b.Sites = append(b.Sites, s)
	r.Sites = append(r.Sites, s)
	return s
}

func (b *builder) later(step func()) { b.pending = append(b.pending, step) }

func (b *builder) rule(rule *program.Rule) {
	parent := b.bases[rule.Scope.Parent]
	r := b.region(parent, rule.Scope)
	r.inRule = true
	b.Rules[rule.ID], parent.rules = r, append(parent.rules, r)
	for _, param := range rule.Params {
		b.indices[param] = b.quantity(r, everything)
	}
	b.block(rule.Body, r)
}

// Param returns the quantity of a rule's k-th counter, given the rule's region.
func (r *Region) Param(k int) Quantity { return r.own[k] }

func (b *builder) block(block program.Block, r *Region) {
	for _, n := range block {
		b.at++
		switch n := n.(type) {
		case *program.Text, *program.Gap, *program.Call:
			b.prints = append(b.prints, printed{region: r, node: n})
		case *program.Read:
			b.read(n, r)
			b.prints = append(b.prints, printed{region: r, node: n})
		case *program.Loop:
			b.loopNode(n, r)
		case *program.If:
			f := b.fork(n, r, n.Then, n.Else)
			b.later(func() {
				b.relate(f.Branches[0], b.in(f.Branches[0]).node(n.Cond), nil).structural = true
				b.relate(f.Branches[1], apply(opNot, b.in(f.Branches[1]).node(n.Cond)), nil).structural = true
			})
		case *program.Choice:
			var bodies []program.Block
			for _, alt := range n.Alts {
				bodies = append(bodies, alt.Body)
			}
			b.fork(n, r, bodies...)
		case *program.Dead:
			b.relate(r, integer(0), &Source{n.Pos, n.Reason})
		case *program.Assign:
			b.let(n, r)
		case *program.Start:
			b.starts[n.Aggregate] = append(b.starts[n.Aggregate], r)
		case *program.Sweep, *program.Revisit:
			program.Block{n}.Walk(b.deferred)
		}
		b.noteFeeds(n, r)
	}
	b.at++
	r.End = b.at
}

// deferred notes what happens in a sweep, where it has no region.
func (b *builder) deferred(n program.Node) {
	switch n := n.(type) {
	case *program.Assign:
		b.unsited[n.Var] = true
	case *program.Start:
		b.starts[n.Aggregate] = append(b.starts[n.Aggregate], nil)
	}
}

// noteFeeds remembers n as the latest node to feed the aggregates that start in r.
func (b *builder) noteFeeds(n program.Node, r *Region) {
	if len(b.starts) == 0 {
		return
	}
	program.Block{n}.Walk(func(inner program.Node) {
		if feed, ok := inner.(*program.Feed); ok && slices.Contains(b.starts[feed.Aggregate], r) {
			b.lastFeed[feed.Aggregate] = n
		}
	})
}

func (b *builder) fork(n program.Node, r *Region, bodies ...program.Block) *Fork {
	f := &Fork{At: b.at, active: true}
	b.Forks[n], r.Forks = f, append(r.Forks, f)
	for _, body := range bodies {
		branch := b.region(r, nil)
		branch.Fork, f.Branches = f, append(f.Branches, branch)
		b.block(body, branch)
	}
	return f
}

func (b *builder) newLoop(r *Region, scope *program.Scope, index *program.Index, count Quantity) *Loop {
	l := &Loop{At: b.at, Count: count, Body: b.region(r, scope), index: index, active: true}
	l.Body.Loop, l.Index = l, b.quantity(l.Body, everything)
	r.Loops, b.loops = append(r.Loops, l), append(b.loops, l)
	return l
}

func (b *builder) loopNode(n *program.Loop, r *Region) {
	var open *Site
	var count Quantity
	if n.Open {
		open = b.site(r, Hidden, natural)
		open.IsSize, count = true, open.Q
	} else {
		count = b.quantity(r, natural)
	}
	l := b.newLoop(r, n.Scope, n.Index, count)
	l.Source, l.Open, b.Loops[n.ID], b.indices[n.Index] = n, open, l, l.Index
	if !n.Open {
		l.from, l.to = n.From, n.To
	}
	b.later(func() {
		outside, inside := b.in(r), b.in(l.Body)
		if !n.Open {
			span := program.Difference(program.Apply(program.OpAdd, n.To, program.Int(1)), n.From).Expr()
			b.define(r, count, apply(opEqual, leaf(count), apply(opMax, outside.node(span), integer(0))))
			b.indexRange(l, inside.node(n.From), inside.node(n.To))
			return
		}
		source := &Source{n.Pos, "the count of this repeat"}
		b.relate(r, apply(opAtMost, outside.node(n.From), leaf(count)), source)
		if n.To != nil {
			b.relate(r, apply(opAtMost, leaf(count), apply(opMax, outside.node(n.To), integer(0))), source)
		}
		b.indexRange(l, integer(1), leaf(count))
	})
	for _, between := range n.Between {
		b.prints = append(b.prints, printed{region: l.Body, node: between, between: true})
	}
	b.block(n.Body, l.Body)
}

func (b *builder) indexRange(l *Loop, from, to *node) {
	b.define(l.Body, l.Index, apply(opAtMost, from, leaf(l.Index)))
	b.define(l.Body, l.Index, apply(opAtMost, leaf(l.Index), to))
	l.first = &relation{Term: *b.term(apply(opEqual, leaf(l.Index), from))}
	l.last = &relation{Term: *b.term(apply(opEqual, leaf(l.Index), to))}
}

func (b *builder) term(n *node) *Term {
	if n == nil {
		return nil
	}
	t := &Term{}
	t.flatten(n)
	b.maxNodes = max(b.maxNodes, len(t.nodes))
	return t
}

// relate makes cond a relation of r, unless it is one already.
func (b *builder) relate(r *Region, cond *node, source *Source) *relation {
	rel := &relation{Term: *b.term(cond), source: source, defines: -1}
	if key := (relationKey{r, rel.key()}); !b.seen[key] {
		b.seen[key] = source != nil
		rel.id, rel.reads = b.relations, rel.mask()
		r.relations, b.relations = append(r.relations, rel), b.relations+1
		for around := r; around != nil; around = around.Parent {
			around.reads |= rel.reads
		}
	}
	return rel
}

func (b *builder) define(r *Region, q Quantity, cond *node) {
	rel := b.relate(r, cond, nil)
	rel.structural, rel.defines = true, q
}

func leaf(q Quantity) *node { return &node{op: opQuantity, q: q, grain: 1} }

// unscaled returns the number that q stands for, given that q is that number times scale.
func unscaled(q Quantity, scale num.Num) *node {
	if scale == one {
		return leaf(q)
	}
	return apply(opDiv, leaf(q), constant(scale))
}

func hull(o op, quantities ...Quantity) *node {
	return &node{op: o, quantities: quantities, constant: always, grain: 1}
}
