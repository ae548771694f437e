package script

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

func integers(values ...int64) []any {
	array := make([]any, len(values))
	for i, v := range values {
		array[i] = v
	}
	return array
}

type variable struct {
	Type
	value any
}

func variables() map[string]variable {
	return map[string]variable{
		"n":      {Type{}, int64(3)},
		"sum":    {Type{}, int64(6)},
		"big":    {Type{}, int64(1e18 + 1)},
		"lowest": {Type{}, int64(math.MinInt64)},
		"absent": {Type{}, nil},
		"s":      {Type{String: true}, "abca"},
		"a":      {Type{Dims: 1}, integers(3, 1, 2)},
		"huge":   {Type{Dims: 1}, integers(math.MaxInt64, 1)},
		"gaps":   {Type{Dims: 1}, []any{int64(4), nil, int64(5)}},
		"none":   {Type{Dims: 1}, []any{}},
		"rows":   {Type{Dims: 2}, []any{integers(1, 2), integers(1, 2), integers()}},
		"grid":   {Type{Dims: 1, String: true}, []any{".#", "##"}},
	}
}

func evaluate(text string, vars map[string]variable) (bool, error) {
	source, errs := Parse(text, diag.Pos{File: "g", Line: 4, Column: 7})
	if errs != nil {
		return false, errs
	}
	var types []Type
	var values []any
	for _, name := range source.Names {
		v, known := vars[name.Name]
		if !known {
			return false, fmt.Errorf("%v: unknown %s", name.Pos, name.Name)
		}
		types, values = append(types, v.Type), append(values, v.value)
	}
	holds, errs := source.Compile(types)
	if errs != nil {
		return false, errs
	}
	result, _, err := holds(values, nil)
	return result, err
}

func TestTrueChecks(t *testing.T) {
	for _, text := range []string{
		"big > 10^18", "big > 1e18", "big - 1 == 1_000_000_000_000_000_000", "10**18 % 7 == 1", "0x10 == 16",
		"-7 % 3 == 2", "7 % -3 == -2", "lowest % -1 == 0", "-2^2 == -4", "2^3^2 == 512", "(-2)^63 == lowest",
		"(-1)^big == -1", "0^0 == 1", "1^-1 == 1", "1 <= n + 0 < len(a) + 1 <= 4",
		"sum(a) == sum", "sum(a, # * #) == 14", "sum(gaps) == 9", "sum(none) == 0", "max(none) == nil",
		"min(a) == 1 && max(a, 7) == 7 && max(gaps) == 5", "abs(-n) == 3 && abs(n) == 3",
		"a[0] == 3 && a[n-1] == 2", "get(a, -1) == nil && a?.[3] == nil", "gaps[1] == nil", "(absent ?? 2) == 2",
		"a[1:] == [1, 2] && a[-1:9] == a && a[2:1] == []", `s[0] == "a" && s[1:3] == "bc" && s[0][0] == "a"`,
		`grid[0][1] == "#"`, `all(grid, #[1] == "#")`, `count(split(s, ""), # == "a") == 2`, `s matches "^a.*a$"`,
		"len(uniq(rows)) == 2", "uniq([len(a), 3]) == [3]", "uniq(concat(map(a, #index), [0])) == 0..2",
		"sort(a) == 1..n", `sortBy(a, -#) == [3, 2, 1]`, "reverse(a) == [2, 1, 3]", "flatten(rows) == [1, 2, 1, 2]",
		"keys(groupBy(a, #)) == [1, 2, 3]", "values(groupBy(a, # % 2)) == [[2], [3, 1]]", "len(groupBy(a, #)[len(a)]) == 1",
		"reduce(a, bitxor(#acc, #), 0) == 0", "bitshl(1, 62) == 2^62 && bitshr(big, 64) == 0 && bitnot(0) == -1",
		"let k = n; all(0..k-1, {let i = #; all(0..i-1, a[#] != a[i])})", "2 in a && 5 not in a && n in 1..3",
		`int("12") == 12 && string(n) + "x" == "3x"`, `join(grid, "|") == ".#|##"`, `{"a": 1}[s[0]] == 1`,
		`repeat("ab", 2) == "abab" && replace(s, "a", "") == "bc"`, "findIndex(a, # == 2) == 2 && take(a, 1) == [3]",
		"n == 3 || a[9] == 1", "(a | filter(# > 1) | len()) == 2",
	} {
		vars := variables()
		if holds, err := evaluate(text, vars); !holds || err != nil {
			t.Errorf("%s: got %v, %v", text, holds, err)
		}
		if !reflect.DeepEqual(vars, variables()) {
			t.Errorf("%s changed its input", text)
		}
	}
}

