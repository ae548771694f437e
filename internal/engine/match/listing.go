package match

import (
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/lower"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

type opcode uint8

// A loop is listed as opLoop, Between, opPass, Body, opNext, opExit. An If or a
// Choice is followed by its branches, each from an opOpen to an opClose.
const (
	opText opcode = iota
	opNewline
	opGap
	opRead
	opAction
	opIf
	opChoice
	opOpen
	opClose
	opLoop
	opPass
	opNext
	opExit
	opCall
	opReturn
	opDead
	opEnd
)

// runsStraight reports whether op neither guesses nor starts or ends a loop or a rule.
func (op opcode) runsStraight() bool {
	switch op {
	case opText, opNewline, opGap, opRead, opAction, opIf, opOpen, opClose, opPass:
		return true
	}
	return false
}

type instruction struct {
	op   opcode
	node program.Node
	// successors are the instructions that can come next; for opReturn, after any call.
	successors []int

	text   string
	run    func(*machine.State) bool
	cond   func(*machine.State) (bool, machine.Status)
	args   []func(*machine.State) (int64, machine.Status)
	branch int64 // which one an opOpen starts
	reader *reader
	loop   *loop
	sweep  *lowered      // of an opAction that is one
	rule   *program.Rule // which an opReturn ends
	last   bool          // an opCall is the last thing that its own rule does

	lookahead
}

// startsBlank reports whether in reads an item that may start with a space or a tab.
func (in *instruction) startsBlank() bool {
	return in.op == opText && isBlank(int(in.text[0])) || in.op == opRead && in.reader.startsBlank
}

type loop struct {
	*program.Loop
	from, to            func(*machine.State) (num.Num, machine.Status)
	between, pass, exit int
	// independent means that nothing after a pass depends on how the pass was
	// read; wholeLines, that every reading of a pass ends at the same place.
	independent, wholeLines bool
	usesIndex               bool
	lowered                 *lowered
	fields                  []*reader
}

// listing is a program's layout as a flat list of instructions. It is immutable.
type listing struct {
	printable
	code         *machine.Code
	instructions []instruction
	program      *program.Program
	lowered      int       // counts the loops and the sweeps
	idle         sync.Pool // of *matcher
}

func newListing(p *program.Program) *listing {
	l := &listing{program: p, code: machine.For(p)}
	l.addBlock(p.Body)
	l.add(instruction{op: opEnd}).successors = nil
	entries, returns := make([]int, len(p.Rules)), make([]int, len(p.Rules))
	for _, rule := range p.Rules {
		entries[rule.ID] = len(l.instructions)
		l.addBlock(rule.Body)
		returns[rule.ID] = len(l.instructions)
		l.add(instruction{op: opReturn, rule: rule}).successors = nil
	}
	for pc := range l.instructions {
		if call, ok := l.instructions[pc].node.(*program.Call); ok && l.instructions[pc].op == opCall {
			l.instructions[pc].last = l.endsRule(pc+1, call.Rule)
			l.instructions[pc].successors = []int{entries[call.Rule.ID]}
			back := &l.instructions[returns[call.Rule.ID]]
			back.successors = append(back.successors, pc+1)
		}
	}
	l.findLookahead()
	l.findPrintable()
	uses := findUses(p)
	for pc := range l.instructions {
		if in := &l.instructions[pc]; in.op == opRead {
			in.reader.setFollow(l.instructions[pc+1].next)
		}
	}
	for pc := range l.instructions {
		if in := &l.instructions[pc]; in.op == opLoop {
			in.loop.independent = uses.independent(in.loop.Loop)
			in.loop.wholeLines = isWholeLines(in.loop.Body)
			in.loop.usesIndex = usesIndex(in.loop.Loop)
			in.loop.fields = l.fieldsOf(in.loop)
		}
	}
	return l
}

// endsRule reports whether nothing is done from pc until rule returns.
func (l *listing) endsRule(pc int, rule *program.Rule) bool {
	for l.instructions[pc].op == opClose {
		pc = l.instructions[pc].successors[0]
	}
	return l.instructions[pc].op == opReturn && l.instructions[pc].rule == rule
}

// add returns the instruction in its place, which is valid until the next add.
func (l *listing) add(in instruction) *instruction {
	in.successors = []int{len(l.instructions) + 1}
	l.instructions = append(l.instructions, in)
	return &l.instructions[len(l.instructions)-1]
}

func (l *listing) addBlock(block program.Block) {
	for len(block) > 0 {
		n := block[0]
		block = block[1:]
		switch n := n.(type) {
		case *program.Text:
			if n.Value == "\n" {
				l.add(instruction{op: opNewline, node: n, text: n.Value})
			} else {
				l.add(instruction{op: opText, node: n, text: n.Value})
			}
		case *program.Gap:
			l.add(instruction{op: opGap, node: n})
		case *program.Read:
			l.add(instruction{op: opRead, node: n, reader: newReader(l.code, n)})
		case *program.Loop:
			l.addLoop(n)
		case *program.If:
			l.addBranches(instruction{op: opIf, node: n, cond: l.code.Bool(n.Cond)}, []program.Block{n.Then, n.Else})
		case *program.Choice:
			var bodies []program.Block
			for _, alt := range n.Alts {
				bodies = append(bodies, alt.Body)
			}
			l.addBranches(instruction{op: opChoice, node: n}, bodies)
		case *program.Call:
			call := l.add(instruction{op: opCall, node: n})
			for _, arg := range n.Args {
				call.args = append(call.args, l.code.Int(arg))
			}
		case *program.Dead:
			l.add(instruction{op: opDead, node: n}).successors = nil
		case *program.Sweep:
			sweep := l.newLowered(func(watch bool) (*lower.Reader, *lower.Obstacle) { return lower.SweepOf(l.program, n, watch) })
			l.add(instruction{op: opAction, node: n, run: l.code.Action(n), sweep: sweep})
		case program.Action:
			actions := []program.Action{n}
			for ; len(block) > 0 && isSimpleAction(block[0]); block = block[1:] {
				actions = append(actions, block[0].(program.Action))
			}
			l.add(instruction{op: opAction, node: n, run: l.code.Actions(actions)})
		}
	}
}

func isSimpleAction(n program.Node) bool {
	_, isAction := n.(program.Action)
	_, isSweep := n.(*program.Sweep)
	return isAction && !isSweep
}

func (l *listing) addBranches(head instruction, bodies []program.Block) {
	at := len(l.instructions)
	l.add(head)
	var opens, closes []int
	for i, body := range bodies {
		opens = append(opens, len(l.instructions))
		l.add(instruction{op: opOpen, node: head.node, branch: int64(i)})
		l.addBlock(body)
		closes = append(closes, len(l.instructions))
		l.add(instruction{op: opClose, node: head.node})
	}
	l.instructions[at].successors = opens
	for _, pc := range closes {
		l.instructions[pc].successors[0] = len(l.instructions)
	}
}

func (l *listing) addLoop(n *program.Loop) {
	to := n.To
	if to == nil {
		to = program.Int(machine.Unlimited)
	}
	lp := &loop{Loop: n, from: l.code.Number(n.From), to: l.code.Number(to)}
	lp.lowered = l.newLowered(func(watch bool) (*lower.Reader, *lower.Obstacle) { return lower.ReaderOf(l.program, n, watch) })
	start := len(l.instructions)
	l.add(instruction{op: opLoop, node: n, loop: lp})
	lp.between = len(l.instructions)
	l.addBlock(n.Between)
	lp.pass = len(l.instructions)
	l.add(instruction{op: opPass, node: n, loop: lp})
	l.addBlock(n.Body)
	lp.exit = len(l.instructions) + 1
	l.add(instruction{op: opNext, node: n, loop: lp}).successors = []int{lp.between, lp.exit}
	l.add(instruction{op: opExit, node: n, loop: lp})
	l.instructions[start].successors = []int{lp.pass, lp.exit}
}
