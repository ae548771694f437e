package bounds

import (
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// narrowHole is the widest that chance gets past, as in 1 <= |a|.
const narrowHole = 16

// noteSigns splits on the sign of each x that a comparison keeps away from 0, as in 10^9 <= |x| or r <= x^2 + y^2.
// No interval shows the hole in the middle, but each half of it is a bound.
func (in instance) noteSigns(s *Site, guard *node) {
	if in.edition == First || s.Kind != Number || in.test.Args[0].Kind == program.Textual {
		return
	}
	d := program.Difference(in.test.Args[1], in.test.Args[0])
	if len(d.Parts) == 1 && !num.Int(narrowHole).Less(d.Constant.Abs()) {
		return
	}
	for _, part := range d.Parts {
		x := unsigned(part.X)
		if x == nil || part.Factor.Sign() < 0 && in.test.Op != program.OpEq {
			continue
		}
		if _, ok := in.operandAt(s, x); ok {
			option := func(low, high *node) *relation {
				return &relation{Term: *in.term(apply(opAtMost, low, high)), source: in.source}
			}
			options := []*relation{option(integer(0), in.node(x)), option(in.node(x), integer(0))}
			s.Splits = append(s.Splits, &Split{guard: in.term(guard), options: options})
		}
	}
}

// unsigned returns x if e is |x| or its square, and else nil.
func unsigned(e *program.Expr) *program.Expr {
	switch {
	case e.Function() == builtin.Abs,
		e.Op == program.OpPow && e.Args[1].Equal(program.Int(2)),
		e.Op == program.OpMul && e.Args[0].Equal(e.Args[1]):
		return e.Args[0]
	}
	return nil
}
