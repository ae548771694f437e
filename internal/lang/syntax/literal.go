package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scanString reads a quoted literal. A backslash that starts no escape stands
// for itself, so that regex("\d+") reads as it looks.
func (s *scanner) scanString() {
	curly := s.peek(0) != '"'
	s.offset++
	var value strings.Builder
	for !s.atLineEnd() {
		r := s.peek(0)
		s.offset++
		switch {
		case r == '"' || curly && isCurlyQuote(r):
			s.emit(stringToken, quoteString(value.String())).value = value.String()
			return
		case r == '\\':
			value.WriteRune(s.escape())
		default:
			value.WriteRune(r)
		}
	}
	s.fail(`end it with " on the same line`, "this string is never closed")
}

// escape reads what follows a backslash in a string.
func (s *scanner) escape() rune {
	if i := strings.IndexRune(`"\ntr`, s.peek(0)); i >= 0 {
		s.offset++
		return rune("\"\\\n\t\r"[i])
	}
	if s.peek(0) != 'u' {
		return '\\'
	}
	digits := s.text[s.offset+1 : min(s.offset+5, len(s.text))]
	code, err := strconv.ParseUint(string(digits), 16, 16)
	if err != nil || len(digits) < 4 || !utf8.ValidRune(rune(code)) {
		s.fail(`write four hexadecimal digits, as in \u2212, or \\u for a backslash and a u`, `this string has a bad \u escape`)
		return utf8.RuneError
	}
	s.offset += 5
	return rune(code)
}

