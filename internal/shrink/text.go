package shrink

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/match"
	"github.com/ccfg-lang/ccfg-go/internal/program"
)

// firstLetters is how many of an alphabet's first characters are tried in place of one.
const firstLetters = 3

// alphabet returns in order the characters that a string is likely to allow.
func alphabet(step *match.Step) []byte {
	var chars []byte
	for _, class := range varOf(step).Pattern.Classes {
		chars = append(chars, class.Chars...)
	}
	if chars == nil {
		chars = append([]byte("01ABab"), step.Text...)
	}
	slices.Sort(chars)
	return slices.Compact(chars)
}

// simplerThan returns the characters worth trying in place of c: the first few,
// the first of c's own kind, and the one before it.
func simplerThan(c byte, chars []byte) (simpler []byte) {
	for n, candidate := range chars {
		if candidate < c && (n < firstLetters || candidate-chars[n-1] > 1 && strings.IndexByte("0Aa", candidate) >= 0 || n+1 < len(chars) && chars[n+1] == c) {
			simpler = append(simpler, candidate)
		}
	}
	return simpler
}

// lowerText replaces words by earlier ones, and characters too: in all strings
// at once, then in ranges of each string.
func (s *shrinker) lowerText() {
	s.renameCharacters()
	for n := 0; n < len(s.texts) && s.affords(int64(n)); n++ {
		rewrite := func(text string) bool {
			return s.tryRepairing(func(e *edit) { e.pin(s.texts[n]); e.setText(s.texts[n], text) }) == accepted
		}
		for _, word := range varOf(s.texts[n]).Words {
			if rewrite(word); n >= len(s.texts) {
				return
			}
		}
		if varOf(s.texts[n]).Pattern == nil {
			continue
		}
		chars := alphabet(s.texts[n])
		length := func() int64 {
			if n >= len(s.texts) {
				return 0
			}
			return int64(len(s.texts[n].Text))
		}
		s.eachChunk(length, func(count, tail int64) bool {
			text := s.texts[n].Text
			from, to := int64(len(text))-tail-count, int64(len(text))-tail
			simpler := simplerThan(slices.Max([]byte(text[from:to])), chars)
			if count > 1 {
				simpler = simpler[:min(len(simpler), 1)]
			}
			return slices.ContainsFunc(simpler, func(c byte) bool { return rewrite(text[:from] + strings.Repeat(string(c), int(count)) + text[to:]) })
		})
	}
}

// renameCharacters replaces each character wherever it stands, which keeps equal ones equal.
func (s *shrinker) renameCharacters() {
	isFree := func(step *match.Step) bool { return varOf(step).Type == program.String && varOf(step).Pattern != nil }
	for c := byte('~'); c > ' '; c-- {
		n := slices.IndexFunc(s.texts, func(step *match.Step) bool { return isFree(step) && strings.IndexByte(step.Text, c) >= 0 })
		if n < 0 {
			continue
		}
		for _, simpler := range simplerThan(c, alphabet(s.texts[n])) {
			rename := func(pairs ...string) bool {
				return s.try(func(e *edit) {
					replacer := strings.NewReplacer(pairs...)
					for _, step := range s.texts {
						if isFree(step) {
							e.setText(step, replacer.Replace(step.Text))
						}
					}
				}) == accepted
			}
			if rename(string(c), string(simpler)) || rename(string(c), string(simpler), string(simpler), string(c)) {
				break
			}
		}
	}
}
