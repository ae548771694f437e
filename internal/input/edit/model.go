package edit

import (
	"slices"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

var one, two = num.Int(1), num.Int(2)

// A model is what trees, moves and repair need to know about a program.
type model struct {
	program *program.Program
	code    *machine.Code
	start   block
	rules   []block // by Rule.ID
	parts   []*item // by id
	vars    []Facts // by Var.ID
	// skimming is nil unless a valid text can be read without the matcher.
	skimming *skimming
	// findFacts fills vars on first use, since reading an input needs none of them.
	findFacts func()
	states    sync.Pool // of *machine.State
}

// Facts are what the constraints say of one variable.
type Facts struct {
	// Lo and Hi bound a number or the length of a string, and may be infinite.
	Lo, Hi num.Num
	// Members are the only values that a number can have, if it has a list of them.
	Members []num.Num
	// IsCount is set if it sizes a loop, a string, a graph or a permutation.
	IsCount bool

	labels []label // the variables that number what this one counts
	// bounded are the numbers that it bounds, even if it is no count.
	bounded []*program.Var
	graph   *graph       // whose vertices it counts
	key     *program.Var // by which some aggregate groups the rows that it counts
	// sharers are the columns of its rows that together are a permutation, as in permutation(1..2*n, {l_i, r_i}).
	sharers []*program.Var
	loop    *program.Loop
	order   order
	// tallied are the characters or values that a constraint counts.
	tallied              []string
	isLabel, isEnd       bool
	permutes, distinct   bool
	palindrome, balanced bool
	summed               bool // by sum or total
	paired               bool // a constraint compares it in all pairs of rows
	lookedUp             bool // a comparison names an element other than the latest
}

// Simplest returns the value in the range that is nearest to zero.
func (f *Facts) Simplest() num.Num { return f.clamp(num.Num{}) }

func (f *Facts) clamp(x num.Num) num.Num { return num.Min(num.Max(x, f.Lo), f.Hi) }

// HasLabels reports whether other variables number what this one counts.
func (f *Facts) HasLabels() bool { return f.labels != nil }

// HasGroups reports whether an aggregate with by groups the rows that this one counts.
func (f *Facts) HasGroups() bool { return f.key != nil }

// A label is a variable whose largest value, the count plus offset, means the last thing counted.
type label struct {
	v      *program.Var
	offset int64
	// starts is set if it is at most another label, as l is in l <= r <= n.
	starts bool
}

func (f *Facts) labelOf(v *program.Var) (label, bool) {
	for _, l := range f.labels {
		if l.v == v {
			return l, true
		}
	}
	return label{}, false
}

// A graph has edges from u to v, or from u to the loop's index if v is nil.
type graph struct {
	u, v   *program.Var
	traits builtin.Trait // of all its predicates
	// hasDegrees means that some constraint reads them.
	hasDegrees bool
}

// An order is how each element of a list compares with the one before.
type order struct {
	sign   int // 0 for no order
	strict bool
}

func modelOf(p *program.Program) *model { return program.Derived(p, newModel) }

func newModel(p *program.Program) *model {
	m := &model{program: p, code: machine.For(p), vars: make([]Facts, len(p.Vars)), rules: make([]block, len(p.Rules))}
	m.states.New = func() any { return m.code.NewState() }
	m.newBlock(p.Body, &m.start)
	m.skimming = newSkimming(p)
	for _, rule := range p.Rules {
		m.newBlock(rule.Body, &m.rules[rule.ID])
	}
	m.findFacts = sync.OnceFunc(func() {
		m.findRanges()
		for _, a := range p.Aggregates {
			m.noteAggregate(a)
		}
		for _, atom := range p.Atoms {
			m.noteAtom(atom)
			m.eachMentioned(atom.Test, func(f *Facts) { f.paired = f.paired || len(atom.Free) > 1 })
		}
		m.findLabels()
	})
	return m
}

// of is Facts, for the code that finds them and for a draft, which has asked already.
func (m *model) of(v *program.Var) *Facts { return &m.vars[v.ID] }

// Facts returns what is known of v, which must not be changed.
func (m *model) Facts(v *program.Var) *Facts {
	m.findFacts()
	return m.of(v)
}

// Related reports whether two variables hold the same kind of thing.
func (m *model) Related(a, b *program.Var) bool {
	m.findFacts()
	for i := range m.vars {
		_, hasA := m.vars[i].labelOf(a)
		if _, hasB := m.vars[i].labelOf(b); hasA && hasB {
			return true
		}
	}
	return a == b
}

func (m *model) findRanges() {
	for _, v := range m.program.Vars {
		f := m.of(v)
		f.Lo, f.Hi = num.NegInf, num.Inf
		f.IsCount = v.Type == program.Integer && bounds.Of(m.program).Sizes[v.ID]&bounds.Counts != 0
	}
	for _, r := range bounds.Ranges(m.program) {
		m.of(r.Site.Var).Lo, m.of(r.Site.Var).Hi = r.Lo, r.Hi
	}
	for _, loop := range m.program.Loops {
		loop.Body.Walk(func(n program.Node) {
			if read, ok := n.(*program.Read); ok {
				if f := m.of(read.Var); f.loop == nil || f.loop.Scope.Depth < loop.Scope.Depth {
					f.loop = loop
				}
			}
		})
	}
}

// variable returns the printed variable that e is, or nil.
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
	linear := program.LinearOf(e)
	if len(linear.Parts) != 1 || !linear.Parts[0].Factor.Equal(one) {
		return nil, 0
	}
	return variable(linear.Parts[0].X), linear.Constant.Clamp64()
}

