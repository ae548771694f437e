package rapidgen_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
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
