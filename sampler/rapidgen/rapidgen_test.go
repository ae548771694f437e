package rapidgen_test

import (
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/sampler/rapidgen"
)

var pairs = ccfg.MustCompile("input:\n    n\n    a_1 ... a_n\n    b_1 ... b_n\n1 <= n <= 1000\n1 <= a_i, b_i <= 10^9\n")

// recorder is a test that is meant to fail.
type recorder struct {
	*testing.T
	messages []string
}

func (r *recorder) Name() string              { return "planted" }
func (r *recorder) Failed() bool              { return len(r.messages) > 0 }
func (r *recorder) FailNow()                  { runtime.Goexit() }
func (r *recorder) Fail()                     { r.Errorf("failed") }
func (r *recorder) Log(...any)                {}
func (r *recorder) Logf(string, ...any)       {}
func (r *recorder) Errorf(f string, a ...any) { r.messages = append(r.messages, fmt.Sprintf(f, a...)) }

func failures(t *testing.T, property func(*ccfg.Input) error) []string {
	return messagesOf(t, func(r *recorder) { rapidgen.Check(r, pairs, rapidgen.Options{}, property) })
}

func messagesOf(t *testing.T, test func(*recorder)) []string {
	r, done := &recorder{T: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	return r.messages
}

func setFlag(t *testing.T, name, value string) {
	old := flag.Lookup(name).Value.String()
	t.Cleanup(func() { _ = flag.Set(name, old) })
	if err := flag.Set(name, value); err != nil {
		t.Fatal(err)
	}
}

// crossing fails if a rises somewhere while b falls.
func crossing(in *ccfg.Input) error {
	var v struct{ A, B []int }
	if err := in.Decode(&v); err != nil {
		panic(err)
	}
	for i := 1; i < len(v.A); i++ {
		if v.A[i-1] < v.A[i] && v.B[i-1] > v.B[i] {
			return errors.New("crossing")
		}
	}
	return nil
}

func TestCheckEndsAtTheMinimalInput(t *testing.T) {
	t.Chdir(t.TempDir())
	setFlag(t, "rapid.nofailfile", "true")
	for seed := 1; seed <= 8; seed++ {
		setFlag(t, "rapid.seed", fmt.Sprint(seed))
		const want = "minimal failing input:\n2\n1 2\n2 1\n\ncrossing"
		if got := failures(t, crossing); len(got) == 0 || got[len(got)-1] != want {
			t.Errorf("seed %d: got %q", seed, got)
		}
	}
}

func TestAPanicIsAFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	setFlag(t, "rapid.seed", "1")
	got := failures(t, func(in *ccfg.Input) error {
		a, _ := ccfg.Get[[]int](in, "a")
		_ = make([]int, 3)[len(a)]
		return nil
	})
	if len(got) == 0 || !strings.HasPrefix(got[len(got)-1], "minimal failing input:\n3\n1 1 1\n1 1 1\n\npanic: ") {
		t.Errorf("got %q", got)
	}
}

func TestAFailFileReplays(t *testing.T) {
	setFlag(t, "rapid.nofailfile", "false")
	tried := func(seed string) (inputs []string) {
		setFlag(t, "rapid.seed", seed)
		failures(t, func(in *ccfg.Input) error {
			inputs = append(inputs, in.String())
			return crossing(in)
		})
		return inputs
	}
	t.Chdir(t.TempDir())
	fresh := tried("2")[0]
	t.Chdir(t.TempDir())
	before := tried("1")
	if replayed := tried("2")[0]; replayed == fresh || !slices.Contains(before, replayed) {
		t.Errorf("with a fail file the first input is %q, and without one %q", replayed, fresh)
	}
}

func TestEveryShippedGrammarComposes(t *testing.T) {
	setFlag(t, "rapid.seed", "1")
	setFlag(t, "rapid.checks", "5")
	for _, name := range append(grammars.Names(), "") {
		source, ok := grammars.Source(name)
		if !ok {
			source = "input:\n    \"nothing to draw\"\n"
		}
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			inputs := rapid.SliceOfN(rapidgen.New(ccfg.MustCompile(source), rapidgen.Options{}), 2, 2).Draw(t, "inputs")
			if slices.ContainsFunc(inputs, func(in *ccfg.Input) bool { return len(in.String()) > 20_000 }) {
				t.Fatalf("not small: %.200q", inputs)
			}
		}))
	}
}
