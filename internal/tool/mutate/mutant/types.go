package mutant

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

func (s *source) isType(i int) bool {
	if s.kind(i) != lexer.Word || s.at(i-1) == "." {
		return false
	}
	switch s.language {
	case lexer.Python:
		return false
	case lexer.Go:
		return s.types[s.at(i)] || s.is(i, "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 byte rune float32 float64 bool string")
	case lexer.Java:
		return s.types[s.at(i)] || s.is(i, "int long short byte char boolean float double void var final String")
	default:
		return s.types[s.at(i)] || strings.HasSuffix(s.at(i), "_t") && s.is(i+1, "* & && )") && s.isStandardInteger(i) ||
			s.is(i, "int long short char bool float double void auto signed unsigned const string FILE istream ostream __int128")
	}
}

func (s *source) isStandardInteger(i int) bool {
	return s.at(i) == "size_t" || strings.HasPrefix(strings.TrimLeft(s.at(i), "_u"), "int")
}

// findTypes collects the names that the program gives to types.
func (s *source) findTypes() {
	s.types = map[string]bool{}
	for i := range s.tokens {
		name := none
		switch {
		case s.language == lexer.Go:
			if s.at(i) == "type" {
				name = i + 1
			}
		case s.is(i, "struct class union enum interface typename"), s.at(i) == "using" && s.at(i+2) == "=":
			name = i + 1
		case s.at(i) == "typedef":
			name = s.find(span{i, len(s.tokens)}, ";") - 1
		case s.kind(i) == lexer.Directive && s.isType(i+2):
			name = i + 1
		case s.isC() && s.is(i-1, "; { }") && s.is(i+1, "* &") && s.is(i+3, "; ="):
			name = i // a product would be thrown away
		}
		if s.isName(name) {
			s.types[s.at(name)] = true
		}
	}
}

// findTemplates pairs the angle brackets of templates and generics.
func (s *source) findTemplates() {
	if s.language != lexer.CPP && s.language != lexer.Java {
		return
	}
	isTemplate := map[string]bool{}
	for i := 0; i < len(s.tokens); i++ {
		if s.at(i) != "<" {
			continue
		}
		name := s.at(i - 1)
		if _, known := isTemplate[name]; !known {
			isTemplate[name] = s.mayBeTemplate(i - 1)
		}
		if !isTemplate[name] {
			continue
		}
		if end := s.closingAngle(i); end != none {
			s.tokens[i].match, s.tokens[end].match = end, i
			s.each(span{i, end + 1}, func(t *token) { t.inType = true })
			i = end
		}
	}
}

// mayBeTemplate reports whether "<" after a token could open type arguments.
// A name is taken for a template unless the program uses it as a value.
func (s *source) mayBeTemplate(i int) bool {
	name := s.at(i)
	if s.language == lexer.Java {
		if among(name, ". ; { } static public private protected final") || s.types[name] {
			return true
		}
		return s.isName(i) && unicode.IsUpper(rune(name[0])) && strings.ToUpper(name) != name
	}
	if !s.isName(i) {
		return false
	}
	if s.types[name] || among(name, "template vector pair map set array queue stack list tuple less greater min max") {
		return true
	}
	return !slices.ContainsFunc(s.uses[name], func(use int) bool {
		return s.at(use-1) != "::" && s.at(use-1) != "using" && s.is(use+1, "= += -= ++ -- [ . , ) ; ] + - * / % == != <=")
	})
}

// maxTypeTokens bounds the search for a closing bracket, which would otherwise
// be quadratic in a long chain of comparisons.
const maxTypeTokens = 200

// closingAngle returns the bracket that closes type arguments, or none if what
// follows cannot be any.
func (s *source) closingAngle(open int) int {
	depth := 0
	for i := open; i < min(open+maxTypeTokens, len(s.tokens)); i = s.next(i) {
		switch {
		case s.at(i) == "<":
			depth++
		case s.is(i, "> >> >>>"):
			depth -= len(s.at(i))
			if depth < 0 || depth == 0 && s.kind(i+1) == lexer.Number {
				return none
			}
			if depth == 0 {
				return i
			}
		case s.is(i, "; { } ) ] || and or"), s.at(i) == "&&" && !s.is(i+1, "> >> , ..."), s.isC() && s.at(i) == "?":
			return none
		}
	}
	return none
}

// A declaration is a type and the names that it introduces, in C, C++ or Java.
type declaration struct {
	typ   span // with its qualifiers
	names []int
}

// A class is what the operators need to know of a variable's type.
type class int

const (
	otherClass class = iota
	textClass
	truthClass
)

