package draw

import (
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/hugepage"
	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
	"github.com/ccfg-lang/ccfg-go/internal/lang/follow"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// The characters of a string, where no constraint reads them one by one. s is the site of its length or of a character.

// plainLetters returns the characters of s, if it is a string whose every character is any of those.
func (r *run) plainLetters(s *bounds.Site) string {
	if s.Kind != bounds.Length || len(s.Var.Pattern.Classes) != 1 || s.Traits != nil || r.shapeOf(s).ofArray() {
		return ""
	}
	if chars := s.Var.Pattern.Classes[0].Chars; !r.needsAllLetters(s) {
		return r.alikeLetters(s, chars)
	}
	return s.Var.Pattern.Classes[0].Chars
}

// letters sets each byte of text to one of chars.
func (r *run) letters(text []byte, chars string) {
	if r.version.quickLetters {
		r.Spell(text, chars)
	} else {
		r.Letters(text, chars)
	}
}

func (r *run) fillClass(s *bounds.Site, part []byte, chars string) {
	if r.needsAllLetters(s) || len(part) == 0 || r.try > 0 {
		r.letters(part, chars)
		return
	}
	if alike := r.alikeLetters(s, chars); alike != "" && !r.shapeOf(s).ofArray() {
		r.letters(part, alike)
		return
	}
	ranks, d, p := hugepage.Make[int64](len(part)), choiceOf(len(chars)), r.modeOfLetters(s).proposer(false)
	if spans := r.spansOfLetters(s, chars); spans != nil {
		p = &among{spans: spans, otherwise: p}
	}
	r.fillShapedBy(ranks, &d, s, r.modeOfLetters(s), p)
	r.arrange(s, ranks)
	for i, rank := range ranks {
		part[i] = chars[rank]
	}
}

// needsAllLetters reports whether the strings of s must differ.
func (r *run) needsAllLetters(s *bounds.Site) bool {
	return r.sites[s.ID].crowded && r.modeOfLetters(s) != Small
}

func (r *run) modeOfLetters(s *bounds.Site) Mode {
	if own := r.ways.ofLetters(s); own.hasMode && r.followsWays {
		return own.mode
	}
	return r.values
}

// spansOfLetters returns the positions in chars of those that are listed for s.
func (r *run) spansOfLetters(s *bounds.Site, chars string) (spans []weightedSpan) {
	for _, m := range r.ways.ofLetters(s).among {
		if at := strings.Index(chars, m.Value); at >= 0 && len(m.Value) == 1 && r.followsWays {
			spans = append(spans, newSpan(bounds.Point(num.Int(int64(at))), m.weight()))
		}
	}
	return spans
}

// mostLetters is the longest list that chance.Spell takes each letter of alike.
const mostLetters = 100

// alikeLetters lists those of chars that s is to have, each as often as it is likely, or returns "" if no short list
// does that.
func (r *run) alikeLetters(s *bounds.Site, chars string) string {
	if spans := r.spansOfLetters(s, chars); spans != nil {
		var list []byte
		for _, span := range spans {
			if int64(len(list))+span.weight > mostLetters {
				return ""
			}
			list = append(list, strings.Repeat(chars[span.lo:span.lo+1], int(span.weight))...)
		}
		return string(list)
	}
	mode, d := r.modeOfLetters(s), choiceOf(len(chars))
	if mode == Edge {
		return ""
	}
	window := r.window(&d, mode, false)
	return chars[window.Lo.Clamp64() : window.Hi.Clamp64()+1]
}

// lettersOf lists the ASCII characters that a string may hold.
func lettersOf(v *program.Var) string {
	var letters []byte
	for alphabet, b := follow.Alphabet(v), byte(' '); b <= '~'; b++ {
		if alphabet.Has(b) {
			letters = append(letters, b)
		}
	}
	return string(letters)
}
