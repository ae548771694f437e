package match

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// repeated yields text count times, without holding it all.
func repeated(text string, count int) io.Reader {
	const perPart = 1000
	part := strings.Repeat(text, perPart)
	parts := []io.Reader{strings.NewReader(strings.Repeat(text, count%perPart))}
	for range count / perPart {
		parts = append(parts, strings.NewReader(part))
	}
	return io.MultiReader(parts...)
}

func TestMemoryFollowsNeitherLengthNorClaims(t *testing.T) {
	const (
		run     = "input:\n n\n a_1 ... a_n\n"
		edges   = "input:\n n m\n for i in 1..m:\n  u_i v_i\n"
		million = 1_000_000
		claim   = "1000000000000000000"
	)
	for _, c := range []struct {
		grammar, head, part string
		count               int
		tail, want          string
	}{
		{run + "1 <= a_i <= a_{i+1}\nsum(a_i) > 0\n", "1000001\n", "12345 ", million, "12345\n", ""},
		{"input:\n s\ns in [a-z]+\n|s| <= 10^8\n", "", "abcdefghij", million, "\n", ""},
		{"input:\n repeat 1..10^9:\n  1 x | 2 s\ns in [a-z]{1,9}\n", "", "1 5\n2 ab\n", million / 5, "", ""},
		{"input:\n repeat 1..10^9:\n  x | y\nx > 0\ny < 0\n", "", "5\n7\n", million / 10, "", ""},
		{run + "permutation(1..n, a_i)\na_{a_i} > 0\n", claim + "\n", "", 0, "1 " + claim + "\n", "expected the integer a_3"},
		{"input:\n n\n s\ns in [a-z]{n}\npalindrome(s)\n", claim + "\n", "", 0, "ab\n", "ends after 2"},
		{edges + "forest(1..n, u_i, v_i)\nsimple(1..n, u_i, v_i)\ndag(1..n, u_i, v_i)\n", claim + " 2\n", "", 0, "1 " + claim + "\n5 1\n", ""},
		{"input:\n n\n repeat n:\n  repeat 0:\n   x\n", claim + "\n", "", 0, "", ""},
		{"input:\n repeat 1..10^9:\n  1 | x\nx > 1\ntotal(x) < 9\n", "", "1\n", mostChoices + 1, "9\n", "131074:1: total(x) = 9"},
		{edges + "connected(1..n, u_i, v_i)\n", claim + " 1\n", "", 0, "1 2\n", "999999999999999999 components"},
	} {
		p := compile(t, c.grammar)
		input := io.MultiReader(strings.NewReader(c.head), repeated(c.part, c.count), strings.NewReader(c.tail))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := outcome(p, input, Options{})
		runtime.ReadMemStats(&after)
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.grammar, got, c.want)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
			t.Errorf("%s: allocated %d bytes", c.grammar, allocated)
		}
	}
}

// Each of these has 2^200 readings or more before its fault.
func TestAmbiguityThatLeavesNoTraceIsNotSearched(t *testing.T) {
	for _, c := range []struct{ grammar, line string }{
		{"input:\n repeat 201:\n  x | y\nx, y > 0\n", "1\n"},
		{"input:\n for i in 1..201:\n  s_i\"\"t_i\ns_i, t_i in [a1]{1,5}\n", "1111\n"},
		{"input:\n repeat 201:\n  n | m\n  repeat 1..2:\n   \"x\"\nn, m > 0\n", "1\nx\n"},
	} {
		input := strings.Repeat(c.line, 200)
		want := fmt.Sprintf("%d:1: ", strings.Count(input, "\n")+1)
		if got := strictly(compile(t, c.grammar), input+"0\n"); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want a fault at %s", c.grammar, got, want)
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	for _, c := range []struct{ grammar, input, want string }{
		{"input:\n for i in 1..60:\n  x_i | y_i\nsum(x_i) = 1\n", strings.Repeat("2\n", 60), "steps that were taken back"},
		{"input:\n x\n", strings.Repeat("7", mostDigits+5) + "\n", "more than 1000000 digits"},
		{"input:\n x\n10^x > 5\n", "10000000000\n", "million digits"},
		{"input:\n x\nprime(x)\n", strings.Repeat("7", 3000) + "\n", "below 2^8192"},
		{"input:\n n\n for i in 1..n:\n  repeat -i:\n   x\n", "1000000000000000000\n", "read nothing"},
	} {
		if got := outcome(compile(t, c.grammar), strings.NewReader(c.input), Options{Hasty: true}); !strings.HasPrefix(got, "undecided") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.200q, want undecided with %q", c.grammar, got, c.want)
		}
	}
}

func TestDeepAndLongRecursion(t *testing.T) {
	const n = 10_000
	for grammar, input := range map[string]string{
		`<S> -> "(" <S> ")" | "x"`:            strings.Repeat("(", n) + "x" + strings.Repeat(")", n),
		`<S> -> "(" <S> ")" <S> | ε`:          strings.Repeat("(())", n),
		"<S> -> <S> \"+\" d | d\n0 <= d <= 9": strings.Repeat("1+", n) + "1",
		"<S> -> d <s> <S> | d\n0 <= d <= 9":   strings.Repeat("1 ", n) + "1",
		"<E> -> <E> \"+\" <T> | <T>\n<T> -> <T> \"*\" <F> | <F>\n<F> -> \"(\" <E> \")\" | \"x\"": strings.Repeat("x*(x+x)+", n/10) + "x",
	} {
		p := compile(t, grammar+"\n")
		if got := checkAgreement(t, p, input+"\n"); got != "" {
			t.Errorf("%s: %s", grammar, got)
		}
		if got := strictly(p, input+"?\n"); !strings.HasPrefix(got, "1:") {
			t.Errorf("%s: got %q, want a fault in line 1", grammar, got)
		}
	}
}
