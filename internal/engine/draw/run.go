package draw

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/intern"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/engine/repair"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// run is the state of drawing one input.
type run struct {
	*plan
	random
	ctx     context.Context
	options *Options
	ways    *ways

	state *machine.State
	box   *bounds.Box
	out   output

	size, values, cases Mode // of this attempt
	strategy            strategy
	followsWays         bool
	improvising         bool // this attempt leaves short loops unplanned
	try, passesLeft     int  // of the innermost pass
	fuel, depth         int  // of recursion
	spine               int  // the depth that recursion goes straight down to, or 0 once it has turned
	isFirstPass         bool // of the innermost loop, where there is no search
	spelling            []byte
	spelled             int     // how much of spelling is drawn
	classEnds           []int64 // where in spelling each class of its pattern ends

	columns        []*column
	ownColumns     [4]column
	ownColumnsUsed int
	columnFloor    int // those below belong to an outer activation of a rule
	palettes       []palette
	picked         picked
	pool           intern.Table // the strings so far of the ways that have one
	matched        map[matchKey][]bool
	letterTables   map[*bounds.Site][]byte
	// Stacks of scratch space, so that a small input allocates nothing.
	cursors   []int
	intervals []bounds.Interval
	budgets   []budget
	words     []int64
	lengths   []int64
	listings  []among // by site
	latest    []int64 // by site, in a direct draw
	proposed  domain
	planned   passes
	chain     chainPlan
	symbol    []byte
	places    int // of the decimal being drawn

	writers  [][2]*writer // by loop
	sweepers []*register.Machine
	// inBlock means that the register machine is running, so that the state lacks the values of the pass.
	inBlock bool
	// givenCounts are then those of the string being spelled: of its own pattern, and then of each trait's.
	givenCounts []machine.Span

	// Work is counted in steps: a value placed, or a relation revised.
	steps, placed, peak int64
	deadline            int64 // for this attempt, beyond its steps for each value
	silent              int   // passes that printed nothing
	rejections          []rejection
	limitMet            *Error // if the output was not what overflowed
	overflowed          bool
	reading             *program.Var // the latest that the search has come to
	stop                error        // ends the attempt at once

	// wasExpanded means that the whole input is context-free, and has left the state as it was.
	wasExpanded bool

	// draft numbers a draw that package repair is to mend, from 1; it is 0 for any other.
	draft       int
	swept       int64 // passes of sweeps, in a draft
	triedRepair bool
	repairSteps int64
	loopRecords []loopRecord
	abandoned   int   // the most of those
	yielded     int64 // values of this attempt that gave up their mode
	onRetreat   func(*Error)
}

type rejection struct {
	source bounds.Source
	count  int
}

// These end one attempt, not the run.
var (
	errOverflow = errors.New("the output is over the limit")
	errSpent    = errors.New("the attempt is over its budget")
)

func (pl *plan) borrow() *run {
	if r, ok := pl.runs.Get().(*run); ok {
		return r
	}
	return pl.newRun()
}

func (pl *plan) newRun() *run {
	r := &run{plan: pl, state: pl.code.NewState(), box: pl.system.NewBox()}
	r.matched, r.letterTables = map[matchKey][]bool{}, map[*bounds.Site][]byte{}
	r.writers, r.sweepers = make([][2]*writer, len(pl.loops)), make([]*register.Machine, pl.sweeps)
	r.loopRecords, r.listings = make([]loopRecord, len(pl.loops)), make([]among, len(pl.sites))
	r.latest = make([]int64, len(pl.sites))
	r.state.PicksMembers = true
	r.state.Interrupt = func() error { return r.ctx.Err() }
	r.box.Element = func(e *bounds.Element) (num.Num, bool) {
		// A draft that heeded the values before would be pushed to the end of its range.
		if r.inBlock || r.draft > 0 {
			return num.Num{}, false
		}
		return pl.elements[e.ID](r)
	}
	return r
}

func (pl *plan) giveBack(r *run) {
	r.reset()
	if r.ways != nil && r.ways.isListing {
		clear(r.listings)
	}
	r.chain.ranks = nil
	r.ctx, r.options, r.ways, r.Source, r.onRetreat = nil, nil, nil, nil, nil
	pl.runs.Put(r)
}

