package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A state is what a let has beside its definitions if it is a set, or an array that changes from line to line.
// This file finds those and translates their uses; state_set.go and state_array.go translate their definitions.
type state struct {
	*program.State
	// start is the line before the first, if a definition names one.
	start syntax.Expr
	// from is the variable that an array starts as.
	from string

	// member is the first that was translated, with which all the others of a set must agree.
	member    []*expr
	memberPos syntax.Expr
	// touched are the elements that a line of an array can change, unless it sweeps them all.
	touched []pinning
	sweeps  bool
}

func (s *symbol) state() *state {
	if s == nil || s.let == nil {
		return nil
	}
	return s.let.state
}

// declareStates finds the lets that are states. None of those could be computed any other way.
func (c *compiler) declareStates() {
	var arrays []*symbol
	for _, s := range c.declared {
		if s.let == nil {
			continue
		}
		for _, d := range s.let.defs {
			for _, term := range setTerms(d.Value) {
				if _, ok := term.x.(*syntax.Braces); ok {
					s.let.state = &state{State: &program.State{}}
				}
			}
		}
		if s.let.state == nil && c.changesInPlace(s) {
			s.let.state, arrays = &state{State: &program.State{Dims: s.proto.Dims - 1}}, append(arrays, s)
		}
		if st := s.let.state; st != nil {
			s.proto.State, s.let.examined = st.State, true
			c.findStart(s)
		}
	}
	for _, s := range arrays {
		c.declareStart(s)
	}
}

// checkEmptyBraces reports whether all of those are terms of a set, since nothing else is ready for an empty list.
func (c *compiler) checkEmptyBraces() bool {
	before, terms := c.errors, map[syntax.Node]bool{}
	for _, d := range slices.Concat(c.file.Decls, c.aimLines, c.options.Where) {
		syntax.Inspect(d, func(n syntax.Node) bool {
			if let, ok := n.(*syntax.Let); ok {
				for _, term := range setTerms(let.Value) {
					terms[term.x] = true
				}
			} else if braces, ok := n.(*syntax.Braces); ok && braces.Elems == nil && !terms[n] {
				c.errorf(braces.Pos, "list what belongs there; for a set with no members, write |live_i| = 0",
					"empty braces stand only in the definition of a set")
			}
			return true
		})
	}
	return c.errors == before
}

// isStart reports whether a definition is for one line and not for all.
func (c *compiler) isStart(d *syntax.Let) bool {
	return len(d.Target.Subs) > 0 && !c.isFreeIndex(d.Target.Subs[0])
}

func (c *compiler) findStart(s *symbol) {
	st, name := s.let.state, s.proto.Name
	if st.Dims == 0 && s.proto.Dims > 1 {
		c.errorf(s.proto.Pos, "make the other subscript a part of each member, as in {(v_i, k_i)}, and read test cases with repeat",
			"the set %s has more subscripts than that of its line", name)
	}
	for _, d := range s.let.defs {
		if !c.isStart(d) {
			continue
		}
		line := d.Target.Subs[0]
		if base, _ := splitOffset(line); base != "" || st.start != nil && !sameLine(st.start, line) {
			c.errorf(line.Position(), "start it on line 0; for any other line, add a condition: if i = 5",
				"%s is defined for its start, which is one number, and for every line", name)
		} else {
			st.start = line
		}
	}
}

// checkStart refuses a start that the first line does not follow, since constraints on the lines before would be skipped.
func (c *compiler) checkStart(v *program.Var) {
	start := c.symbols[v.Name].let.state.start
	if start == nil {
		return
	}
	var firsts []num.Num
	for _, s := range c.sites[v] {
		if len(s.passes) == 0 || s.passes[len(s.passes)-1].scope.Loop == nil {
			continue
		}
		loop := s.passes[len(s.passes)-1].scope.Loop
		if !mentions(s.subs[0], loop.Index) {
			continue
		}
		first := program.Difference(substitute(s.subs[0], map[*index]*expr{loop.Index: loop.From}), program.Int(0))
		if len(first.Parts) > 0 || loop.Down {
			return
		}
		firsts = append(firsts, first.Constant)
	}
	if firsts == nil {
		return
	}
	_, line := splitOffset(start)
	first := slices.MinFunc(firsts, num.Num.Cmp)
	if before := first.Sub(num.Int(1)); line.Less(before) || first.Less(line) {
		c.errorf(start.Position(), "start it on line "+before.String(), "%s starts on line %v, but its first line is %v", v.Name, line, first)
	}
}

func sameLine(a, b syntax.Expr) bool {
	aBase, aOffset := splitOffset(a)
	bBase, bOffset := splitOffset(b)
	return aBase == bBase && aOffset.Equal(bOffset)
}

// stateAt translates a name and its first subscript to the line of a state.
func (c *compiler) stateAt(x *syntax.Ref, s *symbol, in env) *expr {
	st := s.let.state
	if extra := len(x.Subs) - s.proto.Dims - st.Dims; extra != 0 && (extra != 1 || st.Dims == 0 || s.kind != program.Textual) {
		c.errorf(x.Pos, "write "+s.proto.Element(), "%s has %s here, but %s on line %d",
			x.Name, plural(len(x.Subs), "subscript"), plural(s.proto.Dims+st.Dims, "subscript"), s.proto.Pos.Line)
		return invalid
	}
	e := &expr{Op: program.OpRef, Var: s.proto}
	if s.proto.Dims == 0 {
		return e
	}
	if !c.isNearLine(x.Subs[0], st) {
		c.errorf(x.Pos, "name line i or i-1, the start, or the last line as its loop writes it",
			"%s is changed in place, so only its state before and after the current line can be named", x.Name)
		return invalid
	}
	in.inSubscript = true
	if e.Args = []*expr{c.number(x.Subs[0], in)}; e.Args[0] == invalid {
		return invalid
	}
	e.Strict = strictBits(e.Args)
	return e
}

