package statement

import (
	"slices"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

type topic uint8

const (
	legend topic = iota
	input
	output
	constraints
	scoring
	examples
	exampleInput
	exampleOutput
	examplePair // a pasted table row: both headings, then both texts
	remarks
)

type section struct {
	topic   topic
	heading string
	lines   []string
}

func (s section) body() string { return strings.Trim(strings.Join(s.lines, "\n"), "\n") }

const (
	fence     = "```"
	numbering = `(?: ?(?:#|no\.? ?)?\d+)?`
	sample    = `(?:sample|example)`
)

var (
	decoration   = lazy.Regexp(`^[\s#*_=>\[【]*(?:\d+\. )?|[\s#*_=:.\]】]*(?:\(?[Cc]opy\)?)?[\s#*_=:]*$`)
	inlineTitle  = lazy.Regexp(`^[#*_ ]*((?i:input|output)(?i: format| specification)?|(?i:constraints))[*_]*[:.][*_]* +(\S.*)$`)
	streamName   = lazy.Regexp(`(?i)^\s*(?:standard (?:in|out)put|std(?:in|out)|\w+\.(?:txt|in|out))\s*$`)
	ruleOrButton = lazy.Regexp(`^\s*(?:[-=*_]{3,}|Copy|copy)\s*$`)
	startsLayout = lazy.Regexp(`(?im)(?:^|[.:] +)((?:(?:the|in the|on the) )?(?:first|only|single)(?: and (?:the )?only)? (?:input )?line\b|(?:the )?input (?:is given|consists|contains|starts|begins)\b)`)
	headings     = []struct {
		topic topic
		match func(string) bool
	}{
		{examplePair, whole(sample + ` input` + numbering + `\s+` + sample + ` output` + numbering)},
		{exampleInput, whole(sample + numbering + ` input` + numbering + `|input ` + sample + numbering + `|input ?#?\d+|入力例 ?\d*`)},
		{exampleOutput, whole(sample + numbering + ` output` + numbering + `|output (?:for (?:the )?)?` + sample + `(?: input)?` + numbering + `|output ?#?\d+|出力例 ?\d*`)},
		{input, whole(`(?:the )?inputs?(?: (?:format|specifications?|description|data|section|and output))?(?: ?\(.*\))?|` +
			`input ?/ ?output|入力`)},
		{output, whole(`(?:the )?outputs?(?: (?:format|specifications?|description|data|section))?(?: ?\(.*\))?|出力`)},
		{constraints, whole(`(?:input )?(?:constraints?|limits|limitations|restrictions)|制約`)},
		{examples, whole(sample + `s?(?: tests?| cases?| test cases?)?` + numbering)},
		{remarks, whole(`notes?|hints?|explanations?` + numbering + `|interaction|source|input generation|` +
			`sample (?:interaction|solution)`)},
		{scoring, whole(`scoring|subtasks?|partial (?:scores?|points)`)},
		{legend, whole(`problem(?: statement| description)?|description|statement|task|legend`)},
	}
)

func whole(expr string) func(string) bool {
	re := lazy.Regexp(`(?i)^(?:` + expr + `)$`)
	return func(s string) bool { return re().MatchString(s) }
}

// heading reports whether a line is the title of a section, and of which.
func heading(line string) (title string, t topic, ok bool) {
	const longest = 80
	if len(line) > longest {
		return "", 0, false
	}
	title = decoration().ReplaceAllString(strings.ReplaceAll(line, "\u00a0", " "), "")
	for _, h := range headings {
		if h.match(title) {
			return title, h.topic, true
		}
	}
	return "", 0, false
}

// split cuts text at its headings.
func split(text string) []section {
	sections := []section{{topic: legend}}
	lines := strings.Split(text, "\n")
	fenced := false
	var seen [remarks + 1]bool
	for i, line := range lines {
		last := &sections[len(sections)-1]
		seen[last.topic] = true
		if strings.HasPrefix(strings.TrimSpace(line), fence) {
			fenced = !fenced
			line = fence
		}
		// Codeforces opens a page with "input", then "standard input".
		namesStream := i+1 < len(lines) && streamName().MatchString(lines[i+1])
		if fenced || line == fence || namesStream {
			last.lines = append(last.lines, line)
		} else if title, t, ok := heading(line); ok {
			sections = append(sections, section{topic: inContext(t, *last, seen[:]), heading: title})
		} else if m := inlineTitle().FindStringSubmatch(line); m != nil && !streamName().MatchString(m[2]) {
			_, t, _ := heading(m[1])
			sections = append(sections, section{inContext(t, *last, seen[:]), m[1], []string{m[2]}})
		} else if !ruleOrButton().MatchString(line) || last.topic == exampleInput && !strings.Contains(line, "opy") {
			last.lines = append(last.lines, line)
		}
	}
	return sections
}

// inContext tells an example's "Input" from the input section, which has the
// same title.
func inContext(t topic, last section, seen []bool) topic {
	switch {
	case t == output && last.topic == exampleInput:
		return exampleOutput
	case t == input && last.topic == examples && (seen[input] || last.body() == ""):
		return exampleInput
	case t == input && seen[input] && (seen[output] || seen[exampleInput]):
		return exampleInput
	}
	return t
}

// maxProse bounds the text of one topic, since normalize takes microseconds for each byte.
const maxProse = 48 << 10

var embeddedImage = lazy.Regexp(`;base64,[A-Za-z0-9+/=]+`)

// prose joins the sections of a topic. Of a long story it keeps the end, which is nearest to the input.
func (s *Statement) prose(t topic, bodies []string, names map[string]bool) string {
	text := embeddedImage().ReplaceAllString(paragraphs(bodies...), "")
	if excess := len(text) - maxProse; excess > 0 {
		if s.Clipped = true; t == legend {
			text = text[excess:]
		} else {
			text = text[:maxProse]
		}
	}
	return normalize(strings.ToValidUTF8(text, ""), names)
}

func assemble(sections []section) *Statement {
	var all strings.Builder
	for _, s := range sections {
		all.WriteString(s.body() + "\n")
	}
	formulas := namesInCodeSpans(all.String())

	st := &Statement{}
	var text []string
	var bodies [examples][]string
	for _, s := range sections {
		body := s.body()
		text = append(text, s.heading, body)
		switch s.topic {
		case legend, input, constraints, scoring, output:
			bodies[s.topic] = append(bodies[s.topic], body)
		case exampleInput:
			st.Examples = append(st.Examples, Example{Input: verbatim(body)})
		case exampleOutput:
			if n := len(st.Examples); n > 0 {
				st.Examples[n-1].Output = verbatim(firstBlock(body))
			}
		case examplePair:
			// Without a gap, nothing says where the input ends.
			if in, out, ok := strings.Cut(body, "\n\n"); ok {
				st.Examples = append(st.Examples, Example{verbatim(in), verbatim(firstBlock(out))})
			}
		}
	}
	for t, field := range []*string{
		legend: &st.Legend, input: &st.Input, output: &st.Output, constraints: &st.Constraints, scoring: &st.Scoring,
	} {
		*field = st.prose(topic(t), bodies[t], formulas)
	}
	st.Examples = slices.DeleteFunc(st.Examples, func(e Example) bool { return e.Input == "" })
	st.Text = paragraphs(text...)
	// Some archives give the whole statement as the story, and then its sections again.
	if at := strings.LastIndex(st.Legend, st.Input); st.Input != "" && at >= 0 {
		st.Legend = strings.TrimSpace(st.Legend[:at])
	}
	if st.Input == "" {
		// People often paste the input section without its title.
		for _, host := range []*string{&st.Legend, &st.Constraints} {
			if m := startsLayout().FindStringSubmatchIndex(*host); m != nil && st.Input == "" {
				start := strings.LastIndexByte((*host)[:m[2]], '\n') + 1
				*host, st.Input = strings.TrimSpace((*host)[:start]), (*host)[start:]
			}
		}
	}
	return st
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "\n\n")
}

