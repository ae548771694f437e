package mutant

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

func isModulusName(name string) bool {
	name = strings.ToLower(name)
	return name == "md" || strings.HasPrefix(name, "mod") || strings.HasSuffix(name, "mod")
}

func isModulusValue(value float64) bool {
	return value == 1e9+7 || value == 1e9+9 || value == 998244353
}

// isModulus reports whether a % keeps a result small, as opposed to taking a
// digit or a parity.
func (s *source) isModulus(i int) bool {
	const leastModulus = 1000
	right := i + 1
	if s.at(right) == "(" {
		right++
	}
	if s.kind(right) == lexer.Number {
		return s.kind(i-1) != lexer.String && s.evaluate(s.constantRun(right)) >= leastModulus
	}
	return s.kind(i-1) != lexer.String && (isModulusName(s.at(right)) ||
		slices.ContainsFunc(s.uses[s.at(right)], func(use int) bool {
			value := use + 2
			if s.kind(use-1) == lexer.Directive {
				value--
			}
			return s.kind(value) == lexer.Number && isModulusValue(s.evaluate(s.constantRun(value)))
		}))
}

// moduli drops each reduction by a modulus.
func (s *source) moduli() {
	for i, t := range s.tokens {
		switch {
		case !s.is(i, "% %=") || !s.endsOperand(i-1) || !s.isModulus(i):
		case t.Text == "%=":
			if t.statement != nil && t.statement.kind == simple && s.operandEnd(t.statement.from) == i && !s.has(t.statement.span, ",") {
				s.delete(Modulus, t.statement)
			}
		case s.at(s.operandEnd(i+1)) != "**":
			reduction := span{i, s.operandEnd(i + 1)}
			_, end := s.bytes(reduction)
			s.edit(Modulus, reduction, s.token(i-1).End(), end, "")
			if s.language == lexer.Go && s.hasProductBefore(i) {
				s.replace(Narrowing, one(i), "<< 32 >> 32 %")
			}
		}
	}
}

func (s *source) hasProductBefore(i int) bool {
	if s.at(i-1) == ")" && !s.isName(s.groupStart(i-1)-1) {
		return s.mentions(span{s.groupStart(i - 1), i}, "*")
	}
	return s.sumMentions(i, func(j int) bool { return j < i && s.at(j) == "*" })
}

func (s *source) minMaxes() {
	const pairs = "min:max max:min fmin:fmax fmax:fmin Min:Max Max:Min min_element:max_element max_element:min_element " +
		"chmin:chmax chmax:chmin ckmin:ckmax ckmax:ckmin"
	defined := map[string]bool{}
	for name := range s.macros {
		defined[name] = true
	}
	for _, f := range s.functions {
		defined[f.name] = true
	}
	for i, t := range s.tokens {
		other := swap(t.Text, pairs)
		isCall := s.at(i+1) == "(" && s.at(i+2) != ")" || s.at(i+1) == "<" && s.token(i+1).inType
		isDefinition := t.function != nil && t.function.header.holds(one(i)) || s.kind(i-1) == lexer.Directive
		isBuiltIn := among(other, "min max") && s.language != lexer.C && s.language != lexer.Java
		if other != "" && isCall && !isDefinition && (!defined[t.Text] || defined[other] || isBuiltIn) {
			s.replace(MinMax, one(i), other)
		}
	}
}

// resets keeps state from one test case for the next.
func (s *source) resets() {
	for _, st := range s.statements {
		if st.kind == simple && s.has(st.span, "clear memset fill fill_n assign Clear") && s.repeats(st) {
			s.delete(Reset, st)
		}
		if s.isTestCaseLoop(st) {
			s.keepState(s.body(st), true)
			for _, f := range s.functions {
				if slices.ContainsFunc(s.body(st), func(call *statement) bool { return s.mentions(call.span, f.name) }) &&
					len(s.uses[f.name]) == 2 {
					s.keepState(s.functionBody(f), false)
				}
			}
		}
	}
}

// repeats reports whether a statement may run more than once.
func (s *source) repeats(st *statement) bool {
	if f := s.token(st.from).function; f != nil && f.name != "main" {
		return true
	}
	return s.inLoop(st)
}

func (s *source) inLoop(st *statement) bool {
	for st = st.parent; st != nil; st = st.parent {
		if st.kind == loop {
			return true
		}
	}
	return false
}

// isTestCaseLoop recognises an outermost loop by the usual names for its count.
func (s *source) isTestCaseLoop(st *statement) bool {
	const counts = "t T tc TC tt TT tests test_cases testcases testCases cases numTests input"
	return st.kind == loop && !s.repeats(st) && s.mentions(st.header, counts) && !s.has(s.inside(st.from+1), ":")
}

func (s *source) functionBody(f *function) []*statement {
	if s.language == lexer.Python {
		return s.token(f.from).statement.children
	}
	var body []*statement
	for _, st := range s.statements {
		if st.parent == nil && f.holds(st.span) {
			body = append(body, st)
		}
	}
	return body
}

// keepState mutates the statements that start a test case afresh.
func (s *source) keepState(body []*statement, isLoop bool) {
	for _, st := range body {
		equals := s.find(st.span, "=")
		value := span{equals + 1, s.find(st.span, ";")}
		name := s.at(equals - 1)
		isFresh := among(strings.ReplaceAll(s.quote(value), " ", ""), "0 1 -1 0LL 0L true false True False [] {} set() dict() nil")
		switch {
		case st.kind == declaring && s.isC():
			if s.has(st.span, "const constexpr static auto & ( [ ,") {
				continue
			}
			isContainer := equals == st.to && s.token(st.to-3).inType
			if isFresh && s.changes(name, st.to) || isContainer {
				s.replace(Reset, one(st.from), "static "+s.at(st.from))
			}
		case st.kind != simple || !isFresh || equals != st.from+1:
		case s.language != lexer.Python:
			s.delete(Reset, st)
		case isLoop && s.changes(name, st.to):
			s.replace(Reset, value, `locals().get("`+name+`", `+s.quote(value)+")")
		}
	}
}

// changes reports whether a variable is updated after a point.
func (s *source) changes(name string, after int) bool {
	return slices.ContainsFunc(s.uses[name], func(use int) bool {
		return use >= after && (s.is(use+1, "= += -= *= |= ^= &= ++ -- . [") || s.is(use-1, "++ --"))
	})
}
