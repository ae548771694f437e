package draw

import (
	"fmt"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/repair"
)

// Redrawing has a bias: under a hard constraint only the small and the constant inputs survive. So before it settles for
// one of those, the sampler draws a draft that may break such constraints, and has package repair mend it.

const (
	// A loop that failed at so many passes, and so many times what it reached in the end, shows a retreat.
	fewestAbandoned, retreatFactor = 16, 4
	// fewestYielded is the same for values that had to give up their mode.
	fewestYielded = 8
	// steadfastAttempts keep to the modes that were asked for.
	steadfastAttempts = 4
	// The attempts before a repair get one part in so many of the budget.
	steadfastShare = 8

	// A repair that keeps fewer than one in so many of a draft's different values has left it nearly constant.
	collapseFactor = 32
	lessVaried     = "less varied than was asked"

	drafts = 6
	// repairWorkPerStep is how many formulas a repair evaluates in the time of one step.
	repairWorkPerStep = 8
)

// A loopRecord has the most passes that a loop has failed at in this draw, and that it has reached in this attempt.
type loopRecord struct{ abandoned, reached int }

func (r *run) recordLoop(p *passes, ok bool) {
	if record := &r.loopRecords[p.id]; ok {
		record.reached = max(record.reached, p.count)
	} else if r.stop != errOverflow { //nolint:errorlint // never wrapped, and this is the hot path
		record.abandoned, r.abandoned = max(record.abandoned, p.count), max(r.abandoned, p.count)
	}
}

func (r *run) mayRepair() bool {
	if !r.version.repairs || r.triedRepair {
		return false
	}
	plan := r.repairs()
	return !plan.IsEmpty() && (len(r.rejections) == 0 || !plan.Ignores(r.worstRejection().source.Pos))
}

// isStuck reports whether the attempt that just failed makes it time for a repair.
func (r *run) isStuck(budget int64) bool {
	isLong := r.abandoned >= fewestAbandoned
	return r.mayRepair() && !r.overflowed && (r.work() > budget/steadfastShare || isLong && r.strategy.attempt+1 >= steadfastAttempts)
}

// settle finishes the input just drawn. If it is a retreat, a repaired one takes its place, or else it gets a warning.
func (r *run) settle(size, values Mode, budget int64) bool {
	if retreat := r.retreat(size, values); retreat != "" && (!r.mayRepair() || !r.rescue(size, values, budget)) {
		r.warn(retreat)
	}
	return r.unmark()
}

// retreat says how the input just drawn falls short of what was asked, or returns "".
func (r *run) retreat(size, values Mode) string {
	switch {
	case !r.version.repairs || len(r.rejections) == 0 || r.overflowed:
		return ""
	case size == Max && r.system.Bytes != 0: // what fails then is mostly the limit on bytes
		return ""
	case r.abandoned < fewestAbandoned && r.yielded < fewestYielded:
		return ""
	}
	for _, record := range r.loopRecords {
		if record.abandoned >= fewestAbandoned && record.abandoned > retreatFactor*record.reached && size != Small && size != Min {
			return "far smaller than was asked"
		}
	}
	hasYielded := r.yielded >= fewestYielded && r.yielded*retreatFactor > r.placed
	if !values.isNarrow() && (hasYielded || r.values != values && r.values.isNarrow()) {
		return lessVaried
	}
	return ""
}

// warn passes on a retreat, with the constraint that caused it.
func (r *run) warn(retreat string) {
	// After one failure, a small input may be mere chance.
	if worst := r.worstRejection(); r.onRetreat != nil && worst.count > 1 {
		r.onRetreat(&Error{
			Pos: worst.source.Pos, Constraint: worst.source.Text,
			Message: fmt.Sprintf("an input is %s, since %s rejected the rest", retreat, worst.source.Text),
			Hint:    "an aim that builds such inputs from hidden values may do better",
		})
	}
}

// rescue reports whether it has put a repaired input in r.out.
func (r *run) rescue(size, values Mode, budget int64) bool {
	r.triedRepair = true
	d := r.borrow()
	defer r.giveBack(d)
	d.ctx, d.options, d.ways, d.random = r.ctx, r.options, r.ways, seeded(r.Below(1<<32), 0)
	d.beginDraw()
	job := repair.Job{
		Plan: r.repairs(), Rand: &d.Rand, Budget: budget * repairWorkPerStep,
		Spreads: !values.isNarrow() && !r.ways.shaped && r.options.Shape == NoShape && r.ways.byVar == nil,
	}
	d.state.Overlook = job.Mends
	defer func() {
		d.state.Overlook = nil
		r.repairSteps += d.work() + job.Work/repairWorkPerStep
	}()
	for d.draft = 1; d.draft <= drafts && d.work()+job.Work/repairWorkPerStep < budget && r.ctx.Err() == nil; d.draft++ {
		d.reset()
		d.deadline, d.swept = d.spent()+budget/drafts, 0
		if d.chooseModes(size, values, false); !d.whole() {
			continue
		}
		if input := job.Repair(r.ctx, d.out.bytes()); input != nil && int64(len(input)) <= r.options.MaxBytes {
			if job.Spreads && variety(input)*collapseFactor < variety(d.out.bytes()) {
				r.warn(lessVaried)
			}
			r.out.replace(input)
			return true
		}
	}
	return false
}

// fitsSheet counts the passes of a sweep in a draft, and ends that draft if a repair could not hold them all.
func (r *run) fitsSheet(from, to number) bool {
	const termsOfAPass = 4 // at the least
	first, firstStatus := from(r.state)
	last, lastStatus := to(r.state)
	if firstStatus|lastStatus == machine.OK && first.Less(last) {
		r.swept += min(last.Sub(first).Clamp64(), repair.MostTerms)
	}
	if r.swept*termsOfAPass > repair.MostTerms && r.stop == nil {
		r.stop = errSpent
	}
	return r.stop == nil
}

// variety counts the different words of an input.
func variety(input []byte) int {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(string(input)) {
		words[word] = true
	}
	return len(words)
}

// overlooks reports whether a draft does without a budget. Every other one keeps only those on sizes.
func (r *run) overlooks(isOnSizes bool) bool { return r.draft > 0 && r.draft%2 == 0 && !isOnSizes }
