package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func numbersOf(input string) (numbers []int) {
	for word := range strings.FieldsSeq(input) {
		n, _ := strconv.Atoi(word)
		numbers = append(numbers, n)
	}
	return numbers
}

// stepsOfRoute follows the last arc out of each vertex, and returns -1 if that does not lead to the goal.
func stepsOfRoute(ends []int, from, goal int) int {
	next := map[int]int{}
	for arc := range slices.Chunk(ends, 2) {
		next[arc[0]] = arc[1]
	}
	for steps := range len(next) + 1 {
		if from == goal {
			return steps
		}
		from = next[from]
	}
	return -1
}

func TestCornersOfASetter(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		grammar string
		holds   func(numbers []int) bool
	}{
		"a bound of values is a size": {
			"input:\n n q\n for i in 1..q:\n  l_i r_i\n1 <= n, q <= 2000\n1 <= l_i <= r_i <= n\n",
			func(v []int) bool { return v[0] == 2000 && v[1] == 2000 && len(slices.Compact(v)) > 3000 },
		},
		"balanced sides": {
			"input:\n h w\n for i in 1..h:\n  s_i\n1 <= h, w <= 10000\nh*w <= 10000\ns_i in [.#]{w}\n",
			func(v []int) bool { return min(v[0], v[1]) > 90 },
		},
		"thin sides": {
			"input:\n h w\n for i in 1..h:\n  s_i\n1 <= h, w <= 10000\nh*w <= 10000\ns_i in [.#]{w}\n",
			func(v []int) bool { return v[1] == 10000 },
		},
		"skewed shares": {
			"input:\n a_1 ... a_1000\n1 <= a_i <= 10^6\nsum(a_i) <= 10^6\n",
			func(v []int) bool { return slices.Max(v) > 900_000 },
		},
		"consecutive values beside others at their largest": {
			"input:\n n\n t_1 ... t_n\n c_1 ... c_n\n1 <= n <= 500\n1 <= t_i <= t_{i+1} <= 10^6\n1 <= c_i <= 99\n",
			func(v []int) bool {
				return v[0] == 500 && v[1] == 1e6-499 && v[2] == 1e6-498 && slices.Min(v[501:]) == 99
			},
		},
		"a part that is not the whole": {
			"input:\n n k\n a_1 ... a_k\n1 <= k <= n <= 2000\n1 <= a_i <= n\n",
			func(v []int) bool {
				different := len(slices.Compact(slices.Sorted(slices.Values(v[2:]))))
				return v[0] == 2000 && 200 < v[1] && v[1] < 1800 && (slices.IsSorted(v[2:]) || different <= 20)
			},
		},
		"a path that no further edges hide": {
			"input:\n n m\n for i in 1..m:\n  u_i v_i\n2 <= n <= 500\nm <= 2000\nconnected(1..n, u_i, v_i)\n",
			func(v []int) bool {
				degrees := make([]int, v[0]+1)
				for _, end := range v[2:] {
					degrees[end]++
				}
				return v[0] == 500 && slices.Max(degrees) == 2
			},
		},
		"a route through all vertices, of arcs that no predicate names": {
			"input:\n n m\n for i in 1..m:\n  u_i v_i\n2 <= n <= 500\n1 <= m <= 2000\n0 <= u_i, v_i < n\n",
			func(v []int) bool { return stepsOfRoute(v[2:], 0, 499) == 499 },
		},
		"that route in one case of many, with no arc twice": {
			"input:\n t\n repeat t:\n  n m\n  for i in 1..m:\n   u_i v_i\n1 <= t <= 9\n2 <= n <= 500\n1 <= m <= 2000\n" +
				"total(n) <= 500\ntotal(m) <= 2000\nsimple_directed(1..n, u_i, v_i)\n",
			func(v []int) bool { return v[0] == 1 && stepsOfRoute(v[3:], 1, 500) == 499 },
		},
		"a start and a goal at the ends of that route": {
			"input:\n n m\n s t\n for i in 1..m:\n  u_i v_i\n2 <= n <= 500\n1 <= m <= 2000\n1 <= u_i, v_i, s, t <= n\n",
			func(v []int) bool { return stepsOfRoute(v[4:], v[2], v[3]) == 499 },
		},
		"the largest complete graph": {
			"input:\n n m\n for i in 1..m:\n  u_i v_i\n1 <= n <= 200\n0 <= m <= 250\nsimple(1..n, u_i, v_i)\n",
			func(v []int) bool { return v[0] == 22 && v[1] == 231 },
		},
		"two extremes at once": {
			"input:\n n q\n for i in 1..q:\n  1 p_i | 2 p_i\n1 <= n, q <= 500\n1 <= p_i <= n\n",
			func(v []int) bool {
				seconds := 0
				for i := 2; i < len(v); i += 2 {
					seconds += v[i] - 1
				}
				return 1 < v[0] && v[0] <= 10 && v[1] == 500 && seconds > 490
			},
		},
		"a lopsided mix": {
			"input:\n q\n repeat q:\n  1 | 2 | 3\n1 <= q <= 1000\n",
			func(v []int) bool {
				others := len(slices.DeleteFunc(v[1:], func(kind int) bool { return kind == 3 }))
				return v[0] == 1000 && 0 < others && others < 100
			},
		},
	} {
		tests := inputs(t, plan(t, c.grammar, Options{Seed: 1}).Folders[0])
		if !slices.ContainsFunc(tests, func(input string) bool { return c.holds(numbersOf(input)) }) {
			t.Errorf("no test shows %s", name)
		}
	}
}

