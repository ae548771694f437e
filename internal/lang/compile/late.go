package compile

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Under k = sum(a_i * x_i), a k that is drawn first asks for a subset sum. So for the
// sampler the Read of such a variable moves behind what defines it, on a marked
// line, and a stand-in keeps its place.

// mostLate is how many variables the byte after a mark can name.
const mostLate = 64

// moveDefined moves each such variable. Unless the program is for the sampler, it only notes that there is one.
func (c *compiler) moveDefined(pieces []*piece) {
	moved := map[*program.Var]bool{}
	for again := true; again && len(moved) < mostLate; {
		again = false
		for _, p := range pieces {
			for side := 0; side < 2 && p.inForce && p.Test.Op == program.OpEq && len(moved) < mostLate; side++ {
				v := p.Test.Args[side].Var
				if p.Test.Args[side].Op != program.OpRef || moved[v] {
					continue
				}
				read, way := c.earlyRead(v, p.Test.Args[1-side])
				if read == nil || !c.isOnlyBounded(v, p, pieces) {
					continue
				}
				if c.program.DiffersForSampler = true; !c.options.ForSampler {
					return
				}
				c.move(read, way, byte(0x80+len(moved)))
				moved[v], again = true, true
			}
		}
	}
}

// earlyRead returns the one Read of v, if a later loop of its block reads what the definition needs.
// The place starts in that block.
func (c *compiler) earlyRead(v *program.Var, definition *expr) (read *program.Read, way place) {
	if v.Type == program.String || c.symbols[v.Name].let != nil {
		return nil, nil
	}
	needs := c.variablesBehind(map[*program.Var]bool{}, definition)
	if len(needs) == 0 || needs[v] {
		return nil, nil
	}
	reads, later := 0, false
	c.eachRead(func(r *program.Read, where place) {
		if r.Var == v {
			from := len(where) - 1
			for from > 0 && outlives(r, where[from-1]) && !where[from-1].node().(*program.Loop).Open {
				from--
			}
			read, way, reads = r, slices.Clone(where[from:]), reads+1
		} else if read != nil && needs[r.Var] {
			k := slices.IndexFunc(where, func(s position) bool { return s.in == way[0].in })
			later = later || k >= 0 && where[k].at > way[0].at && k < len(where)-1
		}
	})
	if reads != 1 || !later || read.Literal != nil || way[0].in != &c.program.Body && !endsLine(*way[0].in) {
		return nil, nil
	}
	return read, way
}

// isOnlyBounded reports whether nothing waits for v but plain bounds, which look-ahead passes on to its definition.
func (c *compiler) isOnlyBounded(v *program.Var, definition *piece, pieces []*piece) bool {
	reads := func(exprs ...*expr) bool { return c.variablesBehind(map[*program.Var]bool{}, exprs...)[v] }
	for _, p := range pieces {
		if p == definition || !p.inForce || !reads(p.Cond, p.Test) {
			continue
		}
		others := p.Test.Has(func(e *expr) bool {
			return e.Aggregate != nil || e.Op == program.OpMod || e.Var != nil && e.Var != v && e.Var.Dims > 0
		})
		if !p.Test.Op.IsBound() || others || reads(p.Cond) || v.Dims > 0 && len(refsIn(p.Test)) > 1 {
			return false
		}
	}
	steers, seen := false, map[*program.Rule]bool{}
	var look func(program.Node)
	look = func(n program.Node) {
		switch n := n.(type) {
		case *program.Loop:
			steers = steers || reads(n.From, n.To)
		case *program.If:
			steers = steers || reads(n.Cond)
		case *program.Read:
			steers = steers || reads(n.Subs...) || reads(&expr{Pattern: n.Var.Pattern})
		case *program.Call:
			if steers = steers || reads(n.Args...); !seen[n.Rule] {
				seen[n.Rule] = true
				n.Rule.Body.Walk(look)
			}
		}
	}
	c.program.Body.Walk(look)
	return !steers && !slices.ContainsFunc(c.lets(), func(s *symbol) bool { return reads(caseExprs(s.let.cases)...) })
}

// move puts a Read at the end of the block where its place starts, inside copies of the loops on the way.
func (c *compiler) move(read *program.Read, way place, name byte) {
	mark := func(kind byte) *program.Text { return &program.Text{Pos: read.Pos, Value: string([]byte{kind, name})} }
	last, late := way[len(way)-1], *read
	(*last.in)[last.at] = mark(program.StandIn)
	end, copies := way[0].in, map[*index]*expr{}
	for _, s := range way[:len(way)-1] {
		loop := s.node().(*program.Loop)
		l := c.newLoop(loop.Pos, loop.Index.Name, substitute(loop.From, copies), substitute(loop.To, copies))
		l.Down, copies[loop.Index] = loop.Down, program.IndexRef(l.Index)
		*end = append(slices.Clip(*end), l)
		end = &l.Body
	}
	late.Subs = make([]*expr, len(read.Subs))
	for d, sub := range read.Subs {
		late.Subs[d] = substitute(sub, copies)
	}
	*end = slices.Concat(*end, block{mark(program.LateLine), &late}, texts(read.Pos, "\n"))
}
