package script

import (
	"errors"
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// errUndefined ends a run with the verdict false.
var errUndefined = errors.New("undefined")

// operator returns the exact form of a binary operator, or nil if expr's will do.
func operator(symbol string) operation {
	switch symbol {
	case "+":
		add := checked(symbol, num.Add64)
		return func(m *meter, args []any) (any, error) {
			x, isText := args[0].(string)
			if y, both := args[1].(string); isText && both {
				if err := m.pay(int64(len(x) + len(y))); err != nil {
					return nil, err
				}
				return x + y, nil
			}
			return add(m, args)
		}
	case "-":
		return checked(symbol, num.Sub64)
	case "*":
		return checked(symbol, num.Mul64)
	case "%":
		return onIntegers(symbol, remainder)
	case "^", "**":
		return onIntegers(symbol, power)
	case "..":
		return onIntegers(symbol, span)
	}
	return nil
}

func onIntegers(name string, f func(m *meter, x, y int64) (any, error)) operation {
	return func(m *meter, args []any) (any, error) {
		x, first := args[0].(int64)
		y, second := args[1].(int64)
		if !first || !second {
			return nil, fmt.Errorf("%s needs two integers, not %s and %s", name, kindOf(args[0]), kindOf(args[1]))
		}
		return f(m, x, y)
	}
}

func checked(symbol string, f func(x, y int64) (int64, bool)) operation {
	return onIntegers(symbol, func(_ *meter, x, y int64) (any, error) {
		result, fits := f(x, y)
		if !fits {
			return nil, overflow(x, symbol, y)
		}
		return result, nil
	})
}

func overflow(x int64, symbol string, y int64) error {
	return fmt.Errorf("%d %s %d overflows 64 bits; an ordinary constraint has no such limit", x, symbol, y)
}

func remainder(_ *meter, x, y int64) (any, error) {
	if y == 0 {
		return nil, errUndefined
	}
	return num.Int(x).Mod(num.Int(y)).Clamp64(), nil
}

func power(_ *meter, x, y int64) (any, error) {
	switch large := x < -1 || x > 1; {
	case x == 0 && y < 0:
		return nil, errUndefined
	case large && y < 0:
		return nil, fmt.Errorf("%d ^ %d is a fraction, and check has only integers", x, y)
	case large && y > 63:
		return nil, overflow(x, "^", y)
	case y < 0 || y > 63:
		y = 2 + y&1 // a power of 0, 1 or -1 depends only on the parity
	}
	result := int64(1)
	for range y {
		var fits bool
		if result, fits = num.Mul64(result, x); !fits {
			return nil, overflow(x, "^", y)
		}
	}
	return result, nil
}

func span(m *meter, from, to int64) (any, error) {
	if to < from {
		return []any{}, nil
	}
	length := min(uint64(to-from), 1<<40) + 1
	if err := m.pay(elementSteps * int64(length)); err != nil {
		return nil, err
	}
	values := make([]any, length)
	for i := range values {
		values[i] = from + int64(i)
	}
	return values, nil
}

// inRange is x in from..to, which holds only of an integer.
func inRange(m *meter, args []any) (any, error) {
	x, isInteger := args[0].(int64)
	return onIntegers("..", func(_ *meter, from, to int64) (any, error) {
		return isInteger && from <= x && x <= to, nil
	})(m, args[1:])
}

// element is x[i]. Of a string it is a one-letter string, and of a map nil if there is none.
func element(_ *meter, args []any) (any, error) {
	i, isIndex := args[1].(int64)
	key, isKey := args[1].(string)
	switch v := args[0].(type) {
	case []any:
		if isIndex && 0 <= i && i < int64(len(v)) {
			return v[i], nil
		}
	case string:
		if isIndex && 0 <= i && i < int64(len(v)) {
			return v[i : i+1], nil
		}
	case map[any]any:
		return v[args[1]], nil
	case map[string]any:
		if isKey {
			return v[key], nil
		}
		isIndex = false
	default:
		isIndex = false
	}
	if isIndex {
		return nil, errUndefined
	}
	return nil, fmt.Errorf("cannot index %s with %s", kindOf(args[0]), kindOf(args[1]))
}

// get is element, with nil in place of an undefined result.
func get(m *meter, args []any) (any, error) {
	if args[0] == nil {
		return nil, nil
	}
	value, err := element(m, args)
	if errors.Is(err, errUndefined) {
		return nil, nil
	}
	return value, err
}

// slice is x[from:] or x[from:to], cut to what exists. Nothing counts from the end.
func slice(_ *meter, args []any) (any, error) {
	array, isArray := args[0].([]any)
	text, isText := args[0].(string)
	if !isArray && !isText {
		return nil, fmt.Errorf("cannot slice %s", kindOf(args[0]))
	}
	length := int64(len(array) + len(text))
	ends := [2]int64{0, length}
	for i, arg := range args[1:] {
		end, ok := arg.(int64)
		if !ok {
			return nil, fmt.Errorf("cannot slice at %s", kindOf(arg))
		}
		ends[i] = min(max(end, 0), length)
	}
	from, to := ends[0], max(ends[0], ends[1])
	if isText {
		return text[from:to], nil
	}
	return array[from:to:to], nil
}

func kindOf(value any) string {
	switch value.(type) {
	case nil:
		return "nil"
	case bool:
		return "a condition"
	case int64:
		return "an integer"
	case string:
		return "a string"
	case []any:
		return "an array"
	}
	return "a map"
}
