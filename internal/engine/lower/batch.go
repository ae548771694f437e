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
		lowerer: l, lp: lp, field: -1, labels: map[label]bool{}, lengths: map[register.Register]register.Register{},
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
	b.rows.Sure = true
	for k, l := range body {
		before := len(b.rows.Steps)
		if l.defines == 0 && !b.instruction(l.instruction, body[k+1:]) {
			return false
		}
		harmless := l.onlyInBatches || l.Op == register.Draw || l.Op == register.Spell || l.Op == register.Blank
		b.rows.Sure = b.rows.Sure && (harmless || len(b.rows.Steps) == before || b.rows.Steps[before].Once)
	}
	for _, l := range between {
		decides := l.defines != 0 || l.Op == register.RequireAtMost || l.Op == register.Switch
		if !decides && !b.text(l.instruction) {
			return false
		}
	}
	b.markUses()
	return (b.lp.source == nil) == (b.rows.Fields == nil) && b.rows.Lay()
}

// markUses finds which steps serve more than the limits of the draws.
func (b *batcher) markUses() {
	checks := make([]bool, len(b.later))
	for k := range slices.Backward(b.rows.Steps) {
		step := &b.rows.Steps[k]
		step.Checks = !step.IsPure() && step.Op != register.Next
		step.Writes(func(r register.Register) { step.Checks = step.Checks || checks[r] })
		if step.Checks && step.Op != register.Draw {
			step.Reads(func(r register.Register) { checks[r] = true })
		}
	}
}

func reads(l *line, r register.Register) (found bool) {
	l.Reads(func(own register.Register) { found = found || own == r })
	return found
}

func (b *batcher) step(in instruction) {
	b.rows.Steps = append(b.rows.Steps, register.Step{Instruction: in, Field: b.field})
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
	if last := len(b.rows.Fields) - 1; last >= 0 {
		b.rows.Fields[last].After += text
	} else {
		b.rows.Lead += text
	}
}

func (b *batcher) addField(in instruction, letters []int64) {
	b.field = len(b.rows.Fields)
	b.rows.Fields = append(b.rows.Fields, register.Field{Value: in.A, Letters: letters})
	b.addText("", in.After)
}

func (b *batcher) addPut(in instruction, value register.Register, most int) {
	b.addField(in, nil)
	f := &b.rows.Fields[b.field]
	f.Put, f.Value, f.Most = &in, value, most
}

// isOnlyField reports whether the field that the lines rest follow is all that a pass writes.
func (b *batcher) isOnlyField(rest []*line) bool {
	return b.field < 0 && b.rows.Lead == "" && !slices.ContainsFunc(rest, func(l *line) bool { return l.Op.Puts() })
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
		return true
	case register.ReadInteger:
		sets(true)
		b.addField(in, nil)
		b.step(instruction{Op: register.RequireWithin, A: in.A, B: in.B, C: in.C})
		return true
	case register.ReadLetter:
		sets(true)
		b.addField(in, b.code.Tables[in.Data])
		return true
	case register.PutInteger:
		b.addField(in, nil)
		return true
	case register.PutWord:
		if letters := b.code.Tables[in.Data]; letters != nil && b.isOnlyField(rest) {
			b.addField(in, letters)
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
		b.rows.Steps = append(b.rows.Steps, register.Step{Instruction: in, Field: b.field, Late: late})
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

// storeOf returns the Store of the pass on the array of a Load that the lines rest follow, or nil.
func (b *batcher) storeOf(in instruction, rest []*line) *instruction {
	for k := range b.rows.Steps {
		if step := &b.rows.Steps[k]; b.stores(step.Instruction, in) {
			return &step.Instruction
		}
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
	step := register.Step{Instruction: in, Field: b.field, Elsewhere: true}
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
	at := slices.IndexFunc(b.rows.Steps, func(step register.Step) bool { return b.stores(step.Instruction, in) })
	b.step(in)
	if at < 0 {
		return in.D != 0 || !b.isStoredBy(rest, in)
	}
	store, last := b.rows.Steps[at], len(in.More)-1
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
