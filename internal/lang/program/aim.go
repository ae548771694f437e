package program

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
)

// A program that is compiled for the sampler prints more than the input: the hidden
// values of an aim, and each variable that an equality defines after what defines it.
// These bytes, which no UTF-8 holds, mark them. A stand-in and a late value are
// followed by one byte that names the variable.
const (
	StandIn    = 0xFD // for the next late value of its variable
	LateLine   = 0xFE // starts a line that holds one such value
	HiddenLine = 0xFF // starts a line that is no part of the input
)

// Drawing is one target of a `draw` line.
type Drawing struct {
	Pos diag.Pos
	// Of is a variable, or else "sizes" or "values".
	Of         string
	Characters bool
	// How names a mode or a shape, unless there are Members.
	How     string
	Members []Member
}

// Member is a number, a range such as "3..7" or a text, with its weight.
type Member struct {
	Value  string
	Weight int64
}

// Answer is a condition on a solution's output: that it is one of Texts or matches Regex, or with Not that it does not.
type Answer struct {
	Pos   diag.Pos
	Text  string // as it was written
	Texts []string
	Regex *regexp.Regexp
	Not   bool
}

// Holds decides a, without the space around the output.
func (a Answer) Holds(output []byte) bool {
	text := strings.TrimSpace(strings.ReplaceAll(string(output), "\r\n", "\n"))
	return a.Not != (slices.Contains(a.Texts, text) || a.Regex != nil && a.Regex.MatchString(text))
}

// IsMarked reports whether p prints any of those bytes.
func (p *Program) IsMarked() bool {
	type marked bool
	return bool(Derived(p, func(p *Program) (found marked) {
		p.Walk(func(n Node) {
			text, ok := n.(*Text)
			found = found || marked(ok && text.Value[0] >= StandIn)
		})
		return found
	}))
}

// Unmark returns the input that a marked text stands for.
func Unmark(text []byte) []byte {
	var late [256][][]byte
	rest := make([]byte, 0, len(text))
	for k := indexOfMark(text, LateLine); k >= 0; k = indexOfMark(text, LateLine) {
		line, after, _ := bytes.Cut(text[k:], []byte{'\n'})
		if line[0] == LateLine {
			late[line[1]] = append(late[line[1]], line[2:])
		}
		rest, text = append(rest, text[:k]...), after
	}
	rest = append(rest, text...)
	input := make([]byte, 0, len(rest)+1)
	for k := indexOfMark(rest, StandIn); k >= 0; k = indexOfMark(rest, StandIn) {
		values := &late[rest[k+1]]
		input, rest = append(input, rest[:k]...), rest[k+2:]
		if len(*values) > 0 {
			input, *values = append(input, (*values)[0]...), (*values)[1:]
		}
	}
	if input = append(input, rest...); len(input) > 0 && input[len(input)-1] != '\n' {
		input = append(input, '\n')
	}
	return input
}

func indexOfMark(text []byte, least byte) int {
	return slices.IndexFunc(text, func(b byte) bool { return b >= least })
}
