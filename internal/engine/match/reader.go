package match

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

const digits = "0123456789"

// reader is what the matcher works out once about a Read.
type reader struct {
	*program.Read
	literal      string
	literalBytes []byte
	pattern      *machine.Pattern
	mayBeEmpty   bool
	first        byteSet
	bytes        byteSet          // all that a value may hold; never a newline
	alphabet     *machine.CharSet // the same
	longest      int              // bounds the search for a value's end

	follow byteSet
	// splits means that what follows could be taken for more of the value.
	splits bool
	// stops says of each class that nothing after it can start with one of its characters.
	stops []bool
}

func newReader(code *machine.Code, read *program.Read) *reader {
	r, v := &reader{Read: read, longest: mostHeld}, read.Var
	switch {
	case read.Literal != nil:
		r.literal, r.mayBeEmpty = read.Literal.Text, read.Literal.Text == ""
		r.literalBytes = []byte(r.literal)
		r.first = bytesOf(r.literal[:min(1, len(r.literal))])
	case v.Type != program.String:
		r.first, r.bytes, r.longest = bytesOf(digits), bytesOf(digits), mostDigits+3
		if v.Width == 0 {
			r.first.add('-')
		}
		if v.Type == program.Decimal && v.MaxPlaces > 0 {
			r.bytes.add('.')
		}
	case v.Pattern == nil:
		r.longest = 0
		for _, word := range v.Words {
			r.mayBeEmpty, r.longest = r.mayBeEmpty || word == "", max(r.longest, len(word))
			r.first, r.bytes = r.first.union(bytesOf(word[:min(1, len(word))])), r.bytes.union(bytesOf(word))
		}
	case v.Pattern.Classes == nil:
		r.pattern = code.Pattern(v.Pattern)
		r.bytes, r.mayBeEmpty = regexBytes(v.Pattern.Regex), r.pattern.Regex().Match(nil)
		r.first = r.bytes
	default:
		r.pattern, r.mayBeEmpty = code.Pattern(v.Pattern), true
		for _, class := range v.Pattern.Classes {
			if r.bytes = r.bytes.union(bytesOf(class.Chars)); r.mayBeEmpty {
				r.first = r.bytes
			}
			r.mayBeEmpty = r.mayBeEmpty && (class.Min == nil || class.Min.Op != program.OpNumber || class.Min.Num.Sign() <= 0)
		}
	}
	r.bytes[0] &^= 1 << '\n'
	r.first[0] &^= 1 << '\n'
	r.alphabet = machine.NewCharSet(r.bytes.chars())
	return r
}

func (r *reader) setFollow(follow byteSet) {
	r.follow, r.splits = follow, r.bytes.meets(follow)
	if r.pattern == nil {
		return
	}
	r.stops = make([]bool, len(r.pattern.Classes))
	for i, class := range slices.Backward(r.Var.Pattern.Classes) {
		chars := bytesOf(class.Chars)
		r.stops[i], follow = !chars.meets(follow), follow.union(chars)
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
func regexBytes(regex string) byteSet {
	var set byteSet
	addRange := func(low, high rune) {
		if high >= utf8.RuneSelf {
			set[2], set[3] = ^uint64(0), ^uint64(0)
		}
		for b := low; b <= min(high, unicode.MaxASCII); b++ {
			set.add(int(b))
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
