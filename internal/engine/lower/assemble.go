package lower

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

type (
	// expr is a formula; there are too many here for the longer name.
	expr        = *formula.Formula
	instruction = register.Instruction
)

// A label names a place in the code until positions are known. It stands in an instruction's Else.
type label = int32

// bail is the label of the instruction that gives a pass up.
const bail label = 0

// line is an instruction, or the place of a label.
type line struct {
	instruction
	defines label
	// dormant lines are left out, unless something later turns out to need them.
	dormant bool
	// onlyInBatches marks a check that a single pass has made already.
	onlyInBatches bool
}

// assembler collects instructions. Each formula is computed once, at the end
// of the code of its own level, which for an inner loop is just before that loop.
type assembler struct {
	formula.Pool
	code *register.Code
	// levels[0] runs once for each block, and each further one is the body of a loop in the one before.
	levels []*level
	cold   []*line // what runs only after a rejection
	held   map[expr]register.Register
	fixed  map[int64]register.Register
	labels label
	// kept are the registers that matter although no instruction reads them.
	kept []register.Register
	// indexRegisters marks those of the loops' indices.
	indexRegisters map[register.Register]bool
	// loaded and required are what the code has done since its latest label. A change to an array voids the loads.
	loaded   map[loadKey]value
	required map[expr]bool
}

// loadKey tells apart the loads of up to two subscripts.
type loadKey struct {
	array              *program.Var
	strict             uint32
	subs               [2]value
	insisting, guiding bool
}

type level struct {
	lines    []*line
	computed []expr
}

func newAssembler() assembler {
	return assembler{
		code:   &register.Code{Registers: make([]int64, register.Zero+1), Strings: map[register.Register][]byte{}},
		levels: []*level{{}}, held: map[expr]register.Register{}, fixed: map[int64]register.Register{0: register.Zero},
		indexRegisters: map[register.Register]bool{}, loaded: map[loadKey]value{}, required: map[expr]bool{},
	}
}

func (a *assembler) depth() int { return len(a.levels) - 1 }

// fresh returns the first of count new registers.
func (a *assembler) fresh(count int) register.Register {
	a.code.Registers = append(a.code.Registers, make([]int64, count)...)
	return register.Register(len(a.code.Registers) - count)
}

func (a *assembler) constant(v int64) register.Register {
	r, ok := a.fixed[v]
	if !ok {
		r = a.fresh(1)
		a.fixed[v], a.code.Registers[r] = r, v
	}
	return r
}

// constantIn returns what r always holds, if it is a constant's.
func (a *assembler) constantIn(r register.Register) (v int64, ok bool) {
	own, ok := a.fixed[a.code.Registers[r]]
	return a.code.Registers[r], ok && own == r
}

// input returns what r holds now, from lo to hi.
func (a *assembler) input(r register.Register, lo, hi int64) expr {
	return a.Input(int(r), a.depth(), lo, hi)
}

func (a *assembler) anyInput(r register.Register) expr {
	return a.input(r, math.MinInt64, math.MaxInt64)
}

func (a *assembler) flag(r register.Register) expr { return a.input(r, 0, 1) }

func (a *assembler) emit(in instruction) *line { return a.emitAt(a.depth(), in) }

func (a *assembler) emitAt(depth int, in instruction) *line {
	switch in.Op {
	case register.Load, register.Store, register.Reserve, register.Present, register.Extent, register.Clear:
		own := a.code.Arrays[in.Data]
		in.Shared = int32(slices.IndexFunc(a.code.Arrays, func(other register.Array) bool { return other.Slot == own.Slot }))
		in.Listed = own.Var.Dims == 1 && own.Form == register.Form{Scale: 1}
	case register.Start, register.Shut, register.Feed, register.FeedList, register.Holds:
		own := a.code.Predicates[in.Data]
		in.Shared = int32(slices.IndexFunc(a.code.Predicates, func(other register.Predicate) bool { return other.Slot == own.Slot }))
	}
	// The lowerer of a state forgets only what concerns that.
	if in.Op == register.Store && a.code.Arrays[in.Data].Var.State == nil || in.Op == register.Reserve || in.Op == register.Clear {
		clear(a.loaded)
	}
	l := &line{instruction: in}
	a.levels[depth].lines = append(a.levels[depth].lines, l)
	return l
}

// result emits an instruction that sets count new registers, and returns the first.
func (a *assembler) result(count int, in instruction) register.Register {
	in.A = a.fresh(count)
	a.emit(in)
	return in.A
}

func (a *assembler) move(to register.Register, f expr) *line {
	return a.emit(instruction{Op: register.Move, A: to, B: a.reg(f)})
}

func (a *assembler) newLabel() label {
	a.labels++
	return a.labels
}

func (a *assembler) place(l label) {
	a.emit(instruction{}).defines = l
	clear(a.loaded)
	clear(a.required)
}

func (a *assembler) jump(to label) { a.emit(instruction{Op: register.Jump, Else: to}) }

