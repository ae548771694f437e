package match

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/program"
)

// Recursion at either end of a rule is read as repetition.
//
// At the left end, `R -> R a | b` is b, then a any number of times, each in an
// activation of its own. Guessing the depth first would take quadratic time.
// At the right end, the new activation takes the place of the old.

// addRule lists rule, and returns its opReturn.
func (l *listing) addRule(rule *program.Rule) int {
	if at := slices.IndexFunc(rule.Body, isNotPrelude); at >= 0 && len(rule.Params) == 0 {
		if choice, ok := rule.Body[at].(*program.Choice); ok && slices.ContainsFunc(choice.Alts, func(alt *program.Alt) bool { return leftCall(rule, alt) >= 0 }) {
			return l.addLeftRecursion(rule, at)
		}
	}
	l.addBlock(rule.Body)
	return l.addReturn(rule)
}

// isNotPrelude reports whether it matters that n runs before an inner activation and not after.
func isNotPrelude(n program.Node) bool {
	switch n := n.(type) {
	case *program.Start:
		return n.Aggregate.Scope.Rule == nil
	case *program.Reserve:
		return n.Var.Scope.Rule == nil && len(n.Subs) > 0
	}
	return true
}

// leftCall returns where alt calls rule before it does anything else, or -1.
func leftCall(rule *program.Rule, alt *program.Alt) int {
	if at := slices.IndexFunc(alt.Body, isNotPrelude); at >= 0 {
		if call, ok := alt.Body[at].(*program.Call); ok && call.Rule == rule {
			return at
		}
	}
	return -1
}

// addLeftRecursion lists a rule whose Body[at] is a choice with left calls.
func (l *listing) addLeftRecursion(rule *program.Rule, at int) int {
	choice := rule.Body[at].(*program.Choice)
	l.addBlock(rule.Body[:at])
	first := len(l.instructions)
	l.addBlock(rule.Body[at:])
	var bases, steps []int
	for i, open := range l.instructions[first].successors {
		if call := leftCall(rule, choice.Alts[i]); call >= 0 {
			// The actions before the call are one instruction.
			l.instructions[open+1+min(call, 1)].op = opWrap
			steps = append(steps, open)
		} else {
			bases = append(bases, open)
		}
	}
	l.instructions[first].successors = bases
	if bases == nil {
		l.instructions[first] = instruction{op: opDead, node: &program.Dead{Pos: rule.Pos, Reason: "<" + rule.Name + "> never ends"}}
	}
	grow := len(l.instructions)
	l.add(instruction{op: opChoice, node: choice})
	l.add(instruction{op: opRenew, rule: rule})
	l.addBlock(rule.Body[:at])
	l.add(instruction{op: opChoice, node: choice}).successors = steps
	l.instructions[grow].successors = []int{grow + 1, len(l.instructions)}
	return l.addReturn(rule)
}

func (l *listing) addReturn(rule *program.Rule) int {
	l.add(instruction{op: opReturn, rule: rule}).successors = nil
	return len(l.instructions) - 1
}

// endsRule reports whether nothing is done from pc until rule returns.
func (l *listing) endsRule(pc int, rule *program.Rule) bool {
	for l.instructions[pc].op == opClose {
		pc = l.instructions[pc].successors[0]
	}
	return l.instructions[pc].op == opReturn && l.instructions[pc].rule == rule
}
