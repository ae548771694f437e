package mutant

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/lexer"
)

// A branch says what is done with the lines under an #if.
type branch int

const (
	mutated branch = iota
	// Whether the branch is compiled is unknown, and a mutant in a skipped one
	// could never be killed.
	frozenBranch
	// Only one branch of an #if can count towards the pairs of brackets.
	dropped
)

// preprocess separates the code of a C or C++ file from its directives.
func (s *source) preprocess(scanned []lexer.Token) {
	lines := splitLines(scanned)
	var branches []branch // each no weaker than the one that encloses it
	current := func() branch {
		if len(branches) == 0 {
			return mutated
		}
		return branches[len(branches)-1]
	}
	type macro struct {
		line   []lexer.Token
		frozen bool
	}
	var macros []macro
	for i, line := range lines {
		switch directive := directiveOf(line); {
		case directive == "" && current() != dropped:
			for _, t := range line {
				if t.Kind != lexer.Newline {
					s.push(t, current() != mutated)
				}
			}
		case directive == "define" && len(line) > 2:
			macros = append(macros, macro{line, current() != mutated})
		case among(directive, "if ifdef ifndef"):
			branches = append(branches, max(current(), branchOf(lines[i:])))
		case among(directive, "else elif elifdef elifndef") && len(branches) > 0:
			branches[len(branches)-1] = dropped
		case directive == "endif" && len(branches) > 0:
			branches = branches[:len(branches)-1]
		}
		if last := line[len(line)-1]; len(s.tokens) == 0 && len(branches) == 0 && last.Kind == lexer.Newline {
			s.prelude = last.End()
		}
	}
	s.codeEnd = len(s.tokens)
	s.matchBrackets(span{0, s.codeEnd})
	for _, m := range macros {
		from := len(s.tokens)
		for _, t := range m.line {
			s.push(t, m.frozen)
		}
		s.macros[m.line[1].Text] = span{from, len(s.tokens) - 1}
		s.matchBrackets(span{from, len(s.tokens)})
	}
}

// splitLines cuts after each Newline. No line is empty.
func splitLines(tokens []lexer.Token) [][]lexer.Token {
	var lines [][]lexer.Token
	start := 0
	for i, t := range tokens {
		if t.Kind == lexer.Newline || i == len(tokens)-1 {
			lines = append(lines, tokens[start:i+1])
			start = i + 1
		}
	}
	return lines
}

// directiveOf returns "define" for a #define line, and "" for code.
func directiveOf(line []lexer.Token) string {
	if line[0].Kind != lexer.Directive {
		return ""
	}
	return strings.TrimLeft(line[0].Text, "# \t")
}

// branchOf classifies the #if that is the first of lines.
func branchOf(lines [][]lexer.Token) branch {
	line := lines[0]
	switch {
	case len(line) < 2:
	case line[1].Text == "0":
		return dropped
	case directiveOf(line) == "ifndef" && len(lines) > 1 && directiveOf(lines[1]) == "define" &&
		len(lines[1]) > 1 && lines[1][1].Text == line[1].Text:
		return mutated // an include guard
	}
	return frozenBranch
}

// macroBody returns what a macro expands to.
func (s *source) macroBody(name string) (body span, takesArguments bool) {
	macro, ok := s.macros[name]
	if !ok {
		return span{}, false
	}
	from := macro.from + 2
	if s.at(from) == "(" && s.token(from).Start == s.token(from-1).End() {
		return span{s.next(from), macro.to}, true
	}
	return span{from, macro.to}, false
}
