package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

type section uint8

const (
	inInput section = iota
	inConstraints
	inLegend
)

// A passage is one sentence, or one block that draws the input's format.
type passage struct {
	text    string
	tokens  []token
	section section
	block   bool
	bullet  bool
}

// split cuts a section into passages. A line break ends a sentence unless the
// text is merely wrapped there.
func split(text string, in section) []passage {
	var passages []passage
	var prose, block []string
	flush := func() {
		if len(block) > 0 {
			text := strings.Join(block, "\n")
			passages = append(passages, passage{text: text, tokens: lex(strings.ReplaceAll(text, "|", "")), section: in, block: true})
		}
		text, bullet := strings.CutPrefix(strings.Join(prose, " "), "* ")
		for i, s := range sentences(text) {
			body := s
			if !strings.HasSuffix(s, "...") {
				body = strings.TrimSuffix(s, ".")
			}
			passages = append(passages, passage{text: s, tokens: lex(body), section: in, bullet: bullet && i == 0})
		}
		prose, block = nil, nil
	}
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case line == "" && len(block) > 0:
		case len(prose) > 0 && (wraps(prose[len(prose)-1], line) || wrapsAtFormula(prose[len(prose)-1], line)):
			prose = append(prose, line)
		case in == inInput && isFormatLine(line):
			if len(prose) > 0 {
				flush()
			}
			block = append(block, line)
		default:
			flush()
			if line != "" {
				prose = []string{line}
			}
		}
	}
	flush()
	return passages
}

// wraps reports whether next continues the sentence on line.
func wraps(line, next string) bool {
	if strings.TrimSpace(line) == "" || next == "" || strings.HasPrefix(next, "* ") || strings.HasSuffix(line, ":") {
		return false
	}
	if strings.Count(line, "(") > strings.Count(line, ")") {
		return true
	}
	const shortestWrapped = 5
	words := strings.Fields(line)
	last := words[len(words)-1]
	switch {
	case strings.HasSuffix(last, ".") && !strings.HasSuffix(last, "..."):
		return false
	case len(last) > 1 && isFunctionWord(last) && last != "is" || strings.ContainsAny(last[len(last)-1:], ",=<"):
		return true
	}
	first, _ := utf8.DecodeRuneInString(next)
	opening, _, _ := strings.Cut(next, " ")
	continues := first == '(' || first == '—' || unicode.IsLower(first) && len(opening) > 1 && !strings.Contains(opening, "_")
	startsFormula := strings.ContainsAny(next, "<>=") && !strings.HasPrefix(next, "(")
	inProse := len(words) >= shortestWrapped && !strings.ContainsAny(line, "<>=")
	return !isFormatLine(next) && (continues && len(words) >= shortestWrapped || inProse && !startsFormula && !unicode.IsUpper(first))
}

var (
	breaksOff     = lazy.Regexp(`^.{40,} [a-z-]{3,}$`)
	opensFormula  = lazy.Regexp(`^[-|]?(?:\d|\pL\b|\pL_)(?:.*[^.])?\.(?: |$)`)
	opensSentence = lazy.Regexp(`^(?:\S+, )*\S+ (?:and \S+ )?(?:is|are|will|consists?|contains?|has|lines)\b`)
)

// wrapsAtFormula reports whether a long line breaks off at a word, and the next
// goes on with a formula. A list of bounds, one to a line, has no full stops.
func wrapsAtFormula(line, next string) bool {
	return breaksOff().MatchString(line) && opensFormula().MatchString(next) &&
		!opensSentence().MatchString(next) && !isFormatLine(next)
}

var (
	sentenceEnd  = lazy.Regexp(`[^\s.][.!?] +(?:[\p{Lu}\d|]|[a-z](?:_|i\b|-th| (?:is|contains|consists|will)\b))`)
	abbreviation = lazy.Regexp(`(?:\b[ie]\. ?[eg]\.|\b(?:[ie]|Mrs?|Dr)\.|["'` + "`" + `][.!?])$`)
)

