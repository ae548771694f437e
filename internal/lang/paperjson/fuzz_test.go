package paperjson_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/lang/paperjson"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

// checkImport requires errors with a position, or a grammar whose text parses and is canonical.
func checkImport(t *testing.T, text string) {
	file, list := paperjson.Import("g", text)
	for _, d := range list {
		if d.Hint == "" || d.Line < 1 || d.Column < 1 {
			t.Fatalf("no hint or position: %#v", d)
		}
	}
	if list.HasErrors() {
		return
	}
	converted := syntax.Format(file)
	if again, errs := syntax.Parse("g", converted); errs != nil || syntax.Format(again) != converted {
		t.Fatalf("the converted text is not canonical: %v\n%s", errs, converted)
	}
	if _, err := ccfg.Compile(text); err != nil && !errors.As(err, new(*ccfg.Error)) {
		t.Fatalf("got an error with no position: %v", err)
	}
}

// FuzzImport mutates productions and constraints, since few mutations of JSON are still JSON.
func FuzzImport(f *testing.F) {
	habits, _ := paperjson.Habits(f)
	for _, h := range habits {
		f.Add(h.Productions, h.Constraints)
	}
	f.Add(`{"name": [1, {}], "grammar": {"productions": ["<S>->n"], "constraints": null}}`, "")
	f.Fuzz(func(t *testing.T, productions, constraints string) {
		if paperjson.Is(productions) {
			checkImport(t, productions)
		} else {
			checkImport(t, paperjson.Habit{Productions: productions, Constraints: constraints}.JSON())
		}
	})
}

func TestWhatModelsWroteIsSurvived(t *testing.T) {
	for _, model := range []string{"gpt-5shot", "gemini-5shot", "ccfgt5-beam100"} {
		data, err := os.ReadFile(testenv.Data(t, "eval/grammars-"+model+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			checkImport(t, line)
		}
	}
}
