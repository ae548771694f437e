// Package classes tells kinds of answer apart: YES and NO, -1, zero, empty, and the kinds of line in a batch.
package classes

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// A Class is the kinds of line that an answer has, in order and with " + " between them.
type Class string

const separator = " + "

// Kinds lists those of c.
func (c Class) Kinds() []string { return strings.Split(string(c), separator) }

// The kinds of line that have no word of the solution's.
const (
	Empty    = "empty"
	Zero     = "0"
	MinusOne = "-1"
	Positive = "positive"
	Negative = "negative"
	Numbers  = "numbers"
	Text     = "text"
)

// A Classifier knows which words are the solution's own, and not data. The zero value knows the usual ones.
type Classifier struct{ words map[string]bool }

var usualWords = strings.Fields(
	"yes no impossible possible true false none draw tie win lose first second alice bob inf infinity")

var (
	literal  = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`)
	exponent = lazy.Regexp(`^[eE][-+]\d+$`)
	escape   = lazy.Regexp(`\\.|%[-+ #\d.]*l*[a-zA-Z]`)
)

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// New returns the classifier for a solution that has this code: its source, or else an executable.
func New(code []byte) Classifier {
	c := Classifier{map[string]bool{}}
	// Short words stand in an executable by chance.
	texts, shortest := [][]byte{code}, 3
	if bytes.IndexByte(code, 0) < 0 {
		texts, shortest = literal().FindAll(code, -1), 1
	}
	for _, text := range texts {
		if shortest == 1 {
			text = escape().ReplaceAll(text, []byte(" "))
		}
		for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return !isLetter(r) }) {
			if len(word) >= max(shortest, 2) || shortest == 1 && word[0] <= 'Z' {
				c.words[string(word)] = true
			}
		}
	}
	return c
}

// These keep the classes few, and their names short.
const (
	mostKinds = 4
	mostWords = 6
)

// reading is a classifier at work on the answer to one input.
type reading struct {
	Classifier
	input []byte
	// echoes says of the words so far whether the input has them, which makes them data.
	echoes map[string]bool
}

func (r *reading) isEcho(word []byte) bool {
	echo, known := r.echoes[string(word)]
	if !known {
		if bytes.Contains(r.input, word) {
			for token := range bytes.FieldsSeq(r.input) {
				if echo = bytes.Equal(token, word); echo {
					break
				}
			}
		}
		r.echoes[string(word)] = echo
	}
	return echo
}

// Of returns the class of the answer to an input.
func (c Classifier) Of(input, answer []byte) Class {
	r := reading{c, input, map[string]bool{}}
	var kinds []string
	var room []byte
	for line := range bytes.Lines(answer) {
		room = r.appendKind(room[:0], line)
		if len(room) > 0 && !slices.ContainsFunc(kinds, func(kind string) bool { return kind == string(room) }) {
			if kinds = append(kinds, string(room)); len(kinds) == mostKinds {
				break
			}
		}
	}
	if kinds == nil {
		return Empty
	}
	slices.Sort(kinds)
	return Class(strings.Join(kinds, separator))
}

// appendKind appends the solution's words that a line starts with, and then what follows them.
func (r *reading) appendKind(kind, line []byte) []byte {
	words, rest, isCase := 0, "", false
	for token := range bytes.FieldsSeq(line) {
		own := kindOfNumber(token)
		switch word := bytes.TrimRight(token, ".,:!?"); {
		case rest == "" && own == "" && words < mostWords && r.isOwn(word) && (words > 0 || !r.isEcho(word)):
			kind, words = append(append(kind, word...), ' '), words+1
		case rest == "" && words > 0 && token[len(token)-1] == ':':
			isCase = true
		case own == "":
			return append(kind, Text...)
		case words > 0 && !isCase && (own == Zero || own == Positive):
			// An operand, as in "push 0". Its values would multiply the classes of an answer that has many lines.
			return append(kind, Numbers...)
		case rest == "":
			rest = own
		case rest != own || own == Positive || own == Negative:
			return append(kind, Numbers...)
		}
	}
	return bytes.TrimSpace(append(kind, rest...))
}

func (c Classifier) isOwn(word []byte) bool {
	return c.words[string(word)] || slices.ContainsFunc(usualWords, func(usual string) bool {
		return len(usual) == len(word) && strings.EqualFold(usual, string(word))
	})
}

// kindOfNumber returns "" for anything else.
func kindOfNumber(token []byte) string {
	digits, isNegative := bytes.CutPrefix(token, []byte("-"))
	isScaled := false
	if at := bytes.IndexAny(digits, "eE"); at > 0 && exponent().Match(digits[at:]) {
		digits, isScaled = digits[:at], true
	}
	whole, fraction, _ := bytes.Cut(digits, []byte("."))
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	switch isRound := len(bytes.Trim(fraction, "0")) == 0; {
	case len(whole) == 0 || len(bytes.TrimFunc(whole, isDigit)) > 0 || len(bytes.TrimFunc(fraction, isDigit)) > 0:
		return ""
	case len(whole) > 1 && whole[0] == '0':
		return "" // a string of digits
	case isRound && string(whole) == "0":
		return Zero
	case isRound && isNegative && !isScaled && string(whole) == "1":
		return MinusOne
	case isNegative:
		return Negative
	}
	return Positive
}
