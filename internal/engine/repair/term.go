package repair

import (
	"math/bits"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A value is a number or a text. A condition is the number 1 or 0.
type value struct {
	n    num.Num
	text string
	// flip is how far a condition is from being the opposite.
	flip   int32
	status machine.Status
}

var one = num.Int(1)

func (v value) isTrue() bool { return v.status == machine.OK && v.n.Sign() != 0 }

func truth(holds bool, flip int32) value {
	if holds {
		return value{n: one, flip: flip}
	}
	return value{flip: flip}
}

// Distances grow with the logarithm, so that one huge gap does not outweigh all else. A step
// towards the goal still shows at a gap of a million.
const (
	nearest  = 1 << 20
	farthest = 1 << 29
)

func distance(gap num.Num) int32 {
	size := uint64(gap.Abs().Ceil().Clamp64())
	if size == 0 {
		return nearest
	}
	length := bits.Len64(size)
	return int32(length*nearest) + int32(size<<(65-length)>>44)
}

type kind uint8

const (
	constant   kind = iota
	input           // a cell
	call            // function of args
	fold            // the same, of those that are not absent
	comparison      // op on two numbers
	textOrder       // op on two texts
	negation
	junction  // op is OpAnd or OpOr
	orElse    // args[0], or args[1] if that is absent
	cases     // conditions and values in turn; absent if none applies
	length    // of a text
	character // of a text, at a position
	joined    // the text of its characters
	lookup    // an element whose subscripts can change
	fed       // a row of a predicate
)

// A term is a cell, a constant or a formula, with its present value.
type term struct {
	value
	args     []*term
	watchers []*term
	function *builtin.Builtin
	// At most one of these is set.
	cell  *cell
	array *reference
	row   *row

	demand *demand
	// order counts the terms made before. A let is brought up to date in that order, so only once for each change.
	order                   int32
	kind                    kind
	op                      program.Op
	isLet, isQueued, isLive bool
}

// worse returns the status that wins where two meet.
func worse(a, b machine.Status) machine.Status { return min(a-1, b-1) + 1 }

// evaluate follows the rules of program.Op, on the present values of the arguments.
func (s *sheet) evaluate(t *term) value {
	switch t.kind {
	case fold:
		return t.folded()
	case junction:
		return t.decided()
	case orElse:
		if t.args[0].status == machine.Absent {
			return t.args[1].value
		}
		return t.args[0].value
	case cases:
		for k := 0; k < len(t.args); k += 2 {
			if t.args[k].isTrue() {
				return t.args[k+1].value
			}
		}
		return value{status: machine.Absent}
	case fed:
		t.row.update(s)
		return value{}
	}
	status := machine.OK
	for _, arg := range t.args {
		status = worse(status, arg.status)
	}
	if status != machine.OK {
		return value{status: status}
	}
	switch x := t.args[0]; t.kind {
	case call:
		return t.called()
	case comparison:
		gap := x.n.Sub(t.args[1].n)
		return truth(t.op.Orders()[gap.Sign()+1], distance(gap))
	case textOrder:
		return truth(t.op.Orders()[strings.Compare(x.text, t.args[1].text)+1], nearest)
	case negation:
		return truth(!x.isTrue(), x.flip)
	case length:
		return value{n: num.Int(int64(len(x.text)))}
	case character:
		if at, ok := t.args[1].n.Int64(); ok && at >= 1 && at <= int64(len(x.text)) {
			return value{text: x.text[at-1 : at]}
		}
		return t.array.outside(0)
	case joined:
		var text strings.Builder
		for _, arg := range t.args {
			text.WriteString(arg.text)
		}
		s.work += int64(len(t.args) / 4)
		return value{text: text.String()}
	}
	return s.lookUp(t)
}

func outcome(n num.Num, err error) value {
	if err != nil {
		return value{status: machine.Undefined}
	}
	return value{n: n, flip: nearest}
}

func (t *term) called() value {
	switch f, x := t.function, t.args[0]; {
	case f.OfString != nil:
		return outcome(f.OfString([]byte(x.text)))
	case f.OfNumber != nil:
		return outcome(f.OfNumber(x.n))
	}
	result := t.args[0].value
	for _, arg := range t.args[1:] {
		if result.status == machine.OK {
			result = outcome(t.function.OfNumbers(result.n, arg.n))
		}
	}
	return result
}

func (t *term) folded() value {
	result := value{n: t.function.Identity, status: machine.Absent}
	if t.function.Has(builtin.Additive) {
		result.status = machine.OK
	}
	for _, arg := range t.args {
		if arg.status == machine.Undefined || result.status == machine.Undefined {
			return value{status: machine.Undefined}
		} else if arg.status == machine.OK {
			result = outcome(t.function.OfNumbers(result.n, arg.n))
		}
	}
	return result
}

// decided evaluates a junction. To flip, it needs all the operands that settle it to flip, or any one if none does.
func (t *term) decided() value {
	settles := t.op == program.OpOr
	status, all, least := machine.Absent, int32(0), int32(farthest)
	for _, arg := range t.args {
		switch {
		case arg.status == machine.Missing:
			return arg.value
		case arg.status == machine.Absent, status == machine.Undefined:
		case arg.status == machine.Undefined && all == 0:
			status = machine.Undefined
		case arg.status == machine.Undefined:
		case arg.isTrue() == settles:
			status, all = machine.OK, min(all+max(arg.flip, nearest), farthest)
		default:
			status, least = machine.OK, min(least, arg.flip)
		}
	}
	switch {
	case status != machine.OK:
		return value{status: status}
	case all > 0:
		return truth(settles, all)
	}
	return truth(!settles, least)
}
