package nearmiss

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

// A fault damages a valid input. It reports false if the input has no place for it.
type fault func(*attempt, base) ([]byte, bool)

func (f fault) kind(name string) *kind {
	return &kind{name: name, candidates: func(a *attempt) iter.Seq[[]byte] {
		return func(yield func([]byte) bool) {
			for b := range a.bases(12) {
				if input, ok := f(a, b); ok && !yield(input) {
					return
				}
			}
		}
	}}
}

// formatKinds are the faults of spacing and spelling that any format can have.
func formatKinds() (kinds []*kind) {
	add := func(name string, f fault) { kinds = append(kinds, f.kind("format: "+name)) }
	add("trailing space", replaceOne('\n', " \n"))
	add("double space", replaceOne(' ', "  "))
	add("tab for a space", replaceOne(' ', "\t"))
	add("line break for a space", replaceOne(' ', "\n"))
	add("extra value on a line", replaceOne('\n', " 1\n"))
	add("extra blank line", replaceOne('\n', "\n\n"))
	add("leading space", onFile(func(text string) string { return " " + text }))
	add("two lines joined", onFile(func(text string) string { return strings.Replace(strings.TrimSuffix(text, "\n"), "\n", " ", 1) + "\n" }))
	add("CRLF line ends", onFile(func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }))
	add("byte order mark", onFile(func(text string) string { return "\ufeff" + text }))
	add("no final newline", onFile(func(text string) string { return strings.TrimSuffix(text, "\n") }))
	add("blank line at the end", onFile(func(text string) string { return text + "\n" }))
	add("extra line at the end", onFile(func(text string) string { return text + lastLine(text) }))
	add("last line missing", onFile(func(text string) string { return strings.TrimSuffix(text, lastLine(text)) }))
	add("empty file", onFile(func(string) string { return "" }))
	add("value missing from a line", dropWord)
	unsigned := func(f field) bool { return isInteger(f) && f.Num.Sign() >= 0 }
	zero := func(f field) bool { return isInteger(f) && f.Num.Sign() == 0 }
	add("leading zero", onField(unsigned, func(f field) string { return "0" + f.Text }))
	add("plus sign", onField(unsigned, func(f field) string { return "+" + f.Text }))
	add("negative zero", onField(zero, func(f field) string { return "-" + f.Text }))
	add("decimal point in an integer", onField(isInteger, func(f field) string { return f.Text + ".0" }))
	add("letter for a number", onField(isInteger, func(field) string { return "x" }))
	return kinds
}

