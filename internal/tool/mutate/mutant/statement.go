package mutant

import "github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"

type statementKind int

const (
	simple    statementKind = iota // an expression or a jump
	declaring                      // its names last to the end of the block
	compound
	loop
	label // also a case of a switch
)

type statement struct {
	span
	kind      statementKind
	header    span // of a compound statement or loop: what stands before the body
	condition span
	blockEnd  int // where the enclosing block ends
	parent    *statement
	children  []*statement
}

type function struct {
	span
	name   string
	header span
}

func (s *source) findStatements() {
	if s.language == lexer.Python {
		s.pythonStatements()
	} else {
		s.findBlocks(span{0, s.codeEnd}, nil)
	}
	for _, st := range s.statements {
		s.each(st.span, func(t *token) { t.statement = st })
	}
	for _, f := range s.functions {
		s.each(f.span, func(t *token) { t.function = f })
	}
}

func (s *source) newStatement(from int, parent *statement) *statement {
	st := &statement{span: span{from, from + 1}, parent: parent}
	s.statements = append(s.statements, st)
	if parent != nil {
		parent.children = append(parent.children, st)
	}
	return st
}

// findBlocks looks for the bodies of functions and lambdas among declarations
// or expressions.
func (s *source) findBlocks(in span, parent *statement) {
	head := in.from // of the current declaration
	for i := in.from; i < in.to; i = s.next(i) {
		header := span{head, i}
		switch {
		case s.at(i) == ";", s.at(i) == ":" && s.is(i-1, "public private protected"):
			head = i + 1
		case s.at(i) == "{" && s.opensBody(header):
			if name := s.functionName(header); parent == nil && name != "" {
				s.functions = append(s.functions, &function{span{head, s.next(i)}, name, header})
			}
			s.block(s.inside(i), parent)
			head = s.next(i)
		default:
			s.findBlocks(s.inside(i), parent)
			if s.at(i) == "{" && !s.is(s.next(i), ", {") {
				head = s.next(i)
			}
		}
	}
}

// opensBody reports whether the brace after a header holds statements.
func (s *source) opensBody(header span) bool {
	open := header.to
	if s.language == lexer.Go {
		return s.has(header, "func") && !s.is(open-1, "struct interface")
	}
	if s.language == lexer.Java && s.at(open-1) == ")" && s.has(header, "new record") {
		return false
	}
	if s.has(header, "class struct union enum interface namespace extern") && !s.has(header, "(") {
		return false
	}
	return s.has(s.inside(open), ";") || s.at(open-1) == ")" && s.mentions(s.inside(open), ";") ||
		s.is(open+1, "if for while do switch try")
}

func (s *source) functionName(header span) string {
	if s.has(header, "operator") {
		return "operator"
	}
	for i := header.from; i < header.to; i = s.next(i) {
		if s.isName(i) && s.at(i-1) != "@" && !s.is(i, "__attribute__ decltype") &&
			(s.at(i+1) == "(" || s.at(i-1) == "func") {
			return s.at(i)
		}
	}
	return ""
}

func (s *source) block(in span, parent *statement) {
	for in.from < in.to {
		in.from = s.statement(in, parent)
	}
}

// statement reads the first statement of a span, and returns its end.
func (s *source) statement(in span, parent *statement) int {
	if in.empty() {
		return in.to
	}
	i := in.from
	if s.at(i) == ";" {
		return i + 1
	}
	st := s.newStatement(i, parent)
	st.blockEnd = in.to
	switch {
	case s.at(i) == "{":
		st.kind, st.to = compound, s.next(i)
		s.block(s.inside(i), st)
	case s.is(i, "case default"), s.isName(i) && s.at(i+1) == ":":
		st.kind, st.to = label, s.find(in, ": ->")+1
	case s.language == lexer.Go && s.is(i, "if for switch select"):
		s.goCompound(st, in)
	case s.language != lexer.Go && (s.is(i, "if for while switch synchronized do try") || s.isLoopMacro(i)):
		s.cCompound(st, in)
	default:
		end := s.find(in, ";")
		if st.to = end; s.language != lexer.Go {
			st.to++
		}
		if s.declares(span{i, end}) {
			st.kind = declaring
		}
		s.findBlocks(span{i, end}, st)
	}
	st.to = max(i+1, min(st.to, in.to))
	return st.to
}

// isLoopMacro recognises the likes of rep(i, 0, n), which a statement follows.
func (s *source) isLoopMacro(i int) bool {
	if !s.isC() || !s.isName(i) || s.at(i+1) != "(" {
		return false
	}
	body, _ := s.macroBody(s.at(i))
	after := s.next(i + 1)
	return s.is(body.from, "for while") && s.next(body.from+1) == body.to || s.at(after) == "{" || s.kind(after) == lexer.Word
}

