package machine

import (
	"math"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/builtin"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// A vector is an expression's values in a batch. It ends early at a row whose
// value is not a plain int64.
type vector func(*batch) []int64

// A filter returns how many rows of a batch are sure to pass a Check.
type filter func(*batch) int

// A bulkFeed adds the rows of a batch to an aggregate, and returns the row at which it stopped.
type bulkFeed func(*batch) int

// columnRange gathers the bounds on one expression, so that it is scanned once.
type columnRange struct {
	of     *program.Expr
	values vector
	bounds []rangeBound
}

type rangeBound struct {
	value                func(*State) (num.Num, Status)
	lower, upper, strict bool
}

// applyFilters shortens b to the rows that are sure to pass.
func (r *Rows) applyFilters(b *batch) {
	for _, c := range r.ranges {
		b.to = b.from + c.filter(b)
	}
	for _, f := range r.filters {
		b.to = b.from + f(b)
	}
}

func (r *Rows) addFilter(check *program.Check) bool {
	e := check.Test
	if check.Cond != nil || !isComparison(e) {
		return false
	}
	for side, operand := range e.Args {
		if limit := e.Args[1-side]; e.Op != program.OpNe && r.isFixed(limit) {
			equal, strict := e.Op == program.OpEq, e.Op == program.OpLt
			if operand.Builtin == builtin.Abs && side == 0 && !equal {
				operand = operand.Args[0]
				r.addBound(operand, rangeBound{r.code.Number(program.Apply(program.OpNeg, limit)), true, false, strict})
			}
			return r.addBound(operand, rangeBound{r.code.Number(limit), equal || side == 1, equal || side == 0, strict})
		}
	}
	x, y, holds := r.vector(e.Args[0], true), r.vector(e.Args[1], true), e.Op.Orders()
	if x == nil || y == nil {
		return false
	}
	r.filters = append(r.filters, func(b *batch) int {
		left, right := sameLength(x(b), y(b))
		for i, v := range left {
			if !holds[order(v, right[i])] {
				return i
			}
		}
		return len(left)
	})
	return true
}

func sameLength(a, b []int64) ([]int64, []int64) {
	n := min(len(a), len(b))
	return a[:n], b[:n]
}

func (r *Rows) addBound(of *program.Expr, bound rangeBound) bool {
	values := r.vector(of, true)
	if values == nil {
		return false
	}
	i := slices.IndexFunc(r.ranges, func(c *columnRange) bool { return c.of.Equal(of) })
	if i < 0 {
		i, r.ranges = len(r.ranges), append(r.ranges, &columnRange{of: of, values: values})
	}
	r.ranges[i].bounds = append(r.ranges[i].bounds, bound)
	return true
}

func (c *columnRange) filter(b *batch) int {
	low, high := num.Int(math.MinInt64), num.Int(math.MaxInt64)
	if b.from == b.to {
		return 0
	}
	for _, bound := range c.bounds {
		v, status := bound.value(b.state)
		if status != OK {
			return 0
		}
		least, most := v.Ceil(), v.Floor()
		if bound.strict {
			least, most = most.Add(num.Int(1)), least.Sub(num.Int(1))
		}
		if bound.lower {
			low = num.Max(low, least)
		}
		if bound.upper {
			high = num.Min(high, most)
		}
	}
	if high.Less(low) {
		return 0
	}
	return num.RunWithin(c.values(b), low.Clamp64(), high.Clamp64())
}

// scratch reserves a vector's room in every State.
func (r *Rows) scratch() vector {
	id := r.vectors
	r.vectors++
	return func(b *batch) []int64 {
		s, n := b.state, b.to-b.from
		for len(s.vectors) <= id {
			s.vectors = append(s.vectors, nil)
		}
		s.vectors[id] = slices.Grow(s.vectors[id][:0], n)
		return s.vectors[id][:n]
	}
}

// vector compiles e, or returns nil if it cannot. Earlier rows may be read only if lagging.
func (r *Rows) vector(e *program.Expr, lagging bool) vector {
	switch {
	case !e.Kind.IsNumber():
	case r.isFixed(e):
		return r.progression(r.code.Int(e), 0)
	case e.Op == program.OpIndex:
		return r.progression(func(s *State) (int64, Status) { return s.batch.first + r.step*int64(s.batch.from), OK }, r.step)
	case e.Op == program.OpRef:
		return r.columnVector(e, lagging)
	case e.Op == program.OpNeg:
		return r.vector(program.Apply(program.OpSub, program.Int(0), e.Args[0]), lagging)
	case e.Builtin == builtin.Abs:
		return r.vector(program.CallOf(builtin.Max, e.Args[0], program.Apply(program.OpNeg, e.Args[0])), lagging)
	case len(e.Args) == 2 && slices.Contains([]*builtin.Builtin{builtin.Add, builtin.Subtract, builtin.Multiply, builtin.Remainder, builtin.Min, builtin.Max}, e.Function()):
		return r.arithmetic(e, r.vector(e.Args[0], lagging), r.vector(e.Args[1], lagging))
	}
	return nil
}

func (r *Rows) progression(first func(*State) (int64, Status), step int64) vector {
	room := r.scratch()
	return func(b *batch) []int64 {
		v, status := first(b.state)
		if status != OK {
			return nil
		}
		out := room(b)
		for i := range out {
			out[i] = v
			v += step
		}
		return out
	}
}

// columnVector finds e among the values that this pass, or one shortly before, has read.
func (r *Rows) columnVector(e *program.Expr, lagging bool) vector {
	const longestLag = 8
	k := len(r.reads) - 1
	for k >= 0 && r.reads[k].Var != e.Var {
		k--
	}
	if k < 0 {
		return nil
	}
	lag := 0
	if _, direct := r.code.slotOf(e); !direct {
		subs, last := r.reads[k].Subs, len(e.Args)-1
		d := program.Difference(subs[last], e.Args[last])
		back := d.Constant.Mul(num.Int(r.step))
		if !r.isRun(r.reads[k]) || !slices.EqualFunc(subs[:last], e.Args[:last], program.Same) || len(d.Parts) > 0 ||
			!back.IsInt() || back.Sign() < 0 || num.Int(longestLag).Less(back) || back.Sign() > 0 && !lagging {
			return nil
		}
		lag = int(back.Clamp64())
		r.lag = max(r.lag, lag)
	}
	return func(b *batch) []int64 { return b.columns[k][b.from-lag : b.to-lag] }
}

func (r *Rows) arithmetic(e *program.Expr, x, y vector) vector {
	if x == nil || y == nil {
		return nil
	}
	room, op, isMin := r.scratch(), e.Op, e.Builtin == builtin.Min
	return func(b *batch) []int64 {
		left, right := sameLength(x(b), y(b))
		out := room(b)[:len(left)]
		for i, v := range left {
			ok := true
			switch op {
			case program.OpAdd:
				out[i], ok = num.Add64(v, right[i])
			case program.OpSub:
				out[i], ok = num.Sub64(v, right[i])
			case program.OpCall:
				if out[i] = max(v, right[i]); isMin {
					out[i] = min(v, right[i])
				}
			default:
				out[i], ok = apply64(op, v, right[i])
			}
			if !ok {
				return out[:i]
			}
		}
		return out
	}
}

func (r *Rows) addFeed(a *program.Feed) bool {
	folds := []*builtin.Builtin{builtin.Sum, builtin.Min, builtin.Max, builtin.GCD}
	if a.Cond != nil || len(a.Args) > 2 || !a.Aggregate.IsPredicate() && !slices.Contains(folds, a.Aggregate.Builtin) {
		return false
	}
	id, kind, pair := r.code.aggregateBase+a.Aggregate.ID, a.Aggregate.Builtin, len(a.Args) == 2
	x, y := r.vector(a.Args[0], false), r.vector(a.Args[len(a.Args)-1], false)
	if x == nil || y == nil {
		return false
	}
	extreme, column := kind == builtin.Min || kind == builtin.Max, len(r.reads)-1
	r.extremes = r.extremes || extreme
	r.feeds = append(r.feeds, func(b *batch) int {
		s := b.state
		if !s.slots[id].open {
			return b.to
		}
		first := x(b)
		last := first
		if pair {
			first, last = sameLength(first, y(b))
		}
		switch {
		case len(first) == 0 || s.slots[id].status == Undefined:
			return b.from
		case kind.Is(builtin.Predicate):
			return b.from + s.predicate(id).AddBatch(first, last)
		}
		v := foldAll(kind, first)
		if extreme && b.places != nil && column >= 0 {
			s.At = b.places[column][b.from+slices.Index(first, v.Clamp64())]
		}
		s.fold(id, kind, v)
		return b.from + len(first)
	})
	return true
}

func foldAll(kind *builtin.Builtin, values []int64) num.Num {
	var result num.Num
	switch kind {
	case builtin.Min:
		return num.Int(slices.Min(values))
	case builtin.Max:
		return num.Int(slices.Max(values))
	case builtin.GCD:
		for _, v := range values {
			result = num.GCD(result, num.Int(v))
		}
		return result
	}
	// The halves of a batch's values cannot overflow when summed apart.
	var high, low int64
	for _, v := range values {
		high, low = high+v>>32, low+v&math.MaxUint32
	}
	return num.Int(high).Mul(num.Int(1 << 32)).Add(num.Int(low))
}
