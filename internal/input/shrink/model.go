package shrink

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A model is what the moves and repairs need to know about a program.
type model struct {
	program *program.Program
	vars    []facts         // by Var.ID
	scopes  []scopeFacts    // by Scope.ID
	passes  []*program.Expr // by Loop.ID: how many it makes
	loopOf  []*program.Loop // by Var.ID: the innermost loop that reads it
}

type facts struct {
	lo, hi  num.Num // possibly infinite
	members []num.Num
	length  *program.Expr // of a string that has no choice of it
	// counts is set if it sizes a loop, a string, a graph or a permutation.
	counts bool
	// labels are the variables that number what this one counts.
	labels               []label
	graph                *graph
	isEnd, permutes      bool // of a graph's edges; a range
	palindrome, balanced bool
	relations            []relation // the comparisons to check where it is read
	sums                 []*program.Aggregate
	lookedUp             bool // an expression needs more of it than the latest element
}

type scopeFacts struct {
	vars      []*program.Var
	sums      []*program.Aggregate
	relations []relation // those with a sum, to check where a pass ends
}

// A label is a variable whose largest value, the count plus offset, means the last thing counted.
type label struct {
	v      *program.Var
	offset int64
}

// A graph has edges from u to v, or from u to the loop's index if v is nil.
type graph struct {
	u, v             *program.Var
	unique, directed bool
}

// A relation is a comparison that repair can restore.
type relation struct {
	test       *program.Expr
	parts      []program.Multiple // of its left side minus its right
	trigger    *program.Expr      // the reference that stands for the value just read
	subscripts []subscript        // the trigger's
}

// A subscript is a free index plus a constant.
type subscript struct {
	index  *program.Index
	offset int64
}

// subscriptsOf reports false if a subscript of ref is anything else.
func subscriptsOf(ref *program.Expr) (subs []subscript, ok bool) {
	for _, arg := range ref.Args {
		sum := program.LinearOf(arg)
		if len(sum.Parts) != 1 || sum.Parts[0].X.Op != program.OpIndex || !sum.Parts[0].Factor.Equal(one) {
			return nil, false
		}
		subs = append(subs, subscript{sum.Parts[0].X.Index, sum.Constant.Clamp64()})
	}
	return subs, true
}

func (m *model) of(v *program.Var) *facts { return &m.vars[v.ID] }

func newModel(p *program.Program) *model {
	m := &model{p, make([]facts, len(p.Vars)), make([]scopeFacts, len(p.Scopes)), make([]*program.Expr, len(p.Loops)), make([]*program.Loop, len(p.Vars))}
	m.findRanges()
	for _, loop := range p.Loops {
		if !loop.Open {
			m.passes[loop.ID] = program.Apply(program.OpAdd, program.Apply(program.OpSub, loop.To, loop.From), program.Int(1))
		}
		loop.Body.Walk(func(n program.Node) {
			if read, ok := n.(*program.Read); ok && (m.loopOf[read.Var.ID] == nil || m.loopOf[read.Var.ID].Scope.Depth < loop.Scope.Depth) {
				m.loopOf[read.Var.ID] = loop
			}
		})
	}
	for _, v := range p.Vars {
		m.scopes[v.Scope.ID].vars = append(m.scopes[v.Scope.ID].vars, v)
		f := m.of(v)
		f.length, f.lookedUp = v.FixedLength(), bounds.Of(p).Sizes[v.ID]&bounds.Counts != 0
		f.counts = f.lookedUp && v.Type == program.Integer
	}
	for _, a := range p.Aggregates {
		m.noteAggregate(a)
	}
	for _, atom := range p.Atoms {
		if atom.Cond == nil {
			m.noteAtom(atom)
		}
	}
	m.findLabels()
	return m
}

func (m *model) findRanges() {
	seen := make([]bool, len(m.vars))
	for i := range m.vars {
		m.vars[i].lo, m.vars[i].hi = num.NegInf, num.Inf
	}
	for _, r := range bounds.Ranges(m.program) {
		if f := m.of(r.Site.Var); seen[r.Site.Var.ID] {
			f.lo, f.hi = num.Min(f.lo, r.Lo), num.Max(f.hi, r.Hi)
		} else {
			f.lo, f.hi, seen[r.Site.Var.ID] = r.Lo, r.Hi, true
		}
	}
}

func variable(e *program.Expr) *program.Var {
	if e.Op != program.OpRef || e.Var.Let != nil {
		return nil
	}
	return e.Var
}

// shifted reads e as a variable plus a constant.
func shifted(e *program.Expr) (v *program.Var, offset int64) {
	if e == nil {
		return nil, 0
	}
	sum := program.LinearOf(e)
	if len(sum.Parts) != 1 || !sum.Parts[0].Factor.Equal(one) {
		return nil, 0
	}
	return variable(sum.Parts[0].X), sum.Constant.Clamp64()
}

