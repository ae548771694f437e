// Package lower turns a loop of a program into code for the register machine,
// which reads its passes or writes them.
//
// One walk serves both. It follows the layout with a formula for each value
// that is known, so that most questions of presence, spacing and type are
// settled here and cost nothing at run time. Only how a value is read or drawn,
// and how an alternative is chosen, depends on the side.
//
// Lowering may refuse a loop, and says why. Its code may also bail at any pass.
// What it must never do is accept what the exact machine would not, or take one
// reading of a pass that has two.
package lower

import (
	"fmt"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Obstacle is a part of a grammar that the register machine leaves to the general engine.
type Obstacle struct {
	Pos    diag.Pos
	Reason string
}

// Farthest bounds the indices and the counts of passes that lowered code takes, so that subscripts cannot overflow.
const Farthest = 1 << 40

// mostFormulas bounds the work on one loop.
const mostFormulas = 200_000

// side is what differs between reading and writing.
type side interface {
	// value gets the value of a Read that has no Literal, which is to lie within stated.
	value(n *program.Read, stated *limits) value
	// isOptional reports whether such a value may be empty.
	isOptional(n *program.Read) bool
	// bound is told of a Read whose value is bound, and of the nodes after it.
	bound(n *program.Read, rest program.Block)
	// literal passes a Read that has one.
	literal(n *program.Read)
	// choose goes to one of targets, and returns for each where to go if it is rejected at once.
	choose(n *program.Choice, targets []label) (rejected []label)
	// passes returns how many passes an open loop is to make at the least, and at the most.
	passes(n *program.Loop, from, to expr) (least, most expr)
	// goOn goes to exit unless an open loop is to make another pass. It reports whether that is never in doubt.
	goOn(n *program.Loop, first bool, exit label) bool

	// The next two are told of a part before it is lowered, and their results after.
	watchFork(n program.Node) forkWatcher
	watchLoop(n *loop) loopWatcher
	// done is told of each node after it is lowered.
	done(n program.Node)
}

type forkWatcher interface {
	enter(branch int)
	leave()
	end()
}

type loopWatcher interface {
	// start comes once it is sure that there is a pass. It may jump to exit.
	start(exit label)
	enter()
	leave()
	end()
}

// lowerer is the state of the walk.
type lowerer struct {
	assembler
	side    side
	program *program.Program
	exact   *machine.Code
	facts   *facts
	// scope is that of the outermost loop; nil in a sweep.
	scope *program.Scope
	// at is the part that is being lowered, to blame.
	at diag.Pos

	bindings  map[machine.Slot]binding
	variables map[machine.Slot]*variable
	indices   map[*program.Index]expr
	arrays    map[*program.Var]int32
	feeds     map[*program.Aggregate]int32
	// insisting makes loads bail where an element is not there, and guiding keeps them from bailing.
	insisting, guiding bool
	fixedCharacter     fixedCharacter

	// rejected is where a failed check goes. While it leads to another alternative, choice is set.
	rejected label
	choice   *program.Choice

	spacer
	loops []*loop
	// mustRun marks the loops that bail unless they make a pass, since the pass around them could else be empty.
	mustRun map[program.Node]bool
	watcher *watcher
}

func newLowerer(p *program.Program) *lowerer {
	l := &lowerer{
		assembler: newAssembler(), program: p, exact: machine.For(p), facts: factsOf(p),
		bindings: map[machine.Slot]binding{}, variables: map[machine.Slot]*variable{}, indices: map[*program.Index]expr{},
		arrays: map[*program.Var]int32{}, feeds: map[*program.Aggregate]int32{}, mustRun: map[program.Node]bool{},
	}
	l.code.Symbols, l.line.dynamic = l.facts.symbols, true
	return l
}

// refuse ends the lowering.
func (l *lowerer) refuse(format string, args ...any) {
	panic(&Obstacle{l.at, fmt.Sprintf(format, args...)})
}

// attempt returns what stopped lower, if anything did.
func attempt(lower func()) (obstacle *Obstacle) {
	defer func() {
		failure := recover()
		if obstacle, _ = failure.(*Obstacle); obstacle == nil && failure != nil {
			panic(failure)
		}
	}()
	lower()
	return nil
}

// finish completes the code of the outermost loop, whose nodes are these.
func (l *lowerer) finish(nodes program.Block) *register.Code {
	l.emit(instruction{Op: register.Halt})
	l.exchangeVariables(nodes)
	for _, lp := range l.loops {
		l.planBatches(lp)
	}
	l.tighten()
	l.link()
	return l.code
}

func (l *lowerer) block(nodes program.Block) {
	for len(nodes) > 0 {
		n := nodes[0]
		nodes = nodes[1:]
		if l.Size() > mostFormulas {
			l.refuse("the loop is too large")
		}
		if a, isAction := n.(program.Action); isAction {
			l.action(a)
		} else if read, isRead := n.(*program.Read); isRead {
			nodes = l.read(read, nodes)
		} else {
			l.node(n)
		}
		l.side.done(n)
	}
	l.endItem()
}

func (l *lowerer) node(n program.Node) {
	l.endItem()
	switch n := n.(type) {
	case *program.Text:
		l.at = n.Pos
		l.text(n.Value)
	case *program.Gap:
		l.gap()
	case *program.Loop:
		l.innerLoop(n)
	case *program.If:
		l.branch(n)
	case *program.Choice:
		l.at = n.Pos
		if len(n.Alts) > 64 {
			l.refuse("it has more than 64 alternatives")
		}
		l.alternatives(n)
	case *program.Call:
		l.at = n.Pos
		l.refuse("<%s> calls itself", n.Rule.Name)
	case *program.Dead:
		l.jump(l.rejected)
	}
}

// read lowers n. It takes the bounds among the checks that follow into the read itself, and returns the other nodes.
func (l *lowerer) read(n *program.Read, rest program.Block) program.Block {
	l.endItem()
	if l.at = n.Pos; n.Literal != nil {
		l.side.literal(n)
		l.bindRead(n, l.literalValue(n), rest)
		return rest
	}
	stated := l.statedLimits(n, rest)
	v := l.side.value(n, stated)
	l.bindRead(n, v, rest)
	if !stated.applied {
		return rest
	}
	for _, check := range stated.checks {
		l.watcher.check(check)
	}
	return slices.DeleteFunc(slices.Clone(rest), func(n program.Node) bool {
		check, ok := n.(*program.Check)
		return ok && slices.Contains(stated.checks, check)
	})
}

func (l *lowerer) bindRead(n *program.Read, v value, rest program.Block) {
	l.watcher.read(n, v)
	l.bind(n.Var, n.Subs, v)
	l.side.bound(n, rest)
}

// commit says that what has been done cannot be taken back, so that a later rejection must bail.
func (l *lowerer) commit() { l.rejected, l.choice = bail, nil }

func (l *lowerer) branch(n *program.If) {
	l.at = n.Pos
	cond := l.value(n.Cond)
	l.require(l.Not(l.isUndefined(cond.outcome)), l.rejected)
	l.flush()
	l.fork(n, []program.Block{n.Then, n.Else}, func(targets []label) []label {
		l.require(l.holds(cond), targets[1])
		return []label{bail, bail}
	})
}

func (l *lowerer) alternatives(n *program.Choice) {
	var bodies []program.Block
	for _, alt := range n.Alts {
		bodies = append(bodies, alt.Body)
	}
	l.flush()
	l.fork(n, bodies, func(targets []label) []label { return l.side.choose(n, targets) })
}

// fork lowers each of bodies from the same state, after dispatch has sent control to one, and joins what they leave.
func (l *lowerer) fork(n program.Node, bodies []program.Block, dispatch func(targets []label) (rejected []label)) {
	written := l.written(program.Block{n})
	l.markAbsent(written)
	watcher, targets, end := l.side.watchFork(n), make([]label, len(bodies)), l.newLabel()
	for k := range targets {
		targets[k] = l.newLabel()
	}
	rejected := dispatch(targets)
	before, startLine := l.snapshot(), l.line
	var ends []snapshot
	var lines []spacing
	for k, body := range bodies {
		forget := l.conditional()
		l.place(targets[k])
		l.restore(before)
		if l.line, l.last, l.rejected, l.choice = startLine, nil, rejected[k], nil; rejected[k] != bail {
			l.choice = n.(*program.Choice)
		}
		watcher.enter(k)
		l.watcher.branch(n, k)
		l.block(body)
		watcher.leave()
		if ends, lines = append(ends, l.snapshot()), append(lines, l.leave()); k < len(bodies)-1 {
			l.jump(end)
		}
		forget()
	}
	l.place(end)
	l.commit()
	l.join(written, ends)
	l.line = merge(lines...)
	watcher.end()
}

// facts are what all the loops of one program share.
type facts struct {
	symbols []string
	// uses counts the expressions that read the latest value of each variable, by ID.
	uses []int
	// wide marks the integers with a bound that does not fit a register.
	// numerals marks those of them that are only compared with constants.
	wide, numerals []bool
}

func factsOf(p *program.Program) *facts {
	return program.Derived(p, func(p *program.Program) *facts {
		f := &facts{symbols: bounds.Symbols(p), uses: countUses(p, p.Walk)}
		f.wide, f.numerals = make([]bool, len(p.Vars)), make([]bool, len(p.Vars))
		compared, exact := make([]int, len(p.Vars)), machine.For(p)
		p.Walk(func(n program.Node) {
			machine.WalkExprs(n, func(e *program.Expr) {
				if x, limit := comparedWithConstant(e); x != nil && limit.IsInt() {
					_, fits := limit.Abs().Sub(num.Int(1)).Int64()
					compared[x.ID]++
					f.wide[x.ID] = f.wide[x.ID] || !fits
				}
			})
		})
		for _, v := range p.Vars {
			_, stored := exact.Stored(v)
			plain := v.Type == program.Integer && v.Let == nil && v.Width == 0 && !stored
			f.numerals[v.ID] = f.wide[v.ID] && plain && compared[v.ID] == f.uses[v.ID]
		}
		return f
	})
}

func countUses(p *program.Program, walk func(func(program.Node))) []int {
	uses := make([]int, len(p.Vars))
	walk(func(n program.Node) {
		machine.WalkExprs(n, func(e *program.Expr) {
			if e.IsLatest() {
				uses[e.Var.ID]++
			}
			if e.Script != nil {
				for _, v := range e.Script.Vars {
					uses[v.ID]++
				}
			}
		})
	})
	return uses
}
