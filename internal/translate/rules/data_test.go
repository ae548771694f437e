package rules_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
	"github.com/ccfg-lang/ccfg-go/internal/tool/eval"
	"github.com/ccfg-lang/ccfg-go/internal/translate/rules"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
	"github.com/ccfg-lang/ccfg-go/sampler"
	"github.com/ccfg-lang/ccfg-go/validator"
)

func TestTrickyBugsStatements(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "trickybugs.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := eval.ParseRows("trickybugs.jsonl", string(data))
	if err != nil {
		t.Fatal(err)
	}
	try := func(row eval.Row) error {
		r, err := rules.Translate(t.Context(), statement.Parse(row.Statement), row.Samples)
		if err != nil {
			return err
		}
		g := ccfg.MustCompile(r.Grammar)
		for _, sample := range row.Samples {
			if err := validator.Validate(t.Context(), g, strings.NewReader(sample), validator.Options{Lenient: true}); err != nil {
				return err
			}
		}
		s, err := sampler.New(g, sampler.Options{Size: sampler.Small})
		if err == nil {
			_, err = s.Sample(t.Context(), 0)
		}
		return err
	}
	usable := 0
	for _, row := range rows {
		if err := try(row); err != nil {
			t.Logf("%s: %v", row.Name, err)
		} else {
			usable++
		}
	}
	if want := 55; usable < want {
		t.Errorf("%d of %d grammars accept their samples and generate, want %d", usable, len(rows), want)
	}
}
