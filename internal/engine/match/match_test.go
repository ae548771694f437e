package match

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
)

func compile(t testing.TB, grammar string) *program.Program {
	t.Helper()
	g, err := core.Compile("g", []byte(grammar))
	if err != nil {
		t.Fatal(err)
	}
	return g.Program()
}

// outcome is "" for a valid input, and else the error.
func outcome(p *program.Program, r io.Reader, o Options) string {
	err := Run(context.Background(), p, r, o)
	if err == nil {
		return ""
	}
	if verdict, ok := errors.AsType[*Error](err); !ok {
		return "fault: " + err.Error()
	} else if verdict.Undecided {
		return "undecided: " + err.Error()
	}
	return err.Error()
}

func strictly(p *program.Program, input string) string {
	return outcome(p, strings.NewReader(input), Options{})
}

func outline(p *program.Program, input string, unlowered bool) (events []string) {
	outcome(p, strings.NewReader(input), Options{Outline: true, Unlowered: unlowered, Observe: func(e *Event) {
		events = append(events, fmt.Sprintf("%d %p %d-%d %v %d", e.Kind, e.Node, e.Start, e.End, e.Num, e.Index))
	}})
	return events
}

// checkAgreement tries every way of reading input, and returns the strict outcome.
func checkAgreement(t testing.TB, p *program.Program, input string) string {
	t.Helper()
	ctx, want := context.Background(), outcome(p, strings.NewReader(input), Options{Hasty: true})
	if strings.HasPrefix(want, "undecided") || strings.HasPrefix(want, "fault") {
		return want
	}
	for name, got := range map[string]string{
		"unlowered":        outcome(p, strings.NewReader(input), Options{Unlowered: true}),
		"a byte at a time": outcome(p, iotest.OneByteReader(strings.NewReader(input)), Options{}),
	} {
		if got != want {
			t.Fatalf("%.300q %s: got %q, want %q", input, name, got, want)
		}
	}
	lenient := outcome(p, strings.NewReader(input), Options{Lenient: true})
	fixed, err := Fix(ctx, p, []byte(input))
	switch {
	case strings.HasPrefix(lenient, "undecided") || strings.HasPrefix(lenient, "fault"):
	case (lenient == "") != (err == nil):
		t.Fatalf("%.300q: lenient says %q, and Fix %v", input, lenient, err)
	case err == nil && strictly(p, string(fixed)) != "":
		t.Fatalf("%.300q was fixed to %.300q: %s", input, fixed, strictly(p, string(fixed)))
	}
	if want == "" {
		if got, want := outline(p, input, false), outline(p, input, true); !slices.Equal(got, want) {
			t.Fatalf("%.300q has the outline %.300v, and unlowered %.300v", input, got, want)
		}
		return want
	}
	if broken, err := Broken(ctx, p, []byte(input)); err == nil && len(broken) == 0 {
		t.Fatalf("%.300q breaks nothing, yet %s", input, want)
	}
	return want
}

// damage makes one small change to input.
func damage(random *rand.Rand, input string) string {
	const junk = "0019-- \n\t\r.a"
	at, char := random.IntN(len(input)+1), string(junk[random.IntN(len(junk))])
	rest := input[min(at+1, len(input)):]
	return input[:at] + []string{char + input[at:], char + rest, rest}[random.IntN(3)]
}

func TestEveryWayOfReadingAgreesOnTheCases(t *testing.T) {
	for _, c := range conformance.Cases(t) {
		if c.Error || len(c.Valid)+len(c.Invalid) == 0 {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			p, random := compile(t, c.Grammar), rand.New(rand.NewPCG(1, 1))
			for _, input := range c.Invalid {
				if got := checkAgreement(t, p, input); got == "" || strings.HasPrefix(got, "undecided") {
					t.Errorf("%q is not found invalid: %s", input, got)
				}
			}
			for _, input := range c.Valid {
				if got := checkAgreement(t, p, input); got != "" {
					t.Errorf("%q: %s", input, got)
				}
				for range 20 {
					checkAgreement(t, p, damage(random, input))
				}
			}
		})
	}
}

const array = "input:\n n\n a_1 ... a_n\n0 <= n <= 9\n1 <= a_i <= 99\n"

