// Package coverage lists what a good set of tests reaches, such as each bound
// and each alternative of a grammar, and finds which of them an input does.
package coverage

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// Kind says what reaches a Target.
type Kind uint8

// The kinds, with the fields of a Target that each uses.
const (
	Least       Kind = iota // Var is Value, the low end of its range; for a string, its length
	Greatest                // likewise, the high end
	Member                  // Var is one of the few in its set
	Tight                   // an inequality holds with nothing to spare
	Alternative             // Alt is taken
	Branch                  // an `if` goes one way
	Fewest                  // a loop with no printed count makes Value passes
	Most
)

// Target is something that a test may reach.
type Target struct {
	Kind Kind
	Pos  diag.Pos
	// Text reads as a fact about an input, such as `n = 200000`.
	Text string
	// Constraint leads an input to the target, if the language can say that.
	Constraint syntax.Expr
	Var        *program.Var
	Value      num.Num
	Alt        *program.Alt
	// IsSize marks an end of a variable that decides how long an input is.
	IsSize bool
	// Impossible marks a stated bound that the other constraints put out of reach.
	Impossible bool

	word  string // of a Member that is a string
	slack num.Num
}

// Map is the targets of a grammar. It is immutable.
type Map struct {
	Targets []Target

	program  *program.Program
	byVar    [][]int // positions in Targets, by ID
	byAtom   [][]int
	byLoop   [][]int
	byAlt    map[*program.Alt]int
	byBranch map[branch]int
}

type branch struct {
	pos   diag.Pos
	taken int64 // 0 for Then
}

// New lists the targets of g.
func New(g *core.Grammar) *Map {
	p := g.Program()
	m := &Map{
		program: p, byVar: make([][]int, len(p.Vars)), byAtom: make([][]int, len(p.Atoms)), byLoop: make([][]int, len(p.Loops)),
		byAlt: map[*program.Alt]int{}, byBranch: map[branch]int{},
	}
	ranges := bounds.Ranges(p)
	for i := range ranges {
		snapToPrimes(&ranges[i])
		m.addEnds(ranges[i])
	}
	for _, v := range p.Vars {
		m.addWords(v)
	}
	for _, atom := range p.Atoms {
		m.addSet(atom)
		m.addInequality(atom, ranges)
	}
	for _, loop := range p.Loops {
		m.addCounts(loop)
	}
	for _, choice := range p.Choices {
		for _, alt := range choice.Alts {
			m.byAlt[alt] = m.add(Target{Kind: Alternative, Pos: alt.Pos, Text: "alternative " + alt.Text, Alt: alt})
		}
	}
	syntax.Inspect(g.Syntax(), func(n syntax.Node) bool {
		if stmt, ok := n.(*syntax.If); ok {
			m.addBranches(stmt)
		}
		return true
	})
	return m
}

// add returns the position of t. The copies that inlining makes are one target.
func (m *Map) add(t Target) int {
	i := slices.IndexFunc(m.Targets, func(old Target) bool { return old.Text == t.Text && old.Pos == t.Pos })
	if i < 0 {
		i, m.Targets = len(m.Targets), append(m.Targets, t)
	}
	return i
}

func (m *Map) addValue(t Target) {
	t.Pos = t.Var.Pos
	m.byVar[t.Var.ID] = append(m.byVar[t.Var.ID], m.add(t))
}

// snapToPrimes moves the ends of a prime's range to primes, which look-ahead does only for short ranges.
func snapToPrimes(r *bounds.Range) {
	if !r.Site.Prime || !r.IsFinite() || r.Hi.BitLen() > 256 || r.Lo.Sign() < 0 {
		return
	}
	for one := num.Int(1); r.Lo.Less(r.Hi) && !r.Lo.IsPrime(); {
		r.Lo = r.Lo.Floor().Add(one)
	}
	for one := num.Int(1); r.Lo.Less(r.Hi) && !r.Hi.IsPrime(); {
		r.Hi = r.Hi.Ceil().Sub(one)
	}
}

func (m *Map) addEnds(r bounds.Range) {
	v := r.Site.Var
	if r.IsPoint() || r.IsEmpty() || !slices.ContainsFunc(v.Reads, func(read *program.Read) bool { return read.Literal == nil }) {
		return
	}
	m.addEnd(r, Least, r.Lo, builtin.Min)
	m.addEnd(r, Greatest, r.Hi, builtin.Max)
}

