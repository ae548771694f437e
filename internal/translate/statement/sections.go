package statement

import (
	"slices"
	"strings"
	"sync"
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
	decoration   = pattern(`^[\s#*_=>\[【]*(?:\d+\. )?|[\s#*_=:.\]】]*(?:\(?[Cc]opy\)?)?[\s#*_=:]*$`)
	inlineTitle  = pattern(`^[#*_ ]*((?i:input|output)(?i: format| specification)?|(?i:constraints))[*_]*[:.][*_]* +(\S.*)$`)
	streamName   = pattern(`(?i)^\s*(?:standard (?:in|out)put|std(?:in|out)|\w+\.(?:txt|in|out))\s*$`)
	ruleOrButton = pattern(`^\s*(?:[-=*_]{3,}|Copy|copy)\s*$`)
	startsLayout = pattern(`(?im)(?:^|[.:] +)((?:(?:the|in the|on the) )?(?:first|only|single)(?: and (?:the )?only)? (?:input )?line\b|(?:the )?input (?:is given|consists|contains|starts|begins)\b)`)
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
	re := pattern(`(?i)^(?:` + expr + `)$`)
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
	for i, line := range lines {
		last := &sections[len(sections)-1]
		if strings.HasPrefix(strings.TrimSpace(line), fence) {
			fenced = !fenced
			line = fence
		}
		// Codeforces opens a page with "input", then "standard input".
		namesStream := i+1 < len(lines) && streamName().MatchString(lines[i+1])
		if fenced || line == fence || namesStream {
			last.lines = append(last.lines, line)
		} else if title, t, ok := heading(line); ok {
			sections = append(sections, section{topic: inContext(t, sections), heading: title})
		} else if m := inlineTitle().FindStringSubmatch(line); m != nil && !streamName().MatchString(m[2]) {
			_, t, _ := heading(m[1])
			sections = append(sections, section{inContext(t, sections), m[1], []string{m[2]}})
		} else if !ruleOrButton().MatchString(line) || last.topic == exampleInput && !strings.Contains(line, "opy") {
			last.lines = append(last.lines, line)
		}
	}
	return sections
}

// inContext tells an example's "Input" from the input section, which has the
// same title.
func inContext(t topic, before []section) topic {
	if t != input && t != output {
		return t
	}
	described := slices.ContainsFunc(before, func(s section) bool { return s.topic == input })
	switch last := before[len(before)-1]; {
	case t == output && last.topic == exampleInput:
		return exampleOutput
	case t == input && last.topic == examples && (described || last.body() == ""):
		return exampleInput
	case t == input && described && slices.ContainsFunc(before, func(s section) bool { return s.topic == output || s.topic == exampleInput }):
		return exampleInput
	}
	return t
}

func assemble(sections []section) *Statement {
	var all strings.Builder
	for _, s := range sections {
		all.WriteString(s.body() + "\n")
	}
	formulas := namesInCodeSpans(all.String())

	st := &Statement{}
	var text []string
	for _, s := range sections {
		body := s.body()
		text = append(text, s.heading, body)
		if s.topic < examples {
			body = normalize(body, formulas)
		}
		switch s.topic {
		case legend:
			st.Legend = paragraphs(st.Legend, body)
		case input:
			st.Input = paragraphs(st.Input, body)
		case constraints:
			st.Constraints = paragraphs(st.Constraints, body)
		case scoring:
			st.Scoring = paragraphs(st.Scoring, body)
		case output:
			st.Output = paragraphs(st.Output, body)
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
	tableRule = pattern(`^\s*\|?(?:\s*:?-+:?\s*\|)+\s*:?-*:?\s*$`)
	lineBreak = pattern(`(?i)<br ?/?>`)
	cellMarks = pattern("`|(?i:</?(?:pre|code)>)")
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