func (s *source) cCompound(st *statement, in span) {
	keyword := s.at(st.from)
	st.kind = loop
	if among(keyword, "if switch synchronized try") {
		st.kind = compound
	}
	i := st.from + 1
	isConstexpr := s.at(i) == "constexpr"
	if isConstexpr {
		i++
	}
	if s.at(i) == "(" && keyword != "do" {
		parts := s.split(s.inside(i), ";")
		if keyword == "for" && len(parts) == 3 {
			st.condition = parts[1]
		} else if among(keyword, "if while") && len(parts) > 0 && !isConstexpr {
			st.condition = parts[len(parts)-1]
		}
		s.findBlocks(s.inside(i), st)
		i = s.next(i)
	}
	st.header = span{st.from, i}
	i = s.statement(span{i, in.to}, st)
	switch {
	case keyword == "if" && s.at(i) == "else":
		i = s.statement(span{i + 1, in.to}, st)
	case keyword == "do" && s.at(i) == "while":
		st.condition = s.inside(i + 1)
		i = s.next(i+1) + 1
	case keyword == "try":
		for i < in.to && s.is(i, "catch finally") {
			open := s.find(span{i, in.to}, "{")
			s.freeze(span{i, open})
			i = s.statement(span{open, in.to}, st)
		}
	}
	if s.declares(st.condition) && s.has(st.condition, "= {") {
		st.condition = span{}
	}
	st.to = i
}

func (s *source) goCompound(st *statement, in span) {
	// The braces of a literal in the header are followed by more of the header.
	open := s.find(in, "{")
	for open < in.to && s.next(open) < in.to && !s.isBodyEnd(s.next(open)) {
		open = s.find(span{s.next(open), in.to}, "{")
	}
	st.kind, st.header = compound, span{st.from, open}
	parts := s.split(span{st.from + 1, open}, ";")
	switch s.at(st.from) {
	case "if":
		st.condition = parts[len(parts)-1]
	case "for":
		st.kind = loop
		if !s.has(st.header, "range") {
			st.condition = parts[len(parts)/2]
		}
	}
	s.findBlocks(st.header, st)
	st.to = s.statement(span{open, in.to}, st)
	if s.at(st.to) == "else" {
		st.to = s.statement(span{st.to + 1, in.to}, st)
	}
}

func (s *source) isBodyEnd(after int) bool {
	t := s.token(after)
	return t.Text == "else" || t.Text == ";" && s.text[t.Start] == '\n'
}

// declares reports whether a statement introduces names, or may do so.
func (s *source) declares(in span) bool {
	if in.empty() {
		return false
	}
	if s.language == lexer.Go {
		return s.is(in.from, "var const type") || s.has(in, ":=")
	}
	if s.isType(in.from) || s.is(in.from, "using typedef static struct class enum") {
		return true
	}
	if body, _ := s.macroBody(s.at(in.from)); s.isType(body.from) && !body.empty() {
		return true
	}
	i := in.from
	for s.isName(i) {
		i++
		for s.token(i).inType || s.at(i) == "[" && s.at(i+1) == "]" {
			i = s.next(i)
		}
		if !s.is(i, ":: .") {
			return s.isName(i) || s.is(i, "* & &&")
		}
		i++
	}
	return false
}

// pythonStatements nests statements by the columns at which their lines start.
func (s *source) pythonStatements() {
	type block struct {
		*statement
		indent   int
		function *function
	}
	var open []block
	indent := 0
	for i := 0; i < len(s.tokens); i++ {
		if s.at(i) == ";" {
			continue
		}
		if before := s.token(i - 1); i == 0 || s.text[before.Start] == '\n' {
			indent = s.tokens[i].Start - before.End()
			for len(open) > 0 && open[len(open)-1].indent >= indent {
				open = open[:len(open)-1]
			}
		}
		var parent *statement
		if len(open) > 0 {
			parent = open[len(open)-1].statement
		}
		st := s.newStatement(i, parent)
		st.to = s.find(span{i, len(s.tokens)}, ";")
		colon := s.find(st.span, ":")
		if s.is(i, "if elif else for while def class try except finally with async") || colon == st.to-1 {
			st.kind, st.header, st.to = compound, span{i, colon}, colon
			if s.is(i, "for while") {
				st.kind = loop
			}
			if s.is(i, "if elif while") {
				st.condition = span{i + 1, colon}
			}
			opened := block{statement: st, indent: indent}
			if s.at(i) == "def" {
				opened.function = &function{st.span, s.at(i + 1), st.header}
				s.functions = append(s.functions, opened.function)
			}
			open = append(open, opened)
		}
		i = st.to
		for _, b := range open {
			if b.to = i; b.function != nil {
				b.function.to = i
			}
		}
	}
}

// body returns the statements directly under a compound statement or loop.
func (s *source) body(st *statement) []*statement {
	if len(st.children) > 0 && s.language != lexer.Python && s.at(st.children[0].from) == "{" {
		return st.children[0].children
	}
	return st.children
}

// inLoopHeader reports whether a token steers a loop.
func (s *source) inLoopHeader(i int) bool {
	st := s.token(i).statement
	return st != nil && st.kind == loop
}
