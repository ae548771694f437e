package draw

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// balance rewrites the brackets of spelling as a balanced sequence. By the cycle
// lemma, one rotation of a shuffled walk stays above zero, and each is as likely.
func (r *run) balance(spelling []byte, p *pattern, mirrored bool) {
	const opening, closing = "([{", ")]}"
	var kinds, places []int
	var plain []byte
	for k := range opening {
		has := func(c byte) bool {
			return slices.ContainsFunc(p.Classes, func(class *program.Class) bool { return strings.IndexByte(class.Chars, c) >= 0 })
		}
		if p.Classes == nil && bytes.ContainsAny(spelling, opening[k:k+1]+closing[k:k+1]) || has(opening[k]) && has(closing[k]) {
			kinds = append(kinds, k)
		}
	}
	for i, c := range spelling {
		if strings.IndexByte(opening+closing, c) >= 0 {
			places = append(places, i)
		} else {
			plain = append(plain, c)
		}
	}
	if len(plain) > 0 && (kinds == nil || mirrored) {
		for _, place := range places {
			spelling[place] = plain[r.Intn(len(plain))]
		}
		return
	}
	if len(plain) > 0 && len(places)%2 == 1 {
		i := r.Intn(len(places))
		spelling[places[i]] = plain[r.Intn(len(plain))]
		places = slices.Delete(places, i, i+1)
	}
	if len(places)%2 == 1 || kinds == nil {
		return
	}
	opens := make([]bool, len(places)+1)
	for i := range len(places) / 2 {
		opens[i] = true
	}
	chance.Shuffle(&r.Rand, opens, len(opens))
	start, depth, lowest := 0, 0, 0
	for i, open := range opens {
		if depth--; open {
			depth += 2
		}
		if depth < lowest {
			start, lowest = i+1, depth
		}
	}
	var stack []int
	for i, place := range places {
		if opens[(start+i)%len(opens)] {
			stack = append(stack, kinds[r.Intn(len(kinds))])
			spelling[place] = opening[stack[len(stack)-1]]
		} else {
			spelling[place], stack = closing[stack[len(stack)-1]], stack[:len(stack)-1]
		}
	}
}