func (m *Map) addEnd(r bounds.Range, kind Kind, end num.Num, extreme *builtin.Builtin) {
	if end.IsInf() {
		return
	}
	v := r.Site.Var
	t := Target{Kind: kind, Text: fmt.Sprintf("%s = %v", r.Name(), end), Var: v, Value: end, IsSize: r.Site.IsSize}
	if v.Name != "" {
		subject := anyElement(v)
		if v.Type == program.String {
			subject = &syntax.Bars{X: subject}
		}
		if v.Dims > 0 {
			subject = &syntax.Call{Name: extreme.Name, Args: []syntax.Expr{subject}}
		}
		t.Constraint = comparison(subject, syntax.Eq, &syntax.Number{Text: end.String()})
	}
	m.addValue(t)
}

func (m *Map) addMember(t Target, value syntax.Expr) {
	t.Kind, t.Constraint = Member, comparison(anyElement(t.Var), syntax.Eq, value)
	t.Text = syntax.FormatExpr(t.Constraint)
	m.addValue(t)
}

func (m *Map) addWords(v *program.Var) {
	if len(v.Words) < 2 || len(v.Words) > reach.MostMembers {
		return
	}
	for _, word := range v.Words {
		m.addMember(Target{Var: v, word: word}, &syntax.String{Value: word})
	}
}

func (m *Map) addSet(atom *program.Atom) {
	test := atom.Test
	if test.Op != program.OpIn || atom.Cond != nil || !isWhole(test.Args[0]) || len(test.Args) < 3 || len(test.Args) > 1+reach.MostMembers {
		return
	}
	for _, member := range test.Args[1:] {
		if v := test.Args[0].Var; member.Op == program.OpNumber {
			m.addMember(Target{Var: v, Value: member.Num}, &syntax.Number{Text: member.Num.String()})
		}
	}
}

// isWhole reports whether e is a printed variable, or any element of one.
func isWhole(e *program.Expr) bool {
	return e.Op == program.OpRef && e.Var.Let == nil && !slices.ContainsFunc(e.Args, func(sub *program.Expr) bool { return sub.Op != program.OpIndex })
}

func (m *Map) addInequality(atom *program.Atom, ranges []bounds.Range) {
	inequality, ok := InequalityOf(atom)
	if !ok || inequality.Strict && !inequality.Whole {
		return
	}
	t := Target{Kind: Tight, Pos: atom.Pos, Constraint: inequality.Exceeded(0)}
	t.Text = syntax.FormatExpr(t.Constraint)
	if inequality.Strict {
		t.slack = num.Int(1)
	}
	// A constant bound on a variable is an end of its range, or lies outside it. One on a changing array is not about its start.
	isOfState := slices.ContainsFunc(m.program.Atoms, func(part *program.Atom) bool {
		return part.Pos == atom.Pos && part.Text == atom.Text && part.Test.Has(func(e *program.Expr) bool { return e.Op == program.OpElement })
	})
	for side, x := range atom.Test.Args {
		if x.Op == program.OpLen {
			x = x.Args[0]
		}
		limit := atom.Test.Args[1-side]
		i := slices.IndexFunc(ranges, func(r bounds.Range) bool { return r.Site.Var == x.Var })
		if atom.Cond != nil || isOfState || !isWhole(x) || limit.Op != program.OpNumber || i < 0 {
			continue
		}
		stated, end := limit.Num.Sub(t.slack), ranges[i].Hi
		if side == 1 {
			stated, end = limit.Num.Add(t.slack), ranges[i].Lo
		}
		if !stated.Equal(end) {
			m.add(Target{Kind: Tight, Pos: atom.Pos, Text: fmt.Sprintf("%s = %v", ranges[i].Name(), stated), Impossible: true})
		}
		return
	}
	m.byAtom[atom.ID] = append(m.byAtom[atom.ID], m.add(t))
}

func (m *Map) addCounts(loop *program.Loop) {
	if !loop.Open || loop.To == nil {
		return
	}
	system := bounds.Of(m.program)
	counts := system.Static(system.Loops[loop.ID].Count)
	for _, t := range []Target{{Kind: Fewest, Value: counts.Lo}, {Kind: Most, Value: counts.Hi}} {
		if !counts.IsPoint() && !t.Value.IsInf() {
			t.Pos, t.Text = loop.Pos, fmt.Sprintf("passes of the repeat on line %d = %v", loop.Pos.Line, t.Value)
			m.byLoop[loop.ID] = append(m.byLoop[loop.ID], m.add(t))
		}
	}
}

func (m *Map) addBranches(stmt *syntax.If) {
	var last *syntax.Branch
	for _, b := range stmt.Branches {
		if b.Cond != nil {
			last = b
			m.byBranch[branch{b.Pos, 0}] = m.add(Target{Kind: Branch, Pos: b.Pos, Text: "branch if " + syntax.FormatExpr(b.Cond)})
		}
	}
	m.byBranch[branch{last.Pos, 1}] = m.add(Target{Kind: Branch, Pos: last.Pos, Text: "branch else of the if on line " + strconv.Itoa(stmt.Pos.Line)})
}
