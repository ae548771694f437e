package nearmiss

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
)

// oneOfEach returns a miss of each kind, all of which the validator must reject.
func oneOfEach(t *testing.T, text string, o recipe.Recipe) (*Generator, []*Miss) {
	t.Helper()
	g, err := core.Compile("g.ccfg", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	gen, err := New(g, o)
	if err != nil {
		t.Fatal(err)
	}
	misses := make([]*Miss, gen.Kinds())
	for k := range misses {
		if misses[k], err = gen.Miss(t.Context(), k); err != nil {
			t.Fatal(err)
		}
		verdict, _ := errors.AsType[*match.Error](match.Run(t.Context(), g.Program(), bytes.NewReader(misses[k].Input), match.Options{}))
		if verdict == nil || verdict.Undecided {
			t.Errorf("the miss of %s, %.100q, is not invalid", misses[k].Breaks, misses[k].Input)
		}
	}
	return gen, misses
}

func find(misses []*Miss, breaks string) *Miss {
	if i := slices.IndexFunc(misses, func(m *Miss) bool { return m.Breaks == breaks }); i >= 0 {
		return misses[i]
	}
	return nil
}

// The reference interpreter must accept each miss once the constraint that it names is gone.
func TestEachMissBreaksOnlyWhatItNames(t *testing.T) {
	for layout, constraints := range map[string][]string{
		"input:\n    n k\n    a_1 ... a_n\n": {"2 <= n", "n <= 12", "0 <= k", "k <= n", "-9 <= a_i", "a_i <= 10^18", "distinct(a_i)", "a_1 != k"},
		"input:\n    n m\n    for i in 1..m:\n        u_i v_i\n3 <= n <= 6\n0 <= m <= 9\n": {
			"simple(1..n, u_i, v_i)", "connected(1..n, u_i, v_i)", "bipartite(1..n, u_i, v_i)",
		},
		"input:\n    t\n    repeat t:\n        n\n        s\ns in [ab]{n}\n":                              {"1 <= t", "t <= 3", "1 <= n", "n <= 9", "total(n) <= 12", "palindrome(s)"},
		"input:\n    for i in 1..4:\n        t_i=1 | t_i=2\nlet h_0 = 0\nlet h_i = h_{i-1} + 3 - 2*t_i\n": {"h_i >= 0", "h_4 != 4"},
	} {
		_, misses := oneOfEach(t, layout+strings.Join(constraints, "\n"), recipe.Recipe{Seed: 1})
		for i, constraint := range constraints {
			miss := find(misses, constraint)
			if miss == nil || miss.Also != nil {
				t.Errorf("for %s, got %q", constraint, miss)
				continue
			}
			rest, err := reference.New(layout+strings.Join(slices.Delete(slices.Clone(constraints), i, i+1), "\n"), "")
			if err != nil {
				t.Fatal(err)
			}
			if valid, err := rest.Accepts(string(miss.Input)); !valid {
				t.Errorf("%q breaks more than %s (%v)", miss.Input, constraint, err)
			}
		}
	}
}

func TestBoundsAreMissedByOne(t *testing.T) {
	_, misses := oneOfEach(t, "input:\n    n x\n    s\n    a_1 ... a_n\n1 <= n <= 1000\n-5 < x < 10^18\ns in [ab]{2,40}\na_i = 7\ntotal(n) <= 1000\n", recipe.Recipe{})
	for breaks, want := range map[string]string{"1 <= n": "0 ", "n <= 1000": "1001 ", "-5 < x": " -5\n", "x < 10^18": " 1000000000000000000\n"} {
		if miss := find(misses, breaks); miss == nil || !strings.Contains(string(miss.Input), want) {
			t.Errorf("for %s, got %.100q", breaks, miss)
		}
	}
	if miss := find(misses, "n <= 1000"); miss == nil || !slices.Equal(miss.Also, []string{"total(n) <= 1000"}) {
		t.Errorf("the total is broken too, but got %.100q", miss)
	}
	var lengths []int
	for _, miss := range misses {
		if miss.Breaks == "s in [ab]{2,40}" {
			lengths = append(lengths, len(strings.Split(string(miss.Input), "\n")[1]))
		}
	}
	if !slices.Contains(lengths, 1) || !slices.Contains(lengths, 41) {
		t.Errorf("the strings have the lengths %v", lengths)
	}
}

func TestMissIsReplayedByItsSeed(t *testing.T) {
	text, _ := grammars.Source("knapsack")
	all, misses := oneOfEach(t, text, recipe.Recipe{Seed: 3})
	for _, k := range []int{len(misses) + 2, 4} {
		fresh, err := New(all.grammar, recipe.Recipe{Seed: all.SeedOf(k)})
		if err != nil {
			t.Fatal(err)
		}
		got, _ := fresh.Miss(t.Context(), 0)
		want, err := all.Miss(t.Context(), k)
		if err != nil || !reflect.DeepEqual(got, want) || want.Breaks != misses[k%len(misses)].Breaks {
			t.Errorf("miss %d is %q or %q (%v)", k, got, want, err)
		}
	}
}

func TestShippedGrammars(t *testing.T) {
	for _, name := range grammars.Names() {
		t.Run(name, func(t *testing.T) {
			text, _ := grammars.Source(name)
			_, misses := oneOfEach(t, text, recipe.Recipe{MaxBytes: 5000})
			for _, breaks := range []string{"format: CRLF line ends", "format: no final newline", "format: trailing space"} {
				// JSON allows any spacing at its end.
				if allowed := name == "json" && breaks != "format: no final newline"; find(misses, breaks) == nil && !allowed {
					t.Errorf("no miss of %s", breaks)
				}
			}
			if !slices.ContainsFunc(misses, func(m *Miss) bool { return !strings.HasPrefix(m.Breaks, "format: ") }) {
				t.Error("no miss of a constraint")
			}
		})
	}
}

func TestVersion1HasOneKindForARegex(t *testing.T) {
	const source = "input:\n s\ns in regex(\"[ab]{2}\")"
	first, _ := oneOfEach(t, source, recipe.Recipe{Version: 1})
	if latest, _ := oneOfEach(t, source, recipe.Recipe{}); first.Kinds() != len(formatKinds())+1 || latest.Kinds() <= first.Kinds() {
		t.Errorf("there are %d kinds, and %d in version 1", latest.Kinds(), first.Kinds())
	}
}

// The digests are those of the first release, for `gen --invalid --seed 1 --count 80`.
func TestVersion1GivesTheMissesOfTheFirstRelease(t *testing.T) {
	for want, source := range map[string]string{
		"9b23e356278ebee2": "input:\n t\n repeat t:\n  n k\n  a_1 ... a_n\n1 <= t <= 20\n1 <= k <= n <= 30\ntotal(n) <= 40\n1 <= a_i <= 99\na_i <= a_{i+1}\n",
		"41ae7d5f974a3f74": "input:\n n m\n for i in 1..m:\n  u_i v_i\n2 <= n <= 12\n1 <= m <= 20\nsimple(1..n, u_i, v_i)\n",
		"2f6b192ebf6aa15e": "input:\n n\n for i in 1..n:\n  \"add\" s_i | \"drop\" x_i\n1 <= n <= 9\ns_i in [a-c]{1,3}\ndecimal(x_i, 2)\n-1 <= x_i <= 1\ndistinct(s_i)\n",
	} {
		gen, _ := oneOfEach(t, source, recipe.Recipe{Seed: 1, Version: 1})
		digest := sha256.New()
		for k := range 80 {
			miss, err := gen.Miss(t.Context(), k)
			if err != nil {
				t.Fatal(err)
			}
			digest.Write(miss.Input)
		}
		if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != want {
			t.Errorf("the digest is %s, and not %s, for\n%s", got, want, source)
		}
	}
}
