package follow

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Alphabet returns the bytes that a string's value can hold, and perhaps more, but never a newline.
func Alphabet(v *program.Var) (set byteset.Set) {
	for _, word := range v.Words {
		set = set.Or(byteset.Of(word))
	}
	if v.Pattern != nil && v.Pattern.Classes == nil {
		set = regexBytes(v.Pattern.Regex)
	} else if v.Pattern != nil {
		for _, class := range v.Pattern.Classes {
			set = set.Or(byteset.Of(class.Chars))
		}
	}
	set.Remove('\n')
	return set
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
