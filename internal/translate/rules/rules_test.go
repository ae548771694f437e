package rules

import (
	"context"
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

var update = flag.Bool("update", false, "rewrite the grammars in testdata")

// goldens returns the files of testdata: each a statement, then its grammar.
func goldens(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no statements")
	}
	archives := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives[path] = archive
	}
	return archives
}

func translate(t *testing.T, text string, samples ...string) *Result {
	t.Helper()
	r, err := Translate(t.Context(), statement.Parse(text), samples)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestGolden(t *testing.T) {
	for path, archive := range goldens(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := translate(t, string(archive.Comment)).Grammar
			if *update {
				archive.Files[0].Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if want := string(archive.Files[0].Data); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			if _, err := ccfg.Compile(got); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTypographyChangesNothing(t *testing.T) {
	const plain = "Input\nThe first line contains an integer n (-5 <= n <= 100 000) --- the size. The second line contains a string s (1 <= |s| <= 9) of characters \"a\" and 'b'. It's guaranteed that n doesn't exceed 7.\n"
	fancy := strings.NewReplacer("<=", "≤", "-5", "−5", "100 000", "100\u202f000", "---", "–", `"a"`, "“a”", "'b'", "‘b’", "'", "’", "n (", "n\u00a0(", "\n", " \r\n\r\n").Replace(plain)
	want := translate(t, plain)
	if got := translate(t, fancy); got.Grammar != want.Grammar || want.Unparsed != nil {
		t.Errorf("got:\n%s\nwant, with nothing unparsed:\n%s", got.Grammar, want.Grammar)
	}
}

func TestDoubtsAreListed(t *testing.T) {
	r := translate(t, "Input\nThe only line contains two integers n and k (1 <= n <= 105). It is guaranteed that n is lucky.")
	for _, c := range [][2][]string{
		{r.Unparsed, {"It is guaranteed that n is lucky."}},
		{r.Missing, {"k has no bounds"}},
		{r.Notes, {"read 105 as 10^5"}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]error{
		"Whisk two eggs and a cup of milk.":                           statement.ErrNoInput,
		"Input\nYour input matters to us, so please write to us.":     ErrNoLayout,
		"Input\n" + strings.Repeat("A line contains n. ", 1<<10):      ErrNoLayout,
		"Input\nThe line " + strings.Repeat("(1 <= {|", 1<<10) + "\n": ErrNoLayout,
	} {
		if _, err := Translate(t.Context(), statement.Parse(text), nil); !errors.Is(err, want) {
			t.Errorf("%.40q: got %v, want %v", text, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Translate(ctx, statement.Parse("Input\nThe only line contains n."), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

// A loop over a sentence's words must stop at its end, wherever that falls.
func TestSentencesThatBreakOffEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	archives := goldens(t)
	for _, path := range slices.Sorted(maps.Keys(archives)) {
		for range 5 {
			var text strings.Builder
			for line := range strings.Lines(string(archives[path].Comment)) {
				if words := strings.Fields(line); len(words) > 3 && random.IntN(3) == 0 {
					line = strings.Join(words[:1+random.IntN(len(words))], " ") + "\n"
				}
				text.WriteString(line)
			}
			refusesOrCompiles(t, text.String())
		}
	}
}

func refusesOrCompiles(t *testing.T, text string, samples ...string) {
	r, err := Translate(t.Context(), statement.Parse(text), samples)
	if errors.Is(err, statement.ErrNoInput) || errors.Is(err, ErrNoLayout) {
		return
	} else if err != nil {
		t.Fatal(err)
	}
	if _, err := ccfg.Compile(r.Grammar); err != nil {
		t.Errorf("%v\n%s", err, r.Grammar)
	}
}

// Whatever the text, the engine refuses it or writes a grammar that compiles.
func FuzzTranslate(f *testing.F) {
	for _, archive := range goldens(f) {
		f.Add(string(archive.Comment), "")
	}
	f.Add("Input\nThe first line contains n. The next n lines contain words.", "2\nab\nc\n")
	f.Add("Input\nThe first line contains 0 integers.", "1\n")
	f.Fuzz(func(t *testing.T, text, sample string) {
		refusesOrCompiles(t, text, samplesOf(sample)...)
	})
}
