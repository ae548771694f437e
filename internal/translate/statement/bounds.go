package statement

import (
	"regexp"
	"slices"
	"strings"
)

// Taking the bounds out of an author's input section, so that a grammar's can stand in their place.
// Prose is only guessed at, so whatever may mean something else stays.

const (
	sign       = `\\(?:le|ge|lt|gt)(?:q|qslant)?(?:\b|\d)|<=|>=|[≤≥≦≧⩽⩾]|[\w}|)] *[<>] *[-\w\\|(]`
	boundWords = `\b(?:at most|at least|up to|between|exceed\w*|(?:more|less|greater|larger|smaller|longer) than)\b`
	operand    = `(?:\$[^$]+\$|-?\d[\w^*,]*\b)`
	// structure is markup that a sentence does not reach across.
	structure = `(?m:^[ \t]*(?:[-*+]|\d+\.) +|^#.*)|\\(?:begin|end|(?:sub)*section\*?)\{[^{}]*\}|\\item\b`
)

var (
	hasSign     = pattern(sign)
	statesBound = pattern(`(?is)(?:` + sign + `).*\d|\d.*(?:` + sign + `)|` + boundWords + `[^.;]{0,12}\d`)
	otherSense  = pattern(`(?i)\b(?:if|when|unless|means?|otherwise|answers?|outputs?|results?)\b`)
	proseWord   = pattern(`\\[A-Za-z]+|\pL{4,}`)
	token       = pattern(`\\[A-Za-z]+|[A-Za-z]+|\d+`)

	verbatimBlock = pattern("(?s)```.*?```|" + `\\begin\{verbatim\}.*?\\end\{verbatim\}`)
	aside         = pattern(`(?:[ ~\t]|\n\b)*(?:\$\((?:[^()$]|\([^()$]*\))*\)\$|\\?\((?:[^()]|\([^()]*\))*\))`)
	boundedName   = pattern(`(?i)\b(integers?|numbers?|and) \$[^$<\\]*(?:\\cdot[^$<\\]*)?(?:\\leq?|<=?) *([^$<\\]+?) *(?:\\leq?|<=?)[^$]*\$`)
	boundedValues = pattern(`(?i)\b(integers?|numbers?),? (?:each )?(?:between ` + operand + ` and|from ` + operand + ` to) ` +
		operand + `(?:,? \(?inclusive\)?)?`)
	lastClause  = pattern(`(?i),?\s+(?:where|with|such that|satisfying)\s+(?:\$[^$]*\$|[^.$])*`)
	sentenceGap = pattern(`\.(?:\s+|\z)|\n\s*\n|` + structure)
	emptyItem   = pattern(`(?m)\\item\s*(\\item\b|\\end\b)|^[ \t]*(?:[-*+]|\d+\.)[ \t]*$\n?`)
	emptyList   = pattern(`\\begin\{(?:itemize|enumerate)\}\s*\\end\{\w+\}`)

	latexConstraints = pattern(`(?s)\\(?:sub)?section\*?\{(?:Constraints|Limits)\}.*?(\\(?:sub)?section\b|\\(?:begin\{Output|end\{Input)\}|\z)`)
	nextSection      = pattern(`\\section\b|\z`)
	scoringSection   = pattern(`(?is)(?:\\(?:sub)?section\*?\{|## )(?:scoring|subtasks?|partial \w+)\b(.*?)(?:\\section\b|\n## |\z)`)
)

// WithoutBounds takes the bounds out of the input section, and the constraints' section out of LaTeX. A whole
// sentence goes only if it has one of the names or numbers that the grammar states. Those are returned.
func (o Outline) WithoutBounds(stated []string) (_ Outline, dropped []string) {
	if o.LaTeX {
		for _, part := range []*string{&o.Head, &o.Tail} {
			o.Constraints += latexConstraints().FindString(*part)
			*part = latexConstraints().ReplaceAllString(*part, "$1")
		}
	}
	if !o.HasInput {
		return o, nil
	}
	start, end := o.inputAt, len(o.Head)
	if o.LaTeX {
		heading := latexInput().FindStringIndex(o.Head)
		if heading == nil {
			return o, nil
		}
		start = heading[1]
		end = start + nextSection().FindStringIndex(o.Head[start:])[0]
	}
	s := &stripper{stated: stated}
	o.Head = o.Head[:start] + between(verbatimBlock(), o.Head[start:end], s.strip) + o.Head[end:]
	return o, s.dropped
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

type stripper struct{ stated, dropped []string }

// strip goes from the smallest cut to the largest.
func (s *stripper) strip(text string) string {
	text = aside().ReplaceAllStringFunc(text, func(m string) string {
		// \( opens a formula, and no aside.
		if !strings.HasPrefix(strings.TrimLeft(m, " ~\t\n"), `\`) && isWhole(m) &&
			(onlyCompares(m) || statesBound().MatchString(m) && s.isRestated(m)) {
			return ""
		}
		return m
	})
	text = boundedName().ReplaceAllStringFunc(text, func(m string) string {
		parts := boundedName().FindStringSubmatch(m)
		return parts[1] + " $" + parts[2] + "$"
	})
	text = boundedValues().ReplaceAllString(text, "$1")
	text = lastClause().ReplaceAllStringFunc(text, func(m string) string {
		if _, rest, _ := strings.Cut(strings.Replace(strings.TrimLeft(m, ", \n"), "such that", "that", 1), " "); onlyCompares(rest) && isWhole(m) {
			return ""
		}
		return m
	})
	const gone = "\x00" // so that its full stop can go too
	text = between(sentenceGap(), text, func(sentence string) string {
		if !statesBound().MatchString(sentence) || !isWhole(sentence) || !s.isRestated(sentence) {
			return sentence
		}
		s.dropped = append(s.dropped, strings.Join(strings.Fields(sentence), " "))
		return sentence[:len(sentence)-len(strings.TrimLeft(sentence, " \n"))] + gone +
			sentence[len(strings.TrimRight(sentence, " \n")):]
	})
	text = strings.NewReplacer(gone+". ", "", gone+".", "", gone, "").Replace(text)
	for emptyItem().MatchString(text) {
		text = emptyItem().ReplaceAllString(text, "$1")
	}
	return emptyList().ReplaceAllString(text, "")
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
	return !otherSense().MatchString(text) && slices.ContainsFunc(token().FindAllString(text, -1), func(word string) bool {
		isCommon := slices.Contains([]string{"0", "1", "2", "A"}, word) || word == "a" && !strings.Contains(text, "a_")
		return !isCommon && slices.ContainsFunc(s.stated, func(name string) bool { return strings.EqualFold(name, word) })
	})
}
