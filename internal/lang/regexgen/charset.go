package regexgen

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Charset says which of the characters that a pattern matches are drawn.
type Charset uint8

// The charsets.
const (
	// Printable is the printable ASCII of a class, or else its first character, if that is a tab or is printable.
	Printable Charset = iota
	// Named is what the pattern names, but for line breaks. `.`, `\s` and negated
	// classes keep to printable ASCII, unless it names a character beyond ASCII.
	Named
)

type span struct{ lo, hi rune }

// A class is disjoint spans in ascending order.
type class []span

var (
	// widths are the characters of one to four bytes.
	widths = class{{0, 0x7f}, {0x80, 0x7ff}, {0x800, 0xffff}, {0x10000, unicode.MaxRune}}
	// inLine leaves out line breaks, and surrogates, which UTF-8 cannot spell.
	inLine    = class{{0, '\n' - 1}, {'\n' + 1, '\r' - 1}, {'\r' + 1, 0xd7ff}, {0xe000, unicode.MaxRune}}
	printable = class{{' ', '~'}}
)

func (c class) within(other class) (both class) {
	for _, a := range c {
		for _, b := range other {
			if s := (span{max(a.lo, b.lo), min(a.hi, b.hi)}); s.lo <= s.hi {
				both = append(both, s)
			}
		}
	}
	return both
}

// classOf takes one character, whose case flags may fold, or pairs of them.
func classOf(runes []rune, flags syntax.Flags) (c class) {
	if len(runes) != 1 {
		for pair := range slices.Chunk(runes, 2) {
			c = append(c, span{pair[0], pair[1]})
		}
		return c
	}
	c = class{{runes[0], runes[0]}}
	for r := unicode.SimpleFold(runes[0]); flags&syntax.FoldCase != 0 && r != runes[0]; r = unicode.SimpleFold(r) {
		c = append(c, span{r, r})
	}
	slices.SortFunc(c, func(a, b span) int { return int(a.lo - b.lo) })
	return c
}

// classesOf returns a class for each character that a leaf reads.
func classesOf(re *syntax.Regexp) (classes []class) {
	switch re.Op {
	case syntax.OpLiteral:
		for k := range re.Rune {
			classes = append(classes, classOf(re.Rune[k:k+1], re.Flags))
		}
	case syntax.OpCharClass:
		classes = []class{classOf(re.Rune, 0)}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		classes = []class{{{0, unicode.MaxRune}}}
	}
	return classes
}

// A repertoire is a charset as it applies to one pattern.
type repertoire struct {
	charset Charset
	wide    bool // the pattern names a character beyond ASCII
}

// drawn returns the part of c that is drawn.
func (r repertoire) drawn(c class) class {
	all := c.within(inLine)
	if all == nil {
		return c.within(class{{'\r', '\r'}}) // it is asked for by itself
	}
	// (?i)k matches the Kelvin sign too, but does not name it.
	if ascii := all.within(widths[:1]); ascii != nil && !r.wide {
		return ascii
	}
	return all
}

const escape = `\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\.`

// The parser's tree does not tell [^a] from the ranges that it stands for, so these cut the text itself.
var (
	atoms = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*\]|` + escape + `|.`)
	})
	members = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\[:\^?[a-z]+:\]|` + escape + `|.`) })
)

// parse returns the simplified tree of a pattern, in which each class holds no more than may be drawn from it.
func parse(pattern string, charset Charset) (*syntax.Regexp, repertoire, error) {
	r := repertoire{charset: charset}
	if charset == Named {
		if r.wide = slices.ContainsFunc(atoms().FindAllString(pattern, -1), namesBeyondASCII); !r.wide {
			pattern = atoms().ReplaceAllStringFunc(pattern, narrowed)
		}
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, r, err
	}
	return tree.Simplify(), r, nil
}

// matchedBy returns the characters of an atom, or nil if it is something else.
func matchedBy(atom string) class {
	if re, err := syntax.Parse(atom, syntax.Perl); err == nil && len(classesOf(re)) == 1 {
		return classesOf(re)[0]
	}
	return nil
}

// isVague reports whether a member of a class, or an atom that is none, matches characters that it does not name.
func isVague(member string) bool {
	return slices.Contains([]string{`\s`, `\S`, `\D`, `\W`, "[:space:]"}, member) || strings.HasPrefix(member, "[:^")
}

func namesBeyondASCII(atom string) bool {
	if strings.HasPrefix(atom, `\Q`) {
		return utf8.RuneCountInString(atom) < len(atom)
	}
	return slices.ContainsFunc(members().FindAllString(atom, -1), func(member string) bool {
		isPlain := len(member) == 1 || isVague(member)
		return !isPlain && matchedBy(member).within(widths[1:]) != nil
	})
}

// narrowed rewrites an atom so that what it does not name keeps to printable ASCII.
func narrowed(atom string) string {
	switch {
	case strings.HasPrefix(atom, "[^") && matchedBy(atom).within(printable) == nil:
		return "(" + atom + ")" // a group keeps the parser from joining it with other classes
	case strings.HasPrefix(atom, "[^"):
		// It stays negated, since (?i) folds a class before it negates it. drawn cuts off what lies beyond ASCII.
		body := atom[2:]
		if body[0] == ']' || body[0] == '-' {
			body = `\` + body
		}
		return `[^\x00-\x1f\x7f-\x7f` + body
	case atom == "." || isVague(atom) && atom[0] == '\\':
		return "[" + spell(matchedBy(atom).within(printable)) + "]"
	case atom[0] == '[':
		return "[" + members().ReplaceAllStringFunc(atom[1:], func(member string) string {
			if isVague(member) {
				return spell(matchedBy("[" + member + "]").within(printable))
			}
			return member
		})
	}
	return atom
}

func spell(c class) string {
	var b strings.Builder
	for _, s := range c {
		fmt.Fprintf(&b, `\x%02x-\x%02x`, s.lo, s.hi)
	}
	return b.String()
}
