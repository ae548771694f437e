package sampler_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"log"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/sampler"
	"github.com/ccfg-lang/ccfg-go/validator"
)

func ExampleShrink() {
	g := ccfg.MustCompile(`
input:
    n
    p_1 ... p_n
1 <= n <= 100
permutation(1..n, p_i)
`)
	startsHigh := func(input []byte) bool {
		var n, first int
		_, err := fmt.Sscan(string(input), &n, &first)
		return err == nil && first >= 3
	}
	minimal, err := sampler.Shrink(context.Background(), g, []byte("7\n5 7 2 6 1 4 3\n"), startsHigh, sampler.ShrinkOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", minimal)
	// Output:
	// 3
	// 3 1 2
}

// numberLines returns the integers of each line, with 0 for any other word.
func numberLines(input []byte) (lines [][]int64) {
	for line := range strings.Lines(string(input)) {
		var numbers []int64
		for _, word := range strings.Fields(line) {
			n, _ := strconv.ParseInt(word, 10, 64)
			numbers = append(numbers, n)
		}
		lines = append(lines, numbers)
	}
	return lines
}

func onLines(fails func([][]int64) bool) func([]byte) bool {
	return func(input []byte) bool { return fails(numberLines(input)) }
}

func hasRepeat(values []int64) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(values)))) < len(values)
}

func hasDegree3(edges [][]int64) bool {
	degree := map[int64]int{}
	return slices.ContainsFunc(edges, func(e []int64) bool {
		degree[e[0]]++
		degree[e[1]]++
		return degree[e[0]] >= 3 || degree[e[1]] >= 3
	})
}

func hasTriangle(edges [][]int64) bool {
	neighbours := map[int64][]int64{}
	return slices.ContainsFunc(edges, func(e []int64) bool {
		u, v := e[0], e[1]
		closes := slices.ContainsFunc(neighbours[u], func(w int64) bool { return slices.Contains(neighbours[v], w) })
		neighbours[u], neighbours[v] = append(neighbours[u], v), append(neighbours[v], u)
		return closes
	})
}

const arrayLayout = "input:\n n\n a_1 ... a_n\n1 <= n <= 10^5\n"

