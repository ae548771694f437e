package statement

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// What a statement says apart from its input: its language, and how answers are judged.

var (
	markupOrMath = lazy.Regexp(`\$[^$]*\$|\\[A-Za-z]+|<[^<>]*>`)
	englishWord  = lazy.Regexp(`(?i)\b(?:the|and|that|with|each|are|you|from|which|line|contains|given|integers?)\b`)
	longWord     = lazy.Regexp(`\pL{3,}`)
)

// isForeign reports whether prose is in another language than English, in which about a fifth
// of the longer words are among a few common ones. Other scripts may not space their words.
func isForeign(prose string) bool {
	const fewestWords, fewestLetters = 20, 20
	prose = markupOrMath().ReplaceAllString(prose, " ")
	otherScript := 0
	for _, r := range prose {
		if unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Greek) {
			otherScript++
		}
	}
	words, english := len(longWord().FindAllString(prose, -1)), len(englishWord().FindAllString(prose, -1))
	return (words >= fewestWords || otherScript >= fewestLetters) && 25*english < words
}

var (
	sentenceBreak = lazy.Regexp(`[.!?]\s+|\n\s*\n`)
	anyAnswer     = lazy.Regexp(`(?i)\b(?:print|output|return|find) any\b(?: \w+)?|\bany (?:one )?of them\b|` +
		`\b(?:multiple|several|many|more than one) (?:\w+ ){0,2}(?:answers?|solutions?)\b.*\bany\b|` +
		`\bin (?:any|an arbitrary|arbitrary) order\b|\bany (?:\w+ ){0,5}(?:is|will be) (?:accepted|considered correct)`)
	onlySpelling  = lazy.Regexp(`(?i)\bcase\b.*\b(?:upper|lower)|\b(?:upper|lower).*case\b|\bany (?:case|register)\b|error`)
	speaksOfError = lazy.Regexp(`(?i)\b(?:error|precision|accura|tolerance|differ|within|absolute|relative)`)
	smallNumber   = lazy.Regexp(`(?:\b(\d(?:\.\d+)?) ?\* ?)?10 ?\^ ?[{(]? ?[-—] ?(\d{1,2})|` +
		`\b(\d(?:\.\d+)?)[eE] ?[-—] ?(\d{1,2})|\b(0\.0*[1-9]\d*)( ?%)?`)
	decimalPlaces = lazy.Regexp(`(?i)\b(\w+) (?:correct )?(?:decimal places|decimals|digits after (?:the )?(?:decimal )?point)`)
	interaction   = lazy.Regexp(`(?i)\bis an? (?:interactive|reactive) (?:problem|task)|\b(?:problem|task) is interactive`)
)

// SeveralAnswers returns a sentence by which more than one output is right, or "".
func (s *Statement) SeveralAnswers() string {
	for _, sentence := range sentenceBreak().Split(s.Output+"\n\n"+s.Legend, -1) {
		inStory := !strings.Contains(s.Output, sentence)
		speaksOfOutput := strings.Contains(sentence, "rint") || strings.Contains(sentence, "utput")
		if anyAnswer().MatchString(sentence) && !onlySpelling().MatchString(sentence) && (!inStory || speaksOfOutput) {
			return strings.Join(strings.Fields(strings.TrimSuffix(sentence, ".")), " ")
		}
	}
	return ""
}

// Tolerance returns the error that the output section allows in a number, or 0 if it states none.
// An answer that is to have k decimal places is allowed one unit in the last.
func (s *Statement) Tolerance() float64 {
	sentences := sentenceBreak().Split(s.Output, -1)
	for _, sentence := range sentences {
		m := smallNumber().FindStringSubmatch(sentence)
		if m == nil || !speaksOfError().MatchString(sentence) {
			continue
		}
		number := cmp.Or(m[1], m[3], m[5], "1") + "e-" + cmp.Or(m[2], m[4], "0")
		if m[6] != "" {
			number = m[5] + "e-2"
		}
		tolerance, _ := strconv.ParseFloat(number, 64) // the pattern admits only numbers
		return tolerance
	}
	if m := decimalPlaces().FindStringSubmatch(s.Output); m != nil && !strings.Contains(s.Output, "exactly") {
		if places, ok := SmallNumber(m[1]); ok && places > 0 {
			return math.Pow10(-places)
		}
	}
	return 0
}

// Interactive reports whether the statement says that the program talks to the judge.
func (s *Statement) Interactive() bool {
	return strings.Contains(strings.ToLower(s.Text), "active") && interaction().MatchString(s.Text)
}

// SmallNumber reads a number up to sixteen, in digits or as a word.
func SmallNumber(word string) (int, bool) {
	const spelled = "zero one two three four five six seven eight nine ten " +
		"eleven twelve thirteen fourteen fifteen sixteen"
	n := 0
	for w := range strings.FieldsSeq(spelled) {
		if w == word || strconv.Itoa(n) == word {
			return n, true
		}
		n++
	}
	return 0, false
}
