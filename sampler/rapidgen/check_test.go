package rapidgen_test

import (
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler/rapidgen"
)

const failingTests = "RAPIDGEN_FAILING_TESTS"

func short(t testing.TB, v struct{ A []int }) {
	t.Log("noise")
	if len(v.A) > 1 {
		t.Errorf("too long: %v", v.A) // the line that is named
	}
}

// These fail, and run only for the test below.
func TestFailing(t *testing.T) {
	if os.Getenv(failingTests) != "" {
		rapidgen.CheckOf(t, pairs, rapidgen.Options{}, short)
	}
}

func FuzzFailing(f *testing.F) {
	rapidgen.Fuzz(f, pairs, rapidgen.Options{}, func(t testing.TB, v struct{ A []int }) {
		if os.Getenv(failingTests) != "" {
			short(t, v)
		}
	})
}

func TestAFailureIsShrunkAndNamesTheUsersLine(t *testing.T) {
	for _, name := range []string{"TestFailing", "FuzzFailing/seed#0"} {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+name+"$", "-rapid.nofailfile", "-rapid.seed=1")
		cmd.Env = append(os.Environ(), failingTests+"=1")
		out, err := cmd.CombinedOutput()
		want := regexp.MustCompile(`(?s)\n +minimal failing input:\s+2\s+1 1\s+1 1\s.*check_test.go:21: too long: \[1 1\]`)
		if err == nil || !want.Match(out) || strings.Count(string(out), "noise") != 1 {
			t.Errorf("%s ended with %v:\n%s", name, err, out)
		}
	}
}

func TestMessagesOfACheck(t *testing.T) {
	check := func(source string, o rapidgen.Options, property func(testing.TB, []byte)) func(*recorder) {
		return func(r *recorder) { rapidgen.CheckOf(r, ccfg.MustCompile(source), o, property) }
	}
	for want, test := range map[string]func(*recorder){
		`input:\n"x\\ty\\n"\n`: check(`<S> -> "x" ("\t" | "-")+ "y"`, rapidgen.Options{}, func(t testing.TB, text []byte) {
			if slices.Contains(text, '\t') {
				t.Fail()
			}
		}),
		`(?s)panic: oh\npanic\(.*TestMessagesOfACheck.*check_test.go[^\n]*$`: check(`<S> -> "x"`, rapidgen.Options{}, func(testing.TB, []byte) { panic("oh") }),
		`^an input cannot be given as \[\]int`: func(r *recorder) {
			rapidgen.CheckOf(r, pairs, rapidgen.Options{}, func(testing.TB, []int) {})
		},
		`^outer\nthe test failed on this input.*:\nx\n$`: func(r *recorder) {
			rapidgen.CheckOf(r, ccfg.MustCompile(`<S> -> "x"`), rapidgen.Options{}, func(testing.TB, string) { r.Errorf("outer") })
		},
	} {
		if got := strings.Join(messagesOf(t, test), "\n"); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestATextLosesItsWholeLineEnd(t *testing.T) {
	type name string
	if got := examples[name](`<S> -> "x" "\r" <n>`, rapidgen.Options{}, 1); got[0] != "x" {
		t.Errorf("got %q", got)
	}
}

func TestAHandleSkipsAndCleansUp(t *testing.T) {
	open, passed := 0, 0
	rapidgen.CheckOf(t, pairs, rapidgen.Options{}, func(t testing.TB, v struct{ N int }) {
		open++
		t.Cleanup(func() { open-- })
		if v.N%2 == 0 {
			t.Skip()
		} else if passed++; open != 1 {
			t.Fatal("an earlier input was not cleaned up")
		}
	})
	if open != 0 || passed < 20 {
		t.Errorf("%d are open, and %d passed", open, passed)
	}
}

func examples[T any](source string, o rapidgen.Options, count int) (list []T) {
	gen := rapidgen.Of[T](ccfg.MustCompile(source), o)
	for seed := range count {
		list = append(list, gen.Example(seed))
	}
	return list
}

func TestTheDefaultsReachOverflowsAndDepth(t *testing.T) {
	type list struct{ A []int64 }
	if !slices.ContainsFunc(examples[list]("input:\n n\n a_1 ... a_n\n1 <= n <= 99\n|a_i| <= 10^9", rapidgen.Options{}, 50), func(v list) bool {
		return len(v.A) > 2 && v.A[0]+v.A[1]+v.A[2] > math.MaxInt32
	}) {
		t.Error("no sum passes 32 bits")
	}
	nested := examples[string](`<V> -> "x" @9 | "[" <V> "]"`, rapidgen.Options{}, 50)
	if !slices.ContainsFunc(nested, func(text string) bool { return strings.HasSuffix(text, strings.Repeat("]", 12)) }) {
		t.Errorf("nothing is nested 12 deep, or each text ends its line: %q", nested)
	}
}

func TestTheDefaultsRepeatKeysAndStaySmall(t *testing.T) {
	g := ccfg.MustCompile("input:\n n\n a_1 ... a_n\n5 <= n <= 1000\n1 <= a_i <= 10^9")
	var long, few int
	setFlag(t, "rapid.checks", "1000")
	rapidgen.CheckOf(t, g, rapidgen.Options{}, func(_ testing.TB, v struct{ A []int }) {
		if len(v.A) > 10 { // a property may compare with a brute force
			long++
		}
		if different := len(slices.Compact(slices.Sorted(slices.Values(v.A)))); 2 < different && different < len(v.A) && v.A[0] > 1000 {
			few++
		}
	})
	if long > 0 || few < 150 {
		t.Errorf("of 1000 lists, %d are long and %d repeat a few large values", long, few)
	}
}

func TestUniformValues(t *testing.T) {
	var quarters [4]int
	for _, v := range examples[struct{ X int }]("input:\n x\n0 <= x < 10^9", rapidgen.Options{Uniform: true}, 400) {
		quarters[v.X/25e7]++
	}
	if slices.Min(quarters[:]) < 70 {
		t.Errorf("the quarters of the range have %v", quarters)
	}
}

func TestAimsAndDrawAreOptions(t *testing.T) {
	const source = "input:\n x y\n0 <= x, y <= 10^9\naim double:\n y = 2*x + 77777"
	for _, v := range examples[struct{ X, Y int }](source, rapidgen.Options{Aim: "double", Draw: "x as {5, 6}"}, 50) {
		if v.X != 5 && v.X != 6 || v.Y != 2*v.X+77777 {
			t.Fatalf("got %v", v)
		}
	}
	if !slices.ContainsFunc(examples[struct{ X, Y int }](source, rapidgen.Options{}, 50), func(v struct{ X, Y int }) bool { return v.Y == 2*v.X+77777 }) {
		t.Error("the aim is not used unasked")
	}
}
