package rules

import (
	"slices"
	"strings"
)

const (
	digits    = "0123456789"
	lowercase = "abcdefghijklmnopqrstuvwxyz"
	uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	mentionsCharacter = newPhrase(`characters?|letters?|digits?`)
	statesAlphabet    = newPhrase(`consist|contain only|only contain|(?:string|strings|word|words|sequence) (?:V )?(?:of|from|contain)|made (?:of|from)|` +
		`(?:each|every|all)(?: of)?(?: the| its)? (?:characters?|letters?|digits?)|characters (?:of|in) .* (?:is|are|be)|(?:is|are) an? (?:` + anyWord + ` ){0,4}(?:letter|character|digit)|digit sequence|lowercase|uppercase|bracket sequence|binary (?:strings?|number|sequence)`)
	letterRange = newPhrase(`^(?:from )?(Q|N|V|a) (?:, )?(?:- -|-|—|\.\.\.|to|through) (?:, )?(Q|N|V)|between (Q|V|` +
		`a) and (Q|V)`)
	isExplanation = wordSet(`stands mean denote represent`)
	endsList      = wordSet(`where if denote represent describe mean which respectively`)
)

// namedCharacters holds the words for characters that statements spell out.
var namedCharacters = map[string]string{
	"spaces": " ", "question": "?", "asterisks": "*", "dots": ".", "periods": ".", "commas": ",", "underscores": "_",
	"hyphens": "-", "bracket": "()", "brackets": "()", "parentheses": "()", "zeros": "0", "ones": "1", "binary": "01",
	"alphanumeric": digits + lowercase + uppercase, "alphabetical": lowercase + uppercase, "alphabetic": lowercase + uppercase,
}

// alphabetIn returns the characters that part of a sentence lists. Literals
// right after a class narrow it: `lowercase letters "a" and "b"` are two.
func (d *draft) alphabetIn(s *sentence, within span) string {
	var all, class, cases string
	flush := func() { all, class = all+class, "" }
	for i := within.from; i < within.to; i++ {
		a := s.atoms[i]
		afterClass := isCharacterNoun(s.word(i-1)) || strings.Contains(" ( : from set — either only is are be of ", " "+s.word(i-1)+" ")
		if chars, end := rangeAt(s, i, within.to); chars != "" {
			all, class, i = all+chars, "", end-1
			continue
		}
		switch literals, list := literalsAt(s, i); {
		case endsList(a.word) && all+class != "", a.word == "each" && all != "" && isCharacterNoun(s.word(i+1)) &&
			explains.in(s), a.word == "—" && all+class != "" && s.word(i+1) != aQuote:
			return all + class
		case a.word == "lowercase" || a.word == "lower":
			cases, class = cases+lowercase, class+lowercase
		case a.word == "uppercase" || a.word == "upper" || a.word == "large" || a.word == "big":
			cases, class = cases+uppercase, class+uppercase
		case strings.HasPrefix(a.word, "letter") && cases == "" && !slices.ContainsFunc(s.atoms[i:within.to], func(a *atom) bool { return strings.HasSuffix(a.word, "ercase") }):
			class += lowercase + uppercase
		case strings.HasPrefix(a.word, "digit") && !strings.Contains(class, "01"):
			class += digits
		case a.word == "spaces" && (saysUnspaced.in(s) || slices.ContainsFunc(s.atoms, func(a *atom) bool { return a.word == "separated" })):
		case namedCharacters[a.word] != "":
			class += namedCharacters[a.word]
		case a.word == "and" || a.word == "or" || a.word == ",":
			if !isAdjective(s.word(i+1)) || !isAdjective(s.word(i-1)) {
				flush()
			}
		case len(literals) > 0 && !slices.ContainsFunc(literals, func(l string) bool { return len(l) != 1 }) &&
			(a.word == aQuote || (afterClass || all != "") && !d.isCountOrName(s, list, len(literals))):
			// The list may end in a range: "a", "0"-"9".
			for k := list.from + 1; k < list.to; k++ {
				if chars, _ := rangeAt(s, k, within.to); chars != "" {
					list.to = k
				}
			}
			listed := strings.Join(literals, "")
			switch {
			case len(listed) == 1 && s.word(list.to) == "to": // from "A" to the k-th letter
			case len(listed) > 1 && len(all) >= len(digits) && strings.Trim(listed, all) == "":
				all, class = listed, ""
			default:
				all, class = all+listed, ""
			}
			i = list.to - 1
		}
	}
	return all + class
}

