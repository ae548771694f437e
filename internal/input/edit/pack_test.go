package edit_test

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
)

func TestPack(t *testing.T) {
	const counted = "input:\n t\n repeat t:\n  n\n  s\n1 <= n <= 9\ns in [ab]{n}\n"
	two := []string{"2\n2\nab\n1\nb\n", "1\n3\naaa\n"}
	for _, c := range []struct {
		grammar  string
		from     []string
		maxBytes int64
		want     string
	}{
		{counted + "1 <= t <= 9", two, 99, "3\n2\nab\n1\nb\n3\naaa\n"},
		{counted + "1 <= t <= 2", two, 99, two[0]},
		{counted + "1 <= t <= 9\ntotal(n) <= 5", two, 99, two[0]},
		{counted + "1 <= t <= 9", two, 7, "1\n2\nab\n"},
		{counted + "1 <= t <= 9", two, 6, ""},
		{counted + "t = 2", []string{two[0], two[0], two[0]}, 99, two[0]},
		{"input:\n repeat 1..4:\n  x\n 0\n1 <= x <= 9", []string{"1\n0\n", "2\n3\n0\n"}, 99, "1\n2\n3\n0\n"},
		{"input:\n n\n a_1 ... a_n\n1 <= n, a_i <= 9", []string{"1\n1\n", "1\n2\n"}, 99, ""},
		{"input:\n n k\n repeat n:\n  x\n1 <= n, k, x <= 9", []string{"1 1\n1\n", "1 2\n2\n"}, 99, ""},
	} {
		p := compile(t, c.grammar)
		var cases []edit.Case
		for _, text := range c.from {
			own, _ := parse(t, p, text).Cases()
			cases = append(cases, own...)
		}
		if got, _ := edit.Pack(t.Context(), cases, c.maxBytes); string(got) != c.want {
			t.Errorf("%q within %d bytes packs into %q, want %q", c.grammar, c.maxBytes, got, c.want)
		}
	}
}
