package shrink

import (
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
)

// firstLetters is how many of an alphabet's first characters are tried in place of one.
const firstLetters = 3

// simplerThan returns the characters worth trying in place of c: the first few,
// the first of c's own kind, and the one before it.
func simplerThan(c byte, alphabet string) (simpler []byte) {
	for n, candidate := range []byte(alphabet) {
		startsKind := n > 0 && candidate-alphabet[n-1] > 1 && strings.IndexByte("0Aa", candidate) >= 0
		precedes := n+1 < len(alphabet) && alphabet[n+1] == c
		if candidate < c && (n < firstLetters || startsKind || precedes) {
			simpler = append(simpler, candidate)
		}
	}
	return simpler
}

// lowerText replaces words by earlier ones, and characters too: in all strings
// at once, then in ranges of each string.
func (s *shrinker) lowerText() {
	s.renameCharacters()
	for n := 0; s.texts.has(n) && s.affords(int64(n)); n++ {
		rewrite := func(text string) bool {
			return s.tryRepairing(func(d *edit.Draft) { d.Pin(s.texts.get(n)); d.SetText(s.texts.get(n), text) }) == accepted
		}
		for _, word := range s.texts.get(n).Var().Words {
			if rewrite(word); !s.texts.has(n) {
				return
			}
		}
		if !isFree(s.texts.get(n)) {
			continue
		}
		alphabet := s.in.Alphabet(s.texts.get(n))
		length := func() int64 {
			if p, exists := s.texts.at(n); exists {
				return s.in.Length(p)
			}
			return 0
		}
		s.eachChunk(length, func(count, tail int64) bool {
			text := s.in.Text(s.texts.get(n))
			from, to := int64(len(text))-tail-count, int64(len(text))-tail
			simpler := simplerThan(slices.Max([]byte(text[from:to])), alphabet)
			if count > 1 {
				simpler = simpler[:min(len(simpler), 1)]
			}
			return slices.ContainsFunc(simpler, func(c byte) bool {
				return rewrite(text[:from] + strings.Repeat(string(c), int(count)) + text[to:])
			})
		})
	}
}

// isFree reports whether a string's characters can change one by one.
func isFree(p edit.Part) bool { return p.Var().Pattern != nil }

// swapCharacters sorts the characters of a small input as far as it still fails.
func (s *shrinker) swapCharacters() {
	type place struct {
		text edit.Part
		at   int64
	}
	var places []place
	for p := range s.texts.all {
		for at := int64(0); at < s.in.Length(p) && isFree(p); at++ {
			if places = append(places, place{p, at}); len(places) > mostPaired {
				return
			}
		}
	}
	put := func(d *edit.Draft, to, from place) {
		text := []byte(d.Text(to.text))
		text[to.at] = s.in.Text(from.text)[from.at]
		d.SetText(to.text, string(text))
	}
	for n, a := range places {
		for _, b := range places[n+1:] {
			if s.try(func(d *edit.Draft) { put(d, a, b); put(d, b, a) }) == accepted {
				return // the places are stale
			}
		}
	}
}

// renameCharacters replaces each character wherever it stands, which keeps equal ones equal.
func (s *shrinker) renameCharacters() {
	holders := s.firstHolders()
	for c := byte('~'); c > ' ' && s.running(); c-- {
		holder, found := holders[c]
		if !found {
			continue
		}
		candidates := simplerThan(c, s.in.Alphabet(holder))
		if s.in.Length(holder) <= mostPaired {
			own := slices.DeleteFunc([]byte(s.in.Text(holder)), func(other byte) bool { return other >= c })
			candidates = append(candidates, own...)
		}
		for _, simpler := range candidates {
			if s.rename(string(c), string(simpler)) || s.rename(string(c), string(simpler), string(simpler), string(c)) {
				holders = s.firstHolders()
				break
			}
		}
	}
}

// firstHolders returns, for each character, the first string that has it.
func (s *shrinker) firstHolders() map[byte]edit.Part {
	var seen [256]bool
	holders := map[byte]edit.Part{}
	for p := range s.texts.all {
		for _, c := range []byte(s.in.Text(p)) {
			if isFree(p) && !seen[c] {
				seen[c], holders[c] = true, p
			}
		}
	}
	return holders
}

func (s *shrinker) rename(pairs ...string) bool {
	replacer := strings.NewReplacer(pairs...)
	return s.try(func(d *edit.Draft) {
		for p := range s.texts.all {
			if isFree(p) {
				d.SetText(p, replacer.Replace(d.Text(p)))
			}
		}
	}) == accepted
}
