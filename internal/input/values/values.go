// Package values reads the variables of a valid input as Go values.
//
// A variable is a list for each loop that prints it, whether the loop
// subscripts it or gives each pass its own copy, in the order of printing.
package values

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Input is a valid input, or one pass of a loop in it. It is immutable.
type Input struct {
	program    *program.Program
	text       []byte
	start, end int
	entries    []entry
	body       program.Block
	outer      *Input
}

// entry is a value, or the start of a loop or of a pass.
type entry struct {
	node       program.Node // a *Read, a *Loop, or nil for a pass
	start, end int          // in the text
	inner      int          // how many of the entries after it are inside it
}

// Parse validates text, strictly, and keeps it.
func Parse(ctx context.Context, p *program.Program, text []byte) (*Input, error) {
	in := &Input{program: p, text: text, end: len(text), body: p.Body}
	var open []int
	observe := func(e *match.Event) {
		_, isLoop := e.Node.(*program.Loop)
		switch {
		case e.Kind == match.Bound:
			in.entries = append(in.entries, entry{node: e.Node, start: int(e.Start), end: int(e.End)})
		case e.Kind == match.Opened && isLoop:
			open, in.entries = append(open, len(in.entries)), append(in.entries, entry{node: e.Node})
		case e.Kind == match.PassOpened:
			open, in.entries = append(open, len(in.entries)), append(in.entries, entry{start: int(e.Start)})
		case e.Kind == match.Closed && isLoop, e.Kind == match.PassClosed:
			last := open[len(open)-1]
			in.entries[last].inner, in.entries[last].end, open = len(in.entries)-last-1, int(e.End), open[:len(open)-1]
		}
	}
	if err := match.Run(ctx, p, bytes.NewReader(text), match.Options{Observe: observe}); err != nil {
		return nil, err
	}
	return in, nil
}

// Text returns the part of the file that in stands for.
func (in *Input) Text() []byte { return in.text[in.start:min(in.end, len(in.text))] }

// each visits the entries that are not inside another.
func each(entries []entry, visit func(e entry, inner []entry)) {
	for i := 0; i < len(entries); i += 1 + entries[i].inner {
		visit(entries[i], entries[i+1:i+1+entries[i].inner])
	}
}

// passes returns the passes of the outermost loops that want accepts.
func (in *Input) passes(want func(*program.Loop) bool) []*Input {
	passes := []*Input{}
	each(in.entries, func(e entry, inner []entry) {
		if loop, ok := e.node.(*program.Loop); ok && want(loop) {
			each(inner, func(pass entry, entries []entry) {
				passes = append(passes, &Input{in.program, in.text, pass.start, pass.end, entries, loop.Body, in})
			})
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
			c := collector{text: in.text, name: name, prints: map[*program.Loop]bool{}}
			return c.collect(at.entries), nil
		}
	}
	return value{}, fmt.Errorf("the grammar prints no variable %s; it has %s", name, strings.Join(names(in.program.Body), ", "))
}

type collector struct {
	text   []byte
	name   string
	prints map[*program.Loop]bool
}

func (c *collector) collect(entries []entry) value {
	var v value
	var row *program.Expr // the fixed subscript of the last row
	each(entries, func(e entry, inner []entry) {
		switch n := e.node.(type) {
		case *program.Read:
			if n.Var.Name != c.name {
				return
			}
			item := value{read: n, text: c.text[e.start:e.end]}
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
				each(inner, func(_ entry, pass []entry) { v.list = append(v.list, c.collect(pass)) })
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