// summed returns the variable that a adds up, if that is all it does.
func summed(a *program.Aggregate) *program.Var {
	if a.Builtin != builtin.Sum || len(a.Terms) != 1 || a.Terms[0].Cond != nil {
		return nil
	}
	return variable(a.Terms[0].Args[0])
}

// A tally is an aggregate that counts one value of a variable, or one character in its values.
type tally struct {
	v       *program.Var
	text    string
	ofChars bool
}

func tallyOf(a *program.Aggregate) (tally, bool) {
	if a.Builtin != builtin.Count || len(a.Terms) != 1 || a.Terms[0].Cond != nil || a.Terms[0].Args[0].Op != program.OpEq {
		return tally{}, false
	}
	x, constant := a.Terms[0].Args[0].Args[0], a.Terms[0].Args[0].Args[1]
	if x.Op == program.OpString || x.Op == program.OpNumber {
		x, constant = constant, x
	}
	t := tally{text: constant.Text, ofChars: x.Op == program.OpChar}
	if t.ofChars {
		x = x.Args[0]
	}
	if t.v = variable(x); t.v != nil && constant.Op == program.OpNumber {
		t.text = t.v.Spell(constant.Num)
	}
	return t, t.v != nil && t.text != "" && (!t.ofChars || len(t.text) == 1)
}

func (m *model) eachMentioned(e *program.Expr, visit func(*Facts)) {
	e.Walk(func(part *program.Expr) {
		if part.Op == program.OpRef {
			visit(m.of(part.Var))
		}
	})
}

func (m *model) noteAggregate(a *program.Aggregate) {
	if t, ok := tallyOf(a); ok {
		m.of(t.v).tallied = append(m.of(t.v).tallied, t.text)
	}
	if a.Builtin == builtin.Sum {
		for _, term := range a.Terms {
			m.eachMentioned(term.Args[0], func(f *Facts) { f.summed = true })
		}
	}
	for _, arg := range a.Terms[0].Args {
		m.eachMentioned(arg, func(f *Facts) { f.paired = f.paired || a.Outer != nil })
	}
	if a.Builtin.Has(builtin.Grouped) {
		if key := variable(a.Terms[0].Args[1]); key != nil && m.of(key).loop != nil {
			if rows, _ := shifted(m.of(key).loop.To); rows != nil {
				m.of(rows).key = key
			}
		}
	}
	if a.Builtin.Has(builtin.CoversRange) && len(a.Terms) > 1 {
		m.noteSharers(a)
	}
	count, offset := shifted(a.To)
	for _, term := range a.Terms {
		var ends []*program.Var
		for _, arg := range term.Args {
			if v := variable(arg); v != nil {
				ends = append(ends, v)
				m.of(v).distinct = m.of(v).distinct || a.Builtin.Has(builtin.NoRepeats)
			}
		}
		if count == nil || ends == nil {
			continue
		}
		for _, v := range ends {
			m.addLabel(count, label{v: v, offset: offset})
			m.of(v).isEnd = m.of(v).isEnd || a.IsGraph()
		}
		switch f := m.of(count); {
		case a.Builtin.Has(builtin.CoversRange) && len(a.Terms) == 1 && a.Outer == nil:
			m.of(ends[0]).permutes = true
		case a.IsGraph():
			if f.graph == nil {
				f.graph = &graph{u: ends[0]}
				if len(ends) == 2 {
					f.graph.v = ends[1]
				}
			}
			f.graph.traits |= a.Builtin.Traits
			f.graph.hasDegrees = f.graph.hasDegrees || a.IsTable()
		}
	}
}

