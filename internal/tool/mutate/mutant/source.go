package mutant

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

// source is what is known about a program.
type source struct {
	language lexer.Language
	text     string
	// The code comes first, with ";" for each line end that ends a statement.
	// The #define lines follow it, each closed by a ";".
	tokens  []token
	codeEnd int
	prelude int // an offset before the code, where a declaration may be added

	macros       map[string]span  // from "#define" to the end of the body
	uses         map[string][]int // where each word stands
	types        map[string]bool  // that the program declares
	statements   []*statement     // outer ones before inner ones
	functions    []*function
	declarations []declaration
	classes      map[string]class

	mutants []Mutant
}

type token struct {
	lexer.Token
	match  int  // the other bracket of a pair, or none
	parent int  // the bracket that encloses the token, or none
	frozen bool // no mutant starts or ends here
	inType bool // between template brackets, or one of them
	inSize bool // part of an array's size

	statement *statement // the innermost, if any
	function  *function
}

// none is the index of no token.
const none = -1

// A span is the tokens from an index up to, but without, another.
type span struct{ from, to int }

func one(i int) span { return span{i, i + 1} }

func (a span) empty() bool { return a.from >= a.to }

func (a span) holds(b span) bool { return a.from <= b.from && b.to <= a.to }

func newSource(language lexer.Language, text string) *source {
	s := &source{language: language, text: text, macros: map[string]span{}, uses: map[string][]int{}}
	scanned := lexer.Scan(language, text)
	if s.isC() {
		s.preprocess(scanned)
	} else {
		s.endStatements(scanned)
		s.codeEnd = len(s.tokens)
		s.matchBrackets(span{0, s.codeEnd})
	}
	for i, t := range s.tokens {
		if t.Kind == lexer.Word {
			s.uses[t.Text] = append(s.uses[t.Text], i)
		}
	}
	s.findTypes()
	s.findTemplates()
	s.findStatements()
	s.findDeclarations()
	s.findSizes()
	s.freezeScaffolding()
	return s
}

func (s *source) isC() bool { return s.language == lexer.C || s.language == lexer.CPP }

func (s *source) push(t lexer.Token, frozen bool) {
	if t.Kind == lexer.Newline {
		t.Kind, t.Text = lexer.Operator, ";"
	}
	s.tokens = append(s.tokens, token{Token: t, match: none, parent: none, frozen: frozen})
}

// endStatements copies the tokens, keeping the line ends that end a statement.
func (s *source) endStatements(scanned []lexer.Token) {
	depth := 0
	for _, t := range scanned {
		last := len(s.tokens) - 1
		switch {
		case among(t.Text, "( [ {"):
			depth++
		case among(t.Text, ") ] }"):
			depth--
		case t.Kind != lexer.Newline:
		case last < 0, s.language == lexer.Python && depth > 0,
			s.language == lexer.Go && s.kind(last) == lexer.Operator && !s.is(last, ") ] } ++ --"):
			continue
		}
		s.push(t, false)
	}
}

// matchBrackets pairs brackets. One without a partner is an ordinary token.
func (s *source) matchBrackets(in span) {
	open := none
	for i := in.from; i < in.to; i++ {
		if open != none && among(s.at(open)+s.at(i), "() [] {}") {
			s.tokens[open].match, s.tokens[i].match = i, open
			open = s.tokens[open].parent
		}
		s.tokens[i].parent = open
		if s.is(i, "( [ {") {
			open = i
		}
	}
}

// The accessors take any index, so that callers can look around freely.

func (s *source) token(i int) *token {
	if i < 0 || i >= len(s.tokens) {
		return &token{match: none, parent: none}
	}
	return &s.tokens[i]
}

func (s *source) at(i int) string { return s.token(i).Text }

func (s *source) kind(i int) lexer.Kind { return s.token(i).Kind }

// is reports whether a token is one of a list that is separated by spaces.
func (s *source) is(i int, list string) bool { return among(s.at(i), list) }

