package suite

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/tool/report"
)

// pictures finds the graphs and grids of a small input.
type pictures struct {
	program *program.Program
	test    *report.Test
	read    [][]match.Event // the values of each variable in its current pass, by ID
}

func newPictures(p *program.Program, test *report.Test) *pictures {
	return &pictures{p, test, make([][]match.Event, len(p.Vars))}
}

func (p *pictures) observe(e *match.Event) {
	switch node := e.Node.(type) {
	case *program.Read:
		p.read[node.Var.ID] = append(p.read[node.Var.ID], *e)
	case *program.Loop:
		if e.Kind == match.PassClosed {
			p.finish(node.Scope)
		}
	}
}

// finish draws what a pass of scope held, and forgets it.
func (p *pictures) finish(scope *program.Scope) {
	var drawn []*program.Aggregate
	for _, a := range p.program.Aggregates {
		if a.Scope != scope || !a.IsGraph() {
			continue
		}
		sameEdges := func(b *program.Aggregate) bool {
			return slices.EqualFunc(a.Terms[0].Args, b.Terms[0].Args, func(x, y *program.Expr) bool { return x.Var == y.Var })
		}
		if slices.ContainsFunc(drawn, sameEdges) {
			continue
		}
		if graph, ok := p.graph(a); ok {
			graph.Directed = slices.ContainsFunc(p.program.Aggregates, func(b *program.Aggregate) bool {
				return b.Builtin.Has(builtin.Directed) && sameEdges(b)
			})
			p.test.Graphs, drawn = append(p.test.Graphs, graph), append(drawn, a)
		}
	}
	for _, v := range p.program.Vars {
		if v.Scope == scope {
			p.grid(v)
			p.read[v.ID] = nil
		}
	}
}

// graph reads the edges of a predicate whose ends are plain elements or indices.
func (p *pictures) graph(a *program.Aggregate) (g report.Graph, ok bool) {
	term := a.Terms[0]
	column := slices.IndexFunc(term.Args, func(e *program.Expr) bool { return e.Op == program.OpRef && e.Var.Dims == 1 })
	if column < 0 || term.Cond != nil {
		return g, false
	}
	first, hasFirst := p.value(a.From, 0)
	last, hasLast := p.value(a.To, 0)
	g = report.Graph{Name: a.Text, First: first, Last: last}
	for _, element := range p.read[term.Args[column].Var.ID] {
		u, hasU := p.value(term.Args[0], element.Subs[0])
		v, hasV := p.value(term.Args[1], element.Subs[0])
		if !hasU || !hasV {
			return g, false
		}
		g.Edges = append(g.Edges, [2]int64{u, v})
	}
	return g, hasFirst && hasLast && len(g.Edges) > 0
}

// value evaluates a sum of scalars, of the index i, and of elements at i.
func (p *pictures) value(e *program.Expr, i int64) (int64, bool) {
	linear := program.LinearOf(e)
	sum := linear.Constant
	for _, part := range linear.Parts {
		x := num.Int(i)
		if part.X.Op != program.OpIndex {
			if part.X.Op != program.OpRef || len(part.X.Args) > 1 || len(part.X.Args) == 1 && part.X.Args[0].Op != program.OpIndex {
				return 0, false
			}
			values := p.read[part.X.Var.ID]
			at := slices.IndexFunc(values, func(v match.Event) bool { return len(v.Subs) == 0 || v.Subs[0] == i })
			if at < 0 {
				return 0, false
			}
			x = values[at].Num
		}
		sum = sum.Add(part.Factor.Mul(x))
	}
	return sum.Int64()
}

// grid draws a matrix, or an array of strings of one length.
func (p *pictures) grid(v *program.Var) {
	var rows [][]string
	values := p.read[v.ID]
	for i, e := range values {
		switch {
		case v.Dims == 2 && i > 0 && e.Subs[0] == values[i-1].Subs[0]:
			rows[len(rows)-1] = append(rows[len(rows)-1], e.Text)
		case v.Dims == 2:
			rows = append(rows, []string{e.Text})
		case v.Dims == 1 && v.Type == program.String && v.Words == nil && len(e.Text) == len(values[0].Text):
			rows = append(rows, strings.Split(e.Text, ""))
		default:
			return
		}
	}
	if len(rows) > 1 {
		p.test.Grids = append(p.test.Grids, report.Grid{Name: v.Name, Rows: rows})
	}
}
