package statement

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

var (
	// A browser copies KaTeX's scripts on lines of their own, and closes a
	// subscript with a zero-width space.
	pastedSubscript = lazy.Regexp(`(\S) \n([^\n]{1,20})\n\x{200b}\t?\n ?`)
	pastedExponent  = lazy.Regexp(`(\d) \n(-?[0-9A-Za-z]{1,6})\n `)
	// It ends a line after each formula of MathJax.
	pastedBreak   = lazy.Regexp(`([^\s.:])\n([),;]|\.(?:\s|$)|-th| [(—–]| [a-z]+\b)`)
	pastedFormula = lazy.Regexp(`[^\s()]{2,}`)
)

// mendPaste undoes what copying from a browser does to formulas.
func mendPaste(text string) string {
	if strings.Contains(text, "\n\u200b") || strings.Contains(text, "10 \n") && strings.Contains(text, "≤") {
		text = pastedSubscript().ReplaceAllString(text, "${1}_{$2}")
		text = pastedExponent().ReplaceAllString(text, "${1}^{$2}")
	}
	if !strings.Contains(text, "≤") {
		return text
	}
	if strings.Contains(text, "\n)") {
		text = pastedBreak().ReplaceAllString(text, "$1$2")
	}
	return undouble(text)
}

// undouble mends pages that copy each formula twice: "nn (1≤n≤1001≤n≤100)".
func undouble(text string) string {
	half := func(word string) (string, bool) {
		core := strings.TrimRight(word, ".,;:")
		first := core[:len(core)/2]
		return first + word[len(core):], first != "" && core == first+first
	}
	doubled := false
	for _, word := range pastedFormula().FindAllString(text, -1) {
		if _, ok := half(word); ok && strings.Contains(word, "≤") {
			doubled = true
		}
	}
	if !doubled {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		const fewestWords = 4 // fewer may be an example, where 11 is eleven
		if len(strings.Fields(line)) < fewestWords || !strings.Contains(line, "e") {
			continue
		}
		lines[i] = pastedFormula().ReplaceAllStringFunc(line, func(word string) string {
			if once, ok := half(word); ok {
				return once
			}
			return word
		})
	}
	return strings.Join(lines, "\n")
}