func (s *source) findDeclarations() {
	s.classes = map[string]class{}
	for i := range s.tokens {
		if s.language == lexer.Go || s.language == lexer.Python {
			isAssigned := s.is(i+1, "= :=") && (s.kind(i+2) == lexer.String || s.is(i+2, "input str string")) && s.at(i+3) != ","
			if isAssigned || s.at(i+1) == "string" {
				s.classes[s.at(i)] = textClass
			}
			continue
		}
		d := s.declarationAt(i)
		if d.names == nil {
			continue
		}
		s.declarations = append(s.declarations, d)
		for _, name := range d.names {
			if s.is(i, "string String") {
				s.classes[s.at(name)] = textClass
			} else if s.mentions(d.typ, "bool boolean") {
				s.classes[s.at(name)] = truthClass
			}
		}
	}
}

// declarationAt returns the declaration whose type ends at a token, if any.
func (s *source) declarationAt(last int) declaration {
	t := s.token(last)
	isCompound := t.inType && t.match != none && t.match < last && !s.token(last+1).inType || t.Text == "]" && s.at(last-1) == "["
	if !isCompound && (!s.isName(last) || t.inType || s.kind(last-1) == lexer.Directive) {
		return declaration{}
	}
	d := declaration{typ: span{last, last + 1}}
	for i := last + 1; i < len(s.tokens); i++ {
		for (isCompound || s.isType(last)) && s.is(i, "* & &&") {
			i++
		}
		if !s.isName(i) || s.isType(i) || !s.is(i+1, "= , ; ( ) [ { :") {
			break
		}
		d.names = append(d.names, i)
		isFunction := s.at(i+1) == "(" && !s.is(s.next(i+1), ", ;")
		if i = s.find(span{i, len(s.tokens)}, ", ; ) :"); isFunction || s.at(i) != "," {
			break
		}
	}
	for d.names != nil {
		d.typ.from = s.groupStart(d.typ.from)
		if before := d.typ.from - 1; !s.isName(before) && !s.is(before, ":: . ]") {
			break
		}
		d.typ.from--
	}
	return d
}

// findSizes marks the expressions that give the size of an array.
func (s *source) findSizes() {
	mark := func(size span) { s.each(size, func(t *token) { t.inSize = true }) }
	dimensions := func(open int) {
		end := open
		for s.at(end) == "[" {
			end = s.next(end)
		}
		// A list of elements fixes the size.
		if list := s.find(span{end, min(end+2, len(s.tokens))}, "{"); s.at(list) == "{" && s.has(s.inside(list), ",") ||
			s.at(end) == "=" && s.kind(end+1) == lexer.String {
			s.freeze(span{open, end})
		}
		mark(span{open, end})
	}
	for _, d := range s.declarations {
		for _, name := range d.names {
			if s.at(name+1) == "(" && s.mentions(d.typ, "vector vi vl vll deque") && s.is(s.next(name+1), ", ;") {
				mark(s.split(span{name + 2, s.next(name+1) - 1}, ",")[0])
			} else if s.at(name+1) == "[" {
				dimensions(name + 1)
			}
		}
	}
	for i := range s.tokens {
		inner := s.inside(i)
		switch {
		case inner.empty():
		case s.at(i) == "(" && s.is(i-1, "resize assign"), s.at(i) == "<" && s.at(i-1) == "bitset":
			mark(s.split(inner, ",")[0])
		case s.at(i) == "(" && s.at(i-1) == "make" && s.language == lexer.Go:
			if arguments := s.split(inner, ","); len(arguments) > 1 && s.at(inner.from) == "[" {
				mark(arguments[1])
				s.freeze(span{arguments[1].to, inner.to})
			} else {
				s.freeze(inner) // a capacity is only a hint
			}
		case s.at(i) != "[":
		case s.language == lexer.Python:
			if s.at(inner.to+1) == "*" && !s.endsOperand(i-1) {
				s.freeze(one(inner.to + 1))
				mark(span{inner.to + 2, s.operandEnd(inner.to + 2)})
			}
		case s.language == lexer.Go && s.at(i-2)+s.at(i-1) == "[]" && s.isArrayType(i):
			s.freeze(inner) // [][2]int holds pairs
		case s.language == lexer.Go && s.at(i-1) != "]" && s.isArrayType(i), s.at(i-2) == "new":
			dimensions(i)
		}
	}
}

// isArrayType reports whether a bracket of Go opens a type, as in [9][9]int.
func (s *source) isArrayType(open int) bool {
	for s.at(open) == "[" {
		open = s.next(open)
	}
	return s.isName(open)
}
