package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// Text copied from a rendered page loses its subscripts and exponents: a_i
// becomes ai, and 10^5 becomes 105. This file puts them back.

var (
	firstOfRun  = lazy.Regexp(`^([A-Za-z]+)[012]$`)
	flatIndexed = lazy.Regexp(`^([A-Za-z]+?)(ij|i|j)$`)
	flatPower   = lazy.Regexp(`^10([2-9]|1[0-8]|[1-9]0{2,6})$`)
)

// findNames returns the words that the statement compares, which are therefore
// variables however much they look like English.
func findNames(passages []passage) map[string]bool {
	names := map[string]bool{}
	for _, p := range passages {
		for i, t := range p.tokens {
			if t.is("|") && i+2 < len(p.tokens) && p.tokens[i+1].kind == wordToken && p.tokens[i+2].is("|") {
				names[p.tokens[i+1].text] = true
			}
			if !t.isComparison() || p.section == inLegend {
				continue
			}
			for _, step := range []int{-1, 1} {
				var list []string
				k := i + step
				for ; k >= 0 && k < len(p.tokens) && (p.tokens[k].kind == wordToken) == ((k-i)%2 != 0); k += step {
					if t := p.tokens[k]; t.kind == wordToken {
						list = append(list, t.text)
					} else if !t.is(",") {
						break
					}
				}
				if enclosed := k >= 0 && k < len(p.tokens) && p.tokens[k].isComparison(); !enclosed {
					list = list[:min(1, len(list))]
				}
				for _, word := range list {
					_, isNoun := nounKind(word)
					english := isFunctionWord(strings.ToLower(word)) && (len(word) > 2 || len(list) == 1) || isNoun && word != "value" || word == "length" || word == "sum"
					names[word] = names[word] || !english
				}
			}
		}
	}
	return names
}

// restoreSubscripts reads a1, ..., an and ai as elements of a.
func restoreSubscripts(passages []passage, names map[string]bool) {
	restoreCalls(passages)
	arrays := map[string]bool{}
	for _, p := range passages {
		for _, base := range flatRuns(p.tokens) {
			arrays[base] = true
		}
	}
	for n := range passages {
		var out []token
		tokens := passages[n].tokens
		for i := 0; i < len(tokens); i++ {
			t := tokens[i]
			afterDots := slices.ContainsFunc(tokens[max(0, i-2):i], func(t token) bool { return t.kind == dotsToken })
			if t.kind == wordToken && t.subs == nil {
				t.text, t.subs = splitFlat(t.text, arrays, names[t.text], afterDots || passages[n].block)
				rest := tokens[i+1:]
				switch {
				case t.subs == nil || len(rest) < 2:
				case (afterDots || passages[n].block) && (rest[0].is("-") || rest[0].is("+")) && rest[1].kind == numberToken:
					t.subs[len(t.subs)-1] += rest[0].text + rest[1].text
					i += 2
				case t.subs[0] == "i" && rest[0].is(",") && rest[1].text == "j",
					passages[n].block && rest[0].is(",") && !rest[1].spaced:
					t.subs = append(t.subs, rest[1].text)
					i += 2
				}
			}
			out = append(out, t)
		}
		passages[n].tokens = out
	}
}

var calledRun = lazy.Regexp(`\b([A-Za-z])\(1\),`)

// restoreCalls reads f(1), ..., f(n) as elements of f.
func restoreCalls(passages []passage) {
	arrays := map[string]bool{}
	for n, p := range passages {
		if m := calledRun().FindStringSubmatch(p.text); m != nil && p.section == inInput {
			arrays[m[1]] = true
		}
		for i := 0; i+3 < len(p.tokens); i++ {
			if t := p.tokens[i:]; t[0].kind == wordToken && arrays[t[0].text] && t[1].is("(") && !t[1].spaced && t[3].is(")") {
				t[0].subs = []string{t[2].text}
				p.tokens = slices.Delete(p.tokens, i+1, i+4)
			}
		}
		passages[n] = p
	}
}

// flatRuns returns each a for which the tokens hold a1, an ellipsis, and an.
func flatRuns(tokens []token) []string {
	var bases []string
	const reach = 24 // tokens: enough for two lines of a format block
	for d, dots := range tokens {
		if dots.kind != dotsToken && (!dots.is(":") || d == 0 || tokens[d-1].kind != newlineToken) {
			continue
		}
		after := tokens[d:min(d+reach/2, len(tokens))]
		for _, t := range tokens[max(0, d-reach):d] {
			m := firstOfRun().FindStringSubmatch(t.text)
			if m != nil && t.kind == wordToken && slices.ContainsFunc(after, func(last token) bool {
				rest, ok := strings.CutPrefix(last.text, m[1])
				return ok && last.kind == wordToken && rest != "" && len(rest) <= 2 && last.text != "and"
			}) {
				bases = append(bases, m[1])
			}
		}
	}
	return bases
}

func splitFlat(word string, arrays map[string]bool, compared, endsRun bool) (base string, subs []string) {
	for cut := len(word) - 1; cut >= max(1, len(word)-2); cut-- {
		base, sub := word[:cut], word[cut:]
		numbered := unicode.IsDigit(rune(sub[0]))
		if !arrays[base] || !numbered && !endsRun && (len(sub) > 1 || isFunctionWord(strings.ToLower(word))) || word == "and" {
			continue
		}
		if row, ok := strings.CutSuffix(base, "i"); ok && len(row) == 1 {
			return row, []string{"i", sub}
		}
		return base, []string{sub}
	}
	if m := flatIndexed().FindStringSubmatch(word); m != nil && (compared || len(m[1]) == 1) {
		return m[1], strings.Split(m[2], "")
	}
	return word, nil
}

// restoreExponents reads 105 as 10^5 where the text shows that it lost its
// formatting, and returns a note for each number that it changed.
func restoreExponents(passages []passage) (notes []string) {
	var hasPowers, hasSubscripts bool
	for _, p := range passages {
		if p.section != inLegend {
			hasPowers = hasPowers || strings.Contains(p.text, "^")
			hasSubscripts = hasSubscripts || strings.Contains(p.text, "_")
		}
	}
	if hasPowers && hasSubscripts {
		return nil
	}
	for n, p := range passages {
		var out []token
		for i, t := range p.tokens {
			base, exponent := lostPower(p.tokens[i:])
			if base == "" || p.block || p.section == inLegend || i > 0 && p.tokens[i-1].is("^") {
				out = append(out, t)
				continue
			}
			out = append(out, token{kind: numberToken, text: base, spaced: t.spaced},
				token{kind: symbolToken, text: "^"}, token{kind: numberToken, text: exponent})
			if note := fmt.Sprintf("read %s as %s^%s", t.text, base, exponent); !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
		passages[n].tokens = out
	}
	return notes
}

func lostPower(tokens []token) (base, exponent string) {
	t := tokens[0]
	if t.kind != numberToken {
		return "", ""
	}
	if m := flatPower().FindStringSubmatch(t.text); m != nil {
		return "10", m[1]
	}
	minusOne := len(tokens) > 2 && tokens[1].is("-") && tokens[2].text == "1"
	if minusOne && slices.Contains([]string{"215", "216", "230", "231", "232", "260", "263", "264"}, t.text) {
		return "2", t.text[1:]
	}
	return "", ""
}