func TestMessages(t *testing.T) {
	const (
		word    = "input:\n n\n s\n1 <= n <= 9\ns in [a-z]{n}\n"
		edges   = "input:\n n m\n for i in 1..m:\n  u_i v_i\n1 <= n, m <= 9\n"
		queries = "input:\n q\n repeat q:\n  1 x | 2 l r\n1 <= q, x <= 9\n1 <= l <= r <= 9\n"
	)
	for _, c := range []struct{ grammar, input, want string }{
		{array, "3\n1 0 3\n", "2:3: a_2 = 0 breaks 1 <= a_i (g:5)"},
		{array, "3\n1 2\n", "2:4: expected the integer a_3, found the end of the line"},
		{array, "3\n\n", "2:1: expected the integer a_1, found the end of the line"},
		{"input:\n c_1...c_3\nc_i in [.#]\n", ".x.\n", `1:2: expected c_2 in [.#] (g:3), found "x."`},
		{"input:\n x\n0 <= x <= 10^18\ncheck x*x > 0\n", "10000000000\n", "fault: check x*x > 0 (g:4): 10000000000 * 10000000000 overflows 64 bits; an ordinary constraint has no such limit"},
		{array, "1\n1 2\n", `2:2: expected the end of the line, found a space and "2"`},
		{array, "1\n1\n1\n", `3:1: expected the end of the file, found "1"`},
		{array, "2\n1 1e9\n", `2:3: expected the integer a_2, found "1e9"`},
		{array, "1\n07\n", `2:1: expected the integer a_1, found "07": a number has no leading zeros`},
		{array, "1\n+7\n", `2:1: expected the integer a_1, found "+7": a number has no plus sign`},
		{array, "-0\n", `1:1: expected the integer n, found "-0": zero has no sign`},
		{array, "", "1:1: expected the integer n, found the end of the file: the file is empty"},
		{array, "\x7fELF\x02\x00", `1:1: expected the integer n, found "\x7fELF\x02\x00": this is a binary file`},
		{word, "3\nab\n", "2:3: s ends after 2 characters, but needs 3 to be in [a-z]{n} (g:5)"},
		{word, "3\nabcd\n", "2:4: s goes on after 3 characters, which is too long for [a-z]{n} (g:5)"},
		{word, "3\naéc\n", `2:2: character 2 of s is "é", which breaks [a-z]{n} (g:5)`},
		{word + "s_i != \"c\"\n", "4\nabcd\n", `2:3: s_3 = "c" breaks s_i != "c" (g:6)`},
		{queries, "1\n3 1\n", `2:1: expected "1" or "2", found "3"`},
		{queries, "1\n12 1\n", `2:1: expected "1", found "12"`},
		{queries, "1\n2 5\n", "2:4: expected the integer r, found the end of the line"},
		{queries, "2\n1 1\n2 5 4\n", "3:5: l = 5 and r = 4 break l <= r (g:6)"},
		{array + "distinct(a_i)\n", "3\n5 6 5\n", "2:5: a_3 = 5 breaks distinct(a_i) (g:6): it came before"},
		{array + "a_i < a_{i+1}\n", "3\n5 6 6\n", "2:5: a_2 = 6 and a_3 = 6 break a_i < a_{i+1} (g:6)"},
		{array + "max(a_i) < 50\n", "3\n5 60 6\n", "2:3: max(a_i) = 60 breaks max(a_i) < 50 (g:6)"},
		{array + "a_4 = 1\n", "1\n5\n", "breaks a_4 = 1 (g:6): a_4 does not exist"},
		{edges + "connected(1..n, u_i, v_i)\n", "4 1\n1 2\n", "2:3: the input breaks connected(1..n, u_i, v_i) (g:6): the graph has 3 components"},
		{edges + "forest(1..n, u_i, v_i)\n", "3 2\n1 2\n2 1\n", "3:3: u_2 = 2 and v_2 = 1 break forest(1..n, u_i, v_i) (g:6): the edge closes a cycle"},
		// Checks that wait for a later value still point at the one at fault.
		{"input:\n a_1 ... a_3\n k\na_i <= k\n", "1 7 2\n5\n", "1:3: a_2 = 7 breaks a_i <= k (g:4), where k = 5"},
		{"input:\n repeat 3:\n  x\n k\nx <= k\n", "1\n7\n2\n5\n", "2:1: x = 7 breaks x <= k (g:5), where k = 5"},
	} {
		if got := checkAgreement(t, compile(t, c.grammar), c.input); !strings.HasSuffix(got, c.want) {
			t.Errorf("%q:\n got %s\nwant %s", c.input, got, c.want)
		}
	}
}

