package draw

import "github.com/ccfg-lang/ccfg-go/internal/engine/machine"

// unit is a part of the input that can be taken back and drawn again.
type unit struct {
	state   machine.Mark
	box     int
	out     outputMark
	columns int
	cursors int
	at      int
	fuel    int

	placed, peak int64
	work         int64
	tries        int
	// bits is the run's when the unit began, and spread the most that one try has used.
	bits, spread int64
	// variants is how many tries differ by plan and not by chance.
	variants int
}

// How many steps a unit may waste before the one around it is redrawn instead.
// Each level gets several failures of the level below.
const (
	valueAllowance = 600
	lineAllowance  = 3_000
	passAllowance  = 8_000
	loopAllowance  = 30_000
)

func (r *run) begin() unit {
	u := unit{
		state: r.state.Mark(), box: r.box.Mark(), out: r.out.mark(), columns: len(r.columns), cursors: len(r.cursors),
		at: r.box.At, fuel: r.fuel, placed: r.placed, peak: r.peak, work: r.work(), bits: r.Bits,
	}
	for _, c := range r.columns {
		r.cursors = append(r.cursors, c.Next)
	}
	r.peak = r.placed
	return u
}

// undo takes back everything since the unit began.
func (r *run) undo(u *unit) {
	r.peak = max(r.peak, r.placed)
	r.state.Undo(u.state)
	r.box.Undo(u.box)
	r.out.undo(u.out)
	r.dropColumns(u.columns)
	for i, c := range r.columns {
		c.Next = r.cursors[u.cursors+i]
	}
	r.box.At, r.fuel, r.placed = u.at, u.fuel, u.placed
	u.spread, r.Bits = max(u.spread, r.Bits-u.bits), u.bits
	r.steps++
	u.tries++
}

// end closes the unit, and passes on whether it was drawn.
func (r *run) end(u *unit, ok bool) bool {
	r.state.Release(u.state)
	if !ok {
		r.Bits += u.spread
	}
	r.cursors, r.peak = r.cursors[:u.cursors], max(r.peak, u.peak)
	return ok
}

// again undoes a failed try, and reports whether another is worth its cost. A
// unit that got far is worth a few more, however large it is; one that has
// likely shown all its outcomes is worth none.
func (r *run) again(u *unit, allowance int64) bool {
	r.undo(u)
	if r.spent() > r.deadline+stepsPerValue*r.peak && r.stop == nil {
		r.stop = errSpent
	}
	if u.spread < 16 && u.tries > u.variants+(1<<u.spread-1)*2 {
		u.spread = 0
		return false
	}
	if u.tries < 8 {
		allowance += 64 * (r.peak - u.placed)
	}
	return r.work()-u.work < r.strategy.allowance(allowance) && r.sound()
}

func (r *run) dropColumns(keep int) {
	clear(r.columns[keep:])
	r.columns = r.columns[:keep]
}
