package compile

import (
	"maps"
	"slices"
	"strconv"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A hiddenValue is one name of an `exists`. It gets a marked line in the layout, so
// that the sampler draws it like any other, and the line is then cut out.
type hiddenValue struct {
	syntax.Hidden
	set  syntax.Expr
	line block
}

// hide notes a hidden value, and returns the constraint that gives it its range.
func (c *compiler) hide(value syntax.Hidden, set syntax.Expr) []syntax.Decl {
	first, last := value.First, value.Last
	if last == nil && first.Subs != nil || last != nil && (last.Name != first.Name || len(last.Subs) != len(first.Subs) || last.Subs == nil) {
		c.errorf(first.Pos, "write exists x_1 ... x_n, or x_{1,1} ... x_{n,m}", "a hidden array is given by its first and its last element")
		return nil
	}
	element := &syntax.Ref{At: first.At, Name: first.Name}
	taken := c.lettersInUse()
	for letter := 'i'; letter <= 'z' && len(element.Subs) < len(first.Subs); letter++ {
		if !taken[string(letter)] {
			element.Subs = append(element.Subs, &syntax.Ref{At: first.At, Name: string(letter)})
		}
	}
	c.hidden = append(c.hidden, &hiddenValue{Hidden: value, set: set})
	return []syntax.Decl{&syntax.Constraint{At: first.At, X: &syntax.In{At: first.At, X: element, Set: set}}}
}

// lettersInUse returns the names of all that is printed, defined or hidden.
func (c *compiler) lettersInUse() map[string]bool {
	names := map[string]bool{}
	syntax.Inspect(c.file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Aim:
			return n.Name == c.options.Aim
		case *syntax.Item:
			if n.Ref != nil {
				names[n.Ref.Name] = true
			}
		case *syntax.Let:
			names[n.Target.Name] = true
		case *syntax.Exists:
			for _, value := range n.Values {
				names[value.First.Name] = true
			}
		}
		return true
	})
	return names
}

func (c *compiler) declareHidden() {
	for _, h := range c.hidden {
		if known := c.symbols[h.First.Name]; known != nil {
			c.errorf(h.First.Pos, "give it a new name", "%s is already declared on line %d", h.First.Name, known.proto.Pos.Line)
		} else {
			c.declare(h.First)
		}
	}
}

// A place is the positions of the loops and forks around a node, and then its own.
type place []position

type position struct {
	in *block
	at int
}

func (s position) node() program.Node { return (*s.in)[s.at] }

// eachRead visits the Reads of the start rule, and not those of recursive rules. The place is valid during the call.
func (c *compiler) eachRead(visit func(*program.Read, place)) {
	var walk func(b *block, around place)
	walk = func(b *block, around place) {
		for at, n := range *b {
			here := append(around, position{b, at})
			if read, ok := n.(*program.Read); ok {
				visit(read, here)
			}
			for _, inner := range innerBlocks(n) {
				walk(inner, here)
			}
		}
	}
	walk(&c.program.Body, nil)
}

// outlives reports whether the value of a Read is kept after the passes of the loop at s, if that is one.
func outlives(read *program.Read, s position) bool {
	l, ok := s.node().(*program.Loop)
	return ok && slices.ContainsFunc(read.Subs, func(sub *expr) bool { return mentions(sub, l.Index) })
}

// variablesBehind adds to found the variables that the expressions read, through lets too.
func (c *compiler) variablesBehind(found map[*program.Var]bool, exprs ...*expr) map[*program.Var]bool {
	add := func(v *program.Var) {
		if s := c.symbols[v.Name]; !found[s.proto] {
			if found[s.proto] = true; s.let != nil {
				c.variablesBehind(found, caseExprs(s.let.cases)...)
			}
		}
	}
	for _, e := range exprs {
		walkAll(e, func(part *expr) {
			if part.Var != nil {
				add(part.Var)
			} else if part.Script != nil {
				for _, v := range part.Script.Vars {
					add(v)
				}
			}
		})
	}
	return found
}

