package mutant

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

// swap returns the partner of a word in a list of "word:partner" pairs, or "".
func swap(word, pairs string) string {
	for pair := range strings.FieldsSeq(pairs) {
		if from, to, _ := strings.Cut(pair, ":"); from == word {
			return to
		}
	}
	return ""
}

// symbols replaces single operators and truth values.
func (s *source) symbols() {
	for i, t := range s.tokens {
		if t.inType || t.Kind != lexer.Operator && t.Kind != lexer.Word {
			continue
		}
		operator, to := s.symbolFor(i)
		if to == "" {
			continue
		}
		// a+-b must not become a--b, nor a*+b an increment.
		if s.token(i+1).Start == t.End() && s.kind(i+1) == lexer.Operator && !s.is(i+1, "( [ ) ] ; ,") {
			to += " "
		}
		if s.token(i-1).End() == t.Start && s.is(i-1, "++ --") && operator == Arithmetic {
			to = " " + to
		}
		s.replace(operator, one(i), to)
	}
}

func (s *source) symbolFor(i int) (Operator, string) {
	text := s.at(i)
	isBinary := s.endsOperand(i-1) && !s.is(i+1, ") , ; ] ...")
	switch {
	case among(text, "true false True False"):
		if st := s.token(i).statement; st == nil || st.condition != one(i) {
			return Logical, swap(text, "true:false false:true True:False False:True")
		}
	case among(text, "++ --"):
		// A loop that steps the wrong way only costs a time-out.
		if !s.inLoopHeader(i) && i < s.codeEnd {
			return Arithmetic, swap(text, "++:-- --:++")
		}
	case !isBinary:
	case among(text, "< <= > >="):
		if !s.tieIsHarmless(i) {
			return Boundary, swap(text, "<:<= <=:< >:>= >=:>")
		}
	case among(text, "== !="):
		return Negation, swap(text, "==:!= !=:==")
	case among(text, "&& ||"), among(text, "and or") && s.language != lexer.Go && s.language != lexer.Java:
		return Logical, swap(text, "&&:|| ||:&& and:or or:and")
	case s.isArithmetic(i):
		if s.language == lexer.Python && among(text, "% %=") {
			return Arithmetic, swap(text, "%:// %=://=")
		}
		// A product becomes a sum, since modular integers and matrices often cannot divide.
		return Arithmetic, swap(text, "+:- -:+ *:+ /:* %:/ //:* **:* &:| |:& ^:| <<:>> >>:<< >>>:<< "+
			"+=:-= -=:+= *=:+= /=:*= %=:/= //=:*= &=:|= |=:&= ^=:|= <<=:>>= >>=:<<=")
	}
	return "", ""
}

// isArithmetic tells a binary operator on numbers from its other meanings.
func (s *source) isArithmetic(i int) bool {
	switch text := s.at(i); {
	case among(text, "<< >>") && s.language == lexer.CPP:
		// Nothing is read into a number, and no stream is one.
		return text == ">>" && s.kind(i+1) == lexer.Number || s.kind(i-1) == lexer.Number && s.at(i-2) != "<<" ||
			s.is(s.token(i).parent, "[")
	case among(text, "% %="):
		return !s.isModulus(i) && s.kind(i-1) != lexer.String
	case text == "*" && s.language == lexer.Go:
		isQualified := s.is(i+1, "bufio big list os strings bytes") && s.at(i+2) == "."
		return !isQualified && (!s.isType(i+1) || s.at(i+2) == "(") && s.at(i+1) != "["
	case among(text, "+ += *"):
		return !s.sumMentions(i, s.isSequence)
	case text == "-" && s.language == lexer.CPP:
		return !s.mentions(span{i + 1, s.operandEnd(i + 1)}, "begin") && !s.is(s.groupStart(i-1)-1, "lower_bound upper_bound unique find")
	}
	return true
}

// sumMentions reports whether a term of the sum around an operator matches.
func (s *source) sumMentions(i int, matches func(int) bool) bool {
	const reach = 24 // terms on either side
	inSum := func(j int) bool {
		return s.isName(j) || s.kind(j) == lexer.Number || s.kind(j) == lexer.String || s.is(j, "+ += * . ::")
	}
	for j, n := i-1, 0; n < reach && (inSum(j) || s.is(j, ") ]")); j, n = s.groupStart(j)-1, n+1 {
		if matches(s.groupStart(j)) {
			return true
		}
	}
	for j, n := i+1, 0; n < reach && (inSum(j) || s.is(j, "( [")); j, n = s.next(j), n+1 {
		if matches(j) {
			return true
		}
	}
	return false
}

// isSequence reports whether a token starts a string or a list.
func (s *source) isSequence(i int) bool {
	isCall := s.at(i+1) == "("
	switch {
	case s.kind(i) == lexer.String:
		return s.language == lexer.Python || !strings.HasSuffix(s.at(i), "'")
	case s.at(i) == "[":
		return s.language == lexer.Python && !s.endsOperand(i-1)
	case s.classes[s.at(i)] == textClass:
		return !s.is(i+1, ". [") || s.at(s.next(i+1)) == "+="
	}
	return isCall && s.is(i, "str string to_string substr substring toString join Itoa Sprint Sprintf chr list")
}

