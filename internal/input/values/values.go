// Package values reads the variables of a valid input as Go values.
//
// A variable is a list for each loop that prints it, whether the loop
// subscripts it or gives each pass its own copy, in the order of printing.
package values

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Input is a valid input, or one pass of a loop in it. It is immutable.
type Input struct {
	*layout
	tree  *edit.Input
	row   edit.Row
	body  *body
	outer *Input
}

// A layout is what the inputs of one program share, since a property test decodes thousands.
type layout struct {
	program *program.Program
	top     *body
	loops   []*body           // by Loop.ID
	fixed   [][]*program.Expr // by Read.ID
}

// A body is that of the file or of a loop.
type body struct {
	block program.Block
	names []string
	// fields has a []field for each type of struct that was decoded from it.
	fields sync.Map
}

func newLayout(p *program.Program) *layout {
	l := &layout{p, &body{block: p.Body, names: names(p.Body)}, make([]*body, len(p.Loops)), make([][]*program.Expr, len(p.Reads))}
	for _, loop := range p.Loops {
		l.loops[loop.ID] = &body{block: loop.Body, names: names(loop.Body)}
	}
	for _, read := range p.Reads {
		l.fixed[read.ID] = fixedSubs(read)
	}
	return l
}

func (l *layout) prints(loop *program.Loop, name string) bool {
	return slices.Contains(l.loops[loop.ID].names, name)
}

// Parse validates text, strictly, and keeps it.
func Parse(ctx context.Context, p *program.Program, text []byte) (*Input, error) {
	tree, err := edit.Parse(ctx, p, text)
	if err != nil {
		return nil, err
	}
	return inputOf(p, tree), nil
}

func inputOf(p *program.Program, tree *edit.Input) *Input {
	l := program.Derived(p, newLayout)
	return &Input{layout: l, tree: tree, body: l.top}
}

// Text returns the part of the file that in stands for.
func (in *Input) Text() []byte {
	switch {
	case in.tree == nil:
		return nil
	case in.row.InLoop():
		return in.tree.PassText(in.row)
	}
	return in.tree.Bytes()
}

// eachLoop visits the outermost loops that want accepts.
func (in *Input) eachLoop(want func(*program.Loop) bool, visit func(edit.Part)) {
	in.tree.Each(in.row, func(p edit.Part) {
		if loop, ok := p.Node().(*program.Loop); ok && want(loop) {
			visit(p)
		}
	})
}

func (in *Input) pass(loop edit.Part, k int) Input {
	return Input{in.layout, in.tree, edit.Row{Loop: loop, Pass: k}, in.loops[loop.Node().(*program.Loop).ID], in}
}

// Cases returns the passes of the outermost loops whose passes have variables of their own.
func (in *Input) Cases() (cases []*Input) {
	if in.tree == nil {
		return nil
	}
	in.eachLoop(func(loop *program.Loop) bool {
		return slices.ContainsFunc(in.program.Vars, func(v *program.Var) bool { return v.Scope == loop.Scope && len(v.Reads) > 0 })
	}, func(loop edit.Part) {
		for k := range in.tree.Passes(loop) {
			cases = append(cases, new(in.pass(loop, k)))
		}
	})
	return cases
}

// names lists the variables that a block prints, with those of the rules that it calls.
func names(b program.Block) []string {
	var found []string
	var called []*program.Rule
	var visit func(program.Node)
	visit = func(n program.Node) {
		switch n := n.(type) {
		case *program.Read:
			if name := n.Var.Name; name != "" && !slices.Contains(found, name) {
				found = append(found, name)
			}
		case *program.Call:
			if !slices.Contains(called, n.Rule) {
				called = append(called, n.Rule)
				n.Rule.Body.Walk(visit)
			}
		}
	}
	b.Walk(visit)
	return found
}

// value is what a name holds: nothing, one item, or a list.
type value struct {
	read   *program.Read // of an item
	part   edit.Part
	list   []value
	isList bool
}

func (v value) isAbsent() bool { return v.read == nil && !v.isList }

// lookup returns the value of a name, here or in a pass around this one.
func (in *Input) lookup(name string) (value, error) {
	if in.tree == nil {
		return value{}, fmt.Errorf("an empty Input has no variable %s", name)
	}
	for at := in; at != nil; at = at.outer {
		if slices.Contains(at.body.names, name) {
			return in.collect(name, at.row), nil
		}
	}
	return value{}, fmt.Errorf("the grammar prints no variable %s; it has %s", name, strings.Join(in.top.names, ", "))
}

func (in *Input) collect(name string, pass edit.Row) value {
	var v value
	var row *program.Expr // the fixed subscript of the last row
	in.tree.Each(pass, func(p edit.Part) {
		switch n := p.Node().(type) {
		case *program.Read:
			if n.Var.Name != name {
				return
			}
			item := value{read: n, part: p}
			switch fixed := in.fixed[n.ID]; {
			case len(fixed) == 0 && !inRule(n.Var.Scope):
				v = item
			case len(fixed) < 2:
				v.isList, v.list = true, append(v.list, item)
			default:
				if !fixed[0].Equal(row) {
					v.isList, v.list, row = true, append(v.list, value{isList: true}), fixed[0]
				}
				last := &v.list[len(v.list)-1]
				last.list = append(last.list, item)
			}
		case *program.Loop:
			if in.prints(n, name) {
				v.isList, v.list = true, slices.Grow(v.list, in.tree.Passes(p))
				for k := range in.tree.Passes(p) {
					v.list = append(v.list, in.collect(name, edit.Row{Loop: p, Pass: k}))
				}
			}
		}
	})
	return v
}

// fixedSubs returns the subscripts that no loop accounts for, as in `x_1 x_2`.
func fixedSubs(read *program.Read) []*program.Expr {
	return slices.DeleteFunc(slices.Clone(read.Subs), func(sub *program.Expr) bool {
		return sub.Has(func(e *program.Expr) bool { return e.Index != nil && e.Index.Scope != nil && e.Index.Scope.Loop != nil })
	})
}

// inRule reports whether the scope is an activation of a recursive rule. Those of one name make one list.
func inRule(s *program.Scope) bool { return s.Rule != nil }
