package match

import (
	"regexp/syntax"
	"slices"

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
	// A value may hold a space or a tab, and may start with one.
	holdsBlank, startsBlank bool
	first                   follow.Set
	bytes                   byteset.Set      // all that a value may hold; never a newline
	alphabet                *byteset.Scanner // the same
	longest                 int              // bounds the search for a value's end

	follow follow.Set
	// splits means that what follows could be taken for more of the value.
	splits bool
	// automaton is set for a regex that splits, where trying each length would take quadratic time.
	automaton *syntax.Prog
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
		r.bytes, r.longest = follow.Alphabet(v), 0
		for _, word := range v.Words {
			r.longest = max(r.longest, len(word))
		}
	default:
		if r.pattern, r.bytes = code.Pattern(v.Pattern), follow.Alphabet(v); r.pattern.Regex != nil {
			first.Empty = r.pattern.Regex().Match(nil)
		}
	}
	first.Bytes.Remove('\n')
	r.first.Bytes, r.mayBeEmpty, r.alphabet = first.Bytes, first.Empty, r.bytes.Scanner()
	r.multibyte = r.bytes.Meets(byteset.Range(0x80, 0xbf))
	blanks := byteset.Of(" \t")
	r.holdsBlank, r.startsBlank = r.bytes.Meets(blanks), r.first.Bytes.Meets(blanks)
	return r
}

func (r *reader) setFollow(after follow.Set) {
	r.follow, r.splits = after, r.bytes.Meets(after.Bytes)
	if r.pattern == nil {
		return
	}
	if r.splits && r.pattern.Regex != nil {
		r.automaton = follow.Automaton(r.Var.Pattern.Regex)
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
