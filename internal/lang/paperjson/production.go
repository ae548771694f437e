package paperjson

import (
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A family is the productions that share a name.
type family struct {
	name        string
	productions []*production
	variables   map[string]*variable // by tag
}

type production struct {
	entry
	family  *family
	params  []string    // a name or a number each
	tokens  []token     // the body as written
	symbols []*symbol   // those of tokens, in a row
	alts    [][]*symbol // the body once it is known what each | separates
}

// A token is what stands between gaps, split at each |.
type token [][]*symbol

type symbolKind int

const (
	literalSymbol symbolKind = iota
	spaceSymbol
	newlineSymbol
	wordSymbol
	patternSymbol
	callSymbol
	choiceSymbol
)

type symbol struct {
	kind     symbolKind
	text     string // a literal, or the name of the rule called
	word     word
	counter  bool      // the word stands in brackets
	variable *variable // what the word stands for, if it is one
	classes  []class
	args     []string
	choices  [][]*symbol
}

// A class is one part of a nameless string.
type class struct {
	text   string   // in the language's spelling
	counts []string // the expressions in its braces
	repeat string   // or else ?, + or *
}

// readRules groups the productions. Those that only list a variable's values,
// such as a_i->1|2, are returned as constraints.
func (im *importer) readRules(entries []entry) (constraints []entry) {
	for _, e := range entries {
		head, body, found := strings.Cut(e.text, "->")
		head, body = strings.TrimSpace(head), strings.TrimSpace(body)
		p := &production{entry: e}
		var name string
		if call, rest := cutCall(head); call != nil && rest == "" {
			name, p.params = call.text, call.args
		} else if w, rest := cutWord(head); w.name != "" && rest == "" {
			if values := splitTop(body, '|'); !slices.ContainsFunc(values, func(v string) bool { return !syntax.IsInteger(v) }) {
				constraints = append(constraints, entry{head + " in {" + strings.Join(values, ", ") + "}", e.pos})
				continue
			}
			name = wordRule + w.name
		}
		if !found || name == "" || slices.ContainsFunc(p.params, func(param string) bool { return param == "" || squash(param) != param }) {
			im.diags.Errorf(e.pos, "write <S>->n <s> m, or <T_i>-><T_i-1> <s> a_i", "cannot read the production %s", quote(e.text))
			continue
		}
		if im.families[name] == nil {
			im.families[name] = &family{name: name, variables: map[string]*variable{}}
			im.order = append(im.order, im.families[name])
		}
		p.family = im.families[name]
		p.family.productions = append(p.family.productions, p)
		im.readBody(p, body)
	}
	if len(im.order) == 0 && !im.diags.HasErrors() {
		im.diags.Errorf(entries[0].pos, "add a production for <S>", "the grammar has no start")
	}
	return constraints
}

// wordRule starts the name of a family whose head is a bare word, as in c_i->#|.
const wordRule = "="

// cutCall reads <Name> or <Name_args> at the start of text, or returns nil.
func cutCall(text string) (call *symbol, rest string) {
	end := strings.IndexByte(text, '>')
	if end < 2 || text[0] != '<' || !isLetter(text[1]) || strings.Contains(text[1:end], "<") {
		return nil, text
	}
	inner := text[1:end]
	n := span(inner, isAlnum)
	// An underscore before a longer word is part of the name, as in <test_case_i>.
	for n < len(inner) && inner[n] == '_' && span(inner[n+1:], isLetter) > 3 {
		n += 1 + span(inner[n+1:], isAlnum)
	}
	call = &symbol{kind: callSymbol, text: inner[:n]}
	switch args := strings.TrimSpace(inner[n:]); {
	case args == "":
	case args[0] != '_' && args[0] != '-': // <T-1> is a common slip for <T_1>
		return nil, text
	case len(args) > 2 && args[1] == '{' && closing(args[1:]) == len(args)-2:
		call.args = splitTop(args[2:len(args)-1], ',')
	default:
		call.args = splitTop(args[1:], ',')
	}
	return call, text[end+1:]
}

func (im *importer) readBody(p *production, body string) {
	current := token{nil}
	for body != "" {
		switch body[0] {
		case ' ':
			if len(current) > 1 || current[0] != nil {
				p.tokens, current = append(p.tokens, current), token{nil}
			}
			body = body[1:]
		case '|':
			current, body = append(current, nil), body[1:]
		default:
			var s *symbol
			if s, body = cutSymbol(body); s == nil {
				im.diags.Errorf(p.pos, "a string is classes with counts, as in [1-9]{1}[0-9]{0,n}", "cannot read %s in this production", quote(body))
				return
			}
			current[len(current)-1] = append(current[len(current)-1], s)
			p.symbols = append(p.symbols, s)
		}
	}
	p.tokens = append(p.tokens, current)
}

// cutSymbol reads the symbol that text starts with. It returns nil and text if there is none.
func cutSymbol(text string) (*symbol, string) {
	for _, fixed := range [...]struct {
		text string
		kind symbolKind
	}{{"<s>", spaceSymbol}, {"<n>", newlineSymbol}, {"ε", literalSymbol}} {
		if rest, ok := strings.CutPrefix(text, fixed.text); ok {
			return &symbol{kind: fixed.kind}, rest
		}
	}
	if call, rest := cutCall(text); call != nil {
		return call, rest
	}
	switch c := text[0]; {
	case c == '[' && strings.Contains(text[1:], "]"):
		return cutBracketed(text)
	case isLetter(c):
		w, rest := cutWord(text)
		return &symbol{kind: wordSymbol, word: w}, rest
	case isDigit(c):
		n := span(text, isAlnum)
		return &symbol{text: text[:n]}, text[n:]
	case c == '"' || c == '\'':
		if value, rest, closed := strings.Cut(text[1:], text[:1]); closed {
			return &symbol{text: value}, rest
		}
	case c == ')' && len(text) > 1 && strings.Contains("{*+", text[1:2]):
		return nil, text // a repeated group, which must not pass for literal text
	}
	_, n := utf8.DecodeRuneInString(text)
	return &symbol{text: text[:n]}, text[n:]
}

// cutBracketed reads a counter, or classes in a row.
func cutBracketed(text string) (*symbol, string) {
	if w, rest := cutWord(text[1:]); isLetter(text[1]) && strings.HasPrefix(rest, "]") && (len(rest) == 1 || !strings.Contains("{?+*", rest[1:2])) {
		return &symbol{kind: wordSymbol, word: w, counter: true}, rest[1:]
	}
	s := &symbol{kind: patternSymbol}
	for strings.HasPrefix(text, "[") {
		c, rest, ok := cutClass(text)
		if !ok {
			return nil, text
		}
		s.classes, text = append(s.classes, c), rest
	}
	return s, text
}

func cutClass(text string) (c class, rest string, ok bool) {
	end := 2
	for ; end < len(text) && (text[end] != ']' || text[end-1] == '\\' && text[end-2] != '\\'); end++ {
	}
	if end >= len(text) {
		return c, text, false
	}
	c.text, rest = classText(text[:end+1]), text[end+1:]
	switch {
	case strings.HasPrefix(rest, "{"):
		end := closing(rest)
		if end < 0 {
			end = strings.IndexByte(rest, ']') // {1,9] is a common slip
		}
		if end < 0 {
			return c, text, false
		}
		c.counts, rest = splitTop(rest[1:end], ','), rest[end+1:]
	case rest != "" && strings.Contains("?+*", rest[:1]):
		c.repeat, rest = rest[:1], rest[1:]
	default:
		c.counts = []string{"1"}
	}
	return c, rest, c.text != ""
}

// classText respells the class of a regular expression, or returns "".
func classText(text string) string {
	re, err := resyntax.Parse(text, resyntax.Perl)
	if err != nil {
		return ""
	}
	program, err := resyntax.Compile(re)
	if err != nil {
		return ""
	}
	var chars []byte
	for c := byte(' '); c <= '~'; c++ {
		if program.Inst[program.Start].MatchRune(rune(c)) && (c != ' ' || text[1] != '^') {
			chars = append(chars, c)
		}
	}
	if chars == nil {
		return ""
	}
	return syntax.ClassText(string(chars))
}

// findReachable puts the start first, and drops the rules that it never calls.
func (im *importer) findReachable() {
	all := im.order
	im.order = []*family{all[0]}
	if start := im.families["S"]; start != nil && start.productions[0].params == nil {
		im.order[0] = start
	}
	for n := 0; n < len(im.order); n++ {
		im.order[n].eachSymbol(func(_ *production, s *symbol) {
			if s.kind == wordSymbol && im.families[wordRule+s.word.name] != nil {
				*s = symbol{kind: callSymbol, text: wordRule + s.word.name}
			}
			if callee := im.callee(s); callee != nil && !slices.Contains(im.order, callee) {
				im.order = append(im.order, callee)
			}
		})
	}
	for _, f := range all {
		if !slices.Contains(im.order, f) {
			p := f.productions[0]
			im.diags.Warnf(p.pos, "call it from the start rule, or remove it", "left out the rule %s, which the start never reaches", quote(p.text))
		}
	}
}

func (im *importer) callee(s *symbol) *family {
	if s.kind != callSymbol {
		return nil
	}
	return im.families[s.text]
}

func (f *family) eachSymbol(visit func(*production, *symbol)) {
	for _, p := range f.productions {
		for _, s := range p.symbols {
			visit(p, s)
		}
	}
}

func (im *importer) eachSymbol(visit func(*production, *symbol)) {
	for _, f := range im.order {
		f.eachSymbol(visit)
	}
}

func (p *production) isBase() bool {
	return len(p.params) > 0 && isNumber(p.params[0])
}

func (f *family) callsItself(s *symbol) bool { return s.kind == callSymbol && s.text == f.name }

func (f *family) isRecursive() bool {
	return slices.ContainsFunc(f.productions, func(p *production) bool { return slices.ContainsFunc(p.symbols, f.callsItself) })
}

// splitAlternatives settles what each | separates: one token's choices, or whole alternatives.
func (f *family) splitAlternatives() {
	for _, p := range f.productions {
		p.alts = [][]*symbol{nil}
		for n, t := range p.tokens {
			last := &p.alts[len(p.alts)-1]
			// In <T_i-1> <s> a_i|-1 a whole alternative would cut the list short.
			endsStep := n == len(p.tokens)-1 && len(p.params) > 0 && slices.ContainsFunc(*last, f.callsItself)
			if (len(p.tokens) > 1 || p.isBase()) && t.isChoice(endsStep) {
				*last = append(*last, &symbol{kind: choiceSymbol, choices: t})
				continue
			}
			*last = append(*last, t[0]...)
			p.alts = append(p.alts, t[1:]...)
		}
	}
}

func (t token) isChoice(anyValue bool) bool {
	for _, piece := range t {
		if len(piece) == 0 || slices.ContainsFunc(piece, func(s *symbol) bool {
			return s.kind != literalSymbol && (!anyValue || s.kind != wordSymbol && s.kind != patternSymbol)
		}) {
			return false
		}
	}
	return len(t) > 1
}
