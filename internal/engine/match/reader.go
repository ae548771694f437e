package match

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// reader is what the matcher works out once about a Read.
type reader struct {
	*program.Read
	literal      string
	literalBytes []byte
	pattern      *machine.Pattern
	mayBeEmpty   bool
	multibyte    bool // a value may hold characters of several bytes
	first        follow.Set
	bytes        byteset.Set      // all that a value may hold; never a newline
	alphabet     *byteset.Scanner // the same
	longest      int              // bounds the search for a value's end

	follow follow.Set
	// splits means that what follows could be taken for more of the value.
	splits bool
	// stops says of each class that nothing after it can start with one of its characters.
	stops []bool
}

func newReader(code *machine.Code, read *program.Read) *reader {
	r, v := &reader{Read: read, longest: mostHeld}, read.Var
	first := follow.OfRead(read)
	switch {
	case read.Literal != nil:
		r.literal, r.literalBytes = read.Literal.Text, []byte(read.Literal.Text)
	case v.Type != program.String:
		r.bytes, r.longest = byteset.Digits(), mostDigits+3
		if v.Type == program.Decimal && v.MaxPlaces > 0 {
			r.bytes.Add('.')
		}
	case v.Pattern == nil:
		r.longest = 0
		for _, word := range v.Words {
			r.bytes, r.longest = r.bytes.Or(byteset.Of(word)), max(r.longest, len(word))
		}
	case v.Pattern.Classes == nil:
		r.pattern, r.bytes = code.Pattern(v.Pattern), regexBytes(v.Pattern.Regex)
		first = follow.Set{Bytes: r.bytes, Empty: r.pattern.Regex().Match(nil)}
	default:
		r.pattern = code.Pattern(v.Pattern)
		for _, class := range v.Pattern.Classes {
			r.bytes = r.bytes.Or(byteset.Of(class.Chars))
		}
	}
	r.bytes.Remove('\n')
	first.Bytes.Remove('\n')
	r.first.Bytes, r.mayBeEmpty, r.alphabet = first.Bytes, first.Empty, r.bytes.Scanner()
	r.multibyte = r.bytes.Meets(byteset.Range(0x80, 0xbf))
	return r
}

func (r *reader) setFollow(after follow.Set) {
	r.follow, r.splits = after, r.bytes.Meets(after.Bytes)
	if r.pattern == nil {
		return
	}
	r.stops = make([]bool, len(r.pattern.Classes))
	for i, class := range slices.Backward(r.Var.Pattern.Classes) {
		chars := follow.Bytes(class.Chars)
		r.stops[i], after = !chars.Meets(after), after.Or(chars)
	}
}

func (r *reader) hasFixedPlaces() bool {
	return r.Var.MinPlaces > 0 && r.Var.MinPlaces == r.Var.MaxPlaces
}

// run returns the most of text that a value could take.
func (r *reader) run(text []byte) int {
	if r.Var.Type != program.String && hasPrefix(text, "-") {
		return 1 + r.alphabet.Run(text[1:])
	}
	return r.alphabet.Run(text)
}

// regexBytes returns the bytes that a match can hold, and perhaps more.
func regexBytes(regex string) byteset.Set {
	var set byteset.Set
	addRange := func(low, high rune) {
		if high >= utf8.RuneSelf {
			set = set.Or(byteset.NonASCII())
		}
		for b := low; b <= min(high, unicode.MaxASCII); b++ {
			set.Add(byte(b))
		}
	}
	var visit func(*syntax.Regexp)
	visit = func(re *syntax.Regexp) {
		switch re.Op {
		case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			addRange(0, unicode.MaxRune)
		case syntax.OpCharClass:
			for pair := range slices.Chunk(re.Rune, 2) {
				addRange(pair[0], pair[1])
			}
		case syntax.OpLiteral:
			for _, r := range re.Rune {
				addRange(r, r)
				for other := unicode.SimpleFold(r); re.Flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
					addRange(other, other)
				}
			}
		}
		for _, sub := range re.Sub {
			visit(sub)
		}
	}
	if re, err := syntax.Parse(regex, syntax.Perl); err == nil {
		visit(re)
	}
	return set
}
