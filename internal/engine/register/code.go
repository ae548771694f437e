// Package register runs the passes of a loop on int64 registers, to read them or to write them.
//
// It only ever accepts. It runs a block of passes under one mark of the exact
// machine. At anything unusual, be it a broken constraint, an overflow or an
// ambiguous line, it bails: it takes the block back, runs the passes before
// that one again, and leaves that pass to the matcher or the search, which own
// every message. Package lower makes its code.
package register

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Register numbers an int64, and the string beside it.
type Register int32

// The registers that Run sets for the outermost loop.
const (
	Index    Register = iota
	Left              // passes, the running one included
	Stop              // the block ends when Left has come down to this
	Optional          // how many of the last passes an open loop may do without
	Line              // a Spacing
	Reserved          // how many these are
)

// Spacing is the state of the line.
type Spacing int64

// The states. Where a gap has made a space due, it comes before the next item that is not empty.
const (
	Fresh Spacing = iota
	Used
	Due
)

// SpacingOf returns the state of a line that holds something if used, and has a space due if due.
func SpacingOf(used, due bool) Spacing { return Spacing(truth(used) + truth(due)) }

// Instruction is one step. Op says what its fields mean.
type Instruction struct {
	Op    Op
	After byte
	// Insists makes a Load bail unless the element is there.
	Insists bool
	// Listed means that a Load or a Store is on a list of integers, and so may use its tail.
	Listed     bool
	A, B, C, D Register
	Data       int32
	// Shared is the first entry of Arrays, Predicates or Histories that has the same Slot as entry Data.
	Shared int32
	Else   int32 // an instruction's position; 0 is always a Bail
	More   []Register
	Text   Text
}

// Code is one loop, lowered. It is immutable.
type Code struct {
	// Instructions start at position 1, with a pass whose Between is done.
	Instructions []Instruction
	// Registers and Strings are the values at the start: constants, and 0 elsewhere.
	Registers []int64
	Strings   map[Register][]byte
	Variables []Variable
	// Margin is the most that is written between two checks for room.
	Margin int
	// Follow, for a reader, is the bytes that can come after a pass.
	Follow *byteset.Set

	Symbols    []string // ascending
	Tables     [][]int64
	Functions  []*builtin.Builtin
	Patterns   []*machine.Pattern
	Sets       []Set
	Spellings  []numeral.Spelling
	Words      []*Words
	Switches   []Selector
	Choices    []Choice
	Arrays     []Array
	Predicates []Predicate
	Histories  []History
	Batches    []*Rows
	// Sources and Budgets count those that the host provides.
	Sources, Budgets int
}

// Form says how a register stands for a value.
type Form struct {
	Kind Kind
	// Scale is what a Number has been multiplied by.
	Scale int64
}

// Kind is the kind of a Form.
type Kind uint8

// The kinds.
const (
	Number  Kind = iota
	Symbol       // a position in Symbols
	Byte         // a string of one byte
	String       // with its length in the register
	Numeral      // an integer of any size, as a String
)

// Variable is a value of the exact machine that the code has in three registers, as Bind sets them.
type Variable struct {
	Form
	Slot machine.Slot
	Home Register
	// Sure means that the code cannot run while it is absent.
	Sure bool
	// Changes means that it goes back to the slot at the end of a block.
	Changes bool
	// Open marks an aggregate that takes rows. It must have started before the block, unless it Restarts in it.
	Open, Restarts bool
}

// Array is an array of the exact machine.
type Array struct {
	Form
	Slot   machine.Slot
	Var    *program.Var
	Strict uint32
}

// Predicate is a predicate of the exact machine.
type Predicate struct {
	Slot      machine.Slot
	Aggregate *program.Aggregate
	// Row has the form of each register of a FeedList.
	Row []Form
}

// Set is a set of bytes.
type Set struct {
	*byteset.Scanner
	// Few lists the members, if they are few enough to be counted one by one.
	Few      []byte
	NonASCII bool
}

// NewSet compiles a set.
func NewSet(members byteset.Set) Set {
	set := Set{Scanner: members.Scanner(), NonASCII: members.Meets(byteset.NonASCII())}
	for b := range 256 {
		if members.Has(byte(b)) {
			set.Few = append(set.Few, byte(b))
		}
	}
	if len(set.Few) > 8 {
		set.Few = nil
	}
	return set
}

// Words are the symbols that a read allows.
type Words struct {
	Alphabet *byteset.Scanner
	// Length is that of every word, if the text after one could be taken for more of it.
	Length  int
	ByFirst [256][]int64
}

// Selector tells up to 64 targets apart by the bytes ahead.
type Selector struct {
	// Allowed has, for each of those bytes and each value of it, a bit for each target that can go on so.
	Allowed [][256]uint64
	Targets []int32
}

// Choice is up to 64 alternatives.
type Choice struct {
	Source  *program.Choice
	Targets []int32
	Weights []uint64
	Total   uint64
	// Even means that all have one weight, which is not 0.
	Even bool
}

// Check panics unless every instruction keeps to the registers and to the code, which the machine takes for granted.
func (c *Code) Check() {
	within := func(r Register) { _ = c.Registers[r] }
	for i := range c.Instructions {
		c.Instructions[i].Reads(within)
		c.Instructions[i].Writes(within)
	}
	if last := c.Instructions[len(c.Instructions)-1]; last.Op != Bail {
		panic("register: the code can run past its end")
	}
}

// String lists the instructions. A register that nothing sets is shown as its value.
func (c *Code) String() string {
	var text strings.Builder
	for pc, in := range c.Instructions[1 : len(c.Instructions)-1] {
		fmt.Fprintf(&text, "%3d  %s\n", pc+1, c.describe(in))
	}
	return text.String()
}

func (c *Code) describe(in Instruction) string {
	words := []string{in.Op.String()}
	name := func(r Register) string {
		if r < Reserved || c.Registers[r] == 0 && r != Zero {
			return fmt.Sprint("r", r)
		}
		return fmt.Sprint(c.Registers[r])
	}
	for k, role := range shapes[in.Op].operands {
		if r := [...]Register{in.A, in.B, in.C, in.D}[k]; role == 'r' {
			words = append(words, name(r))
		} else if role != '-' {
			words = append(words, fmt.Sprint("r", r))
		}
	}
	for _, r := range in.More {
		words = append(words, name(r))
	}
	switch {
	case in.Text.length > 0:
		words = append(words, fmt.Sprintf("%q", in.Text.String()))
	case slices.Contains([]Op{Load, Store, Advance, Reserve, Present, Extent, Clear}, in.Op):
		words = append(words, "of", c.Arrays[in.Data].Var.Name)
	case in.Op == Switch:
		words = append(words, fmt.Sprint(c.Switches[in.Data].Targets))
	case in.Op == Pick:
		words = append(words, fmt.Sprint(c.Choices[in.Data].Targets))
	}
	if in.After != 0 {
		words = append(words, fmt.Sprintf("%q", string(in.After)))
	}
	if in.Else != 0 {
		words = append(words, fmt.Sprint("-> ", in.Else))
	}
	return strings.Join(words, " ")
}

// Zero is the first register after the reserved ones, and holds 0.
const Zero = Reserved
