package lower

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
)

// planBatches gives lp's Batch its rows, or drops it if the passes do not run straight through.
func (l *lowerer) planBatches(lp *loop) {
	own := l.levels[0]
	again, head, next := slices.Index(own.lines, lp.again), slices.Index(own.lines, lp.batch), slices.Index(own.lines, lp.next)
	b := batcher{
		lowerer: l, lp: lp, field: -1, way: register.EveryWay, wordings: make([]register.Wording, 1),
		labels: map[label]bool{}, lengths: map[register.Register]register.Register{},
		rows: &register.Rows{Varies: make([]bool, len(l.code.Registers)), Step: lp.step, Open: lp.optional != nil},
	}
	if b.plan(own.lines[head+1:next], own.lines[again:head]) {
		lp.batch.Data = add(&l.code.Batches, b.rows)
	} else {
		own.lines = slices.Delete(own.lines, head, head+1)
	}
}

// batcher turns the instructions of a pass into steps.
type batcher struct {
	*lowerer
	lp   *loop
	rows *register.Rows
	// later marks the registers that a step still to come sets, or that are right only after the batch.
	later  []bool
	labels map[label]bool
	field  int
	// lengths has the register from which each string that is written gets its length.
	lengths map[register.Register]register.Register

	// wordings has the text of each way, or of the pass if it has no fork.
	wordings []register.Wording
	// The ways start at targets and end at joined. way is the one being added.
	targets  []label
	joined   label
	way      int64
	ownOfWay []register.Register
}

func (b *batcher) plan(body, between []*line) bool {
	b.later = make([]bool, len(b.code.Registers))
	for _, l := range body {
		l.Writes(func(r register.Register) { b.later[r] = true })
		b.labels[l.defines] = l.defines != 0
	}
	for _, r := range [...]register.Register{b.lp.indexRegister, b.lp.leftRegister} {
		if slices.ContainsFunc(body, func(l *line) bool { return reads(l, r) && l.Op != register.Allot && l.Op != register.Spend }) {
			b.rows.Varies[r] = true
			b.step(instruction{Op: register.Next, A: r})
		}
	}
	for k, l := range body {
		if !b.line(l, body[k+1:]) {
			return false
		}
	}
	for _, l := range between {
		decides := l.defines != 0 || l.Op == register.RequireAtMost || l.Op == register.Switch
		if !decides && !b.text(l.instruction) {
			return false
		}
	}
	if !b.hasJoined() {
		return false
	}
	b.markUses()
	prints := b.textOp == register.PutText
	if b.rows.Fork != nil {
		b.rows.Fork.Ways = b.wordings
		return b.rows.Lay(prints)
	}
	b.rows.Wording = b.wordings[0]
	return (b.lp.source == nil) == (b.rows.Fields == nil) && b.rows.Lay(prints)
}

func (b *batcher) line(l *line, rest []*line) (ok bool) {
	switch {
	case l.defines != 0:
		b.passLabel(l.defines)
		return true
	case l.Op == register.Pick:
		return b.fork(l.instruction, rest)
	case b.way != register.EveryWay:
		ok = b.inWay(l.instruction, rest)
	default:
		ok = b.instruction(l.instruction, rest)
	}
	if ok && l.onlyInBatches {
		b.rows.Steps[len(b.rows.Steps)-1].Implied = true
	}
	return ok
}

// markUses finds which steps serve more than the limits of the draws, and drops those that serve nothing.
func (b *batcher) markUses() {
	checks, needed := make([]bool, len(b.later)), make([]bool, len(b.later))
	for _, wording := range b.wordings {
		for _, f := range wording.Fields {
			if needed[f.Value] = true; f.Put != nil {
				f.Put.Reads(func(r register.Register) { needed[r] = true })
			}
		}
	}
	for k := range slices.Backward(b.rows.Steps) {
		step := &b.rows.Steps[k]
		step.Checks = !step.IsPure() && step.Op != register.Next
		isNeeded := step.Checks || step.Once
		step.Writes(func(r register.Register) { step.Checks, isNeeded = step.Checks || checks[r], isNeeded || needed[r] })
		if !isNeeded {
			b.rows.Steps = slices.Delete(b.rows.Steps, k, k+1)
			continue
		}
		step.Reads(func(r register.Register) {
			needed[r], checks[r] = true, checks[r] || step.Checks && step.Op != register.Draw
		})
	}
}

func reads(l *line, r register.Register) (found bool) {
	l.Reads(func(own register.Register) { found = found || own == r })
	return found
}

func (b *batcher) step(in instruction) {
	b.rows.Steps = append(b.rows.Steps, register.Step{Instruction: in, Way: b.way, Field: b.field})
}

