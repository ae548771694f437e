package llm

import (
	"slices"
	"strings"
	"unicode"
)

// A Block is a fenced piece of a reply.
type Block struct {
	// Language is the first word after the opening fence, in lower case.
	Language string
	// Text is empty or ends with a newline.
	Text string
}

// Blocks returns the Markdown code blocks of a reply. If the last is never closed
// it returns those before it, and ErrCutOff.
func Blocks(reply string) ([]Block, error) {
	var (
		blocks                  []Block
		fence, indent, language string
		text                    strings.Builder
	)
	for line := range strings.Lines(normalize(reply)) {
		trimmed := strings.TrimSpace(line)
		marks := leadingFence(trimmed)
		switch {
		case fence != "" && marks == trimmed && strings.HasPrefix(marks, fence):
			blocks = append(blocks, Block{language, text.String()})
			fence = ""
			text.Reset()
		case fence != "":
			text.WriteString(strings.TrimPrefix(line, indent))
		case marks != "" && !strings.Contains(trimmed[len(marks):], "`"):
			fence, indent = marks, line[:strings.Index(line, marks)]
			language, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(trimmed[len(marks):])), " ")
		}
	}
	if fence != "" {
		return blocks, ErrCutOff
	}
	return blocks, nil
}

func leadingFence(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	return line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
}

// Code returns the answer in a reply that should hold one piece of code: the last
// block in one of the languages, or else the longest block, or else the whole reply.
func Code(reply string, languages ...string) (string, error) {
	blocks, err := Blocks(reply)
	if err != nil {
		return "", err
	}
	code := strings.Trim(normalize(reply), "\n") + "\n"
	if len(blocks) > 0 {
		code = slices.MaxFunc(blocks, func(a, b Block) int { return len(a.Text) - len(b.Text) }).Text
	}
	for _, b := range blocks {
		if slices.Contains(languages, b.Language) {
			code = b.Text
		}
	}
	if strings.TrimSpace(code) == "" {
		return "", ErrEmpty
	}
	return code, nil
}

// Fence returns text as a code block for a prompt, ending with a newline. Nothing
// in the text can close the block.
func Fence(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return fence + language + "\n" + text + fence + "\n"
}

const maxQuoted = 400

// OneLine returns a model's or a server's words as one short line that is safe to
// print on a terminal.
func OneLine(text string) string {
	line := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if len(line) > maxQuoted {
		line = line[:maxQuoted] + "..."
	}
	return strings.ToValidUTF8(line, "")
}

func normalize(reply string) string {
	return strings.ReplaceAll(strings.TrimPrefix(strings.ToValidUTF8(reply, "\uFFFD"), "\uFEFF"), "\r\n", "\n")
}

// thinkingMarks are what models and "ollama run" put around reasoning.
var thinkingMarks = []struct{ opening, closing string }{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"[THINK]", "[/THINK]"},
	{"Thinking...\n", "\n...done thinking."},
}

// withoutThinking drops the drafts that reasoning models put before their answer, and reports
// whether the model got past them. The opening mark may be missing, since some servers put it in the prompt.
func withoutThinking(reply string) (answer string, finished bool) {
	for _, marks := range thinkingMarks {
		if end := lastUnquoted(reply, marks.closing); end >= 0 {
			reply = strings.TrimLeft(reply[end+len(marks.closing):], "\n")
		}
		if strings.HasPrefix(strings.TrimLeft(reply, " \n"), marks.opening) {
			return "", false
		}
	}
	return reply, true
}

// lastUnquoted passes over a mark that the answer only mentions, as a string in a program may.
func lastUnquoted(text, mark string) int {
	for at := strings.LastIndex(text, mark); at >= 0; at = strings.LastIndex(text[:at], mark) {
		before, after := text[max(0, at-1):at], text[at+len(mark):]
		quoted := strings.ContainsAny(before, "\"'`") && strings.HasPrefix(after, before)
		if !quoted || strings.HasPrefix(after, "```") {
			return at
		}
	}
	return -1
}
