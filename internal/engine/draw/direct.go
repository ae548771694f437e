package draw

import (
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// For an input of ten values, look-ahead and the set-up of the register machine cost several times what the values do.
// Many grammars need neither, since they only hold each value between limits that the values before it give. Such an
// input is drawn directly: once through the layout, with the proposers and the tables of the search, and nothing to undo.
// The limits hold by construction, and the machine runs all other actions. At any failure the search takes over.

// mostDirectSteps counts the passes and the characters beyond which the register machine is the quicker.
const mostDirectSteps = 256

// SampleQuickly is Sample for a caller that draws very many small inputs. It may give another input for the same k.
func (s *Sampler) SampleQuickly(ctx context.Context, k int) ([]byte, error) {
	if pl := s.plain; s.options.Size == Small && pl.direct() != nil && s.options.Modes == nil && !s.ways.square {
		r := s.startOn(ctx, pl, seeded(SeedOf(s.options.Seed, k), 0))
		input, ok := r.sampleDirectly()
		if pl.giveBack(r); ok {
			return input, nil
		}
	}
	// The same seed mostly gives the same sizes, so the larger inputs, which fail more often, do not become rare.
	return s.Sample(ctx, k)
}

func (r *run) sampleDirectly() ([]byte, bool) {
	r.beginDraw()
	r.chooseModes(Small, r.resolve(r.options.Values), false)
	r.improvising = false
	if r.beginInput(); !r.performAll(r.direct()) || !r.finishInput() {
		return nil, false
	}
	return r.out.bytes(), true
}

// A director turns a layout into the effects that draw it directly.
type director struct {
	*plan
	// isUnfit means that something in the layout needs the search.
	isUnfit bool
	// isRead marks, by Var.ID, those that the machine is asked about. It need not be told of any other.
	isRead []bool
	// uses counts the effects that need the machine, so that a loop without any can leave it alone.
	uses int
}

// findDirect returns nil if the program needs the search.
func (pl *plan) findDirect() []effect {
	d := director{plan: pl, isUnfit: !pl.version.lowers || pl.program.IsMarked(), isRead: make([]bool, len(pl.program.Vars))}
	if d.block(pl.root); d.isUnfit {
		return nil
	}
	return d.block(pl.root) // now that isRead is complete
}

func (d *director) note(e *program.Expr) {
	if e.Var != nil {
		d.isRead[e.Var.ID] = true
	}
}

func (d *director) block(b *block) (effects []effect) {
	for _, l := range b.lines {
		for _, s := range l.steps {
			actions := s.actions
			machine.WalkExprs(s.node, d.note)
			switch n := s.node.(type) {
			case nil:
			case *program.Text, *program.Gap:
				effects = append(effects, printing(n))
			case *program.Read:
				var read effect
				read, actions = d.read(s.site, actions)
				effects = append(effects, read)
			case *program.Loop:
				effects = append(effects, d.loop(s.loop))
			case *program.Choice, *program.If:
				effects = append(effects, d.fork(n, s.fork))
			default:
				d.isUnfit = true
			}
			for _, a := range actions {
				machine.WalkExprs(a, d.note)
				if reserve, ok := a.(*program.Reserve); ok && !d.isRead[reserve.Var.ID] {
					continue
				}
				d.isUnfit, d.uses = d.isUnfit || !seldomFails(a, s.site), d.uses+1
				perform := d.code.Action(a)
				effects = append(effects, func(r *run) bool { return perform(r.state) })
			}
		}
	}
	return effects
}

// seldomFails reports whether a small input is likely to pass an action, which follows the read of s or else of nothing.
func seldomFails(a program.Action, s *bounds.Site) bool {
	switch a := a.(type) {
	case *program.Reserve:
		return true
	case *program.Start:
		return a.Aggregate.Builtin == builtin.Sum
	case *program.Feed:
		return a.Aggregate.Builtin == builtin.Sum
	case *program.Check:
		if isOrder(a) && a.Test.Args[0].Op == program.OpAggregate && isConstant(a.Test.Args[1]) {
			return true
		}
		// The static range and the lattice of a value reflect what is said of it alone.
		return s != nil && a.Cond == nil && !a.Test.Has(func(e *program.Expr) bool {
			return e.Aggregate != nil || e.Script != nil || e.Var != nil && (e.Var != s.Var || !e.IsLatest())
		})
	}
	return false
}

func isOrder(c *program.Check) bool {
	return c.Cond == nil && (c.Test.Op == program.OpLe || c.Test.Op == program.OpLt)
}

func (d *director) fork(n program.Node, f *fork) effect {
	var branches [][]effect
	for _, b := range f.branches {
		branches = append(branches, d.block(b))
	}
	if choice, ok := n.(*program.Choice); ok {
		return func(r *run) bool { return r.performAll(branches[r.pickAlt(f, choice, f.all)]) }
	}
	d.uses++
	return func(r *run) bool {
		holds, status := f.cond(r.state)
		if holds && status == machine.OK {
			return r.performAll(branches[0])
		}
		return status != machine.Undefined && r.performAll(branches[1])
	}
}

func (d *director) loop(l *loop) effect {
	n := l.Source
	if n.Open || l.Needs != nil || l.Pins != nil {
		d.isUnfit = true
		return nil
	}
	uses := d.uses
	from, to, between, body := d.code.Int(n.From), d.code.Int(n.To), d.block(l.separator), d.block(l.body)
	hasPlans, usesMachine := l.hasPlans(), d.uses > uses
	d.uses++
	return func(r *run) bool {
		first, fromStatus := from(r.state)
		last, toStatus := to(r.state)
		if fromStatus != machine.OK || toStatus != machine.OK || min(first, last) < -farthestNarrow || max(first, last) > farthestNarrow {
			return false
		}
		count, step, columns := max(last-first+1, 0), int64(1), len(r.columns)
		if r.steps += count; r.steps > mostDirectSteps {
			return false
		} else if n.Down {
			first, step = last, -1
		}
		if count > 0 && (hasPlans || r.ways.shaped) {
			r.planned = passes{loop: l, count: int(count), first: first, step: step}
			r.planTables(&r.planned)
		}
		outer := r.isFirstPass
		for k := range count {
			if r.isFirstPass = k == 0; usesMachine {
				r.state.Enter(n.Scope)
				r.state.SetIndex(n.Index, first+k*step)
			}
			if r.dropPalettes(n.Scope); k > 0 && !r.performAll(between) || !r.performAll(body) {
				return false
			}
		}
		if r.isFirstPass = outer; usesMachine {
			r.state.Leave(n.Scope) // between passes, Enter clears as much
		}
		r.dropColumns(columns)
		return true
	}
}

// read returns the effect that draws s, and those of the actions after it that are still to run.
func (d *director) read(s *bounds.Site, actions []program.Action) (effect, []program.Action) {
	d.isUnfit = d.isUnfit || s.First != nil
	x, lattice := d.system.Static(s.Q), d.system.Lattice(s.Q)
	if _, isNarrow := narrowOf(x.Lo.Clamp64(), x.Hi.Clamp64(), one); isNarrow && s.Var.Type == program.Integer && s.Read.Literal == nil &&
		!s.Prime && lattice.Members == nil && !one.Less(lattice.Step) {
		return d.integer(s, actions)
	}
	if d.uses++; s.Kind == bounds.Length {
		return d.text(s), actions
	}
	d.isUnfit = d.isUnfit || !x.IsFinite() || s.Var.MinPlaces != s.Var.MaxPlaces
	return func(r *run) bool {
		if c := r.columnOf(s); c != nil {
			c.Next++
			return r.isOfType(s, c.at(c.Next-1)) && r.print(s, c.at(c.Next-1), s.Var.MaxPlaces)
		}
		values := r.domainOf(s)
		return !values.isEmpty() && r.print(s, values.value(r.propose(s, r.proposerOf(s), &values)), s.Var.MaxPlaces)
	}, actions
}

// text is read for a string of which only its pattern and its length are prescribed.
func (d *director) text(s *bounds.Site) effect {
	t := d.sites[s.ID].text
	if _, isNarrow := narrowOf(t.lengths.lo, t.lengths.hi, one); !isNarrow || s.Read.Literal != nil || t.chars != nil || t.traits != nil {
		d.isUnfit = true
		return nil
	}
	var fixed func(*machine.State) (int64, machine.Status)
	if length := s.Var.FixedLength(); length != nil {
		fixed = d.code.Int(length)
	}
	return func(r *run) bool {
		length, status := int64(0), machine.OK
		if fixed != nil {
			length, status = fixed(r.state)
		} else {
			length = r.proposeNarrow(s, r.proposerOf(s), t.lengths)
		}
		if status != machine.OK || length < 0 || length > mostDirectSteps-r.steps || r.ways.of(s).texts != nil {
			return false
		}
		r.steps += length
		spelling := r.out.blank(int(length))
		return r.fillPattern(s, t.own, spelling) && r.state.BindText(s.Read, spelling)
	}
}