// isCountOrName tells "of n letters" and "of s" from "of A and B".
func (d *draft) isCountOrName(s *sentence, list span, literals int) bool {
	if literals == 1 {
		return s.atoms[list.from].expr != nil || s.word(list.from-1) != "and" && s.word(list.from-1) != "or"
	}
	return slices.ContainsFunc(d.variablesAt(s, list.from), isText) && slices.ContainsFunc(d.variablesAt(s, list.to-1), isText)
}

// rangeAt reads `"a"-"z"` or "from 0 to 9", and returns where it ends.
func rangeAt(s *sentence, i, limit int) (string, int) {
	var low, high string
	end := i + 1
	if e := s.atoms[i].expr; e != nil {
		if e = e.withoutParens(); e.applies("-") && e.args[0].subs == nil {
			low, high = e.args[0].text, e.args[1].text
		} else if n := len(e.args); n >= 3 && e.args[n-2].kind == dotsExpr {
			low, high = e.args[0].text, e.args[n-1].text
		}
	}
	if m := letterRange(s, span{i, limit}); m != nil && countsLetters(s, span{m[0].to, limit}) == nil && s.word(m[0].to) != "th" && saysLength(s, span{max(0, i-3), i}) == nil {
		low, high, end = s.atoms[max(m[1].from, m[3].from)].raw, s.atoms[max(m[2].from, m[4].from)].raw, m[0].to
	}
	for _, class := range []string{digits, lowercase, uppercase} {
		if from, to := strings.Index(class, low), strings.Index(class, high); len(low) == 1 && len(high) == 1 && from >= 0 && from < to {
			return class[from : to+1], end
		}
	}
	return "", i
}

// readAlphabet reads which characters a string is made of.
func (d *draft) readAlphabet(s *sentence) {
	if d.readCodes(s) {
		return
	}
	start := slices.IndexFunc(s.atoms, func(a *atom) bool { return slices.ContainsFunc(a.declares, isText) })
	for start > 0 && (isAdjective(s.word(start-1)) || s.word(start-1) == "and" || s.word(start-1) == "or") {
		start--
	}
	subjectAt := len(s.atoms)
	stated := statesAlphabet(s, span{max(0, start), len(s.atoms)})
	if stated != nil && start < 0 {
		start = stated[0].from
		if verb := slices.IndexFunc(s.atoms[start:], func(a *atom) bool { return a.word == "is" || a.word == "are" || a.word == "be" }); verb > 0 && mentionsCharacter(s, span{start, stated[0].to}) != nil {
			start += verb // past "each letter of s"
		}
	}
	if m := saysContains(s, s.all()); start < 0 && m != nil && mentionsCharacter.in(s) && s.word(0) != "if" && !saysSome.in(s) {
		start = m[0].from
	}
	if start < 0 {
		d.gatherMentions(s)
		return
	}
	if s.atoms[start].declares == nil && !isAdjective(s.word(start)) {
		subjectAt = start + 1
	}
	alphabet := d.alphabetIn(s, span{start, len(s.atoms)})
	if alphabet == "" || saysPlaces.in(s) || len(alphabet) == 1 && explainsOne.in(s) {
		d.gatherMentions(s)
		return
	}
	for _, v := range d.textSubjects(s, subjectAt) {
		vague := v.alphabet == digits || v.alphabet == lowercase+uppercase
		narrower := len(alphabet) > 1 && strings.Trim(alphabet, v.alphabet) == "" && ofEachCharacter.in(s)
		if v.listed && len(alphabet) > 1 && ofEachCharacter.in(s) && !vague && !narrower &&
			strings.Trim(v.alphabet, alphabet) != "" {
			d.doubts = append(d.doubts, s) // two alphabets that do not fit
		}
		if v.choices == nil && (!v.listed || narrower || vague && stated != nil) && (isText(v) || !v.typed) {
			v.setKind(text)
			v.alphabet, v.listed = alphabet, true
		}
		s.useAlphabet(span{start, len(s.atoms)})
	}
}

var (
	saysContains    = newPhrase(`contain|has|have|are`)
	ofEachCharacter = newPhrase(`^(?:each|every|all) (?:letters?|characters?) (?:(?:of|in) (?:the )?(?:string )?(?:V )?)?(?:is|are)`)
	saysEither      = newPhrase(`either .*Q .*or .*Q`)
	explainsOne     = newPhrase(`Q (?:, )?if`)
	saysSome        = newPhrase(`at least one|exactly one|at most one|there`)
)

