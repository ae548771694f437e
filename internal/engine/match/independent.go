package match

import (
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// uses counts, for each variable, the places that read it.
type uses []int

func findUses(p *program.Program) uses {
	u := make(uses, len(p.Vars))
	p.Walk(func(n program.Node) {
		machine.WalkExprs(n, func(e *program.Expr) {
			if e.Var != nil {
				u[e.Var.ID]++
			}
			if e.Script != nil {
				for _, v := range e.Script.Vars {
					u[v.ID]++
				}
			}
		})
	})
	return u
}

// Independent says, by ID, of which loops independent holds.
func Independent(p *program.Program) []bool {
	u, list := findUses(p), make([]bool, len(p.Loops))
	for _, l := range p.Loops {
		list[l.ID] = u.independent(l)
	}
	return list
}

// independent reports whether a pass of l leaves nothing behind that is read
// later. Two readings of it that end at one place are then as good as each
// other, which saves an exponential search on a long ambiguous input.
func (u uses) independent(l *program.Loop) bool {
	independent := !l.Scope.Retained
	local := map[*program.Var]int{} // uses of the element that this pass has read
	var bound []*program.Var
	visited := map[*program.Rule]bool{}
	var visit func(program.Node)
	visit = func(n program.Node) {
		machine.WalkExprs(n, func(e *program.Expr) {
			if e.Current && slices.ContainsFunc(e.Var.Reads, func(r *program.Read) bool { return slices.EqualFunc(r.Subs, e.Args, program.Same) }) {
				local[e.Var]++
			}
		})
		changed := l.Scope
		switch n := n.(type) {
		case *program.Read:
			bound = append(bound, n.Var)
		case *program.Reserve:
			bound = append(bound, n.Var)
		case *program.Assign:
			changed = n.Var.Scope
		case *program.Start:
			changed = n.Aggregate.Scope
		case *program.Feed:
			changed = n.Aggregate.Scope
		case *program.Call:
			if n.Rule.Scope.Retained {
				changed = n.Rule.Scope.Parent
			}
			if !visited[n.Rule] {
				visited[n.Rule] = true
				n.Rule.Body.Walk(visit)
			}
		}
		independent = independent && changed.Within(l.Scope)
	}
	l.Body.Walk(visit)
	return independent && !slices.ContainsFunc(bound, func(v *program.Var) bool {
		return v.Scope != l.Scope && l.Scope.Within(v.Scope) && local[v] != u[v.ID]
	})
}

// isWholeLines reports whether every reading of block is the same number of whole lines.
func isWholeLines(block program.Block) bool {
	lines, ended := countLines(block, false)
	return lines > 0 && ended
}

// countLines returns the newlines in block, or -1 if that varies, and whether nothing follows the last.
func countLines(block program.Block, ended bool) (int, bool) {
	total := 0
	for _, n := range block {
		var branches []program.Block
		switch n := n.(type) {
		case *program.Text:
			if ended = n.Value == "\n"; ended {
				total++
			}
		case *program.Read:
			ended = false
		case *program.Loop:
			ended = false
			branches = []program.Block{nil, n.Body, n.Between}
		case *program.If:
			branches = []program.Block{n.Then, n.Else}
		case *program.Choice:
			for _, alt := range n.Alts {
				branches = append(branches, alt.Body)
			}
		case *program.Call:
			return -1, false
		}
		before, lines := ended, 0
		for i, branch := range branches {
			count, branchEnded := countLines(branch, before)
			if count < 0 || i > 0 && count != lines {
				return -1, false
			}
			lines, ended = count, branchEnded && (i == 0 || ended)
		}
		total += lines
	}
	return total, ended
}

func usesIndex(l *program.Loop) bool {
	used := false
	l.Body.Walk(func(n program.Node) {
		machine.WalkExprs(n, func(e *program.Expr) { used = used || e.Index == l.Index })
	})
	return used
}