// aside puts instructions out of the way of the main code, and returns their label.
func (a *assembler) aside(code ...instruction) label {
	start := a.newLabel()
	a.cold = append(a.cold, &line{defines: start})
	for _, in := range code {
		a.cold = append(a.cold, &line{instruction: in})
	}
	return start
}

var operations = map[formula.Op]register.Op{
	formula.Add: register.Add, formula.Sub: register.Sub, formula.Mul: register.Mul, formula.Div: register.Div,
	formula.Mod: register.Mod, formula.Pow: register.Pow, formula.Min: register.Min, formula.Max: register.Max,
	formula.Less: register.Less, formula.AtMost: register.AtMost, formula.Equal: register.Equal,
	formula.Unequal: register.Unequal, formula.Select: register.Select,
}

// reg returns a register that holds f.
func (a *assembler) reg(f expr) register.Register {
	switch r, held := a.held[f]; {
	case f.Op == formula.Constant:
		return a.constant(f.Value)
	case f.Op == formula.Input:
		return register.Register(f.Value)
	case held:
		return r
	}
	var operands [3]register.Register
	for k, arg := range f.Args {
		if arg != nil {
			operands[k] = a.reg(arg)
		}
	}
	r, own := a.fresh(1), a.levels[f.Level]
	a.emitAt(f.Level, instruction{Op: operations[f.Op], A: r, B: operands[0], C: operands[1], D: operands[2]})
	a.held[f], own.computed = r, append(own.computed, f)
	return r
}

func (a *assembler) regs(list ...expr) []register.Register {
	registers := make([]register.Register, len(list))
	for k, f := range list {
		registers[k] = a.reg(f)
	}
	return registers
}

// conditional starts code that may be skipped. What that computes is forgotten when the result is called.
func (a *assembler) conditional() (end func()) {
	own := a.levels[a.depth()]
	before := len(own.computed)
	return func() {
		for _, f := range own.computed[before:] {
			delete(a.held, f)
		}
		own.computed = own.computed[:before]
	}
}

// descend starts the code of a loop, which the result appends to the code around it.
func (a *assembler) descend() (ascend func()) {
	a.levels = append(a.levels, &level{})
	forget := a.conditional()
	return func() {
		forget()
		inner, outer := a.levels[a.depth()], a.levels[a.depth()-1]
		a.levels, outer.lines = a.levels[:a.depth()], append(outer.lines, inner.lines...)
	}
}

var requirements = map[formula.Op]register.Op{
	formula.Less: register.RequireLess, formula.AtMost: register.RequireAtMost,
	formula.Equal: register.RequireEqual, formula.Unequal: register.RequireUnequal,
}

// require goes to otherwise unless the condition holds.
func (a *assembler) require(cond expr, otherwise label) {
	for _, term := range cond.Terms(formula.Min) {
		switch op, compares := requirements[term.Op]; {
		case term.Is(1), a.required[term]:
		case compares:
			a.emit(instruction{Op: op, A: a.reg(term.Args[0]), B: a.reg(term.Args[1]), Else: otherwise})
		default:
			a.emit(instruction{Op: register.RequireUnequal, A: a.reg(term), B: register.Zero, Else: otherwise})
		}
		a.required[term] = true
	}
}

// add appends item to one of the code's lists, and returns its position.
func add[T any](list *[]T, item T) int32 {
	*list = append(*list, item)
	return int32(len(*list) - 1)
}

// prune drops the lines that nothing needs, and returns which registers are read or updated.
func (a *assembler) prune() (needed []bool) {
	own := a.levels[0]
	own.lines = slices.DeleteFunc(append(own.lines, a.cold...), func(l *line) bool { return l.dormant })
	needed = make([]bool, len(a.code.Registers))
	need := func(r register.Register) { needed[r] = true }
	for r := range register.Reserved {
		need(r)
	}
	for _, r := range a.kept {
		need(r)
	}
	live := map[*line]bool{}
	for changed := true; changed; {
		changed = false
		for _, l := range slices.Backward(own.lines) {
			matters := !l.IsPure()
			l.Writes(func(r register.Register) { matters = matters || needed[r] })
			if matters && !live[l] {
				live[l], changed = true, true
				if l.Reads(need); !l.IsPure() {
					l.Writes(need)
				}
			}
		}
	}
	own.lines = slices.DeleteFunc(own.lines, func(l *line) bool { return !live[l] })
	return needed
}

// link turns labels into positions.
func (a *assembler) link() {
	c, positions := a.code, make([]int32, a.labels+1)
	c.Instructions = []instruction{{Op: register.Bail}}
	for _, l := range a.levels[0].lines {
		if l.defines != 0 {
			positions[l.defines] = int32(len(c.Instructions))
		} else {
			c.Instructions = append(c.Instructions, l.instruction)
		}
	}
	c.Instructions = append(c.Instructions, instruction{Op: register.Bail})
	c.Check()
	for pc := range c.Instructions {
		c.Instructions[pc].Else = positions[c.Instructions[pc].Else]
	}
	for _, targets := range a.targets() {
		for k, target := range targets {
			targets[k] = positions[target]
		}
	}
}
