package draw

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// underAim draws an input under an aim of these lines, and returns its own lines. It must be valid, and no retreat.
func underAim(t *testing.T, source string, o Options, lines ...string) ([]string, error) {
	t.Helper()
	g, err := core.Compile("g.ccfg", []byte(source+"aim A:\n    "+strings.Join(lines, "\n    ")+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	under, err := g.ForSampler("A")
	if err != nil {
		t.Fatal(err)
	}
	o.Plain = g.Program()
	s, err := New(under.Program(), o)
	if err != nil {
		return nil, err
	}
	s.OnRetreat = func(e *Error) { t.Errorf("%q: %v", lines, e) }
	input, err := s.Sample(t.Context(), 0)
	if err != nil {
		return nil, err
	}
	return strings.Split(strings.TrimSpace(string(input)), "\n"), match.Run(t.Context(), g.Program(), strings.NewReader(string(input)), match.Options{})
}

// lastNumbers returns the number that ends each line with one of the words at its start.
func lastNumbers(lines []string, words ...string) (numbers []int64) {
	for _, line := range lines {
		if fields := strings.Fields(line); slices.Contains(words, fields[0]) {
			n, _ := strconv.ParseInt(fields[len(fields)-1], 10, 64)
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func TestAShapeSpansAlternatives(t *testing.T) {
	const head, keys = "input:\n for i in 1..300:\n  ", "\n1 <= k_i <= 10^9\n"
	const forms = head + `c_i="put" k_i @3 | c_i="del" k_i | c_i="ask" k_i` + keys
	for _, unlowered := range []bool{false, true} {
		o := Options{Unlowered: unlowered}
		lines, err := underAim(t, forms, o, "draw k_i as few")
		if got := different(lastNumbers(lines, "put", "del", "ask")); err != nil || got < 2 || got > 3 {
			t.Errorf("few gives %d values: %v", got, err)
		}
		for _, source := range []string{forms + liveSet, head + "c_i k_i" + keys + "c_i in {\"put\", \"del\", \"ask\"}\n" + liveSet} {
			lines, err = underAim(t, source+"let live_i = live_{i-1}\n", o, "draw k_i as sorted")
			if got := lastNumbers(lines, "put", "ask"); err != nil || !slices.IsSorted(got) || different(got) < 100 || len(lastNumbers(lines, "del")) < 30 {
				t.Errorf("sorted gives %q: %v", lines, err)
			}
		}
	}
	lines, err := underAim(t, "input:\n repeat 50:\n  1 | 2 l r\n1 <= l <= r <= 10^6\n", Options{}, "draw l, r as long-ranges")
	if got := lastNumbers(lines, "2"); err != nil || slices.Min(got) < 990_000 {
		t.Errorf("long ranges end at %v: %v", got, err)
	}
}

func TestStringsAreDrawnFromAList(t *testing.T) {
	const source = "input:\n for i in 1..40:\n  s_i\ns_i in [a-z]{1,3}\n"
	lines, err := underAim(t, source, Options{}, `draw s_i as {"ab" @3, "b"}`)
	if slices.Sort(lines); err != nil || !slices.Equal(slices.Compact(lines), []string{"ab", "b"}) {
		t.Errorf("got %q: %v", lines, err)
	}
	if lines, err = underAim(t, source, Options{}, `draw s_i as {"ab", "AB"}`); err != nil || !slices.Contains(lines, "ab") {
		t.Errorf("got %q: %v", lines, err)
	}
	for _, line := range []string{`draw s_i as {"AB"}`, `draw s_i as {"long"}`, `draw s_{i,j} as {"A"}`} {
		if _, err := underAim(t, source, Options{}, line); !errors.Is(err, ErrBadWay) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestAnEqualityWithAnEarlierRowOrColumn(t *testing.T) {
	const source = "input:\n for i in 1..20:\n  a_{i,1} ... a_{i,20}\n b_1 ... b_20\n0 <= a_{i,j} <= 10^6\n|b_i| <= 10^15\n"
	for _, aim := range [][]string{
		{"b_i = sum(a_{i,j} for j)"},
		{"b_j + 1 = sum(a_{i,j} for i)"},
		{"exists x_1 ... x_20 in -9..9", "b_i = sum(a_{i,j} * x_j for j)"},
	} {
		// A repair has no time for these.
		lines, err := underAim(t, source, Options{Patience: 1}, aim...)
		if words := strings.Fields(strings.Join(lines, " ")); err != nil || len(slices.Compact(slices.Sorted(slices.Values(words)))) < 415 {
			t.Errorf("%q gives %.200q: %v", aim, lines, err)
		}
	}
}

func TestAnEqualityWithSeveralSolutionsGetsThemAll(t *testing.T) {
	var got []int64
	for k := range 30 {
		got = append(got, rows(t, "input:\n a_1 ... a_3\n k\na_i = 1\n0 <= k <= 3\nk = count(i <= k and a_i = 1)\n", Options{}, k)[1][0])
	}
	if different(got) != 4 {
		t.Errorf("got %v", got)
	}
}

func TestAlternativesAreWeighedByARange(t *testing.T) {
	const source = "input:\n repeat 40:\n  t=1 | t=2 | t=3\n"
	lines, err := underAim(t, source, Options{}, "draw t as {2..3}")
	if slices.Sort(lines); err != nil || !slices.Equal(slices.Compact(lines), []string{"2", "3"}) {
		t.Errorf("got %q: %v", lines, err)
	}
	for _, line := range []string{"draw t as {4..5}", "draw t as max"} {
		if _, err := underAim(t, source, Options{}, line); !errors.Is(err, ErrBadWay) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
