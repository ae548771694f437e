package rules_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/tool/eval"
	"github.com/ccfg-lang/ccfg-go/internal/translate/translator"
)

// Each file of testdata/truth is an invented statement and its true grammar (model-written). The
// translation must allow the same inputs and have no doubts, or report what only the story's meaning could tell.
func TestTranslationsAllowWhatTheTruthAllows(t *testing.T) {
	reported := map[string]string{"silent-dropped-bullet.txtar": "the nearest owl is determined uniquely"}
	paths, _ := filepath.Glob("testdata/truth/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no statements")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			r, err := translator.Translate(t.Context(), string(archive.Comment), translator.Options{})
			if err != nil {
				t.Fatal(err)
			}
			want, doubts := reported[filepath.Base(path)], strings.Join(append(r.Unparsed, r.Warnings...), "\n")
			if !strings.Contains(doubts, want) || want == "" && doubts != "" {
				t.Errorf("doubts: %q, want %q", doubts, want)
			}
			truth := []eval.Row{{Grammar: string(archive.Files[0].Data)}}
			source := eval.Recorded([]eval.Row{{Grammar: r.Source}}, eval.GrammarField)
			options := eval.Options{Method: eval.AtBounds, Base: recipe.Recipe{Seed: 1, MaxBytes: 1 << 16}, Jobs: 1}
			if err := eval.Run(t.Context(), truth, source, options, func(o eval.Outcome) error {
				if !o.Generality.Passed() || want == "" && !o.Validity.Passed() {
					t.Errorf("validity %+v, generality %+v, of\n%s", o.Validity, o.Generality, r.Source)
				}
				return nil
			}); err != nil {
				t.Fatal(err)
			}
		})
	}
}
