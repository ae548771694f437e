package statement

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

type rewrite struct {
	from func() *regexp.Regexp
	to   string
}

func apply(text string, rewrites []rewrite) string {
	for _, r := range rewrites {
		text = r.from().ReplaceAllString(text, r.to)
	}
	return text
}

var symbols = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"≤", "<=", "≦", "<=", "⩽", "<=", "≥", ">=", "≧", ">=", "⩾", ">=", "≠", "!=", "\ue020=", "!=",
		"×", "*", "·", "*", "⋅", "*", "∙", "*", "∗", "*", "−", "-", "‐", "-", "∣", "|", "Σ", "∑",
		"⋯", "...", "⋮", "...", "‥", "...", "“", `"`, "”", `"`, "«", `"`, "»", `"`, "‘", "'", "’", "'", "′", "'",
		"\u200b", "", "\u2060", "", "\u00ad", "", "\u2061", "", "\u2062", "", "\t", " ", "•", "* ", "、", ", ",
	)
})

var markup = []rewrite{
	{lazy.Regexp("(?m)^ *```.*$"), ""},
	{lazy.Regexp(`(?m)^ *(?:> ?|#{1,6} +([A-Za-z]))`), "$1"},
	// A bound that was wrapped onto the next line is no item of a list.
	{lazy.Regexp(`(\b(?:most|least|than|exceeds?|up to|equal to)|[<>!]=|\\leq?) *\n *(\d{1,2}[.)] )`), "$1 $2"},
	{lazy.Regexp(`([:.])- - `), "$1\n- "},
	{lazy.Regexp(`(?m)^(?: *(?:[-+*]|\d{1,2}[.)]) +)(?:- +)*`), "* "},
	{lazy.Regexp(`\*\*([^*\n]*[\pL\d][^*\n]*)\*\*`), "$1"},
	{lazy.Regexp(`(^|[ (])(?:\*(\pL[\pL ]*\pL|\pL)\*|_(\pL[\pL ]*)_)`), "$1$2$3"},
	{lazy.Regexp(`!\[[^\]\n]*\]\([^)\n]*\)`), "<image>"},
	{lazy.Regexp(`\[([^\]\n]+)\]\(https?:[^)\n]*\)`), "$1"},
	{lazy.Regexp(`<sub>([^<]*)</sub>`), "_{$1}"},
	{lazy.Regexp(`<sup>([^<]*)</sup>`), "^{$1}"},
	{lazy.Regexp(`</?(?:var|em|strong|br ?/?|font\b[^<>]*|span\b[^<>]*)>`), ""},
	{lazy.Regexp(`</?code>`), "`"},
}

var spelling = []rewrite{
	{lazy.Regexp(`\$+([^$"'` + "`" + `]|$)`), "$1"},
	{lazy.Regexp(`([^"'` + "`" + `$]|^)\$+`), "$1"},
	{lazy.Regexp(`"` + "`([^`]*)`" + `"|'` + "`([^`]*)`" + `'|""([^" ]+)""|'"([^" ]+)"'`), `"$1$2$3$4"`},
	{lazy.Regexp(`([_^])\{ *(\d+|[A-Za-z]) *\}([^A-Za-z0-9]|$)`), "$1$2$3"},
	{lazy.Regexp(`(\w) ?_ ([\w{])`), "${1}_$2"},
	{lazy.Regexp(`(\w) _([\w{])`), "${1}_$2"},
	{lazy.Regexp(`([\w)]) ?(?:\^\{ ?(th|st|nd|rd) ?\}|\^(th)\b|'(th)\b)|\b([ijk])(th)\b`), "$1$5-$2$3$4$6"},
	{lazy.Regexp(`_([A-Za-z])_\{?([A-Za-z])\b\}?`), "_{$1,$2}"},
	{lazy.Regexp(`\{(\d+)\}\^`), "$1^"},
	{lazy.Regexp(`(?m)(^| )\{(\pL+)\}_`), "$1${2}_"},
	{lazy.Regexp(`\(([A-Za-z])_([a-z])\)_(?:(\w)|\{([^{}]*)\})`), "${1}_{$2,$3$4}"},
	{lazy.Regexp(`(\d)\*\*(\d)`), "$1^$2"},
	{lazy.Regexp(`(\d)–(\d)|\b([A-Za-z])–([A-Za-z1-9])\b`), "$1$3-$2$4"},
	{lazy.Regexp(`(<=?|\() *–`), "$1 -"},
	{lazy.Regexp(`\b([b-zA-Z]) – (\d)`), "$1 - $2"},
	{lazy.Regexp(` -{2,3} ?|([\w)])---|[—–]`), "$1 — "},
	{lazy.Regexp(` ?\^ ([A-Za-z\d{])`), "^$1"},
	{lazy.Regexp(`\. \. \.`), "..."},
	{lazy.Regexp(`< =|=<`), "<="},
	{lazy.Regexp(`> =`), ">="},
	{lazy.Regexp(` {2,}`), " "},
	{lazy.Regexp(`(?m)^ | $`), ""},
	{lazy.Regexp(`\n{3,}`), "\n\n"},
}