func TestMembershipOfALongRangeIsDecided(t *testing.T) {
	for text, want := range map[string]bool{
		"n in 1..1000000000": true, "n not in 1..1e9": false, "n in (4..10^18)": false, "big in lowest..big": true,
		"all(a, # in -big..n)": true, "n in n..n": true, "n in 4..2": false, "absent in 0..big": false,
		"lowest in -big..big": false, "n + 1 in 1..n": false,
	} {
		if holds, err := evaluate(text, variables()); holds != want || err != nil {
			t.Errorf("%s: got %v, %v", text, holds, err)
		}
	}
}

func TestFalseAndUndefinedChecks(t *testing.T) {
	for _, text := range []string{
		"big <= 10^18", "a[-1] == 2", "a[3] != 0", "!(a[3] == 0)", "n % 0 == 0", "0^-1 == 0", `s[4] == ""`, "int(s) == 0",
	} {
		if holds, err := evaluate(text, variables()); holds || err != nil {
			t.Errorf("%s: got %v, %v", text, holds, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"big * 10 > 0":            "1000000000000000001 * 10 overflows",
		"sum(huge) > 0":           "overflows",
		"sum(huge, #) > 0":        "overflows",
		"-lowest > 0":             "overflows",
		"abs(lowest) > 0":         "overflows",
		"2^63 > 0":                "overflows",
		"bitshl(1, 63) > 0":       "overflows",
		"2^-1 > 0":                "fraction",
		"absent + 1 > 0":          "test for nil",
		"absent > 0":              "test for nil",
		"n / 2 > 0":               "g:4:9: check cannot divide",
		`s == "é" || n > 0.5`:     "g:4:23: 0.5 is not an integer",
		"n < 9223372036854775808": "not an integer of 64 bits",
		"(n > 0 &&\n  q > 0)":     "g:5:3: unknown q",
		"now() != nil":            "now is not a function",
		"mean(a) > 1":             "mean is not a function",
		"f(n)":                    "f is not a function",
		"$env.n > 0":              "unknown $env",
		"n +":                     "g:4:",
		"n + 1":                   "expected bool",
		"get(a, 0)":               "bool",
		"s > 1":                   "mismatched types",
		"a > 1":                   "mismatched types",
		"len() > 0":               "arguments",
		"abs() > 0":               "arguments",
		strings.Repeat("0 < (", 60) + "n" + strings.Repeat(" ? 1 : 0) < 2", 60): "too long",
	} {
		if _, err := evaluate(text, variables()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	for _, text := range []string{
		"len(lowest..big) > 0",
		`repeat(s, big) != ""`,
		"reduce(1..200, [#acc, #acc], []) != []",
		`let x = repeat(s, 10^5); replace(x, "a", x) != ""`,
		`let x = repeat(s, 10^6); all(1..10^6, x != "")`,
	} {
		if _, err := evaluate(text, variables()); !errors.Is(err, ErrBudget) {
			t.Errorf("%s: got %v, want ErrBudget", text, err)
		}
	}
}

func TestLargeArray(t *testing.T) {
	array := make([]any, 1_100_000) // past expr's own memory budget
	for i := range array {
		array[i] = int64(i % 50_000)
	}
	vars := map[string]variable{"a": {Type{Dims: 1}, array}}
	if holds, err := evaluate("len(uniq(map(a, #))) == 50000", vars); !holds || err != nil {
		t.Errorf("got %v, %v", holds, err)
	}
}
