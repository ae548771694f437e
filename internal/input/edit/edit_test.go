package edit_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/invent"
	"github.com/ccfg-lang/ccfg-go/internal/testing/reference"
)

// compile takes the text of a grammar, or the name of a shipped one.
func compile(t testing.TB, text string) *core.Grammar {
	t.Helper()
	if !strings.Contains(text, "\n") {
		text, _ = grammars.Source(text)
	}
	g, err := core.FromText(text)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func parse(t testing.TB, g *core.Grammar, text string) *edit.Input {
	t.Helper()
	in, err := edit.Parse(t.Context(), g.Program(), []byte(text))
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return in
}

func drawSmall(t testing.TB, g *core.Grammar, seed uint64) *edit.Input {
	t.Helper()
	text, err := recipe.Recipe{Seed: seed, Size: draw.Small, Values: draw.Mixed, MaxBytes: 600}.Draw(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, g, string(text))
}

// tryDrawing returns an input of an invented grammar, which may not compile or may have none.
func tryDrawing(t testing.TB, source string) (g *core.Grammar, input []byte, ok bool) {
	g, err := core.FromText(source)
	if err == nil {
		input, err = recipe.Recipe{Patience: 1}.Draw(t.Context(), g)
	}
	return g, input, err == nil
}

func TestAnInputPrintsAsItWasReadAndNeedsNoRepair(t *testing.T) {
	check := func(g *core.Grammar, in *edit.Input) {
		for _, shrinking := range []bool{false, true} {
			d := in.Draft()
			d.Shrinking = shrinking
			if d.Repair(); !bytes.Equal(d.Bytes(), in.Bytes()) {
				t.Errorf("%v\n%q became %q", g, in.Bytes(), d.Bytes())
			}
		}
	}
	for _, c := range conformance.Cases(t) {
		for _, text := range c.Valid {
			g := compile(t, c.Grammar+"\n")
			check(g, parse(t, g, text))
		}
	}
	for _, name := range grammars.Names() {
		g := compile(t, name)
		for seed := range uint64(5) {
			check(g, drawSmall(t, g, seed))
		}
	}
}

func TestValues(t *testing.T) {
	g := compile(t, "input:\n n\n repeat n:\n  t=1 x | s d\n1 <= n <= 9\n|x| <= 10^30\ns in [a-z]{1,9}\ndecimal(d, 0..3)")
	var got []string
	for v := range parse(t, g, "4\n1 -536870913\nabc 1.50\nabcd 7\n1 100000000000000000000\n").Values() {
		got = append(got, fmt.Sprint(v.Var.Name, " ", v.Text, " ", v.Num))
	}
	want := []string{
		"n 4 4", "t 1 1", "x -536870913 -536870913", "s abc 3", "d 1.50 1.5", "s abcd 4", "d 7 7",
		"t 1 1", "x 100000000000000000000 100000000000000000000",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// walk mutates again and again, and returns the different inputs on its way.
func walk(t testing.TB, m *edit.Mutator, in *edit.Input, seed uint64, steps int) (inputs []string) {
	random, pool := chance.Seeded(seed, 0), []*edit.Input{in}
	for range steps {
		from := pool[random.Intn(len(pool))]
		next := m.Mutate(t.Context(), &random, from, pool)
		if next == nil {
			continue
		}
		if bytes.Equal(next.Bytes(), from.Bytes()) {
			t.Fatalf("%q did not change", from.Bytes())
		}
		if !slices.Contains(inputs, string(next.Bytes())) {
			inputs, pool = append(inputs, string(next.Bytes())), append(pool, next)
		}
	}
	return inputs
}

func TestMutationsOfEveryShippedGrammarAreVariedAndRepeatable(t *testing.T) {
	const steps, maxBytes = 300, 700
	for _, name := range grammars.Names() {
		g := compile(t, name)
		run := func() []string {
			return walk(t, edit.NewMutator(g.Program(), maxBytes, []string{"42", "abc"}), drawSmall(t, g, 1), 7, steps)
		}
		inputs := run()
		if len(inputs) < steps*2/3 || !slices.Equal(inputs, run()) {
			t.Errorf("%s: %d different inputs in %d steps, or others the second time", name, len(inputs), steps)
		}
		for _, text := range inputs {
			if parse(t, g, text); len(text) > maxBytes {
				t.Errorf("%s: %d bytes", name, len(text))
			}
		}
	}
}

func TestMovesOnRandomGrammarsAreValid(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text := invent.Tiny(rt)
		g, first, ok := tryDrawing(t, text)
		if !ok {
			return
		}
		judge, err := reference.New(text, "")
		if err != nil {
			rt.Fatal(err)
		}
		in := parse(t, g, string(first))
		inputs := walk(t, edit.NewMutator(g.Program(), 60, nil), in, 0, 20)
		growth := in.Growth(60)
		for k := range growth.Ways() {
			if grown := growth.Grow(t.Context(), k, 1); grown != nil {
				inputs = append(inputs, string(grown))
			}
		}
		for _, input := range inputs {
			if valid, err := judge.Accepts(input); !valid && err == nil || len(input) > 60 {
				rt.Fatalf("%s\ngave %q", text, input)
			}
		}
	})
}

func TestMovesOnTheConformanceCases(t *testing.T) {
	made := 0
	for _, c := range conformance.Cases(t) {
		for _, text := range c.Valid[:min(len(c.Valid), 2)] {
			g := compile(t, c.Grammar+"\n")
			m := edit.NewMutator(g.Program(), 200, []string{"", "-7", "x y", "1e9"})
			in := parse(t, g, text)
			inputs, growth := walk(t, m, in, 0, 10), in.Growth(500)
			for k := range growth.Ways() {
				if grown := growth.Grow(t.Context(), k, 1); grown != nil {
					inputs = append(inputs, string(grown))
				}
			}
			for _, input := range inputs {
				parse(t, g, input)
			}
			made += len(inputs)
		}
	}
	if made < 500 {
		t.Errorf("only %d inputs were made", made)
	}
}

const arrayGrammar = "input:\n n k\n a_1 ... a_n\n1 <= n <= 10^5\n0 <= k <= 10^18\n-10^9 <= a_i <= 10^9"

func TestMutationFindsWhatNoDrawWould(t *testing.T) {
	const grid = "input:\n h w\n for i in 1..h:\n  s_i\n1 <= h, w <= 50\ns_i in [a-z]{w}"
	const words = "input:\n s\n t\ns, t in [A-Za-z]{1,20}"
	for _, c := range []struct {
		grammar, from string
		want          []string
	}{
		{arrayGrammar, "3 5\n700 -31 4000\n", []string{
			"3 4669\n700 -31 4000\n", "3 5\n700 700 4000\n", "3 5\n700 701 4000\n", "3 5\n-31 700 4000\n",
			"3 5\n0 0 0\n", "3 5\n4000 700 -31\n", "3 5\n700 -31 1000000000\n", "3 31337\n700 -31 4000\n",
			"2 5\n700 4000\n", "4 5\n700 -31 -31 4000\n", "3 5\n1400 -62 8000\n", "3 2800000\n700 -31 4000\n",
		}},
		{grid, "2 3\nabc\ndef\n", []string{
			"2 3\naba\nded\n", "2 2\nac\ndf\n", "2 4\nabbc\ndeef\n", "3 3\nabc\nabc\ndef\n", "2 3\nabc\nabc\n",
		}},
		{words, "Left\nright\n", []string{"Left\nLeft\n", "Left\nLef\n", "left\nright\n", "Left\nmagic\n", "Left\nmagi\n"}},
		{"tree", "3\n5 6 7\n1 2\n2 3\n", []string{"2\n5 7\n1 2\n", "3\n5 6 7\n1 2\n1 3\n", "4\n5 6 7 7\n1 2\n2 3\n1 4\n"}},
		{"partition", "2 30\n10 20\n", []string{"2 31\n11 20\n", "3 50\n10 20 20\n"}},
		{"distance-matrix", "2\n0 5\n5 0\n", []string{"2\n0 6\n6 0\n"}},
		{"range-queries", "3 1\n7 8 9\n2 1 2\n", []string{"3 1\n7 8 9\n2 3 3\n", "3 1\n7 8 9\n1 1 2\n"}},
	} {
		g := compile(t, c.grammar)
		in, m := parse(t, g, c.from), edit.NewMutator(g.Program(), 100, []string{"31337", "magic"})
		random, missing := chance.Seeded(1, 0), slices.Clone(c.want)
		for k := 0; k < 20_000 && len(missing) > 0; k++ {
			if next := m.Mutate(t.Context(), &random, in, nil); next != nil {
				missing = slices.DeleteFunc(missing, func(text string) bool { return text == string(next.Bytes()) })
			}
		}
		if len(missing) > 0 {
			t.Errorf("%q never became %q", c.from, missing)
		}
	}
}

func BenchmarkParseAndMutate(b *testing.B) {
	for _, name := range []string{"array", "graph", "maze", "range-queries", "stack-queries", "words"} {
		b.Run(name, func(b *testing.B) {
			g := compile(b, name)
			var text []byte
			for seed := uint64(0); len(text) < 80 || len(text) > 120; seed++ {
				text, _ = recipe.Recipe{Seed: seed, MaxBytes: 200}.Draw(b.Context(), g)
			}
			m, random := edit.NewMutator(g.Program(), 1000, nil), chance.Seeded(0, 0)
			for b.Loop() {
				m.Mutate(b.Context(), &random, parse(b, g, string(text)), nil)
			}
		})
	}
}
