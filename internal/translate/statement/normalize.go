package statement

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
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
	{pattern("(?m)^ *```.*$"), ""},
	{pattern(`(?m)^ *(?:> ?|#{1,6} +([A-Za-z]))`), "$1"},
	{pattern(`([:.])- - `), "$1\n- "},
	{pattern(`(?m)^(?: *(?:[-+*]|\d{1,2}[.)]) +)(?:- +)*`), "* "},
	{pattern(`\*\*([^*\n]*[\pL\d][^*\n]*)\*\*`), "$1"},
	{pattern(`(^|[ (])(?:\*(\pL[\pL ]*\pL|\pL)\*|_(\pL[\pL ]*)_)`), "$1$2$3"},
	{pattern(`!\[[^\]\n]*\]\([^)\n]*\)`), "<image>"},
	{pattern(`\[([^\]\n]+)\]\(https?:[^)\n]*\)`), "$1"},
	{pattern(`<sub>([^<]*)</sub>`), "_{$1}"},
	{pattern(`<sup>([^<]*)</sup>`), "^{$1}"},
	{pattern(`</?(?:var|em|strong|br ?/?|font\b[^<>]*|span\b[^<>]*)>`), ""},
	{pattern(`</?code>`), "`"},
}

var spelling = []rewrite{
	{pattern(`\$+([^$"'` + "`" + `]|$)`), "$1"},
	{pattern(`([^"'` + "`" + `$]|^)\$+`), "$1"},
	{pattern(`"` + "`([^`]*)`" + `"|'` + "`([^`]*)`" + `'|""([^" ]+)""|'"([^" ]+)"'`), `"$1$2$3$4"`},
	{pattern(`([_^])\{ *(\d+|[A-Za-z]) *\}([^A-Za-z0-9]|$)`), "$1$2$3"},
	{pattern(`(\w) ?_ ([\w{])`), "${1}_$2"},
	{pattern(`(\w) _([\w{])`), "${1}_$2"},
	{pattern(`([\w)]) ?(?:\^\{ ?(th|st|nd|rd) ?\}|\^(th)\b|'(th)\b)|\b([ijk])(th)\b`), "$1$5-$2$3$4$6"},
	{pattern(`_([A-Za-z])_\{?([A-Za-z])\b\}?`), "_{$1,$2}"},
	{pattern(`\{(\d+)\}\^`), "$1^"},
	{pattern(`(?m)(^| )\{(\pL+)\}_`), "$1${2}_"},
	{pattern(`\(([A-Za-z])_([a-z])\)_(?:(\w)|\{([^{}]*)\})`), "${1}_{$2,$3$4}"},
	{pattern(`(\d)\*\*(\d)`), "$1^$2"},
	{pattern(`(\d)–(\d)|\b([A-Za-z])–([A-Za-z1-9])\b`), "$1$3-$2$4"},
	{pattern(`(<=?|\() *–`), "$1 -"},
	{pattern(`\b([b-zA-Z]) – (\d)`), "$1 - $2"},
	{pattern(` -{2,3} ?|([\w)])---|[—–]`), "$1 — "},
	{pattern(` ?\^ ([A-Za-z\d{])`), "^$1"},
	{pattern(`\. \. \.`), "..."},
	{pattern(`< =|=<`), "<="},
	{pattern(`> =`), ">="},
	{pattern(` {2,}`), " "},
	{pattern(`(?m)^ | $`), ""},
	{pattern(`\n{3,}`), "\n\n"},
}

// normalize removes inline markup and gives the mathematics one spelling.
// Code spans that hold one of names, or a formula, lose their backquotes.
func normalize(text string, names map[string]bool) string {
	text = wrappedMath().ReplaceAllStringFunc(html.UnescapeString(text), func(math string) string {
		return strings.ReplaceAll(math, "\n", " ")
	})
	text = norm.NFKC.String(spellScripts(text))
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

var (
	// Formulas are matched from the left, so that the text between two is never taken for one.
	wrappedMath = pattern(`\$[^$\n]*(?:\n[^$\n]+)?\$`)
	codeSpan    = pattern("`[^`\n]+`")
	isFormula   = pattern(`\w.*(?:[<>!]=|[≤≥<^]).*\w|^[A-Za-z]+(?:_[\w{]|\[\w)|^[a-zA-Z] ?[-+] ?1$`)
	identifier  = pattern(`[A-Za-z]\w*`)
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

var introducedName = pattern("(?:string|integer|number|array|word) `([A-Za-z])`")

var scriptRun = pattern(`[⁰¹²³⁴-⁹⁻ⁿ]+|[₀-₉₊₋ₐ-ₜᵢⱼ]+`)

// spellScripts writes 10⁵ as 10^{5}, which NFKC alone would flatten to 105.
func spellScripts(text string) string {
	return scriptRun().ReplaceAllStringFunc(text, func(run string) string {
		if strings.ContainsAny(run, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ") {
			return "^{" + run + "}"
		}
		return "_{" + run + "}"
	})
}

var thousands = pattern(`\d+(?:(?: \d{3})+|(?:,\d{3})+|(?:'\d{3})+|(?:, 000)+)\b`)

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
		if partOfName || inList || strings.IndexAny(number, " ,'") > 3 {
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
