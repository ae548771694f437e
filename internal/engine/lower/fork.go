package lower

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
)

// mostForkedDraws is where drawing the values of all ways comes to cost more than single passes do.
const mostForkedDraws = 12

// fork starts the ways of a Pick, and reports whether the pass can have them.
func (b *batcher) fork(in instruction, rest []*line) bool {
	targets := b.code.Choices[in.Data].Targets
	draws := 0
	for _, l := range rest {
		if l.Op == register.Draw {
			draws++
		}
	}
	if b.rows.Fork != nil || len(targets) > register.MostWays || draws > mostForkedDraws {
		return false
	}
	b.rows.Fork, b.targets = &register.Fork{Choice: in.Data, Picks: b.newColumn()}, targets
	// The picks come first, so that the row at any cut has one.
	in.A = b.rows.Fork.Picks
	b.rows.Steps = slices.Insert(b.rows.Steps, 0, register.Step{Instruction: in, Way: register.EveryWay})
	for range targets[1:] {
		b.wordings = append(b.wordings, register.Wording{Lead: b.wordings[0].Lead, Fields: slices.Clone(b.wordings[0].Fields)})
	}
	return true
}

func (b *batcher) newColumn() register.Register {
	r := b.fresh(1)
	b.rows.Varies, b.later = append(b.rows.Varies, true), append(b.later, false)
	return r
}

// passLabel notes where a way starts, or the last one ends. What a way has set is of no use outside it.
func (b *batcher) passLabel(at label) {
	way := slices.Index(b.targets, at)
	if way < 0 && at != b.joined {
		return
	}
	for _, r := range b.ownOfWay {
		b.later[r] = true
	}
	if b.way = int64(way); way < 0 {
		b.way = register.EveryWay
	}
}

// inWay is instruction for a line of one alternative. Only what leaves no trace may be done in the rows of the others.
func (b *batcher) inWay(in instruction, rest []*line) bool {
	isSetTwice := false
	// A Bind becomes no step and sets no column, so several ways may bind one variable.
	if in.Op != register.Bind && in.Op != register.BindText {
		in.Writes(func(r register.Register) {
			isSetTwice, b.ownOfWay = isSetTwice || !b.later[r] || slices.Contains(b.ownOfWay, r), append(b.ownOfWay, r)
		})
	}
	switch in.Op {
	case register.Jump:
		isEnd := len(rest) > 0 && slices.Contains(b.targets, rest[0].defines) && (b.joined == bail || b.joined == in.Else)
		b.joined = in.Else
		return isEnd && b.labels[in.Else]
	case register.Store:
		return b.advanceBy(in)
	case register.Move:
		if len(rest) == 0 || rest[0].Op != register.Store || rest[0].A != in.A {
			return false
		}
	case register.Load:
		if store := b.storeOf(in, rest); store != nil && b.stepOn(register.Store, in) == nil && !b.advance(*store) {
			return false
		}
	case register.Draw, register.PutText, register.PutInteger, register.PutDigits, register.PutDecimal,
		register.RequireLess, register.RequireAtMost, register.RequireEqual, register.RequireUnequal, register.RequireWithin:
	default:
		if !in.IsPure() {
			return false
		}
	}
	return !isSetTwice && b.instruction(in, rest)
}

// stepOn returns the step that does op to the array of in, or nil.
func (b *batcher) stepOn(op register.Op, in instruction) *register.Step {
	return b.stepThat(func(step register.Step) bool { return step.Op == op && step.Shared == in.Shared })
}

func (b *batcher) stepThat(suits func(register.Step) bool) *register.Step {
	if k := slices.IndexFunc(b.rows.Steps, suits); k >= 0 {
		return &b.rows.Steps[k]
	}
	return nil
}

// advance adds the steps that work out a running sum for all ways at once, and store it. Each way must then say what it adds.
func (b *batcher) advance(store instruction) bool {
	store.A, store.Else = b.newColumn(), bail
	sum := store
	sum.Op, sum.B = register.Advance, b.rows.Fork.Picks
	b.rows.Steps = append(b.rows.Steps,
		register.Step{Instruction: sum, Way: register.EveryWay},
		register.Step{Instruction: store, Way: register.EveryWay, Field: b.field, Late: true})
	return store.Listed && store.More[0] == b.lp.indexRegister && b.code.Arrays[store.Data].Var.Keep >= 0
}

// advanceBy takes a way's Store, if that is of the element before and something that does not vary.
func (b *batcher) advanceBy(store instruction) bool {
	setting := func(r register.Register) *register.Step {
		return b.stepThat(func(step register.Step) bool { return step.A == r && step.Way == b.way })
	}
	sums, sum := b.stepOn(register.Advance, store), setting(store.A)
	if sums == nil || sum == nil || int64(len(sums.By)) != b.way || store.More[0] != b.lp.indexRegister {
		return false
	}
	load, by := setting(sum.B), sum.C
	if sum.Op == register.Move {
		by = register.Zero
	} else if sum.Op != register.Add {
		return false
	}
	if load == nil || load.Op != register.Load || !load.Late || load.From != sums.A || load.Back != 1 || b.rows.Varies[by] {
		return false
	}
	// The running sum has found the element, so the Load can go unless something else reads it.
	load.Insists, sums.By = false, append(sums.By, by)
	sum.Instruction = instruction{Op: register.Move, A: sum.A, B: sums.A}
	return true
}

// hasJoined reports whether the ways have ended, and each has added to every running sum.
func (b *batcher) hasJoined() bool {
	return b.way == register.EveryWay && b.stepThat(func(step register.Step) bool {
		return step.Op == register.Advance && len(step.By) != len(b.targets)
	}) == nil
}
