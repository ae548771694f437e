package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/engine/machine"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Alphabet returns in order the characters that a string of a pattern is likely to allow.
func (t *tree) Alphabet(p Part) string {
	if p.pattern != nil {
		return alphabetOf(p.v, "")
	}
	return alphabetOf(p.v, t.Text(p))
}

// alphabetOf guesses at those of a regular expression from a value that it has.
func alphabetOf(v *program.Var, example string) string {
	if v.Pattern != nil && len(v.Pattern.Classes) == 1 {
		return v.Pattern.Classes[0].Chars
	}
	chars := []byte("01ABab" + example)
	if v.Pattern != nil && v.Pattern.Classes != nil {
		chars = nil
		for _, class := range v.Pattern.Classes {
			chars = append(chars, class.Chars...)
		}
	}
	slices.Sort(chars)
	return string(slices.Compact(chars))
}

// lengthsOf returns the lengths that a string's classes allow at this point, and leaves their counts in r.
func (r *repairer) lengthsOf(p Part) (least, most int64, known bool) {
	if p.pattern == nil {
		return 0, 0, false
	}
	var status machine.Status
	r.counts, status = p.pattern.Counts(r.state, r.counts[:0])
	for _, count := range r.counts {
		least, most = min(least+count.Min, machine.Unlimited), min(most+count.Max, machine.Unlimited)
	}
	return least, most, status == machine.OK && least <= most
}

// mendString gives a string of a pattern its length, and the form that the constraints ask for.
func (r *repairer) mendString(p Part) {
	f := r.of(p.v)
	change := func(mend func([]byte) []byte) { r.setBytes(p, mend(bytes.Clone(r.view(r.cells[p.at], &r.room)))) }
	if f.balanced && r.pinned(p) && r.Shrinking {
		change(dropUnmatched)
	}
	want := r.lengthFor(p)
	least, most, known := r.lengthsOf(p)
	if known {
		want = min(max(want, least), most)
	}
	if !r.Shrinking || want < r.Length(p) {
		r.setLength(p, want)
	}
	if !r.Shrinking && known && !p.pattern.Matches(r.view(r.cells[p.at], &r.room), r.counts) {
		change(func(text []byte) []byte { return conform(text, p.v.Pattern.Classes, r.counts) })
	}
	if f.balanced && !r.Shrinking {
		change(rebalance)
	}
	if f.palindrome {
		change(mirror)
	}
}

// conform replaces the characters that do not belong to their class. The last classes take what length is left over.
func conform(text []byte, classes []*program.Class, counts []machine.Span) []byte {
	spare := int64(len(text))
	for _, count := range counts {
		spare -= count.Min
	}
	end := int64(len(text))
	for k := len(classes) - 1; k >= 0 && spare >= 0; k-- {
		extra, chars := min(spare, counts[k].Max-counts[k].Min), classes[k].Chars
		start := end - counts[k].Min - extra
		for i, c := range text[start:end] {
			if strings.IndexByte(chars, c) >= 0 {
				continue
			}
			if text[int(start)+i] = chars[int(c)%len(chars)]; strings.IndexByte(chars, otherCase(c)) >= 0 {
				text[int(start)+i] = otherCase(c)
			}
		}
		spare, end = spare-extra, start
	}
	return text
}

func otherCase(c byte) byte {
	if lower := c | 0x20; 'a' <= lower && lower <= 'z' {
		return c ^ 0x20
	}
	return c
}

// mirror makes a palindrome of text's first half.
func mirror(text []byte) []byte {
	for i := range len(text) / 2 {
		text[len(text)-1-i] = text[i]
	}
	return text
}

const openers, closers = "([{", ")]}"

// dropUnmatched removes the brackets that have lost their partners.
func dropUnmatched(text []byte) []byte {
	var open []int32
	for i, c := range text {
		switch kind := strings.IndexByte(closers, c); {
		case strings.IndexByte(openers, c) >= 0:
			open = append(open, int32(i))
		case kind < 0:
		case len(open) > 0 && text[open[len(open)-1]] == openers[kind]:
			open = open[:len(open)-1]
		default:
			text[i] = 0
		}
	}
	for _, i := range open {
		text[i] = 0
	}
	return slices.DeleteFunc(text, func(c byte) bool { return c == 0 })
}

// rebalance turns the brackets that close nothing, or that nothing is left to close.
func rebalance(text []byte) []byte {
	const brackets = openers + closers
	left := 0
	for _, c := range text {
		if strings.IndexByte(brackets, c) >= 0 {
			left++
		}
	}
	var due []byte
	for i, c := range text {
		k := strings.IndexByte(brackets, c)
		switch {
		case k < 0:
			continue
		case len(due) == 0 || k < len(openers) && len(due) < left:
			text[i], due = openers[k%len(openers)], append(due, closers[k%len(openers)])
		default:
			text[i], due = due[len(due)-1], due[:len(due)-1]
		}
		left--
	}
	return text
}

// mendTally changes by so many how often a value or a character occurs within a pass, the last ones first.
func (r *repairer) mendTally(t tally, frame Row, change num.Num) bool {
	values := slices.Collect(r.Column(frame, t.v))
	filler, found := r.filler(t, values)
	left := change.Abs().Ceil().Clamp64()
	// replaced returns what stands in place of a value or a character.
	replaced := func(old string) string {
		switch {
		case left == 0:
		case change.Sign() < 0 && old == t.text && found:
			left--
			return filler
		case change.Sign() > 0 && !slices.Contains(r.of(t.v).tallied, old):
			left--
			return t.text
		}
		return old
	}
	for _, pinned := range []bool{false, true} {
		for _, p := range slices.Backward(values) {
			if r.pinned(p) != pinned || left == 0 {
				continue
			}
			old := r.Text(p)
			if !t.ofChars {
				r.SetText(p, replaced(old))
				continue
			}
			text := []byte(old)
			for i := len(old) - 1; i >= 0; i-- {
				text[i] = replaced(old[i : i+1])[0]
			}
			r.setBytes(p, text)
		}
	}
	r.unsettled = true
	return left == 0
}

// filler returns a value or a character that no constraint counts, and if it can one that the input has.
func (r *repairer) filler(t tally, values []Part) (string, bool) {
	var candidates []string
	const enough = 64
	for _, p := range values[:min(len(values), enough)] {
		if text := r.Text(p); t.ofChars {
			candidates = append(candidates, strings.Split(text[:min(len(text), enough)], "")...)
		} else {
			candidates = append(candidates, text)
		}
	}
	switch f := r.of(t.v); {
	case t.v.Type != program.String:
		candidates = append(candidates, t.v.Spell(f.Simplest()), t.v.Spell(f.clamp(f.Simplest().Add(one))))
	case t.v.Pattern != nil:
		candidates = append(candidates, strings.Split(alphabetOf(t.v, ""), "")...)
	default:
		candidates = append(candidates, t.v.Words...)
	}
	i := slices.IndexFunc(candidates, func(c string) bool { return !slices.Contains(r.of(t.v).tallied, c) })
	if i < 0 {
		return "", false
	}
	return candidates[i], true
}
