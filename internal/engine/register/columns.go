package register

import (
	"math"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/formula"
)

// summable returns how many of values can be added to sum without an overflow, whichever of them are.
func summable(sum int64, values []int64) int {
	const each = math.MaxInt64 / 2 / batchRows
	if -math.MaxInt64/2 < sum && sum < math.MaxInt64/2 {
		return num.RunWithin(values, -each, each)
	}
	return 0
}

// holding returns how many rows pass a check before the first that does not.
func holding(op Op, a, b []int64) (k int) {
	switch b = b[:len(a)]; op {
	case RequireLess:
		for k < len(a) && a[k] < b[k] {
			k++
		}
	case RequireAtMost:
		for k < len(a) && a[k] <= b[k] {
			k++
		}
	default:
		for k < len(a) && (a[k] == b[k]) == (op == RequireEqual) {
			k++
		}
	}
	return k
}

func arithmetic(op Op, out, a, b []int64) int {
	a, b = a[:len(out)], b[:len(out)]
	for k := 0; op == Add && k < len(out); k++ {
		sum := a[k] + b[k]
		if out[k] = sum; (sum^a[k])&(sum^b[k]) < 0 {
			return k
		}
	}
	for k := 0; op == Sub && k < len(out); k++ {
		difference := a[k] - b[k]
		if out[k] = difference; (a[k]^b[k])&(difference^a[k]) < 0 {
			return k
		}
	}
	for k := 0; op != Add && op != Sub && k < len(out); k++ {
		var ok bool
		switch op {
		case Mul:
			out[k], ok = num.Mul64(a[k], b[k])
		case Div:
			out[k], ok = formula.Quotient(a[k], b[k])
		default:
			out[k], ok = formula.Remainder(a[k], b[k])
		}
		if !ok {
			return k
		}
	}
	return len(out)
}

func comparison(op Op, out, a, b []int64) {
	a, b = a[:len(out)], b[:len(out)]
	switch op {
	case Min:
		for k := range out {
			out[k] = min(a[k], b[k])
		}
	case Max:
		for k := range out {
			out[k] = max(a[k], b[k])
		}
	case Less:
		for k := range out {
			out[k] = truth(a[k] < b[k])
		}
	case AtMost:
		for k := range out {
			out[k] = truth(a[k] <= b[k])
		}
	default:
		for k := range out {
			out[k] = truth((a[k] == b[k]) == (op == Equal))
		}
	}
}
