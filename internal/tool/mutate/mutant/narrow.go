package mutant

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

// narrowings computes in 32 bits what the program computes in 64.
func (s *source) narrowings() {
	switch s.language {
	case lexer.Python:
		for _, i := range s.uses["int64"] {
			s.replace(Narrowing, one(i), "int32")
		}
	case lexer.Go:
		s.narrowGo()
	case lexer.Java:
		s.narrowLiterals()
		s.narrowJava()
	default:
		s.narrowLiterals()
		s.narrowC()
	}
}

// narrowLiterals drops the suffix that widens a product, a shift or a sum.
func (s *source) narrowLiterals() {
	for i, t := range s.tokens {
		_, suffix, ok := integerOf(t.Text)
		widens := s.is(i+1, "* <<") || s.at(i-1) == "*" || s.callee(i) == "accumulate"
		if digits := strings.TrimSuffix(t.Text, suffix); ok && len(digits) == 1 && strings.ContainsAny(suffix, "lL") && widens {
			s.replace(Narrowing, one(i), digits)
		}
	}
}

// wideType returns the end of the 64-bit type that starts at a token, or the token.
func (s *source) wideType(i int, aliases map[string]bool) int {
	if aliases[s.at(i)] || s.is(i, "int64_t uint64_t __int64") {
		return i + 1
	}
	end := i
	for s.is(end, "unsigned signed long int") {
		end++
	}
	if s.at(end) == "double" || !s.has(span{i, end}, "long") {
		return i
	}
	return end
}

func (s *source) narrowC() {
	aliases := map[string]bool{}
	isDefinition := map[int]bool{}
	for i := range s.tokens {
		from, name := i+1, s.wideType(i+1, aliases)
		switch {
		case s.at(i) == "using" && s.at(i+2) == "=":
			from, name = i+3, i+1
		case s.kind(i) == lexer.Directive:
			from, name = i+2, i+1
		case s.at(i) != "typedef":
			continue
		}
		if end := s.wideType(from, aliases); end > from {
			// After "#define int long long", most ints are wide only by accident.
			aliases[s.at(name)] = s.at(name) != "int"
			isDefinition[from] = true
		}
	}
	for i := 0; i < len(s.tokens); i++ {
		typ := span{i, s.wideType(i, aliases)}
		if typ.empty() || s.kind(i-1) == lexer.Directive {
			continue
		}
		if s.at(i-1) == "::" {
			typ.from -= 2
		}
		isCast := s.isCast(typ.from-1) && s.at(typ.to) == ")" || s.at(typ.to) == "(" || s.at(typ.from-2) == "static_cast"
		if isDefinition[typ.from] || isCast && !among(s.callee(typ.from-1), "min max") || s.mayNarrow(typ) {
			if s.has(typ, "unsigned uint64_t ull") {
				s.replace(Narrowing, typ, "unsigned")
			} else if _, redefined := s.macros["int"]; redefined {
				s.replace(Narrowing, typ, "signed")
			} else {
				s.replace(Narrowing, typ, "int")
			}
		}
		i = typ.to - 1
	}
}

// mayNarrow reports whether a type is that of variables whose other uses do not
// depend on it.
func (s *source) mayNarrow(typ span) bool {
	at := slices.IndexFunc(s.declarations, func(d declaration) bool { return d.typ.holds(typ) })
	if at < 0 || s.inLoopHeader(typ.from) {
		return false
	}
	d := s.declarations[at]
	isContainer := s.token(typ.from).inType
	if s.has(d.typ, "const constexpr typedef") || s.is(d.typ.to, "& * &&") || isContainer && s.at(s.token(typ.from).parent) == "(" {
		return false
	}
	for _, name := range d.names {
		for _, use := range s.uses[s.at(name)] {
			if f := s.token(name).function; use == name || f != nil && s.at(name) != f.name && s.token(use).function != f {
				continue
			}
			isWhole := s.is(use-1, "( , = return") && s.is(use+1, ") , ;") || s.at(use+1) == "="
			if callee := s.callee(use); among(callee, "min max swap scanf printf") || isContainer && isWhole {
				return false
			}
		}
	}
	return true
}

// narrowJava must cast, since Java refuses to narrow a value in silence.
func (s *source) narrowJava() {
	for _, i := range s.uses["long"] {
		if s.isCast(i-1) && s.at(i+1) == ")" {
			s.replace(Narrowing, one(i), "int")
		}
	}
	for _, d := range s.declarations {
		if s.at(d.typ.to-1) != "long" || s.has(d.typ, "final") || s.inLoopHeader(d.typ.from) {
			continue
		}
		for _, name := range d.names {
			s.narrowAssignments(name, func(value string) string { return "(int) (" + value + ")" })
		}
	}
}

func (s *source) narrowGo() {
	for _, i := range s.uses["int64"] {
		name := i - 1
		if s.is(name, "= :=") {
			name--
		}
		if s.at(i+1) == "(" && s.at(s.next(i+1)) == "*" {
			product := span{i, s.operandEnd(s.next(i+1) + 1)}
			s.replace(Narrowing, product, "int64(int32("+s.quote(product)+"))")
		} else if s.isName(name) {
			s.narrowAssignments(name, func(value string) string { return "int64(int32(" + value + "))" })
		}
	}
}

// narrowAssignments cuts to 32 bits what is computed into a variable.
func (s *source) narrowAssignments(name int, narrow func(value string) string) {
	scope := s.token(name).function
	for _, use := range s.uses[s.at(name)] {
		if use < name || scope != nil && s.token(use).function != scope || s.inLoopHeader(use) || s.at(use-1) == "." {
			continue
		}
		value := span{use + 2, s.find(span{use + 2, len(s.tokens)}, "; , ) ] }")}
		switch operator := s.at(use + 1); {
		case operator == "=" && s.at(use-1) != "," && s.has(value, "+ - * <<") && !s.has(value, "%") && value.to > value.from+2:
			s.replace(Narrowing, value, narrow(s.quote(value)))
		case operator == "+=" || operator == "*=":
			s.replace(Narrowing, span{use + 1, value.to}, "= "+narrow(s.at(use)+" "+operator[:1]+" ("+s.quote(value)+")"))
		}
	}
}
