package recipe_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

func withNewline(t *testing.T, source string) *core.Grammar {
	t.Helper()
	g, err := core.FromText(source)
	if err != nil {
		t.Fatal(err)
	}
	if list := g.Warnings(); len(list) != 1 || !strings.Contains(list[0].Message, `no input holds the word "a\nb"`) {
		t.Errorf("%s\nwarns %v", source, list)
	}
	return g
}

func TestAWordThatSpansLinesIsNeverDrawn(t *testing.T) {
	const sized = "\n0 <= n <= 2000"
	for _, source := range []string{
		"input:\n n\n c_1 ... c_n\n" + `c_i in {"a", "a\nb", "c"}` + sized,
		"input:\n n\n c_1 ... c_n\ndistinct(c_i)\n" + `c_i in {"a", "a\nb", "c"}` + sized,
		"input:\n n\n c_1 ... c_n\n" + `c_i in {"a\nb"}` + sized,
		"input:\n n\n repeat n:\n  1 c | 2 k\n1 <= k <= 9\n" + `c in {"a\nb"}` + sized,
	} {
		g := withNewline(t, source)
		for _, size := range []draw.Mode{draw.Small, draw.Random, draw.Max} {
			s, err := recipe.Recipe{Size: size, Values: draw.Mixed}.Sampler(g)
			if err != nil {
				t.Fatal(err)
			}
			for k := range 20 {
				input, err := s.SampleQuickly(t.Context(), k)
				if err == nil {
					err = match.Run(t.Context(), g.Program(), bytes.NewReader(input), match.Options{})
				}
				if err != nil {
					t.Fatalf("%s\nat size %v: %v in %.50q", source, size, err, input)
				}
			}
		}
	}
	_, err := recipe.Recipe{}.Draw(t.Context(), withNewline(t, "input:\n c\n"+`c in {"a\nb"}`))
	if !errors.Is(err, draw.ErrUnsatisfiable) || !strings.Contains(err.Error(), "newline") {
		t.Errorf("with no other word, got %v", err)
	}
}

// The bytes are those of the first release.
func TestVersion1StillDrawsAWordThatSpansLines(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"input:\n repeat 6:\n  c\n" + `c in {"a\nb", "c"}`, "c\nc\nc\nc\na\nb\na\nb\n"},
		{"input:\n repeat 6:\n  1 c | 2 k\n1 <= k <= 9\n" + `c in {"a\nb"}`, "2 6\n2 8\n1 a\nb\n1 a\nb\n2 1\n1 a\nb\n"},
		{"input:\n c\n" + `c in {"a\nb"}`, "a\nb\n"},
	} {
		got, err := recipe.Recipe{Seed: 1, Version: 1}.Draw(t.Context(), withNewline(t, c.source))
		if err != nil || string(got) != c.want {
			t.Errorf("%s\ngives %q, %v; want %q", c.source, got, err, c.want)
		}
	}
}
