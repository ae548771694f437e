package draw

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

func compile(t testing.TB, source string) *program.Program {
	t.Helper()
	g, err := core.Compile("g.ccfg", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return g.Program()
}

// valid returns test k, which the validator must accept.
func valid(t testing.TB, p *program.Program, o Options, k int) []byte {
	t.Helper()
	s, err := New(p, o)
	if err != nil {
		t.Fatalf("%+v: %v", o, err)
	}
	input, err := s.Sample(t.Context(), k)
	if err != nil {
		t.Fatalf("%+v, test %d: %v", o, k, err)
	}
	if err := match.Run(t.Context(), p, bytes.NewReader(input), match.Options{}); err != nil {
		t.Fatalf("%+v, test %d: %v in\n%.300s", o, k, err, input)
	}
	return input
}

type example struct{ name, source, largest string }

func builtExamples(t *testing.T) []example {
	return append(examplesIn(t, "testdata/built.txt"), examplesIn(t, "testdata/built-rows.txt")...)
}

func examplesIn(t *testing.T, path string) []example {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var all []example
	for _, block := range strings.Split(string(text), "\n=== ")[1:] {
		name, rest, _ := strings.Cut(block, "\n")
		source, largest, _ := strings.Cut(rest, "--- largest ")
		all = append(all, example{name, source, strings.TrimSpace(largest)})
	}
	return all
}

func shippedExamples() []example {
	var all []example
	for _, name := range grammars.Names() {
		source, _ := grammars.Source(name)
		all = append(all, example{name: name, source: source})
	}
	return all
}

func TestBuildsWhatChanceWouldNotFind(t *testing.T) {
	for _, e := range builtExamples(t) {
		t.Run(e.name, func(t *testing.T) {
			p := compile(t, e.source)
			for size := range Mixed {
				if size == Max && e.largest == "" && strings.Contains(e.name, "doubling") {
					continue
				}
				input := valid(t, p, Options{Seed: 1, Size: size}, 0)
				if got := strings.Join(strings.Fields(string(input[:min(len(input), 80)])), " ") + " "; size == Max && e.largest != "" && !strings.HasPrefix(got, e.largest+" ") {
					t.Errorf("the largest input starts %q, want %q", got, e.largest)
				}
			}
			for values := Log; values < Mixed; values++ {
				valid(t, p, Options{Seed: 2, Size: Log, Values: values}, int(values))
			}
		})
	}
}

func TestEveryShapeAndModeOfEveryShippedGrammar(t *testing.T) {
	for _, e := range shippedExamples() {
		t.Run(e.name, func(t *testing.T) {
			p := compile(t, e.source)
			for _, shape := range append(Shapes(p), NoShape) {
				for k, size := range []Mode{Min, Small, Small, Log, Random, Edge} {
					o := Options{Seed: 3, Size: size, Values: Mixed, Shape: shape, MaxBytes: 5000}
					if input := valid(t, p, o, k); len(input) > 5000 {
						t.Errorf("%+v: %d bytes", o, len(input))
					}
				}
			}
		})
	}
}

func TestLongLoopsAreValid(t *testing.T) {
	// These are long enough to be drawn twice instead of kept, and for a tree to go unchecked.
	long := []example{
		{name: "long array", source: arrayOf + "n = 40000\n|a_i| <= 10^12\na_20000 = 5\n"},
		{name: "long array with collisions", source: arrayOf + "n = 40000\n1 <= a_i <= 10^8\ndistinct(a_i)\n"},
		{name: "long permutation", source: arrayOf + "n = 40000\npermutation(1..n, a_i)\na_i != i\n"},
		{name: "long plain permutation", source: arrayOf + "n = 40000\npermutation(0..n-1, a_i)\n"},
		{name: "long sparse graph", source: graphOf + "n = 30000\nm = 40000\nsimple(1..n, u_i, v_i)\nconnected(1..n, u_i, v_i)\n"},
		{name: "long dense graph", source: graphOf + "n = 300\nm = 40000\nsimple(0..n-1, u_i, v_i)\nu_i > v_i\n"},
		{name: "long forest", source: graphOf + "n = 10^9\nm = 40000\nforest(1..n, u_i, v_i)\n"},
		{name: "long tree", source: treeOf + "n = 40000\nu_i != 7\n"},
		{name: "long segments", source: graphOf + "n = 9\nm = 40000\n1 <= u_i <= v_i <= n\n"},
		{name: "long strings", source: "input:\n    1 s t\ns, t in [a-z]{300001}\n"},
	}
	for _, e := range long {
		p := compile(t, e.source)
		for version := 1; version <= Version; version++ {
			valid(t, p, Options{Seed: 4, Version: version}, 0)
		}
	}
}
