package parser_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

// fenced returns the code blocks of a page that are in one language.
func fenced(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	data, err := os.ReadFile("../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	for _, rest := range strings.Split(string(data), "```"+language+"\n")[1:] {
		block, _, _ := strings.Cut(rest, "```")
		blocks = append(blocks, block)
	}
	if blocks == nil {
		t.Fatalf("%s has no %s block", page, language)
	}
	return blocks
}

func TestTheManualsGrammarsAreCanonicalAndGenerate(t *testing.T) {
	for _, text := range fenced(t, "language.md", "ccfg") {
		g, err := ccfg.Compile(text)
		if err != nil {
			t.Error(err)
			continue
		}
		if g.String() != text {
			t.Errorf("the canonical form is\n%s", g)
		}
		s, err := sampler.New(g, sampler.Options{Seed: 1, Size: sampler.Small})
		if err == nil {
			_, err = s.Sample(t.Context(), 0)
		}
		if err != nil {
			t.Errorf("%s\n%v", text, err)
		}
	}
}

func TestTheManualsJSONConvertsAsShown(t *testing.T) {
	got := ccfg.MustCompile(fenced(t, "paper-json.md", "json")[0]).String()
	if want := fenced(t, "paper-json.md", "ccfg")[0]; got != want {
		t.Errorf("got\n%s", got)
	}
}
