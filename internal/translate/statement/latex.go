package statement

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

var (
	latexStructure = lazy.Regexp(`\\(?:InputFile|problemname|documentclass|(?:sub)*section\*?\{|begin\{(?:problem|document|Input)\})`)
	latexVerbatim  = lazy.Regexp(`(?s)\\exmp\{(.*?)\}%?\s*\{(.*?)\}%?|\\begin\{(?:verbatim|lstlisting)\}(.*?)\\end\{(?:verbatim|lstlisting)\}`)
	latexComment   = lazy.Regexp(`(?m)^[ \t]*%.*\n|(^|[^\\])%.*$`)
	latexWrap      = lazy.Regexp(`([^\s\\])[ \t]*\n[ \t]*([\w$(])`) // a line break that only wraps the source
	latexSection   = lazy.Regexp(`\\(?:(?:sub)*section|paragraph|problemname)\*?\{([^{}]*)\}|\\begin\{(Input|Output)\}|\\(Input|Output)File\b|\\(Examples?|Notes?|Constraints|Scoring|Interaction|Explanations?)\b`)
	latexProblem   = lazy.Regexp(`\\begin\{problem\}(?:\{([^{}]*)\})?(?:\{[^{}]*\})*`)
	latexSetup     = lazy.Regexp(`\\(?:documentclass|usepackage|includegraphics|illustration|label|[vh]space\*?)(?:\[[^\]]*\])?(?:\{[^{}]*\})+`)
	latexQuotes    = lazy.Regexp("``([^`']*)''|`([^`'\n]{1,20})'|<<([^<>]*)>>")
)

func isLaTeX(text string) bool { return latexStructure().MatchString(text) }

// fromLaTeX rewrites the structure of a Polygon or Kattis source as Markdown.
// Formulas and inline commands are left to normalize.
func fromLaTeX(text string) string {
	var out strings.Builder
	done := 0
	for _, m := range latexVerbatim().FindAllStringSubmatchIndex(text, -1) {
		out.WriteString(latexProse(text[done:m[0]]))
		if m[2] >= 0 {
			out.WriteString(exampleText(text[m[2]:m[3]], text[m[4]:m[5]]))
		} else {
			out.WriteString(fenced(text[m[6]:m[7]]))
		}
		done = m[1]
	}
	return out.String() + latexProse(text[done:])
}

func latexProse(text string) string {
	text = latexComment().ReplaceAllString(text, "$1")
	text = latexWrap().ReplaceAllString(text, "$1 $2")
	text = latexSetup().ReplaceAllString(text, "")
	text = latexProblem().ReplaceAllString(text, "$1\n")
	text = latexQuotes().ReplaceAllString(text, `"$1$2$3"`)
	return latexSection().ReplaceAllString(text, "\n\n# $1$2$3$4\n\n")
}