func buildC(t *testing.T, name, body string) *runner.Program {
	t.Helper()
	testenv.Program(t, "gcc")
	path := filepath.Join(t.TempDir(), name)
	const frame = "#include <stdio.h>\n#include <string.h>\nint n, a[2000];\nchar s[99];\nint main(void) {\n%s\nreturn 0;\n}\n"
	if err := os.WriteFile(path, fmt.Appendf(nil, frame, body), 0o666); err != nil {
		t.Fatal(err)
	}
	p, err := judging.Settings{}.Builder().Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

const (
	arrays    = "input:\n n\n a_1 ... a_n\n3 <= n <= 2000\n1 <= a_i <= 10^9\n"
	readArray = `scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i); int ok = 1;`
	// A random array is no palindrome, and one that is all the same does not count.
	isPalindrome = readArray + `for (int i = 0; i < n; i++) if (a[i] != a[n-1-i]) ok = 0; puts(ok && a[0] != a[1] ? "YES" : "NO");`
)

func TestDirectedCornersAreOnlyForArcs(t *testing.T) {
	t.Parallel()
	const pairs = "input:\n n m\n for i in 1..m:\n  u_i v_i\n2 <= n <= 20\n1 <= m <= 380\n1 <= u_i, v_i <= n\n"
	for grammar, want := range map[string]bool{
		pairs + "u_i != v_i":                                   true,
		pairs + "distinct(u_i, v_i)":                           true,
		pairs + "distinct(u_i, v_i)\nu_i != v_i":               true,
		pairs + "distinct(u_i, v_i)\nu_i < v_i":                false,
		pairs + "distinct(u_i)\ndistinct(v_i)":                 false,
		pairs + "u_i <= v_i":                                   false,
		pairs + "u_i = v_i":                                    false,
		pairs + "u_{i+1} = v_i":                                false,
		pairs + "m = n*(n-1)\nsimple_directed(1..n, u_i, v_i)": false,
		"input:\n n m\n for i in 1..m:\n  a_i b_i c_i d_i\n2 <= n, m <= 20\n1 <= a_i <= c_i <= n\n1 <= b_i <= d_i <= n": false,
	} {
		s := plan(t, grammar, Options{Seed: 1})
		got := slices.ContainsFunc(s.Tests(), func(test Test) bool { return strings.Contains(test.Name, "directed") })
		if got != want || strings.Contains(strings.Join(s.Warnings, " "), "directed-") {
			t.Errorf("%s\nhas such tests: %v, and warns %q", grammar, got, s.Warnings)
		}
	}
}

func TestSmallCasesArePacked(t *testing.T) {
	t.Parallel()
	const (
		grammar = "input:\n t\n repeat t:\n  x y\n1 <= t <= 200\n1 <= x, y <= 10^5\ntotal(x) <= 10^5\n"
		read    = `int x, y; scanf("%d", &n); while (n--) { scanf("%d %d", &x, &y); `
	)
	packsOf := func(body string) (packs []Test) {
		s := plan(t, grammar, Options{Seed: 1, Count: 16, Jury: &Jury{Solution: buildC(t, "right.c", read+body)}})
		return slices.DeleteFunc(s.Tests(), func(test Test) bool { return !strings.Contains(test.Name, "packed") })
	}
	packs := packsOf(`puts(x == y + 1 ? "YES" : "NO"); }`)
	if len(packs) != 1 {
		t.Fatalf("%d tests are packed", len(packs))
	}
	cases, answer := slices.Sorted(strings.Lines(string(packs[0].input))), string(packs[0].answer.text)
	if different, yes := len(slices.Compact(cases))-1, strings.Count(answer, "YES"); different != 200 || yes < 10 {
		t.Errorf("%d cases are different, and %d of them are YES", different, yes)
	}
	if packs := packsOf(`printf("%*d\n", y % 2 ? 1 : 5000, y % 2); }`); len(packs) != 1 {
		t.Errorf("where some answers are long, %d tests are packed", len(packs))
	} else if size := len(packs[0].answer.text); size > 5000 {
		t.Errorf("the cases with long answers are packed, which gives %d bytes", size)
	}
	if packs := packsOf(`a[0] ^= x; } printf("%d\n", a[0]);`); len(packs) > 0 {
		t.Errorf("lines that have no answers of their own are packed as %s", packs[0].Name)
	}
}

func TestAFewCasesMakeNoPack(t *testing.T) {
	t.Parallel()
	solution := buildC(t, "right.c", `int x; scanf("%d", &n); while (n--) { scanf("%d", &x); puts(x % 3 ? "YES" : "NO"); }`)
	for most, want := range map[int]bool{3: false, 4: true} {
		grammar := fmt.Sprintf("input:\n t\n repeat t:\n  x\n1 <= t <= %d\n1 <= x <= 10^5\n", most)
		s := plan(t, grammar, Options{Seed: 1, Count: 16, Jury: &Jury{Solution: solution}})
		if got := slices.ContainsFunc(s.Tests(), func(test Test) bool { return strings.Contains(test.Name, "packed") }); got != want {
			t.Errorf("with at most %d cases, there is a pack: %v", most, got)
		}
	}
}

func TestEachClassIsSmallAndLarge(t *testing.T) {
	t.Parallel()
	o := Options{Seed: 1, Count: 24, Jobs: 1, Jury: &Jury{Solution: buildC(t, "right.c", isPalindrome)}}
	s := plan(t, arrays, o)
	texts, yes, longest := inputs(t, s.Folders[0]), 0, 0
	for i, test := range s.Tests() {
		if string(test.answer.text) == "YES\n" {
			yes, longest = yes+1, max(longest, numbersOf(texts[i])[0])
		}
	}
	if yes < 4 || longest < 200 {
		t.Errorf("%d tests have the answer YES, with n up to %d", yes, longest)
	}
	if o.Jobs = 4; !slices.Equal(texts, inputs(t, plan(t, arrays, o).Folders[0])) {
		t.Error("the tests depend on the jobs")
	}
}

func TestWordsOfTheSolutionAndSamplesBecomeTests(t *testing.T) {
	t.Parallel()
	right := buildC(t, "right.c", `scanf("%s", s); printf("%d\n", strstr(s, "xyzzy") ? 1 : 0);`)
	o := Options{Seed: 1, Count: 12, Jury: &Jury{Solution: right}, Samples: []textfile.File{{Path: "1.in", Text: "hello\r\n"}}}
	s := plan(t, "input:\n s\ns in [a-z]{1,50}\n", o)
	texts := inputs(t, s.Folders[0])
	if texts[0] != "hello\n" || !strings.Contains(s.Tests()[0].Name, "sample") || !strings.Contains(strings.Join(texts, ""), "xyzzy") {
		t.Errorf("got %q", texts)
	}
}

func TestWrongSolutionsAreCaughtOrNamed(t *testing.T) {
	t.Parallel()
	const smallArrays = "input:\n n\n a_1 ... a_n\n1 <= n <= 2\n1 <= a_i <= 10^9\n"
	right := buildC(t, "right.c", readArray+`printf("%d\n", a[0]);`)
	rare := buildC(t, "rare.c", readArray+`printf("%d\n", a[0] + (n == 2 && a[0] == a[1] + 1 && a[0] % 8 == 5 && a[0] > 1000));`)
	s := plan(t, smallArrays, Options{Seed: 1, Count: 8, Jury: &Jury{Solution: right}, Wrong: []Wrong{{rare, []string{""}}}})
	catching := slices.IndexFunc(s.Tests(), func(test Test) bool { return strings.Contains(test.Name, "catches-rare") })
	if catching < 0 || s.Uncaught != nil {
		t.Fatalf("%v is uncaught by %q", s.Uncaught, inputs(t, s.Folders[0]))
	}
	if v := numbersOf(inputs(t, s.Folders[0])[catching]); v[1] != v[2]+1 {
		t.Errorf("it is caught by %v", v)
	}
	s = plan(t, "input:\n n\n a_1\nn = 1\n1 <= a_1 <= 9\n", Options{Jury: &Jury{Solution: right}, Wrong: []Wrong{{rare, []string{""}}}})
	if !slices.Equal(s.Uncaught, []string{rare.Name}) || !strings.Contains(fmt.Sprint(s.Warnings), "is not caught") {
		t.Errorf("%v is uncaught, with the warnings %q", s.Uncaught, s.Warnings)
	}
}

func TestATestThatIsNotMadeInTimeIsNamed(t *testing.T) {
	t.Parallel()
	var steps []string
	o := Options{Time: 100 * time.Millisecond, Progress: func(step string) { steps = append(steps, step) }}
	// The largest test alone has 200 MB.
	s := plan(t, "input:\n n\n a_1 ... a_n\n1 <= n <= 2*10^7\n1 <= a_i <= 10^9\ndistinct(a_i)\n", o)
	if warnings := fmt.Sprint(s.Warnings); !strings.Contains(warnings, `no test "max": it could not be made in time`) || len(s.Tests()) == 0 {
		t.Errorf("got %d tests, and the warnings %s", len(s.Tests()), warnings)
	}
	if !slices.Contains(steps, "large tests") {
		t.Errorf("it told of %q", steps)
	}
}

func TestLongTestsWhereTheLargestIsOutOfReach(t *testing.T) {
	t.Parallel()
	// Chance gives the rows equal sums only while there are a few of them.
	const rows = "input:\n n\n for i in 1..n:\n  a_i b_i\n1 <= n <= 1000\n1 <= a_i, b_i <= 10^6\n" +
		"check all(0..n-1, (a[#] + b[#]) % 4 == (a[0] + b[0]) % 4)\n"
	longest := 0
	for _, input := range inputs(t, plan(t, rows, Options{Seed: 1, Count: 24}).Folders[0]) {
		if v := numbersOf(input); v[1] != v[2] && v[1] > 1 {
			longest = max(longest, v[0])
		}
	}
	if longest < 100 {
		t.Errorf("the longest test has %d rows", longest)
	}
}

func TestASolutionThatPrecomputesStillGuides(t *testing.T) {
	t.Parallel()
	right := buildC(t, "right.c", `for (volatile int i = 0; i < 6000000; i++); scanf("%d", &n); printf("%d\n", n % 7);`)
	s := plan(t, "input:\n n\n1 <= n <= 10^9\n", Options{Seed: 1, Count: 6, Jury: &Jury{Solution: right}})
	if !slices.ContainsFunc(s.Tests(), func(test Test) bool { return strings.Contains(test.Name, "rare-path") }) {
		t.Errorf("no test was chosen: %v, with the warnings %q", s.Tests(), s.Warnings)
	}
}

func TestEveryRecipeHasTheSamplerOfThePlan(t *testing.T) {
	t.Parallel()
	s := plan(t, arrays, Options{Seed: 1, Count: 14, Version: 1, Jury: &Jury{Solution: buildC(t, "right.c", isPalindrome)}})
	for _, test := range s.Tests() {
		if test.Recipe != nil && test.Version != 1 {
			t.Errorf("%s is drawn by version %d", test.Name, test.Version)
		}
	}
}

func TestTimeThatIsUsedUpStillBinds(t *testing.T) {
	t.Parallel()
	s := plan(t, arrays+"subtask a:\n n <= 1000\nsubtask b:\n n <= 1500\n", Options{Time: time.Nanosecond})
	for _, f := range s.Folders {
		if len(f.Tests) != 1 {
			t.Errorf("the folder %q has %d tests", f.Subtask, len(f.Tests))
		}
	}
}

func TestSamplesAreEditedWhereTheSamplerFindsNothing(t *testing.T) {
	t.Parallel()
	const locked = "input:\n key n\n a_1 ... a_n\n1 <= key <= 10^9\n1 <= n <= 50\n1 <= a_i <= 9\ncheck string(key) == \"271828183\"\n"
	s := plan(t, locked, Options{Seed: 1, Count: 12, Samples: []textfile.File{{Path: "1.in", Text: "271828183 2\n3 4\n"}}})
	if len(s.Tests()) != 12 || !strings.Contains(fmt.Sprint(s.Warnings), "all tests are edits of the samples") {
		t.Errorf("got %q, with the warnings %q", inputs(t, s.Folders[0]), s.Warnings)
	}
	if hit := reachOf(s.Folders...).Hit; !slices.Contains(hit, "n = 50") {
		t.Errorf("the tests reach only %q", hit)
	}
}

func TestNamesComeAgainInALargeTest(t *testing.T) {
	t.Parallel()
	s := plan(t, "input:\n n\n repeat n:\n  a b\n1 <= n <= 1000\na, b in [a-z]{8,30}\n", Options{Seed: 1})
	at := slices.IndexFunc(s.Tests(), func(test Test) bool { return strings.Contains(test.Name, "at-most-100-names") })
	if at < 0 {
		t.Fatal("there is no such test")
	}
	names := strings.Fields(inputs(t, s.Folders[0])[at])[1:]
	if different := len(slices.Compact(slices.Sorted(slices.Values(names)))); len(names) != 2000 || different != 100 {
		t.Errorf("%d of %d names differ", different, len(names))
	}
}

func TestNamesSayWhatTheTestsAre(t *testing.T) {
	t.Parallel()
	const queries = "input:\n q\n repeat q:\n  \"add\" s | \"top\"\n1 <= q <= 20000\ns in [a-z]{1,10}\n"
	middle := 0
	for _, test := range plan(t, queries, Options{Seed: 1}).Tests() {
		if strings.Contains(test.Name, "one-big") {
			t.Errorf("a query is taken for a test case in %s", test.Name)
		}
		if strings.HasSuffix(test.Name, "k.in") {
			if middle++; 16*test.Bytes < test.MaxBytes {
				t.Errorf("%s has %d bytes", test.Name, test.Bytes)
			}
		}
	}
	if middle < 4 {
		t.Errorf("%d tests are of middle size", middle)
	}
}

func TestCornersAreLargestWhereAShortInputIsSlowToDraw(t *testing.T) {
	t.Parallel()
	const slow = "input:\n n\n a_1 ... a_n\n10 <= n <= 30\n1 <= a_i <= 99\ncheck sum(map(a, sum(map(a, sum(map(a, max(a))))))) > 0\n"
	s := plan(t, slow, Options{Seed: 1, Count: 12})
	at := slices.IndexFunc(s.Tests(), func(test Test) bool { return strings.Contains(test.Name, "max-values-max") })
	if at < 0 || numbersOf(inputs(t, s.Folders[0])[at])[0] != 30 {
		t.Errorf("got %q", inputs(t, s.Folders[0]))
	}
}

// The tests of middle size are those below largest, so there would be none.
func TestAShortReachStandsForALargestTestThatWasNotMade(t *testing.T) {
	t.Parallel()
	p := planner{reach: 16 << 10, largest: 4}
	if err := p.measureFarReach(t.Context()); err != nil || p.largest != p.reach {
		t.Errorf("the largest is taken for %d bytes, with %v", p.largest, err)
	}
}
