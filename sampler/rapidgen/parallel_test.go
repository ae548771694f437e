package rapidgen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler/rapidgen"
)

// Checks of one grammar share its samplers, their runs and the decoder's trees.
func TestParallelChecksKeepTheirValues(t *testing.T) {
	g := ccfg.MustCompile("input:\n n s\n a_1 ... a_n\n1 <= n <= 100\n0 <= a_i <= a_{i+1} <= 10^9\ns in [a-z]{n}\n")
	type input struct {
		N int
		S string
		A []int
	}
	for k := range 4 {
		t.Run(fmt.Sprint("structs ", k), func(t *testing.T) {
			t.Parallel()
			checkAndKeep(t, g, func(v input) bool { return len(v.S) == v.N && len(v.A) == v.N && slices.IsSorted(v.A) })
		})
		t.Run(fmt.Sprint("strings ", k), func(t *testing.T) {
			t.Parallel()
			checkAndKeep(t, g, func(text string) bool { return strings.Count(text, "\n") == 1 })
		})
	}
}

// checkAndKeep fails if a value is not sound, or has changed by the time that all are drawn.
func checkAndKeep[T any](t *testing.T, g *ccfg.Grammar, isSound func(T) bool) {
	var kept []T
	var printed []string
	rapidgen.CheckOf(t, g, rapidgen.Options{}, func(t testing.TB, v T) {
		if kept, printed = append(kept, v), append(printed, fmt.Sprintf("%#v", v)); !isSound(v) {
			t.Errorf("got %#v", v)
		}
	})
	for k, v := range kept {
		if now := fmt.Sprintf("%#v", v); now != printed[k] {
			t.Fatalf("%s has become %s", printed[k], now)
		}
	}
}
