package edit

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A trial is a repair that stretches nothing. Each pass stands for all the copies
// that it would get, in sums and in bytes. So it tells whether some sizes fit
// the grammar's bounds at the cost of a walk of the small input.
type trial struct {
	// lengths are those that loops and strings without a count are to have, by address.
	lengths  map[int32]int64
	maxBytes int64

	bytes  int64
	broken bool
	widest int64  // the digits of the largest count so far
	filler []byte // stands in for a string
}

// spend counts bytes that the present row prints.
func (r *repairer) spend(bytes int64) {
	if t := r.trial; t != nil {
		total, fits := num.Mul64(bytes, r.weight)
		if r.full = r.full || !fits || total < 0 || total > t.maxBytes-t.bytes; !r.full {
			t.bytes += total
		}
	}
}

// spendOn counts a number. One that must differ from its copies may grow as wide as their count.
func (r *repairer) spendOn(p Part) {
	t := r.trial
	if t == nil {
		return
	}
	width, f := int64(len(r.view(r.cells[p.at], &r.room))), r.of(p.read.Var)
	if f.IsCount {
		t.widest = max(t.widest, width)
	} else if f.isEnd || f.distinct || f.order.strict {
		width = max(width, t.widest)
	}
	r.spend(width)
}

// weigh sets the weight of the present pass, in a loop that is to have want of them.
func (r *repairer) weigh(outer int64, loop Part, want int64) {
	copies := int64(1)
	if have := r.Passes(loop); want > r.trial.maxBytes {
		r.full = true
	} else if want > int64(have) {
		copies = int64(r.resize.stretch(have, int(want)).copies(r.row.Pass))
	}
	r.weight = min(outer*copies, r.trial.maxBytes+1)
	r.body(body{block: loop.between})
}

func (r *repairer) tryString(p Part) {
	t, length := r.trial, r.lengthFor(p)
	if r.spend(length); r.full {
		return
	}
	if _, most, known := r.lengthsOf(p); known && length > most {
		t.broken = true
	}
	text := r.view(r.cells[p.at], &r.room)
	if length != int64(len(text)) {
		t.filler = append(t.filler, make([]byte, max(int(length)-len(t.filler), 0))...)
		text = t.filler[:length]
	}
	r.state.BindText(p.read, text)
}

// feed adds a row to an aggregate of numbers, as many times as it weighs.
func (r *repairer) feed(a *action, aggregate *program.Aggregate) {
	if r.weight == 1 || aggregate.Builtin != builtin.Sum {
		a.run(r.state)
		return
	}
	slot := r.code.Aggregate(aggregate)
	before := r.state.Value(slot).Num
	a.run(r.state)
	after := r.state.Value(slot)
	after.Num = before.Add(after.Num.Sub(before).Mul(num.Int(r.weight)))
	r.state.SetValue(slot, after)
}