// tieIsHarmless recognises if (a < b) a = b, where <= does the same.
func (s *source) tieIsHarmless(i int) bool {
	st := s.token(i).statement
	if st == nil || s.at(st.from) != "if" || !st.condition.holds(one(i)) || len(st.children) != 1 || len(s.body(st)) != 1 {
		return false
	}
	compact := func(in span) string { return strings.TrimSuffix(strings.Join(strings.Fields(s.quote(in)), ""), ";") }
	a, b := compact(span{st.condition.from, i}), compact(span{i + 1, st.condition.to})
	return slices.Contains([]string{
		a + "=" + b, b + "=" + a, "swap(" + a + "," + b + ")", "swap(" + b + "," + a + ")",
		a + "," + b + "=" + b + "," + a, b + "," + a + "=" + a + "," + b,
	}, compact(s.body(st)[0].span))
}

// conditions negates the condition of each if and while, and drops each "not".
func (s *source) conditions() {
	const connectives = "&& || and or ? if"
	for _, st := range s.statements {
		c := st.condition
		isCounted := s.at(st.from) == "for" && (s.language != lexer.Go || s.has(st.header, ";"))
		if c.empty() || isCounted || c.to == c.from+1 && s.is(c.from, "true True 1") {
			continue
		}
		if !s.has(c, connectives) && (s.has(c, "== !=") || s.isNot(c.from)) {
			continue // another mutant is the same program
		}
		if s.language == lexer.Python {
			s.replace(Negation, c, s.apart(c.from)+"not ("+s.quote(c)+")")
		} else {
			s.replace(Negation, c, "!("+s.quote(c)+")")
		}
	}
	for i := range s.tokens {
		if s.isNot(i) && !s.isNot(i+1) && s.at(i+1) != ";" {
			s.edit(Negation, one(i), s.tokens[i].Start, s.token(i+1).Start, s.apart(i))
		}
	}
}

func (s *source) isNot(i int) bool {
	return s.at(i) == "!" || s.at(i) == "not" && (s.language == lexer.Python || s.language == lexer.CPP)
}

// apart returns the space that a word needs to take the place of a token.
func (s *source) apart(i int) string {
	if s.kind(i-1) == lexer.Word && s.token(i-1).End() == s.token(i).Start {
		return " "
	}
	return ""
}

func (s *source) deletions() {
	for _, st := range s.statements {
		if s.isDeletable(st) {
			s.delete(Deletion, st)
		}
	}
}

func (s *source) delete(operator Operator, st *statement) {
	switch s.language {
	case lexer.Python:
		s.replace(operator, st.span, "pass")
	case lexer.Go:
		s.replace(operator, st.span, "")
	default:
		s.replace(operator, st.span, ";")
	}
}

// isDeletable leaves out the statements without which a program would not
// build, or would fail on any input at all.
func (s *source) isDeletable(st *statement) bool {
	const reading = "cin scanf getline input readline Scan Fscan Scanf Fscanf Scanln Fscanln"
	first := st.from
	switch {
	case st.kind != simple, s.kind(first) == lexer.String, s.is(first, "goto super yield @ ..."),
		s.at(first) == "this" && s.at(first+1) == "(", s.mentions(st.span, reading), s.has(st.span, "close Close"):
		return false
	case s.at(first) == "return":
		isBare := st.to == first+1 || s.at(first+1) == ";"
		f := s.token(first).function
		isEarlyExit := f != nil && f.name == "main" && s.at(first+1) == "0" && s.at(first+2) == ";"
		return (isBare || isEarlyExit) && f != nil && f.to > st.to+2
	case s.language == lexer.Python && s.has(st.span, "="):
		return !s.bindsFirst(st)
	case s.language == lexer.Java && s.has(st.span, "="):
		return !s.mustBeAssigned(s.find(st.span, "=") - 1)
	}
	return true
}

// bindsFirst reports whether a Python assignment introduces a name.
func (s *source) bindsFirst(st *statement) bool {
	targets := span{st.from, s.find(st.span, "=")}
	for i := targets.from; i < targets.to; i++ {
		seen := slices.ContainsFunc(s.uses[s.at(i)], func(use int) bool {
			return use < i && s.tokens[use].function == s.tokens[i].function
		})
		if s.isName(i) && !seen && !s.is(i+1, "[ .") && s.at(s.tokens[i].parent) != "[" {
			return true
		}
	}
	return false
}

// mustBeAssigned reports whether Java insists on an assignment to a name: a
// final field, or a local variable that has no initialiser.
func (s *source) mustBeAssigned(name int) bool {
	return slices.ContainsFunc(s.declarations, func(d declaration) bool {
		st := s.token(d.typ.from).statement
		isLocal := st != nil && st.kind == declaring && s.token(st.from).function == s.token(name).function
		return (isLocal || s.has(d.typ, "final")) && slices.ContainsFunc(d.names, func(i int) bool {
			return s.at(i) == s.at(name) && s.is(i+1, ", ;")
		})
	})
}
