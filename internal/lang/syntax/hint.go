package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	hintLayoutArithmetic = `put arithmetic in a subscript's braces, as in a_{n-1}, and quote a sign that is printed: "-"`
	hintComma            = `write one constraint a line, or join them with "and"`
	hintFor              = "write for i in 1..n:"
	hintOutdent          = "constraints, let and subtasks start at the left margin, outside the rules"
	hintTabs             = "indent with spaces or with tabs, not both"
	hintSubscript        = "a subscript is one name or number, or stands in braces: a_i, a_{i+1}, a_{i,j}, a_{p_i}"
)

// clip shortens the user's text for a message.
func clip(text string) string {
	const most = 40
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most]) + "…"
}

func quoted(text string) string {
	if len(text) > 1 && text[0] == '"' {
		return clip(text)
	}
	return strconv.Quote(clip(text))
}

// unexpected explains why the grammar stopped at the token with this index.
func (p *parser) unexpected(index int) {
	var previous token
	if index > 0 {
		previous = p.tokens[index-1]
	}
	if index < len(p.tokens) {
		t := p.tokens[index]
		p.failAt(t.pos, p.hintAt(previous, t), "unexpected %s", quoted(t.text))
		return
	}
	end := previous.pos
	end.Column += utf8.RuneCountInString(previous.text)
	hint := p.formHint()
	switch {
	case previous.text == "_":
		hint = hintSubscript
	case previous.text == "->":
		hint = "write ε for a rule that derives nothing"
	case previous.kind == infixToken && !p.layout && len(p.tokens) > 1:
		hint = "finish the expression; a line continues only while a bracket is open"
	case p.opensBlock() && (previous.endsOperand() || previous.kind == rawToken || previous.text == "input" || previous.text == "else"):
		p.failAt(end, hint, `expected ":" at the end of the line`)
	}
	p.failAt(end, hint, "the line ends too soon, after %s", quoted(previous.text))
}

func (p *parser) opensBlock() bool {
	switch p.tokens[0].text {
	case "input", "subtask", "for", "repeat", "if", "else":
		return true
	}
	return p.lead == "aim"
}

// hintAt guesses what was meant from the token at fault and the one before it.
func (p *parser) hintAt(previous, t token) string {
	isWord := t.kind != stringToken && isLetter(rune(t.text[0]))
	switch {
	case t.text == "#":
		return `a comment starts with //; quote a "#" that is printed`
	case strings.Contains("'‘’`", t.text):
		return `quote text with double quotes: "abc"`
	case t.text == "_" || previous.text == "_":
		return hintSubscript
	case p.tokens[0].text == "elif" || len(p.tokens) > 1 && p.tokens[1].text == "elif":
		return `write "else if"`
	case previous.text == ":":
		return "the body of a block starts on the next line, indented"
	case isWord && wordKind(t.text) != nameToken && (p.layout || !previous.endsOperand()):
		return t.text + " is a keyword: choose another name, or quote it if it is printed"
	case p.layout:
		return p.layoutHint(previous, t)
	}
	if hint := foreignSymbolHint(t.text); hint != "" {
		return hint
	}
	switch {
	case t.text == "not":
		return "put not first: not x in {1, 2}"
	case t.text == "mod":
		return "write % for a remainder"
	case t.text == "*" && previous.text == "*":
		return "write ^ for a power"
	case previous.kind == infixToken && t.kind == infixToken && t.glued:
		return "the comparisons are < <= = != >= >"
	case previous.kind == nameToken && t.text == "(":
		return "a function's ( follows its name with no gap; write * for a product"
	case previous.kind == numberToken && t.kind == numberToken:
		return "write 200000 or 200_000, with no gap"
	case previous.kind == numberToken && t.glued && t.kind != plainToken, previous.text == ")" && t.text == "(":
		return "write * for a product: 2*n"
	case t.text == ":" && !p.opensBlock():
		return "a block starts with input:, <Name>: or subtask NAME:"
	}
	return p.formHint()
}