func (m *model) noteSharers(a *program.Aggregate) {
	var sharers []*program.Var
	for _, term := range a.Terms {
		if v := variable(term.Args[0]); v != nil {
			sharers = append(sharers, v)
		}
	}
	for _, v := range sharers {
		if loop := m.of(v).loop; loop != nil {
			if count, _ := shifted(loop.To); count != nil {
				m.of(count).sharers = sharers
			}
		}
	}
}

func (m *model) noteAtom(atom *program.Atom) {
	test := atom.Test
	if atom.Cond != nil || len(test.Args) == 0 || variable(test.Args[0]) == nil {
		return
	}
	switch f := m.of(test.Args[0].Var); test.Op {
	case program.OpCall:
		f.palindrome = f.palindrome || test.Builtin == builtin.Palindrome
		f.balanced = f.balanced || test.Builtin == builtin.Balanced
	case program.OpIn:
		for _, member := range test.Args[1:] {
			if member.Op == program.OpNumber {
				f.Members = append(f.Members, member.Num)
			}
		}
	default:
		if o := orderOf(atom); o.sign != 0 {
			f.order = o
		}
	}
}

// orderOf recognizes a comparison of neighbours, such as a_i < a_{i+1}.
func orderOf(atom *program.Atom) order {
	test := atom.Test
	if atom.Cond != nil || len(atom.Free) != 1 || test.Op != program.OpLt && test.Op != program.OpLe {
		return order{}
	}
	v := variable(test.Args[0])
	if v == nil || v != variable(test.Args[1]) || v.Dims != 1 || v.Type == program.String {
		return order{}
	}
	step := program.Difference(test.Args[1].Args[0], test.Args[0].Args[0])
	if len(step.Parts) > 0 || !step.Constant.Abs().Equal(one) {
		return order{}
	}
	return order{step.Constant.Sign(), test.Op == program.OpLt}
}

func (m *model) addLabel(count *program.Var, l label) bool {
	f := m.of(count)
	if m.of(l.v).IsCount || l.v.Type != program.Integer || slices.Contains(f.bounded, l.v) {
		return false
	}
	if f.bounded = append(f.bounded, l.v); !f.IsCount {
		return false
	}
	f.labels, m.of(l.v).isLabel = append(f.labels, l), true
	return true
}

// findLabels takes for a label whatever a count bounds: x <= n, l <= r <= n, p_i < i.
func (m *model) findLabels() {
	atoms := slices.DeleteFunc(slices.Clone(m.program.Atoms), func(atom *program.Atom) bool {
		test := atom.Test
		return test.Op != program.OpLe && test.Op != program.OpLt || variable(test.Args[0]) == nil ||
			!test.Args[1].Kind.IsNumber()
	})
	for found := true; found; {
		found = false
		for _, atom := range atoms {
			low, high := atom.Test.Args[0].Var, atom.Test.Args[1]
			bound, offset := shifted(high)
			if loop := m.loopOf(atom.Test.Args[0], high); loop != nil {
				bound, offset = shifted(loop.To)
			} else if atom.Test.Op == program.OpLt {
				offset--
			}
			if bound == nil {
				continue
			}
			found = m.addLabel(bound, label{v: low, offset: offset}) || found
			for _, count := range m.program.Vars {
				if upper, ok := m.of(count).labelOf(bound); ok {
					found = m.addLabel(count, label{low, upper.offset, true}) || found
				}
			}
		}
	}
}

// loopOf returns the loop that an index of an element stands for, as the outer one does in x_{i,j} < i. It is nil if
// index is anything else.
func (m *model) loopOf(element, index *program.Expr) *program.Loop {
	if index.Op != program.OpIndex {
		return nil
	}
	subs := element.Var.Reads[0].Subs
	if k := slices.IndexFunc(element.Args, index.Equal); k >= 0 && k < len(subs) && subs[k].Op == program.OpIndex {
		return subs[k].Index.Scope.Loop
	}
	return m.of(element.Var).loop
}