func lastLine(text string) string {
	return text[strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n')+1:]
}

func isInteger(f field) bool { return f.Var.Type == program.Integer }

func onFile(change func(string) string) fault {
	return func(_ *attempt, b base) ([]byte, bool) { return []byte(change(string(b.Bytes()))), true }
}

// dropWord takes a word and the space before it out of a line.
func dropWord(a *attempt, b base) ([]byte, bool) {
	if a.isVersion1() {
		return dropValue(a, b)
	}
	input := b.Bytes()
	at, found := a.findByte(input, ' ')
	if !found {
		return nil, false
	}
	length := bytes.IndexAny(input[at+1:], " \n")
	return b.spliced(at, at+1+length, ""), length > 0
}

// findByte returns the next occurrence of a byte from a random place on.
func (a *attempt) findByte(input []byte, c byte) (at int, found bool) {
	last := bytes.LastIndexByte(input, c)
	if last < 0 {
		return 0, false
	}
	from := a.random.IntN(last + 1)
	return from + bytes.IndexByte(input[from:], c), true
}

// replaceOne replaces one occurrence of a byte.
func replaceOne(old byte, text string) fault {
	return func(a *attempt, b base) ([]byte, bool) {
		at, found := a.findByte(b.Bytes(), old)
		if !found {
			return nil, false
		}
		return b.spliced(at, at+1, text), true
	}
}

func onField(applies func(field) bool, change func(field) string) fault {
	return func(a *attempt, b base) ([]byte, bool) {
		f, ok := choose(a, b.fields, applies)
		if !ok {
			return nil, false
		}
		return b.with(f, change(f)), true
	}
}

// typeKinds break the constraints that say how a variable is spelled, and so are no atoms.
func typeKinds(p *program.Program, version int) (kinds []*kind) {
	for _, v := range p.Vars {
		if v.Let != nil {
			continue
		}
		name := v.Element()
		add := func(constraint string, change func(field) string) {
			kinds = append(kinds, onField(func(f field) bool { return f.Var == v }, change).kind(constraint))
		}
		switch {
		case v.Width > 1:
			add(fmt.Sprintf("padded(%s, %d)", name, v.Width), func(f field) string { return f.Num.String() })
		case v.Type == program.Decimal:
			constraint := fmt.Sprintf("decimal(%s, %d..%d)", name, v.MinPlaces, v.MaxPlaces)
			if v.MinPlaces == v.MaxPlaces {
				constraint = fmt.Sprintf("decimal(%s, %d)", name, v.MaxPlaces)
			}
			add(constraint, func(f field) string { return f.Num.Rat().FloatString(v.MaxPlaces + 1) })
			if v.MinPlaces > 0 {
				add(constraint, func(f field) string { return f.Num.Rat().FloatString(v.MinPlaces - 1) })
			}
		case v.Words != nil:
			set := &syntax.Braces{}
			for _, word := range v.Words {
				set.Elems = append(set.Elems, &syntax.String{Value: word})
			}
			add(name+" in "+syntax.FormatExpr(set), func(f field) string { return otherCase(f.Text) })
		case v.Pattern != nil:
			constraint := v.Pattern.Text
			if v.Name != "" {
				constraint = name + " in " + constraint
			}
			faults := patternFaults(v.Pattern)
			if version == 1 && v.Pattern.Classes == nil {
				faults = faults[:1] // a further kind would move all that follow it in a batch
			}
			for _, change := range faults {
				add(constraint, func(f field) string { return change(f.Text) })
			}
		}
	}
	return kinds
}

// otherCase returns a word in the other case, or else a longer word.
func otherCase(word string) string {
	for _, other := range []string{strings.ToUpper(word), strings.ToLower(word)} {
		if other != word {
			return other
		}
	}
	return word + "x"
}

// patternFaults make a string hold a stranger, or be one character too long or too short.
func patternFaults(pattern *program.Pattern) []func(string) string {
	if pattern.Classes == nil {
		return []func(string) string{
			func(s string) string { return withoutLast(s) + "~" },
			func(s string) string { return withoutLast(s) + "\x01" },
			withoutLast,
		}
	}
	class := pattern.Classes[len(pattern.Classes)-1]
	stranger := class.Chars[len(class.Chars)-1] + 1
	for slices.ContainsFunc(pattern.Classes, func(c *program.Class) bool { return strings.IndexByte(c.Chars, stranger) >= 0 }) {
		stranger++
	}
	// The lengths just out of range, which are infinite where they depend on the input.
	shortest, longest := num.Int(-1), num.Int(1)
	for _, c := range pattern.Classes {
		shortest, longest = shortest.Add(constantOr(c.Min, num.NegInf)), longest.Add(constantOr(c.Max, num.Inf))
	}
	return []func(string) string{
		func(s string) string { return s[:max(0, len(s)-1)] + string(rune(stranger)) },
		func(s string) string {
			if longest.Less(num.Int(searchBytes)) {
				return s + strings.Repeat(class.Chars[:1], max(1, int(longest.Clamp64())-len(s)))
			}
			return s + class.Chars[:1]
		},
		func(s string) string {
			if shortest.Sign() >= 0 {
				return s[:min(len(s), int(shortest.Clamp64()))]
			}
			return s[:max(0, len(s)-1)]
		},
	}
}

func withoutLast(s string) string {
	_, size := utf8.DecodeLastRuneInString(s)
	return s[:len(s)-size]
}

func constantOr(e *program.Expr, otherwise num.Num) num.Num {
	if e == nil || e.Op != program.OpNumber {
		return otherwise
	}
	return e.Num
}
