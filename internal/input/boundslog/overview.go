package boundslog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// What Constants gives for a side that has no number.
const (
	varies   = "?" // testlib's word
	asLogged = ""  // the same for all the values of one input, as n is in a_i <= n
)

// Testlib returns testlib's overview log of an input of p: the bounds that were
// hit, then those that were the same for every value, then the variables.
func (l *Log) Testlib(p *program.Program) string {
	type summary struct {
		hit      [2]string
		constant [2]string
	}
	summaries := map[string]*summary{}
	for v, sides := range l.bounded {
		s := summaries[v.Name]
		if s == nil {
			s = &summary{}
			summaries[v.Name] = s
		}
		for i, constant := range Constants(p, v) {
			if sides[i].hit {
				s.hit[i] = [2]string{" min-value-hit", " max-value-hit"}[i]
			}
			if constant == asLogged && sides[i].stated {
				constant = sides[i].limit.String()
			}
			if constant == asLogged || s.constant[i] != "" && s.constant[i] != constant {
				constant = varies
			}
			s.constant[i] = constant
		}
	}
	var hits, constants, variables strings.Builder
	for _, name := range l.names() {
		fmt.Fprintf(&variables, "variable %q\n", name)
		s := summaries[name]
		if s == nil {
			continue
		}
		fmt.Fprintf(&hits, "%q:%s%s\n", name, s.hit[low], s.hit[high])
		if s.constant != [2]string{varies, varies} {
			fmt.Fprintf(&constants, "constant-bounds %q: %s %s\n", name, s.constant[low], s.constant[high])
		}
	}
	return hits.String() + constants.String() + variables.String()
}

// names returns those of the variables that were read, in order.
func (l *Log) names() (names []string) {
	for _, e := range l.entries {
		if e != nil {
			names = append(names, e.v.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Constants returns what the overview log says of the low and the high bound of v:
// the tightest number that bounds all its values, "?", or "" for the bound in the Log.
func Constants(p *program.Program, v *program.Var) [2]string {
	if v.Type == program.String {
		return [2]string{varies, varies}
	}
	var texts [2]string
	for i := range texts {
		var numbers []num.Num
		for _, b := range statedBounds(p, v, i) {
			if b.always && b.limit.Op == program.OpNumber {
				// An entry knows how to move a limit in to a value that can be written.
				e := entry{v: v}
				e.bound(i, b.limit.Num, b.limit.Num, b.strict)
				numbers = append(numbers, e.sides[i].limit)
			} else if !hasOneValue(v) && (!b.always || b.limit.Has(changes)) {
				texts[i] = varies
			}
		}
		if len(numbers) > 0 {
			tightest := numbers[0]
			for _, n := range numbers {
				tightest = further(high-i, tightest, n)
			}
			texts[i] = tightest.String()
		}
	}
	return texts
}

// A statedBound is one side of a comparison whose other side is a variable.
type statedBound struct {
	limit  *program.Expr
	strict bool
	always bool // it holds for every value of the variable
}

func statedBounds(p *program.Program, v *program.Var, side int) (list []statedBound) {
	isV := func(x *program.Expr) bool { return x.Op == program.OpRef && x.Var == v }
	isFixed := func(subscript *program.Expr) bool { return subscript.Op != program.OpIndex }
	for _, a := range p.Atoms {
		if !a.Test.Op.IsBound() {
			continue
		}
		for k, x := range a.Test.Args {
			limit := a.Test.Args[1-k]
			if x.Builtin == builtin.Abs && k == 0 && a.Test.Op != program.OpEq {
				if x = x.Args[0]; side == low && limit.Op == program.OpNumber {
					limit = program.Number(limit.Num.Neg())
				}
			} else if side != high-k && a.Test.Op != program.OpEq {
				continue
			}
			if isV(x) {
				always := a.Cond == nil && a.Scope == v.Scope && !slices.ContainsFunc(x.Args, isFixed)
				list = append(list, statedBound{limit, a.Test.Op == program.OpLt, always})
			}
		}
	}
	return list
}

func hasOneValue(v *program.Var) bool { return v.Dims == 0 && v.Scope.Parent == nil }

// changes reports whether a part of an expression can take several values in one input.
func changes(x *program.Expr) bool {
	return x.Op == program.OpIndex || x.Op == program.OpAggregate || x.Op == program.OpRef && !hasOneValue(x.Var)
}