// A planted failure is shrunk from random inputs that satisfy large.
var plantedFailures = []struct {
	name, grammar, large string
	fails                func([]byte) bool
	minimum              string
}{
	{
		"two equal values", arrayLayout + "1 <= a_i <= 10^5", "1000 <= n <= 1500",
		onLines(func(l [][]int64) bool { return hasRepeat(l[1]) }), "2\n1 1\n",
	},
	{
		"whole groups", arrayLayout + "1 <= a_i <= 10^9\nsum(1 by a_i) = 3", "1000 <= n <= 1500",
		onLines(func(l [][]int64) bool { return l[0][0] > 3 }), "6\n1 1 1 2 2 2\n",
	},
	{
		"a tree whose degrees are 1 and 3", "input:\n n\n for i in 1..n-1:\n  u_i v_i\n2 <= n <= 10^5\ntree(1..n, u_i, v_i)\ndegree(1..n, u_i, v_i) in {1, 3}",
		"n = 1000", onLines(func(l [][]int64) bool { return hasDegree3(l[1:]) }), "4\n1 2\n1 3\n1 4\n",
	},
	{
		"parallel arrays", "input:\n n\n a_1 ... a_n\n b_1 ... b_n\n1 <= n <= 10^5\n0 <= a_i, b_i <= 10^9", "1000 <= n <= 1500",
		onLines(func(l [][]int64) bool {
			a, b := l[1], l[2]
			for j := range a {
				for i := range j {
					if a[i] < a[j] && b[i] > b[j] {
						return true
					}
				}
			}
			return false
		}), "2\n0 1\n1 0\n",
	},
	{
		"a stated remainder", "input:\n n\n a_1 ... a_n\n r\n1 <= n <= 10^5\n1 <= a_i <= 99\n0 <= r <= 96\nr = sum(a_i) % 97", "1000 <= n <= 1500",
		onLines(func(l [][]int64) bool { return len(l[1]) >= 2 }), "2\n1 1\n2\n",
	},
	{
		"an inversion", arrayLayout + "permutation(1..n, a_i)", "1000 <= n <= 1500",
		onLines(func(l [][]int64) bool { return !slices.IsSorted(l[1]) }), "2\n2 1\n",
	},
	{
		"a vertex of degree 3", "input:\n n\n for i in 1..n-1:\n  u_i v_i\n1 <= n <= 10^5\ntree(1..n, u_i, v_i)", "1001 <= n <= 1500",
		onLines(func(l [][]int64) bool { return hasDegree3(l[1:]) }), "4\n1 2\n1 3\n1 4\n",
	},
	{
		"a triangle", "input:\n n m\n for i in 1..m:\n  u_i v_i\n1 <= n <= 10^5\nm <= 10^5\nsimple(1..n, u_i, v_i)\nconnected(1..n, u_i, v_i)", "1000 <= n <= 1100 and 2500 <= m <= 3000",
		onLines(func(l [][]int64) bool { return hasTriangle(l[1:]) }), "3 3\n1 2\n1 3\n2 3\n",
	},
	{
		"one bad case", "input:\n t\n repeat t:\n  n\n  a_1 ... a_n\n1 <= t, n <= 10^4\n1 <= a_i <= 100\ntotal(n) <= 10^4", "1000 <= t <= 1500",
		onLines(func(l [][]int64) bool {
			return slices.ContainsFunc(l, func(a []int64) bool { return len(a) >= 2 && a[0] == 77 })
		}), "1\n2\n77 1\n",
	},
	{
		"a pop after two pushes", `input:
 q
 for i in 1..q:
  t_i="push" x_i | t_i="pop"
1 <= q <= 10^5
1 <= x_i <= 10^9
let size_0 = 0
let size_i = size_{i-1} + 1 if t_i = "push"
let size_i = size_{i-1} - 1 if t_i = "pop"
size_i >= 0`, "1000 <= q <= 1500",
		func(input []byte) bool {
			size := 0
			return slices.ContainsFunc(strings.Fields(string(input)), func(word string) bool {
				size += map[string]int{"push": 1, "pop": -1}[word]
				return word == "pop" && size >= 1
			})
		}, "3\npush 1\npush 1\npop\n",
	},
	{
		"a threshold", arrayLayout + "|a_i| <= 10^18", "1000 <= n <= 1500",
		onLines(func(l [][]int64) bool { return slices.Max(l[1]) >= 123456789012345 }), "1\n123456789012345\n",
	},
	{
		"a gap in a sorted array", arrayLayout + "1 <= a_i < a_{i+1} <= 10^9", "1000 <= n <= 1500",
		onLines(func(l [][]int64) bool { return len(l[1]) >= 3 && l[1][2]-l[1][1] > 1000 }), "3\n1 2 1003\n",
	},
	{
		"a large part of a stated sum", "input:\n n s\n a_1 ... a_n\n1 <= n <= 10^5\n1 <= s <= 10^9\na_i >= 1\nsum(a_i) = s", "1000 <= n <= 1500 and s >= 10^8",
		onLines(func(l [][]int64) bool { return len(l[1]) >= 2 && slices.Max(l[1]) >= 500 }), "2 501\n1 500\n",
	},
	{
		"a fixed sum", arrayLayout + "a_i >= 0\nsum(a_i) = 10^6", "1000 <= n <= 1500",
		onLines(func(l [][]int64) bool { return len(l[1]) >= 2 && l[1][0] > 0 }), "2\n1 999999\n",
	},
	{
		"a deep parent list", "input:\n n\n p_2 ... p_n\n1 <= n <= 10^5\ntree(1..n, p_i, i)", "1001 <= n <= 1500",
		onLines(func(l [][]int64) bool {
			parent := append([]int64{0, 0}, l[1]...)
			return slices.ContainsFunc(l[1], func(p int64) bool { return parent[parent[p]] != 0 })
		}), "4\n1 2 3\n",
	},
	{
		"a query over two equal values", "input:\n n q\n a_1 ... a_n\n repeat q:\n  l r\n1 <= n, q <= 10^5\n1 <= a_i <= 1000\n1 <= l <= r <= n", "1000 <= n <= 1200 and 50 <= q <= 100",
		onLines(func(l [][]int64) bool {
			return slices.ContainsFunc(l[2:], func(q []int64) bool { return q[0] > 1 && q[0] < q[1] && hasRepeat(l[1][q[0]-1:q[1]]) })
		}), "3 1\n1 1 1\n2 3\n",
	},
	{
		"a tag that steers later lines", `input:
 q
 repeat q:
  c="list" | c="pair"
  if c = "list":
   k
   x_1 ... x_k
   z
  else:
   a b
1 <= q <= 10^5
2 <= k <= 5
1 <= x_i, z <= 9
1 <= a < b <= 9`, "1000 <= q <= 1500",
		onLines(func(l [][]int64) bool { return l[0][0] >= 2 }), "2\npair\n1 2\npair\n1 2\n",
	},
	{
		"a pattern in a grid", "input:\n h w\n for i in 1..h:\n  s_i\n1 <= h, w <= 100\ns_i in [a-c]{w}", "h >= 40 and w >= 40",
		func(input []byte) bool {
			rows := strings.Fields(string(input))[2:]
			for i := 1; i < len(rows); i++ {
				if j := strings.Index(rows[i], "cb"); j >= 0 && rows[i-1][j] == 'b' {
					return true
				}
			}
			return false
		}, "2 2\nba\ncb\n",
	},
	{
		"nested brackets", "input:\n n\n s\n1 <= n <= 10^5\ns in [()]{2*n}\nbalanced(s)", "1000 <= n <= 1500",
		func(input []byte) bool { return bytes.Contains(input, []byte("())(")) }, "3\n(())()\n",
	},
	{
		"a palindrome", "input:\n s\ns in [a-z]{1,100000}\npalindrome(s)", "1000 <= |s| <= 1500",
		func(input []byte) bool {
			return bytes.Contains(input, []byte("x")) && bytes.Contains(input, []byte("q"))
		}, "qxq\n",
	},
	{
		"a decimal", arrayLayout + "decimal(a_i, 0..6)\n-1000 <= a_i <= 1000", "1000 <= n <= 1500",
		func(input []byte) bool {
			return slices.ContainsFunc(strings.Fields(string(input))[1:], func(word string) bool {
				x, _ := strconv.ParseFloat(word, 64)
				return x < -12.3 && x > -13
			})
		}, "1\n-12.4\n",
	},
}

