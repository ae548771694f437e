package regexgen

import (
	"math/rand/v2"
	"regexp"
	"testing"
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
		if least, most := Lengths(c.pattern); least != c.least || most != c.most {
			t.Errorf("Lengths(%q) = %d, %d", c.pattern, least, most)
		}
		g, err := New(c.pattern)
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
