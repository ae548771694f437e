package guide

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/input/swarm"
)

var (
	// quoted finds text in the quotes of a program or of prose, and in LaTeX's and Markdown's marks for code.
	quoted = lazy.Regexp("\"([^\"\n]+)\"|\\B'([^'\n]+)'\\B|“([^”\n]+)”|`+([^`'\n]+)['`]|\\\\texttt\\{([^{}\n]+)\\}|\\\\verb\\|([^|\n]+)\\||<(?:code|tt)>([^<\n]+)<")
	// aside is what a program has besides its logic.
	aside   = lazy.Regexp(`(?m)^\s*(#\s*include|import|from|using|package)\b.*|//.*|(?s:/\*.*?\*/)`)
	numeral = lazy.Regexp(`\b(?:(\d+)\s*(?:\^|\*\*)\s*\{?(\d{1,2})\b|1(?:LL|ll|L)?\s*<<\s*(\d{1,2})\b|(\d[\d_']*(?:\.\d+)?(?:[eE]-?\d{1,2})?))`)
)

// These keep the chance of each entry from getting small.
const (
	mostEntries = 64
	longestWord = 40
)

// Words returns the dictionary of a solution's source, and of other texts, such as the grammar and the statement.
func Words(source []byte, texts ...string) swarm.Dictionary {
	var d swarm.Dictionary
	if bytes.IndexByte(source, 0) < 0 { // and not an executable
		texts = append([]string{aside().ReplaceAllString(string(source), "")}, texts...)
	}
	for _, text := range texts {
		for _, match := range quoted().FindAllStringSubmatch(text, -1) {
			word := strings.TrimSuffix(strings.Join(match[1:], ""), `\n`)
			if inner := quoted().FindStringSubmatch(word); inner != nil {
				word = strings.Join(inner[1:], "")
			}
			isFormat := strings.ContainsAny(word, `%\{`)
			isWord := len(word) <= longestWord && strings.TrimSpace(word) != "" && !isFormat
			if isWord && len(d.Words) < mostEntries && !slices.Contains(d.Words, word) {
				d.Words = append(d.Words, word)
			}
		}
		for _, match := range numeral().FindAllStringSubmatch(strings.ReplaceAll(text, `\,`, ""), -1) {
			if n, ok := valueOf(match); ok && len(d.Numbers) < mostEntries && !slices.ContainsFunc(d.Numbers, n.Equal) {
				d.Numbers = append(d.Numbers, n)
			}
		}
	}
	return d
}

// valueOf evaluates a match of numeral.
func valueOf(match []string) (num.Num, bool) {
	base, exponent := match[1]+match[4], match[2]+match[3]
	if match[3] != "" {
		base = "2"
	}
	n, err := num.Parse(strings.ReplaceAll(base, "'", ""))
	if power, missing := num.Parse(exponent); err == nil && missing == nil && len(base) <= longestWord {
		n, err = n.Pow(power)
	}
	return n, err == nil && len(base) <= longestWord
}
