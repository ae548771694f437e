package bounds_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/testing/invent"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedRapid(400)
	m.Run()
}

func TestLookAheadKeepsEveryValidInput(t *testing.T) {
	followed := 0
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.Custom(invent.Tiny).Draw(t, "grammar")
		g, err := core.Compile("g", []byte(text))
		if err != nil {
			t.Skip(err)
		}
		truth, err := reference.New(text, "")
		if err != nil {
			t.Fatal(err)
		}
		truth.Steps = 15_000
		valid, _, err := truth.Enumerate(invent.Universe)
		if errors.Is(err, reference.ErrNoAnswer) {
			t.Skip(err)
		}
		for k := 0; k < len(valid); k += 1 + len(valid)/40 {
			if followed++; !keeps(t, bounds.Of(g.Program()), g.Program(), valid[k]) {
				t.Fatalf("%s\nlook-ahead rules out %q", text, valid[k])
			}
		}
	})
	if followed < 1000 {
		t.Errorf("only %d inputs were followed", followed)
	}
}

// The same walk finds the fault that the first edition has to keep.
func TestASubscriptThatIsMissingBoundsNothing(t *testing.T) {
	g, err := core.Compile("g", []byte("input:\n n\n b_2 ... b_n\n s_1 ... s_n\n2 <= n <= 3\n1 <= b_i < i\n1 <= s_i <= 3\ns_{b_i} > s_i\n"))
	if err != nil {
		t.Fatal(err)
	}
	for edition, want := range map[bounds.Edition]bool{bounds.First: false, bounds.Latest: true} {
		if got := keeps(t, edition.Of(g.Program()), g.Program(), "2\n1\n3 2\n"); got != want {
			t.Errorf("edition %d keeps the input: %v", edition, got)
		}
	}
}

// walk tells a box the values of one valid input in turn, as the sampler would if it drew them.
type walk struct {
	in     *edit.Input
	system *bounds.System
	box    *bounds.Box
	code   *machine.Code
	state  *machine.State
}

func keeps(t rapid.TB, system *bounds.System, p *program.Program, input string) bool {
	in, err := edit.Parse(context.Background(), p, []byte(input))
	if err != nil {
		t.Fatalf("%q: %v", input, err)
	}
	if system.Conflict != nil {
		return false
	}
	w := &walk{in, system, system.NewBox(), machine.For(p), machine.For(p).NewState()}
	w.box.Element = w.element
	w.box.Move(system.Root, 0)
	return w.block(p.Body, in.Children(edit.Row{}), system.Root)
}

func (w *walk) element(e *bounds.Element) (num.Num, bool) {
	if e.Expr.Has(func(part *program.Expr) bool { return part.Index == w.system.Position }) {
		return num.Num{}, false
	}
	if e.Expr.Kind != program.Textual {
		v, status := w.code.Number(e.Expr)(w.state)
		return v, status == machine.OK
	}
	text, status := w.code.Text(e.Expr)(w.state)
	rank, found := w.system.Symbol(string(text))
	return num.Int(int64(rank)), found && status == machine.OK
}

func (w *walk) learn(r *bounds.Region, q bounds.Quantity, v num.Num) bool {
	return w.box.Propagate(r) && (!w.box.Range(q).IsFinite() || w.box.Shave(r, q)) && w.box.Try(r, q, bounds.Point(v))
}

func (w *walk) enter(r *bounds.Region, at int) bool {
	w.box.Move(r, at)
	return !r.Active || w.box.Enter(r)
}

func (w *walk) block(nodes program.Block, parts iter.Seq[edit.Part], r *bounds.Region) bool {
	steps := slices.Collect(parts)
	for _, n := range nodes {
		if action, ok := n.(program.Action); ok {
			w.code.Action(action)(w.state)
			continue
		}
		if len(steps) == 0 || steps[0].Node() != n {
			continue // fixed text
		}
		if !w.step(steps[0], r) {
			return false
		}
		steps = steps[1:]
	}
	w.box.Move(r, r.End)
	return w.box.Propagate(r)
}

func (w *walk) step(step edit.Part, r *bounds.Region) bool {
	switch n := step.Node().(type) {
	case *program.Read:
		return w.read(n, step)
	case *program.Loop:
		return w.loop(n, step, r)
	case *program.If:
		return w.branch(n, []program.Block{n.Then, n.Else}[w.in.Alt(step)], step)
	case *program.Choice:
		return w.branch(n, n.Alts[w.in.Alt(step)].Body, step)
	case *program.Call:
		body, mark, at := w.system.Rules[n.Rule.ID], w.box.Mark(), w.box.At
		counters := make([]int64, len(n.Args))
		for k, arg := range n.Args {
			counters[k], _ = w.code.Int(arg)(w.state)
		}
		w.state.Enter(n.Rule.Scope)
		w.box.Forget(body)
		for k, counter := range counters {
			w.state.SetIndex(n.Rule.Params[k], counter)
			w.box.Set(body.Param(k), bounds.Point(num.Int(counter)))
		}
		ok := w.enter(body, 0) && w.block(n.Rule.Body, w.in.Branch(step), body)
		w.state.Leave(n.Rule.Scope)
		w.box.Undo(mark)
		w.box.Move(r, at)
		return ok
	}
	return true
}

func (w *walk) read(n *program.Read, step edit.Part) bool {
	s := w.system.Reads[n.ID]
	v := w.in.Num(step).Mul(s.Scale)
	if rank, _ := w.system.Symbol(w.in.Text(step)); s.Kind == bounds.Symbol {
		v = num.Int(int64(rank))
	}
	if w.box.Move(s.Region, s.At); !w.learn(s.Region, s.Q, v) {
		return false
	}
	if n.Var.Type == program.String {
		return w.state.BindText(n, []byte(w.in.Text(step)))
	}
	return w.state.BindNumber(n, w.in.Num(step))
}

func (w *walk) branch(n program.Node, body program.Block, step edit.Part) bool {
	f := w.system.Forks[n]
	taken := f.Branches[w.in.Alt(step)]
	ok := w.enter(taken, f.At+1) && w.block(body, w.in.Branch(step), taken)
	w.box.Move(taken.Parent, f.Branches[len(f.Branches)-1].End)
	return ok
}

func (w *walk) loop(n *program.Loop, step edit.Part, r *bounds.Region) bool {
	l := w.system.Loops[n.ID]
	if w.box.Move(r, l.At); !w.learn(r, l.Count, num.Int(int64(w.in.Passes(step)))) {
		return false
	}
	first, _ := w.code.Int(n.From)(w.state)
	if n.Open {
		first = 1
	}
	for pass := range w.in.Passes(step) {
		index := first + int64(pass)
		if n.Down {
			index = first + int64(w.in.Passes(step)-1-pass)
		}
		mark := w.box.Mark()
		w.box.Set(l.Index, bounds.Point(num.Int(index)))
		w.state.SetIndex(n.Index, index)
		if !w.enter(l.Body, l.At) || !w.block(n.Body, w.in.Children(edit.Row{Loop: step, Pass: pass}), l.Body) {
			return false
		}
		w.state.Leave(n.Scope)
		w.box.Undo(mark)
	}
	w.box.Move(r, l.Body.End)
	return true
}