var isAlphabetWord = wordSet(`lowercase uppercase lower upper case binary symbols signs marks mark decimal large big
	english roman opening closing round ... to from between through ascii code codes Q N E`)

// useAlphabet marks the words that spell out an alphabet.
func (s *sentence) useAlphabet(within span) {
	for _, a := range s.atoms[within.from:within.to] {
		single := len(a.raw) == 1 && a.relation == nil
		a.used = a.used || single || isAlphabetWord(a.word) || namedCharacters[a.word] != "" || isCharacterNoun(a.word)
	}
}

// isSpelledWith reports whether the samples give v no characters outside an alphabet.
func (v *variable) isSpelledWith(alphabet string) bool {
	return alphabet != "" && !slices.ContainsFunc(v.seen, func(word string) bool {
		return strings.Trim(word, alphabet) != ""
	})
}

var asciiCodes = newPhrase(`ascii .*(?:between|from) (N) .*(?:and|to) (N)`)

// readCodes reads "ASCII codes between 33 and 126".
func (d *draft) readCodes(s *sentence) bool {
	m := asciiCodes(s, s.all())
	if m == nil {
		return false
	}
	low, _ := s.atoms[m[1].from].expr.smallInt()
	high, _ := s.atoms[m[2].from].expr.smallInt()
	for _, v := range d.textSubjects(s, m[1].from) {
		v.alphabet, v.listed = "", true
		for c := max(low, ' '); c <= min(high, '~'); c++ {
			v.alphabet += string(rune(c))
		}
		v.setKind(text)
		s.use(m[0])
	}
	return true
}

// gatherMentions collects the characters that a sentence explains one by one:
// `the i-th is "R" if the stone is red`.
func (d *draft) gatherMentions(s *sentence) {
	var mentioned, words []string
	for i, a := range s.atoms {
		if chars, _ := rangeAt(s, i, len(s.atoms)); a.word == aQuote {
			mentioned = append(mentioned, chars)
		}
		if a.expr == nil && len(a.raw) == 1 && !strings.Contains(",)", a.raw) && isExplanation(s.word(i+1)) {
			mentioned = append(mentioned, a.raw)
		}
		if literals, _ := literalsAt(s, i); mentionsCharacter(s, span{0, i}) != nil && len(literals) > 0 && len(strings.Join(literals, "")) == len(literals) &&
			(len(literals) > 2 && s.word(i-1) == "(" || a.word == aNumber && (s.word(i+1) == "if" || s.word(i+1) == "otherwise")) {
			mentioned = append(mentioned, literals...)
		}
		quotes := []*expr{a.expr}
		if a.relation != nil {
			quotes = a.relation.places[1]
		}
		for _, e := range quotes {
			if e != nil && e.kind == quoteExpr && len(e.text) == 1 {
				mentioned = append(mentioned, e.text)
			} else if e != nil && e.kind == quoteExpr && (s.bullet && i == 0 || saysEither.in(s) && s.word(i-1) != "the") && !strings.Contains(e.text, " ") {
				words = append(words, e.text)
			}
		}
	}
	subjects := d.latest(s.index, isText)
	if subjects == nil && (strings.Trim(strings.Join(mentioned, ""), digits) != "" || mentionsCharacter.in(s)) {
		subjects = d.latest(s.index, func(v *variable) bool { return !v.typed && !d.isCompared(v) && !d.steers(v) && len(d.lineOf(v)) == 1 })
	}
	for _, v := range subjects {
		if !v.listed && strings.Join(mentioned, "") != "" {
			v.kind = text
			v.alphabet += strings.Join(mentioned, "")
			s.explained = true
		} else if words != nil && !v.listed {
			v.choices = append(v.choices, words...)
			s.explained = true
		}
	}
}

// alphabetOfSamples returns the classes and marks that v has in the samples.
func (v *variable) alphabetOfSamples() string {
	var seen string
	for _, word := range v.seen {
		for _, r := range word {
			if r >= ' ' && r <= '~' && !strings.ContainsRune(seen, r) {
				seen += string(r)
			}
		}
	}
	const fewLetters = 4 // a handful of letters is a code, more are language
	for _, class := range []string{digits, lowercase, uppercase} {
		if len(strings.Map(func(r rune) rune {
			if strings.ContainsRune(class, r) {
				return r
			}
			return -1
		}, seen)) > fewLetters {
			seen += class
		}
	}
	return seen
}