// checkedShrink fails the test if the predicate is shown an invalid input, or one twice.
func checkedShrink(t *testing.T, g *ccfg.Grammar, input []byte, fails func([]byte) bool, o sampler.ShrinkOptions) (minimal string, calls int) {
	t.Helper()
	shown := map[string]bool{}
	out, err := sampler.Shrink(t.Context(), g, input, func(candidate []byte) bool {
		if err := validator.Validate(t.Context(), g, bytes.NewReader(candidate), validator.Options{}); err != nil || shown[string(candidate)] {
			t.Fatalf("was shown %.200q, repeated or invalid: %v", candidate, err)
		}
		shown[string(candidate)] = true
		return fails(candidate)
	}, o)
	if err != nil {
		t.Fatal(err)
	}
	return string(out), len(shown)
}

// failingSample returns the first input of a batch that fails.
func failingSample(t *testing.T, g *ccfg.Grammar, o sampler.Options, fails func([]byte) bool) []byte {
	t.Helper()
	s, err := sampler.New(g, o)
	for k := 0; k < 100 && err == nil; k++ {
		var input []byte
		if input, err = s.Sample(t.Context(), k); err == nil && fails(input) {
			return input
		}
	}
	t.Fatalf("no sample fails: %v", err)
	return nil
}

func TestShrinkReachesTheExactMinimum(t *testing.T) {
	for _, c := range plantedFailures {
		t.Run(c.name, func(t *testing.T) {
			g, large := ccfg.MustCompile(c.grammar), ccfg.MustCompile(c.grammar+"\n"+c.large)
			most := 0
			for seed := range uint64(8) {
				got, calls := checkedShrink(t, g, failingSample(t, large, sampler.Options{Seed: seed}, c.fails), c.fails, sampler.ShrinkOptions{})
				if most = max(most, calls); got != c.minimum {
					t.Errorf("seed %d: got %.200q, want %q", seed, got, c.minimum)
				}
			}
			t.Logf("at most %d calls", most)
		})
	}
}

// If everything fails, no input that the sampler can draw may be shorter than the result.
// White space does not count, since no move turns a grid of 2 by 1 into one of 1 by 2.
func TestShrinkEveryShippedGrammar(t *testing.T) {
	always := func([]byte) bool { return true }
	for _, name := range grammars.Names() {
		source, _ := grammars.Source(name)
		g := ccfg.MustCompile(source)
		for seed := range uint64(3) {
			got, calls := checkedShrink(t, g, failingSample(t, g, sampler.Options{Seed: seed, MaxBytes: 4000}, always), always, sampler.ShrinkOptions{})
			least := failingSample(t, g, sampler.Options{Seed: seed, Size: sampler.Min, Values: sampler.Small}, always)
			if len(strings.Join(strings.Fields(got), "")) > len(bytes.Join(bytes.Fields(least), nil)) {
				t.Errorf("%s, seed %d: got %q, but %q is valid", name, seed, got, least)
			}
			t.Logf("%s: %q in %d calls", name, got, calls)
		}
	}
}

