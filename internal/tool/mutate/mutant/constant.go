package mutant

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

const (
	leastRoundSize = 8 // a smaller array size is taken to be exact
	leastInfinity  = 1e9
	// A weak infinity is what a contestant writes who misjudges the answer's
	// range: weakWide in place of one that needs 64 bits, else weakNarrow.
	weakWide   = "1000000000"
	weakNarrow = "1000000"
)

// constants mutates each number according to its role: an array's size is
// halved, an infinity is weakened, and any other integer is put off by one.
func (s *source) constants() {
	for i := 0; i < len(s.tokens); i++ {
		if s.kind(i) != lexer.Number {
			s.namedInfinity(i)
			continue
		}
		run := s.constantRun(i)
		i = run.to - 1
		value, name := s.evaluate(run), s.definedName(run)
		switch t := s.tokens[i]; {
		case math.IsNaN(value), t.inType && !t.inSize:
		case t.inSize, value >= leastRoundSize && s.givesSize(name):
			s.shrinkSize(run, value)
		case isModulusValue(value) || isModulusName(name):
			s.offBy(i, 1)
		case value >= leastInfinity && s.mayBeInfinity(run), isInfinityName(name):
			s.weaken(run, value)
		case s.callee(i) == "memset" && value > 1 && value <= 0x7f && s.at(i+1) == ",":
			s.replace(Infinity, run, "1")
		case value == 1 && s.at(i) != "1" && (s.at(i+1) == "*" || s.at(i-1) == "*"): // 1LL stands for a cast
		case s.isTruthValue(run):
			s.offBy(i, 1-2*int64(value))
		default:
			s.offBy(i, 1)
			if value > 0 && (value > 1 || !s.is(i-1, "/ % //")) {
				s.offBy(i, -1)
			}
		}
		// The operators in 2*10**5 are a way to spell one number.
		s.freeze(span{run.from + 1, run.to - 1})
	}
}

// constantRun returns the constant expression that starts at a number, such as
// 2*10**5+5, or the number alone if it is an operand of something larger.
func (s *source) constantRun(i int) span {
	const maxTokens = 15
	run := one(i)
	for s.is(run.to, "+ - * ** <<") && s.kind(run.to+1) == lexer.Number && run.to-i < maxTokens {
		run.to += 2
	}
	const tighter = "+ - * / // % ** << >>"
	isNegative := s.at(i-1) == "-" && !s.endsOperand(i-2)
	if s.is(i-1, tighter) && !isNegative || s.is(run.to, tighter) {
		return one(i)
	}
	return run
}

