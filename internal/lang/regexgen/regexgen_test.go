package regexgen

import (
	"math/rand/v2"
	"regexp"
	"testing"
	"unicode/utf8"
)

func TestFill(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		pattern     string
		least, most int64
		possible    func(length int) bool
	}{
		{`(ab|c)+`, 1, -1, func(n int) bool { return n > 0 }},
		{`(abc)*`, 0, -1, func(n int) bool { return n%3 == 0 }},
		{`\d{2,4}|x{7}`, 2, 7, func(n int) bool { return n >= 2 && n <= 4 || n == 7 }},
		{`^é[^a]?$`, 1, 3, func(n int) bool { return n == 2 || n == 3 }},
	} {
		if least, most := Lengths(c.pattern, Printable); least != c.least || most != c.most {
			t.Errorf("Lengths(%q) = %d, %d", c.pattern, least, most)
		}
		g, err := New(c.pattern, Printable)
		if err != nil {
			t.Fatal(err)
		}
		whole := regexp.MustCompile(`^(?:` + c.pattern + `)$`)
		for _, length := range []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 3000, 3001} {
			text := make([]byte, length)
			if ok := g.Fill(text, random.IntN); ok != c.possible(length) || ok && !whole.Match(text) {
				t.Errorf("%q at length %d: got %v, %q", c.pattern, length, ok, text)
			}
		}
	}
}

func TestNamedCharacters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Everything that is drawn matches all, and something matches some.
	for _, c := range []struct{ pattern, all, some string }{
		{`.\s\S\W[^a][\s,][[:^alpha:]][^]-]`, `[ -~]*`, `~`},
		{`(?i)[^k]k[r-t]`, `[ -JL-jl-~][kK][r-tR-T]`, `K`},
		{`[\x00-\x1f].`, `[\x00-\t\v\f\x0e-\x1f][ -~]`, `\x00`},
		{`[a\t]\Q.\E`, `[a\t]\.`, `\t`},
		{`\r`, `\r`, `\r`},
		{`\p{Greek}{3}`, `\p{Greek}{3}`, `ω`},
		{`[\x{80}-\x{10FFFF}]+`, `[^\x00-\x7f]+`, `[\x{10000}-\x{10FFFF}]`},
		{`é.`, `é[^\n\r]`, `[\x{10000}-\x{10FFFF}]`},
		{`[^é]`, `[^é\n\r]`, `[\x00-\x1f]`},
		{`é\s`, `é[ \t\f]`, `\t`},
		{`a|[^\x00-\x7f]`, `a|[^\x00-\x7f]`, `[^a]`},
	} {
		g, err := New(c.pattern, Named)
		if err != nil {
			t.Fatal(err)
		}
		all, some, found := regexp.MustCompile(`^(?:`+c.all+`)$`), regexp.MustCompile(c.some), false
		least, most := Lengths(c.pattern, Named)
		for k := range 6000 {
			text := make([]byte, k%12)
			if !g.Fill(text, random.IntN) {
				continue
			}
			if n := int64(len(text)); !all.Match(text) || !utf8.Valid(text) || n < least || most >= 0 && n > most {
				t.Fatalf("%s, of %d to %d bytes, drew %q", c.pattern, least, most, text)
			}
			found = found || some.Match(text)
		}
		if !found {
			t.Errorf("%s never drew %s", c.pattern, c.some)
		}
	}
}