func (p *parser) layoutHint(previous, t token) string {
	switch {
	case p.arrow && previous.text == ">" && p.tokens[0].kind == ruleToken && !p.has("->"):
		return p.formHint()
	case previous.kind == 0 && t.kind == markToken:
		return "<s> is a space and <n> a newline; a rule's name starts with a capital, as in <S>"
	case !p.arrow && previous.text == "regex" && t.text == "(":
		return `name the string, and write s in regex("…") as a constraint; or call an arrow rule that holds the regex`
	case !p.arrow && t.text == "?":
		return `groups, ?, * and + belong to arrow rules; quote a sign that is printed: "?"`
	case previous.kind == groupToken && t.kind == closeToken:
		return `a group needs an item; quote brackets that are printed: "()"`
	case t.kind == repeatToken:
		return "?, * and + follow the item that they repeat; quote a sign that is printed: " + quoteString(t.text)
	case t.text == "->":
		return "a rule starts a line of its own, at the left margin"
	case t.text == "|" || previous.text == "|":
		return `each side of | needs an item; write "" or ε for nothing`
	case t.text == "@" || previous.text == "@":
		return "a weight is a number that ends its alternative: 1 x @3 | 2 y"
	case previous.text == "=":
		return `only a literal is bound in a layout, as in t=1 or c="add"; ` + hintOutdent
	case infixLevel(Op(t.text)) == compareLevel:
		return hintOutdent
	case t.text == "..":
		return "a run has three dots: a_1 ... a_n"
	case t.text == "+" || t.text == "-" || t.text == "*":
		return hintLayoutArithmetic
	case t.text == ",":
		return `items are separated by gaps; quote a comma that is printed: x","y`
	}
	return "anything but a variable or an integer is quoted: " + clip(quoteString(t.text))
}

func (p *parser) has(text string) bool {
	for _, t := range p.tokens {
		if t.text == text {
			return true
		}
	}
	return false
}

// foreignSymbolHint translates what other notations write.
func foreignSymbolHint(symbol string) string {
	switch symbol {
	case "&", "∧":
		return `write "and"`
	case "∨":
		return `write "or"`
	case "!", "¬":
		return `write "not", or != to compare`
	case "∈":
		return `write "in"`
	case "∑", "Σ":
		return "write sum(a_i), or total(n) across test cases"
	case "...":
		return "a range has two dots: 1..n; a run of elements belongs in a block rule"
	case ".":
		return "a decimal has digits on both sides of its point, and a constraint ends with no full stop"
	case ";":
		return hintComma
	case "$", `\`:
		return "write plain text, not LaTeX: 1 <= n <= 10^5"
	case "->":
		return "a rule starts with its name in angle brackets: <S> -> ..."
	}
	if strings.Contains("⁰¹²³⁴⁵⁶⁷⁸⁹", symbol) {
		return "write a power with ^: 10^9"
	}
	return ""
}

// formHint shows how a line of this kind is written.
func (p *parser) formHint() string {
	if p.lead != "" {
		return leadHints[p.lead]
	}
	switch first := p.tokens[0]; {
	case first.text == "for":
		return hintFor
	case first.text == "repeat":
		return "write repeat n: or repeat 1..n:"
	case first.text == "if" || first.text == "else":
		return "write if t = 1:, else if t = 2: or else:"
	case first.text == "input":
		return "write input: and indent the lines of the test below it"
	case first.text == "subtask":
		return "write subtask NAME: with a name of letters, digits, _ and -"
	case first.text == "let":
		return "write let Q = 10^5"
	case first.text == "check":
		return "write a predicate after it, such as check all(a, # > 0)"
	case p.arrow:
		return "write <Name> -> items, or <Name>: above an indented body"
	case p.layout:
		return `a line holds variables, literals and runs, such as k "x" a_1 ... a_k`
	}
	return "a constraint looks like 1 <= n <= 10^5; the layout goes below input:, indented"
}

// misplacedHint is for an operator that the grammar allows but its context does not.
func misplacedHint(op string) string {
	switch op {
	case "..":
		return `a range follows "in", or is an argument: x in 1..9, permutation(1..n, p_i)`
	case "if":
		return `one condition may end a constraint or an aggregate; join conditions with "and"`
	case "for":
		return `a free index already means "for every"; "for" stands only inside an aggregate`
	case ",":
		return hintComma
	}
	return "a count or a bound is arithmetic, not a condition"
}