// normalize removes inline markup and gives the mathematics one spelling.
// Code spans that hold one of names, or a formula, lose their backquotes.
func normalize(text string, names map[string]bool) string {
	text = wrappedMath().ReplaceAllStringFunc(html.UnescapeString(text), func(math string) string {
		return strings.ReplaceAll(math, "\n", " ")
	})
	text = norm.NFKC.String(spellScripts(strings.Map(withoutControl, text)))
	text = apply(symbols().Replace(text), markup)
	text = codeSpan().ReplaceAllStringFunc(text, func(span string) string {
		if inner := span[1 : len(span)-1]; names[inner] || isFormula().MatchString(inner) {
			return inner
		}
		return span
	})
	text = apply(expandTeX(text), spelling)
	return strings.Trim(joinThousands(text), "\n")
}

// withoutControl keeps control characters out of grammars. Text from a PDF ends each page with one.
func withoutControl(r rune) rune {
	switch {
	case strings.ContainsRune("\n\v\f\u0085\u2028\u2029", r):
		return '\n'
	case r != '\t' && unicode.IsControl(r):
		return -1
	}
	return r
}

var (
	// Formulas are matched from the left, so that the text between two is never taken for one.
	wrappedMath = lazy.Regexp(`\$[^$\n]*(?:\n[^$\n]+)?\$`)
	codeSpan    = lazy.Regexp("`[^`\n]+`")
	isFormula   = lazy.Regexp(`\w.*(?:[<>!]=|[≤≥<^]).*\w|^[A-Za-z]+(?:_[\w{]|\[\w)|^[a-zA-Z] ?[-+] ?1$`)
	identifier  = lazy.Regexp(`[A-Za-z]\w*`)
)

// namesInCodeSpans finds the variables of a Markdown text that writes its
// formulas as code. Elsewhere a code span is a literal.
func namesInCodeSpans(text string) map[string]bool {
	names := map[string]bool{}
	for _, span := range codeSpan().FindAllString(text, -1) {
		if isFormula().MatchString(span[1 : len(span)-1]) {
			for _, name := range identifier().FindAllString(span, -1) {
				names[name] = true
				names[strings.Split(name, "_")[0]] = true
			}
		}
	}
	if len(names) > 0 {
		for _, m := range introducedName().FindAllStringSubmatch(text, -1) {
			names[m[1]] = true
		}
	}
	return names
}

var introducedName = lazy.Regexp("(?:string|integer|number|array|word) `([A-Za-z])`")

var scriptRun = lazy.Regexp(`[⁰¹²³⁴-⁹⁻ⁿ]+|[₀-₉₊₋ₐ-ₜᵢⱼ]+`)

// spellScripts writes 10⁵ as 10^{5}, which NFKC alone would flatten to 105.
func spellScripts(text string) string {
	return scriptRun().ReplaceAllStringFunc(text, func(run string) string {
		if strings.ContainsAny(run, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ") {
			return "^{" + run + "}"
		}
		return "_{" + run + "}"
	})
}

var thousands = lazy.Regexp(`\d+(?:(?: \d{3})+|(?:,\d{3})+|(?:'\d{3})+|(?:, 000)+|(?:\.000){2,})\b`)

// joinThousands writes 100 000 and 100,000 as 100000, but leaves lists alone.
func joinThousands(text string) string {
	var out strings.Builder
	done := 0
	for _, m := range thousands().FindAllStringIndex(text, -1) {
		number, before := text[m[0]:m[1]], ' '
		if m[0] > 0 {
			before = rune(text[m[0]-1])
		}
		partOfName := before == '^' || before == '_' || before < unicode.MaxASCII && unicode.IsLetter(before)
		inList := (before == '{' || before == ',') && !strings.HasSuffix(number, "000")
		gap := strings.IndexAny(number, " ,'.")
		twoBounds := len(number) == gap+4 && strings.HasPrefix(strings.TrimLeft(text[m[1]:], " "), "<") &&
			strings.HasSuffix(strings.TrimRight(text[:m[0]], " ="), "<") // n <= 100,100 <= m
		if partOfName || inList || twoBounds || gap > 3 {
			continue
		}
		out.WriteString(text[done:m[0]])
		out.WriteString(strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return r
			}
			return -1
		}, number))
		done = m[1]
	}
	return out.String() + text[done:]
}
