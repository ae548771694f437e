package statement

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// Taking the bounds out of an author's input section, so that a grammar's can stand in their place.
// Prose is only guessed at, so whatever may mean something else stays.

const (
	sign       = `\\(?:le|ge|lt|gt)(?:q|qslant)?(?:\b|\d)|<=|>=|[≤≥≦≧⩽⩾]|[\w}|)] *[<>] *[-\w\\|(]`
	boundWords = `\b(?:at most|at least|up to|(?:is|are|be|lies?) between|bounded by|exceed\w*|(?:more|less|greater|larger|smaller|longer) than)\b`
	operand    = `(?:\$[^$]+\$|-?\d[\w^*,]*\b)`
	// structure is markup that a sentence does not reach across.
	structure = `(?m:^[ \t]*(?:[-*+]|\d+\.) +|^#.*)|\\(?:begin|end|(?:sub)*section\*?)\{[^{}]*\}|\\item\b`
)

var (
	hasSign     = lazy.Regexp(sign)
	statesBound = lazy.Regexp(`(?is)(?:` + sign + `).*\d|\d.*(?:` + sign + `)|` + boundWords + `[^.;]{0,12}\d`)
	otherSense  = lazy.Regexp(`(?i)\b(?:if|when|unless|means?|otherwise)\b`)
	ofOutput    = lazy.Regexp(`(?i)\b(?:answers?|outputs?|results?)\b`)
	proseWord   = lazy.Regexp(`\\[A-Za-z]+|\pL{4,}`)
	token       = lazy.Regexp(`\\[A-Za-z]+|[A-Za-z]+|\d+`)

	verbatimBlock = lazy.Regexp("(?s)```.*?```|" + `\\begin\{verbatim\}.*?\\end\{verbatim\}`)
	aside         = lazy.Regexp(`(?:[ ~\t]|\n\b)*(?:\$\((?:[^()$]|\([^()$]*\))*\)\$|\\?\((?:[^()]|\([^()]*\))*\))`)
	boundedName   = lazy.Regexp(`(?i)\b(integers?|numbers?|and) \$[^$<\\]*(?:\\cdot[^$<\\]*)?(?:\\leq?|<=?) *` +
		`([^$<\\]+?) *(?:\\leq?|<=?)[^$]*\$`)
	boundedValues = lazy.Regexp(`(?i)\b(integers?|numbers?),? (?:each )?(?:between ` + operand + ` and|` +
		`from ` + operand + ` to) ` + operand + `(?:,? \(?inclusive\)?)?`)
	halfBoundedName = lazy.Regexp(`(?i)\b(integers?|numbers?|and) \$([A-Za-z]\w*) *(?:\\[lg]eq?|[<>]=?)[^$]*\$`)
	upperBound      = lazy.Regexp(`(?i)(?:,? (?:of|with|which is|that is))?(?: length)? (?:at least ` + operand + ` and )?` +
		`(?:at most|up to|not exceeding|no (?:more|greater|larger|longer) than|between ` + operand + ` and) ` +
		operand + `(?: characters| letters| digits)?(?: long| in length)?`)
	ofLayout    = lazy.Regexp(`(?i)\b(?:lines?|contain\w*|consist\w*|follow\w*)\b`)
	lastClause  = lazy.Regexp(`(?is),?\s+(?:where|with|such that|satisfying)\s+(.*)`)
	sentenceGap = lazy.Regexp(`\.(?:\s+|\z)|\n\s*\n|` + structure)
	emptyItem   = lazy.Regexp(`(?m)\\item\s*(\\item\b|\\end\b)|^[ \t]*(?:[-*+]|\d+\.)[ \t]*$\n?`)
	emptyList   = lazy.Regexp(`\\begin\{(?:itemize|enumerate)\}\s*\\end\{\w+\}`)

	latexConstraints = lazy.Regexp(`(?s)\\(?:sub)?section\*?\{(?:Constraints|Limits)\}.*?` +
		`(\\(?:sub)?section\b|\\(?:begin\{Output|end\{Input)\}|\z)`)
	nextSection    = lazy.Regexp(`\\section\b|\z`)
	scoringSection = lazy.Regexp(`(?is)(?:\\(?:sub)?section\*?\{|## )(?:scoring|subtasks?|partial \w+)\b` +
		`(.*?)(?:\\section\b|\n## |\z)`)
)

// Doubts are the sentences with a bound that could not be cut out: those that went whole, and those that stay.
type Doubts struct{ Dropped, Left []string }

