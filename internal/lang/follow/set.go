package follow

import (
	"regexp/syntax"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Set is the ways in which a piece of input can start.
type Set struct {
	bytes [4]uint64
	End   bool // with the end of the file
	Empty bool // the piece can be empty, so that what follows it counts too
}

// Bytes returns the set of the bytes in chars.
func Bytes(chars string) Set {
	var s Set
	for _, b := range []byte(chars) {
		s.add(b)
	}
	return s
}

func (s *Set) add(b byte) { s.bytes[b/64] |= 1 << (b % 64) }

// Has reports whether b is in s.
func (s Set) Has(b byte) bool { return s.bytes[b/64]>>(b%64)&1 != 0 }

// Meets reports whether two sets share a byte.
func (s Set) Meets(t Set) bool {
	return s.bytes[0]&t.bytes[0]|s.bytes[1]&t.bytes[1]|s.bytes[2]&t.bytes[2]|s.bytes[3]&t.bytes[3] != 0
}

// Or returns the starts of either piece.
func (s Set) Or(t Set) Set {
	for k, word := range t.bytes {
		s.bytes[k] |= word
	}
	s.End, s.Empty = s.End || t.End, s.Empty || t.Empty
	return s
}

// Then returns the starts of s followed by next.
func (s Set) Then(next Set) Set {
	if !s.Empty {
		return s
	}
	return s.solid().Or(next)
}

func (s Set) solid() Set {
	s.Empty = false
	return s
}

func ofText(text string) Set {
	if text == "" {
		return Set{Empty: true}
	}
	return Bytes(text[:1])
}

// Digits returns the set of the ten digits.
func Digits() Set { return Bytes("0123456789") }

// OfRead returns how the value of a Read can start.
func OfRead(n *program.Read) Set {
	var s Set
	switch v := n.Var; {
	case n.Literal != nil:
		return ofText(n.Literal.Text)
	case v.Type != program.String:
		if s = Digits(); v.Width == 0 {
			s.add('-')
		}
	case v.Pattern == nil:
		for _, word := range v.Words {
			s = s.Or(ofText(word))
		}
	case v.Pattern.Classes == nil:
		return ofRegex(v.Pattern.Regex)
	default:
		s.Empty = true
		for _, class := range v.Pattern.Classes {
			own := Bytes(class.Chars)
			own.Empty = class.Min.Op != program.OpNumber || class.Min.Num.Sign() <= 0
			s = s.Then(own)
		}
	}
	return s
}

// Automaton compiles a regular expression that the compiler has accepted.
func Automaton(regex string) *syntax.Prog {
	tree, err := syntax.Parse(regex, syntax.Perl)
	if err != nil {
		panic("follow: " + err.Error())
	}
	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		panic("follow: " + err.Error())
	}
	return prog
}

func ofRegex(regex string) Set {
	var s Set
	prog := Automaton(regex)
	seen := make([]bool, len(prog.Inst))
	for stack := []uint32{uint32(prog.Start)}; len(stack) > 0; {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			s.Empty = true
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstFail:
		default:
			s.bytes[2], s.bytes[3] = ^uint64(0), ^uint64(0)
			for b := range byte(utf8.RuneSelf) {
				if inst.MatchRune(rune(b)) {
					s.add(b)
				}
			}
		}
	}
	return s
}
