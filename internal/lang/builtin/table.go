package builtin

import (
	"fmt"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

// The functions.
var (
	Abs = define(Builtin{Name: "abs", Role: Function, Arity: 1, Takes: Number, Gives: Number,
		Example: "abs(x)", OfNumber: unary(num.Num.Abs)})
	Floor = define(Builtin{Name: "floor", Role: Function, Arity: 1, Takes: Number, Gives: Integer,
		Example: "floor(x)", OfNumber: unary(num.Num.Floor)})
	Ceil = define(Builtin{Name: "ceil", Role: Function, Arity: 1, Takes: Number, Gives: Integer,
		Example: "ceil(x)", OfNumber: unary(num.Num.Ceil)})
	Prime = define(Builtin{Name: "prime", Role: Function, Arity: 1, Takes: Number, Gives: Condition,
		Example: "prime(x)", OfNumber: isPrime})
	Palindrome = define(Builtin{Name: "palindrome", Role: Function, Arity: 1, Takes: String, Gives: Condition,
		Example: "palindrome(x)", OfString: isPalindrome})
	Balanced = define(Builtin{Name: "balanced", Role: Function, Arity: 1, Takes: String, Gives: Condition,
		Example: "balanced(x)", OfString: isBalanced})
)

// The aggregates. Total is Sum over the whole file, and compiles to that.
var (
	Sum = define(Builtin{Name: "sum", Role: Aggregate, Arity: 1, Takes: Number, Gives: Number,
		Example: "sum(a_i)", OfNumbers: add, Traits: Additive})
	Total = define(Builtin{Name: "total", Role: Aggregate, Arity: 1, Takes: Number, Gives: Number,
		Example: "total(a_i)", OfNumbers: add, Traits: Additive})
	Count = define(Builtin{Name: "count", Role: Aggregate, Arity: 1, Takes: Condition, Gives: Integer,
		Example: "count(a_i = 0)", OfNumbers: add, Traits: Additive})
	Min = define(Builtin{Name: "min", Role: Function | Aggregate, Arity: Many, Takes: Number, Gives: Number,
		Example: "min(a_i)", OfNumbers: binary(num.Min), Identity: num.Inf})
	Max = define(Builtin{Name: "max", Role: Function | Aggregate, Arity: Many, Takes: Number, Gives: Number,
		Example: "max(a_i)", OfNumbers: binary(num.Max), Identity: num.NegInf})
	GCD = define(Builtin{Name: "gcd", Role: Function | Aggregate, Arity: Many, Takes: Number, Gives: Integer,
		Example: "gcd(a_i)", OfNumbers: commonDivisor, Traits: Partial})
)

// The predicates.
var (
	Distinct = define(Builtin{Name: "distinct", Role: Predicate, Arity: Many, Takes: Value, Gives: Condition,
		Example: "distinct(a_i)", Traits: NoRepeats})
	Permutation = define(Builtin{Name: "permutation", Role: Predicate, Arity: 1, Takes: Number, Gives: Condition,
		Example: "permutation(1..n, p_i)", Traits: TakesRange | NoRepeats | CoversRange})
	Tree           = defineGraph("tree", NoCycles|Spanning)
	Forest         = defineGraph("forest", NoCycles)
	Connected      = defineGraph("connected", Spanning)
	Bipartite      = defineGraph("bipartite", NoOddCycles)
	Simple         = defineGraph("simple", SimpleEdges)
	SimpleDirected = defineGraph("simple_directed", Directed|SimpleArcs)
	DAG            = defineGraph("dag", Directed|NoDirectedCycles)
)

// The notations.
var (
	Decimal = define(Builtin{Name: "decimal", Role: Notation, Example: "decimal(x, 2)"})
	Padded  = define(Builtin{Name: "padded", Role: Notation, Example: "padded(h, 2)"})
	Regex   = define(Builtin{Name: "regex", Role: Notation, Example: `s in regex("...")`})
)

func defineGraph(name string, traits Trait) *Builtin {
	return define(Builtin{Name: name, Role: Predicate, Arity: 2, Takes: Number, Gives: Condition,
		Example: name + "(1..n, u_i, v_i)", Traits: TakesRange | OverEdges | traits})
}

func commonDivisor(x, y num.Num) (num.Num, error) {
	if !x.IsInt() || !y.IsInt() {
		return num.Num{}, num.ErrUndefined
	}
	return num.GCD(x, y), nil
}

// A test of primality takes time cubic in the length, about a second at this one.
const mostPrimeBits = 1 << 13

// ErrPrimeTooLarge is the error when prime is asked of too long a number.
var ErrPrimeTooLarge = fmt.Errorf("prime takes numbers below 2^%d", mostPrimeBits)

func isPrime(x num.Num) (num.Num, error) {
	if x.BitLen() > mostPrimeBits && x.IsInt() {
		return num.Num{}, ErrPrimeTooLarge
	}
	return truth(x.IsPrime())
}

func isPalindrome(s []byte) (num.Num, error) {
	for i := range len(s) / 2 {
		if s[i] != s[len(s)-1-i] {
			return truth(false)
		}
	}
	return truth(true)
}

func isBalanced(s []byte) (num.Num, error) {
	due := make([]byte, 0, 64)
	for _, b := range s {
		switch b {
		case '(', '[', '{':
			due = append(due, ")]}"[strings.IndexByte("([{", b)])
		case ')', ']', '}':
			if len(due) == 0 || due[len(due)-1] != b {
				return truth(false)
			}
			due = due[:len(due)-1]
		}
	}
	return truth(len(due) == 0)
}

func truth(holds bool) (num.Num, error) {
	if holds {
		return num.Int(1), nil
	}
	return num.Num{}, nil
}

func unary(f func(num.Num) num.Num) func(num.Num) (num.Num, error) {
	return func(x num.Num) (num.Num, error) { return f(x), nil }
}

func binary(f func(x, y num.Num) num.Num) func(x, y num.Num) (num.Num, error) {
	return func(x, y num.Num) (num.Num, error) { return f(x, y), nil }
}