// text adds an instruction that passes fixed text.
func (b *batcher) text(in instruction) bool {
	if in.Op != register.ReadText && in.Op != register.PutText {
		return false
	}
	b.addText(in.Text.String(), in.After)
	return true
}

func (b *batcher) addText(text string, after byte) {
	if after != 0 {
		text += string(after)
	}
	for k := range b.reached() {
		if w := &b.reached()[k]; len(w.Fields) > 0 {
			w.Fields[len(w.Fields)-1].After += text
		} else {
			w.Lead += text
		}
	}
}

// reached returns the wordings of the rows that come to the present line.
func (b *batcher) reached() []register.Wording {
	if b.way == register.EveryWay {
		return b.wordings
	}
	return b.wordings[b.way : b.way+1]
}

func (b *batcher) addField(f register.Field, after byte) {
	for k := range b.reached() {
		w := &b.reached()[k]
		b.field, w.Fields = len(w.Fields), append(w.Fields, f)
	}
	b.addText("", after)
}

func (b *batcher) addPut(in instruction, value register.Register, most int) {
	f := register.Field{Value: value, Put: &in, Most: most}
	if in.Op == register.PutDecimal {
		if places, fixed := b.constantIn(in.B); fixed && int(places) == b.code.Spellings[in.Data].MaxPlaces {
			f.Places = int(places)
		}
	}
	b.addField(f, in.After)
}

// isOnlyField reports whether the field that the lines rest follow is all that a pass writes.
func (b *batcher) isOnlyField(rest []*line) bool {
	return b.field < 0 && b.wordings[0].Lead == "" && !slices.ContainsFunc(rest, func(l *line) bool { return l.Op.Puts() })
}

// instruction adds one that the lines rest follow, and reports whether it can be a step.
func (b *batcher) instruction(in instruction, rest []*line) bool {
	ready, varies := !b.labels[in.Else], false
	in.Reads(func(r register.Register) { ready, varies = ready && !b.later[r], varies || b.rows.Varies[r] })
	if !ready {
		return false
	}
	sets := func(varying bool) {
		in.Writes(func(r register.Register) { b.later[r], b.rows.Varies[r] = false, varying })
	}
	// What takes its place from a read must come after one.
	placed := b.field >= 0 || b.lp.source == nil || b.textOp == register.PutText
	switch in.Op {
	case register.Bind, register.BindText:
		// No step does this, so none may read the variable, though a Move has marked it absent before.
		in.Writes(func(r register.Register) { b.later[r] = true })
		return true
	case register.ReadInteger:
		sets(true)
		b.addField(register.Field{Value: in.A}, in.After)
		b.step(instruction{Op: register.RequireWithin, A: in.A, B: in.B, C: in.C})
		return true
	case register.ReadLetter:
		sets(true)
		b.addField(register.Field{Value: in.A, Letters: b.code.Tables[in.Data]}, in.After)
		return true
	case register.PutInteger:
		b.addField(register.Field{Value: in.A}, in.After)
		return true
	case register.PutWord:
		if letters := b.code.Tables[in.Data]; letters != nil && b.isOnlyField(rest) {
			b.addField(register.Field{Value: in.A, Letters: letters}, in.After)
		} else {
			b.addPut(in, in.A, len(slices.MaxFunc(b.code.Symbols, func(x, y string) int { return len(x) - len(y) })))
		}
		return true
	case register.PutDecimal, register.PutDigits:
		b.addPut(in, in.A, register.MostPerInteger+register.MostPlaces)
		return true
	case register.Blank:
		// Every step that would read the letters refuses a string that varies.
		sets(true)
		b.lengths[in.A] = in.B
		b.step(instruction{Op: register.Move, A: in.A, B: in.B})
		return in.C == register.Zero && in.Data <= register.ShortString
	case register.PutString:
		length, blank := b.lengths[in.A]
		b.addPut(in, length, register.ShortString)
		return blank && slices.ContainsFunc(b.rows.Steps, func(step register.Step) bool { return step.Op == register.Spell && step.A == in.A })
	case register.Move, register.Add, register.Sub, register.Mul, register.Div, register.Mod, register.Min, register.Max,
		register.Less, register.AtMost, register.Equal, register.Unequal, register.Select, register.Lookup, register.Allot:
		if in.Op == register.Move && in.A < register.Reserved {
			return false
		}
		varies = varies && in.Op != register.Allot
		sets(varies)
		b.step(in)
		b.rows.Steps[len(b.rows.Steps)-1].Once = !varies
		return true
	case register.Draw:
		sets(true)
	case register.Character:
		sets(true)
		ready = !b.rows.Varies[in.B]
	case register.Load:
		sets(true)
		return b.code.Arrays[in.Data].Form == register.Form{Scale: 1} && (b.loadElsewhere(in, rest) || b.load(in, rest))
	case register.Store:
		late := in.Listed && b.code.Arrays[in.Data].Var.Keep >= 0
		b.rows.Steps = append(b.rows.Steps, register.Step{Instruction: in, Way: b.way, Field: b.field, Late: late})
		return placed && b.isRow(in) && b.offset(in.More[len(in.More)-1]) != nil && !b.isStoredBy(rest, in)
	case register.Sum, register.Least, register.Greatest:
		ready = placed && !slices.ContainsFunc(rest, func(l *line) bool { return l.Op == in.Op && l.A == in.A })
	case register.Feed:
		ready = in.C == b.constant(1) && !slices.ContainsFunc(rest, func(l *line) bool { return l.Op == in.Op && l.Data == in.Data })
	case register.RequireLess, register.RequireAtMost, register.RequireEqual, register.RequireUnequal, register.RequireWithin,
		register.Watch, register.Note, register.Spend, register.Spell:
	default:
		return b.text(in)
	}
	b.step(in)
	return ready
}