// A predicate that is a coin toss sends the search down paths that no real failure does.
func TestShrinkUnderAnErraticPredicate(t *testing.T) {
	for _, c := range conformance.Cases(t) {
		for _, input := range c.Valid {
			erratic := func(candidate []byte) bool { return string(candidate) == input || crc32.ChecksumIEEE(candidate)%3 == 0 }
			if got, _ := checkedShrink(t, ccfg.MustCompile(c.Grammar), []byte(input), erratic, sampler.ShrinkOptions{MaxCalls: 100}); !erratic([]byte(got)) {
				t.Errorf("%s: %q became %q, which passes", c.Name, input, got)
			}
		}
	}
}

func TestShrinkAFailureThatNeedsALargeInput(t *testing.T) {
	fails := onLines(func(l [][]int64) bool { return l[0][0] >= 300 })
	var identity strings.Builder
	for i := range 299 {
		fmt.Fprintf(&identity, "%d ", i+1)
	}
	for grammar, want := range map[string]string{
		arrayLayout + "1 <= a_i <= 10^9":                                                          "300\n" + strings.Repeat("1 ", 299) + "1\n",
		arrayLayout + "permutation(1..n, a_i)":                                                    "300\n" + identity.String() + "300\n",
		"input:\n n m\n repeat m:\n  u v\n1 <= u, v <= n <= 10^18\n1 <= m <= 100":                 "300 1\n1 1\n",
		"input:\n n m\n for i in 1..m:\n  u_i v_i\nn <= 10^6\n1 <= m <= 100\ndag(1..n, u_i, v_i)": "300 1\n1 2\n",
	} {
		g := ccfg.MustCompile(grammar)
		if got, _ := checkedShrink(t, g, failingSample(t, g, sampler.Options{MaxBytes: 10_000}, fails), fails, sampler.ShrinkOptions{MaxCalls: 200}); got != want {
			t.Errorf("%s\ngot %.200q", grammar, got)
		}
	}
}

func TestShrinkStopsWithItsBestSoFar(t *testing.T) {
	c := plantedFailures[0]
	g := ccfg.MustCompile(c.grammar)
	input := failingSample(t, ccfg.MustCompile(c.grammar+"\n"+c.large), sampler.Options{}, c.fails)
	got, calls := checkedShrink(t, g, input, c.fails, sampler.ShrinkOptions{MaxCalls: 10})
	if calls != 10 || len(got) >= len(input) || got == c.minimum || !c.fails([]byte(got)) {
		t.Errorf("after %d calls, got %d bytes of %d", calls, len(got), len(input))
	}

	// The same calls in the same order, ended by the context, give the same result.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	again, err := sampler.Shrink(ctx, g, input, func(candidate []byte) bool {
		if calls--; calls == 0 {
			cancel()
		}
		return c.fails(candidate)
	}, sampler.ShrinkOptions{})
	if string(again) != got || !errors.Is(err, context.Canceled) || calls != 0 {
		t.Errorf("got %d bytes and %v, want %d bytes and the context's error", len(again), err, len(got))
	}
}

func TestShrinkRefusesAnInputThatIsInvalidOrPasses(t *testing.T) {
	g := ccfg.MustCompile(arrayLayout + "1 <= a_i <= 9")
	never := func([]byte) bool { return false }
	if _, err := sampler.Shrink(t.Context(), g, []byte("1\n0\n"), nil, sampler.ShrinkOptions{}); !errors.Is(err, validator.ErrInvalid) {
		t.Errorf("an invalid input gave %v", err)
	}
	if _, err := sampler.Shrink(t.Context(), g, []byte("1\n5\n"), never, sampler.ShrinkOptions{}); err == nil || !strings.Contains(err.Error(), "does not fail") {
		t.Errorf("an input that passes gave %v", err)
	}
}

func TestShrinkAPermutationOfSeveralColumns(t *testing.T) {
	g := ccfg.MustCompile("input:\n n\n for i in 1..n:\n  l_i r_i\n1 <= n <= 40\npermutation(1..2*n, {l_i, r_i})\nl_i < r_i")
	input, err := newSampler(t, g, sampler.Options{Size: sampler.Max}).Sample(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	crosses := onLines(func(lines [][]int64) bool {
		return slices.ContainsFunc(lines[1:], func(a []int64) bool {
			return slices.ContainsFunc(lines[1:], func(b []int64) bool { return a[0] < b[0] && b[0] < a[1] && a[1] < b[1] })
		})
	})
	for want, fails := range map[string]func([]byte) bool{"1\n1 2\n": func([]byte) bool { return true }, "2\n1 3\n2 4\n": crosses} {
		if got, err := sampler.Shrink(t.Context(), g, input, fails, sampler.ShrinkOptions{}); string(got) != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}