func (r *run) reset() {
	if !r.wasExpanded {
		r.state.Reset()
	}
	r.wasExpanded, r.silent, r.limitMet, r.spelling, r.spelled = false, 0, nil, nil, 0
	r.box.Reset()
	r.picked.test = bounds.MemberTest{}
	r.out.reset()
	if r.pool.Len() > 0 {
		r.pool = intern.Table{}
	}
	clear(r.columns)
	for ; r.ownColumnsUsed > 0; r.ownColumnsUsed-- {
		c := &r.ownColumns[r.ownColumnsUsed-1]
		*c = column{sites: c.sites[:0]}
	}
	r.columns, r.palettes, r.cursors, r.intervals, r.budgets, r.words = r.columns[:0], r.palettes[:0], r.cursors[:0], r.intervals[:0], r.budgets[:0], r.words[:0]
	r.placed, r.peak, r.depth, r.try, r.columnFloor, r.yielded, r.stop = 0, 0, 0, 0, 0, 0, nil
	for i := range r.loopRecords {
		r.loopRecords[i].reached = 0
	}
}

func (r *run) beginDraw() {
	r.state.ScriptSteps, r.strategy.attempt = 0, 0
	r.steps, r.box.Steps, r.rejections, r.overflowed = 0, 0, r.rejections[:0], false
	r.draft, r.triedRepair, r.repairSteps, r.abandoned, r.reading = 0, false, 0, 0, nil
	clear(r.loopRecords)
}

// The budget of steps for attempts that fail: about a second or two of work.
const (
	giveUpSteps    = 5_000_000
	usualPatience  = 100
	giveUpAttempts = 4   // even if each alone is over the budget
	stepsPerValue  = 500 // what an attempt may take beside the budget
)

// sample leaves a valid input in r.out.
func (r *run) sample() error {
	o := r.options
	size, values := r.resolve(o.Size), r.resolve(o.Values)
	r.beginDraw()
	budget := int64(giveUpSteps / usualPatience * o.Patience)
	for ; r.strategy.attempt < giveUpAttempts || r.spent() < budget; r.strategy.attempt++ {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		r.deadline = r.spent() + budget
		if r.mayRepair() {
			r.deadline = r.spent() + budget/steadfastShare
		}
		r.chooseModes(size, values, r.spent() > budget/4)
		if r.whole() && r.settle(size, values, budget) {
			return nil
		}
		switch {
		case r.limitMet != nil && (o.Size == Max || r.strategy.attempt >= giveUpAttempts):
			return r.limitMet
		case errors.Is(r.stop, errOverflow) && o.Size == Max:
			return &Error{
				Reason: ErrTooLarge, Message: fmt.Sprintf("the largest input is over the limit of %d bytes", o.MaxBytes),
				Hint: "bound the sum over all test cases, as in total(n) <= 2*10^5, or raise --max-bytes",
			}
		case errors.Is(r.stop, errOverflow):
			r.overflowed = true
		case errors.Is(r.stop, num.ErrTooLarge) && r.strategy.attempt < 16:
			// Smaller values may give a power that can be computed.
		case r.stop != nil && !errors.Is(r.stop, errSpent):
			return r.stop
		}
		if r.isStuck(budget) && r.rescue(size, values, budget) && r.unmark() {
			return nil
		}
		if r.Source != nil && r.strategy.attempt >= 2 {
			// A source may keep making the same choices.
			r.random = seeded(r.Below(1<<32), uint64(r.strategy.attempt))
		}
		r.steps += 20 + r.state.Work/8
		r.reset()
	}
	return r.gaveUp()
}

func (r *run) resolve(mode Mode) Mode {
	if mode == Mixed {
		return Mode(r.Intn(int(Mixed)))
	}
	return mode
}

// chooseModes sets the modes of an attempt. After failures it tries others,
// except that the largest size, if that was asked for, never gives way.
func (r *run) chooseModes(size, values Mode, costly bool) {
	r.size, r.values, r.cases = size, values, size
	switch shape := r.options.Shape; {
	case shape == OneBig && size == Random:
		r.cases, r.size = r.version.fewestCases, Max
	case shape == OneBig:
		r.cases = r.version.fewestCases
	case shape == ManySmall && size == Random:
		r.cases, r.size = Max, Small
	case shape == ManySmall:
		r.size = Small
	}
	r.values = r.strategy.values(values, r.overflowed)
	if other, changes := r.strategy.size(size, costly, r.overflowed); changes && r.options.Size != Max {
		r.size, r.cases = other, other
	}
	r.followsWays = r.strategy.followsWays()
	r.improvising = r.version.improvisesOnce && r.mayImprovise() && r.OneIn(improvisedOneIn)
}

// whole makes one attempt at the whole input.
func (r *run) whole() bool {
	if r.drawsFreely(r.root) {
		if r.beginInput(); r.performAll(r.root.expansion) && r.finishInput() {
			r.wasExpanded = true
			return true
		}
		r.reset() // it is no failed attempt, which would change the modes: the search knows how many bytes are left
	}
	root := r.system.Root
	r.box.Move(root, 0)
	if r.beginInput(); r.system.Bytes != 0 && !r.limitBytes(r.options.MaxBytes) {
		return r.refuted()
	}
	r.push(root)
	return r.stop == nil && r.block(r.root) && r.finishInput()
}

