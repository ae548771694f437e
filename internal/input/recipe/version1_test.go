package recipe_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/internal/testing/conformance"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

// The files in testdata/version1 hold what the first release drew. No line of them may ever change.
var recordVersion1 = flag.Bool("record-version1", false, "write testdata/version1; only in a checkout of the first release")

// smallRecipes are every pair of modes, every shape, and every push and preference that a suite can ask for.
func smallRecipes(g *core.Grammar) []recipe.Recipe {
	var all []recipe.Recipe
	add := func(r recipe.Recipe) {
		r.Seed, r.MaxBytes, r.Patience = uint64(len(all)), 1500, 1
		all = append(all, r)
	}
	for size := range draw.Mixed + 1 {
		for values := range draw.Mixed + 1 {
			add(recipe.Recipe{Size: size, Values: values})
		}
	}
	p := g.Program()
	for shape := draw.Path; shape <= draw.ManySmall; shape++ {
		add(recipe.Recipe{Shape: shape})
		add(recipe.Recipe{Shape: shape, Size: draw.Small, Values: draw.Mixed})
	}
	for _, v := range p.Vars[:min(len(p.Vars), 6)] {
		add(recipe.Recipe{Size: draw.Small, Push: recipe.Push{Variable: v.Name, Mode: draw.Min}})
		add(recipe.Recipe{Size: draw.Small, Push: recipe.Push{Variable: v.Name, Mode: draw.Max}})
	}
	for _, choice := range p.Choices {
		for _, alt := range choice.Alts {
			add(recipe.Recipe{Size: draw.Small, Prefer: alt.Text})
		}
	}
	return all
}

// largeRecipes pass the lengths from which rows are drawn twice, and graphs go unchecked.
func largeRecipes(g *core.Grammar) []recipe.Recipe {
	return append(smallRecipes(g),
		recipe.Recipe{Seed: 1, MaxBytes: 1 << 20, Patience: 1},
		recipe.Recipe{Seed: 2, Size: draw.Max, MaxBytes: 3 << 20, Patience: 1},
		recipe.Recipe{Seed: 3, Size: draw.Edge, Values: draw.Log, MaxBytes: 1 << 18, Patience: 1})
}

type namedSource struct{ name, text string }

func checkVersion1(t *testing.T, file string, sources []namedSource, recipes func(*core.Grammar) []recipe.Recipe) {
	t.Parallel()
	path := filepath.Join("testdata", "version1", file)
	var got []string
	for _, source := range sources {
		g, err := core.Compile(source.name, []byte(source.text))
		if err != nil {
			continue
		}
		hash, drawn := sha256.New(), 0
		for _, r := range recipes(g) {
			r.Version = 1
			if input, err := r.Draw(t.Context(), g); err == nil {
				fmt.Fprintf(hash, "%d %s", r.Seed, input)
				drawn++
			}
		}
		got = append(got, fmt.Sprintf("%.8x %3d %s\n", hash.Sum(nil), drawn, source.name))
	}
	if *recordVersion1 {
		if err := os.WriteFile(path, []byte(strings.Join(got, "")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(want)) {
		if !slices.Contains(got, line) {
			t.Errorf("version 1 no longer gives %s", line)
		}
	}
}

func sourcesAt(t *testing.T, patterns ...string) []namedSource {
	var sources []namedSource
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			name, _ := filepath.Rel(testenv.Root(t), path)
			sources = append(sources, namedSource{filepath.ToSlash(name), string(text)})
		}
	}
	return sources
}

func TestVersion1OfTheShippedGrammars(t *testing.T) {
	checkVersion1(t, "shipped.txt", sourcesAt(t, "grammars/*.ccfg", "grammars/problems/*/problem.ccfg"), largeRecipes)
}

func TestVersion1OfContestGrammars(t *testing.T) {
	checkVersion1(t, "contests.txt", sourcesAt(t, "bench/testdata/*/*.ccfg", "internal/input/recipe/testdata/version1/*.ccfg"), smallRecipes)
}

func TestVersion1OfTheConformanceCases(t *testing.T) {
	var sources []namedSource
	for _, c := range conformance.Cases(t) {
		sources = append(sources, namedSource{c.Name, c.Grammar})
	}
	checkVersion1(t, "conformance.txt", sources, smallRecipes)
}

func TestVersion1OfWhatChanceWouldNotFind(t *testing.T) {
	var sources []namedSource
	for _, block := range strings.Split(sourcesAt(t, "internal/engine/draw/testdata/built.txt")[0].text, "\n=== ")[1:] {
		name, rest, _ := strings.Cut(block, "\n")
		text, _, _ := strings.Cut(rest, "--- largest ")
		sources = append(sources, namedSource{name, text})
	}
	checkVersion1(t, "built.txt", sources, largeRecipes)
}

func TestVersion1OfThePapersGrammars(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "grammars.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var sources []namedSource
	for i, line := range slices.Collect(strings.Lines(string(data))) {
		if i%4 == 0 {
			sources = append(sources, namedSource{fmt.Sprint("line ", i+1), line})
		}
	}
	checkVersion1(t, "paper.txt", sources, smallRecipes)
}
