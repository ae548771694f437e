package explain

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// slips warns of variables that are integers only because no type was given,
// where a constraint suggests that another type was meant.
func slips(p *program.Program) diag.List {
	var list diag.List
	warned := map[*program.Var]bool{}
	isInteger := func(e *program.Expr) bool {
		return e.Op == program.OpRef && e.Var.Type == program.Integer && e.Var.Let == nil && !warned[e.Var]
	}
	for _, atom := range p.Atoms {
		if op := atom.Test.Op; op != program.OpLt && op != program.OpLe && op != program.OpEq {
			continue
		}
		for i, side := range atom.Test.Args {
			other := atom.Test.Args[1-i]
			switch {
			// Statements call their strings s and t, and seldom bound an absolute value from below.
			case side.Builtin == builtin.Abs && isInteger(side.Args[0]) && (i == 1 || atom.Test.Op == program.OpEq) && strings.ContainsAny(side.Args[0].Var.Name[:1], "stST"):
				name := side.Args[0].Var.Element()
				list.Warnf(atom.Pos, "if it is a string, give its letters, as in "+name+" in [a-z]+", "%s is an integer, so |%[1]s| is its absolute value", name)
				warned[side.Args[0].Var] = true
			case isInteger(side) && other.Op == program.OpNumber && other.Kind == program.Rational && strings.Contains(atom.Text, "."):
				name := side.Var.Element()
				list.Warnf(atom.Pos, "if it has digits after the point, say how many, as in decimal("+name+", 2)", "%s is an integer, but its bound is not", name)
				warned[side.Var] = true
			}
		}
	}
	return list
}