func among(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// next returns the index after a token, or after the brackets that it opens.
func (s *source) next(i int) int { return max(i, s.token(i).match) + 1 }

// groupStart returns the bracket that a token closes, or else the token.
func (s *source) groupStart(i int) int {
	if open := s.token(i).match; open != none && open < i {
		return open
	}
	return i
}

// inside returns what stands between a bracket and its partner.
func (s *source) inside(open int) span { return span{open + 1, s.token(open).match} }

// find returns the first token of the list outside brackets, or in.to.
func (s *source) find(in span, list string) int {
	for i := in.from; i < in.to; i = s.next(i) {
		if s.is(i, list) {
			return i
		}
	}
	return in.to
}

// has reports whether a token of the list stands outside brackets.
func (s *source) has(in span, list string) bool { return s.find(in, list) < in.to }

// mentions reports whether a token of the list stands anywhere in a span.
func (s *source) mentions(in span, list string) bool {
	for i := in.from; i < in.to; i++ {
		if s.is(i, list) {
			return true
		}
	}
	return false
}

// split cuts a span at the separators outside brackets.
func (s *source) split(in span, separator string) []span {
	var parts []span
	for in.from <= in.to {
		end := s.find(in, separator)
		parts = append(parts, span{in.from, end})
		in.from = end + 1
	}
	return parts
}

// bytes returns the offsets of a span that is not empty.
func (s *source) bytes(in span) (start, end int) {
	return s.token(in.from).Start, s.token(in.to - 1).End()
}

// quote returns the source of a span.
func (s *source) quote(in span) string {
	if start, end := s.bytes(in); !in.empty() && start < end {
		return s.text[start:end]
	}
	return ""
}

// each applies f to the tokens of a span.
func (s *source) each(in span, f func(*token)) {
	for i := max(in.from, 0); i < min(in.to, len(s.tokens)); i++ {
		f(&s.tokens[i])
	}
}

// callee returns the word before the parentheses that enclose a token.
func (s *source) callee(i int) string {
	if open := s.token(i).parent; s.at(open) == "(" && s.kind(open-1) == lexer.Word {
		return s.at(open - 1)
	}
	return ""
}

// isName reports whether a token is a word that no statement or operator is made of.
func (s *source) isName(i int) bool {
	if s.kind(i) != lexer.Word || s.is(i, "return if else for break continue") {
		return false
	}
	switch s.language {
	case lexer.Python:
		return !s.is(i, "and or not in is elif while lambda yield assert del import from as with raise except def class")
	case lexer.Go:
		return !s.is(i, "case switch range go defer goto func var const type chan")
	default:
		return !s.is(i, "case do while switch goto new delete throw throws sizeof operator and or not xor instanceof assert yield")
	}
}

// endsOperand reports whether an operator after a token would be binary.
func (s *source) endsOperand(i int) bool {
	switch after := s.token(i + 1).statement; {
	case after != nil && after.from == i+1, s.token(i).inType, s.isType(i):
		return false
	case s.at(i) == ")":
		return !s.isCast(s.token(i).match)
	}
	return s.isName(i) || s.kind(i) == lexer.Number || s.kind(i) == lexer.String || s.is(i, "] } ++ --")
}

// isCast reports whether a parenthesis opens a cast, as in (long long)x.
func (s *source) isCast(open int) bool {
	return s.language != lexer.Go && s.at(open) == "(" && !s.isName(open-1) && s.at(open-1) != "sizeof" &&
		s.isType(open+1) && s.at(open+2) != "("
}

// operandEnd returns the index after the operand that starts at i, with its
// calls, subscripts and members.
func (s *source) operandEnd(i int) int {
	for s.isCast(i) {
		i = s.next(i)
	}
	for i = s.next(i); s.is(i, "( [ . -> ::"); i = s.next(i) {
		if s.is(i, ". -> ::") {
			i++
		}
	}
	return min(i, len(s.tokens))
}
