package grammars_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/input/nearmiss"
	"github.com/ccfg-lang/ccfg-go/internal/input/recipe"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
	"github.com/ccfg-lang/ccfg-go/sampler"
	"github.com/ccfg-lang/ccfg-go/validator"
)

var formatInputs = flag.Int("inputs", 3000, "how many JSON texts to compare with the standard library")

// eachInput draws seeded inputs of a format, which must be UTF-8, and hands each to test with the validator.
func eachInput(t *testing.T, name string, count int, test func(input []byte, isValid func([]byte) bool)) {
	g, err := ccfg.LoadFS(grammars.FS(), name+".ccfg")
	if err != nil {
		t.Fatal(err)
	}
	s, err := sampler.New(g, sampler.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	isValid := func(input []byte) bool {
		err := validator.Validate(t.Context(), g, bytes.NewReader(input), validator.Options{})
		if err != nil && !errors.Is(err, validator.ErrInvalid) {
			t.Fatalf("%q: %v", input, err)
		}
		return err == nil
	}
	for k := range count {
		input, err := s.Sample(t.Context(), k)
		if err != nil || !utf8.Valid(input) || !isValid(input) {
			t.Fatalf("input %d, %q: %v", k, input, err)
		}
		test(input, isValid)
	}
}

// damaged inserts, replaces or removes one byte before the final line break.
func damaged(random *rand.Rand, input []byte) []byte {
	const alphabet = "{}[],:\"\\/ \t\r\n\x00\x1f\x7f\xff019-+.eEuxtn"
	at, c := random.IntN(len(input)), random.IntN(len(alphabet))
	end := min(at+random.IntN(2), len(input)-1)
	return slices.Concat(input[:at], []byte(alphabet[c:c+random.IntN(2)]), input[end:])
}

func nesting(input []byte) (deepest int) {
	decoder, depth := json.NewDecoder(bytes.NewReader(input)), 0
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

func TestJSONAgreesWithTheStandardLibrary(t *testing.T) {
	random, escape := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`\\.`)
	escapes, widths, verdicts, deepest := map[string]bool{}, map[int]bool{}, map[bool]int{}, 0
	eachInput(t, "json", *formatInputs, func(input []byte, isValid func([]byte) bool) {
		if !json.Valid(input) {
			t.Fatalf("encoding/json refuses %q", input)
		}
		for _, found := range escape.FindAll(input, -1) {
			escapes[string(found)] = true
		}
		for _, r := range string(input) {
			widths[utf8.RuneLen(r)] = true
		}
		deepest = max(deepest, nesting(input))
		for range 3 {
			edited := damaged(random, input)
			want := json.Valid(edited)
			if verdicts[want]++; isValid(edited) != want {
				t.Fatalf("%q: encoding/json says valid = %v", edited, want)
			}
		}
	})
	t.Logf("%d kinds of escape, nesting of %d; of the edited inputs, %d valid and %d not", len(escapes), deepest, verdicts[true], verdicts[false])
	if len(escapes) != len(`"\/bfnrtu`) || len(widths) != utf8.UTFMax || deepest < 10 || len(verdicts) != 2 {
		t.Errorf("too little variety: escapes %v, bytes in a character %v", escapes, widths)
	}
}

func TestNearMissesOfJSONAreNotJSON(t *testing.T) {
	text, _ := grammars.Source("json")
	g, err := core.FromText(text)
	if err != nil {
		t.Fatal(err)
	}
	misses, err := nearmiss.New(g, recipe.Recipe{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	kinds := map[string]int{}
	for k := range *formatInputs {
		miss, err := misses.Miss(t.Context(), k)
		if err != nil {
			t.Fatal(err)
		}
		kinds[miss.Breaks]++
		// A test must end with a line break, and a JSON text need not.
		if json.Valid(miss.Input) && (!strings.HasPrefix(miss.Breaks, "format:") || bytes.HasSuffix(miss.Input, []byte("\n"))) {
			t.Fatalf("encoding/json accepts %q, which breaks %s", miss.Input, miss.Breaks)
		}
	}
	t.Log(kinds)
}

func TestTheStandardLibraryReadsCSV(t *testing.T) {
	var rows, columns int
	eachInput(t, "csv", *formatInputs/100, func(input []byte, isValid func([]byte) bool) {
		reader := csv.NewReader(bytes.NewReader(input))
		reader.FieldsPerRecord = -1
		records, err := reader.ReadAll()
		if err != nil {
			t.Fatalf("%q: %v", input, err)
		}
		rows = max(rows, len(records))
		for _, record := range records {
			columns = max(columns, len(record))
		}
		if unclosed := slices.Concat(input, []byte("\"\n")); isValid(unclosed) {
			t.Fatalf("%q is valid, with a quote left open", unclosed)
		}
	})
	if rows < 20 || columns < 10 {
		t.Errorf("at most %d rows and %d columns", rows, columns)
	}
}
