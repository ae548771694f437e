package numeral

import (
	"math/rand/v2"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
)

func TestSpell(t *testing.T) {
	for _, c := range []struct {
		Spelling
		value, want string
	}{
		{Spelling{}, "-120", "-120"},
		{Spelling{}, "-0.9", "0"},
		{Spelling{Width: 4}, "70", "0070"},
		{Spelling{MinPlaces: 2, MaxPlaces: 2}, "-0.059", "-0.05"},
		{Spelling{MinPlaces: 1, MaxPlaces: 4}, "3", "3.0"},
		{Spelling{MaxPlaces: 4}, "100", "100"},
		{Spelling{MaxPlaces: 4}, "0", "0"},
		{Spelling{MaxPlaces: 4}, "-12345678901234567890.250", "-12345678901234567890.25"},
	} {
		if v, _ := num.Parse(c.value); c.Spell(v) != c.want {
			t.Errorf("%+v: got %s", c, c.Spell(v))
		}
	}
}

func TestParseUndoesAppend(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		units := num.Int(random.Int64() >> random.IntN(64)).Mul(num.Pow10(random.IntN(6)))
		s := Spelling{Width: 25}
		if random.IntN(4) > 0 {
			s = Spelling{MinPlaces: random.IntN(3), MaxPlaces: 2 + random.IntN(22)}
			units = units.Mul(num.Int(1 - 2*random.Int64N(2)))
		}
		text := s.Append([]byte("-"), units)[1:]
		if got, ok := s.Parse(text); !ok || !got.Mul(num.Pow10(s.MaxPlaces)).Equal(units) {
			t.Fatalf("%+v writes %v units as %s, and reads that as %v, %v", s, units, text, got, ok)
		}
	}
}

func TestOtherSpellingsAreRefused(t *testing.T) {
	for s, texts := range map[Spelling][]string{
		{}:                           {"", "-", "+1", "-0", "01", "1.0", "1e3", "1 "},
		{Width: 2}:                   {"1", "001", "-1"},
		{MinPlaces: 1, MaxPlaces: 2}: {"1", "1.", ".5", "1.234", "-0.00", "00.5", "1.2.", "1,5"},
	} {
		for _, text := range texts {
			if s.Allows([]byte(text)) {
				t.Errorf("%+v allows %q", s, text)
			}
		}
	}
}
