package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// builtinNamed returns our form of a builtin, or nil. The type checker has
// already counted the arguments.
func builtinNamed(name string) operation {
	switch name {
	case "sum":
		return fold(name, int64(0), operator("+"))
	case "min":
		return fold(name, nil, total(name, func(x, y int64) int64 { return min(x, y) }))
	case "max":
		return fold(name, nil, total(name, func(x, y int64) int64 { return max(x, y) }))
	case "abs":
		return abs
	case "int":
		return toInteger
	case "get":
		return get
	case "uniq":
		return uniq
	case "keys", "values":
		return entries(name)
	case "repeat":
		return repeat
	case "replace":
		return replace
	case "join":
		return join
	}
	return bitwise(name)
}

func bitwise(name string) operation {
	switch name {
	case "bitand":
		return total(name, func(x, y int64) int64 { return x & y })
	case "bitor":
		return total(name, func(x, y int64) int64 { return x | y })
	case "bitxor":
		return total(name, func(x, y int64) int64 { return x ^ y })
	case "bitnand":
		return total(name, func(x, y int64) int64 { return x &^ y })
	case "bitnot":
		return func(m *meter, args []any) (any, error) { return bitwise("bitxor")(m, []any{args[0], int64(-1)}) }
	case "bitshl", "bitshr":
		return onIntegers(name, func(_ *meter, x, y int64) (any, error) {
			switch {
			case y < 0:
				return nil, errUndefined
			case name == "bitshr":
				return x >> y, nil
			case x<<y>>y != x:
				return nil, overflow(x, "<<", y)
			}
			return x << y, nil
		})
	}
	return nil
}

// total lifts a function that has a result for any two integers.
func total(name string, f func(x, y int64) int64) operation {
	return onIntegers(name, func(_ *meter, x, y int64) (any, error) { return f(x, y), nil })
}

// fold combines the integers in its arguments, at any depth. Like the
// aggregates of constraints, it leaves out absent values.
func fold(name string, empty any, combine operation) operation {
	var add func(m *meter, sofar, value any) (any, error)
	add = func(m *meter, sofar, value any) (_ any, err error) {
		switch v := value.(type) {
		case nil:
		case int64:
			if sofar == nil {
				return value, nil
			}
			return combine(m, []any{sofar, value})
		case []any:
			for i := 0; i < len(v) && err == nil; i++ {
				sofar, err = add(m, sofar, v[i])
			}
		default:
			err = fmt.Errorf("%s needs integers, not %s", name, kindOf(value))
		}
		return sofar, err
	}
	return func(m *meter, args []any) (any, error) {
		if err := m.payFor(args, 0); err != nil {
			return nil, err
		}
		return add(m, empty, args)
	}
}

func abs(m *meter, args []any) (any, error) {
	if x, ok := args[0].(int64); ok && x >= 0 {
		return x, nil
	}
	return checked("-", num.Sub64)(m, []any{int64(0), args[0]})
}

// toInteger reads a string of digits. Any other string is undefined.
func toInteger(_ *meter, args []any) (any, error) {
	switch v := args[0].(type) {
	case int64:
		return v, nil
	case string:
		x, err := strconv.ParseInt(v, 10, 64)
		if errors.Is(err, strconv.ErrRange) {
			return nil, errors.New("the argument of int overflows 64 bits")
		}
		if err != nil {
			return nil, errUndefined
		}
		return x, nil
	}
	return nil, fmt.Errorf("int cannot convert %s", kindOf(args[0]))
}

// uniq is linear, where expr's compares all pairs.
func uniq(m *meter, args []any) (any, error) {
	array, ok := args[0].([]any)
	if !ok {
		return nil, fmt.Errorf("uniq needs an array, not %s", kindOf(args[0]))
	}
	if err := m.payFor(array, 0); err != nil {
		return nil, err
	}
	type composite string
	seen := make(map[any]bool, len(array))
	kept := []any{}
	for _, value := range array {
		key := value
		switch value.(type) {
		case nil, bool, int64, string:
		default:
			key = composite(fmt.Sprintf("%#v", value))
		}
		if !seen[key] {
			seen[key], kept = true, append(kept, value)
		}
	}
	return kept, nil
}

// entries is keys or values, in the order of the keys and not in Go's random one.
func entries(name string) operation {
	return func(m *meter, args []any) (any, error) {
		var keys []any
		switch v := args[0].(type) {
		case map[any]any:
			keys = slices.Collect(maps.Keys(v))
		case map[string]any:
			for key := range v {
				keys = append(keys, key)
			}
		default:
			return nil, fmt.Errorf("%s needs a map, not %s", name, kindOf(v))
		}
		slices.SortFunc(keys, compareKeys)
		if name == "values" {
			for i, key := range keys {
				keys[i], _ = element(m, []any{args[0], key}) // a key of this map cannot fail
			}
		}
		return keys, m.pay(elementSteps * int64(len(keys)))
	}
}

func compareKeys(a, b any) int {
	x, first := a.(int64)
	if y, second := b.(int64); first && second {
		return cmp.Compare(x, y)
	}
	return cmp.Or(cmp.Compare(kindOf(a), kindOf(b)), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
}

// repeat, replace and join can make far more than they read, so they pay first.

func repeat(m *meter, args []any) (any, error) {
	text, isText := args[0].(string)
	count, isCount := args[1].(int64)
	if !isText || !isCount {
		return nil, fmt.Errorf("repeat needs a string and an integer, not %s and %s", kindOf(args[0]), kindOf(args[1]))
	}
	if count < 0 {
		return nil, errUndefined
	}
	if err := m.pay(min(count, 1<<30) * int64(max(1, len(text)))); err != nil {
		return nil, err
	}
	return strings.Repeat(text, int(count)), nil
}

func replace(m *meter, args []any) (any, error) {
	texts, err := allStrings("replace", args[:3])
	if err != nil {
		return nil, err
	}
	count := int64(strings.Count(texts[0], texts[1]))
	if limit, ok := args[len(args)-1].(int64); ok && limit >= 0 {
		count = min(count, limit)
	}
	if err := m.pay(int64(len(texts[0])) + count*int64(len(texts[2]))); err != nil {
		return nil, err
	}
	return strings.Replace(texts[0], texts[1], texts[2], int(count)), nil
}

func join(m *meter, args []any) (any, error) {
	array, ok := args[0].([]any)
	if !ok {
		return nil, fmt.Errorf("join needs an array, not %s", kindOf(args[0]))
	}
	texts, err := allStrings("join", slices.Concat(array, args[1:]))
	if err != nil {
		return nil, err
	}
	glue := strings.Join(texts[len(array):], "")
	if err := errors.Join(m.payFor(array, 0), m.pay(int64(len(array))*int64(len(glue)))); err != nil {
		return nil, err
	}
	return strings.Join(texts[:len(array)], glue), nil
}

func allStrings(name string, values []any) ([]string, error) {
	texts := make([]string, len(values))
	for i, value := range values {
		var ok bool
		if texts[i], ok = value.(string); !ok {
			return nil, fmt.Errorf("%s needs strings, not %s", name, kindOf(value))
		}
	}
	return texts, nil
}