// firstBlock drops the explanation that follows an example's output.
func firstBlock(body string) string {
	if strings.Contains(body, fence) {
		return body
	}
	block, _, _ := strings.Cut(strings.TrimLeft(body, "\n"), "\n\n")
	return block
}

// escapes undoes what converters of HTML leave in examples.
var escapes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\u00a0", " ", "&nbsp;", " ", "&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`,
		"\n<br>\n", "\n\n")
})

// verbatim returns the test in an example's section, without its fence or indent.
func verbatim(body string) string {
	if _, rest, ok := strings.Cut(body, fence); ok {
		body, _, _ = strings.Cut(rest, fence)
	}
	lines := strings.Split(escapes().Replace(body), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	if body = strings.Trim(strings.Join(lines, "\n"), "\n"); body == "" {
		return ""
	}
	return body + "\n"
}

var (
	tableRule = lazy.Regexp(`^\s*\|?(?:\s*:?-+:?\s*\|)+\s*:?-*:?\s*$`)
	lineBreak = lazy.Regexp(`(?i)<br ?/?>`)
	cellMarks = lazy.Regexp("`|(?i:</?(?:pre|code)>)")
)

// unfoldTables rewrites a Markdown table of examples as a section for each cell.
func unfoldTables(text string) string {
	cells := func(row string) []string { return strings.Split(strings.Trim(strings.TrimSpace(row), "|"), "|") }
	var out []string
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		if i+1 == len(lines) || !tableRule().MatchString(lines[i+1]) {
			out = append(out, lines[i])
			continue
		}
		if _, t, ok := heading(cells(lines[i])[0]); !ok || t != input && t != exampleInput {
			out = append(out, lines[i])
			continue
		}
		for i++; i+1 < len(lines) && len(cells(lines[i+1])) >= 2; i++ {
			row := cells(cellMarks().ReplaceAllString(lineBreak().ReplaceAllString(lines[i+1], "\n"), ""))
			out = append(out, exampleText(row[0], row[len(row)-1]))
		}
	}
	return strings.Join(out, "\n")
}

func exampleText(in, out string) string {
	return "\nSample Input\n" + fenced(in) + "Sample Output\n" + fenced(out)
}

func fenced(text string) string {
	return "\n" + fence + "\n" + strings.Trim(text, "\n") + "\n" + fence + "\n"
}