// evaluate returns the value of a constant run, roughly, or NaN.
func (s *source) evaluate(run span) float64 {
	for _, operators := range []string{"<<", "+ -", "*", "**"} {
		for i := run.to - 2; i > run.from; i -= 2 {
			if !s.is(i, operators) {
				continue
			}
			a, b := s.evaluate(span{run.from, i}), s.evaluate(span{i + 1, run.to})
			switch s.at(i) {
			case "<<":
				return a * math.Pow(2, b)
			case "+":
				return a + b
			case "-":
				return a - b
			case "*":
				return a * b
			default:
				return math.Pow(a, b)
			}
		}
	}
	if n, _, ok := integerOf(s.at(run.from)); ok {
		return float64(n)
	}
	value, err := strconv.ParseFloat(strings.TrimRight(s.at(run.from), "fFlLdD"), 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

// integerOf reads an integer literal, and returns its suffix too.
func integerOf(literal string) (n int64, suffix string, ok bool) {
	digits := strings.TrimRight(literal, "uUlL")
	n, err := strconv.ParseInt(strings.ReplaceAll(digits, "'", ""), 0, 64)
	return n, literal[len(digits):], err == nil
}

func (s *source) offBy(i int, step int64) {
	n, suffix, ok := integerOf(s.at(i))
	if ok && n+step >= 0 && n != math.MaxInt32 {
		s.replace(Constant, one(i), strconv.FormatInt(n+step, 10)+suffix)
	}
}

// definedName returns the name that a constant is assigned to, or "".
func (s *source) definedName(run span) string {
	before := run.from - 1
	for s.is(before, "( - int") || s.at(before) == ")" && s.isCast(s.token(before).match) {
		before = s.groupStart(before) - 1
	}
	switch {
	case s.kind(before-1) == lexer.Directive:
		return s.at(before)
	case !s.is(before, "= :="):
		return ""
	case s.language == lexer.Go && s.isType(before-1):
		return s.at(before - 2)
	}
	return s.at(before - 1)
}

func (s *source) givesSize(name string) bool {
	return slices.ContainsFunc(s.uses[name], func(use int) bool { return s.tokens[use].inSize })
}

// shrinkSize never enlarges: a spare element changes nothing.
func (s *source) shrinkSize(run span, value float64) {
	switch {
	case value < 1 || value > math.MaxInt32 || s.is(run.from-1, "- / // >>"):
	case s.at(run.from-1) == "+":
		s.replace(ArrayBound, run, "0")
	case value >= leastRoundSize || value >= 2 && (s.at(run.from-1) == "*" || s.at(run.to) == "*"):
		s.replace(ArrayBound, run, strconv.Itoa(int(value)/2))
	case value >= 2:
		s.replace(ArrayBound, run, strconv.Itoa(int(value)-1))
	}
}

// isTruthValue recognises a 0 or 1 that stands for false or true, where 2
// would mean the same as 1.
func (s *source) isTruthValue(run span) bool {
	if !s.is(run.from, "0 1") || run.to != run.from+1 || !s.is(run.to, "; , )") {
		return false
	}
	t, target := s.token(run.from), run.from-2
	for s.at(target) == "]" && s.token(target).match != none {
		target = s.groupStart(target) - 1
	}
	return s.at(run.from-1) == "=" && s.classes[s.at(target)] == truthClass ||
		s.at(run.from-1) == "return" && t.function != nil && s.classes[t.function.name] == truthClass ||
		t.statement != nil && t.statement.condition == run
}

func isInfinityName(name string) bool {
	name = strings.ToLower(strings.TrimRight(name, "0123456789_"))
	return among(name, "oo infinity infty infl infll") || strings.HasSuffix(name, "inf")
}

// mayBeInfinity reports whether a large constant is stored or passed on, as
// opposed to computed with.
func (s *source) mayBeInfinity(run span) bool {
	const arithmetic = "* / // % & < <= > >= == !="
	return !s.is(run.from-1, arithmetic) && !s.is(run.to, arithmetic)
}

// weaken keeps the constant's type, which C++ needs for min and max.
func (s *source) weaken(run span, value float64) {
	if value <= 1e6 {
		return
	}
	first := s.at(run.from)
	weak, exponent := weakNarrow, "1e6"
	if value > math.MaxUint32 {
		weak, exponent = weakWide, "1e9"
	}
	n, suffix, isInteger := integerOf(first)
	switch {
	case !isInteger:
		weak = exponent
	case suffix == "" && n > math.MaxInt32 && s.isC():
		weak += "L"
	default:
		weak += suffix
	}
	s.replace(Infinity, run, weak)
}

// namedInfinity weakens the limits that libraries define.
func (s *source) namedInfinity(i int) {
	name, member := s.at(i), ""
	if s.at(i+1) == "." {
		member = s.at(i + 2)
	}
	const limits = "INT_MAX:1000000 INT_MIN:(-1000000) INT32_MAX:1000000 LONG_MAX:1000000000L LONG_MIN:(-1000000000L) " +
		"LLONG_MAX:1000000000LL LLONG_MIN:(-1000000000LL) INT64_MAX:1000000000L DBL_MAX:1e9"
	const members = "Integer.MAX_VALUE:1000000 Integer.MIN_VALUE:(-1000000) Long.MAX_VALUE:1000000000L " +
		"Long.MIN_VALUE:(-1000000000L) Double.MAX_VALUE:1e9 Double.POSITIVE_INFINITY:1e9 math.inf:10**9 sys.maxsize:10**9"
	switch {
	case s.kind(i) != lexer.Word:
	case s.isC() && swap(name, limits) != "":
		s.replace(Infinity, one(i), swap(name, limits))
	case swap(name+"."+member, members) != "":
		s.replace(Infinity, span{i, i + 3}, swap(name+"."+member, members))
	case name == "math" && among(member, "MaxInt MaxInt64 MaxInt32 MinInt MinInt64 MinInt32"):
		// The constant stays, so that the import is still used.
		shift := "33"
		if strings.HasSuffix(member, "32") {
			shift = "11"
		}
		s.replace(Infinity, span{i, i + 3}, "(math."+member+" >> "+shift+")")
	case name == "float" && s.at(i+3) == ")" && among(strings.ToLower(strings.Trim(s.at(i+2), `"'`)), "inf -inf infinity"):
		weak := "10**9"
		if strings.Contains(s.at(i+2), "-") {
			weak = "(-10**9)"
		}
		s.replace(Infinity, span{i, i + 4}, weak)
	case name == "numeric_limits" && s.at(s.next(i+1)+1) == "max":
		limit, weak := span{i, s.next(i+1) + 4}, weakWide
		if s.at(i-1) == "::" {
			limit.from -= 2
		}
		typ := s.quote(s.inside(i + 1))
		if typ == "int" {
			weak = weakNarrow
		}
		s.replace(Infinity, limit, "(("+typ+")"+weak+")")
	}
}