// placeHidden puts each hidden value in the innermost loop that its constraints
// mention, and there as early as its extent and its range are known.
func (c *compiler) placeHidden(pieces []*piece) {
	var groups []map[*program.Var]bool
	for _, p := range pieces {
		if p.inForce && c.hidden != nil {
			groups = append(groups, c.variablesBehind(map[*program.Var]bool{}, p.Cond, p.Test))
		}
	}
	for _, h := range c.hidden {
		before, v := c.errors, c.symbols[h.First.Name].proto
		needs := c.variablesBehind(map[*program.Var]bool{}, c.spellHidden(h, v)...)
		syntax.Inspect(h.set, func(n syntax.Node) bool {
			if ref, ok := n.(*syntax.Ref); ok && c.symbols[ref.Name] != nil {
				c.variablesBehind(needs, &expr{Var: c.symbols[ref.Name].proto})
			}
			return true
		})
		if c.errors > before {
			return
		}
		home, at := c.innermostHome(c.company(v, groups, needs)), 0
		if home != c.innermostHome(needs) {
			c.warnOfLookups(v, home, pieces)
		}
		c.eachRead(func(read *program.Read, where place) {
			if k := slices.IndexFunc(where, func(s position) bool { return s.in == home }); k >= 0 && needs[read.Var] {
				at = max(at, where[k].at+1)
			}
		})
		for at > 0 && at < len(*home) && !endsLine((*home)[:at]) {
			at++
		}
		*home = slices.Insert(slices.Clone(*home), at, h.line...)
	}
}

// warnOfLookups finds the slip of c_u != c_v under `repeat m`, where each edge would get colours of its own.
func (c *compiler) warnOfLookups(v *program.Var, home *block, pieces []*piece) {
	looksUp := func(e *expr) bool {
		return e.Op == program.OpRef && e.Var == v && c.innermostHome(c.variablesBehind(map[*program.Var]bool{}, e.Args...)) == home
	}
	if slices.ContainsFunc(pieces, func(p *piece) bool { return p.inForce && (p.Test.Has(looksUp) || p.Cond.Has(looksUp)) }) {
		c.list.Warnf(v.Pos, "for all passes to share it, number them and their variables, as in for i in 1..m: u_i v_i",
			"each pass of the loop that reads its subscripts gets a new %s", v.Name)
	}
}

// company returns needs, and the variables that share a constraint with v or with another hidden value among those.
func (c *compiler) company(v *program.Var, groups []map[*program.Var]bool, needs map[*program.Var]bool) map[*program.Var]bool {
	found := maps.Clone(needs)
	found[v] = true
	for range c.hidden {
		for _, h := range c.hidden {
			for _, group := range groups {
				if other := c.symbols[h.First.Name].proto; found[other] && group[other] {
					maps.Copy(found, group)
				}
			}
		}
	}
	return found
}

// innermostHome returns the body of the deepest loop of which each pass has its own copy of one of the variables.
func (c *compiler) innermostHome(variables map[*program.Var]bool) *block {
	home, depth := &c.program.Body, 0
	c.eachRead(func(read *program.Read, where place) {
		for k := depth; variables[read.Var] && k < len(where); k++ {
			if l, ok := where[k].node().(*program.Loop); ok && !outlives(read, where[k]) {
				home, depth = &l.Body, k+1
			}
		}
	})
	return home
}

// spellHidden gives h its line, and returns the bounds of the line's loops.
func (c *compiler) spellHidden(h *hiddenValue, v *program.Var) (extents []*expr) {
	pos := h.First.Pos
	read := &program.Read{Pos: pos, Var: v, Subs: make([]*expr, v.Dims)}
	body := block{read, &program.Text{Pos: pos, Value: " "}}
	for d := v.Dims - 1; d >= 0; d-- {
		l := c.newLoop(pos, "hidden"+strconv.Itoa(d), c.number(h.First.Subs[d], env{}), c.number(h.Last.Subs[d], env{}))
		read.Subs[d], l.Body, body = program.IndexRef(l.Index), body, block{l}
		extents = append(extents, l.From, l.To)
	}
	h.line = slices.Concat(block{&program.Text{Pos: pos, Value: string([]byte{program.HiddenLine})}}, body, texts(pos, "\n"))
	return extents
}

// endsLine reports whether b leaves no line open, if it starts with none.
func endsLine(b block) bool {
	if len(b) == 0 {
		return true
	}
	if text, ok := b[len(b)-1].(*program.Text); ok {
		return text.Value == "\n"
	}
	inner := innerBlocks(b[len(b)-1])
	return inner != nil && endsLine(b[:len(b)-1]) && !slices.ContainsFunc(inner, func(b *block) bool { return !endsLine(*b) })
}