func (r *run) beginInput() {
	if r.out.limit = r.options.MaxBytes; r.draft > 0 {
		r.out.limit = min(r.out.limit, repair.MostBytes)
	}
	r.fuel, r.spine = r.recursionFuel(), r.spineDepth()
}

func (r *run) finishInput() bool {
	r.out.finish()
	return r.hasRoom(0) && r.sound()
}

func (r *run) limitBytes(limit int64) bool {
	return r.box.Try(r.system.Root, r.system.Bytes, bounds.AtMost(num.Int(limit)))
}

// hasRoom reports whether more bytes still fit, and ends the attempt if not.
func (r *run) hasRoom(more int64) bool {
	if more > r.out.limit-r.out.len() && r.stop == nil {
		r.stop = errOverflow
	}
	return r.stop == nil
}

// tooLarge ends the attempt at a limit that a smaller input may stay under.
func (r *run) tooLarge(at diag.Pos, message string) bool {
	if r.stop == nil {
		r.stop, r.limitMet = errOverflow, &Error{Reason: ErrTooLarge, Pos: at, Message: message, Hint: "ask for a smaller size"}
	}
	return false
}

// sound reports whether drawing may go on.
func (r *run) sound() bool {
	if r.stop == nil {
		r.stop = r.state.Err()
	}
	if r.stop == nil {
		r.stop = r.ctx.Err()
	}
	return r.stop == nil
}

func (r *run) worstRejection() (worst rejection) {
	for _, entry := range r.rejections {
		if entry.count > worst.count && entry.source.Pos.Line > 0 {
			worst = entry
		}
	}
	return worst
}

func (r *run) gaveUp() error {
	worst := r.worstRejection()
	if r.overflowed && worst.count < r.strategy.attempt {
		return &Error{Reason: ErrTooLarge, Message: fmt.Sprintf("found no valid input of at most %d bytes", r.options.MaxBytes), Hint: "raise --max-bytes"}
	}
	if worst.count == 0 {
		worst.source = r.suspect()
	}
	err := &Error{Reason: ErrGaveUp, Pos: worst.source.Pos, Constraint: worst.source.Text}
	err.Message = fmt.Sprintf("gave up after %d attempts", r.strategy.attempt)
	err.Hint = "there may be no valid input; if there is, bounds that rule out the hopeless values will help"
	if r.options.Size == Max {
		err.Message += " at the largest size that the bounds allow"
		err.Hint = "that size may be out of reach; ask for a smaller one with --where"
	}
	if worst.count > 0 {
		err.Message += fmt.Sprintf("; the constraint that rejected most (%d times) is %s", worst.count, worst.source.Text)
	} else {
		err.Message += "; it got no further than " + worst.source.Text
	}
	return err
}

// suspect returns the last constraint on the variable at which the search ended, for a failure that none was blamed for.
func (r *run) suspect() bounds.Source {
	for _, atom := range slices.Backward(r.program.Atoms) {
		if r.reading == nil || atom.Test.Has(func(e *program.Expr) bool { return e.Var == r.reading }) {
			return bounds.Source{Pos: atom.Pos, Text: atom.Text}
		}
	}
	if r.reading != nil && r.reading.Pattern != nil {
		return bounds.Source{Pos: r.reading.Pattern.Pos, Text: r.reading.Pattern.Text}
	}
	return bounds.Source{Text: "the layout"}
}

func (r *run) work() int64 { return r.steps + r.box.Steps + r.state.Work/8 }

// spent is the work that counts against the patience. With less than the usual, the steps of checks count too, since
// the caller has other draws to try.
func (r *run) spent() int64 {
	if r.version.weighsChecks && r.options.Patience < usualPatience {
		return r.work() + r.state.ScriptSteps
	}
	return r.work()
}

// reject counts a rejection by source. It returns false, for its caller to pass on.
func (r *run) reject(source bounds.Source) bool {
	for i := range r.rejections {
		if r.rejections[i].source == source {
			r.rejections[i].count++
			return false
		}
	}
	r.rejections = append(r.rejections, rejection{source, 1})
	return false
}

// refused counts a rejection by the machine.
func (r *run) refused() bool {
	pos, text := r.state.Blame()
	return r.reject(bounds.Source{Pos: pos, Text: text})
}

// refuted counts a rejection by the look-ahead.
func (r *run) refuted() bool {
	return r.box.Blame != nil && r.reject(*r.box.Blame)
}

// learn tells the look-ahead that q is in x, and reports whether that can be.
func (r *run) learn(region *bounds.Region, q bounds.Quantity, x bounds.Interval) bool {
	before := r.box.Mark()
	return r.box.Narrow(q, x) && (r.box.Mark() == before || r.box.Propagate(region)) || r.refuted()
}
