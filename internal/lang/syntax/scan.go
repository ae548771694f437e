package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

// A scanner cuts the text into logical lines of tokens. It settles all that
// depends on gaps or on context, so that the grammar needs no look-ahead:
// which `|` opens, which `-` is a sign, whether `[n]` is a class or a counter.
type scanner struct {
	file string
	text []rune
	cursor
	// given is a lead that the text leaves out.
	given string
	read  int // how many tokens, those read twice after an error included

	// The rest describes the logical line being read.
	tokens   []token
	open     []token  // brackets not yet closed
	comments []string // those inside the line, then the one that ends it
	trailing bool     // the last of comments ends the line
	layout   bool     // outside brackets there are items, not expressions
	arrow    bool     // the line began as a rule's head
	lead     string   // the text of its leadToken
	start    cursor   // of the current token
	gap      bool     // before the current token
	failure  diag.List
}

type cursor struct{ offset, line, lineStart int }

const endOfText rune = -1

func (s *scanner) peek(ahead int) rune {
	if s.offset+ahead >= len(s.text) {
		return endOfText
	}
	return fold(s.text[s.offset+ahead])
}

func (s *scanner) lookingAt(prefix string) bool {
	for i := range len(prefix) {
		if s.peek(i) != rune(prefix[i]) {
			return false
		}
	}
	return true
}

func (s *scanner) atLineEnd() bool { return s.peek(0) == '\n' || s.peek(0) == endOfText }

// span counts the characters from ahead on that satisfy ok.
func (s *scanner) span(ahead int, ok func(rune) bool) int {
	n := 0
	for r := s.peek(ahead); r != endOfText && ok(r); r = s.peek(ahead + n) {
		n++
	}
	return n
}

// take consumes n characters of one physical line and returns them folded.
func (s *scanner) take(n int) string {
	s.offset += n
	return strings.Map(fold, string(s.text[s.offset-n:s.offset]))
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\f' || isInvisible(r) }

// blanks consumes white space and returns its spaces and tabs.
func (s *scanner) blanks() string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '\t' {
			return r
		}
		return -1
	}, s.take(s.span(0, isBlank)))
}

// restOfLine consumes up to the line's end and returns it as written.
func (s *scanner) restOfLine() string {
	from := s.offset
	s.offset += s.span(0, func(r rune) bool { return r != '\n' })
	return strings.TrimRightFunc(string(s.text[from:s.offset]), func(r rune) bool { return isBlank(fold(r)) })
}

func (s *scanner) newline() {
	if s.peek(0) == '\n' {
		s.cursor = cursor{s.offset + 1, s.line + 1, s.offset + 1}
	}
}

func (s *scanner) position(c cursor) diag.Pos {
	return diag.Pos{File: s.file, Line: c.line, Column: c.offset - c.lineStart + 1}
}

// failAt records an error unless the line has one: the rest would be its echoes.
func (s *scanner) failAt(at diag.Pos, hint, format string, args ...any) {
	if s.failure == nil {
		s.failure.Errorf(at, hint, format, args...)
	}
}

func (s *scanner) fail(hint, format string, args ...any) {
	s.failAt(s.position(s.start), hint, format, args...)
}

func (s *scanner) emit(kind lexer.TokenType, text string) *token {
	s.tokens = append(s.tokens, token{kind: kind, text: text, pos: s.position(s.start), glued: !s.gap})
	return &s.tokens[len(s.tokens)-1]
}

func (s *scanner) last() token {
	if len(s.tokens) == 0 {
		return token{}
	}
	return s.tokens[len(s.tokens)-1]
}

// innermost returns the text of the last open bracket, or "".
func (s *scanner) innermost() string {
	if len(s.open) == 0 {
		return ""
	}
	return s.open[len(s.open)-1].text
}

func (s *scanner) inLayout() bool {
	return s.layout && (len(s.open) == 0 || s.open[len(s.open)-1].kind == groupToken)
}

func (s *scanner) inArrow() bool { return s.arrow && s.inLayout() }

