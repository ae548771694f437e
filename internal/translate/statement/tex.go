package statement

import (
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// texWords holds the commands without arguments. Others lose their backslash,
// which suits \min, \gcd and Greek letters.
var texWords = sync.OnceValue(func() map[string]string {
	words := map[string]string{}
	for text, names := range map[string]string{
		" <= ": "le leq leqq leqslant", " >= ": "ge geq geqq geqslant", " != ": "ne neq", " < ": "lt", " > ": "gt",
		" * ": "cdot times ast", "...": "dots ldots cdots vdots ddots dotsc dotsb", " ∈ ": "in", "∑": "sum",
		"|": "vert lvert rvert mid", "{": "lbrace", "}": "rbrace", "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil", "⌉": "rceil",
		" mod ": "bmod mod", " / ": "div", "\n* ": "item", "\n": "par newline", " ": "quad qquad space enspace thinspace", "l": "ell",
		"": "left right big Big bigl bigr displaystyle textstyle limits rm bf it tt sf em noindent small large centering medskip bigskip",
	} {
		for name := range strings.FieldsSeq(names) {
			words[name] = text
		}
	}
	return words
})

const fraction = `\\[dt]?frac ?(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\w)) ?(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\w))`

var texCommands = []rewrite{
	{lazy.Regexp(`\\ (leq?|geq?|neq?|times|[lc]dots)\b`), `\$1`},
	{lazy.Regexp(`\\(?:begin|end)\{\w+\*?\}|\\[hv]space\*?\{[^{}]*\}`), ""},
	{lazy.Regexp(`\\verb\|([^|]*)\||\\(?:texttt|mathtt|t)\{((?:[^{}\\]|\\.)*)\}|\{\\tt ([^{}]*)\}`), `"$1$2$3"`},
	{lazy.Regexp(`_\\(?:text|mathrm)\{([^{}]*)\}`), "_{$1}"},
	{lazy.Regexp(`\\(?:text(?:bf|it|rm|sf)?|math(?:rm|it|bf|sf|cal)|emph|underline|operatorname|mbox|bm|boldsymbol)\{((?:[^{}]|\{[^{}]*\})*)\}`), "$1"},
	{lazy.Regexp(`\{\\(?:rm|bf|it|em) ([^{}]*)\}`), "$1"},
	{lazy.Regexp(`([/^]) ?` + fraction), "$1(($2$3)/($4$5))"},
	{lazy.Regexp(fraction), "($1$2)/($3$4)"},
	{lazy.Regexp(`\\[dt]?binom ?\{([^{}]*)\} ?\{2\}`), "(($1)*($1-1)/2)"},
	{lazy.Regexp(`(^|[\s$])\{(\pL{3,})\}_`), "$1${2}_"},
	{lazy.Regexp(`([,=] ?)\{\}`), "$1"},
	{lazy.Regexp(`\\not ?=`), " != "},
	{lazy.Regexp(`(\d)(?:\{,\}|\\[,;!]|~)(\d{3})`), "$1 $2"},
	{lazy.Regexp(`\\\\`), "\n"},
	{lazy.Regexp(`\\[,;:! ]|([\w$.,;)}]) ?~| ~ `), "$1 "},
	{lazy.Regexp(`\\[()\[\]]`), ""},
	{lazy.Regexp(`\\([{}_#%&*|<>.-])`), "$1"},
}

var texWord = lazy.Regexp(`\\[A-Za-z]+`)

// expandTeX replaces LaTeX's inline commands by plain text.
func expandTeX(text string) string {
	if !strings.ContainsAny(text, `\~{`) {
		return text
	}
	return texWord().ReplaceAllStringFunc(apply(text, texCommands), func(command string) string {
		name := command[1:]
		if word, ok := texWords()[name]; ok {
			return word
		}
		// Text taken from HTML glues a command to the variable after it: \ldotsa_N.
		if word, ok := texWords()[name[:len(name)-1]]; ok && len(name) > 3 {
			return strings.TrimSpace(word) + name[len(name)-1:]
		}
		return name
	})
}