// isNearLine reports whether a subscript is an index, the line before it, the start, or the end of a loop.
func (c *compiler) isNearLine(line syntax.Expr, st *state) (found bool) {
	if base, offset := splitOffset(line); syntax.IsName(base) && c.symbols[base] == nil {
		return offset.Sign() == 0 || offset.Equal(program.Int(-1).Num)
	}
	found = st.start != nil && sameLine(line, st.start)
	syntax.Inspect(c.file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.For:
			found = found || sameLine(line, n.To)
		case *syntax.Alt:
			for k, item := range n.Items {
				if item.Kind == syntax.CallItem || slices.ContainsFunc(n.Items[:k], isEllipsis) {
					found = found || slices.ContainsFunc(subscriptsOf(item), func(end syntax.Expr) bool { return sameLine(line, end) })
				}
			}
		}
		return !found
	})
	return found
}

// stateValue translates a state where a number or a string belongs.
func (c *compiler) stateValue(x *syntax.Ref, s *symbol, in env) *expr {
	st, text := s.let.state, syntax.FormatExpr(x)
	if st.Dims == 0 {
		c.errorf(x.Pos, "ask for a member or for its size: x in "+text+", |"+text+"|", "%s is a set, and cannot stand here", text)
		return invalid
	}
	line := c.stateAt(x, s, in)
	if line == invalid || st.from == "" {
		return invalid
	}
	first := c.reference(&syntax.Ref{At: x.At, Name: st.from, Subs: x.Subs[1 : 1+st.Dims]}, in)
	e := first
	if first != invalid && !sameLine(x.Subs[0], st.start) {
		e = &expr{Op: program.OpElement, Kind: s.kind, Args: []*expr{line, first}}
	}
	if len(x.Subs) == 1+st.Dims || e == invalid {
		return e
	}
	in.inSubscript = true
	position := c.number(x.Subs[1+st.Dims], in)
	if position == invalid {
		return invalid
	}
	return &expr{Op: program.OpChar, Kind: program.Textual, Args: []*expr{e, position}, Strict: strictBits([]*expr{position})}
}

// setAt translates x if it names a set, to its line, whose value is the size. Otherwise it returns nil.
func (c *compiler) setAt(x syntax.Expr, in env) *expr {
	ref, ok := syntax.Unparen(x).(*syntax.Ref)
	if !ok || c.symbols[ref.Name] == nil || !c.symbols[ref.Name].proto.IsSet() {
		return nil
	}
	return c.stateAt(ref, c.symbols[ref.Name], in)
}

// inSet translates `x in name`.
func (c *compiler) inSet(x syntax.Expr, name *syntax.Ref, in env) *expr {
	s, set := c.symbols[name.Name], c.setAt(name, in)
	switch text := syntax.FormatExpr(name); {
	case s == nil:
		c.unknownName(name)
	case set == nil && name.Subs == nil:
		c.errorf(name.Pos, `write {1, 2}, 1..9, [a-z]{n} or regex("...")`, "%s is not a set", text)
	case set == nil:
		c.errorf(name.Pos, "make one of its elements: let S = {"+text+"}", "%s is not a set", text)
	default:
		if member := c.member(x, s, in); member != nil && set != invalid {
			return &expr{Op: program.OpMember, Kind: program.Boolean, Args: append([]*expr{set}, member...)}
		}
	}
	return invalid
}

// withoutStarts returns e with only the subscripts of each element that an array starts from. Those say nothing
// about which lines there are.
func withoutStarts(e *expr) *expr {
	return e.Rewrite(func(part *expr) *expr {
		switch part.Op {
		case program.OpElement:
			part.Args = append(part.Args[:1], part.Args[1].Subscripts()...)
		case program.OpStore:
			part.Args = slices.Concat(part.Args[0].Subscripts(), part.Args[1:])
		}
		return part
	})
}

// each wraps a step in a sweep over each of indices, which take the values that they have as subscripts in from.
func (c *compiler) each(step *expr, indices []*index, from []*expr, at syntax.Node) *expr {
	if indices == nil {
		return step
	}
	for _, s := range slotsOf(c.uses(from, nil)) {
		i, row := s.sub().Index, s.row()
		if !slices.Contains(indices, i) || row == nil || mentions(row, indices...) {
			continue
		}
		// A sweep's index is not free. Until the program is finished, the file's scope says so.
		e := &expr{Op: program.OpEach, Index: c.newIndex(i.Name, c.fileScope())}
		values := map[*index]*expr{i: program.IndexRef(e.Index)}
		first, last := s.extent()
		body := c.each(substitute(step, values), without(indices, []*index{i}), substituteAll(from, values), at)
		e.Args = []*expr{first, last, body}
		return e
	}
	c.errorf(at.Position(), "use it as a plain subscript too, as in {a_j}", "nothing here tells which values the index %s takes", indices[0].Name)
	return invalid
}

// aggregatesOver reports whether an aggregate in e depends on one of indices, where no value can be put for it.
func aggregatesOver(e *expr, indices ...*index) bool {
	return e.Has(func(part *expr) bool { return part.Aggregate != nil && mentions(part, indices...) })
}