// scanLine reads one logical line and leaves the cursor at its end.
func (s *scanner) scanLine(inBlock bool) {
	*s = scanner{file: s.file, text: s.text, cursor: s.cursor, given: s.given, read: s.read, tokens: s.tokens[:0], start: s.cursor, gap: true}
	first := s.cursor
	switch word := string(s.text[s.offset : s.offset+s.span(0, isAlnum)]); {
	case s.given != "" && !s.leads(word):
		s.lead = s.emit(leadToken, s.given).text
	case !inBlock && s.leads(word):
		s.scanLead(word)
	case word == "check":
		s.scanCheck()
	case word == "subtask":
		s.scanSubtask()
	case inBlock && wordKind(word) == nameToken:
		s.layout = true
		s.emit(layoutToken, "")
	case s.peek(0) == '<' && isLetter(s.peek(1)):
		s.layout, s.arrow = true, true
	}
	for len(s.open) <= maxNesting {
		if s.blanks() != "" {
			s.gap = true
		}
		s.start = s.cursor
		switch s.read++; {
		case s.read > maxTokens:
			s.fail("is this a test input, given in place of its grammar?", "the grammar is longer than the limit of %d tokens", maxTokens)
			s.offset = len(s.text)
			return
		case s.lookingAt("//"):
			s.comments, s.trailing = append(s.comments, s.restOfLine()), true
		case s.peek(0) == '\n' && s.continues():
			s.newline()
			s.gap, s.trailing = true, false
		case s.atLineEnd():
			if len(s.open) > 0 {
				s.abandon(first)
			}
			return
		default:
			s.scanToken()
			s.gap = false
		}
	}
	if s.line == first.line {
		s.fail("name a part of it with let", "brackets nest deeper than the limit of %d", maxNesting)
	}
	s.abandon(first)
}

// continues reports whether an open bracket carries the line on.
func (s *scanner) continues() bool {
	for _, t := range s.open {
		if c := closerOf(t.text); c == ")" || c == "}" {
			return true
		}
	}
	return false
}

// abandon gives up a line with an open bracket, and returns to the end of its
// first physical line so that the lines it swallowed are read on their own.
func (s *scanner) abandon(first cursor) {
	if s.failure != nil && s.failure[0].Line > first.line {
		s.failure = nil
	}
	s.unclosed(s.open[0])
	s.cursor = first
	s.restOfLine()
}

func (s *scanner) unclosed(t token) {
	s.failAt(t.pos, "add the missing "+closerOf(t.text), "%s is never closed", quoted(t.text))
}

func closerOf(opener string) string {
	switch {
	case opener == "":
		return ""
	case opener == "{":
		return "}"
	case opener == "[":
		return "]"
	case opener == "|":
		return "|"
	case opener[0] == '<':
		return ">"
	}
	return ")"
}

func (s *scanner) push(kind lexer.TokenType, text string) {
	s.open = append(s.open, *s.emit(kind, text))
}

func (s *scanner) pop(closer string) {
	s.emit(closeToken, closer)
	for i := len(s.open) - 1; i >= 0; i-- {
		if closerOf(s.open[i].text) == closer {
			if i < len(s.open)-1 {
				s.unclosed(s.open[i+1])
			}
			s.open = s.open[:i]
			return
		}
	}
	s.fail("remove it, or add the bracket that it closes", "%s closes nothing", quoted(closer))
}

func (s *scanner) scanToken() {
	r := s.peek(0)
	switch {
	case s.lead != "" && s.scanAimToken():
	case r == '\x1b':
		s.fail("save it again without colours", "this line has a terminal's colour codes")
		s.restOfLine()
	case s.lookingAt("```"):
		s.fail("remove this line", "this is a Markdown fence, not part of a grammar")
		s.restOfLine()
	case isLetter(r):
		s.scanWord()
	case isDigit(r), r == '-' && isDigit(s.peek(1)) && s.inLayout():
		s.scanNumber()
	case r == '"' || isCurlyQuote(r):
		s.scanString()
	case r == '[':
		s.scanSquare()
	case r == '<' && s.inLayout() && isLetter(s.peek(1)):
		s.scanAngle()
	case r == '(' && s.inArrow():
		s.push(groupToken, s.take(1))
	case r == '(' || r == '{':
		s.push(openToken, s.take(1))
	case r == '|' && !s.inLayout() && !s.last().endsOperand():
		s.push(openToken, s.take(1))
	case r == ')' || r == '}' || r == ']', string(r) == closerOf(s.innermost()):
		s.pop(s.take(1))
	case strings.ContainsRune("?+*", r) && !s.gap && s.last().kind == classToken:
		s.emit(quantifierToken, s.take(1))
	case strings.ContainsRune("?+*", r) && s.inArrow():
		s.scanRepeat()
	default:
		s.scanSymbol()
	}
}

// scanRepeat reads the sign after an item, and refuses one that could be meant otherwise.
func (s *scanner) scanRepeat() {
	previous, after := s.last(), s.span(1, isBlank)
	isValue := previous.kind == nameToken || previous.kind == numberToken || previous.text == "}"
	switch sign := string(s.peek(0)); {
	case previous.kind == closeToken && previous.text == "]":
		s.fail("put the counter in a group: ([n])"+sign, "after square brackets, %s is the count of a class", sign)
	case previous.kind == repeatToken:
		s.fail("put the item and its first sign in a group", "an item takes only one of ?, * and +")
	case sign != "?" && isValue && isAlnum(s.peek(1+after)) && s.gap == (after > 0):
		s.fail(hintLayoutArithmetic+"; to repeat an item, leave a gap only after the sign", "a line of the layout holds no arithmetic")
	}
	s.emit(repeatToken, s.take(1))
}