func TestSpacingIsNamedForgivenAndFixed(t *testing.T) {
	p := compile(t, array)
	for _, c := range []struct{ input, cause, fixed string }{
		{"2\r\n4 7\r\n", "CRLF", ""},
		{"2\r4 7\r", "(CR)", ""},
		{"\ufeff2\n4 7\n", "BOM", ""},
		{"\xff\xfe2\x00\r\x00\n\x004\x00 \x007\x00", "UTF-16", ""},
		{"2\x00\n\x004\x00 \x007\x00\n\x00", "UTF-16", ""},
		{"2\n4 7 \n", "trailing space", ""},
		{"2\n4 7", "final newline", ""},
		{"2\n4  7\n", "one space", ""},
		{"2\n4\t7\n", "one space", ""},
		{"2\n 4 7\n", "leading space", ""},
		{"2\n\n4 7\n", "blank line", ""},
		{"2\n4 7\n\n", "blank line", ""},
		{"0\n", "empty line is missing", "0\n\n"},
	} {
		verdict, _ := errors.AsType[*Error](Run(t.Context(), p, strings.NewReader(c.input), Options{}))
		if verdict == nil || !verdict.Spacing || !strings.Contains(verdict.Message, c.cause) {
			t.Errorf("%q: got %v, want the cause %q", c.input, verdict, c.cause)
		}
		if c.fixed == "" {
			c.fixed = "2\n4 7\n"
		}
		if fixed, err := Fix(t.Context(), p, []byte(c.input)); string(fixed) != c.fixed {
			t.Errorf("%q is fixed to %q (%v)", c.input, fixed, err)
		}
	}
	for _, input := range []string{"2 4 7\n", "2\n4\n7\n", "2\n4 07\n", "2\n47\n", "2\n4 7 8"} {
		if outcome(p, strings.NewReader(input), Options{Lenient: true}) == "" {
			t.Errorf("%q is forgiven", input)
		}
	}
}

func TestObserverSeesOnlyTheDerivationThatStands(t *testing.T) {
	p := compile(t, "input:\n a | b\n c\n1 <= a, b <= 2\nc = a\nc != b\n")
	var seen []string
	err := Run(t.Context(), p, strings.NewReader("1\n2\n"), Options{Observe: func(e *Event) {
		switch n := e.Node.(type) {
		case *program.Read:
			seen = append(seen, fmt.Sprintf("%s=%v@%d", n.Var.Name, e.Num, e.Start))
		case *program.Check:
			seen = append(seen, fmt.Sprintf("%s:%v,%v", n.Atom.Text, e.Left, e.Right))
		}
	}})
	if want := []string{"b=1@0", "1 <= b:1,1", "b <= 2:1,2", "c=2@2", "c != b:2,1"}; err != nil || !slices.Equal(seen, want) {
		t.Errorf("got %q (%v), want %q", seen, err, want)
	}
}

func TestBrokenListsEachAtomOnce(t *testing.T) {
	p := compile(t, array+"distinct(a_i)\n")
	failures, err := Broken(t.Context(), p, []byte("4\n0 100 0 0\n"))
	var texts []string
	for _, f := range failures {
		texts = append(texts, f.Text)
	}
	if want := []string{"1 <= a_i", "a_i <= 99", "distinct(a_i)"}; err != nil || !slices.Equal(texts, want) {
		t.Errorf("got %q (%v), want %q", texts, err, want)
	}
}

func TestErrorsOfTheReaderAndContextAreNoVerdict(t *testing.T) {
	p, broken := compile(t, array), errors.New("broken disk")
	if err := Run(t.Context(), p, io.MultiReader(strings.NewReader("1\n5\n"), iotest.ErrReader(broken)), Options{}); !errors.Is(err, broken) {
		t.Errorf("got %v, want the reader's error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Run(ctx, p, bytes.NewReader(nil), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func FuzzRun(f *testing.F) {
	var programs []*program.Program
	add := func(grammar string, inputs ...string) {
		for _, input := range inputs {
			f.Add(uint16(len(programs)), input)
		}
		programs = append(programs, compile(f, grammar))
	}
	for _, c := range conformance.Cases(f) {
		if !c.Error && len(c.Valid)+len(c.Invalid) > 0 {
			add(c.Grammar, slices.Concat(c.Valid, c.Invalid)[0])
		}
	}
	for _, c := range flatLoops() {
		add(c.grammar, c.input(rand.New(rand.NewPCG(1, 1)), 24))
	}
	f.Fuzz(func(t *testing.T, which uint16, input string) {
		checkAgreement(t, programs[int(which)%len(programs)], input)
	})
}

func TestAnEmptyStringAtTheStartOfALineLeavesItToTheNextItem(t *testing.T) {
	for _, line := range []string{"b c", "b \"a\"", "b [ab]{0,2} c"} {
		p := compile(t, "input:\n repeat 2:\n  "+line+"\n  c2\nb in [a-c]{0,4}\nc2 in [ab]{0,3}\n"+strings.Repeat("c in [ab]{1,3}", strings.Count(line, "c")))
		if got := checkAgreement(t, p, "a\n\ncc a\nb\n"); got != "" {
			t.Errorf("%s: %s", line, got)
		}
		if checkAgreement(t, p, "a\n\ncc\nb\n") == "" {
			t.Errorf("%s: a line with only b is accepted", line)
		}
	}
}