// WithoutBounds takes the bounds out of the input section, and the constraints' section out of LaTeX. A whole
// sentence goes only if it has one of the names or numbers that the grammar states.
func (o Outline) WithoutBounds(stated []string) (Outline, Doubts) {
	if o.LaTeX {
		for _, part := range []*string{&o.Head, &o.Tail} {
			o.Constraints += latexConstraints().FindString(*part)
			*part = latexConstraints().ReplaceAllString(*part, "$1")
		}
	}
	if !o.HasInput {
		return o, Doubts{}
	}
	start, end := o.inputAt, len(o.Head)
	if o.LaTeX {
		heading := latexInput().FindStringIndex(o.Head)
		if heading == nil {
			return o, Doubts{}
		}
		start = heading[1]
		end = start + nextSection().FindStringIndex(o.Head[start:])[0]
	}
	s := &stripper{stated: stated}
	o.Head = o.Head[:start] + between(verbatimBlock(), o.Head[start:end], s.strip) + o.Head[end:]
	return o, s.Doubts
}

// StatesSubtasks reports whether a text has a section on scoring that gives bounds.
func StatesSubtasks(text string) bool {
	m := scoringSection().FindStringSubmatch(text)
	return m != nil && statesBound().MatchString(m[1])
}

// between rewrites the parts of a text that a pattern does not match.
func between(re *regexp.Regexp, text string, rewrite func(string) string) string {
	var out strings.Builder
	at := 0
	for _, m := range re.FindAllStringIndex(text, -1) {
		out.WriteString(rewrite(text[at:m[0]]) + text[m[0]:m[1]])
		at = m[1]
	}
	return out.String() + rewrite(text[at:])
}

type stripper struct {
	Doubts
	stated []string
}

// strip goes from the smallest cut to the largest.
func (s *stripper) strip(text string) string {
	text = between(sentenceGap(), aside().ReplaceAllStringFunc(text, s.stripAside), s.stripSentence)
	text = strings.NewReplacer(gone+". ", "", gone+".", "", gone, "").Replace(text)
	for emptyItem().MatchString(text) {
		text = emptyItem().ReplaceAllString(text, "$1")
	}
	return emptyList().ReplaceAllString(text, "")
}

func (s *stripper) stripAside(aside string) string {
	opensFormula := strings.HasPrefix(strings.TrimLeft(aside, " ~\t\n"), `\(`)
	isBound := onlyCompares(aside) || statesBound().MatchString(aside) && s.isRestated(aside)
	if isBound && !opensFormula && isWhole(aside) {
		return ""
	}
	return aside
}

// gone marks where a sentence was, so that its full stop can go too.
const gone = "\x00"

func (s *stripper) stripSentence(sentence string) string {
	if ofOutput().MatchString(sentence) {
		return sentence
	}
	words := strings.Trim(sentence, " \n")
	before, after, _ := strings.Cut(sentence, words)
	words = boundedName().ReplaceAllString(words, "$1 $$${2}$$")
	words = halfBoundedName().ReplaceAllString(words, "$1 $$${2}$$")
	words = boundedValues().ReplaceAllString(words, "$1")
	if m := lastClause().FindStringSubmatch(words); m != nil && onlyCompares(m[1]) && isWhole(m[1]) {
		words = strings.TrimSuffix(words, m[0])
	}
	isBound := func() bool { return statesBound().MatchString(words) && s.isRestated(words) }
	// A sentence on the layout also says what the values mean, so it cannot go whole.
	saysMore := ofLayout().MatchString(words) || !isWhole(words)
	if saysMore && isBound() {
		words = upperBound().ReplaceAllString(words, "")
	}
	switch quoted := strings.Join(strings.Fields(words), " "); {
	case !isBound():
	case saysMore:
		s.Left = append(s.Left, quoted)
	default:
		s.Dropped, words = append(s.Dropped, quoted), gone
	}
	return before + words + after
}

// onlyCompares reports whether a text is comparisons, with only the words that join them.
func onlyCompares(text string) bool {
	isProse := func(word string) bool { return word[0] != '\\' && word != "each" && word != "every" }
	return hasSign().MatchString(text) && !slices.ContainsFunc(proseWord().FindAllString(text, -1), isProse)
}

// isWhole reports whether a text can go without breaking the markup around it.
func isWhole(text string) bool {
	return strings.Count(text, "$")%2 == 0 && strings.Count(text, "{") == strings.Count(text, "}") &&
		strings.Count(text, `\[`) == strings.Count(text, `\]`) &&
		!strings.Contains(text, "&") && !strings.Contains(text, "\n|") && !strings.Contains(text, "\n\n")
}

func (s *stripper) isRestated(text string) bool {
	if otherSense().MatchString(text) || ofOutput().MatchString(text) {
		return false
	}
	return slices.ContainsFunc(token().FindAllString(text, -1), func(word string) bool {
		isCommon := slices.Contains([]string{"0", "1", "2", "A"}, word) || word == "a" && !strings.Contains(text, "a_")
		return !isCommon && slices.ContainsFunc(s.stated, func(name string) bool { return strings.EqualFold(name, word) })
	})
}
