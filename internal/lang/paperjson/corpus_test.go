package paperjson_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/internal/lang/paperjson"
	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
	"github.com/ccfg-lang/ccfg-go/sampler"
	"github.com/ccfg-lang/ccfg-go/validator"
)

// What must hold of the paper's 1,200 grammars, 390 of which have real samples.
const (
	wantWorking   = 1150
	wantAccepting = 360
)

// A finding is a row of testdata/corpus.tsv without its label.
type finding struct{ problem, kind, detail string }

func readLabels(t *testing.T) map[finding]string {
	data, err := os.ReadFile("testdata/corpus.tsv")
	if err != nil {
		t.Fatal(err)
	}
	labels := map[finding]string{}
	for line := range strings.Lines(string(data)) {
		if cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); line[0] != '#' {
			labels[finding{cells[0], cells[1], cells[2]}] = cells[3]
		}
	}
	return labels
}

// roundTrip generates two small inputs and validates each.
func roundTrip(ctx context.Context, g *ccfg.Grammar) error {
	s, err := sampler.New(g, sampler.Options{Seed: 1, Size: sampler.Small})
	for k := 0; k < 2 && err == nil; k++ {
		var input []byte
		if input, err = s.Sample(ctx, k); err == nil {
			err = validator.Validate(ctx, g, bytes.NewReader(input), validator.Options{})
		}
	}
	return err
}

// examine returns what is amiss with one grammar, each with the error behind it.
func examine(ctx context.Context, name, line string, samples []string) map[finding]error {
	found := map[finding]error{}
	g, err := ccfg.Compile(line)
	if err != nil {
		found[finding{name, "compile", ""}] = err
		return found
	}
	for _, warning := range g.Warnings() {
		if strings.HasPrefix(warning.Message, "dropped") {
			constraint := warning.Message[strings.Index(warning.Message, `"`)+1 : strings.LastIndex(warning.Message, `"`)]
			found[finding{name, "dropped", constraint}] = errors.New(warning.Message)
		}
	}
	if err := roundTrip(ctx, g); err != nil {
		found[finding{name, "generate", ""}] = err
	}
	for _, sample := range samples {
		if err := validator.Validate(ctx, g, strings.NewReader(sample), validator.Options{}); err != nil {
			found[finding{name, "sample", ""}] = err
		}
	}
	return found
}

// TestCorpus requires that testdata/corpus.tsv lists exactly what goes wrong, and then counts.
func TestCorpus(t *testing.T) {
	data, err := os.ReadFile(testenv.Data(t, "grammars.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	labels := readLabels(t)
	seen := map[finding]bool{}
	var grammars, working, sampled, accepting int
	for line := range strings.Lines(string(data)) {
		var row struct {
			Name    string
			Samples []string
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		works, accepts := true, true
		for f, cause := range examine(t.Context(), row.Name, line, row.Samples) {
			if seen[f] = true; labels[f] == "" {
				message, _, _ := strings.Cut(cause.Error(), "\n")
				t.Errorf("not in corpus.tsv: %s\t%s\t%s\t%.200s", f.problem, f.kind, f.detail, message)
			}
			if f.kind != "dropped" || !slices.Contains([]string{"prose", "names nothing"}, labels[f]) {
				works, accepts = works && f.kind == "sample", accepts && f.kind == "generate"
			}
		}
		grammars, working = grammars+1, working+count(works)
		if len(row.Samples) > 0 {
			sampled, accepting = sampled+1, accepting+count(accepts)
		}
	}
	for f := range labels {
		if !seen[f] {
			t.Errorf("no longer true, so remove it from corpus.tsv: %v", f)
		}
	}
	t.Logf("%d of %d compile, generate and accept their output; %d of %d accept all their samples", working, grammars, accepting, sampled)
	if working < wantWorking || accepting < wantAccepting {
		t.Errorf("want at least %d and %d", wantWorking, wantAccepting)
	}
}

func count(ok bool) int {
	if ok {
		return 1
	}
	return 0
}

// TestHabitsBecomeWorkingGrammars holds the importer to what the strict compiler accepts.
func TestHabitsBecomeWorkingGrammars(t *testing.T) {
	habits, _ := paperjson.Habits(t)
	for _, h := range habits {
		if _, list := paperjson.Import("g", h.JSON()); list.HasErrors() {
			continue
		}
		g, err := ccfg.Compile(h.JSON())
		if err == nil {
			err = roundTrip(t.Context(), g)
		}
		if err != nil {
			t.Errorf("%s: %v", h.Name, err)
		}
	}
}

func TestAnEmptyListTakesItsSeparator(t *testing.T) {
	g := ccfg.MustCompile(paperjson.Habit{
		Productions: "<S>->[k] <s> <L_k> <n> <T_k> <n> <L_k> <n> 9\n<L_i>-><L_i-1> <s> 1\n<L_1>->1\n<T_i>-><T_i-1> <n> 2\n<T_1>->2",
		Constraints: "0<=k<=2",
	}.JSON())
	for input, valid := range map[string]bool{
		"0\n\n9\n": true, "2 1 1\n2\n2\n1 1\n9\n": true,
		"0 \n\n9\n": false, "0\n\n\n9\n": false, "0\n9\n": false,
	} {
		if err := validator.Validate(t.Context(), g, strings.NewReader(input), validator.Options{}); (err == nil) != valid {
			t.Errorf("%q: got %v, want valid = %t", input, err, valid)
		}
	}
}
