// Package values reads the variables of a valid input as Go values.
//
// A variable is a list for each loop that prints it, whether the loop
// subscripts it or gives each pass its own copy, in the order of printing.
package values

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Input is a valid input, or one pass of a loop in it. It is immutable.
type Input struct {
	program *program.Program
	tree    *edit.Input
	row     edit.Row
	body    program.Block
	outer   *Input
}

// Parse validates text, strictly, and keeps it.
func Parse(ctx context.Context, p *program.Program, text []byte) (*Input, error) {
	tree, err := edit.Parse(ctx, p, text)
	if err != nil {
		return nil, err
	}
	return &Input{program: p, tree: tree, body: p.Body}, nil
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

// each visits the values and the loops among some parts, and those in their branches and calls.
func each(tree *edit.Input, parts iter.Seq[edit.Part], visit func(edit.Part)) {
	for p := range parts {
		switch p.Node().(type) {
		case *program.Read, *program.Loop:
			visit(p)
		default:
			each(tree, tree.Branch(p), visit)
		}
	}
}

// passes returns the passes of the outermost loops that want accepts.
func (in *Input) passes(want func(*program.Loop) bool) []*Input {
	passes := []*Input{}
	if in.tree == nil {
		return passes
	}
	each(in.tree, in.tree.Children(in.row), func(p edit.Part) {
		if loop, ok := p.Node().(*program.Loop); ok && want(loop) {
			for pass := range in.tree.Passes(p) {
				passes = append(passes, &Input{in.program, in.tree, edit.Row{Loop: p, Pass: pass}, loop.Body, in})
			}
		}
	})
	return passes
}

// Cases returns the passes of the outermost loops whose passes have variables of their own.
func (in *Input) Cases() []*Input {
	return in.passes(func(loop *program.Loop) bool {
		return slices.ContainsFunc(in.program.Vars, func(v *program.Var) bool { return v.Scope == loop.Scope && len(v.Reads) > 0 })
	})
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
	text   []byte
	list   []value
	isList bool
}

func (v value) isAbsent() bool { return v.read == nil && !v.isList }

// lookup returns the value of a name, here or in a pass around this one.
func (in *Input) lookup(name string) (value, error) {
	for at := in; at != nil; at = at.outer {
		if slices.Contains(names(at.body), name) {
			c := collector{tree: in.tree, name: name, prints: map[*program.Loop]bool{}}
			return c.collect(at.row), nil
		}
	}
	return value{}, fmt.Errorf("the grammar prints no variable %s; it has %s", name, strings.Join(names(in.program.Body), ", "))
}

type collector struct {
	tree   *edit.Input
	name   string
	prints map[*program.Loop]bool
}

func (c *collector) collect(pass edit.Row) value {
	var v value
	var row *program.Expr // the fixed subscript of the last row
	each(c.tree, c.tree.Children(pass), func(p edit.Part) {
		switch n := p.Node().(type) {
		case *program.Read:
			if n.Var.Name != c.name {
				return
			}
			item := value{read: n, text: []byte(c.tree.Text(p))}
			switch fixed := fixedSubs(n); {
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
			prints, known := c.prints[n]
			if !known {
				prints = slices.Contains(names(n.Body), c.name)
				c.prints[n] = prints
			}
			if prints {
				v.isList = true
				for k := range c.tree.Passes(p) {
					v.list = append(v.list, c.collect(edit.Row{Loop: p, Pass: k}))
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
