package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
)

// setString sets a string. If that changes its length, its count follows half the
// time, and otherwise repair cuts or stretches it to fit.
func (u *mutation) setString(p Part, text string) {
	if p.v.Pattern == nil && !slices.Contains(p.v.Words, text) {
		text = chance.Pick(u.rand, p.v.Words...)
	}
	if strings.Contains(text, "\n") {
		return
	}
	if u.d.SetText(p, text); u.rand.OneIn(2) || int64(len(text)) == u.in.Length(p) {
		u.d.Pin(p)
	}
}

// changeString gives one string a new value: its own, another's or a word, with a few edits.
func (u *mutation) changeString() {
	s := u.pickValue(u.strings)
	if s.v.Pattern == nil {
		u.setString(s.Part, chance.Pick(u.rand, s.v.Words...))
		return
	}
	text, edits := []byte(u.in.Text(s.Part)), 1
	switch way := u.rand.Intn(10); {
	case way < 3 && len(u.words) > 0:
		text, edits = []byte(u.word(s.Part)), 0
		for range chance.Pick(u.rand, 0, 0, 1, 1, 1, 2) {
			text = u.misspell(s.Part, text)
		}
	case way < 5:
		text, edits = []byte(u.otherString()), u.rand.Intn(2)
		if u.rand.OneIn(2) {
			text = text[:u.rand.Intn(len(text)+1)]
		}
	}
	for range edits {
		text = u.editText(s.Part, text)
	}
	u.setString(s.Part, string(text))
}

// word picks one of the dictionary, and most likely one that the string can spell.
func (u *mutation) word(p Part) (word string) {
	const tries = 8
	for range tries {
		if word = chance.Pick(u.rand, u.words...); strings.Trim(word, u.in.Alphabet(p)) == "" {
			break
		}
	}
	return word
}

// misspell replaces, adds or drops one character, or swaps two neighbours, at any place alike.
func (u *mutation) misspell(p Part, text []byte) []byte {
	way := u.rand.Intn(4)
	if way == 0 || len(text) < 2 {
		return slices.Insert(text, u.rand.Intn(len(text)+1), u.character(p))
	}
	switch at := u.rand.Intn(len(text)); way {
	case 1:
		text[at] = u.character(p)
	case 2:
		return slices.Delete(text, at, at+1)
	default:
		at = max(at, 1)
		text[at-1], text[at] = text[at], text[at-1]
	}
	return text
}

func (u *mutation) otherString() string { return u.in.Text(u.pickValue(u.strings).Part) }

// character picks one that a string allows: often one that the input has, or an end of the alphabet.
func (u *mutation) character(p Part) byte {
	alphabet := u.in.Alphabet(p)
	if other := u.otherString(); other != "" && u.rand.OneIn(2) {
		if c := other[u.rand.Intn(len(other))]; p.pattern == nil || strings.IndexByte(alphabet, c) >= 0 {
			return c
		}
	}
	return alphabet[u.position(len(alphabet))]
}

// editText makes one edit. Most keep the length, since many strings have no choice of it.
func (u *mutation) editText(p Part, text []byte) []byte {
	if len(text) == 0 {
		return []byte{u.character(p)}
	}
	at := u.position(len(text))
	// part is a range from at on, or the whole string.
	part := text[at : at+int(u.few(int64(len(text)-at)))]
	if u.rand.OneIn(3) {
		part = text
	}
	switch way := u.rand.Intn(22); {
	case way < 6:
		text[at] = u.character(p)
	case way < 8:
		return slices.Insert(text, at+u.rand.Intn(2), u.character(p))
	case way < 10:
		return slices.Delete(text, at, at+int(u.few(int64(len(text)-at))))
	case way < 12:
		other := min(at+int(u.few(int64(len(text)))), len(text)-1)
		text[at], text[other] = text[other], text[at]
	case way < 13:
		for i, c := range part {
			part[i] = otherCase(c)
		}
	case way < 14:
		slices.Reverse(part)
	case way < 15:
		mirror(text)
	case way < 16:
		slices.Sort(part)
	case way < 17:
		copy(part, bytes.Repeat([]byte{u.character(p)}, len(part)))
	case way < 18:
		for i, period := 0, int(u.few(int64(len(text)))); i+period < len(text); i++ {
			text[i+period] = text[i]
		}
	case way < 19:
		return slices.Insert(text, at, bytes.Clone(part)...)
	default:
		piece := u.otherString()
		if piece = piece[u.rand.Intn(len(piece)+1):]; len(u.words) > 0 && !u.rand.OneIn(3) {
			piece = u.word(p)
		}
		if u.rand.OneIn(2) {
			return slices.Insert(text, at+u.rand.Intn(2), []byte(piece)...)
		}
		copy(text[max(min(at, len(text)-len(piece)), 0):], piece)
	}
	return text
}

// changeCharacters works across the strings of one variable, such as the rows of a grid.
func (u *mutation) changeCharacters() {
	s := chance.Pick(u.rand, u.strings...)
	if s.v.Pattern == nil {
		return
	}
	column := u.columnOf(s)
	rows := make([][]byte, len(column))
	for i, p := range column {
		rows[i] = []byte(u.in.Text(p))
	}
	first, second := chance.Pick(u.rand, rows...), chance.Pick(u.rand, rows...)
	if len(first) == 0 || len(second) == 0 {
		return
	}
	a, b := &first[u.position(len(first))], &second[u.position(len(second))]
	if old, fresh, way := *a, u.character(s.Part), u.rand.Intn(4); way < 2 {
		*a, *b = *b, *a
	} else {
		for _, row := range rows {
			for i, c := range row {
				if c == old || way == 3 && !slices.Contains(u.of(s.v).tallied, string(c)) {
					row[i] = fresh
				}
			}
		}
	}
	for i, p := range column {
		u.d.setBytes(p, rows[i])
	}
}
