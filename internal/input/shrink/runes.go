package shrink

import (
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
)

// lowerRunes removes and lowers characters of several bytes, which the moves on bytes would mostly break.
func (s *shrinker) lowerRunes() {
	for n := 0; s.texts.has(n) && s.running(); n++ {
		runes := func() []rune {
			if p, exists := s.texts.at(n); exists && isFree(p) {
				return []rune(s.in.Text(p))
			}
			return nil
		}
		replace := func(from, to int, with ...rune) bool {
			text := runes()
			return to <= len(text) && s.tryRepairing(func(d *edit.Draft) {
				d.Pin(s.texts.get(n))
				d.SetText(s.texts.get(n), string(slices.Replace(slices.Clone(text), from, to, with...)))
			}) == accepted
		}
		if !slices.ContainsFunc(runes(), func(r rune) bool { return r >= utf8.RuneSelf }) {
			continue
		}
		s.eachChunk(func() int64 { return int64(len(runes())) }, func(count, tail int64) bool {
			end := len(runes()) - int(tail)
			return replace(end-int(count), end)
		})
		for at := 0; at < len(runes()) && s.affords(int64(at)); at++ {
			r := runes()[at]
			lowers := func(to rune) bool { return to < r && replace(at, at+1, to) }
			if r >= utf8.RuneSelf && !slices.ContainsFunc([]rune{'0', 'A', 'a', 0x80, 0x800, 0x10000}, lowers) && lowers(r-1) {
				sort.Search(int(r)-1-utf8.RuneSelf, func(k int) bool { return lowers(rune(utf8.RuneSelf + k)) })
			}
		}
	}
}
