package shrink

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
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

// isFree reports whether a string's characters can change one by one.
func isFree(step *match.Step) bool { return varOf(step).Pattern != nil }

// swapCharacters sorts the characters of a small input as far as it still fails.
func (s *shrinker) swapCharacters() {
	type place struct{ text, at int }
	var places []place
	for n, step := range s.texts {
		for at := 0; at < len(step.Text) && isFree(step); at++ {
			if places = append(places, place{n, at}); len(places) > mostPaired {
				return
			}
		}
	}
	for n, a := range places {
		for _, b := range places[n+1:] {
			if s.try(func(e *edit) {
				first, second := s.texts[a.text], s.texts[b.text]
				x, y := first.Text[a.at:a.at+1], second.Text[b.at:b.at+1]
				e.setText(first, first.Text[:a.at]+y+first.Text[a.at+1:])
				e.setText(second, second.Text[:b.at]+x+second.Text[b.at+1:])
			}) == accepted {
				return // an ambiguous grammar may now split the strings elsewhere
			}
		}
	}
}

// renameCharacters replaces each character wherever it stands, which keeps equal ones equal.
func (s *shrinker) renameCharacters() {
	for c := byte('~'); c > ' '; c-- {
		n := slices.IndexFunc(s.texts, func(step *match.Step) bool { return isFree(step) && strings.IndexByte(step.Text, c) >= 0 })
		if n < 0 {
			continue
		}
		candidates := simplerThan(c, alphabet(s.texts[n]))
		if text := s.texts[n].Text; len(text) <= mostPaired {
			candidates = append(candidates, slices.DeleteFunc([]byte(text), func(other byte) bool { return other >= c })...)
		}
		for _, simpler := range candidates {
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
