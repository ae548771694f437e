package rapidgen_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/sampler/rapidgen"
)

var sorted = ccfg.MustCompile(`
input:
    n k
    a_1 ... a_n
1 <= k <= n <= 10^5
1 <= a_i < a_{i+1} <= 10^9
`)

func TestBinarySearch(t *testing.T) {
	rapidgen.Check(t, sorted, rapidgen.Options{}, func(in *ccfg.Input) error {
		var v struct {
			K int
			A []int
		}
		if err := in.Decode(&v); err != nil {
			return err
		}
		if i, _ := slices.BinarySearch(v.A, v.A[v.K-1]); i != v.K-1 {
			return errors.New("found at the wrong place")
		}
		return nil
	})
}

func ExampleCheck() {
	var t *testing.T // the argument of your test
	rapidgen.Check(t, sorted, rapidgen.Options{}, func(in *ccfg.Input) error {
		a, err := ccfg.Get[[]int](in, "a")
		if err == nil && slices.Max(a) != a[len(a)-1] {
			return errors.New("the last element is not the largest")
		}
		return err
	})
}

func ExampleNew() {
	in := rapidgen.New(sorted, rapidgen.Options{}).Example(1)
	a, err := ccfg.Get[[]int](in, "a")
	fmt.Println(len(a) <= 10, slices.IsSorted(a), err)
	// Output: true true <nil>
}

func ExampleOf() {
	g := ccfg.MustCompile("input:\n n\n for i in 1..n-1:\n  u_i v_i\n2 <= n <= 1000\ntree(1..n, u_i, v_i)")
	type tree struct {
		N     int
		Edges []struct{ U, V int }
	}
	var trees *rapid.Generator[tree] = rapidgen.Of[tree](g, rapidgen.Options{}) //nolint:staticcheck // the type is the point
	v := trees.Example(1)
	fmt.Println(len(v.Edges) == v.N-1)
	// Output: true
}

func ExampleOptions() {
	g := ccfg.MustCompile("input:\n x y\n0 <= x, y <= 100\naim double:\n y = 2*x")
	fmt.Printf("%q\n", rapidgen.Of[string](g, rapidgen.Options{Aim: "double", Draw: "x as {21}", Uniform: true}).Example())
	// Output: "21 42"
}

func ExampleCheckOf() {
	var t *testing.T // the argument of your test
	rapidgen.CheckOf(t, sorted, rapidgen.Options{}, func(t testing.TB, v struct{ A []int }) {
		if got := v.A[len(v.A)-1]; got != slices.Max(v.A) {
			t.Errorf("the last element is %d", got)
		}
	})
}

func ExampleFuzz() {
	var f *testing.F // the argument of your fuzz test
	rapidgen.Fuzz(f, sorted, rapidgen.Options{}, func(t testing.TB, text string) {
		if strings.Contains(text, "-") {
			t.Error("a number is negative")
		}
	})
}

// A string gets the text, so a parser needs no more than this.
func ExampleCheckOf_parser() {
	var t *testing.T // the argument of your test
	source, _ := grammars.Source("json")
	rapidgen.CheckOf(t, ccfg.MustCompile(source), rapidgen.Options{}, func(t testing.TB, text string) {
		if !json.Valid([]byte(text)) {
			t.Fatal("refused")
		}
	})
}

// A grammar with state gives commands that make sense in their order: here no key is removed unless it is there.
func ExampleCheckOf_commands() {
	var t *testing.T // the argument of your test
	scripts := ccfg.MustCompile(`
input:
    q
    for i in 1..q:
        c_i="add" k_i | c_i="remove" k_i
1 <= q <= 1000
0 <= k_i <= 1000
let keys_0 = {}
let keys_i = keys_{i-1} + {k_i} if c_i = "add"
let keys_i = keys_{i-1} - {k_i} if c_i = "remove"
k_i in keys_{i-1} if c_i = "remove"`)
	type step struct {
		C string
		K int
	}
	rapidgen.CheckOf(t, scripts, rapidgen.Options{}, func(t testing.TB, script struct{ Steps []step }) {
		var set sync.Map
		for _, s := range script.Steps {
			if s.C == "add" {
				set.Store(s.K, true)
			} else if _, found := set.LoadAndDelete(s.K); !found {
				t.Fatalf("%d is lost", s.K)
			}
		}
	})
}