func (s *scanner) scanWord() {
	n := s.span(0, isAlnum)
	// No name can follow an operand among a function's arguments, so only there is by a keyword.
	inCall := len(s.innermost()) > 1 && closerOf(s.innermost()) == ")"
	if inCall && s.last().endsOperand() && n == len("by") && s.lookingAt("by") {
		s.emit(infixToken, s.take(n))
		return
	}
	isKeyword := wordKind(string(s.text[s.offset:s.offset+n])) != nameToken
	// Only a function's name may hold an underscore, as in simple_directed.
	if s.last().text != "_" || closerOf(s.innermost()) == ">" {
		long := s.spanAtMost(maxFunctionName, func(r rune) bool { return isAlnum(r) || r == '_' })
		if s.peek(long) == '(' && !isKeyword && (!s.inLayout() || s.arrow && s.lookingAt("regex(")) {
			s.push(openToken, s.take(long+1))
			return
		}
	}
	word := s.take(n)
	switch {
	case n > maxWord:
		s.fail("use a shorter name", "this name is longer than the limit of %d characters", maxWord)
	case isReserved(word):
		s.fail("choose another name", "%s is a reserved word", quoted(word))
	}
	s.emit(wordKind(word), word)
}

// maxFunctionName keeps the look for a function's `(` from being quadratic.
const maxFunctionName = 64

func (s *scanner) spanAtMost(limit int, ok func(rune) bool) int {
	return s.span(0, func(r rune) bool { limit--; return limit >= 0 && ok(r) })
}

func (s *scanner) scanNumber() {
	previous := s.last()
	n := 1 + s.span(1, isDigit)
	for s.peek(n) == '_' {
		// In a subscript only thousands count, or a_1_2 would quietly be a_12.
		group := s.span(n+1, isDigit)
		if group == 0 || group != 3 && previous.text == "_" {
			break
		}
		n += 1 + group
	}
	if s.peek(n) == '.' && isDigit(s.peek(n+1)) {
		n += 1 + s.span(n+1, isDigit)
	}
	if s.peek(n) == 'e' || s.peek(n) == 'E' {
		digits := n + 1
		if s.peek(digits) == '-' || s.peek(digits) == '+' {
			digits++
		}
		if count := s.span(digits, isDigit); count > 0 {
			n = digits + count
		}
	}
	text := s.take(n)
	if n > maxWord {
		s.fail("write it as a power, such as 10^100", "this number is longer than the limit of %d digits", maxWord)
	}
	if text[0] == '-' && !s.gap && (previous.kind == nameToken || previous.kind == numberToken || previous.text == "}") {
		s.fail(hintLayoutArithmetic, "a line of the layout holds no arithmetic")
	}
	s.emit(numberToken, text)
}

// scanAngle reads `<s>`, `<n>` or the start of a rule's name.
func (s *scanner) scanAngle() {
	if s.lookingAt("<s>") || s.lookingAt("<n>") {
		s.emit(markToken, s.take(3))
		return
	}
	text := s.take(1 + s.span(1, isAlnum))
	if text[1] >= 'a' {
		s.fail("write <"+strings.ToUpper(text[1:2])+clip(text[2:])+">; a variable needs no angle brackets", "a rule's name starts with a capital")
	}
	s.push(ruleToken, text)
}

func (s *scanner) scanSymbol() {
	text := s.symbol()
	kind := plainToken
	switch text {
	case "...", "ε":
		kind = markToken
	case "-":
		kind = infixToken
		if !s.last().endsOperand() {
			kind = prefixToken
		}
	case "+", "*", "/", "%", "^", "<", "<=", "=", "!=", ">=", ">", ",", "..":
		kind = infixToken
	case "_":
		if s.gap || isBlank(s.peek(0)) {
			s.fail("write a subscript with no gaps: a_i", "there is a gap beside this underscore")
		}
	}
	s.emit(kind, text)
}

func (s *scanner) symbol() string {
	for _, long := range [...]string{"...", "..", "->", "<=", ">=", "!=", "=="} {
		if s.lookingAt(long) {
			return strings.Replace(s.take(len(long)), "==", "=", 1)
		}
	}
	if ascii := asciiSymbol(s.peek(0)); ascii != "" {
		s.offset++
		return ascii
	}
	return s.take(1)
}

func (s *scanner) scanSubtask() {
	s.emit(plainToken, s.take(len("subtask")))
	s.scanName()
}

// scanName reads that of a subtask or an aim.
func (s *scanner) scanName() {
	s.blanks()
	s.start = s.cursor
	if n := s.span(0, isAimName); n > 0 {
		name := s.take(n)
		s.emit(rawToken, name).value = name
	}
}
