package edit_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/invent"
)

func TestALentTreeIsTheOneThatIsParsed(t *testing.T) {
	outline := func(in *edit.Input) (parts []string) {
		for p, row := range in.Parts() {
			parts = append(parts, fmt.Sprintf("%p %d %q", p.Node(), row.Pass, in.Text(p)))
		}
		return parts
	}
	check := func(g *core.Grammar, text []byte) {
		want := outline(parse(t, g, string(text)))
		if err := edit.LenderOf(g.Program()).Lend(t.Context(), bytes.Clone(text), func(in *edit.Input) error {
			if got := outline(in); !slices.Equal(got, want) {
				return fmt.Errorf("got %v, want %v", got, want)
			}
			return nil
		}); err != nil {
			t.Fatalf("%v\n%q: %v", g, text, err)
		}
	}
	for _, c := range conformance.Cases(t) {
		for _, text := range c.Valid {
			check(compile(t, c.Grammar+"\n"), []byte(text))
		}
	}
	sources := []string{
		"input:\n n\n for i in 1..n:\n  \"row of\" a_{i,1} ... a_{i,n-i}\n \"end \"\n0 <= n <= 9\n|a_{i,j}| <= 10^30",
		"input:\n n\n for i in 1..n:\n  k_i x_{i,1} ... x_{i,k_i}\n0 <= n <= 9\n0 <= k_i <= 3\n0 <= x_{i,j} <= 1\ndecimal(x_{i,j}, 0..2)",
		"<S> -> [n] <n> <T_n>\n<T_i> -> <R_i> <n> <T_i-1>\n<T_0> -> ε\n<R_j> -> [a-z]{1,3} <s> <R_j-1>\n<R_0> -> ε\n1 <= n <= 5",
	}
	for _, name := range grammars.Names() {
		source, _ := grammars.Source(name)
		sources = append(sources, source)
	}
	for _, source := range sources {
		g := compile(t, source)
		for seed := range uint64(8) {
			check(g, drawSmall(t, g, seed).Bytes())
		}
	}
	for seed := range 300 {
		if g, text, ok := tryDrawing(t, rapid.Custom(invent.Tiny).Example(seed)); ok {
			check(g, text)
		}
	}
}
