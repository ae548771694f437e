package paperjson

import (
	"slices"
	"strings"
)

// This file rewrites the turns of phrase of a statement, term by term, before a constraint is parsed.

// isProse reports whether two words stand side by side, or nothing is stated.
func isProse(terms []term) bool {
	return hasAdjacentWords(terms) || !slices.ContainsFunc(terms, func(t term) bool {
		return isComparison(t.text) || slices.Contains([]string{"in", "distinct(", "prime(", "palindrome("}, t.text)
	})
}

func hasAdjacentWords(terms []term) bool {
	for n := 1; n < len(terms); n++ {
		if terms[n].kind == wordTerm && !terms[n].glued && (terms[n-1].kind == wordTerm || terms[n-1].kind == valueTerm) {
			return true
		}
	}
	return false
}

func isComparison(text string) bool {
	return text == "<" || text == "<=" || text == "=" || text == "!=" || text == ">=" || text == ">"
}

// cutRemark parts a formula from a remark after it: "for all i", "(i!=j)", ", n is even".
func cutRemark(terms []term) (formula, remark []term) {
	depth := 0
	for n, t := range terms {
		if n > 0 && depth == 0 {
			bracketed := t.text == "(" && !t.glued && (terms[n-1].kind != signTerm || terms[n-1].text == ")") && (hasAdjacentWords(terms[n:]) || !isProse(terms[n:]))
			joined := (t.text == "," || t.text == "and") && hasAdjacentWords(terms[n+1:min(n+3, len(terms))])
			if (bracketed || joined || t.word.text == "for" || t.word.text == "where") && !isProse(terms[:n]) {
				return terms[:n], terms[n:]
			}
		}
		depth += strings.Count(t.text, "(") - strings.Count(t.text, ")")
	}
	return terms, nil
}

// restatesIndices reports whether a remark only says that the indices take every value.
func restatesIndices(remark []term) bool {
	text := strings.ReplaceAll(render(remark, func(w word) string { return w.text }), " ", "")
	for _, filler := range []string{"for", "where", "all", "each", "every", "any", "and", "(", ")", ",", "*"} {
		text = strings.ReplaceAll(text, filler, "")
	}
	return strings.Trim(text, "ij") == "" || text == "i!=j" || strings.HasPrefix(strings.TrimLeft(text, "ij"), "1<=i")
}

// foldOptions reads x = 1 or 2 as a set.
func foldOptions(terms []term) []term {
	if len(terms) < 5 || len(terms)%2 == 0 || terms[0].kind != wordTerm || terms[1].text != "=" {
		return terms
	}
	set := []term{terms[0], sign("in"), sign("{")}
	for n := 2; n < len(terms); n += 2 {
		if terms[n].kind != valueTerm || n > 2 && !slices.Contains([]string{"or", ",", "|"}, terms[n-1].text) {
			return terms
		}
		set = append(set, terms[n], sign(","))
	}
	set[len(set)-1] = sign("}")
	return set
}

// foldRuns rewrites a_1+...+a_n as a sum, a_1<...<a_n as neighbours, and a_1,...,a_n as a_i.
func foldRuns(terms []term) []term {
	for n := 2; n+2 < len(terms); n++ {
		if terms[n].text != "..." || terms[n-1].text != terms[n+1].text || terms[n-2].kind != wordTerm || terms[n+2].kind != wordTerm {
			continue
		}
		op := terms[n-1].text
		stem := strings.TrimRight(terms[n-2].word.name, "0123456789")
		start := n - 2
		for start >= 2 && terms[start-1].text == op && strings.TrimRight(terms[start-2].word.name, "0123456789") == stem {
			start -= 2
		}
		element := func(sub string) term {
			return term{kind: wordTerm, word: word{name: stem, subs: []string{sub}, text: stem + "_" + sub}}
		}
		folded := []term{element("i")}
		switch {
		case op == "+":
			folded = []term{{kind: functionTerm, text: "sum("}, element("i"), sign(")")}
		case isComparison(op):
			folded = append(folded, sign(op), element("i+1"))
		case op != ",":
			continue
		}
		terms, n = slices.Replace(terms, start, n+3, folded...), start+1
	}
	for n := 0; n+1 < len(terms); n++ {
		if terms[n].text == "sum" && terms[n+1].kind == wordTerm {
			terms = slices.Replace(terms, n, n+2, term{kind: functionTerm, text: "sum("}, terms[n+1], sign(")"))
		}
	}
	return terms
}

// foldNeighbours reads a_i+1 as the next element, where adding one would say
// nothing (a_i<=a_i+1) or would be a strange way to say <= (r_i<l_i+1).
func foldNeighbours(terms []term) []term {
	shifted := func(n int) bool {
		return n+2 < len(terms) && terms[n].kind == wordTerm && strings.HasSuffix(terms[n].word.text, "i") && len(terms[n].word.text) > 1 &&
			(terms[n+1].text == "+" || terms[n+1].text == "-") && terms[n+1].glued && isNumber(terms[n+2].text) && len(terms[n+2].text) == 1 && terms[n+2].glued
	}
	for n := 0; n < len(terms); n++ {
		if !shifted(n) {
			continue
		}
		w := terms[n].word
		isNeighbour := n > 1 && terms[n-1].text == "<" && terms[n+1].text == "+" && terms[n+2].text == "1" && len(terms[n-2].word.subs) == 1
		for other, t := range terms {
			isNeighbour = isNeighbour || other != n && t.word.text == w.text
		}
		if !isNeighbour {
			continue
		}
		if w.subs == nil {
			w.name = strings.TrimSuffix(w.name, "i")
		}
		w.subs = []string{"i" + terms[n+1].text + terms[n+2].text}
		terms = slices.Replace(terms, n, n+3, term{kind: wordTerm, word: w, glued: terms[n].glued})
	}
	return terms
}