// isRow reports whether an instruction is on integers, whose last subscript alone may vary.
func (b *batcher) isRow(in instruction) bool {
	leading := in.More[:len(in.More)-1]
	return b.code.Arrays[in.Data].Form == register.Form{Scale: 1} &&
		!slices.ContainsFunc(leading, func(r register.Register) bool { return b.rows.Varies[r] })
}

// stores reports whether store is a Store in the array that in is on.
func (b *batcher) stores(store, in instruction) bool {
	return store.Op == register.Store && b.code.Arrays[store.Data].Var == b.code.Arrays[in.Data].Var
}

func (b *batcher) isStoredBy(lines []*line, in instruction) bool {
	return slices.ContainsFunc(lines, func(l *line) bool { return b.stores(l.instruction, in) })
}

// offset returns what is added to the index to give r, if that is a constant.
func (b *batcher) offset(r register.Register) *int64 {
	if r == b.lp.indexRegister {
		return new(int64(0))
	}
	for _, step := range b.rows.Steps {
		constant, fixed := b.constantIn(step.C)
		if step.Op == register.Add && step.A == r && step.B == b.lp.indexRegister && fixed {
			return &constant
		}
	}
	return nil
}

// earlierStore returns the step so far that stores in the array of in, or nil.
func (b *batcher) earlierStore(in instruction) *register.Step {
	return b.stepThat(func(step register.Step) bool { return b.stores(step.Instruction, in) })
}

// storeOf returns the Store of the pass on the array of a Load that the lines rest follow, or nil.
func (b *batcher) storeOf(in instruction, rest []*line) *instruction {
	if step := b.earlierStore(in); step != nil {
		return &step.Instruction
	}
	for _, l := range rest {
		if b.stores(l.instruction, in) {
			return &l.instruction
		}
	}
	return nil
}

// loadElsewhere adds a Load if its row varies, or is not the one that the pass stores in: d_{j,i}, or d_{i-1,j}.
func (b *batcher) loadElsewhere(in instruction, rest []*line) bool {
	last := len(in.More) - 1
	step := register.Step{Instruction: in, Way: b.way, Field: b.field, Elsewhere: true}
	if store := b.storeOf(in, rest); store != nil {
		step.StoredRow = store.More[:last]
	}
	if b.isRow(in) && (step.StoredRow == nil || slices.Equal(step.StoredRow, in.More[:last])) {
		return false
	}
	b.rows.Steps = append(b.rows.Steps, step)
	return true
}

// load adds any other Load, and reports whether that finds in a batch what it would in a single pass.
// A batch stores all its rows at once, so the element must be from another array, or one that is stored already.
// One that only guides may be missing.
func (b *batcher) load(in instruction, rest []*line) bool {
	store := b.earlierStore(in)
	b.step(in)
	if store == nil {
		return in.D != 0 || !b.isStoredBy(rest, in)
	}
	last := len(in.More) - 1
	stored, loaded := b.offset(store.More[last]), b.offset(in.More[last])
	if stored == nil || loaded == nil {
		return in.D != 0
	}
	back := (*stored - *loaded) * b.lp.step
	if own := &b.rows.Steps[len(b.rows.Steps)-1]; store.Late && back >= 0 {
		own.Late, own.From, own.Back = true, store.A, int(min(back, math.MaxInt32))
	}
	return in.D != 0 || back >= 0
}