func sentences(text string) []string {
	var out []string
	start := 0
	for _, m := range sentenceEnd().FindAllStringIndex(text, -1) {
		end := m[0] + strings.IndexByte(text[m[0]:], ' ')
		s := text[start:end]
		closesQuote := strings.Count(s, `"`)%2 == 0 && strings.Count(s, "`")%2 == 0
		if abbreviation().MatchString(s) && (!closesQuote || unicode.IsLetter(rune(s[len(s)-2]))) {
			continue
		}
		out = append(out, strings.TrimSpace(s))
		start = end
	}
	if rest := strings.TrimSpace(text[start:]); rest != "" {
		out = append(out, rest)
	}
	return out
}

// isFormatLine reports whether a line names values, as "N A_1 ... A_N" does,
// and is not a sentence or a formula.
func isFormatLine(line string) bool {
	if isEllipsisLine(line) {
		return true
	}
	names, english := 0, 0
	for _, t := range lex(line) {
		switch {
		case t.kind == wordToken && t.subs == nil && len(t.text) > 2 && isFunctionWord(strings.ToLower(t.text)):
			return false
		case t.is(",") && !strings.Contains(line, ", "), t.is(".") && joinedByPoint().MatchString(line):
		case t.kind == wordToken && t.subs == nil && len(t.text) > 3 && !strings.ContainsAny(t.text, "0123456789"):
			english++
		case t.kind == wordToken:
			names++
		case t.kind == symbolToken && !strings.Contains("+-:|/?'", t.text):
			return false
		}
	}
	switch {
	case strings.HasSuffix(line, ":"):
		return false
	case english == 0:
		return line != ""
	}
	return english < names || english <= 3 && line == strings.ToLower(line)
}

var joinedByPoint = lazy.Regexp(`^[A-Z]\w?(?:\.[A-Z]\w?)+$`)

func isEllipsisLine(line string) bool { return line != "" && strings.Trim(line, ".:* ") == "" }

var someTests = lazy.Regexp(`(?i)\b(?:pretests|(?:in|for) hacks?|hack format|subtask \d|subscores|` +
	`points will be awarded|[1-9]\d? ?% (?:are|of(?: \w+){0,3} (?:test|case|score|point|data|input|grad|mark)\w*)|` +
	`[1-9]\d ?points (?:are|of)|(?:for|worth) [1-9]\d? points)\b`)

// withoutSubtasks sets apart what holds for only some tests, with any list under it.
func withoutSubtasks(passages []passage) (always, partial []passage) {
	listed := false
	for _, p := range passages {
		if !p.bullet || !listed {
			if !someTests().MatchString(p.text) {
				always, listed = append(always, p), false
				continue
			}
			listed = strings.HasSuffix(p.text, ":")
		}
		partial = append(partial, p)
	}
	return always, partial
}

// scoringRows returns the cells of a table of subtasks, or its sentences.
func scoringRows(scoring string) []passage {
	return split(strings.ReplaceAll(scoring[:min(len(scoring), maxSectionSize)], "&", "\n\n"), inConstraints)
}

var asksToWrite = lazy.Regexp(`(?i)\b(?:print|printed|output|ask)\b`)

// withoutDialogue keeps, of an interactive problem's input, what comes before the program first writes.
func withoutDialogue(passages []passage) []passage {
	drawn, writes := false, false
	return slices.DeleteFunc(passages, func(p passage) bool {
		writes = writes || drawn && asksToWrite().MatchString(p.text)
		drawn = drawn || p.block
		return writes && p.section == inInput
	})
}

// outputPromises returns the guarantees that stand in the output section, which are read as the story's are.
func outputPromises(output string) []passage {
	return slices.DeleteFunc(split(output[:min(len(output), maxSectionSize)], inLegend), func(p passage) bool {
		return !strings.Contains(p.text, "guarantee")
	})
}
