package script

import (
	"errors"
	"reflect"
)

// ErrBudget means that a check ran out of steps, so that its verdict is unknown.
var ErrBudget = errors.New("it takes too many steps; avoid a loop inside a loop, or over a long range")

const (
	// A step is one pass of a predicate, or one element or byte that a builtin reads.
	// The base is some seconds of work, and enough for all pairs of 5,000 elements.
	baseSteps = 100_000_000
	// stepsPerElement keeps a check that is linear within its budget at any size.
	stepsPerElement = 100
	// elementSteps is the price of making an element, which bounds the memory too.
	elementSteps = 3
	// maxDepth keeps expr's recursive comparison of arrays off the end of the stack.
	maxDepth     = 100
	stepsPerPoll = 1 << 16
)

// meter counts down the steps of one run.
type meter struct {
	left, paid int64
	// inputs earn more steps, but are measured only if the base runs out.
	inputs    []any
	interrupt func() error
	// interrupted is kept here, since run leaves only the text of an error that comes through expr.
	interrupted error
}

func (m *meter) pay(steps int64) error {
	before := m.paid
	if m.paid += steps; m.paid/stepsPerPoll != before/stepsPerPoll && m.interrupt != nil {
		if m.interrupted = m.interrupt(); m.interrupted != nil {
			return m.interrupted
		}
	}
	if m.left -= steps; m.left < 0 && m.inputs != nil {
		m.left += stepsPerElement * size(m.inputs)
		m.inputs = nil
	}
	if m.left < 0 {
		return ErrBudget
	}
	return nil
}

func size(input any) int64 {
	total := int64(1)
	switch v := input.(type) {
	case string:
		total += int64(len(v))
	case []any:
		for _, x := range v {
			total += size(x)
		}
	}
	return total
}

// payFor charges for reading all of a value, whose parts may be shared many times over.
func (m *meter) payFor(value any, depth int) error {
	if depth > maxDepth {
		return ErrBudget
	}
	var parts []any
	switch v := value.(type) {
	case string:
		return m.pay(int64(len(v)))
	case []any:
		parts = v
	case map[any]any:
		for _, part := range v {
			parts = append(parts, part)
		}
	case map[string]any:
		for _, part := range v {
			parts = append(parts, part)
		}
	}
	err := m.pay(int64(len(parts)))
	for i := 0; i < len(parts) && err == nil; i++ {
		err = m.payFor(parts[i], depth+1)
	}
	return err
}

// step, read and made pass their argument through, and charge for it.

func step(m *meter, args []any) (any, error) { return args[0], m.pay(1) }

func read(m *meter, args []any) (any, error) { return args[0], m.payFor(args[0], 0) }

// made also gives the result of one of expr's builtins the types that operations expect.
func made(m *meter, args []any) (any, error) {
	switch v := args[0].(type) {
	case nil, bool, int64, string, map[any]any, map[string]any:
		return v, nil
	case int:
		return int64(v), nil
	case []any:
		return v, m.pay(int64(len(v)))
	case map[any][]any:
		groups := make(map[any]any, len(v))
		for key, group := range v {
			groups[key] = group
		}
		return groups, nil
	}
	v := reflect.ValueOf(args[0])
	if v.Kind() != reflect.Slice {
		return nil, errors.New("a builtin gave a value that check cannot hold")
	}
	array := make([]any, v.Len())
	for i := range array {
		array[i] = v.Index(i).Interface()
	}
	return array, m.pay(elementSteps * int64(len(array)))
}