func isPlainSum(a *program.Aggregate) bool {
	return a.Builtin == builtin.Sum && a.Outer == nil && len(a.Terms) == 1 &&
		a.Terms[0].Cond == nil && variable(a.Terms[0].Args[0]) != nil
}

func (m *model) noteAggregate(a *program.Aggregate) {
	if isPlainSum(a) {
		f := m.of(a.Terms[0].Args[0].Var)
		f.sums, m.scopes[a.Scope.ID].sums = append(f.sums, a), append(m.scopes[a.Scope.ID].sums, a)
	}
	count, offset := shifted(a.To)
	if count == nil {
		return
	}
	for _, term := range a.Terms {
		var ends []*program.Var
		for _, arg := range term.Args {
			if v := variable(arg); v != nil {
				ends = append(ends, v)
				m.addLabel(count, label{v, offset})
			}
		}
		switch f := m.of(count); {
		case ends == nil:
		case a.Builtin == builtin.Permutation && len(a.Terms) == 1 && a.Outer == nil:
			m.of(ends[0]).permutes = true
		case a.IsGraph():
			for _, v := range ends {
				m.of(v).isEnd = true
			}
			if f.graph == nil {
				f.graph = &graph{u: ends[0]}
				if len(ends) == 2 {
					f.graph.v = ends[1]
				}
			}
			unique := a.Builtin.Has(builtin.SimpleEdges|builtin.SimpleArcs) || a.Builtin == builtin.Forest
			f.graph.unique = f.graph.unique || unique
			f.graph.directed = f.graph.directed || a.Builtin.Has(builtin.SimpleArcs)
		}
	}
}

func (m *model) noteAtom(atom *program.Atom) {
	test := atom.Test
	switch test.Op {
	case program.OpCall:
		if v := variable(test.Args[0]); v != nil {
			m.of(v).palindrome = m.of(v).palindrome || test.Builtin == builtin.Palindrome
			m.of(v).balanced = m.of(v).balanced || test.Builtin == builtin.Balanced
		}
	case program.OpIn:
		if v := variable(test.Args[0]); v != nil {
			for _, member := range test.Args[1:] {
				if member.Op == program.OpNumber {
					m.of(v).members = append(m.of(v).members, member.Num)
				}
			}
		}
	case program.OpLt, program.OpLe, program.OpEq, program.OpNe:
		if test.Args[0].Kind.IsNumber() {
			m.noteRelation(atom)
		}
	}
}

func (m *model) noteRelation(atom *program.Atom) {
	r := relation{test: atom.Test, parts: program.Difference(atom.Test.Args[0], atom.Test.Args[1]).Parts}
	if r.test.Has(func(e *program.Expr) bool { return e.Op == program.OpAggregate }) {
		m.scopes[atom.Scope.ID].relations = append(m.scopes[atom.Scope.ID].relations, r)
		return
	}
	var refs []*program.Expr
	r.test.Walk(func(e *program.Expr) {
		if variable(e) != nil && !slices.ContainsFunc(refs, e.Equal) {
			refs = append(refs, e)
		}
	})
	if len(r.parts) == 1 && variable(r.parts[0].X) != nil {
		return // a constant bound, which the ranges cover
	}
	for _, r.trigger = range refs {
		f := m.of(r.trigger.Var)
		var ok bool
		if r.subscripts, ok = subscriptsOf(r.trigger); ok {
			f.relations = append(f.relations, r)
		}
		f.lookedUp = f.lookedUp || slices.ContainsFunc(refs, func(other *program.Expr) bool { return other != r.trigger && other.Var.Dims > 0 })
	}
}

func (m *model) addLabel(count *program.Var, l label) bool {
	f := m.of(count)
	if !f.counts || m.of(l.v).counts || l.v.Type != program.Integer || slices.ContainsFunc(f.labels, func(old label) bool { return old.v == l.v }) {
		return false
	}
	f.labels = append(f.labels, l)
	return true
}

// findLabels takes for a label whatever a count bounds: x <= n, l <= r <= n, p_i < i.
func (m *model) findLabels() {
	for found := true; found; {
		found = false
		for _, atom := range m.program.Atoms {
			if op := atom.Test.Op; op != program.OpLe && op != program.OpLt || variable(atom.Test.Args[0]) == nil || !atom.Test.Args[1].Kind.IsNumber() {
				continue
			}
			low, high := atom.Test.Args[0].Var, atom.Test.Args[1]
			bound, offset := shifted(high)
			if loop := m.loopOf[low.ID]; high.Op == program.OpIndex && loop != nil {
				bound, offset = shifted(loop.To)
			} else if atom.Test.Op == program.OpLt {
				offset--
			}
			if bound == nil {
				continue
			}
			found = m.addLabel(bound, label{low, offset}) || found
			for _, count := range m.program.Vars {
				if i := slices.IndexFunc(m.of(count).labels, func(l label) bool { return l.v == bound }); i >= 0 {
					found = m.addLabel(count, label{low, m.of(count).labels[i].offset}) || found
				}
			}
		}
	}
}
