package lower

import (
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/reach"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Probe is a pair of registers with the least and the greatest value that something took in a block, times Scale.
type Probe struct {
	reach.Key
	Register register.Register
	Scale    int64
	// Members means that the first register has a bit for each of reach.Members instead.
	Members bool
}

// Report adds what a block has left in the registers to summary.
func (p *Probe) Report(registers []int64, summary *reach.Summary) {
	low, high := registers[p.Register], registers[p.Register+1]
	if p.Members {
		summary.AddMembers(p.Node.(*program.Read).Var, uint64(low))
	} else if low <= high {
		summary.Add(p.Key, num.Frac(low, p.Scale))
		summary.Add(p.Key, num.Frac(high, p.Scale))
	}
}

// watcher adds probes to a reader. A nil one adds none.
type watcher struct {
	*lowerer
	probes []Probe
}

func (w *watcher) list() []Probe {
	if w == nil {
		return nil
	}
	return w.probes
}

func (w *watcher) watch(n program.Node, aspect reach.Aspect, v value, applies expr) {
	if v.kind != register.Number || v.over.Op != formula.Constant {
		w.refuse("its values cannot be kept in 64 bits")
	}
	r := w.fresh(2)
	w.code.Registers[r], w.code.Registers[r+1] = math.MaxInt64, math.MinInt64
	w.emit(instruction{Op: register.Watch, A: r, B: w.reg(v.f), C: w.reg(applies)})
	w.probes = append(w.probes, Probe{Key: reach.Key{Node: n, Aspect: aspect}, Register: r, Scale: v.over.Value})
}

func (w *watcher) read(n *program.Read, v value) {
	if w == nil {
		return
	}
	measure := v
	if n.Var.Type == program.String {
		measure = w.whole(w.length(v), v.outcome)
	}
	w.watch(n, reach.Value, measure, w.Int(1))
	var members []int64
	for _, member := range reach.Members(w.program, n.Var) {
		if n.Var.Type == program.String {
			members = append(members, w.word(member.Word).f.Value)
		} else if units, fits := member.Num.Mul(num.Int(v.over.Value)).Int64(); fits {
			members = append(members, units)
		} else {
			members = append(members, math.MinInt64) // which is never read
		}
	}
	if members != nil {
		r := w.result(2, instruction{Op: register.Note, B: w.reg(v.f), Data: add(&w.code.Tables, members)})
		w.probes = append(w.probes, Probe{Key: reach.Key{Node: n}, Register: r, Members: true})
	}
}

// check comes after a has passed.
func (w *watcher) check(a *program.Check) {
	if w == nil || !reach.IsWatched(a) {
		return
	}
	cond := w.condition(a.Cond)
	sides, o := w.values(a.Test.Args)
	applies := w.Min(w.holds(cond), w.isOK(o))
	slack := w.arithmetic(program.OpSub, sides[1], sides[0], o)
	w.watch(a, reach.Left, sides[0], applies)
	w.watch(a, reach.Right, sides[1], applies)
	w.watch(a, reach.Slack, slack, applies)
	if left := a.Test.Args[0]; left.Builtin == builtin.Abs && reach.IsLatest(left.Args[0]) {
		x := w.value(left.Args[0]).f
		w.watch(a, reach.SlackBelowZero, slack, w.Min(applies, w.AtMost(x, w.Int(0))))
		w.watch(a, reach.SlackAboveZero, slack, w.Min(applies, w.AtMost(w.Int(0), x)))
	}
}

func (w *watcher) branch(n program.Node, k int) {
	if w != nil {
		w.watch(n, reach.Branch(k), w.whole(w.Int(1), w.fine()), w.Int(1))
	}
}

// passes comes after a loop has ended. The matcher counts those of the outermost.
func (w *watcher) passes(lp *loop) {
	if w != nil && lp.source.Open && !lp.outermost {
		w.watch(lp.source, reach.Value, w.whole(w.Sub(lp.count, w.anyInput(lp.leftRegister)), w.fine()), w.Int(1))
	}
}
