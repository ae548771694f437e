package follow

import (
	"regexp/syntax"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/byteset"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Set is the ways in which a piece of input can start.
type Set struct {
	Bytes byteset.Set
	End   bool // with the end of the file
	Empty bool // the piece can be empty, so that what follows it counts too
}

// EndOfFile stands where a byte would.
const EndOfFile = 256

// Bytes returns the set of the bytes in chars.
func Bytes(chars string) Set { return Set{Bytes: byteset.Of(chars)} }

// Has reports whether a piece can start with b, which is a byte or EndOfFile.
func (s *Set) Has(b int) bool {
	if b == EndOfFile {
		return s.End
	}
	return s.Bytes.Has(byte(b))
}

// Meets reports whether two sets share a byte.
func (s Set) Meets(t Set) bool { return s.Bytes.Meets(t.Bytes) }

// Or returns the starts of either piece.
func (s Set) Or(t Set) Set { return Set{s.Bytes.Or(t.Bytes), s.End || t.End, s.Empty || t.Empty} }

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
func Digits() Set { return Set{Bytes: byteset.Digits()} }

// OfRead returns how the value of a Read can start.
func OfRead(n *program.Read) Set {
	var s Set
	switch v := n.Var; {
	case n.Literal != nil:
		return ofText(n.Literal.Text)
	case v.Type != program.String:
		if s = Digits(); v.Width == 0 {
			s.Bytes.Add('-')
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
			s.Bytes = s.Bytes.Or(byteset.NonASCII())
			for b := range byte(utf8.RuneSelf) {
				if inst.MatchRune(rune(b)) {
					s.Bytes.Add(b)
				}
			}
		}
	}
	return s
}