// quoteString is the inverse of scanString.
func quoteString(value string) string {
	var b strings.Builder
	b.WriteByte('"')
	for i, r := range value {
		switch short := strings.IndexRune("\"\n\t\r", r); {
		case short >= 0:
			b.WriteString(`\` + `"ntr`[short:short+1])
		case r == '\\' && !standsAlone(value[i+1:]):
			b.WriteString(`\\`)
		case r <= 0xffff && (fold(r) != r || !unicode.IsPrint(r)):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// standsAlone reports whether a backslash before rest needs no doubling.
func standsAlone(rest string) bool {
	return rest != "" && ' ' <= rest[0] && rest[0] <= '~' && !strings.ContainsRune(`"\ntru`, rune(rest[0]))
}

// scanSquare reads a class, or the bracket that opens a counter.
func (s *scanner) scanSquare() {
	n := 1
	for ; s.peek(n) != ']'; n++ {
		if s.peek(n) == '\\' {
			n++
		}
		if s.peek(n) == '\n' || s.peek(n) == endOfText {
			s.fail(`end it with ] on the same line; a ] inside it is written \]`, `"[" is never closed`)
			s.restOfLine()
			return
		}
	}
	if s.inLayout() && s.arrow && !strings.ContainsRune("{?+*", s.peek(n+1)) {
		name := s.span(1, isAlnum)
		if isLetter(s.peek(1)) && (name == n-1 || s.peek(1+name) == '_') {
			s.push(plainToken, s.take(1))
			return
		}
		s.fail("add {1} for one character; [n] with no count is the variable n", "a class in an arrow rule needs a count")
	}
	if s.last().kind == nameToken && !s.gap && !s.inLayout() {
		s.fail("write a_i or a_{i+1}", "a subscript is not written in square brackets")
	}
	text := s.take(n + 1)
	chars, problem := classMembers(text[1 : len(text)-1])
	if problem != "" {
		s.fail(`a class holds printable ASCII and ranges, as in [a-z0-9_]; \ escapes ], \, ^ and -`, "%s", problem)
	}
	s.emit(classToken, text).value = chars
}

// classMembers lists the characters of a class in order, or says what is wrong with it.
func classMembers(body string) (chars, problem string) {
	body, negated := strings.CutPrefix(body, "^")
	if i := strings.IndexFunc(body, func(r rune) bool { return r < ' ' || r > '~' }); i >= 0 {
		r, _ := utf8.DecodeRuneInString(body[i:])
		return "", fmt.Sprintf("%q is not printable ASCII", r)
	}
	if body == "" {
		return "", "this class is empty"
	}
	next := func() byte {
		c := body[0]
		if c == '\\' && len(body) > 1 {
			body = body[1:]
			if c = body[0]; isAlnum(rune(c)) {
				problem = fmt.Sprintf(`\%c is not an escape in a class`, c)
			}
		}
		body = body[1:]
		return c
	}
	var member ['~' + 1]bool
	for first := true; body != ""; first = false {
		if body[0] == '-' && !first && len(body) > 1 {
			return "", "a - in the middle of a class must join two characters"
		}
		low := next()
		high := low
		if len(body) > 1 && body[0] == '-' {
			body = body[1:]
			if high = next(); high < low {
				return "", fmt.Sprintf("the range %c-%c runs backwards", low, high)
			}
		}
		for c := low; c <= high; c++ {
			member[c] = true
		}
	}
	var list []byte
	for c := byte(' '); c <= '~'; c++ {
		if member[c] != negated && (!negated || c != ' ') {
			list = append(list, c)
		}
	}
	if list == nil {
		return "", "this class is empty"
	}
	return string(list), problem
}

// ClassText spells the class of chars, which are printable ASCII in ascending order.
func ClassText(chars string) string {
	var b strings.Builder
	b.WriteByte('[')
	for i := 0; i < len(chars); i++ {
		end := i
		for end+1 < len(chars) && chars[end+1] == chars[end]+1 && isAlnum(rune(chars[end])) && isAlnum(rune(chars[end+1])) {
			end++
		}
		if strings.IndexByte(`]\^-`, chars[i]) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(chars[i])
		if end-i >= 2 {
			b.WriteString("-" + chars[end:end+1])
			i = end
		}
	}
	b.WriteByte(']')
	return b.String()
}

// scanCheck reads `check` and its source, which is in another language. Only
// its strings, brackets and comments matter here, to find where it ends.
func (s *scanner) scanCheck() {
	s.emit(plainToken, s.take(len("check")))
	s.blanks()
	s.start = s.cursor
	var source strings.Builder
	depth := 0
	for s.peek(0) != endOfText && (depth > 0 || s.peek(0) != '\n' && !s.lookingAt("//")) {
		switch r := s.peek(0); {
		case s.lookingAt("//"):
			source.WriteString(s.restOfLine())
		case r == '\n':
			source.WriteByte('\n')
			s.read++
			s.newline()
		case strings.ContainsRune("\"'`“”„‘’", r):
			s.copyCheckString(&source)
		case asciiSymbol(r) != "":
			source.WriteString(s.symbol())
		case isInvisible(r):
			s.offset++
		default:
			if strings.ContainsRune("([{", r) {
				depth++
			} else if strings.ContainsRune(")]}", r) {
				depth = max(depth-1, 0)
			}
			if depth > maxNesting {
				s.fail("split it into several checks", "brackets nest deeper than the limit of %d", maxNesting)
			}
			source.WriteString(s.take(1))
		}
	}
	if depth > 0 {
		s.fail("add the missing bracket", "a bracket in this check is never closed")
		s.cursor = s.start
		s.restOfLine()
	}
	if text := strings.TrimRightFunc(source.String(), isBlank); text != "" {
		s.emit(rawToken, text).value = text
	}
}

// copyCheckString copies one string of a check, with straight quotes around it.
func (s *scanner) copyCheckString(source *strings.Builder) {
	closers := string(s.peek(0))
	switch {
	case isCurlyQuote(s.peek(0)):
		closers = `"“”`
	case s.peek(0) >= utf8.RuneSelf:
		closers = "'‘’"
	}
	source.WriteByte(closers[0])
	for s.offset++; !s.atLineEnd(); source.WriteString(s.take(1)) {
		if strings.ContainsRune(closers, s.peek(0)) {
			s.offset++
			source.WriteByte(closers[0])
			return
		}
		if s.peek(0) == '\\' && closers != "`" && s.peek(1) != '\n' && s.peek(1) != endOfText {
			source.WriteString(s.take(1))
		}
	}
	s.fail("end it on the same line", "a string in this check is never closed")
}
